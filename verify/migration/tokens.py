"""Format 1's plain text, Unicode and LaTeX as tokens. Frozen, like the spellings and the reader."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise

from verify.claims.errors import BadInput
from verify.migration.spellings import (
    ACCENTS,
    COMBINING,
    FUNCTIONS,
    LETTERS,
    SYMBOLS,
    WORDS,
    plain_letter,
    script,
    spelt,
)

MAX_LENGTH = 50_000

_LAYOUT = re.compile(
    r"""[\s$~\ufeff\u200b\u2061\u2062]+ | &(?!&) | \\[][(),;:!\ ]
    | \\(?:begin|end|label|tag|hspace)\*?\{[^{}]*\} | \\(?:left|right)\.
    | \\(?:middle|[bB]igg?m?|displaystyle|textstyle|nonumber|notag|limits|rm|mathopen|mathclose)(?![A-Za-z])""",
    re.VERBOSE,
)
_SIDED = re.compile(r"\\(?:(m?left|[bB]igg?l)|m?right|[bB]igg?r)(?![A-Za-z])\s*")
_FONTS = r"\\(?:mathrm|operatorname\*?|text|textrm|mathit|mathsf|mathtt|mathbf|boldsymbol|bm|mbox)"
_FONT = re.compile(rf"{_FONTS}(?:\s*\{{\s*(\\?[A-Za-z][A-Za-z0-9]*)\s*\}}|\s+([A-Za-z]))")
_ACCENT = re.compile(rf"\\({'|'.join(ACCENTS)})(?![A-Za-z])\s*(?:\{{\s*([^{{}}\s]+)\s*\}}|(\\[A-Za-z]+|\w))")
_MARKED_SIGN = re.compile(r"\\(?:stackrel|overset)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*\{\s*([^{}\s]+)\s*\}")
_SET = re.compile(r"\\mathbb\s*(?:\{\s*([NZR])\s*\}|([NZR]))")
_MARK = re.compile(r"\^\s*(?:\{\s*(\*|\\star|\\ast|\\prime)\s*\}|(\*|\\star|\\ast|\\prime))|(['′’])")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:(?:,|\{,\}|\\,|[_\u2009\u202f])[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]+|\.(?![.A-Za-z]))?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?")
_WORD = re.compile(r"([A-Za-z]+)[A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
_COMMAND = re.compile(r"\\not=|\\[A-Za-z]+")
_SUBSCRIPT = re.compile(r"_\s*(?:\{((?:[^{}]|\{[^{}]*\})+)\}|(\\[A-Za-z]+(?:\{[^{}]*\})?|[0-9]+|[a-z]{3,}|[\w*]))")
_OPERAND_ENDS = ("NUMBER", "NAME", "CLOSE", "SET")


@dataclass
class Token:
    kind: str = ""
    value: str = ""
    typed: str = ""


def tokenize(text: str, known: Collection[str] = ()) -> list[Token]:
    """In LaTeX, letters side by side are a product, unless they spell one of the `known` names."""
    if len(text) > MAX_LENGTH:
        raise BadInput(f"typed maths may have at most {MAX_LENGTH:,} characters")
    return _Scanner(text, known).scan()


def is_latex(text: str) -> bool:
    return "\\" in text or "$" in text or "^{" in text


def names_in(texts: Iterable[str]) -> set[str]:
    """Those that the texts make known: all but the ones before a bracket, and bare words in LaTeX."""
    names = set()
    for text in texts:
        latex = is_latex(text)
        for token, following in pairwise([*tokenize(text), Token()]):
            bare_word = latex and len(token.value) > 1 and token.value == token.typed and token.value.isalpha()
            if token.kind == "NAME" and following.value != "(" and not bare_word:
                names.add(token.value)
    return names


class _Scanner:
    def __init__(self, text: str, known: Collection[str]) -> None:
        self.typed, self.known, self.latex = text, known, is_latex(text)
        self.text = text if text.isascii() else "".join(map(plain_letter, text))
        self.at, self.bar_side = 0, ""
        self.tokens: list[Token] = []
        self.unclosed: list[int] = []
        self.opener: dict[int, int] = {}

    def scan(self) -> list[Token]:
        while self.at < len(self.text):
            if layout := _LAYOUT.match(self.text, self.at):
                self.at = layout.end()
            elif sided := _SIDED.match(self.text, self.at):
                self.at, self.bar_side = sided.end(), "OPEN" if sided[1] else "CLOSE"
            else:
                self._next(self.text, self.at)
                self.bar_side = ""
        while self._last().kind in ("COMMA", "AND", "GAP", "STOP"):
            self.tokens.pop()
        return self._without_gaps()

    def _token(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else Token()

    def _last(self) -> Token:
        return self._token(len(self.tokens) - 1)

    def _before_last_operand(self) -> int:
        last = len(self.tokens) - 1
        return self.opener.get(last, last) - 1

    def _emit(self, kind: str, value: str, end: int) -> None:
        if kind == "BAR":
            inside_bars = bool(self.unclosed) and self.tokens[self.unclosed[-1]].value == "|"
            kind = self.bar_side or ("CLOSE" if inside_bars and self._last().kind in _OPERAND_ENDS else "OPEN")
        if kind == "OPEN":
            self.unclosed.append(len(self.tokens))
            if self._last().kind == "FUNCTION" and value not in "|⌈⌊":
                self._last().kind = "CALL"
        elif kind == "CLOSE" and self.unclosed:
            self.opener[len(self.tokens)] = self.unclosed.pop()
        self.tokens.append(Token(kind, value, self.typed[self.at : end]))
        self.at = end

    def _next(self, text: str, at: int) -> None:
        if number := _NUMBER.match(text, at):
            self._number(number)
        elif word := _WORD.match(text, at):
            self._letters(word[0], word[1])
        elif text[at] in LETTERS:
            self._emit("NAME", LETTERS[text[at]], at + 1)
        elif script(text[at]):
            self._small_characters(script(text[at]))
        elif text[at] == "_" and self._last().kind == "FUNCTION":
            self._emit("UNDER", "_", at + 1)
        elif subscript := _SUBSCRIPT.match(text, at):
            label = re.sub(rf"{_FONTS}|\\rm|\\[,;! ]|[\s{{}}]", "", subscript[1] or subscript[2])
            label = re.sub(r"\\[A-Za-z]+|[^\x00-\x7f]", lambda word: spelt(word[0]), label)
            self._attach("star" if label in ("*", "ast") else label, subscript.end())
        elif mark := _MARK.match(text, at):
            self._attach("prime" if mark[3] or "prime" in mark[0] else "star", mark.end())
        elif command := _COMMAND.match(text, at):
            self._command(command[0], command.end())
        else:
            self._symbol(text[at : at + 2] if text[at : at + 2] in SYMBOLS else text[at])

    def _number(self, number: re.Match[str]) -> None:
        last = self._last().kind
        in_fraction = last == "FRAC" or (self._token(self._before_last_operand()).kind == "FRAC" and last != "OPEN")
        if in_fraction and not re.match(r"[0-9]*\.[0-9]", self.text[self.at : self.at + 20]):
            return self._emit("NUMBER", number[0][0], self.at + 1)  # \frac12 is a half
        # In max(1,100) and [1,100] the comma separates, but not in max(x, 1,000).
        in_list = self.unclosed and self._token(self.unclosed[-1] - 1).value in ("min", "max", "pow", "in")
        grouped = _THOUSANDS.match(self.text, self.at)
        if grouped and not (in_list and re.search(",[1-9]", grouped[0]) and ",0" not in grouped[0]):
            return self._emit("NUMBER", re.sub("[^0-9.]", "", grouped[0]), grouped.end())
        return self._emit("NUMBER", number[0].replace("−", "-"), number.end())

    def _letters(self, word: str, letters: str) -> None:
        if word.startswith("log_"):
            word = "log"
        elif self.latex and word not in FUNCTIONS and word not in self.known:
            whole = any(letters in words for words in (SYMBOLS, FUNCTIONS, WORDS, self.known))
            product = not re.search("[a-z]{3}", letters) or all(each in self.known or each == "e" for each in letters)
            word = letters[0] if product and not whole else letters
        self._word(word, self.at + len(word))

    def _word(self, word: str, end: int) -> None:
        if word in SYMBOLS:
            self._emit(*SYMBOLS[word], end)
        elif word in FUNCTIONS:
            self._emit("FUNCTION", FUNCTIONS[word], end)
        else:
            self._emit("NAME", "_".join(map(spelt, word.split("_"))), end)

    def _command(self, command: str, end: int) -> None:
        if command in SYMBOLS:
            self._word(command, end)
        elif spelt(command) in WORDS or spelt(command) in FUNCTIONS:
            self._word(spelt(command), end)
        elif marked := _MARKED_SIGN.match(self.text, self.at):
            self._word(marked[1], marked.end())
        elif font := _FONT.match(self.text, self.at):
            self._word(spelt(font[1] or font[2]), font.end())
        elif numbers := _SET.match(self.text, self.at):
            self._emit("SET", numbers[1] or numbers[2], numbers.end())
        elif accent := _ACCENT.match(self.text, self.at):
            stem, *subscripts = spelt(accent[2] or accent[3]).split("_")
            self._emit("NAME", "_".join([stem, ACCENTS[accent[1]], *subscripts]), accent.end())
        else:
            raise BadInput(f"unknown LaTeX command {command}")

    def _symbol(self, symbol: str) -> None:
        end = self.at + len(symbol)
        if symbol in SYMBOLS:
            self._emit(*SYMBOLS[symbol], end)
        elif symbol in COMBINING:
            self._attach(COMBINING[symbol], end)
        elif accented := re.fullmatch(f"([A-Za-z])([{''.join(COMBINING)}])", unicodedata.normalize("NFD", symbol)):
            self._emit("NAME", f"{accented[1]}_{COMBINING[accented[2]]}", end)
        elif vulgar := re.fullmatch("([0-9]+)⁄([0-9]+)", unicodedata.normalize("NFKC", symbol)):
            self.tokens += [Token("FRAC"), Token("NUMBER", vulgar[1]), Token("NUMBER", vulgar[2])]
            self.at = end
        elif symbol == ".":
            self._emit("STOP", ".", end)
        else:
            raise BadInput(f"unexpected character {symbol!r}")

    def _small_characters(self, kind: str) -> None:
        """Lowered ones are a subscript. Raised ones, and the base of a logarithm, are read as a bracket."""
        end = self.at
        while end < len(self.text) and script(self.text[end]) == kind:
            end += 1
        plain = unicodedata.normalize("NFKC", self.text[self.at : end]).replace("−", "-")
        if kind == "_" and self._last().kind != "FUNCTION":
            return self._attach(plain, end)
        start, self.at = len(self.tokens), end
        inner = [Token(token.kind, token.value) for token in tokenize("$" + plain)]
        self.tokens += [Token("CARET" if kind == "^" else "UNDER"), Token("OPEN", "("), *inner, Token("CLOSE", ")")]
        self.opener[len(self.tokens) - 1] = start + 1
        return None

    def _attach(self, label: str, end: int) -> None:
        """Make a subscript or a mark part of the name before it, even in x^2_t and {x}_t."""
        index = len(self.tokens) - 1
        if self.latex and self._token(self._before_last_operand()).kind == "CARET":
            index = self._before_last_operand() - 1
        name = self._token(index - 1 if self._token(index).value == "}" else index)
        if name.kind != "NAME":
            raise BadInput("only a name can carry a subscript or a mark")
        name.value += f"_{label}" if label.isalnum() else f"_{{{label}}}"
        self._last().typed += self.typed[self.at : end]
        self.at = end

    def _without_gaps(self) -> list[Token]:
        """A wide space or a new line separates two relations, unless an operator carries on across it."""
        kept: list[Token] = []
        for token, following in pairwise([*self.tokens, Token()]):
            if token.kind == "GAP":
                carries_on = following.kind in ("RELATION", "SIGN", "TIMES", "COMMA", "AND", "GAP")
                kept += [Token("AND")] if kept and kept[-1].kind in _OPERAND_ENDS and not carries_on else []
            elif token.kind == "AND" and kept and kept[-1].kind == "COMMA":
                kept[-1] = token
            else:
                kept.append(token)
        return kept
