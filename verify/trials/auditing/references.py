"""A reference in its own process: what it is built with, and how it is called."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace as changed
from itertools import product
from typing import Any

from msgspec.structs import replace

from bandit_algorithms.reference.names import REFERENCES
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Contexts, ConvexSet, Game, Points
from verify.claims.trials import Subject, TrialStatement
from verify.trials.auditing.adapting import calls_through, has_model_for_each_arm
from verify.trials.auditing.calls import keywords
from verify.trials.auditing.finding_calls import find_calls
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.libraries import FOR_REFERENCE, adapter_for
from verify.trials.auditing.process import Message
from verify.trials.auditing.subjects import Loader
from verify.trials.search import Crashed

_SETS: dict[str, tuple[Any, str]] = {
    "arms": (Arms | Points, "arms"),
    "points": (Arms | Points, "points (see --points)"),
    "contexts": (Contexts | Points, "contexts or points (see --contexts)"),
    "domain": (ConvexSet, "a convex set (see --convex)"),
}
_CONVENTIONS = {"round_offset": (0, 1), "c": (3, 0)}
"""Parameters of our index policies on which the books differ. Unless the user sets one, either value will do."""


def check_fit(statement: TrialStatement) -> None:
    """Refuses a reference of ours that cannot play the statement's games."""
    subject = statement.subject or Subject("")
    if not subject.reference and any(name.startswith(FOR_REFERENCE) for name in subject.options):
        raise BadInput(f"an option is named {FOR_REFERENCE}…, but there is no reference")
    if entry := REFERENCES.get(subject.reference):
        kinds, words = _SETS[entry.plays]
        if not isinstance(Arms(2) if statement.decisions == "arms" else statement.decisions, kinds):
            raise BadInput(f"the reference {subject.reference} plays {words}")
        if (entry.sees == "gain") != (subject.feedback == "bandit"):
            needed = "bandit" if entry.sees == "gain" else "gradient" if entry.plays == "domain" else "full"
            raise BadInput(f"the reference {subject.reference} needs --feedback {needed}")


class Reference(Harness):
    """The user's is spoken to as the learner is. Ours hear the same through an adapter. Call `find_calls_of_both`."""

    def __init__(self, statement: TrialStatement, loader: Loader, *, timeout: float) -> None:
        assert statement.subject
        subject = replace(statement.subject, name=statement.subject.reference, probabilities="", owns_loop=False)
        super().__init__(replace(statement, subject=subject), loader, timeout=timeout)
        self.entry = REFERENCES.get(subject.name)
        self.readings: list[dict[str, Any]] = [{}]
        """Further options, one set of which a learner must follow throughout a game."""

    @property
    def has_scores(self) -> bool:
        return bool(self.entry and hasattr(self.entry.load(), "scores"))

    def call_text(self, reading: Message | None = None) -> str:
        return f"{self.subject.name}({', '.join(keywords(self.calls.options | (reading or {})))})".removesuffix("()")

    def find_calls_of_both(self, learner: Harness, game: Game, seed: int) -> None:
        """Also shares out the options. Probabilities are read only if both have them, or on request."""
        assert learner.statement.subject
        options = learner.statement.subject.options
        takes, learner_takes = option_names(self), option_names(learner)
        own = {name.removeprefix(FOR_REFERENCE): v for name, v in options.items() if name.startswith(FOR_REFERENCE)}
        if unknown := [name for name in own if name not in takes and "**" not in takes]:
            known = ", ".join(takes) or "none"
            raise BadInput(f"the reference {self.subject.name} has no parameter {unknown[0]}: it has {known}")
        shared = {name: value for name, value in options.items() if name in takes}
        self.subject = replace(self.subject, options=shared | own)
        kept = {
            name: value
            for name, value in options.items()
            if not name.startswith(FOR_REFERENCE)
            and (name in learner_takes or "**" in learner_takes or name not in takes)
        }
        learner.subject = replace(learner.subject, options=kept)
        find_calls(learner, game, seed)
        with self.refusing():
            if self.entry:
                self._find_calls_of_ours(learner, game, takes)
            else:
                find_calls(self, game, seed, as_reference=True)
        if not (self.calls.shown_by or learner.subject.probabilities):
            learner.calls = changed(learner.calls, shown_by="")
        if not learner.calls.shown_by:
            if not self.calls.select_method:
                name = self.subject.name
                raise BadInput(f"the learner shows no probabilities (see --probabilities), and {name} has no select()")
            self.calls = changed(self.calls, shown_by="")

    def _find_calls_of_ours(self, learner: Harness, game: Game, takes: Sequence[str]) -> None:
        assert self.entry
        statement = self.statement
        delta = statement.parameters.get("delta") if statement.is_high_probability else None
        known = {"delta": delta, "sigma": statement.noise, "gradient": statement.gradient}
        options: dict[str, Any] = {name: float(value) for name, value in known.items() if value and name in takes}
        options |= {"switches": statement.switches} if statement.switches and "switches" in takes else {}
        # What ours would tune for itself, the learner may have fixed.
        tuned = {p["name"] for p in self.factory["parameters"] if p["kind"] == "KEYWORD_ONLY" and p["default"] is None}
        options |= {name: value for name, value in defaults_of(learner).items() if name in tuned}
        options |= self.subject.options
        shows = not isinstance(game.decisions, ConvexSet)
        self.calls = calls_through(
            "OursByArm" if has_model_for_each_arm(learner) else "Ours", options, game, shows=shows
        )
        # Under a delay, the rounds that are not yet reported may count in t too.
        offsets = tuple(dict.fromkeys((0, 1, statement.delay, statement.delay + 1)))
        conventions = _CONVENTIONS | {"round_offset": offsets}
        free = {name: values for name, values in conventions.items() if name in takes and name not in options}
        self.readings = [dict(zip(free, values, strict=True)) for values in product(*free.values())]
        if not any(any(trial["happened"]) for trial in self.trials(game, [0], rounds=min(2, game.horizon))):
            self.calls = changed(self.calls, shown_by="")

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """A reference that fails is bad input, and no fault of the learner."""
        try:
            yield
        except Crashed as failure:
            crash = failure.evidence
            when = f"at round {crash.round:,}" if crash.round else f"to be built for T = {crash.game.horizon:,}"
            raise BadInput(f"the reference {self.call_text()} failed {when}: {crash.message}") from None

    def answer(self, game: Game, seed: int, do: str, **more: Any) -> Message:
        with self.refusing():
            return self.ask(game, seed, do, **more)


def option_names(harness: Harness) -> list[str]:
    """Those that an option can set, with `**` if it takes any keyword."""
    if adapter_for(harness.factory["classes"]) == "Mabwiser":  # Its options are those of several classes.
        return ["**"]
    parameters = [*(harness.factory["parameters"] or ()), *(harness.factory["forwarded"] or ())]
    names = ("**" if p["kind"] == "VAR_KEYWORD" else p["name"] for p in parameters if p["kind"] != "VAR_POSITIONAL")
    return list(dict.fromkeys(names))


def defaults_of(learner: Harness) -> dict[str, float]:
    """The positive defaults that it is built with: 0 may stand for "tune it". A library's are translated elsewhere."""
    calls = learner.calls
    given = {*calls.options, *(argument.name for argument in calls.factory)}
    parameters = () if calls.adapter else learner.factory["parameters"] or ()
    numbers = {p["name"]: p["default"] for p in parameters if type(p["default"]) in (int, float)}
    return {name: value for name, value in numbers.items() if value > 0 and name not in given}
