"""Tables of numbers, from CSV files or from Python."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verify.claims.errors import BadInput
from verify.trials.simulation.csv_files import place_of, read_csv

Source = str | os.PathLike[str] | ArrayLike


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
            for name, counterpart in zip(self.columns, other.columns, strict=False):
                if name != counterpart and name in other.columns:
                    raise BadInput(
                        f"{name!r:.40} heads different columns of {other.name} and {self.name}, whose other headings "
                        "differ. Give both files the same headings"
                    )
            return self
        order = [self.columns.index(name) for name in other.columns]
        return Numbers(self.values[:, order], self.name, self.lines, other.columns)

    def place(self, row: int) -> str:
        return place_of(self.name, row, self.lines)


def read_numbers(source: Source, name: str) -> Numbers:
    """A table of finite numbers with at least one row."""
    if isinstance(source, str | os.PathLike):
        values, lines, names = read_csv(os.fspath(source))
        table = Numbers(np.array(values).reshape(len(lines), -1), os.fspath(source), lines, names)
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
