"""What can be said of the atoms of a leaf: their signs, their order, and which branch an `if` takes."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.definedness import partial_operations
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, negate, substitute
from verify.prover.deductions.algebra import call, offset, rational, sub
from verify.prover.deductions.atoms import atoms_of
from verify.prover.deductions.frames import Facts, Reason
from verify.prover.deductions.induction import by_growing, induction_to
from verify.prover.deductions.instances import instances, places_in
from verify.prover.deductions.ranges import cite_on, live
from verify.prover.deductions.recursions import recursions
from verify.prover.deductions.relations import SIGNS
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import termwise, with_ends
from verify.support.terms import is_strict
from verify.syntax.arithmetic import operands


def branches(task: Task, atoms: Facts) -> Iterator[Expression]:
    for atom in atoms:
        if isinstance(atom, Apply) and atom.operator == "if" and isinstance(condition := atom.arguments[0], Relation):
            for holds in (True, False):
                if task.holds(condition if holds else negate(condition)):
                    yield from task.alone.take(rule.Branch(to_text(atom), holds)) or ()
                    break


def signs(task: Task, atoms: Facts) -> Iterator[Expression]:
    """A strict sign is sought only where a domain or the goal may need it."""
    operations = [each for term in (task.goal, *task.using) for each in _operations(term)]
    strict = isinstance(task.goal, Relation) and is_strict(task.goal)
    delicate = {key(atom) for term in (*operations, *[task.goal] * strict) for atom in atoms_of(term)}
    for binder in live(task, atoms, "sum", "E", "prod", "max", "min"):
        if len(binder.ends) != 1 or task.frame.knows(Apply("finite", (binder,))):
            work = partial(_signs, task.alone, binder, key(binder) in delicate)
            yield from task.frame.search.once(_family_of(task, binder), work)


def _family_of(task: Task, binder: Binder) -> str:
    """The same for all its ends and fixed indices. Work on its terms fixes a new index, and may meet it again there."""
    fixed = {name: Variable("#") for name in task.frame.fixed}
    return key(substitute(with_ends(binder, 0, 0), fixed))


def _operations(term: Expression) -> Iterator[Expression]:
    for each in operands(term, "defined") or [term]:
        for operation in partial_operations(each):
            is_root = operation.operator == "sqrt" or (rational(operation.arguments[-1]) or 0) > 0
            if operation.operator == "div" or is_root:
                yield from _operations(operation.arguments[0])
            yield from operation.arguments[-1:] if operation.operator == "div" else [] if is_root else [operation]


def _signs(task: Task, binder: Binder, strict: bool) -> Iterator[Expression]:
    for sign in SIGNS if strict and task.frame.samples.values(binder).all() else SIGNS[1::2]:
        if not task.frame.refutes(claim := Relation(binder, sign, ZERO)) and (facts := _sign(task, binder, claim)):
            yield from facts
            break
    for sign in SIGNS[1::2] if binder.operator == "prod" else ():
        if not task.frame.refutes(claim := Relation(binder, sign, ONE)):
            yield from by_growing(task, binder, claim) or ()


def _sign(task: Task, binder: Binder, claim: Relation) -> list[Expression] | None:
    if binder.operator in ("max", "min"):
        return task.show(claim, lambda inner: inner.naming(binder))
    if binder.operator == "prod":
        return by_growing(task, binder, claim)
    facts = termwise(task, binder, claim.sign, ZERO)
    needs_one_term = not facts and claim.sign == ">" and len(binder.ends) == 2
    if needs_one_term and task.holds(Relation(body_at(binder, binder.ends[0]), ">", ZERO)):
        first = cite_on(task, "sum-term", binder, m=binder.ends[0])
        return first + (termwise(task, binder, ">=", ZERO) or []) if first else None
    return facts


def extremes(task: Task, atoms: Facts) -> Iterator[Expression]:
    """A maximum is at least each term that the leaf mentions, and is related to maxima over other ranges."""
    present = live(task, atoms, "max", "min")
    for extreme in present:
        yield from instances(task, atoms, of=task.alone.take(rule.Extremum(to_text(extreme))) or ())
        yield from task.frame.search.once(_family_of(task, extreme), partial(_among, task.alone, extreme, present))


def _among(task: Task, extreme: Binder, present: list[Binder]) -> Iterator[Expression]:
    low, high = extreme.ends
    claims = [Relation(extreme, "==", body_at(extreme, low))] if offset(high, low) == 0 else []
    for other in present:
        if other is not extreme and key(with_ends(other, low, high)) == key(extreme):
            claims.append(Relation(extreme, "<=" if extreme.operator == "max" else ">=", other))
    for claim in claims:
        yield from task.show(claim, lambda inner: inner.naming(extreme)) or ()
    if key(shorter := with_ends(extreme, low, sub(high, 1))) in map(key, present):
        yield from _last_or_earlier(task, extreme, shorter)


def _last_or_earlier(task: Task, extreme: Binder, shorter: Binder) -> list[Expression]:
    def by_cases(inner: Task) -> Reason | None:
        return inner.split(Relation(Variable(inner.frame.names[0]), "<", extreme.ends[1]))

    both = call("max" if extreme.operator == "max" else "min", shorter, body_at(extreme, extreme.ends[1]))
    claim = Relation(extreme, "<=" if extreme.operator == "max" else ">=", both)
    return task.show(claim, lambda inner: inner.naming(extreme, by_cases)) or []


def terms_of_sums(task: Task, atoms: Facts) -> Iterator[Expression]:
    """A sum with no negative terms is at least each term that the leaf mentions."""
    known = set(map(key, atoms))
    for binder in live(task, atoms, "sum"):
        if len(binder.ends) == 2 and not task.frame.refutes(Relation(binder, ">=", ZERO)):
            for place in places_in(binder, atoms):
                if all(key(atom) in known for atom in atoms_of(body_at(binder, place))):
                    work = partial(cite_on, task, "sum-term", binder, m=place)
                    yield from task.frame.search.once(terms_of_sums, work)


def orders(task: Task, atoms: Facts) -> Iterator[Expression]:
    """Two entries of a family are equal if their indices are, and in order if the family is monotone."""
    for one, other in combinations([x for x in atoms if isinstance(x, Entry)], 2):
        pairs = zip(one.indices, other.indices, strict=False)
        differing = [(position, a, b) for position, (a, b) in enumerate(pairs) if key(a) != key(b)]
        if one.name != other.name or len(differing) != 1 or offset(*differing[0][1:]) is not None:
            continue
        position = differing[0][0]
        ordered = [(x, y) for x, y in ((one, other), (other, one)) if _precedes(task, x, y, position)]
        if len(ordered) == 2:
            yield from task.alone.take(rule.Congruent(to_text(one), to_text(other))) or ()
        elif ordered and one.name in {each.family for each in recursions(task.frame)}:
            yield from task.frame.search.once(orders, partial(_monotone, task.alone, *ordered[0], position))


def _precedes(task: Task, one: Entry, other: Entry, position: int) -> bool:
    claim = Relation(one.indices[position], "<=", other.indices[position])
    return not task.frame.refutes(claim) and task.holds(claim)


def _monotone(task: Task, early: Entry, late: Entry, position: int) -> list[Expression]:
    index = task.frame.fresh("n")
    moving = Entry(late.name, (*late.indices[:position], Variable(index), *late.indices[position + 1 :]))
    ends = early.indices[position], late.indices[position]
    for sign in ("<=", ">="):
        claim = Binder("all", index, ends, Relation(early, sign, moving))
        if not task.frame.refutes(Relation(early, sign, late)) and (facts := induction_to(task, claim)):
            return facts
    return []
