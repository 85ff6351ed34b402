"""Which letters make one name, judged over all the texts of a statement. No unknown word becomes a factor."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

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
    lone,
    names_in,
    rows_in,
    spelling,
    split,
)
from verify.syntax.usage import walk

_GLUED_FUNCTIONS = ("log", "ln", "sqrt", "exp")
_MAX_PRODUCT_LENGTH = 30
_LABEL_MARKS = ("star", "prime", "dagger", "hat", "bar", "tilde")
_TWO_FORMS = [{f"\\{name}", f"\\{variant}"} for variant, name in notation.VARIANTS.items() if name != "epsilon"]
_TWO_FORMS += map(set, ("φϕ", "θϑ", "ρϱ", "𝜑𝜙", "𝜃𝜗"))
_NEAR_TWINS = [
    *zip("lvpwkixua", ("ell", "nu", "rho", "omega", "kappa", "iota", "chi", "upsilon", "alpha"), strict=True)
]
_NEAR_TWINS += [(letter, f"{letter}_cal") for letter in "KXLFDA"]
_TWO_EPSILONS = ({r"\epsilon", r"\varepsilon"}, {"ε", "ϵ"}, {"𝜀", "𝜖"})


def is_word(name: str) -> bool:
    stem = name.split("_")[0].rstrip("0123456789")
    return len(stem) > 1 and stem not in notation.WORDS


def defined_heads(texts: Sequence[Row]) -> list[Item]:
    """The names that start a clause such as `eta = ...` or `kl(p, q) = ...`."""
    heads = []
    for piece in (piece for row in texts for piece in split(row, "AND", "COMMA", "IF")):
        sign = next((item for item in piece[1:4] if not item.opens("(", "[")), NOTHING)
        event = any(has(inside, "RELATION") for inside in at(piece, 1).rows)
        heads += piece[:1] if sign.value == "=" and piece[0].kind == "NAME" and not event else []
    return heads


def resolve_words(
    texts: Sequence[Row], known: Collection[str], declared: Collection[str], indices: set[str], random: Collection[str]
) -> None:
    """Puts labels into names, and splits products of letters. `known` are the names that other texts use."""
    for item in names_in(*texts):
        _take_labels(item, indices)
    heads = [x for x in defined_heads(texts) if x.style != "letters" or _wordlike(x.value)]
    calls = [x for row in texts for x, y in pairwise(row) if y.opens("(") and x in defined_heads([row[:4]])]
    declared = {*declared, *(item.value for item in (*heads, *calls))}
    apart = {item.value for row, index, item in walk(*texts) if _stands_apart(row, index)}
    known = {*known, *declared, *apart}
    letters = {*known, *(x.value for x in names_in(*texts) if len(x.value) == 1 or x.value in notation.WORDS), "e"}
    whole = {*declared, *(x.value for x in names_in(*texts) if x.style != "letters" and x.value in known)}
    copies = {row[0].source for row in texts if re.search("[²³⁴ⁿ]", row[0].source.text)}
    for row in rows_in(*texts):
        pieces = []
        for index, item in enumerate(row):
            # As in E[XY]. And a copy that kept its raised characters has lost none, so xy is no x^y.
            factors = {*item.value} <= {*random} or (item.source in copies and _is_product(item.value, letters))
            run = (item.style == "letters" and item.value not in whole) or (factors and item.value not in declared)
            pieces += _letters(row, index, letters) if run and item.kind == "NAME" else [item]
        row[:] = pieces
        for index, item in enumerate(row):
            if item.kind == "NAME":
                _check_neighbours(row, index, known)


def _is_product(word: str, letters: Collection[str]) -> bool:
    return is_word(word) and all(letter in letters and letter != "e" for letter in word)


def _wordlike(letters: str) -> bool:
    return bool(re.search("[a-z]{3}", letters) or re.fullmatch("[A-Z][a-z]{2}", letters))


def _stands_apart(row: Row, index: int) -> bool:
    """Is it a name that touches no other, and that is no word beside a factor?"""
    item, before, after = row[index], at(row, index - 1), at(row, index + 1)
    if item.kind != "NAME":
        return False
    if is_word(item.value):
        beside = before.kind in OPERANDS or (after.kind in OPERANDS and not (after.opens("(", "[") and not after.space))
        return not beside
    return not (before.kind == "NAME" and not item.space) and not (after.kind == "NAME" and not after.space)


def _take_labels(item: Item, indices: set[str]) -> None:
    """A word or a star in a script is part of the name."""
    if item.style == "letters" and len(item.value) > 1 and not _wordlike(item.value):
        return  # its scripts may belong to its last letter alone
    if _has_raised_label(item, indices):
        item.value, item.upper = f"{item.value}_{spelling(item.braced)}", None
    scripts, item.lower = item.lower, []
    for script in scripts:
        kept: Row = []
        for piece in split(script, "COMMA"):
            word = piece[0] if len(piece) == 1 and piece[0].bare and not piece[0].rows else NOTHING
            label = word.value if word.kind in ("NAME", "FUNCTION") else word.typed if word.kind != "NUMBER" else ""
            label = "infty" if word.value == "∞" else label
            runs = len(label) == 2 and is_word(label) and word.style != "upright" and set(label) & indices
            if runs and set(label) <= {*indices, *notation.INDEX_LETTERS}:
                piece = [word.like("NAME", label[0]), word.like("COMMA", ","), word.like("NAME", label[1])]
            elif runs and item.source.latex and label.isalpha():
                raise ambiguous(word, word, f"{label[0]},{label[1]}", rf"\mathrm{{{label}}}")
            elif label.isalnum() and label.isascii() and (is_word(label) or word.style == "upright"):
                if label[0] in indices and len(label) == 2 and script is not scripts[-1]:
                    raise ambiguous(item, item, f"{item.value}_{label[0]} * {label[1]}_...", "one name, without _")
                item.value += f"_{label}"
                continue
            kept += [item.like("COMMA", ","), *piece] if kept else piece or [item.like("COMMA", ",")]
        item.lower += [kept] if kept else []
    for mark in [mark for mark in item.marks if mark in _LABEL_MARKS]:
        item.value += f"_{mark}"
        item.marks.remove(mark)


def _has_raised_label(item: Item, indices: set[str]) -> bool:
    if not (word := lone(item.braced)) or not word.bare or item.value == "e":
        return spelling(item.braced) in ("min", "max")
    if word.style == "upright":
        return word.value not in ("e", *indices)
    return word.style == "letters" and word.value in ("opt", "true", "new", "old", "best")


def _letters(row: Row, index: int, known: Collection[str]) -> Row:
    """A run of letters in LaTeX: one name, or a product."""
    item, after = row[index], at(row, index + 1)
    word, product = item.value, " ".join(item.value)
    called = after.opens("(") and has(after.rows[0], "COMMA", "MID")
    if len(word) == 1 or "_" in word or called or (word in notation.CALLED and after.kind == "GROUP"):
        return [item]
    if word.startswith("ln"):
        raise error_at(item, r"ln would be l times n: write \ln, or l n")
    share = sum(letter in known for letter in word) / len(word)
    spaced = (item.space and at(row, index - 1).kind in OPERANDS) or (after.space and after.kind in OPERANDS)
    if spaced and ((word.lower() in notation.SHORT_ENGLISH and word[1].islower()) or word in ("OK", "QED")):
        raise error_at(item, f"cannot read the word {word}: for a product, write {'*'.join(word)}")
    if _wordlike(word) and share < 1 / 2:
        return [item]
    if share < 1 and (_wordlike(word) or (len(word) > 2 and not share)):
        raise ambiguous(item, item, rf"\mathrm{{{word}}}", product)
    pieces = [Item("NAME", x, item.source, item.start + n, item.start + n + 1) for n, x in enumerate(word)]
    last, pieces[0].space = pieces[-1], item.space
    last.lower, last.upper, last.marks, last.end = item.lower, item.upper, item.marks, item.end
    _take_labels(last, set())
    return pieces


def _check_neighbours(row: Row, index: int, known: Collection[str]) -> None:
    item, before, after = row[index], at(row, index - 1), at(row, index + 1)
    if is_word(item.value) and item.value not in known and not item.lower:
        coefficient = before.kind == "NUMBER" and not item.space and after.kind not in OPERANDS
        called = after.opens("(") and not after.space
        argument = before.kind in ("FUNCTION", "BIG", "NABLA") and after.kind not in OPERANDS
        called |= item.value in notation.CALLED and after.kind in (OPERANDS if item.style == "upright" else ("GROUP",))
        if not (coefficient or called or argument or _is_range_word(row, index)):
            raise error_at(item, f"cannot read the word {item.value}: if it is a variable, write * beside it")
    greek, latin = item.typed in notation.LETTERS, after.kind == "NAME" and after.typed[:1].isascii()
    if greek and latin and not after.space and not item.source.latex:
        # δp is often one quantity.
        sure = item.value in known or (after.value in known and item.value.lower() != "delta")
        if not sure:
            raise ambiguous(item, after, f"{item.value}*{after.value}", f"the one name {item.value}{after.value}")


def _is_range_word(row: Row, index: int) -> bool:
    """As in `for t from 1 to T`."""
    if row[index].value not in ("from", "to") or not (has(row, "FOR") or at(row, 1).value in ("=", "from")):
        return False
    row[index].kind, row[index].value = ("RELATION", "=") if row[index].value == "from" else ("DOTS", "..")
    return True


def check_look_alikes(texts: Sequence[Row]) -> None:
    """Refuse two letters that would silently be one variable."""
    seen: dict[str, Item] = {}
    for item in names_in(*texts):
        typed = re.search(
            r"(?:\\[a-z]+\{?)*?(\\(?:var)?(?:phi|theta|rho|sigma|kappa|epsilon))|[^\x00-\x7f]", item.typed
        )
        if not typed or item.value.split("_")[0] not in notation.VARIANTS.values():
            continue
        form = typed[1] or typed[0]
        for pair in (pair for pair in (*_TWO_FORMS, *_TWO_EPSILONS) if form in pair):
            (other,) = pair - {form}
            # A claim pasted with one epsilon often gets conditions typed with the other.
            if other in seen and (pair in _TWO_FORMS or seen[other].source is item.source):
                raise error_at(item, f"{form} and {other} would be one variable: use one of them, or rename the other")
        seen[form] = item


def check_near_twins(texts: Sequence[Row], indices: Collection[str]) -> None:
    """Refuse a letter of the conditions alone that looks like one of the claim alone."""
    claimed, given = {x.value for x in names_in(texts[0])}, {x.value: x for x in names_in(*texts[1:])}
    for pair in _NEAR_TWINS:
        for one, other in (pair, pair[::-1]):
            if one in claimed - given.keys() - {*indices} and other in given.keys() - claimed - {*indices}:
                raise error_at(given[other], f"{one} and {other} would be two variables: use one spelling")


def check_spelling(item: Item, name: str, names: Collection[str], declared: Collection[str]) -> None:
    """Refuse a name that is probably a product of others, a power, or another spelling of one."""
    twin = notation.SHORT_NAMES.get(name) or name.replace("_", "")
    if twin != name and twin in names:
        raise error_at(item, f"{name} and {twin} would be two variables: use one spelling")
    if name in declared or name in notation.WORDS or not 1 < len(name) <= _MAX_PRODUCT_LENGTH:
        return
    if glued := re.fullmatch(rf"({'|'.join(_GLUED_FUNCTIONS)})([0-9].*)", name):
        raise error_at(item, f"{name} would be a new variable: write {glued[1]}(...)")
    if name[0] == "E" and name[1:] in names and "E" not in names:
        raise error_at(item, f"{name} would be a new variable: for an expectation, write E[{name[1:]}]")
    numbered = re.fullmatch("(.*[A-Za-z])([2-9]|[1-9][0-9])", name)
    if numbered and numbered[1] in {*names, "e"} and not {f"{numbered[1]}0", f"{numbered[1]}1"} & {*names}:
        raise ambiguous(item, item, f"{numbered[1]}^{numbered[2]}", f"{numbered[1]}_{numbered[2]}")
    if item.style != "upright" and (product := _as_product(name, names)):
        raise error_at(item, f"{name} would be a new variable: for the product, write {product}")


def _as_product(name: str, names: Collection[str]) -> str:
    spellings = {len(name): ""}
    for start in reversed(range(len(name))):
        for end in [end for end in spellings if (start, end) != (0, len(name))]:
            piece, rest = name[start:end], spellings[end]
            if piece in _GLUED_FUNCTIONS:
                spellings[start] = f"{piece}({rest or '...'})"
            elif piece in names or piece in ("e", "pi"):
                spellings[start] = f"{piece}*{rest}" if rest else piece
    return spellings.get(0, "")
