"""Moves that bound each term of a sum by a tangent: the tangent-line method, and Hölder's inequality."""

import math
from collections.abc import Iterator
from functools import cache, partial
from itertools import product

import numpy as np

from verify.checker.proofs.factors import cancel, factorise
from verify.checker.proofs.forms import ONE, Form, number, total, varying
from verify.checker.proofs.normalise import Reader
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Goal, Hopeless, Move
from verify.prover.proving.points import Floats, Points
from verify.prover.proving.shapes import formal_derivative, grouped, is_cyclic, is_separable, solve, variables

MAX_ROOT = 4
MAX_WEIGHTINGS = 3
COEFFICIENTS = {3: (0, 1, 2, 3, 4, 6), 4: (0, 1, 2), 5: (0, 1)}
"""Of the linear forms that are tried as weights, by the number of variables."""


def least_cost(goal: Goal) -> float | None:
    """Of `lines`, or None if it does not apply. It leaves goals in one variable."""
    applies = len(goal.variables) > 1 and is_separable(goal.form) and goal.needs_facts
    return 1.5 - goal.difficulty if applies and goal.is_cyclic else 0.2 if applies else None


def lines(goal: Goal) -> Iterator[Move]:
    """The goal and a constraint are sums of terms in one variable each. Lagrange's multiplier separates them."""
    for fact in goal.scope.facts:
        if variables(fact.form) == goal.variables:
            yield Move(min(0.0, least_cost(goal) or 0.0), partial(_separate, goal, fact.form))


def _separate(goal: Goal, fact: Form) -> Argument:
    """By the multiplier for the point of the constraint where all variables are equal."""
    context, first = goal.context, goal.variables[0]
    if not is_separable(fact) and len(fact) == 2:
        large, small = (Form(term for term in side if term[1] > 0) for side in (fact, -fact))
        fact = Reader(context).log(large) - Reader(context).log(small)
    diagonal = Reader(context, dict.fromkeys(goal.variables, first.value), known_defined=True).reread(fact)
    place = solve(context, diagonal, first) if is_separable(fact) else None
    rise, run = (formal_derivative(form, first) for form in (goal.form, fact))
    if place is None or rise is None or run is None:
        raise Hopeless
    there = Reader(context, dict.fromkeys(goal.variables, place)).reread
    multiplier = cancel(there(rise) * Reader(context).power(there(run), -1))
    rest = goal.form - multiplier * fact
    parts = [Form(term for term in rest if variables(Form([term])) == [atom]) for atom in goal.variables]
    tangents = [[goal.shown(part - there(part))] for part in parts]
    return goal.combine([[goal.shown(multiplier), goal.shown(fact)], *tangents])


def cyclic_roots(goal: Goal, cost: float) -> Iterator[Move]:
    """Bound a cyclic sum of roots by Hölder's inequality, which leaves none. Samples choose the weights."""
    groups = grouped(goal.form.ordered, lambda term: frozenset(x for x in varying(term) if x[1].denominator > 1))
    sums = (terms for roots, terms in groups.items() if any(atom.kind == "base" for atom, _ in roots))
    first = next((each for each in sums if not is_cyclic(each, tuple(goal.variables))), None)
    if first is None or len(goal.variables) not in COEFFICIENTS or not (side := goal.points.of(first).sign):
        return
    terms = _rotations(goal, number(side) * first)
    bound = total(terms) - number(side) * goal.form
    degree = math.lcm(*(exponent.denominator for _, exponent in first.powers))
    if degree <= MAX_ROOT and goal.points.of(bound).sign > 0:
        for rank, weight in enumerate(_weights(goal, terms, bound, degree, side)[:MAX_WEIGHTINGS]):
            yield Move(cost + 0.1 * rank, partial(_hoelder, goal, terms, bound, weight, degree, side))


def _rotations(goal: Goal, form: Form) -> list[Form]:
    atoms = goal.variables
    turned = (
        {str(atom): atoms[(index + by) % len(atoms)].value for index, atom in enumerate(atoms)}
        for by in range(len(atoms))
    )
    return [Reader(goal.context, values, known_defined=True).reread(form) for values in turned]


def _weights(goal: Goal, terms: list[Form], bound: Form, degree: int, side: int) -> list[Form]:
    """Weights for the first term with which the bound looks good enough: a factor of it times a linear form."""
    atoms, columns = goal.variables, _test_points(len(goal.variables))
    points = Points(dict(zip(atoms, columns, strict=True)), columns.shape[1])
    values, target = np.array([points.of(term).value for term in terms]), points.of(bound).value
    factors = [part for part, _ in factorise(cancel(terms[0] ** degree))[1] if not is_cyclic(part, tuple(atoms))]
    patterns = [each for each in product(COEFFICIENTS[len(atoms)], repeat=len(atoms)) if math.gcd(*each) == 1]
    linear = np.stack([np.array(patterns) @ np.roll(columns, -by, axis=0) for by in range(len(atoms))], axis=1)
    found = []
    for factor in (ONE, *factors):
        weights = linear * np.array([points.of(each).value for each in _rotations(goal, factor)])
        shares = weights / weights.sum(axis=1, keepdims=True)
        power = -degree * side
        mean = (shares * (values / shares / target) ** power).sum(axis=1)
        for index in np.flatnonzero((mean < 1 + 1e-10).all(axis=1) & (weights > 0).all(axis=(1, 2))):
            pattern = patterns[index]
            line = total(number(c) * atom.value for c, atom in zip(pattern, atoms, strict=True))
            found.append(factor if len(set(pattern)) == 1 else factor * line)
    return sorted(found, key=lambda weight: (len(weight), len(str(weight))))


@cache
def _test_points(dimension: int) -> Floats:
    """Positive points at all distances from the diagonal, many of them with two equal coordinates."""
    random = np.random.default_rng(0)
    spreads = random.choice([0.02, 0.2, 0.6, 1.2, 2.5, 6], 400)
    logarithms = spreads * random.normal(size=(dimension, 400))
    logarithms[0, ::3] = logarithms[1, ::3]
    points: Floats = np.exp(logarithms)
    return points


def _hoelder(goal: Goal, terms: list[Form], bound: Form, weight: Form, degree: int, side: int) -> Argument:
    """The inequality of the means between each term and its weight's share of the bound."""
    reader, weights = Reader(goal.context), _rotations(goal, weight)
    whole, n, products = total(weights), degree + (side > 0), []
    powers = []
    for term, each in zip(terms, weights, strict=True):
        p, q = (bound * each, term * whole)[::side]
        raised = cancel(term**degree)
        over = reader.power(raised, -1) if side > 0 else reader.power(each, 1 - degree)
        slack = total(number(n - 1 - j) * p**j * q ** (n - 2 - j) for j in range(n - 1))
        products.append([goal.lemma("square", p - q), goal.shown(slack), goal.shown(over)])
        powers.append(cancel(over * (each**n if side > 0 else raised)))
    if side > 0:
        scale, claim = number(degree) * whole**n, whole**n - cancel(bound**degree) * total(powers)
    else:
        scale, claim = number(degree) * whole * bound ** (n - 1), cancel(bound**n) - whole ** (n - 1) * total(powers)
    last = [goal.shown(bound if side > 0 else whole, goal.strict), goal.shown(claim, goal.strict)]
    return goal.combine([*products, last], reader.power(scale, -1))
