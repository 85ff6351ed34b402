"""A formula as the rows that it prints, without what only changes how it looks."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from verify.manuscript.document import Brace, Maths
from verify.manuscript.signs import is_sign
from verify.manuscript.tokens import (
    PARAGRAPH,
    SPACE,
    Stream,
    Token,
    Tokens,
    braced,
    closed,
    letter_by_letter,
    maths_of,
    opened,
    spelled,
    text_of,
    trimmed,
)
from verify.manuscript.vocabulary import SIZES, SWITCHES, TEXTS, commands

GAPS = commands("quad qquad")
THIN_SPACES = {*commands(", ; : > enskip enspace thinspace medspace thickspace space"), "\\ ", "~"}
BLANKS = {SPACE, *GAPS, *THIN_SPACES}

_STYLES = SIZES | commands("displaystyle textstyle scriptstyle scriptscriptstyle")
_DROPPED = _STYLES | commands(
    "! qedhere qed allowbreak nobreak allowdisplaybreaks limits nolimits bgroup egroup begingroup endgroup aftergroup "
    "mathstrut strut negthinspace negmedspace negthickspace hline centering noindent nonscript footnotemark boldmath"
)
_DROPPED_WITH_OPTION = commands("displaybreak MoveEqLeft")
_DROPPED_WITH_ARGUMENT = commands("color phantom hphantom vphantom vspace noalign footnote index marginpar")
_WRAPPERS = dict.fromkeys(
    commands("@maths boxed Aboxed smash mathclap mathllap mathrlap lefteqn shoveleft shoveright mathrel mathbin")
    | commands("mathopen mathclose mathord mathinner mathpunct cramped smashoperator"),
    0,
) | {r"\textcolor": 1, r"\mathcolor": 1, r"\colorbox": 1, r"\scalebox": 1, r"\resizebox": 2, r"\raisebox": 1}
"""Commands that print their last argument, and how many come before it."""
_BRACES = commands("underbrace overbrace underbracket overbracket")
_TAKE_SIGNS = commands("overset underset stackrel xrightarrow frac")
_ALIGNMENTS = {"aligned": 0, "split": 0, "gathered": 0, "multlined": 0, "alignedat": 1}
_SYSTEMS = {"array": 1, "cases": 0, "dcases": 0}
_LENGTH = r"[-+\d. ]+(pt|e[mx]|[cm]m|in)|[-+\d. ]*\\\w*(skip\w*|jot)"
_OPERATOR = re.compile(
    r"[^_^]*(?:\\(?:sum|prod|int|lim|bigc[au]p)|max|min|sup|inf|\\Pr|(?:bb|ds|rm|bf|sf)[ {]*[EP])[} ]*$"
)
"""The end of what takes its limits from `\\underset` and `\\overset`."""
_WORD = re.compile(r"\\(?:math[a-z]+|text[a-z]*|rm)[ {]+[A-Za-z]+\}?")
_SIZED = re.compile(r"\\(left|right|[Bb]igg?[lr]?)")


@dataclass
class SourceRow:
    tokens: Tokens = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    tag: Tokens | None = None
    is_numbered: bool = True
    number: str = ""
    intertext: Tokens = field(default_factory=list)
    """Before it."""


def rows_of(tokens: Tokens) -> list[SourceRow]:
    """The braces of `tokens` must balance."""
    rows, stream = [SourceRow()], Stream(letter_by_letter(tokens))
    flattened: list[bool] = []
    depth = 0
    for token in stream:
        text, row = token.text, rows[-1]
        if text == "\\\\":
            stream.take("*")
            _skip_option(stream)
            if depth:
                row.tokens.append(token)
            else:
                rows.append(SourceRow(is_numbered=not flattened))
        elif text.endswith("intertext") and not depth and trimmed(row.tokens, {*BLANKS, "&"}):
            rows.append(SourceRow(intertext=stream.argument()))
        elif name := opened(text):
            is_system = name in _SYSTEMS and not trimmed(row.tokens, {*BLANKS, "&", r"\left", r"\{"})
            flattened.append(not depth and (is_system or (name in _ALIGNMENTS and not _ends_with_brace(row.tokens))))
            if flattened[-1]:
                _skip_option(stream, "[tbc]")
                row.tokens = [] if is_system else row.tokens
                for _ in range((_ALIGNMENTS | _SYSTEMS)[name]):
                    stream.argument()
            else:
                depth += 1
                row.tokens.append(token)
        elif closed(text):
            if flattened and flattened.pop():
                if closed(text) in _SYSTEMS and stream.take(r"\right"):
                    stream.single()
            else:
                depth -= 1
                row.tokens.append(token)
        elif text in TEXTS:
            words = _words(stream.argument())
            is_bold_letter = text == r"\textbf" and re.fullmatch("[A-Za-z1]", text_of(words))
            row.tokens += [token._replace(text=r"\mathbf") if is_bold_letter else token, *braced(words, token)]
        elif text in (r"\underset", r"\overset"):
            note, base = braced(stream.argument(), token), stream.argument()
            if _OPERATOR.match(text_of(base)) and not is_sign(base[0].text):
                stream.push([*_without_braces(base), token._replace(text="_" if "under" in text else "^"), *note])
            else:
                row.tokens.append(token)
                stream.push([*note, *braced(base, token)])
        elif text == "{" and _is_bare_group(row.tokens, stream):
            pass
        elif not _is_absorbed(token, stream, row):
            depth += (text == "{") - (text == "}")
            row.tokens.append(_as_printed(token, row.tokens))
    if len(rows) > 1 and not trimmed(rows[-1].tokens, BLANKS) and not rows[-1].labels and rows[-1].tag is None:
        rows.pop()
    return rows


def _words(tokens: Tokens) -> Tokens:
    stream, kept = Stream(tokens), list[Token]()
    for token in stream:
        if token.text == r"\@maths":
            dollar = Token("$", token.place)
            stream.push([dollar, *stream.argument(), dollar])
        elif not _is_absorbed(token, stream, SourceRow(kept)) or token.text == "$":
            kept.append(token)
    return kept


def _is_absorbed(token: Token, stream: Stream, row: SourceRow) -> bool:
    """Deal with a command that prints no maths of its own."""
    text = token.text
    if text == r"\label":
        row.labels.append(text_of(stream.argument()))
    elif text in (r"\tag", r"\eqno"):
        stream.take("*")
        row.tag = stream.argument() if text == r"\tag" else list(stream)
    elif text in (r"\nonumber", r"\notag", r"\IEEEnonumber"):
        row.is_numbered = False
    elif text in (r"\intertext", r"\shortintertext"):
        row.intertext += stream.argument()
    elif text in (r"\hspace", r"\mspace", r"\hfill", r"\kern", r"\mkern", r"\hskip", r"\mskip"):
        stream.push(spelled(_space(text, stream), token.place))
    elif text in _WRAPPERS:
        stream.optional()
        for _ in range(_WRAPPERS[text]):
            stream.argument()
        inside = stream.argument()
        stream.push(braced(inside, token) if _last(row.tokens) in ("^", "_") else inside)
    elif text == r"\mathop" and (inside := stream.argument()):
        # An unknown word with limits under it may bind a variable, and so it keeps its mark.
        is_name = _WORD.fullmatch(text_of(inside)) and stream.peek() not in ("_", r"\limits")
        if is_name or text_of(inside) == ":" or inside[0].text == r"\sum" or _OPERATOR.match(text_of(inside)):
            stream.push(_without_braces(inside))
        else:
            row.tokens.append(token)
            stream.push(braced(inside, token))
    elif text in _DROPPED_WITH_ARGUMENT:
        stream.take("*")
        stream.optional()
        stream.argument()
    elif text in _DROPPED_WITH_OPTION:
        _skip_option(stream, r"[\d.]+")
    elif text in (r"\addtocounter", r"\setcounter", r"\setlength", r"\stepcounter", r"\refstepcounter"):
        for _ in range(1 if "step" in text else 2):
            stream.argument()
    else:
        return text in _DROPPED or text in ("$", PARAGRAPH, r"\mathop")
    return True


def _without_braces(argument: Tokens) -> Tokens:
    """They stay where they end a switch of font."""
    return braced(argument, argument[0]) if argument[0].text in SWITCHES else argument


def _space(command: str, stream: Stream) -> str:
    """A wide space parts statements, and a narrow one does not."""
    if command == r"\hfill":
        return r"\quad"
    if command.endswith("space"):
        stream.take("*")
        length = text_of(stream.argument())
    else:
        length = ""
        while stream.peek() in tuple("-.0123456789"):
            length += text_of(stream.argument())
        length += text_of(stream.argument()) + text_of(stream.argument())
    match = re.fullmatch(r"(\d{0,6}\.?\d{1,6}) ?(\w\w)", length)
    points = {"mu": 0.55, "pt": 1, "mm": 2.8, "ex": 4.3, "em": 10}
    return r"\quad" if match and float(match[1]) * points.get(match[2], 28) >= 8 else r"\,"


def _skip_option(stream: Stream, pattern: str = _LENGTH) -> None:
    """An option such as `[2pt]`. Any other bracket is maths."""
    if stream.peek() == "[" and (start := stream.single()):
        stream.push([start])
        if (inside := stream.optional()) and not re.fullmatch(pattern, text_of(inside)):
            stream.push([start, *inside, start._replace(text="]")])


def _ends_with_brace(tokens: Tokens) -> bool:
    return _last(tokens) in (r"\{", "(", "[")


def _last(tokens: Tokens) -> str:
    return next((token.text for token in reversed(tokens) if token.text != SPACE), "")


def _is_bare_group(before: Tokens, stream: Stream) -> bool:
    """Take off braces that hide a relation sign and are no argument, as in `{}={}` and `{\\color{red} a = b}`."""
    last, first = _last(before), stream.peek()
    is_free = last in ("", "&") or last in GAPS or is_sign(last)
    if last in ("^", "_") or not (is_free or first == r"\color" or first in _STYLES or is_sign(first) or first == "}"):
        return False
    inside = stream.until("}")
    if inside is None:
        return False
    is_bare = any(is_sign(token.text) for token in inside) or (not inside and (is_free or is_sign(stream.peek())))
    is_bare &= is_free or not (last == "}" or last in _TAKE_SIGNS)
    stream.push(inside if is_bare else [*inside, Token("}", inside[-1].place if inside else before[-1].place)])
    return is_bare


def _as_printed(token: Token, before: Tokens) -> Token:
    if token.text in ("<", ">") and _SIZED.fullmatch(_last(before)):
        return token._replace(text=r"\langle" if token.text == "<" else r"\rangle")
    return token


def side_of(tokens: Tokens) -> tuple[Maths, list[Brace]]:
    r"""Without the braces above and below it, and the `\right. \left.` that a line break needed."""
    braces: list[Brace] = []
    return maths_of(trimmed(_rejoined(_unbraced(tokens, braces)), BLANKS)), braces


def _unbraced(tokens: Tokens, braces: list[Brace]) -> Tokens:
    stream, kept = Stream(tokens), list[Token]()
    for token in stream:
        if token.text in _BRACES:
            term = _unbraced(stream.argument(), braces)
            note = stream.argument() if stream.take("_" if "under" in token.text else "^") else []
            braces.append(Brace(maths_of(term), maths_of(note)))
            kept += term
        else:
            kept.append(token._replace(text=SPACE) if token.text in GAPS else token)
    return kept


def _rejoined(tokens: Tokens) -> Tokens:
    dropped: set[int] = set()
    closings: list[int] = []
    for index, (token, following) in enumerate(pairwise(tokens)):
        if (token.text, following.text) == (r"\right", "."):
            closings.append(index)
        elif (token.text, following.text) == (r"\left", ".") and closings:
            closing = closings.pop()
            dropped |= {closing, closing + 1, index, index + 1}
    return [token for index, token in enumerate(tokens) if index not in dropped]
