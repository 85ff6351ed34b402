"""Hands polynomial goals to z3, when the search has failed on them for long enough."""

import time

from verify.checker.proofs.smt import counterexample_query
from verify.claims import proofs
from verify.claims.errors import Rejected
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Goal
from verify.prover.proving.shapes import atoms_of
from verify.prover.proving.solver import is_unsatisfiable

SECONDS_A_GOAL = 0.4


class LastResort:
    def __init__(self) -> None:
        self.seconds = 0.0
        """How many it may still spend."""
        self._confirmed: set[str] = set()

    @property
    def was_used(self) -> bool:
        return bool(self._confirmed)

    def has_confirmed(self, query: str) -> bool:
        return query in self._confirmed

    def close(self, goal: Goal, deadline: float) -> Argument | None:
        started = time.process_time()
        seconds = min(SECONDS_A_GOAL, self.seconds, deadline - started)
        facts = [fact for fact in goal.scope.facts if goal.context.shows(fact)]
        # z3 knows nothing of a logarithm but what the facts say.
        opaque = atoms_of(goal.form, "log", "exp", "floor", "ceil", "pow")
        if seconds <= 0 or not all(any(atom in fact.form.atoms for fact in facts) for atom in opaque):
            return None
        known = [goal.shown(*fact) for fact in facts]
        try:
            query = counterexample_query(goal.context, [each.inequality for each in known], goal.inequality)
        except Rejected:
            return None
        confirmed = is_unsatisfiable(query, seconds)
        self.seconds -= time.process_time() - started
        if not confirmed:
            return None
        self._confirmed.add(query)
        return proofs.Solver(tuple(each.fact for each in known))
