import subprocess
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest

from bandit_algorithms.compiled import compiled
from bandit_algorithms.compiled_objects import compilable


def doubled(x):
    return 2 * x


class Counter:
    def __init__(self):
        self.count = 0

    def add(self, step=1):
        self.count += step


class Walk:
    rate = 0.5

    def __init__(self):
        self.x, self.counter, self.random = np.zeros(2), Counter(), np.random.default_rng(1)
        self.rose, self.name = False, "ignored"

    @property
    def step(self):
        return doubled(self.rate)

    def move(self):
        self.x += self.step * self.random.standard_normal()
        self.rose = self.x[0] > 0
        self.counter.add()


class Slow(Walk):
    rate = 0.25


class Truncating(Counter):
    def move(self):
        self.count += 0.5


class Replacing(Walk):
    def move(self):
        self.x = np.ones(2)


class Steps(NamedTuple):
    short: np.ndarray
    long: int


class Striding(Counter):
    def __init__(self):
        self.count, self.step, self.steps = 0, 3, Steps(np.array([10]), 100)

    def move(self):
        self.add(step=self.step)
        self.add(self.steps.short[0] + self.steps.long)


class Naming(Walk):
    def move(self):
        self.counter.add(len(self.name))


@compiled
def move(walk, times):
    for _ in range(times):
        walk.move()


def state(walk):
    return walk.x.tolist(), walk.rose, walk.counter.count, walk.random.random()


def test_compiled_methods_leave_an_object_as_python_would_and_constants_share_machine_code():
    for kind in Walk, Slow:
        quick, plain = compilable(kind()), kind()
        references = sys.getrefcount(quick.x), sys.getrefcount(quick.random)
        move(quick, 3), move(quick, 4), move.py_func(plain, 7)
        assert state(quick) == state(plain)
        assert references == (sys.getrefcount(quick.x), sys.getrefcount(quick.random))
    assert numba.typeof(Walk()) == numba.typeof(Slow()) != numba.typeof(compilable(Replacing()))


def test_a_name_may_be_a_property_of_one_class_and_a_number_of_another():
    walk, striding = compilable(Walk()), compilable(Striding())
    references = sys.getrefcount(striding.steps.short)
    move(walk, 2), move(striding, 2)
    assert (walk.counter.count, striding.count) == (2, 226)
    after = sys.getrefcount(striding.steps.short)
    assert after == references


def test_what_would_differ_from_python_is_refused():
    with pytest.raises(numba.TypingError, match="count began as int64"):
        move(compilable(Truncating()), 1)
    with pytest.raises(ValueError, match="cannot replace an array"):
        move(compilable(Replacing()), 1)
    with pytest.raises(numba.TypingError, match="name is no number"):
        move(compilable(Naming()), 1)


def test_references_load_without_numba():
    code = (
        "import sys; from bandit_algorithms.reference.names import REFERENCES;"
        "[entry.load() for entry in REFERENCES.values()]; sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
