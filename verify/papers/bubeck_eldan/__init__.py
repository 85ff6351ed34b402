"""Bubeck and Eldan on exploring convex functions."""

from verify.certificates.about import Paper

PAPER = Paper(
    title="Multi-scale exploration of convex functions and bandit convex optimization",
    authors="Sébastien Bubeck and Ronen Eldan",
    venue="COLT 2016",
)
