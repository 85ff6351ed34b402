"""Claims about cases, in plain words."""

import dataclasses
import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from verify.certificates.exhibits import Exhibit, Note
from verify.certificates.sides import margin_of, recall
from verify.certificates.writing import write_rational
from verify.claims.cases import (
    CaseEvidence,
    CaseStatement,
    Enumeration,
    Outcome,
    Side,
    Sides,
    Survey,
    Witnesses,
    WitnessFamily,
)
from verify.maths.comparison import enclose
from verify.maths.reals import Bracket, fraction
from verify.report.explain.case_text import case_text
from verify.report.explain.explanation import Explanation, Terms, Wording, planted_faults
from verify.report.explain.outline import Outline
from verify.support.progress import counted

_SHOULD = {"<=": "be at most", ">=": "be at least", "==": "equal", "<": "be less than", ">": "be more than"}
_SHORT_RATIONAL = 7
_CLOSEST = "The case that came closest to failing"
_UNDECIDED = (
    "nothing failed, but nothing was confirmed either: "
    "the sides were sampled estimates, or agreed to every digit computed, as those of an identity do"
)
_FOR_THE_READER = "That this gives a counterexample for every constant is the argument above, which you must read."


def word(statement: CaseStatement) -> Wording:
    return Wording(statement.text, [statement.latex] if statement.latex else [])


def explain(statement: CaseStatement, evidence: CaseEvidence, terms: Terms | None = None) -> Explanation:
    match evidence:
        case Witnesses():
            return _witnesses(evidence, terms)
        case Survey():
            return _survey(statement, evidence, terms)
        case Enumeration(tightest=Outcome() as tightest):
            is_one = evidence.cases_tried == 1
            count = "its one case" if is_one else f"all {evidence.cases_tried:,} cases. In the closest"
            details = [_told("The case" if is_one else _CLOSEST, tightest, terms, broken=False)]
            summary = f"Holds in {count}{':' if is_one else ','} {_relation(tightest.sides, terms, broken=False)}."
            return Explanation(summary, details, _mass(tightest))
        case Enumeration():
            return Explanation("No case meets the hypotheses.")
        case WitnessFamily():
            return _family(evidence, terms)


def _witnesses(evidence: Witnesses, terms: Terms | None) -> Explanation:
    simplest = evidence.simplest
    details = [_told("The simplest counterexample", simplest, terms, broken=True)]
    if evidence.worst.case != simplest.case:
        details.append(_told("The worst counterexample found", evidence.worst, terms, broken=True, exact=False))
    summary = f"In the counterexample, {_relation(simplest.sides, terms, broken=True)}."
    return Explanation(summary, details, {"witness": simplest.case} | _mass(simplest), witness=details[0])


def _survey(statement: CaseStatement, survey: Survey, terms: Terms | None) -> Explanation:
    tightest, decided = survey.tightest, survey.cases_tried - survey.unresolved
    details: list[Exhibit] = [_told(_CLOSEST, tightest, terms, broken=False, exact=False)]
    if survey.unresolved:
        others = f"{survey.unresolved:,}{' further' * bool(decided)} case{'s' * (survey.unresolved > 1)}"
        details.append(Note("Not counted", f"In {others} {_UNDECIDED}."))
    caught = {fault: _briefly(case.sides) for fault, case in survey.caught.items()}
    table, power = planted_faults(statement.faults, caught)
    found = f"No counterexample in {counted(decided, 'case')}"
    found = found if decided else "No counterexample, but exact arithmetic decided none of the cases"
    gap = f"differ by {100 * tightest.margin:.3g}% of the larger" if tightest.margin else "agree"
    closest = "" if tightest.sides.sign == "==" else f"; at their closest the sides {gap}"
    return Explanation(f"{found}{closest}; {power}.", details + table, _mass(tightest))


def _family(family: WitnessFamily, terms: Terms | None) -> Explanation:
    from verify.report.explain import inequalities

    first = family.members[0]
    constants = ", ".join(str(member.constant) for member in family.members)
    title = f"The counterexample for the constant {first.constant}"
    witness = _told(title, replace(first.outcome, explicit=False), terms, broken=True)
    confirmed = f"Those for {constants}, and the inequality that is proved here. {_FOR_THE_READER}"
    details = [
        Note("A counterexample for every constant", family.argument),
        Note("What is checked", confirmed),
        witness,
    ]
    relation = _relation(first.outcome.sides, terms, broken=True)
    summary = f"False for every constant, by a written argument. For the constant {first.constant}, {relation}."

    def proofs(full: bool) -> list[Outline]:
        told = inequalities.explain(family.inequality, family.derivation).proofs(full)
        return [dataclasses.replace(each, title="Proof of the inequality that the argument needs") for each in told]

    return Explanation(summary, details, {"witness": first.outcome.case}, proofs, witness)


def _told(title: str, outcome: Outcome, terms: Terms | None, *, broken: bool, exact: bool = True) -> Note:
    origin = " (listed with the claim, not found by the search)" if outcome.explicit else ""
    text = case_text(outcome.case, exact=exact)
    # A fault in a claim's own wording must not cost the reader the case.
    with suppress(Exception):
        text = case_text(terms.read_case(outcome.case), terms.case_name, exact=exact) if terms else text
    return Note(title + origin, f"Take {text}. Then {_relation(outcome.sides, terms, broken=broken)}.")


def _briefly(sides: Sides) -> str:
    """Of a false variant, whose sides need not be what the claim calls them."""
    left, right = _numbers(sides, broken=True)
    return f"{f'in “{sides.name}”, ' if sides.name else ''}{left} would have to {_SHOULD[sides.sign]} {right}"


def _relation(sides: Sides, terms: Terms | None, *, broken: bool) -> str:
    """As in "the regret is 3, but should be at most √T, which is 2"."""
    left, right = _numbers(sides, broken=broken)
    subject, bound, place = _names(sides.name, terms)
    value = f"{'is estimated at' if sides.estimated else 'is'} {left}" if left[0] != "[" else f"lies in {left}"
    should = f"{'but' if broken else 'and'} should {_SHOULD[sides.sign]}"
    return f"{subject}{place} {value}, {should} {f'{bound}, which is ' if bound else ''}{right}"


def _names(relation: str, terms: Terms | None) -> tuple[str, str, str]:
    """Those of both sides, and what the relation's own name adds to them."""
    known = terms.sides if terms else {}
    if not isinstance(known, Mapping):
        return *known, ""
    starts = [start for start in known if re.match(rf"{re.escape(start)}(?![^\s,])", relation) or not start]
    if not starts:
        return "the left side", "the right side", f" of “{relation}”" if relation else ""
    start = max(starts, key=len)
    first, *remarks = re.split(r", (?![^(]*\))", relation.removeprefix(start).strip())
    place, remarks = (f" {first}", remarks) if first.startswith(("at ", "of ")) else ("", [first, *remarks])
    return *known[start], place + (f" ({', '.join(filter(None, remarks))})" if any(remarks) else "")


def _numbers(sides: Sides, *, broken: bool) -> tuple[str, str]:
    """Short fractions stay as they are. Beside a decimal, one gets a decimal too, for the eye to compare."""
    comparison = recall(sides)
    is_tie = not broken and (sides.sign == "==" or not margin_of(comparison))
    for digits in (5, 8, 12, 18):
        if is_tie or _rounded(comparison.left, digits) != _rounded(comparison.right, digits):
            break
    short = [isinstance(x, str) and x[0] != "[" and len(x) <= _SHORT_RATIONAL for x in (sides.left, sides.right)]

    def number(side: Side, value: Any, is_short: bool) -> str:
        if not is_short:
            return _rounded(value, digits)
        return f"{side} ≈ {_rounded(value, digits)}" if "/" in side and not all(short) else str(side)

    return number(sides.left, comparison.left, short[0]), number(sides.right, comparison.right, short[1])


def _rounded(value: Any, digits: int) -> str:
    ends = (value.low, value.high) if isinstance(value, Bracket) else (value,)
    texts = dict.fromkeys(enclose(end).mid().str(digits, radius=False) for end in ends)
    return next(iter(texts)) if len(texts) == 1 else f"[{', '.join(texts)}]"


def _mass(outcome: Outcome) -> dict[str, Any]:
    """The left side of a relation named "mass": exact, or a pair of rationals."""
    side = outcome.sides.left
    if outcome.sides.name != "mass":
        return {}
    if isinstance(side, tuple):
        return {"mass": list(side)}
    if not side.startswith("["):
        return {"mass": side}
    mass = enclose(recall(outcome.sides).left)
    ends = (min(max(fraction(end.fmpq()), Fraction(0)), Fraction(1)) for end in (mass.lower(), mass.upper()))
    return {"mass": [write_rational(end) for end in ends]}
