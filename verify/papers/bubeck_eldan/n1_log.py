"""§3, n = 1: from the number of scales to the logarithm."""

from verify import inequality
from verify.papers.bubeck_eldan.n1_setting import PROOF
from verify.papers.declaring import auxiliary, proved

BOUND = "1/(N + 2) >= 1/(8*log(1 + 1/eps))"
SCALES = "N = ceil(log2(1/eps)) + 4"

LOG = inequality(
    "be/n1-log",
    BOUND,
    given=["0 < eps < 64", SCALES],  # from 64 on, the measure is not defined
    title="n = 1: there are at most 8 log(1 + 1/ε) parts",
    source=PROOF,
    finding="error",
    cost="nothing",
    printed="μ(A) ≥ 1/(N + 2) ≥ 1/(8 log(1 + 1/ε))",
    expect="refuted",
    erratum="This fails for every ε above 1/(e^(7/8) − 1) = 0.71486…, so also for some ε ≤ 1: at ε = 1 it reads "
    "1/6 ≥ 1/(8 log 2) = 0.180. Write 11 for 8, which is enough for all ε ≤ 1. Or keep the 8 and assume "
    "ε ≤ 5/7: from there to 1 the bound on μ(A) holds by a separate count (be/n1-large-eps).",
)

LOG_REPAIRED = proved(
    "be/n1-log/repaired",
    BOUND,
    given=["0 < eps <= 5/7", SCALES],
    title="n = 1: there are at most 8 log(1 + 1/ε) parts, for ε ≤ 5/7",
    source=PROOF,
    adds=["ε ≤ 5/7"],
)

LOG_UP_TO_ONE = auxiliary(
    "be/n1-log/up-to-one",
    "1/(N + 2) >= 1/(11*log(1 + 1/eps))",
    given=["0 < eps <= 1", SCALES],
    title="n = 1: with 11 for 8 the proof covers all ε ≤ 1, which is enough for Theorem 1",
    source=PROOF,
)
