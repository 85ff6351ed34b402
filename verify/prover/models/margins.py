"""How far propositions are from failing in a batch of models, as a share of the size of their sides."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from verify.maths.terms import ZERO, Apply, Binder, Expression, Relation
from verify.prover.models.floats import Batch, Bound
from verify.prover.models.operations import TIE, Array
from verify.support.terms import is_strict, quantified

NOISE = 1e-10


def violation(batch: Batch, conditions: Iterable[Expression]) -> Array:
    """Zero where all hold, up to rounding."""
    total = np.zeros(batch.count)
    for binders, relation in map(quantified, conditions):
        if isinstance(relation, Relation):
            bound, inside = batch.grid(binders)
            for end in binders[0].ends if binders else ():
                total += ~(abs(batch.value(end)) <= batch.reach)
            room = _room(batch, relation, bound) + (-TIE / 100 if is_strict(relation) else TIE)
            short = np.where(inside, np.where(room >= 0, 0, np.fmin(1e-3 - room, 2)), 0)
            total += short.sum(axis=tuple(range(short.ndim - 1))) if short.ndim else short
    return total


def margin(batch: Batch, goal: Expression, ties: float = 0, gross: bool = False) -> Array:
    """Negative where it fails, and nan where it is undefined. Sides that are equal count as `ties`."""
    binders, relation = quantified(goal)
    if not isinstance(relation, Relation):
        return np.ones(batch.count)
    bound, inside = batch.grid(binders)
    room = _room(batch, relation, bound, gross)
    room = np.where(inside, np.where(abs(room) < NOISE, ties, room), 1) + np.zeros(batch.count)
    return room.reshape(-1, batch.count).min(axis=0)


def clearly_fails(batch: Batch, goal: Expression, least_gap: float = 0) -> Array:
    """By more than rounding could explain."""
    binders, relation = quantified(goal)
    if not isinstance(relation, Relation):
        return np.zeros(batch.count, bool)
    bound, inside = batch.grid(binders)
    failing = inside & (_room(batch, relation, bound) < -NOISE) & np.ones(batch.count, bool)
    gap = Apply("sub", (relation.left, relation.right))
    for seed in range(2):
        if failing.any():
            plain, shaken = batch.value(gap, bound), replace(batch, jitter=np.random.default_rng(seed), known={})
            failing &= abs(shaken.value(gap, bound) - plain) < (abs(plain) - least_gap) / 8
    return failing.reshape(-1, batch.count).any(axis=0)


def _room(batch: Batch, relation: Relation, bound: Bound, gross: bool = False) -> Array:
    left, right = batch.value(relation.left, bound), batch.value(relation.right, bound)
    size = abs(left) + abs(right)
    if gross or ZERO in (relation.left, relation.right):
        size = batch.value(_gross(relation.left), bound) + batch.value(_gross(relation.right), bound)
    room = (right - left if relation.sign[0] == "<" else left - right) / (size + 1e-280)
    return -abs(room) if relation.sign == "==" else abs(room) if relation.sign == "!=" else room


@lru_cache(maxsize=5_000)
def _gross(term: Expression) -> Expression:
    """Its size if nothing in it cancelled."""
    match term:
        case Apply("add" | "sub" | "mul" as operator, arguments):
            return Apply("mul" if operator == "mul" else "add", tuple(map(_gross, arguments)))
        case Apply("div", (top, bottom)):
            return Apply("div", (_gross(top), Apply("abs", (bottom,))))
        case Apply("neg" | "eigmin", (inner,)):
            return _gross(inner)
        case Apply("if", (condition, *branches)):
            return Apply("if", (condition, *map(_gross, branches)))
        case Binder("sum" | "vector", index, (_, _) as ends, body, where):
            return Binder("sum", index, ends, _gross(body), where)
    return Apply("abs", (term,))
