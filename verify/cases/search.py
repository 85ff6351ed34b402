"""Looks for evidence about a claim over cases."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from verify.cases.definition import CaseClaim, Family
from verify.cases.tally import Enough, Tally
from verify.certificates.exhibits import Exhibit, Note
from verify.certificates.writing import encode
from verify.claims.cases import Enumeration, Survey, Witnesses
from verify.claims.certificate import Evidence, Inconclusive
from verify.support.claim import Finding
from verify.support.effort import PROFILES, Effort


def search(claim: CaseClaim, effort: Effort) -> Finding:
    if claim.plan.family:
        return _try_some_constants(claim, claim.plan.family, effort)
    tally = explore(claim, effort)
    shown = tally.simplest or tally.tightest
    return Finding(_evidence(claim, tally, effort), _exhibits(claim, shown.case, effort) if shown else ())


def explore(claim: CaseClaim, effort: Effort, fault: str | None = None, found: Sequence[Any] = ()) -> Tally:
    """The one search, of the claim itself or of the claim with a planted fault.

    A fault is first put to cases that the claim's own search has `found`, which saves finding them again.
    """
    plan, tally = claim.plan, Tally(claim, effort, fault)
    with suppress(Enough):
        if plan.every:
            for case in plan.every():
                tally.evaluate(case)
            return tally
        for case in found:
            tally.evaluate(case)
        # If none of them breaks it, the search starts as if they had not been tried.
        tally = Tally(claim, effort, fault)
        if plan.over is not None:
            from verify.cases.generation import generate

            examples = max(1, round(PROFILES[effort.profile].examples * plan.weight))
            generate(plan.over, tally, examples, effort.seed_for(claim.id))
        start = tally.worst or tally.tightest
        if plan.improve and start and not (fault and tally.worst):
            plan.improve(start.case, tally.score, effort)
        if tally.worst is None:
            for case in plan.examples:
                tally.evaluate(case, explicit=True)
    return tally


def _evidence(claim: CaseClaim, tally: Tally, effort: Effort) -> Evidence:
    tried = (f"{tally.tried - tally.unresolved} cases that exact arithmetic decided",)
    if tally.simplest and tally.worst:
        if claim.statement.exists:
            reason = f"the candidate that was tried fails, which does not refute that there is {claim.statement.exists}"
            return Inconclusive(reason, (*tried, encode(tally.simplest.outcome()).decode()))
        return Witnesses(tally.simplest.outcome(), tally.worst.outcome(), tally.tried)
    if tally.out_of_time:
        return Inconclusive("the budget ran out before the search ended", tried)
    if tally.suspect:
        reason = "a sampled estimate breaks the claim, but an estimate cannot refute it"
        return Inconclusive(reason, (*tried, encode(tally.suspect.outcome()).decode()))
    if claim.plan.every and not tally.unresolved:
        return Enumeration(tally.tried, tally.tightest.outcome() if tally.tightest else None)
    if tally.tightest is None:
        return Inconclusive(f"no case that was tried {'certainly ' if tally.unresolved else ''}met the hypotheses")
    if not tally.any_consistent:
        reason = "in every case the two sides were too close to tell apart"
        return Inconclusive(reason, (*tried, encode(tally.tightest.outcome()).decode()))
    exposed = {fault: explore(claim, effort, fault, tally.records).worst for fault in claim.plan.faults}
    caught = {fault: seen.outcome() for fault, seen in exposed.items() if seen}
    return Survey(tally.tried, tally.tightest.outcome(), caught, tally.unresolved)


def _try_some_constants(claim: CaseClaim, family: Family, effort: Effort) -> Finding:
    """Only words join a family's inequality to the claim's code, so it refutes no more than the constants tried."""
    for constant in family.constants:
        tally = Tally(claim, effort)
        with suppress(Enough):
            tally.evaluate(family.member(constant), explicit=True)
        if tally.worst is None:
            return Finding(Inconclusive(f"the family's member for {constant} was not shown to break the claim"))
    reason = (
        f"it fails for the constants {', '.join(map(str, family.constants))}, but only a written argument covers the "
        "others: to refute them all, state it as an inequality with O(...) or Omega(...) in place of the constant"
    )
    return Finding(Inconclusive(reason), _exhibits(claim, family.member(family.constants[0]), effort))


def _exhibits(claim: CaseClaim, case: Any, effort: Effort) -> Sequence[Exhibit]:
    if claim.plan.exhibits is None or effort.seconds_left() <= 0:
        return ()
    try:
        return claim.plan.exhibits(case, effort)
    except Exception as error:
        # A broken picture must not cost the verdict.
        return [Note("No illustration", f"The claim's exhibits raised {error!r}.")]
