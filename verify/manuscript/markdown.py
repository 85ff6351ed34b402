"""Markdown with maths, as the tokens of the LaTeX that says the same."""

import re
from bisect import bisect_right

from verify.manuscript import tokens as latex
from verify.manuscript.document import Place
from verify.manuscript.tokens import PARAGRAPH, SPACE, Token, Tokens, spelled
from verify.manuscript.vocabulary import DISPLAYS, kind_of

_PART = re.compile(
    rf"""
    ^[ \t>]*(?P<fence>`{{3,}}+|~{{3,}}+)[ ]*\{{?(?P<language>\w*)[^\n]*\n(?P<code>.*?)(?:^[ \t>]*(?P=fence)|\Z)
  | (?P<skipped>\A---\n.*?\n---\n | <!--.*?(?:-->|\Z) | (?<!\$)`[^`\n]+`
      | </?[a-z]+(?:\s[a-z]+=[^<>\n]*)?> | ^[ \t]*>[> ]*)
  | ^(?P<division>:::+[ ]*\{{?[.\#]?(?P<kind>[A-Za-z]*)[^\n]*)
  | ^(?P<level>\#{{1,6}})[ ]+(?P<heading>[^\n]*)
  | \$\$(?P<display>(?:(?!\n[ ]*\n[ ]*[A-Za-z*\#]+[ ]).){{1,20000}}?)\$\$
  | (?P<latex>\\\[(?:[^\\]|\\[^\[\]])++\\\] | \\\((?:[^\\\n]|\\[^()])++\\\)
      | \\(?:re)?newcommand[^\n]* | \\(?:eq)?ref\{{[^{{}}\n]*\}}
      | \\begin\{{(?P<name>(?:{"|".join(sorted(DISPLAYS))})\*?)\}}
        (?:(?!\\begin\{{(?P=name)\}}).){{0,20000}}?\\end\{{(?P=name)\}})
  | \$`?(?P<inline>(?![ ])(?:[^$\n\\`]|\\.|\n(?!\n)){{1,2000}}?(?<![ ]) | [ ][^$\n]{{1,200}}[ ])`?\$(?!\d)
  | (?P<stress>\*\*|__|\*|\b_)(?P<stressed>[A-Z][^*\n$]{{0,200}}?)(?P=stress)
  | (?P<item>^[ \t]*(?:[-*+]|\d+\.)[ ])
  | (?P<paragraph>\n(?:[ \t>]*\n)+)
  | (?P<word>[^\W_]+|\\?.)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_UNNUMBERED = {f"\\{end}{{{name}}}": f"\\{end}{{{name}*}}" for name in DISPLAYS for end in ("begin", "end")}
_QUOTED = re.compile(r" {0,3}>")
_LEVELS = {1: "section", 2: "section", 3: "subsection"}
_HEADED = re.compile(r"([A-Z][a-z]+)( [A-Z]?[\d.]*\d)?\b")
_DEFINITIONS = re.compile(r"\s*\\(newcommand|renewcommand|def|DeclareMathOperator)\b")


def tokenise(text: str, start: Place) -> Tokens:
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def place_of(offset: int) -> Place:
        line = bisect_right(line_starts, offset)
        return Place(start.file, line, offset - line_starts[line - 1] + 1)

    def maths(match: re.Match[str], group: str) -> Tokens:
        source = match[group]
        if _QUOTED.match(text, line_starts[place_of(match.start()).line - 1]):
            source = re.sub(r"(?<=\n)[ \t]*>", lambda quote: " " * len(quote[0]), source)
        inside = latex.tokenise(source, place_of(match.start(group)))
        # Renderers number an equation only if they are set up for labels.
        changes = {PARAGRAPH: SPACE} | ({} if r"\label" in source else _UNNUMBERED)
        return [token._replace(text=changes.get(token.text, token.text)) for token in inside]

    tokens: Tokens = []
    divisions: list[str] = []
    has_single_dollars = any(match["inline"] for match in _PART.finditer(text))
    for match in _PART.finditer(text):
        place = place_of(match.start())
        if match["word"]:
            word = match["word"][-1] if match["word"][0] == "\\" else match["word"]
            tokens += [] if word in "\\${}*" else [Token(SPACE if word.isspace() else word, place)]
        elif match["display"] or match["language"] == "math":
            group = "display" if match["display"] else "code"
            is_display = has_single_dollars or _stands_alone(match)
            tokens += _formula(match[group], maths(match, group), place, is_display)
        elif match["inline"]:
            tokens += _formula(match["inline"], maths(match, "inline"), place, is_display=False)
        elif match["latex"]:
            tokens += maths(match, "latex")
        elif match["kind"]:
            divisions.append(match["kind"] if kind_of(match["kind"]) else "div")
            tokens.append(Token(f"\\begin{{{divisions[-1]}}}", place))
        elif match["division"] and divisions:
            tokens.append(Token(f"\\end{{{divisions.pop()}}}", place))
        elif match["heading"]:
            tokens += _heading(len(match["level"]), match["heading"].strip("#* "), place, is_first=not tokens)
        elif match["stressed"]:
            tokens += [*spelled(r"\textbf{", place), *_words(match["stressed"], place), Token("}", place)]
        elif match["item"] or match["paragraph"] or match["fence"]:
            tokens.append(Token(r"\item" if match["item"] else PARAGRAPH, place))
    return tokens


def _stands_alone(match: re.Match[str]) -> bool:
    """Some dialects write inline maths between double dollars too. A short one with words on both sides is that."""
    before = match.string[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
    after = match.string[match.end() : match.end() + 200].partition("\n")[0]
    is_in_line = all(re.search(r"\w", words) for words in (before, after))
    return not (is_in_line and "\n" not in match[0] and len(match[0]) < 40)


def _formula(source: str, inside: Tokens, place: Place, is_display: bool) -> Tokens:
    is_environment = latex.opened(next((token.text for token in inside if token.text != SPACE), "")).rstrip("*")
    if _DEFINITIONS.match(source) or is_environment in DISPLAYS:
        return inside
    opening, closing = (r"\[", r"\]") if is_display else (r"\(", r"\)")
    return [Token(opening, place), *inside, Token(closing, place)]


def _heading(level: int, title: str, place: Place, is_first: bool) -> Tokens:
    named = _HEADED.match(title)
    if named and kind_of(named[1]) and (named[2] or named[0] == title or level > 2) and " of " not in title:
        opening = r"\par\textbf{"
    else:
        opening = r"\title{" if is_first and level == 1 else f"\\{_LEVELS.get(level, 'subsubsection')}*{{"
    return [*spelled(opening, place), *_words(title, place), Token("}", place), Token(SPACE, place)]


def _words(text: str, place: Place) -> Tokens:
    return [Token(word, place) for word in re.findall(r"[^\W_]+|[^\\{}*]", text)]
