"""Plain text with the letters and signs of print."""

import re

from verify.syntax import notation

LETTERS = {name: letter for letter, name in reversed(notation.LETTERS.items())}
LETTERS |= {short: LETTERS[name] for short, name in notation.SHORT_NAMES.items()}
_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "*": "·", "sqrt": "√", "sum": "Σ", "prod": "Π", "inf": "∞"}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def with_symbols(text: str) -> str:
    """Of a text in the strict grammar."""
    return re.sub(r"[<>=!]=|\*|[A-Za-z]+", lambda word: _SIGNS.get(word[0]) or LETTERS.get(word[0], word[0]), text)


def scientific(value: float) -> str:
    """Such as 2.15·10¹¹, or 10⁻³."""
    digits, _, power = f"{value:.2e}".partition("e")
    return f"{float(digits):g}·10".removeprefix("1·") + str(int(power)).translate(_SUPERSCRIPTS)
