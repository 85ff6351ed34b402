"""Short sequences of exact gain vectors, for the bounds of learners that draw no random numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verify.cases.definition import Score
from verify.claims.games import Vector
from verify.maths.comparison import require
from verify.support.effort import Effort
from verify.support.local_search import LocalSearch

Pattern = tuple[Vector, ...]

MAX_GAINS = 5000
"""Rounds times coordinates."""


@dataclass(frozen=True)
class Block:
    """The rows in turn, `repeats` times over."""

    rows: tuple[Vector, ...]
    repeats: int

    def in_words(self) -> str:
        return ("{*rows}" if len(self.rows) == 1 else "{*rows} in turn") + (", {repeats} times" * (self.repeats > 1))


def rounds_of(blocks: Sequence[Block], size: int) -> list[Vector]:
    require(all(block.rows and block.repeats >= 1 for block in blocks), "every block has a round")
    require(1 <= size * sum(len(block.rows) * block.repeats for block in blocks) <= MAX_GAINS, "the game is short")
    rows = [row for block in blocks for row in block.rows]
    require(all(len(row) == size for row in rows), "all gain vectors have one length")
    require(are_short([gain for row in rows for gain in row]), "the numbers are short")
    return [row for block in blocks for row in block.rows * block.repeats]


def are_short(numbers: Sequence[Fraction]) -> bool:
    """Sums of such numbers stay quick to work out."""
    denominators = {number.denominator for number in numbers}
    return sum(map(int.bit_length, denominators)) <= 512 and all(abs(number) < 2**128 for number in numbers)


def blocks_of(patterns: Sequence[Pattern], vectors: st.SearchStrategy[Vector]) -> st.SearchStrategy[Any]:
    """A few blocks, each one of the patterns or a cycle of the vectors."""
    rows = st.sampled_from(patterns) | st.lists(vectors, min_size=1, max_size=3).map(tuple)
    return st.lists(st.builds(Block, rows, st.integers(1, 12)), min_size=1, max_size=3).map(tuple)


def tighten(case: Any, patterns: Sequence[Pattern], score: Score, effort: Effort) -> None:
    """Tighten a case that has `blocks` and `eta`, and then the most promising long run of one pattern."""
    runs = [replace(case, eta=case.eta / slower, blocks=(Block(rows, 32),)) for rows in patterns for slower in (1, 4)]
    for starts in [case], runs:
        search = LocalSearch(score, starts, stop=lambda margin: margin < 0)
        search.descend(lambda best: _neighbours(best, patterns), rounds=effort.pick(6, 16, 40))


def _neighbours(case: Any, patterns: Sequence[Pattern]) -> Iterator[Any]:
    for factor in Fraction(1, 2), Fraction(2):
        yield replace(case, eta=case.eta * factor)
    blocks = case.blocks
    for index, block in enumerate(blocks):
        lengths = {block.repeats // 2, block.repeats - 1, block.repeats + 1, min(2 * block.repeats, 64)}
        changes = [[replace(block, repeats=length)] if length else [] for length in sorted(lengths)]
        for change in [[], *changes, *([replace(block, rows=rows)] for rows in patterns)]:
            yield replace(case, blocks=(*blocks[:index], *change, *blocks[index + 1 :]))
    for rows in patterns if len(blocks) < 3 else ():
        yield replace(case, blocks=(Block(rows, 4), *blocks))
        yield replace(case, blocks=(*blocks, Block(rows, 4)))
