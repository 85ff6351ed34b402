"""Declaring claims about GH.P, so that a claim need only write down its relations."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import update_wrapper
from typing import Any, Unpack

from hypothesis.strategies import SearchStrategy

from verify.cases.declaring import claim
from verify.cases.definition import CaseClaim, Score, SideNames
from verify.certificates.exhibits import Exhibit
from verify.certificates.sides import margin_of
from verify.maths.comparison import Comparison, HypothesisUnresolved, require
from verify.support.claim import AboutOptions
from verify.support.effort import Effort
from verify.trials.rounds.games import History
from verify.trials.rounds.replay import AS_PRINTED, Rules, last_round
from verify.trials.rounds.simplifying import simplify
from verify.trials.rounds.strategies import histories
from verify.trials.rounds.watching import ROUNDING, watch

Relations = Callable[..., list[Comparison]]


def _if_resolved(relations: list[Comparison]) -> list[Comparison]:
    """A cluster's cells are balls that no precision narrows. Where they decide nothing, a margin would mislead."""
    answers = [relation.holds() for relation in relations]
    if False not in answers:
        open_ones = (each for each, answer in zip(relations, answers, strict=True) if not answer and each.sign != "==")
        if any(margin_of(relation) < -ROUNDING for relation in open_ones):
            raise HypothesisUnresolved("the replay's balls stay narrow enough to tell the sides apart")
    return relations


def round_claim(
    id: str,
    *,
    complete: bool = False,
    over: SearchStrategy[History] | None = None,
    examples: Sequence[History] = (),
    faults: Mapping[str, Mapping[str, Any]] | None = None,
    exhibits: Callable[[History, Effort], Sequence[Exhibit]] | None = None,
    weight: float = 1,
    latex: str = "",
    sides: SideNames | None = None,
    **about: Unpack[AboutOptions],
) -> Callable[[Relations], CaseClaim]:
    """Like `claim`, for a function of a `Round`: its relations hold in every round that GH.P can reach.

    With `complete`, only in round T. The search replays short histories. If one breaks the claim it is simplified, and
    otherwise long runs of the compiled learner are watched. A fault's keyword `rules` goes to the replay, and any other
    to the function.
    """

    def declare(relations: Relations) -> CaseClaim:
        def predicate(history: History, rules: Rules = AS_PRINTED, **fault: Any) -> list[Comparison]:
            require(not complete or len(history.turns) == history.game.horizon, "the history has all T rounds")
            return _if_resolved(relations(last_round(history, rules), **fault))

        def improve(closest: History, score: Score, effort: Effort) -> None:
            if score(closest) < -ROUNDING:
                simplify(closest, score, effort)
            else:
                watch(relations, score, effort, complete=complete)

        # The claim's text and file are those of `relations`, but its cases are histories.
        vars(predicate)["__signature__"] = inspect.signature(predicate)
        update_wrapper(predicate, relations, assigned=("__doc__", "__name__"), updated=())
        return claim(
            id,
            over=histories(complete=complete) if over is None else over,
            improve=improve,
            examples=examples,
            faults=faults,
            exhibits=exhibits,
            weight=weight,
            latex=latex,
            sides=sides,
            **about,
        )(predicate)

    return declare
