"""Moves that split a goal into factors or cases."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from verify.checker.proofs import steps
from verify.checker.proofs.context import Inequality
from verify.checker.proofs.factors import factorise, raw_power
from verify.checker.proofs.forms import ONE, Atom, Form, number, single
from verify.claims import proofs
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Goal, Hopeless, Move
from verify.prover.proving.points import end_to_float
from verify.prover.proving.scope import Scope
from verify.prover.proving.segments import moved
from verify.prover.proving.shapes import atoms_of, has_sum_below, kink_limits, variables, with_coprime_coefficients

MAX_ENUMERATED = 300


def simplify(goal: Goal) -> Iterator[Move]:
    if has_sum_below(goal.form) or goal.is_cyclic:
        yield Move(-0.1, lambda: proofs.Simplify(goal.sub(goal.context.sign_equivalent(goal.form), goal.strict)))


def common_roots(goal: Goal) -> Iterator[Move]:
    """a*sqrt(P) - b*P has the factor sqrt(P), which multiplying out P has hidden."""
    for atom, exponent in goal.form.powers:
        if atom.kind == "base" and exponent > 0 and 1 < len(atom.value) < len(goal.form):
            root = single([(atom, exponent)])
            positive = goal.context.shows(Inequality(root, strict=True))
            if positive and len(steps.quotient(goal.context, goal.form, root)) < len(goal.form):
                yield Move(-0.4, partial(goal.combine, [], root))


def factors(goal: Goal) -> Iterator[Move]:
    """Prove the sign of a factor, or split on it."""
    _, parts = factorise(goal.form)
    unsigned = [(part, times) for part, times in parts if not goal.context.signs(part).sign(strict=times > 0)]
    whole = sorted((part for part, times in unsigned if times >= 1), key=len)
    if len(parts) > 1 and whole and not has_sum_below(goal.form):
        if sign := goal.points.of(whole[0]).sign:
            yield Move(-0.4, partial(_factor_out, goal, number(sign) * whole[0]))
        else:
            yield Move(0.2, partial(goal.cases, whole[0]))
    for part, times in unsigned:
        if times < 0:
            yield Move(0.0, partial(settle, goal, part))
        elif times.denominator > 1:
            yield Move(0.0, partial(goal.cases, -part))
        elif times % 2 == 0 and not goal.strict and len(parts) > 1:
            yield Move(-0.4, partial(_factor_out, goal, part, 2))


def kinks(goal: Goal) -> Iterator[Move]:
    facts = goal.scope.relations if goal.needs_facts or not goal.points.count else []
    atoms = dict.fromkeys(atom for form in (goal.form, *facts) for atom in atoms_of(form, "max", "min"))
    for rank, atom in enumerate(atoms):
        on = atom.arguments[0] - atom.arguments[1]
        yield Move(0.2 * rank, partial(settle, goal, on) if goal.points.count else partial(goal.cases, on))
    for atom in dict.fromkeys(atom for form in (goal.form, *facts) for atom in atoms_of(form, "pow")):
        yield Move(-0.2, partial(goal.cases, -atom.arguments[0]))
        yield Move(0.2, partial(goal.cases, -atom.arguments[1]))


def disequations(goal: Goal) -> Iterator[Move]:
    """The condition a != b is known as (a - b)^2 > 0. Split it into a < b and a > b."""
    for fact in goal.scope.facts if goal.needs_facts or not goal.points.count else ():
        _, parts = factorise(fact.form if fact.strict else fact.form + ONE)
        if [times for _, times in parts] == [2] and not goal.context.signs(parts[0][0]).sign(strict=True):
            yield Move(0.0, partial(_either_side, goal, parts[0][0]))


def _either_side(goal: Goal, on: Form) -> Argument:
    not_below = goal.scope.assuming(Inequality(on))
    sides = not_below.assuming(Inequality(on, strict=True)), goal.scope.assuming(Inequality(-on, strict=True))
    above, below = (goal.sub(goal.form, goal.strict, side) for side in sides)
    absurdity = proofs.Shown("0", proofs.Combine(((str(on), str(-on)), (str(on * on),))), strict=True)
    return proofs.Cases(str(on), proofs.Cases(str(-on), proofs.Have((absurdity,)), above), below)


def settle(goal: Goal, on: Form) -> Argument:
    """Prove the sign of a form if it seems to have one, and otherwise split on it."""
    sign = goal.scope.points.of(on).sign
    return _have(goal, Inequality(number(sign) * on)) if sign else goal.cases(on)


def integers(goal: Goal) -> Iterator[Move]:
    """Take small integers one by one, where the goal is false between them or has a ceiling."""
    for atom in [*goal.variables, *atoms_of(goal.form, "floor", "ceil")]:
        low, high = goal.context.range(atom.value)
        if not goal.context.integral(atom.value):
            continue
        if atom.kind != "variable":
            yield from _small_values(goal, atom, end_to_float(low))
        if low.infinity:
            continue
        first, last = int(low.value.floor()), int(high.value.floor())
        if not high.infinity and last - first < MAX_ENUMERATED:
            yield Move(0.1 + 0.1 * math.log(1 + last - first), _above(goal, atom, (first + last) // 2))
        elif goal.variables == [atom] and not goal.on_grid:
            grid = goal.scope.grid(atom)
            last_failure = grid.columns[atom][grid.of(goal.form).negative].max()
            if last_failure < first + MAX_ENUMERATED:
                yield Move(0.1, _above(goal, atom, math.floor(last_failure)))
        else:
            yield Move(0.9 + 0.3 * math.log(2 + abs(first)), _above(goal, atom, first))


def rounding(goal: Goal) -> Iterator[Move]:
    """An integer that is above -1 is not negative."""
    if goal.form and not goal.strict and (atoms_of(goal.form, "floor", "ceil") or goal.needs_facts):
        whole = with_coprime_coefficients(goal.form)
        if goal.context.integral(whole):
            yield Move(0.3, partial(_have, goal, Inequality(whole + ONE, strict=True)))


def ranges(goal: Goal) -> Iterator[Move]:
    """Split where an atom changes sign, where a variable passes 1, or where one of its limits passes another."""
    for atom in atoms_of(goal.form, "log", "variable"):
        if not goal.points.of(atom.value).sign:
            yield Move(1.0, partial(goal.cases, atom.value if atom.kind == "variable" else atom.arguments[0] - ONE))
    for atom in goal.variables if len(goal.variables) > 1 else ():
        column = goal.points.of(atom.value).value
        if goal.points.count and np.min(column) < 0.9 and np.max(column) > 1.1:
            yield Move(1.8, partial(goal.cases, atom.value - ONE))
        limits = [(limit, goal.points.of(atom.value - limit).sign) for limit in goal.scope.limits(atom)]
        for index, (limit, side) in enumerate(limits):
            for other, other_side in limits[:index]:
                if side == other_side and not goal.points.of(limit - other).sign:
                    yield Move(1.2, partial(goal.cases, limit - other))


def contraposition(goal: Goal) -> Iterator[Move]:
    """Suppose that the goal fails, and refute a fact."""
    if len(goal.scope.doubted) > 1 or (goal.scope.points.count and not goal.needs_facts):
        return
    for core in goal.scope.relations:
        compound = len(core) > 1 or len(core.powers) > len(variables(core))
        if not goal.scope.points.count or (compound and set(variables(core)) & set(goal.variables)):
            for fact in goal.scope.facts_on(core):
                cost = 0.9 + 0.5 * len(goal.scope.doubted) if goal.scope.points.count else 0.0
                yield Move(cost, partial(refute, goal, core, fact, bool(goal.scope.points.count)))
                if not goal.scope.points.count and goal.variables:
                    # No sample meets an equation that cannot be solved, though the facts do not contradict it.
                    yield Move(0.1, partial(refute, goal, core, fact, True))


def _above(goal: Goal, atom: Atom, last: int) -> Callable[[], Argument]:
    """Split an integer into values up to `last` and those above."""
    return partial(goal.cases, atom.value - number(last + 1))


def _small_values(goal: Goal, atom: Atom, known_least: float) -> Iterator[Move]:
    """Prove the least value of a floor or ceiling, or split off those at which its limits would lose too much."""
    values = goal.points.of(atom.value).value
    least, is_ceiling = np.nanmin(values, initial=math.inf), atom.kind == "ceil"
    if known_least < least and abs(least) < MAX_ENUMERATED:
        reached = Inequality(atom.arguments[0] - number(int(least) - is_ceiling), strict=is_ceiling)
        yield Move(0.1, partial(_have, goal, reached))
    lost = np.any([moved(goal, atom, limit.value).of(goal.form).negative for limit in kink_limits(atom)], axis=0)
    if lost.any() and values[lost].max() < known_least + MAX_ENUMERATED / 10:
        yield Move(0.1, _above(goal, atom, int(values[lost].max())))


def _factor_out(goal: Goal, part: Form, power: int = 1) -> Argument:
    coefficient, parts = factorise(goal.form)
    others = number(coefficient)
    for factor, times in parts:
        if factor in (part, -part):
            others, times = others if factor == part or power == 2 else -others, times - power
        others = others * raw_power(factor, times)
    return goal.combine([[goal.shown(part**power, goal.strict), goal.shown(others, goal.strict)]])


def _have(goal: Goal, fact: Inequality) -> Argument:
    scope = goal.scope.knowing_more(steps.assume(goal.context, fact))
    if scope.context.bounds == goal.context.bounds:
        raise Hopeless
    return proofs.Have((goal.shown(*fact).fact,), goal.sub(goal.form, goal.strict, scope))


def refute(goal: Goal, core: Form, fact: Inequality, suppose_failure: bool) -> Argument:
    failure = Inequality(-goal.form, not goal.strict)
    context = steps.assume(goal.context, failure) if suppose_failure else goal.context
    scope = Scope(context, goal.scope.doubted | {core}, spare=goal.scope.spare)
    opposite = Inequality(-fact.form, not fact.strict)
    if not steps.assume(context, opposite).absurd or not (context.absurd or scope.points.count):
        raise Hopeless
    absurd = proofs.Have((goal.table.shown(scope, opposite).fact,))
    if context is goal.context:
        return absurd
    if goal.strict:
        return proofs.Cases(str(-goal.form), nonnegative=absurd)
    return proofs.Cases(str(goal.form), negative=absurd)
