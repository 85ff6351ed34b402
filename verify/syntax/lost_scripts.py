"""Plain text that has lost its raised and lowered positions, as a copy from a PDF does."""

from collections.abc import Sequence

from verify.syntax import notation
from verify.syntax.items import OPERANDS, Item, Row, ambiguous, at, lone, rows_in, spelling, split


def check_lost_scripts(texts: Sequence[Row]) -> None:
    """Refuse e-x, (1 - 1/n)n and x_t+1 = x_t/2, where an exponent or a subscript may be meant."""
    for text in (text for text in texts if not text[0].source.latex):
        typed = text[0].source.text
        flattened = not typed.isascii() and "^" not in typed and "^" not in map(notation.script, typed)
        for row in rows_in(text):
            for index, item in enumerate(row):
                _check_exponent(item, at(row, index + 1), at(row, index + 2), flattened)
        _check_recursion(text)


def _check_exponent(base: Item, second: Item, third: Item, flattened: bool) -> None:
    if not base.bare or second.space:
        return
    if base.value == "e" and second.value == "-" and third.kind == "NAME" and not third.space:
        raise ambiguous(base, third, f"exp(-{third.typed})", f"e - {third.typed}")
    near_one = base.opens("(") and at(base.rows[0], 0).value == "1"
    if flattened and near_one and second.value in {*notation.COUNT_LETTERS, "t"} and third.kind not in OPERANDS:
        raise ambiguous(base, second, f"{base.typed}^{second.typed}", f"{base.typed}*{second.typed}")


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
