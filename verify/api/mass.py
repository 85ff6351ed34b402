"""`verify mass`."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from verify.api.results import Run
from verify.api.running import run
from verify.claims.about import ProfileName
from verify.convex.mass_claim import mass_claim
from verify.convex.typed.problem import Inputs

Typed = str | int | float | Fraction


def mass(
    body: str | Sequence[str],
    f: Typed,
    g: Typed | None = None,
    *,
    eps: Typed,
    threshold: Typed = "1/8",
    x0: Typed | Sequence[Typed] | None = None,
    profile: ProfileName = "standard",
    seed: int = 0,
    jobs: int | None = None,
    budget: float | None = None,
    out: str | Path | None = None,
) -> Run:
    """Compare the mass of the set where g differs from f by a threshold times max(ε, f) with the claimed bound.

    In one dimension the measure and the bound are Bubeck and Eldan's; above, they are ours. Without g, search for the
    hardest. Raises `BadInput`, with a point, if a hypothesis of their Theorem 1 fails.
    """
    point = None if x0 is None else str(x0) if isinstance(x0, Typed) else ", ".join(map(str, x0))
    conditions = (body,) if isinstance(body, str) else tuple(body)
    inputs = Inputs(conditions, str(f), str(eps), str(threshold), None if g is None else str(g), point)
    return run(mass_claim(inputs), profile=profile, seed=seed, jobs=jobs, budget=budget, out=out)
