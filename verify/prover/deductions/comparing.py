"""Comparing sums term by term."""

from functools import partial
from itertools import permutations

from verify.maths.terms import ZERO, Binder, Expression, Relation, Sign, Variable
from verify.maths.walking import body_at, variables_of
from verify.prover.deductions.algebra import HALF, add, call, div, factors, mul, power, sub, tidy
from verify.prover.deductions.atoms import atoms_of, binders, mentions, on, replaced
from verify.prover.deductions.closing import relevant
from verify.prover.deductions.collecting import combined, expand, linear_parts
from verify.prover.deductions.factoring import factored
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.induction import induction_to
from verify.prover.deductions.majorants import opposite_factors
from verify.prover.deductions.ranges import live
from verify.prover.deductions.relations import slack
from verify.prover.deductions.tasks import COMPARISONS, Task, only_for
from verify.prover.deductions.totals import (
    Total,
    count_of,
    is_carried,
    range_key,
    termwise,
    totals,
    views,
    with_body,
    with_ends,
)


@only_for(*COMPARISONS)
def by_terms(task: Task) -> Reason | None:
    """Each term of the goal's sums is at most 0, or an equal share of the bound."""
    signs: list[Sign] = ["=="] if task.relation.sign == "==" else ["<="] if task.relation.sign[1:] else ["<=", "<"]
    for total in (each for each in totals(task.goal) if not is_carried(task, each)):
        limits: list[Expression] = [ZERO]
        if total.bound and total.bound != ZERO and len(total.binder.ends) != 1:
            limits.append(
                with_body(
                    total.binder, task.frame.fresh("k", total.term), factored(div(total.bound, count_of(total.binder)))
                )
            )
        for limit in limits:
            for sign in signs:
                if (facts := termwise(task.shallower, total.term, sign, limit)) and (reason := task.close(*facts)):
                    return reason
    return None


@only_for()
def by_pairs(task: Task) -> Reason | None:
    """With what follows, term by term, between any two sums over one range that the facts mention."""
    if not atoms_of(task.goal):
        return None
    facts = relevant(task, task.using, wider=True)
    atoms = list(dict.fromkeys(atom for term in (task.goal, *facts) for atom in atoms_of(term)))
    found: list[Expression] = []
    for one, other in permutations(live(task.given(*facts), atoms, "sum", "E"), 2):
        if range_key(one) == range_key(other) and not task.frame.refutes(Relation(one, "<=", other)):
            found += termwise(task.shallower, one, "<=", other) or ()
    return task.close(*found) if found else None


@only_for(*COMPARISONS)
def by_difference(task: Task) -> Reason | None:
    """The goal has at least the room of a fact, such as the hypothesis of an induction, after splitting off terms."""
    assumed = (x for x in task.using if x in task.frame.assumed and isinstance(x, Relation) and x.sign != "!=")
    hypotheses = [x for x in assumed if binders(x, "sum") and not (x.sign == "==" and binders(x.left, "max", "min"))]
    if not hypotheses:
        return None
    room, equations = slack(task.relation), list[Expression]()
    for fact in relevant(task, task.using):
        match fact:
            case Relation(Binder() as total, "==", value) if fact not in hypotheses:
                room, equations = replaced(room, total, tidy(value)), [*equations, fact]
    for fact in hypotheses:
        gain = add(*expand(sub(room, slack(fact)), lambda term: bool(binders(term, "sum"))))
        claim = Relation(gain, "==" if task.relation.sign == "==" else ">=", ZERO)
        if binders(claim, "sum") and (shown := task.alone.show(claim)) and (reason := task.close(*shown, *equations)):
            return reason
    return None


def by_opposite_orders(task: Task) -> Reason | None:
    """Chebyshev's inequality: the mean of a rising factor times a falling one is at most the product of their means."""
    t = task.frame.fresh("t")
    for total in views(task):
        if len(total.binder.ends) == 2 and len(total.parts) == 1:
            (times, binder), (low, high) = total.parts[0], total.binder.ends
            inside, body = task.frame.inside(with_ends(binder, add(low, 1), high), t), body_at(binder, Variable(t))
            if found := opposite_factors(inside, body, t):
                means = mul(*(with_body(total.binder, t, each) for each in found))
                if reason := _with_means(task, total, times, means):
                    return reason
    return None


def _with_means(task: Task, total: Total, times: Expression, means: Expression) -> Reason | None:
    claim = total.goal_with(task.goal, div(mul(times, means), count_of(total.binder)))
    n, (low, high) = task.frame.fresh("n", means), total.binder.ends
    ordered: Expression = Relation(mul(add(sub(Variable(n), low), 1), total.binder), "<=", means)
    for each in binders(ordered, "sum"):
        ordered = replaced(ordered, each, with_ends(each, low, Variable(n)))
    shown = task.show(claim)
    facts = shown and induction_to(task.at_depth(1), Binder("all", n, (sub(low, 1), high), ordered))
    return task.close(*shown, *facts) if shown and facts else None


def by_squares(task: Task) -> Reason | None:
    """If the bound is a root, a sum of n terms is at most the root of n times the sum of their squares."""
    t, search = task.frame.fresh("t"), task.frame.search
    for total in views(task):
        if total.bound and len(total.binder.ends) == 2 and HALF in (n for _, n in factors(total.bound)[1].values()):
            squares = with_body(total.binder, t, power(total.summand(Variable(t)), 2))
            claim = Relation(squares, "<=", factored(div(power(total.bound, 2), count_of(total.binder))))
            if shown := search.once(by_squares, partial(task.alone.show, claim)):
                # The squares of the terms' distances from their mean add up to this.
                mean = div(total.term, count_of(total.binder))
                spread = call("add", squares, with_body(total.binder, t, power(mean, 2)))
                facts = termwise(task.at_depth(0), call("mul", 2, mean, total.term), "<=", spread)
                if facts and (reason := task.close(*shown, *facts)):
                    return reason
    return None


@only_for("<=", ">=")
def by_worst_value(task: Task) -> Reason | None:
    """A goal that is quadratic in a comparator holds if it does at the comparator's worst value."""
    goal, k = task.relation, task.frame.fresh("k")
    elsewhere = variables_of(*(fact for fact in task.frame.given if atoms_of(fact)))
    for u in variables_of(*binders(goal, "sum")):
        if task.frame.symbols[u].kind == "real" and u not in elsewhere:
            room, pairs = slack(goal), []
            for binder in (each for each in binders(goal, "sum") if mentions(each, u)):
                terms = [
                    (part, with_body(binder, k, rest))
                    for rest, part in linear_parts(body_at(binder, Variable(k)), on(u))
                ]
                pairs.append((binder, combined(terms)))
                room = replaced(room, binder, add(*(_worked_out(*each) for each in terms)))
            own = {part: times for times, part in linear_parts(room, on(u))}
            square, slope, rest = (own.pop(power(Variable(u), n), ZERO) for n in (2, 1, 0))
            if square != ZERO and not own:
                worst = sub(rest, div(power(slope, 2), mul(4, square)))
                shown = task.frame.search.once(by_worst_value, partial(task.show, Relation(worst, ">=", ZERO)))
                facts = [x for one, other in pairs if shown for x in termwise(task.at_depth(0), one, "==", other) or ()]
                if shown and (reason := task.close(*shown, *facts)):
                    return reason
    return None


def _worked_out(times: Expression, binder: Binder) -> Expression:
    is_constant = len(binder.ends) == 2 and not mentions(binder.body, binder.index)
    return mul(times, mul(binder.body, count_of(binder)) if is_constant else binder)
