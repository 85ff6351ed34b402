"""Follows a paper's includes and expands its macros, as TeX would, but running nothing."""

import posixpath
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from verify.claims.errors import BadInput
from verify.manuscript import macros
from verify.manuscript.conditionals import Conditionals
from verify.manuscript.document import Notice, Place
from verify.manuscript.files import Files
from verify.manuscript.loops import LOOPS, passes
from verify.manuscript.macros import Macro
from verify.manuscript.tokens import (
    ENDLESS,
    Stream,
    Token,
    Tokens,
    closed,
    is_command,
    opened,
    spelled,
    text_of,
    tokenise,
)
from verify.manuscript.vocabulary import ALWAYS_DEFINED, DISPLAYS, NEVER_REDEFINED, PACKAGES, commands

MAX_STEPS = 3_000_000
"""Tokens read and made for a whole paper. A thesis takes about half a million."""
MAX_STEPS_OF_A_MACRO = 20_000
MAX_NESTING = 40

_NEW_COMMANDS = commands("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd")
_VERBS = ("New", "Renew", "Provide", "Declare")
_DEFINERS = (
    _NEW_COMMANDS
    | commands("newcommandx renewcommandx def gdef edef xdef let LetLtxMacro NewCommandCopy DeclareMathOperator")
    | {f"\\DeclarePairedDelimiter{form}" for form in ("", "X", "XPP")}
    | {f"\\{verb}DocumentCommand" for verb in _VERBS}
)
_ENVIRONMENT_DEFINERS = commands("newenvironment renewenvironment NewEnviron RenewEnviron excludecomment") | {
    f"\\{verb}DocumentEnvironment" for verb in _VERBS
}
_IMPORTS = commands("import subimport inputfrom subinputfrom includefrom subincludefrom")
_BUILT_IN = Place("", 1, 1)
_FIGURES = (".pgf", ".tikz", ".pdf_tex", ".eps_tex", ".bbl")
_PACKAGE_LOADERS = commands("usepackage RequirePackage documentclass LoadClass")
_BARE = {
    f"\\{prefix}{name}": f"\\{prefix or 'begin'}{{{name}}}"
    for name in ("proof", "aligned", "split", *DISPLAYS, *(f"{each}*" for each in DISPLAYS))
    for prefix in ("", "end")
}
r"""`\align` and `\endalign` stand for the environment."""


class _Runaway(Exception):
    pass


class Expander:
    def __init__(self, files: Files) -> None:
        self.notices: list[Notice] = []
        self._files = files
        self._macros: dict[str, Macro] = {}
        r"""An environment has two, under `\begin{name}` and `\end{name}`."""
        self._conditionals = Conditionals(self._macros, self._expanded)
        self._groups: list[dict[str, Macro]] = []
        """For each open group of the document's body, the meanings to restore at its end."""
        self._reading, self._folders, self._packages = [files.main], [""], set[str]()
        self._steps = self._nesting = 0
        self._allowance: float = 0
        self._uses: Counter[str] = Counter()
        self._actions: dict[str, Callable[[Token, Stream], Tokens | None]] = {
            **dict.fromkeys(_DEFINERS, self._define),
            **dict.fromkeys(
                _ENVIRONMENT_DEFINERS, lambda use, stream: self._macros.update(macros.environment(stream, use))
            ),
            **dict.fromkeys(commands("input include subfile") | _IMPORTS, self._include),
            **dict.fromkeys(_PACKAGE_LOADERS, self._load_packages),
            **dict.fromkeys(commands("begin end csname"), self._build_name),
            **dict.fromkeys(commands("newglossaryentry glsxtrnewsymbol newacronym"), self._define_entry),
            **dict.fromkeys(commands("gls Gls glspl glssymbol glsentryname glsentrytext acrshort"), self._use_entry),
            r"\expandafter": self._expand_after,
            **dict.fromkeys(LOOPS, self._repeat),
            **dict.fromkeys(_BARE, lambda use, stream: stream.push([use._replace(text=_BARE[use.text])])),
            r"\noexpand": lambda _, stream: stream.argument(),
            r"\endinput": lambda _, stream: list(stream)[:0],
        }
        self.expand(spelled(ALWAYS_DEFINED, _BUILT_IN))

    def expand(self, tokens: Tokens) -> Tokens:
        """Of a whole file. A macro that never ends is given up, and what it had taken is read again without it."""
        result: Tokens = []
        stream, outer = Stream(tokens, self._spend), (self._allowance, self._uses)
        self._allowance = float("inf")
        self._spend(len(tokens))
        start = done = 0
        failures: Counter[int] = Counter()
        while True:
            if not stream.put_back:
                start, done = stream.position, len(result)
                self._allowance = MAX_STEPS_OF_A_MACRO
                if self._uses:
                    self._uses = Counter()
            position = stream.position
            if (token := stream.next()) is None:
                self._allowance, self._uses = outer
                return result
            try:
                result += self._step(token, stream)
            except _Runaway:
                self._give_up(tokens[start])
                failures[start] += 1
                stream.position, stream.put_back = start + (failures[start] > 3), []
                del result[done:]
                continue
            # Long arguments, as in a macro that colours a whole proof, earn their macro more steps.
            self._allowance += 20 * (stream.position - position)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise BadInput(f"{self._reading[-1]}: the paper expands to more than the limit of {MAX_STEPS:,} tokens")

    def _spend_on_macro(self, steps: int) -> None:
        self._spend(steps)
        self._allowance -= steps

    def _give_up(self, first: Token) -> None:
        busy = [name for name, uses in self._uses.items() if uses > 20 and self._calls_itself(name)]
        for name in busy or list(self._uses)[:1] or [first.text]:
            body = self._macros[name].body if name in self._macros else ()
            self._macros[name] = Macro((Token(ENDLESS, first.place), Token(name, first.place)), is_alias=True)
            # A style's loops only lay out the page. If one does cost a display, that is reported there.
            if not any(token.place.file.endswith((".sty", ".cls")) for token in body):
                message = f"the macro {name} is recursive or too large, and is not expanded"
                self.notices.append(Notice(first.place, message))

    def _calls_itself(self, name: str) -> bool:
        reached: set[str] = set()
        waiting = [name]
        while waiting:
            macro = self._macros.get(waiting.pop())
            called = {token.text for token in macro.body if token.text in self._uses} - reached if macro else set()
            reached |= called
            waiting += called
        return name in reached

    def _expanded(self, tokens: Tokens) -> Tokens:
        """Of an argument."""
        stream = Stream(tokens, self._spend)
        return [each for token in stream for each in self._step(token, stream)]

    def _step(self, token: Token, stream: Stream) -> Tokens:
        """Read one token. What it expands to goes back on the stream, and what is final is returned."""
        if token.text[0] not in "\\{}":
            return [token]
        if self._allowance < 0 or self._nesting > MAX_NESTING:
            raise _Runaway
        self._keep_scope(token.text)
        macro = self._macros.get(token.text)
        # One that works on LaTeX's internals is better left as a name than half expanded.
        if macro and macro.internals <= self._macros.keys():
            self._uses[token.text] += 1
            made = macro.filled(macro.arguments(stream, token), token, self._spend_on_macro)
            if not macro.is_alias:
                stream.push(made)
                return []
            if len(made) != 1:
                return made
            token = made[0]
        self._nesting += 1
        try:
            if action := self._actions.get(token.text):
                return action(token, stream) or []
            return [] if is_command(token.text) and self._conditionals.handles(token, stream) else [token]
        finally:
            self._nesting -= 1

    def _keep_scope(self, text: str) -> None:
        if text == r"\begin{document}" or (self._groups and (text in ("{", r"\begingroup") or opened(text))):
            self._groups.append({})
        elif len(self._groups) > 1 and (text in ("}", r"\endgroup") or closed(text)):
            self._macros.update(self._groups.pop())

    def _define(self, use: Token, stream: Stream) -> None:
        stream.take("*")
        name, definer = text_of(stream.argument()), use.text[1:]
        macro: Macro | None
        if use.text in _NEW_COMMANDS:
            macro = macros.new_command(stream)
        elif definer.endswith("commandx"):
            macro = macros.command_with_defaults(stream)
        elif definer.endswith("def"):
            macro = macros.tex_definition(stream)
            if definer in ("edef", "xdef"):
                body = self._expanded(list(macro.body))
                macro = replace(macro, body=tuple(token for token in body if token.text != name))
        elif definer.endswith("DocumentCommand"):
            macro = macros.document_command(stream)
        elif definer == "DeclareMathOperator":
            macro = macros.operator(stream, use)
        elif definer.startswith("DeclarePaired"):
            macro = macros.paired_delimiter(stream, use)
        else:
            stream.take("=")
            meaning = stream.argument() if definer != "let" else [stream.single() or use]
            macro = self._macros.get(text_of(meaning)) or Macro(tuple(meaning), is_alias=True)
            if text_of(meaning) in (r"\relax", r"\undefined", r"\@undefined"):
                macro = None
        is_provided = definer.lower().startswith("provide") and name in self._macros
        if is_provided or (name in NEVER_REDEFINED and use.place != _BUILT_IN):
            return
        if self._groups and name in self._macros and definer not in ("gdef", "xdef"):
            self._groups[-1].setdefault(name, self._macros[name])
        if macro:
            self._macros[name] = macro
        else:
            self._macros.pop(name, None)

    def _define_entry(self, use: Token, stream: Stream) -> None:
        """Of a glossary, by which some theses name all their symbols."""
        stream.optional()
        key, printed = text_of(stream.argument()), stream.argument()
        if use.text == r"\newglossaryentry":
            fields = macros.keyed(printed)
            printed = fields.get("text") or fields.get("name") or []
        self._macros[f"\\gls {key}"] = Macro(tuple(printed))

    def _use_entry(self, use: Token, stream: Stream) -> Tokens:
        stream.take("+") or stream.take("*")
        stream.optional()
        key = stream.argument()
        if (name := f"\\gls {text_of(key)}") not in self._macros:
            return [use, Token("{", use.place), *key, Token("}", use.place)]
        stream.push([Token(name, use.place), *(stream.optional() or ())])
        return []

    def _build_name(self, use: Token, stream: Stream) -> None:
        is_command_name = use.text == r"\csname"
        name = text_of(self._expanded(stream.until(r"\endcsname") or [] if is_command_name else stream.argument()))
        stream.push([Token(f"\\{name or 'relax'}" if is_command_name else f"{use.text}{{{name}}}", use.place)])

    def _expand_after(self, _: Token, stream: Stream) -> None:
        first, second = stream.single(), stream.single()
        if first and second:
            stream.push([first, *self._step(second, stream)])

    def _repeat(self, use: Token, stream: Stream) -> None:
        made: Tokens = []
        for body in passes(use, stream):
            self._spend(len(body))
            made += body
        stream.push(made)

    def _include(self, use: Token, stream: Stream) -> Tokens:
        stream.take("*")
        folder = text_of(self._expanded(stream.argument())) if use.text in _IMPORTS else ""
        if use.text.startswith(r"\sub") or not folder:
            folder = posixpath.join(self._folders[-1], folder)
        if stream.peek() == "{":
            name = text_of(self._expanded(stream.argument())).strip('"')
        else:
            stream.take(" ")
            stream.push([stream.single() or use])
            name = ""
            while (token := stream.next()) and token.text != " " and not is_command(token.text):
                name += token.text
        if name.endswith(_FIGURES):
            return []
        beside = self._files.shown(posixpath.dirname(self._reading[-1]) or ".")
        in_body = bool(self._groups)
        for start in (folder, "", beside):
            for suffix in (".tex", ""):
                if (tokens := self._read(posixpath.join(start, name + suffix), folder, use)) is not None:
                    return _body_of(tokens) if in_body else tokens
        self.notices.append(Notice(use.place, f"{name} is not among the paper's files, so it is left out"))
        return []

    def _load_packages(self, use: Token, stream: Stream) -> Tokens:
        stream.optional()
        tokens: Tokens = []
        for name in map(str.strip, text_of(self._expanded(stream.argument())).split(",")):
            if name not in self._packages:
                self._packages.add(name)
                own = self._read(name + (".cls" if "lass" in use.text else ".sty"), "", use)
                tokens += self.expand(spelled(PACKAGES.get(name, ""), use.place)) if own is None else own
        return tokens

    def _read(self, name: str, folder: str, use: Token) -> Tokens | None:
        name = self._files.beside_main(name)
        try:
            if (text := self._files.read(name)) is None:
                return None
        except BadInput as error:
            self.notices.append(Notice(use.place, f"{error}, so it is left out"))
            return []
        if name in self._reading:
            self.notices.append(Notice(use.place, f"{self._files.shown(name)} includes itself, and is read once"))
            return []
        self._spend(200)
        self._reading.append(name)
        self._folders.append(folder)
        try:
            return self.expand(tokenise(text, Place(self._files.shown(name), 1, 1)))
        finally:
            del self._reading[-1], self._folders[-1]


def _body_of(tokens: Tokens) -> Tokens:
    """Of an included file, which may be a document of its own."""
    texts = [token.text for token in tokens]
    if r"\begin{document}" not in texts:
        return tokens
    return [token for token in tokens[texts.index(r"\begin{document}") + 1 :] if closed(token.text) != "document"]
