"""Substitution, derivatives and inversion with respect to an atom. As in algebra.py, domains are ignored."""

from collections.abc import Callable
from fractions import Fraction

from verify.checker.deductions.keys import key
from verify.maths.operators import is_scalar_operation
from verify.maths.terms import ONE, Apply, Binder, Expression, Variable
from verify.maths.walking import children, map_children, substitute, variables_of
from verify.prover.deductions.algebra import (
    E,
    add,
    addends,
    call,
    div,
    factors,
    linear_parts,
    mul,
    power,
    rational,
    separate,
    simplify,
    sub,
)
from verify.prover.deductions.calculus import NoFormula, derivative

_UNKNOWN = Variable("#unknown")


def has(term: Expression, atom: Expression) -> bool:
    """Whether a scalar step sees the atom or variable in the term."""
    return _is(term, atom) or (is_scalar_operation(term) and any(has(child, atom) for child in children(term)))


def _is(term: Expression, other: Expression) -> bool:
    return (
        type(term) is type(other)
        and is_scalar_operation(term) == is_scalar_operation(other)
        and key(term) == key(other)
    )


def having(*atoms: Expression) -> Callable[[Expression], bool]:
    return lambda term: any(has(term, atom) for atom in atoms)


def put(term: Expression, old: Expression, new: Expression) -> Expression:
    """With `new` for `old`, outside all other atoms."""
    if _is(term, old):
        return new
    return map_children(lambda part: put(part, old, new), term) if is_scalar_operation(term) else term


def put_inside(term: Expression, old: Expression, new: Expression) -> Expression:
    """With `new` for `old` at any depth."""
    if _is(term, old):
        return new
    if isinstance(term, Binder) and term.index in variables_of(old, new):
        term = substitute(term, {"#": Variable(term.index)})
    return map_children(lambda part: put_inside(part, old, new), term)


def slope(term: Expression, atom: Expression) -> Expression | None:
    """The derivative. There is none if the atom stands inside a kink."""
    try:
        return simplify(put(derivative(put(term, atom, _UNKNOWN), _UNKNOWN.name), _UNKNOWN, atom))
    except NoFormula:
        return None


def undone(
    term: Expression, value: Expression, varies: Callable[[Expression], bool]
) -> list[tuple[Expression, Expression]]:
    """Equations that `term == value` gives when a logarithm, an exponential or a power is undone."""
    if isinstance(term, Apply) and term.operator == "log":
        return [(term.arguments[0], mul(*map(_exponential, addends(value))))]
    found = []
    for base, exponent in factors(term)[1].values():
        rest = div(mul(value, power(base, exponent)), term)
        if varies(exponent):
            found.append(
                (exponent, simplify(call("log", rest)) if base == E else div(call("log", rest), call("log", base)))
            )
        elif exponent != ONE and varies(base):
            found.append((base, power(rest, div(1, exponent))))
    return found


def isolated(term: Expression, atom: Expression) -> Expression | None:
    """A value of the atom at which the term vanishes."""
    if is_scalar_operation(atom):
        term, atom = put(term, atom, _UNKNOWN), _UNKNOWN
    varies = having(atom)
    own = [each for each in addends(term) if varies(each)]
    if len(own) == 1:
        (times, part), rest = separate(own[0], varies), sub(term, own[0])
    else:
        found = linear_parts(term, varies)
        if len(moving := [each for each in found if each[1] != ONE]) != 1:
            return None
        (times, part), rest = moving[0], add(*(fixed for fixed, each in found if each == ONE))
    value = div(mul(-1, rest), times)
    if key(part) == key(atom):
        return value
    if isinstance(part, Apply) and part.operator in ("add", "sub"):
        return isolated(add(*addends(part), mul(-1, value)), atom)
    equations = undone(part, value, varies)
    return isolated(sub(*equations[0]), atom) if len(equations) == 1 and not varies(equations[0][1]) else None


def _exponential(term: Expression) -> Expression:
    logarithms = [
        x for x, times in factors(term)[1].values() if isinstance(x, Apply) and (x.operator, times) == ("log", ONE)
    ]
    return power(logarithms[0].arguments[0], div(term, logarithms[0])) if logarithms else call("exp", term)


def root_of(square: Expression) -> Expression | None:
    """What it is the square of, by its form."""
    scale, powers = factors(square)
    halves = [(base, rational(exponent)) for base, exponent in powers.values()]
    if scale != 1 or any(times is None or times % 2 for _, times in halves):
        return None
    return mul(*(power(base, Fraction(times or 0, 2)) for base, times in halves))
