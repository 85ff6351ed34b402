"""Learners, compiled with numba. Each plays one round at a time, or many games at once in a simulator."""

from bandit_algorithms.learners.arms import Exp3, Exp3P, Hedge
from bandit_algorithms.learners.gradient import BanditGradientDescent, GradientDescent
from bandit_algorithms.learners.leader import PerturbedLeader
from bandit_algorithms.learners.learner import Learner
from bandit_algorithms.learners.linear import GHP, GeometricHedge
from bandit_algorithms.learners.trace import Trace, record
from bandit_algorithms.reference.domains import ball, simplex
from bandit_algorithms.reference.hulls import hull

__all__ = [
    "GHP",
    "BanditGradientDescent",
    "Exp3",
    "Exp3P",
    "GeometricHedge",
    "GradientDescent",
    "Hedge",
    "Learner",
    "PerturbedLeader",
    "Trace",
    "ball",
    "hull",
    "record",
    "simplex",
]
