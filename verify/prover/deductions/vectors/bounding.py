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
    factors,
    mul,
    power,
    rational,
    simplify,
    slack,
    sub,
)
from verify.prover.deductions.atoms import binders, put, put_inside, scalar_parts
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.frames import Frame
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.vectors.relaxations import Relaxation, replacing
from verify.prover.deductions.vectors.spans import Combination, Span, as_sums, guard_of, limits, spans


def bounded(span: Span, excess: Expression, binder: Binder, bound: Combination, cost: float) -> Iterator[Relaxation]:
    """With the bound for the sum, if it seems to hold term by term, from either side."""
    total = add(*(mul(times, span.value_of(each)) for times, each in bound))
    gap = [(mul(-1), binder), *bound]
    for sign in (">=", "<="):
        if span.suggests(Relation(span.summand(gap), sign, ZERO)):
            facts = partial(span.termwise, combination=gap, sign=sign)
            yield replacing(excess, binder, total, facts, cost)
            break


def chords(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """A convex function of a bounded entry lies under its chord, and over its tangent at 0. Weights are kept."""
    for span in spans(frame, excess):
        for binder in span.sums(excess):
            body = span.body(binder)
            for entry in span.entries(body):
                rise = slope(body, entry)
                bend = None if rise is None else slope(rise, entry)
                lows, highs = limits(span, entry, excess) if bend != ZERO else ([], [])
                for low, high in zip(lows[:1], highs, strict=False):
                    ends = (mul(put_inside(body, entry, x), sub(entry, y)) for x, y in ((high, low), (low, high)))
                    chord = as_sums(span, div(sub(*ends), sub(high, low)))
                    chord = [(factored(times), each) for times, each in chord]
                    below = {
                        x for times, _ in chord for x, (_, k) in factors(times)[1].items() if (rational(k) or 0) < 0
                    }
                    width = {*factors(sub(high, low))[1], *factors(sub(low, high))[1]}
                    apart = (span, entry, low, high) if below & width else None
                    yield from (
                        each._replace(apart=apart) for each in bounded(span, excess, binder, chord, 2 if apart else 1)
                    )
                if rise is not None and bend != ZERO and key(E) in factors(body)[1]:
                    tangent = add(put(body, entry, ZERO), mul(put(rise, entry, ZERO), entry))
                    yield from bounded(span, excess, binder, as_sums(span, tangent), 2)


def tails(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """Markov's inequality, for a function whose expectation a condition bounds."""
    for span in spans(frame, excess):
        others = span.sums(*frame.relations)
        for binder in span.sums(excess):
            if event := guard_of(span.body(binder)):
                edge = put(slack(event), *_without_size(slack(event)))
                for entry in span.entries(edge)[:1]:
                    moments = [
                        span.of(simplify(call("exp", mul(rate, entry)))) for rate in _rates(excess, binder, edge, entry)
                    ]
                    for other in others + moments if (threshold := isolated(edge, entry)) is not None else ():
                        height = simplify(put(span.body(other), entry, threshold))  # type: ignore[arg-type]
                        if not span.varies(height) and height != ZERO:
                            yield from bounded(span, excess, binder, [(div(1, height), other)], 1)


def _rates(excess: Expression, probability: Binder, edge: Expression, entry: Expression) -> Iterator[Expression]:
    """Chernoff's best rate is the slope of the logarithm of the bound, as the threshold moves."""
    threshold, exponent = isolated(edge, entry), factors(isolated(excess, probability) or ONE)[1].get(key(E))
    for name in variables_of(threshold) if threshold and exponent else ():
        rise, run = (slope(each, Variable(name)) for each in (exponent[1], threshold))  # type: ignore[index, arg-type]
        if rise and run and ZERO not in (rise, run):
            yield div(mul(-1, rise), run)


def _without_size(term: Expression) -> tuple[Expression, Expression]:
    return next(((x, x.arguments[0]) for x in scalar_parts(term) if x.operator == "abs"), (ONE, ONE))


def averaged(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """A minimum is at most the mean, and a maximum at least."""
    for extreme in (each for each in binders(excess, "min", "max") if not each.where):
        span = Span(frame, total := replace(extreme, operator="sum"))
        gap = [(ONE, total), (mul(-1, extreme), span.of(ONE))]
        facts = partial(span.termwise, combination=gap, sign=">=" if extreme.operator == "min" else "<=")
        yield replacing(excess, extreme, div(total, span.count), facts, 0.6)


def triangles(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """The size or the root of a sum of two terms is at most the sum of theirs."""
    for span in spans(frame, excess):
        for binder in span.sums(excess):
            body = span.body(binder)
            for part in (each for each in scalar_parts(body) if each.operator in ("abs", "sqrt") and span.varies(each)):
                if len(terms := addends(part.arguments[0])) == 2:
                    apart = add(*(call(part.operator, each) for each in terms))
                    found = bounded(span, excess, binder, as_sums(span, put(body, part, apart)), 1.6)
                    yield from (each._replace(final=True) for each in found)


def variances(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """The variance of g(X) is at most its mean square distance from g at the mean of X."""
    for span in (each for each in spans(frame, excess) if not each.range.ends):
        for binder in span.sums(excess):
            for mean in span.sums(span.body(binder)):
                centre = span.body(mean)
                for entry in span.entries(centre):
                    centre = put(centre, entry, span.of(entry))
                if key(span.body(binder)) == key(power(sub(span.body(mean), mean), 2)) and key(centre) != key(mean):
                    bound = span.of(call("pow", call("sub", span.body(mean), centre), 2))
                    gap = [(ONE, bound), (mul(-1), binder), (mul(2, sub(centre, mean)), mean)]
                    gap.append((sub(power(mean, 2), power(centre, 2)), span.of(ONE)))
                    yield replacing(excess, binder, bound, partial(span.termwise, combination=gap, sign="=="))
