"""How a learner is built and spoken to, as data for the worker and as text for people."""

from dataclasses import dataclass, field
from typing import Any

from verify.claims.trials import Subject
from verify.trials.auditing.signatures import Arguments
from verify.trials.options import is_maths


@dataclass(frozen=True)
class Calls:
    factory: Arguments = ()
    options: dict[str, Any] = field(default_factory=dict)
    owns_loop: bool = False
    start: str = ""
    """A method to call before the first round."""
    select_method: str = ""
    select: Arguments = ()
    update_method: str = "update"
    update: Arguments = ()
    shown_by: str = ""
    """How its probabilities are read, if they are asked for: a key of `Caller.connect`'s table."""
    probabilities: str = ""
    uses_numpy: bool = False
    adapter: str = ""
    """The class in `worker.adapters` that stands between the learner and these calls, if one does."""
    guesses: tuple[str, ...] = ()
    """What neither the user nor the documented convention said. A learner is not blamed if it was wrong."""

    def texts(self, subject: Subject, low: float, high: float) -> tuple[str, ...]:
        told = value = "loss" if subject.losses else "gain"
        loss = f"{low + high:g} - gain" if low + high else "-gain"
        if subject.feedback == "full":
            told, loss = f"each {told}", loss.replace("gain", "each gain")
        if subject.feedback == "gradient":
            told = "gradient of the loss"
        words = {"gain": told, "loss": loss, "value": value}
        numbers = {f"the one {given}": word.replace("each ", "") for given, word in words.items()}
        words |= numbers | {f"array of {given}": f"array of {word}" for given, word in words.items()}

        def call(name: str, arguments: Arguments, *more: str) -> str:
            texts = ((each.name, words.get(each.given, each.given)) for each in arguments)
            return f"{name}({', '.join([*(f'{key}={text}' for key, text in texts), *more])})"

        calls = [call(subject.name.rpartition(":")[2], self.factory, *keywords(self.options))]
        calls += [call(self.start, ())] if self.start else []
        if self.select_method:
            calls += [call(self.select_method, self.select), call(self.update_method, self.update)]
        return tuple(calls)


def keywords(options: dict[str, Any]) -> list[str]:
    return [f"{name}={value[1:] if is_maths(value) else repr(value)}" for name, value in options.items()]
