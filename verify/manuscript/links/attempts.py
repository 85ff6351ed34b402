"""One relation under some of the givens: a glance at samples, a proof, or a counterexample."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from time import process_time
from typing import Literal, cast

import numpy as np

from verify.checker.sequents import is_model
from verify.claims.certificate import Evidence
from verify.claims.deductions import Countermodel, Deduction
from verify.claims.errors import BadInput, Rejected
from verify.claims.inequalities import Computation, Counterexample, Derivation, InequalityStatement
from verify.claims.models import Model
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.lowering import STRUCTURED, Detail, Lowering, within_ranges
from verify.manuscript.links.multiplying import Algebra
from verify.manuscript.links.numbering import (
    beyond_all_ends,
    has_unknown_series,
    numbered,
    own_numbering,
    survives_the_limit,
)
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.terms import needs
from verify.manuscript.links.vectors import Space, in_coordinates
from verify.maths.evaluation import Undefined
from verify.maths.points import holds_by_evaluation
from verify.maths.problem import Reading, as_problem, read_sequent
from verify.maths.terms import ZERO, Binder, Expression, Relation, Sign
from verify.maths.values import Unknown
from verify.maths.walking import parts
from verify.prover.deciding import Refutation, refute
from verify.prover.models.samples import Samples
from verify.prover.scalars import ScalarAttempt
from verify.prover.sequents import SequentAttempt
from verify.support.effort import Effort
from verify.support.terms import all_names, has_infinite_range, throughout

Look = Literal["holds", "fails", "undefined", "unmet"]
"""`unmet` is when no sample meets the conditions."""
_REFUSED = (BadInput, Rejected, RecursionError, KeyError)
"""The last is from the samples, if the size of a range depends on a family that is drawn later."""


class Attempt:
    def __init__(
        self,
        goal: Relation,
        givens: Sequence[Given],
        space: Space,
        detail: Detail,
        random: Collection[str] = (),
    ) -> None:
        self.goal, self.givens, self.space, self.detail, self.random = goal, givens, space, detail, random
        self.thorough = False
        """Whether its samples have long sums too."""
        self.stated = sum(bool(x.fact) for x in givens)
        self.definitions = tuple(x for x in givens if x.defines)

    def under(self, givens: Sequence[Given], goal: Relation | None = None) -> "Attempt":
        return Attempt(goal or self.goal, givens, self.space, self.detail, self.random)

    @cached_property
    def terms(self) -> list[Expression]:
        """The goal and then the conditions, with the definitions put in."""
        conditions = (x for given in self.givens if not given.defines for x in (given.term, *given.provided))
        terms = [self._written_out(x) for x in (remainder(self.goal), *filter(_is_stateable, conditions))]
        return [*terms, *within_ranges(terms, self.detail == "all"), *dict.fromkeys(beyond_all_ends(terms))]

    def thoroughly(self) -> "Attempt":
        other = self.under(self.givens)
        other.thorough = True
        return other

    def _written_out(self, term: Expression) -> Expression:
        own, series, algebra = self._manner
        return numbered(algebra.written_out(self._unfolded(term)), own, series)

    def _unfolded(self, term: Expression) -> Expression:
        return unfolded(in_coordinates(term, self.space), self.definitions)

    @cached_property
    def _manner(self) -> tuple[Expression | None, bool, Algebra]:
        """All its terms have to be written out alike."""
        terms = [self._unfolded(x) for x in (remainder(self.goal), *(x.term for x in self.givens if not x.defines))]
        return own_numbering(terms), has_unknown_series(*terms), Algebra(terms)

    def coarser(self) -> Iterator["Attempt"]:
        """With its sums, norms and expectations opaque, and then with only the sums written out."""
        found = {getattr(x, "operator", "") for x in parts(*self.terms)}
        for detail, hidden in (("numbers", {"sum", "prod"}), ("sums", {*STRUCTURED})):
            if found & hidden and self.detail == "all":
                yield Attempt(self.goal, self.givens, self.space, cast(Detail, detail), self.random)

    @cached_property
    def lowering(self) -> Lowering:
        return Lowering(self.terms, self.space, self.detail, self.random)

    @cached_property
    def statement(self) -> InequalityStatement:
        return self.lowering.statement(self.terms[0], self.terms[1:])

    @cached_property
    def _samples(self) -> Samples:
        return _samples_of(self.statement, self.thorough)

    @cached_property
    def look(self) -> Look:
        with suppress(*_REFUSED):
            if len(self._samples):
                look = self._look_at(read_sequent(self.statement).goals)
                return "undefined" if look == "holds" and not self._is_defined() else look
        return "unmet"

    def _is_defined(self) -> bool:
        """A denominator that takes both signs is likely to vanish between the samples."""
        for need, around in needs(self.terms[0]):
            if throughout(need, around) not in self.terms:
                signs: tuple[Sign, ...] = (">", "<") if need.sign == "!=" else (need.sign,)
                each = (self._lowered(throughout(Relation(need.left, sign, ZERO), around)) for sign in signs)
                if all(any(map(self._samples.refutes, goals)) for goals in each):
                    return False
        return True

    def _lowered(self, proposition: Expression) -> list[Expression]:
        return self._reading.propositions(self.lowering.term(proposition))

    def _look_at(self, goals: Sequence[Expression]) -> Look:
        if any(map(self._samples.refutes, goals)):
            return "fails"
        sides = (side for goal in goals if isinstance(goal, Relation) for side in (goal.left, goal.right))
        sides = (x for x in sides if not has_infinite_range(x))  # floats give up on a slow series
        return "undefined" if any(np.isnan(self._samples.values(x)).mean() > 0.02 for x in sides) else "holds"

    def room(self, other: Relation) -> float | None:
        """How far another relation typically is from failing in the same samples. None if it fails in one."""
        with suppress(*_REFUSED):
            goals = self._lowered(self._written_out(remainder(other)))
            known = read_sequent(self.statement).symbols.keys()
            if not self._reading.coordinates.symbols.keys() & {*all_names(*goals)} <= known:
                return None
            gaps = np.zeros(1)
            if isinstance(goal := goals[0], Relation):
                left, right = self._samples.values(goal.left), self._samples.values(goal.right)
                gaps = (right - left) / (abs(left) + abs(right) + 1e-8) * (-1 if goal.sign[0] == ">" else 1)
                if np.mean((abs(gaps) if goal.sign == "==" else -gaps) > 1e-3) > 0.2:
                    return None
            return float(np.mean(abs(np.nan_to_num(gaps)))) if self._look_at(goals) == "holds" else None
        return None

    def fails_at(self, witness: Refutation, other: Relation) -> bool:
        """Does another relation fail at a counterexample to this one?"""
        with suppress(*_REFUSED, Undefined, Unknown):
            model = witness.model if isinstance(witness, Countermodel) else Model(values_of(witness))
            goals = tuple(self._lowered(self._written_out(remainder(other))))
            return is_model(replace(read_sequent(self.statement), goals=goals, conditions=()), model, 0)
        return False

    @cached_property
    def _reading(self) -> Reading:
        return Reading(self.statement)

    def decide(self, seconds: float, effort: Effort) -> Evidence | None:
        """It has held in the samples, so a proof is tried before a counterexample."""
        if (seconds := min(seconds, effort.seconds_left())) <= 0 or not survives_the_limit(self.terms[0]):
            return None
        effort = replace(effort, budget=seconds, started=process_time())
        with suppress(*_REFUSED):
            sequent = read_sequent(self.statement)
            if problem := as_problem(sequent):
                if holds_by_evaluation(problem):
                    return Computation()
                scalar = ScalarAttempt(problem, (), effort)
                # A proof has to come with a point that meets the conditions.
                found = scalar.search(1, share=0.02) or (None if scalar.found.example else scalar.search(3, share=0.3))
                return found or scalar.prove(0.85 * effort.seconds_left()) or scalar.search(4, share=1)
            search = SequentAttempt(sequent, (), effort)
            return search.prove(0.4 * seconds) or search.refute(0.1 * seconds) or search.prove(effort.seconds_left())
        return None

    def refute(self, seconds: float, effort: Effort) -> Refutation | None:
        with suppress(*_REFUSED):
            return refute(self.statement, replace(effort, budget=seconds, started=process_time()))
        return None


@lru_cache(maxsize=64)
def _samples_of(statement: InequalityStatement, thorough: bool) -> Samples:
    return Samples(read_sequent(statement), quick=not thorough)


def values_of(witness: Refutation) -> dict[str, str]:
    if isinstance(witness, Counterexample):
        return witness.witness
    return (witness.model if isinstance(witness, Countermodel) else witness.construction).values


def is_proof(evidence: object) -> bool:
    return isinstance(evidence, Derivation | Deduction | Computation)


def _is_stateable(proposition: Expression) -> bool:
    """Unlike membership in a set of which nothing is known."""
    while isinstance(proposition, Binder) and proposition.ends:
        proposition = proposition.body
    return getattr(proposition, "operator", "") not in ("in", "all")
