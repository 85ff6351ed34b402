"""Deciding a predicate's comparisons, at whatever precision they need."""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, ctx

from verify.maths.comparison import Comparison, Comparisons, HypothesisUnresolved

PRECISIONS = (128, 1024, 8192)
_SHARP_BITS = 64


class Decision(NamedTuple):
    holds: bool | None
    """Of all the comparisons together: certainly true, certainly false, or None."""
    comparisons: list[Comparison]
    broken: list[Comparison]
    suspects: list[Comparison]
    """Those in which an estimate is on the wrong side by more than its error bar."""
    precision: int


def decide(compare: Callable[[], Comparisons]) -> Decision:
    """Raises `OutsideHypotheses` unless the case certainly meets the hypotheses."""
    for precision in PRECISIONS[:-1]:
        with ctx.workprec(precision):
            try:
                comparisons = _listed(compare())
            except HypothesisUnresolved:
                continue
            if not any(_needs_more(comparison, precision) for comparison in comparisons):
                return _decision(comparisons)
    with ctx.workprec(PRECISIONS[-1]):
        return _decision(_listed(compare()))


def _listed(comparisons: Comparisons) -> list[Comparison]:
    listed = list(comparisons) if isinstance(comparisons, list | tuple) else [comparisons]
    if not listed or not all(isinstance(comparison, Comparison) for comparison in listed):
        raise TypeError(f"a claim returns comparisons such as at_most(left, right), not {comparisons!r:.80}")
    return listed  # type: ignore[return-value]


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


def _decision(comparisons: list[Comparison]) -> Decision:
    answers = [comparison.holds() if comparison.is_finite else None for comparison in comparisons]
    broken = [comparison for comparison, answer in zip(comparisons, answers, strict=True) if answer is False]
    suspects = [c for c in comparisons if c.estimated and c.appears_to_hold() is False]
    return Decision(False if broken else True if all(answers) else None, comparisons, broken, suspects, ctx.prec)
