"""Statements of the form "there is a constant c" that fail for every c.

Each is typed with O or Omega, as what the paper's statement demands of the numbers in it, whatever the measure or the
player. counterexamples.py proves that the paper's objects reach those numbers.
"""

from functools import partial

from verify import inequality
from verify.papers.bubeck_eldan import PAPER

refuted = partial(inequality, expect="refuted")

THEOREM_1 = refuted(
    "be/theorem-1/any-epsilon",
    "Omega(1/(n^3*log(1 + n/eps))) <= 1",
    given=["n >= 1", "eps > 0"],
    integers="n",
    title="Theorem 1, whose mass must be at most 1 for every ε",
    repaired_by="be/theorem-1/repaired",
    source=PAPER.at("Theorem 1"),
    headline=True,
    finding="unstated hypothesis",
    cost="hypothesis",
    printed="… and let ε > 0. There exists a probability measure μ on K such that … μ({x ∈ K : |f(x) − g(x)| > "
    "c/(n^7.5 log(1 + n/ε))·max(ε, f(x))}) > c/(n³ log(1 + n/ε)).",
    erratum="The theorem allows any ε > 0, but its lower bound on a probability exceeds 1 once ε ≥ 1/c. "
    "Assume ε ≤ 1, which is all that §2.2 uses.",
)

THEOREM_2 = refuted(
    "be/theorem-2/any-horizon",
    "1/2 <= O(n^11*log(T)^4*sqrt(T))",
    given=["n >= 1", "T >= 1"],
    integers=["n", "T"],
    title="Theorem 2, whose bound must cover the first round",
    repaired_by="be/theorem-2/repaired",
    source=PAPER.at("Theorem 2"),
    headline=True,
    rests_on=["be/minimax", "be/theorem-2/exponents", "be/theorem-2/many-dimensions"],
    finding="unstated hypothesis",
    cost="hypothesis",
    printed="There exists a player's strategy such that for any sequence of convex (and 1-Lipschitz) losses one has E "
    "R_T ≤ c n¹¹ log⁴(T) √T.",
    erratum="At T = 1 the bound is 0 whatever c is, but against the losses x and 1 − x on [0, 1] every player has "
    "expected regret at least 1/2 on one of them. Assume T ≥ 2.",
)

STEP_3 = refuted(
    "be/step-3-mass/any-epsilon",
    "Omega(L/(eps*n^3*log(1 + n/eps)^2)) <= L/(2*log(2/L)*eps)",
    given=["n >= 1", "0 < L <= 1", "L/2 <= eps <= 1"],
    integers="n",
    title="Step 3 for every ε that meets (7): its bound on α(J) must be at most what (7) gives for α(I)",
    repaired_by="be/step-3-mass/repaired",
    source=PAPER.at("§2.2, Step 3"),
    rests_on=["be/eq-7", "be/eq-8"],
    finding="gap",
    cost="nothing",
    printed="Finally, since α(J) ≥ c|L|/(εn³ log²(1 + n/ε)), the two above displays clearly implies (6).",
    erratum="Steps 1 and 2 give this with log(2/|L|) for one of the two logarithms, and that is not O(log(1 + n/ε)) "
    "when ε is much larger than |L|. The paper takes any ε that meets (7), and the counterexample takes a bad one. A "
    "smaller ε works there, so the bound for a well chosen ε is not refuted; it is only not shown. Write log(2/|L|) "
    "for one logarithm. That is at most log(2√T), so Theorem 2 is not affected.",
)

ONE_MEASUREMENT = refuted(
    "be/one-measurement/any-epsilon",
    "Omegatilde(eps) <= 1",
    given="eps >= 1",
    title="One measurement, for n = 1 and every ε: the total variation distance that it promises must be at most 1",
    repaired_by="be/one-measurement/repaired",
    ours=True,
    source=PAPER.at("§1"),
    rests_on=["be/theorem-1/any-epsilon"],
    erratum="This is no error of the paper's. §1 asks an informal question for a fixed ε, and the formula for all ε "
    "is the auditor's. It fails because a total variation distance is at most 1, so the remark is tested for ε ≤ 1.",
)
