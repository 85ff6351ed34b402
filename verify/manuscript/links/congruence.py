"""Two values of one unknown function are equal if their arguments are."""

from collections.abc import Collection, Iterator

from verify.checker.deductions.keys import key
from verify.manuscript.links.bindings import Known, needed
from verify.manuscript.links.matrices import is_word
from verify.manuscript.links.terms import Context, inner_terms, is_indefinite, occurrences
from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Relation
from verify.maths.walking import map_children, variables_of
from verify.support.terms import all_names
from verify.syntax.arithmetic import difference

Equation = tuple[Relation, Context]


def shape(term: Expression) -> Expression:
    """With its name or operator, but without its arguments."""
    return map_children(lambda x: ZERO if x in inner_terms(term) else x, term)


def ranges_of(term: Expression, context: Context) -> Context:
    """Those of the indices that it uses, whatever runs over them."""
    return tuple(Binder("all", x.index, x.ends, ZERO, x.where) for x in needed(context, variables_of(term)))


def aligned(link: Relation, equated: Collection[str]) -> tuple[list[Equation], Relation]:
    """Equations between arguments, and what they leave of the link. `equated` has the names in stated equations."""
    ours, theirs = _unshared(link.left, link.right), _unshared(link.right, link.left)
    equations, left = list[Equation](), link.left
    for one, around in ours:
        fitting = [(x, _differing(one, x)) for x, there in theirs if shape(x) == shape(one) and there == around]
        fitting = [(x, pairs) for x, pairs in fitting if all(_may_hold(each, equated) for each in pairs)]
        other, pairs = min(fitting, key=lambda each: len(each[1]), default=(one, []))
        if (changed := _replaced(left, one, around, other, ())) != left:
            left = changed
            equations += [(x, needed(around, variables_of(x))) for x in pairs]
    return list(dict.fromkeys(equations)), Relation(left, link.sign, link.right)


def _unshared(side: Expression, other: Expression) -> list[Known]:
    """The values of functions that the other side lacks, the outermost first."""
    there = {key(x) for x, _ in _values(other)}
    return [each for each in dict.fromkeys(_values(side)) if key(each[0]) not in there]


def _values(term: Expression) -> Iterator[Known]:
    for part, around in occurrences(term):
        is_call = isinstance(part, Apply) and part.operator in ("call", "grad", "proj") and not is_word(part)
        if (is_call or isinstance(part, Entry)) and not is_indefinite(part):
            yield part, ranges_of(part, around)


def _differing(one: Expression, other: Expression) -> list[Relation]:
    pairs = zip(inner_terms(one), inner_terms(other), strict=True)
    return [Relation(x, "==", y) for x, y in pairs if key(x) != key(y)]


def _may_hold(equation: Relation, equated: Collection[str]) -> bool:
    """A name on one side only has to go by some equation."""
    alone = {*all_names(equation.left)} ^ {*all_names(equation.right)}
    is_number = not isinstance(equation.left, Relation) and difference(equation.left, equation.right) is None
    return is_number and (not alone or any(x in equated for x in alone))


def _replaced(term: Expression, old: Expression, place: Context, new: Expression, around: Context) -> Expression:
    """Only where its indices run over the same ranges."""
    if term == old and ranges_of(old, around) == place:
        return new
    inside = (*around, term) if isinstance(term, Binder) else around
    return map_children(
        lambda x: _replaced(x, old, place, new, around if x in getattr(term, "ends", ()) else inside), term
    )
