"""Rewriting the goal by an identity: exchanging, shifting or reflecting sums, and products as exponentials."""

from collections.abc import Iterator
from itertools import permutations

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Sign, Variable
from verify.maths.walking import body_at, children
from verify.prover.deductions.algebra import add, at, call, div, factors, mul, offset, power, simplify, sub, tidy
from verify.prover.deductions.atoms import atoms_of, binders, mentions, replaced
from verify.prover.deductions.calculus import step_ratio
from verify.prover.deductions.closing import conclude
from verify.prover.deductions.formula_potentials import running_product
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.induction import induction_to
from verify.prover.deductions.ranges import MAX_WRITTEN_OUT, cite_on
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import Total, termwise, with_ends

Equations = list[Expression]


def by_two_sides(task: Task) -> Reason | None:
    goal = task.goal
    if isinstance(goal, Relation) and goal.sign == "==" and binders(goal, "sum", "prod", "max", "min", "E"):
        return _both(task, Relation(goal.left, "<=", goal.right), Relation(goal.left, ">=", goal.right))
    return None


def by_each_branch(task: Task) -> Reason | None:
    """A bound on an absolute value, or on the larger of two terms, is a bound on each."""
    if isinstance(goal := task.goal, Relation) and goal.sign[0] in "<>" and atoms_of(goal):
        small, large = (goal.left, goal.right) if goal.sign[0] == "<" else (goal.right, goal.left)
        sign: Sign = "<" if len(goal.sign) == 1 else "<="
        match small, large:
            case Apply("abs", (inner,)), _:
                return _both(task, Relation(inner, sign, large), Relation(mul(-1, inner), sign, large))
            case Apply("max", (one, other)), _:
                return _both(task, Relation(one, sign, large), Relation(other, sign, large))
            case _, Apply("min", (one, other)):
                return _both(task, Relation(small, sign, one), Relation(small, sign, other))
            case (_, Apply("max", options)) | (Apply("min", options), _):
                claims = (
                    Relation(x, sign, large) if options is children(small) else Relation(small, sign, x)
                    for x in options
                )
                return next(filter(None, map(task.through, claims)), None)
    return None


def _both(task: Task, one: Relation, other: Relation) -> Reason | None:
    first = task.show(one)
    second = first and task.show(other)
    return conclude(task, *first, *second) if first and second else None


def by_rewriting(task: Task) -> Reason | None:
    if not isinstance(task.goal, Relation):
        return None
    for identities in (_closed_products, _logarithms, _aligned, _picked, _exchanged, _reflected):
        for equations in identities(task):
            claim: Expression = task.goal
            for each in equations:
                if isinstance(each, Relation):
                    claim = replaced(claim, each.left, tidy(each.right))
            if equations and (reason := task.shallower.through(_in_logarithms(claim), *equations)):
                return reason
    return None


def _in_logarithms(claim: Expression) -> Expression:
    """With logarithms taken, if one side is the exponential of a sum."""
    claim = simplify(claim)
    assert isinstance(claim, Relation)
    exponents = [x for side in (claim.left, claim.right) for _, x in factors(side)[1].values()]
    if not any(binders(exponent, "sum") for exponent in exponents):
        return claim
    return Relation(_logarithm(claim.left), claim.sign, _logarithm(claim.right))


def _logarithm(term: Expression) -> Expression:
    scale, powers = factors(term)
    return add(call("log", scale), *(mul(exponent, call("log", base)) for base, exponent in powers.values()))


def _closed_products(task: Task) -> Iterator[Equations]:
    t = task.frame.fresh("t")
    for binder in binders(task.goal, "prod"):
        if found := running_product(body_at(binder, Variable(t)), t):
            low, high = binder.ends
            claim = Relation(with_ends(binder, low, Variable(t)), "==", div(found, at(found, t, sub(low, 1))))
            yield induction_to(task.aside, Binder("all", t, (sub(low, 1), high), claim)) or []


def _logarithms(task: Task) -> Iterator[Equations]:
    yield [fact for each in binders(task.goal, "prod") for fact in cite_on(task.aside, "product-log", each)]


def _finite_sums(task: Task) -> list[Binder]:
    return [each for each in binders(task.goal, "sum") if len(each.ends) == 2]


def _aligned(task: Task) -> Iterator[Equations]:
    """One sum is shifted onto another's range, or both lose the few terms that the other lacks."""
    for one, other in permutations(_finite_sums(task), 2):
        before, after = (offset(b, a) for a, b in zip(one.ends, other.ends, strict=True))
        if (shift := sub(other.ends[0], one.ends[0])) != ZERO and shift == sub(other.ends[1], one.ends[1]):
            yield cite_on(task.aside, "sum-shift", one, m=shift)
        if before is not None and after is not None and 0 < abs(before) + abs(after) <= MAX_WRITTEN_OUT:
            yield _trimmed(task, one, before, -after) + _trimmed(task, other, -before, after)


def _trimmed(task: Task, binder: Binder, before: int, after: int) -> Equations:
    facts = []
    for side in ["first"] * before + ["last"] * after:
        facts += cite_on(task.aside, f"sum-{side}", binder)
        binder = with_ends(binder, add(binder.ends[0], int(side == "first")), sub(binder.ends[1], int(side == "last")))
    return facts


def _picked(task: Task) -> Iterator[Equations]:
    """A sum over one index, or over all but one."""
    for binder in _finite_sums(task):
        index = Variable(task.frame.fresh("k", binder))
        match body_at(binder, index):
            case Apply("if", (Relation(left, "==" | "!=" as sign, right), *branches)) if index in (left, right):
                there, elsewhere = branches if sign == "==" else branches[::-1]
                place, like = right if left == index else left, Total(((ONE, binder),)).like
                extra = like(index.name, sub(there, elsewhere))
                for picked in cite_on(task.aside, "sum-pick", extra, m=place):
                    assert isinstance(picked, Relation)
                    both = call("add", like(index.name, elsewhere), picked.left)
                    yield [*(termwise(task.aside, binder, "==", both) or ()), picked]


def _exchanged(task: Task) -> Iterator[Equations]:
    for outer in _finite_sums(task):
        i = task.frame.fresh("i", outer)
        body = simplify(body_at(outer, Variable(i)))
        for inner in binders(body, "sum"):
            weight, j = div(body, inner), task.frame.fresh("j", body)
            if len(inner.ends) == 2 and key(inner) not in map(key, binders(weight, "sum")):
                term = mul(weight, body_at(inner, Variable(j)))
                yield _exchange(task.aside, outer, inner, {f"a[{i}, {j}]": term}, i)


def _exchange(task: Task, outer: Binder, inner: Binder, term: dict[str, Expression], i: str) -> Equations:
    ends = dict(zip("lh", outer.ends, strict=True))
    if not any(mentions(end, i) for end in inner.ends):
        facts = task.cite("sum-exchange", {**term, **ends, **dict(zip("mn", inner.ends, strict=True))})
    elif (key(inner.ends[0]), inner.ends[1]) == (key(outer.ends[0]), Variable(i)):
        facts = task.cite("sum-triangle", {**term, **ends})
    else:
        return []
    if not facts or not isinstance(swapped := facts[0], Relation):
        return []
    return [*([] if key(outer) == key(swapped.left) else _inwards(task, outer, swapped.left)), swapped]


def _inwards(task: Task, outer: Binder, spread: Expression) -> Equations:
    """A factor moves into the inner sum."""
    return termwise(task, outer, "==", spread) or []


def _reflected(task: Task) -> Iterator[Equations]:
    """Where the terms count from the upper end."""
    for binder in _finite_sums(task):
        low, high = binder.ends
        index = Variable(task.frame.fresh("k", binder))
        before, after = (simplify(body_at(binder, place)) for place in (index, sub(add(low, high), index)))
        if len(key(after)) < len(key(before)) or key(with_body(binder, index, after)) in map(key, _finite_sums(task)):
            yield cite_on(task.aside, "sum-reflect", binder)


def with_body(binder: Binder, index: Variable, body: Expression) -> Binder:
    return Binder(binder.operator, index.name, binder.ends, body)


def by_binomial_theorem(task: Task) -> Reason | None:
    """A sum of binomials with geometric weights is a power. A part of one is at most a tilted whole."""
    for binder in _finite_sums(task) if isinstance(task.goal, Relation) else ():
        k = Variable(task.frame.fresh("k", binder))
        body = body_at(binder, k)
        for atom, _ in factors(body)[1].values():
            if isinstance(atom, Apply) and atom.operator == "binom" and atom.arguments[1] == k:
                for fact in _tilted(task, binder, atom.arguments[0], div(body, atom), k):
                    if reason := task.shallower.through(replaced(task.goal, binder, fact.right), fact):
                        return reason
    return None


def _tilted(task: Task, binder: Binder, n: Expression, weight: Expression, k: Variable) -> Iterator[Relation]:
    own = step_ratio(weight, k.name)
    edges = [end for end, natural in zip(binder.ends, (ZERO, n), strict=True) if key(end) != key(natural)]
    tilts = [(edge, x) for edge in edges for x in (div(edge, n), div(edge, sub(n, edge)))]
    for edge, x in [(ZERO, own), *tilts] if not mentions(own, k.name) and not mentions(n, k.name) else ():
        for whole in task.aside.cite("binomial-theorem", {"n": n, "x": x, "y": 1}) or ():
            assert isinstance(whole, Relation) and isinstance(whole.left, Binder)
            times = mul(at(weight, k.name, edge), power(x, mul(-1, edge)))
            scaled = call("mul", times, with_ends(whole.left, *binder.ends))
            facts = termwise(task.shallower, binder, "==" if x == own else "<=", scaled)
            bound = Relation(binder, "==" if x == own and not edges else "<=", mul(times, whole.right))
            if facts and task.at_depth(0).about(bound, *facts, Relation(whole.right, "==", whole.left)).show(bound):
                yield bound
