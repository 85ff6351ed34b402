"""Arguments that move an atom along a segment, to one of its limits or to both."""

import numpy as np

from verify.checker.proofs import steps
from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.derivatives import derivative
from verify.checker.proofs.forms import ONE, Atom, Form, number, variable
from verify.checker.proofs.normalise import Reader
from verify.claims import proofs
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Goal, Hopeless, Known
from verify.prover.proving.points import Points, Values
from verify.prover.proving.scope import Scope
from verify.prover.proving.shapes import Limit, slope_in


def moved(goal: Goal, atom: Atom, value: Form) -> Points:
    return goal.points.moved(atom, goal.points.of(value).value)


def holds(values: Values, goal: Goal) -> bool:
    return values.sign > 0 and np.isfinite(values.value).sum() >= 0.7 * goal.points.of(goal.form).known.sum()


def _gap(goal: Goal, atom: Atom, limit: Limit, strict: bool = False) -> Known:
    """That the atom is on the right side of its limit."""
    if limit.lemma:
        return goal.lemma(limit.lemma[0], *limit.lemma[1])
    return goal.shown(number(limit.side) * (atom.value - limit.value), strict)


def _ordered(goal: Goal, atom: Atom, limit: Limit, strict: bool = False) -> Argument:
    if limit.lemma:
        return proofs.Combine(((_gap(goal, atom, limit).fact,),))
    return goal.sub(number(limit.side) * (atom.value - limit.value), strict)


def to_limit(goal: Goal, part: Form, atom: Atom, limit: Limit, divisor: Form, strict: bool = False) -> Argument:
    """Move the atom to its limit in this part of the goal."""
    function, side = steps.quotient(goal.context, part, divisor), number(limit.side)
    if (slope := slope_in(side * function, atom)) is not None:
        strict_slope = strict or (goal.strict and goal.context.shows(Inequality(slope, True)))
        return goal.combine([[goal.shown(slope, strict_slope), _gap(goal, atom, limit, strict)]], divisor)
    low, high = (limit.value, atom.value)[:: limit.side]
    segment, function, inside = _segment(goal, side * function, atom, low, high)
    slope_argument = goal.sub(derivative(inside.context, function, segment.variable), strict, inside)
    fact = proofs.Increasing(segment, _ordered(goal, atom, limit, strict), slope_argument, strict)
    top, bottom = (steps.value_at(goal.context, function, segment.variable, end) for end in (high, low))
    return goal.combine([[Known(Inequality(top - bottom, strict), fact)]], divisor)


def both_ends(goal: Goal, atom: Atom, low: Limit, high: Limit, divisor: Form) -> Argument:
    divided = steps.quotient(goal.context, goal.form, divisor)
    segment, function, inside = _segment(goal, divided, atom, low.value, high.value)
    name = segment.variable
    bend = -derivative(inside.context, derivative(inside.context, function, name), name)
    at_low, at_high = (
        goal.sub(steps.value_at(goal.context, function, name, end.value), goal.strict) for end in (low, high)
    )
    above_low, below_high = _ordered(goal, atom, low), _ordered(goal, atom, high)
    argument = proofs.Concave(segment, str(atom), above_low, below_high, goal.sub(bend, scope=inside), at_low, at_high)
    return argument if divisor == ONE else proofs.Combine((), argument, str(divisor))


def _segment(goal: Goal, function: Form, atom: Atom, low: Form, high: Form) -> tuple[proofs.Segment, Form, Scope]:
    """The function of a new variable in the atom's place, and the scope of the open segment."""
    name = goal.scope.new_name("tsuvw")
    points = goal.scope.points
    start, end = points.of(low).value, points.of(high).value
    share = np.random.default_rng(len(goal.context.names)).uniform(-0.3, 1.3, points.count).clip(1e-7, 1 - 1e-7)
    geometric = (start > 0) & (np.arange(points.count) % 2 == 0)
    column = np.where(geometric, start * (end / start) ** share, start + (end - start) * share)
    points = points.moved(name, column).where(end - start > 1e-8 * np.abs(end))
    whole = steps.along(steps.introduce(goal.context, name), name, low, high, strict=False)

    def read(context: Context) -> Form:
        renamed = Reader(context, {atom: variable(name)}).reread(function)
        derivative(steps.along(context, name, low, high, strict=True), renamed, name)
        return renamed

    if not points.count and goal.scope.points.count and not goal.on_grid:
        raise Hopeless
    renamed, scope, facts = goal.table.defined(goal.scope.moved_to(whole, points), read)
    inside = scope.knowing_more(steps.along(scope.context, name, low, high, strict=True))
    return proofs.Segment(str(renamed), name, str(low), str(high), tuple(facts)), renamed, inside
