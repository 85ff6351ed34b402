"""Moves for algebraic goals in several variables: make them homogeneous, complete a square, order the variables."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise, product

from flint import fmpq

from verify.checker.proofs.context import Context, Inequality, affine
from verify.checker.proofs.forms import Atom, Form, number, single, variable, whole_power
from verify.checker.proofs.intervals import ORIGIN
from verify.checker.proofs.normalise import Reader
from verify.claims import proofs
from verify.claims.proofs import Argument
from verify.prover.proving import hypotheses
from verify.prover.proving.differences import by_differences, over_denominator
from verify.prover.proving.farkas import TARGET, Row, feasible
from verify.prover.proving.goals import Goal, Hopeless, Move
from verify.prover.proving.moves import comparing, monotonicity, splitting, tangents
from verify.prover.proving.reducing import Reduction
from verify.prover.proving.scope import Scope
from verify.prover.proving.shapes import (
    Limit,
    atoms_of,
    cofactor,
    degrees,
    difficulty,
    is_linear,
    is_polynomial,
    solve,
    variables,
)

MAX_VARIABLES = 5
MAX_ROOT = 6
MAX_PAIRS = 200
SHORT, LONG = 40_000, 400_000
"""Operations that the checker may need for an argument by differences, at the first try and at the second."""


def least_cost(goal: Goal) -> float | None:
    """None if these moves do not apply. They mind neither length nor denominators, and do best on cyclic goals."""
    if not 1 < len(goal.variables) <= MAX_VARIABLES or atoms_of(goal.form, "log", "exp", "pow", "floor", "ceil"):
        return None
    if goal.is_cyclic:
        return len(goal.variables) - 1.0 - difficulty(goal.form)
    return min(0.3, len(goal.variables) + 1.2 - difficulty(goal.form)) if not _roots(goal.form) else None


def moves(goal: Goal) -> Iterator[Move]:
    cost, roots = least_cost(goal) or 0.0, _roots(goal.form)
    if goal.needs_facts and goal.is_cyclic:
        for core in goal.scope.relations:
            for fact in goal.scope.facts_on(core) if variables(core) == goal.variables else ():
                if _has_two_degrees(fact.form):
                    yield Move(cost, partial(_homogenise, goal, fact))
                elif _has_two_degrees(goal.form) and not goal.scope.doubted:
                    yield Move(cost + 0.2, partial(splitting.refute, goal, core, fact, True))
        for equation in hypotheses.equations(goal.context, goal.scope.ignored):
            if len(equation) == 2 and equation.powers == [(atom, 1) for atom in goal.variables]:
                for atoms in (goal.variables, goal.variables[::-1]):
                    yield Move(cost + 0.1, partial(_as_ratios, goal, equation, atoms))
    if not goal.needs_facts and all(atom.kind == "variable" for atom in goal.form.atoms):
        yield Move(cost + 0.03, partial(_means, goal))
    if not roots:
        yield Move(cost + 0.05, partial(_differences, goal, SHORT))
        yield Move(cost + (0.1 if goal.is_cyclic else 1.0), partial(_differences, goal, LONG))
    elif len(roots) == 1 and not goal.needs_facts:
        yield from (Move(cost, move.build) for move in comparing.isolated_root(goal, *roots[0]))
    elif not goal.needs_facts:
        yield from tangents.cyclic_roots(goal, cost)
        # Hölder's inequality divides by the terms, so set apart where a variable is zero.
        closed = (atom for atom in goal.variables if goal.context.range(atom.value).low == ORIGIN)
        yield from (Move(cost + 0.3, partial(goal.cases, -atom.value)) for atom in islice(closed, 1))


def squares(goal: Goal) -> Iterator[Move]:
    """A quadratic in one variable is a square and its discriminant."""
    for atom in goal.variables if len(goal.variables) > 1 else ():
        if [power for power in goal.form.powers if atom in power[0].atoms] == [(atom, 1), (atom, 2)]:
            a, b = (cofactor(goal.form, [(atom, power)]) for power in (2, 1))
            root, at = number(2) * a * atom.value + b, goal.points.of
            rest = at(number(4) * a).times(at(goal.form)).minus(at(root).times(at(root)))
            if rest.sign > 0 and goal.context.shows(Inequality(a, strict=True)):
                divisor = Reader(goal.context).power(number(4) * a, -1)
                yield Move(0.1, partial(goal.combine, [[goal.lemma("square", root)]], divisor))


def _roots(form: Form) -> list[tuple[Atom, int | Fraction]]:
    """Those of sums."""
    return [(atom, k) for atom, k in form.powers if atom.kind == "base" and k.denominator > 1 and not atom.constant]


def _has_two_degrees(form: Form) -> bool:
    return len(degrees(form)) == 2 and None not in degrees(form)


def _means(goal: Goal) -> Argument:
    """Each negative term is a weighted geometric mean of shares of the positive ones, so at most their arithmetic mean.

    With log(x) <= x - 1 at each ratio of a positive term to a negative one, the logarithms cancel.
    """
    large, small = ([(m, abs(c)) for m, c in goal.form.ordered if c * side > 0] for side in (1, -1))
    pairs = list(product(large, small))
    if len(pairs) > MAX_PAIRS or not all(goal.context.shows(Inequality(x.value, True)) for x in goal.variables):
        raise Hopeless
    ratios = [single(above) * whole_power(single(below), -1) for (above, _), (below, _) in pairs]
    rows: dict[object, Row] = {m: {TARGET: c} for m, c in (*large, *small)}
    for index, (((above, _), (below, _)), ratio) in enumerate(zip(pairs, ratios, strict=True)):
        rows[above][index] = rows[below][index] = fmpq(1)
        for atom, k in ratio.powers:
            rows.setdefault((below, atom), {})[index] = fmpq(k.numerator, k.denominator)
    for unused, (above, _) in enumerate(large, len(pairs)):
        rows[above][unused] = fmpq(1)
    shares = [(index, share) for index, share in (feasible(list(rows.values())) or {}).items() if index < len(pairs)]
    if not shares:
        raise Hopeless
    return goal.combine(
        [goal.shown(Form([(pairs[index][1][0], share)])), goal.lemma("log-tangent", ratios[index])]
        for index, share in shares
    )


def _differences(goal: Goal, work: int) -> Argument:
    state = Reduction(goal.context, goal.inequality)
    for atom in goal.variables:
        root = math.lcm(*(k.denominator for inner, k in _all_powers(state.goal.form) if inner == atom))
        if 1 < root <= MAX_ROOT:
            (name,) = hypotheses.new_names(state.context, "rstuvw", 1)
            state = state.after(
                partial(proofs.Rewrite, str(atom), f"{name}^{root}", name=name, value=f"{atom}^(1/{root})")
            )
    if not is_polynomial(state.goal.form):
        state = state.after(proofs.Simplify)
    if not is_polynomial(state.goal.form):
        raise Hopeless
    context, form = state.context, state.goal.form
    facts = [fact.form for fact in goal.scope.facts if is_linear(fact.form) and context.shows(fact)]
    facts = [fact for fact in facts if form.atoms.issuperset(variables(fact))] if goal.needs_facts else []
    if goal.needs_facts and not facts:
        raise Hopeless
    ranges = (context.range(atom.value) for atom in variables(form))
    if not facts and len(degrees(form)) == 1 and any(end.value for each in ranges for end in each):
        with suppress(Hopeless):
            return state.wrap(by_differences(context, state.goal, None, work))
    return state.wrap(by_differences(context, state.goal, facts, work))


def _all_powers(form: Form) -> Iterator[tuple[Atom, int | Fraction]]:
    for power in form.powers:
        yield power
        for argument in power[0].arguments:
            yield from _all_powers(argument)


def _homogenise(goal: Goal, fact: Inequality) -> Argument:
    """Write the variables over a common denominator. The fact then fixes that denominator, or bounds it."""
    *news, unit = hypotheses.new_names(goal.context, "xyzwvut", len(goal.variables) + 1)
    state = Reduction(goal.context, goal.inequality)
    for step in over_denominator(list(map(str, goal.variables)), news, unit):
        state = state.after(step)
    (denominator,) = variables(variable(unit))
    values = {
        str(old): variable(new) * single([(denominator, -1)]) for old, new in zip(goal.variables, news, strict=True)
    }
    reader = Reader(state.context, values, known_defined=True)
    kept = dict.fromkeys([fact, *(each for each in goal.scope.facts if each.form == -fact.form or _is_cone(each.form))])
    state = state.after(partial(proofs.Have, tuple(str(reader.reread(each.form)) for each in kept)))
    scaled = state.context.sign_equivalent(reader.reread(fact.form))
    if (limit := solve(state.context, scaled, denominator)) is None:
        raise Hopeless
    if goal.scope.is_equation(fact):
        return _continued(goal, state.eliminating(denominator, limit))
    inner = Goal(_scope(state.context, affine(scaled)[1]), state.goal, goal.table)
    side = inner.points.of(denominator.value - limit).sign if inner.points.count else 0
    for move in monotonicity.to_limits_of(inner, denominator, [(Limit(limit, side), 0.0)] if side else []):
        return state.wrap(move.build())
    raise Hopeless


def _as_ratios(goal: Goal, equation: Form, atoms: list[Atom]) -> Argument:
    """Variables with a constant product are x/y, y/z, ..., z/x, times a constant."""
    value = solve(goal.context, equation, atoms[-1])
    mean = solve(goal.context, Reader(goal.context, dict.fromkeys(atoms, atoms[0].value)).reread(equation), atoms[0])
    if value is None or mean is None:
        raise Hopeless
    names, first = hypotheses.new_names(goal.context, "xyzwvut", len(atoms)), str(atoms[0])
    state = Reduction(goal.context, goal.inequality).eliminating(atoms[-1], value)
    state = state.after(next(over_denominator([first], [], names[0])))
    for atom, (above, below) in zip(atoms, pairwise(names), strict=False):
        new, stands_for = f"({mean})*{above}/{below}", f"({mean})*{above}/{atom}"
        state = state.after(partial(proofs.Rewrite, str(atom), new, name=below, value=stands_for))
    return _continued(goal, state)


def _continued(goal: Goal, state: Reduction) -> Argument:
    return state.wrap(goal.sub(*state.goal, _scope(state.context)))


def _scope(context: Context, *needed: Form) -> Scope:
    """For a homogeneous goal, which has no use for facts about the scale."""
    cores = (core for core in hypotheses.relations(context) if core not in needed)
    spare = (core for core in cores if not all(_is_cone(fact.form) for fact in hypotheses.facts_on(context, core)))
    return Scope(context, spare=frozenset(spare))


def _is_cone(form: Form) -> bool:
    return is_polynomial(form) and degrees(form) == {1}
