"""What commands print."""

import json
import sys
from collections import Counter
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from verify.support.progress import aligned, printable

if TYPE_CHECKING:
    from verify.runner.running import Run

_LONGEST_EXHIBIT = 16
_LONGEST_SUMMARY = 110


def print_json(facts: dict[str, Any]) -> None:
    print(json.dumps(facts), flush=True)


def print_table(rows: list[tuple[str, ...]]) -> None:
    print("\n".join(aligned([[printable(" ".join(cell.split())) for cell in row] for row in rows])))


def finish(run: "Run", as_json: bool) -> NoReturn:
    """Print a run's results, and exit with its status."""
    if as_json:
        for result in run.results:
            print_json(result.facts)
        for id, error in run.errors.items():
            print_json({"id": id, "verdict": None, "error": error})
    elif len(run.results) == 1:
        from verify.report.terminal import describe

        print(describe(run.results[0], longest=_LONGEST_EXHIBIT))
    else:
        _print_summary(run)
    for id, error in run.errors.items():
        print(printable(f"verify: {id}: {error}"), file=sys.stderr)
    print(printable(f"Report: {run.report}"), file=sys.stderr if as_json else sys.stdout)
    raise typer.Exit(run.exit_status)


def _print_summary(run: "Run") -> None:
    from verify.report.verdicts import SIGNS

    rows: list[tuple[str, ...]] = [("claim", "verdict", "finding")]
    for result in run.results:
        expected, summary = result.certificate.about.expect, result.explanation.summary
        surprise = f" (expected {expected})" if expected not in (None, result.verdict) else ""
        cut = summary if len(summary) <= _LONGEST_SUMMARY else f"{summary[: _LONGEST_SUMMARY - 1]}…"
        rows.append((result.id, f"{SIGNS[result.verdict]} {result.verdict}{surprise}", cut))
    print_table(rows)
    counts = Counter(result.verdict for result in run.results)
    print("\n" + ", ".join(f"{counts[verdict]} {verdict}" for verdict in SIGNS if counts[verdict]))
