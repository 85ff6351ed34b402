"""Whether a link that fails under all its premises is a slip. Most are not: they rest on what was not read."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.manuscript.links import doubts
from verify.manuscript.links.attempts import Attempt
from verify.manuscript.links.edits import RESIZING, Edit, edits, restored_terms, reversal
from verify.manuscript.links.givens import unfolded
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.proving import Proved, Prover
from verify.manuscript.links.remainders import common_terms, remainder
from verify.manuscript.links.rounds import Rounds
from verify.manuscript.links.terms import SIZES, is_parameter, names_in, unknowns
from verify.manuscript.links.vectors import is_vector
from verify.maths.terms import ZERO, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, variables_of
from verify.prover.deciding import Refutation
from verify.support.effort import Effort
from verify.support.terms import has_infinite_range, innermost
from verify.syntax.arithmetic import negative

MAX_EDITS = 700
MAX_PROOFS = 4
MAX_QUANTITIES = 14
_SURENESS = {"constant": 0.9, "sign": 0.91, "power": 0.85, "direction": 0.8, "factor": 0.75, "index": 0.8}
_SURENESS |= {"odd constant": 0.65, "name": 0.6, "term": 0.7}


class Suspicion(NamedTuple):
    attempt: Attempt
    witness: Refutation
    sureness: float
    edit: Edit | None = None
    mended: Proved | None = None


def suspect(problem: Problem, rounds: Rounds, prover: Prover) -> Suspicion | None:
    effort, attempt = prover.effort, rounds.fullest
    if not doubts.is_plain(remainder(problem.goal)) or problem.goal.sign == "!=" or doubts.fails_only_by_a_tie(attempt):
        return None
    prover.start_again()
    refutation = cache(lambda: _refutation(attempt, effort))
    # A chain that goes both ways shows nothing, so here the document itself says what was meant.
    for edit in reversal(problem.goal) if problem.against_chain else ():
        if (found := refutation()) and (proved := _proof(edit, rounds, prover)):
            return Suspicion(*found, 0.95, edit, proved)
    if doubts.has_strangers(attempt):
        return None
    unknown = doubts.unaccounted(problem, rounds.last.givens, attempt)
    tries = MAX_PROOFS
    for edit in _candidates(problem, attempt.thoroughly(), effort):
        if not tries or not (found := refutation()):
            break
        if found[0].fails_at(found[1], edit.link):
            continue
        tries -= 1
        proved = _proof(edit, rounds, prover)
        if proved and doubts.holds_with_another_sign(attempt, proved.attempt.givens):
            return None
        if (
            proved
            and doubts.is_telling(problem, edit, proved.attempt, unknown)
            and not doubts.overshoots(found[0], edit, effort)
        ):
            return Suspicion(*found, _SURENESS[edit.kind], edit, proved)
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


def _candidates(problem: Problem, attempt: Attempt, effort: Effort) -> Iterator[Edit]:
    """The edits that hold in the samples. One that leaves no room comes at once, and then the tightest."""
    goal, vectors = problem.goal, attempt.space.vectors
    near = [goal, *(x.term for x in attempt.givens if x.fact)]
    named = (x for term in near for x, _ in unknowns(term) if isinstance(x, Variable | Entry))
    quantities, names = (
        [x for x in dict.fromkeys(named) if not is_vector(x, vectors)][:MAX_QUANTITIES],
        {*variables_of(*near)},
    )
    dropped = restored_terms(goal, _updated(unfolded(goal.left, attempt.definitions), attempt))
    likely = sorted((*edits(goal, quantities, common_terms(goal)), *dropped), key=lambda x: _unlikeliness(goal, x))
    unlikely = (x for x in edits(goal, ()) if x.kind in ("constant", "sign", "power"))
    loose: list[tuple[float, int, Edit]] = []
    seen, end = {goal}, max(effort.seconds_left() - 0.2 * effort.budget, 0.2 * effort.budget)
    for edit in islice(chain(likely, unlikely), MAX_EDITS):
        if effort.seconds_left() < end:
            break
        if edit.link in seen or edit.link.left == edit.link.right or not {*variables_of(edit.link)} <= names:
            continue
        seen.add(edit.link)
        if (room := attempt.room(edit.link)) is None or _says_nothing(problem, edit):
            continue
        if room > (0.95 if edit.kind in RESIZING else 0.85) and ZERO not in children(remainder(edit.link)):
            continue  # one side has vanished or changed its sign
        if room > 1e-6 and edit.kind == "term":
            continue  # the author may mean that another term absorbs it
        if room > 1e-6 and any(negative(x) == y != x for x, y in zip(children(goal), children(edit.link), strict=True)):
            continue
        if room < 1e-6 and (goal.sign == "==" or edit.link.left == goal.left):
            yield edit
        else:
            loose.append((round(room, 2) + 5 * _unlikeliness(goal, edit), len(loose), edit))
    different: dict[str, Edit] = {}
    for *_, edit in sorted(loose):
        different.setdefault(key(edit.link), edit)
    yield from different.values()


def _updated(term: Expression, attempt: Attempt) -> Expression:
    """With `x[t + 1]` as its update rule gives it."""
    rules = (x.term for x in attempt.givens if x.fact and x.fact.kind == "equation" and isinstance(x.term, Relation))
    value = next((x.right for x in rules if x.left == term), None)
    return value or map_children(lambda child: _updated(child, attempt), term)


def _unlikeliness(goal: Relation, edit: Edit) -> float:
    """The left side has mostly been checked as the right side of the link before."""
    return 0.06 * (1 - _SURENESS[edit.kind]) + 0.05 * (edit.link.left != goal.left)


def _says_nothing(problem: Problem, edit: Edit) -> bool:
    """Any `a[t + 1] <= a[t]` or `c*a <= a` is one edit from an identity."""
    identity = key(edit.link.left) == key(edit.link.right)
    if edit.kind == "name" and edit.link.sign == "==" and len({*map(names_in, children(problem.goal))}) == 1:
        return False  # both sides have the same names, so the step puts in none for another
    if edit.kind == "name" or (edit.kind == "index" and edit.link.sign != "=="):
        return identity or not {*names_in(problem.goal)} <= {*names_in(edit.link), *_introduced(problem)}
    if edit.kind in ("factor", "power") and edit.link.sign != "==":
        return identity and not {*names_in(problem.goal)} <= _introduced(problem)
    return False


def _introduced(problem: Problem) -> set[str]:
    return {*SIZES, *(name for fact in problem.facts for name in names_in(fact.term))}


def _is_closed(attempt: Attempt) -> bool:
    """Every symbol is defined, but for sizes that both sides have."""
    goal = attempt.terms[0]
    assert isinstance(goal, Relation)
    sides = [{x for x, _ in unknowns(side)} for side in (goal.left, goal.right)]
    numbers = all(
        isinstance(x, Variable) and (x.name in SIZES or (goal.sign == "==" and is_parameter(x))) for x in sides[0]
    )
    return numbers and sides[0] == sides[1] and (goal.sign == "==" or not sides[0])
