import shlex
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

import verify
from verify.cli import options, prove
from verify.cli.options import option
from verify.cli.output import print_json
from verify.support.progress import printable

if TYPE_CHECKING:
    from verify.api.boundaries import Boundary

CONTEXT_SETTINGS = prove.CONTEXT_SETTINGS

Digits = Annotated[int, typer.Option(metavar="N", help="Significant digits of the answer.")]
Budget = Annotated[float | None, option("SECONDS", "CPU time in all. Default: 30.")]


def command(
    context: typer.Context,
    claim: prove.ClaimText,
    constant: Annotated[str, option("NAME", "The name that stands in the constant's place.")] = "C",
    given: prove.Given = None,
    integers: prove.Integers = None,
    random: prove.Random = None,
    steps: prove.Steps = None,
    digits: Digits = 4,
    budget: Budget = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Find the best constant in an inequality.

    Gives two close values of the constant. The claim is proved at one, and refuted at the other.
    """
    boundary = verify.best_constant(
        prove.the_claim(context, claim),
        constant,
        given=given or (),
        integers=integers or (),
        random=random or (),
        steps=steps or (),
        digits=digits,
        budget=budget,
        seed=seed,
    )
    finish(boundary, "Proved with {} = {}.", "Refuted with {} = {}.", out, seed, as_json)


def finish(boundary: "Boundary", proved: str, refuted: str, out: Path | None, seed: int, as_json: bool) -> NoReturn:
    """Write the ends and print them, in the two wordings given. The exit status is 0 if an end is proved."""
    from verify.maths.printing import decimal_text
    from verify.report.explain import explain, word
    from verify.report.terminal import convention_lines
    from verify.report.verdicts import TRUSTS

    ends = {"proved": boundary.proved, "refuted": boundary.refuted}
    texts = {end: None if value is None else decimal_text(Fraction(value)) for end, value in ends.items()}
    lines = [word(boundary.claims[-1].statement if boundary.claims else boundary.statement).text, ""]
    lines.append(proved.format(boundary.name, texts["proved"]) if texts["proved"] else "No value was proved.")
    lines.append(refuted.format(boundary.name, texts["refuted"]) if texts["refuted"] else "No value was refuted.")
    lines += [explain(each).summary for each in boundary.certificates if each.verdict == "refuted"]
    lines += [f"The {each.verdict} end trusts {TRUSTS[t]}." for each in boundary.certificates for t in each.trusts]
    if all(texts.values()) and not boundary.tight:
        lines.append("The values in between are undecided: try a larger budget, or give steps.")
    run = verify.run(*boundary.claims, seed=seed, jobs=1, out=out, progress=False) if boundary.claims else None
    lines[1:1] = convention_lines(run.results[-1]) if run else []
    if as_json:
        for facts in [result.facts for result in run] if run else [{"id": None, "verdict": "undecided"}]:
            print_json(facts | {"name": boundary.name, "bracket": texts, "tight": boundary.tight})
    else:
        lines += ["", f"Re-check: verify check {shlex.quote(str(run.folder))}", f"Report: {run.report}"] if run else []
        print(printable("\n".join(lines)))
    raise typer.Exit(0 if texts["proved"] else 3)
