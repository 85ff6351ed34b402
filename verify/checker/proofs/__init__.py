"""Replays proofs of inequalities. docs/proof-rules.md describes the normal form and the rules."""

from msgspec.json import encode

from verify.checker.proofs.limits import TooLarge, allowance, metered
from verify.checker.proofs.rules import Replay
from verify.checker.ruling import AskZ3
from verify.claims.errors import BadInput, Rejected
from verify.claims.proofs import Proof
from verify.maths.terms import Problem

_MAX_REMEMBERED = 20_000

_accepted: set[tuple[Problem, bytes]] = set()
"""What this process has replayed without z3, since each theorem repeats the proofs of its lemmas."""


def replay(problem: Problem, proof: Proof, ask_z3: AskZ3) -> bool:
    """Raise `Rejected` unless, wherever the conditions hold, all goals and definitions are defined and all goals true.

    A proof without goals must show that the conditions hold nowhere. Returns whether z3 was trusted.
    """
    rules = Replay(ask_z3)
    try:
        if (both := (problem, encode(proof))) not in _accepted:
            with metered(allowance()):
                rules.problem(problem, proof)
    except BadInput as error:
        raise Rejected(f"the proof cannot be read: {error}") from None
    except RecursionError:
        raise TooLarge("the proof is nested too deeply") from None
    if len(_accepted) >= _MAX_REMEMBERED:
        forget_replays()
    if not rules.solver_leaves:
        _accepted.add(both)
    return rules.solver_leaves > 0


def forget_replays() -> None:
    _accepted.clear()
