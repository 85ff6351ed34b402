"""Everything that is shown about one certificate, whatever the format."""

import os
import re
import shlex
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from types import NoneType
from typing import Any

from msgspec.structs import replace

from verify.certificates.about import About
from verify.certificates.envelope import Certificate
from verify.certificates.exhibits import Exhibit, Listing, Note, Table
from verify.certificates.writing import encode, to_plain
from verify.claims.cases import CaseStatement, Survey
from verify.claims.certificate import Inconclusive, Statement, Verdict
from verify.claims.deductions import Deduction
from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.report.explain import explain, word
from verify.report.explain.explanation import Explanation, Wording
from verify.report.explain.outline import UNLIMITED, Outline
from verify.report.markup import is_plain_formula
from verify.report.verdicts import COSTS, MEANINGS, SURVEY_TRUST, TRUSTS, Standing, qualified
from verify.support.progress import aligned, one_line
from verify.support.references import cited_claims

REPAIRED = "/repaired"
_UNNAMED = "claim"
"""The id of a claim that was given none."""
_LONGEST_NAME = 400
_UNKNOWN_FILE = "YOUR_CLAIMS.py"


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    """A certificate that the checker has accepted, or the bare place of one that it has not."""

    certificate: Certificate
    path: Path
    warning: str = ""
    code: Sequence[Path] | None = None
    """The user's files that define its claim: empty if they are not known, and None if it needs none."""
    script: Path | None = None
    """The saved script that reproduces a failure."""
    rejection: str = ""
    find_claim: Callable[[], Any] = NoneType
    """Gives the claim that the checker used, if its code is at hand. It is asked only for a claim about cases."""

    @staticmethod
    def rejected(certificate: Certificate, path: Path, rejection: str) -> "Entry":
        evidence = Inconclusive(f"the file {path.name} is left out, since the checker rejects it: {rejection:.500}")
        blank = replace(certificate, verdict="undecided", evidence=evidence, trusts=(), about=About(), exhibits=())
        return Entry(blank, path, rejection=rejection)

    @property
    def id(self) -> str:
        return self.certificate.id

    @property
    def verdict(self) -> Verdict:
        return self.certificate.verdict

    @property
    def qualified_verdict(self) -> str:
        return qualified(self.verdict_given, self.certificate.trusts)

    @property
    def verdict_given(self) -> str:
        """A proof is never shown without what it assumes."""
        return f"proved given {', '.join(self.assumptions)}" if self.assumptions else self.standing

    @property
    def short_verdict(self) -> str:
        """For a page that lists the assumptions by their titles."""
        return "proved given assumptions" if self.assumptions else self.standing

    @property
    def meaning(self) -> str:
        """Of its verdict. The summary of a proof says that already."""
        return "" if self.verdict == "proved" else MEANINGS[self.standing]

    @property
    def standing(self) -> Standing:
        return "assumed" if self.is_assumed else self.verdict

    @property
    def is_assumed(self) -> bool:
        return self.about.assumed and self.verdict == "undecided"

    @property
    def may_be_assumed(self) -> bool:
        return self.verdict not in ("refuted", "crashed", "vacuous")

    @property
    def assumptions(self) -> list[str]:
        """The ids of the claims that it is proved given."""
        statement = self.certificate.statement
        assumed = statement.assumed if isinstance(statement, InequalityStatement) and self.verdict == "proved" else ()
        return [each.id for each in assumed]

    @cached_property
    def lemmas(self) -> dict[str, InequalityStatement]:
        """The claims that its proof cites and proves."""
        evidence = self.certificate.evidence
        return cited_claims(evidence) if isinstance(evidence, Deduction) else {}

    @property
    def links(self) -> list[str]:
        """The ids that it is listed as resting on, checked or not."""
        return list(dict.fromkeys([*self.about.rests_on, *self.about.uses, *self.cited]))

    @property
    def cited(self) -> list[str]:
        return list(dict.fromkeys([*self.lemmas, *self.assumptions]))

    @property
    def trusts(self) -> str:
        """In full."""
        texts = [TRUSTS[trust] for trust in self.certificate.trusts]
        return "; ".join(texts + [SURVEY_TRUST] * isinstance(self.certificate.evidence, Survey))

    @property
    def about(self) -> About:
        return self.certificate.about

    @property
    def holds(self) -> bool:
        return self.verdict in ("proved", "supported")

    @property
    def title(self) -> str:
        return self.about.title or self.id

    @property
    def name(self) -> str:
        """Empty where only its formula tells it from others."""
        return "" if self.title == _UNNAMED and self.naming_formulas else self.title

    @property
    def naming_formulas(self) -> Sequence[str]:
        """What an inequality with no title is known by: all its statement, or the start of a long one."""
        if self.about.title or not isinstance(self.certificate.statement, InequalityStatement):
            return []
        formulas = self.wording.latex
        return formulas if sum(map(len, formulas)) <= _LONGEST_NAME else formulas[:1]

    @property
    def place(self) -> str:
        return self.about.source.place if self.about.source else ""

    @property
    def heading(self) -> str:
        return self.title if self.place in self.title else f"{self.title} [{self.place}]"

    @cached_property
    def wording(self) -> Wording:
        statement = self.certificate.statement
        if self.rejection:
            return Wording("")
        if isinstance(statement, CaseStatement) and isinstance(self.certificate.evidence, Inconclusive):
            # Without evidence, the checker has not compared these words with those of any predicate.
            return Wording(f"Its statement, not checked: {one_line(statement.text)}")
        return wording_of(statement)

    @property
    def formulas(self) -> list[str]:
        """Those that are safe to hand to LaTeX."""
        return [formula for formula in self.wording.latex if is_plain_formula(formula)]

    @property
    def prose(self) -> str:
        """The statement in words. Empty where the formulas say it all."""
        typeset = 0 < len(self.formulas) == len(self.wording.latex)
        if typeset and isinstance(self.certificate.statement, InequalityStatement):
            return ""
        return self.wording.prose or self.wording.text

    @property
    def notes(self) -> list[str]:
        """What its author says of it, which nothing checks."""
        about, refuted = self.about, self.verdict == "refuted"
        says_we = about.source and re.search(r"\b([Ww]e|[Oo]urs?)\b", self.wording.text)
        notes = [
            "In the statement, “we” and “ours” mean the auditor, not the paper's authors." if says_we else "",
            f"As printed: {about.printed}" if about.printed else "",
            f"Classed as: {about.finding}. {COSTS[about.cost]}".strip(". ") + "." if refuted and about.finding else "",
            about.erratum if refuted else "",
            about.caveat,
            f"The repair adds: {'; '.join(about.adds)}." if about.adds else "",
        ]
        return list(filter(None, notes))

    @property
    def read(self) -> dict[str, Any]:
        """For programs: what the verdict is about."""
        statement = self.certificate.statement
        if not isinstance(statement, InequalityStatement):
            return {"claim": self.wording.text}
        hidden = ("kind",) if statement.assumed else ("kind", "assumed")
        return {key: x for key, x in to_plain(statement).items() if key not in hidden} | {
            "conventions": self.conventions
        }

    @property
    def conventions(self) -> list[str]:
        """Those by which the typed text was read."""
        notes = [note for note in self.certificate.exhibits if isinstance(note, Note) and _is_conventions(note)]
        return [line for note in notes for line in note.text.splitlines()]

    @cached_property
    def explanation(self) -> Explanation:
        """Of the evidence, which was checked."""
        try:
            return explain(self.certificate, self.find_claim)
        except Exception as error:
            # One odd certificate must not cost a folder its pages.
            return Explanation(f"Its evidence could not be put into words ({type(error).__name__}: {error}).")

    @property
    def proofs(self) -> Sequence[Outline]:
        """Perhaps without their smallest steps."""
        return _outlines(self, full=False)

    @property
    def full_proofs(self) -> Sequence[Outline]:
        return _outlines(self, full=True) if any(each.is_abridged for each in self.proofs) else self.proofs

    def latex(self, *, full: bool = False) -> str:
        """Its proof, to paste into a paper that loads amsmath. `full` unfolds every step."""
        from verify.report.proof_latex import as_latex

        if not self.proofs:
            raise BadInput(f"{one_line(self.id)} is {self.standing}, and its certificate holds no proof to typeset")
        return as_latex(self.full_proofs, UNLIMITED) if full else as_latex(self.proofs, 1)

    @property
    def summary(self) -> str:
        return self.explanation.summary

    @property
    def illustrations(self) -> list[Exhibit]:
        """The exhibits that came with the certificate, which nothing checks."""
        return [exhibit for exhibit in self.certificate.exhibits if not _is_conventions(exhibit)]

    @property
    def witness_listing(self) -> Listing | None:
        """For a letter: the witness, or else the first piece of checked evidence that is not prose."""
        if witness := self.explanation.witness:
            return Listing(witness.title, textwrap.fill(witness.text, 100))
        exhibit = next((each for each in self.explanation.details if isinstance(each, Listing | Table)), None)
        if isinstance(exhibit, Table):
            return Listing(exhibit.title, "\n".join(aligned([exhibit.columns, *exhibit.rows])))
        return exhibit

    def check_command(self, start: Path | None = None) -> str:
        """To be run in the folder `start`, by default the current one. It trusts as little as it can."""
        words = ["verify", "check", _argument(self.path, start) if start else _as_argument(str(self.path))]
        is_played = self._can_be_played and not self.check_advice
        words += ["--rerun"] if is_played or isinstance(self.certificate.evidence, Survey) else []
        if self.code is not None and (is_played or "predicate" in self.certificate.trusts):
            files = [_argument(file, start or Path.cwd()) for file in self.code] or [_UNKNOWN_FILE]
            words += [word for file in files for word in ("--claims", file)]
        return " ".join(words)

    @property
    def check_advice(self) -> str:
        """What the reader must add to the command, where the claim's code is not known."""
        if self.code is None or self.code:
            return ""
        if "predicate" in self.certificate.trusts:
            return f"In place of {_UNKNOWN_FILE}, name a file that declares the claim."
        advice = "To play its trials again too, add --rerun, and --claims with a file that declares the claim."
        return advice if self._can_be_played else ""

    @property
    def _can_be_played(self) -> bool:
        return "trials" in self.certificate.trusts and getattr(self.certificate.evidence, "seeding", None) != "unfixed"


@lru_cache(maxsize=2)
def _outlines(entry: Entry, full: bool) -> Sequence[Outline]:
    """Only those of the entry at hand are kept, since they are many times as large as its certificate."""
    try:
        return entry.explanation.proofs(full)
    except Exception as error:
        return [Outline("Proof", [], [], [], (f"It could not be put into words ({type(error).__name__}).",))]


def wording_of(statement: Statement) -> Wording:
    try:
        return word(statement)
    except Exception:
        # The checker does not read the statement of an undecided certificate, so it may make no sense.
        return Wording(encode(statement).decode())


def _is_conventions(exhibit: Exhibit) -> bool:
    return isinstance(exhibit, Note) and exhibit.title == "Conventions"


def _argument(path: Path, start: Path) -> str:
    path, start = path.parent.resolve() / path.name, start.resolve()
    return _as_argument(os.path.relpath(path, start) if path.anchor == start.anchor else str(path))


def _as_argument(path: str) -> str:
    return shlex.quote(f"./{path}" if path.startswith("-") else path)
