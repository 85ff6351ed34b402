"""Shares a budget between looking for a counterexample to a scalar problem and looking for a proof."""

from collections.abc import Sequence
from dataclasses import replace

from verify.claims.certificate import Inconclusive
from verify.claims.errors import BadInput
from verify.claims.inequalities import Computation, Contradiction, Counterexample, Derivation, InequalityEvidence
from verify.claims.proofs import Proof
from verify.maths.evaluation import refine
from verify.maths.points import ExactPoint, at_point, holds_by_evaluation, requirements
from verify.maths.printing import to_text
from verify.maths.terms import ZERO, Expression, Problem, Relation
from verify.maths.values import Unknown
from verify.maths.walking import map_children, variables_of
from verify.prover.attempts import ADVICE, STEP_SEARCH, UNDECIDED, Attempt
from verify.prover.counterexamples.critical_values import domain_of
from verify.prover.counterexamples.crossings import find_crossing
from verify.prover.counterexamples.point_search import PointSearch
from verify.prover.counterexamples.rounding import complexity, simplest
from verify.prover.steps import abbreviate
from verify.support.effort import Effort
from verify.support.points import holds, point_text, write_point

_BRIEF = 2
_LONGER = 16
"""Rounds of the search before the first attempt at a proof, and before the second."""
_FIRST_ATTEMPT = 2.0
_TIE_ATTEMPT = 0.5
_MAX_PROBES = 12
_LINES_A_ROUND = 4


class ScalarAttempt(Attempt[Relation, Derivation | Contradiction]):
    def __init__(self, problem: Problem, steps: Sequence[Relation], effort: Effort) -> None:
        super().__init__(problem, steps, effort)
        self.problem = problem
        self.points = PointSearch(self.problem, effort.seed_for("counterexamples"))
        self.found = self.points.found
        self._gap: BadInput | None = None
        """A place where the claim is undefined, too narrow for the search to come across."""
        self._ties: dict[Problem, Proof | None] = {}

    def decide(self) -> InequalityEvidence | Inconclusive:
        if holds_by_evaluation(self.problem):
            return Computation()
        # Most false claims fail at a glance and most proofs are short, so each side gets a brief turn first.
        # An author who gives steps has a proof in mind, which is not worth interrupting.
        first_attempt = 0.45 * self.effort.budget if self.steps else min(_FIRST_ATTEMPT, 0.25 * self.effort.budget)
        return (
            self.search(_BRIEF, share=0.5)
            or self.prove(first_attempt)
            or self.search(_LONGER, share=0.25)
            or self.prove_at_length()
            or self.search(self.effort.pick(100, 400, 10_000), share=0.9)
            or self.give_up()
        )

    @property
    def _is_undefined(self) -> bool:
        return self.found.undefined is not None or self._gap is not None

    def search(self, rounds: int, share: float) -> Counterexample | None:
        # An undefined point is an error that should come quickly, unless a valid witness turns up.
        rounds = min(rounds, _LONGER) if self._is_undefined else rounds
        self.points.run(rounds, share * self.effort.seconds_left())
        if self.found.witness is not None:
            witness, worst = self.points.polish(min(2.0, max(0.1, 0.5 * self.effort.seconds_left())))
            return Counterexample(
                write_point(self.problem, witness), write_point(self.problem, worst) if worst else None
            )
        for point, goal in sorted(self.found.likely_witnesses, key=lambda pair: complexity(*pair[0].values()))[:3]:
            if (ties := self._prove_ties(point, goal)) is not None:
                return Counterexample(write_point(self.problem, point), ties=ties)
        for goal in range(len(self.problem.goals)):
            if crossing := self._crossing(goal, rounds):
                return Counterexample(crossing)
        return None

    def _crossing(self, failing: int | None, rounds: int) -> dict[str, str] | None:
        seed, seconds = self.effort.seed_for(f"crossings {rounds}"), 0.2 * self.effort.seconds_left()
        return find_crossing(self.problem, failing, seed, _LINES_A_ROUND * rounds, seconds)

    def _refute(self, relation: Relation, seconds: float) -> str | None:
        """Where the relation fails, under the claim's conditions."""
        effort = self.effort.with_budget(seconds)
        found = ScalarAttempt(replace(self.problem, goals=(relation,), definitions=()), (), effort).search(_BRIEF, 0.7)
        return point_text(found.witness) if found else None

    def prove_at_length(self) -> Derivation | Contradiction | None:
        self._probe_domain(share=0.15)
        return self.prove(0.85 * self.effort.seconds_left())

    def _probe_domain(self, share: float) -> None:
        """Where the claim is undefined may be too small a place to come across. So try to refute what it needs."""
        needs = [] if self._is_undefined else list(domain_of(self.problem).items())[:_MAX_PROBES]
        seconds = share * self.effort.seconds_left()
        for need, part in needs:
            if (place := self._refute(need, seconds / len(needs))) is not None:
                self._gap = self._undefined_at(place, part, need)
                return

    def _prove(self, seconds: float) -> Derivation | Contradiction | None:
        from verify.prover.proving import find_contradiction, find_proof

        example = self._example()
        if example is None:
            contradiction = find_contradiction(self.problem, seconds)
            return Contradiction(contradiction) if contradiction else None
        self._proved_steps.clear()
        proof = find_proof(self.problem, seconds, self.steps, self._proved_steps.add)
        return Derivation(proof, *example) if proof else None

    def give_up(self) -> Inconclusive:
        if self.found.undefined is not None:
            raise self._undefined(self.found.undefined)
        if error := self._gap or self._fault:
            raise error
        tried = [f"{self.points.margins.evaluations:,} points"]
        if self.points.tightest:
            tried.append(f"the tightest left a margin of {self.points.tightest.evaluation.gap:.2g}")
        if self._example() is None:
            return Inconclusive("no point was found that meets the conditions, and no proof that none does", (*tried,))
        return Inconclusive(f"{UNDECIDED}: {self._obstacle()}", (*tried,))

    def _example(self) -> tuple[dict[str, str], dict[str, Proof]] | None:
        if self.found.example is not None:
            return write_point(self.problem, self.found.example), {}
        for point in sorted(self.found.likely_examples, key=lambda point: complexity(*point.values()))[:3]:
            if (ties := self._prove_ties(point, None)) is not None:
                return write_point(self.problem, point), ties
        crossing = self._crossing(None, _LONGER)
        return (crossing, {}) if crossing else None

    def _prove_ties(self, point: ExactPoint, failing: int | None) -> dict[str, Proof] | None:
        from verify.prover.proving import find_proof

        ties = {}
        for name, relation in requirements(self.problem, failing).items():
            if holds(relation, point) is None:
                closed = at_point(relation, point)
                if closed not in self._ties:
                    self._ties[closed] = find_proof(closed, min(_TIE_ATTEMPT, 0.1 * self.effort.seconds_left()))
                if (proof := self._ties[closed]) is None:
                    return None
                ties[name] = proof
        return ties

    def _undefined(self, point: ExactPoint) -> BadInput:
        point = simplest(point, lambda point: bool(self.found.why_undefined(point)))
        why = self.found.why_undefined(point)
        assert why
        return self._undefined_at(point_text(write_point(self.problem, point)), why.part, why.needs)

    def _undefined_at(self, place: str, part: Expression, need: Relation) -> BadInput:
        shown = map_children(lambda each: abbreviate(each, self.problem), part)
        where = f" at {place}" if variables_of(part) else ""
        if not variables_of(need):
            return BadInput(f"{to_text(shown)} is undefined{where}")
        restricted = replace(self.problem, conditions=(*self.problem.conditions, need), definitions=())
        if ScalarAttempt(restricted, (), self.effort.with_budget(STEP_SEARCH))._refute(
            Relation(ZERO, ">", ZERO), STEP_SEARCH
        ):
            return BadInput(f"{to_text(shown)} is undefined{where}: add the condition {self._named(need)}")
        return BadInput(
            f"{to_text(shown)} is undefined{where}, and at every point tried: it needs {self._named(need)}, "
            "which the conditions seem to rule out"
        )

    def _obstacle(self) -> str:
        try:
            for goal in self.problem.goals if not self.problem.variables else ():
                refine(lambda evaluator: evaluator.holds(goal), {})  # noqa: B023
        except Unknown as error:
            return str(error)
        return ADVICE

    def _what_became_of(self, step: Relation, seconds: float) -> str:
        if holds_by_evaluation(replace(self.problem, goals=(step,))):
            return ""
        place = self._refute(step, seconds)
        return "was not proved" if place is None else f"fails at {place}" if place else "is false"
