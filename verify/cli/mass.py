from typing import Annotated, Literal

import typer

import verify
from verify.cli import options
from verify.cli.options import option
from verify.cli.output import finish


def command(
    body: Annotated[list[str], option("COND", 'A condition of the body K, such as "0 <= x <= 1". Repeat it.')],
    f: Annotated[str, option("EXPR", "Convex, 1-Lipschitz and not negative on K.", "--f")],
    eps: Annotated[str, option("E", "How far g dips below 0.")],
    g: Annotated[
        str | None,
        option(
            "EXPR", "Convex, 1-Lipschitz, somewhere below -eps. Default: search for the g with the least mass.", "--g"
        ),
    ] = None,
    measure: Annotated[
        Literal["cone", "ladder", "paper"] | None,
        typer.Option(help="The exploration measure. Default: Bubeck and Eldan's (paper) in one variable, else cone."),
    ] = None,
    threshold: Annotated[
        str | None,
        option("THETA", "A is where |f - g| exceeds THETA * max(eps, f). Default: 1/(4(n + 1)) for cone, else 1/8."),
    ] = None,
    x0: Annotated[str | None, option("X", 'A minimiser of f, such as "0.5, 0". Default: the first.', "--x0")] = None,
    profile: options.Profile = "standard",
    out: options.Out = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    budget: options.Budget = None,
    as_json: options.Json = False,
) -> None:
    """Measure where two convex functions differ.

    Computes the mass that an exploration measure for f gives to the set A where g differs from f, as in Theorem 1 of
    Bubeck and Eldan. For example: verify mass --body "0 <= x <= 1" --f "|x - 1/2|" --eps 0.1
    """
    run = verify.mass(
        body,
        f,
        g,
        eps=eps,
        measure=measure,
        threshold=threshold,
        x0=x0,
        profile=profile,
        seed=seed,
        jobs=jobs,
        budget=budget,
        out=out,
    )
    finish(run, as_json)
