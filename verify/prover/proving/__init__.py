"""The search for proofs. It is not trusted: whatever it finds, the checker replays."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from verify.claims.proofs import Proof
from verify.maths.terms import Problem, Relation

if TYPE_CHECKING:
    from verify.prover.proving.session import Session


def find_proof(
    problem: Problem,
    seconds: float,
    steps: Sequence[Relation] = (),
    proved: Callable[[Relation], None] = lambda _: None,
) -> Proof | None:
    """A proof found within this many CPU seconds, if any. Each step that can be proved is told to `proved`, and known.

    After a failure, the next call for the same problem goes on where this one stopped.
    """
    proof = _session(problem).prove(seconds, steps, proved)
    if proof:
        _session.cache_clear()
    return proof


def find_contradiction(problem: Problem, seconds: float) -> Proof | None:
    """A proof that nothing meets the conditions."""
    return _session(problem).refute_conditions(seconds)


@lru_cache(maxsize=1)
def _session(problem: Problem) -> "Session":
    from verify.prover.proving.session import Session

    return Session(problem)
