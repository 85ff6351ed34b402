"""A function's parameters, and the ways in which they might be filled."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product, takewhile
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str = "POSITIONAL_ONLY"
    required: bool = True
    default: Any = "other"
    """None, a number or a truth value; anything else is "other"."""
    annotation: str = ""

    @property
    def words(self) -> list[str]:
        """`nbArms`, `nb_arms` and `nb_arms2` are all nb, arms."""
        return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", self.name)]

    @property
    def is_positional(self) -> bool:
        return self.kind in ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")

    @property
    def is_variadic(self) -> bool:
        return self.kind.startswith("VAR_")

    def is_named(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, "".join(self.words)))

    def is_annotated(self, pattern: str) -> bool:
        return bool(re.search(rf"\b({pattern})\b", self.annotation))


class Argument(NamedTuple):
    name: str
    given: str
    """One of the things that `worker.learner.Caller` can make."""
    by_position: bool


Arguments = tuple[Argument, ...]

ITS_DEFAULT = "its default"
ARRAYS = "ndarray|NDArray"


def read_parameters(facts: Sequence[Mapping[str, Any]] | None, documented: Sequence[str]) -> list[Parameter]:
    """`*args`, or a signature that cannot be read, stands for the rest of the documented positions."""
    parameters = [Parameter(**each) for each in facts or ()]
    if facts is not None and all(p.kind != "VAR_POSITIONAL" for p in parameters):
        return parameters
    positional = [p for p in parameters if p.is_positional]
    rest = [Parameter(name) for name in documented[len(positional) :] if all(p.name != name for p in parameters)]
    if not all(p.required for p in positional):
        rest = []
    return [*positional, *rest, *(p for p in parameters if not p.is_positional)]


def ways_to_call(parameters: Sequence[Parameter], choices: Mapping[Parameter, Sequence[str]]) -> Iterator[Arguments]:
    """Each combination of the choices, the likeliest first. Other parameters keep their defaults."""
    for given in product(*choices.values()):
        filled = {p: form for p, form in zip(choices, given, strict=True) if form != ITS_DEFAULT}
        leading = list(takewhile(lambda p: p.is_positional and p in filled, parameters))  # noqa: B023
        yield tuple(Argument(p.name, filled[p], p in leading) for p in parameters if p in filled)


def names_of(parameters: Sequence[Parameter]) -> str:
    return ", ".join(parameter.name for parameter in parameters if not parameter.is_variadic)
