"""Questions about a tree, and substitution."""

from collections.abc import Collection, Iterator, Mapping

from verify.maths.terms import Apply, Expression, Number, Problem, Relation, Variable


def parts(*roots: Expression | Relation) -> Iterator[Expression]:
    """Every subexpression, from left to right. One that is shared, such as a definition, comes once."""
    seen: set[int] = set()
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        if isinstance(node, Relation):
            stack += [node.right, node.left]
        elif id(node) not in seen:
            seen.add(id(node))
            yield node
            if isinstance(node, Apply):
                stack += reversed(node.arguments)


def variables_of(*roots: Expression | Relation) -> tuple[str, ...]:
    """In order of first appearance."""
    return tuple(dict.fromkeys(node.name for node in parts(*roots) if isinstance(node, Variable)))


def substitute(node: Expression, values: Mapping[str, Expression]) -> Expression:
    if isinstance(node, Variable):
        return values.get(node.name, node)
    if isinstance(node, Apply):
        return Apply(node.operator, tuple(substitute(argument, values) for argument in node.arguments))
    return node


def substitute_in(relation: Relation, values: Mapping[str, Expression]) -> Relation:
    return Relation(substitute(relation.left, values), relation.sign, substitute(relation.right, values))


def abbreviate(node: Expression, problem: Problem) -> Expression:
    """With the problem's definitions written as their names again."""
    if not isinstance(node, Apply):
        return node
    name = next((name for name, value in problem.definitions if value == node), None)
    return Variable(name) if name else Apply(node.operator, tuple(abbreviate(each, problem) for each in node.arguments))


def negate(relation: Relation) -> Relation:
    """True exactly where the relation is defined and false."""
    opposite: dict[str, Relation] = {
        "<=": Relation(relation.left, ">", relation.right),
        "<": Relation(relation.left, ">=", relation.right),
        ">=": Relation(relation.left, "<", relation.right),
        ">": Relation(relation.left, "<=", relation.right),
        "==": Relation(relation.left, "!=", relation.right),
        "!=": Relation(relation.left, "==", relation.right),
    }
    return opposite[relation.sign]


def always_integer(node: Expression, integers: Collection[str] = ()) -> bool:
    """Is it an integer wherever it is defined, by its form alone?"""
    match node:
        case Number(value):
            return value.denominator == 1
        case Variable(name):
            return name in integers
        case Apply("ceil" | "floor", _):
            return True
        case Apply("add" | "sub" | "mul" | "neg" | "min" | "max" | "abs", arguments):
            return all(always_integer(argument, integers) for argument in arguments)
        case Apply("pow", (base, exponent)):
            return always_integer(base, integers) and _natural(exponent)
    return False


def _natural(node: Expression) -> bool:
    match node:
        case Number(value):
            return value.denominator == 1 and value >= 0
        case Apply("add" | "mul" | "pow", arguments):
            return all(_natural(argument) for argument in arguments)
    return False
