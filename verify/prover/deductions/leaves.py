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

    def proof(self, problem: Problem, seconds: float, solver: bool = False) -> Proof | None:
        """The seconds count all calls for the problem. One that was given up early is not tried again."""
        spent = self._spent.get(problem)
        if problem not in self._proofs and (spent is None or seconds > spent):
            start, more = time.process_time(), seconds - (spent or 0)
            if proof := find_proof(problem, more, solver=solver):
                self._proofs[problem] = proof
            self._spent[problem] = math.inf if time.process_time() - start < more / 3 else seconds
        return self._proofs.get(problem)
