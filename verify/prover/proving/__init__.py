"""The search for proofs. It is not trusted: whatever it finds, the checker replays."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from verify.checker.proofs import steps as rule_steps
from verify.checker.proofs.limits import allowance, metered
from verify.claims.errors import Rejected
from verify.claims.proofs import Evident, Proof
from verify.maths.terms import Apply, Problem, Relation
from verify.maths.walking import parts, variables_of
from verify.prover.proving.hypotheses import context_of
from verify.prover.proving.reducing import reduce_goal

if TYPE_CHECKING:
    from verify.prover.proving.session import Session

MAX_SESSIONS = 200
MAX_IDLE_GOALS = 1_500
"""In all unfinished searches but the one at hand. Past either limit, the one that has waited longest is dropped."""

_sessions: dict[Problem, "Session"] = {}


def find_proof(
    problem: Problem,
    seconds: float,
    steps: Sequence[Relation] = (),
    proved: Callable[[Relation], None] = lambda _: None,
    *,
    solver: bool = True,
) -> Proof | None:
    """A proof found within this many CPU seconds, if any. Each step that can be proved is told to `proved`, and known.

    After a failure, a later call for the same problem goes on where this one stopped. A goal that looks false is given
    up at once. With no seconds, only routine steps are tried. Without `solver`, the proof does not rest on z3.
    """
    proof = None if steps or problem in _sessions else _routine_proof(problem)
    if proof is None and seconds > 0:
        session = _session(problem, solver)
        proof = session.prove(seconds, steps, proved, solver)
        # A search that has given up is kept only if it cost much.
        if proof or not (session.was_cut_short or session.search.nodes):
            del _sessions[problem]
    return proof


def find_contradiction(problem: Problem, seconds: float) -> Proof | None:
    """A proof that nothing meets the conditions."""
    return _session(problem, solver=True).refute_conditions(seconds)


def _routine_proof(problem: Problem) -> Proof | None:
    with suppress(Rejected, RecursionError), metered(allowance()):
        if proof := _from_own_conditions(problem):
            return proof
        context, arguments = context_of(problem), []
        for goal in rule_steps.goals(problem, context):
            left = reduce_goal(context, goal, frozenset())
            if left.closing is None:
                return None
            arguments.append(left.wrap(left.closing))
        return Proof(tuple(arguments))
    return None


def _from_own_conditions(problem: Problem) -> Proof | None:
    """A linear goal that is evident from linear conditions on its variables stays so, whatever else is known."""
    if problem.definitions or not all(map(_is_linear, problem.goals)):
        return None
    names = variables_of(*problem.goals)
    own = tuple(each for each in problem.conditions if _is_linear(each) and set(variables_of(each)) <= set(names))
    context = context_of(replace(problem, conditions=own))
    goals = rule_steps.goals(problem, context)
    return Proof(tuple(Evident() for _ in goals)) if all(map(context.shows, goals)) else None


def _is_linear(relation: Relation) -> bool:
    operators = (part.operator for part in parts(relation) if isinstance(part, Apply))
    return relation.sign != "!=" and all(operator in ("add", "sub", "neg") for operator in operators)


def _session(problem: Problem, solver: bool) -> "Session":
    from verify.prover.proving.session import Session

    session = _sessions.pop(problem, None)
    if session is None or (session.solver.was_used and not solver):
        session = Session(problem)
    while len(_sessions) >= MAX_SESSIONS or sum(len(idle.search.nodes) for idle in _sessions.values()) > MAX_IDLE_GOALS:
        del _sessions[next(iter(_sessions))]
    _sessions[problem] = session
    return session
