"""`verify mass`."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from verify.api.results import Run
from verify.api.running import run
from verify.certificates.about import ProfileName
from verify.convex.mass_claim import mass_claim
from verify.convex.masses.measures import MeasureName
from verify.convex.typed.problem import Inputs

Typed = str | int | float | Fraction


def mass(
    body: str | Sequence[str],
    f: Typed,
    g: Typed | None = None,
    *,
    eps: Typed,
    measure: MeasureName | None = None,
    threshold: Typed | None = None,
    x0: Typed | Sequence[Typed] | None = None,
    profile: ProfileName = "standard",
    seed: int = 0,
    jobs: int | None = None,
    budget: float | None = None,
    out: str | Path | None = None,
) -> Run:
    """Compare the mass of the set where g differs from f by a threshold times max(ε, f) with the claimed bound.

    By default the measure is Bubeck and Eldan's in one dimension, and above it the cone measure. Each has its own
    threshold and bound. Without g, search for the hardest. Raises `BadInput`, with a point, if a hypothesis of their
    Theorem 1 fails.
    """
    point = None if x0 is None else str(x0) if isinstance(x0, Typed) else ", ".join(map(str, x0))
    conditions = (body,) if isinstance(body, str) else tuple(body)
    typed_threshold, typed_g = (None if each is None else str(each) for each in (threshold, g))
    inputs = Inputs(conditions, str(f), str(eps), typed_threshold, typed_g, point, measure)
    return run(mass_claim(inputs), profile=profile, seed=seed, jobs=jobs, budget=budget, out=out)
