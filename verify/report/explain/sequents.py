"""The evidence about sums, expectations, functions and orders of growth, in plain words."""

from contextlib import suppress
from dataclasses import replace

from verify.checker.deductions.scope import FALSE
from verify.checker.sequents import hypotheses_of, to_disprove, to_meet, to_prove
from verify.claims.deductions import Countermodel, Deduction, Disproof, SequentEvidence
from verify.claims.errors import BadInput
from verify.claims.exhibits import Exhibit, Listing, Note
from verify.claims.inequalities import InequalityStatement
from verify.claims.models import Model
from verify.maths.asymptotics import orders_in
from verify.maths.points import point_text
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import Sequent
from verify.report.explain import deductions, models
from verify.report.explain.explanation import Explanation


def explain(statement: InequalityStatement, evidence: SequentEvidence) -> Explanation:
    sequent = read_sequent(statement)
    if isinstance(evidence, Countermodel):
        return Explanation(*models.describe(sequent, evidence.model, evidence.goal))
    if isinstance(evidence, Disproof):
        return _explain_disproof(sequent, evidence)
    if isinstance(evidence, Deduction):
        return _with_assumptions(_explain_proof(sequent, evidence), statement, evidence)
    why = deductions.describe(Sequent((FALSE,), sequent.conditions, (), sequent.symbols), evidence.proof)
    return Explanation("Nothing satisfies the conditions.", [Listing("Why", why)])


def closest_case(statement: InequalityStatement, model: Model) -> list[Exhibit]:
    """The checker does not look at it, so it may be anything."""
    with suppress(ArithmeticError, BadInput, RecursionError):
        return [
            Note(
                "The closest case found", models.text_of(models.describe(read_sequent(statement), model)[2]["witness"])
            )
        ]
    return []


def _with_assumptions(told: Explanation, statement: InequalityStatement, evidence: Deduction) -> Explanation:
    if not statement.assumed:
        return told
    ids, details = [each.id for each in statement.assumed if each.hypotheses], list(told.details)
    for id, needed, proof in zip(ids, hypotheses_of(statement), evidence.hypotheses, strict=True):
        goals = to_meet(read_sequent(statement), needed)
        details.append(Listing(f"Why {id} applies", f"It needs {needed.claim}.\n{deductions.describe(goals, proof)}"))
    assumed = ", ".join(each.id for each in statement.assumed)
    return replace(told, summary=f"{told.summary.removesuffix('.')}, given {assumed}.", details=details)


def _explain_proof(sequent: Sequent, evidence: Deduction) -> Explanation:
    details: list[Exhibit] = [Listing("Proof", deductions.describe(to_prove(sequent, evidence), evidence.proof))]
    if sequent.conditions and (values := evidence.construction or evidence.example) and values.values:
        details.append(Note("The conditions can be met", f"For example with {point_text(values.values):.400}."))
    summary = "True wherever the conditions hold" if sequent.conditions else "True everywhere"
    if not orders_in(*sequent.goals):
        return Explanation(f"{summary}.", details)
    sizes = " + ".join(f"|log({to_text(sequent.parameters[index])})|" for index in evidence.logarithms)
    hidden = f", and the factor (1 + {sizes})^{evidence.power} under each tilde" if sizes else ""
    return Explanation(
        f"{summary}, with the constant {evidence.constant}{hidden}.", details, {"constant": evidence.constant}
    )


def _explain_disproof(sequent: Sequent, evidence: Disproof) -> Explanation:
    values = evidence.construction.values
    place = f" at {point_text(values)}" if values else ""
    place += f", for the index {', '.join(evidence.at)}" if evidence.at else ""
    if orders_in(sequent.goals[evidence.goal]):
        summary = f"No constant serves: each integer {evidence.constant} from 2 on fails{place}."
    else:
        summary = (
            f"Fails{place}{f': the terms up to {evidence.until} already add up to too much' if evidence.until else ''}."
        )
    proof = deductions.describe(to_disprove(sequent, evidence), evidence.construction.proof)
    return Explanation(summary, [Listing("Why", proof)], {"witness": values})
