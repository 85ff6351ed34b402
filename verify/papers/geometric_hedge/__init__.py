"""Rakhlin, Tewari and Bartlett on GeometricHedge.P."""

from verify.certificates.about import Paper

PAPER = Paper(
    title="Closing the gap between bandit and full-information online optimization: high-probability regret bound",
    authors="Alexander Rakhlin, Ambuj Tewari and Peter Bartlett",
    venue="UCB/EECS-2007-109",
)
