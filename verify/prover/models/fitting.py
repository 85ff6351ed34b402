"""Formulas for long families, such as `1/sqrt(t)` and `10^(t - 20)`."""

from collections.abc import Iterator, Sequence

import numpy as np

from verify.maths.grammar import parse_term
from verify.maths.printing import to_text
from verify.maths.terms import Expression, Number
from verify.prover.models.numerals import rational, rounded
from verify.prover.models.operations import Array


def fits(values: Array, ranges: Sequence[Array], indices: Sequence[str]) -> Iterator[Expression]:
    """Formulas in the indices that come near the values, the simplest first."""
    middle = float(np.median(values))
    texts = ["0", "1", "-1", *(f"1/{x[-1]}" for x in ranges if x[-1] > 0), *_near(middle)]
    axis = int(np.argmax(values.shape))
    line = np.moveaxis(values, axis, 0).reshape(values.shape[axis], -1)[:, 0]
    laws = _laws(line, np.array(ranges[axis], float))
    texts += [text.replace("#", indices[axis]) for text in laws]
    if len(indices) > 1:
        texts += [f"if({indices[-2]} == {indices[-1]}, {x}, 0)" for x in ("1", *_near(float(values.flat[0])))]
    return map(parse_term, dict.fromkeys(texts))


def _laws(line: Array, places: Array) -> Iterator[str]:
    """In the index `#`."""
    last, sign = int(places[-1]), -1.0 if np.median(line) < 0 else 1.0
    if (line[1:-1] * line[2:] < 0).all():
        yield from (_times(x, "(-1)^#") for x in _near(float(line[1] * (-1) ** places[1])))
    usable = (sign * line > 0) & (places > 0)
    logs, t = np.log(sign * line[usable]), places[usable]
    for digits in (0, 1, 2, 4) if len(t) > 2 else ():
        power = np.polyfit(np.log(t), logs, 1)[0]
        if 0 < abs(power := float(rounded(power, digits) if digits else np.rint(2 * power) / 2)) <= 8:
            shape = {1: "#", 0.5: "sqrt(#)"}.get(abs(power), f"#^({_text(abs(power))})")
            for scale in ("1", "-1", *_near(sign * np.exp(np.mean(logs - power * np.log(t))))):
                yield _times(scale, shape) if power > 0 else f"{scale}/{shape}"
            if power > 0:
                yield _times(_text(sign), shape.replace("#", f"(#/{last + 1})"))
        rate = np.polyfit(t, logs, 1)[0]
        growth = float(rounded(np.expm1(min(abs(rate), 99)), max(digits, 1)))
        for base in (2, 10, 1000) if not digits else (growth + (growth < 9),) if growth > 0 else ():
            steps, exponent = (t - last, f"# - {last}") if rate > 0 else (1 - t, "1 - #")
            for scale in (_text(sign), *_near(sign * np.exp(np.mean(logs - steps * np.log(base))))):
                yield _times(scale, f"({_text(base)})^({exponent})")
    jump = int(np.argmax(abs(np.diff(line))))
    for before, after in zip(_near(np.median(line[: jump + 1])), _near(np.median(line[jump + 1 :])), strict=False):
        yield f"if(# <= {int(places[jump])}, {before}, {after})"


def _times(scale: str, shape: str) -> str:
    return shape if scale == "1" else f"{scale}*{shape}"


def _near(value: float) -> list[str]:
    power_of_ten = np.sign(value) * 10 ** np.floor(np.log10(abs(value)))
    near = (power_of_ten, *(rounded(value, digits) for digits in (1, 2, 4, 9)))
    return [_text(float(x)) for x in near if np.isfinite(x)]


def _text(value: float) -> str:
    return to_text(Number(rational(value)))
