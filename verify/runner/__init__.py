"""Runs claims on all cores and stores their certificates. It is handed its claims and its oracles."""
