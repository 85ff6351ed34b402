"""The evidence about sums, expectations, functions and orders of growth, in plain words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from verify.certificates.exhibits import Exhibit, Note
from verify.checker.deductions.scope import FALSE
from verify.checker.sequents import hypotheses_of, to_disprove, to_meet, to_prove
from verify.claims.deductions import Countermodel, Deduction, Disproof, Inconsistency, SequentEvidence
from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.claims.models import Model
from verify.maths.asymptotics import orders_in
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import Sequent
from verify.report.explain import models
from verify.report.explain.explanation import Explanation
from verify.report.explain.outline import Outline
from verify.support.points import point_text


def explain(statement: InequalityStatement, evidence: SequentEvidence) -> Explanation:
    sequent = read_sequent(statement)
    if isinstance(evidence, Countermodel):
        return Explanation(*models.describe(sequent, evidence.model, evidence.goal))
    if isinstance(evidence, Disproof):
        told = _explain_disproof(sequent, evidence)
    elif isinstance(evidence, Deduction):
        told = _explain_proof(sequent, evidence, bool(statement.assumed))
    else:
        told = Explanation("Nothing satisfies the conditions.")
    return replace(told, proofs=lambda full: list(_proofs(statement, evidence, full)))


def _proofs(
    statement: InequalityStatement, evidence: Deduction | Disproof | Inconsistency, full: bool
) -> Iterator[Outline]:
    from verify.report.explain.deductions import outline
    from verify.report.explain.notation import Notation

    sequent, notation = read_sequent(statement), Notation.of(statement)
    if isinstance(evidence, Inconsistency):
        yield outline("Why", replace(sequent, goals=(FALSE,)), evidence.proof, notation, full)
    elif isinstance(evidence, Disproof):
        # The values are put in, so the author's names no longer occur.
        own = to_disprove(sequent, evidence)
        yield outline("Why", own, evidence.construction.proof, Notation(own.symbols, notation.taken), full)
    else:
        yield outline("Proof", to_prove(sequent, evidence), evidence.proof, notation, full)
        ids = [each.id for each in statement.assumed if each.hypotheses]
        for id, needed, proof in zip(ids, hypotheses_of(statement), evidence.hypotheses, strict=True):
            yield outline(f"Why {id} applies", to_meet(sequent, needed), proof, Notation.of(needed), full)


def closest_case(statement: InequalityStatement, model: Model) -> list[Exhibit]:
    """The checker does not look at it, so it may be anything."""
    with suppress(ArithmeticError, BadInput, RecursionError):
        witness = models.describe(read_sequent(statement), model)[2]["witness"]
        return [Note("The closest case found", point_text(witness, models.LONGEST_POINT))]
    return []


def _explain_proof(sequent: Sequent, evidence: Deduction, assumes: bool) -> Explanation:
    details: list[Exhibit] = []
    if sequent.conditions and (values := evidence.construction or evidence.example) and values.values:
        example = point_text(values.values, models.LONGEST_POINT)
        details.append(Note("The conditions can be met", f"For example with {example}."))
    needs = "the conditions and what it assumes" if assumes else "the conditions"
    summary = f"True wherever {needs} hold" if sequent.conditions else "True everywhere"
    if not orders_in(*sequent.goals):
        return Explanation(f"{summary}.", details)
    sizes = " + ".join(f"|log({to_text(sequent.parameters[index])})|" for index in evidence.logarithms)
    hidden = f", and the factor (1 + {sizes})^{evidence.power} under each tilde" if sizes else ""
    summary += f", with the constant {evidence.constant}{hidden}."
    return Explanation(summary, details, {"constant": evidence.constant})


def _explain_disproof(sequent: Sequent, evidence: Disproof) -> Explanation:
    values = evidence.construction.values
    place = f" at {point_text(values)}" if values else ""
    place += f", for the index {', '.join(evidence.at)}" if evidence.at else ""
    if orders_in(sequent.goals[evidence.goal]):
        summary = f"No constant serves: each integer {evidence.constant} from 2 on fails{place}."
    elif evidence.until:
        summary = f"Fails{place}: the terms up to {evidence.until} already add up to too much."
    else:
        summary = f"Fails{place}."
    return Explanation(summary, facts={"witness": values})
