"""Moves that share a goal's terms out among smaller goals."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from verify.checker.proofs.forms import ZERO, Form, Monomial, number, varying
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Goal, Hopeless, Move
from verify.prover.proving.points import Values
from verify.prover.proving.rationals import simplest_between
from verify.prover.proving.shapes import atoms_of, depending_on, grouped

MAX_PAIRED_TERMS = 24


def groups(goal: Goal) -> Iterator[Move]:
    """Collect the terms by how they depend on one atom. Groups that look non-negative are proved apart."""
    seen: set[frozenset[Form]] = set()
    for atom in atoms_of(goal.form, "variable", "log", "exp", "base"):
        collected = grouped(goal.form, partial(depending_on, atom=atom))
        parts, free = list(collected.values()), collected.get(frozenset(), ZERO)
        for split in (parts, [free, goal.form - free], *([part, goal.form - part] for part in parts if len(part) > 1)):
            split = [part for part in split if part]
            if len(split) > 1 and frozenset(split) not in seen:
                seen.add(frozenset(split))
                if all(goal.points.of(part).sign > 0 for part in split):
                    yield Move(0.0, partial(_apart, goal, sorted(split, key=lambda part: (len(part), str(part)))[:-1]))


def pairs(goal: Goal) -> Iterator[Move]:
    """Bound one negative block by a constant times one positive block, if enough of that can be spared."""
    at, found = goal.points.of, []
    for blocks in _blockings(goal):
        for small in (-block for block in blocks if at(block).negative.any()):
            for large in (block for block in blocks if at(block).sign > 0):
                need = _largest_ratio(at(small), at(large))
                spare = min(-_largest_ratio(at(-goal.form).minus(at(small)), at(large)), 1 + 1e-9)
                if 0 < need <= spare:
                    found.append((need, spare, small, large))
    ranked = sorted(dict.fromkeys(found), key=lambda each: each[0] / each[1])
    for rank, (need, spare, small, large) in enumerate(ranked[:6]):
        for cost, share in _shares(need, spare):
            yield Move(0.2 + cost + 0.1 * rank, partial(_apart, goal, [number(share) * large - small]))


def allotments(goal: Goal) -> Iterator[Move]:
    """Give every negative block a share of one positive block, all at once."""
    at = goal.points.of
    for blocks in _blockings(goal):
        larges = [block for block in blocks if at(block).sign > 0]
        smalls = [-block for block in blocks if at(block).negative.any()]
        needs = {small: {large: _largest_ratio(at(small), at(large)) for large in larges} for small in smalls}
        left, allotted = dict.fromkeys(larges, 1 + 1e-9), []
        # Those with the fewest choices choose first.
        for small in sorted(smalls, key=lambda small: sum(need <= 1 + 1e-9 for need in needs[small].values())):
            fitting = [large for large in larges if 0 < needs[small][large] <= left[large]]
            if not fitting:
                break
            large = min(fitting, key=lambda large: needs[small][large] / left[large])
            left[large] -= needs[small][large]
            allotted.append((small, large, needs[small][large]))
        else:
            parts = []
            for small, large, need in allotted:
                room = 0.95 * left[large] / sum(other is large for _, other, _ in allotted)
                exact = simplest_between(need * (1 - 1e-9), need * (1 + 1e-7))
                share = simplest_between(need + 0.5 * room, need + room) if room > 1e-3 * need else exact
                parts.append(number(share) * large - small)
            if parts:
                yield Move(-0.15 * (1 + len(parts)), partial(_apart, goal, parts))


def _blockings(goal: Goal) -> Iterator[list[Form]]:
    """The terms with constants collected; and with logarithms collected too, as they stood before multiplying out."""
    seen = []
    for key in (_apart_from_logarithms, varying):
        blocks = list(grouped(goal.form, key).values())
        if 2 < len(blocks) <= MAX_PAIRED_TERMS and goal.points.count and blocks not in seen:
            seen.append(blocks)
            yield blocks


def _apart_from_logarithms(monomial: Monomial) -> Monomial:
    return frozenset((atom, k) for atom, k in varying(monomial) if (atom.kind, k) != ("log", 1))


def _largest_ratio(above: Values, below: Values) -> float:
    usable = above.known & below.known
    if (above.positive & ~below.positive & usable).any():
        return math.inf
    usable &= below.value > 1e6 * below.error
    return float(np.max(((above.value - above.error) / below.value)[usable])) if usable.any() else math.inf


def _shares(need: float, spare: float) -> Iterator[tuple[float, Fraction]]:
    """Sampling understates what is needed, so take a little more, unless the need looks like an exact rational."""
    exact = simplest_between(need * (1 - 1e-9), need * (1 + 1e-7))
    looks_exact = exact.denominator * exact.numerator < 10**4
    if looks_exact:
        yield 0.0, exact
    if spare > need * (1 + 1e-6):
        room = spare - need
        yield 0.3 * looks_exact, simplest_between(need + 0.1 * room, need + 0.3 * room)
        yield 0.8, simplest_between(need + 0.8 * room, need + 0.95 * room)
    elif not looks_exact and exact.denominator < 10**5:
        yield 0.5, exact


def _apart(goal: Goal, parts: list[Form]) -> Argument:
    """Prove these parts, and then what is left."""
    try:
        return goal.combine([goal.shown(part)] for part in parts)
    except Hopeless:
        if not goal.strict:
            raise
        return goal.combine([goal.shown(part, strict=True)] for part in parts)
