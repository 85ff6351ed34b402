"""A script that reproduces a failure without us: the case as data, and the modules that play it."""

import inspect
import math
from pathlib import Path
from pprint import pformat
from statistics import fmean
from typing import Any

import bandit_algorithms
from verify.certificates.writing import to_plain
from verify.checker import rules
from verify.checker.bounds import terms_of
from verify.checker.discrepancies import DRIFT_FACTOR, TOLERANCE, exceeds
from verify.checker.statistics import LEVEL
from verify.claims.certificate import Evidence
from verify.claims.games import ConvexSet, Game, action_count
from verify.claims.trials import Crash, Difference, Discrepancy, SkewedDraws, Trials
from verify.trials import chance, environment
from verify.trials.auditing.comparing.frequencies import events_in
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.worker import adapters, following, learner, reproduction

_SHORT_RUNS = 20_000
_OPENING = '''"""Run this with the interpreter that the learner needs. It ends in an error if the failure shows.

CASE has the game, the seeds and the calls. The rest is the same in every such script.
"""'''


def script_for(harness: Harness, reference: Harness | None, evidence: Evidence) -> str | None:
    """None if the evidence is of no failure."""
    if not (found := _failure(harness, reference, evidence)):
        return None
    game, failure = found
    case = {"trials": 1, "rounds": game.horizon, "adversary_seed": None} | failure | harness.setup(game)
    case["learner"] = harness.loader.source
    data = pformat(to_plain(case), width=113, compact=True, sort_dicts=False).replace("\n", "\n       ")
    follows = "reference" in case
    needed = [*[adapters] * bool(harness.calls.adapter or follows), learner, *[following] * follows]
    modules = map(inspect.getsource, (rules, chance, environment, *needed, reproduction))
    return "\n\n".join([_OPENING, f"CASE = {data}\n", *modules, "reproduce(CASE)\n"])


def _failure(harness: Harness, reference: Harness | None, evidence: Evidence) -> tuple[Game, dict[str, Any]] | None:
    """The game, and what `reproduction` needs for this kind of failure."""
    match evidence:
        case Trials() if broken := [test for test in evidence.experiments if test.statistic.p_value <= LEVEL]:
            test, share = broken[0], terms_of(harness.statement, broken[0].game).failure
            return test.game, {
                "failure": "broken_bound",
                "bound": test.statistic.bound,
                "allowed_share": None if share is None else float(share),
                "first_seed": test.first_seed,
                "trials": len(test.regrets),
            }
        case Crash(game, seed, round, "hang"):
            rounds = min(game.horizon, round + 1)
            return game, {"failure": "hang", "first_seed": seed, "rounds": rounds, "timeout": harness.timeout}
        case Crash(game, seed, _, "exit"):
            return game, {"failure": "early_exit", "first_seed": seed}
        case Crash(game, seed, _, cause):
            actions = action_count(game.decisions)
            return game, {"failure": "crash", "cause": cause, "first_seed": seed, "actions": actions}
        case Difference() if reference:
            return evidence.game, _difference(evidence, reference)
        case Discrepancy():
            return evidence.game, {
                "failure": "discrepancy",
                "first_seed": evidence.seed,
                "rounds": evidence.round,
                "expected": list(map(float, evidence.expected)),
                "tolerance": float(TOLERANCE + DRIFT_FACTOR * evidence.drift),
            }
        case SkewedDraws():
            expected = sum(evidence.expected)
            # The audit counted as few as one in eight of a long game's rounds, and the script counts them all.
            tolerance = min(4 * math.sqrt(8 * expected + 1), 0.99 * float(abs(sum(evidence.happened) - expected)))
            return evidence.game, {
                "failure": "skewed_draws",
                "first_seed": evidence.first_seed,
                "trials": len(evidence.happened),
                "action": evidence.action,
                "tolerance": tolerance,
            }
    return None


def _difference(found: Difference, reference: Harness) -> dict[str, Any]:
    """A script passes once the learner has come at least half of the way to the reference."""
    if found.compared in ("frequencies", "totals"):
        own, other = (fmean(pair[side] for pair in found.pairs) for side in (0, 1))
        case = {"first_seed": found.first_seed, "expected": other, "tolerance": abs(own - other) / 2}
        return case | {"rounds": found.round} | (_total(found, reference) if found.event else _frequency(found))
    case = {"first_seed": found.seed, "rounds": found.round}
    if found.compared == "iterates":
        point = [float(x or 0) for x in found.expected]
        gap = max(abs(float(a) - b) for a, b in zip(found.played, point, strict=True))
        return case | {"failure": "wrong_point", "expected": point, "tolerance": gap / 2}
    wrong, expected = [int(found.played[0])], int(found.expected[0] or 0)
    if found.compared == "scores":
        scores = found.expected
        finite = {arm: score for arm, score in enumerate(scores) if score is not None}
        expected = scores.index(None) if None in scores else max(finite, key=finite.__getitem__)
        wrong = [arm for arm, score in finite.items() if None in scores or exceeds(finite[expected], score)]
    return case | {"failure": "wrong_action", "wrong": wrong, "expected": expected}


def _frequency(found: Difference) -> dict[str, Any]:
    history = [int(played[0]) for played, _ in found.history]
    case = {"failure": "wrong_frequency", "adversary_seed": found.seed, "trials": _SHORT_RUNS}
    return case | {"history": history, "action": int(found.played[0])}


def _total(found: Difference, reference: Harness) -> dict[str, Any]:
    """This one alone needs the reference itself."""
    source, calls = dict(reference.loader.source), reference.setup(found.game)["calls"]
    if source["module"].startswith(bandit_algorithms.__name__):
        source["folders"] = [str(Path(bandit_algorithms.__file__).parents[1])]
    is_sum = isinstance(found.game.decisions, ConvexSet)
    return {
        "failure": "wrong_total",
        "trials": len(found.pairs),
        "event": events_in(found.game).index(found.event),
        "words": found.event if is_sum else f"how much more often than expected it {found.event}",
        "reference": {"source": source, "calls": calls},
    }
