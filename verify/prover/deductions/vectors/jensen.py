"""Jensen's inequality and its kin for an unknown function: the linear part of its tangent at a mean sums to nothing."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import variables_of
from verify.prover.deductions.algebra import add, call, div, mul, sub
from verify.prover.deductions.atoms import atoms_of, put
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.closing import close_quickly
from verify.prover.deductions.collecting import expand, separate
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.tasks import Method, Task
from verify.prover.deductions.totals import termwise
from verify.prover.deductions.vectors.domains import Combination, Domain, as_sums, domains, weighted_sum
from verify.prover.deductions.vectors.exchanging import exchanged
from verify.prover.deductions.vectors.functions import has_functions, points
from verify.prover.deductions.vectors.linearising import from_terms
from verify.prover.deductions.vectors.relaxations import Relaxation, replacing
from verify.support.terms import coordinate, is_vector


def by_tangents(frame: Frame, excess: Expression, how: Method) -> Iterator[Method]:
    """Endings for a goal that is linear in a sum of values f(x), where it also has a value f(z) outside the sum."""
    for domain in domains(frame, excess) if has_functions(frame) else ():
        if len(tangent := domain.tangent(excess)) < len(domain.sums(excess)):
            continue
        summand, rest = domain.summand(tangent), add(*expand(sub(excess, weighted_sum(tangent))))
        for value in domain.entries(summand):
            match value, slope(summand, value):
                case Apply("call", (head, x)), weight if weight and not domain.varies(head):
                    for z in points(frame, [excess], "call").get(head, ()):
                        for linear in _linear_parts(domain, head, x, z, weight):
                            yield partial(
                                _ending, domain, [*tangent, (mul(-1), linear), _share(domain, weight, rest)], how
                            )


def _share(domain: Domain, weight: Expression, rest: Expression) -> tuple[Expression, Binder]:
    binder = domain.of(separate(weight, domain.varies)[1])
    return div(rest, domain.value_of(binder)), binder


def _linear_parts(
    domain: Domain, head: Expression, x: Expression, z: Expression, weight: Expression
) -> Iterator[Binder]:
    """The gradient at z, times the step to x from z or from the mean of x."""
    index = Variable(domain.frame.fresh("c"))
    at_x, at_z = coordinate(x, index), coordinate(z, index)
    mean = at_x
    for entry in domain.entries(at_x) if not domain.range.ends else ():
        mean = put(mean, entry, domain.of(entry))

    def total(origin: Expression, *gradient: Expression) -> Binder:
        body = mul(weight, *gradient, sub(at_x, origin))
        return domain.of(Binder("sum", index.name, x.ends, body) if is_vector(x) else body)

    # The samples have gradients only if the statement does.
    for origin in (each for each in (at_z, mean) if each != at_x):
        if not domain.frame.refutes(Relation(total(origin), "==", ZERO)):
            yield total(origin, call("grad", head, z, *[index] * is_vector(x)))
            return


def _ending(domain: Domain, combination: Combination, how: Method, task: Task) -> Reason | None:
    linear = combination[-2][1]
    if isinstance(inner := linear.body, Binder):
        vanishing = termwise(task, replace(inner, body=replace(linear, body=inner.body)), "==", ZERO, _by_linearity)
        vanishing = vanishing and [*vanishing, *(exchanged(task, linear, inner) or ())]
        facts = vanishing and task.show(Relation(linear, "==", ZERO), partial(close_quickly, facts=vanishing))
    else:
        facts = task.show(Relation(linear, "==", ZERO), _by_linearity)
    return from_terms(task.given(*facts), domain, combination, how) if facts else None


def _by_linearity(task: Task) -> Reason | None:
    facts: list[Expression] = []
    for domain in domains(task.frame, task.goal)[:1] if isinstance(task.goal, Relation) else ():
        binder = domain.sums(task.goal)[0]
        facts += (
            domain.termwise(task.at_depth(0), [(mul(-1), binder), *as_sums(domain, domain.body(binder))], "==") or ()
        )
    return close_quickly(task, facts)


def averages(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """Put for a function's value at a mean the mean of its values."""
    for value in atoms_of(excess):
        match value:
            case Apply("call", (head, z)):
                index = Variable(frame.fresh("c"))
                at_z = coordinate(z, index)
                for domain in domains(frame, at_z):
                    total = domain.sums(at_z)[0]
                    body, times = domain.body(total), slope(at_z, total)
                    for x in (each for each in domain.entries(body) if times and isinstance(each, Entry)):
                        point = replace(z, index=index.name, body=x) if is_vector(z) else x
                        mean = mul(times, domain.of(put(body, x, call("call", head, point))))  # type: ignore[arg-type]
                        if set(variables_of(mean)) <= frame.symbols.keys() and not domain.sums(excess):
                            yield replacing(excess, value, mean, partial(_compared, value, mean), 0.5)


def _compared(value: Expression, mean: Expression, task: Task) -> Facts | None:
    return task.alone.show(Relation(value, ">=" if task.frame.refutes(Relation(value, "<=", mean)) else "<=", mean))
