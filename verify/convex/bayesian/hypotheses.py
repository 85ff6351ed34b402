"""The paper's standing hypotheses on a prior, and the limits of what is audited exactly."""

import re
from fractions import Fraction

from bandit_algorithms.bayesian.priors import Phase, Prior
from bandit_algorithms.convex.bodies import Body, Box, Ellipsoid
from bandit_algorithms.convex.functions import Function, MaxAffine
from bandit_algorithms.rationals import Point, identity
from verify.claims.codec import encode
from verify.convex.optima.minimum import minimise
from verify.maths.comparison import require

MAX_CASE_BYTES = 200_000
MAX_MEMBERS = 64
MAX_HORIZON = {1: 10**12, 2: 10**4, 3: 1600}
"""By dimension, in an exact game."""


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
    phase: Phase, body: Body, noise: Fraction, slack: Fraction = Fraction(0), minimiser: Point | None = None
) -> str | None:
    sizes = [shock.size for shock in phase.shocks]
    extras = " with its shocks and noise" if noise or any(sizes) else ""
    if (highest := _highest(phase.loss, body) + max(sizes) + noise) > 1 + slack:
        return f"the loss reaches {float(highest):.4g}{extras}, and must stay in [0, 1]"
    floor = noise - min(sizes)
    plainly_above = isinstance(phase.loss, MaxAffine) and any(body.minimum(p) >= floor for p in phase.loss.pieces)
    if not plainly_above:
        lowest = phase.loss.bounds(minimiser or minimise(phase.loss, body).point)[1] - floor
        if lowest < -slack:
            return f"the loss falls to {float(lowest):.4g}{extras}, and must stay in [0, 1]"
    return None


def _highest(loss: Function, body: Body) -> Fraction:
    """A value that the loss takes. It is the largest, unless a curved loss lives on an ellipsoid."""
    if isinstance(loss, MaxAffine):
        return max(piece(body.lowest_point(piece.transformed(-1).slope)) for piece in loss.pieces)
    if isinstance(body, Ellipsoid):
        axes = identity(body.dimension) + identity(body.dimension, -1)
        return max(loss.bounds(body.lowest_point(axis))[0] for axis in axes)
    return max(loss.bounds(vertex)[0] for vertex in body.vertices)


def require_small(case: object) -> None:
    text = encode(case)
    require(len(text) <= MAX_CASE_BYTES and not re.search(rb"\d{100}", text), "the case is small enough to work out")


def require_body(body: Body, horizon: int) -> None:
    require(isinstance(body, Box) and body.dimension in MAX_HORIZON, "the body is a box in at most three dimensions")
    require(body.has_diameter_at_most(1), "the body has diameter at most 1")
    require(1 <= horizon <= MAX_HORIZON[body.dimension], "the horizon is positive, and not too long to work out")


def require_prior(prior: Prior, horizon: int) -> None:
    require_body(prior.body, horizon)
    require(len(prior.members) <= MAX_MEMBERS, f"the prior has at most {MAX_MEMBERS} members")
    for member in prior.members:
        for phase in member.phases:
            pieces = phase.loss.pieces if isinstance(phase.loss, MaxAffine) else ()
            fitting = {len(piece.slope) for piece in pieces} == {prior.body.dimension}
            require(fitting, "the losses are max-affine functions on the body")
            require(not flaw_of(phase, prior.body, prior.noise), "the losses are 1-Lipschitz and in [0, 1]")
