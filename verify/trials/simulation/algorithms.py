"""The names that `simulate` knows, and how those in `bandit_algorithms.learners` are fitted to a table of gains."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np

from bandit_algorithms import learners
from bandit_algorithms.decision_sets import Floats
from bandit_algorithms.learners import Learner
from bandit_algorithms.reference.domains import Domain, simplex
from bandit_algorithms.reference.hulls import Hull
from bandit_algorithms.reference.names import REFERENCES
from verify.claims.errors import BadInput
from verify.trials.simulation.scaled_gains import ScaledGains

Fitted = tuple[Learner, Floats]
"""A learner, and the gain vectors in its coordinates."""


@dataclass(frozen=True)
class Algorithm:
    fit: Callable[..., Fitted]
    """(scaled, horizon, **parameters)"""
    failure: int = 0
    """Its bound fails with probability at most this many times δ. Zero for a bound on the expected regret."""


def _on_arms(kind: Callable[..., Learner], scaled: ScaledGains, horizon: int, **parameters: Any) -> Fitted:
    gains = scaled.as_arms()
    return kind(gains.shape[1], horizon, **parameters), gains


def _on_points(kind: Callable[..., Learner], scaled: ScaledGains, horizon: int, **parameters: Any) -> Fitted:
    points, gains = scaled.as_linear()
    return kind(points, horizon, **parameters), gains


def _domain(scaled: ScaledGains) -> Domain:
    return simplex(scaled.gains.shape[1]) if scaled.points is None else Hull(scaled.points)


def _longest(gains: Floats, norm: int) -> float:
    return float(np.linalg.norm(gains, norm, axis=1).max()) or 1.0


def _perturbed_leader(scaled: ScaledGains, horizon: int, **parameters: Any) -> Fitted:
    decisions, gains = scaled.gains.shape[1] if scaled.points is None else scaled.points, scaled.gains
    return learners.PerturbedLeader(decisions, horizon, gradient=_longest(gains, 1), **parameters), gains


def _gradient_descent(scaled: ScaledGains, horizon: int, **parameters: Any) -> Fitted:
    gains = scaled.gains
    return learners.GradientDescent(_domain(scaled), horizon, gradient=_longest(gains, 2), **parameters), gains


def _one_point(scaled: ScaledGains, horizon: int, **parameters: Any) -> Fitted:
    largest = max(abs(scaled.lowest), abs(scaled.lowest + 1))
    return learners.BanditGradientDescent(_domain(scaled), horizon, largest_gain=largest, **parameters), scaled.gains


ALGORITHMS = {
    "ghp": Algorithm(partial(_on_points, learners.GHP), failure=4),
    "geometric-hedge": Algorithm(partial(_on_points, learners.GeometricHedge)),
    "exp3": Algorithm(partial(_on_arms, learners.Exp3)),
    "exp3p": Algorithm(partial(_on_arms, learners.Exp3P), failure=1),
    "hedge": Algorithm(partial(_on_arms, learners.Hedge)),
    "ftpl": Algorithm(_perturbed_leader),
    "ogd": Algorithm(_gradient_descent),
    "fkm": Algorithm(_one_point),
}
BAYESIAN = ("two-point", "two-point-cone", "thompson", "ids")
_OTHER_NAMES = {"geometrichedgep": "ghp", "gh": "geometric-hedge", "fpl": "ftpl", "bgd": "fkm", "oful": "linucb"}


def standard_name(typed: str) -> str:
    """Letter case and punctuation do not count: GH.P is ghp."""
    known = [*REFERENCES, *BAYESIAN]
    names = {name.replace("-", ""): name for name in known} | _OTHER_NAMES
    key = re.sub(r"[\W_]", "", str(typed)).lower()
    if key not in names:
        hint = "".join(f" Did you mean {names[close]}?" for close in get_close_matches(key, names, n=1))
        raise BadInput(f"there is no algorithm {typed!r:.60}.{hint} The algorithms are {', '.join(known)}")
    return names[key]
