"""Proves a goal G >= 0 from one inequality between the terms of its sums S, with multipliers that depend on the sums.

The terms get the multipliers dG/dS, and what that leaves of G is shared out by weights that add up to 1. Sums with
known values, as on the simplex, get multipliers that make the inequality tight where every entry is at its mean.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Expression, Relation, Sign
from verify.maths.walking import negate, parts
from verify.prover.deductions.algebra import E, add, addends, div, factors, mul, rational, simplify, slack, sub
from verify.prover.deductions.atoms import atoms_of, binders, has, having, put, put_inside
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.collecting import expand, linear_parts
from verify.prover.deductions.frames import Frame, Reason
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.tasks import Method, Task
from verify.prover.deductions.vectors.shares import vanishing
from verify.prover.deductions.vectors.spans import (
    Combination,
    KnownSum,
    Span,
    concluded,
    limits,
    mean_of,
    nonnegative,
    plausible,
    towards_zero,
)
from verify.prover.proving.rationals import simplest_between


def linearisations(span: Span, excess: Expression, sign: Sign) -> Iterator[tuple[float, Combination]]:
    """Combinations of sums that add up to the excess or less, and whose terms seem to stand so to 0, with costs."""
    seen = set()
    for tangent in _tangents(span, excess):
        for combination in _candidates(span, excess, tangent, sign):
            summand = span.summand(combination)
            claim = Relation(summand, "==" if sign == "==" else ">=", ZERO)
            if summand not in seen and span.suggests(claim) and not _restates(span, summand, excess):
                divides = any(binders(each, "sum", "E", "max") for each in _divisors(span.frame, combination))
                cost = divides * (1.05 + 2 * span.is_nested(combination))
                yield _doubt(span, claim, span.sums(excess)) + cost, combination
            seen.add(summand)


def _restates(span: Span, summand: Expression, excess: Expression) -> bool:
    """Whether it is a weight times something that is no simpler than the goal."""
    found = linear_parts(summand, span.varies)
    return len(found) == 1 and all(has(add(*expand(found[0][0])), each) for each in span.sums(excess))


def _doubt(span: Span, claim: Relation, sums: list[Binder]) -> float:
    """A claim that fails when one of the sums in it is changed may only restate the goal."""
    for cost, times in ((4, 3), (0.5, Fraction(1, 3))):
        for binder in (each for each in sums if not _is_bounded_mean(span, each)):
            if (changed := put_inside(claim, binder, mul(times, binder))) != claim and span.samples.refutes(changed):
                return cost
    return 0


def _is_bounded_mean(span: Span, binder: Binder) -> bool:
    entry = mean_of(span, binder)
    return entry is not None and all(limits(span, entry))


def _tangents(span: Span, excess: Expression) -> Iterator[Combination]:
    """By the derivatives; and as the goal stands, with only the longest sum of each product taken apart."""
    sums = span.sums(excess)
    tangent = [(times, each) for each in sums if (times := slope(excess, each)) is not None]
    if len(tangent) == len(sums):
        yield tangent
    if any(having(*sums)(times) for times, _ in tangent) or len(tangent) < len(sums):
        plain = []
        for addend in addends(excess):
            own = [x for x, exponent in factors(addend)[1].values() if exponent == ONE and span.has(x)]
            longest = max(own, key=lambda each: len(list(parts(each))), default=None)
            plain += [(div(addend, longest), longest)] if isinstance(longest, Binder) else []
        yield from [plain] * bool(plain)


def _candidates(span: Span, excess: Expression, tangent: Combination, sign: Sign) -> Iterator[Combination]:
    sums = span.sums(excess)
    rest = add(*expand(sub(excess, add(*(mul(*each) for each in tangent)))))
    if plausible(span.frame.samples, Relation(rest, "==" if sign == "==" else ">=", ZERO)):
        yield tangent
    known = {key(each.binder): each for each in span.known}
    own = [KnownSum(each, each) for each in sums if key(each) not in known]
    weights = [each for each in (*known.values(), *own[: len(own) * (len(sums) > 1)]) if _is_weight(span, each)]
    nested = [KnownSum(x, x) for x in span.sums(*map(span.body, sums)) if not span.varies(x)]
    shared = [(each, [*tangent, (div(rest, each.value), each.binder)]) for each in weights]
    yield from (combination for _, combination in shared)
    for weight, combination in shared:
        for others in ([*known.values()], [*known.values(), *own, *nested]):
            yield from _tight_at_the_means(span, combination, weight, others)
    for weight, combination in (each for each in shared if each[0] in known.values()):
        for other in (each for each in known.values() if each is not weight):
            difference = [(ONE, other.binder), (div(mul(-1, other.value), weight.value), weight.binder)]
            for scale in dict.fromkeys(
                (ONE, div(rest, other.value if other in weights else 1), *(x for x, _ in tangent))
            ):
                if times := _best_multiple(span, combination, mul(scale, span.summand(difference))):
                    yield [*combination, *((mul(times, scale, share), binder) for share, binder in difference)]


def _is_weight(span: Span, known: KnownSum) -> bool:
    return known.value != ZERO and span.suggests(nonnegative(span.body(known.binder)))


def _tight_at_the_means(
    span: Span, combination: Combination, weight: KnownSum, known: list[KnownSum]
) -> Iterator[Combination]:
    """With further terms that add up to 0, and flatten the summand where each known sum is shared out by the weight."""
    share = div(span.body(weight.binder), weight.value)
    point: dict[Expression, tuple[Expression, KnownSum]] = {}
    for each in sorted(known, key=lambda each: len(list(parts(span.body(each.binder))))):
        body = span.body(each.binder)
        free = [entry for entry in span.entries(body) if entry not in span.entries(share)]
        mean = isolated(sub(body, mul(each.value, share)), free[0]) if len(free) == 1 else None
        if mean is not None:
            point.setdefault(free[0], (mean, each))

    def at_the_means(term: Expression) -> Expression:
        for entry, (mean, _) in point.items():
            term = put_inside(term, entry, mean)
        return add(*expand(term, span.varies))

    def flattening(entry: Expression, each: KnownSum) -> Combination:
        rise, run = slope(span.summand(combination), entry), slope(span.body(each.binder), entry)
        if rise is None or run is None or span.varies(times := at_the_means(div(rise, run))):
            return []
        return [(mul(-1, times), each.binder), (div(mul(times, each.value), weight.value), weight.binder)]

    flat = [*combination, *(term for entry, (_, each) in point.items() for term in flattening(entry, each))]
    # What is to spare at that point is best left to the scalar step outside.
    spare = at_the_means(div(span.summand(flat), span.body(weight.binder)))
    if not span.varies(spare) and span.frame.refutes(Relation(spare, "==", ZERO)) and not span.sums(spare):
        yield from [[*flat, (mul(-1, spare), weight.binder)]] * plausible(span.frame.samples, nonnegative(spare))
    yield flat
    for entry in point if len(point) == 1 else ():
        inner = [x for x in known if x is not point[entry][1] and all(x.binder != y for _, y in combination)]
        others = (x for x in inner if span.entries(span.body(x.binder)) == [entry])
        yield from ([*combination, *flattening(entry, each)] for each in others)


def _best_multiple(span: Span, combination: Combination, direction: Expression) -> Expression | None:
    """A simple number of times that the direction can be added, to leave no term negative in the samples."""
    values, steps = span.samples.values(span.summand(combination)), span.samples.values(direction)
    with np.errstate(all="ignore"):
        limits = -values / steps
    usable = np.isfinite(limits) & (np.abs(steps) > 1e-9)
    low, high = limits[usable & (steps > 0)].max(initial=-1e3), limits[usable & (steps < 0)].min(initial=1e3)
    return mul(simplest_between(low - 1e-7, high + 1e-7)) if low <= high + 1e-7 else None


def from_terms(task: Task, span: Span, combination: Combination, how: Method) -> Reason | None:
    """Prove the goal from the combination's terms. Where a multiplier may be undefined, that case is taken apart."""
    for divisor in _divisors(task.frame, combination):
        positive = Relation(divisor, ">", ZERO)
        if not task.frame.knows(positive) and not task.holds(Relation(divisor, "!=", ZERO)):

            def in_each_case(case: Task, positive: Relation = positive) -> Reason | None:
                if case.frame.knows(positive):
                    return from_terms(case, span, combination, how)
                return _when_zero(case, span, positive.left, how)

            # The last case is tried first.
            return None if task.frame.refutes(nonnegative(divisor)) else task.split(negate(positive), in_each_case)
    signs: dict[Sign, tuple[Sign, ...]] = {"==": ("==",), ">=": (">=",), ">": (">=", ">")}
    for sign in signs[towards_zero(task.relation)]:
        if (facts := span.termwise(task, combination, sign, how)) is not None and (
            reason := concluded(task, [*task.using, *facts])
        ):
            return reason
    return None


def _divisors(frame: Frame, combination: Combination) -> list[Expression]:
    powers = [each for times, _ in combination for x in addends(times) for each in factors(x)[1].values()]
    below = (base for base, exponent in powers if rational(base) is None and _may_be_negative(frame, exponent))
    return list(dict.fromkeys(base for base in below if base != E))


def _may_be_negative(frame: Frame, exponent: Expression) -> bool:
    return frame.refutes(nonnegative(exponent)) if (value := rational(exponent)) is None else value < 0


def _when_zero(task: Task, span: Span, divisor: Expression, how: Method) -> Reason | None:
    """A sum with no negative terms vanishes only if they all do."""
    for binder in span.sums(divisor) if span.range.ends else ():
        vanishing(task, span, binder)
    if reason := task.close():
        return reason
    zeros = [x for each in span.sums(task.goal) for x in span.termwise(task, [(ONE, each)], "==") or ()]
    if zeros and (reason := task.close(*zeros)):
        return reason
    excess = slack(task.relation)
    for atom in [divisor, *(fact.left for fact in zeros if isinstance(fact, Relation))]:
        excess = put(excess, atom, ZERO)
    simpler = Relation(simplify(excess), towards_zero(task.relation), ZERO)
    shown = task.given(*zeros).show(simpler, how) if len(atoms_of(simpler)) < len(atoms_of(task.goal)) else None
    return task.close(*zeros, *shown) if shown else None


def when_constant(task: Task, span: Span, entry: Expression, value: Expression, high: Expression) -> Reason | None:
    """Where an entry's bounds coincide."""
    facts: list[Expression] = []
    for bound, sign in ((value, 1), (high, -1)):
        facts += span.termwise(task, [(mul(sign), span.of(entry)), (mul(-sign, bound), span.of(ONE))], ">=") or ()
    for binder in span.sums(task.goal, *map(span.body, span.sums(task.goal))):
        constant = linear_parts(put_inside(span.body(binder), entry, value), span.varies)
        facts += span.termwise(task, [(mul(-1), binder), *((x, span.of(part)) for x, part in constant)], "==") or ()
    return task.close(*facts)
