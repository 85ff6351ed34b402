"""Jensen's inequality for an unknown function: its tangents at a point that the goal names, summed."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import body_at, map_children
from verify.prover.deductions.algebra import add, call, linear_parts, mul, simplify, sub
from verify.prover.deductions.tasks import Facts, Frame, Task
from verify.prover.deductions.totals import termwise
from verify.prover.deductions.vectors.expectations import exchanged
from verify.prover.deductions.vectors.functions import has_functions, is_vector, points
from verify.prover.deductions.vectors.relaxations import Relaxation
from verify.prover.deductions.vectors.solving import put, slope
from verify.prover.deductions.vectors.spans import Combination, Span, nonnegative, spans


def tangents(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """Put for f(x) in a sum its tangent at z, where the linear part sums to nothing or to what the goal has."""
    for span in spans(frame, excess) if has_functions(frame) else ():
        for binder in span.sums(excess):
            body = span.body(binder)
            for value in span.entries(body):
                if not (isinstance(value, Apply) and value.operator == "call" and len(value.arguments) == 2):
                    continue
                (head, x), weight = value.arguments, slope(body, value)
                for z in points(frame, [excess], "call").get(head, ()) if weight and not span.varies(head) else ():
                    assert weight
                    linear = span.of(_linear_part(frame, head, x, z, weight))
                    if not frame.refutes(Relation(_without_gradient(linear), "==", ZERO)):
                        flat = [
                            (a, span.of(b))
                            for a, b in linear_parts(put(body, value, call("call", head, z)), span.varies)
                        ]
                        bound = add(*(mul(times, span.value_of(each)) for times, each in flat))
                        facts = partial(
                            _derived,
                            span,
                            linear,
                            [(ONE, binder), (mul(-1), linear), *((mul(-1, a), b) for a, b in flat)],
                        )
                        yield Relaxation(simplify(put(excess, binder, bound)), facts, 0.5)


def _linear_part(frame: Frame, head: Expression, x: Expression, z: Expression, weight: Expression) -> Expression:
    if not (isinstance(x, Binder) and isinstance(z, Binder) and is_vector(x)):
        return mul(weight, call("grad", head, z), sub(x, z))
    index = Variable(frame.fresh("c"))
    step = sub(body_at(x, index), body_at(z, index))
    return Binder("sum", index.name, x.ends, mul(weight, call("grad", head, z, index), step))


def _without_gradient(term: Expression) -> Expression:
    """The samples have gradients only if the statement does."""
    return ONE if isinstance(term, Apply) and term.operator == "grad" else map_children(_without_gradient, term)


def _derived(span: Span, linear: Binder, gap: Combination, task: Task) -> Facts | None:
    is_above = not span.frame.refutes(nonnegative(add(*(mul(*each) for each in gap if each[1] != linear))))
    facts = span.termwise(task, gap, ">=" if is_above else "<=")
    if not facts or not isinstance(inner := linear.body, Binder):
        return facts and (vanishing := task.alone.show(Relation(linear, "==", ZERO))) and facts + vanishing
    turned = exchanged(task, linear, inner)
    by_coordinates = replace(inner, body=replace(linear, body=inner.body))
    vanishing = termwise(task, by_coordinates, "==", ZERO)
    return turned and vanishing and facts + turned + vanishing
