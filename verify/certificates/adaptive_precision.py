"""Choosing the precision at which a predicate's comparisons are made. Any precision gives rigorous answers."""

from collections.abc import Callable

from flint import arb, ctx

from verify.maths.comparison import Comparison, Comparisons, HypothesisUnresolved, listed

PRECISIONS = (128, 1024, 8192)
_SHARP_BITS = 64


def at_enough_precision(compare: Callable[[], Comparisons]) -> tuple[Comparisons, int]:
    """Raises `OutsideHypotheses` unless the case certainly meets the hypotheses."""
    for precision in PRECISIONS[:-1]:
        with ctx.workprec(precision):
            try:
                comparisons = listed(compare())
            except HypothesisUnresolved:
                continue
            if not any(_needs_more(comparison, precision) for comparison in comparisons):
                return comparisons, precision
    with ctx.workprec(PRECISIONS[-1]):
        return compare(), PRECISIONS[-1]


def _needs_more(comparison: Comparison, precision: int) -> bool:
    balls = [side for side in (comparison.left, comparison.right) if isinstance(side, arb)]
    if not balls or comparison.estimated:
        return False
    if not comparison.is_finite:
        return True
    if comparison.holds() is not None:
        return False
    # Sharp balls that overlap are most likely a tie, which no precision resolves.
    blurred = any(side.rad() > abs(side.mid()).max(arb(1)) * arb(2) ** -_SHARP_BITS for side in balls)
    return blurred or (comparison.sign != "==" and precision == PRECISIONS[0])
