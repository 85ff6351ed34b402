"""The checker's ways to ask what a certificate trusts. All code comes from the catalogue or from the user."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from verify.api.catalogue import entry_of
from verify.checker.ruling import Oracles, Predicate
from verify.claims.cases import CaseStatement
from verify.claims.certificate import Statement
from verify.claims.errors import Rejected
from verify.claims.trials import TrialStatement
from verify.runner.loading import load_python_file
from verify.runner.workers import holds_apart
from verify.support.claim import Claim


def _mass_inputs(id: str, statement: Statement) -> Any:
    """A claim of `verify mass` is built again from the inputs that its statement stores. None for any other."""
    return statement.inputs if id == "mass" and isinstance(statement, CaseStatement) else None


def is_built_in(id: str, statement: Statement) -> bool:
    """Do we have its code, so that the user need name no file?"""
    entry = entry_of(id)
    return entry.statement == statement if entry else _mass_inputs(id, statement) is not None


def oracles_for(claim: Claim) -> Oracles:
    return KnownClaims([claim]).oracles()


class KnownClaims:
    """A file is run only once a certificate needs a claim from it."""

    def __init__(self, claims: Sequence[Claim] = (), files: Sequence[Path] = (), python: str | None = None) -> None:
        self.files, self._python = files, python
        self._load = cache(load_python_file)
        self._declares_claims = cache(lambda file: holds_apart(partial(_has_claims, file.resolve())))
        self._claims: dict[str, list[Claim]] = {}
        for claim in claims:
            self._claims.setdefault(claim.id, []).append(claim)

    def oracles(self, *, rerun: bool = False) -> Oracles:
        return Oracles(z3=_ask_z3, predicate=self._predicate, rerun=self._rerun if rerun else None)

    def find(self, id: str, statement: Statement) -> Claim | None:
        """The claim with this id and exactly this statement."""
        return next((claim for claim in self._candidates(id, statement) if claim.statement == statement), None)

    def declared(self, id: str, statement: Statement) -> Iterator[tuple[Path, Claim]]:
        """The claims with this id in the user's files. Raises `BadInput` if such a file cannot be run."""
        audited = isinstance(statement, TrialStatement) and statement.subject is not None
        for file in self.files:
            # A file may hold an audited learner and no claim. Then it is kept out of this process.
            if audited and (self._python or not self._declares_claims(file)):
                continue
            if claim := self._load(file).get(id):
                yield file, claim

    def _candidates(self, id: str, statement: Statement) -> Iterator[Claim]:
        yield from self._claims.get(id, ())
        yield from (claim for _, claim in self.declared(id, statement))
        if (inputs := _mass_inputs(id, statement)) is not None:
            from verify.convex.mass_claim import claim_from_inputs

            yield claim_from_inputs(inputs)
        elif entry := entry_of(id):
            yield entry.load()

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

        rerun(self.find(id, statement), statement, evidence, self.files, self._python)


def _has_claims(file: Path) -> bool:
    return bool(load_python_file(file))


def _ask_z3(problem: str) -> bool:
    from verify.prover.proving.solver import is_unsatisfiable

    return is_unsatisfiable(problem)
