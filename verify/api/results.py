"""What the public functions return: certificates that the checker has accepted, and where they are."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from verify.api.catalogue import departure
from verify.api.oracles import KnownClaims, is_built_in
from verify.certificates.envelope import Certificate
from verify.claims.certificate import Statement
from verify.claims.trials import TrialStatement
from verify.report.entries import Entry
from verify.report.terminal import describe
from verify.runner.store import script_beside
from verify.support.claim import Claim
from verify.support.installation import is_ours


class Result(Entry):
    """A certificate and where it is."""

    @classmethod
    def accepted(
        cls,
        certificate: Certificate,
        path: Path,
        code: Sequence[Path] = (),
        claim: Callable[[], Claim | None] | None = None,
    ) -> Self:
        """`code` is the files that define its claim, as far as they are known, and `claim` loads it."""
        needs_none = not certificate.trusts or is_built_in(certificate.id, certificate.statement)
        script = script_beside(path)
        return cls(
            certificate,
            path,
            warning=departure(certificate),
            code=None if needs_none else _files_to_name(certificate.statement, code),
            script=script if script.is_file() else None,
            find_claim=claim or partial(_built_in_claim, certificate),
        )

    @property
    def facts(self) -> dict[str, Any]:
        """What `--json` prints: id, verdict, certificate, trusts, read and, where they apply, witness and mass."""
        facts: dict[str, Any] = {"id": self.id, "verdict": self.verdict, "certificate": str(self.path)}
        facts |= {"script": str(self.script)} if self.script else {}
        facts |= {"assuming": self.assumptions} if self.assumptions else {}
        facts |= {"assumed": True} if self.is_assumed else {}
        facts |= {"uses": self.cited} if self.about.uses else {}
        facts |= {"warning": self.warning} if self.warning else {}
        return facts | {"trusts": list(self.certificate.trusts), "read": self.read} | self.explanation.facts

    @property
    def witness(self) -> Any:
        return self.facts.get("witness")

    @property
    def exit_status(self) -> int:
        verdict, expected = self.verdict, self.about.expect
        if expected:
            return 0 if verdict == expected else 3 if verdict == "undecided" else 1
        if self.is_assumed:
            return 0
        return {"proved": 0, "supported": 0, "refuted": 1, "crashed": 1, "undecided": 3, "vacuous": 3}[verdict]

    def __str__(self) -> str:
        return describe(self)

    def __repr__(self) -> str:
        return f"<{self.id}: {self.qualified_verdict}, {self.path}>"

    def _repr_html_(self) -> str:
        from verify.report.notebook import cell

        return cell([self])


def _built_in_claim(certificate: Certificate) -> Claim | None:
    return KnownClaims().find(certificate.id, certificate.statement)


def _files_to_name(statement: Statement, code: Sequence[Path]) -> list[Path]:
    """For `--claims`. An audit with text among its options is played again only from a file that declares it."""
    files = [file for file in code if file.is_file() and not is_ours(file)]
    if not isinstance(statement, TrialStatement) or not (subject := statement.subject):
        return files
    from verify.trials.repeating import needs_declaration

    learners = {"__init__", *re.split("[.:]", f"{subject.name}:{subject.reference}")}
    return [file for file in files if file.stem not in learners] if needs_declaration(subject) else files


@dataclass(frozen=True)
class Run:
    results: tuple[Result, ...]
    errors: dict[str, str]
    """For each claim that was bad input, why."""
    folder: Path
    report: Path

    @property
    def exit_status(self) -> int:
        return 2 if self.errors else worst_status(result.exit_status for result in self.results)

    @cached_property
    def _by_id(self) -> dict[str, Result]:
        return {result.id: result for result in self.results}

    def __getitem__(self, id: str) -> Result:
        return self._by_id[id]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def _repr_html_(self) -> str:
        from verify.report.notebook import cell

        return cell(self.results, faults=self.errors, report=self.report)


def worst_status(statuses: Iterable[int]) -> int:
    return max(statuses, key=[0, 3, 1, 2].index, default=0)
