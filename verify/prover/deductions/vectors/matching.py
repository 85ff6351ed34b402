"""Finds instances of the library's lemmas that bound a goal's sums."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.problem import read_sequent
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Lambda, Relation
from verify.maths.walking import joined, parts, substitute
from verify.prover.deductions.algebra import (
    E,
    add,
    addends,
    atoms_of,
    call,
    div,
    factors,
    linear_parts,
    mul,
    power,
    rational,
    separate,
    simplify,
    slack,
    sub,
)
from verify.prover.deductions.citing import cite, is_in_library
from verify.prover.deductions.library import LIBRARY
from verify.prover.deductions.tasks import Facts, Frame, Method, Reason, Task
from verify.prover.deductions.totals import binders, termwise
from verify.prover.deductions.vectors.relaxations import Derive, Relaxation, as_sums, limits, substitutions
from verify.prover.deductions.vectors.shares import cauchy_schwarz
from verify.prover.deductions.vectors.solving import has, isolated, put, slope
from verify.prover.deductions.vectors.spans import (
    Combination,
    Span,
    distinct,
    from_facts,
    guard_of,
    nonnegative,
    plausible,
    spans,
)

MAX_INSTANCES = 4

Values = dict[str, Expression]
Match = tuple[str, Values]


class Sums:
    """The terms of a goal's sums over one span, and of those in the conditions."""

    def __init__(self, span: Span, excess: Expression) -> None:
        self.span, self.excess = span, excess
        self.own = [span.body(each) for each in span.sums(excess)]
        given = span.sums(*(fact for fact in span.frame.given if isinstance(fact, Relation)))
        self.all = distinct([*self.own, *map(span.body, given)])
        self.nonnegative = [each for each in distinct([*self.all, ONE]) if span.suggests(nonnegative(each))]

    def is_distribution(self, term: Expression) -> bool:
        total = Relation(self.span.of(term), "==", ONE)
        return self.span.suggests(nonnegative(term)) and plausible(self.span.frame.samples, total)

    def at_least(self, term: Expression) -> Expression:
        """One of the terms that is no less, or else the term itself."""
        return next((each for each in self.all if self.span.suggests(Relation(each, ">=", term))), term)


def _cauchy_schwarz(sums: Sums) -> Iterator[Match]:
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
            found = linear_parts(exponent, span.varies)
            moving = [(times, part) for times, part in found if part != ONE]
            if moving and div(y, mul(w, call("exp", exponent))) == ONE:
                s, x = moving[0][0], add(*(mul(div(times, moving[0][0]), part) for times, part in moving))
                c = add(*(times for times, part in found if part == ONE))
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
            for r in binders(sums.excess, "max"):
                c = call("log", separate(div(p, q), span.varies)[0])
                yield "likelihood-ratio", {"p": p, "q": q, "r": r, "c": c}


MATCHERS: tuple[Callable[[Sums], Iterator[Match]], ...] = (
    _hoeffding,
    _distances,
    _tails,
    _triangle,
    _cauchy_schwarz,
    _holder,
)


class _Instance(NamedTuple):
    span: Span
    gap: Expression
    """What the lemma says is not negative."""
    derive: Derive


def _instances(frame: Frame, excess: Expression) -> Iterator[_Instance]:
    for span in spans(frame, excess) if not is_in_library(frame.search) else ():
        if not span.guard and not span.range.where:
            sums = Sums(span, excess)
            for name, values in (each for matcher in MATCHERS for each in matcher(sums)):
                yield from _instance(span, excess, name if span.range.ends else f"{name}-expectation", values)


def _instance(span: Span, excess: Expression, name: str, values: Values) -> Iterator[_Instance]:
    if name not in LIBRARY:
        return
    lemma = read_sequent(LIBRARY[name].statement)
    values = {x: y for x, y in (values | dict(zip("lh", span.range.ends, strict=False))).items() if x in lemma.symbols}
    given = {x: Lambda((span.name,), y) if lemma.symbols[x].indices else y for x, y in values.items()}
    if any(span.frame.refutes(substitute(premise, given)) for premise in lemma.conditions):
        return
    heads = {f"{x}[{span.name}]" if lemma.symbols[x].indices else x: y for x, y in values.items()}
    conclusion = substitute(lemma.goals[0], given)
    assert isinstance(conclusion, Relation)
    gap = slack(conclusion)
    for binder, value in (each for each in span.known if not has(excess, each.binder)):
        gap = put(gap, binder, value)

    def derive(task: Task) -> Facts | None:
        found = cite(task, name, dict(heads))
        return found and [*found, *((span.counted(task) or ()) if has(conclusion, span.of(ONE)) else ())]

    yield _Instance(span, gap, derive)


def lemmas(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    for span, gap, derive in _instances(frame, excess):
        # A lemma that brings in new sums is less likely to help.
        cost = 0.7 + 1.2 * any(not has(excess, each) for each in span.sums(gap))
        yield from (Relaxation(each, derive, cost) for each in substitutions(frame, excess, nonnegative(gap)))


def by_all_lemmas(frame: Frame, excess: Expression) -> Iterator[Method]:
    """An ending from the conditions, and from each instance that speaks only of sums that are there."""
    stated = [fact for fact in frame.given if isinstance(fact, Relation) and spans(frame, fact)]

    def ending(task: Task) -> Reason | None:
        present = {key(atom) for term in (excess, *stated) for atom in atoms_of(term)}
        found = [each for each in _instances(frame, excess) if present.issuperset(map(key, atoms_of(each.gap)))]
        facts = [fact for each in found[:MAX_INSTANCES] for fact in each.derive(task) or ()]
        return from_facts(task, [*facts, *stated]) if facts else None

    yield ending


def maxima(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """The expectation of a maximum, by the exponential moments that the conditions mention."""
    moments = [x for x in parts(excess, *frame.given) if isinstance(x, Binder) and x.operator == "E"]
    for binder in binders(excess, "E") if not is_in_library(frame.search) else ():
        if isinstance(extreme := binder.body, Binder) and extreme.operator == "max" and not binder.where:
            exponents = [factors(x.body)[1][key(E)][1] for x in moments if key(E) in factors(x.body)[1]]
            for rate in distinct(separate(x, lambda y: bool(atoms_of(y)))[0] for x in exponents):
                total = replace(
                    extreme, operator="sum", body=replace(binder, body=call("exp", call("mul", rate, extreme.body)))
                )
                values = {
                    f"X[{binder.index}, {extreme.index}]": extreme.body,
                    "s": rate,
                    "l": extreme.ends[0],
                    "h": extreme.ends[1],
                }
                bound = div(call("log", total), rate)
                yield Relaxation(
                    simplify(put(excess, binder, bound)), partial(cite, name="maximal", values=dict(values)), 0.5
                )


def by_inner_products(frame: Frame, excess: Expression) -> Iterator[Method]:
    """An ending for a goal about two vectors: its sums are multiplied out, and Cauchy and Schwarz relate the three."""
    for span in spans(frame, excess) if not is_in_library(frame.search) else ():
        sums = span.sums(excess)
        vectors = distinct(entry for each in sums for entry in span.entries(span.body(each)))
        if len(vectors) == 2 and span.range.ends and not span.guard:
            a, b, c = (mul(x, y) for x, y in ((vectors[0],) * 2, (vectors[1],) * 2, vectors))
            expansions = [[(mul(-1), each), *as_sums(span, span.body(each))] for each in sums]
            if all(key(span.body(x)) in map(key, (a, b, c)) for each in expansions for _, x in each[1:]):
                yield partial(_expanded, span, expansions, {"a": a, "b": b, "c": c})


def _expanded(span: Span, expansions: Sequence[Combination], bodies: Values, task: Task) -> Reason | None:
    facts = cauchy_schwarz(task, span, bodies)
    for (_, binder), *terms in expansions:
        facts += termwise(task, binder, "==", joined("add", [call("mul", *each) for each in terms])) or ()
    return task.close(*facts)
