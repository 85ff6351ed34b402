"""A manuscript's LaTeX as rows of items. What `verify prove` would refuse becomes an item of the kind `OTHER`."""

import re
from contextlib import suppress
from functools import lru_cache, partial

from verify.claims.errors import BadInput
from verify.syntax import notation
from verify.syntax.items import OPERANDS, Item, Row, Source, at, lone, rows_in, spelling
from verify.syntax.tokens import Scanner
from verify.syntax.tree import Parser
from verify.syntax.usage import promote_operators

MAX_LENGTH = 5_000
_WORD = re.compile(
    r"(?:[A-Z]?[a-z]*[aeiou][a-z]+|[A-Z][a-z]+[aeiou]|[UL]CB|KL|kl)(?<=[A-Za-z]{2})(?=\s*(?:[_^(]|\\left\())"
)
_RESPELLED = {
    r"\\operatorname\*?(?=\{\s*\\math)|\\scriptscriptstyle|(?<=[A-Za-z0-9}])\{\}(?=\^)": "",
    r"\\texttt": r"\\mathrm",
    r"\{ +T\}": "{T}",
    r"\^\{('+)\}": r"\1",
    r"\\mathop\{\\mathbb\}": r"\\mathbb",
    r"\\llbracket([^<=>,]{0,99}[<=>].{0,99}?)\\rrbracket": r"\\mathbb{1}(\1)",
}
"""None is longer than what it replaces, and so columns are kept."""
_LABELS = {"!": "only", "+": "plus", "-": "minus"}
HYPERBOLIC = ("cosh", "sinh", "tanh")
_OPERATORS = {r"\int": "integral", r"\lim": "lim", r"\limsup": "limsup", r"\liminf": "liminf"}
_OPTIMUM = re.compile(r"\\arg\s*\\?(max|min)(?![a-z])|\\(?:operatorname\*?|mathrm|text)\{arg(?:\\,|\s)*(max|min)\}")
_NOT_IN = re.compile(r"\\not\s*\\?in(?![a-z])")
_OTHER = re.compile(r"\\[A-Za-z]+|\\?.", re.DOTALL)
_ACCENTS = re.compile(r"\\(mathfrak|dot|ddot|mathring|breve|overrightarrow)(?![A-Za-z])")
_MATRIX = re.compile(r"\\begin\{([pbvBV]?matrix|smallmatrix|array)\}.*?\\end\{\1\}", re.DOTALL)
_SYMBOLS = frozenset("varpi varsigma omicron aleph hbar imath jmath dagger emptyset varnothing diamond sharp".split())  # noqa: SIM905


class Unreadable(BadInput):
    def __init__(self, reason: str, offset: int = 0) -> None:
        super().__init__(reason)
        self.offset = offset


@lru_cache(maxsize=50_000)
def row_of(latex: str) -> Row:
    """The result is shared, so it must not be changed. Raises `Unreadable`."""
    if len(latex) > MAX_LENGTH:
        raise Unreadable(f"it is longer than the limit of {MAX_LENGTH:,} characters")
    # The dollar sign marks it as LaTeX, in which `nT` is a product.
    plain = latex
    for pattern, spelled in _RESPELLED.items():
        plain = re.sub(pattern, partial(_padded, spelled), plain)
    source = Source(f"{plain}$")
    try:
        row = _Parser(source, _Scanner(source, ()).scan()).row()
    except BadInput as error:
        found = re.match(r"(.*) \(column (\d+)\)", str(error))
        raise Unreadable(*((found[1], int(found[2]) - 1) if found else (str(error), 0))) from None
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None
    for inner in rows_in(row):
        for index in reversed(range(len(inner))):
            _settle(inner, index)
    promote_operators([row], ("O", "Omega", "Theta", "size", "entry", "all", "call", "chi"), ())
    return row


def _settle(row: Row, index: int) -> None:
    """What an item is, where only its neighbours or its scripts tell."""
    item, after = row[index], at(row, index + 1)
    if item.kind == "NAME" and item.value in ("P", "E") and after.opens("["):
        item.kind, item.value = "FUNCTION", "E"  # here it is the measure, whatever its argument
    elif item.kind == "STOP" and {at(row, index - 1).kind, after.kind} <= {*OPERANDS}:
        item.kind, item.value = "TIMES", "*"
    elif item.kind == "NAME" and item.value == "e" and item.upper and not item.lower and after.opens("("):
        row.insert(index + 1, after.like("TIMES", "*"))
    elif item.kind == "NABLA" and "transpose" in item.marks and re.search(r"^\\nabla\s*_\{?[kst]\b", item.typed):
        item.kind, item.value = "NAME", "nabla"
    elif item.opens("|") and (bars := lone(item.rows[0], "GROUP")) and bars.opens("|") and bars.bare:
        item.value, item.style, item.rows = "‖", "‖", bars.rows


def _padded(spelled: str, found: re.Match[str]) -> str:
    return found.expand(spelled).ljust(len(found[0]))


class _Scanner(Scanner):
    def _next(self) -> None:
        if optimum := _OPTIMUM.match(self.text, self.at):
            return self._emit("BIG", f"arg{optimum[1] or optimum[2]}", optimum.end())
        return super()._next()

    def _command(self, command: str) -> None:
        if accent := _ACCENTS.match(self.text, self.at):
            return self._emit("ACCENT", accent[1], accent.end())
        if matrix := _MATRIX.match(self.text, self.at):
            return self._emit("OTHER", matrix[0], matrix.end())
        if command[1:] in HYPERBOLIC:
            return self._emit("FUNCTION", command[1:], self.at + len(command))
        if command in _OPERATORS:
            return self._emit("BIG", _OPERATORS[command], self.at + len(command))
        if outside := _NOT_IN.match(self.text, self.at):
            return self._emit("RELATION", "notin", outside.end())
        if command[1:] in _SYMBOLS:
            return self._emit("NAME", command[1:], self.at + len(command))
        start = self.at
        try:
            return super()._command(command)
        except BadInput:
            if notation.SYMBOLS.get(command, ("",))[0] in ("OPEN", "CLOSE", "BAR"):
                raise
            self.at = start
            return self._other()

    def _symbol(self) -> None:
        sign, before = self.text[self.at], self.text[: self.at].rstrip()
        if sign == "!" and before.endswith(r"\exists"):
            return self._other()
        if sign in _LABELS and before.endswith(("^", "^{") if sign == "!" else "_"):
            return self._emit("NAME", _LABELS[sign], self.at + 1, "upright")
        try:
            super()._symbol()
        except BadInput:
            if notation.SYMBOLS.get(self.text[self.at], ("",))[0] in ("OPEN", "CLOSE", "BAR", "SIGN"):
                raise
            self._other()
        return None

    def _close(self, bracket: str) -> None:
        """An interval such as (0, 1] may stand without the sign before it."""
        half_open = {self._innermost().value, bracket} in ({"(", "]"}, {"[", ")"})
        if half_open and any(x.kind in ("COMMA", "AND") for x in self.tokens[self.open[-1] :]):
            self.opener[len(self.tokens)] = self.open.pop()
        else:
            super()._close(bracket)

    def _other(self) -> None:
        found = _OTHER.match(self.text, self.at)
        assert found
        self._emit("OTHER", found[0], found.end())

    def _number(self) -> None:
        digits = re.compile(r"[0-9]" if self._wants_one_character() else r"[0-9]*\.[0-9]+|[0-9]+")
        if self._back(1).kind in ("CARET", "UNDER", "SQRT"):
            digits = re.compile(r"\.?[0-9]")
        if grouped := re.compile(r"[1-9][0-9]{0,2}(?:(?:\{,\}|\\,)[0-9]{3})+(?![0-9])").match(self.text, self.at):
            return self._emit("NUMBER", re.sub("[^0-9]", "", grouped[0]), grouped.end())
        found = digits.match(self.text, self.at)
        return self._emit("NUMBER", found[0], found.end()) if found else self._other()

    def _letters(self, word: str) -> None:
        letters = re.sub("[0-9].*", "", word)
        if self.upright or any(self.tokens[index].style == "upright" for index in self.open[-1:]):
            if word in ("sup", "inf") and self._back(2).kind not in ("UNDER", "CARET"):
                return self._emit(*notation.SYMBOLS[f"\\{word}"], self.at + len(word))
            try:
                return self._word(word, self.at, "upright")
            except BadInput:
                return self._emit("NAME", word, self.at + len(word), "upright")
        single = self._back(1).kind in ("CARET", "UNDER", "SQRT") or self._wants_one_character()
        if not single and letters in notation.FUNCTIONS:
            return self._emit("FUNCTION", notation.FUNCTIONS[letters], self.at + len(letters))
        label = self._back(2).kind in ("UNDER", "CARET") and re.fullmatch("[a-z]{3,}|[A-Z]{3,}", letters)
        if not single and (label or _WORD.match(self.text, self.at)) and not re.fullmatch("[ijkst]+", letters):
            return self._emit("NAME", letters, self.at + len(letters), "upright")
        return self._emit("NAME", letters[0], self.at + 1)


class _Parser(Parser):
    _accented: Item | None = None

    def accented(self, accent: Item) -> Item:
        """A bar or a hat over a square is its mean or its estimate, and no square of one."""
        inner = self.atom()
        is_power = any(spelling(raised_row(x)).isdigit() for row in inner.rows for x in row)
        if accent.value not in ("bar", "hat", "tilde") or not is_power:
            self._accented = inner
            with suppress(BadInput):
                return super().accented(accent)
        item = accent.like("GROUP", accent.value)
        item.rows, item.end = [[inner]], inner.end
        return inner if accent.value == "bold" else item

    def atom(self) -> Item:
        """Braces round one name or argument, as in `{\\mathbb{E}}{[X]}`, hold nothing together."""
        if item := self._accented:
            self._accented = None
            return item
        is_script = at(self.tokens, self.at - 1).kind in ("UNDER", "CARET")
        item = super().atom()
        inner = item.rows[0][0] if item.opens("{") and len(item.rows[0]) == 1 else item
        is_one = inner.kind in ("FUNCTION", "BIG", "NAME") or (inner.opens("(", "[") and inner.bare)
        if inner is not item and is_one and inner.upper is None and not is_script:
            inner.start, inner.end = item.start, item.end
            return inner
        return item

    def scripted(self, item: Item, exponent: bool = False) -> Item:
        if item.kind in OPERANDS or self.peek().kind not in ("UNDER", "CARET", "MARK"):
            return super().scripted(item, exponent)
        kind, item.kind = item.kind, "NAME"
        scripted = super().scripted(item, exponent)
        item.kind = "OTHER" if kind in ("OTHER", "TIMES", "SIGN", "LATTICE") else kind
        return scripted

    def exponent(self, base: Item) -> Row:
        sign = self.atom()
        if sign.kind in OPERANDS:
            return [sign]
        braces = sign.like("GROUP", "{")
        braces.rows, braces.style = [[sign]], "}"
        return [braces]


def unwrapped(row: Row, *brackets: str) -> Row:
    while (group := lone(row, "GROUP")) and group.opens(*brackets) and group.bare and group.rows[0]:
        row = group.rows[0]
    return row


def raised_row(item: Item) -> Row:
    """What stands above it, without the braces."""
    braces = lone(item.upper or [], "GROUP")
    return braces.rows[0] if braces and braces.opens("{") and braces.bare else item.upper or []
