"""The search for a proof that cites claims, and what to say if there is none."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import structs

from verify.certificates.exhibits import Note
from verify.checker.sequents import hypotheses_of, to_meet
from verify.claims import deductions as rule
from verify.claims.certificate import Evidence, Inconclusive
from verify.claims.inequalities import Contradiction, Counterexample, InequalityStatement
from verify.claims.models import Model
from verify.maths.grammar import parse_term
from verify.maths.printing import to_text
from verify.maths.problem import as_problem, read_sequent
from verify.maths.terms import Expression, Sequent
from verify.prover import deductions
from verify.prover.attempts import ADVICE, UNDECIDED
from verify.prover.composing.citations import Node
from verify.prover.composing.examples import constant_example
from verify.prover.composing.instances import Citer, Offer
from verify.prover.composing.lemmas import Proved, as_lemmas
from verify.prover.deciding import Refutation, decide, refute, usual_budget
from verify.prover.deductions.deepening import Deepening
from verify.prover.deductions.frames import Search
from verify.prover.deductions.tasks import TaskEffort
from verify.prover.sequents import SequentAttempt
from verify.prover.steps import read_steps
from verify.support.claim import Finding
from verify.support.effort import Effort
from verify.support.errors import located
from verify.support.points import point_text
from verify.support.references import cited_claims

_CONVERSION_SECONDS = 5.0
_EXAMPLE_SECONDS = 0.3
_FEW_ROUNDS = 2


class _Unproved(Exception):
    """Says why the cited claims do not give the theorem."""


def decide_composed(node: Node, evidence_for: Callable[[Node], Evidence], effort: Effort) -> Finding:
    statement = node.read.statement
    try:
        offers = [_offer(used, values, evidence_for) for used, values in node.uses if not used.assumed]
        for fallen in (each for each in node.assumptions.values() if each.refuted):
            raise _Unproved(f"it uses {fallen.id}, which is refuted and so proves nothing")
    except _Unproved as reason:
        return Finding((not statement.assumed and refute(statement, effort)) or Inconclusive(str(reason)))
    usual = usual_budget(effort, len(node.read.steps) + len(node.uses))
    budget = min(effort.seconds_left(), usual) if effort.budget_is_default else effort.seconds_left()
    try:
        return _conclude(node, offers, replace(effort.with_budget(budget), budget_is_default=False))
    except _Unproved as reason:
        return Finding(Inconclusive(str(reason)))


def _offer(node: Node, values: tuple[str, ...], evidence_for: Callable[[Node], Evidence]) -> Offer:
    statement = node.read.statement
    with located(f"in {node.id}"):
        evidence = evidence_for(node)
    if isinstance(evidence, Inconclusive):
        raise _Unproved(f"it uses {node.id}, which is neither proved nor declared assumed ({evidence.reason})")
    if not isinstance(evidence, Proved):
        verdict = "refuted" if isinstance(evidence, Refutation) else "vacuous"
        raise _Unproved(f"it uses {node.id}, which is {verdict} and so proves nothing")
    if not (lemmas := as_lemmas(node.id, statement, evidence, _CONVERSION_SECONDS)):
        raise _Unproved(f"it uses {node.id}, which is proved, but in a form that a deduction cannot cite")
    return Offer(lemmas, values)


def _conclude(node: Node, offers: Sequence[Offer], effort: Effort) -> Finding:
    statement, steps = node.read.statement, node.read.steps
    is_scalar = as_problem(read_sequent(statement)) is not None
    attempt = _Attempt(statement, steps, offers, replace(effort, budget=(0.6 if is_scalar else 0.9) * effort.budget))
    evidence: Evidence = (refute(statement, effort, _FEW_ROUNDS) if is_scalar else None) or attempt.decide()
    if isinstance(evidence, Inconclusive) and is_scalar:
        # The searches for statements about numbers alone reach further.
        evidence = _as_deduction(statement, decide(statement, steps, effort).evidence, attempt)
    if statement.assumed:
        evidence = _given_assumptions(statement, evidence, offers, effort)
    finding = attempt.finding(evidence)
    cited = cited_claims(evidence) if isinstance(evidence, rule.Deduction) else {}
    unused = dict.fromkeys(used.id for used, _ in node.uses if not used.assumed and used.id not in cited)
    if unused and isinstance(evidence, Proved):
        note = Note("Not cited", f"The proof that was found does without {', '.join(unused)}.")
        return Finding(evidence, [*finding.exhibits, note])
    return finding


def _as_deduction(statement: InequalityStatement, evidence: Evidence, attempt: "_Attempt") -> Evidence:
    """Only a deduction can rest on assumed claims."""
    if not statement.assumed or isinstance(evidence, rule.Deduction) or not isinstance(evidence, Proved):
        return evidence
    lemmas = as_lemmas("", statement, evidence, _CONVERSION_SECONDS)
    if not lemmas or read_sequent(statement).definitions:
        return Inconclusive(f"{UNDECIDED}: {ADVICE}")
    return rule.Deduction(
        structs.replace(lemmas[-1].proof, lemmas=tuple(lemmas[:-1])),
        attempt.models.example(1) or Model(getattr(evidence, "example", {})),
    )


def _given_assumptions(
    statement: InequalityStatement, evidence: Evidence, offers: Sequence[Offer], effort: Effort
) -> Evidence:
    ids = ", ".join(each.id for each in statement.assumed)
    if isinstance(evidence, Refutation):
        place = point_text(_place(evidence))
        raise _Unproved(
            f"it does not follow from {ids}, which does not refute it: {place:.400} would meet them and break it"
        )
    if isinstance(evidence, Contradiction | rule.Inconsistency):
        raise _Unproved(f"nothing meets both its conditions and {ids}, so they prove nothing")
    if not isinstance(evidence, rule.Deduction):
        return evidence
    assumptions = [each for each in statement.assumed if each.hypotheses]
    needs = zip(assumptions, hypotheses_of(statement), strict=True)
    proofs = [_meet(each.id, needed, statement, offers, effort) for each, needed in needs]
    return structs.replace(evidence, hypotheses=tuple(proofs))


def _meet(
    id: str, needed: InequalityStatement, statement: InequalityStatement, offers: Sequence[Offer], effort: Effort
) -> rule.Reasoning:
    claim = to_text(parse_term(needed.claim, "p"))
    if unknown := read_sequent(needed).symbols.keys() - read_sequent(statement).symbols.keys():
        raise _Unproved(f"{id} applies only if {claim:.300}, and nothing is given about {min(unknown)}")
    if found := refute(needed, effort, _FEW_ROUNDS):
        raise _Unproved(f"{id} applies only if {claim:.300}, which fails at {point_text(_place(found)):.300}")
    goals, seed = to_meet(read_sequent(statement), needed), effort.seed_for("models")
    search = _Search(needed, goals, (), [offer for offer in offers if not offer.values], seed)
    if not (proof := search.go_on(max(effort.seconds_left(), 1), lambda _: None)):
        raise _Unproved(f"{id} applies only if {claim:.300}, which was not proved")
    return proof


def _place(refutation: Refutation) -> dict[str, str]:
    if isinstance(refutation, Counterexample):
        return refutation.witness
    return (refutation.model if isinstance(refutation, rule.Countermodel) else refutation.construction).values


class _Attempt(SequentAttempt):
    def __init__(
        self, statement: InequalityStatement, steps: Sequence[str], offers: Sequence[Offer], effort: Effort
    ) -> None:
        super().__init__(read_sequent(statement), read_steps(statement, steps), effort)
        self.statement, self.offers = statement, offers
        self._searches: dict[object, _Search] = {}

    def _deduce(self, goals: Sequent, seconds: float) -> rule.Reasoning | None:
        if goals.goals not in self._searches:
            self._searches[goals.goals] = _Search(self.statement, goals, self.steps, self.offers, self.seed)
        return self._searches[goals.goals].go_on(seconds, self._proved_steps.add)

    def _find_example(self, seconds: float) -> Model | rule.Construction | None:
        first = super()._find_example(min(seconds, _EXAMPLE_SECONDS))
        return first or constant_example(self.sequent, seconds / 2, self.seed) or super()._find_example(seconds / 2)

    def _obstacles(self) -> list[str]:
        return list(dict.fromkeys(each for search in self._searches.values() for each in search.citer.remarks()))


class _Search(Deepening):
    def __init__(
        self,
        statement: InequalityStatement,
        goals: Sequent,
        steps: Sequence[Expression],
        offers: Sequence[Offer],
        seed: int,
    ) -> None:
        super().__init__(Search(goals, seed, deductions.METHODS, deductions.SOURCES), steps)
        self.is_guided |= any(offer.values for offer in offers)
        self.citer = Citer(statement, offers, self.search)

    def prepare(self, effort: TaskEffort, pending: Sequence[Expression]) -> None:
        self.citer.cite_as_told(effort, pending)
