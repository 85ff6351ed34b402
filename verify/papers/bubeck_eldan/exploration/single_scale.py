"""The setting of Lemma 4: convex functions on the whole line, with no bound on their slopes."""

from fractions import Fraction
from functools import cached_property, partial
from typing import Literal

from flint import fmpq
from msgspec import Struct

from bandit_algorithms.convex.functions import MaxAffine
from verify.convex.limits import require_modest
from verify.convex.line.mass import allowance
from verify.convex.line.parametrised import Parameters, Parametrised, falling, rising
from verify.convex.line.polyline import Interval, Line, Polyline, max_affine
from verify.maths.comparison import require
from verify.maths.reals import Rational, fraction, rational

Kind = Literal["any", "crossing", "below"]


class SingleScale(Struct, frozen=True, dict=True):
    """β bounds the density of a probability measure on [x₀, α]."""

    eps: Fraction
    beta: Fraction
    f: MaxAffine
    x0: Fraction
    g: MaxAffine
    alpha: Fraction

    def in_words(self) -> str:
        return "ε = {eps}, β = {beta}, x₀ = {x0} and α = {alpha}, with f(x) = {f} and g(x) = {g}"

    @cached_property
    def graphs(self) -> tuple[Polyline, Polyline]:
        """f and g on [x₀, α]."""
        return Polyline.of(self.f, self.x0, self.alpha), Polyline.of(self.g, self.x0, self.alpha)

    @cached_property
    def wide_graphs(self) -> tuple[Polyline, Polyline]:
        """f and g on [x₀ − 1, α + 1]."""
        return Polyline.of(self.f, self.x0 - 1, self.alpha + 1), Polyline.of(self.g, self.x0 - 1, self.alpha + 1)

    def close(self, threshold: Rational, *, strict: bool = False, wide: bool = False) -> list[Interval]:
        """Where |f − g| ≤ threshold·max(ε, f); or with <, if `strict`."""
        f, g = self.wide_graphs if wide else self.graphs
        return (allowance(f, self.eps, threshold) - abs(f - g)).above_zero(strict=strict)

    def crossings(self) -> list[Interval]:
        """The part of [x₀, α] on which f = g."""
        return self.close(0)

    def require_hypotheses(self) -> None:
        require_modest((self.f, self.g), 1, (self.eps, self.beta, self.x0, self.alpha))
        require(self.alpha - 1 < self.x0 < self.alpha, "α − 1 < x₀ < α")
        require(self.beta > 1 and self.beta * (self.alpha - self.x0) >= 1, "β > 1 bounds a density on [x₀, α]")
        require(self.g((self.alpha,)) < -self.eps < 0, "ε > 0 and g(α) < −ε")
        require(self.graphs[0].lines()[0].slope >= 0, "f does not fall after x₀")
        f = self.wide_graphs[0]
        require(min(f.values) >= 0 and f.lines()[0].slope <= 0, "f ≥ 0, with a minimiser after x₀ − 1")

    def require_minimum_at_x0(self) -> None:
        """The proof's first move, without loss of generality."""
        self.require_hypotheses()
        require(self.f((self.x0,)) == fraction(min(self.wide_graphs[0].values)), "f is least at x₀")

    def require_crossing(self) -> fmpq:
        """The proof's first case. Returns its x₁."""
        self.require_minimum_at_x0()
        crossings = self.crossings()
        require(bool(crossings), "f and g meet in [x₀, α]")
        return crossings[0].low


_USUAL: dict[str, Fraction | int] = {
    **dict.fromkeys(("eps", "short", "floor", "tilt", "kink", "kink slope", "back slope", "lead"), 0),
    **dict.fromkeys(("drop", "bend before", "bend after", "rebound", "light"), 0),
    **dict.fromkeys(("long", "shallow", "dense"), 1),
    "crossing": Fraction(1, 2),
}
"""Hardest, as a rule: a flat f and a straight g that barely dips, far from x₀."""


def single_scale_family(kind: Kind = "any") -> Parametrised[SingleScale]:
    """Valid cases. In the proof's two cases f is least at x₀, and g either crosses f or stays below it."""
    return Parametrised(_USUAL, partial(_build, kind), (100, 400, 10_000))


def _build(kind: Kind, parameter: Parameters) -> SingleScale:
    eps = falling(parameter["eps"], 20)
    x0, alpha = Fraction(0), (1 - falling(parameter["long"], 10) / 2) * falling(parameter["short"], 10)
    beta = max(1 + falling(parameter["light"], 6) / falling(parameter["dense"], 10), 1 / alpha)

    bottom_at = -parameter["lead"] / 2 if kind == "any" else x0
    floor = 16 * eps * rising(parameter["floor"], 10)
    ramps = [
        (bottom_at, -16 * rising(parameter["back slope"], 24)),
        (bottom_at, 16 * rising(parameter["tilt"], 24)),
        (alpha * parameter["kink"], 16 * rising(parameter["kink slope"], 24)),
    ]
    f = _pruned([Line.through(start, floor, slope) for start, slope in ramps], x0, alpha)

    # g passes through (x₁, height) and (α, bottom), and bends away from the chord between them.
    x1 = x0 if kind == "below" else alpha * (rising(parameter["crossing"], 12) % 1)
    bottom = -eps * (1 + falling(parameter["shallow"], 10))
    drop = Fraction(0) if kind == "crossing" else (rising if kind == "any" else falling)(parameter["drop"], 10)
    fall = f((x1,)) - bottom
    height, steepness = bottom + (1 - drop) * fall, fall / (alpha - x1)
    after = drop - 1 + 2 * parameter["bend after"]
    lines = [
        Line.through(x1, height, steepness * (drop - 1 - 16 * rising(parameter["bend before"], 10))),
        Line.through(alpha, bottom, steepness * after),
        Line.through(alpha, bottom, steepness * (after + 2 * parameter["rebound"])),
    ]
    return SingleScale(eps, beta, f, x0, _pruned(lines, x0, alpha), alpha)


def _pruned(lines: list[Line], x0: Fraction, alpha: Fraction) -> MaxAffine:
    return max_affine(Polyline.highest(lines, rational(x0 - 1), rational(alpha + 1)).lines())
