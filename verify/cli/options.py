"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


Out = Annotated[
    Path | None, option("FOLDER", "Folder for certificates and report. Default: a new one in certificates/runs.")
]
Seed = Annotated[int, typer.Option(metavar="N", min=0, max=2**63 - 1, help="The same seed repeats the same search.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", min=1, help="Processes to use. Default: one for each core.")]
Budget = Annotated[float | None, option("SECONDS", "CPU time for one claim. Default: set by --profile.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Profile = Annotated[Literal["quick", "standard", "deep"], typer.Option(help="How hard to search.")]
Scheduler = Annotated[str | None, option("ADDRESS", "Run on this Dask cluster.")]
Claims = Annotated[
    list[Path] | None, option("FILE.py", "Your file with the claims or the learner that were tested. It is run.")
]
