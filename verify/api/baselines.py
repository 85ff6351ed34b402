"""Finding the stored audit that `--baseline` means."""

from pathlib import Path

from verify.api.oracles import KnownClaims
from verify.certificates.envelope import Certificate
from verify.claims.errors import BadInput, Rejected
from verify.claims.trials import Subject, TrialStatement
from verify.runner.checking import rejection_of
from verify.runner.store import load, load_folder
from verify.trials.auditing.baselines import differences


def stored_audit(place: Path, statement: TrialStatement) -> Certificate:
    """Of those in a folder that are about the same game, the one whose learner and options are most alike."""
    try:
        found = load_folder(place) if place.is_dir() else {place: load(place)}
    except Rejected as error:
        raise BadInput(f"the baseline {place}: {error}") from None
    audits = {
        path: x.statement
        for path, x in found.items()
        if isinstance(x.statement, TrialStatement) and x.statement.subject
    }
    if not audits:
        raise BadInput(f"there is no audit of a learner in the baseline {place}")
    apart = {path: differences(statement, other) for path, other in audits.items()}
    if all(apart.values()):
        nearest = min(apart, key=lambda path: len(apart[path]))
        raise BadInput(
            f"the baseline {nearest} is about another game: it differs in its {' and '.join(apart[nearest])}"
        )

    def likeness(path: Path) -> tuple[bool, ...]:
        ours, theirs = (each.subject or Subject("") for each in (statement, audits[path]))
        same = (ours.name == theirs.name, ours.options == theirs.options, statement.bound == audits[path].bound)
        return not apart[path], *same, not theirs.baseline

    best, *rest = sorted(audits, key=likeness, reverse=True)
    if rest and likeness(rest[0]) == likeness(best):
        raise BadInput(f"the baseline may be {best} or {rest[0]}: name one of these files in place of the folder")
    if rejection := rejection_of(found[best], KnownClaims().oracles()):
        raise BadInput(f"the baseline {best} is not accepted: {rejection}")
    return found[best]
