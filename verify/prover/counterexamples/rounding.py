"""From coordinates to exact points, and from those to the simplest ones nearby."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from flint import arb, ctx, fmpq

from verify.maths.evaluation import Undefined
from verify.maths.points import ExactPoint
from verify.maths.printing import to_text
from verify.maths.reals import fraction
from verify.maths.terms import Apply, Expression, Number, Problem
from verify.maths.values import Unknown
from verify.maths.walking import substitute
from verify.prover.counterexamples.coordinates import NEAREST, Axes, Axis, Coordinates, size
from verify.prover.counterexamples.critical_values import CriticalValue
from verify.prover.counterexamples.programs import Program, round_down
from verify.support.local_search import shrunk
from verify.support.points import evaluate

Test = Callable[[ExactPoint], bool]

_DIGITS = (1, 2, 3, 5, 8, 12, 17)
_WRITTEN_OUT = 4000
"""Powers of ten up to this are rationals, and larger ones stay powers."""
_PLAIN = [Fraction(text) for text in "0 1 -1 2 -2 3 4 5 6 7 8 9 10 1/2 -1/2 1/10 9/10 100 1/100 99/100".split()]  # noqa: SIM905


def balls(point: ExactPoint) -> dict[str, arb]:
    return dict(zip(point, Program(list(point.values()))({}), strict=True))


def complexity(*values: Expression) -> tuple[int, int]:
    """Shorter is simpler, and then smaller."""
    texts = [to_text(value) for value in values]
    heights = [abs(value.value.numerator) + value.value.denominator for value in values if isinstance(value, Number)]
    awkward = sum("/" in text and len(text) > 4 for text in texts)
    return sum(map(len, texts)) + awkward + 3 * (len(values) - len(heights)), math.prod(heights)


def exact_points(axes: Axes, coordinates: Coordinates) -> Iterator[ExactPoint]:
    """Points ever nearer to these coordinates. The last lies exactly on any irrational boundary that they name."""
    previous = None
    for digits, on_boundary in [*((digits, False) for digits in _DIGITS), (1, True), (_DIGITS[-1], True)]:
        with suppress(Undefined, Unknown):
            point: ExactPoint = {}
            with ctx.workprec(512 + int(1.5 * min(size(coordinates), NEAREST))):
                for axis, coordinate in zip(axes, coordinates, strict=True):
                    point[axis.name] = _rounded(axis, coordinate, point, digits, on_boundary)
            if point != previous:
                previous = point
                yield point


def _rounded(axis: Axis, coordinate: float, earlier: ExactPoint, digits: int, on_boundary: bool) -> Expression:
    values = balls(earlier)
    critical, start, offset = axis.locate(coordinate, values)
    value = axis.value(coordinate, values)
    if axis.integer and abs(value) < 1000:
        return _decimal(value, arb(1), 1, whole=True)
    if offset.is_zero() and not axis.integer:
        closed = substitute(critical.value, earlier)
        exact = evaluate(closed, bits=None)
        if isinstance(exact, fmpq):
            return Number(fraction(exact))
        if axis.fixed or on_boundary:
            return closed
    if offset.is_zero() and not (axis.integer and digits > 3 and abs(value) < 1e100):
        offset = abs(start) * arb(10) ** (-digits if digits < 8 else -3 * digits) * (1 if critical is axis.low else -1)
        return _decimal(start + offset, offset, 1, axis.integer)
    return _decimal(value, arb(1) if offset.is_zero() else abs(offset).min(abs(value)), digits, axis.integer)


def _decimal(value: arb, scale: arb, digits: int, whole: bool) -> Expression:
    """The value, rounded at the given number of digits of `scale`."""
    if value.contains(0):
        return Number(Fraction(0))
    exponent = round_down(abs(scale).log_base(10)) - digits + 1
    exponent = max(exponent, 0) if whole else exponent
    return _scientific(round_down(value / arb(10) ** exponent + 0.5), exponent)


def _scientific(mantissa: int, exponent: int) -> Expression:
    if abs(exponent) <= _WRITTEN_OUT:
        return Number(mantissa * Fraction(10) ** exponent)
    power = Apply("pow", (Number(Fraction(10)), Number(Fraction(exponent))))
    return power if mantissa == 1 else Apply("mul", (Number(Fraction(mantissa)), power))


def convergents(problem: Problem, features: dict[str, list[CriticalValue]], base: ExactPoint) -> Iterator[ExactPoint]:
    """Where an integer p has a feature at an irrational multiple of an integer q, the pairs that come closest to it."""
    for p in sorted(problem.integers):
        for critical in features[p]:
            for q in sorted(critical.needs & problem.integers):
                with ctx.workprec(256):
                    once, twice = (critical.program(balls(base) | {q: arb(times)})[0] for times in (1, 2))
                    if not (1e-9 < abs(once) < 1e9 and twice.overlaps(2 * once)):
                        continue
                    ratio = Fraction(round_down(once * 2**200), 2**200)
                for near in dict.fromkeys(ratio.limit_denominator(2**bits) for bits in range(2, 80)):
                    yield base | {p: Number(Fraction(near.numerator)), q: Number(Fraction(near.denominator))}


def simplest(point: ExactPoint, passes: Test) -> ExactPoint:
    """Simplify one value at a time, for as long as the point still passes."""
    return shrunk(point, passes, *(partial(_with_simpler, name) for name in point), rounds=3)


def _with_simpler(name: str, point: ExactPoint) -> list[ExactPoint]:
    value = point[name]
    candidates: set[Expression] = {Number(plain) for plain in _PLAIN}
    with suppress(Undefined, Unknown), ctx.workprec(512):
        [ball] = Program([value])({})
        if not ball.contains(0):
            candidates.update(_near(ball))
    if isinstance(value, Number) and complexity(value)[0] < 60:
        candidates.update(Number(value.value.limit_denominator(limit)) for limit in (3, 5, 9, 30, 99, 999, 10**5))
    ranked = sorted((complexity(candidate), to_text(candidate), candidate) for candidate in candidates)
    return [point | {name: candidate} for cost, _, candidate in ranked if cost < complexity(value)]


def _near(value: arb) -> Iterator[Expression]:
    """Fewer digits, in the number and in its exponent."""
    sign, exponent = 1 if value > 0 else -1, round_down(abs(value).log_base(10))
    for digits in (*_DIGITS, 4, 6, 7, 10):
        mantissa = round_down(abs(value) / arb(10) ** (exponent - digits + 1))
        for step in (-1, 0, 1) if digits > 1 else range(-mantissa + 1, 2):
            yield _scientific(sign * (mantissa + step), exponent - digits + 1)
    for unit in {1, 10 ** max(len(str(abs(exponent))) - 2, 0), 10 ** (len(str(abs(exponent))) - 1)}:
        for step in range(-6, 7):
            yield _scientific(sign, (exponent // unit + step) * unit)
