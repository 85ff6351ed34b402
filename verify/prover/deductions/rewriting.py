"""Rewriting the goal by an identity: exchanging, shifting or reflecting sums, and products as exponentials."""

from collections.abc import Iterator
from itertools import permutations

from verify.checker.deductions.keys import key
from verify.maths.terms import ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import body_at, children
from verify.prover.deductions.algebra import add, at, call, div, factors, mul, offset, power, simplify, sub, tidy
from verify.prover.deductions.atoms import binders, mentions, replaced
from verify.prover.deductions.calculus import step_ratio
from verify.prover.deductions.closing import conclude
from verify.prover.deductions.formula_potentials import running_product
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.induction import induction_to
from verify.prover.deductions.ranges import MAX_WRITTEN_OUT, cite_on
from verify.prover.deductions.tasks import Task, only_for
from verify.prover.deductions.totals import ends_of, termwise, with_body, with_ends

Equations = list[Expression]


@only_for("==")
def by_two_sides(task: Task) -> Reason | None:
    left, right = children(task.goal)
    below = task.show(Relation(left, "<=", right)) if binders(task.goal, "sum", "prod", "max", "min", "E") else None
    above = below and task.show(Relation(left, ">=", right))
    return conclude(task, *below, *above) if below and above else None


@only_for()
def by_rewriting(task: Task) -> Reason | None:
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
                place = right if left == index else left
                extra = with_body(binder, index.name, sub(there, elsewhere))
                for picked in cite_on(task.aside, "sum-pick", extra, m=place):
                    assert isinstance(picked, Relation)
                    both = call("add", with_body(binder, index.name, elsewhere), picked.left)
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
    ends = ends_of(outer)
    if not any(mentions(end, i) for end in inner.ends):
        facts = task.cite("sum-exchange", {**term, **ends, **dict(zip("mn", inner.ends, strict=True))})
    elif (key(inner.ends[0]), inner.ends[1]) == (key(outer.ends[0]), Variable(i)):
        facts = task.cite("sum-triangle", {**term, **ends})
    else:
        return []
    if not facts or not isinstance(swapped := facts[0], Relation):
        return []
    # A factor moves into the inner sum.
    inwards = key(outer) != key(swapped.left) and termwise(task, outer, "==", swapped.left)
    return [*(inwards or ()), swapped]


def _reflected(task: Task) -> Iterator[Equations]:
    """Where the terms count from the upper end."""
    for binder in _finite_sums(task):
        low, high = binder.ends
        index = Variable(task.frame.fresh("k", binder))
        before, after = (simplify(body_at(binder, place)) for place in (index, sub(add(low, high), index)))
        if len(key(after)) < len(key(before)) or key(with_body(binder, index.name, after)) in map(
            key, _finite_sums(task)
        ):
            yield cite_on(task.aside, "sum-reflect", binder)


@only_for()
def by_binomial_theorem(task: Task) -> Reason | None:
    """A sum of binomials with geometric weights is a power. A part of one is at most a tilted whole."""
    for binder in _finite_sums(task):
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
