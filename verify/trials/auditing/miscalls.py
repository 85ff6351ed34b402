"""Telling a fault of the learner from a wrong guess at how it is called."""

import re

from verify.claims.errors import BadInput
from verify.claims.games import Contexts, ConvexSet, Points
from verify.claims.trials import Crash
from verify.trials.auditing import factories, methods
from verify.trials.auditing.calls import Calls
from verify.trials.auditing.harness import Harness

FIRST_ROUNDS = 8
UNANNOTATED = "has no annotation of its type"
NOT_STARTED = "was not called before the first round"


def refuse_if_miscalled(harness: Harness, crash: Crash) -> None:
    """A learner is not blamed for a failure that a wrong guess of ours would explain."""
    calls = harness.calls
    at_once = (crash.cause, crash.round) in (("exception", 0), ("illegal action", 1))
    guesses = [guess for guess in calls.guesses if UNANNOTATED not in guess or _may_be_the_generator(calls, crash)]
    unstarted = [guess for guess in guesses if NOT_STARTED in guess]
    rows = [guess for guess in guesses if methods.UNCLEAR_ROW in guess]
    doubts = [guess for guess in guesses if guess not in unstarted + rows] * (at_once or is_of_wrong_type(crash))
    doubts += unstarted if (crash.cause, crash.round) == ("exception", 1) else []
    doubts += rows if crash.cause == "exception" and 1 <= crash.round - crash.game.delay <= FIRST_ROUNDS else []
    has_features = isinstance(crash.game.decisions, Contexts)
    positions = [each for each in calls.factory if not (has_features and each.given == "n")]
    is_documented = [each.given for each in positions[1:3] if each.by_position] == ["T", "seed"]
    if not is_documented and crash.round <= 1 and (is_of_wrong_type(crash) or crash.message.startswith("it played (")):
        doubts = doubts or ["it is not the documented one"]
    if crash.round == 1 and _is_action_with_more(crash):
        doubts.append("select returns several values, and only the action was expected")
    if doubts:
        raise BadInput(
            f"called as {'; '.join(harness.call_texts())}, the learner failed: {crash.message}\n"
            f"The call may be at fault, since {' and '.join(doubts)}. If so, make that plain, or wrap the learner as "
            f"FACTORY(arms, horizon, seed) with select() and update(arm, gain).\n{crash.traceback}".rstrip()
        )


def _is_action_with_more(crash: Crash) -> bool:
    """Such as `(arm, p)`. Where actions are points, a tuple of numbers is just a wrong point."""
    found = re.match(r"it played \((.*), which is not", crash.message)
    if not found or crash.cause != "illegal action":
        return False
    is_nested = re.search(r"\[|(?<!\w)\(", found[1])
    return bool(is_nested) or not isinstance(crash.game.decisions, Points | ConvexSet)


def _may_be_the_generator(calls: Calls, crash: Crash) -> bool:
    return "'int' object" in crash.message or any(each.given in factories.GENERATORS for each in calls.factory)


def is_of_wrong_type(crash: Crash) -> bool:
    return crash.cause == "exception" and crash.message.startswith(("TypeError", "AttributeError"))
