"""Which names are vectors: those that stand in a norm or an inner product, or are added to one that does."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from verify.manuscript.links.terms import (
    NORMS,
    Context,
    is_parameter,
    is_unknown,
    occurrences,
    opaque,
    text_of,
    unknowns,
)
from verify.maths.terms import ONE, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, map_children, parts, variables_of

Head = tuple[str, int]
DIMENSION = opaque("the dimension")
COORDINATE = Variable("j_prime_prime")


class Space(NamedTuple):
    vectors: frozenset[Head]
    dimension: Expression
    written: frozenset[Head]
    """The vectors whose coordinates the document writes."""
    points: frozenset[str] = frozenset()
    """The names that need not be integers, whatever their letters."""
    drawn: tuple[str, ...] = ()
    """Those that are random, whatever their letters."""


def space_of(terms: Sequence[Expression], kinds: Sequence[tuple[str, str]] = ()) -> Space:
    """The first term is the link. One dimension serves for all its vectors."""
    vectors = _vector_heads(terms, kinds)
    found = [each for term in terms for each in occurrences(term)]
    own = {head(part) for part, _ in occurrences(terms[0])}
    summed = [
        binder.ends[1]
        for part, around in found
        if _vector_of(part) in vectors
        for binder in around
        if Variable(binder.index) == children(part)[-1] and binder.ends[:-1] == (ONE,) and binder.operator == "sum"
    ]
    declared = {
        children(part.arguments[1])[0]
        for part, _ in found
        if isinstance(part, Apply) and part.operator == "in" and head(part.arguments[0]) in own
        if getattr(part.arguments[1], "operator", "") == "reals"
    }
    points = frozenset((*_fractional(terms), *(name for name, kind in kinds if kind == "point")))
    has_matrices = any(text_of(x).startswith("matrix") for x, _ in occurrences(terms[0]))
    written = vectors & {_vector_of(part) for part, _ in found if not has_matrices}
    # Vectors of different lengths are filled up with zeros, to a length of which nothing is known.
    dimensions = [*declared] * (len(declared) == 1) if declared else summed
    return Space(vectors, next((x for x in dimensions if isinstance(x, Variable)), DIMENSION), written, points)


def counters(terms: Sequence[Expression]) -> Collection[str]:
    """The names in their indices and at the ends of their sums."""
    holders = (x for x in parts(*terms) if isinstance(x, Entry | Binder))
    return variables_of(*(y for x in holders for y in (x.ends if isinstance(x, Binder) else x.indices)))


def _may_be_a_fraction(term: Expression) -> bool:
    if isinstance(term, Number):
        return term.value.denominator > 1
    operator = term.operator if isinstance(term, Apply) else ""
    is_inherited = operator in ("add", "sub", "mul", "pow", "max", "min")
    return operator in ("div", "log", "log2", "sqrt", "exp", "dot", "E", "P", *NORMS) or (
        is_inherited and any(map(_may_be_a_fraction, children(term)))
    )


def _fractional(terms: Sequence[Expression]) -> Iterator[str]:
    """The names that are at most 1. If they count nothing, also a quotient, and a t with a sign, as in a tail bound."""
    counts = counters(terms)
    for term in terms[1:]:
        match term:
            case Relation(Variable(name), "<" | "<=", Number(1)):
                yield name
            case Relation(Variable("t"), ">" | ">=", Number(0)) if "t" not in counts:
                yield "t"
            case Relation(Variable(name), "==", value) if name not in counts and _may_be_a_fraction(value):
                yield name


def _vector_of(entry: Expression) -> Head | None:
    """The one of which it may be a coordinate."""
    if isinstance(entry, Entry) and not {*variables_of(entry.indices[-1])} & {"t", "s", "T", COORDINATE.name}:
        return entry.name, len(entry.indices) - 1
    return None


def in_coordinates(term: Expression, space: Space) -> Expression:
    """With inner products as sums if the document writes their coordinates, so that definitions of those apply."""
    if not space.written:
        return term
    term = map_children(lambda child: in_coordinates(child, space), term)
    if isinstance(term, Apply) and term.operator == "dot":
        found = [base for x in term.arguments for base in bases(x, space.vectors)]
        if all(head(x) in space.vectors for x in found) and any(head(x) in space.written for x in found):
            index = Variable(next(x for x in ("i", "j", "k", COORDINATE.name) if x not in variables_of(term)))

            def at(node: Expression) -> Expression:
                if isinstance(node, Variable | Entry):
                    return Entry(node.name, (*children(node), index)) if node in found else node
                return map_children(at, node) if not is_unknown(node) else node

            return Binder("sum", index.name, (ONE, space.dimension), Apply("mul", tuple(map(at, term.arguments))))
    return term


def head(term: Expression) -> Head | None:
    return (term.name, len(children(term))) if isinstance(term, Variable | Entry) else None


def _vector_heads(terms: Sequence[Expression], kinds: Sequence[tuple[str, str]] = ()) -> frozenset[Head]:
    everything = [part for term in terms for part, _ in occurrences(term)]
    told = {name for name, kind in kinds if kind == "vector"}
    found = {each for part in everything if (each := head(part)) and each[0] in told}
    for _ in range(3):
        for part in everything:
            match part:
                case Apply("dot" | "norm" | "norm1" | "maxnorm", operands) | Apply("proj", (_, *operands)):
                    pass
                case Apply("in", (member, Apply("reals"))):
                    operands = [member]
                case Relation(left, "==", right) if is_vector(left, found) or is_vector(right, found):
                    operands = [left, right]
                case _:
                    continue
            found |= {each for x in operands for base in bases(x, found) if (each := head(base))}
    numbers = {name for name, kind in kinds if kind in ("real", "integer")}
    return frozenset(x for x in found if x[0] not in numbers) - {*_used_as_numbers(terms[0])}


def _used_as_numbers(link: Expression) -> Iterator[Head | None]:
    """Whatever the same letter is elsewhere."""
    for part, _ in occurrences(link):
        match part:
            case Apply("log" | "exp" | "sqrt", operands):
                yield from (head(x) for x in bases(operands[0], ()))
            case Apply("add" | "sub", operands) if any(isinstance(x, Number) and x.value for x in operands):
                yield from map(head, operands)


def is_vector(term: Expression, vectors: Collection[Head]) -> bool:
    match term:
        case Apply("add" | "sub" | "neg" | "mul", operands):
            return any(is_vector(x, vectors) for x in operands)
        case Apply("div" | "E", (first, *_)) | Binder("sum", _, _, first):
            return is_vector(first, vectors)
        case Apply(operator):
            return operator in ("grad", "proj")
    return head(term) in vectors


def vector_factor(factors: Sequence[Expression], vectors: Collection[Head]) -> int | None:
    """Its place, if all the others are plainly numbers."""

    def is_number(term: Expression) -> bool:
        if is_vector(term, vectors):
            return False
        if isinstance(term, Apply) and term.operator in ("dot", "ind", "sqrt", *NORMS):
            return True
        return is_parameter(term) if is_unknown(term) else all(map(is_number, children(term)))

    others = [place for place, factor in enumerate(factors) if not is_number(factor)]
    return others[0] if len(others) == 1 else None


def bases(term: Expression, vectors: Collection[Head]) -> Iterator[Expression]:
    """The vectors of which it is a linear combination."""
    match term:
        case Apply("add" | "sub" | "neg", operands):
            for each in operands:
                yield from bases(each, vectors)
        case Apply("mul", factors) if (place := vector_factor(factors, vectors)) is not None:
            yield from bases(factors[place], vectors)
        case Apply("div", (first, _)) | Binder("sum", _, _, first):
            yield from bases(first, vectors)
        case _:
            yield term


def coordinates_of(term: Expression, space: Space) -> Iterator[tuple[Expression, Context]]:
    """The general coordinate of each vector in it."""
    every = Binder("all", COORDINATE.name, (ONE, space.dimension), ONE)
    for part, context in unknowns(term):
        if isinstance(part, Variable | Entry) and head(part) in space.vectors:
            yield Entry(part.name, (*children(part), Variable(every.index))), (*context, every)
