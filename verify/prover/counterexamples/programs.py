"""Trees as flat lists of ball operations: quick, of unlimited range, and aware of their own rounding error."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from flint import arb, ctx

from verify.maths.operators import OPERATORS
from verify.maths.reals import ball
from verify.maths.terms import Apply, Constant, Expression, Number, Variable
from verify.maths.values import Unknown

Values = Mapping[str, arb]

_FUNCTIONS: dict[str, Callable[..., Any]] = {name: row.value for name, row in OPERATORS.items() if row.value}
# The table's powers are for arguments that are known to be in their domain.
_FUNCTIONS |= {"pow": operator.pow, "sqrt": arb.sqrt}
_NO_OPERAND = -1
_MAX_DIGITS = 8000


class Program:
    """Computes several expressions at once, at the working precision. What is undefined comes out as not finite."""

    def __init__(self, expressions: Sequence[Expression]) -> None:
        self._slots: dict[object, int] = {}
        self._steps: list[tuple[int, Callable[..., arb], int, int]] = []
        self._outputs = [self._compile(expression) for expression in expressions]
        self._inputs = [(slot, leaf.name) for leaf, slot in self._slots.items() if isinstance(leaf, Variable)]
        self._memory: dict[int, list[arb]] = {}

    def __call__(self, values: Values) -> list[arb]:
        memory = self._memory.get(ctx.prec) or self._memory.setdefault(ctx.prec, list(map(_start, self._slots)))
        for slot, name in self._inputs:
            memory[slot] = values[name]
        for slot, function, first, second in self._steps:
            memory[slot] = function(memory[first]) if second < 0 else function(memory[first], memory[second])
        return [memory[slot] for slot in self._outputs]

    def _compile(self, node: Expression) -> int:
        if not isinstance(node, Apply):
            return self._slots.setdefault(node, len(self._slots))
        operands = [self._compile(argument) for argument in node.arguments]
        if node.operator == "pow" and (count := _small_count(node.arguments[1])):
            # Products are quicker than powers, and stay finite on a ball that holds zero.
            return reduce(lambda first, second: self._step(operator.mul, first, second), operands[:1] * count)
        if len(operands) == 1:
            return self._step(_FUNCTIONS[node.operator], operands[0], _NO_OPERAND)
        return reduce(lambda first, second: self._step(_FUNCTIONS[node.operator], first, second), operands)

    def _step(self, function: Callable[..., arb], first: int, second: int) -> int:
        key = (function, first, second)
        if key not in self._slots:
            self._slots[key] = len(self._slots)
            self._steps.append((self._slots[key], *key))
        return self._slots[key]


def _small_count(exponent: Expression) -> int:
    return int(exponent.value) if isinstance(exponent, Number) and exponent.value in range(1, 9) else 0


def _start(content: object) -> arb:
    if isinstance(content, Constant):
        return arb.const_e() if content.name == "e" else arb.pi()
    return ball(content.value if isinstance(content, Number) else 0)


def round_down(value: arb) -> int:
    """Of the ball's middle."""
    whole = value.mid().floor().unique_fmpz() if abs(value) < arb(10) ** _MAX_DIGITS else None
    if whole is None:
        raise Unknown
    return int(whole)


def may_hold(sign: str, left: arb, right: arb) -> bool:
    """A tie that rounding hides passes, unless the relation is strict: points on a boundary are wanted."""
    if sign in ("<", ">", "!="):
        return bool((sign != ">" and left < right) or (sign != "<" and left > right))
    broken = (sign != ">=" and left > right) or (sign != "<=" and left < right)
    return not broken and left.is_finite() and right.is_finite()
