"""The first round of a history in which a deterministic reference would not have played as the learner did.

Each search answers with `agreed`, a number of rounds. If the next one differs, it adds what was `expected` there.
"""

# ruff: noqa: B905, UP006, UP035, UP045
import itertools
import math
import random
from copy import copy
from types import SimpleNamespace
from typing import Any, Callable, Dict, Iterator, List, Optional

from verify.trials.auditing.worker.following import Follower, History

Answer = Dict[str, Any]

NUDGE = 1e-4
"""Of the range. An action that so much more gain would make the reference play is as good as tied."""
CREEP = 1e-7
"""What single precision may add to a relative error in each round."""
SMALL_GRADIENT = 0.04
"""Until a coordinate has had a larger gradient, its steps depend on whatever guards against dividing by 0."""
LAST_TRIES = 24


def by_scores(reference: Any, history: History, rules: Any) -> Answer:
    """Any action with nearly the largest score will do. One of the `readings` of options must fit throughout.

    A gap that cancellation in single precision could explain is no difference, and leaves its round as `doubtful`.
    """
    answers = []
    for reading in rules.readings:
        calls = SimpleNamespace(**dict(vars(reference.calls), options=[*reference.calls.options, *reading]))
        follower = Follower(SimpleNamespace(**dict(vars(reference), calls=calls)), history, 0)
        answer: Answer = {"agreed": len(history.actions), "reading": reading}
        for t, action in enumerate(history.actions):
            follower.enter(t)
            scores = follower.learner.scores(follower.seen.contexts)
            own, best = scores[action], max(scores)
            excess = math.inf if best == math.inf else best - own - _allowed(rules, t, max(1, abs(best)))
            if own < best and excess > 0:
                if excess > CREEP * (t + 1) * (follower.learner.cancelling_size(follower.seen.contexts) - 1):
                    answer.update(agreed=t, expected=[None if score == math.inf else score for score in scores])
                    break
                answer.setdefault("doubtful", t + 1)
        answers.append(answer)
        if "expected" not in answer and "doubtful" not in answer:
            break
    return max(answers, key=lambda answer: (answer["agreed"], "doubtful" not in answer))


def by_iterates(reference: Any, history: History, rules: Any) -> Answer:
    """Rounding errors grow along a history. A twin whose feedback is changed a little shows how much."""
    small = SMALL_GRADIENT * min(1, history.game.gradient or history.game.high - history.game.low)
    counted = [not history.game.full] * len(history.actions[0])

    def retell(_: Any, told: Any) -> Any:
        if not history.game.full:
            return told * (1 - 1e-7)
        counted[:] = [was or abs(slope) > small for was, slope in zip(counted, told)]
        return [slope * (1 - 1e-7) * is_counted for slope, is_counted in zip(told, counted)]

    exact, twin = Follower(reference, history, 0), Follower(reference, history, 0, retell=retell)
    size = drift = 0.0
    for t, point in enumerate(history.actions):
        expected, other = exact.choice(t), twin.choice(t)
        if expected is None or other is None or not math.isfinite(sum(expected) + sum(other)):
            return {"agreed": t}
        size, drift = max(size, *map(abs, expected)), max(drift, _distance(expected, other))
        if drift > 0.02 * size:
            return {"agreed": t}
        allowed = _allowed(rules, t, max(size, rules.tolerance)) + 10 * drift
        if _distance(point, expected) > allowed:
            return {"agreed": t, "expected": expected, "allowed": allowed}
    return {"agreed": len(history.actions)}


def _allowed(rules: Any, t: int, size: float) -> float:
    return float((rules.tolerance + CREEP * t) * size)


def _distance(first: List[float], second: List[float]) -> float:
    return max(abs(a - b) for a, b in zip(first, second))


def by_actions(reference: Any, history: History, rules: Any) -> Answer:
    """The reference shows no ties, so an action is tied if it plays that once the arms are renamed or nudged.

    One that `assumes_own_action` is right only along a history that it would have played, and is left at its first tie.
    """
    variants = _Variants(reference, history, rules)
    mains = [Follower(reference, history, 0), Follower(reference, history, 0, variants.aligned_order())]
    is_linear = history.game.decisions.kind != "arms"
    for t, (plays, means) in enumerate(history.tallies()):
        action = history.actions[t]
        if rules.assumes_own_action:
            agreeing = [main for main in mains if main.choice(t) == action]
        else:
            agreeing = mains if any(main.choice(t) == action for main in mains) else []
        if agreeing:
            mains = agreeing
            continue
        expected = mains[0].choice(t)
        if expected is None:
            return {"agreed": t}
        level = not is_linear and means[action] == means[expected]
        if rules.assumes_own_action and not is_linear:
            tied = level or variants.depart(t, action, mains[0].order)
        else:
            tied = (level and plays[action] == plays[expected]) or variants.play(t, action)
            if tied and not rules.assumes_own_action:
                continue
            # Ties may be broken at random. Looking for that is dear, so the comparison ends here either way.
            tied = tied or variants.ever_play(t, action)
        return {"agreed": t} if tied else {"agreed": t, "expected": [expected]}
    return {"agreed": len(history.actions)}


class _Variants:
    """Followers that settle ties in an action's favour. Each catches up with the history only when it is asked."""

    def __init__(self, reference: Any, history: History, rules: Any) -> None:
        self.reference, self.history, self.rules = reference, history, rules
        self._made: Dict[Any, Follower] = {}

    def play(self, t: int, action: int) -> bool:
        for index, way in enumerate(self._ways(action)):
            if (action, index) not in self._made:
                self._made[action, index] = Follower(self.reference, self.history, index + 1, *way)
            if self._made[action, index].choice(t) == action:
                return True
        return False

    def depart(self, t: int, action: int, order: List[int]) -> bool:
        """Does a nudge change any of its choices up to this round, which it had to make itself?"""
        if not self.rules.nudging:
            return False
        follower = Follower(self.reference, self.history, 0, order, self._favouring(action))
        return follower.choice(t) == action or follower.choices[:t] != self.history.actions[:t]

    def _favouring(self, action: int) -> Callable[[int, Any], Any]:
        return nudged(self.history.game, self.rules.nudging, lambda arm: 1 if arm == action else -1)

    def ever_play(self, t: int, action: int) -> bool:
        count = self.history.count
        tries = max(4, min(LAST_TRIES, 20_000 // (t + 1)))
        orders = (random.Random(seed).sample(range(count), count) for seed in range(tries))
        return any(Follower(self.reference, self.history, *way).choice(t) == action for way in enumerate(orders, 10))

    def aligned_order(self) -> List[int]:
        """Names under which the reference's first pulls come in the learner's order."""
        history, count = self.history, self.history.count
        own = copy(history)
        own.actions = []
        follower = Follower(self.reference, own, 0)
        while len(own.actions) < min(count, len(history.actions)) and None not in own.actions:
            own.actions.append(follower.choice(len(own.actions)))
        labels = dict.fromkeys([*(label for label in own.actions if label is not None), *range(count)])
        actions = dict.fromkeys([*history.actions, *range(count)])
        return [action for _, action in sorted(zip(labels, actions))]

    def _ways(self, action: int) -> Iterator[Any]:
        others = [other for other in range(self.history.count) if other != action]
        if self.rules.nudging:
            yield [action, *others], self._favouring(action)
        yield ([action, *others],)
        yield ([*others, action],)
        if self.history.game.decisions.kind != "arms":
            for factor in (1 + NUDGE, 1 - NUDGE):
                yield (), None, {action: factor}


def nudged(game: Any, nudging: str, direction: Callable[[int], float]) -> Callable[[int, Any], Any]:
    """The nudges grow, as the error of a mean in single precision does."""
    unit, sizes = (game.high - game.low) * (-1 if game.losses else 1), itertools.count(NUDGE, 2 * CREEP)
    low, high = (game.low, game.high) if nudging == "within the range" else (-math.inf, math.inf)

    def retell(action: int, told: Any) -> Any:
        step = unit * next(sizes)
        if game.full:
            return [min(max(each + step * direction(arm), low), high) for arm, each in enumerate(told)]
        return min(max(told + step * direction(action), low), high)

    return retell


def traits(reference: Any, history: History, rules: Any) -> Answer:
    """What a reference can be fed, judged by a history that it played itself."""
    rounds = range(len(history.actions))

    def mismatches(follower: Follower) -> float:
        return sum(follower.choice(t) != history.actions[t] for t in rounds) / len(rounds)

    # One that counts only a gain of exactly 1, say, is changed by a nudge beyond recognition.
    nudging: Optional[str] = None
    for way in ("within the range", "freely"):
        retells = (nudged(history.game, way, lambda _, sign=sign: sign) for sign in (1, -1))  # type: ignore[misc]
        if all(mismatches(Follower(reference, history, rules.seed, retell=retell)) < 0.2 for retell in retells):
            nudging = way

    def departs(follower: Follower) -> bool:
        """From its own play, after the first pulls, and for an action with another mean."""
        for t, (_, means) in enumerate(history.tallies()):
            choice, own = follower.choice(t), history.actions[t]
            if choice is None or (t >= history.count and choice != own and (is_linear or means[choice] != means[own])):
                return True
        return False

    is_linear = history.game.decisions.kind != "arms"
    # With the arms renamed it would start otherwise. If it learns what it is told, it then plays the same again.
    renamed = Follower(reference, history, rules.seed, range(history.count)[::-1])
    return {
        "nudging": nudging,
        "assumes_own_action": history.game.decisions.kind == "contexts" or departs(renamed),
        "is_random": departs(Follower(reference, history, 0)),
    }


SEARCHES = {"scores": by_scores, "iterates": by_iterates, "actions": by_actions, "traits": traits}
