"""Whether a paper's theorems survive its broken steps."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from verify.claims.about import Paper, Verdict
from verify.report.sheets import REPAIRED, Sheet
from verify.report.verdicts import SIGNS


@dataclass(frozen=True)
class Obligation:
    """Hypotheses that a repair adds, and the claims that show where they are met."""

    repair: Sheet
    met_by: Sequence[Sheet]


@dataclass(frozen=True)
class Proof:
    """The steps under a result, once each refuted one is replaced by its repair."""

    steps: Sequence[Sheet]
    absent: Sequence[str]
    """Steps that this run did not audit."""
    circular: bool

    @property
    def flaw(self) -> str:
        if unsound := [step.id for step in self.steps if not step.stands]:
            return f"Its proof has steps that do not stand: {', '.join(unsound)}."
        if self.circular:
            return "Its steps rest on each other in a circle."
        return f"This run leaves out {len(self.absent)} of the steps of its proof." if self.absent else ""


@dataclass(frozen=True)
class Standing:
    theorem: Sheet
    repair: Sheet | None
    proof: Proof
    obligations: Sequence[Obligation]

    @property
    def reach(self) -> list[str]:
        """The conditions under which the repaired proof reaches the theorem."""
        conditions = list(self.repair.about.adds) if self.repair else []
        for obligation in self.obligations:
            ranges = [sheet.about.reach for sheet in obligation.met_by]
            if not ranges:
                conditions += obligation.repair.about.adds
            elif all(ranges):
                conditions.append(", or ".join(ranges))
        return list(dict.fromkeys(conditions))

    @property
    def conclusion(self) -> str:
        return f"{self._state_of_proof()} {(self.repair or self.theorem).about.caveat}".strip()

    def _state_of_proof(self) -> str:
        if self.proof.flaw:
            return self.proof.flaw
        steps, conditions = self.proof.steps, "; ".join(self.reach)
        if not steps:
            return f"The repair adds: {conditions}." if conditions else ""
        if not (self.repair or self.theorem).stands:
            return f"The {len(steps)} steps under it stand, but the result itself does not."
        proved = sum(step.verdict == "proved" for step in steps)
        repaired = sum(step.id.endswith(REPAIRED) for step in steps)
        counts = f"{proved} steps proved, {len(steps) - proved} only supported; {repaired} are repairs"
        proof = "The repaired proof" if repaired or self.repair else "The proof"
        return f"{proof} ({counts}) reaches it {f'when {conditions}' if conditions else 'for all its parameters'}."


class Audit:
    """The sheets of one paper, or those of no paper."""

    def __init__(self, paper: Paper | None, sheets: Sequence[Sheet]) -> None:
        self.paper = paper
        self.sheets = sheets
        self.by_id = {sheet.id: sheet for sheet in sheets}
        self.errors = [sheet for sheet in sheets if sheet.verdict in ("refuted", "crashed") and not sheet.about.ours]
        self.theorems = [self._standing(sheet) for sheet in sheets if sheet.about.headline and not self.repairs(sheet)]

    @property
    def title(self) -> str:
        return self.paper.title if self.paper else "Claims"

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(sheet.verdict for sheet in self.sheets)
        return {verdict: counts[verdict] for verdict in SIGNS if counts[verdict]}

    @property
    def mended(self) -> int:
        return sum(bool((repair := self.repair_of(error)) and repair.stands) for error in self.errors)

    def repair_of(self, sheet: Sheet) -> Sheet | None:
        return None if sheet.stands else self.by_id.get(sheet.id + REPAIRED)

    def repairs(self, sheet: Sheet) -> Sheet | None:
        original = self.by_id.get(sheet.id.removesuffix(REPAIRED))
        return original if original and self.repair_of(original) is sheet else None

    def supports_of(self, sheet: Sheet) -> tuple[str, ...]:
        """A repair that names no steps of its own rests on those of the statement that it repairs."""
        original = self.repairs(sheet)
        return sheet.about.rests_on or (original.about.rests_on if original else ())

    def _standing(self, theorem: Sheet) -> Standing:
        repair = self.repair_of(theorem)
        proof = self._proof_of(repair or theorem)
        obligations = [Obligation(step, self._discharging(step)) for step in proof.steps if step.about.adds]
        return Standing(theorem, repair, proof, obligations)

    def _proof_of(self, result: Sheet) -> Proof:
        uses: dict[Sheet, list[Sheet]] = {}
        absent: set[str] = set()
        waiting = [result]
        while waiting:
            if (sheet := waiting.pop()) not in uses:
                ids = self.supports_of(sheet)
                absent.update(id for id in ids if id not in self.by_id)
                uses[sheet] = [self.repair_of(self.by_id[id]) or self.by_id[id] for id in ids if id in self.by_id]
                waiting += uses[sheet]
        try:
            TopologicalSorter(uses).prepare()
        except CycleError:
            return Proof(list(uses)[1:], sorted(absent), circular=True)
        return Proof(list(uses)[1:], sorted(absent), circular=False)

    def _discharging(self, repair: Sheet) -> list[Sheet]:
        candidates = (sheet for sheet in self.sheets if repair.id in sheet.about.discharges and sheet.stands)
        return [sheet for sheet in candidates if not self._proof_of(sheet).flaw]


def audits_of(sheets: Sequence[Sheet]) -> list[Audit]:
    """One for each paper, the longest first."""
    papers: dict[Paper | None, list[Sheet]] = {}
    for sheet in sorted(sheets, key=lambda sheet: _natural(sheet.id)):
        papers.setdefault(sheet.about.source.paper if sheet.about.source else None, []).append(sheet)
    return sorted((Audit(paper, sheets) for paper, sheets in papers.items()), key=lambda audit: -len(audit.sheets))


def _natural(id: str) -> list[str]:
    """So that eq-2 comes before eq-10, and a repair straight after what it repairs."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), part) for part in id.split("/")]
