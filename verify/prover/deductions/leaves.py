"""Scalar problems, each worked on once."""

import math
import time

from verify.claims.proofs import Proof
from verify.maths.terms import Problem
from verify.prover.proving import find_proof


class Leaves:
    def __init__(self) -> None:
        self._proofs: dict[Problem, Proof] = {}
        self._spent: dict[Problem, float] = {}
        self.ran_out = False
        """Whether the last one was left open for lack of time, and so looks true."""
        self.waits = 0
        """How often that has happened after a fair time."""

    def proof(self, problem: Problem, seconds: float, solver: bool = False) -> Proof | None:
        """The seconds count all calls for the problem. One that was given up early is not tried again."""
        spent = self._spent.get(problem)
        if problem not in self._proofs and (spent is None or seconds > spent):
            start, more = time.process_time(), seconds - (spent or 0)
            if proof := find_proof(problem, more, solver=solver):
                self._proofs[problem] = proof
            self._spent[problem] = math.inf if time.process_time() - start < more / 3 else seconds
        self.ran_out = problem not in self._proofs and 0 < self._spent[problem] < math.inf
        self.waits += self.ran_out and seconds >= 0.1
        return self._proofs.get(problem)
