"""Relaxations that bound a sum term by term."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Expression, Relation, Variable
from verify.maths.walking import variables_of
from verify.prover.deductions.algebra import (
    E,
    add,
    addends,
    call,
    div,
    exponent_of,
    factors,
    mul,
    power,
    rational,
    simplify,
    sub,
)
from verify.prover.deductions.atoms import binders, put, put_inside, scalar_parts
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.frames import Frame
from verify.prover.deductions.relations import slack
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.vectors.domains import Combination, Domain, as_sums, domains, guard_of, limits
from verify.prover.deductions.vectors.relaxations import Relaxation, replacing


def bounded(
    domain: Domain, excess: Expression, binder: Binder, bound: Combination, cost: float
) -> Iterator[Relaxation]:
    """With the bound for the sum, if it seems to hold term by term, from either side."""
    total = add(*(mul(times, domain.value_of(each)) for times, each in bound))
    gap = [(mul(-1), binder), *bound]
    for sign in (">=", "<="):
        if domain.suggests(Relation(domain.summand(gap), sign, ZERO)):
            facts = partial(domain.termwise, combination=gap, sign=sign)
            yield replacing(excess, binder, total, facts, cost)
            break


def chords(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """A convex function of a bounded entry lies under its chord, and over its tangent at 0. Weights are kept."""
    for domain in domains(frame, excess):
        for binder in domain.sums(excess):
            body = domain.body(binder)
            for entry in domain.entries(body):
                rise = slope(body, entry)
                bend = None if rise is None else slope(rise, entry)
                lows, highs = limits(domain, entry, excess) if bend != ZERO else ([], [])
                for low, high in zip(lows[:1], highs, strict=False):
                    ends = (mul(put_inside(body, entry, x), sub(entry, y)) for x, y in ((high, low), (low, high)))
                    chord = as_sums(domain, div(sub(*ends), sub(high, low)))
                    chord = [(factored(times), each) for times, each in chord]
                    below = {
                        x for times, _ in chord for x, (_, k) in factors(times)[1].items() if (rational(k) or 0) < 0
                    }
                    width = {*factors(sub(high, low))[1], *factors(sub(low, high))[1]}
                    apart = (domain, entry, low, high) if below & width else None
                    yield from (
                        each._replace(apart=apart) for each in bounded(domain, excess, binder, chord, 2 if apart else 1)
                    )
                if rise is not None and bend != ZERO and key(E) in factors(body)[1]:
                    tangent = add(put(body, entry, ZERO), mul(put(rise, entry, ZERO), entry))
                    yield from bounded(domain, excess, binder, as_sums(domain, tangent), 2)


def tails(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """Markov's inequality, for a function whose expectation a condition bounds."""
    for domain in domains(frame, excess):
        others = domain.sums(*frame.relations)
        for binder in domain.sums(excess):
            if event := guard_of(domain.body(binder)):
                edge = put(slack(event), *_without_size(slack(event)))
                for entry in domain.entries(edge)[:1]:
                    moments = [
                        domain.of(simplify(call("exp", mul(rate, entry))))
                        for rate in _rates(excess, binder, edge, entry)
                    ]
                    for other in others + moments if (threshold := isolated(edge, entry)) is not None else ():
                        height = simplify(put(domain.body(other), entry, threshold))  # type: ignore[arg-type]
                        if not domain.varies(height) and height != ZERO:
                            yield from bounded(domain, excess, binder, [(div(1, height), other)], 1)


def _rates(excess: Expression, probability: Binder, edge: Expression, entry: Expression) -> Iterator[Expression]:
    """Chernoff's best rate is the slope of the logarithm of the bound, as the threshold moves."""
    threshold, exponent = isolated(edge, entry) or ZERO, exponent_of(isolated(excess, probability) or ONE, E)
    for name in variables_of(threshold):
        rise, run = (slope(each, Variable(name)) for each in (exponent, threshold))
        if rise and run and ZERO not in (rise, run):
            yield div(mul(-1, rise), run)


def _without_size(term: Expression) -> tuple[Expression, Expression]:
    return next(((x, x.arguments[0]) for x in scalar_parts(term) if x.operator == "abs"), (ONE, ONE))


def averaged(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """A minimum is at most the mean, and a maximum at least."""
    for extreme in (each for each in binders(excess, "min", "max") if not each.where):
        domain = Domain(frame, total := replace(extreme, operator="sum"))
        gap = [(ONE, total), (mul(-1, extreme), domain.of(ONE))]
        facts = partial(domain.termwise, combination=gap, sign=">=" if extreme.operator == "min" else "<=")
        yield replacing(excess, extreme, div(total, domain.count), facts, 0.6)


def triangles(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """The size or the root of a sum of two terms is at most the sum of theirs."""
    for domain in domains(frame, excess):
        for binder in domain.sums(excess):
            body = domain.body(binder)
            for part in (x for x in scalar_parts(body) if x.operator in ("abs", "sqrt") and domain.varies(x)):
                if len(terms := addends(part.arguments[0])) == 2:
                    apart = add(*(call(part.operator, each) for each in terms))
                    found = bounded(domain, excess, binder, as_sums(domain, put(body, part, apart)), 1.6)
                    yield from (each._replace(final=True) for each in found)


def variances(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """The variance of g(X) is at most its mean square distance from g at the mean of X."""
    for domain in (each for each in domains(frame, excess) if not each.range.ends):
        for binder in domain.sums(excess):
            for mean in domain.sums(domain.body(binder)):
                centre = domain.body(mean)
                for entry in domain.entries(centre):
                    centre = put(centre, entry, domain.of(entry))
                if key(domain.body(binder)) == key(power(sub(domain.body(mean), mean), 2)) and key(centre) != key(mean):
                    bound = domain.of(call("pow", call("sub", domain.body(mean), centre), 2))
                    gap = [(ONE, bound), (mul(-1), binder), (mul(2, sub(centre, mean)), mean)]
                    gap.append((sub(power(mean, 2), power(centre, 2)), domain.of(ONE)))
                    yield replacing(excess, binder, bound, partial(domain.termwise, combination=gap, sign="=="))
