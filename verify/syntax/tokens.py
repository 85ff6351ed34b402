"""Plain text, Unicode and LaTeX as one stream of tokens, with brackets matched."""

import re
import unicodedata
from collections.abc import Collection

from verify.claims.errors import BadInput
from verify.syntax import notation, patterns
from verify.syntax.items import NOTHING, Item, Row, Source, ambiguous, at, error_at
from verify.syntax.notation import spelt

MAX_LENGTH = 50_000
MAX_NESTING = 60

_OPERAND_ENDS = ("NUMBER", "NAME", "CLOSE", "SET", "MARK")


def tokenize(source: Source, declared: Collection[str] = ()) -> Row:
    """The `declared` names are taken whole."""
    if len(source.text) > MAX_LENGTH:
        raise BadInput(f"typed maths may have at most {MAX_LENGTH:,} characters, not {len(source.text):,}")
    if eaten := patterns.EATEN_BACKSLASH.search(source.text):
        command = eaten[0].translate(str.maketrans("\a\b\f\v\t\r\n", "abfvtrn"))
        advice = f"\\{command} has lost its backslash: double it, or use a raw string"
        raise BadInput(source.pointing(eaten.start(), advice))
    return Scanner(source, declared).scan()


class Scanner:
    def __init__(self, source: Source, declared: Collection[str]) -> None:
        self.source, self.declared, self.latex = source, declared, source.latex
        self.text = source.text if source.text.isascii() else "".join(map(notation.plain_letter, source.text))
        self.commands = "\\" in self.text
        self.at = self.space = 0
        self.tokens: Row = []
        self.open: list[int] = []
        """Indices of the brackets that are not closed yet."""
        self.opener: dict[int, int] = {}
        self.upright: list[int] = []
        r"""For each \text{ that is open, how many brackets were open before it."""
        self.side = ""

    def scan(self) -> Row:
        while self.at < len(self.text):
            if cases := patterns.CASES.match(self.text, self.at):
                self._emit("OPEN" if cases[1] else "CLOSE", "cases", cases.end())
            elif layout := patterns.LAYOUT.match(self.text, self.at):
                self.at, self.space = layout.end(), max(self.space, 1 + bool(patterns.WIDE.search(layout[0])))
            elif self.text[self.at] == "~" and self.latex:
                self.at, self.space = self.at + 1, 2
            elif sided := patterns.SIDED.match(self.text, self.at):
                self.at, self.side = sided.end(), "OPEN" if sided[1] else "MID" if sided[2] else "CLOSE"
            else:
                self._next()
        if self.open or self.upright:
            bracket = self.tokens[self.open[-1]] if self.open else self._here("OPEN", "{", self.at)
            raise error_at(bracket, f"this {bracket.value} is never closed")
        while self._back(1).kind in ("COMMA", "AND", "GAP", "STOP") and self._back(1).value != "and":
            self.tokens.pop()
        return self.tokens

    def _here(self, kind: str, value: str, end: int) -> Item:
        return Item(kind, value, self.source, self.at, end, self.space)

    def _fail(self, message: str) -> BadInput:
        return BadInput(self.source.pointing(self.at, message))

    def _back(self, distance: int) -> Item:
        return at(self.tokens, len(self.tokens) - distance)

    def _innermost(self) -> Item:
        return self.tokens[self.open[-1]] if self.open else NOTHING

    def _emit(self, kind: str, value: str, end: int, style: str = "") -> None:
        if kind == "BAR":
            closes = self._innermost().value == value and self._back(1).kind in _OPERAND_ENDS
            kind, style = self.side or ("CLOSE" if closes else "OPEN"), "" if self.side else "guessed"
        if kind == "SIGN" and self._bar_may_close():
            raise self._fail("these bars are ambiguous: write abs(...)")
        if kind == "PROPERTY" and self._back(1).value == "-":
            self.tokens.pop()
        if kind == "OPEN":
            self.open.append(len(self.tokens))
            if len(self.open) > MAX_NESTING:
                raise self._fail(f"brackets are nested more deeply than the limit of {MAX_NESTING}")
        elif kind == "CLOSE":
            self._close(value)
        self.tokens.append(token := self._here(kind, value, end))
        token.style, self.at, self.space, self.side = style, end, 0, ""

    def _bar_may_close(self) -> bool:
        """Was the last token taken to open, like the third bar of |2|x| - 1|?"""
        bar = self._back(1)
        guessed = bar.kind == "OPEN" and bar.style == "guessed" and self._back(2).kind in _OPERAND_ENDS
        return guessed and self.text.rfind(bar.typed, 0, bar.start) >= 0

    def _close(self, bracket: str) -> None:
        while self._innermost().style == "guessed" and self._innermost().value != bracket:
            self.tokens[self.open.pop()].kind = "MID"  # as in E[X | Y]
        if not self.open:
            raise self._fail(f"this {bracket} closes nothing")
        index = self.opener[len(self.tokens)] = self.open.pop()
        opener = self.tokens[index]
        interval = at(self.tokens, index - 1).value == "in" and opener.value in ("(", "[") and bracket in (")", "]")
        if notation.CLOSERS[opener.value] != bracket and not interval:
            raise self._fail(f"this {bracket} does not match the {opener.value} in column {opener.start + 1}")

    def _next(self) -> None:
        text, start = self.text, self.at
        character = text[start]
        if not self.source.text[start].isascii() and (font := notation.font(self.source.text[start])):
            self._emit("ACCENT", font, start)
            self._emit("NUMBER" if character.isdigit() else "NAME", spelt(character), start + 1)
        elif patterns.NUMBER.match(text, start):
            self._number()
        elif word := patterns.WORD.match(text, start):
            self._letters(word[0])
        elif character in notation.LETTERS:
            digits = "" if self.latex else re.findall("[0-9]*", text[start + 1 : start + 9])[0]
            self._emit("NAME", notation.LETTERS[character] + digits, start + 1 + len(digits))
        elif notation.script(character) and character not in notation.SYMBOLS:
            self._small_characters(notation.script(character))
        elif mark := patterns.MARK.match(text, start):
            self._emit("MARK", list(patterns.MARKS)[(mark.lastindex or 0) - 2], mark.end())
        elif upright := patterns.UPRIGHT.match(text, start):
            self._upright(upright)
        elif command := patterns.COMMAND.match(text, start):
            self._command(command[0])
        elif character == "}":
            self._closing_brace()
        elif character == "<" and self._opens_inner_product():
            self._emit("OPEN", "⟨", start + 1, "plain")
        elif character == ">" and self._innermost().style == "plain":
            self._emit("CLOSE", "⟩", start + 1)
        else:
            self._symbol()

    def _opens_inner_product(self) -> bool:
        if self._back(1).kind in _OPERAND_ENDS:
            return self.side == "OPEN" or bool(patterns.INNER_PRODUCT.match(self.text, self.at))
        return self._back(1).kind in ("", "RELATION", "SIGN", "TIMES", "OPEN", "COMMA", "AND") and bool(
            re.match(r"<[^<>=]*,[^<>=]*>", self.text[self.at : self.at + 400]) or self.side == "OPEN"
        )

    def _upright(self, found: re.Match[str]) -> None:
        r"""The braces of \text{ if } hold nothing together, but those of x_\text{opt} do."""
        if found[2] is not None and (word := patterns.WORD.match(self.text, found.end())):
            return self._word(word[0] if "\\rm" in found[0] else word[0][0], found.end(), "upright")
        if found[2] is None:
            if found[1] or self._back(1).kind in ("UNDER", "CARET"):
                self._emit("OPEN", "{", found.end(), "upright")
            else:
                self.upright.append(len(self.open))
        self.at = found.end()
        return None

    def _closing_brace(self) -> None:
        if self.upright and not any(self.tokens[index].value == "{" for index in self.open[self.upright[-1] :]):
            self.upright.pop()
            self.at += 1
            return
        annotated = self._innermost().style == "annotated"
        self._emit("CLOSE", "}", self.at + 1)
        if annotated and (annotation := patterns.ANNOTATION.match(self.text, self.at)):
            self.at = annotation.end()

    def _symbol(self) -> None:
        for length in (3, 2, 1):
            symbol = self.text[self.at : self.at + length]
            if symbol in notation.ADVICE:
                raise self._fail(f"cannot read {symbol}: {notation.ADVICE[symbol]}")
            if symbol in notation.SYMBOLS:
                spacing = patterns.LINE_SPACING.match(self.text, self.at + 2) if symbol == "\\\\" else None
                if symbol == "!=" and not self.space and patterns.FACTORIAL.search(self.text):
                    here = self._here("", "", self.at + 2)
                    raise ambiguous(here, here, "! =", "≠")
                return self._emit(*notation.SYMBOLS[symbol], spacing.end() if spacing else self.at + len(symbol))
        if symbol in notation.COMBINING:
            return self._emit("MARK", notation.COMBINING[symbol], self.at + 1)
        accented = re.fullmatch("([A-Za-z])(.)", unicodedata.normalize("NFD", symbol))
        if accented and accented[2] in notation.COMBINING:
            return self._emit("NAME", f"{accented[1]}_{notation.COMBINING[accented[2]]}", self.at + 1)
        if vulgar := re.fullmatch("([0-9]+)⁄([0-9]+)", unicodedata.normalize("NFKC", symbol)):
            self._emit("FRAC", "frac", self.at)
            self._emit("NUMBER", vulgar[1], self.at)
            return self._emit("NUMBER", vulgar[2], self.at + 1)
        raise self._fail(f"syntax error: unexpected character {symbol!r} ({unicodedata.name(symbol, 'unnamed')})")

    def _number(self) -> None:
        text, start = self.text, self.at
        if self._wants_one_character() and not re.match(r"[0-9]*\.[0-9]", text[start : start + 20]):
            return self._emit("NUMBER", text[start], start + 1)
        if self._back(1).kind == "UNDER" and (label := re.match(r"[0-9]+", text[start : start + 99])):
            return self._emit("NUMBER", label[0], start + len(label[0]))
        grouped, number = patterns.THOUSANDS.match(text, start), patterns.NUMBER.match(text, start)
        assert number
        # In max(1,100) and [1,100] the comma separates, but no number starts with 0 as in max(x, 1,000).
        if grouped and not (self._in_list() and re.search(",[1-9]", grouped[0]) and ",0" not in grouped[0]):
            return self._emit("NUMBER", re.sub("[^0-9.]", "", grouped[0]), grouped.end())
        # Nobody writes 1·e, so between dollars alone 1e-3 is a number.
        if number[1] and "e" in number[0] and (self.commands or (self.latex and not number[0].startswith("1e"))):
            (mantissa, exponent), here = number[0].split("e"), self._here("", "", number.end())
            raise ambiguous(here, here, f"{mantissa}*10^({exponent})", f"{mantissa}*e {exponent[0]} {exponent[1:]}")
        if not self._in_list() and patterns.DECIMAL_COMMA.match(text, number.end()) and self._back(1).kind != "UNDER":
            # In x>=0,1<=y the comma ends a relation, but not in 0,5<=y.
            marks = (token.kind for token in reversed(self.tokens) if token.kind in ("RELATION", "AND", "COMMA"))
            if not (patterns.STARTS_RELATION.match(text, number.end()) and next(marks, "") == "RELATION"):
                raise self._fail("a comma inside a number: write decimals with a point, as in 0.5")
        return self._emit("NUMBER", number[0].replace("−", "-"), number.end())

    def _wants_one_character(self) -> bool:
        r"""TeX reads \frac12 as a half."""
        last, takers = len(self.tokens) - 1, ("FRAC", "BINOM")
        after_numerator = at(self.tokens, self.opener.get(last, last) - 1).kind in takers
        return self._back(1).kind in (*takers, "ACCENT") or (after_numerator and self._back(1).kind != "OPEN")

    def _in_list(self) -> bool:
        if not self.open:
            return False
        before = at(self.tokens, self.open[-1] - 1)
        named = before.kind in ("NAME", "UNDER", "BIG", "IF", "ARROW", "OR")
        return named or before.value in ("min", "max", "pow", "in") or self._innermost().value in (r"\{", "⟨")

    def _letters(self, word: str) -> None:
        text, start, script = self.text, self.at, self._back(1).kind
        if script != "UNDER" and (long := patterns.LONG_NAME.match(text, start)):
            first, label = long[0].split("_")[:2]
            reserved = first in notation.SYMBOLS or first in notation.FUNCTIONS or notation.PHRASE.fullmatch(first)
            named = reserved and first != "log" and len(label) > 1 and label not in notation.WORDS
            if long[0] in self.declared or (named and not self.latex and long[0] != "strongly_convex"):
                return self._emit("NAME", long[0], long.end())
        upright = bool(self.upright) or any(self.tokens[index].style == "upright" for index in self.open[-1:])
        letters = patterns.LETTERS.findall(word)[0]
        whole = word in self.declared or word in notation.FUNCTIONS or word in notation.CALLED
        word = word if whole or upright or not self.latex else letters
        single = script in ("CARET", "UNDER", "SQRT") or self._wants_one_character()
        if self.latex and single and not whole and word not in notation.WORDS:
            word = word if script == "UNDER" and re.fullmatch("[a-z]{3,}", word) else word[0]
        if (script == "UNDER" and not self.space) or len(word) == 1 < len(letters):
            return self._emit("NAME", spelt(word), start + len(word))
        return self._word(word, start, "upright" if upright else "letters" if self.latex and not whole else "")

    def _word(self, word: str, start: int, style: str = "") -> None:
        end = start + len(word)
        if word not in self.declared and (phrase := notation.PHRASE.match(self.text, start)):
            return self._emit(*notation.PHRASE_MEANINGS[(phrase.lastindex or 0) - 1], phrase.end())
        if (refused := "i.i.d" if self.text.startswith("i.i.d", start) else word) in notation.ADVICE:
            raise self._fail(f"cannot read {refused}: {notation.ADVICE[refused]}")
        if word.lower() in notation.UNSUPPORTED_FUNCTIONS:
            advice = notation.UNSUPPORTED_FUNCTIONS[word.lower()] or notation.FUNCTIONS_ADVICE
            raise self._fail(f"unknown function {word}: {advice}")
        if word in notation.SYMBOLS:
            return self._emit(*notation.SYMBOLS[word], end)
        if word in notation.FUNCTIONS:
            return self._emit("FUNCTION", notation.FUNCTIONS[word], end)
        return self._emit("NAME", spelt(word), end, "" if word in notation.WORDS else style)

    def _command(self, command: str) -> None:
        word, end = spelt(command), self.at + len(command)
        marked = patterns.MARKED_SIGN.match(self.text, self.at)
        if self.text.startswith("\\not=", self.at):
            self._emit("RELATION", "!=", end + 1)
        elif command in notation.SYMBOLS:
            self._emit(*notation.SYMBOLS[command], end)
        elif command in notation.ADVICE:
            raise self._fail(f"cannot read {command}: {notation.ADVICE[command]}")
        elif command in notation.ACCENTS:
            self._emit("ACCENT", notation.ACCENTS[command], end)
        elif word in notation.WORDS or word in notation.FUNCTIONS or word in notation.UNSUPPORTED_FUNCTIONS:
            self._word(command[1:], self.at + 1)
        elif marked and notation.SYMBOLS.get(marked[1] or marked[2], ("",))[0] == "RELATION":
            self._emit(*notation.SYMBOLS[marked[1] or marked[2]], marked.end())
        elif annotated := patterns.ANNOTATED.match(self.text, self.at):
            self._emit("OPEN", "{", annotated.end() + 1, "annotated" if "brace" in command else "")
        else:
            environment = re.match(r"\{[A-Za-z*]{1,20}\}", self.text[end : end + 24]) if word == "begin" else None
            raise self._fail(f"unknown LaTeX command {command}{environment[0] if environment else ''}")

    def _small_characters(self, script: str) -> None:
        """Raised or lowered ones, as if in braces after ^ or _."""
        end = self.at
        while end < len(self.text) and notation.script(self.text[end]) == script and self.text[end] != "ᵀ":
            end += 1
        small = unicodedata.normalize("NFKC", self.text[self.at : end])
        try:
            inner = tokenize(Source(f"${script}{{{small}}}"))
        except BadInput:
            raise self._fail("cannot read these small characters: use ^ and _") from None
        start = self.at
        for token in inner:
            self.at = start
            self._emit(token.kind, token.value, end, token.style)
