"""Plain text that has lost its raised and lowered positions, as a copy from a PDF does."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, pairwise

from verify.syntax import notation
from verify.syntax.items import (
    OPERANDS,
    Item,
    Row,
    Source,
    ambiguous,
    at,
    has,
    lone,
    names_in,
    rows_in,
    spelling,
    split,
)
from verify.syntax.usage import followers
from verify.syntax.words import is_word

_EXPONENTS = frozenset("nkpqr")
_SEQUENCES = notation.GREEK - {"lambda", "pi", "omega"}


def check_lost_scripts(texts: Sequence[Row]) -> None:
    """Refuse e-x, (1 - 1/n)n, x* - x and x_t+1 = x_t/2, where an exponent or a subscript may be meant."""
    for text in texts:
        flattened = _is_flattened(text[0].source)
        for row in rows_in(text):
            spaced = any(x.kind == "SIGN" and x.space and y.space for x, y in pairwise(row))
            for index in range(len(row)):
                following = [at(row, index + step) for step in range(4)]
                _check_star(*following)
                _check_logarithm(*following[:3])
                if not text[0].source.latex and row[index].bare:
                    _check_negative_exponent(following, flattened, spaced)
                    if flattened:
                        _check_letter_exponent(*following[:3])
        if not text[0].source.latex:
            _check_recursion(text)


def _is_flattened(source: Source) -> bool:
    """Whether it has the symbols of a typeset formula, and nothing raised."""
    return not (source.latex or source.text.isascii() or "^" in source.text or "^" in map(notation.script, source.text))


def _check_star(name: Item, star: Item, sign: Item, after: Item) -> None:
    starred = name.kind == "NAME" and star.typed in ("*", "∗") and not star.space and sign.kind == "SIGN"
    if starred and (sign.value == "+" or after.space or star.typed == "∗" or after.value == name.value):
        raise ambiguous(name, sign, f"{name.typed}^* {sign.value} ...", f"{name.typed}*({sign.value}...)")


def _check_logarithm(function: Item, one: Item, sign: Item) -> None:
    if (function.kind, function.value, one.value, sign.kind) == ("FUNCTION", "log", "1", "SIGN"):
        raise ambiguous(function, sign, f"log(1 {sign.value} ...)", f"log(1) {sign.value} ...")


def _check_negative_exponent(items: Row, flattened: bool, spaced: bool) -> None:
    """`spaced` is whether another sign of the row has spaces around it, as typeset ones do unless they are raised."""
    base, sign, third, fourth = items
    if sign.value != "-" or third.space or third.kind not in OPERANDS:
        return
    if base.value == "e" and (flattened or not sign.space) and (third.kind != "NUMBER" or fourth.kind in OPERANDS):
        raise ambiguous(base, third, f"exp(-{third.typed})", f"e - {third.typed}")
    if not flattened or sign.typed == "-" or base.kind not in ("NAME", "NUMBER", "GROUP"):
        return
    power = (base.value, third.kind) == ("10", "NUMBER") or (base.value == "2" and third.value in _EXPONENTS)
    spaced |= base.opens("(") and " " in base.typed
    if power or (third.kind == "NUMBER" and base.kind != "NUMBER" and (spaced or sign.space)):
        raise ambiguous(base, third, f"{base.typed}^(-{third.typed})", f"{base.typed} - {third.typed}")


def _check_letter_exponent(base: Item, second: Item, third: Item) -> None:
    if second.kind != "NAME":
        return
    inside = base.rows[0] if base.opens("(", "|") and not second.space and third.kind not in OPERANDS else []
    within = any(x.value == second.value for x in names_in(inside))
    if at(inside, 0).value == "1":
        likely = second.value in {*notation.COUNT_LETTERS, "t"} or (
            has(inside, "TIMES") if within else second.value in _EXPONENTS
        )
    else:
        likely = (
            bool(inside) and inside[0].value not in notation.COUNT_LETTERS and not within and second.value in _EXPONENTS
        )
    if likely or (base.value == "e" and base.kind == "NAME"):
        raise ambiguous(base, second, f"{base.typed}^{second.typed}", f"{base.typed}*{second.typed}")


def check_lost_names(texts: Sequence[Row], known: Collection[str]) -> None:
    """Refuse y2, e2x, T1/2 and ηt, unless the other texts show what they are."""
    names = {x.value for x in names_in(*texts)}
    given = {x.value for x in names_in(*texts[1:])}
    glued = followers(texts)
    for item, after in chain(*glued.values()):
        lowered = item.value[-1] == "t" and item.value[:-1] in names and item.style != "upright"
        if lowered and item.value not in {*known, *given}:
            raise ambiguous(item, item, f"{item.value[:-1]}_t", f"{item.value[:-1]}*t")
        found = re.fullmatch("([A-Za-z]+?)([1-9])((?:[A-Za-z][2-9]?)?)", item.value)
        if not found or item.value in known or item.source.latex or is_word(found[1]) or after.opens("("):
            continue
        stem, digit, rest = found.groups()
        if {f"{stem}{x}{rest}" for x in "012" if x != digit} & names:
            continue
        root = digit == "1" and stem in names and re.match("/[2-9]", item.source.text[item.end : item.end + 2])
        hidden = any(len(name) == 2 and name.isalpha() and stem in name and is_word(name) for name in names)
        copied = _is_flattened(item.source) and item.value not in given
        if root or (digit != "1" and (rest or hidden or copied)):
            raised = f"({digit}{rest}...)" if root or rest else digit
            raise ambiguous(item, item, f"{stem}^{raised}", f"{stem}_{digit} {rest}".strip())
    for name, pairs in glued.items():
        item, after = pairs[0]
        indexed = all(x.bare and y.value == after.value and y.bare and not y.space for x, y in pairs)
        greek = item.typed in notation.LETTERS and not item.source.latex and name in _SEQUENCES
        if indexed and greek and after.value in ("t", "i") and name not in known:
            raise ambiguous(item, after, f"{name}_{after.value}", f"{name}*{after.value}")


def _check_recursion(text: Row) -> None:
    """One side is x_t+1 and the other has x_t, or one is x_t and it equals something with x_t-1."""
    if len(sides := split(text, "RELATION")) != 2:
        return
    left, right = sides
    rows = [left] if len(left) == 3 else list(rows_in(right)) if lone(left) and text[1].value == "=" else []
    for name, sign, step in (row[index : index + 3] for row in rows for index in range(len(row) - 2)):
        stem, letter = spelling([name])[:-1].removesuffix("_"), spelling([name])[-1]
        shifted = sign.kind == "SIGN" and step.value == "1" and not (sign.space or step.space)
        others = (spelling([x]) for row in rows_in(right if len(left) == 3 else left) for x in row)
        if name.kind == "NAME" and stem and letter in notation.INDEX_LETTERS and shifted and spelling([name]) in others:
            raise ambiguous(name, step, f"{stem}_{{{letter}{sign.value}1}}", f"{name.typed} {sign.value} 1")
