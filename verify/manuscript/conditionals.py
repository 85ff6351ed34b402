"""TeX's conditionals, and those of ifthen, etoolbox and xparse."""

import operator
import re
from collections.abc import Callable, Mapping

from verify.manuscript.macros import NO_VALUE, TRUE, Macro
from verify.manuscript.tokens import Stream, Token, Tokens, is_command, text_of

_OF_TEX = {
    f"\\if{name}"
    for name in (
        *("", "x", "num", "dim", "odd", "case", "cat", "true", "false", "defined", "csname", "mmode", "hmode"),
        *("vmode", "inner", "void", "hbox", "vbox", "eof", "pdf", "xetex", "luatex", "PDFTeX", "XeTeX", "LuaTeX"),
    )
}
_FIXED = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
_TESTS_OF_AN_ARGUMENT: dict[str, Callable[[str], bool]] = {
    "IfNoValue": lambda text: text == NO_VALUE,
    "IfValue": lambda text: text != NO_VALUE,
    "IfBoolean": lambda text: text == TRUE,
    "IfBlank": lambda text: not text,
    "ifblank": lambda text: not text,
    "ifstrempty": lambda text: not text,
    "notblank": bool,
}
_WITH_BRANCHES = re.compile(
    rf"\\({'|'.join(_TESTS_OF_AN_ARGUMENT)}|ifthenelse|iftoggle|ifbool|ifstrequal|@ifundefined)(TF|T|F|)"
)
_SETTERS = {r"\toggletrue": True, r"\togglefalse": False, r"\booltrue": True, r"\boolfalse": False}


class Conditionals:
    def __init__(self, macros: Mapping[str, Macro], expanded: Callable[[Tokens], Tokens]) -> None:
        self._macros, self._expanded = macros, expanded
        self._flags: dict[str, bool] = {}

    def handles(self, token: Token, stream: Stream) -> bool:
        """Carry the command out, if it is one of ours. After a test that we cannot make, it stays in the text."""
        name = token.text
        if name == r"\else":
            self._skip(stream, (r"\fi",))
        elif name == r"\newif":
            self._flags[text_of(stream.argument()).removeprefix(r"\if")] = False
        elif name in _SETTERS:
            self._flags[text_of(stream.argument())] = _SETTERS[name]
        elif name in (r"\setboolean", r"\settoggle", r"\setbool"):
            flag = text_of(stream.argument())
            self._flags[flag] = text_of(stream.argument()).lower() == "true"
        elif (setting := re.fullmatch(r"\\(.+)(true|false)", name)) and setting[1] in self._flags:
            self._flags[setting[1]] = setting[2] == "true"
        elif self._opens(name):
            if (holds := self._test(name, stream)) is False:
                self._skip(stream, (r"\else", r"\fi"))
            return holds is not None
        elif name in (r"\@ifstar", r"\@ifnextchar"):
            wanted = "" if name == r"\@ifstar" else text_of(stream.argument())
            then, otherwise = stream.argument(), stream.argument()
            stream.push(then if (stream.peek() == wanted if wanted else stream.take("*")) else otherwise)
        elif match := _WITH_BRANCHES.fullmatch(name):
            holds = self._test_with_branches(match[1], stream)
            branches = {branch: stream.argument() for branch in match[2] or "TF"}
            stream.push(branches.get("F" if holds is False else "T", []))
            return holds is not None
        else:
            return name == r"\fi"
        return True

    def _opens(self, name: str) -> bool:
        if (macro := self._macros.get(name)) and macro.is_alias:
            name = macro.body[0].text
        return name.startswith(r"\if") and (name in _OF_TEX or name[3:] in self._flags or name[3] == "@")

    def _skip(self, stream: Stream, ends: tuple[str, ...]) -> None:
        """Nothing is skipped if the end never comes."""
        skipped, depth = [], 0
        for token in stream:
            if not depth and token.text in ends:
                return
            skipped.append(token)
            depth += self._opens(token.text) - (token.text == r"\fi")
        stream.push(skipped)
        stream.spend(len(skipped))

    def _test(self, name: str, stream: Stream) -> bool | None:
        if name == r"\ifx":
            return self._meaning(stream.single()) == self._meaning(stream.single())
        if name == r"\ifdefined":
            return text_of(stream.argument()) in self._macros
        if name == r"\ifcsname":
            return "\\" + text_of(self._expanded(stream.until(r"\endcsname") or [])) in self._macros
        if name == r"\ifnum":
            first, sign, second = self._number(stream), text_of(stream.argument()), self._number(stream)
            return _COMPARISONS[sign](int(first), int(second)) if first and second and sign in _COMPARISONS else None
        if name == r"\if":
            if stream.take(r"\relax") and stream.take(r"\detokenize"):
                return not stream.argument() and stream.take(r"\relax")
            first, second = (text_of(self._expanded(stream.argument())) for _ in range(2))
            return first == second if len(first) == 1 else None
        return _FIXED.get(name, self._flags.get(name[3:]))

    def _meaning(self, token: Token | None) -> str:
        """Commands that the document does not define are all alike, as undefined ones are."""
        text = token.text if token else ""
        if text in self._macros:
            return f"macro {text_of(self._macros[text].body)}"
        if text in (r"\empty", r"\@empty"):
            return "macro "
        return text if text in ("", r"\relax", "\\\\") or not is_command(text) else "undefined"

    def _number(self, stream: Stream) -> str:
        if stream.peek() in self._macros:
            stream.push(self._expanded(stream.argument()))
        digits = ""
        while stream.peek() in tuple("0123456789") and len(digits) < 10:
            digits += text_of(stream.argument())
        return digits

    def _test_with_branches(self, name: str, stream: Stream) -> bool | None:
        argument = stream.argument()
        if name in _TESTS_OF_AN_ARGUMENT:
            return _TESTS_OF_AN_ARGUMENT[name](text_of(argument))
        if name == "ifstrequal":
            return text_of(argument) == text_of(stream.argument())
        if name == "@ifundefined":
            return f"\\{text_of(argument)}" not in self._macros
        return self._if_then(Stream(argument)) if name == "ifthenelse" else self._flags.get(text_of(argument), False)

    def _if_then(self, test: Stream) -> bool | None:
        negated = test.take(r"\not") or test.take(r"\NOT")
        name = text_of(test.argument())
        first, second = (text_of(self._expanded(test.argument())) for _ in range(2))
        holds = {r"\equal": first == second, r"\isempty": not first, r"\boolean": self._flags.get(first, False)}
        return holds[name] != negated if name in holds and not test.peek() else None
