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
                arms = [x[0] for _, x in found if x and x[0].operator == "sum" and x[0] != total and not place]
                for each in (x for x in arms if len(x.ends) == 2 and not x.where and not set_of(x)):
                    yield from (Law(x, (), (*unmet, among)) for x, among in _by_arm(count, total, each.ends))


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
        term = product([*weights, *(apply("ind", x) for x in others)])
        if found := _over_values(count, total, term, count.through(total.ends[1])):
            yield Relation(total, "==", found)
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


def _over_values(count: _Count, total: Binder, term: Expression, last: Expression) -> Binder | None:
    """The sum of a term over the values that the count takes, if it depends on the round only through the count."""
    lag, number = difference(Variable(total.index), count.total.ends[1]), fresh_name("n", {*all_names(total, last)})
    if lag is None or lag not in (0, 1) or total.ends[0] != count.total.ends[0]:
        return None
    found = replaced(term, count.term, shifted(Variable(number), -lag))
    is_captured = any(isinstance(x, Binder) or is_measured(x) for x in parts(found))
    return None if is_captured or total.index in variables_of(found) else Binder("sum", number, (ONE, last), found)


def _by_arm(count: _Count, total: Binder, ends: tuple[Expression, ...]) -> Iterator[tuple[Relation, str]]:
    """A sum over rounds of a term in the count of the arm that is played, as a sum over arms."""
    match body_at(count.total, Variable(total.index)):
        case Apply("ind", (Relation(played, "==", same),)) if played == same and not total.where:
            arm = Variable(fresh_name("k", {*all_names(total, *ends)}))
            own = count._replace(values={x: arm if y == played else y for x, y in count.values.items()})
            last = own.through(total.ends[1])
            is_plain = sum(x == played for x in count.values.values()) == 1 and total.index not in variables_of(last)
            if is_plain and arm.name in variables_of(last) and (found := _over_values(count, total, total.body, last)):
                among = f"“{shown(played)} is one of {shown(ends[0])}, ..., {shown(ends[1])}”"
                yield Relation(total, "==", Binder("sum", arm.name, ends, found)), among
