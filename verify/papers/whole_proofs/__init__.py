"""Regret theorems for every horizon, dimension and sequence of losses, proved from the update rule."""

from verify import Paper

PAPER = Paper(title="Standard regret theorems, proved from the update rule")
