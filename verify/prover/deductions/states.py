"""Potentials in the state of a process, found by integrating the step.

If the summand is about h(X) times the change of a state X, its potential is an antiderivative of h.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Expression, Operator, Relation, Variable
from verify.maths.walking import body_at, parts, substitute
from verify.prover.deductions.algebra import (
    HALF,
    add,
    at,
    call,
    div,
    exponent_of,
    mul,
    offset,
    power,
    rational,
    simplify,
    sub,
    tidy,
)
from verify.prover.deductions.atoms import mentions, moving_atoms, on, replaced
from verify.prover.deductions.calculus import NoFormula, antiderivative, derivative, smooth_pieces, step_ratio
from verify.prover.deductions.collecting import expand, line, line_in, linear_parts
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.frames import Frame
from verify.prover.deductions.instances import relations_near
from verify.prover.deductions.relations import slack
from verify.prover.deductions.solving import isolated

STATE, CHANGE = "#state", "#change"
MAX_PIECES = 6


class Update(NamedTuple):
    old: Expression
    new: Expression
    balance: Expression
    """It is 0, or at least 0, at each step. It is 0 itself if nothing relates the two."""


class Integral(NamedTuple):
    potential: Expression
    rate: Expression = ZERO
    """Its derivative in the state, if the summand takes that at the old state."""
    change: Expression = ZERO
    """Of the state in a step, before any clipping."""
    state: Expression = ZERO


def earlier(term: Expression, t: str, steps: int = 1) -> Expression:
    return tidy(substitute(term, {t: sub(Variable(t), steps)}))


def integrals(frame: Frame, summand: Expression, t: str, goal: Expression) -> Iterator[Integral]:
    if not moving_atoms(summand, t):
        return
    summand = _with_definitions(frame, summand, t)
    near = list(relations_near(frame, list(moving_atoms(summand, t).values())))
    found = [Integral(_latest_terms(summand, t))]
    for update in dict.fromkeys((*_updates(summand, near, t), *_implicit_updates(summand, t, goal, *frame.given))):
        found += (*_integrated(summand, update, t), *_contracted(summand, update))
    found += (each for relation in near for each in _eliminated(summand, relation, t))
    yield from (each for each in found if each.potential != ZERO)


def _with_definitions(frame: Frame, summand: Expression, t: str) -> Expression:
    atoms = moving_atoms(summand, t)
    for each in relations_near(frame, list(atoms.values())):
        if each.sign == "==" and key(each.left) in atoms and not any(_pairs(slack(each), t)):
            summand = replaced(summand, each.left, each.right)
    return simplify(summand)


def _pairs(term: Expression, t: str) -> Iterator[tuple[Expression, Expression]]:
    """Atoms that it has at two successive times."""
    atoms = moving_atoms(term, t)
    return ((old, new) for new in atoms.values() if (old := atoms.get(key(earlier(new, t)))))


def _latest_terms(term: Expression, t: str) -> Expression:
    """Of a term that nearly telescopes, the addends with the later of two such atoms."""
    late = {key(new) for _, new in _pairs(term, t)}
    return add(*(each for each in expand(term, on(t), most=1) if not late.isdisjoint(moving_atoms(each, t))))


def _eliminated(summand: Expression, relation: Relation, t: str) -> Iterator[Integral]:
    """Add the multiple of a recursion that cancels a part of the summand."""
    if any(_pairs(slack(relation), t)):
        own = {key(part): times for times, part in _parts(slack(relation), t)}
        for times, part in _parts(summand, t):
            if part != ONE and key(part) in own:
                yield Integral(mul(-1, div(times, own[key(part)]), _latest_terms(slack(relation), t)))
        # With the part's next value taken to be its own, what is left is the share that it loses in a step.
        own = {key(part): times for times, part in linear_parts(slack(relation), lambda x: bool(moving_atoms(x, t)))}
        for times, part in _parts(summand, t):
            later = earlier(part, t, -1)
            has_both = part != ONE and own.keys() >= {key(part), key(later)}
            if has_both and (loss := add(own[key(part)], own[key(later)])) != ZERO:
                yield Integral(factored(mul(-1, times, own[key(later)], div(later, loss))))


def _parts(term: Expression, t: str) -> list[tuple[Expression, Expression]]:
    return linear_parts(term, lambda each: bool(moving_atoms(each, t)), most=1)


def _updates(summand: Expression, near: list[Relation], t: str) -> Iterator[Update]:
    for old, new in _pairs(summand, t):
        yield Update(old, new, ZERO)
    for relation in near:
        for piece in islice(smooth_pieces(slack(relation)), MAX_PIECES):
            for old, new in _pairs(slack(relation), t):
                yield Update(old, new, piece)
    for atom in moving_atoms(summand, t).values():
        if isinstance(atom, Binder) and atom.operator in ("sum", "prod") and len(atom.ends) == 2:
            yield from _accumulating(atom, t)


def _implicit_updates(summand: Expression, t: str, *statements: Expression) -> Iterator[Update]:
    """Of partial sums of the summand's entries that only a maximum or a condition mentions."""
    own = moving_atoms(summand, t).keys()
    for outer in parts(*statements):
        if isinstance(outer, Binder) and outer.operator in ("max", "min", "all"):
            for atom in moving_atoms(body_at(outer, Variable(t)), t).values():
                if isinstance(atom, Binder) and atom.operator == "sum" and len(atom.ends) == 2:
                    yield from (x for x in _accumulating(atom, t) if own & moving_atoms(x.balance, t).keys())


def _accumulating(binder: Binder, t: str) -> Iterator[Update]:
    """A partial sum or product gains a term, and a tail loses one."""
    low, high = (offset(end, Variable(t)) for end in binder.ends)
    operator: Operator = "add" if binder.operator == "sum" else "mul"
    index = Variable("#index")
    decay = step_ratio(body_at(binder, index), t)
    if (low is None) != (high is None) and not mentions(decay, index.name):
        for new in (binder, earlier(binder, t, -1)):
            old = earlier(new, t)
            assert isinstance(new, Binder) and isinstance(old, Binder)
            if high is not None:
                yield Update(old, new, sub(new, call(operator, mul(decay, old), body_at(new, new.ends[1]))))
            else:
                yield Update(old, new, sub(old, call(operator, div(new, decay), body_at(old, old.ends[0]))))


def _integrated(summand: Expression, update: Update, t: str) -> Iterator[Integral]:
    old, new, balance = update
    state, change = Variable(STATE), Variable(CHANGE)
    shared = moving_atoms(balance, t).keys() & moving_atoms(summand, t).keys() - {key(old), key(new)}
    inputs = [moving_atoms(balance, t)[name] for name in sorted(shared)] if balance != ZERO else [ZERO]
    for given in inputs:
        value = isolated(balance, given) if balance != ZERO else ZERO
        if value is None:
            continue
        term = summand if balance == ZERO else replaced(summand, given, value)
        term = _without_sizes(simplify(replaced(replaced(term, new, add(state, change)), old, state)))
        lags = key(new) not in moving_atoms(summand, t)
        step = _change(balance, new, old)
        for rate in _rates(term):
            if potential := _primitive(rate):
                rate_now = at(rate, STATE, new) if lags and mentions(rate, STATE) else ZERO
                yield Integral(at(_caught_up(potential, t), STATE, new), rate_now, step, new)


def _caught_up(potential: Expression, t: str) -> Expression:
    """With other partial sums that end before t taken to t as well."""
    for atom in moving_atoms(potential, t).values():
        if isinstance(atom, Binder) and atom.operator == "sum" and offset(atom.ends[-1], Variable(t)) == -1:
            potential = replaced(potential, atom, earlier(atom, t, -1))
    return potential


def _change(balance: Expression, new: Expression, old: Expression) -> Expression:
    shape = line_in(balance, new)
    return add(*expand(sub(mul(-1, div(shape[1], shape[0])), old), most=1)) if shape else ZERO


def _without_sizes(term: Expression) -> Expression:
    return simplify(replaced(term, call("abs", Variable(CHANGE)), Variable(CHANGE)))


def _rates(term: Expression) -> Iterator[Expression]:
    """Its derivative in the change, at no change. A factor of the change needs no derivative of the rest."""
    found = []
    for addend in expand(term, on(CHANGE), most=1):
        if exponent_of(addend, Variable(CHANGE)) == ONE:
            found.append([at(div(addend, Variable(CHANGE)), CHANGE, 0)])
            continue
        found.append([])
        for piece in islice(smooth_pieces(addend, CHANGE), MAX_PIECES):
            with suppress(NoFormula):
                found[-1] += [x for x in [at(derivative(simplify(piece), CHANGE), CHANGE, 0)] if x != ZERO]
    for choice in range(max(map(len, found), default=0)):
        yield add(*(each[choice % len(each)] for each in found if each))


def _primitive(rate: Expression) -> Expression | None:
    """Where the rate is linear, a square: it has a sign, which a weight that varies in time needs."""
    rate = factored(rate)
    if shape := line(rate, STATE):
        centre = factored(div(shape[1], shape[0]))
        return mul(factored(div(shape[0], 2)), power(add(Variable(STATE), centre), 2))
    return antiderivative(rate, STATE) if rate != ZERO else None


def _contracted(summand: Expression, update: Update) -> Iterator[Integral]:
    """If the state shrinks by a factor, what it adds to all later terms is a geometric series."""
    old, new, balance = update
    state = Variable(STATE)
    after, before = (line_in(balance, each) for each in (new, old))
    if not (after and before):
        return
    for atom in (new, old):
        own = add(
            *(each for each in expand(replaced(summand, atom, state), on(STATE), most=1) if mentions(each, STATE))
        )
        ratio = own != ZERO and div(at(own, STATE, mul(-1, div(before[0], after[0]), state)), own)
        if ratio and ratio != ONE and not mentions(ratio, STATE):
            yield Integral(mul(at(own, STATE, new), ratio if atom is new else 1, power(sub(ratio, 1), -1)))


def dampings(frame: Frame, addend: Expression, t: str) -> Iterator[tuple[Expression, Expression]]:
    """Guesses of r and u for which a weighted power of a state is at most r times its last value plus u.

    A convex power of b X + g is at most b times that of X, plus that of g/(1 - b) times 1 - b. The weight may shrink
    or grow with a state of its own.
    """
    near = list(relations_near(frame, list(moving_atoms(addend, t).values())))
    atoms, linear = moving_atoms(addend, t), {}
    for old, new, balance in _updates(addend, near, t):
        shape = line_in(add(old, _change(balance, new, old)), old)
        if key(new) in atoms and shape and shape[0] != ONE and not mentions(rate := factored(shape[0]), t):
            linear[key(new)] = new, rate, shape[1]
    for name, (new, rate, gain) in linear.items():
        exponent = exponent_of(addend, new)
        if (degree := rational(exponent) or 0) > 0:
            weight = div(addend, power(new, exponent))
            own = power(rate, min(degree, 1))
            added = mul(weight, power(gain, exponent), power(sub(1, rate), min(1 - degree, 0)))
            others = [each[1] for other, each in linear.items() if other != name]
            for drift in (ONE, *others, *(power(each, HALF) for each in others)):
                yield div(own, drift), added
