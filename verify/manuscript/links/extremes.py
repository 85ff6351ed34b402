"""Suprema and infima. One that is bounded is so at each point, and one that bounds is at least its value at a point."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.terms import (
    Context,
    bare,
    index_letters,
    is_rangeless,
    names_in,
    occurrences,
    range_of,
    renamed,
    set_of,
)
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Number, Relation, Variable
from verify.maths.walking import body_at, children, map_children, variables_of
from verify.prover.deductions.atoms import replaced
from verify.syntax.arithmetic import apply, operands, product

_SENSE = {"max": 1, "min": -1}


class AtPoints(NamedTuple):
    bound: Relation
    context: Context
    signs: tuple[Expression, ...]
    """The factors that must not be negative."""


def at_points(link: Relation, context: Context) -> AtPoints | None:
    """A bound without some of the extrema of this one, which implies it. Its sign is <=."""
    finder = _Points(link, context)
    found = link
    for choosing in (False, False, True, False, True):
        found = Relation(finder.within(found.left, 1, choosing), "<=", finder.within(found.right, -1, choosing))
    return AtPoints(found, tuple(finder.context), tuple(dict.fromkeys(finder.signs))) if found != link else None


class _Points:
    def __init__(self, link: Relation, context: Context) -> None:
        self.context, self.signs = list(context), list[Expression]()
        self._taken = {*variables_of(link), *(x.index for x in context)}
        self._link = link

    def within(self, term: Expression, sense: int, choosing: bool) -> Expression:
        """The link is harder to meet the larger `sense * term` is. Only continuous operations are entered."""
        if not any(isinstance(x, Binder) and x.operator in _SENSE for x, _ in occurrences(term)):
            return term
        match term:
            case Binder("max" | "min") if self._depends_unseen(term):
                return term
            case Binder("max" | "min" as operator) if _SENSE[operator] == sense and not choosing:
                return self._at_any(term)
            case Binder("max" | "min" as operator) if _SENSE[operator] != sense and choosing:
                return self._at_known(term)
            case Apply("add" | "exp" | "max" | "min"):
                return map_children(lambda x: self.within(x, sense, choosing), term)
            case Apply("sub" | "neg" as operator, (*first, last)):
                return apply(
                    operator, *(self.within(x, sense, choosing) for x in first), self.within(last, -sense, choosing)
                )
            case Apply("mul", factors):
                return self._scaled(factors, sense, choosing) or term
            case Apply("div", (top, bottom)):
                return self._scaled((apply("div", ONE, bottom), top), sense, choosing) or term
            case Binder("sum", index, ends, body, where) if choosing and index not in self._taken:
                signs = len(self.signs)
                found = Binder("sum", index, ends, self.within(body, sense, choosing), where)
                if index not in variables_of(*self.signs[signs:]):
                    return found
                del self.signs[signs:]
        return term

    def _depends_unseen(self, binder: Binder) -> bool:
        """The R of a supremum of R over policies is not the R that stands elsewhere in the link."""
        is_shared = not names_in(binder.body).isdisjoint(names_in(replaced(self._link, binder, ZERO)))
        return is_shared and binder.index not in variables_of(binder.body)

    def _scaled(self, factors: Sequence[Expression], sense: int, choosing: bool) -> Expression | None:
        *others, last = factors
        scale = product(others)
        turn = -1 if isinstance(scale, Number) and scale.value < 0 else 1
        if (inner := self.within(last, sense * turn, choosing)) == last:
            return None
        self.signs += [scale] * (not isinstance(scale, Number))
        return apply("mul", *others, inner)

    def _at_any(self, binder: Binder) -> Expression:
        binder = renamed(binder, self._taken)
        self._taken.add(binder.index)
        self.context.append(bare(binder))
        return binder.body

    def _at_known(self, binder: Binder) -> Expression:
        """The latest point that runs over the same set. One of the same name is preferred."""
        same = [x for x in self.context if x.operator in _SENSE and _range(x) == _range(binder)]
        named = [x for x in same if x.index.removesuffix("_prime") == binder.index]
        return body_at(binder, Variable((named or same)[-1].index)) if same else binder


def _range(binder: Binder) -> str:
    return key(Binder("all", binder.index, binder.ends, ZERO, binder.where))


def bounds_of_extrema(goal: Expression) -> Iterator[Fact]:
    """A supremum is at least the value at any point of its set."""
    for part in dict.fromkeys(x for x, _ in occurrences(goal)):
        if isinstance(part, Binder) and part.operator in _SENSE and (is_rangeless(part) or set_of(part)):
            value: Expression = part
            points, provided = list[str](), list[Expression]()
            while isinstance(value, Binder) and value.operator == part.operator and (not value.ends or set_of(value)):
                point = Variable(f"{value.index}_any")
                points.append(point.name)
                provided += range_of(value, point)
                value = body_at(value, point)
            bound = Relation(part, ">=" if part.operator == "max" else "<=", value)
            yield Fact(bound, (*points, *sorted(index_letters(part))), tuple(provided))


def optimality(fact: Fact) -> Iterator[Fact]:
    """What it means that a point is an argmax or an argmin."""
    sides = operands(fact.term, "in") or (children(fact.term) if getattr(fact.term, "sign", "") == "==" else ())
    if not sides or not isinstance(best := sides[1], Binder) or best.operator not in ("argmax", "argmin"):
        return
    if isinstance(best.body, Binder) and best.body.operator == best.operator:
        return
    point, other, operator = sides[0], Variable(f"{best.index}_any"), best.operator.removeprefix("arg")
    value, generic = body_at(best, point), tuple(x for x in fact.generic if x in variables_of(point))

    def derived(term: Expression, *provided: Expression) -> Fact:
        names = (*generic, other.name) if other.name in variables_of(term) else generic
        return Fact(
            term,
            names,
            (*fact.provided, *provided),
            "relation" if isinstance(term, Relation) else "range",
            fact.premises,
            fact.borrowed,
            unmet=fact.unmet,
        )

    yield derived(Relation(value, ">=" if operator == "max" else "<=", body_at(best, other)), *range_of(best, other))
    yield derived(Relation(Binder(operator, best.index, best.ends, best.body, best.where), "==", value))
    yield from map(derived, range_of(best, point))
