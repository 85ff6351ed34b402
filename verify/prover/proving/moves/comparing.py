"""Moves that take powers, logarithms or exponentials of both sides."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from verify.checker.proofs.context import Inequality
from verify.checker.proofs.factors import cancel
from verify.checker.proofs.forms import ONE, Atom, Exponent, Form, number, single, varying
from verify.checker.proofs.normalise import Reader
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Goal, Hopeless, Known, Move, is_closed
from verify.prover.proving.shapes import atoms_of, cofactor

MAX_SQUARED_TERMS = 8


def sides(goal: Goal) -> Iterator[Move]:
    large = Form(term for term in goal.form if goal.points.of(Form([term])).sign > 0)
    yield from _powers(goal, large)
    yield from _logarithms(goal, large)
    yield from _exponentials(goal)


def without_roots(fact: Goal) -> Known:
    """From an evident fact with a root on one side, the fact for a power of both sides."""
    roots = [exponent for atom, exponent in fact.form.powers if atom.kind != "exp" and not atom.constant]
    degree = math.lcm(*(exponent.denominator for exponent in roots))
    large = Form(term for term in fact.form if fact.context.shows(Inequality(Form([term]))))
    small = large - fact.form
    if not (large and small and 1 < degree <= 6):
        raise Hopeless
    powers = [cancel(side**degree) for side in (small, large)]
    if any(k.denominator > 1 and not atom.constant for side in powers for atom, k in side.powers):
        raise Hopeless
    return _compared(fact, "powers", *powers, number(Fraction(1, degree)), at_once=True)


def _powers(goal: Goal, large: Form) -> Iterator[Move]:
    roots = [(atom, exponent) for atom, exponent in goal.form.powers if exponent.denominator > 1]
    roots = [(atom, exponent) for atom, exponent in roots if atom.kind != "exp"]
    if len(goal.form) == 2:
        degree = math.lcm(*(exponent.denominator for _, exponent in roots))
        if 1 < degree <= 12:
            yield Move(0.0, partial(_compare, goal, "powers", large, number(degree)))
        for power in {exponent for fact in goal.scope.facts for _, exponent in fact.form.powers} | {2}:
            if power > 0 and power != 1:
                yield Move(0.0, partial(_compare, goal, "powers", large, number(power), at_once=True))
        return
    if len(goal.form) > 2 * MAX_SQUARED_TERMS:
        return
    for atom, exponent in roots:
        if atom.value.rational is None and exponent.denominator <= 4:
            yield from isolated_root(goal, atom, exponent)
    if any(exponent.denominator == 2 and atom.kind == "base" and not atom.constant for atom, exponent in roots):
        yield Move(0.3 + 0.06 * len(goal.form), partial(_compare, goal, "powers", large, number(2)))


def isolated_root(goal: Goal, atom: Atom, exponent: Exponent) -> Iterator[Move]:
    """Put the terms with this root on one side, and raise both sides to its degree."""
    rooted = cofactor(goal.form, [(atom, exponent)]) * single([(atom, exponent)])
    others, sign = goal.form - rooted, goal.points.of(rooted).sign
    cost = (0.2 if atom.kind == "base" else 0.9) + 0.06 * len(goal.form)
    if sign < 0 or (sign > 0 and goal.points.of(others).sign < 0):
        raised = partial(_compare, goal, "powers", rooted if sign > 0 else others, number(exponent.denominator))
        if atom.kind == "base":
            yield Move(-0.4, partial(raised, at_once=True))
        yield Move(cost, raised)
    elif atom.kind == "base" and not (sign and goal.points.of(others).sign):
        yield Move(cost + 0.3, partial(goal.cases, others if sign else cofactor(goal.form, [(atom, exponent)])))


def _logarithms(goal: Goal, large: Form) -> Iterator[Move]:
    exponentials = [power for power in goal.form.powers if power[0].kind == "exp" and not power[0].constant]
    if exponentials:
        nested = any(atoms_of(atom.arguments[0], "log") for atom, _ in exponentials)
        groups = {frozenset(exponentials) & monomial for monomial in goal.form.terms}
        for group in sorted(groups, key=sorted) if len(groups) == 2 else ():
            side = Form(term for term in goal.form if frozenset(exponentials) & term[0] == group)
            if goal.points.of(side).sign > 0 > goal.points.of(goal.form - side).sign:
                yield Move(-0.1 if nested else 0.4, partial(_compare, goal, "logs", side))
            elif not goal.points.of(side).sign and goal.points.of(goal.form - side).sign > 0:
                yield Move(0.7, partial(goal.cases, side))
        if 1 in (len(large), len(goal.form - large)):
            yield Move(0.3 if nested else 0.9, partial(_compare, goal, "logs", large))
    elif len(goal.form) == 2 and any(len(fact.form) > 1 and atoms_of(fact.form, "log") for fact in goal.scope.facts):
        yield Move(0.0, partial(_compare, goal, "logs", large, at_once=True))


def _exponentials(goal: Goal) -> Iterator[Move]:
    logs = [power for power in goal.form.powers if power[0].kind == "log" and not power[0].constant]
    weights = [cofactor(goal.form, [power]).rational for power in logs]
    if not logs or any(exponent != 1 for _, exponent in logs) or any(weight is None for weight in weights):
        if len(goal.form) <= 3 and any(atoms_of(fact.form, "exp") for fact in goal.scope.facts):
            yield Move(0.0, partial(_exponentiate, goal, ONE, at_once=True))
        return
    pure = all(varying(monomial) <= set(logs) for monomial in goal.form.terms)
    unit = number(min(abs(weight) for weight in weights if weight is not None))
    if all(weight is not None and (weight / unit.terms[frozenset()]).height_bits() <= 4 for weight in weights):
        yield Move(0.1 if pure else 1.4, partial(_exponentiate, goal, unit))
        if not pure:
            yield Move(0.0, partial(_exponentiate, goal, unit, at_once=True))


def _compare(goal: Goal, how: str, large: Form, *more: Form, at_once: bool = False) -> Argument:
    """With `at_once`, only if the comparison is then evident."""
    if not large or large == goal.form:
        raise Hopeless
    return goal.combine([[_compared(goal, how, large - goal.form, large, *more, at_once=at_once)]])


def _compared(goal: Goal, how: str, *values: Form, at_once: bool) -> Known:
    known = goal.lemma(f"compare-{how}{'-strictly' * goal.strict}", *values)
    if at_once and not is_closed(known.fact):
        raise Hopeless
    return known


def _exponentiate(goal: Goal, unit: Form, at_once: bool = False) -> Argument:
    scaled = goal.form * Reader(goal.context).power(unit, -1)
    large = Form(term for term in scaled if term[1] > 0)
    return goal.combine([[_compared(goal, "exps", large - scaled, large, at_once=at_once)]], divisor=unit)
