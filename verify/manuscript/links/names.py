"""A name with its scripts, which may be indices, labels or a power."""

import re

from verify.manuscript.links import folds
from verify.manuscript.links.conventions import is_variant
from verify.manuscript.links.rows import raised_row
from verify.manuscript.links.transcribing import bound_name, full_name
from verify.manuscript.links.usage import head, rank_in, subscripts
from verify.maths.terms import Constant, Entry, Expression, Variable
from verify.syntax.arithmetic import apply
from verify.syntax.items import Item, Row, error_at, has, lone, names_in, spelling, split

_GREEK_OR_WORD = re.compile("[A-Za-z]{2,}")
_ITERATE = re.compile(r"0|[ijkntKNT] ?[+-] ?[12]")


class NameReader(folds.LenientReader):
    def _is_power(self, item: Item, exponent: Row) -> bool:
        """Unlike the labels of `x^{(t)}`, `V^\\pi` and `w_t^i`."""
        if item.value == "e" and not item.lower:
            return True
        if (bracket := lone(exponent, "GROUP")) and item.value in "TKn" and has(bracket.rows[0], "FRAC", "TIMES"):
            return not item.lower
        if not exponent or lone(exponent, "GROUP") or any(x.style == "upright" for x in names_in(exponent)):
            return False
        base = _GREEK_OR_WORD.fullmatch(item.value) and item.value not in ("ell", "theta", "mu", "pi", "phi")
        is_number = not item.lower and (base or item.value in "TKntcCbr")
        if head(item) in self.usage.iterates and not is_number and _ITERATE.fullmatch(spelling(exponent)):
            return False
        if not any(names_in(exponent)):
            if head(item) in self.usage.numbered or not has(exponent, "NUMBER", "FRAC"):
                return False
            return all(x.kind in ("NUMBER", "SIGN", "TIMES", "FRAC") for x in exponent)
        if has(exponent, "FRAC", "TIMES", "SQRT", "FUNCTION") or (spelling(exponent) == item.value and not item.lower):
            return True
        return bool(is_number or (not item.lower and len(exponent) > 1)) and item.value != "pi"

    def _labelled(self, item: Item) -> Expression:
        """With all its scripts as labels or indices."""
        name, indices = full_name(item), []
        if item.lower and item.upper is None and bound_name(item) in self.scope:
            return Variable(bound_name(item))
        if item.value in self.usage.conventions.twins and is_variant(item) and name not in self.scope:
            name += "_variant"
        if item.value in self.usage.ranked and any(map(rank_in, subscripts(item))):
            name += "_ranked"
        if set(item.marks) - {"prime", "star", "dagger", "transpose", "!", "+", "-"}:
            raise error_at(item, "this mark cannot be read")
        above = raised_row(item)
        above = bracket.rows[0] if (bracket := lone(above, "GROUP")) and bracket.opens("(") and bracket.bare else above
        for number, script in enumerate((*subscripts(item), *(x for x in split(above, "COMMA") if x))):
            name += "_up" if number == len(subscripts(item)) else ""
            label = script[0] if len(script) == 1 and script[0].bare else None
            if label and (label.style == "upright" or label.kind in ("FUNCTION", "SET")) and label.value.isalnum():
                name += f"_{label.value}"
            elif label and label.kind == "SIGN":
                name = name.removesuffix("_up") + {"+": "_plus", "-": "_minus"}[label.value]
            else:
                indices.append(self.expression(script, item))
        if item.value in self.usage.coordinate_first and len(indices) == 2 and not above:
            indices.reverse()
        value: Expression = Entry(name, tuple(indices)) if indices else Variable(name)
        if value == Variable("e") or (value == Variable("pi") and not self.usage.pi_is_a_name):
            value = Constant("e") if name == "e" else Constant("pi")
        for mark in item.marks:
            value = apply({"!": "factorial"}.get(mark, mark), value) if mark in ("!", "transpose") else value
        return value

    def name(self, item: Item) -> Expression:
        return self._labelled(item)
