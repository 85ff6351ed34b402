"""How many claims have each verdict."""

from collections.abc import Sequence

from verify.report.entries import Entry
from verify.report.verdicts import MEANINGS, Standing


def by_verdict(entries: Sequence[Entry]) -> dict[Standing, list[Entry]]:
    """In the order of the key."""
    return {word: group for word in MEANINGS if (group := [entry for entry in entries if entry.standing == word])}


def tally(entries: Sequence[Entry]) -> str:
    """Such as "12 proved (3 trusting predicate or z3), 1 refuted"."""
    phrases = []
    for word, group in by_verdict(entries).items():
        trusts = [entry.certificate.trusts for entry in group if entry.certificate.trusts]
        kinds = {
            "given what is assumed": sum(bool(entry.assumptions) for entry in group),
            f"trusting {' or '.join(sorted(set().union(*trusts)))}": len(trusts),
        }
        notes = [kind if count == len(group) else f"{count} {kind}" for kind, count in kinds.items() if count]
        phrases.append(f"{len(group)} {word}" + (f" ({'; '.join(notes)})" if notes else ""))
    return ", ".join(phrases)
