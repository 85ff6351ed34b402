"""Values of a variable at which something happens: a condition turns tight, a divisor vanishes, a minimum switches."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise
from typing import Literal

from verify.maths.operators import OPERATORS
from verify.maths.terms import Apply, Constant, Expression, Number, Operator, Problem, Relation, Sign, Variable
from verify.maths.walking import parts, substitute, variables_of
from verify.prover.counterexamples.programs import Program, Values, round_down

ZERO, ONE, TWO = (Number(Fraction(value)) for value in range(3))
_MAX_SOLUTIONS = 4
_MAX_FEATURES = 40


@dataclass(frozen=True, eq=False)
class CriticalValue:
    """An expression in the other variables."""

    value: Expression
    role: Literal["lower", "upper", "equal", "edge", "feature"]
    """An edge is a bound whose direction is not known."""
    attained: bool = True

    @cached_property
    def program(self) -> Program:
        return Program([self.value])

    @cached_property
    def needs(self) -> frozenset[str]:
        return frozenset(variables_of(self.value))


ORIGIN = CriticalValue(ZERO, "edge")


class Jump:
    """The places along one variable at which the argument of a ceiling or a floor is an integer."""

    _LEVEL = Variable("the level")

    def __init__(self, argument: Expression, name: str) -> None:
        self.needs = frozenset(variables_of(argument))
        self.places = solve(argument, self._LEVEL, name)
        self._argument = Program([argument])

    def near(self, values: Values, step: int, attained: bool) -> CriticalValue | None:
        """At the integer below the present value of the argument, or `step` further."""
        [argument] = self._argument(values)
        if not abs(argument) < 1e30:
            return None
        level = Number(Fraction(round_down(argument) + step))
        return CriticalValue(substitute(self.places[0], {self._LEVEL.name: level}), "feature", attained)


def jumps_of(name: str, problem: Problem) -> list[Jump]:
    everything = parts(*problem.goals, *problem.conditions)
    rounded = [
        part.arguments[0] for part in everything if isinstance(part, Apply) and part.operator in ("ceil", "floor")
    ]
    return [jump for argument in rounded[:_MAX_FEATURES] if (jump := Jump(argument, name)).places]


def bounds_on(name: str, problem: Problem) -> Iterator[CriticalValue]:
    for condition in problem.conditions:
        attained = condition.sign in ("<=", ">=", "==")
        for solution in solve(condition.left, condition.right, name):
            if condition.sign == "==":
                yield CriticalValue(solution, "equal")
            elif condition.sign != "!=" and Variable(name) in (condition.left, condition.right):
                below = (condition.left == Variable(name)) == (condition.sign in ("<", "<="))
                yield CriticalValue(solution, "upper" if below else "lower", attained)
            else:
                yield CriticalValue(solution, "edge", attained)


def features_of(problem: Problem) -> dict[str, list[CriticalValue]]:
    common = [CriticalValue(value, "feature") for value in (ONE, Constant("e"))]
    others = {name: CriticalValue(Variable(name), "feature") for name in problem.variables}
    features = {
        name: common + [critical for other, critical in others.items() if other != name] for name in problem.variables
    }
    for left, right in islice(dict.fromkeys(_turning_points(problem)), _MAX_FEATURES):
        for name in variables_of(left, right)[:_MAX_FEATURES]:
            features[name] += [CriticalValue(value, "feature") for value in solve(left, right, name)]
    return features


def _turning_points(problem: Problem) -> Iterator[tuple[Expression, Expression]]:
    yield from ((goal.left, goal.right) for goal in problem.goals)
    for part in parts(*problem.goals, *(definition for _, definition in problem.definitions)):
        match part:
            case Apply("min" | "max", arguments):
                yield from pairwise(arguments)
            case Apply(name, arguments) if (needs := OPERATORS[name].needs) or name in ("abs", "pow"):
                inner = arguments[needs[0] if needs else 0]
                factors = inner.arguments if isinstance(inner, Apply) and inner.operator == "mul" else (inner,)
                yield from ((factor, ZERO) for factor in factors if isinstance(factor, Apply))


def domain_of(problem: Problem) -> dict[Relation, Apply]:
    """Relations without which a part of a goal or definition is undefined, where those are not plain bounds."""
    found: dict[Relation, Apply] = {}
    for part in parts(*problem.goals, *(definition for _, definition in problem.definitions)):
        if isinstance(part, Apply) and (needs := _needs(part)):
            inner, sign = part.arguments[needs[0]], needs[1]
            for side in _factors(inner) if sign == "!=" else [inner] * isinstance(inner, Apply):
                found.setdefault(Relation(side, sign, ZERO), part)
    return found


def _needs(node: Apply) -> tuple[int, Sign] | None:
    """As in the table of operators, and also for a power with a numerical exponent."""
    match node:
        case Apply("pow", (_, Number(exponent))) if exponent.denominator > 1:
            return 0, ">=" if exponent > 0 else ">"
        case Apply("pow", (_, Number(exponent))) if exponent < 0:
            return 0, "!="
    return OPERATORS[node.operator].needs


def _factors(node: Expression) -> Iterator[Expression]:
    """Where one of these is zero, so is the node, if it is defined. Unlike a square, they tend to change sign there."""
    match node:
        case Apply("mul" | "abs" | "neg" | "sqrt", arguments):
            yield from (factor for argument in arguments for factor in _factors(argument))
        case Apply("pow", (base, Number(exponent))) if exponent > 0:
            yield from _factors(base)
        case Apply():
            yield node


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
        targets = [undone for target in targets for undone in _undo(left, places[0], target)][:_MAX_SOLUTIONS]
        left = left.arguments[places[0]]
    return targets


def lone_variables(condition: Relation) -> list[str]:
    return [side.name for side in (condition.left, condition.right) if isinstance(side, Variable)]


def _apply(operator: Operator, *arguments: Expression) -> Expression:
    """Without idle terms, since a solution may end up in a witness."""
    if operator in ("add", "sub") and arguments[-1] == ZERO and len(arguments) == 2:
        return arguments[0]
    if operator in ("add", "sub") and arguments[0] == ZERO and len(arguments) == 2:
        return arguments[1] if operator == "add" else Apply("neg", arguments[1:])
    if operator in ("sqrt", "neg", "div") and arguments[0] == ZERO:
        return ZERO
    return arguments[0] if operator in ("add", "mul") and len(arguments) == 1 else Apply(operator, arguments)


def _undo(node: Apply, place: int, target: Expression) -> list[Expression]:
    """What the argument at `place` can be if the node equals `target`."""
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
            root = _apply("sqrt", target) if others[0] == TWO else _apply("pow", target, _apply("div", ONE, others[0]))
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
