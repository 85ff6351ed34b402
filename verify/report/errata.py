"""A paper's refuted statements as findings: one for each cause, the costliest first."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from verify.certificates.about import FindingClass
from verify.report.entries import Entry
from verify.report.verdicts import COSTS

CLASSES: dict[FindingClass, str] = {
    "error": "The statement is false where the paper needs it.",
    "unstated hypothesis": "It holds under a condition that the paper leaves out.",
    "gap": "The step does not follow from what comes before it. Its conclusion is not refuted.",
    "misprint": "What was meant is clear, and differs from what was set.",
}


@dataclass(frozen=True)
class Refutation:
    entry: Entry
    repair: Entry | None
    counterexample: Entry | None
    """A proved claim that spells out why it is false."""

    @property
    def evidence(self) -> list[Entry]:
        return list(filter(None, [self.counterexample or self.entry, self.repair]))


@dataclass(frozen=True)
class Erratum:
    cause: Refutation
    repeats: Sequence[Refutation]

    @property
    def entry(self) -> Entry:
        return self.cause.entry

    @property
    def label(self) -> str:
        return self.entry.about.finding or ("crash" if self.entry.verdict == "crashed" else "refuted statement")

    @property
    def cost(self) -> str:
        return COSTS[self.entry.about.cost]

    @property
    def rank(self) -> tuple[int, bool, int]:
        about = self.entry.about
        cost = about.cost or ("result" if about.headline else None)
        return list(COSTS).index(cost), not about.headline, [None, *CLASSES].index(about.finding)


class Errata:
    def __init__(
        self, errors: Sequence[Entry], entries: Sequence[Entry], repair_of: Callable[[Entry], Entry | None]
    ) -> None:
        self._proved = {entry.about.refutes: entry for entry in entries if entry.qualified_verdict == "proved"}
        refutations = {each.id: Refutation(each, repair_of(each), self.counterexample_to(each)) for each in errors}
        repeats: dict[str, list[Refutation]] = {}
        for id, refutation in refutations.items():
            cause = _cause_of(id, refutations)
            repeats.setdefault(cause, []).extend([refutation] if cause != id else [])
        self._errata = sorted((Erratum(refutations[id], rest) for id, rest in repeats.items()), key=lambda x: x.rank)

    def __iter__(self) -> Iterator[Erratum]:
        return iter(self._errata)

    def __len__(self) -> int:
        return len(self._errata)

    def counterexample_to(self, entry: Entry) -> Entry | None:
        """Only a proof that assumes and trusts nothing takes the place of a refutation's own evidence."""
        return self._proved.get(entry.id) if entry.verdict == "refuted" else None

    def verdict_of(self, entry: Entry) -> str:
        proof = self.counterexample_to(entry)
        return f"refuted by the proved counterexample {proof.id}" if proof else entry.qualified_verdict

    @property
    def classes(self) -> dict[FindingClass, str]:
        """Those that occur, with their meanings."""
        return {name: meaning for name, meaning in CLASSES.items() if any(each.label == name for each in self)}

    @property
    def count(self) -> str:
        """Such as "3 findings: 1 error, 2 gaps"."""
        labels = Counter(each.label for each in self)
        parts = ", ".join(_counted(labels[name], name) for name in dict.fromkeys([*self.classes, *labels]))
        return f"{_counted(len(self), 'finding')}: {parts}"


def _cause_of(id: str, refutations: dict[str, Refutation]) -> str:
    """A statement is its own finding if what it repeats is not refuted here, or if its repeats lead in a circle."""
    seen = {cause := id}
    while (earlier := refutations[cause].entry.about.repeats) in refutations:
        if earlier in seen:
            return id
        seen.add(cause := earlier)
    return cause


def _counted(number: int, noun: str) -> str:
    plural = {"unstated hypothesis": "unstated hypotheses", "crash": "crashes"}.get(noun, f"{noun}s")
    return f"{number} {noun if number == 1 else plural}"
