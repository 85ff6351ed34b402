"""The state of the steps that are listed under each theorem. Only those that its proof cites are known to imply it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from verify.certificates.about import Paper
from verify.report.citations import Assumed, is_checked, still_assumed
from verify.report.counting import tally
from verify.report.entries import REPAIRED, Entry
from verify.report.errata import Errata


@dataclass(frozen=True)
class Proof:
    """The steps under a result, once each refuted one is replaced by its repair."""

    steps: Sequence[Entry]
    absent: Sequence[str]
    """Steps that this run did not audit."""
    circular: bool
    checked: int
    unchecked: int
    """Links."""

    @property
    def links(self) -> str:
        if not self.checked:
            return "The links are not checked."
        total = self.checked + self.unchecked
        return f"Links checked: {self.checked} of {total}." if self.unchecked else "All links are checked."

    @property
    def unsound(self) -> list[Entry]:
        return [step for step in self.steps if not step.holds and not step.is_assumed]

    @property
    def flaw(self) -> str:
        if self.unsound:
            return f"Some of the steps listed for it do not stand: {', '.join(step.id for step in self.unsound)}."
        if self.circular:
            return "The steps listed for it rest on each other in a circle."
        return f"This run leaves out {len(self.absent)} of the steps listed for it." if self.absent else ""


@dataclass(frozen=True)
class TheoremStatus:
    theorem: Entry
    repair: Entry | None
    proof: Proof
    conditions: Sequence[str]
    """What the repairs are listed as adding, or the range in which that is listed as met."""
    checked_proofs: Sequence[Entry]
    """Those of the result that assume anything."""
    false_steps: Sequence[Entry]
    """The paper's own refuted steps under a theorem that is not itself refuted."""

    @property
    def conclusion(self) -> str:
        caveat = (self.repair or self.theorem).about.caveat
        broken = "Its printed proof is broken: steps that are listed for it are false. " if self.false_steps else ""
        return f"{broken}{self._state_of_proof()} {f'Note: {caveat}' if caveat else ''}".strip()

    def _state_of_proof(self) -> str:
        if self.proof.flaw:
            return self.proof.flaw
        steps, conditions = self.proof.steps, "; ".join(self.conditions)
        if not steps:
            return f"The repair adds: {conditions}." if conditions else ""
        repairs = sum(step.id.endswith(REPAIRED) for step in steps)
        listed = f"Steps listed for it: {tally(steps)}{f'; repairs among them: {repairs}' if repairs else ''}."
        if not (self.repair or self.theorem).holds:
            return f"{listed} The result itself does not stand."
        return f"{listed} {f'The repairs apply when {conditions}. ' if conditions else ''}{self.proof.links}"


class Audit:
    """The entries of one paper, or those of no paper. They may rest on any entry of `folder`."""

    def __init__(self, paper: Paper | None, entries: Sequence[Entry], folder: Sequence[Entry] = ()) -> None:
        self.paper = paper
        self.entries = entries
        self.by_id = {entry.id: entry for entry in (*folder, *entries)}
        self.false_entries = [entry for entry in entries if entry.verdict in ("refuted", "crashed")]
        self.errors = [entry for entry in self.false_entries if not entry.about.ours]
        self._originals = {repair: entry for entry in entries if (repair := self.repair_of(entry))}
        self.errata = Errata(self.errors, entries, self.repair_of)
        self.assumed = still_assumed(entries, self.by_id)
        self.theorems = [
            self._status_of(entry) for entry in entries if entry.about.headline and not self.repairs(entry)
        ]

    @property
    def title(self) -> str:
        return self.paper.title if self.paper else "Claims"

    @property
    def trusts(self) -> list[str]:
        return sorted({trust for entry in self.entries for trust in entry.certificate.trusts})

    def repair_of(self, entry: Entry) -> Entry | None:
        return None if entry.holds else self.by_id.get(entry.about.repaired_by or entry.id + REPAIRED)

    def repairs(self, entry: Entry) -> Entry | None:
        return self._originals.get(entry)

    def supports_of(self, entry: Entry) -> tuple[str, ...]:
        """A repair that names no steps of its own rests on those of the statement that it repairs."""
        original = self.repairs(entry)
        return (*(entry.about.rests_on or (original.about.rests_on if original else ())), *entry.cited)

    def is_checked(self, user: Entry, id: str) -> bool:
        """Without a certificate of that id here, the user's own speaks for it."""
        return is_checked(user, self.by_id[id]) if id in self.by_id else id in user.cited

    def are_repaired(self, entries: Sequence[Entry]) -> bool:
        return all((repair := self.repair_of(entry)) and repair.holds for entry in entries)

    def assumed_by(self, entry: Entry) -> list[Assumed]:
        return [each for each in self.assumed if entry in each.users]

    def standing_of(self, status: TheoremStatus) -> str:
        """To follow the theorem's title."""
        verdict = self.errata.verdict_of(status.theorem)
        if not status.repair:
            return f": {verdict}. {status.conclusion}"
        form = "printed" if status.theorem.about.printed else "stated"
        return f", as {form}: {verdict}; its repair is {status.repair.qualified_verdict}. {status.conclusion}"

    def _status_of(self, theorem: Entry) -> TheoremStatus:
        repair = self.repair_of(theorem)
        result = repair or theorem
        proof = self._proof_of(result)
        added = [*(repair.about.adds if repair else ()), *(x for step in proof.steps for x in self._still_added(step))]
        variants = [self.by_id.get(id) for id in result.about.rests_on if id.startswith(f"{result.id}/")]
        checked = [entry for entry in (result, *variants) if entry and entry.assumptions]
        return TheoremStatus(
            theorem, repair, proof, [*dict.fromkeys(added)], checked, self._false_steps(theorem, proof)
        )

    def _false_steps(self, theorem: Entry, proof: Proof) -> list[Entry]:
        if not self.paper or theorem.about.ours or theorem in self.false_entries:
            return []
        listed, waiting = set[Entry](), [theorem, *proof.steps]
        while waiting:
            if (step := waiting.pop()) not in listed:
                listed.add(step)
                waiting += filter(None, [self.repairs(step), *map(self.by_id.get, step.about.rests_on)])
        return [entry for entry in self.errors if entry in listed]

    def _proof_of(self, result: Entry) -> Proof:
        uses: dict[Entry, list[Entry]] = {}
        absent: set[str] = set()
        waiting, links, circular = [result], list[bool](), False
        while waiting:
            if (entry := waiting.pop()) not in uses:
                ids = dict.fromkeys(self.supports_of(entry))
                absent.update(id for id in ids if id not in self.by_id and id not in entry.cited)
                links += [self.is_checked(entry, id) for id in ids]
                uses[entry] = [self.repair_of(self.by_id[id]) or self.by_id[id] for id in ids if id in self.by_id]
                waiting += uses[entry]
        try:
            TopologicalSorter(uses).prepare()
        except CycleError:
            circular = True
        return Proof(list(uses)[1:], sorted(absent), circular, links.count(True), links.count(False))

    def _still_added(self, step: Entry) -> Sequence[str]:
        """The hypotheses that a repair adds, or the range in which other claims show that they are met."""
        meeting = [entry for entry in self.entries if step.about.adds and step.id in entry.about.discharges]
        ranges = [entry.about.reach for entry in meeting if entry.holds and not self._proof_of(entry).flaw]
        if not ranges:
            return step.about.adds
        return [", or ".join(ranges)] if all(ranges) else []


def audits_of(entries: Sequence[Entry]) -> list[Audit]:
    """One for each paper, the longest first."""
    papers: dict[Paper | None, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: _natural_order(entry.id)):
        papers.setdefault(entry.about.source.paper if entry.about.source else None, []).append(entry)
    return sorted((Audit(paper, own, entries) for paper, own in papers.items()), key=lambda audit: -len(audit.entries))


def _natural_order(id: str) -> list[str]:
    """So that eq-2 comes before eq-10, and a repair straight after what it repairs."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(12), part) for part in id.split("/")]
