"""Trees as LaTeX."""

import re
from collections.abc import Sequence
from fractions import Fraction

from verify.maths.operators import OPERATORS, is_proposition
from verify.maths.printing import ATOM, OR, POWER, PRODUCT, RELATION, level_of, number_text, to_text
from verify.maths.terms import ZERO, Apply, Binder, Constant, Definition, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import variables_of
from verify.syntax import arithmetic, notation

_GIVEN = r"\mid"
_LATEX_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}


def _latex_name(name: str, indices: Sequence[str] = ()) -> str:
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
    subscripts += indices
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


def _level(node: Expression) -> int:
    """How tightly its LaTeX holds together."""
    match node:
        case Binder("all"):
            return OR
        case Binder("sum" | "prod" | "max" | "min") | Apply("outer"):
            return PRODUCT
        case Apply("transpose" | "inverse" | "factorial" | "E" | "if", _):
            return POWER
        case Number() if "^" in to_latex(node) and node.value > 0:
            return PRODUCT
    return RELATION if is_proposition(node) and level_of(node) == ATOM else level_of(node)


def _latex(node: Expression, level: int) -> str:
    return rf"\left({to_latex(node)}\right)" if _level(node) < level else to_latex(node)


def _listed(nodes: Sequence[Expression]) -> str:
    return ", ".join(map(to_latex, nodes))


def _latex_product(factors: Sequence[Expression]) -> str:
    pieces: list[str] = []
    for place, factor in enumerate(factors):
        reaches_on = isinstance(factor, Binder) and place < len(factors) - 1
        piece = _latex(factor, POWER if reaches_on or arithmetic.operands(factor, "mul", "outer") else PRODUCT)
        if place:
            before, last = factors[place - 1], pieces[-1]
            base = before.arguments[0] if isinstance(before, Apply) and before.operator == "pow" else before
            # Side by side, these would be one number, a call, a word or a mixed fraction.
            dot = piece[0].isdigit() or last in ("0", "1") or (piece.startswith(r"\frac") and last[-1].isdigit())
            called = isinstance(base, Variable | Entry | Constant) or bool(arithmetic.operands(base, "E"))
            dot |= piece.startswith(r"\left(") and called
            dot |= (last, piece[0]) == ("l", "n") or piece.startswith(r"\mathrm") or last.startswith(r"\mathrm")
            pieces += [r"\cdot"] if dot else []
        pieces.append(piece)
    return " ".join(pieces)


def _range(binder: Binder) -> str:
    index, ends = _latex_name(binder.index), list(map(to_latex, binder.ends))
    return rf"{index} = {ends[0]}, \dots, {ends[1]}" if len(ends) == 2 else rf"{index} \ge {ends[0]}" if ends else index


def _latex_binder(binder: Binder) -> str:
    body, index, where = binder.body, _latex_name(binder.index), _listed(binder.where)
    if binder.operator == "all":
        condition = rf" \text{{ with }} {where}" if where else ""
        return rf"{_latex(body, RELATION)} \text{{ for }} {_range(binder)}{condition}"
    if binder.operator == "E":
        return rf"\mathbb{{E}}_{{{index}}}\left[{to_latex(body)}{f' {_GIVEN} {where}' if where else ''}\right]"
    if binder.operator == "vector":
        return rf"\left({to_latex(body)}\right)_{{{_range(binder)}}}"
    last = body.arguments[-1] if isinstance(body, Apply) and body.operator == "mul" else body
    # Without brackets, a last factor that lacks the index would seem to stand outside.
    outside = last is not body and binder.index not in variables_of(last)
    text = _latex(body, ATOM if outside and (binder.operator != "sum" or isinstance(last, Binder)) else PRODUCT)
    low, high = [*map(to_latex, binder.ends), r"\infty"][:2]
    condition = rf" : {where}" if where else ""
    if binder.operator in ("max", "min"):
        return rf"\{binder.operator}_{{{_range(binder)}{condition}}} {text}"
    return rf"\{binder.operator}_{{{index}={low}{condition}}}^{{{high}}} {text}"


def to_latex(node: Expression | Definition) -> str:
    match node:
        case Definition(head, body):
            return f"{to_latex(head)} := {to_latex(body)}"
        case Relation(left, sign, right):
            return f"{to_latex(left)} {_LATEX_SIGNS.get(sign, sign)} {to_latex(right)}"
        case Number(value):
            return _latex_number(value)
        case Constant(name) | Variable(name):
            return _latex_name(name)
        case Entry(name, indices):
            return _latex_name(name, [to_latex(index) for index in indices])
        case Binder():
            return _latex_binder(node)
    return _latex_operation(node)


def _latex_operation(node: Apply) -> str:
    template, texts = OPERATORS[node.operator].latex, list(map(to_latex, node.arguments))
    match node:
        case Apply("add", (first, *rest)):
            return " + ".join(
                [
                    _latex(first, PRODUCT) if arithmetic.operands(first, "add") else texts[0],
                    *(_latex(x, PRODUCT) for x in rest),
                ]
            )
        case Apply("sub", (_, right)):
            return f"{texts[0]} - {_latex(right, PRODUCT)}"
        case Apply("neg", (operand,)):
            return f"-{_latex(operand, PRODUCT)}"
        case Apply("mul", factors):
            return _latex_product(factors)
        case Apply("and" | "or", operands):
            return f" {template} ".join(_latex(each, RELATION) for each in operands)
        case Apply("pow", (base, exponent)):
            raised = to_text(exponent) if isinstance(exponent, Number) and "e" not in to_text(exponent) else texts[1]
            # Without brackets, the exponent of log(1 + 1/n)^n might be that of the argument.
            enclosed = arithmetic.operands(base, "log") and not isinstance(exponent, Number)
            return f"{_latex(base, ATOM + bool(enclosed))}^{{{raised}}}"
        case Apply("factorial" | "transpose" | "outer", operands) | Apply("inverse", (_,) as operands):
            texts = [_latex(each, ATOM) for each in operands]
        case Apply("E" | "P" | "Var" | "Cov" as operator, operands):
            count = 2 if operator == "Cov" else 1
            texts = [f" {_GIVEN} ".join(filter(None, (_listed(operands[:count]), _listed(operands[count:]))))]
        case Apply("entry" | "call", _):
            texts = [texts[0], ", ".join(texts[1:])]
        case Apply("grad" | "proj" | "inverse" as operator, operands) if len(operands) > (
            count := 2 - (operator == "inverse")
        ):
            return rf"\left({to_latex(Apply(operator, operands[:count]))}\right)_{{{_listed(operands[count:])}}}"
        case Apply("reals", _):
            texts = [r" \times ".join(texts)]
        case Apply("lipschitz" | "smooth" | "strongly_convex", (_, constant)):
            texts[1] = _latex(constant, PRODUCT)
        case Apply("psd" | "pd", (Apply("sub", (larger, smaller)),)) if smaller != ZERO:
            return template.replace("#1", to_latex(larger)).removesuffix("0") + to_latex(smaller)
    places = {f"#{number}": text for number, text in enumerate(texts, 1)} | {"##": ", ".join(texts)}
    return re.sub("#.", lambda place: places[place[0]], template)
