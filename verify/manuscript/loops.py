"""The loops by which papers define a macro for each letter."""

import re
from collections.abc import Iterator

from verify.manuscript.tokens import Stream, Token, Tokens, braced, spelled, text_of
from verify.manuscript.vocabulary import commands

LOOPS = commands("foreach @for @tfor forcsvlist")


def passes(use: Token, stream: Stream) -> Iterator[Tokens]:
    r"""The body for each item of `\foreach \x in {A,...,Z} {...}`, `\@for\x:=A,B\do{...}` and their kin."""
    first = stream.argument()
    if use.text == r"\forcsvlist":
        yield from ([*first, *braced(spelled(item, use.place), use)] for item in _items(stream.argument()))
        return
    if use.text == r"\foreach":
        listed = stream.argument() if stream.take("in") and stream.peek() == "{" else None
    else:
        listed = stream.until(r"\do") if stream.take(":") and stream.take("=") else None
    if listed is not None:
        name, body, items = text_of(first), stream.argument(), _items(listed)
        for item in "".join(items) if use.text == r"\@tfor" else items:
            yield [each for token in body for each in (spelled(item, use.place) if token.text == name else [token])]


def _items(listed: Tokens) -> list[str]:
    text = re.sub("[ {}]", "", text_of(listed))
    if span := re.fullmatch(r"([A-Za-z]),(?:[A-Za-z],)?\.\.\.,([A-Za-z])", text):
        return [*map(chr, range(ord(span[1]), ord(span[2]) + 1))]
    return text.split(",")
