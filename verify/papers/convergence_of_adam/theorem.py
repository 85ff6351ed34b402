"""Theorem 4 itself, with the learner's own v̂, in ball arithmetic. Tran and Le show a gap in its proof."""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb
from hypothesis import strategies as st

from verify import Comparison, at_most, require
from verify.maths.reals import ball
from verify.papers.convergence_of_adam import PAPER
from verify.papers.declaring import supported
from verify.papers.sequences import Block, Pattern, are_short, blocks_of, rounds_of, tighten

ONE = Fraction(1)
PATTERNS: list[Pattern] = [((ONE,),), ((-ONE,),), ((ONE,), (-ONE,)), ((3 * ONE,), (-ONE,), (-ONE,))]
"""The last is the kind on which Adam fails."""


@dataclass(frozen=True)
class Ascent:
    """On [−1, 1], from 0. On a box both sides are sums over the coordinates, so one coordinate is enough."""

    eta: Fraction
    """The paper's α."""
    beta1: Fraction
    beta2: Fraction
    decay: Fraction
    """β₁ₜ = β₁·decay^(t − 1)."""
    blocks: tuple[Block, ...]


@st.composite
def games(draw: st.DrawFn) -> Ascent:
    shares = [Fraction(n, 100) for n in (1, 25, 50, 90, 99)]
    beta1, beta2 = draw(st.sampled_from([(a, b) for a in (0 * ONE, *shares) for b in shares if a * a < b]))
    eta, decay = Fraction(2) ** draw(st.integers(-3, 3)), draw(st.sampled_from([0 * ONE, *shares, ONE]))
    return Ascent(eta, beta1, beta2, decay, draw(blocks_of(PATTERNS, st.tuples(st.integers(-4, 4).map(Fraction)))))


@supported(
    "amsgrad/theorem-4",
    over=games(),
    improve=lambda case, score, effort: tighten(case, PATTERNS, score, effort),
    faults={"gains taken for losses": {"rate": -1}, "α/100": {"rate": Fraction(1, 100)}},
    latex=(
        r"R_T \le \frac{D_\infty^2 \sqrt{T \hat v_T}}{\alpha (1-\beta_1)} + \frac{D_\infty^2}{2(1-\beta_1)} \sum_t "
        r"\frac{\beta_{1t} \sqrt{\hat v_t}}{\alpha_t} + \frac{\alpha \sqrt{1 + \ln T}\, \|g_{1:T}\|_2}"
        r"{(1-\beta_1)^2 (1 - \beta_1/\sqrt{\beta_2}) \sqrt{1-\beta_2}}"
    ),
    sides=("the regret", "the bound of Theorem 4"),
    title="AMSGrad's regret, in its own second moments",
    source=PAPER.at("Theorem 4, restated"),
)
def theorem(case: Ascent, rate: Fraction | int = 1) -> Comparison:
    """With αₜ = α/√t, β₁ₜ ≤ β₁ and β₁ < √β₂, the regret is at most the three terms of Theorem 4."""
    gains = [ball(gain) for (gain,) in rounds_of(case.blocks, 1)]
    require(are_short([case.eta, case.beta1, case.beta2, case.decay]), "the numbers are short")
    require(case.eta > 0 and case.beta1 >= 0 and 0 <= case.decay <= 1, "α is positive, and β₁ₜ is between 0 and β₁")
    require(not all(gain.is_zero() for gain in gains), "some gradient is not 0, as otherwise both sides are")
    require(case.beta1**2 < case.beta2 < 1, "β₁ < √β₂ < 1")
    alpha, beta1, beta2, T = ball(case.eta), ball(case.beta1), ball(case.beta2), len(gains)
    x = m = v = v_hat = earned = momenta = arb(0)
    momentum = beta1
    for t, g in enumerate(gains, 1):
        earned, step = earned + g * x, alpha / arb(t).sqrt()
        m, v = momentum * m + (1 - momentum) * g, beta2 * v + (1 - beta2) * g * g
        v_hat = v_hat.max(v)
        if not v_hat.is_zero():
            x = (x + ball(Fraction(rate)) * step * m / v_hat.sqrt()).max(arb(-1)).min(arb(1))
        momenta, momentum = momenta + momentum * v_hat.sqrt() / step, momentum * ball(case.decay)
    length = sum((g * g for g in gains), arb(0)).sqrt()
    last = alpha * (1 + arb(T).log()).sqrt() * length / ((1 - beta1) * (1 - beta1 / beta2.sqrt()) * (1 - beta2).sqrt())
    bound = (4 * (T * v_hat).sqrt() / alpha + 2 * momenta + last) / (1 - beta1)
    return at_most(abs(sum(gains, arb(0))) - earned, bound)
