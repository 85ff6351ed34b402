"""Questions about a tree, and substitution."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from typing import assert_never

from verify.claims.errors import BadInput
from verify.maths.terms import (
    Apply,
    Binder,
    Constant,
    Entry,
    Expression,
    Lambda,
    Number,
    Operator,
    Relation,
    Sign,
    Variable,
)

MAX_DEPTH = 150
MAX_SIZE = 50_000
_TOO_DEEP = f"operations are nested more deeply than the limit of {MAX_DEPTH}"
_OPPOSITE: dict[Sign, Sign] = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}

Values = Mapping[str, Expression | Lambda]


def children(node: Expression) -> tuple[Expression, ...]:
    match node:
        case Number() | Constant() | Variable():
            return ()
        case Apply(_, below) | Entry(_, below):
            return below
        case Relation(left, _, right):
            return left, right
        case Binder(_, _, ends, body, where):
            return *ends, body, *where
    assert_never(node)


def map_children(change: Callable[[Expression], Expression], node: Expression) -> Expression:
    """It takes no care of bound indices."""
    match node:
        case Number() | Constant() | Variable():
            return node
        case Apply(operator, below):
            return Apply(operator, tuple(map(change, below)))
        case Entry(name, below):
            return Entry(name, tuple(map(change, below)))
        case Relation(left, sign, right):
            return Relation(change(left), sign, change(right))
        case Binder(kind, index, ends, body, where):
            return Binder(kind, index, tuple(map(change, ends)), change(body), tuple(map(change, where)))
    assert_never(node)


def parts(*roots: Expression) -> Iterator[Expression]:
    """Every subexpression but relations, from left to right. One that is shared, such as a definition, comes once."""
    seen: set[int] = set()
    stack = list(reversed(roots))
    while stack:
        if id(node := stack.pop()) not in seen:
            seen.add(id(node))
            stack += reversed(children(node))
            if not isinstance(node, Relation):
                yield node


def variables_of(*roots: Expression) -> tuple[str, ...]:
    """The free ones, in order of first appearance."""
    return tuple(dict.fromkeys(name for root in roots for name in _free(root)))


@lru_cache(maxsize=4_000)
def _free(node: Expression | Lambda) -> tuple[str, ...]:
    if isinstance(node, Lambda):
        return tuple(name for name in _free(node.body) if name not in node.parameters)
    if isinstance(node, Binder):
        return (*variables_of(*node.ends), *(x for x in variables_of(node.body, *node.where) if x != node.index))
    return (node.name,) if isinstance(node, Variable) else variables_of(*children(node))


def fresh_name(stem: str, taken: Collection[str]) -> str:
    return next(name for number in count() if (name := f"{stem}_{number}" if number else stem) not in taken)


def substitute(node: Expression, values: Values) -> Expression:
    """All at once, renaming any index that would capture a variable.

    A `Lambda` takes a name's indices and then its arguments. Indices that are left over pick a coordinate.
    """
    if isinstance(node, Binder):
        inner = dict(values)
        # The index hides a number of its name, but no family.
        if not (isinstance(hidden := inner.get(node.index), Lambda) and hidden.parameters):
            inner.pop(node.index, None)
        brought = {name for value in inner.values() for name in _free(value)}
        index, below = node.index, [node.body, *node.where]
        if index in brought:
            index = fresh_name(index, {*brought, *inner, *variables_of(*below)})
            below = [substitute(each, {node.index: Variable(index)}) for each in below]
        body, *where = (substitute(each, inner) for each in below)
        return Binder(node.operator, index, tuple(substitute(end, values) for end in node.ends), body, tuple(where))
    name, indices, arguments = head_of(node)
    value = values.get(name)
    if isinstance(value, Lambda):
        spare = len(indices + arguments) - len(value.parameters)
        if spare == 0 or (spare > 0 and not arguments):
            actual = [substitute(each, values) for each in indices + arguments]
            put = dict(zip(value.parameters, actual, strict=False))
            body = substitute(value.body, put) if put else value.body
            return Apply("entry", (body, *actual[-spare:])) if spare else body
    elif isinstance(node, Variable) and value is not None:
        return value
    return map_children(lambda child: substitute(child, values), node)


def head_of(node: Expression) -> tuple[str, tuple[Expression, ...], tuple[Expression, ...]]:
    """The name, indices and arguments of a term such as `f[t](x)`. The name is empty for other terms."""
    if isinstance(node, Apply) and node.operator == "call":
        name, indices, earlier = head_of(node.arguments[0])
        return "" if earlier else name, indices, node.arguments[1:]
    return (node.name, children(node), ()) if isinstance(node, Variable | Entry) else ("", (), ())


def substitute_in(relation: Relation, values: Values) -> Relation:
    return Relation(substitute(relation.left, values), relation.sign, substitute(relation.right, values))


def body_at(binder: Binder, place: Expression) -> Expression:
    return substitute(binder.body, {binder.index: place})


def range_at(binder: Binder, place: Expression) -> list[Expression]:
    """What must hold of an integer, or an outcome, for the binder to reach it."""
    signs: tuple[Sign, Sign] = (">=", "<=")
    bounds = [Relation(place, sign, end) for sign, end in zip(signs, binder.ends, strict=False)]
    return [*bounds, *(substitute(condition, {binder.index: place}) for condition in binder.where)]


def joined(operator: Operator, operands: Sequence[Expression]) -> Expression:
    return operands[0] if len(operands) == 1 else Apply(operator, tuple(operands))


def conjuncts(proposition: Expression) -> list[Expression]:
    if isinstance(proposition, Apply) and proposition.operator == "and":
        return [each for part in proposition.arguments for each in conjuncts(part)]
    if isinstance(proposition, Binder):
        return [for_all(proposition, each) for each in conjuncts(proposition.body)]
    return [proposition]


def for_all(binder: Binder, proposition: Expression) -> Binder:
    """That it holds wherever the binder's index goes."""
    return Binder("all", binder.index, binder.ends, proposition, binder.where)


def negate(relation: Relation) -> Relation:
    """True exactly where the relation is defined and false."""
    return Relation(relation.left, _OPPOSITE[relation.sign], relation.right)


def always_integer(node: Expression, integers: Collection[str] = ()) -> bool:
    """Is it an integer wherever it is defined, by its form alone? `integers` lists a family as `a[]`."""
    match node:
        case Number(value):
            return value.denominator == 1
        case Variable(name):
            return name in integers
        case Entry(name):
            return f"{name}[]" in integers
        case Apply("ceil" | "floor" | "factorial" | "binom", _):
            return True
        case Apply("add" | "sub" | "mul" | "neg" | "min" | "max" | "abs", arguments) | Apply("if", (_, *arguments)):
            return all(always_integer(argument, integers) for argument in arguments)
        case Apply("pow", (base, exponent)):
            return always_integer(base, integers) and always_integer(exponent, integers) and _nonnegative(exponent)
        case Binder("sum" | "prod" | "max" | "min", index, (_, _), body):
            return always_integer(body, {*integers, index})
    return False


def _nonnegative(node: Expression) -> bool:
    if isinstance(node, Apply):
        return node.operator == "abs" or (
            node.operator in ("add", "mul", "pow") and all(map(_nonnegative, node.arguments))
        )
    return isinstance(node, Number) and node.value >= 0


def check_size(*roots: Expression, size: int = 0) -> int:
    """The number of terms, added to `size`."""
    stack = [(root, int(not isinstance(root, Relation))) for root in roots]
    while stack:
        node, depth = stack.pop()
        size += bool(depth)
        if depth > MAX_DEPTH:
            raise BadInput(_TOO_DEEP)
        if size > MAX_SIZE:
            raise BadInput(f"written out, this has more than the limit of {MAX_SIZE:,} terms")
        stack += [(child, depth + 1) for child in children(node)]
    return size


@contextmanager
def depth_limit() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
