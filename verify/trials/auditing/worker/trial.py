"""One game with one seed, in which the learner's actions and probabilities are checked."""

# ruff: noqa: B905, UP006, UP035, UP045
import hashlib
import math
import struct
import time
from contextlib import suppress
from itertools import starmap
from typing import Any, Callable, Dict, List, Optional

from verify.trials.auditing.worker.learner import Caller, adversary_generator, listed_probabilities, seed_globals
from verify.trials.environment import SLACK, Environment, IllegalAction, column_sums

Message = Dict[str, Any]

BLOCK = 256
"""Rounds are checked and added up this many at a time, which is far cheaper than one by one."""
TALLY_EVERY = 8
"""Draws are counted in the first so many blocks, and from then on in one of so many."""
POSITIVE_BYTES = bytes(range(128))


class Stop(BaseException):
    """Ends a trial, also from inside a loop that the learner owns."""


class Trial:
    def __init__(self, request: Any, caller: Caller, seed: int, progress: Any, deadline: float) -> None:
        self.request, self.caller, self.seed, self.progress, self.deadline = request, caller, seed, progress, deadline
        self.environment = Environment(request.game, adversary_generator(request.adversary_seed or seed))
        self.count = len(caller.actions)
        self.shown: List[Any] = []
        self.log: List[Any] = []
        self.actions: List[Any] = []
        """All of them, if they are to be traced."""
        self.settled = 0
        self.failure: Optional[Message] = None
        self.cut = False
        # One entry for each action, and a last one for "not the likeliest".
        self.happened, self.expected = [0] * (self.count + 1), [0.0] * (self.count + 1)
        self.digest = hashlib.sha256()

    def play(self, failure_of: Callable[[BaseException], Message]) -> Message:
        try:
            try:
                self.progress[1], self.progress[0] = 0, self.seed
                if self.request.seed_globals:
                    seed_globals(self.seed, self.caller.calls.uses_numpy)
                self._learners_own_loop() if self.caller.calls.owns_loop else self._loop()
            finally:
                # A fault in an earlier round of this block comes before whatever ended it.
                self._settle()
        except Stop:
            pass
        except BaseException as error:
            self.failure = self.failure or failure_of(error)
        if self.failure is None and not self.cut and self.settled < self.request.rounds:
            message = f"it returned after {self.settled:,} of {self.request.rounds:,} rounds"
            self.failure = {"cause": "wrong length", "round": self.settled + 1, "message": message}
        answer = {
            name: getattr(self, name) for name in ("seed", "failure", "cut", "happened", "expected", "log", "actions")
        }
        return dict(answer, regret=self.environment.regret(), rounds=self.settled, digest=self.digest.hexdigest())

    def _loop(self) -> None:
        request, environment, progress = self.request, self.environment, self.progress
        select, update, show = self.caller.connect(self.caller.build(self.seed), environment)
        step, note_shown, record, p = environment.step, self.shown.append, request.record, None
        for start in range(1, request.rounds + 1, BLOCK):
            for t in range(start, min(start + BLOCK, request.rounds + 1)):
                progress[1] = t
                before = self._peek(show) if record else None
                action = select()
                if show:
                    p = show()
                    p = p[:] if type(p) is list else self._listed(p)
                    note_shown(p)
                try:
                    gain = step(action)
                except IllegalAction as legal:
                    raise self._fail_on_action(action, legal) from None
                environment.probabilities = p
                if record:
                    self.log.append([environment.played[-1], gain[:] if request.game.full else gain, before, p])
                update(action, gain)
            self._settle()
            self._stop_if_late()

    def _learners_own_loop(self) -> None:
        def pull(action: Any) -> Any:
            if self.failure or self.cut or self.progress[1] == self.request.rounds:
                raise Stop
            self.progress[1] += 1
            try:
                gain = self.environment.step(action)
            except IllegalAction as legal:
                raise self._fail_on_action(action, legal) from None
            if len(self.environment.played) == BLOCK:
                self._settle()
                self._stop_if_late()
            return gain

        pull.pull = pull  # type: ignore[attr-defined]
        self.caller.build(self.seed, pull)

    def _fail(self, cause: str, message: str, round: Optional[int] = None) -> Stop:
        round = round or self.progress[1]
        if self.failure is None or round <= self.failure["round"]:
            self.failure = {"cause": cause, "round": round, "message": message}
        return Stop()

    def _fail_on_action(self, action: Any, legal: IllegalAction) -> Stop:
        return self._fail("illegal action", f"it played {shortly(action)}, which is not {legal}")

    def _listed(self, p: Any) -> Optional[List[float]]:
        try:
            return listed_probabilities(p, self.caller.actions)
        except TypeError:
            raise self._fail("bad probabilities", f"its probabilities are {shortly(p)}") from None

    def _peek(self, show: Any) -> Optional[List[float]]:
        """Before `select`, when a learner need not have any to show."""
        with suppress(Exception):
            return [float(x) for x in listed_probabilities(show(), self.caller.actions) or ()]
        return None

    def _stop_if_late(self) -> None:
        if time.process_time() > self.deadline and self.settled < self.request.rounds:
            self.cut = True
            raise Stop

    def _settle(self) -> None:
        actions, shown = self.environment.played[:], self.shown[:]
        self.environment.settle()
        del self.shown[:]
        seen = shown if all(shown) else [p for p in shown if p is not None]
        if seen and not self._are_distributions(seen):
            self._fail_on_probabilities(shown)
        block = self.settled // BLOCK
        if seen and (block < TALLY_EVERY or not block % TALLY_EVERY):
            lag = self.request.lag
            self._tally([(action, p) for action, p in zip(actions[max(-lag, 0) :], shown[max(lag, 0) :]) if p])
        if self.request.digest:
            self.digest.update(repr(actions).encode())
        if self.request.trace:
            self.actions += actions
        self.settled += len(actions)

    def _are_distributions(self, shown: List[Any]) -> bool:
        with suppress(TypeError, ValueError, struct.error):
            sums, slack = list(map(sum, shown)), SLACK + self.count * 1e-7
            # Packing checks their number, and reading the sign bits is several times quicker than comparing.
            signs = b"".join(starmap(struct.Struct(f"<{self.count}d").pack, shown))[7::8]
            nonnegative = not signs.translate(None, POSITIVE_BYTES) or min(map(min, shown)) >= -1e-12
            return nonnegative and math.isfinite(sum(sums)) and 1 - slack <= min(sums) and max(sums) <= 1 + slack
        return False

    def _fail_on_probabilities(self, shown: List[Any]) -> None:
        at, p = next((at, p) for at, p in enumerate(shown) if p is not None and not self._are_distributions([p]))
        fault = f"are not a distribution over {self.count} actions"
        with suppress(TypeError):
            if len(p) == self.count and min(p) >= 0:
                fault = f"add up to {float(sum(p)):.7g}, not 1"
        raise self._fail("bad probabilities", f"its probabilities {shortly(p)} {fault}", self.settled + at + 1)

    def _tally(self, draws: List[Any]) -> None:
        for action, p in draws:
            top = max(p)
            self.happened[action] += 1
            self.happened[-1] += action != p.index(top)
            self.expected[-1] += float(sum(p) - top)
        for action, chance in enumerate(column_sums([p for _, p in draws]) if draws else ()):
            self.expected[action] += float(chance)


def shortly(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 120 else text[:117] + "..."
