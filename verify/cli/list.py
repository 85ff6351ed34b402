from typing import Annotated

import typer

import verify
from verify.cli import options
from verify.cli.output import print_json, print_table


def command(
    prefix: Annotated[
        str, typer.Argument(metavar="[PREFIX]", help="List only the ids that start with this.", show_default=False)
    ] = "",
    library: Annotated[bool, typer.Option("--library", help="List the lemmas that any proof may use.")] = False,
    as_json: options.Json = False,
) -> None:
    """List the catalogue's claims about published papers.

    Each has the verdict that `verify run` is expected to give it. ID/repaired is the corrected form of a refuted ID,
    and ID/general proves for every size what ID tests on cases.
    """
    if library:
        _list_library(prefix, as_json)
        return
    entries = verify.list_claims(prefix)
    if not as_json:
        rows = [(e.id, "assumed" if e.about.assumed else e.about.expect or "", e.about.title) for e in entries]
        print_table([("claim", "expected", "title"), *rows])
        return
    for entry in entries:
        about = entry.about
        print_json({"id": entry.id, "title": about.title, "expect": about.expect, "rests_on": about.rests_on})


def _list_library(prefix: str, as_json: bool) -> None:
    for lemma in verify.library(prefix):
        claim, given, title = lemma.statement.claim, lemma.statement.given, lemma.about.title
        if as_json:
            print_json({"id": lemma.id, "title": title, "claim": claim, "given": given})
        else:
            print(f"{lemma.id}: {title}\n  {claim}" + (f"\n  given {', '.join(given)}" if given else ""))
