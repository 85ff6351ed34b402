"""The two sides of an inequality as numbers to read."""

from collections.abc import Callable

from flint import arb, ctx, fmpq

from verify.maths.printing import number_text
from verify.maths.reals import fraction
from verify.maths.values import Value

DIGITS = 7
_MOST_DIGITS = 25


def decimal(value: Value, digits: int = DIGITS) -> str:
    """A short fraction stays exact."""
    exact = number_text(fraction(value)) if isinstance(value, fmpq) and value.height_bits() < 200 else ""
    if 0 < len(exact) <= digits + 2:
        return exact
    with ctx.workprec(128):
        ball = arb(value)
        return "0" if ball.contains(0) else str(ball.str(digits, radius=False))


def sides(left: Callable[[int], str], right: Callable[[int], str], difference: str) -> dict[str, str]:
    """Each side is asked for the digits that tell it from the other."""
    choices = range(DIGITS, _MOST_DIGITS + 1, 3) if difference != "0" else ()
    digits = next((n for n in choices if left(n - 2) != right(n - 2)), _MOST_DIGITS if choices else DIGITS)
    return {"left side": left(digits), "right side": right(digits), "left - right": difference}


def failure(place: str, found: dict[str, str]) -> tuple[str, dict[str, str]]:
    """A sentence on the `sides`, and their keys in the JSON line."""
    left, right = found["left side"], found["right side"]
    return f"Fails{place}: the left side is {left} and the right side is {right}.", {"left": left, "right": right}
