"""Reading a table of numbers from a CSV file as people save one. What could be read in two ways is refused."""

import csv
import math
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from verify.claims.errors import BadInput
from verify.support.files import read_text
from verify.support.progress import say

_DELIMITERS = ";\t|, "
_ROWS_INSPECTED = 1000
_MINUS_SIGNS = str.maketrans(dict.fromkeys("−‐‑‒–—﹣－", "-"))

_DECIMAL = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL})|\s*(%))?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_COMMENT = re.compile(r"^\s*(#(?![,;|\t]|N/A|[A-Z/0]+[!?])|```).*|\s#\s.*")
_NO_NAME = re.compile(
    r"\W*(nan|inf(inity)?|n/?a|null|none|true|false)|#.*[!?]|[-?.]|=.*|\W*(π|pi\b|(sqrt|exp|log|ln|sin|cos)\().*", re.I
)
"""Values that hold letters or no digit: missing ones, spreadsheet errors and formulas."""
_TOTAL = re.compile(r"(grand )?(total|sum|mean|average)s?:?", re.I)
_NAMES_ROWS = re.compile(r"(.*[ _.])?id|index|idx|name|label|row( ?(no|number))?|n[or]\.?|#|unnamed: 0")
_MAY_COUNT_ROWS = re.compile(r"|[it]|time|round|step|point|arm|action")
_COORDINATE = re.compile(r"[xyz]|.*\d")


class Row(NamedTuple):
    line: int
    cells: list[str]


class CsvTable(NamedTuple):
    values: Sequence[float]
    """Row after row."""
    lines: Sequence[int]
    """Of each row."""
    names: list[str]
    """Of the columns, if the file has a header."""


def place_of(path: str, row: int, lines: Sequence[int]) -> str:
    return f"{path}, row {row + 1}" + (f" (line {lines[row]})" if lines and lines[row] != row + 1 else "")


def read_csv(path: str) -> CsvTable:
    text = read_text(path).translate(_MINUS_SIGNS)
    lines = [_COMMENT.sub("", line) if "#" in line or "`" in line else line for line in text.splitlines()]
    delimiter = max(_DELIMITERS, key=lambda each: _numbers_found(lines, each))
    rows, header = _rows(lines, delimiter, path), None
    for first in rows:
        if not _is_heading(first.cells):
            break
        say(f"{path}, line {first.line}: skipped as a heading")
        header = first.cells
    else:
        raise BadInput(f"{path} holds no table of numbers")
    inspected = [first, *islice(rows, _ROWS_INSPECTED)]
    layout = _Layout(header or [], [row.cells for row in inspected])
    values, numbers = array("d"), array("q")
    for line, cells in chain(inspected, rows):
        numbers.append(line)
        try:
            values.extend(layout.numbers(cells, len(numbers) - 1))
        except ValueError as error:
            raise BadInput(f"{place_of(path, len(numbers) - 1, numbers)}: {error}") from None
    if doubt := next(layout.doubts(delimiter), None):
        raise BadInput(f"{place_of(path, doubt[0], numbers)}: {doubt[1]}")
    for column in (*layout.counters, *layout.labels):
        say(f"{path}, column {column + 1}: skipped, since it names or numbers the rows")
    return CsvTable(values, numbers, layout.names)


class _Layout:
    """Which columns hold data: not an empty margin, the rows' own numbers, or their labels."""

    def __init__(self, header: list[str], rows: list[list[str]]) -> None:
        self.rows, self.header, self.marks = rows, header, set[str]()
        first = rows[0]
        if len(header) == len(first) - 1 > 1 and (self._counts(0, (1,)) or _is_name(first[0])):
            header = ["", *header]  # R gives its row names no heading.
        self.headings = [cell.casefold() for cell in header] if len(header) >= len(first) else []
        self.width = max(len(first), len(header) if any(map(_is_name, first)) else 0)
        self.counters: list[int] = []
        self.labels: list[int] = []
        self.kept: list[int] = []
        for column, cell in enumerate(first):
            heading = self.headings[column] if self.headings else None
            if heading is not None and (self._has_ids(column) or _is_name(cell)):
                self.labels.append(column)
            elif heading is not None and self._numbers_rows(column):
                self.counters.append(column)
            elif heading or any(first[: column + 1]):
                self.kept.append(column)
        self.skipped = [column for column in range(self.width) if column not in (*self.kept, *self.counters)]
        self.names = [self.headings[column] for column in self.kept if self.headings]

    def _column(self, column: int) -> list[str]:
        return [cells[column] if column < len(cells) else "" for cells in self.rows]

    def _has_ids(self, column: int) -> bool:
        """Numbers under such a heading are ids only if they are whole."""
        ids = (cell.isdigit() or not _NUMBER.fullmatch(cell) for cell in self._column(column))
        return bool(_NAMES_ROWS.fullmatch(self.headings[column])) and all(ids)

    def _numbers_rows(self, column: int) -> bool:
        """A letter such as t says so only in the first column."""
        says_so = _MAY_COUNT_ROWS.fullmatch(heading := self.headings[column]) and (column == 0 or len(heading) > 1)
        return bool(says_so) and self._counts(column)

    def _counts(self, column: int, starts: tuple[int, ...] = (0, 1)) -> bool:
        return _is_count(self._column(column), starts)

    def numbers(self, cells: list[str], row: int) -> list[float]:
        first = self.rows[0]
        if not self.kept:
            raise ValueError("no column holds numbers, but for names of rows")
        if not self.kept[-1] < len(cells) <= self.width:
            raise ValueError(
                f"it has {len(cells)} cells, and the first row has {len(first)}. "
                "Fill in any empty cell; decimal commas need semicolons between cells"
            )
        for column in self.counters:
            if cells[column : column + 1] != [str(int(first[column]) + row)]:
                raise ValueError(f"column {column + 1} stops numbering the rows here. Delete it")
        for column, cell in ((column, cells[column]) for column in self.skipped if column < len(cells)):
            if _TOTAL.fullmatch(cell):
                raise ValueError(f"{cell!r} marks a summary of the other rows. Delete it")
            if _NUMBER.fullmatch(cell) and not (self.headings and _NAMES_ROWS.fullmatch(self.headings[column])):
                above = first[column] if column < len(first) else ""
                raise ValueError(f"column {column + 1} holds a number, but {above!r:.40} in the first row")
        kept = cells if len(cells) == len(self.kept) else [cells[column] for column in self.kept]
        joined = "".join(kept)
        self.marks.update(mark for mark in ".," if mark in joined)
        if len(self.marks) > 1:  # 1,234 beside 0.5 may mean a thousand.
            raise ValueError("the numbers hold both points and commas. Use one decimal mark, and none for thousands")
        if "_" not in joined:
            with suppress(ValueError):
                return list(map(float, kept))
        return [_number(cells[column], column + 1) for column in self.kept]

    def doubts(self, delimiter: str) -> Iterator[tuple[int, str]]:
        """Where a table that reads well could also mean something else: a row, and what to do."""
        table = [[cells[column] for column in self.kept] for cells in self.rows]
        top, *below = table
        width, leftmost, heading = len(top), self._column(self.kept[0]), self.names[0] if self.names else None
        written_as_floats = all(re.search("[.,eE]", cell) for cells in below for cell in cells)
        if not self.names and below and _is_count(top, (0, 1)[:width]) and (width > 2 or written_as_floats):
            yield 0, f"{', '.join(top[:3])} may be the columns' names or a row. Delete it, or write {top[0]}.0"
        if heading == "" or (heading is None and len(self.header) == width - 1 > 1 and all(map(str.isdigit, leftmost))):
            yield 0, f"column {self.kept[0] + 1} has no heading, and does not number the rows. Name it, or delete it"
        for name in filter(_COORDINATE.fullmatch, self.headings[self.width :]):
            yield 0, f"the column {name!r:.40} is empty. Fill it in, or delete its heading"
        if width > 1 and _is_count(leftmost) and not _COORDINATE.fullmatch(heading or ""):
            fractions = not all(cell.lstrip("+-").isdigit() for cells in table for cell in cells)
            if int(leftmost[-1]) > 1 if heading else len(table) > 2 and fractions:
                fix = f"Delete it, or write {leftmost[0]}.0"
                yield 0, f"column {self.kept[0] + 1} may number the rows or hold data. {fix}"
        cells = [(row, cell) for row, each in enumerate(table) for cell in each]
        marked = [(row, cell) for row, cell in cells if "," in cell or ("." in cell and delimiter == ";")]
        if marked and all(_THOUSANDS.fullmatch(cell) for _, cell in marked):
            yield marked[0][0], f"{marked[0][1]} may hold a decimal mark or one for thousands. Add a 0, or remove it"
        for row, cell in cells:
            if re.match(r"[-+]?0\d", cell):
                yield row, f"{cell!r:.40} looks like the end of a number that a comma or a space has cut in two"


def _rows(lines: Sequence[str], delimiter: str, path: str) -> Iterator[Row]:
    """Each line that holds anything, without the empty cells at its end."""
    source = map(str.strip, lines) if delimiter == " " else lines
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise BadInput(f"{path}, line {reader.line_num}: {error}") from None


def _numbers_found(lines: Sequence[str], delimiter: str) -> int:
    """In the first lines that hold a digit. A wrong delimiter leaves cells that are refused as no numbers."""
    with suppress(BadInput):
        rows = _rows(list(islice(filter(re.compile(r"\d").search, lines), 100)), delimiter, "")
        return sum(bool(_NUMBER.fullmatch(cell)) for row in rows for cell in row.cells)
    return 0


def _is_count(cells: Sequence[str], starts: Sequence[int] = (0, 1)) -> bool:
    return any(list(cells) == list(map(str, range(start, start + len(cells)))) for start in starts)


def _is_name(cell: str) -> bool:
    """Text whose first letter comes before any digit."""
    return bool(cell) and next(filter(str.isalnum, cell), "x").isalpha() and not _NO_NAME.fullmatch(cell)


def _is_heading(cells: list[str]) -> bool:
    if len(cells) > 2 and not cells[0] and _is_count(cells[1:]):
        return True  # As pandas writes a table without names.
    return all(_is_name(cell) for cell in cells if cell)


def _number(cell: str, column: int) -> float:
    if not (match := _NUMBER.fullmatch(cell)):
        raise ValueError(f"{cell!r:.40} in column {column} is not a number" if cell else f"column {column} is empty")
    number, denominator, percent = (part and part.replace(",", ".") for part in match.groups())
    divisor = 100 if percent else float(denominator or 1)
    return float(number) / divisor if divisor else math.nan
