"""The strict grammar, in which certificates store maths. It reads what `printing` writes, and guesses nothing."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any, get_args

from verify.claims.errors import BadInput
from verify.maths.operators import BINDERS, OPERATORS, is_proposition
from verify.maths.printing import MAX_WRITTEN_EXPONENT, to_text
from verify.maths.terms import (
    Apply,
    Binder,
    Constant,
    Definition,
    Entry,
    Expression,
    Number,
    Operator,
    Relation,
    Sign,
    Variable,
)
from verify.maths.walking import check_size, depth_limit, joined

MAX_LENGTH = 1_000_000
NAME = re.compile(r"(?!(?:for|if|in|and|or|inf|e|pi)$)[A-Za-z][A-Za-z0-9]*(?:_(?:[A-Za-z0-9]+|\{[\w+,-]+\}))*", re.A)
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?(?:e(-?[0-9]{1,6}))?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{NAME.pattern}|[a-z]+|[<>=!]=|\.\.|[^ ]", re.A)


@lru_cache(maxsize=4_000)
def parse_given(text: str) -> Expression | Definition:
    """A term, a proposition, or a definition `head = term`."""
    if len(text) > MAX_LENGTH:
        raise BadInput(f"maths may have at most {MAX_LENGTH:,} characters")
    parser = _Parser(text)
    with depth_limit():
        terms = parser.listed(parser.formula, "=")
    parser.expect("" if len(terms) < 3 else "one =")
    check_size(*terms)
    return terms[0] if len(terms) == 1 else Definition(*(_typed("n", term) for term in terms))


def parse_term(text: str, kind: str = "n") -> Expression:
    """A number if `kind` is `n`, and a proposition if it is `p`."""
    if isinstance(term := parse_given(text), Definition):
        raise BadInput(f"{text:.80} is a definition: for an equation, write ==")
    return _typed(kind, term)


def _typed(kind: str, term: Expression) -> Expression:
    found = "p" if is_proposition(term) else "a" if isinstance(term, Binder) and term.operator == "vector" else "n"
    if found != kind and (found, kind) != ("n", "a"):
        raise BadInput(f"expected a {'relation such as a <= b' if kind == 'p' else 'number'}, not {to_text(term):.80}")
    return term


def _apply(operator: Any, *arguments: Expression) -> Expression:
    takes = OPERATORS[operator].takes
    kinds = takes[:-2].ljust(len(arguments), takes[-2]) if takes[-1] == "*" else takes
    if len(kinds) != len(arguments):
        raise BadInput(f"{operator} does not take {len(arguments)} arguments")
    return Apply(operator, tuple(map(_typed, kinds, arguments)))


def _chain(operator: Operator, operands: list[Expression]) -> Expression:
    return operands[0] if len(operands) == 1 else _apply(operator, *operands)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.tokens, self.at = text, [found[0] for found in _TOKEN.finditer(text)] + [""] * 2, 0

    def take(self, *wanted: str) -> Any:
        if self.tokens[self.at] not in wanted:
            return None
        self.at += 1
        return self.tokens[self.at - 1] or True

    def expect(self, wanted: str) -> None:
        if not self.take(wanted):
            found = self.tokens[self.at] or "the end"
            raise BadInput(f"in {self.text!r:.80}: expected {wanted or 'the end'}, not {found!r:.40}")

    def listed(self, read: Callable[[], Expression], separator: str = ",") -> list[Expression]:
        items = [read()]
        while self.take(separator):
            items.append(read())
        return items

    def formula(self) -> Expression:
        return _chain("or", self.listed(lambda: _chain("and", self.listed(self.relation, "and")), "or"))

    def relation(self) -> Expression:
        sides, signs = [self.sum()], list[Sign]()
        if self.take("in"):
            return _apply("in", sides[0], self.sum())
        while sign := self.take(*get_args(Sign)):
            sides, signs = [*sides, self.sum()], [*signs, sign]
        links = [Relation(_typed("n", a), s, _typed("n", b)) for s, (a, b) in zip(signs, pairwise(sides), strict=True)]
        return joined("and", links or sides)

    def sum(self) -> Expression:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product())
            if sign == "-":
                terms = [_apply("sub", _chain("add", terms[:-1]), terms[-1])]
        return _chain("add", terms)

    def product(self) -> Expression:
        if self.take("-"):
            literal, term = self.tokens[self.at][:1].isdigit(), self.product()
            return Number(-term.value) if literal and isinstance(term, Number) else _apply("neg", term)
        start, factors = self.at, [self.power()]
        while sign := self.take("*", "/"):
            factors.append(self.power())
            if sign == "/":
                whole = [each.value for each in factors if isinstance(each, Number) and each.value.denominator == 1]
                literal = self.at == start + 3 and len(whole) == 2 and whole[1] != 0
                top = _chain("mul", factors[:-1])
                factors = [Number(whole[0] / whole[1]) if literal else _apply("div", top, factors[-1])]
        return _chain("mul", factors)

    def power(self) -> Expression:
        base = self.atom()
        return _apply("pow", base, self.power()) if self.take("^") else base

    def atom(self) -> Expression:
        token, called = self.tokens[self.at], self.tokens[self.at + 1] == "("
        if (number := _NUMBER.fullmatch(token)) and abs(int(number[1] or 0)) <= MAX_WRITTEN_EXPONENT:
            return Number(Fraction(Decimal(self.take(token))))
        if called and (token in OPERATORS or token in BINDERS):
            self.at += 2
            term = self.operation(token)
        elif constant := self.take("e", "pi"):
            return Constant(constant)
        elif NAME.fullmatch(token):
            term = Variable(self.take(token))
            if self.take("["):
                term = Entry(token, tuple(_typed("n", index) for index in self.listed(self.formula)))
                self.expect("]")
            if not self.take("("):
                return term
            term = _apply("call", term, *self.listed(self.formula))
        else:
            self.expect("(")
            term = self.formula()
        self.expect(")")
        return term

    def operation(self, operator: str) -> Expression:
        arguments = self.listed(self.formula)
        if operator in OPERATORS and (self.tokens[self.at] != "for" or operator not in BINDERS):
            return _apply(operator, *arguments)
        self.expect("for" if len(arguments) == 1 else "one term")
        index, ends = self.tokens[self.at], []
        self.expect(index if NAME.fullmatch(index) else "an index")
        if operator != "E" and self.take("in"):
            ends.append(self.sum())
            self.expect("..")
            ends += [] if operator in ("sum", "all") and self.take("inf") else [self.sum()]
        elif operator not in ("E", "all"):
            self.expect("in")
        where = [_typed("p", each) for each in self.listed(self.formula)] if self.take("if") else []
        body = _typed({"all": "p", "vector": "a"}.get(operator, "n"), arguments[0])
        return Binder(operator, index, tuple(_typed("n", end) for end in ends), body, tuple(where))
