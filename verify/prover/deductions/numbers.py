"""Sums and products without unknowns, which are evaluated, and integers that have only a few values left."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from flint import arb

from verify.checker.deductions import Replay
from verify.checker.deductions.keys import key
from verify.checker.deductions.scope import Goal
from verify.claims import deductions as rule
from verify.claims.errors import Rejected
from verify.claims.models import Model
from verify.maths.evaluation import Undefined, at_rising_precision
from verify.maths.models import ModelEvaluator
from verify.maths.printing import to_text
from verify.maths.terms import Binder, Entry, Expression, Number, Relation, Sequent, Variable
from verify.maths.values import Unknown
from verify.maths.walking import body_at, children, substitute, variables_of
from verify.prover.deductions.algebra import as_term, is_plain_sum, rational, sub, tidy
from verify.prover.deductions.atoms import atoms_of
from verify.prover.deductions.collecting import line
from verify.prover.deductions.frames import Facts, Reason
from verify.prover.deductions.ranges import live
from verify.prover.deductions.relations import slack
from verify.prover.deductions.tasks import Task, only_for
from verify.syntax.arithmetic import operands

DIGITS = 9
MAX_TERMS = 30_000
MAX_VALUES = 16


def is_numeric(term: Expression) -> bool:
    """Whether it has no unknowns, and few enough terms to be evaluated."""
    return not variables_of(term) and _count(term) <= MAX_TERMS


def _count(term: Expression) -> float:
    """Inner ranges are taken to be as long as they are at the last index."""
    if isinstance(term, Entry) or (isinstance(term, Binder) and len(term.ends) < 2):
        return math.inf
    if isinstance(term, Binder):
        if max(map(_count, term.ends)) > MAX_TERMS:
            return math.inf
        length = approximately(sub(term.ends[1], term.ends[0])) + 1
        return max(length, 1) * max(1, _count(body_at(term, term.ends[1])))
    return sum(map(_count, children(term)))


@only_for()
def by_computing(task: Task) -> Reason | None:
    if atoms_of(task.goal) and is_numeric(task.goal):
        with suppress(Rejected, Undefined, Unknown):
            Replay(lambda _: False).reduce(Goal(task.frame.scope, task.goal), rule.Computed())
            return Reason(rule.Computed(), frozenset())
    return None


@lru_cache(maxsize=1_000)
def approximately(term: Expression) -> float:
    try:
        return float(arb(at_rising_precision(lambda: ModelEvaluator(Sequent((), (), (), {}), Model({})).value(term))))
    except (Rejected, Undefined, Unknown):
        return math.nan


def values(task: Task, atoms: Facts) -> Iterator[Expression]:
    for binder in live(task, atoms, "sum", "prod", "max", "min"):
        if is_numeric(binder) and math.isfinite(value := approximately(binder)):
            middle, error = Fraction(f"{value:.{DIGITS}e}"), Fraction(f"{abs(value) + 1e-30:.0e}") / 10 ** (DIGITS - 1)
            low, high = Number(middle - error), Number(middle + error)
            for claim in (Relation(binder, ">=", low), Relation(binder, "<=", high)):
                yield from task.alone.show(claim, by_computing) or ()


@lru_cache(maxsize=1_000)
def integer_range(facts: tuple[Expression, ...], name: str) -> tuple[float, float]:
    """What the conditions on this integer alone leave of it."""
    low, high = -math.inf, math.inf
    for fact in facts:
        if isinstance(fact, Relation) and fact.sign != "!=" and variables_of(fact) == (name,) and is_plain_sum(fact):
            slope, intercept = (rational(each) for each in line(slack(fact), name) or (fact, fact))
            if slope and intercept is not None:
                edge, strict = -intercept / slope, len(fact.sign) == 1
                if slope > 0 or fact.sign == "==":
                    low = max(low, math.floor(edge) + 1 if strict else math.ceil(edge))
                if slope < 0 or fact.sign == "==":
                    high = min(high, math.ceil(edge) - 1 if strict else math.floor(edge))
    return low, high


def _integers(task: Task, atoms: Facts) -> Iterator[tuple[str, float, float]]:
    for name in variables_of(*atoms):
        if task.frame.symbols[name].kind == "integer":
            yield name, *integer_range(tuple(task.frame.given), name)


def pinned(task: Task, atoms: Facts) -> Iterator[Expression]:
    """Each atom, with its value for an integer that has only one."""
    put = {name: as_term(int(low)) for name, low, high in _integers(task, atoms) if low == high}
    for atom in atoms if put else ():
        if key(fixed := tidy(substitute(atom, put))) != key(atom) and not operands(atom, "if"):
            yield from task.alone.take(rule.Congruent(to_text(atom), to_text(fixed))) or ()


@only_for()
def by_enumeration(task: Task) -> Reason | None:
    for name, low, high in _integers(task, atoms_of(task.goal)) if task.effort.seconds else ():
        if 0 < high - low < MAX_VALUES:
            return task.split(Relation(Variable(name), "<=", as_term(int(low + high) // 2)))
    return None
