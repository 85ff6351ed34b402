"""Facts about all values of an index, at the places that a goal mentions."""

from collections.abc import Iterator
from functools import lru_cache

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, children, parts, range_at, variables_of
from verify.prover.deductions.algebra import div, rational, sub, tidy
from verify.prover.deductions.atoms import atoms_of, mentions
from verify.prover.deductions.collecting import line
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.tasks import Task

MAX_UNROLLED = 6

Places = tuple[Expression, ...]


def instance(task: Task, fact: Expression, *places: Expression) -> Expression | None:
    """A known fact at these values of its outer indices, if they are in its ranges."""
    for place in places:
        found = task.at_depth(0).alone.take(rule.Instance(to_text(fact), to_text(place)))
        if not found:
            return None
        fact = found[0]
    return fact


def instances(task: Task, atoms: Facts, wider: bool = False, of: Facts | None = None) -> Iterator[Expression]:
    """Those that bring in no new atom, link two entries of a family, or define one. If `wider`, all that share one.

    They are of the frame's general facts, unless others are given.
    """
    for fact, places in _matches(task, task.frame.given if of is None else of, atoms, wider):
        if found := instance(task, fact, *places):
            yield found


def relations_near(frame: Frame, atoms: Facts) -> Iterator[Relation]:
    """Instances that mention one of the atoms. They are not derived, and may lie outside their ranges."""
    entries, known = tuple(each for atom in atoms for each in _entries(atom)), set(map(key, atoms))
    for fact in frame.given:
        for _, body in _bodies(fact, entries, ()) if isinstance(fact, Binder) else ():
            if isinstance(body, Relation) and not known.isdisjoint(map(key, parts(body))):
                yield body


def undecided_guards(task: Task, atoms: Facts) -> Iterator[Expression]:
    for fact, places in _matches(task, task.frame.given, atoms, wider=False):
        for place in places:
            assert isinstance(fact, Binder)
            yield from range_at(fact, place)[len(fact.ends) :]
            fact = body_at(fact, place)


def by_instance(task: Task) -> Reason | None:
    """The goal is what a general fact says at the indices that have been fixed."""
    frame, aim = task.frame, key(task.goal)

    def places_in_fact(fact: Expression, used: Places) -> Iterator[Places]:
        if key(fact) == aim and used:
            yield used
        elif isinstance(fact, Binder):
            for place in (x for x in frame.places_for(fact) if x not in used):
                yield from places_in_fact(body_at(fact, place), (*used, place))

    for fact in frame.given if frame.fixed and _families(task.goal) else ():
        for places in places_in_fact(fact, ()) if _families(fact) >= _families(task.goal) else ():
            if instance(task, fact, *places) and (reason := task.known()):
                return reason
    return None


@lru_cache(maxsize=10_000)
def _families(term: Expression) -> frozenset[str]:
    return frozenset(each.name for each in parts(term) if isinstance(each, Entry))


def _matches(task: Task, facts: Facts, atoms: Facts, wider: bool) -> Iterator[tuple[Expression, Places]]:
    known = {key(atom) for atom in atoms}
    entries = tuple(dict.fromkeys(each for atom in atoms for each in _entries(atom)))
    indices = tuple(Variable(name) for name in task.frame.fixed)
    for fact in facts:
        if isinstance(fact, Binder):
            for places, body in _bodies(fact, entries, indices):
                if set(variables_of(*places)) <= task.frame.symbols.keys() and _is_wanted(body, known, wider):
                    yield fact, places


def _is_wanted(body: Expression, known: set[str], wider: bool) -> bool:
    own = {key(atom): atom for atom in atoms_of(body)}
    present = [atom for name, atom in own.items() if name in known]
    if not isinstance(body, Relation) or len(present) == len(own):
        return isinstance(body, Relation)
    families = [atom.name for atom in present if isinstance(atom, Entry)]
    absent = [atom for name, atom in own.items() if name not in known and isinstance(atom, Entry)]
    if len(set(families)) < len(families) and not any(atom.name in families for atom in absent):
        return True
    # A recursion is followed back from an entry near its start.
    numbered = [
        (x.name, rational(tidy(x.indices[0])), name in known) for name, x in own.items() if isinstance(x, Entry)
    ]
    latest = [(name, at) for name, at, is_known in numbered if is_known and at is not None and at <= MAX_UNROLLED]
    if any(x == name and before is not None and before < at for name, at in latest for x, before, _ in numbered):
        return True
    if body.sign == "==" and isinstance(body.left, Entry) and body.left in present:
        recursive = any(isinstance(x, Entry) and x.name == body.left.name for x in parts(body.right))
        return wider or not recursive
    return wider and bool(present)


@lru_cache(maxsize=10_000)
def _entries(term: Expression) -> tuple[Entry, ...]:
    """With the bound indices renamed, so that none is taken for a variable. An upper end counts as an entry too."""
    if isinstance(term, Binder):
        inside = (body_at(term, Variable("#")), *range_at(term, Variable("#")))
        ends = [Entry("#", (end,)) for end in term.ends[1:] if term.operator != "all"]
        return (*ends, *(each for part in inside for each in _entries(part)))
    below = (each for child in children(term) for each in _entries(child))
    return (term, *below) if isinstance(term, Entry) else tuple(below)


@lru_cache(maxsize=10_000)
def _bodies(fact: Expression, entries: tuple[Entry, ...], indices: Places) -> tuple[tuple[Places, Expression], ...]:
    if not (isinstance(fact, Binder) and fact.operator == "all"):
        return (((), fact),)
    places = _places(fact, entries)
    if not any(mentions(index, fact.index) for pattern in _entries(fact.body) for index in pattern.indices):
        places = [*indices, *fact.ends] if mentions(fact.body, fact.index) else list(fact.ends[:1])
    return tuple(
        ((place, *inner), body)
        for place in places
        for inner, body in _bodies(tidy(body_at(fact, place)), entries, indices)
    )


def places_in(binder: Binder, atoms: Facts) -> list[Expression]:
    """The values of its index at which its body has one of these entries."""
    return _places(binder, tuple(x for x in atoms if isinstance(x, Entry)))


def _places(binder: Binder, entries: tuple[Entry, ...]) -> list[Expression]:
    places = [
        div(sub(actual, shape[1]), shape[0])
        for pattern in _entries(binder.body)
        for entry in entries
        if entry.name == pattern.name
        for index, actual in zip(pattern.indices, entry.indices, strict=True)
        if (shape := line(index, binder.index)) and rational(shape[0]) in (1, -1)
    ]
    return list({key(place): place for place in places if not mentions(place, "#")}.values())
