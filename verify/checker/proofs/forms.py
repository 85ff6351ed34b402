"""The normal form: a sum of rational multiples of products of rational powers of atoms.

The arithmetic here is right wherever its operands are defined, and its results are then defined too. Whatever
depends on a sign is in `normalise`.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

from flint import fmpq

from verify.checker.proofs.limits import MAX_ATOM_TEXT, MAX_BITS, MAX_POWER, MAX_PRODUCT, spend, within

Kind = Literal["variable", "pi", "base", "log", "exp", "max", "min", "floor", "ceil", "pow"]
Exponent = int | Fraction


class Atom(str):
    """What the normal form does not multiply out. An atom is its own text, so equal atoms have equal values.

    A `base` stands for its argument under a root or in a denominator. A `pow` has a variable exponent and a base that
    is not known to be positive.
    """

    kind: Kind
    arguments: tuple["Form", ...]
    atoms: frozenset["Atom"]
    """Itself, and all atoms inside it."""
    constant: bool

    def __new__(cls, kind: Kind, *arguments: "Form", name: str = "") -> "Atom":
        inside = ", ".join(map(str, arguments))
        if kind == "pow":
            name = f"(({arguments[0]})^({arguments[1]}))"
        elif kind == "base":
            name = inside if inside.isdigit() else f"({inside})"
        elif kind == "exp" and inside == "1":
            name = "e"
        atom = super().__new__(cls, name or f"{kind}({inside})")
        within(len(atom), MAX_ATOM_TEXT, "characters in an atom")
        atom.kind, atom.arguments = kind, arguments
        atom.atoms = frozenset([atom]).union(*(argument.atoms for argument in arguments))
        atom.constant = all(inner.kind != "variable" for inner in atom.atoms)
        return atom

    @cached_property
    def value(self) -> "Form":
        return self.arguments[0] if self.kind == "base" else single([(self, 1)])


Monomial = frozenset[tuple[Atom, Exponent]]
UNIT: Monomial = frozenset()


class Form:
    """Immutable. No coefficient is zero."""

    def __init__(self, terms: Iterable[tuple[Monomial, fmpq]] = ()) -> None:
        total: dict[Monomial, fmpq] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        self.terms = {monomial: coefficient for monomial, coefficient in total.items() if coefficient}
        spend(len(total) + 1)

    def __iter__(self) -> Iterator[tuple[Monomial, fmpq]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    def __add__(self, other: "Form") -> "Form":
        return Form([*self, *other])

    def __neg__(self) -> "Form":
        return self._negative

    def __sub__(self, other: "Form") -> "Form":
        return self + -other

    def __mul__(self, other: "Form") -> "Form":
        within(len(self) * len(other), MAX_PRODUCT, "terms in a product")
        within(self._bits + other._bits, MAX_BITS, "bits in a number")
        spend(len(self) * len(other) * (1 + (self._bits + other._bits) // 500))
        return Form((m, a * b * c) for left, a in self for right, b in other for m, c in _times(left, right))

    def __pow__(self, times: int) -> "Form":
        within(times, MAX_POWER, "in a power of a sum")
        return product([self] * times)

    def __str__(self) -> str:
        return self._text

    __repr__ = __str__

    @cached_property
    def rational(self) -> fmpq | None:
        """Its value, if it has no atoms."""
        return self.terms.get(UNIT, fmpq(0)) if self.terms.keys() <= {UNIT} else None

    @cached_property
    def powers(self) -> list[tuple[Atom, Exponent]]:
        """The powers of atoms in its terms, in a fixed order."""
        return sorted(UNIT.union(*self.terms))

    @cached_property
    def atoms(self) -> frozenset[Atom]:
        """All its atoms, at any depth."""
        return frozenset[Atom]().union(*(atom.atoms for atom, _ in self.powers))

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is one."""
        if len(self) != 1 or len(self.powers) != 1:
            return None
        return self.powers[0][0] if self.powers[0][1] == 1 and self.terms.get(frozenset(self.powers)) == 1 else None

    @cached_property
    def ordered(self) -> list[tuple[Monomial, fmpq]]:
        """Its terms, in an order that does not depend on the coefficients."""
        return sorted(self, key=lambda term: (sorted(varying(term[0])), sorted(term[0])), reverse=True)

    @cached_property
    def _negative(self) -> "Form":
        return Form((monomial, -coefficient) for monomial, coefficient in self)

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset((monomial, int(coefficient.p)) for monomial, coefficient in self))

    @cached_property
    def _bits(self) -> int:
        return max((coefficient.height_bits() for coefficient in self.terms.values()), default=0)

    @cached_property
    def _text(self) -> str:
        terms = sorted(self.ordered, key=lambda term: term[1] < 0)
        text = " ".join(f"{'-' if c < 0 else '+'} {_write_term(monomial, abs(c))}" for monomial, c in terms)
        return ("-" if text.startswith("-") else "") + (text[2:] or "0")


def number(value: int | Fraction | fmpq) -> Form:
    return Form([(UNIT, fmpq(value.numerator, value.denominator))])


def single(monomial: Iterable[tuple[Atom, Exponent]]) -> Form:
    """The form of one monomial that is already reduced."""
    return _single(frozenset(monomial))


@lru_cache(maxsize=10_000)
def _single(monomial: Monomial) -> Form:
    return Form([(monomial, fmpq(1))])


@lru_cache(maxsize=1_000)
def variable(name: str) -> Form:
    return Atom("variable", name=name).value


def total(forms: Iterable[Form]) -> Form:
    return Form(term for form in forms for term in form)


def product(forms: Iterable[Form]) -> Form:
    result = ONE
    for form in forms:
        result = form if result is ONE else result * form
    return result


@lru_cache(maxsize=10_000)
def varying(monomial: Monomial) -> Monomial:
    return frozenset(power for power in monomial if not power[0].constant)


@lru_cache(maxsize=10_000)
def exponential_part(monomial: Monomial) -> tuple[Monomial, Form]:
    """Its powers of exponentials that are not constant, and the logarithm of their product."""
    part = frozenset(power for power in varying(monomial) if power[0].kind == "exp")
    return part, total(number(exponent) * atom.arguments[0] for atom, exponent in part)


def exponent_of(value: fmpq) -> Exponent:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def power_product(powers: Iterable[tuple[Atom, Exponent]]) -> Form:
    """Collect the powers of each atom, and multiply out the whole part of the power of a base."""
    exponents: dict[Atom, Exponent] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents.get(atom, 0) + exponent
    kept, expanded = [], []
    for atom, exponent in exponents.items():
        within(exponent.numerator.bit_length() + exponent.denominator.bit_length(), MAX_BITS, "bits in a number")
        if atom.kind == "base" and (exponent >= 1 or (exponent < 0 and len(atom.arguments[0]) == 1)):
            whole = math.floor(exponent)
            expanded.append(whole_power(atom.arguments[0], whole))
            exponent -= whole
        if exponent:
            kept.append((atom, exponent.numerator if exponent.denominator == 1 else exponent))
    return product([single(kept), *expanded])


def whole_power(form: Form, exponent: int) -> Form:
    """A natural power of any form, or an integer power of a single term."""
    if len(form) != 1:
        return form**exponent
    if exponent == 1:
        return form
    ((monomial, coefficient),) = form
    if abs(coefficient) == 1:
        coefficient **= exponent % 2
    else:
        within((coefficient.height_bits() - 1) * abs(exponent), MAX_BITS, "bits in a number")
        coefficient **= exponent
    return number(coefficient) * power_product((atom, power * exponent) for atom, power in monomial)


@lru_cache(maxsize=10_000)
def _times(left: Monomial, right: Monomial) -> tuple[tuple[Monomial, fmpq], ...]:
    return tuple(power_product([*left, *right]))


def _write_term(monomial: Monomial, coefficient: fmpq) -> str:
    powers = sorted(monomial, key=lambda power: (not power[0].constant, power[0].kind != "variable", power))
    above = [_write_power(atom, exponent) for atom, exponent in powers if exponent > 0 or atom.kind == "exp"]
    below = [_write_power(atom, -exponent) for atom, exponent in powers if exponent < 0 and atom.kind != "exp"]
    if coefficient.p != 1 or not above:
        above.insert(0, str(coefficient.p))
    if coefficient.q != 1:
        below.insert(0, str(coefficient.q))
    return "*".join(above) + (f"/({'*'.join(below)})" if len(below) > 1 else f"/{below[0]}" if below else "")


def _write_power(atom: Atom, exponent: Exponent) -> str:
    if exponent == 1:
        return atom
    if atom.kind == "exp":
        return f"exp({number(exponent) * atom.arguments[0]})"
    if exponent == Fraction(1, 2):
        return f"sqrt({atom.value})"
    written = str(number(exponent))
    return f"{atom}^{written}" if exponent.denominator == 1 else f"{atom}^({written})"


ZERO, ONE = Form(), single(UNIT)
