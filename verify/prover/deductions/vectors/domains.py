"""The domain of summation that some sums or expectations share, and what is known of sums over it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Sign, Variable
from verify.maths.walking import body_at, children, joined, parts
from verify.prover.deductions.algebra import add, call, div, mul, sub
from verify.prover.deductions.atoms import binders, mentions, moving_atoms, put_inside
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.collecting import distinct, linear_parts
from verify.prover.deductions.frames import Frame
from verify.prover.deductions.relations import slack
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.tasks import Method, Task
from verify.prover.deductions.totals import count_of, range_key, termwise, with_body
from verify.prover.models.samples import Samples

Combination = Sequence[tuple[Expression, Binder]]
"""Sums, each after its coefficient."""


class KnownSum(NamedTuple):
    binder: Binder
    value: Expression


class Domain:
    """With a `guard`, it has only the indices that meet it, and only sums of the form `if(guard, body, 0)`."""

    def __init__(self, frame: Frame, binder: Binder, guarded: bool = False) -> None:
        self.frame, self.name = frame, frame.fresh("t")
        self.index = Variable(self.name)
        self.range = with_body(binder, self.name, ZERO)
        self.guard = guard_of(body_at(binder, self.index)) if guarded else None

    def has(self, term: Expression) -> bool:
        if not isinstance(term, Binder) or range_key(term) != range_key(self.range):
            return False
        return not self.guard or key(guard_of(body_at(term, self.index)) or ZERO) == key(self.guard)

    def sums(self, *terms: Expression) -> list[Binder]:
        return list({key(x): x for term in terms for x in binders(term, "sum", "E") if self.has(x)}.values())

    def tangent(self, excess: Expression) -> list[tuple[Expression, Binder]]:
        """Its sums, each after the derivative in it. One that stands inside a kink is left out."""
        return [(times, x) for x in self.sums(excess) if (times := slope(excess, x)) is not None]

    def varies(self, term: Expression) -> bool:
        return mentions(term, self.name)

    def body(self, binder: Binder) -> Expression:
        """What a conditional expectation is given counts as constant."""
        body = body_at(binder, self.index)
        for condition in self.range.where:
            body = put_inside(body, *children(condition))
        return children(body)[1] if self.guard else body

    def of(self, body: Expression) -> Binder:
        body = Apply("if", (self.guard, body, ZERO)) if self.guard else body
        return replace(self.range, body=body)

    def summand(self, combination: Combination) -> Expression:
        return add(*(mul(times, self.body(binder)) for times, binder in combination))

    def entries(self, term: Expression) -> list[Expression]:
        """The unknowns in a term that vary with the index."""
        return list(moving_atoms(term, self.name).values())

    @cached_property
    def samples(self) -> Samples:
        inside = self.frame.samples.inside(self.range, self.name)
        return inside.where(self.guard) if self.guard else inside

    def suggests(self, claim: Relation) -> bool:
        """Whether it seems to hold at each index."""
        return plausible(self.samples, claim)

    @cached_property
    def known(self) -> list[KnownSum]:
        """The sums whose values the conditions give, and last that of 1."""
        found = []
        for fact in self.frame.relations:
            own = self.sums(fact) if fact.sign == "==" else []
            if len(own) == 1 and (value := isolated(slack(fact), own[0])) is not None:
                found.append(KnownSum(own[0], value))
        ones = self.of(ONE)
        if key(ones) not in (key(each.binder) for each in found):
            found.append(KnownSum(ones, self.count))
        return found

    def value_of(self, binder: Binder) -> Expression:
        return next((value for each, value in self.known if key(each) == key(binder)), binder)

    @property
    def count(self) -> Expression:
        return self.of(ONE) if self.guard else count_of(self.range)

    def counted(self, task: Task) -> list[Expression] | None:
        """The fact that gives the sum of 1."""
        # The rule works out only the sum whose body does not name the index.
        return termwise(task.at_depth(0), self.of(call("add", 1, call("mul", 0, self.index))), "==", self.of(ONE))

    @cached_property
    def conditions(self) -> list[Relation]:
        """What the frame's general facts say at the index, as far as their form tells."""
        found = (body_at(x, self.index) for x in self.frame.given if isinstance(x, Binder) and self._may_cover(x))
        return [each for each in found if isinstance(each, Relation)]

    def _may_cover(self, fact: Binder) -> bool:
        return bool(fact.ends) == bool(self.range.ends) and not fact.where

    def termwise(
        self, task: Task, combination: Combination, sign: Sign, how: Method | None = None
    ) -> list[Expression] | None:
        """The fact that the combination stands so to 0."""
        merged: dict[str, tuple[Expression, Binder]] = {}
        for times, binder in combination:
            merged[key(binder)] = add(merged.get(key(binder), (ZERO,))[0], times), binder
        terms = [x if times == ONE else Apply("mul", (times, x)) for times, x in merged.values() if times != ZERO]
        if not terms:
            return []
        return termwise(
            task if self.is_nested(combination) else task.at_depth(0), joined("add", terms), sign, ZERO, how
        )

    def is_nested(self, combination: Combination) -> bool:
        """Whether its terms have sums or values of functions that vary."""
        return any(not isinstance(x, Entry) for x in self.entries(self.summand(combination)))


def weighted_sum(combination: Combination) -> Expression:
    return add(*(mul(*each) for each in combination))


def guard_of(body: Expression) -> Relation | None:
    match body:
        case Apply("if", (Relation() as guard, _, otherwise)) if otherwise == ZERO:
            return guard
    return None


def domains(frame: Frame, *terms: Expression) -> list[Domain]:
    """Of the sums and expectations with unknowns in them."""
    found: dict[tuple[str, str], Domain] = {}
    sums = [x for term in terms for x in binders(term, "sum", "E") if len(x.ends) != 1 and over_entries(x)]
    for binder in sums:
        if binder.ends and (guard := guard_of(body_at(binder, Variable("#")))):
            found.setdefault((range_key(binder), key(guard)), Domain(frame, binder, guarded=True))
    for binder in sums:
        found.setdefault((range_key(binder), ""), Domain(frame, binder))
    return list(found.values())


def over_entries(binder: Binder) -> bool:
    """Whether its index is that of an entry, so that its terms are no formula."""
    return any(isinstance(part, Entry) and mentions(part, binder.index) for part in parts(binder.body))


def plausible(samples: Samples, claim: Relation) -> bool:
    """It is false in no sample, and defined in most."""
    values = samples.values(slack(claim))
    return 2 * int((values != values).sum()) <= len(samples) and not samples.refutes(claim)


def mean_of(domain: Domain, binder: Binder) -> Entry | None:
    """The entry, if this is its expectation, or its mean under weights that add up to 1."""
    weights = [domain.body(each.binder) for each in domain.known if each.value == ONE]
    return next((x for weight in weights if isinstance(x := div(domain.body(binder), weight), Entry)), None)


def as_sums(domain: Domain, body: Expression) -> Combination:
    return [(times, domain.of(part)) for times, part in linear_parts(body, domain.varies)]


def limits(domain: Domain, entry: Expression, *terms: Expression) -> tuple[list[Expression], list[Expression]]:
    """Lower and upper bounds on an entry, from the conditions and from the maxima in the terms."""
    sides = [children(each) for each in domain.conditions if each.sign != "!="]
    sides += [(body_at(x, domain.index), x) for term in terms for x in binders(term, "max", "min")]
    found = []
    for left, right in sides:
        inner, bound = (left, right) if domain.varies(left) else (right, left)
        is_size = isinstance(inner, Apply) and inner.operator == "abs"
        for value in (bound, mul(-1, bound))[: 1 + is_size]:
            bare = children(inner)[0] if is_size else inner
            limit = value if key(bare) == key(entry) else isolated(sub(bare, value), entry)
            found += [limit] if limit is not None and not domain.varies(limit) else []
    lows, highs = ([x for x in distinct(found) if domain.suggests(Relation(entry, s, x))] for s in (">=", "<="))
    return lows, highs
