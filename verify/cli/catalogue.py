from typing import Annotated

import typer

import verify
from verify.cli import options
from verify.cli.output import print_json, print_table


def command(
    prefix: Annotated[str, typer.Argument(help="Only ids that start so.", show_default=False)] = "",
    as_json: options.Json = False,
) -> None:
    """List the catalogue's claims."""
    entries = verify.list_claims(prefix)
    if not as_json:
        print_table([("claim", "expected", "title"), *((e.id, e.about.expect or "", e.about.title) for e in entries)])
        return
    for entry in entries:
        about = entry.about
        print_json({"id": entry.id, "title": about.title, "expect": about.expect, "rests_on": about.rests_on})
