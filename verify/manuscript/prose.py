"""Running text as plain words."""

import re
import unicodedata

from verify.manuscript.macros import NO_VALUE
from verify.manuscript.tokens import PARAGRAPH, Stream, Token, Tokens, is_command, text_of
from verify.manuscript.vocabulary import CITATIONS, REFERENCES, SWITCHES, commands

_SILENT = dict.fromkeys(
    commands(
        "label vspace hspace color textcolor includegraphics index bibliography bibliographystyle pagestyle thanks "
        "thispagestyle author date affiliation address email keywords colorbox hypersetup tikzset newcounter sout"
    ),
    1,
) | dict.fromkeys(commands("setlength addtolength setcounter addtocounter renewcommand markboth"), 2)
"""Commands whose first arguments print nothing, and how many those are."""
_PRINTED = {"~": " ", "{": "", "}": "", "\\\\": " ", "\\ ": " ", r"\,": " ", r"\;": " ", PARAGRAPH: " ", NO_VALUE: ""}
_PRINTED |= {f"\\{sign}": sign for sign in "%&#_{}"} | dict.fromkeys(commands("dots ldots"), "…")
_PRINTED |= dict.fromkeys(commands("quad qquad newline"), " ") | {r"\ss": "ß", r"\o": "ø", r"\l": "ł", r"\S": "§"}
_ACCENTS = {r"\'": "\u0301", r"\`": "\u0300", r"\^": "\u0302", r"\"": "\u0308", r"\~": "\u0303", r"\c": "\u0327"}
KEYWORDS = dict.fromkeys(commands("if uif eif lif"), "if") | dict.fromkeys(commands("elsif elseif uelseif"), "else if")
KEYWORDS |= {r"\endif": "end if", r"\while": "while", r"\until": "until", r"\forall": "forall"}
"""Pseudo-code has these as commands, with capitals that depend on its package."""
_REFERENCE = re.compile(rf"\\(?:{'|'.join(name[1:] for name in sorted(REFERENCES))})\*?\s*\{{([^{{}}]*)\}}")
_LIES_IN = re.compile(r" (?:(?:is|are|be|lies?|takes? (?:its |their )?values|(?:is|are) bounded) in|belongs? to) ")
OF_ANOTHER = re.compile(
    r"(?:\b(?:of|in|on|at|with|to|over|by|from|under|for|after|per|between)(?: [a-z-]+){0,3}"
    r"|\b(?:of|between) \$[^$]*\$ and|\$ (?:minus|plus|times)) $",
    re.IGNORECASE,
)
"""The name after these words is not the subject of its sentence."""


def says_membership(before: str, between: str, interval: str) -> bool:
    """Do the words between two formulas put the first, and not something of it, in the second?"""
    is_interval = re.fullmatch(r"(?:\\left)?(?:[(\[]|\\\{)[^,]+,[^,]+(?:[)\]]|\\\})", interval)
    return bool(is_interval and _LIES_IN.fullmatch(between) and not OF_ANOTHER.search(before))


def words_for(token: Token, stream: Stream) -> str:
    """What a token of running text prints. Arguments that print nothing are taken from the stream."""
    text = token.text
    if text in _PRINTED or not is_command(text):
        return _PRINTED.get(text, text)
    if text in _ACCENTS:
        return unicodedata.normalize("NFC", text_of(stream.argument()).lstrip("\\") + _ACCENTS[text])
    if text in REFERENCES or text in CITATIONS or text in _SILENT:
        stream.take("*")
        stream.optional()
        stream.optional()
        arguments = [text_of(stream.argument()) for _ in range(_SILENT.get(text, 1))]
        return "" if text in _SILENT else f"\\{'ref' if text in REFERENCES else 'cite'}{{{arguments[0]}}}"
    return ""


def plain_text(tokens: Tokens) -> str:
    """For titles and comments. Formulas stay as they are written."""
    stream, words = Stream(tokens), []
    for token in stream:
        if token.text == r"\@maths":
            words.append(f"${text_of(stream.argument())}$")
        elif token.text == "$" and (inside := stream.until("$")) is not None:
            words.append(f"${text_of(inside)}$")
        else:
            printed = words_for(token, stream)
            is_symbol = not printed and token.text[1:].isalpha() and stream.peek() != "{" and token.text not in _SILENT
            words.append(f"{token.text} " if is_symbol and token.text not in (*SWITCHES, NO_VALUE) else printed)
    return " ".join("".join(words).split())


def refs_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(label.strip() for labels in _REFERENCE.findall(text) for label in labels.split(",")))
