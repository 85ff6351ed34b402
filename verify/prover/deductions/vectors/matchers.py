"""Guesses the values of a lemma's names from the terms of a goal's sums. Samples then test its premises."""

from collections.abc import Callable, Iterator
from itertools import combinations, permutations

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation
from verify.maths.walking import parts
from verify.prover.deductions.algebra import (
    HALF,
    E,
    add,
    addends,
    call,
    div,
    factors,
    mul,
    power,
    rational,
    simplify,
    slack,
    sub,
)
from verify.prover.deductions.atoms import put
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.collecting import linear_parts, separate
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.vectors.spans import Span, distinct, guard_of, limits, nonnegative, plausible

Values = dict[str, Expression]
Match = tuple[str, Values]


class Sums:
    """The terms of a goal's sums over one span, and of those in the conditions."""

    def __init__(self, span: Span, excess: Expression) -> None:
        self.span, self.excess = span, excess
        self.own = [span.body(each) for each in span.sums(excess)]
        given = span.sums(*span.frame.relations)
        self.all = distinct([*self.own, *map(span.body, given)])
        self.nonnegative = [each for each in distinct([*self.all, ONE]) if span.suggests(nonnegative(each))]

    def is_distribution(self, term: Expression) -> bool:
        total = Relation(self.span.of(term), "==", ONE)
        return self.span.suggests(nonnegative(term)) and plausible(self.span.frame.samples, total)

    def at_least(self, term: Expression) -> Expression:
        """One of the terms that is no less, or else the term itself."""
        return next((each for each in self.all if self.span.suggests(Relation(each, ">=", term))), term)


def products(sums: Sums) -> Iterator[Match]:
    for c in sums.all:
        for a, b in combinations([each for each in sums.nonnegative if each != c], 2):
            if sums.span.suggests(Relation(power(c, 2), "<=", mul(a, b))):
                yield "cauchy-schwarz", {"a": a, "b": b, "c": c}
    for c in sums.own:
        halves = [x for x, times in factors(c)[1].values() if times == ONE and sums.span.varies(x)]
        if len(halves) == 2 and c not in sums.nonnegative:
            yield "cauchy-schwarz", {"a": power(halves[0], 2), "b": power(div(c, halves[0]), 2), "c": c}
        for a in sums.nonnegative:
            b = div(power(c, 2), a)
            is_simple = _denominators(sums.span, b) <= _denominators(sums.span, c) and _size(b) <= _size(c) + 2
            if a != c and is_simple and (a != ONE or c not in sums.nonnegative or _size(b) <= _size(c)):
                yield "cauchy-schwarz", {"a": a, "b": b, "c": c}


def _size(term: Expression) -> int:
    return len(list(parts(simplify(term))))


def _triangle(sums: Sums) -> Iterator[Match]:
    squares = [each for each in sums.nonnegative if each != ONE]
    for c in squares:
        for a, b in combinations([each for each in squares if each != c], 2):
            if sums.span.suggests(Relation(power(sub(c, add(a, b)), 2), "<=", mul(4, a, b))):
                yield "triangle", {"a": a, "b": b, "c": c}


def _denominators(span: Span, term: Expression) -> set[str]:
    return {name for name, (x, times) in factors(term)[1].items() if span.varies(x) and (rational(times) or 0) < 0}


def _holder(sums: Sums) -> Iterator[Match]:
    span = sums.span
    powers = [each for addend in addends(sums.excess) for each in factors(addend)[1].values()]
    raised = [(span.body(x), s) for x, s in powers if isinstance(x, Binder) and span.has(x) and s != ONE]
    for a, s in (each for each in raised if rational(each[1]) not in (0.5, 2, -1)):
        exponents = dict(raised) if len(raised) < len(sums.own) else {}
        for c, b in permutations([each for each in distinct([*sums.all, ONE]) if each != a], 2):
            yield "holder", {"a": a, "b": b, "c": c, "s": s, "t": exponents.get(b, sub(1, s))}
    for (c, s), (a, _), (b, _) in permutations(raised, 3):
        if rational(s) != 0.5 and key(a) < key(b):
            yield "minkowski", {"a": power(a, s), "b": power(b, s), "c": power(c, s), "r": div(1, s)}


def _hoeffding(sums: Sums) -> Iterator[Match]:
    span = sums.span
    for y in (each for each in sums.own if key(E) in factors(each)[1]):
        for w in [each for each in sums.nonnegative if each != y] if span.range.ends else [ONE]:
            exponent = factors(div(y, w))[1].get(key(E), (E, ZERO))[1]
            for c, s, x in _affine(span, exponent) if div(y, mul(w, call("exp", exponent))) == ONE else ():
                name = "hoeffding" if not span.range.ends or sums.is_distribution(w) else "hoeffding-weights"
                for a, b in zip(*limits(span, x, sums.excess), strict=False):
                    yield name, {"w": w, "x": x, "y": y, "a": a, "b": b, "s": s, "c": c}


def _tails(sums: Sums) -> Iterator[Match]:
    span = sums.span
    for a in sums.own if not span.range.ends else ():
        if (event := guard_of(a)) and len(entries := span.entries(slack(event))) == 1:
            x, s = entries[0], slope(slack(event), entries[0])
            if s is not None and not span.varies(s):
                m = next((value for binder, value in span.known if span.body(binder) == x), span.of(x))
                v = sums.at_least(power(mul(s, sub(x, m)), 2))
                yield "cantelli", {"a": a, "v": v, "x": x, "s": s, "m": m, "t": mul(-1, put(slack(event), x, m))}
                yield "paley-zygmund", {"a": a, "b": power(x, 2), "x": x, "t": isolated(slack(event), x) or ZERO}


def _distances(sums: Sums) -> Iterator[Match]:
    span = sums.span
    differences = [part.arguments[0] for part in parts(*sums.own) if isinstance(part, Apply) and part.operator == "abs"]
    candidates = [span.body(each.binder) for each in span.known if each.value == ONE]
    candidates += [x for each in differences for term in addends(each) for x in (term, mul(-1, term))]
    logarithmic = [each for each in sums.all if any(isinstance(x, Apply) and x.operator == "log" for x in parts(each))]
    for p, q in permutations([x for x in distinct(candidates) if span.varies(x) and sums.is_distribution(x)], 2):
        distance, divergence = call("abs", sub(p, q)), mul(p, call("log", div(p, q)))
        same = [each for each in sums.own if span.suggests(Relation(each, "==", distance))]
        for k in (each for each in logarithmic if span.suggests(Relation(each, "==", divergence))):
            values = {"p": p, "q": q, "k": k}
            for name in ("pinsker", "bretagnolle-huber-distance"):
                yield name, values | {"a": same[0] if same else distance}
            for m in (each for each in sums.own if each != k):
                yield "bretagnolle-huber", values | {"m": m}
        if key(p) < key(q) and key(call("sqrt", mul(p, q))) in map(key, sums.all):
            yield "le-cam", {"p": p, "q": q, "a": same[0] if same else distance}
        if same and key(same[0]) == key(distance):
            fixed, moving = separate(div(p, q), span.varies)
            for constant, s, x in _affine(span, factors(moving)[1].get(key(E), (E, ZERO))[1]):
                for a, b in zip(*limits(span, x, sums.excess), strict=False):
                    c, r = (
                        add(call("log", fixed), constant, mul(s, add(a, b), HALF)),
                        mul(call("abs", s), sub(b, a), HALF),
                    )
                    yield "likelihood-ratio", {"p": p, "q": q, "r": r, "c": c}


def _affine(span: Span, term: Expression) -> Iterator[tuple[Expression, Expression, Expression]]:
    """As c + s*x, where only x varies."""
    found = linear_parts(term, span.varies)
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
