"""Values of a variable at which something happens: a condition turns tight, a divisor vanishes, a minimum switches."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise
from typing import Literal

from verify.maths.operators import OPERATORS
from verify.maths.terms import (
    ONE,
    ZERO,
    Apply,
    Constant,
    Expression,
    Number,
    Problem,
    Relation,
    Sign,
    Variable,
)
from verify.maths.walking import parts, substitute, variables_of
from verify.prover.counterexamples.programs import Program, Values, round_down
from verify.prover.inverting import solve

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


def lone_variables(condition: Relation) -> list[str]:
    return [side.name for side in (condition.left, condition.right) if isinstance(side, Variable)]
