"""Conditions in a given model, as statements about the few numbers that are left free."""

from collections.abc import Iterable
from typing import TypeVar, cast

from flint import fmpq

from verify.claims.models import Curve, Model
from verify.maths.models import ModelEvaluator
from verify.maths.operators import BINDERS
from verify.maths.reals import fraction
from verify.maths.terms import (
    ONE,
    ZERO,
    Apply,
    Binder,
    Entry,
    Expression,
    Number,
    Operator,
    Relation,
    Sequent,
    Symbol,
    Variable,
)
from verify.maths.values import Unknown
from verify.maths.walking import body_at, conjuncts, head_of, joined, map_children, variables_of
from verify.prover.deductions.algebra import add, as_term, call, mul, sub
from verify.support.terms import is_vector

T = TypeVar("T")


class InModel:
    """Terms about numbers alone: all but the free names have their values, and sums and functions are written out."""

    def __init__(self, sequent: Sequent, model: Model, free: list[str]) -> None:
        self.model, self.free, self.value = model, set(free), ModelEvaluator(sequent, model).value
        if model.mirror:
            raise Unknown

    def sequent(self, goals: Iterable[Expression], conditions: Iterable[Expression]) -> Sequent:
        claimed, given = ([y for x in each for y in conjuncts(self._term(x))] for each in (goals, conditions))
        return Sequent((*claimed,), (*given,), (), dict.fromkeys(variables_of(*claimed, *given), Symbol()))

    def _term(self, term: Expression) -> Expression:
        match term:
            case Variable(name) if name in self.free:
                return term
            case Entry(name, (index,)) if name in self.free:
                return Variable(f"{name}_{self.value(index)}")
            case Variable() | Entry():
                return self._number(term)
            case Binder("E", where=()):
                chances = enumerate(self.model.probabilities, 1)
                return add(*(mul(chance, self._term(body_at(term, as_term(w)))) for w, chance in chances))
            case Binder(operator, _, (_, _), _, ()) if each := self._each(term):
                return joined(cast(Operator, BINDERS[operator]), each)
            case Apply("call", (head, *points)):
                pairs = zip(self._of(self.model.functions, head), self._coordinates(points), strict=True)
                return add(*(_curve(curve, x, order=0) for curve, x in pairs))
            case Apply("grad", (head, point, *index)):
                place = int(self._number([*index, ONE][0]).value) - 1
                return _curve(self._of(self.model.functions, head)[place], self._coordinates([point])[place], order=1)
            case Apply("in", (point, region)):
                sides = zip(self._of(self.model.boxes, region), self._coordinates([point]), strict=True)
                gaps = (gap for (low, high), x in sides for gap in (sub(x, low), sub(high, x)))
                return Apply("and", tuple(Relation(gap, ">=", ZERO) for gap in gaps))
            case Apply("finite"):
                return Apply("and", ())
            case Binder() | Apply("proj"):
                raise Unknown
        return map_children(self._term, term)

    def _number(self, term: Expression) -> Number:
        if not isinstance(value := self.value(term), fmpq):
            raise Unknown
        return Number(fraction(value))

    def _each(self, binder: Binder) -> list[Expression]:
        low, high = (int(self._number(end).value) for end in binder.ends)
        return [self._term(body_at(binder, as_term(place))) for place in range(low, high + 1)]

    def _coordinates(self, points: Iterable[Expression]) -> list[Expression]:
        return [x for point in points for x in (self._each(point) if is_vector(point) else [self._term(point)])]

    def _of(self, table: dict[str, T], head: Expression) -> T:
        name, indices, _ = head_of(head)
        return table.get(f"{name}[{', '.join(str(self.value(x)) for x in indices)}]") or table[name]


def _curve(curve: Curve, x: Expression, order: int) -> Expression:
    """Its value, or with order 1 its slope."""
    constant, slope, bend = curve.coefficients
    pieces = [(x, slope, bend), *((call("max", sub(x, at), 0), jump, more) for at, jump, more in curve.knots)]
    if order:
        return add(slope, *(mul(more, past) for past, _, more in pieces))
    return add(constant, *(add(mul(jump, past), mul(more / 2, past, past)) for past, jump, more in pieces))
