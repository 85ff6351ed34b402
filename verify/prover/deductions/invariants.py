"""Signs and bounds that a recursion keeps, such as V[t] > 0. They are guessed from samples and proved by induction."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Entry, Expression, Relation, Sign, Variable
from verify.maths.walking import body_at, children, for_all, parts, substitute, variables_of
from verify.prover.deductions.algebra import add, atoms_of, mul, offset, sub, tidy
from verify.prover.deductions.closing import by_scalar_step
from verify.prover.deductions.induction import induction
from verify.prover.deductions.tasks import Effort, Frame, Reason, Task
from verify.prover.deductions.totals import with_ends


class Recursion(NamedTuple):
    """A condition that relates an entry to earlier ones of its family, or gives it a value."""

    time: Binder
    others: tuple[Binder, ...]
    """The condition's further ranges, such as that of a coordinate."""
    relation: Relation
    latest: Entry
    lead: int
    """How far the index of the latest entry is ahead of the time."""
    order: int
    """How far back the earliest entry lies."""

    @property
    def family(self) -> str:
        return self.latest.name

    def entry(self, place: Expression) -> Expression:
        return tidy(substitute(self.latest, {self.time.index: sub(place, self.lead)}))


def recursions(frame: Frame) -> list[Recursion]:
    return [each for fact in frame.search.root.assumed for each in _recursions(fact)]


@lru_cache(maxsize=1_000)
def _recursions(fact: Expression) -> list[Recursion]:
    ranges = []
    while isinstance(fact, Binder):
        ranges, fact = [*ranges, fact], fact.body
    found = []
    for time in ranges if isinstance(fact, Relation) else ():
        leads: dict[str, dict[int, Entry]] = {}
        for entry in (part for part in parts(fact) if isinstance(part, Entry)):
            for lead in (offset(index, Variable(time.index)) for index in entry.indices):
                if lead is not None:
                    leads.setdefault(entry.name, {}).setdefault(lead, entry)
        for own in leads.values():
            lead, others = max(own), tuple(each for each in ranges if each is not time)
            assert isinstance(fact, Relation)
            is_free = set(variables_of(own[lead])) <= set(variables_of(fact))
            if (
                time.ends
                and not time.where
                and is_free
                and (len(own) > 1 or (fact.sign, fact.left) == ("==", own[lead]))
            ):
                found.append(Recursion(time, others, fact, own[lead], lead, lead - min(own)))
    return found


def by_invariants(task: Task) -> Reason | None:
    """Try the scalar step again, if something new is found about the goal's families."""
    if not task.effort.seconds or isinstance(task.goal, Binder):
        return None
    families = {part.name for part in parts(task.goal, *task.using) if isinstance(part, Entry)}
    root, thorough = task.frame.search.root, task.effort.thorough
    known = len(root.remembered)
    at_root = Task(root, task.goal, Effort(int(thorough), 0.1 if thorough else 0.05))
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
    signs: tuple[Sign, ...] = (">", ">=", "<", "<=")
    yield [Relation(entry, sign, ZERO) for sign in signs]
    if thorough:
        yield [Relation(entry, sign, recursion.entry(first)) for sign in signs[1::2]]
        limits = _limits(task.frame)
        yield [Relation(entry, "<=", limit) for limit in limits]
        yield [Relation(entry, ">=", limit) for limit in (*limits, *(mul(-1, each) for each in limits))]


def _limits(frame: Frame) -> list[Expression]:
    """The sides of conditions that bound some entry."""
    found: dict[str, Expression] = {}
    for fact in frame.search.root.assumed:
        while isinstance(fact, Binder):
            fact = fact.body
        for side in children(fact) if isinstance(fact, Relation) and atoms_of(fact) else ():
            if not atoms_of(side) and side != ZERO and set(variables_of(side)) <= frame.symbols.keys():
                found[key(side)] = side
    return list((found | {key(ONE): ONE}).values())
