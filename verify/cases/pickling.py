"""Lets a strategy be sent to a worker. Hypothesis keeps a lock in `one_of`, and a thread's own data in `recursive`."""

import copyreg
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

_MADE_ANEW: dict[type, Callable[[], object]] = {
    type(threading.RLock()): threading.RLock,
    threading.local: threading.local,
}


@cache
def allow_pickling_strategies() -> None:
    from hypothesis.strategies import SearchStrategy

    for kind in SearchStrategy.__subclasses__():
        if kind.__module__.startswith("hypothesis."):
            copyreg.pickle(kind, _reduce)


def _reduce(strategy: object) -> tuple[Any, ...]:
    makers = {name: _MADE_ANEW[type(value)] for name, value in vars(strategy).items() if type(value) in _MADE_ANEW}
    return _blank, (type(strategy), makers), {name: x for name, x in vars(strategy).items() if name not in makers}


def _blank(kind: type, makers: dict[str, Callable[[], object]]) -> object:
    strategy: object = object.__new__(kind)
    vars(strategy).update({name: make() for name, make in makers.items()})
    return strategy
