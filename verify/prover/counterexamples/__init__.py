"""Looks for points: one that breaks a claim, one where it is undefined, and one that meets its conditions."""
