"""The paper's standing hypotheses on a prior."""

from fractions import Fraction

from bandit_algorithms.bayesian.priors import Phase, Prior
from bandit_algorithms.convex.bodies import Body, Ellipsoid
from bandit_algorithms.convex.functions import Function, MaxAffine
from bandit_algorithms.rationals import Point, signed_axes
from verify.convex.optima.minimum import minimiser


def flaw_of_prior(prior: Prior) -> str | None:
    """Which standing hypothesis the prior breaks, and where, if it breaks one."""
    if not prior.body.has_diameter_at_most(1):
        return "the body's diameter is above 1: shrink it"
    for m, member in enumerate(prior.members, 1):
        for p, phase in enumerate(member.phases, 1):
            if flaw := flaw_of(phase, prior.body, prior.noise):
                return f"member {m}, phase {p}: {flaw}"
    return None


def flaw_of(phase: Phase, body: Body, noise: Fraction) -> str | None:
    """How this phase's losses fail to be 1-Lipschitz and in [0, 1], if they do."""
    if (slope := phase.loss.lipschitz_bound(body)) > 1:
        return f"the loss's slope may reach {float(slope):.4g}, and must be at most 1"
    return range_flaw(phase, body, noise)


def range_flaw(
    phase: Phase, body: Body, noise: Fraction, slack: Fraction = Fraction(0), least_at: Point | None = None
) -> str | None:
    sizes = [shock.size for shock in phase.shocks]
    extras = " with its shocks and noise" if noise or any(sizes) else ""
    if (highest := _highest(phase.loss, body) + max(sizes) + noise) > 1 + slack:
        return f"the loss reaches {float(highest):.4g}{extras}, and must stay in [0, 1]"
    floor = noise - min(sizes)
    plainly_above = isinstance(phase.loss, MaxAffine) and any(body.minimum(p) >= floor for p in phase.loss.pieces)
    if not plainly_above:
        lowest = phase.loss.bounds(least_at or minimiser(phase.loss, body))[1] - floor
        if lowest < -slack:
            return f"the loss falls to {float(lowest):.4g}{extras}, and must stay in [0, 1]"
    return None


def _highest(loss: Function, body: Body) -> Fraction:
    """A value that the loss takes. It is the largest, unless a curved loss lives on an ellipsoid."""
    if isinstance(loss, MaxAffine):
        return max(piece(body.lowest_point(piece.transformed(-1).slope)) for piece in loss.pieces)
    if isinstance(body, Ellipsoid):
        axes = signed_axes(body.dimension)
        return max(loss.bounds(body.lowest_point(axis))[0] for axis in axes)
    return max(loss.bounds(vertex)[0] for vertex in body.vertices)
