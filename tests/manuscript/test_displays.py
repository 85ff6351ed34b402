"""Displays are parted into statements and links."""

import pytest

from verify.manuscript.reading import read_document


@pytest.fixture
def display(tmp_path):
    def read(body, environment="align*"):
        (tmp_path / "main.tex").write_text(f"\\begin{{{environment}}}{body}\\end{{{environment}}}")
        return read_document(tmp_path / "main.tex").displays[0]

    return read


def bare(latex):
    return latex.replace(" ", "")


def chains(display):
    """Each statement as one text, with a semicolon on both sides of each sign."""
    return [
        bare(each.links[0].left.latex + "".join(f";{link.sign};{link.right.latex}" for link in each.links))
        for each in display.statements
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a &\leq b = c \\ &< d.", [r"a;\le;b;=;c;<;d"]),
        (r"a &= b \\ &\quad + c \\[2pt] &\geqslant d,", [r"a;=;b+c;\ge;d"]),
        (r"a &= b + \\ & c", ["a;=;b+c"]),
        (r"&a + b \\ &\quad = c", ["a+b;=;c"]),
        (r"a = \\ = b", ["a;=;b"]),
        (r"a &= b \\ -c &= d", ["a;=;b", "-c;=;d"]),
        (r"a &= b \\ &- c = d", ["a;=;b-c;=;d"]),
        (r"a &= b \\ [c]_+ &= d", ["a;=;b", "[c]_+;=;d"]),
        (r"a = 1, \quad b = 2; c = 0.5.", ["a;=;1", "b;=;2", "c;=;0.5"]),
        (r"a = 1 \;\; b = 2", ["a;=;1", "b;=;2"]),
        (r"a &= b & c &= d \\ &= e & &= f", ["a;=;b;=;e", "c;=;d;=;f"]),
        (r"x, y \in S", [r"x,y;\in;S"]),
        (r"P(X \ge a) \le \sum_{t=1}^T |\{i : x_i > 0\}|", [r"P(X\gea);\le;\sum_{t=1}^T|\{i:x_i>0\}|"]),
        (r"a &= (b \\ &\le c)", [r"a;=;(b;\le;c)"]),
        (r"a &= \left(b \right. \\ &\quad \left. + c\right)", [r"a;=;\left(b+c\right)"]),
        (r"\left<x, y\right> \le <x, z> + 1", [r"\left\langlex,y\right\rangle;\le;\langlex,z\rangle+1"]),
        (r"a < b, c > d", ["a;<;b", "c;>;d"]),
        (r"f = \begin{cases} 1 & x > 0 \\ 0 \end{cases}", [r"f;=;\begin{cases}1&x>0\\0\end{cases}"]),
        (r"\left\{\begin{array}{l} a = b \\ c = d \end{array}\right.", ["a;=;b", "c;=;d"]),
        (r"\begin{aligned}[t] a &= b \\ &= c \end{aligned}", ["a;=;b;=;c"]),
        (r"a {}={}& b {\color{red} \le c} \mathrel{<} \textcolor{blue}{d}", [r"a;=;b;\le;c;<;d"]),
        (r"a := b \triangleq c \overset{\text{def}}{=} d =: e \not= f", [r"a;:=;b;:=;c;:=;d;=:;e;\ne;f"]),
        (r"x_{<t} + x^< = \text{total cost}", [r"x_{<t}+x^<;=;\text{totalcost}"]),
        (r"\text{Regret}_T \le a \underbrace{- b}_{\le 0}", [r"\text{Regret}_T;\le;a-b"]),
        (r"a \mathrel{\mathop:}= b \text{ by convexity} \le c", [r"a;:=;b;\le;c"]),
        (r"a = b \text{ if and only if } c = d", ["a;=;b", "c;=;d"]),
        (r"&a &&= b, & &c &&= d \\ &e &&= f", ["a;=;b", "c;=;d", "e;=;f"]),
        (r"a = 1 \text{\quad} b = 2 \text{, } c = 3 \text{.}", ["a;=;1", "b;=;2", "c;=;3"]),
        (r"\min_x f(x)", []),
        (r"z \le a/2 + z/2 + b, \qquad z \le a + b", [r"z;\le;a/2+z/2+b", r"z;\le;a+b"]),
        (r"x \ge \log(1 + x), \qquad x \ge 0", [r"x;\ge;\log(1+x)"]),
    ],
)
def test_chains(display, body, expected):
    assert chains(display(body)) == expected


def test_a_row_of_multline_goes_on(display):
    assert chains(display(r"a + b \\ - c \le d \\ (e)", "multline")) == [r"a+b-c;\le;d(e)"]


@pytest.mark.parametrize(
    ("body", "qualifier"),
    [
        (r"a_t \le 1 + b \quad \forall t", r"\forall t"),
        (r"a_t \le 1 + b, \qquad \forall s, t \in [T].", r"\forall s, t \in [T]"),
        (r"a_t \le 1 + b \text{ for } t > 0 \text{ and } b < 1", r"\text{ for } t > 0 \text{ and } b < 1"),
        (r"a_t \le 1 + b, \quad t = 1, \dots, T", r"t = 1, \dots, T"),
        (r"a_t \le 1 + b, \quad t \ge 2", r"t \ge 2"),
        (r"a_t \le 1 + b \quad (t \ge 2)", r"(t \ge 2)"),
        (r"a_t \le 1 + b \\ \text{if } b > 0", r"\text{if } b > 0"),
        (r"a_t \le 1 + b \quad \text{with probability } 1 - \delta", r"\text{with probability } 1 - \delta"),
        (r"\forall t \ge 1, \quad a_t \le 1 + b", r"\forall t \ge 1"),
        (r"\forall s_1, t_1 \in [T]: a_t \le 1 + b", r"\forall s_1, t_1 \in [T]"),
        (r"\forall t \in [T] \; a_t \le 1 + b", r"\forall t \in [T]"),
        (r"\text{for all } t, \\ a_t &\le 1 + b", r"\text{for all } t"),
    ],
)
def test_qualifiers_are_kept_apart(display, body, qualifier):
    read = display(body)
    assert chains(read) == [r"a_t;\le;1+b"]
    assert [bare(each.latex) for each in read.statements[0].qualifiers] == [bare(qualifier)]


def test_connectives(display):
    read = display(r"a = b \implies c = d \quad\text{where}\quad e = 1 \text{ and } f = 2")
    assert [each.connective for each in read.statements] == ["", r"\implies", "where", "and"]


def test_what_is_said_of_a_link(display):
    first, second, third = display(
        r"""a &\overset{(i)}{\le} \underbrace{b + c}_{=: s} && \text{by \eqref{eq:one}} \label{first} \\
        \intertext{and so, by \cref{two,three},} &= d \nonumber \\ &\le e \tag{Jensen}""",
        "align",
    ).links
    assert (first.annotation, first.refs, first.labels, first.number) == ("(i)", ("eq:one",), ("first",), "1")
    assert [(brace.term.latex, brace.note.latex) for brace in first.braces] == [("b + c", "=: s")]
    assert (second.refs, second.number) == (("two", "three"), "")
    assert (third.comments, third.number) == (("Jensen",), "Jensen")


def test_places(display):
    first, second = display("a\n\t&\\le bc \\overset{x}{=} d").links
    assert (first.place[1:], second.place[1:]) == ((2, 3), (2, 22))
    assert first.right.place_at(1)[1:] == (2, 8)


def test_ids_depend_on_content_alone(display):
    alone, (_, moved, repeated) = display("a = b").links[0], display(r"x < y \\ a  &= b \\ a = b").links
    assert (moved.id, repeated.id) == (alone.id, f"{alone.id}-2")


def test_rows_of_one_equation_share_its_number_and_label(display):
    read = display(r"\label{e}\begin{split} a &= b \\ &\text{(by Jensen)} \\ &= c \end{split}", "equation")
    assert [(link.number, link.labels) for link in read.links] == [("1", ("e",))] * 2
    assert ([row.number for row in read.rows], read.links[0].comments) == (["", "", "1"], ("(by Jensen)",))
