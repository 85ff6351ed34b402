"""Theorem 1 with its printed constant, which is false from T = 10⁹ on. No game so long has to be played to see it."""

from fractions import Fraction

from verify import Bracket, Comparison, at_most, ball, claim, require
from verify.maths.grammar import parse_term
from verify.maths.reals import fraction
from verify.maths.walking import substitute
from verify.papers.declaring import auxiliary
from verify.papers.gradient_without_gradient import PAPER
from verify.papers.gradient_without_gradient.forced_regret import FORCED, RANGES, forced_regret
from verify.support.points import evaluate

THEOREM = PAPER.at("Theorem 1 (restated)")
TUNING = {"nu": "1/sqrt(T)", "delta": "(1/(12*T))^(1/3)", "b": "1 - (3/(2*sqrt(T)))^(1/3)"}
"""On [−1, 1], where d = r = R = C = 1. The set shrinks by b = 1 − α."""

counterexample = auxiliary(
    "fkm/theorem-1/counterexample",
    " and ".join([f"{FORCED} > 3*T^(5/6)", *RANGES]),
    given=["T >= 10^9", *(f"{name} = {value}" for name, value in TUNING.items())],
    title="For every T ≥ 10⁹, the theorem's tuning meets the conditions of fkm/forced-regret, and the regret that the "
    "loss x forces on [−1, 1] is above the printed bound",
    source=THEOREM,
    rests_on=[forced_regret.id],
    refutes="fkm/theorem-1",
)


@claim(
    "fkm/theorem-1",
    every=[10**9],
    title="Theorem 1, with its printed constant",
    source=THEOREM,
    headline=True,
    latex=r"\mathbb{E} R_T \le 3 C T^{5/6} \sqrt[3]{dR/r}",
    printed="For any n ≥ (3Rd/2r)² […] the expected regret of BGD(ν, δ, α) is upper bounded by […] 3Cn^(5/6)∛(dR/r).",
    caveat="The wording is that of two quotations of the arXiv version. The text of SODA 2005 was not opened.",
    finding="error",
    cost="result",
    erratum="The constant is too small. On [−1, 1] with the loss x in every round, the expected regret is above "
    "3T^(5/6) for every T ≥ 10⁹. The proof gives 12dR/r under the root, which keeps the rate.",
    sides=("the expected regret", "3T^(5/6)"),
    expect="refuted",
)
def theorem_1(T: int) -> Comparison:
    """The one-point method has expected regret at most 3C·T^(5/6)·∛(dR/r). The case is the horizon of a game on
    [−1, 1] with the loss x. Its regret is at most 2T, and at least what fkm/forced-regret proves.
    """
    require(4 <= T <= 10**100, "T ≥ 4, so that the tuning meets the conditions of that proof")
    tuning = {name: parse_term(value) for name, value in TUNING.items()}
    least = ball(evaluate(substitute(parse_term(FORCED), tuning), {"T": T})).lower()
    return at_most(Bracket(fraction(least.fmpq()), Fraction(2 * T)), 3 * ball(T) ** ball(Fraction(5, 6)))
