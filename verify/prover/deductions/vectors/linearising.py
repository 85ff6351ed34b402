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
from verify.prover.deductions.algebra import E, add, addends, div, factors, mul, rational, simplify, sub
from verify.prover.deductions.atoms import atoms_of, binders, has, having, put, put_inside
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.closing import close_quickly
from verify.prover.deductions.collecting import expand, linear_parts
from verify.prover.deductions.frames import Frame, Reason
from verify.prover.deductions.relations import nonnegative, slack, towards_zero
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.tasks import Method, Task
from verify.prover.deductions.vectors.domains import (
    Combination,
    Domain,
    KnownSum,
    limits,
    mean_of,
    plausible,
    weighted_sum,
)
from verify.prover.deductions.vectors.shares import vanishing
from verify.prover.proving.rationals import simplest_between


def linearisations(domain: Domain, excess: Expression, sign: Sign) -> Iterator[tuple[float, Combination]]:
    """Combinations of sums that add up to the excess or less, and whose terms seem to stand so to 0, with costs."""
    seen = set()
    for tangent in _tangents(domain, excess):
        for combination in _candidates(domain, excess, tangent, sign):
            summand = domain.summand(combination)
            claim = Relation(summand, "==" if sign == "==" else ">=", ZERO)
            if summand not in seen and domain.suggests(claim) and not _restates(domain, summand, excess):
                divides = any(binders(each, "sum", "E", "max") for each in _divisors(domain.frame, combination))
                cost = divides * (1.05 + 2 * domain.is_nested(combination))
                yield _doubt(domain, claim, domain.sums(excess)) + cost, combination
            seen.add(summand)


def _restates(domain: Domain, summand: Expression, excess: Expression) -> bool:
    """Whether it is a weight times something that is no simpler than the goal."""
    found = linear_parts(summand, domain.varies)
    return len(found) == 1 and all(has(add(*expand(found[0][0])), each) for each in domain.sums(excess))


def _doubt(domain: Domain, claim: Relation, sums: list[Binder]) -> float:
    """A claim that fails when one of the sums in it is changed may only restate the goal."""
    for cost, times in ((4, 3), (0.5, Fraction(1, 3))):
        for binder in (each for each in sums if not _is_bounded_mean(domain, each)):
            if (changed := put_inside(claim, binder, mul(times, binder))) != claim and domain.samples.refutes(changed):
                return cost
    return 0


def _is_bounded_mean(domain: Domain, binder: Binder) -> bool:
    entry = mean_of(domain, binder)
    return entry is not None and all(limits(domain, entry))


def _tangents(domain: Domain, excess: Expression) -> Iterator[Combination]:
    """By the derivatives; and as the goal stands, with only the longest sum of each product taken apart."""
    sums, tangent = domain.sums(excess), domain.tangent(excess)
    if len(tangent) == len(sums):
        yield tangent
    if any(having(*sums)(times) for times, _ in tangent) or len(tangent) < len(sums):
        plain = []
        for addend in addends(excess):
            own = [x for x, exponent in factors(addend)[1].values() if exponent == ONE and domain.has(x)]
            longest = max(own, key=lambda each: len(list(parts(each))), default=None)
            plain += [(div(addend, longest), longest)] if isinstance(longest, Binder) else []
        yield from [plain] * bool(plain)


def _candidates(domain: Domain, excess: Expression, tangent: Combination, sign: Sign) -> Iterator[Combination]:
    sums = domain.sums(excess)
    rest = add(*expand(sub(excess, weighted_sum(tangent))))
    if plausible(domain.frame.samples, Relation(rest, "==" if sign == "==" else ">=", ZERO)):
        yield tangent
    known = {key(each.binder): each for each in domain.known}
    own = [KnownSum(each, each) for each in sums if key(each) not in known]
    weights = [each for each in (*known.values(), *own[: len(own) * (len(sums) > 1)]) if _is_weight(domain, each)]
    nested = [KnownSum(x, x) for x in domain.sums(*map(domain.body, sums)) if not domain.varies(x)]
    shared = [(each, [*tangent, (div(rest, each.value), each.binder)]) for each in weights]
    yield from (combination for _, combination in shared)
    for weight, combination in shared:
        for others in ([*known.values()], [*known.values(), *own, *nested]):
            yield from _tight_at_the_means(domain, combination, weight, others)
    for weight, combination in (each for each in shared if each[0] in known.values()):
        for other in (each for each in known.values() if each is not weight):
            difference = [(ONE, other.binder), (div(mul(-1, other.value), weight.value), weight.binder)]
            for scale in dict.fromkeys(
                (ONE, div(rest, other.value if other in weights else 1), *(x for x, _ in tangent))
            ):
                if times := _best_multiple(domain, combination, mul(scale, domain.summand(difference))):
                    yield [*combination, *((mul(times, scale, share), binder) for share, binder in difference)]


def _is_weight(domain: Domain, known: KnownSum) -> bool:
    return known.value != ZERO and domain.suggests(nonnegative(domain.body(known.binder)))


def _tight_at_the_means(
    domain: Domain, combination: Combination, weight: KnownSum, known: list[KnownSum]
) -> Iterator[Combination]:
    """With further terms that add up to 0, and flatten the summand where each known sum is shared out by the weight."""
    share = div(domain.body(weight.binder), weight.value)
    point: dict[Expression, tuple[Expression, KnownSum]] = {}
    for each in sorted(known, key=lambda each: len(list(parts(domain.body(each.binder))))):
        body = domain.body(each.binder)
        free = [entry for entry in domain.entries(body) if entry not in domain.entries(share)]
        mean = isolated(sub(body, mul(each.value, share)), free[0]) if len(free) == 1 else None
        if mean is not None:
            point.setdefault(free[0], (mean, each))

    def at_the_means(term: Expression) -> Expression:
        for entry, (mean, _) in point.items():
            term = put_inside(term, entry, mean)
        return add(*expand(term, domain.varies))

    def flattening(entry: Expression, each: KnownSum) -> Combination:
        rise, run = slope(domain.summand(combination), entry), slope(domain.body(each.binder), entry)
        if rise is None or run is None or domain.varies(times := at_the_means(div(rise, run))):
            return []
        return [(mul(-1, times), each.binder), (div(mul(times, each.value), weight.value), weight.binder)]

    flat = [*combination, *(term for entry, (_, each) in point.items() for term in flattening(entry, each))]
    # What is to spare at that point is best left to the scalar step outside.
    spare = at_the_means(div(domain.summand(flat), domain.body(weight.binder)))
    if not domain.varies(spare) and domain.frame.refutes(Relation(spare, "==", ZERO)) and not domain.sums(spare):
        yield from [[*flat, (mul(-1, spare), weight.binder)]] * plausible(domain.frame.samples, nonnegative(spare))
    yield flat
    for entry in point if len(point) == 1 else ():
        inner = [x for x in known if x is not point[entry][1] and all(x.binder != y for _, y in combination)]
        others = (x for x in inner if domain.entries(domain.body(x.binder)) == [entry])
        yield from ([*combination, *flattening(entry, each)] for each in others)


def _best_multiple(domain: Domain, combination: Combination, direction: Expression) -> Expression | None:
    """A simple number of times that the direction can be added, to leave no term negative in the samples."""
    values, steps = domain.samples.values(domain.summand(combination)), domain.samples.values(direction)
    with np.errstate(all="ignore"):
        limits = -values / steps
    usable = np.isfinite(limits) & (np.abs(steps) > 1e-9)
    low, high = limits[usable & (steps > 0)].max(initial=-1e3), limits[usable & (steps < 0)].min(initial=1e3)
    return mul(simplest_between(low - 1e-7, high + 1e-7)) if low <= high + 1e-7 else None


def from_terms(task: Task, domain: Domain, combination: Combination, how: Method) -> Reason | None:
    """Prove the goal from the combination's terms. Where a multiplier may be undefined, that case is taken apart."""
    for divisor in _divisors(task.frame, combination):
        positive = Relation(divisor, ">", ZERO)
        if not task.frame.knows(positive) and not task.holds(Relation(divisor, "!=", ZERO)):

            def in_each_case(case: Task, positive: Relation = positive) -> Reason | None:
                if case.frame.knows(positive):
                    return from_terms(case, domain, combination, how)
                return _when_zero(case, domain, positive.left, how)

            # The last case is tried first.
            return None if task.frame.refutes(nonnegative(divisor)) else task.split(negate(positive), in_each_case)
    signs: dict[Sign, tuple[Sign, ...]] = {"==": ("==",), ">=": (">=",), ">": (">=", ">")}
    for sign in signs[towards_zero(task.relation)]:
        if (facts := domain.termwise(task, combination, sign, how)) is not None and (
            reason := close_quickly(task, [*task.using, *facts])
        ):
            return reason
    return None


def _divisors(frame: Frame, combination: Combination) -> list[Expression]:
    powers = [each for times, _ in combination for x in addends(times) for each in factors(x)[1].values()]
    below = (base for base, exponent in powers if rational(base) is None and _may_be_negative(frame, exponent))
    return list(dict.fromkeys(base for base in below if base != E))


def _may_be_negative(frame: Frame, exponent: Expression) -> bool:
    return frame.refutes(nonnegative(exponent)) if (value := rational(exponent)) is None else value < 0


def _when_zero(task: Task, domain: Domain, divisor: Expression, how: Method) -> Reason | None:
    """A sum with no negative terms vanishes only if they all do."""
    for binder in domain.sums(divisor) if domain.range.ends else ():
        vanishing(task, domain, binder)
    if reason := task.close():
        return reason
    zeros = [x for each in domain.sums(task.goal) for x in domain.termwise(task, [(ONE, each)], "==") or ()]
    if zeros and (reason := task.close(*zeros)):
        return reason
    excess = slack(task.relation)
    for atom in [divisor, *(fact.left for fact in zeros if isinstance(fact, Relation))]:
        excess = put(excess, atom, ZERO)
    simpler = Relation(simplify(excess), towards_zero(task.relation), ZERO)
    shown = task.given(*zeros).show(simpler, how) if len(atoms_of(simpler)) < len(atoms_of(task.goal)) else None
    return task.close(*zeros, *shown) if shown else None


def when_constant(task: Task, domain: Domain, entry: Expression, value: Expression, high: Expression) -> Reason | None:
    """Where an entry's bounds coincide."""
    facts: list[Expression] = []
    for bound, sign in ((value, 1), (high, -1)):
        facts += domain.termwise(task, [(mul(sign), domain.of(entry)), (mul(-sign, bound), domain.of(ONE))], ">=") or ()
    for binder in domain.sums(task.goal, *map(domain.body, domain.sums(task.goal))):
        constant = linear_parts(put_inside(domain.body(binder), entry, value), domain.varies)
        facts += domain.termwise(task, [(mul(-1), binder), *((x, domain.of(part)) for x, part in constant)], "==") or ()
    return task.close(*facts)
