"""Puts stored cases to a claim's own predicate."""

from verify.checker.ruling import AskZ3, Predicate, Workings, insist
from verify.claims.cases import CaseEvidence, CaseStatement, Enumeration, Outcome, Survey, WitnessFamily
from verify.claims.certificate import Verdict
from verify.claims.errors import Rejected
from verify.maths.comparison import Decision, OutsideHypotheses, decide


class CaseJudge:
    def __init__(self, predicate: Predicate, workings: Workings) -> None:
        self.predicate, self.workings = predicate, workings

    def judge(self, statement: CaseStatement, evidence: CaseEvidence, ask_z3: AskZ3) -> Verdict:
        match evidence:
            case Survey():
                return self.survey(statement, evidence)
            case Enumeration():
                return self.enumeration(evidence)
            case WitnessFamily():
                return self.family(evidence, ask_z3)
        insist(not statement.exists, f"one case cannot refute that there is {statement.exists}")
        for outcome in (evidence.simplest, evidence.worst):
            cases = self.predicate.all_cases()
            insist(cases is None or outcome.case in cases, "the witness is not one of the claim's cases")
            self.confirm_broken(outcome, "the witness")
        return "refuted"

    def survey(self, statement: CaseStatement, survey: Survey) -> Verdict:
        insist(self.predicate.reduction() is None, "this claim has no search that could support it")
        insist(0 <= survey.unresolved <= survey.cases_tried > 0, "the counts of cases are absurd")
        tightest = self.decide(survey.tightest, "the tightest case")
        insist(not tightest.broken and not tightest.suspects, "the tightest case breaks the claim")
        for fault, outcome in survey.caught.items():
            insist(fault in statement.faults, f"the claim has no planted fault {fault!r}")
            self.confirm_broken(outcome, f"the case for the fault {fault!r}", fault)
        return "undecided" if statement.faults and not survey.caught else "supported"

    def enumeration(self, enumeration: Enumeration) -> Verdict:
        cases = self.predicate.all_cases()
        if cases is None:
            raise Rejected("this claim is not about finitely many cases")
        count = 0
        for case in cases:
            try:
                insist(decide(*self.predicate.compare(case)).holds, f"the claim is not certain at {case}")
                count += 1
            except OutsideHypotheses as outside:
                insist(type(outside) is OutsideHypotheses, f"cannot tell whether {case} meets the hypotheses")
        insist(count == enumeration.cases_tried, f"the claim has {count} cases, not {enumeration.cases_tried}")
        if count == 0:
            return "vacuous"
        if enumeration.tightest is None:
            raise Rejected("the tightest case is missing")
        insist(self.decide(enumeration.tightest, "the tightest case").holds, "the tightest case breaks the claim")
        return "proved"

    def family(self, family: WitnessFamily, ask_z3: AskZ3) -> Verdict:
        from verify.checker.inequalities import judge_inequality

        reduction = family.argument, family.inequality
        insist(self.predicate.reduction() == reduction, "the argument is not the claim's own")
        scalar = judge_inequality(family.inequality, family.derivation, ask_z3)
        insist(scalar == "proved", "the family's inequality is not proved")
        insist(family.members, "the family has no member")
        for member in family.members:
            insist(self.predicate.member(member.constant) == member.outcome.case, "a member is not of the family")
            self.confirm_broken(member.outcome, f"the member for {member.constant}")
        return "refuted"

    def confirm_broken(self, outcome: Outcome, role: str, fault: str | None = None) -> None:
        insist(self.decide(outcome, role, fault).broken, f"{role} does not break the claim")

    def decide(self, outcome: Outcome, role: str, fault: str | None = None) -> Decision:
        try:
            decision = decide(*self.predicate.compare(outcome.case, fault))
        except OutsideHypotheses as outside:
            raise Rejected(f"{role} does not meet the hypothesis: {outside}") from None
        except Exception as error:
            raise Rejected(f"{role} is not a case of this claim: {error}") from error
        self.workings.append((outcome, decision))
        return decision
