"""Macros, includes, archives, Markdown, and what surrounds a display."""

import gzip
import io
import random
import tarfile
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from verify import BadInput
from verify.manuscript import files
from verify.manuscript.document import Sentence
from verify.manuscript.reading import read_document

EXAMPLE = Path(__file__).parents[2] / "examples/paper/main.tex"
MAIN = r"\documentclass{article}\usepackage{own}\begin{document}\input{parts/one}\end{document}"
PAPER = {"main.tex": MAIN, "own.sty": r"\newcommand\two{2}", "parts/one.tex": "\n" r"\[ a = \two \]"}


@pytest.fixture
def read(tmp_path):
    def read(text, name="main.tex"):
        (tmp_path / name).write_text(text)
        return read_document(tmp_path / name)

    return read


def links(document):
    return [f"{link.left.latex}{link.sign}{link.right.latex}".replace(" ", "") for link in document.links]


def write(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\newcommand{\f}[2][d]{#1+#2} \[\f{a} = \f[b]c\]", "d+a=b+c"),
        (r"\def\f(#1,#2){#2-#1} \def\g#1#2{#2#1} \[\f(a,b) = \g xy\]", "b-a=yx"),
        (r"\let\t\phi \let\phi\psi \let\psi=\t \[\phi = \psi\]", r"\psi=\phi"),
        (r"\def\a{1} \let\b\a \def\a{2} \providecommand\a{3} \[\a = \b\]", "2=1"),
        (r"\def\a{1} \edef\b{\a} \def\a{2} \[\a = \b\]", "2=1"),
        (r"\DeclareMathOperator*{\tr}{tr} \[\tr A = 1\]", r"\operatorname{tr}A=1"),
        (r"\DeclarePairedDelimiter\abs{|}{|} \[\abs*{a} = \abs[\big]{b}\]", r"\left|a\right|=\left|b\right|"),
        (r"\DeclarePairedDelimiterX\p[2]{(}{)}{#1,#2} \[\p{a}{b} = 1\]", r"\left(a,b\right)=1"),
        (r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfValueT{#2}{_#2}} \[\f*{a} = \f[i]b\]", "-a=b_i"),
        (r"\newcommand\f[2][]{\ifthenelse{\equal{#1}{}}{#2}{#2_#1}} \[\f{a} = \f[i]{b}\]", "a=b_i"),
        (r"\def\f{\@ifstar{a}{b}} \[\f* = \f\]", "a=b"),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a = b \ee", "a=b"),
        (r"\newenvironment{eq}{\[\begin{aligned}}{\end{aligned}\]} \begin{eq} a &= b \end{eq}", "a=b"),
        (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}} \begin{eq} a &= b \end{eq}", "a=b"),
        (r"\def\[{\left[} \def\]{\right]} $$\[a\] = b$$", r"\left[a\right]=b"),
        (r"\def\a{1} \begin{document} {\def\a{2}} \begin{proof}\def\a{3}\end{proof} \[\a = 1\]", "1=1"),
        (
            r"\def\each#1{\ifx\each#1\else\expandafter\def\csname c#1\endcsname{\mathcal{#1}}\expandafter\each\fi}"
            r"\each AB\each \[\cA = \cB\]",
            r"\mathcal{A}=\mathcal{B}",
        ),
        (r"\foreach \x in {A,...,C}{\expandafter\xdef\csname b\x\endcsname{\x_0}} \[\bB = 1\]", "B_0=1"),
        (r"\@tfor\x:=AB\do{\expandafter\edef\csname b\x\endcsname{\x_0}} \[\bB = 1\]", "B_0=1"),
        (r"\def\do#1{\csdef{b#1}{#1_0}} \docsvlist{A, B} \[\bB = 1\]", "B_0=1"),
        (r"\newcommandx\f[3][2=d]{#1+#2+#3} \[\f a c = \f a[b]c\]", "a+d+c=a+b+c"),
        (r"\newenvironment{eq}{\csname align*\endcsname}{\endalign} \begin{eq} a &= b \end{eq}", "a=b"),
        (r"\centerline{$a = b$.} \begin{center} $x = y$ and $z$ \end{center}", "a=b"),
        (r"\usepackage{changes} \[a \deleted{+ x} = \replaced{b}{y}\]", "a=b"),
        (r"\begin{align} a &= b && \triangleright \text{Jensen} \end{align}", "a=b"),
        (r"\newglossaryentry{g}{name={$\gamma$}, sort=a} \[\gls{g} = \ensuremath{x}\]", r"\gamma=x"),
        (r"\usepackage{physics} \[\norm{x} = 1\]", r"\left\|x\right\|=1"),
        (r"\def\rm{\old\rm} \def\sqrt{\mathpalette\fancy} \[\sqrt{x} = {\rm e}\]", r"\sqrt{x}={\rme}"),
        ("% \\[x = y\\]\n\\[a = % c\n b\\%\\]", r"a=b\%"),
        (r"\iffalse \[x = y\] \ifx\a\b \fi \[x = z\] \else \[a \iff a = b\] \fi", "a=b"),
        (r"\newif\iflong \iflong \[x = y\] \fi \longtrue \iflong \[a = b\] \else \[x = z\] \fi", "a=b"),
        (r"\begin{verbatim} \[x = y\] \end{verbatim} \verb|$$| \url{a%b} \[a = b\]", "a=b"),
        (r"\excludecomment{old} \begin{old} \[x = y\] \end{old} $a$$b$ \[a = b\]", "a=b"),
        (r"A stray $ and \[a = b\] and $x$.", "a=b"),
        (r"\begin{proofsketch} \[a = b\] \end{proofsketch}", "a=b"),
        (r"\begin{document} \[a = b\] \end{document} \[x = y\]", "a=b"),
    ],
)
def test_macros_and_hidden_text(read, source, expected):
    assert links(read(source)) == [expected]


def test_a_sign_from_a_macro_is_placed_at_its_use(read):
    first, second = read("\\def\\is{\\le}\\def\\id#1{#1}\n\\[a \\is b \\id{\n = c}\\]").links
    assert (first.place[1:], second.place[1:]) == ((2, 5), (3, 2))


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        (r"\def\a{\a} \[x = \a\]", "recursive"),
        (r"\def\a{\b\b} \def\b{x\a} \[x = \a\]", "recursive"),
        (r"\def\a#1{\a{#1#1}} \[x = \a y\]", "recursive"),
        (r"\def\a#1{#1#1} \[x = \a\a\]", "recursive"),
        (r"\def\a{\csname\a\endcsname} \[x = \a\]", "recursive"),
        ("".join(rf"\def\{'m' * n}{{\{'m' * (n + 1)}\{'m' * (n + 1)}}}" for n in range(1, 40)) + r"\[x=\m\]", "large"),
        (r"\[x = \frac{1}{2\]", "never closed"),
        (r"\def\n#1{|#1|} \[x = \n{y\]", "never closed"),
        (r"\[x = y}\]", "no opening"),
        ("\\begin{align} x = y\n\nText.", "never closed"),
        ("$$ x = y\n\nText.", "never closed"),
    ],
)
def test_a_fault_costs_only_its_own_display(read, broken, reason):
    document = read(f"\\def\\one{{1}} \\[a = \\one\\] {broken} \\[b = \\one\\]")
    assert [reason in display.fault for display in document.displays] == [False, True, False]
    assert links(document)[::2] == ["a=1", "b=1"]


def test_a_broken_display_keeps_its_label(read):
    assert list(read(r"\[x = \frac{1}{2 \label{half}\]").labelled) == ["half"]


def test_a_loop_in_a_style_is_worth_no_notice(read, tmp_path):
    write(tmp_path, {"own.sty": r"\def\head{\head}"})
    assert not read(r"\usepackage{own} \head \[a = b\]").notices
    assert read(r"\def\head{\head} \head \[a = b\]").notices


@pytest.mark.parametrize("opening", [r"{\em Proof.}", r"\underline{Proof}:", r"\proof"])
def test_a_proof_without_its_environment(read, opening):
    assert [each.kind for each in read(opening + r" So \[a = b\]").displays[0].within] == ["proof"]


def test_environments_and_sentences(read):
    document = read(
        r"""\newtheorem{thm}{Theorem}[section] \newtheorem{lem}[thm]{Lemma} \newtheorem{asm}{Assumption}
        \newenvironment{proofof}[1]{\textbf{Proof of #1.}}{\qed}
        \section{One} \begin{asm} Let $x > 0$, i.e. positive. By \eqref{e}, go on.\end{asm}
        \begin{thm}[Main]\label{main} \[a = b\] \end{thm} \begin{lem} \[c = d\] \end{lem}
        \begin{proof} \[e = f\] \end{proof} \begin{proofof}{Theorem~\ref{main}} \[g = h\] \end{proofof}
        \appendix \section{Proof of Lemma 1.2} \[i = j\]"""
    )
    headings = [display.within[-1].heading for display in document.displays]
    assert headings[:4] == ["Theorem 1.1 (Main)", "Lemma 1.2", "Proof of Lemma 1.2", "Proof of Theorem 1.1"]
    assert (headings[4], document.displays[4].within[0].proves.heading) == ("Section A", "Lemma 1.2")
    first, second = (block for block in document.blocks if isinstance(block, Sentence))
    assert (first.text, first.within[-1].kind, second.refs) == ("Let $x > 0$, i.e. positive.", "assumption", ("e",))
    [inline] = first.maths
    assert (first.text[inline.start : inline.end], inline.statements[0].links[0].sign) == ("$x > 0$", ">")


def test_asides_are_no_part_of_the_text(read):
    document = read(r"Let\footnote{Or $K = 1$.} $K > 1$. \begin{table} $K = 2$ \end{table} \caption{$K = 3$}")
    assert [block.text for block in document.blocks] == ["Let $K > 1$."]


def test_fenced_divisions_in_markdown(read):
    document = read("::: {.theorem}\n$$a = b$$\n:::\n::: proof\n$$c = d$$\n:::\n$$e = f$$", "notes.md")
    assert [[each.kind for each in x.within] for x in document.displays] == [["theorem"], ["proof"], []]


def test_markdown_has_no_numbers_but_its_tags(read):
    document = read(r"\begin{align} a &= b \\ &= c \tag{7} \end{align}", "notes.md")
    assert [link.number for link in document.links] == ["", "7"]


def test_markdown(read):
    document = read(
        "# Notes\n$$\\newcommand{\\two}{2}$$\n\nIt costs $5, or 10% of $6.\n\n"
        "**Lemma 1.** If $x > 0$ then\n$$a = \\two$$\n\n"
        "*Proof.* We have\n> $$\n> b\n> \\le c\n> $$\n\n```\n$$x = y$$\n```\n`$$x = z$$` ∎\n\n```math\nd = e\n```\n",
        "notes.md",
    )
    assert (document.title, links(document)) == ("Notes", ["a=2", r"b\lec", "d=e"])
    assert [link.place[1:] for link in document.links] == [(7, 5), (12, 3), (21, 3)]
    assert [[each.heading for each in x.within] for x in document.displays] == [["Lemma 1"], ["Proof of Lemma 1"], []]
    assert [each.maths.latex for x in document.blocks if isinstance(x, Sentence) for each in x.maths] == ["x > 0"]


def tar_of(path, contents, *extra):
    with tarfile.open(path, "w:gz") as tar:
        for name, text in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
        for member in extra:
            tar.addfile(member)
    return path


def zip_of(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in contents.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize("pack", [write, tar_of, zip_of])
def test_folders_and_archives(tmp_path, pack):
    contents = {f"top/{name}": text for name, text in PAPER.items()} | {"top/letter.tex": r"\documentclass{letter}"}
    document = read_document(pack(tmp_path / "paper", contents))
    assert (links(document), document.links[0].place) == (["a=2"], ("parts/one.tex", 2, 6))
    assert "letter.tex" in document.notices[0].message
    assert read_document(tmp_path / "paper", "top/letter.tex").links == ()


def test_the_main_file_is_the_one_that_no_other_includes(tmp_path):
    figure = r"\documentclass{article} \begin{document} \[a = b\] \end{document}"
    text = "\\input{a}\n\\begin{document} \\input{b} \\[c = d\\]"
    document = read_document(write(tmp_path, {"a.tex": r"\documentclass{article}", "b.tex": figure, "c.tex": text}))
    assert (document.main, links(document), document.notices) == ("c.tex", ["a=b", "c=d"], ())


def test_a_gzipped_file(tmp_path):
    (tmp_path / "2401.00001.gz").write_bytes(gzip.compress(b"caf\xe9\r\n\\[a = b\\]"))
    assert read_document(tmp_path / "2401.00001.gz").links[0].place == ("2401.00001.tex", 2, 5)


def test_nothing_outside_is_read(tmp_path):
    outside = write(tmp_path, {"outside.tex": r"\[x = y\]"}) / "outside.tex"
    main = rf"\documentclass{{a}} \input{{../outside}} \input{{{outside}}} \input link \input{{main}} \[a = b\]"
    folder = write(tmp_path / "paper", {"main.tex": main})
    (folder / "link.tex").symlink_to(outside)
    link = tarfile.TarInfo("link.tex")
    link.type, link.linkname = tarfile.SYMTYPE, str(outside)
    archive = tar_of(tmp_path / "paper.tgz", {"main.tex": main, "../outside.tex": r"\[x = z\]"}, link)
    for paper in (folder, folder / "main.tex", archive):
        document = read_document(paper)
        assert (links(document), len(document.notices)) == (["a=b"], 4)


@pytest.mark.parametrize("pack", [tar_of, zip_of])
def test_oversized_archives_are_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(BadInput, match="limit of 1 MiB"):
        read_document(pack(tmp_path / "paper", PAPER | {"zeros": "0" * 2**20}))


def test_what_is_no_paper_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"a paper is a \.tex"):
        read_document(write(tmp_path, {"paper.pdf": "%PDF"}) / "paper.pdf")
    with pytest.raises(BadInput, match=r"a\.md, b\.md: name it with --main"):
        read_document(write(tmp_path, {"a.md": "", "b.md": ""}))


PIECES = r"""
{ } $ $$ \[ \] \( \\ & # #1 % _ ^ = < > , . [ ] ( ) * \def \edef \let \newcommand \a \csname \endcsname \ifx \else \fi
\iffalse \ifnum \if \expandafter \begin \end \begin{align} \end{align} \begin{aligned} \end{aligned} \left \right
\begin{proof} \end{proof} \begin{cases} \text \text{for} \forall \quad \overset \underbrace \tag \label \input
\footnote \newenvironment \NewDocumentCommand \DeclarePairedDelimiterX \newtheorem \section \textbf \not \color
\hspace \foreach \intertext \ifthenelse \gls \mathop \implies \; : \par \bf \kern ``` ** \@ifstar \newglossaryentry
\@for \@tfor \do \forcsvlist \csdef \newcommandx \align \endalign \proof \centerline \begin{center} \end{center}
""".split()  # noqa: SIM905


@pytest.mark.parametrize("name", ["main.tex", "main.md"])
def test_mangled_sources_are_read_or_refused(read, name):
    generator, found = random.Random(0), 0
    for _ in range(120):
        words = EXAMPLE.read_text().split(" ")
        for _ in range(generator.randint(1, 40)):
            at = generator.randrange(len(words))
            words[at : at + generator.randint(0, 2)] = generator.choices(PIECES, k=generator.randint(1, 4))
        lines = " ".join(words).split("\n")
        with suppress(BadInput):
            for link in read("\n".join(lines), name).links:
                assert link.place.column <= len(lines[link.place.line - 1])
                found += 1
    assert found > 300


def test_text_without_full_stops_is_cut_into_sentences(tmp_path):
    (main := tmp_path / "main.tex").write_text(rf"\begin{{document}}{'word ' * 4000} \[ a = b \]\end{{document}}")
    texts = [block.text for block in read_document(main).blocks[:-1]]
    assert max(map(len, texts)) < 4010
    assert " ".join(texts).split() == ["word"] * 4000
