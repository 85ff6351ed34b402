"""Terms as LaTeX that can break across lines, and as MathML."""

import html
import re
import textwrap
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from xml.etree import ElementTree

from markupsafe import Markup

from verify.maths.terms import ONE, Apply, Binder, Expression, Number, Relation, Variable
from verify.maths.walking import children, map_children
from verify.report.explain.letters import LETTERS
from verify.report.explain.outline_text import chain_of
from verify.report.fitting import with_width
from verify.syntax.latex import to_latex

_WIDEST = 30
"""Of what cannot break, such as a fraction or a root, in letters."""
_TOKEN = re.compile(r"\\(?:text|mathrm|operatorname|begin|end|mathbb|mathcal)\{[^{}]*\}|\\[A-Za-z]+|\\.|[0-9.]+|\S")
_LONG_NUMBER = re.compile(r"\d{16}")
_FENCE = re.compile(r"\\(left|right)(\\[a-z]+|\\.|.)")
_TALL = re.compile(r"\\(?:frac|sum|prod|binom|begin|bigg)")
_SIGNS = {"le": "≤", "ge": "≥", "ne": "≠", "in": "∈", "succeq": "⪰", "succ": "≻", "cdot": "⋅", "times": "×", "mid": "∣"}
_LETTERS = LETTERS | {"varepsilon": "ε", "infty": "∞"}
_LETTERS |= {"nabla": "∇", "top": "⊤", "star": "⋆", "prime": "′", "dots": "…", "_": "_"}
_FENCES = {"lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "langle": "⟨", "rangle": "⟩", "|": "‖"}
_FENCES |= {"{": "{", "}": "}"}
_ACCENTS = {"hat": "^", "bar": "¯", "tilde": "~"}
_DOUBLE_STRUCK = {"E": "𝔼", "P": "ℙ", "R": "ℝ", "1": "𝟙"}
_BREAK_BEFORE = ("+", "-", "=", "<", ">", r"\le", r"\ge", r"\cdot")
_TALL_FACTORS = (r"\frac", r"\begin", r"\sum", r"\prod", r"\left", r"\biggl", r"\sqrt")
_TALL_FENCE = " minsize='2em'"
_SURELY_NARROW = 200
"""In characters of MathML."""
_NEW_ROW, _END = r"\\", r"\end{cases}"


@lru_cache(maxsize=2_000)
def latex(term: Expression) -> str:
    """For running text, where TeX breaks a line at any sign outside a fraction, a root or `\\left`."""
    links = chain_of(term)
    later = (Relation(Variable("x"), link.sign, link.right) for link in links[1:])
    text = to_latex(_narrowed(links[0] if links else term)) + "".join(to_latex(_narrowed(x))[1:] for x in later)
    return _with_plain_fences(text)


@lru_cache(maxsize=2_000)
def _narrowed(term: Expression) -> Expression:
    """With a wide fraction as a product, and a wide root as a power."""
    if _width(term) <= _WIDEST:
        return term
    term = map_children(_narrowed, term)
    match term:
        case Apply("sqrt", (radicand,)):
            return Apply("pow", (radicand, Number(Fraction(1, 2))))
        case Apply("div", (top, bottom)) if _width(bottom) <= _WIDEST:
            return Apply("mul", (Apply("div", (ONE, bottom)), top))
        case Apply("div", (top, bottom)):
            inverse = Apply("pow", (bottom, Number(Fraction(-1))))
            return inverse if top == ONE else Apply("mul", (top, inverse))
    return term


@lru_cache(maxsize=2_000)
def _width(term: Expression) -> float:
    widths = list(map(_width, children(term)))
    match term:
        case Number(value):
            return max(abs(value.numerator), value.denominator).bit_length() / 3.3 + 0.7
        case Apply("div"):
            return max(widths)
        case Apply("mul" | "pow"):
            return sum(widths)
        case Apply() | Relation() | Binder():
            return sum(widths) + 2 * len(widths)
    return 1 + 0.7 * sum(widths)


def _with_plain_fences(text: str) -> str:
    """Brackets grow only around what is tall, and to a fixed size around what is long, so that it can break."""
    pieces, opened = _FENCE.split(text), []
    for place in range(1, len(pieces), 3):
        if pieces[place] == "left":
            opened.append(place)
            continue
        start = opened.pop()
        inside = "".join(pieces[start + 2 : place])
        sizes = (r"\biggl", r"\biggr") if len(inside) > 2 * _WIDEST else (r"\left", r"\right")
        pieces[start], pieces[place] = sizes if _TALL.search(inside) else ("", "")
        if not pieces[start] and pieces[start + 1].endswith("|"):
            bar = "vert " if pieces[start + 1] == "|" else "Vert "
            pieces[start + 1], pieces[place + 1] = rf"\l{bar}", rf"\r{bar}"
    return "".join(pieces)


@lru_cache(maxsize=2_000)
def mathml(term: Expression) -> Markup:
    """In pieces, since browsers break no line inside one.

    `markup.mathml` reads any LaTeX, but takes 14 times as long over the thousands of formulas in a report's proofs.
    """
    pieces: list[list[str]] = [[]]
    for token, element in _Converter(_TOKEN.findall(latex(term))).row():
        if token in _BREAK_BEFORE and pieces[-1]:
            pieces.append([element.replace("<mo>", "<mo form='infix'>")])
        elif len(token) > _WIDEST and element == f"<mn>{token}</mn>":
            pieces += [[f"<mn>{digits}</mn>"] for digits in textwrap.wrap(token, _WIDEST // 2)]
        elif token.startswith(_TALL_FACTORS) and len(pieces[-1]) > 1:
            pieces.append([element])
        else:
            pieces[-1].append(element)
    return Markup("<wbr>".join(_sized(f"<math>{''.join(piece)}</math>") for piece in pieces))


def _sized(piece: str) -> str:
    if len(piece) < _SURELY_NARROW and not _LONG_NUMBER.search(piece):
        return piece
    return ElementTree.tostring(with_width(ElementTree.fromstring(piece)), encoding="unicode", method="html")


class _Converter:
    """It reads only what `latex` writes."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]

    def row(self, *ends: str) -> Iterator[tuple[str, str]]:
        """Each element up to one of the ends, with its first token."""
        tokens, before = self.tokens, "("
        while tokens and tokens[-1] not in ends:
            token, element, scripts = tokens[-1], self._element(), {}
            while tokens and tokens[-1] in "_^":
                mark = tokens.pop()
                scripts[mark] = self._element()
            if scripts:
                tags = (
                    ("munder", "mover", "munderover")
                    if token in (r"\sum", r"\prod", r"\max", r"\min")
                    else ("msub", "msup", "msubsup")
                )
                tag = tags[2 if len(scripts) == 2 else "^" in scripts]
                element = f"<{tag}>{element}{scripts.get('_', '')}{scripts.get('^', '')}</{tag}>"
            if token == "-" and before in ("(", "[", ",", "=", "<", ">", r"\le", r"\ge", r"\biggl"):
                token, element = "", "<mo form='prefix'>−</mo>"
            before = token
            yield token, element

    def _group(self, *ends: str) -> str:
        elements = [element for _, element in self.row(*ends)]
        return elements[0] if len(elements) == 1 else f"<mrow>{''.join(elements)}</mrow>"

    def _fence(self, attributes: str = "") -> str:
        token = self.tokens.pop()
        return f"<mo{attributes}>{html.escape(_FENCES.get(token[1:], token))}</mo>"

    def _element(self) -> str:
        token = self.tokens.pop()
        if token == "{":
            group = self._group("}")
            self.tokens.pop()
            return group
        if token[0] != "\\":
            if token in "()[]/!":
                return f"<mi>{token}</mi>"
            tag = "mn" if token[0].isdigit() else "mi" if token.isalpha() else "mo"
            return f"<{tag}>{'−' if token == '-' else html.escape(token)}</{tag}>"
        name, _, argument = token[1:].removesuffix("}").partition("{") if len(token) > 2 else (token[1], "", "")
        match name:
            case "frac":
                return f"<mfrac>{self._element()}{self._element()}</mfrac>"
            case "binom":
                stacked = f"<mfrac linethickness='0'>{self._element()}{self._element()}</mfrac>"
                return f"<mrow><mo>(</mo>{stacked}<mo>)</mo></mrow>"
            case "sqrt" if self.tokens[-1] == "[":
                _, degree, _ = (self.tokens.pop() for _ in range(3))
                return f"<mroot>{self._element()}<mn>{degree}</mn></mroot>"
            case "sqrt":
                return f"<msqrt>{self._element()}</msqrt>"
            case "left":
                opening, inside, _ = self._fence(), self._group(r"\right"), self.tokens.pop()
                return f"<mrow>{opening}{inside}{self._fence()}</mrow>"
            case "biggl" | "biggr":
                return f"<mrow>{self._fence(_TALL_FENCE)}</mrow>"
            case "begin":
                return self._cases()
            case "sum" | "prod":
                return f"<mo>{'∑' if name == 'sum' else '∏'}</mo>"
            case "text":
                return f"<mtext>{html.escape(argument).replace(' ', '&#160;')}</mtext>"
            case "mathbb" | "mathcal" | "mathrm" | "operatorname":
                return (
                    f"<mi>{html.escape(_DOUBLE_STRUCK.get(argument, argument) if name == 'mathbb' else argument)}</mi>"
                )
            case "lvert" | "rvert" | "lVert" | "rVert":
                return f"<mi>{'|' if name[1] == 'v' else '‖'}</mi>"
        if name in _ACCENTS:
            return f"<mover accent='true'>{self._element()}<mo>{_ACCENTS[name]}</mo></mover>"
        if name in _SIGNS:
            return f"<mo>{_SIGNS[name]}</mo>"
        symbol = _LETTERS.get(name) or _FENCES.get(name)
        return f"<mi>{symbol}</mi>" if symbol else f"<mo lspace='.17em' rspace='0'>{html.escape(name)}</mo>"

    def _cases(self) -> str:
        cells = ["<mtr>"]
        while True:
            cells.append(f"<mtd>{self._group('&', _NEW_ROW, _END)}</mtd>")
            if (separator := self.tokens.pop()) == _END:
                return f"<mrow><mo>{{</mo><mtable>{''.join(cells)}</mtr></mtable></mrow>"
            cells += ["</mtr><mtr>"] * (separator == _NEW_ROW)
