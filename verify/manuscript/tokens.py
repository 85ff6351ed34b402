"""LaTeX as tokens that know their place, and the ways to take arguments from them."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

from verify.manuscript.document import Maths, Place

SPACE, PARAGRAPH = " ", r"\par"
ENDLESS = r"\EndlessMacro"
"""It stands before a macro whose expansion was given up."""

_VERBATIM = r"[Vv]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?|CCSXML"
_TOKEN = re.compile(
    rf"""
    (?P<plain>[A-Za-z]+|[^\\%\s])
  | (?P<space>\s+)
  | (?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?)
  | (?P<skipped>\\begin\s*\{{(?P<verbatim>{_VERBATIM})\}}.*?(?:\\end\s*\{{(?P=verbatim)\}}|\Z)
      | \\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s{{}}\[])[^\n]{{0,500}}?(?P=fence)
      | \\(?:url|href)\{{[^{{}}\n]{{0,500}}\}})
  | (?P<environment>\\(?:begin|end)[ \t]*\{{[A-Za-z0-9*@ -]+\}})
  | (?P<command>\\(?:[A-Za-z@]+|.|\Z))
    """,
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    text: str
    r"""A command, a character, a run of letters, or the whole of `\begin{name}`."""
    place: Place


Tokens = list[Token]


def tokenise(text: str, start: Place) -> Tokens:
    """Without comments and verbatim text."""
    tokens = []
    file, line, line_start, comment_end = start.file, start.line, 1 - start.column, -1
    for match in _TOKEN.finditer(text):
        kind, word, place = match.lastgroup, match[0], Place(file, line, match.start() - line_start + 1)
        if kind == "plain":
            tokens.append(Token(word, place))
            continue
        breaks = word.count("\n")
        if kind == "space":
            is_blank_line = breaks + (match.start() == comment_end) > 1
            tokens.append(Token(PARAGRAPH if is_blank_line else SPACE, place))
        elif kind == "environment":
            tokens.append(Token(re.sub(r"\s", "", word), place))
        elif kind == "command":
            tokens.append(Token(word if word[1:].strip() else "\\ ", place))
        elif kind == "comment":
            comment_end = match.end()
        if breaks:
            line, line_start = line + breaks, match.start() + word.rindex("\n") + 1
    return tokens


def spelled(text: str, place: Place) -> Tokens:
    """Tokens of our own making, all at one place."""
    return [Token(token.text, place) for token in tokenise(text, place)]


def braced(tokens: Tokens, at: Token) -> Tokens:
    return [Token("{", at.place), *tokens, Token("}", at.place)]


def is_command(text: str) -> bool:
    return text[0] == "\\"


def opened(text: str) -> str:
    r"""The name in `\begin{name}`, or nothing."""
    return text[7:-1] if text.startswith("\\begin{") else ""


def closed(text: str) -> str:
    return text[5:-1] if text.startswith("\\end{") else ""


def maths_of(tokens: Sequence[Token]) -> Maths:
    latex, starts, places, length, last = [], [], [], 0, SPACE
    for text, place in trimmed(tokens):
        if text == last == SPACE:
            continue
        if last[0] == "\\" and last[-1].isalpha() and text[0].isalpha():
            latex.append(SPACE)
            length += 1
        latex.append(text)
        starts.append(length)
        places.append(place)
        length, last = length + len(text), text
    return Maths("".join(latex), tuple(starts), tuple(places))


def text_of(tokens: Sequence[Token] | None) -> str:
    return maths_of(tokens or ()).latex


def trimmed(tokens: Sequence[Token], ignored: Iterable[str] = (SPACE, PARAGRAPH)) -> Tokens:
    start, end = 0, len(tokens)
    while start < end and tokens[start].text in ignored:
        start += 1
    while start < end and tokens[end - 1].text in ignored:
        end -= 1
    return list(tokens[start:end])


def letter_by_letter(tokens: Iterable[Token]) -> Tokens:
    return [each for token in tokens for each in (_letters(token) if token.text.isalpha() else (token,))]


def _letters(token: Token) -> Tokens:
    file, line, column = token.place
    return [Token(letter, Place(file, line, column + offset)) for offset, letter in enumerate(token.text)]


class Stream:
    """Tokens to be read from the front, where more can be put back."""

    def __init__(self, tokens: Sequence[Token], spend: Callable[[int], None] = lambda _: None) -> None:
        """`spend` is told how many tokens each search has looked at, so that the work on broken input has a limit."""
        self.tokens, self.position, self.spend = tokens, 0, spend
        self.put_back: Tokens = []
        """In reverse order."""

    def next(self) -> Token | None:
        if self.put_back:
            return self.put_back.pop()
        if self.position == len(self.tokens):
            return None
        self.position += 1
        return self.tokens[self.position - 1]

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Token:
        if (token := self.next()) is None:
            raise StopIteration
        return token

    def push(self, tokens: Sequence[Token]) -> None:
        self.put_back += reversed(tokens)

    def peek(self) -> str:
        """The next token that is no space, which stays where it is."""
        skipped = self._spaces()
        self.push(skipped)
        return skipped[-1].text if skipped else ""

    def _spaces(self) -> Tokens:
        taken = []
        for token in self:
            taken.append(token)
            if token.text != SPACE:
                break
        return taken

    def take(self, text: str) -> bool:
        return self.peek() == text and bool(self._spaces())

    def single(self) -> Token | None:
        """One token as TeX counts them, after any spaces."""
        taken = self._spaces()
        if not taken or taken[-1].text == SPACE:
            return None
        first, *rest = letter_by_letter(taken[-1:])
        self.push(rest)
        return first

    def argument(self) -> Tokens:
        """A group without its braces, or one token. It is empty if there is neither, or the group is never closed."""
        if self.peek() in ("}", PARAGRAPH) or (token := self.single()) is None:
            return []
        if token.text != "{":
            return [token]
        if (inside := self.until("}")) is None:
            self.push([token])
        return inside or []

    def optional(self, opening: str = "[", closing: str = "]") -> Tokens | None:
        if self.peek() != opening:
            return None
        taken = self._spaces()
        if (inside := self.until(closing, (PARAGRAPH,))) is None:
            self.push(taken)
        return inside

    def until(self, end: str, barriers: Container[str] = ()) -> Tokens | None:
        """Up to `end` outside braces, which is dropped. If a barrier comes first, nothing is taken."""
        taken, depth = list[Token](), 0
        for token in self:
            if token.text == end and not depth:
                self.spend(len(taken))
                return taken
            taken.append(token)
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0 or token.text in barriers:
                break
        self.push(taken)
        self.spend(len(taken))
        return None
