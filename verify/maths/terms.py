"""Typed maths after parsing. Nothing is simplified, so `T/T` keeps its domain."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Operator = Literal[
    "add", "sub", "mul", "div", "neg", "pow", "sqrt", "log", "log2", "exp", "min", "max", "abs", "ceil", "floor"
]


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Constant:
    name: Literal["e", "pi"]


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Apply:
    """`add`, `mul`, `min` and `max` take two or more arguments.

    `a^b` is defined if a > 0; if a = 0 and b >= 0 (with 0^0 = 1); and if a < 0 and b is an integer.
    """

    operator: Operator
    arguments: tuple["Expression", ...]


Expression = Number | Constant | Variable | Apply


@dataclass(frozen=True)
class Relation:
    left: Expression
    sign: Literal["<=", "<", ">=", ">", "==", "!="]
    right: Expression


@dataclass(frozen=True)
class Problem:
    """For all values of the variables that meet the conditions, every goal is defined and true.

    Definitions are already substituted into the conditions and goals. A condition that is undefined at a point
    is not met there. Where the conditions hold, every definition must be defined, used or not.
    """

    goals: tuple[Relation, ...]
    conditions: tuple[Relation, ...]
    definitions: tuple[tuple[str, Expression], ...]
    variables: tuple[str, ...]
    integers: frozenset[str]
