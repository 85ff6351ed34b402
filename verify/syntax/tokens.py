"""Plain text, Unicode and LaTeX as one stream of tokens, with names assembled and brackets matched."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from verify.claims.errors import BadInput
from verify.syntax import notation
from verify.syntax.notation import spelt

MAX_LENGTH = 50_000
MAX_NESTING = 60

_LAYOUT = re.compile(
    r"""[\s$~\ufeff\u200b\u2061\u2062]+ | &(?!&) | \\[][(),;:!\ ]
    | \\(?:begin|end|label|tag|hspace)\*?\{[^{}]*\} | \\(?:left|right)\.
    | \\(?:middle|[bB]igg?m?|displaystyle|textstyle|nonumber|notag|limits|rm|mathopen|mathclose)(?![A-Za-z])""",
    re.VERBOSE,
)
_SIDED = re.compile(r"\\(?:(m?left|[bB]igg?l)|m?right|[bB]igg?r)(?![A-Za-z])\s*")
_FONTS = r"\\(?:mathrm|operatorname\*?|text|textrm|mathit|mathsf|mathtt|mathbf|boldsymbol|bm|mbox)"
_FONT = re.compile(rf"{_FONTS}(?:\s*\{{\s*(\\?[A-Za-z][A-Za-z0-9 ]*?)\s*\}}|\s+([A-Za-z]))")
_ACCENT = re.compile(rf"\\({'|'.join(notation.ACCENTS)})(?![A-Za-z])\s*(?:\{{\s*([^{{}}]+?)\s*\}}|(\\[A-Za-z]+|\w))")
_MARKED_SIGN = re.compile(r"\\(?:stackrel|overset)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*\{\s*([^{}\s]+)\s*\}")
_SET = re.compile(r"\\mathbb\s*(?:\{\s*([NZR])\s*\}|([NZR]))")
_MARK = re.compile(r"\^\s*(?:\{\s*(\*|\\star|\\ast|\\prime)\s*\}|(\*|\\star|\\ast|\\prime))|(['′’])")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:(?:,|\{,\}|\\,|[_\u2009\u202f])[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]+|\.(?![.A-Za-z]))?|\.[0-9]+)(?:[eE]([-+−]?)[0-9]+)?")
_DECIMAL_COMMA = re.compile(r",[0-9]")
_STARTS_RELATION = re.compile(r",[0-9.]+\s*[<>≤≥\\]")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
_LETTERS = re.compile(r"[A-Za-z]+")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_SUBSCRIPT = re.compile(r"_\s*(?:\{((?:[^{}]|\{[^{}]*\})+)\}|(\\[A-Za-z]+(?:\{[^{}]*\})?|[0-9]+|[a-z]{3,}|[\w*]))")
_EATEN_BACKSLASH = re.compile(r"[\a\b\f\v][a-z]+|(?:\t(?:heta|au|imes|frac|ext|ilde)|\r(?:ho|ight|ceil|floor)|\neq)\b")
"""In JSON, TOML and Python, "\\beta" with one backslash is a backspace and "eta"."""
_OPERAND_ENDS = ("NUMBER", "NAME", "CLOSE", "SET")


@dataclass
class Token:
    kind: str
    value: str
    start: int
    end: int


def error_at(text: str, position: int, message: str) -> BadInput:
    """The message, over an excerpt with a mark under the place."""
    start = max(0, position - 50)
    before = ("..." if start else "") + text[start:position]
    excerpt = before + text[position : position + 30] + ("..." if len(text) > position + 30 else "")
    shown = "".join(character if character.isprintable() else " " for character in excerpt)
    return BadInput(f"{message} (column {position + 1})\n    {shown}\n    {' ' * len(before)}^")


def is_latex(text: str) -> bool:
    """In LaTeX, `nT` is a product; in plain text it is one name."""
    return "\\" in text or "$" in text or "^{" in text


def tokenize(text: str, known: Collection[str] = ()) -> list[Token]:
    """`known` holds the names that are in use elsewhere."""
    if len(text) > MAX_LENGTH:
        raise BadInput(f"typed maths may have at most {MAX_LENGTH:,} characters, not {len(text):,}")
    if eaten := _EATEN_BACKSLASH.search(text):
        command = eaten[0].translate(str.maketrans("\a\b\f\v\t\r\n", "abfvtrn"))
        raise error_at(text, eaten.start(), f"\\{command} has lost its backslash: double it, or use a raw string")
    for trap, advice in notation.TRAPS.items():
        if found := trap.search(text):
            raise error_at(text, found.start(), advice)
    return _Scanner(text, known).scan()


class _Scanner:
    def __init__(self, text: str, known: Collection[str]) -> None:
        self.typed = text
        self.text = text if text.isascii() else "".join(map(notation.plain_letter, text))
        self.known = known
        self.latex = is_latex(text)
        self.at = 0
        self.tokens: list[Token] = []
        self.open: list[int] = []
        """Indices of the brackets that are not closed yet."""
        self.opener: dict[int, int] = {}
        self.bar_side = ""

    def scan(self) -> list[Token]:
        while self.at < len(self.text):
            if layout := _LAYOUT.match(self.text, self.at):
                self.at = layout.end()
            elif sided := _SIDED.match(self.text, self.at):
                self.at, self.bar_side = sided.end(), "OPEN" if sided[1] else "CLOSE"
            else:
                self._next()
                self.bar_side = ""
        if self.open:
            bracket = self.tokens[self.open[-1]]
            raise error_at(self.typed, bracket.start, f"this {bracket.value} is never closed")
        while self._back(1).kind in ("COMMA", "AND", "GAP", "STOP"):
            self.tokens.pop()
        return self._without_gaps()

    def _fail(self, message: str) -> BadInput:
        return error_at(self.typed, self.at, message)

    def _back(self, distance: int) -> Token:
        return self._token(len(self.tokens) - distance)

    def _token(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else Token("", "", 0, 0)

    def _emit(self, kind: str, value: str, end: int) -> None:
        if kind == "BAR":
            inside_bars = bool(self.open) and self.tokens[self.open[-1]].value == "|"
            kind = self.bar_side or ("CLOSE" if inside_bars and self._back(1).kind in _OPERAND_ENDS else "OPEN")
        if kind == "SIGN" and self._bar_may_close():
            raise self._fail("these bars are ambiguous: write abs(...)")
        if kind == "OPEN":
            self._open(value)
        elif kind == "CLOSE":
            self._close(value)
        self.tokens.append(Token(kind, value, self.at, end))
        self.at = end

    def _bar_may_close(self) -> bool:
        """Was the last token taken to open, like the third bar of |2|x| - 1|?"""
        bar = self._back(1)
        guessed = (
            bar.kind == "OPEN"
            and self.text[bar.start : bar.end] == "|"
            and not self.text.endswith("left", 0, bar.start)
        )
        return guessed and self._back(2).kind in _OPERAND_ENDS and "|" in self.text[: bar.start]

    def _open(self, bracket: str) -> None:
        self.open.append(len(self.tokens))
        if len(self.open) > MAX_NESTING:
            raise self._fail(f"brackets are nested more deeply than the limit of {MAX_NESTING}")
        before = self._back(1)
        if before.kind == "FUNCTION" and bracket not in "|⌈⌊":
            before.kind = "CALL"
        elif before.kind == "SQRT" and bracket == "[":
            before.kind = "ROOT"

    def _close(self, bracket: str) -> None:
        if not self.open:
            raise self._fail(f"this {bracket} closes nothing")
        index = self.opener[len(self.tokens)] = self.open.pop()
        opener = self.tokens[index].value
        interval = self._token(index - 1).value == "in" and opener in "([" and bracket in ")]"
        if notation.CLOSERS[opener] != bracket and not interval:
            raise self._fail(f"this {bracket} does not match the {opener} in column {self.tokens[index].start + 1}")

    def _next(self) -> None:
        text, at = self.text, self.at
        character = text[at]
        if _NUMBER.match(text, at):
            self._number()
        elif word := _WORD.match(text, at):
            self._letters(word[0])
        elif character in notation.LETTERS:
            self._emit("NAME", notation.LETTERS[character], at + 1)
        elif character == "_" or notation.script(character) == "_":
            self._subscript()
        elif notation.script(character):
            self._enclose("CARET", *self._small_characters("^"))
        elif mark := _MARK.match(text, at):
            self._attach("prime" if mark[3] or "prime" in mark[0] else "star", mark.end())
        elif command := _COMMAND.match(text, at):
            self._command(command[0])
        else:
            self._symbol()

    def _symbol(self) -> None:
        for length in (3, 2, 1):
            symbol = self.text[self.at : self.at + length]
            if symbol in notation.ADVICE:
                raise self._fail(f"cannot read {symbol}: {notation.ADVICE[symbol]}")
            if symbol in notation.SYMBOLS:
                return self._emit(*notation.SYMBOLS[symbol], self.at + len(symbol))
        if symbol in notation.COMBINING:
            return self._attach(notation.COMBINING[symbol], self.at + 1)
        accented = re.fullmatch("([A-Za-z])(.)", unicodedata.normalize("NFD", symbol))
        if accented and accented[2] in notation.COMBINING:
            return self._emit("NAME", f"{accented[1]}_{notation.COMBINING[accented[2]]}", self.at + 1)
        if symbol == ".":
            return self._emit("STOP", ".", self.at + 1)
        if vulgar := re.fullmatch("([0-9]+)⁄([0-9]+)", unicodedata.normalize("NFKC", symbol)):
            spelling = [("FRAC", "frac"), ("NUMBER", vulgar[1]), ("NUMBER", vulgar[2])]
            self.tokens += [Token(kind, value, self.at, self.at + 1) for kind, value in spelling]
            self.at += 1
            return None
        raise self._fail(f"syntax error: unexpected character {symbol!r}")

    def _number(self) -> None:
        if self._wants_one_character() and not re.match(r"[0-9]*\.[0-9]", self.text[self.at : self.at + 20]):
            return self._emit("NUMBER", self.text[self.at], self.at + 1)
        grouped = _THOUSANDS.match(self.text, self.at)
        # In max(1,100) and [1,100] the comma separates, but no number starts with 0 as in max(x, 1,000).
        if grouped and not (self._in_list() and re.search(",[1-9]", grouped[0]) and ",0" not in grouped[0]):
            return self._emit("NUMBER", re.sub("[^0-9.]", "", grouped[0]), grouped.end())
        number = _NUMBER.match(self.text, self.at)
        assert number
        # Nobody writes 1·e, so between dollars alone 1e-3 is a number.
        if number[1] and "e" in number[0] and ("\\" in self.text or (self.latex and not number[0].startswith("1e"))):
            mantissa, exponent = number[0].split("e")
            readings = f"{mantissa}*10^({exponent}) or {mantissa}*e {exponent[0]} {exponent[1:]}"
            raise self._fail(f"{number[0]} is ambiguous beside LaTeX commands: write {readings}")
        # In x>=0,1<=y the comma ends a relation, but not in 0,5<=y.
        may_end = _STARTS_RELATION.match(self.text, number.end()) and self._has_relation()
        if not self._in_list() and _DECIMAL_COMMA.match(self.text, number.end()) and not may_end:
            raise self._fail("a comma inside a number: write decimals with a point, as in 0.5")
        return self._emit("NUMBER", number[0].replace("−", "-"), number.end())

    def _has_relation(self) -> bool:
        """Since the last separator."""
        marks = (token.kind for token in reversed(self.tokens) if token.kind in ("RELATION", "AND", "COMMA"))
        return next(marks, "") == "RELATION"

    def _wants_one_character(self) -> bool:
        r"""TeX reads \frac12 as a half."""
        last = len(self.tokens) - 1
        after_numerator = self._token(self.opener.get(last, last) - 1).kind == "FRAC" and self._back(1).kind != "OPEN"
        return self._back(1).kind == "FRAC" or after_numerator

    def _in_list(self) -> bool:
        return bool(self.open) and self._token(self.open[-1] - 1).value in ("min", "max", "pow", "in")

    def _letters(self, word: str) -> None:
        letters = _LETTERS.findall(word)[0]
        stem = word.split("_")[0]
        if stem == "log" or word in notation.FUNCTIONS:
            word = stem
        elif self.latex and word not in self.known:
            special = (notation.SYMBOLS, notation.ADVICE, notation.FUNCTIONS, notation.WORDS, self.known)
            whole = any(letters in words for words in special) or letters in notation.UNSUPPORTED_FUNCTIONS
            product = not re.search("[a-z]{3}", letters) or all(each in self.known or each == "e" for each in letters)
            if letters.startswith("ln") and not whole:
                raise self._fail(r"ln would be l times n: write \ln, or l n")
            word = letters[0] if product and not whole else letters
        self._word(word, self.at + len(word))

    def _word(self, word: str, end: int) -> None:
        if word in notation.ADVICE or " " in word:
            raise self._fail(f"cannot read {word!r}: {notation.ADVICE.get(word, notation.ADVICE['for'])}")
        if word.lower() in notation.UNSUPPORTED_FUNCTIONS:
            advice = notation.UNSUPPORTED_FUNCTIONS[word.lower()] or notation.FUNCTIONS_ADVICE
            raise self._fail(f"unknown function {word}: {advice}")
        if word in notation.SYMBOLS:
            self._emit(*notation.SYMBOLS[word], end)
        elif word in notation.FUNCTIONS:
            self._emit("FUNCTION", notation.FUNCTIONS[word], end)
        else:
            self._emit("NAME", "_".join(map(spelt, word.split("_"))), end)

    def _command(self, command: str) -> None:
        word, end = spelt(command), self.at + len(command)
        if self.text.startswith("\\not=", self.at):
            self._emit("RELATION", "!=", end + 1)
        elif command in notation.SYMBOLS:
            self._emit(*notation.SYMBOLS[command], end)
        elif command in notation.ADVICE:
            raise self._fail(f"cannot read {command}: {notation.ADVICE[command]}")
        elif word in notation.WORDS or word in notation.FUNCTIONS or word in notation.UNSUPPORTED_FUNCTIONS:
            self._word(word, end)
        elif (marked := _MARKED_SIGN.match(self.text, self.at)) and marked[1] in notation.SYMBOLS:
            self._emit(*notation.SYMBOLS[marked[1]], marked.end())
        elif font := _FONT.match(self.text, self.at):
            self._word(spelt(font[1] or font[2]), font.end())
        elif numbers := _SET.match(self.text, self.at):
            self._emit("SET", numbers[1] or numbers[2], numbers.end())
        elif accent := _ACCENT.match(self.text, self.at):
            stem, *subscripts = spelt(accent[2] or accent[3]).split("_")
            name = "_".join([stem, notation.ACCENTS[accent[1]], *subscripts])
            if stem in notation.FUNCTIONS or not _WORD.fullmatch(name):
                raise self._fail(f"{command} can only stand over a name")
            self._emit("NAME", name, accent.end())
        else:
            raise self._fail(f"unknown LaTeX command {command}")

    def _small_characters(self, script: str) -> tuple[str, int]:
        """The raised or lowered characters from here on, in ordinary type, and where they end."""
        end = self.at
        while end < len(self.text) and notation.script(self.text[end]) == script:
            end += 1
        return unicodedata.normalize("NFKC", self.text[self.at : end]).replace("−", "-"), end

    def _enclose(self, kind: str, script: str, end: int) -> None:
        """As a bracket after ^ or _."""
        try:
            inner = tokenize("$" + script)
        except BadInput:
            raise self._fail("cannot read these small characters: use ^ and _") from None
        spelling = [(kind, "^"), ("OPEN", "("), *((token.kind, token.value) for token in inner), ("CLOSE", ")")]
        self.opener[len(self.tokens) + len(spelling) - 1] = len(self.tokens) + 1
        self.tokens += [Token(kind, value, self.at, end) for kind, value in spelling]
        self.at = end

    def _subscript(self) -> None:
        lowered, end = self._small_characters("_")
        if self._back(1).kind == "FUNCTION":
            return self._enclose("UNDER", lowered, end) if lowered else self._emit("UNDER", "_", self.at + 1)
        if lowered:
            return self._attach(lowered, end)
        subscript = _SUBSCRIPT.match(self.text, self.at)
        if not subscript:
            raise self._fail("syntax error: expected a subscript after _")
        label = re.sub(rf"{_FONTS}|\\rm|\\[,;! ]|[\s{{}}]", "", subscript[1] or subscript[2])
        label = re.sub(r"\\[A-Za-z]+|[^\x00-\x7f]", lambda word: spelt(word[0]), label)
        return self._attach("star" if label in ("*", "ast") else label, subscript.end())

    def _attach(self, label: str, end: int) -> None:
        """Make a subscript or a mark part of the name before it, even in x^2_t and {x}_t."""
        index = len(self.tokens) - 1
        before_operand = self.opener.get(index, index) - 1
        if self._token(before_operand).kind == "CARET" and self.latex:
            index = before_operand - 1
        if self._token(index).value == "}" and self.opener[index] == index - 2:
            index -= 1
        name = self._token(index)
        if name.kind != "NAME" or not re.fullmatch(r"[A-Za-z0-9+\-,_]+", label):
            raise self._fail("only a name can carry a subscript or a mark, made of letters, digits and + - ,")
        name.value += f"_{label}" if label.isalnum() else f"_{{{label}}}"
        self._back(1).end = self.at = end

    def _without_gaps(self) -> list[Token]:
        """A wide space or a new line separates two relations, unless an operator carries on across it."""
        kept: list[Token] = []
        for index, token in enumerate(self.tokens):
            if token.kind == "GAP":
                carries_on = self._token(index + 1).kind in ("RELATION", "SIGN", "TIMES", "COMMA", "AND", "GAP")
                if kept and kept[-1].kind in _OPERAND_ENDS and not carries_on:
                    kept.append(Token("AND", "gap", token.start, token.end))
            elif token.kind == "AND" and kept and kept[-1].kind == "COMMA":
                kept[-1] = token
            else:
                kept.append(token)
        return kept
