"""From a row of items to a term. Notation with two plausible readings is refused, with both shown."""

import re

from verify.maths.printing import to_text
from verify.maths.terms import ZERO, Apply, Constant, Entry, Expression, Number, Variable
from verify.maths.walking import joined
from verify.syntax import binders, functions, notation, propositions
from verify.syntax.arithmetic import apply, negative, number, product, quotient, raised
from verify.syntax.dots import elided
from verify.syntax.false_products import EQUATION_NUMBER, check_not_a_call
from verify.syntax.items import OPERANDS, Item, Row, ambiguous, at, error_at, has, is_sum, lone, spelling, split
from verify.syntax.links import Link
from verify.syntax.quotients import divided
from verify.syntax.reader import Reader, Step
from verify.syntax.tree import is_if_call
from verify.syntax.usage import plain_name

MAX_FACTORS = 200

_BRACKET_FUNCTIONS = {"|": "abs", "⌈": "ceil", "⌊": "floor"}


class TermReader(Reader):
    def links(self, row: Row, near: Item) -> list[Link]:
        return propositions.links(self, row, near)

    def expression(self, row: Row, near: Item) -> Expression:
        if not row:
            raise error_at(near, f"syntax error: something is missing at {near.typed:.40}")
        if has(row, "LATTICE"):
            return self._lattice(row)
        if has(row, "DOTS"):
            return elided(self, row)
        first, index = self._term(row, 0)
        terms = [first]
        while index < len(row):
            sign = row[index]
            if sign.kind != "SIGN":
                advice = ": a list belongs in min(a, b) or max(a, b)" if sign.kind == "COMMA" else ""
                raise error_at(sign, f"syntax error: unexpected {sign.typed}{advice}")
            term, index = self._term(row, index + 1)
            if sign.value == "+":
                terms.append(term)
            else:
                terms = [apply("sub", joined("add", terms), term)]
        return joined("add", terms)

    def _lattice(self, row: Row) -> Expression:
        """a ∨ b, whose operands may be products but not sums."""
        signs, pieces = [item for item in row if item.kind == "LATTICE"], split(row, "LATTICE")
        loose = any(
            is_sum(x) or has(x, "BIG") or (len(x) == 2 and x[0].kind == "FUNCTION" and x[1].kind != "GROUP")
            for x in pieces[:-1]
        ) or is_sum(pieces[-1])
        if loose or len({sign.value for sign in signs}) > 1:
            raise error_at(signs[0], f"it is not clear how far {signs[0].typed} reaches: write {signs[0].value}(a, b)")
        return apply(signs[0].value, *(self.expression(piece, signs[0]) for piece in pieces))

    def _term(self, row: Row, index: int) -> Step:
        factors: list[Expression] = []
        operator, leading_minus, before, dotted, count = "*", False, (0, 0), False, 0
        while True:
            minus = False
            while at(row, index).kind == "SIGN":
                minus, index = minus ^ (row[index].value == "-"), index + 1
            start = index
            run, index = self.run(row, index)
            if not factors:
                leading_minus = minus
            elif minus:
                run[0] = negative(run[0])
            if operator == "/":
                factors = divided(factors, run, row[before[0] : before[1]], row[start:index])
            else:
                factors += run
            if len(factors) > MAX_FACTORS or (count := count + 1) > MAX_FACTORS:
                raise error_at(row[start], f"this product has more factors than the limit of {MAX_FACTORS}")
            if at(row, index).kind != "TIMES":
                break
            operator, before, index = row[index].value, (start, index), index + 1
            dotted |= operator == "·"
        term = product(factors)
        self.notes.dotted |= {term} if dotted else set()
        return negative(term) if leading_minus else term, index

    def run(self, row: Row, index: int) -> tuple[list[Expression], int]:
        factors: list[Expression] = []
        start = index
        while not factors or (
            len(factors) <= MAX_FACTORS and (at(row, index).kind in OPERANDS or is_if_call(row, index))
        ):
            if index >= len(row):
                last = row[-1]
                raise error_at(last.like("", "", last.end), f"syntax error: something is missing after {last.typed}")
            if factors:
                self._check_product(row, index, factors[-1], alone=index == start + 1)
            factor, index = self.factor(row, index)
            factors.append(factor)
        return factors, index

    def _check_product(self, row: Row, index: int, before: Expression, alone: bool) -> None:
        left, right, after = row[index - 1], row[index], at(row, index + 1)
        closed = left.kind in ("GROUP", "FRAC", "SQRT", "BINOM") or (left.upper and left.upper[-1].kind == "GROUP")
        if right.kind == "NUMBER" and right.bare and not (closed and after.kind in OPERANDS and right.source.latex):
            raise error_at(right, "syntax error: an operator is missing before this number")
        for item in (left, right) if alone else (right,):
            inside = item.rows[0] if item.opens("(", "[") and item.bare else []
            if len(inside) == 1 and inside[0].bare and inside[0].kind in ("NUMBER", "NAME"):
                raise error_at(item, EQUATION_NUMBER)
        if left.kind == "NUMBER" and left.bare and alone and right.space and left.value in ("0", "1"):
            raise error_at(right, f"an operator or a comma is missing after {left.typed}")
        if left.kind == "NUMBER" and left.bare and right.kind == "FRAC" and right.bare and alone:
            parts = [lone(each, "NUMBER") for each in right.rows]
            if all(parts) and isinstance(part := self.power(right), Number) and 0 < part.value < 1:
                raise ambiguous(left, right, apply("mul", before, part), apply("add", before, part))
        if not left.upper or left.upper[-1].kind == "GROUP" or right.space or "\\" in left.source.text:
            return
        exponential = left.value in ("e", "2") or left.upper[0].kind == "SIGN"
        if exponential and right.kind in ("NAME", "NUMBER", "GROUP") and isinstance(before, Apply):
            *base, exponent = before.arguments
            factor = self.power(right)
            inside_power = apply(before.operator, *base, apply("mul", exponent, factor))
            raise ambiguous(left, right, inside_power, apply("mul", before, factor))

    def factor(self, row: Row, index: int) -> Step:
        item, after = row[index], at(row, index + 1)
        if item.kind == "BIG":
            return binders.folded(self, row, index)
        if item.kind in ("FUNCTION", "NABLA") or is_if_call(row, index):
            return functions.applied(self, row, index)
        if item.kind == "NAME" and (after.opens("(") or (after.opens("[") and not after.space)):
            if item.value.removesuffix("_prime") in self.vocabulary.functions:
                return functions.called(self, item, after), index + 2
            check_not_a_call(self.vocabulary, item, after)
        if item.upper and item.upper[-1].value in self.vocabulary.functions and after.opens("("):
            item.upper = [*item.upper, row.pop(index + 1)]
        if item.opens("{") and item.source.latex and is_sum(item.rows[0]):
            before = at(row, index - 1)
            if not item.bare or before.value == "-" or has([before, after], *OPERANDS, "TIMES"):
                raise error_at(item, "these braces are not printed, so the sum in them is ambiguous: write (...)")
        return self.power(item), index + 1

    def power(self, item: Item) -> Expression:
        return self.scripted(self._atom(item), item, took_lower=item.kind in ("NAME", "SQRT") or item.value == "‖")

    def scripted(self, term: Expression, item: Item, took_lower: bool = False) -> Expression:
        if item.lower and not took_lower:
            if item.kind != "GROUP" or self.vocabulary.scalar or has(item.lower[0], "RELATION"):
                raise error_at(item, "only a name or a vector can carry a subscript")
            term = apply("entry", term, *self.indices(item))
        for mark in item.marks:
            if mark == "+":
                self.notes.use("A raised or lowered + is the positive part.")
                term = apply("max", term, ZERO)
            elif mark == "!" and item.marks.count("!") == 1:
                term = apply("factorial", term)
            elif mark == "transpose":
                term = apply("transpose", term)
            else:
                advice = "write max(-x, 0) or min(x, 0)" if mark == "-" else "only a name can carry it"
                raise error_at(item, f"cannot read the mark on {item.typed:.40}: {advice}")
        return raised(term, self.exponent(item))

    def exponent(self, item: Item) -> Expression | None:
        if item.upper is None:
            return None
        signs = [each.value for each in item.upper if each.kind == "SIGN"]
        head, *rest = item.upper[len(signs) :]
        value = self.expression(head.rows[0] if head.opens("{") else [head, *rest], head)
        return negative(value) if signs.count("-") % 2 else value

    def name(self, item: Item) -> Expression:
        if item.lower and item.value in self.vocabulary.families:
            if any((x := lone(script, "GROUP")) and x.opens("(") and len(x.rows[0]) == 1 for script in item.lower):
                raise error_at(item, "if this is an order statistic, give a sorted sequence; if not, drop the brackets")
            return Entry(item.value, tuple(self.indices(item)))
        if not all(re.fullmatch("[A-Za-z0-9+,_-]*[A-Za-z0-9]", spelling(script)) for script in item.lower):
            raise error_at(item, "a subscript that is a label can only have letters, digits and + - ,")
        name = plain_name(item)
        return Constant("e") if name == "e" else Constant("pi") if name == "pi" else Variable(name)

    def _atom(self, item: Item) -> Expression:
        match item.kind:
            case "NUMBER":
                return number(item.value)
            case "NAME":
                if "+" in item.marks and item.value in self.vocabulary.labelled_plus:
                    raise ambiguous(item, item, f"max({item.value}, 0)", f"a name such as {item.value}_plus")
                return self.name(item)
            case "FRAC":
                if all(re.fullmatch("d.+|d", spelling(each)) for each in item.rows) and _is_derivative(item):
                    raise error_at(item, "this looks like a derivative: write the derivative out, or d*x for a product")
                return quotient(*(self.expression(each, item) for each in item.rows))
            case "BINOM":
                return apply("binom", *(self.expression(each, item) for each in item.rows))
            case "SQRT":
                return functions.root(self, self.expression(item.rows[0], item), *self.indices(item))
            case "GROUP":
                return self._group(item)
            case "SET":
                raise error_at(item, "this is not a number: it can only say where a variable lies, as in x in [1, inf)")
        raise error_at(item, f"syntax error: unexpected {item.typed}")

    def _group(self, item: Item) -> Expression:
        if item.value == "cases":
            return functions.cases(self, item)
        if item.value == "⟨":
            if len(vectors := self.listed(item.rows[0], item)) != 2:
                raise error_at(item, "an inner product takes two vectors")
            return apply("dot", *vectors)
        if notation.CLOSERS[item.value] != item.style:
            raise error_at(item, f"this {item.value} does not match the {item.style} that closes it")
        if [x.kind for x in item.rows[0] if x.kind in ("IF", "ELSE")] == ["IF", "ELSE"] and item.value == "(":
            then, condition, otherwise = split(item.rows[0], "IF", "ELSE")  # as in Python
            test = self.proposition(condition, item)
            return apply("if", test, self.expression(then, item), self.expression(otherwise, item))
        inner = self.expression(item.rows[0], item)
        first, *rest = item.rows[0]
        needless = first.kind in ("NAME", "NUMBER", "FRAC", "SQRT") and (not rest or spelling(rest[:-1]) == "/")
        if item.value in ("[", r"\{") and item.bare and needless:
            whole_part = apply("floor", inner)
            raise ambiguous(item, item, inner, whole_part if item.value == "[" else apply("sub", inner, whole_part))
        if item.value == "‖":
            return functions.norm(self, inner, item)
        if item.value == "|" and item.lower:
            raise ambiguous(item, item, rf"\|{to_text(inner)}\|_{{{spelling(item.lower[0])}}}", "abs(...) of an entry")
        return apply(_BRACKET_FUNCTIONS[item.value], inner) if item.value in _BRACKET_FUNCTIONS else inner


def _is_derivative(fraction: Item) -> bool:
    top, bottom = fraction.rows
    return top[0].value == "d" == bottom[0].value and len(bottom) == 2 and bottom[1].kind == "NAME"
