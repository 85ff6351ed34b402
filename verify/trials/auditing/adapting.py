"""The calls of a learner that is played through one of `worker.adapters`."""

from dataclasses import dataclass
from typing import Any

from verify.claims.errors import BadInput
from verify.claims.games import Contexts, ConvexSet, Game
from verify.claims.trials import Subject
from verify.trials.auditing.calls import Calls, keywords
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.libraries import MABWISER_POLICIES, adapter_for
from verify.trials.auditing.signatures import Argument
from verify.trials.search import Crashed

_ROUNDS = {
    "RiverContextual": ("pull(arms, context=all arms' features)", "update(arm, that context, gain)"),
    "RiverOptimiser": ("look_ahead(w), from the point nearest 0", "step(w, gradient), and then the nearest point"),
    "Mabwiser": ("predict(all arms' features, if it takes any)", "partial_fit([arm], [gain], those features)"),
    "VowpalWabbit": (
        "predict(example), and a draw from it",
        "learn(example with arm:cost:probability), cost in [0, 1]",
    ),
}
_WAYS_TO_LEARN = ("cb", "cb_adf", "cb_explore", "cb_explore_adf")


@dataclass(frozen=True)
class AdaptedCalls(Calls):
    def texts(self, subject: Subject, low: float, high: float) -> tuple[str, ...]:
        options = ", ".join(keywords(self.options))
        name = subject.name.rpartition(":")[2]
        return f"{name}({options})" if options or self.adapter in _ROUNDS else name, *_ROUNDS.get(self.adapter, ())


def calls_through(adapter: str, options: dict[str, Any], game: Game, *, shows: bool) -> Calls:
    contexts = (Argument("contexts", "contexts", True),) * isinstance(game.decisions, Contexts)
    return AdaptedCalls(
        options=options,
        adapter=adapter,
        select_method="select",
        select=contexts,
        update=(Argument("action", "action", True), Argument("told", "gain", True), *contexts),
        shown_by="later attribute" * shows,
        probabilities="probabilities" * shows,
    )


def find_library_calls(harness: Harness, game: Game, seed: int) -> bool:
    """Sets `harness.calls`, if its class is one that needs an adapter."""
    subject, adapter = harness.subject, adapter_for(harness.factory["classes"])
    if not adapter:
        return False
    options, name = dict(subject.options), subject.name.rpartition(":")[2]
    optimises, has_contexts = adapter == "RiverOptimiser", isinstance(game.decisions, Contexts)
    if optimises != isinstance(game.decisions, ConvexSet) or optimises == (subject.feedback == "bandit"):
        needs = "a convex set and --feedback gradient" if optimises else "arms or contexts, and bandit feedback"
        raise BadInput(f"{name} needs {needs}")
    if subject.owns_loop or subject.probabilities not in ("", "probabilities" * (adapter == "VowpalWabbit")):
        raise BadInput(f"{name} neither owns its loop nor has {subject.probabilities or 'a loop'} to read")
    if not has_contexts and _reads_contexts(adapter, name, options):
        raise BadInput(f"{name} learns from contexts: say --contexts N")
    if adapter == "Mabwiser":
        _check_policies(name, options)
    if adapter == "VowpalWabbit":
        typed = [word.lstrip("-").partition("=")[0] for word in str(options.get("arg_str", "")).split()]
        options |= {} if set(_WAYS_TO_LEARN) & {*typed, *options} else {"cb_explore_adf": True}
    shows = adapter == "VowpalWabbit" and bool(subject.probabilities or subject.reference)
    harness.calls = calls_through(adapter, options, game, shows=shows)
    try:
        harness.ask(game, seed, "inspect", names=[])
    except Crashed as failure:
        raise BadInput(f"{harness.call_texts()[0]} cannot be built: {failure.evidence.message}") from None
    return True


def has_model_for_each_arm(harness: Harness) -> bool:
    return _reads_contexts(harness.calls.adapter, harness.subject.name.rpartition(":")[2], harness.calls.options)


def _reads_contexts(adapter: str, name: str, options: dict[str, Any]) -> bool:
    if adapter != "Mabwiser":
        return adapter == "RiverContextual"
    linear = str(options.get("learning_policy", name.rpartition(".")[2])).startswith("Lin")
    return linear or name.startswith("Neighborhood") or "neighborhood_policy" in options


def _check_policies(name: str, options: dict[str, Any]) -> None:
    for key, known in MABWISER_POLICIES.items():
        lacking = key == "learning_policy" and not name.startswith("LearningPolicy.")
        if (lacking or key in options) and options.get(key) not in known:
            raise BadInput(f"say --with {key}=NAME, where NAME is one of {', '.join(known)}")
