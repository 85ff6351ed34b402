"""Reads the audit's requests as JSON lines, and answers each with one."""

# ruff: noqa: UP006, UP035
import faulthandler
import json
import mmap
import os
import queue
import signal
import struct
import sys
import threading
import time
import traceback
from types import SimpleNamespace
from typing import Any, Set

from verify.trials.auditing.worker.first_difference import SEARCHES
from verify.trials.auditing.worker.following import History, totals_along
from verify.trials.auditing.worker.inspection import delegated_methods, factory_facts, generator_states, learner_facts
from verify.trials.auditing.worker.learner import (
    Caller,
    adversary_generator,
    as_attributes,
    listed_probabilities,
    load_factory,
    seed_globals,
)
from verify.trials.auditing.worker.supervisor import fork_under_supervision
from verify.trials.auditing.worker.trial import Message, Stop, Trial
from verify.trials.environment import Environment


class Server:
    """`progress` is memory that the audit watches: the seed, the round, and this process's id."""

    def __init__(self, progress: Any, our_files: Set[str]) -> None:
        self.progress, self.our_files = progress, our_files
        self.factory: Any = None

    def load(self, request: Any) -> Message:
        self.factory = load_factory(request.source)
        return factory_facts(self.factory)

    def inspect(self, request: Any) -> Message:
        learner = self._built(Caller(self.factory, request.calls, request.game), request.seed)
        facts = learner_facts(learner)
        facts["methods"].update(delegated_methods(learner, request.names))
        return dict(facts, numpy="numpy" in sys.modules)

    def play(self, request: Any) -> Message:
        caller, trials, start = Caller(self.factory, request.calls, request.game), [], time.process_time()
        deadline = start + request.seconds
        for seed in request.seeds:
            trial = Trial(request, caller, seed, self.progress, deadline)
            trials.append(trial.play(self.failure_of))
            if trial.failure or time.process_time() > deadline:
                break
        return {"trials": trials, "seconds": time.process_time() - start}

    def follow(self, request: Any) -> Message:
        """A reference's probabilities along another learner's history."""
        caller, shown = Caller(self.factory, request.calls, request.game), []
        environment = Environment(request.game, adversary_generator(request.seed))
        select, update, show = caller.connect(self._built(caller, request.seed), environment)
        for t, (action, gain) in enumerate(request.history, 1):
            self.progress[1] = t
            select()
            shown.append(show and listed_probabilities(show(), caller.actions))
            environment.step(caller.actions[action])  # The same seed brings the same contexts.
            update(caller.actions[action], gain)
        return {"shown": shown}

    def first_difference(self, request: Any) -> Message:
        seed_globals(request.rules.seed, request.calls.uses_numpy)
        history = History(request.game, request.seed, request.actions)
        return SEARCHES[request.search](self._as_reference(request), history, request.rules)

    def add_up(self, request: Any) -> Message:
        histories = ((seed, History(request.game, seed, actions)) for seed, actions in request.trials)
        return {"totals": [totals_along(self._as_reference(request), history, seed) for seed, history in histories]}

    def feedback_on(self, request: Any) -> Message:
        return {"told": History(request.game, request.seed, request.actions).told[-request.last :]}

    def _as_reference(self, request: Any) -> Any:
        return SimpleNamespace(factory=self.factory, calls=request.calls, progress=self.progress)

    def update_once(self, request: Any) -> Message:
        caller = Caller(self.factory, request.calls, request.game)
        learner = self._built(caller, request.seed)
        select, update, _ = caller.connect(learner, Environment(request.game, adversary_generator(request.seed)))
        result = update(select(), request.told)
        return {"returns_another": type(result) is type(learner) and result is not learner}

    def generators(self, request: Any) -> Message:
        """The states of those that building the learner makes or changes, and whether it may have unseen ones."""

        def pull(action: Any) -> None:
            raise Stop

        pull.pull = pull  # type: ignore[attr-defined]
        seed_globals(request.seed, request.calls.uses_numpy)
        before = generator_states()
        try:
            _alive = Caller(self.factory, request.calls, request.game).build(request.seed, pull)
        except Stop as stop:
            _alive = stop
        states = [state.hex() for each, state in generator_states().items() if before.get(each) != state]
        return {"states": states, "unseen": any(name in sys.modules for name in ("torch", "jax", "tensorflow"))}

    def _built(self, caller: Caller, seed: int) -> Any:
        self.progress[1], self.progress[0] = 0, seed
        seed_globals(seed, caller.calls.uses_numpy)
        return caller.build(seed)

    def failure_of(self, error: BaseException) -> Message:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename not in self.our_files]
        last = "".join(traceback.format_exception_only(type(error), error)).strip()[-1000:]
        return {
            "cause": "exit" if isinstance(error, SystemExit) else "exception",
            "round": self.progress[1],
            "message": last,
            "traceback": "".join(traceback.format_list(frames[-12:])) + last,
        }


def read_requests(source: Any, requests: "queue.Queue[str]") -> None:
    """The pipe closes when the audit ends, however it ends, and then so do this process and any that it started."""
    for line in source:
        requests.put(line)
    if hasattr(os, "killpg") and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def serve(our_files: Set[str]) -> None:
    fork_under_supervision()
    source, answers, faults = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w"), os.fdopen(os.dup(2), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    faulthandler.enable(faults, all_threads=False)
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, faults, all_threads=True)
    requests: "queue.Queue[str]" = queue.Queue()  # noqa: UP037
    threading.Thread(target=read_requests, args=(source, requests), daemon=True).start()
    server = Server(memoryview(mmap.mmap(faults.fileno(), struct.calcsize("qqq"))).cast("q"), our_files)
    server.progress[2] = os.getpid()
    while True:
        request = as_attributes(json.loads(requests.get()))
        try:
            answer = getattr(server, request.do)(request)
        except BaseException as error:
            answer = {"failure": server.failure_of(error)}
        print(json.dumps(answer, default=float), file=answers, flush=True)
