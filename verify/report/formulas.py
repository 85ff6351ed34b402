"""Terms as LaTeX that can break across lines."""

import re
from fractions import Fraction
from functools import lru_cache

from verify.maths.terms import ONE, Apply, Binder, Expression, Number, Relation, Variable
from verify.maths.walking import children, map_children
from verify.report.explain.outline_text import chain_of
from verify.syntax.latex import to_latex

_WIDEST = 30
"""Of what cannot break, such as a fraction or a root, in letters."""
_FENCE = re.compile(r"\\(left|right)(\\[a-z]+|\\.|.)")
_TALL = re.compile(r"\\(?:frac|sum|prod|binom|begin|bigg)")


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
