"""Sets and series as ranges of integers, which is all that the strict grammar has."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from verify.manuscript.links.terms import (
    is_index_letter,
    is_unknown,
    name_of,
    occurrences,
    opaque,
    text_of,
    with_values,
)
from verify.maths.terms import Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, map_children, parts, substitute, variables_of
from verify.syntax.arithmetic import difference, operands, shifted

FAR = opaque("the end of a long partial sum")


def own_numbering(terms: Sequence[Expression]) -> Expression | None:
    """The size of the one set, such as that of all arms, whose members can be taken to be 1, 2 and so on."""
    found = [x for term in terms for x, _ in occurrences(term)]
    sets = [x for x in found if isinstance(x, Binder) and is_index_letter(x.index) and x.ends[1:]]
    own = next((x.ends[1] for x in sets if re.fullmatch(r"size of \\math[^_#]*\}", text_of(x.ends[1]))), None)
    entries = (x for x in found if isinstance(x, Entry))
    fixed = {(x.name, place) for x in entries for place, y in enumerate(x.indices) if isinstance(y, Number)}
    inside = ((y, Variable(x.index)) for x in sets if x.ends[1] == own for y in (x.body, *x.where))
    if any(own in operands(x.ends[1], "abs") for x in sets):
        return None  # a sum up to its size is another sum
    return None if any(_depends_on_numbering(term, index, fixed) for term, index in inside) else own


def _depends_on_numbering(term: Expression, index: Variable, fixed: Collection[tuple[str, int]]) -> bool:
    """It computes with the index, or puts it where a number stands elsewhere. `fixed` has those names and places."""
    only_names = is_unknown(term) or getattr(term, "sign", "") in ("==", "!=") or getattr(term, "operator", "") == "in"
    return term == index or any(
        (name_of(term), place) in fixed if x == index and only_names else _depends_on_numbering(x, index, fixed)
        for place, x in enumerate(children(term))
    )


@lru_cache(maxsize=20_000)
def numbered(term: Expression, own: Expression | None, series: bool) -> Expression:
    """An index runs over the places of a set's members. If `series`, each infinite range ends far away."""
    term = map_children(lambda child: numbered(child, own, series), term)
    if not isinstance(term, Binder) or not term.ends:
        return term
    if len(term.ends) == 1:
        return _partial(term) if series else term
    size = term.ends[1]
    if size == own or not text_of(size).startswith("size of "):
        return term
    known = children(size)[1:]
    member = opaque(f"member #{len(known)} of {text_of(size).removeprefix('size of ')}", *known, Variable(term.index))
    body, *where = (substitute(x, {term.index: member}) for x in (term.body, *term.where))
    return Binder(term.operator, term.index, term.ends, body, tuple(where))


def _partial(series: Binder) -> Binder:
    """Partial sums of r[t] and of r[t + 1] end at the same entry."""
    point = Variable(series.index)
    indices = (y for x, _ in occurrences(series.body) if isinstance(x, Entry) for y in x.indices)
    steps = {gap for x in indices if (gap := difference(x, point)) is not None}
    step = steps.pop() if len(steps) == 1 and series.operator == "sum" else 0
    body, *where = (with_values(x, {point.name: shifted(point, -step)} if step else {}) for x in children(series)[1:])
    return Binder(series.operator, series.index, (shifted(series.ends[0], step), FAR), body, tuple(where))


def has_unknown_series(*terms: Expression) -> bool:
    """One that need not converge, or is compared with its own partial sum.

    What holds for all the long partial sums of a series holds for the series, if it converges.
    """
    sums = [x for term in terms for x, _ in occurrences(term) if isinstance(x, Binder) and x.operator == "sum"]
    series, bodies = [x for x in sums if len(x.ends) == 1], {x.body for x in sums if len(x.ends) == 2}
    inside = (part for x in series for part, _ in occurrences(x.body))
    return any(x.body in bodies for x in series) or any(is_unknown(x) and not isinstance(x, Variable) for x in inside)


def beyond_all_ends(terms: Sequence[Expression]) -> Iterator[Expression]:
    found = [each for term in terms for each in occurrences(term) if isinstance(each[0], Binder)]
    for binder, around in found if any(FAR in children(x) for x, _ in found) else ():
        assert isinstance(binder, Binder)
        for end in binder.ends:
            if end != FAR and not any(x.index in variables_of(end) for x in around):
                yield Relation(FAR, ">=", end)


def survives_the_limit(goal: Expression) -> bool:
    """A strict bound on all partial sums or products is no strict bound on their limit."""
    return getattr(goal, "sign", "") in ("<=", ">=", "==") or not any(map(_is_endless, parts(goal)))


def _is_endless(term: Expression) -> bool:
    return isinstance(term, Binder) and any(x == FAR or "infty" in text_of(x) for x in term.ends)
