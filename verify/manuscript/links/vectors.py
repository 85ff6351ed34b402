"""Which names are vectors: those that stand in a norm or an inner product, or are added to one that does."""

from collections.abc import Collection, Iterator, Sequence

from verify.manuscript.links.terms import NORMS, Context, is_parameter, is_unknown, occurrences, opaque, unknowns
from verify.maths.terms import ONE, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children

Head = tuple[str, int]
DIMENSION = opaque("the dimension")


def head(term: Expression) -> Head | None:
    return (term.name, len(children(term))) if isinstance(term, Variable | Entry) else None


def vector_heads(terms: Sequence[Expression], kinds: Sequence[tuple[str, str]] = ()) -> frozenset[Head]:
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
    return frozenset(x for x in found if x[0] not in numbers)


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


def coordinates_of(term: Expression, vectors: Collection[Head]) -> Iterator[tuple[Expression, Context]]:
    """The general coordinate of each vector in it."""
    every = Binder("all", "j_prime_prime", (ONE, DIMENSION), ONE)
    for part, context in unknowns(term):
        if isinstance(part, Variable | Entry) and head(part) in vectors:
            yield Entry(part.name, (*children(part), Variable(every.index))), (*context, every)
