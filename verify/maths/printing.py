"""Trees as plain text, which parses back to the same tree, and as LaTeX."""

import re
from decimal import Decimal
from fractions import Fraction

from verify.maths.terms import Apply, Constant, Expression, Number, Relation, Variable
from verify.syntax import notation

MAX_WRITTEN_EXPONENT = 10_000
"""Beyond this, 1e20000 is kept as a power and not written out."""

_SUM, _SIGNED, _PRODUCT, _POWER, _ATOM = range(5)
_LEVELS = {"add": _SUM, "sub": _SUM, "neg": _SIGNED, "mul": _PRODUCT, "div": _PRODUCT, "pow": _POWER}
_LATEX_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_LATEX_BRACKETS = {"abs": ("|", "|"), "ceil": (r"\lceil ", r"\rceil "), "floor": (r"\lfloor ", r"\rfloor ")}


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


def _level(node: Expression) -> int:
    if isinstance(node, Number):
        return _SIGNED if node.value < 0 else _PRODUCT if "/" in number_text(node.value) else _ATOM
    return _LEVELS.get(node.operator, _ATOM) if isinstance(node, Apply) else _ATOM


def _is(node: Expression, operator: str) -> bool:
    return isinstance(node, Apply) and node.operator == operator


def _text(node: Expression, level: int) -> str:
    return f"({to_text(node)})" if _level(node) < level else to_text(node)


def to_text(node: Expression | Relation) -> str:
    match node:
        case Relation(left, sign, right):
            return f"{to_text(left)} {sign} {to_text(right)}"
        case Number(value):
            return number_text(value)
        case Constant(name) | Variable(name):
            return name
        case Apply("add", (first, *rest)):
            head = _text(first, _SIGNED if _is(first, "add") else _SUM)
            return " + ".join([head, *(_text(term, _PRODUCT) for term in rest)])
        case Apply("sub", (left, right)):
            return f"{to_text(left)} - {_text(right, _PRODUCT)}"
        case Apply("neg", (operand,)):
            return f"-{_text(operand, _PRODUCT)}"
        case Apply("mul", (first, *rest)):
            head = _text(first, _PRODUCT if _is(first, "div") else _POWER)
            return "*".join([head, *(_text(factor, _POWER) for factor in rest)])
        case Apply("div", (top, bottom)):
            return f"{_text(top, _PRODUCT)}/{_text(bottom, _POWER)}"
        case Apply("pow", (base, exponent)):
            # x^1/2 would be refused as a likely slip.
            return f"{_text(base, _ATOM)}^{'(1)' if exponent == Number(Fraction(1)) else _text(exponent, _ATOM)}"
    return f"{node.operator}({', '.join(map(to_text, node.arguments))})"


def _latex_name(name: str) -> str:
    stem, *labels = re.findall(r"\{[^}]*\}|[^_]+", name)
    text, marks, subscripts = _latex_word(stem), "", []
    for label in labels:
        if label in ("hat", "bar", "tilde"):
            text = rf"\{label}{{{text}}}"
        elif label == "cal":
            text = rf"\mathcal{{{text}}}"
        elif label in ("star", "prime"):
            marks += rf"\{label}"
        else:
            subscripts.append(label[1:-1].replace("_", r"\_") if label[0] == "{" else _latex_word(label))
    text += f"_{{{','.join(subscripts)}}}" if subscripts else ""
    return f"{{{text}^{{{marks}}}}}" if marks else text


def _latex_word(word: str) -> str:
    word = notation.SHORT_NAMES.get(word, word)
    if word in notation.GREEK:
        return r"\varepsilon" if word == "epsilon" else "\\" + word
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def _latex_number(value: Fraction) -> str:
    if value < 0:
        return "-" + _latex_number(-value)
    text = re.sub(r"(.*)/(.*)", r"\\frac{\1}{\2}", number_text(value))
    return re.sub(r"e(.*)", r" \\cdot 10^{\1}", text).removeprefix(r"1 \cdot ")


def _latex(node: Expression, level: int) -> str:
    text = to_latex(node)
    compound_number = isinstance(node, Number) and "^" in text and level == _ATOM
    return rf"\left({text}\right)" if _level(node) < level or compound_number else text


def _latex_product(factors: tuple[Expression, ...]) -> str:
    text = ""
    for factor in factors:
        piece = _latex(factor, _PRODUCT)
        needs_dot = piece[0].isdigit() or (piece.startswith(r"\frac") and text[-1:].isdigit())
        needs_dot |= piece[0] == "n" and text.split()[-1:] == ["l"]  # or it would read as ln
        text += piece if not text else rf" \cdot {piece}" if needs_dot else f" {piece}"
    return text


def to_latex(node: Expression | Relation) -> str:
    match node:
        case Relation(left, sign, right):
            return f"{to_latex(left)} {_LATEX_SIGNS.get(sign, sign)} {to_latex(right)}"
        case Number(value):
            return _latex_number(value)
        case Constant(name) | Variable(name):
            return _latex_name(name)
        case Apply("add", (first, *rest)):
            return " + ".join([to_latex(first), *(_latex(term, _PRODUCT) for term in rest)])
        case Apply("sub", (left, right)):
            return f"{to_latex(left)} - {_latex(right, _PRODUCT)}"
        case Apply("neg", (operand,)):
            return f"-{_latex(operand, _PRODUCT)}"
        case Apply("mul", factors):
            return _latex_product(factors)
        case Apply("div", (top, bottom)):
            return rf"\frac{{{to_latex(top)}}}{{{to_latex(bottom)}}}"
        case Apply("pow", (base, exponent)):
            raised = to_text(exponent) if isinstance(exponent, Number) and "e" not in to_text(exponent) else ""
            return f"{_latex(base, _ATOM)}^{{{raised or to_latex(exponent)}}}"
        case Apply("sqrt", (operand,)):
            return rf"\sqrt{{{to_latex(operand)}}}"
        case Apply(operator, (operand,)) if operator in _LATEX_BRACKETS:
            opener, closer = _LATEX_BRACKETS[operator]
            return rf"\left{opener}{to_latex(operand)}\right{closer}"
    function = r"\log_{2}" if node.operator == "log2" else "\\" + node.operator
    return rf"{function}\left({', '.join(map(to_latex, node.arguments))}\right)"
