"""The hypotheses on a stored prior, and the limits of what is audited exactly."""

import re

from bandit_algorithms.bayesian.priors import Prior
from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.convex.functions import MaxAffine
from verify.certificates.writing import encode
from verify.convex.bayesian.hypotheses import flaw_of
from verify.maths.comparison import require

MAX_CASE_BYTES = 200_000
MAX_MEMBERS = 64
MAX_HORIZON = {1: 10**12, 2: 10**4, 3: 1600}
"""By dimension, in an exact game."""


def require_small(case: object) -> None:
    text = encode(case)
    require(len(text) <= MAX_CASE_BYTES and not re.search(rb"\d{100}", text), "the case is small enough to work out")


def require_prior(prior: Prior, horizon: int) -> None:
    body = prior.body
    require(isinstance(body, Box) and body.dimension in MAX_HORIZON, "the body is a box in at most three dimensions")
    require(body.has_diameter_at_most(1), "the body has diameter at most 1")
    require(1 <= horizon <= MAX_HORIZON[body.dimension], "the horizon is positive, and not too long to work out")
    require(len(prior.members) <= MAX_MEMBERS, f"the prior has at most {MAX_MEMBERS} members")
    for member in prior.members:
        for phase in member.phases:
            pieces = phase.loss.pieces if isinstance(phase.loss, MaxAffine) else ()
            fitting = {len(piece.slope) for piece in pieces} == {body.dimension}
            require(fitting, "the losses are max-affine functions on the body")
            require(not flaw_of(phase, body, prior.noise), "the losses are 1-Lipschitz and in [0, 1]")
