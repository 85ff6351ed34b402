"""Equations between the sums and products of a leaf: short ranges written out, last terms split off, and linearity."""

from collections.abc import Iterator
from itertools import permutations

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.definedness import integer_names
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import always_integer, body_at, variables_of
from verify.prover.deductions.algebra import Operand, call, div, mul, offset, sub
from verify.prover.deductions.atoms import atoms_of, mentions, on, replaced
from verify.prover.deductions.collecting import combined, linear_parts
from verify.prover.deductions.frames import Facts
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import ends_of, range_key, termwise, with_body, with_ends

MAX_WRITTEN_OUT = 6
_THEOREMS = {"sum": "sum", "prod": "product"}


def cite_on(task: Task, theorem: str, binder: Binder, **more: Operand) -> list[Expression]:
    """The facts of a theorem about the binder's terms `a[i]`, from `l` to `h`. There are none if it does not apply."""
    values: dict[str, Operand] = {f"a[{binder.index}]": binder.body, **ends_of(binder)}
    return task.cite(theorem, values | more) or []


def live(task: Task, atoms: Facts, *operators: str) -> list[Binder]:
    """The binders among the atoms that no equation in use eliminates."""
    gone = {key(fact.left) for fact in task.using if isinstance(fact, Relation) and fact.sign == "=="}
    return [x for x in atoms if isinstance(x, Binder) and x.operator in operators and key(x) not in gone]


def _finite(task: Task, atoms: Facts, *operators: str) -> list[Binder]:
    return [x for x in live(task, atoms, *operators) if len(x.ends) == 2]


def _body_key(binder: Binder) -> str:
    return key(with_ends(binder, 0, 0))


def written_out(task: Task, atoms: Facts) -> Iterator[Expression]:
    """Each sum or product that is short, or a few terms longer than another, loses a term."""
    present = [x for x in atoms if isinstance(x, Binder) and len(x.ends) == 2]
    for binder in _finite(task, atoms, "sum", "prod"):
        (low, high), stem = binder.ends, _THEOREMS[binder.operator]
        length = offset(high, low)
        if not all(always_integer(end, integer_names(task.frame.symbols)) for end in binder.ends):
            yield from task.cite("sum-ends", {f"a[{binder.index}]": binder.body, "x": low, "y": high}) or ()
        elif length is not None and length < MAX_WRITTEN_OUT:
            yield from cite_on(task, f"{stem}-{'empty' if length < 0 else 'last'}", binder)
        elif side := next(filter(None, (_longer_side(binder, other) for other in present)), None):
            yield from cite_on(task, f"{stem}-{side}", binder)
        elif binder.operator == "sum" and not mentions(binder.body, binder.index):
            # The rule works out the sum whose body does not name the index.
            named = replace(binder, body=call("add", binder.body, call("mul", 0, Variable(binder.index))))
            yield from termwise(task, named, "==", binder) or ()
        elif _is_in_a_case(task) and task.holds(Relation(high, "<", low)):
            yield from cite_on(task, f"{stem}-empty", binder)


def _is_in_a_case(task: Task) -> bool:
    return any(frame.parent and not frame.names for frame in task.frame.chain)


def _longer_side(binder: Binder, other: Binder) -> str | None:
    before, after = offset(other.ends[0], binder.ends[0]), offset(binder.ends[1], other.ends[1])
    if other.operator != binder.operator or before is None or after is None:
        return None
    moving = set(variables_of(binder.ends[1])) & set(variables_of(binder.body)) - {binder.index}
    if _body_key(binder) != _body_key(other) and not (moving and before == 0):
        return None
    return "last" if 0 < after <= MAX_WRITTEN_OUT else "first" if 0 < before <= MAX_WRITTEN_OUT else None


def split_at_ends(task: Task, atoms: Facts) -> Iterator[Expression]:
    """A sum that reaches further than another with the same terms is that one and a rest."""
    done: set[Binder] = set()
    for binder, other in permutations(_finite(task, atoms, "sum"), 2):
        if _body_key(binder) == _body_key(other) and done.isdisjoint((binder, other)):
            starts, stops = (key(a) == key(b) for a, b in zip(binder.ends, other.ends, strict=True))
            middle = other.ends[1] if starts else sub(other.ends[0], 1)
            if starts != stops and (facts := cite_on(task, "sum-split", binder, m=middle)):
                done.add(binder)
                yield from facts


def linear_relations(task: Task, atoms: Facts) -> Iterator[Expression]:
    """Of sums over one range, a multiple of another is written so, and those with parts in common are expanded."""
    sums = _finite(task, atoms, "sum")
    index = task.frame.fresh("k", *sums)
    for common in dict.fromkeys(map(range_key, sums)):
        group = [each for each in sums if range_key(each) == common]
        if len(group) > 1:
            yield from _multiple(task, group, index) or _expansions(task, group, index)


def _multiple(task: Task, group: list[Binder], index: str) -> list[Expression]:
    for binder, other in permutations(reversed(group), 2):
        top, bottom = (body_at(each, Variable(index)) for each in (binder, other))
        ratio = div(_in_terms_of(top, bottom), bottom)
        if not mentions(ratio, index) and (facts := termwise(task, binder, "==", call("mul", ratio, other))):
            return facts
    return []


def _in_terms_of(term: Expression, other: Expression) -> Expression:
    """With each product that has one more factor than one in the other term written so."""
    for atom in atoms_of(term):
        if isinstance(atom, Binder) and atom.operator == "prod":
            shorter = with_ends(atom, atom.ends[0], sub(atom.ends[1], 1))
            if key(shorter) in map(key, atoms_of(other)):
                term = replaced(term, atom, mul(shorter, body_at(atom, atom.ends[1])))
    return term


def _expansions(task: Task, group: list[Binder], index: str) -> list[Expression]:
    expanded = {each: linear_parts(body_at(each, Variable(index)), on(index)) for each in group}
    facts: list[Expression] = []
    for binder, own in expanded.items():
        others = {key(part) for each in group if each is not binder for _, part in expanded[each] if part != ONE}
        if any(key(part) in others for _, part in own) and (len(own) > 1 or own[0][0] != ONE):
            combination = combined((times, with_body(binder, index, part)) for times, part in own)
            facts += termwise(task, binder, "==", combination) or ()
    return facts


def factorials(task: Task, atoms: Facts) -> Iterator[Expression]:
    """Binomials in factorials, and those in one another or as products."""
    calls = [x for x in atoms if isinstance(x, Apply) and x.operator in ("factorial", "binom")]
    for atom in calls:
        if atom.operator == "binom":
            n, k = atom.arguments
            yield from (
                task.cite("binomial", {"n": n, "k": k})
                or task.cite("binomial-outside", {"n": n, "k": k})
                or (task.cite("binomial-pascal", {"n": n, "k": k}) or ())[1:]
            )
        elif facts := task.cite("factorial", {"n": (n := atom.arguments[0])}):
            others = [ZERO, *(x.arguments[0] for x in calls if x.operator == "factorial" and x is not atom)]
            near = any((gap := offset(n, other)) is not None and abs(gap) < MAX_WRITTEN_OUT for other in others)
            yield from facts if near else facts[1:]
