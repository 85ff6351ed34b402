from typing import Annotated

import typer

import verify
from verify.cli import best_constant, options, prove

CONTEXT_SETTINGS = prove.CONTEXT_SETTINGS


def command(
    context: typer.Context,
    claim: Annotated[list[str], typer.Argument(metavar='"CLAIM"', help="A condition, or a bound to compare with T.")],
    variable: Annotated[str, typer.Option(metavar="NAME", help="The variable that grows.")] = "T",
    given: prove.Given = None,
    integers: prove.Integers = None,
    random: prove.Random = None,
    steps: prove.Steps = None,
    real: Annotated[bool, typer.Option("--real", help="The variable is not an integer.")] = False,
    digits: best_constant.Digits = 4,
    budget: best_constant.Budget = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Find from which T a condition holds, or a bound is below T."""
    boundary = verify.threshold(
        prove.the_claim(context, claim),
        variable,
        given=given or (),
        integers=integers or (),
        random=random or (),
        steps=steps or (),
        real=real,
        digits=digits,
        budget=budget,
        seed=seed,
    )
    best_constant.finish(boundary, "Proved for all {} >= {}.", "Not true for all {} >= {}.", out, seed, as_json)
