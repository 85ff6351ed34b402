"""From what the user named to the claims to run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from verify.api.catalogue import list_claims
from verify.api.oracles import oracles_for
from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.runner.digests import code_digest, digest_of
from verify.runner.loading import load_python_file
from verify.runner.tasks import Task
from verify.support.claim import Claim

Target = Claim | str | Path

_FILE_KINDS = (".toml", ".jsonl", ".py")
_loaded: dict[Path, dict[str, Claim]] = {}
"""A process reads a file once, and not for each of its claims."""


@dataclass
class Selection:
    tasks: dict[str, Task] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    """For each claim whose statement cannot be read, why."""
    _code_digest: Callable[[tuple[Path, ...]], str | None] = field(default_factory=lambda: cache(code_digest))

    def add(self, target: Target) -> None:
        if isinstance(target, Claim):
            self._add_claim(target, lambda: target)
        elif not isinstance(target, str | Path):
            raise BadInput(f"expected a claim, an id or a file, not {target!r:.80}")
        elif isinstance(target, Path) or target.lower().endswith(_FILE_KINDS) or Path(target).is_file():
            self._add_file(Path(target))
        else:
            for entry in list_claims(target):
                digest = "" if isinstance(entry.statement, InequalityStatement) else self._code_digest(())
                self._add_task(Task(entry.id, entry.statement, entry.about, (), entry.load, oracles_for, (), digest))

    def _add_file(self, path: Path) -> None:
        if path.suffix.lower() not in _FILE_KINDS:
            raise BadInput(f"{path}: a claims file ends in {', '.join(_FILE_KINDS)}")
        if path.suffix.lower() == ".py":
            file = path.resolve()
            _loaded[file] = load_python_file(path)
            claims = list(_loaded[file].values())
            for claim in claims:
                self._add_claim(claim, partial(_load_from, file, claim.id), file)
        else:
            from verify.api.claims_files import read_claims

            claims = read_claims(path)
            for claim in claims:
                self.add(claim)
        if not claims:
            raise BadInput(f"{path} has no claims")

    def _add_claim(self, claim: Claim, load: Callable[[], Claim], *declared_in: Path) -> None:
        try:
            statement = claim.statement
            # An inequality has no code: its statement is all that its verdict depends on.
            code = () if isinstance(statement, InequalityStatement) else _resolved(*declared_in, *claim.code_files())
        except BadInput as error:
            if claim.id in self.tasks:
                raise _clash(claim.id) from None
            self.errors[claim.id] = str(error)
            return
        digest = self._code_digest(code) if code else None
        digest = digest and digest_of(digest.encode(), ascii(claim.settings).encode())
        digest = "" if isinstance(statement, InequalityStatement) else digest
        self._add_task(Task(claim.id, statement, claim.about, claim.typed, load, oracles_for, code, digest))

    def _add_task(self, task: Task) -> None:
        if task.id in self.errors or self.tasks.setdefault(task.id, task).statement != task.statement:
            raise _clash(task.id)


def select(targets: Sequence[Target]) -> Selection:
    """Claims, files, ids and prefixes of ids, each once. Nothing at all means the whole catalogue."""
    selection = Selection()
    for target in targets or [""]:
        selection.add(target)
    return selection


def _clash(id: str) -> BadInput:
    return BadInput(f"two different claims have the id {id}")


def _resolved(*files: Path) -> tuple[Path, ...]:
    return tuple(dict.fromkeys(file.resolve() for file in files))


def _load_from(path: Path, id: str) -> Claim:
    if path not in _loaded:
        _loaded[path] = load_python_file(path)
    return _loaded[path][id]
