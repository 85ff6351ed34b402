"""Playing games with one learner, in worker processes."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import asdict

from verify.checker.bounds import value_in
from verify.checker.games import regret_range
from verify.claims.errors import BadInput
from verify.claims.games import Game, Space, dimension_of
from verify.claims.trials import Crash, Subject, TrialStatement
from verify.maths.grammar import parse_term
from verify.support.errors import located
from verify.trials.auditing.calls import Calls
from verify.trials.auditing.process import Died, Message, Overran, WorkerProcess
from verify.trials.auditing.subjects import Loader
from verify.trials.options import is_maths
from verify.trials.search import Crashed

TIMEOUT = 10.0
"""Seconds that one round may take by default."""

_WORTH_A_WORKER = 2.0
"""Seconds of work for which starting another interpreter pays."""
_USUAL_PLAY = {"do": "play", "seed_globals": True, "adversary_seed": None, "digest": False, "record": False, "lag": 0}
_USUAL_PLAY |= {"trace": False}


class Harness:
    """Use it in a `with` block, and first set its `calls` with `find_calls`. A learner that fails raises `Crashed`."""

    def __init__(self, statement: TrialStatement, loader: Loader, *, timeout: float = TIMEOUT, jobs: int = 1) -> None:
        self.statement, self.loader, self.timeout, self.jobs = statement, loader, timeout, jobs
        self.subject = statement.subject or Subject("")
        self.calls = Calls()
        self.deadline = float("inf")
        """In terms of `seconds_used`. A trial that is not over by then is cut short."""
        self.playing_seconds = 0.0
        """What the last request took, without the time to pass it on."""
        self._factory: Message = {}
        self._workers: list[WorkerProcess] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    @property
    def seconds_used(self) -> float:
        """In which the learner computed, slept or waited."""
        return sum(worker.seconds_used for worker in self._workers)

    @property
    def factory(self) -> Message:
        """What a worker saw of it."""
        self._live_workers(0 if self._factory else 1)
        return self._factory

    @property
    def told_range(self) -> tuple[float, float]:
        low, high = sorted(map(self._told, self.statement.gains))
        return low, high

    def call_texts(self) -> tuple[str, ...]:
        return self.calls.texts(self.subject, *self.told_range)

    def trials(self, game: Game, seeds: Sequence[int], *, cost: float = 0.0, **choices: Any) -> list[Message]:
        """In the order of the seeds, ending with the first that was cut short. `cost` is the time of one."""
        return self.start(game, seeds, cost=cost, **choices)()

    def start(
        self, game: Game, seeds: Sequence[int], *, cost: float = 0.0, **choices: Any
    ) -> Callable[[], list[Message]]:
        """Like `trials`, but what it returns waits for them. Wait for trials in the order of their starts."""
        count = min(self.jobs, len(seeds), 1 + int(cost * len(seeds) / _WORTH_A_WORKER))
        workers, request = self._live_workers(count), _USUAL_PLAY | self.setup(game) | {"rounds": game.horizon}
        seconds = max(0.0, min(self.deadline - self.seconds_used, 1e9)) / count
        for index, worker in enumerate(workers):
            worker.send(request | choices | {"seeds": list(seeds[index::count]), "seconds": seconds})
        return lambda: self._collect(game, seeds, workers, seconds)

    def _collect(self, game: Game, seeds: Sequence[int], workers: list[WorkerProcess], seconds: float) -> list[Message]:
        played: dict[int, Message] = {}
        for worker in (worker for worker in workers if worker.alive):
            try:
                answer = self._answer(worker, game, seconds)
            except Overran:
                self.playing_seconds = seconds
                continue
            except Crashed:
                self.close()
                raise
            played |= {trial["seed"]: trial for trial in answer["trials"]}
            self.playing_seconds = answer["seconds"]
        for seed in seeds:
            if seed in played and played[seed]["failure"]:
                raise Crashed(Crash(game, seed, **played[seed]["failure"]))
        end = next((at for at, seed in enumerate(seeds) if seed not in played or played[seed]["cut"]), len(seeds))
        return [played[seed] for seed in seeds[: end + 1] if seed in played]

    def ask(self, game: Game, seed: int, do: str, **more: Any) -> Message:
        """`do` is a method of the worker's server."""
        [worker] = self._live_workers(1)
        worker.send(self.setup(game) | {"do": do, "seed": seed} | more)
        return self._answer(worker, game, float("inf"), seed)

    def setup(self, game: Game) -> Message:
        """The game and the calls as plain data, in the learner's own units."""
        decisions, (low, high) = game.decisions, self.told_range
        phases = [
            _in_floats(phase)
            | {"gains": [list(map(self._told, row)) for row in phase.gains], "level": str(phase.level)}
            for phase in game.adversary.phases
        ]
        sizes = {name: size for name, size in _in_floats(decisions).items() if name != "copies"}
        rules = {
            "decisions": {"kind": decisions.__struct_config__.tag, "dimension": dimension_of(decisions), **sizes},
            "horizon": game.horizon,
            "phases": phases,
            "against": game.against,
            "offset": self._told(game.offset),
            "low": low,
            "high": high,
            "losses": bool(self.subject.losses),
            "full": self.subject.feedback != "bandit",
            "dynamic": game.dynamic,
            "comparators": _in_floats(game.comparators),
            "noise": _in_floats(game.noise),
            "delay": game.delay,
            "gradient": _in_floats(self.statement.gradient),
            "ceiling": float(regret_range(self.statement, game)[1]) if isinstance(decisions, Space) else None,
            "first_arm": self.subject.first_arm,
        }
        options = [(name, self._value(name, value, game)) for name, value in self.calls.options.items()]
        calls = vars(self.calls) | {"options": options}
        return {"game": rules, "calls": {name: value for name, value in calls.items() if name != "guesses"}}

    def _told(self, gain: Fraction) -> float:
        return float(-gain if self.subject.losses else gain)

    def _value(self, name: str, value: Any, game: Game) -> Any:
        if not is_maths(value):
            return value
        with located(f"the option {name}"):
            exact = value_in(self.statement, game, parse_term(value[1:]))
            if not math.isfinite(number := float(exact)):
                raise BadInput(f"it is too large at T = {game.horizon:,}")
        return int(number) if number.is_integer() else number

    def _answer(self, worker: WorkerProcess, game: Game, seconds: float, seed: int = 0) -> Message:
        try:
            answer = worker.receive(seconds)
        except Died as death:
            raise Crashed(Crash(game, **death.failure)) from None
        if "failure" in answer:
            raise Crashed(Crash(game, seed, **answer["failure"]))
        return answer

    def _live_workers(self, count: int) -> list[WorkerProcess]:
        while len(live := [worker for worker in self._workers if worker.alive]) < count:
            self._workers.append(worker := WorkerProcess(self.loader.python, self.timeout))
            try:
                worker.send({"do": "load", "source": self.loader.source})
                answer = worker.receive(float("inf"))
            except Died as death:
                too_old = "; it must be Python 3.6 or later" * ("SyntaxError" in death.failure["traceback"])
                answer = {"failure": death.failure | {"message": f"{death}{too_old}"}}
            if failure := answer.get("failure"):
                detail = "" if failure["traceback"] == failure["message"] else f"\n{failure['traceback']}"
                raise BadInput(
                    f"cannot load {self.subject.name} with {self.loader.python}: {failure['message']}{detail}"
                )
            if not answer["callable"]:
                raise BadInput(f"{self.subject.name} is no class or function that builds a fresh learner")
            self._factory = answer
        return live[:count]


def _in_floats(size: Any) -> Any:
    if isinstance(size, Struct):
        return {name: _in_floats(part) for name, part in asdict(size).items()}
    if isinstance(size, tuple):
        return list(map(_in_floats, size))
    return float(size) if isinstance(size, Fraction) else size
