"""Forms at sample points, in floats with error bars. They say which subgoals look true, and decide nothing."""

import math
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from verify.checker.proofs.forms import Atom, Exponent, Form, Monomial, exponential_part, number
from verify.checker.proofs.intervals import End

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

ROUNDING = 1e-14
UNDERFLOW = 1e-300
MAX_REMEMBERING = 150
"""Only the latest sets of points keep the values computed on them, which would otherwise fill the memory."""

_remembering: deque["Points"] = deque()


class Values(NamedTuple):
    """Not a number where the form is undefined or overflows. Such a point is neither negative nor positive."""

    value: Floats
    error: Floats

    @property
    def negative(self) -> Mask:
        return self.value < -self.error

    @property
    def positive(self) -> Mask:
        return self.value > self.error

    @property
    def known(self) -> Mask:
        return np.isfinite(self.value) & np.isfinite(self.error)

    @property
    def sign(self) -> int:
        """1 if no value is negative, otherwise -1 if none is positive, otherwise 0."""
        return 1 if not self.negative.any() else 0 if self.positive.any() else -1

    @property
    def vanishes(self) -> bool:
        return bool(self.known.any()) and not (self.negative.any() or self.positive.any())

    def times(self, other: "Values") -> "Values":
        error = np.abs(self.value) * other.error + (np.abs(other.value) + other.error) * self.error
        return Values(self.value * other.value, error + UNDERFLOW)

    def minus(self, other: "Values") -> "Values":
        return Values(self.value - other.value, self.error + other.error)


class Points:
    def __init__(self, columns: Mapping[str, Floats], count: int) -> None:
        """A column gives the values of a variable, or of another atom that is treated as one."""
        self.columns, self.count = columns, count
        self._forget()

    def _forget(self) -> None:
        self._powers: dict[tuple[Atom, Exponent], Values] = {}
        self._monomials: dict[Monomial, Values] = {}
        self._forms: dict[Form, Values] = {}

    def where(self, chosen: Mask | NDArray[np.intp]) -> "Points":
        count = len(np.empty(self.count)[chosen])
        return Points({name: column[chosen] for name, column in self.columns.items()}, count)

    def moved(self, name: str, column: Floats) -> "Points":
        return Points({**self.columns, name: column}, self.count)

    def of(self, form: Form) -> Values:
        if form not in self._forms:
            if not self._forms:
                _remembering.append(self)
                if len(_remembering) > MAX_REMEMBERING:
                    _remembering.popleft()._forget()
            value, error = np.zeros(self.count), np.zeros(self.count)
            for monomial, coefficient in form:
                term, factor = self.monomial(monomial), to_float(coefficient)
                value += factor * term.value
                error += abs(factor) * (term.error if monomial else ROUNDING)
            self._forms[form] = Values(value, error)
        return self._forms[form]

    def size(self, form: Form) -> Floats:
        """The sum of the sizes of its terms."""
        sizes = (np.abs(to_float(coefficient) * self.monomial(monomial).value) for monomial, coefficient in form)
        return sum(sizes, np.zeros(self.count))

    def monomial(self, monomial: Monomial) -> Values:
        if not monomial:
            return Values(np.ones(self.count), np.zeros(self.count))
        if monomial not in self._monomials:
            exponentials, logarithm = exponential_part(monomial)
            if len(exponentials) < 2 or any(atom in self.columns for atom, _ in exponentials):
                factors = [self._power(*power) for power in sorted(monomial)]
            else:
                # One by one they might overflow.
                factors = [self.monomial(monomial - exponentials), _exponential(self.of(logarithm))]
            result, *others = factors
            for other in others:
                result = result.times(other)
            self._monomials[monomial] = result
        return self._monomials[monomial]

    def _power(self, atom: Atom, exponent: Exponent) -> Values:
        if (atom, exponent) not in self._powers:
            power = to_float(exponent)
            if atom.kind == "exp" and atom not in self.columns:
                value, error = _exponential(self.of(number(exponent) * atom.arguments[0]))
            elif exponent == 1:
                value, error = self._atom(atom)
            else:
                base, slack = self._power(atom, 1)
                if exponent.denominator > 1:
                    base = np.where((base < 0) & (base >= -slack), 0, base)
                value = base**power
                error = np.maximum(np.abs(base) + math.copysign(1, power) * slack, 0) ** power - np.abs(value)
                error = np.abs(error) + UNDERFLOW * (base != 0)
            self._powers[atom, exponent] = Values(value, np.abs(error) + ROUNDING * np.abs(value))
        return self._powers[atom, exponent]

    def _atom(self, atom: Atom) -> Values:
        if atom in self.columns:
            return Values(self.columns[atom], np.zeros(self.count))
        if atom.kind == "pi":
            return Values(np.full(self.count, math.pi), np.zeros(self.count))
        (value, error), *others = (self.of(argument) for argument in atom.arguments)
        match atom.kind:
            case "log":
                return Values(np.log(value), -np.log1p(-error / value))
            case "max" | "min":
                pick = np.maximum if atom.kind == "max" else np.minimum
                chosen = pick(value, others[0].value)
                return Values(chosen, np.where(chosen == value, error, others[0].error))
            case "floor" | "ceil":
                rounded = np.floor(value + error) if atom.kind == "floor" else np.ceil(value - error)
                return Values(rounded, np.where(error > 1e-6, 2 * error + 1, 0))
            case "pow":
                result = value ** others[0].value
                largest = (np.abs(value) + error) ** others[0].value + UNDERFLOW * (value != 0)
                return Values(result, largest - (1 - 1e-9) * np.abs(result))
        return Values(value, error)


def _exponential(inner: Values) -> Values:
    value = np.exp(inner.value)
    return Values(value, np.exp(inner.value + inner.error) - value + ROUNDING * value + UNDERFLOW)


def to_float(value: fmpq | Exponent) -> float:
    try:
        return int(value.numerator) / int(value.denominator)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def end_to_float(end: End) -> float:
    return end.infinity * math.inf if end.infinity else to_float(end.value)
