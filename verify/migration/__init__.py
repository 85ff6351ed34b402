"""Certificates of format 1, rewritten as format 2. It is not trusted: what comes out is checked, and is shown."""

from typing import Any


def migrate(certificate: dict[str, Any]) -> dict[str, Any]:
    return certificate | {"format": 2}
