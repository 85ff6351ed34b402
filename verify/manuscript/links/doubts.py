"""Signs that a link which fails rests on something that was not read, and so is no slip."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.manuscript.links.attempts import Attempt
from verify.manuscript.links.givens import Given
from verify.manuscript.links.matrices import is_number
from verify.manuscript.links.numbering import has_unknown_series
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.remainders import remainder, total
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
    is_unknown,
    name_of,
    occurrences,
    text_of,
    unknowns,
)
from verify.maths.terms import Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, parts
from verify.support.terms import innermost, signed_addends
from verify.syntax.arithmetic import apply, operands
from verify.syntax.latex import to_latex


def is_plain(goal: Relation) -> bool:
    """With one reading, and no order of growth or operator in it."""
    if is_indefinite(goal) or has_unknown_series(goal) or possible_operators(goal):
        return False
    return not any(text_of(x).startswith(UNCLEAR) for x, _ in unknowns(goal))


def possible_operators(goal: Relation) -> list[Expression]:
    """The factors that may act on the next one, as a Bellman operator does."""
    factors = (y for x, _ in occurrences(goal) for y in operands(x, "mul")[:-1])
    return [*dict.fromkeys(filter(_may_be_an_operator, factors))]


def _may_be_an_operator(factor: Expression) -> bool:
    """Numbers are plain letters, and have no formula under them."""
    if not isinstance(factor, Variable | Entry):
        return False
    is_a_word = to_latex(Variable(factor.name)).startswith(r"\mathrm")
    return is_a_word or is_calligraphic(factor) or any(map(text_of, children(factor)))


def fails_only_by_a_tie(attempt: Attempt) -> bool:
    """Whether an inequality is strict is seldom worth an alarm."""
    goal = attempt.goal
    weak = Relation(goal.left, "<=" if goal.sign == "<" else ">=", goal.right)
    return goal.sign in ("<", ">") and attempt.room(weak) is not None


def holds_with_powers_inside(problem: Problem, attempt: Attempt) -> bool:
    r"""Some authors mean the logarithm of a square by `\log(x)^2`."""
    unclear = {term for term, text in problem.spellings if re.match(r"\\l(?:og|n)\b(?! ?\^)", text)}

    def inside(term: Expression) -> Expression:
        match term:
            case Apply("pow", (Apply("log", (operand,)), exponent)) if term in unclear:
                return apply("log", apply("pow", operand, exponent))
        return map_children(inside, term)

    goal = cast(Relation, inside(problem.goal))
    return goal != problem.goal and attempt.room(goal) is not None


def holds_with_longer_sums(attempt: Attempt) -> bool:
    """Authors leave out the brackets of a sum of f(x[t]) - f*. On the right, a parameter after a sum may be a slip."""

    def longer(side: Expression, any_term: bool) -> Expression:
        (sign, first), *rest = signed_addends(side)
        if not (rest and sign > 0 and isinstance(first, Binder) and first.operator == "sum"):
            return side
        is_meant = any_term or all(own_names(x) for _, x in rest)
        return replace(first, body=total([(1, first.body), *rest])) if is_meant else side

    goal = attempt.goal
    other = Relation(longer(goal.left, True), goal.sign, longer(goal.right, False))
    return other != goal and attempt.room(other) is not None


def unaccounted(problem: Problem, tried: Sequence[Given], sampled: Attempt) -> set[str]:
    """The link's names of which the document says something that the samples need not meet."""
    names = quantity_names(remainder(problem.goal))
    left_out = (innermost(x.term) for x in tried if x.fact and x not in sampled.givens and x.term != problem.goal)
    # One that bounds some other quantity by the link's says little of those.
    about = (x for x in left_out if not (subjects := own_names(children(x)[0])) or subjects & names)
    return {*problem.unread, *(name for term in about for name in own_names(term))} & names


def rests_on_more(goal: Relation, unknown: set[str]) -> bool:
    """An equation may put in a value that we do not know. An inequality may rest on anything about its names."""
    if goal.sign == "==":
        return bool(unknown & (quantity_names(goal.left) ^ quantity_names(goal.right)))
    return bool(unknown)


def has_untied_quantities(attempt: Attempt) -> bool:
    """Are there quantities on one side only, of which no premise speaks, beyond what one edit could remove?"""
    goal, *conditions = attempt.under([x for x in attempt.givens if x.fact]).terms
    assert isinstance(goal, Relation)

    def alone(kind: Callable[[Expression], set[str]]) -> set[str]:
        return (kind(goal.left) ^ kind(goal.right)).difference(*map(kind, conditions))

    if (
        len(alone(own_names)) > 2
        or any(name.startswith("⟦") for name in alone(own_names))
        or not _shares_its_matrices(goal)
    ):
        return True
    if goal.sign == "==":
        return False
    # An inequality may rest on the shape of a function, on the size of a constant, or on how two quantities compare.
    tied = {x for term in conditions if len(names := quantity_names(term)) > 1 for x in names}
    left, right = quantity_names(goal.left), quantity_names(goal.right)
    shared = quantity_names(attempt.goal.left) & quantity_names(attempt.goal.right)
    unbounded = alone(quantity_names) - shared - {*SIZES, "t", *index_letters(goal)}
    return bool(alone(_compound) or unbounded or (left - right - tied and right - left - tied))


def _compound(term: Expression) -> set[str]:
    """Its functions of more than a name, and its expectations given an event."""
    calls = (x for x, _ in unknowns(term) if name_of(x))
    found = {key(x) for x in calls if any(not is_unknown(y) and not is_index(y) for y in inner_terms(x) if children(y))}
    return found | {key(tag) for x, _ in unknowns(term) if is_measured(x) for tag in children(x)[1:]}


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


def quantity_names(term: Expression) -> set[str]:
    return {name_of(x) for x, _ in unknowns(term)} - {""}


def own_names(term: Expression) -> set[str]:
    """Its quantities that are no parameters."""
    found = [x for x, _ in unknowns(term) if not is_parameter(x)]
    events: set[str] = {x.operator for x in found if isinstance(x, Apply) and x.operator in ("P", "ind")}
    events |= {f"⟦{key(x)}" for x, _ in occurrences(term) if is_rangeless(x) or getattr(x, "operator", "") == "in"}
    return events | {*filter(None, map(name_of, found))}
