"""What a sum with a known value, as on the simplex, says of its terms and of other sums with them as weights."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import body_at, for_all, joined, variables_of
from verify.prover.deductions.algebra import as_term, call, factors, rational
from verify.prover.deductions.atoms import has
from verify.prover.deductions.citing import cite
from verify.prover.deductions.closing import close_quickly
from verify.prover.deductions.frames import Facts, Reason
from verify.prover.deductions.instances import instances
from verify.prover.deductions.ranges import cite_on, live
from verify.prover.deductions.relations import nonnegative
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import ends_of, termwise
from verify.prover.deductions.vectors.domains import Domain
from verify.syntax.arithmetic import operands


def shares(task: Task, atoms: Facts) -> Iterator[Expression]:
    """What it finds is remembered at the outermost frame, so each thing is looked for once."""
    root = task.frame.search.root
    outside = task.within(root)

    def once(subject: Expression, find: Callable[[], list[Expression]]) -> list[Expression]:
        if not set(variables_of(subject)) <= root.symbols.keys():
            return []
        root.remember(facts := root.first_time((shares, subject), find) or [])
        return facts

    for equation in root.assumed:
        match equation:
            case Relation(Binder("sum", i, (_, _), Entry(name, (*_, Variable(last)))) as total, "==") if last == i:
                domain = Domain(root, total)
                for entry in (x for x in atoms if isinstance(x, Entry) and x.name == name):
                    yield from instances(task, atoms, of=once(total, partial(_within, outside, domain, equation)))
                    yield from once(entry, partial(_strictly_within, outside, domain, equation, entry.indices[-1]))
                for binder in filter(domain.has, live(task, atoms, "sum")):
                    if key(binder) != key(total) and key(domain.body(total)) in factors(domain.body(binder))[1]:
                        yield from once(binder, partial(_positive, outside, domain, equation, binder))


def _within(task: Task, domain: Domain, equation: Relation) -> list[Expression]:
    """Each term is at most the total."""
    total = equation.left
    assert isinstance(total, Binder)

    def as_a_term(inner: Task) -> Reason | None:
        return close_quickly(inner, [equation, *cite_on(inner, "sum-term", total, m=domain.index)])

    claim = for_all(domain.range, Relation(domain.body(total), "<=", equation.right))
    return task.show(claim, lambda inner: inner.fix(domain.name, as_a_term)) or []


def _strictly_within(task: Task, domain: Domain, equation: Relation, place: Expression) -> list[Expression]:
    """As the first or the last term is another one, and is positive."""
    total = equation.left
    assert isinstance(total, Binder)
    claim, is_last = Relation(body_at(total, place), "<", equation.right), Relation(place, ">", total.ends[0])

    def with_another(inner: Task) -> Reason | None:
        end = total.ends[0 if inner.holds(is_last) else 1]
        found = cite_on(inner, "sum-term", others_than(domain, total, place), m=end)
        return inner.close(equation, *found, *taken_apart(inner, domain, total, place))

    positive = for_all(domain.range, Relation(domain.body(total), ">", ZERO))
    if not task.frame.knows(positive) or task.frame.refutes(claim):
        return []
    return (
        task.show(claim, with_another if isinstance(place, Number) else lambda x: x.split(is_last, with_another)) or []
    )


def _positive(task: Task, domain: Domain, equation: Relation, binder: Binder) -> list[Expression]:
    """Were it not, each weight would vanish."""
    claim = Relation(binder, ">", ZERO)

    def by_weights(case: Task) -> Reason | None:
        if case.frame.knows(claim):
            return case.prove()
        vanishing(case, domain, binder)
        return close_quickly(case, [equation, *(termwise(case, equation.left, "<=", ZERO) or ())])

    if task.frame.refutes(claim) or not domain.suggests(nonnegative(domain.body(binder))):
        return []
    if task.frame.knows(for_all(domain.range, Relation(domain.body(domain.sums(equation)[0]), ">", ZERO))):
        return []
    return task.show(claim, lambda inner: inner.split(claim, by_weights)) or []


def vanishing(task: Task, domain: Domain, binder: Binder) -> None:
    """Remember that each term is 0, where a sum with no negative terms is known not to be positive."""
    body = domain.body(binder)
    powers = list(factors(body)[1].values())
    root = powers[0][0] if len(powers) == 1 and (rational(powers[0][1]) or 1) > 0 else body
    root = next(iter(operands(root, "abs")), root)
    for term in dict.fromkeys((body, root)):
        task.frame.remember(task.at_depth(0).show(for_all(domain.range, Relation(term, "==", ZERO))) or ())


def others_than(domain: Domain, binder: Binder, place: Expression) -> Binder:
    return domain.of(call("if", Relation(domain.index, "!=", place), domain.body(binder), 0))


def taken_apart(task: Task, domain: Domain, binder: Binder, place: Expression) -> list[Expression]:
    """That a sum is its term at one place, and the others."""
    single = domain.of(call("if", Relation(domain.index, "==", place), domain.body(binder), 0))
    found = termwise(task.at_depth(0), binder, "==", joined("add", [others_than(domain, binder, place), single]))
    return (found or []) + cite_on(task, "sum-pick", binder, m=place)


def squares(task: Task, atoms: Facts) -> Iterator[Expression]:
    """A squared norm is not negative, which is no longer plain once it is multiplied out.

    A second moment is also at least the square of a mean that a condition bounds.
    """
    for binder in live(task, atoms, "sum", "E"):
        scale, powers = factors(binder.body)
        if len(binder.ends) != 1 and scale > 0 and [times for _, times in powers.values()] == [as_term(2)]:
            yield from termwise(task, binder, ">=", ZERO) or ()
            mean = replace(binder, body=next(iter(powers.values()))[0])
            if not binder.ends and any(has(fact, mean) for fact in task.frame.relations if fact.sign != "=="):
                larger = call("add", binder, call("mul", call("pow", mean, 2), replace(binder, body=ONE)))
                yield from termwise(task, call("mul", 2, mean, mean), "<=", larger) or ()


def cauchy_schwarz(task: Task, domain: Domain, bodies: dict[str, Expression]) -> list[Expression]:
    values = {f"{name}[{domain.name}]": body for name, body in bodies.items()}
    return cite(task, "cauchy-schwarz", values | ends_of(domain.range)) or []
