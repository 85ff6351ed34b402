"""The value of a tree at a point: exact where it is rational, and otherwise a ball that contains it.

`Undefined` is a fact about the point. `Unknown` only says that the precision did not suffice.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import TypeVar

from flint import arb, ctx, fmpq

from verify.maths.operators import OPERATORS
from verify.maths.printing import to_text
from verify.maths.reals import Rational, rational
from verify.maths.terms import ZERO, Apply, Constant, Expression, Number, Relation, Sign, Variable
from verify.maths.values import Unknown, Value, compare, sign_of, tidy

T = TypeVar("T")

Point = Mapping[str, Rational | Expression | arb]
"""A value is a rational, an expression without variables such as exp(-10^12), or a ball for all that it holds."""

PRECISIONS = (64, 256, 1024, 4096, 16384)
MAX_WORK = 30_000_000
"""Bits that one evaluation may produce in all, so that no input keeps it busy for long."""


class Undefined(ArithmeticError):
    """`part` is certainly undefined at the point, because `needs` is false there."""

    def __init__(self, part: Expression, needs: Relation) -> None:
        super().__init__(part, needs)
        self.part = part
        self.needs = needs

    def __str__(self) -> str:
        return f"{to_text(self.part)} is undefined unless {to_text(self.needs)}"


def refine(question: Callable[["Evaluator"], T], point: Point, precisions: tuple[int, ...] = PRECISIONS) -> T:
    return at_rising_precision(lambda: question(Evaluator(point)), precisions)


def at_rising_precision(question: Callable[[], T], precisions: tuple[int, ...] = PRECISIONS) -> T:
    """Ask until the answer is not `Unknown`."""
    for precision in precisions:
        try:
            with ctx.workprec(precision):
                return question()
        except Unknown:
            continue
    raise Unknown(f"a number is too large or too close to call, at the limit of {precisions[-1]:,} bits")


class Evaluator:
    """Values at one point, at the working precision. Both methods raise `Undefined` and `Unknown`."""

    def __init__(self, point: Point) -> None:
        self.point = point
        self._known: dict[Expression, Value] = {}
        self._work = 0

    def holds(self, relation: Relation) -> bool:
        left, right = self.value(relation.left), self.value(relation.right)
        if self._resolved(relation.left) == self._resolved(relation.right):
            return relation.sign in ("<=", ">=", "==")
        return compare(left, relation.sign, right)

    def value(self, node: Expression) -> Value:
        if node not in self._known:
            self._known[node] = self._tidy(self._compute(node))
        return self._known[node]

    def _tidy(self, value: Value) -> Value:
        self._work += value.height_bits() if isinstance(value, fmpq) else ctx.prec
        if self._work > MAX_WORK:
            raise Unknown
        return tidy(value)

    def _resolved(self, node: Expression) -> Expression:
        value = self.point[node.name] if isinstance(node, Variable) else node
        return value if isinstance(value, Constant | Apply) else node

    def _compute(self, node: Expression) -> Value:
        match node:
            case Number(value):
                return rational(value)
            case Constant(name):
                return arb.const_e() if name == "e" else arb.pi()
            case Variable(name):
                given = self.point[name]
                if isinstance(given, Expression):
                    return self.value(given)
                return given if isinstance(given, arb) else rational(given)
            case Apply(operator, arguments) if compute := OPERATORS[operator].value:
                values = [self.value(argument) for argument in arguments]
                self._check_domain(node, values)
                if (exact := self._exact(node)) is not None:
                    return exact
                return reduce(lambda a, b: self._tidy(compute(a, b)), values) if values[1:] else compute(*values)
        raise Unknown(f"{to_text(node):.80} has no value here")

    def _check_domain(self, node: Apply, values: list[Value]) -> None:
        row = OPERATORS[node.operator]
        for argument, value in zip(node.arguments, values, strict=True) if row.whole else ():
            self._integer(argument, value, node)
        need = _power_need(*values) if node.operator == "pow" else row.needs
        if need and not compare(values[need[0]], need[1], fmpq(0)):
            raise Undefined(node, Relation(node.arguments[need[0]], need[1], ZERO))

    def _integer(self, node: Expression, value: Value, part: Expression) -> int:
        if isinstance(value, fmpq) and value.q == 1:
            return int(value.p)
        if isinstance(value, arb) and value.contains_integer():
            raise Unknown
        raise Undefined(part, Relation(Apply("floor", (node,)), "==", node))

    def _exact(self, node: Apply) -> Value | None:
        """Where balls would blur a value that the form of the term gives."""
        match node.operator, *map(self._resolved, node.arguments[:2]):
            case "sub", left, right if left == right:
                return fmpq(0)
            case "log", Constant("e"):
                return fmpq(1)
            case "log", Apply("exp", (exponent,)):
                return self.value(exponent)
        return None


def _power_need(base: Value, exponent: Value) -> tuple[int, Sign] | None:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return (0, "!=") if exponent < 0 else None
    if sign_of(base) < 0 and isinstance(exponent, arb) and exponent.contains_integer():
        raise Unknown
    return 0, ">=" if (sign_of(exponent) if base == 0 else exponent) > 0 else ">"
