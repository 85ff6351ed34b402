"""The value of a tree at a point: exact where it is rational, and otherwise a ball that contains it.

`Undefined` is a fact about the point. `Unknown` only says that the precision did not suffice.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import TypeVar

from flint import arb, ctx, fmpq, fmpz

from verify.maths.printing import to_text
from verify.maths.reals import Rational, rational
from verify.maths.terms import Apply, Constant, Expression, Number, Relation, Variable

T = TypeVar("T")

Value = fmpq | arb
Point = Mapping[str, Rational | Expression | arb]
"""A value is a rational, an expression without variables such as exp(-10^12), or a ball for all that it holds."""

PRECISIONS = (64, 256, 1024, 4096, 16384)
MAX_EXACT_BITS = 100_000
"""A longer rational is carried on as a ball."""
MAX_WORK = 30_000_000
"""Bits that one evaluation may produce in all, so that no input keeps it busy for long."""

_ZERO = Number(Fraction(0))


class Undefined(ArithmeticError):
    """`part` is certainly undefined at the point, because `needs` is false there."""

    def __init__(self, part: Apply, needs: Relation) -> None:
        super().__init__(part, needs)
        self.part = part
        self.needs = needs

    def __str__(self) -> str:
        return f"{to_text(self.part)} is undefined unless {to_text(self.needs)}"


class Unknown(ArithmeticError):
    """The precision cannot tell, or a number is too large even for a ball."""


def evaluate(expression: Expression, point: Point | None = None, bits: int | None = 53) -> Value:
    """Exact, or a ball with `bits` good bits if the highest precision gives that many."""

    def accurate(evaluator: Evaluator) -> Value:
        value = evaluator.value(expression)
        if bits and isinstance(value, arb) and value.rel_accuracy_bits() < bits and ctx.prec < PRECISIONS[-1]:
            raise Unknown
        return value

    return refine(accurate, point or {})


def holds(relation: Relation, point: Point | None = None, precisions: tuple[int, ...] = PRECISIONS) -> bool | None:
    """True or False if that is certain, and otherwise None. Raises `Undefined`."""
    try:
        return refine(lambda evaluator: evaluator.holds(relation), point or {}, precisions)
    except Unknown:
        return None


def refine(question: Callable[["Evaluator"], T], point: Point, precisions: tuple[int, ...] = PRECISIONS) -> T:
    """Ask at rising precision, until the answer is not `Unknown`."""
    for precision in precisions:
        try:
            with ctx.workprec(precision):
                return question(Evaluator(point))
        except Unknown:
            continue
    raise Unknown(f"a number is too large or too close to call, at the limit of {precisions[-1]:,} bits")


def sign_of(value: Value) -> int:
    # On balls a comparison is True only if it is certain, so each answer has its own test.
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise Unknown


def _compare(left: Value, sign: str, right: Value) -> bool:
    gap = left - right
    true, false = {
        "<=": (gap <= 0, gap > 0),
        "<": (gap < 0, gap >= 0),
        ">=": (gap >= 0, gap < 0),
        ">": (gap > 0, gap <= 0),
        "==": (gap == 0, gap < 0 or gap > 0),
        "!=": (gap < 0 or gap > 0, gap == 0),
    }[sign]
    if not (true or false):
        raise Unknown
    return bool(true)


class Evaluator:
    """Values at one point, at the working precision. Both methods raise `Undefined` and `Unknown`."""

    def __init__(self, point: Point) -> None:
        self.point = point
        self._known: dict[int, tuple[Expression, Value]] = {}
        self._work = 0

    def holds(self, relation: Relation) -> bool:
        left, right = self.value(relation.left), self.value(relation.right)
        if self._resolved(relation.left) == self._resolved(relation.right):
            return relation.sign in ("<=", ">=", "==")
        return _compare(left, relation.sign, right)

    def value(self, node: Expression) -> Value:
        if id(node) not in self._known:
            self._known[id(node)] = node, self._tidy(self._compute(node))
        return self._known[id(node)][1]

    def _tidy(self, value: Value) -> Value:
        self._work += value.height_bits() if isinstance(value, fmpq) else ctx.prec
        if self._work > MAX_WORK:
            raise Unknown
        return _tidy(value)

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
        values = [self.value(argument) for argument in node.arguments]
        first = values[0]
        match node.operator:
            case "add":
                return reduce(lambda total, term: self._tidy(total + term), values)
            case "sub":
                same = self._resolved(node.arguments[0]) == self._resolved(node.arguments[1])
                return fmpq(0) if same else first - values[1]
            case "mul":
                return reduce(lambda total, factor: self._tidy(total * factor), values)
            case "div":
                self._require(node, 1, "!=")
                return first / values[1]
            case "neg":
                return -first
            case "abs":
                return abs(first) if isinstance(first, arb) else max(first, -first)
            case "min":
                return reduce(_smaller, values)
            case "max":
                return -reduce(_smaller, [-value for value in values])
            case "floor":
                return _floor(first)
            case "ceil":
                return -_floor(-first)
            case "exp":
                return arb(first).exp()
            case "sqrt":
                self._require(node, 0, ">=")
                return _power(first, fmpq(1, 2))
            case "log" | "log2":
                self._require(node, 0, ">")
                return self._log(node.arguments[0]) if node.operator == "log" else _log2(first)
            case "pow":
                return self._power(node, first, values[1])

    def _require(self, node: Apply, index: int, sign: str) -> None:
        if not _compare(self.value(node.arguments[index]), sign, fmpq(0)):
            raise Undefined(node, Relation(node.arguments[index], sign, _ZERO))  # type: ignore[arg-type]

    def _log(self, argument: Expression) -> Value:
        match self._resolved(argument):
            case Constant("e"):
                return fmpq(1)
            case Apply("exp", (exponent,)):
                return self.value(exponent)
        return arb(self.value(argument)).log()

    def _power(self, node: Apply, base: Value, exponent: Value) -> Value:
        if isinstance(exponent, fmpq) and exponent.q == 1:
            if exponent < 0:
                self._require(node, 0, "!=")
            return _power(base, exponent)
        side = sign_of(base)
        if side == 0 and sign_of(exponent) > 0:
            return fmpq(0)
        if side < 0 and isinstance(exponent, arb) and exponent.contains_integer():
            raise Unknown
        self._require(node, 0, ">=" if exponent > 0 else ">")
        return _power(base, exponent)


def _tidy(value: Value) -> Value:
    if isinstance(value, fmpq):
        return value if value.height_bits() <= MAX_EXACT_BITS else arb(value)
    if not value.is_finite():
        raise Unknown
    if value.is_exact():
        mantissa, exponent = value.man_exp()
        if abs(exponent) <= MAX_EXACT_BITS // 2:
            return fmpq(mantissa) * fmpq(2) ** int(exponent)
    return value


def _smaller(first: Value, second: Value) -> Value:
    gap = first - second
    return first if gap <= 0 else second if gap >= 0 else arb(first).min(arb(second))


def _floor(value: Value) -> Value:
    return fmpq(value.floor()) if isinstance(value, fmpq) else value.floor()


def _log2(value: Value) -> Value:
    if isinstance(value, fmpq):
        exponent = value.p.bit_length() - value.q.bit_length()
        if value == fmpq(2) ** exponent:
            return fmpq(exponent)
    return arb(value).log() / arb.const_log2()


def _power(base: Value, exponent: Value) -> Value:
    """For a power that is defined."""
    if isinstance(exponent, arb):
        return (arb(base).log() * exponent).exp()
    if exponent == 0:
        return fmpq(1)
    if isinstance(base, fmpq):
        if base == 0 or base == 1:
            return base
        if exponent.q <= base.height_bits() and base.height_bits() * abs(exponent) <= MAX_EXACT_BITS:
            root = base if exponent.q == 1 else fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
            if root ** int(exponent.q) == base:
                return root ** int(exponent.p)
    if exponent == fmpq(1, 2):
        return arb(base).sqrt()
    if exponent.q == 1 and not base > 0:
        return _signed_power(arb(base), exponent.p)
    return (arb(base).log() * exponent).exp()


def _signed_power(base: arb, exponent: fmpz) -> arb:
    if base < 0:
        size = ((-base).log() * exponent).exp()
        return -size if exponent % 2 else size
    # The ball holds zero, so the exponent is positive.
    largest = (base.abs_upper().log() * exponent).exp().upper()
    return largest.union(-largest if exponent % 2 else arb(0))
