"""Trees as LaTeX."""

import re
from fractions import Fraction

from verify.maths.operators import OPERATORS
from verify.maths.printing import ATOM, PRODUCT, level_of, number_text, to_text
from verify.maths.terms import Apply, Binder, Constant, Entry, Expression, Number, Relation, Variable
from verify.syntax import notation

_LATEX_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}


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
    compound_number = isinstance(node, Number) and "^" in text and level == ATOM
    return rf"\left({text}\right)" if level_of(node) < level or compound_number else text


def _latex_product(factors: tuple[Expression, ...]) -> str:
    text = ""
    for factor in factors:
        piece = _latex(factor, PRODUCT)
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
            return " + ".join([to_latex(first), *(_latex(term, PRODUCT) for term in rest)])
        case Apply("sub", (left, right)):
            return f"{to_latex(left)} - {_latex(right, PRODUCT)}"
        case Apply("neg", (operand,)):
            return f"-{_latex(operand, PRODUCT)}"
        case Apply("mul", factors):
            return _latex_product(factors)
        case Apply("div", (top, bottom)):
            return rf"\frac{{{to_latex(top)}}}{{{to_latex(bottom)}}}"
        case Apply("pow", (base, exponent)):
            raised = to_text(exponent) if isinstance(exponent, Number) and "e" not in to_text(exponent) else ""
            return f"{_latex(base, ATOM)}^{{{raised or to_latex(exponent)}}}"
        case Entry(name, indices):
            return f"{{{_latex_name(name)}}}_{{{','.join(map(to_latex, indices))}}}"
        case Binder():
            return rf"\texttt{{{to_text(node)}}}"
    arguments = list(map(to_latex, node.arguments))
    places = {f"#{number}": text for number, text in enumerate(arguments, 1)} | {"##": ", ".join(arguments)}
    return re.sub("#.", lambda place: places[place[0]], OPERATORS[node.operator].latex)
