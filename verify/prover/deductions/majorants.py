"""Replacing a summand by a simpler one. Candidates are made without regard to direction, and samples sort them."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

import numpy as np

from verify.checker.deductions.keys import key
from verify.maths.operators import is_scalar_operation
from verify.maths.terms import ONE, ZERO, Apply, Constant, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import body_at, fresh_name, variables_of
from verify.prover.deductions.algebra import (
    E,
    add,
    addends,
    at,
    call,
    div,
    exponent_of,
    factors,
    mul,
    power,
    simplify,
    sub,
)
from verify.prover.deductions.atoms import (
    UNKNOWN,
    atoms_of,
    bare_variables,
    binders,
    mentions,
    moving_atoms,
    on,
    replaced,
)
from verify.prover.deductions.calculus import smooth_pieces
from verify.prover.deductions.collecting import separate
from verify.prover.deductions.formula_potentials import formulas, is_formula
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.instances import relations_near
from verify.prover.deductions.ranges import live
from verify.prover.deductions.relations import SIGNS, slack
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.states import earlier
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import Total, count_of, termwise, views, with_body

PI = Constant("pi")
MAX_CANDIDATES = 60
MAX_TRIED = 5


def by_majorant(task: Task) -> Reason | None:
    t = task.frame.fresh("t")
    for total in views(task):
        claims = ((each, total.goal_with(task.goal, each)) for each in majorants(task, total, t))
        for larger, claim in islice((each for each in claims if not task.frame.refutes(each[1])), MAX_TRIED):
            shown = task.shallower.show(claim)
            facts = shown and termwise(task.shallower, total.term, "<=", larger)
            if shown and facts and (reason := task.close(*shown, *facts)):
                return reason
    return None


def counted(task: Task, atoms: Facts) -> Iterator[Expression]:
    """If the goal speaks of the number of a sum's terms, the sum lies within that number times the bounds of a term."""
    names = {name for term in (task.goal, *task.using) if atoms_of(term) for name in bare_variables(term)}
    for binder in live(task, atoms, "sum"):
        t = task.frame.fresh("t")
        body = body_at(binder, Variable(t))
        is_counted = len(binder.ends) == 2 and names.intersection(variables_of(count_of(binder)))
        if is_counted and list(map(type, atoms_of(body))) == [Entry]:
            inside = task.frame.inside(binder, t)
            limits = dict.fromkeys(with_limits(inside, body, t, ZERO))
            for limit in (x for x in limits if x != ZERO and not mentions(x, t)):
                for sign in SIGNS[1::2]:
                    if not inside.refutes(Relation(body, sign, limit)):
                        yield from termwise(task, binder, sign, with_body(binder, t, limit)) or ()


def majorants(task: Task, total: Total, t: str) -> Iterator[Expression]:
    """Sums whose terms look no smaller. Those with fewer unknowns come first, and then the closest."""
    inside, summand = task.frame.inside(total.binder, t), total.summand(Variable(t))
    ends = total.binder.ends
    found = {key(x): x for x in islice(_simpler(inside, summand, t, ends, task.goal), MAX_CANDIDATES)}
    found.pop(key(summand), None)

    def rank(term: Expression) -> tuple[int, float]:
        return len(moving_atoms(term, t)), float(np.nanmedian(np.append(inside.samples.values(term), 0)))

    for larger in sorted((each for each in found.values() if looks_above(inside, each, summand)), key=rank):
        times, part = separate(larger, on(t)) if len(ends) == 2 else (ONE, larger)
        yield call("mul", times, with_body(total.binder, t, part))


def looks_above(inside: Frame, larger: Expression, term: Expression) -> bool:
    inside.search.seconds_left()
    undefined = np.isnan(inside.samples.values(larger)) & ~np.isnan(inside.samples.values(term))
    return undefined.sum() <= len(undefined) / 50 and not inside.refutes(Relation(term, "<=", larger))


def fixed_limits(inside: Frame, term: Expression, t: str, goal: Expression) -> list[Expression]:
    """Upper bounds of the term that do not depend on the index."""
    found = (*with_limits(inside, term, t, goal), *binders(goal, "max"))
    fixed = {key(each): each for each in found if not mentions(each, t)}
    return [each for each in fixed.values() if looks_above(inside, each, term)]


def _simpler(
    inside: Frame, term: Expression, t: str, ends: tuple[Expression, ...], goal: Expression
) -> Iterator[Expression]:
    yield from with_limits(inside, term, t, goal)
    # With pi squared, the goal speaks of the sum of 1/t^2.
    for addend in addends(slack(goal)) if isinstance(goal, Relation) else ():
        if exponent_of(addend, PI) == Number(Fraction(2)):
            yield mul(6, addend, power(mul(PI, Variable(t)), -2))
    for relation in relations_near(inside, list(moving_atoms(term, t).values())):
        for one, other in ((relation.left, relation.right), (relation.right, relation.left)):
            if moving_atoms(one, t):
                yield simplify(replaced(term, one, other))
    yield from at_an_end(term, t, ends)
    yield from map(simplify, usual_bounds(term, t))
    yield from _taken_apart(inside, term, t, ends)
    yield from summed_inside(term, t)


def at_an_end(term: Expression, t: str, ends: tuple[Expression, ...]) -> Iterator[Expression]:
    """With one factor of one addend taken at an end of the range."""
    for addend in addends(term):
        for base, exponent in factors(addend)[1].values():
            if mentions(factor := power(base, exponent), t):
                for end in ends:
                    yield add(sub(term, addend), mul(addend, power(factor, -1), at(factor, t, end)))


def _taken_apart(inside: Frame, term: Expression, t: str, ends: tuple[Expression, ...]) -> Iterator[Expression]:
    """In a rising factor times a falling one, one of the two is at most its value in the middle."""
    if len(ends) == 2 and (found := opposite_factors(inside, term, t)):
        middle = div(add(*ends), 2)
        yield add(*(mul(at(one, t, middle), other) for one, other in (found, found[::-1])))
        # (ab)^-p is at most (a^-p + b^-p)/(a + b)^p for p up to 1, and a + b may be fixed.
        times, part = separate(term, on(t))
        if len(powers := list(factors(part)[1].values())) == 2:
            yield mul(
                times, add(*(power(*each) for each in powers)), power(add(powers[0][0], powers[1][0]), powers[0][1])
            )


def opposite_factors(inside: Frame, term: Expression, t: str) -> tuple[Expression, Expression] | None:
    """If it looks like the product of a rising factor and a falling one."""
    moving = [power(*each) for each in factors(term)[1].values() if any(map(on(t), each))]
    if len(moving) < 2:
        return None
    rising = mul(*(each for each in moving if not inside.refutes(Relation(earlier(each, t), "<=", each))))
    other = div(term, rising)
    falls = rising != ONE and mentions(other, t) and not inside.refutes(Relation(earlier(other, t), ">=", other))
    return (rising, other) if falls else None


def summed_inside(term: Expression, t: str) -> Iterator[Expression]:
    """With a formula for an inner sum."""
    for inner in binders(term, "sum"):
        if mentions(inner, t) and len(inner.ends) == 2:
            index, (low, high) = fresh_name("k", variables_of(inner)), inner.ends
            body = simplify(body_at(inner, Variable(index)))
            for each in (body, *islice(summed_inside(body, t), 1)):
                for found in islice(formulas(each, index), 3) if is_formula(each, index) else ():
                    rise = sub(at(found, index, high), at(found, index, sub(low, 1)))
                    yield simplify(replaced(term, inner, rise))


def with_limits(inside: Frame, term: Expression, t: str, goal: Expression) -> Iterator[Expression]:
    """With bounds from the conditions, or the goal's maxima, for all of its entries or for some."""
    atoms = list(moving_atoms(term, t).values())
    choices = [[*dict.fromkeys(_limits(inside, atom, t, goal)), atom] for atom in atoms]
    for values in islice(product(*choices), MAX_CANDIDATES // 2):
        changed = term
        for atom, value in zip(atoms, values, strict=True):
            changed = replaced(changed, atom, value)
        yield simplify(changed)


def _limits(inside: Frame, atom: Expression, t: str, goal: Expression) -> Iterator[Expression]:
    for relation in relations_near(inside, [atom]):
        if moving_atoms(slack(relation), t).keys() == {key(atom)}:
            for piece in smooth_pieces(replaced(slack(relation), atom, UNKNOWN), UNKNOWN.name):
                if (limit := isolated(piece, UNKNOWN)) and set(variables_of(limit)) <= inside.symbols.keys():
                    yield limit
    yield from (each for each in binders(goal, "max", "min") if not mentions(each, t))


def usual_bounds(term: Expression, t: str) -> Iterator[Expression]:
    """With one part that depends on the index replaced by a usual bound of it."""
    if not (isinstance(term, Apply) and mentions(term, t) and (is_scalar_operation(term) or term.operator == "if")):
        return
    match term:
        case Apply("min" | "max", options) | Apply("if", (_, *options)):
            yield from options
        case Apply("add" | "sub", _):
            yield from (sub(term, each) for each in addends(term))
        case Apply("log", (inner,)) if ONE in addends(inner):
            yield sub(inner, 1)
        case Apply("log", (inner,)):
            yield from (mul(times, power(inner, Fraction(1, times)), power(E, -1)) for times in (2, 4))
        case Apply("sqrt", (Apply("log") as inner,)):
            yield div(add(inner, 1), 2)
        case Apply("pow", (base, exponent)) if ONE in addends(base) and mentions(exponent, t):
            yield call("exp", mul(sub(base, 1), exponent))
        case Apply("floor" | "ceil", (inner,)):
            yield from (add(inner, shift) for shift in (0, 1, -1))
    for position, argument in enumerate(term.arguments):
        for changed in usual_bounds(argument, t):
            yield Apply(term.operator, (*term.arguments[:position], changed, *term.arguments[position + 1 :]))
