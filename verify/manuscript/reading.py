"""Reads a paper into a `Document`."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from verify.claims.errors import BadInput
from verify.manuscript import markdown
from verify.manuscript.document import Display, Document, Inline, Link, Maths, Notice, Place, Row, Sentence, Statement
from verify.manuscript.expansion import MAX_STEPS, Expander
from verify.manuscript.files import MARKDOWN, open_paper
from verify.manuscript.formulas import MAX_FORMULA, LinkNames, fault_in, inline_statements, split_display
from verify.manuscript.outline import Outline
from verify.manuscript.prose import KEYWORDS, plain_text, refs_in, says_membership, words_for
from verify.manuscript.rows import rows_of, side_of
from verify.manuscript.signs import is_sign
from verify.manuscript.tokens import PARAGRAPH, SPACE, Stream, Token, Tokens, closed, opened, text_of, tokenise, trimmed
from verify.manuscript.vocabulary import DISPLAYS, SECTIONS, SWITCHES, commands, kind_of

MAX_SENTENCE = 4000
"""Characters. Text without full stops is cut there, since the patterns for its words take quadratic time."""
_ASIDES = {"table", "tabular", "tabularx", "tikzpicture", "picture", "pgfpicture", "tikzcd", "thebibliography"}
_INLINE = {"$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_OPENS_DISPLAY = {r"\[", *(f"\\begin{{{name}{star}}}" for name in DISPLAYS for star in ("", "*"))}
_NEVER_INLINE = {PARAGRAPH, *_OPENS_DISPLAY}
_DECLARATIONS = commands("newtheorem spnewtheorem newmdtheoremenv declaretheorem newtcbtheorem")
_BREAKS = commands("item State STATE Statex Require REQUIRE Ensure ENSURE For FOR KwIn KwData")
_STRESSES = commands("textbf emph textit textsc textsl underline")
_ENDS_OF_PROOF = commands("qed qedsymbol blacksquare square Box QED") | {"∎", "□", "■"}
_ABBREVIATION = re.compile(
    r"(\b(e\.g|i\.e|cf|eqs?|eqn|resp|al|fig|thm|lem|prop|sec|vs|w\.r\.t|s\.t|w\.p)|\b[A-Z])\.$", re.I
)
_RUN_IN = re.compile(r"(?P<name>[A-Z][a-zé]+)(?: (?P<number>[A-Z]?[\d.]*\d))?(?P<title> \(.*\)| of .*| sketch)? ?[.:]?")


def read_document(path: str | Path, main: str | None = None) -> Document:
    """A .tex or Markdown file, a folder or an archive. `main` names the main file, if a folder has several."""
    paper, digest = open_paper(Path(path), main), hashlib.sha256()

    def read(name: str) -> str | None:
        text = paper.read(name)
        digest.update(ascii((name, len(text or ""))).encode() + (text or "").encode())
        return text

    files = replace(paper, read=read)
    start, text = Place(files.shown(files.main), 1, 1), files.read(files.main)
    if text is None:
        raise BadInput(f"cannot read {files.main} in {path}")
    expander = Expander(files)
    tokens = expander.expand((markdown.tokenise if files.main.lower().endswith(MARKDOWN) else tokenise)(text, start))
    reader = _Reader(tokens, start)
    notices = [*expander.notices, *reader.notices]
    if files.other_mains:
        others = ", ".join(files.other_mains[:5])
        notices.insert(0, Notice(start, f"this is taken as the main file; --main names another, such as {others}"))
    blocks, environments = tuple(reader.blocks), tuple(reader.outline.environments)
    folder = files.top and (files.top / files.main).parent
    distinct = tuple(dict.fromkeys(notices))
    return Document(start.file, reader.title, blocks, environments, distinct, folder, digest.hexdigest())


def _labels_in(latex: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\\label\{([^{}]*)\}", latex))


class _Reader:
    def __init__(self, tokens: Tokens, start: Place) -> None:
        self.blocks: list[Sentence | Display] = []
        self.notices: list[Notice] = []
        self.outline, self.title = Outline(), ""
        self._stream, self._steps = Stream(tokens, self._spend), 0
        self._names, self._inline_names = LinkNames(), LinkNames()
        self._text, self._inline, self._start = "", list[Inline](), start
        self._paragraph, self._starts_paragraph = 0, True
        self._group_labels: list[str] = []
        self._last_formula: Tokens = []
        self._in_body = all(token.text != r"\begin{document}" for token in tokens)
        for token in self._stream:
            if token.text == r"\end{document}" and self._in_body:
                break
            if token.text[0] != "\\" or not self._is_setting(token):
                self._in_body |= token.text == r"\begin{document}"
                if self._in_body:
                    self._read(token)
        self._end_sentence()
        self.outline.match_proofs()

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise BadInput(f"{self._start}: too many braces or formulas are never closed")

    def _is_setting(self, token: Token) -> bool:
        stream, counters = self._stream, self.outline.counters
        if token.text in _DECLARATIONS:
            self.outline.declare(token.text, stream)
        elif token.text in (r"\title", r"\icmltitle"):
            stream.optional()
            self.title = plain_text(stream.argument()) or self.title
        elif token.text in (r"\numberwithin", r"\counterwithin"):
            name = text_of(stream.argument())
            counters.parents[name] = text_of(stream.argument())
        elif token.text == r"\setcounter":
            name, value = text_of(stream.argument()), text_of(stream.argument())
            if re.fullmatch("[0-9]{1,6}", value):
                counters.set(name, int(value))
        else:
            return False
        return True

    def _read(self, token: Token) -> None:
        text, stream = token.text, self._stream
        if text.isalpha() and self._text:
            self._text += text
        elif text[0] not in "\\$" and text not in _ENDS_OF_PROOF:
            self._write(words_for(token, stream), token)
        elif text == "$" and stream.peek() == "$" and self._is_doubled():
            self._read_display(token, "$$", "$")
        elif text == r"\[":
            self._read_display(token, text, r"\]")
        elif text in _INLINE or text == r"\@maths":
            inside = stream.until(_INLINE[text], _NEVER_INLINE) if text in _INLINE else stream.argument()
            self._read_inline(inside or [], token)
        elif name := opened(text):
            self._open(name, token)
        elif name := closed(text):
            self._end_paragraph()
            self.outline.close(name)
            if name == "subequations":
                self.outline.counters.group_equations(False)
                self._group_labels = []
        elif text[1:] in SECTIONS:
            self._end_paragraph()
            is_numbered = not stream.take("*")
            stream.optional()
            title = stream.argument()
            self.outline.open_section(text[1:], plain_text(title), token.place, is_numbered)
            for label in _labels_in(text_of(title)):
                self.outline.label(label)
        elif text == r"\label":
            self.outline.label(text_of(stream.argument()))
        elif text == r"\appendix":
            self.outline.counters.start_appendix()
        elif text in (r"\footnote", r"\caption"):
            stream.optional()
            self._keep_if_displayed(stream.argument())
        elif text in _ENDS_OF_PROOF:
            self._end_run_in()
        elif text in (PARAGRAPH, r"\paragraph") or text in _BREAKS:
            self._end_sentence() if text in _BREAKS else self._end_paragraph()
            if text == r"\paragraph":
                stream.push([token._replace(text=r"\textbf")])
        elif text.lower() in KEYWORDS:
            self._end_sentence()
            self._write(KEYWORDS[text.lower()] + SPACE, token)
        elif not (text in (*_STRESSES, *SWITCHES) and self._opens_run_in(token)):
            self._write(words_for(token, stream), token)

    def _keep_if_displayed(self, aside: Tokens) -> None:
        """What a table, a caption or a footnote says, such as "K = 10", is no premise of the text around it."""
        if any(token.text in _OPENS_DISPLAY for token in aside):
            self._stream.push(aside)

    def _is_doubled(self) -> bool:
        following = next(self._stream)
        self._stream.push([] if following.text == "$" else [following])
        return following.text == "$"

    def _opens_run_in(self, token: Token) -> bool:
        """A paragraph that starts with a bold "Lemma 2." or "Proof." stands for the environment."""
        if self._text or not self._starts_paragraph:
            return False
        heading = (self._stream.until("}", (PARAGRAPH,)) or []) if token.text in SWITCHES else self._stream.argument()
        match = _RUN_IN.fullmatch(plain_text(heading))
        in_environment = not self.outline.run_in and any(each.kind != "section" for each in self.outline.within)
        if not match or not kind_of(match["name"]) or in_environment:
            self._stream.push(heading)
            return False
        title = (match["title"] or plain_text(self._stream.optional("(", ")") or [])).strip(" ().:")
        self._stream.take(".") or self._stream.take(":")
        self.outline.open_run_in(match["name"], match["number"] or "", title, token.place)
        self._starts_paragraph = False
        return True

    def _end_run_in(self) -> None:
        self._end_sentence()
        self.outline.close("")

    def _open(self, name: str, token: Token) -> None:
        stream = self._stream
        if name.rstrip("*") in DISPLAYS:
            if name.rstrip("*") in ("alignat", "xalignat", "IEEEeqnarray", "empheq"):
                stream.optional()
                stream.argument()
            self._read_display(token, name, f"\\end{{{name}}}")
            return
        self._end_paragraph()
        if name.rstrip("*") in _ASIDES:
            self._keep_if_displayed(stream.until(f"\\end{{{name}}}") or [])
        elif name == "center":
            self._read_centred()
        elif name == "subequations":
            self._group_labels = [text_of(stream.argument())] if stream.take(r"\label") else []
            self.outline.counters.group_equations(True)
        elif name == "appendices":
            self.outline.counters.start_appendix()
        elif name.rstrip("*") == "restatable":
            title, kind, _ = plain_text(stream.optional() or []), text_of(stream.argument()), stream.argument()
            self.outline.open(kind, title, token.place, name)
        elif self.outline.knows(name):
            is_titled = name.endswith("of") and name != "proof" and stream.peek() == "{"
            title = plain_text(stream.optional() or (stream.argument() if is_titled else []))
            self.outline.open(name, "" if kind_of(name) == "algorithm" else title, token.place, name)
        else:
            stream.optional()

    def _read_centred(self) -> None:
        """A formula that is centred by itself is a display."""
        if self._stream.peek() == "$" and (inside := self._stream.until(r"\end{center}")):
            first, *rest = trimmed(inside, (SPACE, PARAGRAPH, *",.;"))
            if [token.text for token in rest].count("$") == 1 and rest[-1].text == "$":
                inside = [first._replace(text=r"\["), *rest[:-1], first._replace(text=r"\]")]
            self._stream.push(inside)

    def _write(self, words: str, token: Token) -> None:
        if words != SPACE:
            if words and not self._text:
                self._start_sentence(words, token)
            self._text += words
        elif self._text.endswith((".", "?", "!")) and not _ABBREVIATION.search(self._text[-8:]):
            self._text += SPACE
            if not self._stream.peek()[:1].islower():
                self._end_sentence()
        elif len(self._text) > MAX_SENTENCE:
            self._end_sentence()
        elif self._text and not self._text.endswith(SPACE):
            self._text += SPACE

    def _start_sentence(self, words: str, token: Token) -> None:
        run_in = self.outline.run_in
        if run_in and run_in.kind != "proof" and self._starts_paragraph and words[0].isupper():
            last = self.blocks[-1] if self.blocks else None
            goes_on = words in ("Then", "Moreover", "Furthermore") or (last is None or run_in not in last.within)
            if not goes_on:
                self.outline.close("")
        self._start, self._starts_paragraph = token.place, False

    def _end_sentence(self) -> None:
        if text := self._text.rstrip():
            within, inline = self.outline.within, tuple(self._inline)
            self.blocks.append(
                Sentence(len(self.blocks), self._start, within, text, inline, refs_in(text), self._paragraph)
            )
        self._text, self._inline = "", []

    def _end_paragraph(self) -> None:
        self._end_sentence()
        self._paragraph, self._starts_paragraph = self._paragraph + 1, True

    def _read_inline(self, tokens: Tokens, start: Token) -> None:
        if text_of(tokens) in _ENDS_OF_PROOF:
            self._end_run_in()
        elif tokens and not fault_in(tokens):
            rows = rows_of(tokens)
            maths = side_of([token for row in rows for token in row.tokens])[0]
            has_sign = any(is_sign(token.text) for token in tokens)
            statements = inline_statements(rows, len(self.blocks), self._inline_names) if has_sign else ()
            self._join_to_interval(tokens, maths)
            offset, self._last_formula = len(self._text), tokens
            self._write(f"${maths.latex}$", start)
            self._inline.append(Inline(maths, offset, len(self._text), statements))

    def _join_to_interval(self, tokens: Tokens, interval: Maths) -> None:
        r"""The words "$x$ lies in $[0, 1]$" state `x \in [0, 1]`, where the x stands."""
        if not self._inline or (last := self._inline[-1]).statements:
            return
        if says_membership(self._text[: last.start], self._text[last.end :], interval.latex):
            rows = rows_of([*self._last_formula, tokens[0]._replace(text=r"\in"), *tokens])
            self._inline[-1] = replace(last, statements=inline_statements(rows, len(self.blocks), self._inline_names))

    def _read_display(self, start: Token, environment: str, end: str) -> None:
        self._end_sentence()
        self._starts_paragraph = False
        tokens, is_closed = self._display_tokens(end)
        index, within, latex = len(self.blocks), self.outline.within, text_of(tokens[:MAX_FORMULA])
        if fault := fault_in(tokens) if is_closed else f"{environment} is never closed":
            self.notices.append(Notice(start.place, f"this display is not read: {fault}"))
            if environment in DISPLAYS:
                self.outline.counters.step("equation")
            sign = next((token for token in tokens if is_sign(token.text)), start)
            link = Link(self._names(latex), Maths(), "", Maths(), sign.place, index)
            only, shown = Statement((link,)), Row(((latex, link.id),))
            self.blocks.append(
                Display(index, start.place, within, environment, latex, (only,), _labels_in(latex), (shown,), fault)
            )
            return
        rows = rows_of(tokens)
        latex = r" \\ ".join(text_of(row.tokens) for row in rows)
        self.outline.number(rows, environment)
        is_one_formula = environment.startswith("multline") or any(opened(each.text) == "multlined" for each in tokens)
        statements, printed = split_display(
            rows, index, self._names, is_one_formula=is_one_formula, before=self._last_side()
        )
        labels = tuple(dict.fromkeys([*(label for row in rows for label in row.labels), *self._group_labels]))
        self.blocks.append(Display(index, start.place, within, environment, latex, statements, labels, printed))
        if any(token.text in _ENDS_OF_PROOF for token in tokens[-4:]):
            self._end_run_in()

    def _display_tokens(self, end: str) -> tuple[Tokens, bool]:
        """One that is never closed ends with its paragraph, or with what is around it."""
        tokens: Tokens = []
        inner: list[str] = []
        for token in self._stream:
            text = token.text
            is_end = text.replace("*", "") == end.replace("*", "")
            if is_end and (end != "$" or (self._stream.peek() == "$" and self._is_doubled())):
                return tokens, True
            tokens.append(token)
            if name := opened(text):
                inner.append(name)
            elif closed(text) in inner:
                inner.remove(closed(text))
            elif closed(text) or text == r"\[" or text[1:] in SECTIONS or (text == PARAGRAPH and end == "$"):
                break
            if (name and self.outline.knows(name)) or (name.rstrip("*") in DISPLAYS and end not in ("$", r"\]")):
                break
        length = next((index for index, token in enumerate(tokens) if token.text == PARAGRAPH), max(len(tokens) - 1, 0))
        self._stream.push(tokens[length:])
        self._spend(len(tokens))
        return tokens[:length], False

    def _last_side(self) -> Maths | None:
        """Of a display just before, which a few words may have interrupted."""
        for block in reversed(self.blocks[-3:]):
            if isinstance(block, Display):
                return block.links[-1].right if block.links and block.within == self.outline.within else None
        return None
