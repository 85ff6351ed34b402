from typing import Annotated

import typer

import verify
from verify.claims.errors import BadInput
from verify.cli import options
from verify.cli.options import option
from verify.cli.output import finish, listing_errors

# So that a claim may begin with a minus sign. -h goes too, or it would be found inside "-x <= theta".
CONTEXT_SETTINGS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

ClaimText = Annotated[list[str], typer.Argument(metavar='"CLAIM"', help="Plain text, Unicode or LaTeX.")]
Given = Annotated[list[str] | None, option('"COND"', 'A condition, or a definition "name = expr". May repeat.')]
Integers = Annotated[list[str] | None, option("NAME", "An integer variable. May repeat.", "--int")]
Random = Annotated[list[str] | None, option("NAME", "A random variable. May repeat.")]
Steps = Annotated[list[str] | None, option('"STEP"', "An inequality to prove on the way. May repeat.", "--step")]
Uses = Annotated[
    list[str] | None, option("ID", "A lemma to use, such as one from `verify list --library`. May repeat.", "--use")
]
Budget = Annotated[float | None, option("SECONDS", "CPU time. Default: 10, and 10 more for each step.")]


def the_claim(context: typer.Context, words: list[str]) -> str:
    """Whatever is no known option arrives here, so misspelt options are told from the claim."""
    if words == ["-h"]:
        typer.echo(context.get_help())
        raise typer.Exit
    if len(words) == 1:
        return words[0]
    for word in words:
        if word.startswith("--") and " " not in word:
            raise BadInput(f"no such option: {word}; see `{context.command_path} --help`")
    raise BadInput(f"expected one claim, but got {len(words)} arguments: put the claim and each condition in quotes")


def command(
    context: typer.Context,
    claim: ClaimText,
    given: Given = None,
    integers: Integers = None,
    random: Random = None,
    steps: Steps = None,
    uses: Uses = None,
    id: Annotated[str, option("NAME", "A name for the certificate.")] = "claim",
    budget: Budget = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    jobs: Annotated[int | None, typer.Option(min=1, hidden=True)] = None,
    as_json: options.Json = False,
) -> None:
    """Prove or refute an inequality.

    It may be about numbers, sums, sequences, vectors, expectations or O(.).

    For example: verify prove "log(x) < x" --given "x > 0"
    """
    text = the_claim(context, claim)
    asked = verify.inequality(
        id, text, given=given or (), integers=integers or (), random=random or (), steps=steps or (), uses=uses or ()
    )
    with listing_errors(as_json):
        finish(verify.run(asked, seed=seed, budget=budget, out=out), as_json)
