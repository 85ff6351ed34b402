"""Tables of numbers, from CSV files as people save them or from Python."""

import csv
import math
import os
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.claims.errors import BadInput
from verify.support.files import read_text
from verify.support.progress import say

Source = str | os.PathLike[str] | ArrayLike

_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL})|\s*(%))?")
_MISSING = re.compile(r"[-+]?(nan|inf(inity)?)|n/?a|null|none|#.*[!?a]|[-–—?]", re.IGNORECASE)
_STARTS_AS_NUMBER = re.compile(r"[-+−.,(]*\d")
_COMMENT = re.compile(r"^\s*(#(?!N/A|[A-Z/0]+[!?])|```).*|\s#\s.*")
_DATA_LINE = re.compile(r"""[-+−\d.,;|/%\s"eE]*""")
_CHARACTERS_TO_SNIFF = 2**16


@dataclass(frozen=True)
class Numbers:
    values: NDArray[np.float64]
    name: str
    lines: Sequence[int] = ()
    """Of each row, if they come from a file."""
    columns: Sequence[str] = ()
    """Their names, if the file has a header."""

    def ordered_like(self, other: "Numbers") -> "Numbers":
        """Where both tables name the same columns, the names say which belong together."""
        if not self.columns or sorted(self.columns) != sorted(set(other.columns)):
            return self
        order = [self.columns.index(name) for name in other.columns]
        return Numbers(self.values[:, order], self.name, self.lines, other.columns)

    def place(self, row: int) -> str:
        moved = self.lines and self.lines[row] != row + 1
        return f"{self.name}, row {row + 1}" + (f" (line {self.lines[row]})" if moved else "")


def read_numbers(source: Source, name: str) -> Numbers:
    """A table of finite numbers with at least one row."""
    if isinstance(source, str | os.PathLike):
        table = _read_file(os.fspath(source))
    else:
        try:
            table = Numbers(np.array(source, dtype=float, ndmin=2), name)
        except (TypeError, ValueError, OverflowError):
            raise BadInput(f"{name} must be a file or a table of numbers whose rows have one length") from None
    if table.values.ndim != 2 or not table.values.size:
        raise BadInput(f"{table.name} holds no table of numbers")
    for row, column in np.argwhere(~np.isfinite(table.values))[:1]:
        raise BadInput(f"{table.place(row)}: {table.values[row, column]} in column {column + 1} is not a finite number")
    return table


def _read_file(path: str) -> Numbers:
    text = read_text(path)
    rows = _rows(text, _delimiter(text[:_CHARACTERS_TO_SNIFF].splitlines()), path)
    header: list[str] = []
    for first_line, first in rows:
        if not _is_heading(first):
            break
        say(f"{path}, line {first_line}: skipped as a heading")
        header = first
    else:
        raise BadInput(f"{path} holds no table of numbers")

    layout = _Layout(header, first)
    values, lines = array("d"), array("q")
    for line, cells in chain([(first_line, first)], rows):
        lines.append(line)
        try:
            values.extend(layout.numbers(cells, len(lines) - 1))
        except ValueError as error:
            raise BadInput(f"{Numbers(np.empty(0), path, lines).place(len(lines) - 1)}: {error}") from None
    if not header and layout.marks and len(first) > 2 and first == list(map(str, range(len(first)))):
        raise BadInput(
            f"{path}, line {first_line}: 0, 1, 2, … may be the columns' names or a row. Delete it, or write 0 as 0.0"
        )
    return Numbers(np.array(values).reshape(len(lines), -1), path, lines, layout.names)


class _Layout:
    """Which columns hold data: not an empty margin, the rows' own numbers, or words under a heading."""

    def __init__(self, header: list[str], first: list[str]) -> None:
        titled = len(header) >= len(first)
        self.first_number = int(first[0]) if titled and not header[0] and first[0] in ("0", "1") else None
        margin = next(column for column, cell in enumerate(first) if cell or (titled and header[column]))
        words = {column for column, cell in enumerate(first) if titled and cell and _is_heading([cell])}
        self.kept = [c for c in range(max(margin, self.first_number is not None), len(first)) if c not in words]
        self.ignored = [*range(margin if self.first_number is None else 0), *words]
        self.width, self.first = max(len(first), len(header) if words else 0), first
        self.names = [header[column].casefold() for column in self.kept if titled]
        self.marks: set[str] = set()

    def numbers(self, cells: list[str], row: int) -> list[float]:
        if not self.kept or not self.kept[-1] < len(cells) <= self.width:
            raise ValueError(
                f"it has {len(cells)} cells, and the first row has {len(self.first)}. "
                "Fill in any empty cell; decimal commas need semicolons between cells"
            )
        if self.first_number is not None and cells[0] != str(self.first_number + row):
            raise ValueError("column 1 has no heading, but does not number the rows. Give it a heading, or delete it")
        for column in self.ignored:
            if column < len(cells) and _STARTS_AS_NUMBER.match(cells[column]):
                raise ValueError(f"column {column + 1} holds a number, but {self.first[column]!r:.40} in the first row")
        kept = cells if len(cells) == len(self.kept) else [cells[column] for column in self.kept]
        joined = "".join(kept)
        self.marks.update(mark for mark in ".," if mark in joined)
        if len(self.marks) > 1:  # 1,234 beside 0.5 may mean a thousand.
            raise ValueError("the numbers hold both points and commas. Use one decimal mark, and none for thousands")
        if "_" not in joined:
            with suppress(ValueError):
                return list(map(float, kept))
        return [_number(cells[column], column + 1) for column in self.kept]


def _delimiter(lines: list[str]) -> str:
    data = [line.strip() for line in lines if _DATA_LINE.fullmatch(line) and re.search(r"\d", line)] or lines
    for delimiter in ";\t|":
        if any(delimiter in line for line in data):
            return delimiter
    spaced = any(re.search(r"[\d.%]\s+[-+−.\d]", line) for line in data)
    return " " if spaced and not any(re.search(r",\s|\d\.\d*,", line) for line in data) else ","


def _rows(text: str, delimiter: str, path: str) -> Iterator[tuple[int, list[str]]]:
    """Each line that holds anything, without its comment and the empty cells at its end."""
    lines = (_COMMENT.sub("", line) if "#" in line or "`" in line else line for line in text.splitlines())
    reader = csv.reader(
        map(str.strip, lines) if delimiter == " " else lines, delimiter=delimiter, skipinitialspace=True
    )
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise BadInput(f"{path}, line {reader.line_num}: {error}") from None


def _is_heading(cells: list[str]) -> bool:
    if len(cells) > 2 and cells == ["", *map(str, range(len(cells) - 1))]:
        return True  # As pandas writes a table without names.
    missing = all(_MISSING.fullmatch(cell) for cell in cells if cell)
    return not missing and not any(map(_STARTS_AS_NUMBER.match, cells))


def _number(cell: str, column: int) -> float:
    match = _NUMBER.fullmatch(cell.replace(",", ".").replace("−", "-"))
    if not match:
        raise ValueError(f"{cell!r:.40} in column {column} is not a number" if cell else f"column {column} is empty")
    number, denominator, percent = match.groups()
    divisor = 100 if percent else float(denominator or 1)
    return float(number) / divisor if divisor else math.nan
