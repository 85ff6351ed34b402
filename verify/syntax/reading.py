"""From grouped tokens to an expression. Notation with two plausible readings is refused, with both shown."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import cast

from verify.claims.errors import BadInput
from verify.maths.printing import MAX_WRITTEN_EXPONENT, to_text
from verify.maths.terms import Apply, Constant, Expression, Number, Operator, Variable
from verify.syntax import notation
from verify.syntax.grammar import Node, first_token, last_token
from verify.syntax.tokens import error_at

_ONE = Number(Fraction(1))
_LABEL = re.compile(r"\([0-9]+(?:\.[0-9]+)?\)[\s.,;$]*")
_BRACKET_FUNCTIONS: dict[str, Operator] = {"|": "abs", "⌈": "ceil", "⌊": "floor"}


def _joined(operator: Operator, operands: Sequence[Expression]) -> Expression:
    return operands[0] if len(operands) == 1 else Apply(operator, tuple(operands))


def _negative(value: Expression) -> Expression:
    return Number(-value.value) if isinstance(value, Number) else Apply("neg", (value,))


def _quotient(top: Expression, bottom: Expression) -> Expression:
    """A fraction of two integers is one number."""
    integers = [side.value for side in (top, bottom) if isinstance(side, Number) and side.value.denominator == 1]
    if len(integers) == 2 and integers[1]:
        return Number(integers[0] / integers[1])
    return Apply("div", (top, bottom))


def _raised(base: Expression, exponent: Expression | None) -> Expression:
    if exponent is None:
        return base
    return Apply("exp", (exponent,)) if base == Constant("e") else Apply("pow", (base, exponent))


def _logarithm(argument: Expression, base: Expression) -> Expression:
    if base == Number(Fraction(2)):
        return Apply("log2", (argument,))
    natural = Apply("log", (argument,))
    return natural if base == Constant("e") else Apply("div", (natural, Apply("log", (base,))))


def _number(digits: str) -> Expression:
    mantissa, _, exponent = digits.lower().partition("e")
    value, shift = Fraction(Decimal(mantissa)), Fraction(Decimal(exponent or 0))
    if abs(shift) <= MAX_WRITTEN_EXPONENT:
        return Number(value * 10**shift.numerator if shift >= 0 else value / 10**-shift.numerator)
    return Apply("mul", (Number(value), Apply("pow", (Number(Fraction(10)), Number(shift)))))


def _is_token(node: Node) -> bool:
    return isinstance(node, str)


def _kind(factor: Node) -> str:
    return str(first_token(factor).type)


def _is_bare(factor: Node, kind: str) -> bool:
    return _kind(factor) == kind and factor.children[2] is None


def _is_bracket(factor: Node) -> bool:
    return _kind(factor) == "OPEN" and first_token(factor).value not in _BRACKET_FUNCTIONS


class Reader:
    def __init__(self, text: str, standing: Collection[str]) -> None:
        self.text = text
        self.standing = standing
        """Names that are used as variables: before a bracket they multiply it."""

    def fail(self, node: Node, message: str) -> BadInput:
        return error_at(self.text, first_token(node).start_pos, message)

    def _ambiguous(self, first: Node, last: Node, *readings: Expression) -> BadInput:
        typed = self.text[first_token(first).start_pos : last_token(last).end_pos]
        return self.fail(first, f"{typed:.80} is ambiguous: write {' or '.join(map(to_text, readings))}")

    def sum(self, node: Node) -> Expression:
        terms = [self._term(node.children[0])]
        for sign, child in zip(node.children[1::2], node.children[2::2], strict=True):
            if sign == "+":
                terms.append(self._term(child))
            else:
                terms = [Apply("sub", (_joined("add", terms), self._term(child)))]
        return _joined("add", terms)

    def _term(self, node: Node) -> Expression:
        factors: list[Expression] = []
        operator, minus, leading_minus, previous = "*", False, False, None
        for child in node.children:
            if _is_token(child):
                operator = child.value if child.type == "TIMES" else operator
                minus ^= child == "-"
                continue
            run = self._run(child.children)
            if previous is None:
                leading_minus = minus
            elif minus:
                run[0] = _negative(run[0])
            factors = factors + run if operator == "*" else self._divide(factors, run, previous, child)
            minus, previous = False, child
        product = _joined("mul", factors)
        return _negative(product) if leading_minus else product

    def _divide(self, top: list[Expression], bottom: list[Expression], before: Node, after: Node) -> list[Expression]:
        quotient = _quotient(_joined("mul", top), _joined("mul", bottom))
        if len(bottom) > 1:
            by_first = _quotient(_joined("mul", top), bottom[0])
            raise self._ambiguous(before, after, quotient, _joined("mul", [by_first, *bottom[1:]]))
        last, typed_last = top[-1], last_token(before)
        if typed_last.type == "CLOSE" or not isinstance(last, Apply):
            return [quotient]
        *others, final = last.arguments
        inside = [*top[:-1], Apply(last.operator, (*others, _quotient(final, bottom[0])))]
        if last.operator in ("log", "log2") and final == _ONE:
            return inside
        # Papers write log K/T for (log K)/T, but often log K/δ for log(K/δ).
        small = bottom[0] in (Variable("delta"), Variable("epsilon"), Variable("eps"))
        pointless_power = last.operator in ("pow", "exp") and final in (_ONE, _negative(_ONE))
        if pointless_power or (small and last.operator in ("log", "log2")):
            raise self._ambiguous(before, after, _joined("mul", inside), quotient)
        if typed_last == "1" and len(before.children) > 1 and before.children[-2].data == "function":
            raise self.fail(before, "this is ambiguous: put the function's argument in brackets")
        return [quotient]

    def _run(self, nodes: Sequence[Node]) -> list[Expression]:
        """Factors side by side."""
        factors: list[Expression] = []
        index = 0
        while index < len(nodes):
            if index:
                self._check_product(nodes[index - 1], nodes[index])
            factor, index = self._factor(nodes, index)
            factors.append(factor)
        return factors

    def _check_product(self, left: Node, right: Node) -> None:
        touching = last_token(left).end_pos == first_token(right).start_pos
        if _is_bare(right, "NUMBER") and last_token(left).type != "CLOSE":
            raise self.fail(right, "syntax error: an operator is missing before this number")
        if not touching and _LABEL.fullmatch(self.text, first_token(right).start_pos):
            raise self.fail(right, "this looks like the number of an equation: leave it out, or write *")
        if _is_bare(left, "NUMBER") and _kind(right) == "FRAC":
            whole, part = self._power(left), self._power(right)
            if isinstance(part, Number) and 0 < part.value < 1:
                raise self._ambiguous(left, right, Apply("mul", (whole, part)), Apply("add", (whole, part)))
        if _is_bare(left, "NAME") and first_token(right) == "(":
            self._check_not_a_call(first_token(left), right.children[0].children[0], touching)
        raised = left.data == "power" and left.children[2] is not None and last_token(left).type != "CLOSE"
        if raised and touching and (first_token(left) in ("e", "2") or first_token(left.children[2]).type == "SIGN"):
            base, exponent, factor = self._atom(left.children[0]), self._exponent(left.children[2]), right
            if "\\" not in self.text and exponent and factor.data == "power":
                inside = _raised(base, Apply("mul", (exponent, self._power(factor))))
                raise self._ambiguous(left, right, inside, Apply("mul", (self._power(left), self._power(factor))))

    def _check_not_a_call(self, name: Node, bracket: Node, touching: bool) -> None:
        stem = name.value.split("_")[0]
        one_argument = len(bracket.children) == 3
        if one_argument and (name.value in self.standing or name.value in ("e", "pi")):
            return
        letter = (len(stem) == 1 or stem in notation.WORDS) and stem not in notation.FUNCTION_LETTERS
        if touching or not (one_argument and letter):
            advice = f"for a product write {name}*(...); {notation.FUNCTIONS_ADVICE}"
            if name.lower() in notation.FUNCTIONS:
                advice = f"write {name.lower()}"
            raise self.fail(name, f"unknown function {name}: {advice}")

    def _factor(self, nodes: Sequence[Node], index: int) -> tuple[Expression, int]:
        """The factor that starts at `index`, and where the next one starts."""
        head = nodes[index]
        if head.data == "power":
            return self._power(head), index + 1
        if index + 1 == len(nodes):
            raise self.fail(head, f"{first_token(head)} needs an argument, in brackets")
        following = nodes[index + 1]
        if _is_bracket(following):
            value = self._apply(head, self._arguments(following.children[0].children[0]))
            return _raised(value, self._exponent(following.children[2])), index + 2
        if following.data == "function":
            argument, end = self._factor(nodes, index + 1)
            return self._apply(head, [argument]), end
        return self._apply_without_brackets(nodes, index)

    def _apply_without_brackets(self, nodes: Sequence[Node], index: int) -> tuple[Expression, int]:
        """The argument reaches to the next function or root. It is one factor, or like the 4nT of ln 4nT."""
        head, end = nodes[index], index + 2
        lone_number = _is_bare(nodes[index + 1], "NUMBER") and first_token(head) != "sqrt"
        stops = ("FUNCTION", "CALL") if lone_number else ("FUNCTION", "CALL", "SQRT", "ROOT")
        while end < len(nodes) and _kind(nodes[end]) not in stops:
            end, stops = end + 1, ("FUNCTION", "CALL", "SQRT", "ROOT")
        reach = nodes[index + 1 : end]
        first, *rest = factors = self._run(reach)
        whole = self._apply(head, [_joined("mul", factors)])
        if rest and not (lone_number and all(_kind(node) == "NAME" for node in reach[1:])):
            raise self._ambiguous(head, reach[-1], whole, _joined("mul", [self._apply(head, [first]), *rest]))
        return whole, end

    def _apply(self, head: Node, arguments: list[Expression]) -> Expression:
        name, _, base, _, power = head.children
        if base is None:
            value = self._call(name, arguments)
        elif name == "log" and len(arguments) == 1:
            value = _logarithm(arguments[0], self._atom(base))
        else:
            raise self.fail(head, f"{name} takes no subscript here")
        exponent = self._exponent(power)
        if exponent == Number(Fraction(-1)):
            raise self.fail(head, f"{name}^(-1) is ambiguous: write 1/{to_text(value)}, or the inverse function")
        return _raised(value, exponent)

    def _call(self, name: Node, arguments: list[Expression]) -> Expression:
        match name.value, arguments:
            case (("min" | "max"), [_, _, *_]) | (("sqrt" | "log" | "log2" | "exp" | "abs" | "ceil" | "floor"), [_]):
                return Apply(cast(Operator, name.value), tuple(arguments))
            case "log", [argument, base]:
                return _logarithm(argument, base)
            case "log10", [argument]:
                return _logarithm(argument, Number(Fraction(10)))
            case "log1p", [argument]:
                return Apply("log", (Apply("add", (_ONE, argument)),))
            case "expm1", [argument]:
                return Apply("sub", (Apply("exp", (argument,)), _ONE))
            case "cbrt", [argument]:
                return _raised(argument, Number(Fraction(1, 3)))
            case "pow", [base, exponent]:
                return _raised(base, exponent)
        wanted = {"min": "two or more arguments", "max": "two or more arguments", "pow": "two arguments"}
        raise self.fail(name, f"{name} takes {wanted.get(name.value, 'one argument')}, not {len(arguments)}")

    def _power(self, node: Node) -> Expression:
        return _raised(self._atom(node.children[0]), self._exponent(node.children[2]))

    def _exponent(self, node: Node) -> Expression | None:
        if node is None:
            return None
        *signs, power = node.children
        return _negative(self._power(power)) if signs.count("-") % 2 else self._power(power)

    def _atom(self, node: Node) -> Expression:
        head, *rest = node.children
        if not _is_token(head):
            return self._group(head)
        match head.type:
            case "NUMBER":
                return _number(head.value)
            case "NAME":
                return Constant(head.value) if head.value in ("e", "pi") else Variable(head.value)
            case "CALL":
                return self._call(head, self._arguments(rest[0]))
            case "FRAC":
                return _quotient(self._atom(rest[0]), self._atom(rest[1]))
            case "SQRT":
                return Apply("sqrt", (self._atom(rest[0]),))
            case "ROOT":
                return _raised(self._atom(rest[1]), _quotient(_ONE, self._group(rest[0])))
        raise self.fail(head, "this is not a number: it can only say where a variable lies, as in x in [1, inf)")

    def _arguments(self, group: Node) -> list[Expression]:
        inner = [child for child in group.children if not _is_token(child)]
        if group.children[0] == "{" and len(inner) == 1 and (nested := lone_group(inner[0])):
            return self._arguments(nested) if _is_bracket(nested) else [self._group(nested)]
        return [self.sum(child) for child in inner]

    def _group(self, group: Node) -> Expression:
        if len(group.children) > 3:
            raise self.fail(group.children[2], "syntax error: a comma belongs in min(a, b) or max(a, b)")
        inner = self.sum(group.children[1])
        function = _BRACKET_FUNCTIONS.get(group.children[0].value)
        return Apply(function, (inner,)) if function else inner


def lone_group(node: Node) -> Node | None:
    """The bracket that makes up the whole of a sum, if there is one."""
    while not _is_token(node) and node.data != "group":
        children = [child for child in node.children if child is not None]
        if len(children) > 1:
            return None
        node = children[0]
    return None if _is_token(node) else node
