"""Terms that depend on a point x without having x as a part: its coordinates, and texts or names with its letter."""

import re
from collections.abc import Iterator, Sequence

from verify.manuscript.links.terms import (
    EVENT,
    is_index_letter,
    is_parameter,
    is_size,
    name_of,
    occurrences,
    opaque,
    quantities,
    set_of,
    text_of,
    unknowns,
)
from verify.maths.terms import Apply, Binder, Entry, Expression, Variable
from verify.maths.walking import map_children, parts, variables_of

_ROUNDS = frozenset("tsknTKN") | {"tau"}
_OWN_WORDS = re.compile(r"^the .*|(?<![\\\w])[a-z-]{2,}(?= )")
"""Such as "size of". In the text of a document's formula, only a command or a hole has a space after it."""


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


def _hides_in_text(term: Expression, name: str) -> bool:
    """Has it this letter in the text of an opaque term, where no value can be put in?"""
    texts = (_OWN_WORDS.sub("", text_of(x)) for x in parts(term))
    letters = (x.lstrip("\\") for text in texts for x in re.findall(r"\\[A-Za-z]+|[A-Za-z]", text))
    return not is_index_letter(name) and name.split("_")[0] in letters


def _hides_in_name(term: Expression, name: str) -> bool:
    """As P(A), w⁺, f'(x) and f* do. Beside a point x, the names x' and x* are other points."""
    derived = (EVENT + name, f"{name}_plus", f"{name}_minus")
    if any(name_of(x) in derived or (isinstance(x, Apply) and name_of(x) == f"{name}_prime") for x in parts(term)):
        return True
    found = [x for x, _ in unknowns(term)]
    return Variable(name) not in found and any(name_of(x).startswith(f"{name}_") for x in found)


def hides_parameter(body: Expression, name: str) -> bool:
    """Then a definition says nothing at other values. One that leaves it out, as f_θ(x) = <w, x> does, hides it too."""
    found = [x for x, _ in unknowns(body)]
    is_constant = all(is_index_letter(name) and (is_parameter(x) or is_size(x)) for x in found)
    is_shown = name in (*variables_of(body), *map(name_of, found))
    return not (is_constant or is_shown) or _hides_in_text(body, name) or _hides_in_name(body, name)


def hides(term: Expression, name: str) -> bool:
    """Would it still depend on this variable after a value is put in?"""
    return _hides_in_text(term, name) or _hides_in_name(term, name) or bool(_coordinates(term, name))
