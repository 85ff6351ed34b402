"""Puts text and formulas into HTML, Markdown and LaTeX, so that text stays text."""

import html
import itertools
import re
import unicodedata
from functools import cache, lru_cache
from xml.etree import ElementTree

from markupsafe import Markup

from verify.report.fitting import ends_term, is_tall, pieces_of
from verify.support.progress import one_line, printable

MAX_FORMULA = 5000

_MATHML_ATTRIBUTES = {
    *("displaystyle", "scriptlevel", "mathvariant", "stretchy", "fence", "form", "accent", "separator"),
    *("minsize", "maxsize", "linethickness", "lspace", "rspace", "width", "columnalign", "movablelimits", "largeop"),
}
_LATEX_COMMANDS = frozenset(
    """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho varrho sigma tau
    upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell infty partial nabla
    frac tfrac dfrac binom sqrt sum prod int oint bigcup bigcap setminus limits log ln exp min max sup inf
    le leq ge geq ne neq approx sim simeq equiv propto ll gg in notin ni subset subseteq supset supseteq cup cap
    cdot cdots ldots dots times div pm mp circ star ast top perp to mapsto rightarrow leftarrow Rightarrow Leftarrow
    Longrightarrow Leftrightarrow implies iff forall exists land lor wedge vee neg emptyset varnothing colon mid prime
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr lceil rceil lfloor rfloor langle rangle
    lim arg det dim Pr vert Vert lvert rvert lVert rVert hat widehat bar overline underline tilde widetilde dot vec
    text textstyle displaystyle mathrm mathbf mathbb mathcal mathsf mathit boldsymbol operatorname quad qquad substack
    """.split()  # noqa: SIM905
)
_HEIGHTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}
_LATEX_ENVIRONMENTS = re.compile(r"\\(?:begin|end)\{(?:aligned|gathered|cases|pmatrix)\}")


@lru_cache(maxsize=2_000)
def mathml(latex: str) -> Markup:
    """Browsers typeset MathML themselves, offline. What does not convert is shown as typed."""
    from latex2mathml.converter import convert_to_element

    as_typed = Markup("<code>{}</code>").format(printable(latex))
    if len(latex) > MAX_FORMULA:
        return as_typed
    try:
        root = convert_to_element(latex.replace(r"\mathbb{1}", "𝟙"), display="block")
    except Exception:
        return as_typed
    for element in root.iter():
        element.attrib = {
            name: printable(value) for name, value in element.attrib.items() if name in _MATHML_ATTRIBUTES
        }
        element.text = printable(html.unescape(element.text or ""))
    for element in root.iter():
        _space(element)
    return Markup("".join(ElementTree.tostring(piece, encoding="unicode") for piece in pieces_of(root)))


def _space(element: ElementTree.Element) -> None:
    """As TeX does it."""
    for before, sign in itertools.pairwise(element):
        if sign.text == "−" and not ends_term(before):
            sign.set("form", "prefix")
    if element.text in ("log", "ln", "exp") and element.tag in ("mi", "mo"):
        element.tag = "mo"
        element.attrib |= {"lspace": "0.17em", "rspace": "0.1em"}
    elif element.text in ("/", "|", "‖") and element.tag == "mo":
        element.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "mrow" and not is_tall(element):
        for fence in element.iterfind("mo[@fence]"):
            fence.set("stretchy", "false")


def markdown_text(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>#|&~$!])", r"\\\1", one_line(text))


def markdown_code(text: str) -> str:
    """For a cell of a table, which a bar would end even here."""
    fence = _fence(text, 1)
    return f"{fence} {one_line(text)} {fence}".replace("|", r"\|")


def markdown_block(text: str, language: str = "text") -> str:
    return f"{_fence(text, 3)}{language}\n{printable(text)}\n{_fence(text, 3)}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def latex_text(text: object) -> str:
    """pylatexenc lacks most raised and lowered letters, and accents on Greek ones."""
    runs = itertools.groupby(one_line(text), lambda c: unicodedata.decomposition(c).partition(" ")[0])
    pieces = []
    for height, run in ((height, "".join(run)) for height, run in runs):
        if height in _HEIGHTS:
            pieces.append(f"{_HEIGHTS[height]}{{{_escaped(unicodedata.normalize('NFKC', run))}}}")
            continue
        for letters, accent in re.findall(f"(.)([{''.join(_ACCENTS)}]?)", run):
            escaped = _escaped(letters)
            pieces.append(rf"\ensuremath{{{_ACCENTS[accent]}{{{escaped}}}}}" if accent else escaped)
    return "".join(pieces)


@cache
def _escaped(text: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    options = {"unknown_char_policy": "unihex", "unknown_char_warning": False}
    return str(unicode_to_latex(text, replacement_latex_protection="braces-all", **options))


def is_plain_formula(latex: str) -> bool:
    """Can it be handed to LaTeX? Only known commands may occur, since others can read and write files."""
    bare = _LATEX_ENVIRONMENTS.sub("", latex)
    tokens = re.findall(r"\\[A-Za-z]+|\\.|.", bare, re.DOTALL)
    depths = list(itertools.accumulate({"{": 1, "}": -1}.get(token, 0) for token in tokens))
    allowed = all(
        token[1:] in _LATEX_COMMANDS or token[1:] in tuple("\\{}|,;:! _%&#")
        if token[0] == "\\"
        else token not in "$%#`"
        for token in tokens
    )
    balanced = min(depths, default=0) >= 0 and depths[-1:] in ([], [0])
    return allowed and balanced and latex.isascii() and printable(latex) == latex and "^^" not in latex
