"""Ways to take terms apart and put them together that searches and readers share. The checker needs none."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeGuard, TypeVar

from verify.maths.terms import Apply, Binder, Entry, Expression, Relation, Sign, Variable
from verify.maths.walking import body_at, children, for_all, parts, variables_of

T = TypeVar("T")

FLIPPED: dict[Sign, Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def flipped(relation: Relation) -> Relation:
    return Relation(relation.right, FLIPPED[relation.sign], relation.left)


def ordered_sides(relation: Relation) -> tuple[Expression, Expression]:
    """The smaller and then the larger. For an equation, the right side comes first."""
    return (relation.left, relation.right) if relation.sign[0] == "<" else (relation.right, relation.left)


def is_strict(relation: Relation) -> bool:
    """Whether it fails where its sides are equal."""
    return relation.sign in ("<", ">", "!=")


def signed_addends(term: Expression, sign: int = 1) -> list[tuple[int, Expression]]:
    """Through all sums, differences and negations, with nothing simplified."""
    match term:
        case Apply("add", operands):
            return [each for x in operands for each in signed_addends(x, sign)]
        case Apply("sub", (left, right)):
            return [*signed_addends(left, sign), *signed_addends(right, -sign)]
        case Apply("neg", (operand,)):
            return signed_addends(operand, -sign)
    return [(sign, term)]


def is_vector(point: Expression) -> TypeGuard[Binder]:
    """Whether it is written by its coordinates."""
    return isinstance(point, Binder) and point.operator == "vector"


def coordinate(point: Expression, index: Expression) -> Expression:
    return body_at(point, index) if is_vector(point) else point


def all_names(*terms: Expression) -> list[str]:
    """Of variables and families, bound indices included, from left to right."""
    return [part.name for part in parts(*terms) if isinstance(part, Variable | Entry)]


def has_infinite_range(*terms: Expression) -> bool:
    return any(isinstance(part, Binder) and len(part.ends) == 1 for part in parts(*terms))


def quantified(proposition: Expression) -> tuple[tuple[Binder, ...], Expression]:
    """The quantifiers around it, and what they enclose."""
    binders: list[Binder] = []
    while isinstance(proposition, Binder):
        binders, proposition = [*binders, proposition], proposition.body
    return tuple(binders), proposition


def innermost(proposition: Expression) -> Expression:
    return quantified(proposition)[1]


def throughout(proposition: Expression, binders: Sequence[Binder]) -> Expression:
    """That it holds wherever the indices that it uses go."""
    for binder in reversed(binders):
        if binder.index in variables_of(proposition):
            proposition = for_all(binder, proposition)
    return proposition


@lru_cache(maxsize=20_000)
def free_names(term: Expression) -> frozenset[str]:
    """Its free variables and its families."""
    below = frozenset[str]().union(*map(free_names, children(term)))
    if isinstance(term, Binder):
        return below - {term.index} | frozenset(variables_of(*term.ends))
    return below | {term.name} if isinstance(term, Variable | Entry) else below


def occurrences(
    term: Expression, around: tuple[Binder, ...] = ()
) -> Iterator[tuple[Variable | Entry, tuple[Binder, ...]]]:
    """Each entry and free variable, with the binders around it."""
    if isinstance(term, Entry) or (isinstance(term, Variable) and all(x.index != term.name for x in around)):
        yield term, around
    for position, child in enumerate(children(term)):
        inside = isinstance(term, Binder) and position >= len(term.ends)
        yield from occurrences(child, (*around, term) if isinstance(term, Binder) and inside else around)


def linked(items: Iterable[T], names_of: Callable[[T], Iterable[Hashable]], start: Iterable[Hashable]) -> list[T]:
    """Those that have one of the names, and then those that share a name with them, and so on."""
    reached, left, found = set(start), {each: names_of(each) for each in items}, list[T]()
    while more := [each for each, names in left.items() if not reached.isdisjoint(names)]:
        reached.update(*map(left.pop, more))
        found += more
    return found


def closure(needs: dict[str, set[str]]) -> dict[str, set[str]]:
    """Adds to each name's needs those of the names that it needs, and so on."""
    for middle, further in needs.items():
        for each in needs.values():
            if middle in each:
                each |= further
    return needs
