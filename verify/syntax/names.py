"""Which names are variables, judged over all the texts of one problem."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from verify.syntax import notation
from verify.syntax.tokens import Token, error_at, is_latex, tokenize

_GLUED_FUNCTIONS = ("log", "ln", "sqrt", "exp")
_MAX_PRODUCT_LENGTH = 30


def standing_names(texts: Iterable[str]) -> frozenset[str]:
    """The names that occur other than before a bracket, where they might be functions."""
    names: set[str] = set()
    for text in texts:
        for token, following in pairwise([*tokenize(text), Token("", "", 0, 0)]):
            # A word in LaTeX may yet turn out to be a product of letters.
            word = is_latex(text) and len(token.value) > 1 and token.value == text[token.start : token.end]
            if token.kind == "NAME" and following.value != "(" and not (word and token.value.isalpha()):
                names.add(token.value)
    return frozenset(names)


def check_names(text: str, tokens: list[Token], standing: Collection[str], declared: Collection[str]) -> None:
    """Refuse a name that is probably a product of others, or another spelling of one."""
    for token in tokens:
        name = token.value
        if token.kind != "NAME":
            continue
        twin = notation.SHORT_NAMES.get(name) or name.replace("_", "")
        if twin != name and twin in standing:
            raise error_at(text, token.start, f"{name} and {twin} would be two variables: use one spelling")
        if name in declared or name in notation.WORDS or not 1 < len(name) <= _MAX_PRODUCT_LENGTH:
            continue
        if glued := re.fullmatch(rf"({'|'.join(_GLUED_FUNCTIONS)})([0-9].*)", name):
            raise error_at(text, token.start, f"{name} would be a new variable: write {glued[1]}(...)")
        if product := _as_product(name, standing):
            raise error_at(text, token.start, f"{name} would be a new variable: for the product, write {product}")


def _as_product(name: str, standing: Collection[str]) -> str:
    spellings = {len(name): ""}
    for start in reversed(range(len(name))):
        for end in [end for end in spellings if (start, end) != (0, len(name))]:
            piece, rest = name[start:end], spellings[end]
            if piece in _GLUED_FUNCTIONS:
                spellings[start] = f"{piece}({rest or '...'})"
            elif piece in standing or piece in ("e", "pi"):
                spellings[start] = f"{piece}*{rest}" if rest else piece
    return spellings.get(0, "")
