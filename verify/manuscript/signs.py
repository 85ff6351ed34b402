"""Relation signs, in all their spellings."""

import re
from typing import NamedTuple

from verify.manuscript.tokens import Stream, Token, braced, text_of
from verify.manuscript.vocabulary import commands

_SPELLINGS = {
    "=": "=",
    "<": "<",
    ">": ">",
    r"\le": r"\le \leq \leqslant \leqq ≤ ⩽",
    r"\ge": r"\ge \geq \geqslant \geqq ≥ ⩾",
    r"\ne": r"\ne \neq ≠",
    ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq \eqdef \colonequals ≔ ≜",
    "=:": r"\eqqcolon \eqcolon \equalscolon ≕",
    r"\in": r"\in ∈",
    r"\approx": r"\approx ≈",
    r"\to": r"\to \rightarrow \longrightarrow →",
    r"\gets": r"\gets \leftarrow \longleftarrow ←",
}
_SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()} | {
    sign: sign
    for sign in commands(
        "equiv sim simeq cong asymp propto ll gg lesssim gtrsim lessapprox gtrapprox prec succ preceq succeq "
        "preccurlyeq succcurlyeq subset subseteq subsetneq supset supseteq notin ni nleq ngeq"
    )
}
_PAIRS = {(":", "="): ":=", (r"\colon", "="): ":=", (r"\vcentcolon", "="): ":=", ("=", ":"): "=:"} | {
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    (r"\not", "="): r"\ne",
}
_STACKS = commands("overset underset stackrel")
_DEFINING = re.compile(
    r"(\\(?:text|math)[a-z]*|\\rm|\\tiny|[{}() ])*(de?fn?\.?|\\Delta|\\(big)?triangle(up)?|\.|\\cdot)[{}() ]*"
)
_IN_LAW = re.compile(r"(\\(?:text|math)[a-z]*|\\rm|[{} ])*(d|D|L|law|dist\w*\.?)[{} ]*")


class Sign(NamedTuple):
    text: str
    token: Token
    """Of its base, if it is stacked."""
    annotation: str = ""


def is_sign(text: str) -> bool:
    return text in _SIGNS


def sign_at(token: Token, stream: Stream) -> Sign | None:
    """The relation sign that starts with this token. Its other tokens are taken from the stream."""
    if token.text in _STACKS:
        note, base = stream.argument(), stream.argument()
        inner = Stream([each for each in base if each.text not in ("{", "}")] if len(base) <= 5 else base)
        if (first := inner.single()) and (sign := sign_at(first, inner)) and not inner.peek():
            if sign.text == "=" and _DEFINING.fullmatch(text_of(note)):
                return sign._replace(text=":=")
            if sign.text == "=" and _IN_LAW.fullmatch(text_of(note)):
                return sign._replace(text=r"\sim")
            return sign._replace(annotation=f"{text_of(note)} {sign.annotation}".strip())
        stream.push([*braced(note, token), *braced(base, token)])
        return None
    if token.text in (r"\xrightarrow", r"\xlongequal"):
        notes = text_of(stream.optional()), text_of(stream.argument())
        return Sign(r"\to" if "arrow" in token.text else "=", token, " ".join(notes).strip())
    if token.text not in _SIGNS and token.text not in (":", r"\colon", r"\vcentcolon", r"\not"):
        return None
    following = stream.peek()
    if (pair := _PAIRS.get((token.text, following))) or (token.text == r"\not" and following in _SIGNS):
        stream.single()
        return Sign(pair or rf"\not{_SIGNS[following]}", token)
    if token.text not in _SIGNS:
        return None
    note = stream.argument() if stream.take("_") or stream.take("^") else []
    return Sign(_SIGNS[token.text], token, text_of(note))
