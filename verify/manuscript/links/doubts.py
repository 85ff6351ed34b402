"""Signs that a link which fails rests on something that was not read, and so is no slip."""

from collections.abc import Callable, Iterator, Sequence

from verify.checker.deductions.keys import key
from verify.manuscript.links.attempts import Attempt
from verify.manuscript.links.edits import RESIZING, Edit
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.matrices import is_number
from verify.manuscript.links.numbering import has_unknown_series
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.terms import (
    SIZES,
    UNCLEAR,
    index_letters,
    inner_terms,
    is_calligraphic,
    is_indefinite,
    is_index,
    is_measured,
    is_parameter,
    is_rangeless,
    is_size,
    is_unknown,
    name_of,
    names_in,
    occurrences,
    text_of,
    unknowns,
)
from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, parts
from verify.support.effort import Effort
from verify.support.terms import innermost
from verify.syntax.arithmetic import operands
from verify.syntax.latex import to_latex


def has_strangers(attempt: Attempt) -> bool:
    """Are there quantities on one side only, of which no premise speaks, beyond what one edit could remove?"""
    goal, *conditions = attempt.under([x for x in attempt.givens if x.fact]).terms
    assert isinstance(goal, Relation)

    def alone(kind: Callable[[Expression], set[str]]) -> set[str]:
        return (kind(goal.left) ^ kind(goal.right)).difference(*map(kind, conditions))

    if len(alone(_own)) > 2 or any(name.startswith("⟦") for name in alone(_own)) or not _shares_its_matrices(goal):
        return True
    if goal.sign == "==":
        return False
    # An inequality may rest on the shape of a function, on the size of a constant, or on how two quantities compare.
    tied = {x for term in conditions if len(names := _names(term)) > 1 for x in names}
    left, right = _names(goal.left), _names(goal.right)
    shared = _names(attempt.goal.left) & _names(attempt.goal.right)
    unbounded = alone(_names) - shared - {*SIZES, "t", *index_letters(goal)}
    return bool(alone(_compound) or unbounded or (left - right - tied and right - left - tied))


def unaccounted(problem: Problem, tried: Sequence[Given], sampled: Attempt) -> set[str]:
    """The link's names of which the document says something that the samples need not meet."""
    left_out = (x.term for x in tried if x.fact and x not in sampled.givens and x.term != problem.goal)
    return {*problem.unread, *(name for term in left_out for name in _own(term))} & _names(remainder(problem.goal))


def fails_only_by_a_tie(attempt: Attempt) -> bool:
    """Whether an inequality is strict is seldom worth an alarm."""
    goal = attempt.goal
    weak = Relation(goal.left, "<=" if goal.sign == "<" else ">=", goal.right)
    return goal.sign in ("<", ">") and attempt.room(weak) is not None


def _names(term: Expression) -> set[str]:
    return {name_of(x) for x, _ in unknowns(term)} - {""}


def _compound(term: Expression) -> set[str]:
    """Its functions of more than a name, and its expectations given an event."""
    calls = (x for x, _ in unknowns(term) if name_of(x))
    found = {key(x) for x in calls if any(not is_unknown(y) and not is_index(y) for y in inner_terms(x) if children(y))}
    return found | {key(tag) for x, _ in unknowns(term) if is_measured(x) for tag in children(x)[1:]}


def is_plain(goal: Relation) -> bool:
    """With one reading, and no order of growth or operator in it."""
    if is_indefinite(goal) or has_unknown_series(goal) or any(map(_may_be_an_operator, _factors(goal))):
        return False
    return not any(text_of(x).startswith(UNCLEAR) for x, _ in unknowns(goal))


def _shares_its_matrices(goal: Relation) -> bool:
    """They stand only in numbers that both sides have, such as one weighted norm. Those are numbers like any other."""
    left, right = ([*_holding_matrices(side)] for side in children(goal))
    return {*map(key, left)} == {*map(key, right)} and all(map(is_number, left))


def _holding_matrices(term: Expression) -> Iterator[Expression]:
    is_norm = any(map(text_of, operands(term, "abs")))
    if not (is_unknown(term) or is_norm) or is_measured(term):
        yield from (x for child in inner_terms(term) for x in _holding_matrices(child))
    elif any(text_of(x).startswith("matrix") for x in parts(term)):
        yield term


def _unread_parts(term: Expression) -> set[object]:
    return {(text_of(x), names_in(x)) for x, _ in unknowns(term) if text_of(x) and not is_size(x)}


def _may_be_an_operator(factor: Expression) -> bool:
    """Numbers are plain letters, and have no formula under them."""
    if not isinstance(factor, Variable | Entry):
        return False
    is_a_word = to_latex(Variable(factor.name)).startswith(r"\mathrm")
    return is_a_word or is_calligraphic(factor) or any(map(text_of, children(factor)))


def _factors(term: Expression) -> Iterator[Expression]:
    products = (x for x, _ in occurrences(term) if isinstance(x, Apply) and x.operator == "mul")
    return (factor for each in products for factor in each.arguments[:-1])


def overshoots(attempt: Attempt, edit: Edit, effort: Effort) -> bool:
    """Would half of the edit do? To undo a slip takes all of it, and one that works by chance mostly does far more.

    The constants that are tried lie too far apart for this test.
    """
    if edit.link.sign == "==" or edit.kind not in ("sign", "factor", "power", "term"):
        return False
    left, right = (Apply("add", pair) for pair in zip(children(attempt.goal), children(edit.link), strict=True))
    half = attempt.under(attempt.givens, Relation(left, edit.link.sign, right))
    return attempt.room(half.goal) is not None and not half.refute(0.05 * effort.budget, effort)


def is_telling(problem: Problem, edit: Edit, mended: Attempt, unknown: set[str]) -> bool:
    """Among hundreds of edits one often works by chance. Does this one show what the author meant?

    An exact equation is no accident, unless the step puts in a value that we do not know. An inequality is easily made
    true, so all that it is about has to be known.
    """
    goal = unfolded(edit.link, mended.definitions)
    assert isinstance(goal, Relation)
    alone = _own(goal.left) ^ _own(goal.right)
    tied = {x for given in mended.givens if given.fact and not given.defines for x in _about(given, mended)}
    if edit.link.sign == "==":
        put_in = _names(problem.goal.left) ^ _names(problem.goal.right)
        return not unknown & put_in and (edit.kind != "name" or alone <= tied)
    is_distributed = any(getattr(x, "operator", "") == "P" for x in parts(goal))
    alone -= _own(edit.link) & {x for given in mended.definitions for x in _own(children(given.term)[1])}
    # How a variable is distributed is said in words, and so is a cited result.
    if unknown or is_distributed or (problem.cites and alone) or not alone <= tied:
        return False
    # A premise that was read in part may say more of the link's quantities than the witness meets.
    used = [x.term for x in mended.givens if x.fact and x.fact.premises and not x.defines]
    if has_unknown_series(*used) or not all(_unread_parts(x) <= _unread_parts(goal) for x in used):
        return False
    return edit.kind in (*RESIZING, "term") or _is_forced(problem, edit, mended, bool(alone))


def _is_forced(problem: Problem, edit: Edit, mended: Attempt, is_lopsided: bool) -> bool:
    """The edit makes another claim, and that this one is true says little against the author's."""
    reasons = {x.fact.kind if x.fact else "guess" for x in mended.givens if not _is_about_parameters(x)}
    if edit.kind in ("name", "index"):
        is_derived = not _own(edit.link) or (edit.kind == "index" and bool(reasons - {"range", "definition", "guess"}))
        return _own(edit.link) == _own(problem.goal) and (_has_sum(edit.link) or is_derived)
    # A bound from one side is known, and the link may well be a bound from the other.
    return not is_lopsided or ("guess" not in reasons and bool(reasons - {"range"}))


def _about(given: Given, attempt: Attempt) -> set[str]:
    return _own(unfolded(given.term, attempt.definitions))


def _has_sum(term: Expression) -> bool:
    return any(isinstance(part, Binder) for part, _ in occurrences(term))


def _own(term: Expression) -> set[str]:
    """Its quantities that are no parameters."""
    found = [x for x, _ in unknowns(term) if not is_parameter(x)]
    events: set[str] = {x.operator for x in found if isinstance(x, Apply) and x.operator in ("P", "ind")}
    events |= {f"⟦{key(x)}" for x, _ in occurrences(term) if is_rangeless(x) or getattr(x, "operator", "") == "in"}
    return events | {*filter(None, map(name_of, found))}


def _is_about_parameters(given: Given) -> bool:
    return all(is_parameter(x) for x, _ in unknowns(given.term))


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
