"""What must be shown for a term to have a value."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from verify.maths.operators import OPERATORS, is_scalar_operation
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Symbol, Variable
from verify.maths.walking import always_integer, children, for_all, fresh_name, negate, range_at, variables_of

Demands = Callable[[Expression], list[Expression]]


def partial_operations(term: Expression) -> Iterator[Apply]:
    """The outermost scalar operations that may be undefined. What is inside a sum or the like does not count."""
    match term:
        case Apply("div", (rest, Number(value))) if value:
            yield from partial_operations(rest)
        case Apply("pow", (rest, Number(value))) if value.denominator == 1 and value >= 0:
            yield from partial_operations(rest)
        case Apply(operator) if is_scalar_operation(term) and (operator == "pow" or OPERATORS[operator].needs):
            yield term
        case _ if is_scalar_operation(term):
            yield from (each for child in children(term) for each in partial_operations(child))


def scalar_definedness(term: Expression) -> list[Expression]:
    """That its scalar operations are defined, with every sum and the like standing for some number."""
    if isinstance(term, Binder) and term.operator == "all":
        return [for_all(term, each) for each in scalar_definedness(term.body)]
    operations = tuple(dict.fromkeys(partial_operations(term)))
    return [Apply("defined", operations)] if operations else []


def integrality(term: Expression) -> Relation:
    return Relation(Apply("floor", (term,)), "==", term)


def nonempty(binder: Binder) -> Relation:
    if not binder.where:
        return Relation(Apply("ceil", binder.ends[:1]), "<=", binder.ends[1])
    count: Expression = ONE
    for condition in reversed(binder.where):
        count = Apply("if", (condition, count, ZERO))
    return Relation(Binder("sum", binder.index, binder.ends, count), ">", ZERO)


def inner_definedness(term: Expression, symbols: Mapping[str, Symbol]) -> list[Expression]:
    """With `scalar_definedness`, all that it takes for the term to be defined. Inner parts come first."""

    def demands(node: Expression) -> list[Expression]:
        match node:
            case Entry(name, indices):
                symbol = symbols[name]
                return _exists(indices[symbol.random :], symbol.shape)
            case Apply("grad" | "proj", (_, Binder("vector", _, (_, size)), index)):
                return _exists([index], [size])
            case Binder("max" | "min"):
                return [nonempty(node)]
            case Binder("sum", _, (_,)) | Binder("E"):
                return [Apply("finite", (node,))]
            case Apply("inverse", (Binder("vector", _, (_, size)) as matrix, *place)):
                return [Relation(Apply("det", (matrix,)), "!=", ZERO), *_exists(place, [size, size])]
            case Apply(operator, arguments) if OPERATORS[operator].whole:
                return [*map(integrality, arguments), Relation(arguments[0], ">=", ZERO)]
        return []

    found = dict.fromkeys(_throughout(term, demands, scalar_definedness))
    return [each for each in found if not _by_its_form(each, integer_names(symbols), [])]


def _exists(indices: Sequence[Expression], shape: Sequence[Expression]) -> list[Expression]:
    """That the indices are integers, and that the last ones are coordinates in the shape."""
    found: list[Expression] = list(map(integrality, indices))
    for index, size in zip(indices[::-1], shape[::-1], strict=False):
        found += [Relation(index, ">=", ONE), Relation(index, "<=", size)]
    return found


def integer_names(symbols: Mapping[str, Symbol]) -> frozenset[str]:
    """As `always_integer` takes them."""
    return frozenset(name + "[]" * bool(symbol.indices) for name, symbol in symbols.items() if symbol.kind == "integer")


def _by_its_form(demand: Expression, integers: frozenset[str], ranges: list[Expression]) -> bool:
    match demand:
        case Binder(_, index, ends, body):
            here = [*ranges, *range_at(demand, Variable(index))] if index not in variables_of(*ends, *ranges) else []
            return _by_its_form(body, integers | {index} if ends else integers - {index}, here)
        case Relation(_, _, right) if demand == integrality(right):
            return always_integer(right, integers)
    return demand in (*ranges, Relation(ONE, ">=", ONE))


def finite_expectations(*terms: Expression) -> list[Expression]:
    def demands(node: Expression) -> list[Expression]:
        return [Apply("finite", (node,))] if isinstance(node, Binder) and node.operator == "E" else []

    return [each for term in terms for each in _throughout(term, demands, lambda _: [])]


def _throughout(term: Expression, demands: Demands, of_child: Demands) -> list[Expression]:
    """The demands of every part, each under the ranges and branches that lead to it."""

    def below(child: Expression) -> list[Expression]:
        return _throughout(child, demands, of_child) + ([] if is_scalar_operation(term) else of_child(child))

    match term:
        case Binder(_, _, ends, body, where):
            found = [each for end in ends for each in below(end)]
            # The body of a conditional expectation must be defined at every outcome.
            for count, child in enumerate((*where, body)):
                reach = replace(term, where=where[: 0 if term.operator == "E" else count])
                inside = (
                    _throughout(child, demands, of_child) if child is body and term.operator == "all" else below(child)
                )
                found += [for_all(reach, each) for each in inside]
        case Apply("if", (Relation() as condition, then, otherwise)):
            # An implication is written as a range of one index, which nothing uses, with a condition.
            found = below(condition)
            for guard, branch in ((condition, then), (negate(condition), otherwise)):
                for each in below(branch):
                    found.append(Binder("all", fresh_name("k", variables_of(term, each)), (ONE, ONE), each, (guard,)))
        case _:
            found = [each for child in children(term) for each in below(child)]
    return found + demands(term)
