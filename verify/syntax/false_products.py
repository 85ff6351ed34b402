"""What would be read as a factor or a power, and may be a label, a unit, a function or a derivative."""

import re
from collections.abc import Collection, Iterator, Sequence

from verify.claims.errors import BadInput
from verify.syntax import notation
from verify.syntax.items import (
    NOTHING,
    OPERANDS,
    Item,
    Row,
    ambiguous,
    at,
    error_at,
    has,
    is_sum,
    lone,
    names_in,
    spelling,
    split,
)
from verify.syntax.usage import followers, head_key, looks_called, walk
from verify.syntax.vocabulary import Vocabulary

EQUATION_NUMBER = "this looks like the number of an equation: leave it out, or write *"
_LABEL = re.compile(r"[(\[](?:[0-9]+(?:[-.][0-9]+)*[a-z]?|([a-c]|i+))[)\]]")
_UNIT = re.compile(r"[smhkM]|(?![A-Z]+$)[A-Za-z]{2,}")
_FUNCTION_LETTERS = {*notation.FUNCTION_LETTERS, "g", "h", "ell"}
_FONT = re.compile(r"\\math(?:rm|sf|tt|scr)(?=\s*\{?\s*$)")


Doubt = tuple[Row, BadInput]
"""Letters that may be no variables, and what to say then."""


def check_false_products(texts: Sequence[Row], vocabulary: Vocabulary, known: Collection[str]) -> None:
    """Letters that look like other notation are taken for variables only if they are `known`, or occur elsewhere."""
    doubts = [each for text in texts for each in _doubts(text, is_condition=text is not texts[0])]
    doubted = {id(item) for letters, _ in doubts for item in letters}
    variables = {*known, *(item.value for item in names_in(*texts) if id(item) not in doubted)}
    for letters, error in doubts:
        if variables.isdisjoint(item.value for item in letters):
            raise error
    for text in texts:
        _check_fonts(text)
    for name, pairs in followers(texts).items():
        if name not in {*known, *vocabulary.functions, *vocabulary.families, *vocabulary.indices, *vocabulary.integers}:
            _check_function(pairs)
            _check_prime(pairs, vocabulary, texts[0])


def _doubts(text: Row, is_condition: bool) -> Iterator[Doubt]:
    yield from _equation_numbers(text)
    yield from _units(text, is_condition)
    yield from _connectives(text)
    for row, index, item in walk(text):
        yield from _raised_words(item, at(row, index + 1)) if item.kind == "NAME" and item.upper else ()
        if _is_derivative(item, row[index + 1 : index + 3]):
            yield [], error_at(item, "this looks like a derivative or a ratio of increments: write it out, or write *")


def _equation_numbers(text: Row) -> Iterator[Doubt]:
    """As in `(1) -x <= x` and `x <= y (3a)`."""
    first, last = at(text, 1), at(text, len(text) - 2)
    for item, neighbour, apart in (
        (text[0], first, first.space),
        (text[-1], last, text[-1].space and last.kind != "FUNCTION"),
    ):
        label = _LABEL.fullmatch(spelling([item])) if apart and " " not in item.typed else None
        if (
            label
            and (neighbour.kind in OPERANDS or neighbour.value in ("-", ".."))
            and not (label[1] and item is text[-1])
        ):
            yield [*names_in([item])], error_at(item, EQUATION_NUMBER)


def _units(text: Row, is_condition: bool) -> Iterator[Doubt]:
    """As in `T >= 2 ms` and `T <= 10k`."""
    *others, (number, *letters) = (side or [NOTHING] for side in split(text, "RELATION"))
    if others and letters and number.kind == "NUMBER" and text[-len(letters) - 2].value not in ("=", "=="):
        unit = number.source.text[letters[0].start : letters[-1].end]
        likely = _UNIT.fullmatch(unit) and unit not in notation.WORDS and all(x.kind == "NAME" for x in letters)
        if likely and (is_condition or letters[0].style == "upright"):
            yield letters, error_at(letters[0], f"{unit} looks like a unit: leave it out, or write * before it")


def _connectives(text: Row) -> Iterator[Doubt]:
    """As in `K >= 2 v T >= 1` and `a >= 0 ^ b >= 1`, where a letter or a caret stands for `or` or `and`."""
    for side in split(text, "RELATION")[1:-1]:
        for index, item in enumerate(side):
            if index and item.value == "v" and item.bare and item.space and at(side, index + 1).space:
                yield [item], error_at(item, "v between two relations is ambiguous: write 'or', or * for a product")
            if lone(item.upper or []) and re.search(r"\s\^\s", item.typed):
                yield [], error_at(item, "^ between two relations is ambiguous: write 'and', or leave out the spaces")


def _raised_words(item: Item, after: Item) -> Iterator[Doubt]:
    r"""As in R^{alg}, V^\pi and x^H x."""
    name, letters = item.value, item.superscript
    word = item.source.text[letters[0].start : letters[-1].end]
    algorithm = spelling(letters).endswith("_cal") or (item.lower and word in ("A", "B"))
    if name in ("V", "Q", "R", "J") and spelling(letters) == "pi":
        yield [], ambiguous(item, item, f"{name}_pi for a label", f"({name})^pi")
    elif word == "H" and after.kind == "NAME":
        yield letters, ambiguous(item, item, rf"{name}^\top for a transpose", f"({name})^H for a power")
    elif name != "e" and (algorithm or re.fullmatch("[A-Za-z]{2,}", word)) and word not in notation.WORDS:
        power = f"({name})^({'*'.join(x.value for x in letters)})"
        yield letters, ambiguous(item, item, rf"{name}^{{\text{{{word}}}}}", power)


def _is_derivative(item: Item, following: Row) -> bool:
    r"""As in dy/dx, D_x x^2 and \frac{\Delta y}{\Delta x}, where nobody means a factor that cancels."""
    if item.kind == "FRAC":
        heads = {row[0].value if len(row) == 2 and row[0].bare and row[1].kind == "NAME" else "" for row in item.rows}
        return heads in ({"Delta"}, {"delta"})
    if item.value == "D" and [*map(spelling, item.lower)] == ["x"] and at(following, 0).kind in OPERANDS:
        return any(x.value == "x" for x in names_in(following))
    return item.kind == "NAME" and bool(
        re.match(r"d[^\W\d]/d[xyzt](?!\w)", item.source.text[item.start : item.start + 6])
    )


def _check_fonts(text: Row) -> None:
    r"""As in \mathsf{T} beside T, and \mathscr{L} beside \mathcal{L}."""
    fonts: dict[str, str] = {}
    for item in names_in(text):
        if re.fullmatch("[A-Z](_cal)?|[a-cf-z]", item.value):
            found = _FONT.search(item.source.text[max(0, item.start - 12) : item.start])
            font = found[0] if found else r"\mathscr" * item.typed.startswith(r"\mathscr")
            if (other := fonts.setdefault(item.value, font)) != font:
                raise error_at(
                    item, f"{item.value[0]} with and without {font or other} would be one variable: rename one"
                )


def _check_function(pairs: Sequence[tuple[Item, Item]]) -> None:
    r"""A letter such as f that only ever stands before brackets, as in f^{-1}(x + y) and \ell \{x + y\}."""
    name, bracket = pairs[0]
    lettered = name.value in _FUNCTION_LETTERS or (name.value in ("sigma", "H") and name.upper is None)
    lettered |= len(pairs) > 1 and all(x.source is name.source and x.upper is None and y.bare for x, y in pairs)
    lettered &= name.value not in {*notation.COUNT_LETTERS - {"H"}, *"cCde", "pi"}
    lettered &= not any(x.marks or x.style == "bold" for x, _ in pairs)
    plain = any(x.upper is None and after.opens("(") and not after.space for x, after in pairs)
    if lettered and not plain and all(after.opens("(", "[", r"\{") for _, after in pairs):
        advice = f"for a product write {name.typed}*{bracket.typed:.40}; or else define it"
        raise error_at(name, f"unknown function {name.value}: {advice}")


def _check_prime(pairs: Sequence[tuple[Item, Item]], vocabulary: Vocabulary, claim: Row) -> None:
    """A prime of which no condition speaks: y' where y is defined, and x'x."""
    name = pairs[0][0]
    stem = name.value.replace("_prime", "")
    if stem == name.value or any(x.source is not claim[0].source or after.opens("(") for x, after in pairs):
        return
    if stem in vocabulary.defined:
        raise error_at(name, f"{name.typed} looks like a derivative: write it out, or give {name.typed} a condition")
    if stem in {*"abuvwxyzABX"} - vocabulary.vectors and all(after.kind == "NAME" for _, after in pairs):
        raise ambiguous(name, name, rf"{stem}^\top for a transpose", f"{name.typed}* for a product")


def check_not_a_call(vocabulary: Vocabulary, name: Item, bracket: Item) -> None:
    key, inside, stem = head_key(name), bracket.rows[0], name.value.split("_")[0]
    if bracket.space and lone(inside, "NUMBER"):
        raise error_at(bracket, EQUATION_NUMBER)
    listed, standing = has(inside, "COMMA", "MID"), key in vocabulary.standing
    if not listed and ((name.value in ("e", "pi") and not looks_called(bracket)) or (name.upper and standing)):
        return
    if not listed and "transpose" in name.marks and is_sum(inside):
        return
    lettered = stem in notation.FUNCTION_LETTERS and name.value not in {x.value for x in inside}
    if not listed and key not in vocabulary.called:
        letter = len(stem) == 1 or stem in notation.WORDS
        spaced = bracket.space and letter and stem not in {*notation.FUNCTION_LETTERS, "g", "h"}
        if (standing and not (lettered and not bracket.space)) or spaced or (bracket.upper and not lettered):
            return
    typed = name.source.text[bracket.start : bracket.end]
    if standing and not listed:
        advice = f" for the product; if it is a function, give {name.typed} its argument everywhere"
        raise ambiguous(name, bracket, f"{name.typed}*{typed}", advice=advice)
    if name.value == "o":
        raise error_at(name, "little o is about a limit, and cannot be stated: give a bound with O(...)")
    advice = f"for a product write {name.typed}*(...); {notation.FUNCTIONS_ADVICE}"
    if not vocabulary.scalar:
        advice += f", or define it, or give a property such as '{name.typed} is convex'"
    if name.value.lower() in notation.FUNCTIONS:
        advice = f"write {name.value.lower()}"
    raise error_at(name, f"unknown function {name.value}: {advice}")
