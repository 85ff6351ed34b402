"""Playing games with one learner, in worker processes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from verify.checker.bounds import GAME_VARIABLES, variables_in
from verify.claims.errors import BadInput
from verify.claims.games import ConvexSet, Game, action_count, dimension_of
from verify.claims.trials import Crash, Subject, TrialStatement
from verify.maths.evaluation import Undefined, Unknown, evaluate
from verify.syntax.parser import parse_expression
from verify.trials.auditing import adapters, sources
from verify.trials.auditing.adapters import Dialect, Facts
from verify.trials.auditing.process import Died, Message, Overran, WorkerProcess
from verify.trials.auditing.subjects import Loader
from verify.trials.search import Failure

TIMEOUT = 10.0
"""Seconds that one round may take by default."""

_WORTH_A_WORKER = 2.0
"""CPU seconds of work for which starting another interpreter pays."""


@dataclass
class Conventions:
    """What was found out about a learner, by loading and building it."""

    factory: Facts = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    arguments: list[tuple[str, str]] = field(default_factory=list)
    dialect: Dialect = field(default_factory=Dialect)
    owns_loop: bool = False
    uses_numpy: bool = False
    remark: str = ""
    """On probabilities that are not shown in the usual way."""


class Harness:
    """Use it in a `with` block, and call `introduce` first. A learner that fails raises `Failure`."""

    def __init__(self, statement: TrialStatement, loader: Loader, *, timeout: float = TIMEOUT, jobs: int = 1) -> None:
        self.statement, self.loader, self.timeout, self.jobs = statement, loader, timeout, jobs
        self.subject = statement.subject or Subject("")
        self.conventions = Conventions()
        self.deadline = float("inf")
        """In the workers' CPU seconds. A trial that is not over by then is cut short."""
        self.playing_seconds = 0.0
        """What the last request took, without the time to pass it on."""
        self._workers: list[WorkerProcess] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    @property
    def cpu_seconds(self) -> float:
        return sum(worker.cpu_seconds for worker in self._workers)

    def introduce(self, game: Game, seed: int, *, as_reference: bool = False) -> None:
        """Find out how the learner is called. A reference takes those of the options that it knows."""
        worker = self._live_workers(1)[0]
        known, subject, factory = self.conventions, self.subject, self.conventions.factory
        likely = self.statement.regret == "high probability" and "delta" in self.statement.parameters
        delta = float(self.statement.parameters["delta"]) if likely else None
        given = {k: v for k, v in subject.options.items() if not as_reference or adapters.takes(factory, k)}
        known.options = adapters.default_options(factory, *sources.told_range(self.statement), delta) | given
        known.owns_loop = subject.owns_loop or adapters.owns_loop(factory)
        known.arguments = adapters.arguments(factory, known.options, known.owns_loop)
        if known.owns_loop:
            return
        names = {"names": [*adapters.METHODS, subject.probabilities], "probabilities": subject.probabilities}
        answer = self._ask(worker, game, self._request(game) | names | {"do": "inspect", "seed": seed})
        finite = not isinstance(game.decisions, ConvexSet)
        known.dialect = adapters.dialect_of(answer, subject, finite, must_select=not as_reference)
        known.uses_numpy = answer["numpy"]
        if answer["showing"] == "else":
            known.remark = f"Its `{subject.probabilities}` did not hold a number for each action, and was not checked."

    def trials(self, game: Game, seeds: Sequence[int], *, cost: float = 0.0, **choices: Any) -> list[Message]:
        """In the order of the seeds, ending with the first that was cut short. `cost` is the CPU time of one."""
        count = min(self.jobs, len(seeds), 1 + int(cost * len(seeds) / _WORTH_A_WORKER))
        workers, request = self._live_workers(count), self._request(game) | choices
        seconds = request["seconds"] = max(0.0, min(self.deadline - self.cpu_seconds, 1e9)) / count
        for index, worker in enumerate(workers):
            worker.send(request | {"seeds": list(seeds[index::count])})
        played: dict[int, Message] = {}
        for worker in workers:
            try:
                answer = self._answer(worker, game, seconds)
            except Overran:
                continue
            except Failure:
                self.close()
                raise
            played |= {trial["seed"]: trial for trial in answer["trials"]}
            self.playing_seconds = answer["seconds"]
        for seed in seeds:
            if seed in played and played[seed]["failure"]:
                raise Failure(Crash(game, seed, **played[seed]["failure"]))
        end = next((at for at, seed in enumerate(seeds) if seed not in played or played[seed]["cut"]), len(seeds))
        return [played[seed] for seed in seeds[: end + 1] if seed in played]

    def follow(self, game: Game, seed: int, history: Sequence[tuple[int, Any]]) -> list[list[float] | None]:
        """The learner's probabilities in each round, had it played these actions and been told these gains."""
        request = self._request(game) | {"do": "follow", "seed": seed, "history": history}
        shown: list[list[float] | None] = self._ask(self._live_workers(1)[0], game, request)["shown"]
        return shown

    def call(self, game: Game) -> str:
        """The factory's call, in terms of `seed` and `pull`."""
        values = {"arms": sources.first_argument(game.decisions), "horizon": str(game.horizon)}
        known = self.conventions
        words = [f"{name}{'=' * bool(name)}{values.get(role, role)}" for name, role in known.arguments]
        words += [f"{name}={self._value(name, value, game)!r}" for name, value in known.options.items()]
        return f"factory({', '.join(words)})"

    def _value(self, name: str, value: Any, game: Game) -> Any:
        if not (isinstance(value, str) and value.startswith("=")):
            return value
        try:
            expression = parse_expression(value[1:], [*GAME_VARIABLES, *self.statement.parameters])
            number = float(evaluate(expression, variables_in(self.statement, game)))
        except (Undefined, Unknown, KeyError, OverflowError, BadInput) as error:
            raise BadInput(f"the option {name} has no value at T = {game.horizon:,}: {error}") from None
        return int(number) if number.is_integer() else number

    def _building(self, game: Game) -> str:
        lines = [*sources.decisions_source(game.decisions, self.subject.first_arm), "def build(seed, pull=None):"]
        lines += [f"    learner = {self.call(game)}", f"    {self.conventions.dialect.start}", "    return learner\n"]
        return "\n".join(lines)

    def _request(self, game: Game) -> Message:
        statement, decisions, dialect = self.statement, game.decisions, self.conventions.dialect
        calls = [_function("", dialect.select), _function("action, gain", dialect.update), _function("", dialect.show)]
        lines = [
            self._building(game),
            f"connect = lambda learner: ({', '.join(calls)})",
            f"payoff = {_function('row, played', sources.payoff_source(statement, game))}",
            f"regret = lambda totals, earned: {sources.regret_source(statement, game)}",
            *sources.adversary_source(statement, game, pairs=True),
        ]
        if isinstance(decisions, ConvexSet):
            lines.append(f"nearest = lambda point: {sources.nearest_source(decisions)}")
        return {
            "do": "play",
            "source": "\n".join(lines),
            "rounds": game.horizon,
            "actions": 0 if isinstance(decisions, ConvexSet) else action_count(decisions),
            "dimension": dimension_of(decisions),
            "first_arm": self.subject.first_arm,
            "full": self.subject.feedback == "full",
            "owns_loop": self.conventions.owns_loop,
            "seed_globals": True,
            "adversary_seed": None,
            "digest": False,
            "record": False,
            "lag": 0,
        }

    def _ask(self, worker: WorkerProcess, game: Game, request: Message) -> Message:
        worker.send(request)
        return self._answer(worker, game, float("inf"), request["seed"])

    def _answer(self, worker: WorkerProcess, game: Game, seconds: float, seed: int = 0) -> Message:
        try:
            answer = worker.receive(seconds)
        except Died as death:
            raise Failure(Crash(game, **death.failure)) from None
        if "failure" in answer:
            raise Failure(Crash(game, seed, **answer["failure"]))
        return answer

    def _live_workers(self, count: int) -> list[WorkerProcess]:
        while len(live := [worker for worker in self._workers if worker.alive]) < count:
            self._workers.append(worker := WorkerProcess(self.loader.python, self.timeout))
            try:
                answer = worker.ask({"do": "load", "source": self.loader.source})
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
            self.conventions.factory = answer
            self.conventions.uses_numpy |= answer["numpy"]
        return live[:count]


def _function(parameters: str, body: str) -> str:
    """Source for it. These run in every round, so one that only passes on its arguments is left out."""
    if method := re.fullmatch(rf"(learner\.\w+)\({parameters}\)", body):
        return method[1]
    if body == "row[played]":
        return "__import__('operator').getitem"
    return f"lambda {parameters}: {body}" if body else "None"
