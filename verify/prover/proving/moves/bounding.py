"""Moves that replace a root, a logarithm or an exponential by a bound on it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from verify.checker.proofs.context import Inequality
from verify.checker.proofs.factors import cancel
from verify.checker.proofs.forms import (
    ONE,
    ZERO,
    Atom,
    Exponent,
    Form,
    Monomial,
    exponential_part,
    number,
    single,
    total,
    varying,
)
from verify.checker.proofs.normalise import Reader
from verify.claims.errors import Rejected
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Goal, Hopeless, Known, Move, if_closed
from verify.prover.proving.shapes import atoms_of, cofactor, depending_on, slope_in, variables

MAX_PARTS = 4


def by_facts(goal: Goal) -> Iterator[Move]:
    """Cancel a term against a multiple of a fact."""
    for fact in goal.scope.facts:
        for monomial in fact.form.terms if len(fact.form) > 1 else ():
            key = frozenset(power for power in varying(monomial) if power[0].kind != "variable") or varying(monomial)
            if key and (len(key) > 1 or single(key).atom not in goal.variables) and cofactor(goal.form, key):
                use = partial(_use, goal, goal.shown(*fact), key)
                if any(atom.kind == "base" for atom, _ in key):
                    yield Move(-0.4, partial(if_closed, partial(use, whole=True)))
                yield Move(0.1, partial(use, whole=True))
                yield Move(0.5, partial(use, whole=False))


def by_lemmas(goal: Goal) -> Iterator[Move]:
    for atom, exponent in goal.form.powers:
        if atom.kind == "log" and exponent == 1 and not atom.constant:
            yield from _logarithm(goal, atom)
    for key, x in dict.fromkeys(map(exponential_part, goal.form.terms)):
        if key:
            for cost, name in ((0.4, "exp-tangent"), (0.7, "exp-quadratic"), (0.9, "exp-cubic")):
                for sign in (1, -1):
                    yield Move(cost + 0.1 * (sign < 0), partial(_exponential, goal, name, x, key, sign))


def roots(goal: Goal) -> Iterator[Move]:
    for atom, exponent in goal.form.powers:
        if atom.kind == "base" and 0 < exponent < 1 and len(atom.value) > 1 and not atom.constant:
            yield from _root(goal, atom, exponent)


def variable_powers(goal: Goal) -> Iterator[Move]:
    """A power of a sum, with an exponent up to 1, is at most the sum of the powers."""
    for atom, exponent in goal.form.powers:
        key, logs = frozenset([(atom, exponent)]), atoms_of(atom.value, "log") if atom.kind == "exp" else []
        if atom.kind == "pow" and exponent == 1:
            base, p = atom.arguments
        elif len(logs) == 1 and (slope := slope_in(atom.arguments[0], logs[0])) is not None:
            base, p = logs[0].arguments[0], number(exponent) * slope
        else:
            continue
        if len(base) == 2 and goal.points.of(ONE - p).sign > 0 > goal.points.of(cofactor(goal.form, key)).sign:
            yield Move(-0.3, partial(_lemma, goal, "root-subadditive", (*(Form([term]) for term in base), p), key))


def _logarithm(goal: Goal, atom: Atom) -> Iterator[Move]:
    """Compare the argument with one of its terms, with 1, or with the argument of another logarithm."""
    argument, key = atom.arguments[0], frozenset([(atom, 1)])
    others = [other.arguments[0] for other, _ in goal.form.powers if other.kind == "log" and other != atom]
    terms = [Form([term]) for term in argument] if 1 < len(argument) <= MAX_PARTS else []
    for centre in dict.fromkeys([*terms, ONE, *others[:3]]):
        try:
            Reader(goal.context).need(centre, strict=True)
            ratio = cancel(argument * Reader(goal.context).power(centre, -1))
            inverse = cancel(centre * Reader(goal.context).power(argument, -1))
        except Rejected:
            continue
        extra = 0.0 if centre in terms else 0.2
        for x in (ratio, inverse):
            yield Move(0.4 + extra, partial(_lemma, goal, "log-tangent", (x,), key))
            if goal.points.of(x - ONE).sign > 0:
                yield Move(0.6 + extra, partial(_lemma, goal, "log-pade", (x,), key))
                yield Move(0.9 + extra, partial(_lemma, goal, "log-geometric-mean", (x,), key))


def _root(goal: Goal, atom: Atom, exponent: Exponent) -> Iterator[Move]:
    key, p = frozenset([(atom, exponent)]), number(exponent)
    parts = [Form([term]) for term in atom.value.ordered] if len(atom.value) <= MAX_PARTS else []
    parts += [Form(term for term in atom.value if depending_on(term[0], x)) for x in variables(atom.value)]
    seen = {ZERO, atom.value}
    for part in parts:
        other = atom.value - part
        if part not in seen and goal.points.of(part).sign > 0 and goal.points.of(other).sign > 0:
            seen |= {part, other}
            if goal.points.of(cofactor(goal.form, key)).negative.any():
                yield Move(0.1, partial(_lemma, goal, "root-subadditive", (part, other, p), key))
                for centre in (part, other):
                    if len(centre) == 1 and goal.context.shows(Inequality(centre, strict=True)):
                        ratio = atom.value * Reader(goal.context).power(centre, -1)
                        yield Move(0.7, partial(_lemma, goal, "root-tangent", (ratio, p), key))
            else:
                yield from (Move(0.5, partial(_smaller_root, goal, each, atom, exponent)) for each in (part, other))


def _smaller_root(goal: Goal, part: Form, atom: Atom, exponent: Exponent) -> Argument:
    key, inverse = frozenset([(atom, exponent)]), number(1 / Fraction(exponent))
    return _lemma(goal, "compare-powers", (Reader(goal.context).power(part, exponent), single(key), inverse), key)


def _exponential(goal: Goal, name: str, x: Form, key: Monomial, sign: int) -> Argument:
    if sign > 0:
        return _lemma(goal, name, (x,), key)
    # The lemma at -x, times exp(x).
    known = goal.lemma(name, -x)
    return _use(goal, known, key, whole=True, scale=single(key))


def _lemma(goal: Goal, name: str, values: tuple[Form, ...], key: Monomial) -> Argument:
    known = goal.lemma(name, *values)
    try:
        return _use(goal, known, key, whole=True)
    except Hopeless:
        return _use(goal, known, key, whole=False)


def _use(goal: Goal, known: Known, key: Monomial, whole: bool, scale: Form = ONE) -> Argument:
    """Take away the multiple of a fact that cancels these powers: in all terms, or in those where the sign allows."""
    weight = cofactor(known.inequality.form * scale, key)
    if not weight:
        raise Hopeless
    inverse = Reader(goal.context).power(weight, -1) * scale
    shares = [Form([term]) * inverse for term in cofactor(goal.form, key)]
    allowed = [share for share in shares if goal.scope.points.of(share).sign > 0]
    if not whole and len(allowed) in (0, len(shares)):
        raise Hopeless
    multiple = cancel(total(shares if whole else allowed))
    at = goal.scope.points.of
    if at(multiple).sign < 1 or at(goal.form).minus(at(multiple).times(at(known.inequality.form))).sign < 1:
        raise Hopeless
    return goal.combine([[goal.shown(multiple), known]])
