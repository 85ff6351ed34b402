"""Puts stored cases to a claim's own predicate."""

import math

from verify.checker.ruling import Oracles, Predicate, Ruling, insist
from verify.claims.cases import CaseEvidence, CaseStatement, Enumeration, Outcome, Survey, Witnesses, WitnessFamily
from verify.claims.certificate import Trust
from verify.claims.errors import Rejected
from verify.maths.adaptive_precision import Weighing, agrees, recall, weigh
from verify.maths.comparison import OutsideHypotheses

_TRUSTS: frozenset[Trust] = frozenset({"predicate"})


def judge_cases(id: str, statement: CaseStatement, evidence: CaseEvidence, oracles: Oracles) -> Ruling:
    predicate = oracles.predicate(id, statement)
    match evidence:
        case Witnesses():
            insist(not statement.exists, f"one case cannot refute that there is {statement.exists}")
            for outcome in (evidence.simplest, evidence.worst):
                cases = predicate.all_cases()
                insist(cases is None or outcome.case in cases, "the witness is not one of the claim's cases")
                _confirm_broken(predicate, outcome, "the witness")
            return Ruling("refuted", _TRUSTS)
        case Survey():
            return _judge_survey(predicate, statement, evidence)
        case Enumeration():
            return _judge_enumeration(predicate, evidence)
        case WitnessFamily():
            return _judge_family(predicate, evidence, oracles)


def _judge_survey(predicate: Predicate, statement: CaseStatement, survey: Survey) -> Ruling:
    insist(predicate.reduction() is None, "this claim has no search that could support it")
    insist(0 <= survey.unresolved <= survey.cases_tried and survey.cases_tried > 0, "the counts of cases are absurd")
    tightest = _reweigh(predicate, survey.tightest, "the tightest case")
    insist(tightest.holds is not False and not tightest.suspect, "the tightest case breaks the claim")
    for fault, outcome in survey.caught.items():
        insist(fault in statement.faults, f"the claim has no planted fault {fault!r}")
        _confirm_broken(predicate, outcome, f"the case for the fault {fault!r}", fault)
    return Ruling("undecided" if statement.faults and not survey.caught else "supported", _TRUSTS)


def _judge_enumeration(predicate: Predicate, enumeration: Enumeration) -> Ruling:
    cases = predicate.all_cases()
    if cases is None:
        raise Rejected("this claim is not about finitely many cases")
    count = 0
    for case in cases:
        try:
            insist(weigh(lambda case=case: predicate.compare(case)).holds, f"the claim is not certain at {case}")  # type: ignore[misc]
            count += 1
        except OutsideHypotheses as outside:
            insist(type(outside) is OutsideHypotheses, f"cannot tell whether {case} meets the hypotheses")
    insist(count == enumeration.cases_tried, f"the claim has {count} cases, not {enumeration.cases_tried}")
    if count == 0:
        return Ruling("vacuous", _TRUSTS)
    if enumeration.tightest is None:
        raise Rejected("the tightest case is missing")
    insist(_reweigh(predicate, enumeration.tightest, "the tightest case").holds, "the tightest case breaks the claim")
    return Ruling("proved", _TRUSTS)


def _judge_family(predicate: Predicate, family: WitnessFamily, oracles: Oracles) -> Ruling:
    from verify.checker.inequalities import judge_inequality

    insist(predicate.reduction() == (family.argument, family.inequality), "the argument is not the claim's own")
    scalar = judge_inequality(family.inequality, family.derivation, oracles)
    insist(scalar.verdict == "proved", "the family's inequality is not proved")
    insist(family.members, "the family has no member")
    for member in family.members:
        insist(predicate.member(member.constant) == member.outcome.case, "a member is not of the family")
        _confirm_broken(predicate, member.outcome, f"the member for {member.constant}")
    return Ruling("refuted", _TRUSTS | scalar.trusts)


def _confirm_broken(predicate: Predicate, outcome: Outcome, role: str, fault: str | None = None) -> None:
    insist(_reweigh(predicate, outcome, role, fault).holds is False, f"{role} does not break the claim")


def _reweigh(predicate: Predicate, outcome: Outcome, role: str, fault: str | None = None) -> Weighing:
    try:
        weighing = weigh(lambda: predicate.compare(outcome.case, fault))
        same = agrees(outcome.sides, weighing.comparison)
        margin = recall(outcome.sides).margin()
    except OutsideHypotheses as outside:
        raise Rejected(f"{role} does not meet the hypothesis: {outside}") from None
    except Exception as error:
        raise Rejected(f"{role} is not a case of this claim: {error}") from error
    insist(same, f"{role} does not give the recorded sides")
    insist(math.isclose(margin, outcome.margin, abs_tol=1e-9), f"{role} does not give the recorded margin")
    return weighing
