"""Where each claim and paper is in the report, and what leads to it."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from verify.report.entries import Entry
from verify.report.proof_status import Audit
from verify.support.files import file_stem


def anchor_of(entry: Entry, folder: Path) -> str:
    """Its file's name, which stays when others are added. Unlike the report's other anchors, it has no colon."""
    return quote(os.fsencode(Path(os.path.relpath(entry.path, folder)).as_posix().removesuffix(".json")))


def paper_anchor(audit: Audit) -> str:
    paper = audit.paper
    return f"paper:{file_stem(f'{paper.title} {paper.authors} {paper.venue}') if paper else 'none'}"


def users_of(audits: Sequence[Audit]) -> dict[Entry, list[Entry]]:
    """For each claim, those that are listed as resting on it, in whatever paper."""
    users: dict[Entry, list[Entry]] = {entry: [] for audit in audits for entry in audit.entries}
    for audit in audits:
        for user in audit.entries:
            for id in user.links:
                if id in audit.by_id:
                    users[audit.by_id[id]].append(user)
    return users
