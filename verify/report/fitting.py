"""Fits tables, numbers and formulas to a phone or a printed page, so that none is broken or out of sight."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from verify.support.progress import printable

_LONGEST_WORD = 30
_LONG_WORD = re.compile(rf"(\S{{{_LONGEST_WORD + 1},}})")
_COMPOUND_NUMBER = re.compile(r"(?<![\w.,])(\d[\d.,]{0,20}(?:[eE][-+−]\d{1,4}|/\d{1,20}))(?!\d)")
_ROOM = {"": 36, "wide": 88, "wider": 130}
"""In letters, on a phone, on a printed page and on a desk. A table that needs more shows each row as a list."""
_BREAK_BEFORE = frozenset("+−=<>≤≥")
_NARROW = 14
"""In ems: what fits any line."""
_UNBROKEN = {"mtext": r"\s*\S+\s*", "mn": r".{1,22}"}
_TALL = frozenset(("mfrac", "msqrt", "mroot", "mtable", "munder", "munderover", "msubsup"))


def whole_numbers(text: str) -> Markup:
    """Browsers would break a line inside 1e-8 or 3/4."""
    return Markup(_COMPOUND_NUMBER.sub(r"<span class=whole>\1</span>", str(escape(printable(text)))))


def table_cell(text: str) -> Markup:
    """Only a word that would crowd out the other columns may break."""
    long = Markup("<span class=long>{}</span>")
    parts = map(whole_numbers, _LONG_WORD.split(text))
    return Markup().join(long.format(part) if place % 2 else part for place, part in enumerate(parts))


def width_class(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    longest: dict[int, int] = {}
    for row in (columns, *rows):
        for place, cell in enumerate(row):
            longest[place] = max([longest.get(place, 0), *map(len, cell.split())])
    needed = sum(min(letters, _LONGEST_WORD) + 2 for letters in longest.values())
    return next((name for name, room in _ROOM.items() if needed <= room), "widest")


def pieces_of(root: Element) -> list[Element]:
    """A line breaks only between these, so that a long formula does not run off a phone or a printed page."""
    rows: list[Element] = []
    for element in _opened(root[0]):
        last = rows[-1][-1] if rows else None
        is_sign = element.tag == "mo" and element.text in _BREAK_BEFORE
        if is_sign := is_sign and (ends_term(last) if last is not None else element.text != "−"):
            element.set("form", "infix")
        spaced = last is not None and (last.tag in ("mspace", "mtext") or last.text == ",") and element.tag != "mo"
        # A short left side stays with its sign.
        breaks = not rows or spaced or (is_sign and (rows[-1][0].tag == "mo" or _width(rows[-1]) > 2))
        is_lone_sign = last is not None and last.tag == "mo" and len(rows[-1]) == 1
        if breaks or (_width(rows[-1]) + _width(element) > _NARROW and not is_lone_sign):
            rows.append(Element("mrow"))
        rows[-1].append(element)
    return list(map(_piece, rows))


def _piece(row: Element) -> Element:
    """Without the row around them, Firefox would break between any two elements."""
    piece = Element("math", {"style": f"--width: {width:.0f}"} if (width := _width(row)) > _NARROW else {})
    piece.append(row)
    return piece


def is_tall(element: Element) -> bool:
    return any(part.tag in _TALL for part in element.iter())


def ends_term(element: Element) -> bool:
    return element.tag != "mo" or (element.text or "") in ")]}|‖⟩⌋⌉!"


def _opened(row: Element) -> Iterator[Element]:
    """Its elements, with a wide bracket, sentence or number taken apart so that it can break."""
    for element in row:
        if element.tag == "mrow" and _width(element) > _NARROW and element.find("mtable") is None:
            for fence in element.iterfind("mo[@fence]"):
                fence.attrib |= {"minsize": "2em", "maxsize": "2em"} if is_tall(element) else {"stretchy": "false"}
            yield from _opened(element)
        elif element.tag in _UNBROKEN and _width(element) > _NARROW / 2:
            for text in re.findall(_UNBROKEN[element.tag], element.text or ""):
                part = Element(element.tag, element.attrib)
                part.text = text
                yield part
        else:
            yield element


def _width(element: Element) -> float:
    """In ems, erring on the wide side."""
    widths = list(map(_width, element))
    match element.tag:
        case "mo":
            return 1.6 if element.text in ("∑", "∏", *_BREAK_BEFORE) else 0.6 * len(element.text or "")
        case "mfrac" | "mtable" | "munder" | "mover" | "munderover":
            return max(widths, default=0) + 0.2
        case "msub" | "msup" | "msubsup":
            return sum(widths[:1]) + 0.75 * max(widths[1:], default=0)
        case "msqrt" | "mroot" | "mtd" | "mspace":
            return sum(widths) + 1
    return sum(widths) + 0.62 * len(element.text or "")
