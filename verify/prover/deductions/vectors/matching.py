"""Finds instances of the library's lemmas that bound a goal's sums."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.problem import read_sequent
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Lambda, Relation
from verify.maths.walking import parts, substitute
from verify.prover.deductions.algebra import E, add, call, div, exponent_of, mul, power, sub
from verify.prover.deductions.atoms import atoms_of, binders, has, put, scalar_parts
from verify.prover.deductions.citing import cite, is_in_library
from verify.prover.deductions.collecting import combined, distinct, separate
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.library import LIBRARY
from verify.prover.deductions.relations import nonnegative, slack
from verify.prover.deductions.solving import root_of
from verify.prover.deductions.tasks import Method, Task
from verify.prover.deductions.totals import ends_of, termwise
from verify.prover.deductions.vectors.domains import Combination, Domain, as_sums, domains
from verify.prover.deductions.vectors.matchers import MATCHERS, Sums, Values, products
from verify.prover.deductions.vectors.relaxations import Derive, Relaxation, replacing, substitutions
from verify.prover.deductions.vectors.shares import cauchy_schwarz


class _Instance(NamedTuple):
    domain: Domain
    gap: Expression
    """What the lemma says is not negative."""
    derive: Derive


def _instances(frame: Frame, excess: Expression) -> Iterator[_Instance]:
    for domain in domains(frame, excess) if not is_in_library(frame.search) else ():
        if domain.range.where:
            matches = (values for _, values in products(Sums(domain, excess)))
            for a, b, c in ([domain.of(values[name]) for name in "abc"] for values in matches):
                yield _Instance(
                    domain, sub(mul(a, b), power(c, 2)), partial(_conditional_cauchy_schwarz, domain, a, b, c)
                )
        elif not domain.guard:
            sums = Sums(domain, excess)
            for name, values in (each for matcher in MATCHERS for each in matcher(sums)):
                yield from _instance(domain, excess, name if domain.range.ends else f"{name}-expectation", values)


def _conditional_cauchy_schwarz(domain: Domain, a: Binder, b: Binder, c: Binder, task: Task) -> Facts | None:
    """By the library's steps, since a lemma cannot speak of whatever is given."""
    positive = Relation(b, ">", ZERO)

    def in_each_case(case: Task) -> Reason | None:
        x, y = (b, c) if case.frame.knows(positive) else (c, add(a, 1))
        facts = domain.termwise(case, [(power(x, 2), a), (power(y, 2), b), (mul(-2, x, y), c)], ">=")
        return case.close(*facts) if facts else None

    return task.alone.show(Relation(power(c, 2), "<=", mul(a, b)), lambda inner: inner.split(positive, in_each_case))


def _instance(domain: Domain, excess: Expression, name: str, values: Values) -> Iterator[_Instance]:
    if name not in LIBRARY:
        return
    lemma = read_sequent(LIBRARY[name].statement)
    values = {x: y for x, y in (values | ends_of(domain.range)).items() if x in lemma.symbols}
    given = {x: Lambda((domain.name,), y) if lemma.symbols[x].indices else y for x, y in values.items()}
    if any(domain.frame.refutes(substitute(premise, given)) for premise in lemma.conditions):
        return
    heads = {f"{x}[{domain.name}]" if lemma.symbols[x].indices else x: y for x, y in values.items()}
    conclusion = substitute(lemma.goals[0], given)
    assert isinstance(conclusion, Relation)
    gap = slack(conclusion)
    for binder, value in (each for each in domain.known if not has(excess, each.binder)):
        gap = put(gap, binder, value)

    def derive(task: Task) -> Facts | None:
        found = cite(task, name, heads)
        return found and [*found, *((domain.counted(task) or ()) if has(conclusion, domain.of(ONE)) else ())]

    yield _Instance(domain, gap, derive)


def lemmas(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    for domain, gap, derive in _instances(frame, excess):
        # A lemma that brings in new sums is less likely to help.
        cost = 0.7 + 1.2 * any(not has(excess, each) for each in domain.sums(gap))
        yield from (Relaxation(each, derive, cost) for each in substitutions(frame, excess, nonnegative(gap)))


def maxima(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """The expectation of a maximum, by the exponential moments that the conditions mention."""
    moments = [x for x in parts(excess, *frame.given) if isinstance(x, Binder) and x.operator == "E"]
    for binder in binders(excess, "E") if not is_in_library(frame.search) else ():
        if isinstance(extreme := binder.body, Binder) and extreme.operator == "max" and not binder.where:
            exponents = [y for x in moments if (y := exponent_of(x.body, E)) != ZERO]
            for rate in distinct(separate(x, lambda y: bool(atoms_of(y)))[0] for x in exponents):
                moment = replace(binder, body=call("exp", call("mul", rate, extreme.body)))
                bound = div(call("log", replace(extreme, operator="sum", body=moment)), rate)
                values = {f"X[{binder.index}, {extreme.index}]": extreme.body, "s": rate, **ends_of(extreme)}
                yield replacing(excess, binder, bound, partial(cite, name="maximal", values=values), 0.5)


def norms_of_means(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    for norm in scalar_parts(excess) if not is_in_library(frame.search) else ():
        match norm, isinstance(total := norm.arguments[0], Binder) and root_of(total.body):
            case Apply("sqrt", (Binder("sum", i, (_, _)) as squares,)), Binder("E", w, (), body, ()):
                bound = Binder("E", w, (), call("sqrt", replace(squares, body=call("mul", body, body))))
                values = {f"X[{w}, {i}]": body, **ends_of(squares)}
                yield replacing(excess, norm, bound, partial(cite, name="norm-of-mean", values=values), 0.6)


def by_inner_products(frame: Frame, excess: Expression) -> Iterator[Method]:
    """An ending for a goal about two vectors: its sums are multiplied out, and Cauchy and Schwarz relate the three."""
    for domain in domains(frame, excess) if not is_in_library(frame.search) else ():
        sums = domain.sums(excess)
        vectors = distinct(entry for each in sums for entry in domain.entries(domain.body(each)))
        if len(vectors) == 2 and domain.range.ends and not domain.guard:
            a, b, c = (mul(x, y) for x, y in ((vectors[0],) * 2, (vectors[1],) * 2, vectors))
            expansions = [[(mul(-1), each), *as_sums(domain, domain.body(each))] for each in sums]
            if all(key(domain.body(x)) in map(key, (a, b, c)) for each in expansions for _, x in each[1:]):
                yield partial(_expanded, domain, expansions, {"a": a, "b": b, "c": c})


def _expanded(domain: Domain, expansions: Sequence[Combination], bodies: Values, task: Task) -> Reason | None:
    facts = cauchy_schwarz(task, domain, bodies)
    for (_, binder), *terms in expansions:
        facts += termwise(task, binder, "==", combined(terms)) or ()
    return task.close(*facts)
