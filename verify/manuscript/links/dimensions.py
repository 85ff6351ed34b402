"""One dimension serves for all the vectors of a link. A proof that uses it has to know that each has it."""

from collections.abc import Sequence

from verify.manuscript.links.terms import NORMS, occurrences
from verify.manuscript.links.vectors import DIMENSION, Space, bases, head, is_vector
from verify.maths.terms import Apply, Entry, Expression, Relation, Variable
from verify.maths.walking import children, parts, variables_of
from verify.syntax.arithmetic import apply, operands


def likely_dimension(link: Expression, facts: Sequence[Expression], space: Space) -> Apply | None:
    """That a vector has d entries, if the link compares two kinds of norm and d is the only size in it."""
    norms = _norms(link)
    sizes = [x for x in variables_of(link) if x in ("d", "n", "K", "N")]
    vectors = [x for norm in norms for x in bases(norm.arguments[0], space.vectors) if head(x)]
    is_declared = not {*map(head, vectors)}.isdisjoint(head(x) for x, _ in _declarations(facts))
    if is_declared or space.dimension != DIMENSION or len({x.operator for x in norms}) < 2 or len(sizes) != 1:
        return None
    return _of_length(vectors[0], Variable(sizes[0])) if vectors else None


def undeclared(link: Expression, facts: Sequence[Expression], space: Space) -> list[Expression]:
    """That each vector in its norms has the dimension, unless it is added to or multiplied with one that has."""
    found = [each for term in (link, *facts) for each in occurrences(term)]
    known = {_family(x) for x, size in _declarations(facts) if size == space.dimension}
    known |= {
        (x.name, len(x.indices) - 1)
        for x, around in found
        if isinstance(x, Entry)
        and any(y.ends[1:] == (space.dimension,) and Variable(y.index) == x.indices[-1] for y in around)
    }
    groups = [{_family(y) for each in _alike(x, space) for y in bases(each, space.vectors)} for x, _ in found]
    asked: list[Expression] = []
    for vector in (next(bases(x.arguments[0], space.vectors)) for x in _norms(link)):
        while joined := [x for x in groups if x & known and x - known]:
            known = known.union(*joined)
        if _family(vector) not in known:
            known.add(_family(vector))
            asked.append(_of_length(vector, space.dimension))
    return asked


def _alike(term: Expression, space: Space) -> Sequence[Expression]:
    """The vectors that it needs to have one length."""
    if isinstance(term, Relation):
        return children(term) if any(is_vector(x, space.vectors) for x in children(term)) else ()
    return [term, children(term)[1]] if operands(term, "grad", "proj")[1:] else operands(term, "dot", *NORMS)


def _family(vector: Expression) -> object:
    return head(vector) or vector


def _norms(term: Expression) -> list[Apply]:
    return [x for x, _ in occurrences(term) if isinstance(x, Apply) and x.operator in NORMS]


def _declarations(facts: Sequence[Expression]) -> list[tuple[Expression, Expression]]:
    members = (each for x in parts(*facts) if (each := operands(x, "in")))
    return [(vector, size) for vector, space in members for size in operands(space, "reals")]


def _of_length(vector: Expression, size: Expression) -> Apply:
    return apply("in", vector, apply("reals", size))
