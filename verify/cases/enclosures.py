"""The balls that claims compute with. FLINT's own take floats in silently, and answer False where they cannot tell."""

from collections.abc import Callable
from numbers import Number
from typing import Any

from flint import arb, fmpq, fmpz

from verify.maths import reals
from verify.maths.comparison import HypothesisUnresolved
from verify.maths.reals import Bracket, Real

_FLINTS_OWN = (arb, int, fmpq, fmpz)


def _operand(value: Any) -> Any:
    """Raises TypeError for a float. None if it is no number at all, such as an array."""
    if isinstance(value, _FLINTS_OWN):
        return value
    return reals.ball(value) if isinstance(value, Number | Bracket) else None  # type: ignore[arg-type]


def _enclosed(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_enclosed, result))
    return Enclosure(result) if isinstance(result, arb) else result


def _argument(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_argument(each) for each in value]
    return value if (operand := _operand(value)) is None else operand


def _method(operation: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values, **named: _enclosed(
        operation(*map(_argument, values), **{name: _argument(value) for name, value in named.items()})
    )


def _operator(name: str) -> Callable[..., Any]:
    operation = getattr(arb, name)

    def apply(self: arb, other: Any) -> Any:
        operand = _operand(other)
        return NotImplemented if operand is None else Enclosure(operation(self, operand))

    return apply


def _relation(name: str, opposite: str) -> Callable[..., Any]:
    certainly, certainly_not = getattr(arb, name), getattr(arb, opposite)

    def decide(self: arb, other: Any) -> Any:
        if (operand := _operand(other)) is None:
            return NotImplemented
        if not (answer := certainly(self, operand)) and not certainly_not(self, operand):
            raise HypothesisUnresolved(f"{self} and {other} are too close to compare")
        return answer

    return decide


class Enclosure(arb):
    """A ball that mixes with Fractions, refuses floats, and compares only where the answer is certain."""

    __slots__ = ()

    __neg__, __pos__, __abs__ = _method(arb.__neg__), _method(arb.__pos__), _method(arb.__abs__)
    __contains__ = _method(arb.__contains__)
    __add__, __radd__, __sub__, __rsub__ = map(_operator, ("__add__", "__radd__", "__sub__", "__rsub__"))
    __mul__, __rmul__, __pow__, __rpow__ = map(_operator, ("__mul__", "__rmul__", "__pow__", "__rpow__"))
    __truediv__, __rtruediv__ = map(_operator, ("__truediv__", "__rtruediv__"))
    __lt__, __ge__ = _relation("__lt__", "__ge__"), _relation("__ge__", "__lt__")
    __gt__, __le__ = _relation("__gt__", "__le__"), _relation("__le__", "__gt__")
    __eq__, __ne__ = _relation("__eq__", "__ne__"), _relation("__ne__", "__eq__")


# Every named member, whichever this release of FLINT has.
for _name, _member in vars(arb).items():
    if isinstance(_member, staticmethod):
        setattr(Enclosure, _name, staticmethod(_method(_member)))
    elif not _name.startswith("_"):
        setattr(Enclosure, _name, _method(_member) if callable(_member) else property(_method(_member.__get__)))


def ball(value: Real) -> arb:
    """An enclosure of the value at the working precision."""
    return Enclosure(reals.ball(value))


def log(value: Real) -> arb:
    return ball(value).log()


def exp(value: Real) -> arb:
    return ball(value).exp()


def sqrt(value: Real) -> arb:
    return ball(value).sqrt()
