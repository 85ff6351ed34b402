"""Signs and bounds that a recursion keeps, such as V[t] > 0. They are guessed from samples and proved by induction."""

from collections.abc import Iterator
from functools import partial

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, children, for_all, parts, variables_of
from verify.prover.deductions.algebra import add, mul, sub
from verify.prover.deductions.atoms import atoms_of
from verify.prover.deductions.closing import by_scalar_step
from verify.prover.deductions.frames import Frame, Reason
from verify.prover.deductions.induction import induction
from verify.prover.deductions.recursions import Recursion, recursions
from verify.prover.deductions.relations import SIGNS
from verify.prover.deductions.tasks import Task, TaskEffort
from verify.prover.deductions.totals import with_ends
from verify.support.terms import innermost


def by_invariants(task: Task) -> Reason | None:
    """Try the scalar step again, if something new is found about the goal's families."""
    if not task.effort.seconds or isinstance(task.goal, Binder):
        return None
    families = {part.name for part in parts(task.goal, *task.using) if isinstance(part, Entry)}
    root, thorough = task.frame.search.root, task.effort.thorough
    known = len(root.remembered)
    at_root = Task(root, task.goal, TaskEffort(int(thorough), 0.1 if thorough else 0.05))
    if families:
        root.first_time(_extend, partial(_extend, at_root))
    for recursion in recursions(root):
        if recursion.family in families:
            root.first_time((recursion.family, thorough), partial(_find, at_root, recursion, thorough))
    return by_scalar_step(task) if len(root.remembered) > known else None


def _extend(task: Task) -> None:
    """A condition from 1 on may hold at 0 too, by a condition such as S[0] == 0."""
    conditions = task.frame.assumed
    named = {key(atom) for fact in conditions if isinstance(fact, Relation) for atom in atoms_of(fact)}
    for fact in conditions:
        if isinstance(fact, Binder) and fact.ends and not fact.where and isinstance(fact.body, Relation):
            before = sub(fact.ends[0], 1)
            entries = [key(x) for x in atoms_of(body_at(fact, before)) if isinstance(x, Entry)]
            if entries and named.issuperset(entries):
                task.frame.remember(induction(task, with_ends(fact, before, *fact.ends[1:])) or ())


def _find(task: Task, recursion: Recursion, thorough: bool) -> None:
    index = task.frame.fresh("n", *(Variable(each.index) for each in recursion.others))
    first, *last = (add(end, recursion.lead) for end in recursion.time.ends)
    lows = [sub(first, back) for back in range(max(recursion.order, 1), -1, -1)]
    for choices in _guesses(task, recursion, Variable(index), lows[0], thorough):
        claims = (_throughout(recursion, index, (low, *last), guess) for low in lows for guess in choices)
        for claim in claims:
            if facts := induction(task, claim):
                task.frame.remember(facts)
                break


def _throughout(recursion: Recursion, index: str, ends: tuple[Expression, ...], claim: Expression) -> Binder:
    for binder in reversed(recursion.others):
        claim = for_all(binder, claim)
    return Binder("all", index, ends, claim)


def _guesses(
    task: Task, recursion: Recursion, index: Variable, first: Expression, thorough: bool
) -> Iterator[list[Relation]]:
    """Lists of alternatives, each with the strongest first."""
    entry = recursion.entry(index)
    yield [Relation(entry, sign, ZERO) for sign in SIGNS]
    if thorough:
        yield [Relation(entry, sign, recursion.entry(first)) for sign in SIGNS[1::2]]
        values = task.frame.inside(
            Binder("all", index.name, (first, *recursion.time.ends[1:]), ZERO), index.name
        ).samples.values
        limits = [each for each in _limits(task.frame) if (values(each) != values(recursion.entry(first))).any()]
        yield [Relation(entry, "<=", limit) for limit in limits if (values(entry) > 0).any()]
        negatives = [mul(-1, each) for each in limits if (values(entry) < 0).any()]
        yield [Relation(entry, ">=", limit) for limit in (*limits, *negatives)]


def _limits(frame: Frame) -> list[Expression]:
    """The sides of conditions that bound some entry."""
    found: dict[str, Expression] = {}
    for fact in map(innermost, frame.search.root.assumed):
        for side in children(fact) if isinstance(fact, Relation) and atoms_of(fact) else ():
            if not atoms_of(side) and side != ZERO and set(variables_of(side)) <= frame.symbols.keys():
                found[key(side)] = side
    return list((found | {key(ONE): ONE}).values())
