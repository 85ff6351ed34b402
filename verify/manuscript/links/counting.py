"""What follows from the definition of a count, such as that of the rounds so far in which an arm was played."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.manuscript.links.matching import Values, match
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.terms import (
    Context,
    factors_of,
    is_measured,
    is_unknown,
    name_of,
    occurrences,
    set_of,
    shown,
    with_values,
)
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Number, Relation, Variable
from verify.maths.walking import body_at, children, conjuncts, fresh_name, parts, variables_of
from verify.prover.deductions.atoms import replaced
from verify.support.terms import all_names, flipped
from verify.syntax.arithmetic import apply, difference, operands, product, shifted


class Law(NamedTuple):
    term: Relation
    around: Context
    unmet: tuple[str, ...]


class _Count(NamedTuple):
    term: Expression
    total: Binder
    """What its definition makes of it."""
    head: Expression
    values: Values
    clock: str
    """The variable of its definition up to which it counts."""

    def through(self, last: Expression) -> Expression:
        """The same count, of the rounds up to this one."""
        lag = difference(self.values[self.clock], self.total.ends[1]) or 0
        return with_values(self.head, self.values | {self.clock: shifted(last, lag)})


def laws_of_counts(definition: Fact, goal: Relation) -> Iterator[Law]:
    """Nothing, unless it defines the number of rounds in which something has happened."""
    found = [(x, around) for part, around in occurrences(goal) if (x := _as_count(definition, part))]
    for count, around in found:
        last = count.total.ends[1]
        before = count.through(shifted(last, -1))
        if any(x.term == before for x, _ in found):
            step = Relation(count.term, "==", apply("add", before, body_at(count.total, last)))
            yield Law(step, around, _unless_counted(count, last, around))
        for place, total in enumerate(around):
            if total.operator == "sum" and len(total.ends) == 2 and not set_of(total):
                unmet = _unless_counted(count, Variable(total.index), (total,))
                yield from (Law(x, around[:place], unmet) for x in _of_sum(count, total))


def _as_count(definition: Fact, term: Expression) -> _Count | None:
    match definition.term:
        case Relation(head, "==", Binder("sum", _, (Number(), last), Apply("ind") as body, ()) as total):
            clocks = (x for x in definition.generic if difference(last, Variable(x)) is not None)
            clock = next((x for x in clocks if x == total.index or x not in variables_of(body)), "")
            values = match(head, term, definition.generic) if is_unknown(term) and name_of(head) else None
            if values and clock in values and isinstance(found := with_values(total, values), Binder):
                return _Count(term, found, head, values, clock)
    return None


def _unless_counted(count: _Count, index: Expression, around: Context) -> tuple[str, ...]:
    first = count.total.ends[0]
    gap = difference(with_values(index, {x.index: x.ends[0] for x in around if x.ends}), first)
    is_later = gap >= 0 if gap is not None else not around
    return () if is_later else (f"“there is no round before round {shown(first)}”",)


def _of_sum(count: _Count, total: Binder) -> Iterator[Relation]:
    """In the rounds that are counted, the count takes each value once."""
    index, (event,) = Variable(total.index), children(body_at(count.total, Variable(total.index)))
    lag = difference(index, count.total.ends[1])
    factors = factors_of(total.body)
    tests = [y for x in (*total.where, *(x for each in factors for x in operands(each, "ind"))) for y in conjuncts(x)]
    weights = [x for x in factors if not operands(x, "ind")]
    others = [x for x in tests if key(x) not in {key(y) for y in conjuncts(event)}]
    is_counted = {key(x) for x in conjuncts(event)} <= {key(x) for x in tests}
    if lag not in (0, 1) or lag is None or not is_counted or index.name in variables_of(count.through(ONE)):
        return
    if weights:
        number = Variable(fresh_name("n", {*all_names(total)}))
        term = replaced(product([*weights, *(apply("ind", x) for x in others)]), count.term, shifted(number, -lag))
        is_captured = any(isinstance(x, Binder) or is_measured(x) for x in parts(term))
        if total.ends[0] == count.total.ends[0] and index.name not in variables_of(term) and not is_captured:
            yield Relation(total, "==", Binder("sum", number.name, (ONE, count.through(total.ends[1])), term))
        return
    for test in (y for x in others if isinstance(x, Relation) for y in (x, flipped(x)) if y.left == count.term):
        if index.name in variables_of(test.right):
            continue
        below = shifted(apply("ceil", test.right), lag - 1) if test.sign in ("<", ">=") else shifted(test.right, lag)
        if test.sign in ("==", "<", "<="):
            yield Relation(total, "<=", ONE if test.sign == "==" else apply("max", below, ZERO))
        elif test.sign != "!=" and len(others) == 1:
            # No count reaches n before round n.
            first = ONE if total.ends[0] == test.right and count.total.ends[0] == ONE else total.ends[0]
            rounds = Binder("sum", index.name, (first, total.ends[1]), apply("ind", event))
            yield Relation(rounds, "<=", apply("add", apply("max", below, ZERO), total))
