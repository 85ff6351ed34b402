"""Ways to exchange a goal `excess >= 0` for a stronger one that is nearer to a termwise proof."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.operators import is_scalar_operation
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Sign, Variable
from verify.maths.walking import body_at, children, variables_of
from verify.prover.deductions.algebra import (
    E,
    add,
    addends,
    atoms_of,
    call,
    div,
    expand,
    factors,
    linear_parts,
    mul,
    power,
    rational,
    separate,
    simplify,
    slack,
    sub,
)
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.ranges import cite_on
from verify.prover.deductions.tasks import Facts, Frame, Task
from verify.prover.deductions.totals import binders
from verify.prover.deductions.vectors.solving import has, isolated, put, put_inside, slope, undone
from verify.prover.deductions.vectors.spans import (
    Combination,
    Span,
    distinct,
    guard_of,
    has_unknowns,
    nonnegative,
    spans,
)

Derive = Callable[[Task], Facts | None]


class Relaxation(NamedTuple):
    excess: Expression
    facts: Derive = lambda _: ()
    """Derives what leads back from the new goal to the old."""
    cost: float = 1
    equivalent: bool = False
    """Otherwise the new excess is at most the old."""
    same: bool = False
    """The excess keeps its value, so this also serves for an equation."""
    final: bool = False
    """The new goal may be for any method."""
    apart: tuple[Span, Expression, Expression, Expression] | None = None
    """An entry and its bounds, if the new goal may divide by their difference."""


def _has_sums(term: Expression) -> bool:
    return bool(binders(term, "sum", "E", "prod"))


def inverses(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """Undo a root, a power, a logarithm or an exponential on both sides."""
    for addend in addends(excess):
        times, part = separate(addend, _has_sums)
        value = div(sub(addend, excess), times)
        equations = undone(part, value, _has_sums) if part != ONE else []
        roots = {rational(exponent) for _, exponent in factors(part)[1].values()}
        if len(factors(part)[1]) > 1 and any(root and root.denominator == 2 for root in roots):
            equations = [(power(part, 2), power(value, 2))]
        for left, right in equations:
            yield from (Relaxation(each, equivalent=True) for each in (sub(left, right), sub(right, left)))


def hypotheses(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """Put for a sum, or for a variable, the bound that a condition on sums gives it."""
    for fact in frame.given:
        if (
            isinstance(fact, Relation)
            and fact.sign != "!="
            and any(map(has_unknowns, binders(fact, "sum", "E", "max")))
        ):
            for changed in substitutions(frame, excess, fact, *map(Variable, variables_of(fact))):
                yield Relaxation(changed, partial(lambda known, _: [known], fact), 0.8)


def substitutions(frame: Frame, excess: Expression, fact: Relation, *variables: Expression) -> Iterator[Expression]:
    """With the bound that the fact gives to a term that both have. Whole terms, such as a norm, come first."""
    gap = slack(fact)
    terms = [separate(addend, _has_sums)[1] for addend in addends(gap)]
    whole = [each for each in terms if each != ONE and has(excess, each)]
    inner = [each for each in atoms_of(gap) if not any(has(term, each) for term in whole)]
    for term in distinct([*whole, *inner, *variables]):
        if has(excess, term) and has(gap, term) and (bound := isolated(gap, term)) is not None:
            for each in (bound, mul(-1, bound))[: 1 + has(gap, call("pow", term, 2))]:
                if fact.sign == "==" or _rise_together(frame, term, excess, gap):
                    yield simplify(put(excess, term, each))


def _rise_together(frame: Frame, term: Expression, one: Expression, other: Expression) -> bool:
    slopes = [each for each in (slope(one, term), slope(other, term)) if each is not None]
    return len(slopes) < 2 or has(other, call("pow", term, 2)) or not frame.refutes(nonnegative(mul(*slopes)))


def tangents(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """log(x) <= x - 1, also once a constant factor is taken out of x, and exp(x) >= 1 + x."""
    for part in scalar_parts(excess):
        if part.operator == "log" and _has_sums(inner := part.arguments[0]):
            for scale in distinct([ONE, *_scales(frame, excess, inner)]):
                bound = add(call("log", scale), div(inner, scale), -1)
                yield _replacing(excess, part, "<=", bound)
        elif part.operator == "exp":
            yield _replacing(excess, part, ">=", add(1, part.arguments[0]))


def _replacing(excess: Expression, part: Expression, sign: Sign, bound: Expression) -> Relaxation:
    claim = Relation(part, sign, bound)
    return Relaxation(simplify(put(excess, part, bound)), lambda task: task.alone.at_depth(0).show(claim), 1.1)


def scalar_parts(term: Expression) -> list[Apply]:
    if not (isinstance(term, Apply) and is_scalar_operation(term)):
        return []
    return [term, *(each for child in term.arguments for each in scalar_parts(child))]


def _scales(frame: Frame, excess: Expression, term: Expression) -> Iterator[Expression]:
    """Of a sum of exponentials: their common factor, that at the mean exponent, and their number."""
    for span in spans(frame, term):
        for binder in span.sums(term):
            if (exponent := factors(span.body(binder))[1].get(key(E))) is not None:
                yield simplify(call("exp", add(*(x for x in expand(exponent[1]) if not span.varies(x)))))
                mean = as_sums(span, mul(exponent[1], div(span.body(binder), call("exp", exponent[1]))))
                if all(has(excess, each) for _, each in mean):
                    yield simplify(call("exp", add(*(mul(*each) for each in mean))))
            if span.range.ends:
                yield span.count


def bounded(span: Span, excess: Expression, binder: Binder, bound: Combination, cost: float) -> Iterator[Relaxation]:
    """With the bound for the sum, if it seems to hold term by term, from either side."""
    total = add(*(mul(times, span.value_of(each)) for times, each in bound))
    gap = [(mul(-1), binder), *bound]
    for sign in (">=", "<="):
        if span.suggests(Relation(span.summand(gap), sign, ZERO)):
            facts = partial(span.termwise, combination=gap, sign=sign)
            yield Relaxation(simplify(put(excess, binder, total)), facts, cost)
            break


def as_sums(span: Span, body: Expression) -> Combination:
    return [(times, span.of(part)) for times, part in linear_parts(body, span.varies)]


def limits(span: Span, entry: Expression, *terms: Expression) -> tuple[list[Expression], list[Expression]]:
    """Lower and upper bounds on an entry, from the conditions and from the maxima in the terms."""
    sides = [children(each) for each in span.conditions if each.sign != "!="]
    sides += [(body_at(x, span.index), x) for term in terms for x in binders(term, "max", "min")]
    found = []
    for left, right in sides:
        inner, bound = (left, right) if span.varies(left) else (right, left)
        is_size = isinstance(inner, Apply) and inner.operator == "abs"
        for value in (bound, mul(-1, bound))[: 1 + is_size]:
            bare = children(inner)[0] if is_size else inner
            limit = value if key(bare) == key(entry) else isolated(sub(bare, value), entry)
            found += [limit] if limit is not None and not span.varies(limit) else []
    lows, highs = ([x for x in distinct(found) if span.suggests(Relation(entry, s, x))] for s in (">=", "<="))
    return lows, highs


def extremes(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """Bound what a sum's terms have in common with a maximum, or with a condition, by that."""
    for span in spans(frame, excess):
        pairs: list[Facts] = [(body_at(x, span.index), x) for x in binders(excess, "max", "min")]
        pairs += [x for each in span.conditions for x in (children(each), children(each)[::-1]) if each.sign != "!="]
        for binder in span.sums(excess):
            body = span.body(binder)
            for inner, bound in pairs:
                entries = span.entries(inner)
                if not entries or span.varies(bound) or bound == ZERO:
                    continue
                options = [put(body, inner, bound)]
                if len(entries) == 1 and (value := isolated(sub(inner, bound), entries[0])) is not None:
                    options.append(put(body, entries[0], value))
                for option in distinct(each for each in options if each != body):
                    yield from bounded(span, excess, binder, as_sums(span, option), 1.2)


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
        others = span.sums(*(fact for fact in frame.given if isinstance(fact, Relation)))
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


def products(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """A product of positive factors is the exponential of a sum."""
    for binder in filter(has_unknowns, binders(excess, "prod")):
        total = Binder("sum", binder.index, binder.ends, call("log", binder.body))
        facts = partial(lambda each, task: cite_on(task, "product-log", each) or None, binder)
        yield Relaxation(simplify(put(excess, binder, call("exp", total))), facts, 0.5)


def averaged(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """A minimum is at most the mean, and a maximum at least."""
    for extreme in (each for each in binders(excess, "min", "max") if not each.where):
        span = Span(frame, total := replace(extreme, operator="sum"))
        gap = [(ONE, total), (mul(-1, extreme), span.of(ONE))]
        facts = partial(span.termwise, combination=gap, sign=">=" if extreme.operator == "min" else "<=")
        yield Relaxation(simplify(put(excess, extreme, div(total, span.count))), facts, 0.6)
