"""Terms that depend on a point x without having x as a part: its coordinates, and opaque texts with its letter."""

import re
from collections.abc import Collection, Iterator, Sequence

from verify.manuscript.links.terms import is_index_letter, occurrences, opaque, quantities, set_of, text_of
from verify.maths.terms import Apply, Binder, Entry, Expression, Variable
from verify.maths.walking import map_children, parts, variables_of

_ROUNDS = frozenset("tsknTKN") | {"tau"}


def coordinate(point: Expression, indices: Sequence[Expression]) -> Expression:
    return opaque(f"#0_{','.join(f'#{n + 1}' for n in range(len(indices)))}", point, *indices)


def _coordinates(term: Expression, name: str) -> set[Expression]:
    """Beside x itself, x[t] is another point, and so is the x[1] of f(x[1])."""
    entries = [x for x, _ in occurrences(term) if isinstance(x, Entry) and x.name == name and not is_index_letter(name)]
    if name not in variables_of(term):
        return {*entries}
    others = (x for x in entries if _ROUNDS.isdisjoint(variables_of(*x.indices)))
    return {x for x in others if variables_of(x) or x in _scalars(term)}


def _scalars(term: Expression) -> Iterator[Expression]:
    """Its quantities and those of its sums and expectations, but not those that are indices, arguments or vectors."""
    for each in quantities(term):
        yield each
        if isinstance(each, Binder):
            yield from _scalars(each.body)
        elif isinstance(each, Apply) and each.operator in ("E", "P", "ind"):
            yield from _scalars(each.arguments[0])


def with_own_coordinates(binder: Binder) -> Binder:
    """Under a supremum or a sum over points x, x[i] changes with x."""
    own = _coordinates(binder.body, binder.index) if not binder.ends or set_of(binder) else ()

    def changed(term: Expression) -> Expression:
        if isinstance(term, Entry) and term in own:
            return coordinate(Variable(term.name), term.indices)
        return map_children(changed, term)

    if not own:
        return binder
    return Binder(binder.operator, binder.index, binder.ends, changed(binder.body), tuple(map(changed, binder.where)))


def hides_in_text(term: Expression, names: Collection[str]) -> bool:
    """Has it one of these letters in the text of an opaque term, where no value can be put in?"""
    letters = (re.findall(r"\\[A-Za-z]+|[A-Za-z]", text_of(x)) for x in parts(term) if "\\" in text_of(x))
    return any(letter.lstrip("\\") in names and not is_index_letter(letter) for each in letters for letter in each)


def hides(term: Expression, name: str) -> bool:
    """Would it still depend on this variable after a value is put in?"""
    return hides_in_text(term, {name}) or bool(_coordinates(term, name))
