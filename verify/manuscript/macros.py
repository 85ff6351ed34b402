"""Macros: reading their definitions, and putting arguments into their bodies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from verify.manuscript.tokens import (
    SPACE,
    Stream,
    Token,
    Tokens,
    letter_by_letter,
    opened,
    spelled,
    text_of,
    trimmed,
)
from verify.manuscript.vocabulary import DISPLAYS, commands, kind_of

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_KNOWN = commands("@maths @ifstar @ifnextchar @ifundefined @empty")
_SIZES = {f"\\{size}" for size in ("big", "Big", "bigg", "Bigg", "normalsize")}


@dataclass(frozen=True)
class Parameter:
    kind: Literal["mandatory", "optional", "flag", "delimited", "literal", "size"]
    r"""A `literal` must follow and is no argument. A `size` is the `*` or `[\big]` of a paired delimiter."""
    opening: str = "["
    closing: str = "]"
    default: tuple[Token, ...] | None = None


MANDATORY = Parameter("mandatory")


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()
    is_alias: bool = False
    r"""Made by `\let` from a command of LaTeX's own, whose meaning it keeps even if that is redefined."""

    @cached_property
    def internals(self) -> frozenset[str]:
        """The commands with @ in their names that it uses."""
        return frozenset(token.text for token in self.body if "@" in token.text[1:] and len(token.text) > 2) - _KNOWN

    def arguments(self, stream: Stream, use: Token) -> list[Tokens]:
        taken = (_argument(parameter, stream, use) for parameter in self.parameters)
        return [argument for argument in taken if argument is not None]

    def filled(self, arguments: Sequence[Tokens], use: Token, spend: Callable[[int], None]) -> Tokens:
        """Arguments keep their places, and all else is placed at the use."""
        spend(len(self.body) + 1)
        result: Tokens = []
        body = iter(self.body)
        for token in body:
            if token.text == "#":
                token = next(body, token)
                if token.text in tuple("123456789")[: len(arguments)]:
                    spend(len(arguments[int(token.text) - 1]))
                    result += arguments[int(token.text) - 1]
                    continue
            if token.text.isalpha():
                result += (Token(letter, use.place) for letter in token.text)
            else:
                result.append(Token(token.text, use.place))
        return result


def _argument(parameter: Parameter, stream: Stream, use: Token) -> Tokens | None:
    match parameter.kind:
        case "mandatory":
            return stream.argument()
        case "optional":
            if (given := stream.optional(parameter.opening, parameter.closing)) is not None:
                return given
            default = (NO_VALUE,) if parameter.default is None else (token.text for token in parameter.default)
            return [Token(text, use.place) for text in default]
        case "flag":
            return [Token(TRUE if stream.take(parameter.opening) else FALSE, use.place)]
        case "delimited":
            return stream.until(parameter.closing) or []
        case "literal":
            stream.take(parameter.opening)
        case "size":
            if not stream.take("*") and (size := stream.optional()) and text_of(size) not in _SIZES:
                stream.push([Token("[", use.place), *size, Token("]", use.place)])
    return None


def _count(stream: Stream) -> int:
    count = text_of(stream.optional())
    return int(count) if count in tuple("123456789") else 0


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    """The `[2][default]` of LaTeX's definitions."""
    parameters, default = [MANDATORY] * _count(stream), stream.optional()
    if parameters and default is not None:
        parameters[0] = Parameter("optional", default=tuple(default))
    return tuple(parameters)


def new_command(stream: Stream) -> Macro:
    parameters = _counted(stream)
    return Macro(tuple(stream.argument()), parameters)


def command_with_defaults(stream: Stream) -> Macro:
    r"""xargs' `\newcommandx`, whose `[2][1=a]` makes the first of two arguments optional."""
    count, defaults = _count(stream), keyed(stream.optional() or [])
    given = (defaults.get(str(number + 1)) for number in range(count))
    parameters = (MANDATORY if each is None else Parameter("optional", default=tuple(each)) for each in given)
    return Macro(tuple(stream.argument()), tuple(parameters))


def tex_definition(stream: Stream) -> Macro:
    r"""What follows the name in `\def`."""
    pattern = [token.text for token in stream.until("{") or () if token.text != SPACE]
    parameters: list[Parameter] = []
    for before, text in zip(["", *pattern], pattern, strict=False):
        if before == "#":
            parameters.append(MANDATORY)
        elif text != "#" and parameters[-1:] == [MANDATORY]:
            parameters[-1] = Parameter("delimited", closing=text)
        elif text != "#":
            parameters.append(Parameter("literal", text))
    return Macro(tuple(stream.until("}") or ()), tuple(parameters))


def document_command(stream: Stream) -> Macro | None:
    """In xparse's notation. None if it has a kind of argument that we do not know."""
    specification, body = Stream(letter_by_letter(stream.argument())), tuple(stream.argument())
    parameters = []
    for kind, _ in specification:
        if kind == "m":
            parameters.append(MANDATORY)
        elif kind in ("s", "t"):
            parameters.append(Parameter("flag", "*" if kind == "s" else text_of(specification.argument())))
        elif kind in tuple("oOgGdDrR"):
            brackets = {"o": ["[", "]"], "g": ["{", "}"]}.get(kind.lower())
            opening, closing = brackets or [text_of(specification.argument()) for _ in range(2)]
            default = tuple(specification.argument()) if kind.isupper() else None
            parameters.append(Parameter("optional", opening, closing, default))
        elif kind not in (SPACE, "+", "!"):
            return None
    return Macro(body, tuple(parameters))


def keyed(tokens: Tokens) -> dict[str, Tokens]:
    """The values in `key=value, key={value}`."""
    stream, values = Stream([*tokens, *(token._replace(text=",") for token in tokens[-1:])]), {}
    while (key := stream.until("=")) is not None:
        value = Stream(trimmed(stream.until(",") or []))
        is_group = value.peek() == "{" and value.tokens[-1].text == "}"
        values[text_of(key)] = value.argument() if is_group else list(value)
    return values


def operator(stream: Stream, use: Token) -> Macro:
    return Macro((*spelled(r"\operatorname{", use.place), *stream.argument(), Token("}", use.place)))


def paired_delimiter(stream: Stream, use: Token) -> Macro:
    r"""mathtools' `\DeclarePairedDelimiter`, and its forms that end in X and XPP."""
    has_body, has_ends = "X" in use.text, use.text.endswith("PP")
    parameters = _counted(stream) if has_body else (MANDATORY,)
    before = stream.argument() if has_ends else []
    opening, closing = (trimmed(stream.argument()) or spelled(".", use.place) for _ in range(2))
    after = stream.argument() if has_ends else []
    inside = stream.argument() if has_body else spelled("#1", use.place)
    left, right = Token(r"\left", use.place), Token(r"\right", use.place)
    return Macro((*before, left, *opening, *inside, right, *closing, *after), (Parameter("size"), *parameters))


def environment(stream: Stream, use: Token) -> dict[str, Macro]:
    r"""The macros for its `\begin{name}` and `\end{name}`."""
    stream.take("*")
    name = text_of(stream.argument())
    begin, end = f"\\begin{{{name}}}", f"\\end{{{name}}}"
    whole = Parameter("delimited", closing=end)
    if use.text == r"\excludecomment":
        return {begin: Macro((), (whole,))}
    opening = document_command(stream) if "Document" in use.text else new_command(stream)
    closing = () if use.text.endswith("Environ") else tuple(stream.argument())
    if opening is None or name.rstrip("*") in DISPLAYS or name == "document":
        return {}
    count = len(opening.parameters)
    inner = {opened(token.text) for token in opening.body} - {name}
    if kind_of(name) and not any(map(kind_of, inner)):
        # Its name says what it is. Its code would only say how it looks.
        title = " ".join(f"#{number + 1}" for number in range(count))
        heading = spelled(begin + (f"[{{{title}}}]" if count else ""), use.place)
        return {begin: Macro(tuple(heading), opening.parameters, is_alias=True)}
    if use.text.endswith("Environ"):
        content = spelled(f"#{count + 1}", use.place)
        body = (each for token in opening.body for each in (content if token.text == r"\BODY" else [token]))
        return {begin: Macro(tuple(body), (*opening.parameters, whole))}
    if any(token.text == r"\comment" for token in opening.body):
        return {begin: Macro((), (whole,))}
    return {begin: opening, end: Macro(closing)}
