"""Undoes the operations around an unknown, one at a time. Searches for counterexamples keep to terms as written."""

from fractions import Fraction

from verify.maths.terms import ONE, ZERO, Apply, Expression, Number, Operator
from verify.maths.walking import variables_of

TWO = Number(Fraction(2))
_MAX_SOLUTIONS = 4


def solve(left: Expression, right: Expression, name: str) -> list[Expression]:
    """Candidates for where the sides are equal, if the variable occurs once or they are linear in it."""
    if name not in variables_of(left, right):
        return []
    if name in variables_of(right):
        left, right = (Apply("sub", (left, right)), ZERO) if name in variables_of(left) else (right, left)
    targets = [right]
    while isinstance(left, Apply):
        places = [index for index, argument in enumerate(left.arguments) if name in variables_of(argument)]
        if len(places) > 1:
            line = _as_line(left, name)
            return [_apply("div", _apply("sub", target, line[1]), line[0]) for target in targets] if line else []
        targets = [undone for target in targets for undone in preimages(left, places[0], target)][:_MAX_SOLUTIONS]
        left = left.arguments[places[0]]
    return targets


def preimages(node: Apply, place: int, target: Expression) -> list[Expression]:
    """What the argument at `place` can be if the node equals `target`. Of two roots, the positive one is first."""
    others = node.arguments[:place] + node.arguments[place + 1 :]
    match node.operator, place:
        case "add", _:
            return [_apply("sub", target, _apply("add", *others))]
        case "mul", _:
            return [_apply("div", target, _apply("mul", *others))]
        case "sub", _:
            return [_apply("sub", others[0], target) if place else _apply("add", target, others[0])]
        case "div", _:
            return [_apply("div", others[0], target) if place else _apply("mul", target, others[0])]
        case "pow", 0:
            root = _apply("sqrt", target) if others[0] == TWO else _apply("pow", target, _reciprocal(others[0]))
            even = isinstance(others[0], Number) and others[0].value % 2 == 0
            return [root, _apply("neg", root)] if even else [root]
        case "pow", _:
            return [_apply("div", _apply("log", target), _apply("log", others[0]))]
        case "neg", _:
            return [_apply("neg", target)]
        case "abs", _:
            return [target, _apply("neg", target)]
        case "sqrt", _:
            return [_apply("pow", target, TWO)]
        case "log", _:
            return [_apply("exp", target)]
        case "log2", _:
            return [_apply("pow", TWO, target)]
        case "exp", _:
            return [_apply("log", target)]
    return [target]


def _reciprocal(term: Expression) -> Expression:
    return Number(1 / term.value) if isinstance(term, Number) and term.value else Apply("div", (ONE, term))


def _apply(operator: Operator, *arguments: Expression) -> Expression:
    """Without idle terms, since a solution may end up in a witness."""
    if operator in ("add", "sub") and arguments[-1] == ZERO and len(arguments) == 2:
        return arguments[0]
    if operator in ("add", "sub") and arguments[0] == ZERO and len(arguments) == 2:
        return arguments[1] if operator == "add" else Apply("neg", arguments[1:])
    if operator in ("sqrt", "neg", "div") and arguments[0] == ZERO:
        return ZERO
    return arguments[0] if operator in ("add", "mul") and len(arguments) == 1 else Apply(operator, arguments)


def _as_line(node: Expression, name: str) -> tuple[Expression, Expression] | None:
    """Slope and intercept, if the node is plainly linear in the variable."""
    if name not in variables_of(node):
        return ZERO, node
    if not isinstance(node, Apply):
        return ONE, ZERO
    lines = [line for argument in node.arguments if (line := _as_line(argument, name))]
    varying = [index for index, argument in enumerate(node.arguments) if name in variables_of(argument)]
    if len(lines) < len(node.arguments):
        return None
    slopes, intercepts = zip(*lines, strict=True)
    if node.operator in ("add", "sub", "neg"):
        return Apply(node.operator, slopes), Apply(node.operator, intercepts)
    if (node.operator == "mul" and len(varying) == 1) or (node.operator == "div" and varying == [0]):
        scaled = tuple(slopes[index] if index in varying else each for index, each in enumerate(intercepts))
        return Apply(node.operator, scaled), Apply(node.operator, intercepts)
    return None
