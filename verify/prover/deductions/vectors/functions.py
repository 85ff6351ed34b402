"""What the properties of unknown functions and convex sets say at the points that a goal names."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations, product
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.checker.deductions.rules import theorem
from verify.maths.operators import PROPERTIES
from verify.maths.terms import Apply, Binder, Entry, Expression, Lambda, Relation, Variable
from verify.maths.walking import body_at, conjuncts, parts, substitute, variables_of
from verify.prover.deductions.algebra import Operand, add, as_term, call, div, mul, sub
from verify.prover.deductions.atoms import atoms_of, mentions
from verify.prover.deductions.closing import close_quickly
from verify.prover.deductions.collecting import distinct
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.instances import instance
from verify.prover.deductions.relations import nonnegative
from verify.prover.deductions.tasks import Task, only_for
from verify.support.terms import coordinate, is_vector

MAX_POINTS = 5
_THEOREMS = {
    ("strongly_convex",): ("strongly-convex",),
    ("convex",): ("convex",),
    ("concave",): ("concave",),
    ("convex", "smooth"): ("convex-smooth",),
    ("smooth",): ("smooth", "smooth-gradient"),
    ("lipschitz",): ("lipschitz",),
}
_CONSTANTS = {"strongly_convex": "mu", "smooth": "L", "lipschitz": "L"}


class Hypothesis(NamedTuple):
    """A relation that is derived only if it turns out to be needed."""

    relation: Relation
    derive: Callable[[Task], object] = lambda _: None


def has_functions(frame: Frame) -> bool:
    return any(symbol.kind in ("function", "set") for symbol in frame.symbols.values())


def local_facts(task: Task) -> list[Expression]:
    """The frame's facts, with the general ones at the times and outcomes that the goal mentions."""
    frame = task.frame
    entries = [part for part in parts(task.goal) if isinstance(part, Entry)]
    places = distinct(x for entry in entries for x in entry.indices if _is_in_scope(frame, x))
    places += [sub(x, 1) for x in places if isinstance(x, Apply) and x.operator == "add"]
    entries += _behind(frame, entries, places)
    found = list(task.using)
    for fact in frame.given:
        found.append(fact)
        for place in distinct(places) if isinstance(fact, Binder) and not is_about_coordinates(frame, fact) else ():
            assert isinstance(fact, Binder)
            is_outcome = isinstance(place, Variable) and frame.symbols[place.name].kind == "real"
            if is_outcome != bool(fact.ends) and not _defines_another(body_at(fact, place), entries):
                found += filter(None, [instance(task.aside, fact, place)])
    return found


def _behind(frame: Frame, entries: Sequence[Entry], places: Facts) -> list[Entry]:
    """The entries of other families in the recursions for these, such as a point before it is projected."""
    facts = (body_at(fact, place) for fact in frame.given if isinstance(fact, Binder) for place in places)
    wanted = [fact for fact in facts if _defines_another(fact, []) and not _defines_another(fact, entries)]
    return [x for x in parts(*wanted) if isinstance(x, Entry) and all(x.name != each.name for each in entries)]


def _defines_another(fact: Expression, entries: Sequence[Entry]) -> bool:
    """Whether it is a recursion for a point that the goal does not mention."""
    match fact.body if isinstance(fact, Binder) else fact:
        case Relation(Entry(name, (time, *_)), "=="):
            return all((x.name, key(x.indices[0])) != (name, key(time)) for x in entries)
    return False


def is_about_coordinates(frame: Frame, fact: Binder) -> bool:
    sizes = {key(size) for symbol in frame.symbols.values() for size in symbol.shape}
    return isinstance(fact.body, Relation) and len(fact.ends) == 2 and key(fact.ends[1]) in sizes


def _is_in_scope(frame: Frame, term: Expression) -> bool:
    return set(variables_of(term)) <= frame.symbols.keys()


def points(frame: Frame, terms: Facts, *operators: str) -> dict[Expression, list[Expression]]:
    """For each function or set, the points at which these operators apply it."""
    found: dict[Expression, list[Expression]] = {}
    for part in parts(*terms):
        if isinstance(part, Apply) and part.operator in operators:
            head, point, *rest = part.arguments
            if _is_in_scope(frame, head) and _is_in_scope(frame, point) and not (rest and part.operator == "call"):
                found.setdefault(head, []).append(point)
    return {head: distinct(own)[:MAX_POINTS] for head, own in found.items()}


def properties(task: Task, facts: Facts, head: Expression) -> dict[str, Sequence[Expression]]:
    """With their constants."""
    stated = [x for x in facts if isinstance(x, Apply) and x.operator in PROPERTIES]
    found: dict[str, Sequence[Expression]] = {
        x.operator: x.arguments[1:] for x in stated if key(x.arguments[0]) == key(head)
    }
    for name in ("smooth", "lipschitz"):
        for constant in (x for x in found.get(name, ()) if not task.holds(nonnegative(x))):
            signs = task.aside.cite(f"{name}-on-line", {"f": head, "L": constant, "x": 0, "y": 0}) or ()
            task.frame.remember(signs[-1:])
    for mu in found.get("strongly_convex", ()) if "smooth" in found else ():
        if task.aside.cite("convex-if-strongly", {"f": head, "mu": mu}):
            found["convex"] = ()
    return found


def interpolations(task: Task, facts: Facts) -> Iterator[Hypothesis]:
    """Between each two points of a function, and between each projection and each point of its set."""
    terms = [task.goal, *(fact for fact in facts if not isinstance(fact, Binder) or isinstance(fact.body, Relation))]
    for head, own in points(task.frame, terms, "call", "grad").items():
        known = properties(task, facts, head)
        for needs, names in _THEOREMS.items():
            if set(needs) <= known.keys():
                constants = {_CONSTANTS[name]: value for name in needs for value in known[name]}
                for x, y in list(permutations(own, 2)) or [(own[0], own[0])]:
                    for name in names:
                        yield from _cited(task, name, {"f": head, **constants}, x=x, y=y)
        for name in sorted(known.keys() & {"convex", "concave"}):
            yield from _chords(task, name, head, own)
        for name in sorted(known.keys() & {"increasing", "decreasing"}):
            for x, y in (
                each for each in product(own, own) if not task.frame.refutes(Relation(each[0], "<=", each[1]))
            ):
                yield from _cited_as(task, name, {"f": head, "x": x, "y": y})
    for region, own in points(task.frame, terms, "proj").items():
        members = [
            x.arguments[0] for x in facts if isinstance(x, Apply) and x.operator == "in" and x.arguments[1] == region
        ]
        for x in own:
            task.aside.cite(*_citation("projection", {"K": region}, x=x))
        for x in own:
            for y in (*members, *(_projected(region, other) for other in own if other is not x)):
                yield from _cited(task, "projection-angle", {"K": region}, x=x, y=y)


def _chords(task: Task, name: str, head: Expression, own: Facts) -> Iterator[Hypothesis]:
    """The tangents at a point between two others compare it with their chord."""

    def derive(claim: Relation, a: Expression, b: Expression, c: Expression, inner: Task) -> object:
        if is_vector(b):
            return inner.frame.search.once(_chords, lambda: inner.alone.show(claim))
        tangents = [x for y in (a, c) for x in inner.aside.cite(*_citation(name, {"f": head}, x=b, y=y)) or ()]
        return inner.alone.at_depth(0).show(claim, partial(close_quickly, facts=tangents))

    for a, b, c in permutations(own, 3) if _chords not in task.frame.search.under_way else ():
        low, middle, high = (call("call", head, each) for each in (a, b, c))
        first, between, last = (coordinate(each, Variable("#")) for each in (a, b, c))
        share = factored(div(sub(last, between), sub(last, first)))
        is_weight = not mentions(share, "#") and not task.frame.refutes(nonnegative(mul(share, sub(1, share))))
        if not is_vector(b) and not any(task.frame.refutes(Relation(x, "<=", y)) for x, y in ((a, b), (b, c))):
            chord, middle = add(mul(sub(c, b), low), mul(sub(b, a), high)), mul(sub(c, a), middle)
        elif is_weight and key(a) < key(c):
            chord = add(mul(share, low), mul(sub(1, share), high))
        else:
            continue
        claim = Relation(chord, ">=" if name == "convex" else "<=", middle)
        yield Hypothesis(claim, partial(derive, claim, a, b, c))


def _projected(region: Expression, point: Expression) -> Expression:
    if not is_vector(point):
        return call("proj", region, point)
    return Binder("vector", point.index, point.ends, call("proj", region, point, Variable(point.index)))


def _citation(name: str, values: dict[str, Expression], **at: Expression) -> tuple[str, dict[str, Operand]]:
    heads: dict[str, Operand] = dict(values)
    for letter, point in at.items():
        if is_vector(point):
            heads |= {f"{letter}[{point.index}]": point.body, "d": point.ends[1]}
        else:
            heads[letter] = point
    return name if "d" in heads else f"{name}-on-line", heads


def _cited(task: Task, name: str, values: dict[str, Expression], **at: Expression) -> Iterator[Hypothesis]:
    return _cited_as(task, *_citation(name, values, **at))


def _cited_as(task: Task, name: str, heads: dict[str, Operand]) -> Iterator[Hypothesis]:
    given = {h.partition("[")[0]: Lambda((h[2:-1],), as_term(x)) if "[" in h else as_term(x) for h, x in heads.items()}
    for goal in theorem(task.frame.scope, name).goals:
        for relation in conjuncts(substitute(goal, given)):
            if isinstance(relation, Relation) and atoms_of(relation):
                yield Hypothesis(relation, lambda inner: inner.aside.cite(name, heads))


@only_for()
def by_monotonicity(task: Task) -> Reason | None:
    """Compare the values of a monotone function at each two points, by cases if their order is not known."""
    if not has_functions(task.frame):
        return None
    facts, found = local_facts(task), list[Expression]()
    stated = [fact for fact in facts if isinstance(fact, Relation)]
    unordered = []
    for head, own in points(task.frame, [task.goal, *stated], "call", "grad").items():
        for name in properties(task, facts, head).keys() & {"increasing", "decreasing"}:
            for x, y in list(permutations(own, 2)) or [(own[0], own[0])]:
                found += task.aside.cite(name, {"f": head, "x": x, "y": y}) or ()
                if not task.holds(Relation(x, "<=", y)) and not task.holds(Relation(y, "<=", x)):
                    unordered.append(Relation(x, "<=", y))
    if found and (reason := task.close(*found)):
        return reason
    return task.split(unordered[0], by_monotonicity) if 0 < len(unordered) <= 6 else None
