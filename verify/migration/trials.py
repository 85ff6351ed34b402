"""The games and trials of a format 1 certificate, in the shape that format 2 gives them."""

from typing import Any


def migrate_trials(statement: dict[str, Any], evidence: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    return statement, evidence
