"""The checker's ways to ask what a certificate trusts. All code comes from the catalogue or from the user."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from verify.checker.ruling import Oracles, Predicate
from verify.claims.cases import CaseStatement
from verify.claims.certificate import Statement
from verify.claims.errors import Rejected
from verify.runner.sources import catalogue, load_python_file
from verify.support.claim import Claim
from verify.support.files import read_text


class KnownClaims:
    def __init__(self, claims: Sequence[Claim] = (), files: Sequence[Path] = (), python: str | None = None) -> None:
        self._files, self._python = files, python
        # These may hold audited learners, which are not to be imported here.
        self._put_off = [file for file in files if python or "verify" not in read_text(file)]
        files = [file for file in files if file not in self._put_off]
        self._claims: dict[str, list[Claim]] = {}
        for claim in (*claims, *(claim for file in files for claim in load_python_file(file).values())):
            self._claims.setdefault(claim.id, []).append(claim)

    def oracles(self, *, rerun: bool = False) -> Oracles:
        return Oracles(z3=_ask_z3, predicate=self._predicate, rerun=self._rerun if rerun else None)

    def find(self, id: str, statement: Statement) -> Claim | None:
        """The claim with this id and exactly this statement."""
        return next((claim for claim in self._candidates(id, statement) if claim.statement == statement), None)

    def _candidates(self, id: str, statement: Statement) -> Iterator[Claim]:
        yield from self._claims.get(id, ())
        if not getattr(statement, "subject", None):
            yield from filter(None, (load_python_file(file).get(id) for file in self._put_off))
        if isinstance(statement, CaseStatement) and statement.inputs is not None and id == "mass":
            from verify.convex.mass_claim import claim_from_inputs

            yield claim_from_inputs(statement.inputs)
        elif id in catalogue():
            yield catalogue()[id].load()

    def _predicate(self, id: str, statement: Statement) -> Predicate:
        from verify.cases.definition import CaseClaim

        claim = self.find(id, statement)
        if isinstance(claim, CaseClaim):
            return claim
        if any(self._candidates(id, statement)):
            raise Rejected(f"the statement, or the version of its predicate, is not that of the claim {id}")
        raise Rejected(f"it trusts the code of the claim {id}: name the file that defines it with --claims")

    def _rerun(self, id: str, statement: Any, evidence: Any) -> None:
        from verify.trials.rerun import rerun

        rerun(self.find(id, statement), statement, evidence, self._files, self._python)


def _ask_z3(problem: str) -> bool:
    from verify.prover.proving.solver import is_unsatisfiable

    return is_unsatisfiable(problem)
