"""Proposes the constant of O and Omega, and the logarithms that a tilde hides."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from time import process_time

from verify.checker.sequents import to_prove
from verify.claims.deductions import Deduction, Reasoning
from verify.maths.asymptotics import GIVEN_CONSTANT, orders_in
from verify.maths.problem import as_problem
from verify.maths.terms import ZERO, Relation, Sequent
from verify.prover.models.samples import Samples
from verify.prover.models.search import ModelSearch
from verify.prover.scalars import ScalarAttempt
from verify.support.effort import Effort
from verify.support.terms import innermost

_CONSTANTS = (1, 2, 3, 4, 6, 10, 30, 100, 1000, 10**6, 10**12)
_POWERS = (0, 1, 2, 3, 4, 6, 12)
_LOOSENINGS = (1, 10, 1000, 2)
_SHARES, _SHARES_WITH_TILDE = (0.15, 0.4, 0.5, 1), (0.15, 0.35, 0.3, 0.4)
_BRIEF = 0.06
"""Seconds in which to refute one proposal."""


def constants_to_try(sequent: Sequent, end: float, seed: int) -> Iterator[tuple[Deduction, float]]:
    """The least that survives a brief search, then looser ones, which are often easier. Each has a share of time."""
    samples = Samples(sequent, seed)
    survives = partial(_survives, sequent, samples, seed)
    for logarithms, power in _hidden_logarithms(sequent, samples):
        draft = partial(_draft, sequent, logarithms, power)
        generous = 1000 if power < _POWERS[-1] and _has_tilde(sequent) else _CONSTANTS[-1]
        if process_time() > end or not survives(draft(generous)):
            continue
        least = next((constant for constant in _CONSTANTS if survives(draft(constant))), _CONSTANTS[-1])
        for factor, share in zip(_LOOSENINGS, _SHARES_WITH_TILDE if _has_tilde(sequent) else _SHARES, strict=True):
            yield draft(least * factor), share


def _has_tilde(sequent: Sequent) -> bool:
    return any(order.endswith("tilde") for order in orders_in(*sequent.goals))


def _hidden_logarithms(sequent: Sequent, samples: Samples) -> Iterator[tuple[tuple[int, ...], int]]:
    yield (), 0
    positive = [i for i, x in enumerate(sequent.parameters) if not samples.refutes(Relation(x, ">", ZERO))]
    for power in _POWERS[1:] if _has_tilde(sequent) and positive else ():
        for logarithms in dict.fromkeys([*combinations(positive, 1), tuple(positive)]):
            yield logarithms, power


def _draft(sequent: Sequent, logarithms: tuple[int, ...], power: int, size: int) -> Deduction:
    constant = f"{size}*{GIVEN_CONSTANT}^2" if GIVEN_CONSTANT in sequent.symbols else str(size)
    return Deduction(Reasoning(()), constant=constant, logarithms=logarithms, power=power)


def _survives(sequent: Sequent, samples: Samples, seed: int, draft: Deduction) -> bool:
    goals = tuple(x for x in to_prove(sequent, draft).goals if isinstance(innermost(x), Relation))
    if any(map(samples.refutes, goals)):
        return False
    fixed = replace(sequent, goals=goals)
    if problem := as_problem(fixed):
        return ScalarAttempt(problem, (), Effort(seed=seed, budget=4 * _BRIEF)).search(rounds=4, share=1.0) is None
    return ModelSearch(fixed, seed).counterexample(_BRIEF) is None
