"""Potentials of a summand that is a formula in its index."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product

from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import parts
from verify.prover.deductions.algebra import add, at, call, div, factors, mul, offset, power, rational, sub
from verify.prover.deductions.atoms import atoms_of, mentions, on, replaced
from verify.prover.deductions.calculus import NoFormula, antiderivative, antidifference, derivative, rises, step_ratio
from verify.prover.deductions.collecting import line, separate
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.relations import slack
from verify.prover.deductions.solving import isolated


def is_formula(term: Expression, t: str) -> bool:
    """Whether no entry, sum or the like in it depends on the index."""
    return all(
        (isinstance(atom, Binder) and atom.operator == "prod" and is_formula(atom.body, atom.index))
        or (
            isinstance(atom, Apply)
            and atom.operator in ("factorial", "binom", "if")
            and all(is_formula(x, t) for x in atom.arguments)
        )
        for atom in atoms_of(term)
        if mentions(atom, t)
    )


def formulas(term: Expression, t: str) -> Iterator[Expression]:
    """The exact sum, the integral rules of rectangles, midpoints and trapezoids, and a geometric series."""
    yield from _by_regimes(term, t)
    times, part = separate(term, on(t))
    if isinstance(part, Apply) and part.operator == "log" and (quotient := running_product(part.arguments[0], t)):
        yield mul(times, call("log", quotient))
    if exact := antidifference(term, t):
        yield factored(exact)
    if integral := antiderivative(term, t):
        yield from (at(integral, t, add(Variable(t), shift)) for shift in (0, 1, Fraction(1, 2)))
        yield add(integral, div(term, 2))
    is_fast = atoms_of(term) or any(mentions(exponent, t) for _, exponent in factors(term)[1].values())
    if is_fast and not exact and (ratio := step_ratio(term, t)) != ONE:
        # With the ratio N(t)/D(t), this is exact if N(t) - D(t - 1) is fixed.
        below = mul(
            *(power(base, mul(-1, n)) for base, n in factors(factored(ratio))[1].values() if (rational(n) or 0) < 0)
        )
        above = factored(mul(ratio, below))
        if (gap := factored(sub(above, at(below, t, sub(Variable(t), 1))))) != ZERO and not mentions(gap, t):
            yield div(mul(term, above), gap)
        yield div(mul(term, ratio), sub(ratio, 1))
        yield from (mul(times, term) for times in (2, -1, -2))


def running_product(term: Expression, t: str) -> Expression | None:
    """Q with Q(t)/Q(t - 1) equal to the term, if it is a quotient of linear factors that cancel a few steps apart."""
    times, part = separate(factored(term), on(t))
    lines = [(line(base, t), exponent) for base, exponent in factors(part)[1].values()]
    roots = [(div(shape[1], shape[0]), exponent) for shape, exponent in lines if shape]
    gaps = [offset(root, roots[0][0]) for root, _ in roots]
    if len(roots) < len(lines) or add(*(n for _, n in roots)) != ZERO or any(x not in range(-4, 5) for x in gaps):
        return None
    least = min((gap or 0 for gap in gaps), default=0)
    scale = mul(times, *(power(shape[0], n) for shape, n in lines if shape))
    kept = (
        power(add(Variable(t), root, -back), n)
        for (root, n), gap in zip(roots, gaps, strict=True)
        for back in range((gap or 0) - least)
    )
    return mul(power(scale, Variable(t)), *kept)


def straightened(term: Expression, t: str, ends: tuple[Expression, ...]) -> Iterator[Expression]:
    """Beside a geometric weight, a curved factor is replaced by its tangent at the weight's mean, or by its chord."""
    index, powers = Variable(t), factors(term)[1].values()
    ratio = step_ratio(mul(*(power(*each) for each in powers if mentions(each[1], t))), t)
    for base, exponent in powers if ratio != ONE and not mentions(ratio, t) else ():
        if mentions(base, t) and not (line(base, t) and rational(exponent) in (1, 2, 3)):
            fraction = (rational(exponent) or Fraction(0)) % 1 if (rational(exponent) or 0) > 1 else exponent
            curve = power(base, fraction or exponent)
            with suppress(NoFormula):
                mean = add(ends[0], div(ratio, sub(1, ratio)))
                for point in (factored(mean), factored(add(mean, 1))):
                    tangent = add(at(curve, t, point), mul(at(derivative(curve, t), t, point), sub(index, point)))
                    yield mul(div(term, curve), tangent)
            for high in ends[1:]:
                slope = factored(div(sub(at(curve, t, high), at(curve, t, ends[0])), sub(high, ends[0])))
                yield mul(div(term, curve), add(at(curve, t, high), mul(slope, sub(index, high))))


def _by_regimes(term: Expression, t: str) -> Iterator[Expression]:
    """Where a condition on the index chooses a branch, one potential runs up to the last index before it switches."""
    for part in parts(term):
        match part:
            case Apply("if", (Relation(_, "<" | "<=" | ">" | ">=" as sign, _) as condition, *branches)):
                if mentions(condition, t) and (point := isolated(slack(condition), Variable(t))):
                    holds_later = rises(slack(condition), t)
                    last = sub(call("ceil", point), 1) if holds_later == (len(sign) == 2) else call("floor", point)
                    before, after = (replaced(term, part, x) for x in (branches[::-1] if holds_later else branches))
                    for one, other in product(formulas(before, t), formulas(after, t)):
                        yield add(
                            at(one, t, call("min", Variable(t), last)), at(other, t, call("max", Variable(t), last))
                        )
                return
