"""Guesses the values of a lemma's names from the terms of a goal's sums. Samples then test its premises."""

from collections.abc import Callable, Iterator
from itertools import combinations, permutations

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Binder, Expression, Relation
from verify.maths.walking import parts
from verify.prover.deductions.algebra import (
    HALF,
    E,
    add,
    addends,
    call,
    div,
    exponent_of,
    factors,
    mul,
    power,
    rational,
    simplify,
    sub,
)
from verify.prover.deductions.atoms import put
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.collecting import distinct, linear_parts, separate
from verify.prover.deductions.relations import nonnegative, slack
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.vectors.domains import Domain, guard_of, limits, plausible
from verify.syntax.arithmetic import operands

Values = dict[str, Expression]
Match = tuple[str, Values]


class Sums:
    """The terms of a goal's sums over one domain, and of those in the conditions."""

    def __init__(self, domain: Domain, excess: Expression) -> None:
        self.domain, self.excess = domain, excess
        self.own = [domain.body(each) for each in domain.sums(excess)]
        given = domain.sums(*domain.frame.relations)
        self.all = distinct([*self.own, *map(domain.body, given)])
        self.nonnegative = [each for each in distinct([*self.all, ONE]) if domain.suggests(nonnegative(each))]

    def is_distribution(self, term: Expression) -> bool:
        total = Relation(self.domain.of(term), "==", ONE)
        return self.domain.suggests(nonnegative(term)) and plausible(self.domain.frame.samples, total)

    def at_least(self, term: Expression) -> Expression:
        """One of the terms that is no less, or else the term itself."""
        return next((each for each in self.all if self.domain.suggests(Relation(each, ">=", term))), term)


def products(sums: Sums) -> Iterator[Match]:
    for c in sums.all:
        for a, b in combinations([each for each in sums.nonnegative if each != c], 2):
            if sums.domain.suggests(Relation(power(c, 2), "<=", mul(a, b))):
                yield "cauchy-schwarz", {"a": a, "b": b, "c": c}
    for c in sums.own:
        halves = [x for x, times in factors(c)[1].values() if times == ONE and sums.domain.varies(x)]
        if len(halves) == 2 and c not in sums.nonnegative:
            yield "cauchy-schwarz", {"a": power(halves[0], 2), "b": power(div(c, halves[0]), 2), "c": c}
        for a in sums.nonnegative:
            b = div(power(c, 2), a)
            is_simple = _denominators(sums.domain, b) <= _denominators(sums.domain, c) and _size(b) <= _size(c) + 2
            if a != c and is_simple and (a != ONE or c not in sums.nonnegative or _size(b) <= _size(c)):
                yield "cauchy-schwarz", {"a": a, "b": b, "c": c}


def _size(term: Expression) -> int:
    return len(list(parts(simplify(term))))


def _triangle(sums: Sums) -> Iterator[Match]:
    squares = [each for each in sums.nonnegative if each != ONE]
    for c in squares:
        for a, b in combinations([each for each in squares if each != c], 2):
            if sums.domain.suggests(Relation(power(sub(c, add(a, b)), 2), "<=", mul(4, a, b))):
                yield "triangle", {"a": a, "b": b, "c": c}


def _denominators(domain: Domain, term: Expression) -> set[str]:
    return {name for name, (x, times) in factors(term)[1].items() if domain.varies(x) and (rational(times) or 0) < 0}


def _holder(sums: Sums) -> Iterator[Match]:
    domain = sums.domain
    powers = [each for addend in addends(sums.excess) for each in factors(addend)[1].values()]
    raised = [(domain.body(x), s) for x, s in powers if isinstance(x, Binder) and domain.has(x) and s != ONE]
    for a, s in (each for each in raised if rational(each[1]) not in (0.5, 2, -1)):
        exponents = dict(raised) if len(raised) < len(sums.own) else {}
        for c, b in permutations([each for each in distinct([*sums.all, ONE]) if each != a], 2):
            yield "holder", {"a": a, "b": b, "c": c, "s": s, "t": exponents.get(b, sub(1, s))}
    for (c, s), (a, _), (b, _) in permutations(raised, 3):
        if rational(s) != 0.5 and key(a) < key(b):
            yield "minkowski", {"a": power(a, s), "b": power(b, s), "c": power(c, s), "r": div(1, s)}


def _hoeffding(sums: Sums) -> Iterator[Match]:
    domain = sums.domain
    for y in (each for each in sums.own if key(E) in factors(each)[1]):
        for w in [each for each in sums.nonnegative if each != y] if domain.range.ends else [ONE]:
            exponent = exponent_of(div(y, w), E)
            for c, s, x in _affine(domain, exponent) if div(y, mul(w, call("exp", exponent))) == ONE else ():
                name = "hoeffding" if not domain.range.ends or sums.is_distribution(w) else "hoeffding-weights"
                for a, b in zip(*limits(domain, x, sums.excess), strict=False):
                    yield name, {"w": w, "x": x, "y": y, "a": a, "b": b, "s": s, "c": c}


def _tails(sums: Sums) -> Iterator[Match]:
    domain = sums.domain
    for a in sums.own if not domain.range.ends else ():
        if (event := guard_of(a)) and len(entries := domain.entries(slack(event))) == 1:
            x, s = entries[0], slope(slack(event), entries[0])
            if s is not None and not domain.varies(s):
                m = next((value for binder, value in domain.known if domain.body(binder) == x), domain.of(x))
                v = sums.at_least(power(mul(s, sub(x, m)), 2))
                yield "cantelli", {"a": a, "v": v, "x": x, "s": s, "m": m, "t": mul(-1, put(slack(event), x, m))}
                yield "paley-zygmund", {"a": a, "b": power(x, 2), "x": x, "t": isolated(slack(event), x) or ZERO}


def _distances(sums: Sums) -> Iterator[Match]:
    domain = sums.domain
    differences = [x for part in parts(*sums.own) for x in operands(part, "abs")]
    candidates = [domain.body(each.binder) for each in domain.known if each.value == ONE]
    candidates += [x for each in differences for term in addends(each) for x in (term, mul(-1, term))]
    logarithmic = [each for each in sums.all if any(operands(x, "log") for x in parts(each))]
    for p, q in permutations([x for x in distinct(candidates) if domain.varies(x) and sums.is_distribution(x)], 2):
        distance, divergence = call("abs", sub(p, q)), mul(p, call("log", div(p, q)))
        same = [each for each in sums.own if domain.suggests(Relation(each, "==", distance))]
        for k in (each for each in logarithmic if domain.suggests(Relation(each, "==", divergence))):
            values = {"p": p, "q": q, "k": k}
            for name in ("pinsker", "bretagnolle-huber-distance"):
                yield name, values | {"a": same[0] if same else distance}
            for m in (each for each in sums.own if each != k):
                yield "bretagnolle-huber", values | {"m": m}
        if key(p) < key(q) and key(call("sqrt", mul(p, q))) in map(key, sums.all):
            yield "le-cam", {"p": p, "q": q, "a": same[0] if same else distance}
        if same and key(same[0]) == key(distance):
            fixed, moving = separate(div(p, q), domain.varies)
            for constant, s, x in _affine(domain, exponent_of(moving, E)):
                for a, b in zip(*limits(domain, x, sums.excess), strict=False):
                    c, r = (
                        add(call("log", fixed), constant, mul(s, add(a, b), HALF)),
                        mul(call("abs", s), sub(b, a), HALF),
                    )
                    yield "likelihood-ratio", {"p": p, "q": q, "r": r, "c": c}


def _affine(domain: Domain, term: Expression) -> Iterator[tuple[Expression, Expression, Expression]]:
    """As c + s*x, where only x varies."""
    found = linear_parts(term, domain.varies)
    moving = [(times, part) for times, part in found if part != ONE]
    for s in distinct(times for times, _ in moving):
        x = add(*(mul(div(times, s), part) for times, part in moving))
        yield add(*(times for times, part in found if part == ONE)), s, x


MATCHERS: tuple[Callable[[Sums], Iterator[Match]], ...] = (
    _hoeffding,
    _distances,
    _tails,
    _triangle,
    products,
    _holder,
)
