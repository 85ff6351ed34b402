"""Statements, evidence and verdicts as plain data."""
