"""Step 2's average over the paper's measure, exactly, in one dimension."""

from flint import fmpq

from bandit_algorithms.arrays import as_fraction
from bandit_algorithms.bayesian.two_point import Outlook
from bandit_algorithms.convex.functions import MaxAffine
from bandit_algorithms.exploration.multi_scale import multi_scale
from verify.convex.line.mass import Distribution, gap_set
from verify.convex.line.polyline import Polyline, distinct


def average_good_mass(outlook: Outlook, eps: fmpq, threshold: fmpq) -> fmpq:
    """Σ α_i μ(A_i) over i in I, where A_i is the set on which |f − f_i| ≥ threshold·max(ε, f)."""
    posterior = outlook.posterior
    low, high = posterior.game.extremes[:, 0]
    losses = [phase.loss for phase in posterior.stage.phases if isinstance(phase.loss, MaxAffine)]
    knots = distinct(knot for loss in losses for knot in Polyline.of(loss, low, high).knots)
    conditional = posterior.conditional_losses(posterior.game.array(knots)[:, None]) - outlook.floor
    f = Polyline(knots, list(posterior.alpha @ conditional))
    measure = Distribution(multi_scale(*map(as_fraction, (low, high, posterior.minimiser[0], eps))))
    total = fmpq(0)
    for alpha, depth, values in zip(posterior.alpha, outlook.depths, conditional, strict=True):
        if depth >= eps:
            total += alpha * measure.mass(gap_set(f, Polyline(knots, list(values)), eps, threshold))
    return total
