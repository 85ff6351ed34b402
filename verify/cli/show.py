from typing import Annotated

import typer

import verify
from verify.cli import options


def command(what: Annotated[str, typer.Argument(metavar="ID-or-CERTIFICATE")], claims: options.Claims = None) -> None:
    """Check a claim's latest certificate, and print its proof or witness."""
    print(verify.show(what, claims=claims or ()))
