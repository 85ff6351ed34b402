"""§1: without convexity, one measurement is of little use."""

from verify import Comparison, Effort, Note, at_most
from verify.papers.bubeck_eldan import PAPER
from verify.papers.bubeck_eldan.exploration.nonconvex_g import QueryMeasure, query_measures, unlikely_dip
from verify.papers.declaring import supported


def _reading(case: QueryMeasure, effort: Effort) -> list[Note]:
    text = (
        "This passage does not ask g to be Lipschitz, and nor does this claim. If f = 0 and ε is small, its g is "
        "1-Lipschitz all the same, and that is where the exponent n + 1 comes from. For other f it may have to be "
        "steep: with f(x) = x on [0, 1], every 1-Lipschitz g that dips below −ε has g(1) < 1 − ε, so measuring at 1 "
        "gives a distance of order ε with or without convexity."
    )
    return [Note("How the passage is read", text)]


@supported(
    "be/without-convexity",
    title="Without convexity, one measurement gives only O(ε^(n+1))",
    source=PAPER.at("§1"),
    latex=r"\inf_g \mathrm{TV} \le (8n)^n \varepsilon^{n+1}",
    exists="a function g that hides so well",
    over=query_measures(),
    exhibits=_reading,
    faults={"exponent n + 2": {"extra": 1}, "the dent put where x is likeliest": {"lighter": False}},
    sides=("the total variation distance", "(8n)ⁿ·ε^(n+1)"),
)
def without_convexity(case: QueryMeasure, extra: int = 0, lighter: bool = True) -> Comparison:
    """However x is chosen, some g that need not be convex dips below −ε, and yet x and g(x) + ξ are within total
    variation distance O(ε^(n+1)) of x and f(x) + ξ, for a standard normal ξ. We take K = [0, 1/n]ⁿ, where the constant
    can be (8n)ⁿ."""
    case.require_hypotheses()
    distance = unlikely_dip(case, lighter=lighter).total_variation(case)
    return at_most(distance, (8 * case.n) ** case.n * case.eps ** (case.n + 1 + extra), "the distance")
