"""The time of a search, in CPU seconds."""

import math
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


class OutOfTime(Exception):
    pass


class Clock:
    deadline = 0.0
    turn = math.inf
    """The seconds that one method gets for one of the sequent's goals, before the next is tried."""

    def seconds_left(self) -> float:
        if (left := self.deadline - time.process_time()) <= 0:
            raise OutOfTime
        return left

    def in_turn(self, works: Iterable[Callable[[], T | None]]) -> T | None:
        """The first result. The outermost call gives each work a turn, and raises `OutOfTime` if one needs more."""
        deadline, turn, unfinished = self.deadline, self.turn, False
        try:
            self.turn = math.inf
            for work in works:
                self.deadline = deadline
                self.deadline = min(deadline, time.process_time() + min(turn, self.seconds_left()))
                try:
                    if result := work():
                        return result
                except OutOfTime:
                    unfinished = True
        finally:
            self.deadline, self.turn = deadline, turn
        if unfinished:
            raise OutOfTime
        return None
