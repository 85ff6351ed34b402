"""Drives Hypothesis: steer towards a small margin, then shrink what breaks."""

from contextlib import AbstractContextManager, suppress
from typing import Any
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, given, reject, seed, settings, target
from hypothesis.errors import FlakyStrategyDefinition, Unsatisfiable
from hypothesis.internal.constants_ast import Constants
from hypothesis.strategies import SearchStrategy, builds

from verify.cases.tally import Enough, Tally

_FEWEST_SHRINKS = 100
_MOST_IDLE_DRAWS = 500


class _Broken(Exception):
    """Tells Hypothesis to shrink this case."""


def generate(strategy: SearchStrategy[Any], tally: Tally, examples: int, random_seed: int) -> None:
    shrinks_left = max(examples, _FEWEST_SHRINKS)
    errors: list[Exception] = []
    idle_draws = 0

    def count_draw() -> None:
        # On a plateau of equal margins, Hypothesis's optimiser can retry for ever a draw that never completes.
        nonlocal idle_draws
        idle_draws += 1
        if idle_draws > _MOST_IDLE_DRAWS:
            raise Enough

    @seed(random_seed)
    @_settings(examples, Phase.generate, Phase.target, Phase.shrink)
    @given(builds(count_draw), strategy)
    def attempt(_: None, case: Any) -> None:
        nonlocal shrinks_left, idle_draws
        idle_draws = 0
        shrinks_left -= tally.worst is not None
        if shrinks_left < 0:
            raise Enough
        try:
            weighing = tally.evaluate(case)
        except Exception as error:
            errors.append(error)
            raise Enough from None
        if weighing is None:
            reject()
        if weighing.holds is False:
            raise _Broken
        target(-weighing.margin)

    with _no_constants_from_source(), suppress(_Broken, Enough, Unsatisfiable):
        try:
            attempt()
        except FlakyStrategyDefinition:
            # That is how Hypothesis sees a draw that `count_draw` cut short.
            if idle_draws <= _MOST_IDLE_DRAWS:
                raise
    if errors and tally.worst is None:
        raise errors[0]


def examples_of(strategy: SearchStrategy[Any], count: int) -> list[Any]:
    """At most so many, and the same in every run."""
    found: list[Any] = []

    @seed(0)
    @_settings(count, Phase.generate)
    @given(strategy)
    def keep(example: Any) -> None:
        found.append(example)

    with _no_constants_from_source():
        keep()
    return found


def _settings(examples: int, *phases: Phase) -> settings:
    """Every one is given, since the defaults change with the loaded profile and with CI=true."""
    return settings(
        max_examples=examples,
        derandomize=False,
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        phases=phases,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        print_blob=False,
        backend="hypothesis",
    )


def _no_constants_from_source() -> AbstractContextManager[object]:
    """Hypothesis mixes in literals from whatever modules are loaded, so that a seed would not repeat.

    No setting stops that. Another backend would, but then `target` steers nothing.
    """
    return patch.multiple(
        "hypothesis.internal.conjecture.providers", _get_local_constants=Constants, CONSTANTS_CACHE={}
    )
