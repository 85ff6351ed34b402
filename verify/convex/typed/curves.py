"""Any convex functions on an interval, such as exp(x) or x·log(x), replaced by chords that follow them closely.

Convexity and slopes are checked only at the points that are visited. If the functions are convex, no chord is further
from its curve than twice what it is in the middle.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

from flint import arb

from bandit_algorithms.convex.functions import Affine, MaxAffine
from verify.claims.errors import BadInput
from verify.convex.typed.forms import SLACK, Space
from verify.convex.typed.function import Checked, above_chord, seven_digits, too_steep, value_at
from verify.maths.reals import fraction
from verify.maths.terms import Expression
from verify.maths.values import Unknown

FIRST_CHORDS = 32
MOST_KNOTS = 20_000
_BITS = 160
_HALVINGS = 60

Curve = Callable[[Fraction], Fraction]


def read_curves(
    nodes: Mapping[str, Expression],
    knots: Sequence[Fraction],
    space: Space,
    eps: Fraction,
    threshold: Fraction,
    accuracy: Fraction,
) -> dict[str, Checked]:
    """f, and g if it is given, on the interval that the knots span.

    Wherever the chords' errors could decide whether a point is in A, they add up to at most
    accuracy·min(threshold, 1)·max(ε, f).
    """
    low, high = min(knots), max(knots)
    curves = {name: _curve(name, node, high - low, space) for name, node in nodes.items()}
    even = [low + (high - low) * Fraction(k, FIRST_CHORDS) for k in range(FIRST_CHORDS + 1)]
    # A convex function is steepest at the ends.
    first = sorted({*knots, *even, low + (high - low) / 2**40, high - (high - low) / 2**40})
    for name, curve in curves.items():
        _require_convex(name, curve, even, space)
        _chords(name, curve, first, space)
    lowest = {name: _minimiser(curve, low, high) for name, curve in curves.items()}

    def is_close(a: Fraction, b: Fraction) -> bool:
        f, g = curves["f"], curves.get("g", curves["f"])
        error = sum(abs(curve(a) + curve(b) - 2 * curve((a + b) / 2)) for curve in curves.values())
        gaps, room = (f(a) - g(a), f(b) - g(b)), threshold * max(eps, f(a), f(b)) + error
        deep_in_gap = min(gaps) > 2 * room or max(gaps) < -2 * room
        return deep_in_gap or error <= accuracy * min(threshold, Fraction(1)) * max(eps, min(f(a), f(b)))

    done, waiting = [low], sorted({*first[1:], *lowest.values()} - {low}, reverse=True)
    while waiting:
        if is_close(done[-1], waiting[-1]):
            done.append(waiting.pop())
        else:
            waiting.append((done[-1] + waiting[-1]) / 2)
        if len(done) + len(waiting) > MOST_KNOTS:
            raise BadInput(f"following the curves takes more than the limit of {MOST_KNOTS:,} chords: raise ε")
    return {name: Checked(_chords(name, curves[name], done, space), (lowest[name],), exact=False) for name in curves}


def _curve(name: str, node: Expression, length: Fraction, space: Space) -> Curve:
    grid = length / (1 << _BITS)

    @cache
    def curve(x: Fraction) -> Fraction:
        try:
            value = value_at(name, node, (x,), space, _BITS)
        except Unknown:
            raise BadInput(f"{name} is undefined at {space.show((x,))}, or too large to work out") from None
        if not isinstance(value, arb) and value.height_bits() <= 2 * _BITS:
            return fraction(value)
        if not abs(arb(value)) < 2**_BITS:
            raise BadInput(f"{name} is too large to work with at {space.show((x,))}")
        if abs(arb(value)) < 1 / arb(2) ** (4 * _BITS):
            return Fraction(0)
        return round(fraction(value.mid().fmpq() if isinstance(value, arb) else value) / grid) * grid

    return curve


def _minimiser(curve: Curve, low: Fraction, high: Fraction) -> Fraction:
    """The first, nearly; or a simple point next to it, if that is as good."""
    left, right, step = low, high, (high - low) / 2 ** (_HALVINGS + 1)
    for _ in range(_HALVINGS):
        middle = (left + right) / 2
        left, right = (left, middle) if curve(middle + step) >= curve(middle) else (middle, right)
    simple = (x for digits in range(10) if left - step <= (x := right.limit_denominator(10**digits)) <= right + step)
    return min((x for x in (*simple, left, right) if low <= x <= high), key=curve)


def _chords(name: str, curve: Curve, knots: Sequence[Fraction], space: Space) -> MaxAffine:
    chords = [Affine.through((a,), curve(a), ((curve(b) - curve(a)) / (b - a),)) for a, b in pairwise(knots)]
    _require_convex(name, curve, knots, space)
    slope, x = max((-chords[0].slope[0], knots[0]), (chords[-1].slope[0], knots[-1]))
    if slope > 1 + SLACK:
        raise too_steep(name, slope if slope < 1.001 else seven_digits(slope), (x,), space)
    return MaxAffine(tuple(dict.fromkeys(chords)))


def _require_convex(name: str, curve: Curve, knots: Sequence[Fraction], space: Space) -> None:
    for a, x, b in zip(knots, knots[1:], knots[2:], strict=False):
        if (curve(x) - curve(a)) / (x - a) > (curve(b) - curve(x)) / (b - x) + SLACK:
            raise above_chord(name, (x,), (a,), (b,), space)
