"""Among hundreds of edits one often works by chance. Which are worth a proof, and which show what the author meant?"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from verify.checker.deductions.keys import key
from verify.manuscript.links.attempts import Attempt
from verify.manuscript.links.doubts import own_names
from verify.manuscript.links.edits import RESIZING, Edit, edits, renamed_vectors, restored_terms, spurious_terms
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.numbering import has_unknown_series
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.remainders import common_terms, remainder
from verify.manuscript.links.terms import (
    SIZES,
    is_measured,
    is_parameter,
    is_size,
    is_unknown,
    names_in,
    occurrences,
    text_of,
    unknowns,
)
from verify.manuscript.links.vectors import is_vector
from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, parts, variables_of
from verify.support.effort import Effort
from verify.support.terms import innermost
from verify.syntax.arithmetic import negative, operands, whole

MAX_EDITS = 700
MAX_QUANTITIES = 14
SURENESS = {"sign": 0.91, "constant": 0.9, "power": 0.85, "direction": 0.8, "index": 0.8, "factor": 0.75}
SURENESS |= {"term": 0.7, "odd constant": 0.65, "name": 0.6}


def candidates(problem: Problem, attempt: Attempt, effort: Effort) -> Iterator[Edit]:
    """The edits that hold in the samples. One that leaves no room comes at once, and then the tightest."""
    goal, vectors = problem.goal, attempt.space.vectors
    near = [goal, *(x.term for x in attempt.givens if x.fact)]
    named = dict.fromkeys(x for term in near for x, _ in unknowns(term) if isinstance(x, Variable | Entry))
    quantities, names = [x for x in named if not is_vector(x, vectors)][:MAX_QUANTITIES], {*variables_of(*near)}
    found = (
        *edits(goal, quantities, common_terms(goal)),
        *restored_terms(goal, _updated(unfolded(goal.left, attempt.definitions), attempt)),
        *spurious_terms(goal),
        *renamed_vectors(goal, [x for x in named if is_vector(x, vectors) and x in parts(goal)]),
    )
    likely = sorted(found, key=lambda x: _unlikeliness(goal, x))
    unlikely = (x for x in edits(goal, ()) if x.kind in ("constant", "sign", "power"))
    loose: list[tuple[float, int, Edit]] = []
    seen, end = {goal}, max(effort.seconds_left() - 0.2 * effort.budget, 0.2 * effort.budget)
    for edit in islice(chain(likely, unlikely), MAX_EDITS):
        if effort.seconds_left() < end:
            break
        if edit.link in seen or edit.link.left == edit.link.right or not {*variables_of(edit.link)} <= names:
            continue
        seen.add(edit.link)
        if (room := attempt.room(edit.link)) is None or _is_trivial(problem, edit):
            continue
        room *= goal.sign != "=="  # what an equation leaves is only rounding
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
    return 0.06 * (1 - SURENESS[edit.kind]) + 0.05 * (edit.link.left != goal.left)


def _is_trivial(problem: Problem, edit: Edit) -> bool:
    """Any `a[t + 1] <= a[t]` or `c*a <= a` is one edit from an identity."""
    identity = key(edit.link.left) == key(edit.link.right)
    if edit.kind in ("name", "factor", "index") and any(map(_cancels, {*parts(edit.link)} - {*parts(problem.goal)})):
        return True
    if edit.kind == "name" and edit.link.sign == "==" and _puts_in_no_name(problem.goal, edit):
        return False
    if edit.kind == "name" or (edit.kind == "index" and edit.link.sign != "=="):
        return identity or not {*names_in(problem.goal)} <= {*names_in(edit.link), *_introduced(problem)}
    if edit.kind in ("factor", "power") and edit.link.sign != "==":
        return identity and not {*names_in(problem.goal)} <= _introduced(problem)
    return False


def _puts_in_no_name(goal: Relation, edit: Edit) -> bool:
    """The step replaces no name by another if both sides have the same, or each keeps its own through the edit."""
    left, right = map(names_in, children(goal))
    return left == right or [left, right] == [*map(names_in, children(edit.link))]


def _cancels(term: Expression) -> bool:
    """No author means `a - a` or `a/a`."""
    return len({*map(key, operands(term, "sub", "div"))}) == 1


def _introduced(problem: Problem) -> set[str]:
    return {*SIZES, *(name for fact in problem.facts for name in names_in(fact.term))}


def shows_intent(problem: Problem, edit: Edit, mended: Attempt) -> bool:
    """An exact equation is no accident. An inequality is easily made true, so all that it is about has to be known."""
    goal = unfolded(edit.link, mended.definitions)
    assert isinstance(goal, Relation)
    if problem.is_implied and not mended.stated:
        return False  # nobody draws a conclusion that holds anyway
    alone = own_names(goal.left) ^ own_names(goal.right)
    ties = (unfolded(x.term, mended.definitions) for x in mended.givens if x.fact and not x.defines)
    tied = {name for term in ties for name in own_names(term)}
    if edit.link.sign == "==":
        is_identity = not mended.stated and _puts_in_no_name(problem.goal, edit)
        return (edit.kind != "name" or is_identity or alone <= tied) and not _may_be_equal_in_law(problem, edit)
    alone -= own_names(edit.link) & {x for given in mended.definitions for x in own_names(children(given.term)[1])}
    if (problem.cites and alone) or not alone <= tied:
        return False
    # The link may be a special case, such as N = 2, of a premise whose N is only guessed to be at least 2.
    guessed = (innermost(x.term) for x in mended.givens if not x.fact)
    if any(children(x)[1] == whole(2) and not names_in(x) <= names_in(goal) for x in guessed):
        return False
    # The witness cannot be held to a condition on a set.
    if any(operands(innermost(x), "in") for given in mended.givens for x in given.provided):
        return False
    # A premise that was read in part may say more of the link's quantities than the witness meets.
    used = [x.term for x in mended.givens if x.fact and x.fact.premises and not x.defines]
    if has_unknown_series(*used) or not all(_unread_parts(x) <= _unread_parts(goal) for x in used):
        return False
    # How a variable is distributed is said in words. So only a stated bound on a probability can be misapplied.
    if "P" in own_names(goal) and not (edit.kind in RESIZING and any("P" in own_names(x) for x in used)):
        return False
    return edit.kind in (*RESIZING, "term") or _is_forced(problem, edit, mended, bool(alone))


def _may_be_equal_in_law(problem: Problem, edit: Edit) -> bool:
    """That two variables have the same distribution, or that one is symmetric, is said in words."""
    changed = {x for x, _ in unknowns(problem.goal)} ^ {x for x, _ in unknowns(edit.link)}
    is_identity = key(edit.link.left) == key(edit.link.right)
    drawn = {frozenset(own_names(x)) for x in (*changed, *parts(edit.link)) if is_measured(x)}
    is_random = edit.kind in ("name", "index") or (edit.kind == "factor" and len(drawn) > 1)
    left, right = (key(_unsigned(x)) for x in children(problem.goal))
    return ((is_random and is_identity) or left == right) and any(map(is_measured, changed))


def _unsigned(term: Expression, is_inside: bool = False) -> Expression:
    """Without the signs inside its expectations and probabilities."""
    term = map_children(lambda x: _unsigned(x, is_inside or is_measured(term)), term)
    return Apply("add", children(term)) if is_inside and operands(term, "sub", "neg") else term


def _unread_parts(term: Expression) -> set[object]:
    return {(text_of(x), names_in(x)) for x, _ in unknowns(term) if text_of(x) and not is_size(x)}


def _is_forced(problem: Problem, edit: Edit, mended: Attempt, has_one_sided: bool) -> bool:
    """The edit makes another claim, and that this one is true says little against the author's."""
    reasons = {x.fact.kind if x.fact else "guess" for x in mended.givens if not _is_about_parameters(x)}
    if edit.kind in ("name", "index"):
        # That V <= U was said somewhere is no reason to doubt V <= U_n.
        if all(map(is_unknown, children(edit.link))) and not any(x.fact and x.fact.near for x in mended.givens):
            return False
        is_derived = not own_names(edit.link) or (
            edit.kind == "index" and bool(reasons - {"range", "definition", "guess"})
        )
        return own_names(edit.link) == own_names(problem.goal) and (_has_sum(edit.link) or is_derived)
    # A bound from one side is known, and the link may well be a bound from the other.
    return not has_one_sided or ("guess" not in reasons and bool(reasons - {"range"}))


def _has_sum(term: Expression) -> bool:
    return any(isinstance(part, Binder) for part, _ in occurrences(term))


def overshoots(attempt: Attempt, edit: Edit, effort: Effort) -> bool:
    """Would half of the edit do? To undo a slip takes all of it, and one that works by chance mostly does far more.

    The constants that are tried lie too far apart for this test.
    """
    if edit.link.sign == "==" or edit.kind not in ("sign", "factor", "power"):
        return False
    left, right = (Apply("add", pair) for pair in zip(children(attempt.goal), children(edit.link), strict=True))
    half = attempt.under(attempt.givens, Relation(left, edit.link.sign, right))
    return attempt.room(half.goal) is not None and not half.refute(0.05 * effort.budget, effort)


def holds_with_another_sign(attempt: Attempt, used: Sequence[Given]) -> bool:
    """As `a + b <= a` does if b, whose sign was only guessed, is negative."""

    def reversed_(term: Expression) -> Expression:
        if isinstance(term, Relation):
            return Relation(term.left, "<", term.right)
        return map_children(lambda x: reversed_(x) if isinstance(term, Binder) and x is term.body else x, term)

    for given in used:
        if _is_guessed_sign(given):
            others = [Given(reversed_(x.term)) if x is given else x for x in attempt.givens]
            if attempt.under(others).look == "holds":
                return True
    return False


def _is_guessed_sign(given: Given) -> bool:
    """That of one quantity which is no parameter."""
    term = innermost(given.term)
    if given.fact or _is_about_parameters(given):
        return False
    return isinstance(term, Relation) and term.sign == ">=" and term.right == ZERO and is_unknown(term.left)


def _is_about_parameters(given: Given) -> bool:
    return all(is_parameter(x) for x, _ in unknowns(given.term))
