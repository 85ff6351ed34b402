"""Regret bounds for gradient descent: a round's regret is at most the fall of a potential, such as a distance."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, children, map_children, parts, substitute, variables_of
from verify.prover.deductions.algebra import (
    Operand,
    add,
    addends,
    at,
    call,
    div,
    factors,
    mul,
    power,
    simplify,
    sub,
    tidy,
)
from verify.prover.deductions.atoms import atoms_of, has, having, mentions, on
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.citing import cite
from verify.prover.deductions.collecting import distinct, expand
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.induction import induction_to
from verify.prover.deductions.recursions import Recursion, recursions
from verify.prover.deductions.relations import nonnegative, slack
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.vectors.domains import Combination, Domain, weighted_sum
from verify.prover.deductions.vectors.relaxations import Derive, Relaxation
from verify.support.terms import ordered_sides


class Descent(NamedTuple):
    """A recursion x[t + 1] == x[t] - rate*gradient, with or without a projection, at the domain's index."""

    domain: Domain
    point: Expression
    rate: Expression
    gradient: Expression
    coordinate: Binder | None

    def squared(self, vector: Expression) -> Expression:
        square = Apply("mul", (vector, vector))
        return Binder("sum", self.coordinate.index, self.coordinate.ends, square) if self.coordinate else square

    def at(self, term: Expression, time: Expression) -> Expression:
        return tidy(substitute(term, {self.domain.name: time}))

    def distances(self, excess: Expression) -> list[Expression]:
        """Squared, to each point that the goal may compare with."""
        symbols = self.domain.frame.symbols
        if self.coordinate:
            names = [
                x.name for x in parts(excess) if isinstance(x, Entry) and symbols[x.name].shape and len(x.indices) == 1
            ]
            others: list[Expression] = [Entry(name, (Variable(self.coordinate.index),)) for name in names]
        else:
            others = [Variable(name) for name in variables_of(excess) if symbols[name].kind == "real"]
        return [self.squared(call("sub", self.point, other)) for other in distinct(others)]


def _descent(frame: Frame, recursion: Recursion) -> Descent | None:
    relation, (coordinate, *others) = recursion.relation, (*recursion.others, None)
    if (relation.sign, relation.left, recursion.lead) != ("==", recursion.latest, 1) or others[1:]:
        return None
    domain = Domain(frame, Binder("sum", recursion.time.index, recursion.time.ends, ZERO))
    following = substitute(relation.right, {recursion.time.index: domain.index})
    if isinstance(following, Apply) and following.operator == "proj":
        target = following.arguments[1]
        following = body_at(target, following.arguments[2]) if isinstance(target, Binder) else target
    for other in recursions(frame):
        at_the_index = substitute(other.relation, {other.time.index: domain.index})
        if other.relation.sign == "==" and key(children(at_the_index)[0]) == key(following):
            following = children(at_the_index)[1]
            break
    point = recursion.entry(domain.index)
    step = sub(point, following)
    gradients = [x for x in atoms_of(step) if isinstance(x, Apply | Entry) and key(x) in factors(step)[1]]
    gradients = [x for x in gradients if on(coordinate.index)(x)] if coordinate else gradients[-1:]
    if len(gradients) != 1 or len(domain.range.ends) != 2 or not has(following, point):
        return None
    return Descent(domain, point, div(step, gradients[0]), gradients[0], coordinate)


def potentials(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    for recursion in recursions(frame):
        if descent := _descent(frame, recursion):
            yield from _regrets(descent, excess)


def _mentioned(descent: Descent, excess: Expression) -> Iterator[tuple[Expression, Expression]]:
    """The goal's terms about the first point, at any time, each with its multiplier."""
    first = descent.at(descent.point, descent.domain.range.ends[0])

    def at_any_time(term: Expression) -> Expression:
        match term, first:
            case Entry(name, (time, *others)), Entry(family, (start, *_)) if (name, time) == (family, start):
                return Entry(name, (descent.domain.index, *others))
        return map_children(at_any_time, term)

    for atom in atoms_of(excess):
        if not descent.domain.has(atom) and at_any_time(atom) != atom and (times := slope(excess, atom)) is not None:
            yield times, at_any_time(atom)


def by_invariant(task: Task) -> Reason | None:
    """An induction for a bound on the last point: as it stands, or with the last distance beside the first."""
    goal, frame = task.relation, task.frame
    for descent in filter(None, (_descent(frame, each) for each in recursions(frame))):
        low, horizon = descent.domain.range.ends
        if not isinstance(horizon, Variable) or any(isinstance(x, Binder) and horizon in x.ends for x in parts(goal)):
            continue
        claims = [goal]
        for times, potential in _mentioned(descent, slack(goal)):
            last = descent.at(potential, add(horizon, 1))
            claims.append(Relation(add(*(div(x, times) for x in addends(slack(goal)))), ">=", last))
        index = Variable(frame.fresh("n"))
        for claim in claims if mentions(goal, horizon.name) and frame.parent is None else ():
            invariant = Binder("all", index.name, (low, horizon), tidy(substitute(claim, {horizon.name: index})))
            if (facts := induction_to(task, invariant)) and (reason := task.close(*facts)):
                return reason
    return None


def _regrets(descent: Descent, excess: Expression) -> Iterator[Relaxation]:
    domain, rate = descent.domain, descent.rate
    sums = domain.sums(excess)
    linear = [(times, x) for times, x in domain.tangent(excess) if not having(*sums)(times)]
    rest = add(*expand(sub(excess, weighted_sum(linear)), having(*sums)))
    family = [x.name for x in parts(descent.point) if isinstance(x, Entry)][:1]
    for addend in addends(rest) if linear else ():
        # The comparator's loss may stand outside the sum.
        own = [x for x in parts(addend) if isinstance(x, Apply) and x.operator == "call"]
        if own and not any(isinstance(x, Entry) and x.name in family for x in parts(*own)):
            linear, rest = [*linear, (div(addend, domain.count), domain.of(ONE))], sub(rest, addend)
    options = [*_mentioned(descent, excess), *((div(1, mul(2, rate)), x) for x in descent.distances(excess))]
    squares = [ZERO, *_gradient_bounds(descent), descent.squared(descent.gradient)]
    for times, potential in options if linear else ():
        for fall, bound, derive in _falls(descent, times, potential):
            for extra in (mul(times, rate, rate, square) for square in squares):
                terms = [*linear, (ONE, domain.of(fall)), (ONE, domain.of(extra))]
                if domain.suggests(nonnegative(domain.summand(terms))):
                    total = domain.of(extra) if domain.varies(extra) else mul(domain.count, extra)
                    yield Relaxation(
                        sub(rest, add(bound, total)), partial(_derived, domain, terms, derive), 0.4, final=True
                    )
                    break


def _falls(
    descent: Descent, times: Expression, potential: Expression
) -> Iterator[tuple[Expression, Expression, Derive]]:
    """What a round gains, a bound on the total, and how that is derived."""
    domain, (low, high) = descent.domain, descent.domain.range.ends
    following = add(domain.index, 1)
    weighted = call("mul", at(times, domain.name, sub(domain.index, 1)), potential)
    values: dict[str, Operand] = {"l": low, "h": high}
    fall = call("sub", weighted, descent.at(weighted, following))
    first, last = descent.at(weighted, low), descent.at(weighted, add(high, 1))
    telescope = values | {f"a[{domain.name}]": call("neg", weighted)}
    for bound in (first, sub(first, last)):
        yield fall, simplify(bound), lambda task: task.cite("sum-telescope", telescope)
    for limit in _limits(domain, potential) if domain.varies(times) else ():
        abel = values | {f"c[{domain.name}]": times, f"r[{domain.name}]": potential, "R": limit}
        fall = call("mul", times, call("sub", potential, descent.at(potential, following)))
        yield fall, mul(at(times, domain.name, high), limit), partial(cite, name="abel", values=abel)


def _limits(domain: Domain, square: Expression) -> list[Expression]:
    """The bounds that conditions give it."""
    found = []
    for condition in domain.conditions:
        small, large = ordered_sides(condition)
        found += [x for x, y in ((large, small), (power(large, 2), power(small, 2))) if key(y) == key(square)]
    return [each for each in found if not domain.varies(each)]


def _gradient_bounds(descent: Descent) -> list[Expression]:
    stated = parts(*descent.domain.frame.search.root.assumed)
    constants = [x.arguments[1] for x in stated if isinstance(x, Apply) and x.operator == "lipschitz"]
    return [*_limits(descent.domain, descent.squared(descent.gradient)), *(power(each, 2) for each in constants)]


def _derived(domain: Domain, terms: Combination, derive: Derive, task: Task) -> Facts | None:
    facts = domain.termwise(task, terms, ">=")
    return facts and (more := derive(task.alone)) and [*facts, *more]
