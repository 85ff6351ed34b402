"""What a link is tried under: instances of facts, guesses, and definitions that are put in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from verify.manuscript.links.dependence import coordinate, with_own_coordinates
from verify.manuscript.links.matching import Values, match
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.terms import (
    is_index_letter,
    is_unknown,
    name_of,
    with_values,
)
from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, map_children, negate, variables_of

MAX_UNFOLDINGS = 6


@dataclass(frozen=True, eq=False)
class Given:
    """A condition of the claim, or a definition that is put into it."""

    term: Expression
    fact: Fact | None = None
    """None for a guess."""
    provided: tuple[Expression, ...] = ()
    """What the fact asks of this instance, and the document was not seen to state."""

    @property
    def defines(self) -> bool:
        return self.fact is not None and self.fact.kind == "definition"

    @property
    def is_stated(self) -> bool:
        return self.fact is not None and not (self.fact.borrowed or self.fact.unmet or self.provided)


def applied(body: Expression, values: Values) -> Expression:
    """A definition at these arguments. In that of f(x), x[i] is an entry of the argument."""
    wholes = {f"{x}#": value for x, value in values.items() if not is_index_letter(x) or x not in variables_of(body)}

    def marked(node: Expression) -> Expression:
        node = map_children(marked, node)
        return Entry(f"{node.name}#", node.indices) if isinstance(node, Entry) and f"{node.name}#" in wholes else node

    def resolved(node: Expression) -> Expression:
        node = map_children(resolved, node)
        if not isinstance(node, Entry) or (whole := wholes.get(node.name)) is None:
            return node
        if isinstance(whole, Variable | Entry):
            return Entry(whole.name, (*children(whole), *node.indices))
        return coordinate(whole, node.indices)

    return resolved(with_values(marked(body), values))


def unfolded(term: Expression, definitions: Sequence[Given]) -> Expression:
    return _unfolded(term, tuple(definitions), 0)


@lru_cache(maxsize=20_000)
def _unfolded(term: Expression, definitions: tuple[Given, ...], depth: int) -> Expression:
    for given in definitions if is_unknown(term) and depth < MAX_UNFOLDINGS else ():
        assert given.fact and isinstance(given.term, Relation)
        if name_of(given.term.left) == name_of(term):
            values = match(given.term.left, term, given.fact.generic)
            if values is not None:
                inner = {name: _unfolded(value, definitions, depth) for name, value in values.items()}
                rest = tuple(each for each in definitions if each is not given)
                return _unfolded(applied(given.term.right, inner), rest, depth + 1)
    if isinstance(term, Binder):
        # One that is about a particular i says nothing under a sum over i.
        definitions = tuple(x for x in definitions if x.fact and not x.fact.fixes(term.index))
    if isinstance(term, Apply) and term.operator in ("call", "grad"):
        return Apply(
            term.operator, (term.arguments[0], *(_unfolded(x, definitions, depth) for x in term.arguments[1:]))
        )
    found = map_children(lambda child: _unfolded(child, definitions, depth), term) if definitions else term
    match found:
        case Relation(Apply("ind", (Relation() as event,)), ">" | "<=" as sign, Number(0)) if found != term:
            return event if sign == ">" else negate(event)
    return with_own_coordinates(found) if isinstance(found, Binder) and found != term else found
