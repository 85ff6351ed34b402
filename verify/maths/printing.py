"""Trees as plain text, which the strict grammar reads back as the same tree."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from verify.maths.operators import BINDERS, OPERATORS
from verify.maths.terms import ONE, Apply, Binder, Constant, Definition, Entry, Expression, Number, Relation, Variable

MAX_WRITTEN_EXPONENT = 10_000
"""Beyond this, 1e20000 is kept as a power and not written out."""

OR, AND, RELATION, SUM, SIGNED, PRODUCT, POWER, ATOM = range(8)
_LEVELS = {"or": OR, "and": AND, "in": RELATION, "add": SUM, "sub": SUM, "neg": SIGNED}
_LEVELS |= {"mul": PRODUCT, "div": PRODUCT, "pow": POWER}


def _digits(value: int) -> str:
    # Through Decimal, since str() refuses integers of more than 4,300 digits.
    return f"{Decimal(value):f}"


def number_text(value: Fraction) -> str:
    """Exact and short: 3/4, 0.95, 1e-30."""
    fraction = _fraction_text(value)
    return fraction if len(fraction.lstrip("-")) <= 3 else min(decimal_text(value), fraction, key=len)


def _fraction_text(value: Fraction) -> str:
    return _digits(value.numerator) + (f"/{_digits(value.denominator)}" if value.denominator > 1 else "")


def decimal_text(value: Fraction) -> str:
    """Exact, and so a fraction after all if no decimal is."""
    if value < 0:
        return "-" + decimal_text(-value)
    places = value.denominator.bit_length()
    scaled, remainder = divmod(value.numerator * 10**places, value.denominator)
    padded = _digits(scaled)
    digits, exponent = padded.rstrip("0"), len(padded) - places - 1
    if remainder or not value or abs(exponent) > MAX_WRITTEN_EXPONENT:
        return _fraction_text(value)
    if -5 < exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    if 0 <= exponent < len(digits) + 5:
        return f"{padded[: exponent + 1]}.{digits[exponent + 1 :]}".rstrip(".")
    return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent}"


def level_of(node: Expression) -> int:
    """How tightly its text holds together."""
    if isinstance(node, Number):
        return SIGNED if node.value < 0 else PRODUCT if "/" in number_text(node.value) else ATOM
    return _LEVELS.get(node.operator, ATOM) if isinstance(node, Apply) else ATOM


def _is(node: Expression, operator: str) -> bool:
    return isinstance(node, Apply) and node.operator == operator


def _text(node: Expression, level: int) -> str:
    return f"({to_text(node)})" if level_of(node) < level else to_text(node)


def _listed(nodes: Iterable[Expression]) -> str:
    return ", ".join(map(to_text, nodes))


def to_text(node: Expression | Definition) -> str:
    match node:
        case Definition(head, body):
            return f"{to_text(head)} = {to_text(body)}"
        case Relation(left, sign, right):
            return f"{to_text(left)} {sign} {to_text(right)}"
        case Number(value):
            return number_text(value)
        case Constant(name) | Variable(name):
            return name
        case Entry(name, indices):
            return f"{name}[{_listed(indices)}]"
        case Binder(operator, index, ends, body, where):
            span = " in " + "..".join([*map(to_text, ends), "inf"][:2]) if ends else ""
            return f"{operator}({to_text(body)} for {index}{span}{f' if {_listed(where)}' if where else ''})"
        case Apply("and" | "or" | "in", operands):
            return f" {node.operator} ".join(_text(each, RELATION) for each in operands)
        case Apply("call", (Variable(name) | Entry(name) as function, *arguments)) if name not in OPERATORS | BINDERS:
            return f"{to_text(function)}({_listed(arguments)})"
        case Apply("add", (first, *rest)):
            lead = _text(first, SIGNED if _is(first, "add") else SUM)
            return " + ".join([lead, *(_text(term, PRODUCT) for term in rest)])
        case Apply("sub", (left, right)):
            return f"{to_text(left)} - {_text(right, PRODUCT)}"
        case Apply("neg", (operand,)):
            # Without brackets, -(3) and 1/(2) would each be read as one number.
            return f"-{_text(operand, ATOM + 1 if isinstance(operand, Number) else PRODUCT)}"
        case Apply("div", (Number(above) as top, Number(below) as bottom)) if (
            above.denominator == below.denominator == 1
        ):
            return f"{_text(top, PRODUCT)}/{_text(bottom, ATOM + bool(below))}"
        case Apply("div", (top, bottom)):
            return f"{_text(top, PRODUCT)}/{_text(bottom, POWER)}"
        case Apply("mul", (first, *rest)):
            lead = _text(first, PRODUCT if _is(first, "div") else POWER)
            return "*".join([lead, *(_text(factor, POWER) for factor in rest)])
        case Apply("pow", (base, exponent)):
            # x^1/2 looks like a slip, and E(X - m)^2 like a variance.
            return f"{_text(base, ATOM + _is(base, 'E'))}^{_text(exponent, ATOM + (exponent == ONE))}"
    return f"{node.operator}({_listed(node.arguments)})"
