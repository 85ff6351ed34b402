"""What LaTeX and its usual packages mean by their names."""

import re

from verify.manuscript.document import Kind


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


NUMBERED_BY_ROW = frozenset(("align", "alignat", "flalign", "xalignat", "gather", "eqnarray", "IEEEeqnarray"))
DISPLAYS = NUMBERED_BY_ROW | {"equation", "multline", "displaymath", "dmath", "empheq"}
SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection")
REFERENCES = commands("ref eqref cref Cref autoref Autoref vref Vref labelcref prettyref pref nameref refeq subref")
CITATIONS = commands("cite citep citet citealp citealt citeauthor Citet Citep parencite textcite autocite")
TEXTS = commands("text textrm textit textbf textsf texttt textsc textup textnormal mbox hbox emph")
SIZES = commands("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge")
SWITCHES = SIZES | commands("bf it em rm sc sf sl tt cal bfseries itshape")

NEVER_REDEFINED = (
    commands(" ".join(SECTIONS))
    | commands("begin end paragraph subparagraph title maketitle appendix label tag item footnote caption par input")
    | commands("include newtheorem left right frac sqrt overset underset stackrel underbrace overbrace text qed")
    | commands("intertext ensuremath xspace protect relax ifthenelse csname expandafter newcommand renewcommand mathbb")
    | SWITCHES
    | REFERENCES
    | CITATIONS
    | TEXTS
)
"""A style redefines these to change how they look, and not what they mean."""

_KINDS: dict[Kind, str] = {
    "proof": r"(?!proof(read|tree)).*proof.*|pf|prf|preuve|d[eé]monstration|beweis|solution",
    "assumption": r"assumptions?|assum|assump|asm|ass|hypothesis|hypoth[eè]se|hyp|condition|axiom",
    "definition": r"d[eé]finition|defn?|defi|dfn|notation",
    "algorithm": r"algorithm(2e|ic)?|algo?|algorithme|protocol|procedure",
    "theorem": r"th[eé]or[eè]me?|thm|theo|lemm[ae]|lem|proposition|prop|corollary|corollaire|coro?|claim|fact"
    r"|conjecture|observation|property",
    "remark": r"remarks?|remarque|rem|rmk|example|exemple|exercise|problem|question|note",
}


def kind_of(name: str) -> Kind | None:
    """Of an environment with this name or heading."""
    word = name.lower().rstrip("*").removeprefix("my")
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, word)), None)


ALWAYS_DEFINED = r"""
\def\ensuremath#1{\@maths{#1}} \def\xspace{} \def\protect{} \def\relax{} \def\ignorespaces{} \def\unskip{}
\def\makeatletter{} \def\makeatother{} \def\ExplSyntaxOn{} \def\ExplSyntaxOff{} \def\delimsize{} \def\empty{}
\def\texorpdfstring#1#2{#1} \def\AtBeginDocument#1{#1} \def\mathchoice#1#2#3#4{#1} \def\mathpalette#1#2{#1{}{#2}}
\def\nicefrac{\frac} \def\sfrac{\frac} \def\mleft{\left} \def\mright{\right} \def\lbrack{[} \def\rbrack{]}
\def\textmd{\textrm} \def\widecheck{\check} \def\mathbold{\mathbf}
\def\lparen{(} \def\rparen{)} \def\lbrace{\{} \def\rbrace{\}} \def\sp{^} \def\sb{_} \def\cr{\\} \def\lt{<} \def\gt{>}
\newcommand\todo[2][]{} \newcommand\hyperref[2][]{#2 \ref{#1}}
\newcommand\stackon[3][]{\overset{#3}{#2}} \newcommand\stackunder[3][]{\underset{#3}{#2}} \def\ensurestackMath#1{#1}
\def\csdef#1{\expandafter\def\csname#1\endcsname} \let\csgdef\csdef \def\docsvlist{\forcsvlist\do}
\def\centerline#1{\begin{center}#1\end{center}} \def\eqalign#1{\begin{aligned}#1\end{aligned}}
\def\@gobble#1{} \def\@firstofone#1{#1} \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2}
"""

PACKAGES = {
    "physics": r"""
        \DeclarePairedDelimiter\abs|| \DeclarePairedDelimiter\norm\|\| \def\tr{\operatorname{tr}}
        \def\Tr{\operatorname{Tr}} \def\grad{\nabla} \def\qq#1{\quad\text{#1}\quad} \def\order#1{O\left(#1\right)}
        \def\vb{\mathbf} \def\qty{\@ifnextchar({}{\@ifnextchar[{}{\@braced}}} \def\@braced#1{\left\{#1\right\}}
        \def\pqty#1{\left(#1\right)} \def\bqty#1{\left[#1\right]}
    """,
    "commath": r"""
        \newcommand\abs[2][]{\left|#2\right|} \newcommand\norm[2][]{\left\|#2\right\|}
        \newcommand\del[2][]{\left(#2\right)} \newcommand\sbr[2][]{\left[#2\right]}
        \newcommand\cbr[2][]{\left\{#2\right\}} \def\dif{\mathrm{d}}
    """,
    "breqn": r"\def\hiderel#1{#1} \def\condition{\@ifstar\@condition\@condition} \def\@condition#1{\quad\text{for }#1}",
    "changes": r"\newcommand\added[2][]{#2} \newcommand\deleted[2][]{} \newcommand\replaced[3][]{#2}",
    "cancel": r"\def\cancel#1{#1} \let\bcancel\cancel \let\xcancel\cancel \def\cancelto#1#2{#2}",
    "nccmath": r"\def\medmath#1{#1} \def\mfrac{\frac}",
    "braket": r"\def\braket#1{\langle#1\rangle} \let\Braket\braket \def\set#1{\{#1\}} \let\Set\set",
}
"""Definitions that stand for those of packages which a paper loads and does not carry."""
