"""Whether a link that fails under all its premises is a slip. Most are not: they rest on what was not read."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, cast

from msgspec.structs import replace

from verify.manuscript.links.attempts import Attempt
from verify.manuscript.links.doubts import (
    fails_only_by_a_tie,
    has_untied_quantities,
    holds_with_longer_sums,
    holds_with_powers_inside,
    is_plain,
    rests_on_more,
    unaccounted,
)
from verify.manuscript.links.edits import Edit, reversal
from verify.manuscript.links.integrals import evaluations
from verify.manuscript.links.mending import SURENESS, candidates, holds_with_another_sign, overshoots, shows_intent
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.proving import Proved, Prover
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.rounds import Rounds
from verify.manuscript.links.terms import (
    is_parameter,
    unknowns,
)
from verify.maths.terms import Relation, Variable
from verify.maths.walking import children
from verify.prover.deciding import Refutation
from verify.prover.deductions.atoms import replaced
from verify.support.effort import Effort
from verify.support.terms import has_infinite_range, innermost

MAX_PROOFS = 4


class Suspicion(NamedTuple):
    attempt: Attempt
    witness: Refutation
    sureness: float
    edit: Edit | None = None
    mended: Proved | None = None


def suspect(problem: Problem, rounds: Rounds, prover: Prover) -> Suspicion | None:
    """A side's integrals are worked out, and then only the other side is edited."""
    goal = worked_out = problem.goal
    for each in evaluations(goal):
        worked_out = cast(Relation, replaced(worked_out, each.integral, each.value))
    if worked_out == goal:
        return _suspect(problem, rounds, prover, lambda _: True)
    kept = int(worked_out.left == goal.left)
    problem = replace(problem, goal=worked_out)
    if (
        children(worked_out)[1 - kept] != children(goal)[1 - kept]
        or not (rounds := Rounds(problem, prover.effort)).fails
    ):
        return None
    found = _suspect(problem, rounds, prover, lambda edit: children(edit.link)[kept] == children(worked_out)[kept])
    if found and found.edit:
        link = cast(Relation, replaced(found.edit.link, children(worked_out)[kept], children(goal)[kept]))
        return found._replace(edit=found.edit._replace(link=link))
    return found


def _suspect(problem: Problem, rounds: Rounds, prover: Prover, is_allowed: Callable[[Edit], bool]) -> Suspicion | None:
    goal, effort, attempt = problem.goal, prover.effort, rounds.fullest
    if not is_plain(remainder(goal)) or goal.sign == "!=" or fails_only_by_a_tie(attempt):
        return None
    if holds_with_powers_inside(problem, attempt) or holds_with_longer_sums(attempt):
        return None
    prover.start_again()
    refutation = cache(lambda: _refutation(attempt, effort))
    # A chain that goes both ways shows nothing, so here the document itself says what was meant.
    for edit in reversal(goal) if problem.against_chain else ():
        if (found := refutation()) and (proved := _proof(edit, rounds, prover)):
            return Suspicion(*found, 0.95, edit, proved)
    unknown = unaccounted(problem, rounds.last.givens, attempt)
    if has_untied_quantities(attempt) or rests_on_more(goal, unknown):
        return None
    tries = MAX_PROOFS
    for edit in filter(is_allowed, candidates(problem, attempt.thoroughly(), effort)):
        if not tries or not (found := refutation()):
            break
        if found[0].fails_at(found[1], edit.link):
            continue
        tries -= 1
        if proved := _proof(edit, rounds, prover):
            if holds_with_another_sign(attempt, proved.attempt.givens):
                return None
            if shows_intent(problem, edit, proved.attempt) and not overshoots(found[0], edit, effort):
                return Suspicion(*found, SURENESS[edit.kind], edit, proved)
    return Suspicion(*found, 0.4) if not unknown and _is_closed(attempt) and (found := refutation()) else None


def _proof(edit: Edit, rounds: Rounds, prover: Prover) -> Proved | None:
    return next(filter(None, map(prover.prove, rounds.holding(edit.link))), None)


def _refutation(attempt: Attempt, effort: Effort) -> tuple[Attempt, Refutation] | None:
    """A tie between irrational numbers holds in the samples, but cannot be confirmed. Its premise is then left out."""
    plain = [x for x in attempt.givens if x.defines or getattr(innermost(x.term), "sign", "") != "=="]
    updates = [x for x in attempt.givens if x in plain or (x.fact and x.fact.is_about_one)]
    underived = [x for x in attempt.givens if not x.fact or x.fact.is_about_one]
    for givens in dict.fromkeys(map(tuple, (attempt.givens, updates, underived, plain))):
        # A series is refuted by a proof, which takes longer than a search.
        share = 0.3 if has_infinite_range(attempt.terms[0]) else 0.05
        if witness := (fewer := attempt.under(givens)).refute(share * effort.budget, effort):
            return fewer, witness
    return None


def _is_closed(attempt: Attempt) -> bool:
    """Every symbol is defined, but for the parameters of an equation, which both sides have."""
    goal = attempt.terms[0]
    assert isinstance(goal, Relation)
    sides = [{x for x, _ in unknowns(side)} for side in (goal.left, goal.right)]
    ranged = {children(x.term)[0] for x in attempt.givens if x.fact and x.fact.kind == "range"}
    numbers = all(isinstance(x, Variable) and (is_parameter(x) or x in ranged) for x in sides[0])
    return numbers and sides[0] == sides[1] and (goal.sign == "==" or not sides[0])
