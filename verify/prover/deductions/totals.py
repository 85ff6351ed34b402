"""A goal as a bound on a linear combination of sums over one range."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Sign, Variable
from verify.maths.walking import body_at, joined, range_at
from verify.prover.deductions.algebra import Operand, add, as_term, call, mul, sub, tidy
from verify.prover.deductions.atoms import atoms_of, binders, replaced
from verify.prover.deductions.collecting import linear_parts
from verify.prover.deductions.relations import slack
from verify.prover.deductions.tasks import Method, Task


@dataclass(frozen=True)
class Total:
    parts: tuple[tuple[Expression, Binder], ...]
    """Sums or expectations, each after its coefficient."""
    bound: Expression | None = None
    """What the goal says that their total is at most, if it says so."""

    @property
    def binder(self) -> Binder:
        return self.parts[0][1]

    @property
    def term(self) -> Expression:
        """In the form that the termwise rule takes."""
        return joined("add", [each if times == ONE else Apply("mul", (times, each)) for times, each in self.parts])

    def summand(self, place: Expression) -> Expression:
        return add(*(mul(times, body_at(each, place)) for times, each in self.parts))

    def over(self, *ends: Operand) -> "Total":
        return Total(tuple((times, with_ends(each, *ends)) for times, each in self.parts))

    def goal_with(self, goal: Expression, limit: Expression) -> Expression:
        """What is left of the goal once the total is at most the limit."""
        assert isinstance(goal, Relation)
        if self.bound:
            return Relation(limit, "<" if len(goal.sign) == 1 else "<=", self.bound)
        return replaced(goal, self.binder, limit if self.parts[0][0] == ONE else Apply("neg", (limit,)))


def with_ends(binder: Binder, *ends: Operand) -> Binder:
    return replace(binder, ends=tuple(tidy(as_term(end)) for end in ends))


def with_body(binder: Binder, index: str, body: Expression) -> Binder:
    """Over the same range."""
    where = tuple(range_at(binder, Variable(index))[len(binder.ends) :])
    return Binder(binder.operator, index, binder.ends, body, where)


def ends_of(binder: Binder) -> dict[str, Expression]:
    """By the names that they have in theorems."""
    return dict(zip("lh", binder.ends, strict=False))


def count_of(binder: Binder) -> Expression:
    """What it gives for the body 1."""
    return add(sub(binder.ends[1], binder.ends[0]), 1) if binder.ends else ONE


def range_key(binder: Binder) -> str:
    return key(replace(binder, body=ZERO))


def totals(goal: Expression) -> Iterator[Total]:
    """For each range, the sums in which the relation is linear. The others are left in the bound."""
    if not isinstance(goal, Relation) or goal.sign == "!=":
        return
    sums = binders(slack(goal), "sum", "E")
    for common in dict.fromkeys(map(range_key, sums)):
        group = {key(each) for each in sums if range_key(each) == common}
        found = linear_parts(slack(goal), lambda term: any(key(x) in group for x in atoms_of(term)))  # noqa: B023
        linear = tuple((mul(-1, times), part) for times, part in found if isinstance(part, Binder))
        if linear:
            yield Total(linear, add(*(mul(times, part) for times, part in found if not isinstance(part, Binder))))


def views(task: Task) -> Iterator[Total]:
    """The totals of an inequality's sums, and then each sum alone, with the sign that makes the goal harder."""
    goal = task.goal
    if not isinstance(goal, Relation) or goal.sign in ("==", "!="):
        return
    linear = [total for total in totals(goal) if total.binder.operator == "sum"]
    yield from (total for total in linear if not is_carried(task, total))
    for binder in binders(slack(goal), "sum"):
        seen = any(len(each.parts) == 1 and key(each.binder) == key(binder) for each in linear)
        if not seen and not is_carried(task, Total(((ONE, binder),))) and (side := direction(task, binder)):
            yield Total(((as_term(-side), binder),))


def is_carried(task: Task, total: Total) -> bool:
    """Whether an induction's hypothesis has this sum, with a term less. Bounding it afresh would go in a circle."""
    ends = total.binder.ends
    shorter = len(ends) == 2 and key(with_ends(total.binder, ends[0], sub(ends[1], 1)))
    return any(key(atom) == shorter for fact in task.using if fact in task.frame.assumed for atom in atoms_of(fact))


def direction(task: Task, atom: Expression) -> int:
    """1 if the goal looks easier when the atom is larger, -1 if harder, and otherwise 0."""
    if not isinstance(task.goal, Relation) or task.goal.sign in ("==", "!="):
        return 0
    room, values = slack(task.goal), task.frame.samples.values
    change = values(replaced(room, atom, add(atom, mul(Fraction(1, 100), call("abs", atom))))) - values(room)
    noise = 1e-12 * (abs(values(task.goal.left)) + abs(values(task.goal.right)))
    return int((change > noise).any()) - int((change < -noise).any())


def termwise(
    task: Task, left: Expression, sign: Sign, right: Expression, how: Method | None = None
) -> list[Expression] | None:
    """The fact that two linear combinations over one range are so related, from their terms."""
    claim = Relation(left, sign, right)
    return task.alone.take(rule.Termwise(to_text(claim), task.frame.fresh("t")), how)
