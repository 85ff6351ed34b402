"""Scalar problems, each worked on once."""

import math
import time

from verify.claims.proofs import Proof
from verify.maths.terms import Problem
from verify.prover.proving import find_proof

FAIR_TIME = 0.1
SOLVER_TIME = 3
"""Only a leaf that gets more seconds than this may rest on z3."""


class Leaves:
    def __init__(self) -> None:
        self._proofs: dict[Problem, Proof] = {}
        self._spent: dict[tuple[Problem, bool], float] = {}
        self.ran_out = False
        """Whether the last one was left open for lack of time, and so looks true."""
        self.waits = 0
        """How often that has happened after a fair time."""

    def proof(self, problem: Problem, seconds: float) -> Proof | None:
        """The seconds count all calls for the problem. One that was given up early is not tried again."""
        attempt = problem, seconds > SOLVER_TIME
        spent = self._spent.get(attempt)
        if problem not in self._proofs and (spent is None or seconds > spent + 0.01):
            start, more = time.process_time(), seconds - (spent or 0)
            if proof := find_proof(problem, more, solver=attempt[1]):
                self._proofs[problem] = proof
            self._spent[attempt] = math.inf if time.process_time() - start < more / 3 else seconds
        self.ran_out = problem not in self._proofs and 0 < self._spent[attempt] < math.inf
        self.waits += self.ran_out and seconds >= FAIR_TIME
        return self._proofs.get(problem)
