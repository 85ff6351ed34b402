"""From what the user named to the claims to run."""

import difflib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from verify.claims.about import About
from verify.claims.certificate import Statement
from verify.claims.errors import BadInput
from verify.runner.sources import Entry, catalogue, load_python_file
from verify.support.claim import Claim

Target = Claim | str | Path

_FILE_KINDS = (".toml", ".jsonl", ".py")
_loaded: dict[Path, dict[str, Claim]] = {}
"""A process reads a file once, and not for each of its claims."""


@dataclass(frozen=True)
class Task:
    """A claim, and a way for another process to get it."""

    id: str
    statement: Statement
    about: About
    load: Callable[[], Claim]


def select(targets: Sequence[Target], errors: dict[str, str]) -> list[Task]:
    """Claims, files, ids and prefixes of ids, each once. Nothing at all means the whole catalogue."""
    tasks: dict[str, Task] = {}
    for target in targets or [""]:
        for task in _tasks_of(target, errors):
            if tasks.setdefault(task.id, task).statement != task.statement:
                raise BadInput(f"two different claims have the id {task.id}")
    return list(tasks.values())


def entries_under(prefix: str) -> list[Entry]:
    """The claim with this id and its repairs; or else every claim whose id starts so."""
    entries = catalogue()
    start = f"{prefix}/" if prefix in entries else prefix
    found = [entry for id, entry in entries.items() if id == prefix or id.startswith(start)]
    if not found:
        close = difflib.get_close_matches(prefix.lower(), entries, n=3)
        hint = f"did you mean {' or '.join(close)}?" if close else "`verify list` shows the catalogue"
        raise BadInput(f"no claim has an id that starts with {prefix!r}; {hint}")
    return found


def _tasks_of(target: Target, errors: dict[str, str]) -> list[Task]:
    if isinstance(target, Claim):
        try:
            return [Task(target.id, target.statement, target.about, lambda: target)]
        except BadInput as error:
            errors[target.id] = str(error)
            return []
    if not isinstance(target, str | Path):
        raise BadInput(f"expected a claim, an id or a file, not {target!r:.80}")
    if isinstance(target, Path) or target.lower().endswith(_FILE_KINDS) or Path(target).is_file():
        tasks = _tasks_in(Path(target), errors)
        if not tasks and not errors:
            raise BadInput(f"{target} has no claims")
        return tasks
    return [Task(entry.id, entry.statement, entry.about, entry.load) for entry in entries_under(target)]


def _tasks_in(path: Path, errors: dict[str, str]) -> list[Task]:
    if path.suffix.lower() not in _FILE_KINDS:
        raise BadInput(f"{path}: a claims file ends in {', '.join(_FILE_KINDS)}")
    if path.suffix.lower() == ".py":
        file, claims = path.resolve(), load_python_file(path)
        _loaded[file] = claims
        return [Task(c.id, c.statement, c.about, partial(_load_from, file, c.id)) for c in claims.values()]
    from verify.api.claims_files import read_claims

    return [task for claim in read_claims(path) for task in _tasks_of(claim, errors)]


def _load_from(path: Path, id: str) -> Claim:
    if path not in _loaded:
        _loaded[path] = load_python_file(path)
    return _loaded[path][id]
