"""A proof as a person writes it: numbered steps that cite one another, each with the smaller steps that show it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from verify.maths.terms import Binder, Expression

UNLIMITED = 1000
"""A depth at which every step shows."""
FEW_STEPS = 5
MOST_STEPS = 8
"""In one list, as far as a step can move into the only one that cites it."""


@dataclass(eq=False)
class Step:
    """The claim holds `over` these ranges, wherever what is `given`, here and in the steps around it, holds."""

    claim: Expression
    reason: "Phrase" = ()
    steps: list["Step"] = field(default_factory=list)
    over: tuple[Binder, ...] = ()
    given: tuple[Expression, ...] = ()
    method: str = ""
    """A few words that follow "by", for a reader who does not unfold the step."""
    details: Callable[[], "Step"] | None = None
    """Gives further steps and a closer reason, which take long to tell and are seldom asked for."""
    age: int = field(default_factory=count().__next__)
    """Citations are listed in this order."""

    def walk(self) -> Iterator["Step"]:
        yield self
        for step in self.steps:
            yield from step.walk()

    def citations(self) -> list["Step"]:
        """The steps outside it on which it rests."""
        inside = dict.fromkeys(self.walk())
        cited = (part for step in inside for part in step.reason if isinstance(part, Step) and part not in inside)
        return list(dict.fromkeys(cited))


Phrase = tuple[str | Expression | Step, ...]
"""Words, formulas and citations."""


@dataclass(eq=False)
class Outline:
    title: str
    goals: list[Expression]
    hypotheses: list[Step]
    steps: list[Step]
    conclusion: Phrase
    """Why the goals follow from the steps."""
    definitions: list[tuple[Expression, Expression]] = field(default_factory=list)
    """The author's."""
    abbreviations: list[tuple[Expression, Expression]] = field(default_factory=list)
    """Ours, for long terms that come often."""
    declarations: list[Phrase] = field(default_factory=list)
    lemmas: list["Outline"] = field(default_factory=list)
    is_abridged: bool = False
    """The details of some steps, or the proofs of its lemmas, were not told."""

    def has_more(self, depth: int) -> bool:
        return self.is_abridged or self.size(depth) < self.size(UNLIMITED)

    def walk(self) -> Iterator[Step]:
        for step in self.steps:
            yield from step.walk()

    @cached_property
    def labels(self) -> dict[Step, str]:
        labels = {step: f"H{number}" for number, step in enumerate(self.hypotheses, 1)}

        def label(steps: Sequence[Step], prefix: str) -> None:
            for number, step in enumerate(steps, 1):
                labels[step] = f"{prefix}{number}"
                label(step.steps, f"{prefix}{number}.")

        label(self.steps, "")
        return labels

    def size(self, depth: int) -> int:
        """How many steps show if it is unfolded to this depth. The proofs of its lemmas begin one level down."""
        own = sum(label[0] != "H" and label.count(".") < depth for label in self.labels.values())
        return own + sum(lemma.size(depth - 1) for lemma in self.lemmas)

    def gist(self, step: Step) -> Phrase:
        """Why a step holds, without the steps inside it."""
        methods = list(dict.fromkeys(each.method for each in step.walk() if each.method))[:3]
        return derived(step.citations(), methods)


def derived(cited: Sequence[Step], methods: Sequence[str]) -> Phrase:
    start = ("From ", *citing(cited), ", by ") if cited else ("By ",)
    return (*start, *listed(methods or ["algebra"]), ".")


def by(cited: Sequence[Step], words: str = ", by ") -> Phrase:
    """Empty if nothing is cited."""
    return (words, *listed(cited)) if cited else ()


def citing(steps: Sequence[Step]) -> Phrase:
    """More than a few hypotheses, which are the steps without a reason, are cited as one."""
    proved = [step for step in steps if step.reason]
    return listed(["the hypotheses", *proved] if len(set(steps)) - len(set(proved)) > 3 else steps)


def listed(items: Iterable[str | Expression | Step | Phrase], last: str = " and ") -> Phrase:
    """As in "a, b and c"."""
    ordered = sorted(dict.fromkeys(items), key=lambda item: item.age if isinstance(item, Step) else 0)
    phrases = [item if isinstance(item, tuple) else (item,) for item in ordered]
    parts: Phrase = ()
    for place, phrase in enumerate(phrases):
        parts += (*([last if place == len(phrases) - 1 else ", "] if place else []), *phrase)
    return parts


def arranged(steps: Sequence[Step], conclusion: Phrase, room: int = FEW_STEPS) -> list[Step]:
    """A long list is shortened, as its slightest steps move into the one that cites each. A short one takes some in."""
    steps = list(steps)
    cites = {step: set(step.citations()) for step in steps} if len(steps) > MOST_STEPS else {}
    while len(steps) > MOST_STEPS:
        users = {step: [each for each in steps if step in cites[each]] for step in steps if step not in conclusion}
        movable = [step for step, found in users.items() if len(found) == 1]
        if not movable:
            break
        step = min(movable, key=lambda each: sum(1 for _ in each.walk()))
        (user,) = users[step]
        steps.remove(step)
        user.steps.insert(0, step)
        cites[user] |= cites[step]
    for step in steps:
        step.steps = arranged(step.steps, step.reason, MOST_STEPS)
    for step in sorted(steps, key=lambda each: len(each.steps)):
        if not (step.over or step.given) and len(steps) + len(step.steps) <= room:
            place = steps.index(step)
            steps[place:place], step.steps = step.steps, []
    return steps


def needed(steps: Sequence[Step], reason: Phrase) -> list[Step]:
    """Those on which the reason rests, directly or not."""
    cited, kept = {part for part in reason if isinstance(part, Step)}, []
    for step in reversed(steps):
        if step in cited:
            kept.append(step)
            cited.update(step.citations())
    return kept[::-1]
