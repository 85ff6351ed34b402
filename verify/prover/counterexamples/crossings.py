"""Points that meet an equation with no solution in closed form, found by bisection along one variable."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import islice, pairwise
from random import Random

from verify.maths.points import TO, ExactPoint, holds_between, requirements
from verify.maths.printing import number_text
from verify.maths.reals import ball
from verify.maths.terms import Apply, Number, Problem, Relation
from verify.maths.walking import variables_of
from verify.prover.counterexamples.programs import Program
from verify.prover.counterexamples.rounding import balls, exact_points
from verify.prover.counterexamples.sampling import Sampler
from verify.support.points import write_point

_SIZES = [Decimal(digit).scaleb(exponent) for exponent in range(-2, 3) for digit in range(1, 10)]
_SIZES += [Decimal(10) ** exponent for exponent in (*range(-12, 13), 30, -30, 300, -300)]
_GRID = sorted({sign * size for size in _SIZES for sign in (1, 0, -1)})
_DIGITS = 12


def find_crossing(
    problem: Problem, failing: int | None, seed: int, lines: int, seconds: float
) -> dict[str, str] | None:
    """A point, with a span for one variable, at which the conditions hold and the goal with index `failing` fails."""
    needed = list(requirements(problem, failing).values())
    random, deadline = Random(seed), time.process_time() + seconds
    for equation in (each for each in needed if each.sign == "=="):
        names = [name for name in variables_of(equation) if name not in problem.integers]
        if not names:
            continue
        sampler = Sampler(replace(problem, conditions=tuple(each for each in needed if each != equation)), random)
        for line in range(lines if len(problem.variables) > 1 else 1):
            if time.process_time() > deadline:
                return None
            for point in islice(exact_points(*sampler.draw(spread=line % 3)), 1):
                name = random.choice(names)
                for low, high in _spans(equation, point, name):
                    if holds_between(problem, point | {name: Number(low)}, point | {name: Number(high)}, failing):
                        return write_point(problem, point) | {name: f"{number_text(low)}{TO}{number_text(high)}"}
    return None


def _spans(equation: Relation, point: ExactPoint, name: str) -> Iterator[tuple[Fraction, Fraction]]:
    program, values = Program([Apply("sub", (equation.left, equation.right))]), balls(point)

    def is_above(place: Decimal) -> bool | None:
        [gap] = program(values | {name: ball(Fraction(place))})
        return bool(gap > 0) if gap.is_finite() else None

    for (low, first), (high, second) in pairwise((place, is_above(place)) for place in _GRID):
        if {first, second} == {True, False}:
            yield _narrowed(is_above, low, high)


def _narrowed(is_above: Callable[[Decimal], bool | None], low: Decimal, high: Decimal) -> tuple[Fraction, Fraction]:
    first = is_above(low)
    for _ in range(60):
        middle = (low * high).sqrt().copy_sign(low) if low * high > 0 else (low + high) / 2
        low, high = (middle, high) if is_above(middle) == first else (low, middle)
    unit = Fraction(10) ** (max(abs(low), abs(high)).adjusted() - _DIGITS + 1)
    nearest = round(Fraction(low) / unit)
    return (nearest - 1) * unit, (nearest + 1) * unit
