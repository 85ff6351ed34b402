"""Reads format 1's typed maths. Frozen: a text that release 0.1.0 accepted gives the terms that it gave then.

That release also refused what had two readings. Nothing here does, so this is no reader for what people type.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from verify.claims.errors import BadInput
from verify.maths.terms import Apply, Constant, Expression, Number, Relation, Variable
from verify.maths.walking import parts, variables_of
from verify.migration.tokens import Token, is_latex, names_in, tokenize

_MAX_TERMS = 100_000
_MAX_WRITTEN_EXPONENT = 10_000
_ONE, _E, _INFINITY = Number(Fraction(1)), Constant("e"), Variable("∞")
_BRACKET_FUNCTIONS = {"|": "abs", "⌈": "ceil", "⌊": "floor"}
_DIRECTIONS = {"<": "up", "<=": "up", ">": "down", ">=": "down"}
_FACTOR_STARTS = ("NUMBER", "NAME", "SET", "OPEN", "FUNCTION", "CALL", "FRAC", "SQRT")


class Clauses(NamedTuple):
    """What one text says."""

    relations: list[Relation]
    """One for each link of a chain."""
    definitions: set[Relation]
    """Those that were typed as `name = expression`."""
    integers: set[str]


class _Interval(NamedTuple):
    opener: str
    ends: list[Expression]
    closer: str


_Operand = Expression | _Interval
_Side = list[_Operand]
"""Several, as in `K, T >= 2`."""


def read_expression(text: str, known: Collection[str] = ()) -> Expression:
    parser = _Parser(text, known)
    expression = parser.sum()
    parser.expect("")
    return expression


def read_clauses(texts: Iterable[str], known: Collection[str]) -> Iterator[Clauses]:
    """Each text is read only when its turn comes, so `known` may grow in between."""
    size = 0
    for text in texts:
        clauses = Clauses([], set(), set())
        for left, sign, right in _links(_Parser(text, known)):
            for relation in _relations(left, sign, right):
                clauses.relations.append(relation)
                size += sum(1 for _ in parts(relation))
            if sign == "=" and isinstance(left, Variable):
                clauses.definitions.add(clauses.relations[-1])
            if sign == "in" and isinstance(left, Variable) and right == Variable("Z"):
                clauses.integers.add(left.name)
            # Lists multiply: `a, b <= x, y` is four relations.
            if (size := size + 1) > _MAX_TERMS:
                raise BadInput(f"written out, this has more than {_MAX_TERMS:,} terms")
        yield clauses


def _links(parser: "_Parser") -> Iterator[tuple[_Operand, str, _Operand]]:
    for sides, signs in parser.clauses():
        for index, sign in enumerate(signs):
            rights = sides[index + 1]
            if index + 1 < len(signs) and len(rights) > 1 and not _shares_bounds(sides, signs, index):
                rights, sides[index + 1] = rights[:1], rights[1:]
            yield from ((left, sign, right) for left, right in product(sides[index], rights))


def _shares_bounds(sides: list[_Side], signs: list[str], index: int) -> bool:
    """Is this `0 < p, q < 1`, as opposed to `K >= 2, T >= 1`?"""
    ends = (sides[index][-1], sides[index + 2][0])
    return (
        _DIRECTIONS.get(signs[index], "") == _DIRECTIONS.get(signs[index + 1])
        and all(isinstance(each, Variable) for each in sides[index + 1])
        and not any(isinstance(end, _Interval) or variables_of(end) for end in ends)
    )


def _relations(left: _Operand, sign: Any, right: _Operand) -> Iterator[Relation]:
    if isinstance(left, _Interval):
        raise BadInput("an interval belongs after `in`")
    if sign == "in" and isinstance(right, _Interval) and len(right.ends) == 2:
        if right.ends[0] != _negative(_INFINITY):
            yield Relation(right.ends[0], "<" if right.opener == "(" else "<=", left)
        if right.ends[1] != _INFINITY:
            yield Relation(left, "<" if right.closer == ")" else "<=", right.ends[1])
    elif sign != "in" and not isinstance(right, _Interval):
        yield Relation(left, "==" if sign == "=" else sign, right)
    elif sign != "in" or right not in (Variable("Z"), Variable("R")):
        raise BadInput("`in` takes an interval, Z or R")


class _Parser:
    def __init__(self, text: str, known: Collection[str]) -> None:
        self.tokens = [*tokenize(text, {*known, *names_in([text])} if is_latex(text) else ()), Token()]
        self.at = 0
        self.closer: dict[int, int] = {}
        self.lists: set[int] = set()
        """Where the brackets open that hold a comma."""
        unclosed = []
        for index, token in enumerate(self.tokens):
            if token.kind == "OPEN":
                unclosed.append(index)
            elif unclosed and token.kind == "CLOSE":
                self.closer[unclosed.pop()] = index
            elif unclosed and token.kind == "COMMA":
                self.lists.add(unclosed[-1])
        if unclosed:
            raise BadInput("a bracket is never closed")

    @property
    def next(self) -> Token:
        return self.tokens[self.at]

    def take(self, kind: str) -> Token | None:
        return self.expect(kind) if self.tokens[self.at].kind == kind else None

    def expect(self, kind: str) -> Token:
        if (token := self.tokens[self.at]).kind != kind:
            raise BadInput(f"syntax error at {token.value or 'the end'}")
        self.at += 1
        return token

    def clauses(self) -> Iterator[tuple[list[_Side], list[str]]]:
        while True:
            sides, signs = [self._side()], [self.expect("RELATION").value]
            sides.append(self._side())
            while sign := self.take("RELATION"):
                signs.append(sign.value)
                sides.append(self._side())
            yield sides, signs
            if not self.take("AND"):
                break
        self.expect("")

    def _side(self) -> _Side:
        side: _Side = []
        while not side or self.take("COMMA"):
            if self.at in self.lists:
                side.append(_Interval(self.next.value, self._bracket(), self.tokens[self.at - 1].value))
            else:
                side.append(self.sum())
        return side

    def sum(self) -> Expression:
        terms = [self._term()]
        while sign := self.take("SIGN"):
            if sign.value == "+":
                terms.append(self._term())
            else:
                terms = [_apply("sub", _joined("add", terms), self._term())]
        return _joined("add", terms)

    def _minus(self) -> bool:
        minus = False
        while sign := self.take("SIGN"):
            minus ^= sign.value == "-"
        return minus

    def _term(self) -> Expression:
        minus, factors = self._minus(), [self._factor()]
        while self.next.kind in (*_FACTOR_STARTS, "TIMES"):
            bracketed, operator = self.tokens[self.at - 1].kind == "CLOSE", self.take("TIMES")
            factor = _negative(self._factor()) if self._minus() else self._factor()
            if not operator or operator.value == "*":
                factors.append(factor)
            elif not bracketed and factors[-1] in (_apply("log", _ONE), _apply("log2", _ONE)):
                factors[-1] = _apply(factors[-1].operator, _quotient(_ONE, factor))  # type: ignore[union-attr]
            else:
                factors = [_quotient(_joined("mul", factors), factor)]
        return _negative(_joined("mul", factors)) if minus else _joined("mul", factors)

    def _factor(self) -> Expression:
        """A power, or a function that its bracket does not follow at once, as in `log_2^3 (x)` and `ln 4nT`."""
        if not (function := self.take("FUNCTION")):
            return self._raised(self._atom())
        base = self._atom() if self.take("UNDER") else None
        exponent, bracketed = self._exponent(), self._at_bracket(self.at)
        if bracketed:
            arguments = self._arguments()
        else:
            after_number, factors = self.next.kind == "NUMBER", [self._factor()]
            while after_number and self.next.kind == "NAME":
                factors.append(self._factor())
            arguments = [_joined("mul", factors)]
        value = _power(_call(function.value, arguments + ([] if base is None else [base])), exponent)
        return self._raised(value) if bracketed else value

    def _raised(self, base: Expression) -> Expression:
        return _power(base, self._exponent())

    def _exponent(self) -> Expression | None:
        if not self.take("CARET"):
            return None
        return _negative(self._raised(self._atom())) if self._minus() else self._raised(self._atom())

    def _atom(self) -> Expression:
        if number := self.take("NUMBER"):
            return _number(number.value)
        if name := self.take("NAME") or self.take("SET"):
            return {"e": _E, "pi": Constant("pi")}.get(name.value) or Variable(name.value)
        if function := self.take("CALL"):
            return _call(function.value, self._arguments())
        if self.take("FRAC"):
            return _quotient(self._atom(), self._atom())
        if self.take("SQRT"):
            degree = self._atom() if self.next.value == "[" else None
            return _call("sqrt", [self._atom()]) if degree is None else _power(self._atom(), _quotient(_ONE, degree))
        if self.at in self.lists:
            raise BadInput("a comma belongs in min(a, b) or max(a, b)")
        operator, inside = _BRACKET_FUNCTIONS.get(self.next.value), self._bracket()
        return _call(operator, inside) if operator else inside[0]

    def _at_bracket(self, index: int) -> bool:
        return self.tokens[index].kind == "OPEN" and self.tokens[index].value not in _BRACKET_FUNCTIONS

    def _arguments(self) -> list[Expression]:
        r"""The braces of `\max{(a, b)}` only group."""
        start = self.at
        if self.next.value == "{" and self._at_bracket(start + 1) and self.closer[start + 1] + 1 == self.closer[start]:
            self.expect("OPEN")
            arguments = self._arguments()
            self.expect("CLOSE")
            return arguments
        return self._bracket()

    def _bracket(self) -> list[Expression]:
        self.expect("OPEN")
        inside = [self.sum()]
        while self.take("COMMA"):
            inside.append(self.sum())
        self.expect("CLOSE")
        return inside


def _apply(operator: Any, *arguments: Expression) -> Expression:
    return Apply(operator, arguments)


def _joined(operator: str, operands: Sequence[Expression]) -> Expression:
    return operands[0] if len(operands) == 1 else _apply(operator, *operands)


def _negative(value: Expression) -> Expression:
    return Number(-value.value) if isinstance(value, Number) else _apply("neg", value)


def _quotient(top: Expression, bottom: Expression) -> Expression:
    """A fraction of two integers is one number."""
    integers = [side.value for side in (top, bottom) if isinstance(side, Number) and side.value.denominator == 1]
    return Number(integers[0] / integers[1]) if len(integers) == 2 and integers[1] else _apply("div", top, bottom)


def _power(base: Expression, exponent: Expression | None) -> Expression:
    if exponent is None:
        return base
    return _apply("exp", exponent) if base == _E else _apply("pow", base, exponent)


def _number(digits: str) -> Expression:
    mantissa, _, exponent = digits.lower().partition("e")
    value, shift = Fraction(Decimal(mantissa)), Fraction(Decimal(exponent or 0))
    if abs(shift) <= _MAX_WRITTEN_EXPONENT:
        return Number(value * Fraction(10) ** shift.numerator)
    return _apply("mul", Number(value), _power(Number(Fraction(10)), Number(shift)))


def _call(name: str, arguments: list[Expression]) -> Expression:
    match name, arguments:
        case (("min" | "max"), [_, _, *_]) | (("sqrt" | "log" | "log2" | "exp" | "abs" | "ceil" | "floor"), [_]):
            return _apply(name, *arguments)
        case "log", [argument, Number(base)] if base == 2:
            return _apply("log2", argument)
        case "log", [argument, Constant("e")]:
            return _apply("log", argument)
        case "log", [argument, other]:
            return _apply("div", _apply("log", argument), _apply("log", other))
        case "log10", [argument]:
            return _call("log", [argument, Number(Fraction(10))])
        case "log1p", [argument]:
            return _apply("log", _apply("add", _ONE, argument))
        case "expm1", [argument]:
            return _apply("sub", _apply("exp", argument), _ONE)
        case "cbrt", [argument]:
            return _power(argument, Number(Fraction(1, 3)))
        case "pow", [argument, exponent]:
            return _power(argument, exponent)
    raise BadInput(f"{name} does not take {len(arguments)} arguments")
