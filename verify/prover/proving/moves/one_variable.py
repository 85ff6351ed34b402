"""Moves for goals in one variable, and subdivision of a bounded box."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise

import numpy as np

from verify.checker.proofs import steps
from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.forms import ONE, Atom, Form, number, total, varying
from verify.checker.proofs.intervals import Interval
from verify.claims import proofs
from verify.claims.errors import Rejected
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Goal, Hopeless, Known, Move
from verify.prover.proving.moves.monotonicity import divided_slopes
from verify.prover.proving.points import Floats, Mask, Points, end_to_float
from verify.prover.proving.rationals import shortened, simplest_between
from verify.prover.proving.shapes import atoms_of

MAX_DEGREE = 16
MAX_BOX_DEPTH = 45


def polynomials(goal: Goal) -> Iterator[Move]:
    if goal.on_grid and all(
        atom.constant or (atom.kind == "variable" and k in range(MAX_DEGREE)) for atom, k in goal.form.powers
    ):
        yield Move(-0.5, partial(_bernstein, goal, goal.variables[0]))


def subdivision(goal: Goal) -> Iterator[Move]:
    if not 0 < len(goal.variables) <= 3 or not all(goal.context.range(x.value).bounded for x in goal.variables):
        return
    values = goal.points.of(goal.form)
    if all(x in goal.context.integers for x in goal.variables) or values.positive.all():
        if len(goal.variables) == 1:
            yield Move(-0.3, partial(_subdivide, goal, 12))
            yield Move(0.3, partial(_subdivide, goal, 150))
        elif (values.value > 1e-4 * goal.points.size(goal.form)).all():
            yield Move(1.2, partial(_subdivide, goal, 150))


def pieces(goal: Goal) -> Iterator[Move]:
    """Cut at a point where the goal is tight, or cut off an end that subdivision cannot reach."""
    if not goal.on_grid:
        return
    (atom,) = goal.variables
    column, values, (low, high) = goal.points.columns[atom], goal.points.of(goal.form), goal.scope.ends(atom)
    slopes = divided_slopes(goal, atom)

    def cut(cost: float, place: Fraction) -> Iterator[Move]:
        if low < place < high:
            yield Move(cost, partial(goal.cases, atom.value - number(place)))

    for divisor, slope in slopes:
        for place in _minima(column, slope.negative, slope.positive) if divisor == ONE else ():
            if Points({atom: np.array([float(place)])}, 1).of(goal.form).vanishes:
                yield from cut(-0.3, place)
    if math.isinf(low) and math.isinf(high):
        yield from cut(0.2, Fraction(0))
        return
    for side, end in ((1, low), (-1, high)):
        # Look from this end inwards.
        inwards, index = column[::side], 0 if side > 0 else -1
        if math.isfinite(end) and values.positive[index] and values.known[index]:
            continue
        tight = math.isfinite(end) and values.known[index]
        places = []
        for divisor, slope in slopes:
            wrong = (slope.negative if tight == (side > 0) else slope.positive)[::side]
            right = (slope.positive if tight == (side > 0) else slope.negative)[::side]
            if wrong.any() and right[: wrong.argmax()].sum() > 3 and (divisor == ONE or not tight):
                places.append(_towards(float(inwards[wrong.argmax() - 1]), end))
        for rank, place in enumerate(list(dict.fromkeys(places))[:2]):
            yield from cut(0.1 + 0.3 * rank, place)
        other = high if side > 0 else low
        yield from cut(0.9, _towards(other if math.isfinite(other) else end + side * 2 * (1 + abs(end)), end))


def _minima(column: Floats, falling: Mask, rising: Mask) -> Iterator[Fraction]:
    """The simplest rational in each stretch where the slope turns upwards."""
    signed = np.flatnonzero(falling | rising)
    for before, after in pairwise(signed):
        if falling[before] and rising[after]:
            yield simplest_between(column[before], column[after])


def _towards(start: float, end: float) -> Fraction:
    """A simple rational a good way from `start` to `end`."""
    reach = end - start if math.isfinite(end) else math.copysign(2 * max(1, abs(start)), end)
    return simplest_between(*sorted((start + 0.15 * reach, start + 0.6 * reach)))


def _bernstein(goal: Goal, atom: Atom) -> Argument:
    """Write a polynomial in the distances to the ends of its range, and hope for non-negative coefficients."""
    low, high = goal.context.range(atom.value)
    degree = int(max(exponent for inner, exponent in goal.form.powers if inner == atom))
    if low.infinity and high.infinity:
        raise Hopeless
    first, last = shortened(low.value, -1), shortened(high.value, 1)
    near, far = atom.value - number(first), number(last) - atom.value
    start, direction = (last, -1) if low.infinity else (first, 1)
    shifted = steps.value_at(goal.context, goal.form, atom, number(start) + number(direction) * atom.value)
    taylor = [Form((m - varying(m), c) for m, c in shifted if dict(m).get(atom, 0) == k) for k in range(degree + 1)]
    if low.infinity or high.infinity:
        products = [(c, [far if low.infinity else near] * k) for k, c in enumerate(taylor)]
    else:
        width = last - first
        products = [
            (
                total(number(math.comb(degree - j, k - j) * width ** (j - degree)) * taylor[j] for j in range(k + 1)),
                [near] * k + [far] * (degree - k),
            )
            for k in range(degree + 1)
        ]
    if not all(goal.context.shows(Inequality(c)) for c, _ in products):
        raise Hopeless
    return goal.combine([goal.shown(c), *_as_powers(goal, factors)] for c, factors in products if c)


def _as_powers(goal: Goal, factors: list[Form]) -> Iterator[Known]:
    for factor in dict.fromkeys(factors):
        times, strict = factors.count(factor), goal.context.shows(Inequality(factor, True))
        yield Known(Inequality(factor**times, strict), str(factor) if times == 1 else f"({factor})^{times}")


def _subdivide(goal: Goal, most: int) -> Argument:
    leaves = 0

    def cover(context: Context, given: Inequality, depth: int) -> Argument:
        nonlocal leaves
        context, inequality = steps.enter(context, given)
        if context.shows(inequality):
            return proofs.Evident()
        with suppress(Rejected):
            if steps.mean_value_shows(context, inequality):
                return proofs.MeanValue()
        leaves += 1
        live = atoms_of(inequality.form, "variable")
        if leaves > most or depth > MAX_BOX_DEPTH or not live or context.shows(Inequality(-inequality.form, True)):
            raise Hopeless
        atom = live[depth % len(live)]
        on = atom.value - number(_middle(context.range(atom.value), atom in context.integers))
        sides = (Inequality(on), Inequality(-on, strict=True))
        return proofs.Cases(str(on), *(cover(steps.assume(context, side), inequality, depth + 1) for side in sides))

    return cover(goal.context, goal.inequality, 0)


def _middle(side: Interval, integer: bool) -> Fraction:
    low, high = map(end_to_float, side)
    if not (math.isfinite(low) and math.isfinite(high)):
        raise Hopeless
    if low > 0 and high > 8 * low:
        return simplest_between(low * (high / low) ** 0.4, low * (high / low) ** 0.6)
    if integer:
        return Fraction(math.floor((low + high) / 2) + 1)
    return simplest_between(0.6 * low + 0.4 * high, 0.4 * low + 0.6 * high)
