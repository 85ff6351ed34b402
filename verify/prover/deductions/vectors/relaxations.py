"""Ways to exchange a goal `excess >= 0` for a stronger one that is nearer to a termwise proof."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from verify.maths.terms import ONE, ZERO, Binder, Expression, Relation, Sign, Variable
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
from verify.prover.deductions.atoms import atoms_of, binders, has, put, scalar_parts
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.collecting import distinct, expand, separate
from verify.prover.deductions.frames import Facts, Frame
from verify.prover.deductions.ranges import cite_on
from verify.prover.deductions.relations import nonnegative, slack
from verify.prover.deductions.solving import isolated, undone
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.vectors.domains import Domain, as_sums, domains, over_entries, weighted_sum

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
    apart: tuple[Domain, Expression, Expression, Expression] | None = None
    """An entry and its bounds, if the new goal may divide by their difference."""


def replacing(excess: Expression, part: Expression, bound: Expression, facts: Derive, cost: float = 1) -> Relaxation:
    return Relaxation(simplify(put(excess, part, bound)), facts, cost)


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
    for fact in frame.relations:
        if fact.sign != "!=" and any(map(over_entries, binders(fact, "sum", "E", "max"))):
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
                yield _by_scalar_step(excess, part, "<=", bound)
        elif part.operator == "exp":
            yield _by_scalar_step(excess, part, ">=", add(1, part.arguments[0]))


def _by_scalar_step(excess: Expression, part: Expression, sign: Sign, bound: Expression) -> Relaxation:
    claim = Relation(part, sign, bound)
    return replacing(excess, part, bound, lambda task: task.alone.at_depth(0).show(claim), 1.1)


def _scales(frame: Frame, excess: Expression, term: Expression) -> Iterator[Expression]:
    """Of a sum of exponentials: their common factor, that at the mean exponent, and their number."""
    for domain in domains(frame, term):
        for binder in domain.sums(term):
            if (exponent := exponent_of(domain.body(binder), E)) != ZERO:
                yield simplify(call("exp", add(*(x for x in expand(exponent) if not domain.varies(x)))))
                mean = as_sums(domain, mul(exponent, div(domain.body(binder), call("exp", exponent))))
                if all(has(excess, each) for _, each in mean):
                    yield simplify(call("exp", weighted_sum(mean)))
            if domain.range.ends:
                yield domain.count


def products(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """A product of positive factors is the exponential of a sum."""
    for binder in filter(over_entries, binders(excess, "prod")):
        total = Binder("sum", binder.index, binder.ends, call("log", binder.body))
        facts = partial(lambda each, task: cite_on(task, "product-log", each) or None, binder)
        yield replacing(excess, binder, call("exp", total), facts, 0.5)
