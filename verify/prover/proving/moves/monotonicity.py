"""Moves that argue by a derivative: move a variable to a limit or a turning point, or look at both ends."""

from collections.abc import Iterable, Iterator
from functools import partial

from verify.checker.proofs import steps
from verify.checker.proofs.context import Inequality
from verify.checker.proofs.factors import factorise, multiply_out
from verify.checker.proofs.forms import ONE, ZERO, Atom, Form, number, single
from verify.checker.proofs.normalise import Reader
from verify.claims.errors import Rejected
from verify.prover.proving.goals import Goal, Move
from verify.prover.proving.points import Values
from verify.prover.proving.rationals import shortened
from verify.prover.proving.segments import both_ends, holds, moved, to_limit
from verify.prover.proving.shapes import (
    Limit,
    atoms_of,
    cofactor,
    depending_on,
    difficulty,
    formal_derivative,
    kink_limits,
    solve,
    variables,
)

MAX_DIVISORS = 8


def to_limits(goal: Goal) -> Iterator[Move]:
    for atom in goal.variables:
        yield from to_limits_of(goal, atom, _variable_limits(goal, atom))


def to_limits_of(goal: Goal, atom: Atom, limits: Iterable[tuple[Limit, float]]) -> Iterator[Move]:
    """Each limit comes with what it adds to the cost."""
    slopes = divided_slopes(goal, atom)
    for limit, extra in limits if slopes else ():
        rising = [
            divisor for divisor, slope in slopes if not (slope.negative if limit.side > 0 else slope.positive).any()
        ]
        there = moved(goal, atom, limit.value)
        if not rising or not holds(there.of(goal.form), goal):
            continue
        rising = [divisor for divisor in rising if there.of(divisor).positive.sum() >= 0.5 * there.count]
        for rank, divisor in enumerate(rising[:3]):
            yield Move(extra + 0.35 * rank, partial(to_limit, goal, goal.form, atom, limit, divisor))
            if goal.strict and goal.context.shows(Inequality(number(limit.side) * (atom.value - limit.value), True)):
                yield Move(extra + 0.35 * rank, partial(to_limit, goal, goal.form, atom, limit, divisor, strict=True))


def turning_points(goal: Goal) -> Iterator[Move]:
    """Split where the goal is tight or least. Each case can then move there."""
    for atom in goal.variables:
        slopes = divided_slopes(goal, atom)
        places = {ZERO: True, ONE: True} | {other.value: True for other in goal.variables if other != atom}
        for divisor, slope in slopes:
            if not slope.sign:
                exact = formal_derivative(steps.quotient(goal.context, goal.form, divisor), atom) or ZERO
                for factor, _ in factorise(exact)[1]:
                    if (place := solve(goal.context, factor, atom)) is not None:
                        places[place] = False
        for place, must_be_tight in places.items():
            is_sampled = set(variables(place)) <= goal.points.columns.keys()
            if not is_sampled or (offset := goal.points.of(atom.value - place)).sign:
                continue
            there = moved(goal, atom, place).of(goal.form)
            if there.vanishes:
                yield Move(-0.3, partial(goal.cases, atom.value - place))
            elif not must_be_tight and holds(there, goal) and any(slope.times(offset).sign > 0 for _, slope in slopes):
                yield Move(-0.2 + 0.1 * difficulty(place), partial(goal.cases, atom.value - place))


def concavity(goal: Goal) -> Iterator[Move]:
    for atom in [*goal.variables, *atoms_of(goal.form, "floor", "ceil")]:
        limits = [limit for limit, _ in _variable_limits(goal, atom)] if atom.kind == "variable" else kink_limits(atom)
        if len({limit.side for limit in limits}) < 2:
            continue
        limits = [limit for limit in limits if holds(moved(goal, atom, limit.value).of(goal.form), goal)]
        lows, highs = ([limit for limit in limits if limit.side == side] for side in (1, -1))
        for rank, divisor in enumerate(divisors(goal, atom)[:4] if lows and highs else ()):
            slope = formal_derivative(steps.quotient(goal.context, goal.form, divisor), atom)
            bend = slope and formal_derivative(slope, atom)
            if bend is not None and not goal.points.of(bend).positive.any():
                for low in lows[:2]:
                    for high in highs[:2]:
                        yield Move(0.2 + 0.1 * rank, partial(both_ends, goal, atom, low, high, divisor))


def divisors(goal: Goal, atom: Atom) -> list[Form]:
    """Positive forms to divide by, so that the derivative loses terms. The most promising come first."""
    gains: dict[Form, float] = {ONE: 0.6}
    for monomial in goal.form.terms:
        part = depending_on(monomial, atom)
        sign = goal.context.signs(single(part)).sign(strict=True)
        if sign:
            divisor = number(sign) * single(part)
            gains[divisor] = gains.get(divisor, -2 * sum(inner.kind in ("log", "base") for inner, _ in part)) + 1
    for power in goal.form.powers:
        if power[0].kind == "log" and atom in power[0].atoms:
            parts = [(part, k) for part, k in factorise(cofactor(goal.form, [power]))[1] if atom in part.atoms]
            divisor = multiply_out(parts)
            if not atoms_of(divisor, "log") and (sign := goal.context.signs(divisor).sign(strict=True)):
                gains[number(sign) * divisor] = gains.get(number(sign) * divisor, 0) + 3
    return sorted(gains, key=lambda divisor: (-gains[divisor], str(divisor)))[:MAX_DIVISORS]


def divided_slopes(goal: Goal, atom: Atom) -> list[tuple[Form, Values]]:
    """For each divisor, values with the sign of the derivative of the goal over it."""
    slope = formal_derivative(goal.form, atom)
    if slope is None:
        return []
    at = goal.points.of
    return [
        (divisor, at(slope).times(at(divisor)).minus(at(goal.form).times(at(formal_derivative(divisor, atom) or ZERO))))
        for divisor in divisors(goal, atom)
    ]


def _variable_limits(goal: Goal, atom: Atom) -> Iterator[tuple[Limit, float]]:
    """With what each adds to the cost. 0 and 1 may lie outside the range, but are where many goals are tight."""
    own = goal.scope.limits(atom)
    own = [*own, *(projected for value in own if (projected := _projected(goal, atom, value)) is not None)]
    for value in dict.fromkeys([*own, ZERO, ONE]):
        others = set(atoms_of(value, "variable")) - set(goal.variables)
        if goal.on_grid and others:
            continue
        if side := goal.points.of(atom.value - value).sign:
            loose = value not in own and not moved(goal, atom, value).of(goal.form).vanishes
            yield Limit(value, side), 0.5 * loose + 0.15 * len(others)


def _projected(goal: Goal, atom: Atom, limit: Form) -> Form | None:
    """A looser limit, with each variable that the goal lacks moved to an end of its range."""
    others = [other for other in variables(limit) if other not in goal.variables]
    side = goal.scope.points.of(atom.value - limit).sign if others else 0
    for other in others:
        slope = formal_derivative(limit, other)
        direction = slope is not None and side * goal.scope.points.of(slope).sign
        end = goal.context.range(other.value)[direction < 0]
        if not direction or end.infinity:
            return None
        try:
            limit = Reader(goal.context, {other: number(shortened(end.value, -direction))}).reread(limit)
        except Rejected:
            return None
    return limit
