"""Both sides of a relation, compared rigorously."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from flint import arb, ctx

from verify.claims.cases import RelationSign
from verify.maths.reals import Bracket, Real, ball, rational

_SIGNS = get_args(RelationSign)


@dataclass(frozen=True)
class Estimate:
    """A sampled value with its error bar. It steers a search and never decides."""

    value: float
    error: float


class OutsideHypotheses(Exception):
    """The case is not one that the claim speaks of."""


class HypothesisUnresolved(OutsideHypotheses):
    """The working precision cannot tell whether the case meets a hypothesis, or which branch it takes."""


def enclose(side: Real | Estimate) -> arb:
    return arb(side.value, side.error) if isinstance(side, Estimate) else ball(side)


def _ends(side: Real | Estimate, exact: bool) -> tuple[Any, Any]:
    if isinstance(side, arb | Estimate) or not exact:
        return enclose(side), enclose(side)
    if isinstance(side, Bracket):
        return rational(side.low), rational(side.high)
    return rational(side), rational(side)


@dataclass(frozen=True)
class Comparison:
    left: Real | Estimate
    sign: RelationSign
    right: Real | Estimate
    name: str = ""

    def __post_init__(self) -> None:
        if self.sign not in _SIGNS:
            raise ValueError(f"a comparison's sign is one of {', '.join(_SIGNS)}, not {self.sign!r:.20}")

    def __bool__(self) -> bool:
        raise TypeError("a Comparison may be undecided: return it, pass it to require(), or call holds()")

    @property
    def estimated(self) -> bool:
        return isinstance(self.left, Estimate) or isinstance(self.right, Estimate)

    @property
    def is_finite(self) -> bool:
        return all(side.is_finite() for side in (self.left, self.right) if isinstance(side, arb))

    def holds(self) -> bool | None:
        """True or False if that is certain, otherwise None."""
        return None if self.estimated else self.appears_to_hold()

    def appears_to_hold(self) -> bool | None:
        """Like `holds`, but taking error bars at their word."""
        small, large = (self.right, self.left) if self.sign in (">=", ">") else (self.left, self.right)
        exact = not any(isinstance(side, arb | Estimate) for side in (small, large))
        (small_low, small_high), (large_low, large_high) = _ends(small, exact), _ends(large, exact)
        # On balls a comparison is True only if it is certain, so each answer has its own test.
        if self.sign == "==":
            true = small_high <= large_low and large_high <= small_low
            false = small_high < large_low or large_high < small_low
        elif self.sign in ("<", ">"):
            true, false = small_high < large_low, small_low >= large_high
        else:
            true, false = small_high <= large_low, small_low > large_high
        return True if true else False if false else None


Comparisons = Comparison | Sequence[Comparison]


class Decision(NamedTuple):
    holds: bool | None
    """Of all the comparisons together: certainly true, certainly false, or None."""
    comparisons: list[Comparison]
    broken: list[Comparison]
    suspects: list[Comparison]
    """Those in which an estimate is on the wrong side by more than its error bar."""
    precision: int


def decide(made: Comparisons, precision: int) -> Decision:
    comparisons = listed(made)
    with ctx.workprec(precision):
        answers = [comparison.holds() if comparison.is_finite else None for comparison in comparisons]
        suspects = [c for c in comparisons if c.estimated and c.appears_to_hold() is False]
    broken = [comparison for comparison, answer in zip(comparisons, answers, strict=True) if answer is False]
    return Decision(False if broken else True if all(answers) else None, comparisons, broken, suspects, precision)


def listed(comparisons: Comparisons) -> list[Comparison]:
    each = list(comparisons) if isinstance(comparisons, list | tuple) else [comparisons]
    if not each or not all(isinstance(comparison, Comparison) for comparison in each):
        raise TypeError(f"a claim returns comparisons such as at_most(left, right), not {comparisons!r:.80}")
    return each  # type: ignore[return-value]


def at_most(left: Real | Estimate, right: Real | Estimate, name: str = "") -> Comparison:
    return Comparison(left, "<=", right, name)


def at_least(left: Real | Estimate, right: Real | Estimate, name: str = "") -> Comparison:
    return Comparison(left, ">=", right, name)


def below(left: Real | Estimate, right: Real | Estimate, name: str = "") -> Comparison:
    return Comparison(left, "<", right, name)


def above(left: Real | Estimate, right: Real | Estimate, name: str = "") -> Comparison:
    return Comparison(left, ">", right, name)


def equal(left: Real | Estimate, right: Real | Estimate, name: str = "") -> Comparison:
    return Comparison(left, "==", right, name)


def require(condition: bool | Comparison, hypothesis: str) -> None:
    """State a hypothesis. A case that does not certainly meet it is no witness."""
    met = condition.holds() if isinstance(condition, Comparison) else condition
    if met is None and isinstance(condition, Comparison):
        raise HypothesisUnresolved(hypothesis)
    # A list or a generator of conditions would count as true, whatever it holds.
    if met not in (True, False):
        raise TypeError(f"require() takes True, False or one comparison, not {condition!r:.80}")
    if not met:
        raise OutsideHypotheses(hypothesis)
