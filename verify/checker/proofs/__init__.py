"""Replays proofs of inequalities. docs/proof-rules.md describes the normal form and the rules."""

from collections.abc import Callable

from msgspec.json import encode

from verify.checker.proofs.limits import TooLarge, allowance, metered
from verify.checker.proofs.rules import Replay
from verify.checker.ruling import insist
from verify.claims.errors import BadInput, Rejected
from verify.claims.proofs import Proof
from verify.maths.terms import Problem

_MAX_REMEMBERED = 20_000

_accepted: set[tuple[Problem, bytes]] = set()
"""What this process has replayed without z3, since each theorem repeats the proofs of its lemmas."""


def replay(problem: Problem, proof: Proof, ask_z3: Callable[[str], bool]) -> bool:
    """Raise `Rejected` unless, wherever the conditions hold, all goals and definitions are defined and all goals true.

    Returns whether z3 was trusted.
    """
    try:
        both = problem, encode(proof)
    except RecursionError:
        return run(Replay(ask_z3), problem, proof)
    if both in _accepted:
        return False
    if run(Replay(ask_z3), problem, proof):
        return True
    if len(_accepted) >= _MAX_REMEMBERED:
        forget_replays()
    _accepted.add(both)
    return False


def forget_replays() -> None:
    _accepted.clear()


def replay_contradiction(problem: Problem, proof: Proof, ask_z3: Callable[[str], bool]) -> bool:
    """Raise `Rejected` unless nothing meets the conditions. Returns whether z3 was trusted."""
    insist(not proof.goals, "this is no proof of a contradiction")
    return replay(problem, proof, ask_z3)


def run(rules: Replay, problem: Problem, proof: Proof) -> bool:
    try:
        with metered(allowance()):
            rules.problem(problem, proof)
    except BadInput as error:
        raise Rejected(f"the proof cannot be read: {error}") from None
    except RecursionError:
        raise TooLarge("the proof is nested too deeply") from None
    return rules.solver_leaves > 0
