"""Brings a sum or an expectation that stands inside others, times any factors, to the outside."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Expression, Relation, Variable
from verify.maths.walking import body_at, fresh_name, parts, variables_of
from verify.prover.deductions.algebra import Operand, call, div
from verify.prover.deductions.atoms import atoms_of, binders, has, put
from verify.prover.deductions.closing import close_quickly
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import range_key, termwise
from verify.prover.deductions.vectors.relaxations import Relaxation


def exchanges(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """For each inner range, in all the goal's sums at once."""
    outers = [each for each in binders(excess, "sum", "E") if _is_plain(each)]
    inners = [x for outer in outers for x in parts(outer.body) if isinstance(x, Binder) and _is_plain(x)]
    for inner in {range_key(x): x for x in inners if set(variables_of(*x.ends)) <= frame.symbols.keys()}.values():
        index = fresh_name("k", {*frame.symbols, *(x.index for x in parts(excess) if isinstance(x, Binder))})
        common, changed, moved = replace(inner, index=index, body=ZERO), excess, list[Binder]()
        for outer in outers:
            if range_key(outer) != range_key(common) and (body := _lifted(outer, common)) is not None:
                changed, moved = put(changed, outer, replace(common, body=body)), [*moved, outer]
        if moved:
            yield Relaxation(changed, partial(_all_lifted, moved, common), 0.5, same=True)


def _is_plain(binder: Binder) -> bool:
    return binder.operator in ("sum", "E") and len(binder.ends) != 1 and not binder.where


def _factor(term: Expression, common: Binder) -> tuple[Expression, Binder] | None:
    """The one factor that has the range in it, after the others."""
    own = [
        x for x in atoms_of(term) if any(isinstance(y, Binder) and range_key(y) == range_key(common) for y in parts(x))
    ]
    if len(own) != 1 or not (isinstance(own[0], Binder) and _is_plain(own[0])) or has(div(term, own[0]), own[0]):
        return None
    return div(term, own[0]), own[0]


def _lifted(term: Expression, common: Binder) -> Expression | None:
    """The body whose sum over the range is the term."""
    if not (found := _factor(term, common)):
        return None
    times, binder = found
    if range_key(binder) == range_key(common):
        body: Expression | None = body_at(binder, Variable(common.index))
    else:
        body = (inner := _lifted(binder.body, common)) and replace(binder, body=inner)
    return body and (body if times == ONE else call("mul", times, body))


def _all_lifted(outers: list[Binder], common: Binder, task: Task) -> Facts | None:
    found = [_equations(task.alone.at_depth(0), outer, common) for outer in outers]
    return [fact for facts in found for fact in facts] if all(found) else None


def _equations(task: Task, term: Expression, common: Binder) -> list[Expression]:
    """Together they give the term as a sum over the range."""
    found, body = _factor(term, common), _lifted(term, common)
    if not found or body is None:
        return []
    (times, binder), facts = found, list[Expression]()
    whole = binder
    if range_key(binder) != range_key(common) and (inner := _lifted(binder.body, common)):
        nested, whole = (
            replace(binder, body=replace(common, body=inner)),
            replace(common, body=replace(binder, body=inner)),
        )

        def at_an_index(at: Task) -> Reason | None:
            if at.frame is task.frame:
                return at.prove()
            return close_quickly(at, _equations(at.alone, body_at(binder, Variable(at.frame.names[0])), common))

        # Each equation shows that an expectation on its left is finite.
        facts += [] if key(nested) == key(binder) else termwise(task, nested, "==", binder, at_an_index) or []
        facts += exchanged(task, *((whole, whole.body) if not common.ends else (nested, nested.body))) or []
    if times != ONE:
        facts += termwise(task, replace(common, body=body), "==", call("mul", times, whole)) or []
    return facts


def exchanged(task: Task, outer: Binder, inner: Expression) -> list[Expression] | None:
    """That an expectation or a sum of sums can be taken in the other order."""
    assert isinstance(inner, Binder)
    values: dict[str, Operand] = dict(zip("lhmn", outer.ends + inner.ends, strict=False))
    values[f"{'a' if outer.ends else 'X'}[{outer.index}, {inner.index}]"] = inner.body
    facts = task.alone.at_depth(0).cite("sum-exchange" if outer.ends else "sum-of-expectations", values)
    return facts and [fact for fact in facts if isinstance(fact, Relation)]
