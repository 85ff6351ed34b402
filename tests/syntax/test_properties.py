import math
import random
import re
from fractions import Fraction

import pytest

from verify import BadInput
from verify.maths.grammar import parse_term
from verify.maths.operators import BINDERS, OPERATORS
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Binder, Variable
from verify.support.points import evaluate
from verify.syntax import notation
from verify.syntax.latex import to_latex
from verify.syntax.statements import read_typed
from verify.syntax.typed import Typed

GIVEN = (
    *("T >= 1", "d >= 1", "p >= 1", "eta_1 > 0", "y_hat_star > 0", "Reg > 0", "X >= 0", "Y >= 0"),
    *("u in reals(d)", "g[t] in reals(d)", "A in reals(d, d)", "B in reals(d, d)", "A == transpose(A)"),
    *("convex(f)", "convex(h)", "u in K", "all(a[t] >= 0 for t in 1..T)", "all(N[t, t] >= 0 for t in 1..T)"),
)
# <n> is a number, <v> a vector, <m> a matrix, <p> a proposition, <i> an index, and <r> random. @ is a new index.
GRAMMAR = {
    "n": """p ; eta_1 ; y_hat_star ; Reg ; T ; pi ; 2 ; (3/4) ; (-5) ; 0.95 ; a[<i>] ; N[<i>, <i>] ; u[<i>]
        | (<n> + <n> + <n>) ; (<n> - <n>) ; (-(p*<n>)) ; (<n>*<n>) ; (<n>*<n>*<n>) ; (<n>/(p + <n>)) ; (p/<n>)
        ; (<n>^<n>) ; sqrt(<n>) ; cbrt(<n>) ; log(<n>) ; log2(<n>) ; exp(<n>) ; abs(<n>) ; floor(<n>) ; ceil(<n>)
        ; min(<n>, <n>) ; max(<n>, <n>) ; factorial(<i>) ; binom(<i>, <i>) ; ind(<p>) ; if(<p>, <n>, <n>)
        ; sum(<n> for @ in 1..T) ; sum(a[@]*<n> for @ in 0..T - 1 if a[@] > 0) ; sum(a[@] for @ in 1..inf)
        ; prod(<n> for @ in 1..T) ; prod(a[@]*<n> for @ in 1..T) ; max(<n> for @ in 1..T) ; min(<n> for @ in 1..T)
        ; E(<r>) ; E(<r>, Y) ; P(<r> > <n>) ; P(<r> > 0 or X < 1, Y) ; Var(<r>) ; Cov(<r>, <r>) ; h(<n>) ; f(<v>)
        ; dot(<v>, <v>) ; norm(<v>) ; norm1(<v>) ; maxnorm(<v>) ; pnorm(<v>, p) ; wnorm(<v>, <m>) ; size(<v>)
        ; entry(<v> - u, <i>) ; det(<m>) ; trace(<m>) ; eigmin(A) ; eigmax(A) ; opnorm(<m>) ; frobenius(<m>)""",
    "v": "u ; g[<i>] | (<v> + <v>) ; (p*<v>) ; (<m>*<v>) ; grad(f, <v>) ; proj(K, <v>) ; sum(g[@] for @ in 1..T)",
    "m": "A ; B ; identity(d) | (<m> - <m>) ; (<m>*<m>) ; inverse(<m>) ; transpose(<m>) ; outer(<v>, <v>)",
    "p": "p < 2 | <n> <= <n> ; <n> != <n> ; (<n> > 0 and <n> == p) ; (<n> > 0 or <n> < p)",
    "r": "X ; Y | (X - <n>) ; (<n>*Y) ; (<r>^2)",
    "i": "1 ; T ; T - 1",
}


def grown(chance, kind, depth, indices=()):
    leaves, _, branches = GRAMMAR[kind].partition("|")
    choices = branches if branches and depth > 0 and chance.random() < 0.8 else leaves
    text = chance.choice([*choices.split(";"), *(indices if kind == "i" else ())]).strip()
    if "@" in text:
        indices = (*indices, "tskj"[len(indices)])
        text = text.replace("@", indices[-1])
    return re.sub("<([a-z])>", lambda part: grown(chance, part[1], depth - 1, indices), text)


@pytest.mark.parametrize("printed", [to_text, to_latex])
def test_printing_a_term_and_reading_it_back_gives_the_same_term(printed):
    chance = random.Random(0)
    for _ in range(100):
        claim = parse_term(f"{grown(chance, 'n', 3)} <= {grown(chance, 'n', 1)}", "p")
        statement = read_typed(Typed(printed(claim), GIVEN, ("T", "d"), ("X", "Y"))).statement
        assert statement.claim == to_text(claim), printed(claim)


def test_every_operator_and_binder_has_latex():
    x = Variable("x")
    terms = [Apply(name, (x,) * len(row.takes.rstrip("*"))) for name, row in OPERATORS.items()]
    for term in [*terms, *(Binder(name, "t", (x, x), x) for name in BINDERS)]:
        text = to_latex(term)
        assert "#" not in text and text.count("{") == text.count("}") and text.count(r"\left") == text.count(r"\right")


CLAIMS = [
    "log ( 1 + x ) <= x - y / 2",
    "sqrt ( x * y ) <= ( x + y ) / 2",
    "0 <= x ^ 2 + max ( x , y ) <= 4 * T",
    r"\ln ( 1 + x y ) \le 2 \sqrt{ T } + y",
    "x >= 2 and y * T >= 1",
]
STRAYS = ["3", "0.5", "(3)", "[2]", ",", ";", "&", ".", ":", "|", r"\\", r"\quad", "and", "or", "if", "for", "is", "so"]
STRAYS += ["by", "Jensen", "holds", "always", "integer", "all", "the", "QED", "a.s.", r"\text{hence}", "then", "to"]
POINT = {"x": Fraction(7, 3), "y": Fraction(5, 4), "T": Fraction(9)}


def sides_by_python(text):
    """The values of each relation's sides. It knows only these variables, and raises if there is any other word."""
    text = re.sub(r"\\sqrt\{(.*?)\}", r"sqrt(\1)", text).replace(r"\ln", "log").replace(r"\le", "<=")
    text = re.sub(r"a\.s\.\s*$", "", text.replace("[2]", "(2)").replace("^", "**")).rstrip(" .,;")
    # Alignment marks mean nothing beside an operator, and separate relations elsewhere.
    text = re.sub(r"(&|\\\\|\\quad)\s*(?=[-+*/<>),]|and|$)", "", text)
    text = re.sub(r"(^|[-+*/<=(,]|and)\s*(&|\\\\|\\quad)", r"\1", text)
    text = re.sub(r"((?<![a-z])[xyT]|[0-9)])\s+(?=[xyT0-9(]|sqrt|log|max)", r"\1*", text)
    names = {"log": math.log, "sqrt": math.sqrt, "max": max, **{x: float(value) for x, value in POINT.items()}}
    values = []
    for relation in re.split(r"[,;]?\s*\b(?:and|or|if|for|then)\b|;", text):
        sides = [eval(side, {"__builtins__": {}}, names) for side in re.split("[<>]=", relation)]
        sides = [side if isinstance(side, tuple) else (side,) for side in sides]
        values += [x for n in range(len(sides) - 1) for a in sides[n] for b in sides[n + 1] for x in (a, b)]
    return values


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_stray_word_number_or_separator_is_refused_or_read_as_python_reads_it(claim):
    tokens, accepted = claim.split(), 0
    for stray in STRAYS:
        for place in range(len(tokens) + 1):
            text = " ".join([*tokens[:place], stray, *tokens[place:]])
            try:
                statement = read_typed(Typed(text)).statement
            except BadInput:
                continue
            links = [
                parse_term(link, "p")
                for link in re.split(" and | or ", " and ".join([statement.claim, *statement.given]))
            ]
            values = [float(evaluate(side, POINT)) for link in links for side in (link.left, link.right)]
            assert bool(statement.given) == (stray in ("if", "for", "then")) and not statement.integers, text
            assert sorted(values) == pytest.approx(sorted(sides_by_python(text))), text
            accepted += 1
    assert accepted


SEEDS = [
    (r"\sum_{t=1}^T \frac{a_t}{\sqrt{S_t}} \le 2\sqrt{S_T}", r"S_t = \sum_{s \le t} a_s", r"a_t > 0, t = 1, \dots, T"),
    (
        r"\|x_{t+1} - u\|_A^2 \le x_t^\top A u",
        r"x_{t+1} = \Pi_K(x_t - \eta \nabla f_t(x_t))",
        "f_t is convex and L-smooth",
    ),
    (r"\Pr[X \ge a | Y > 0] \lesssim \mathbb{E}[X \mid Y] \vee 1", r"a \in (0, 1]", r"Y \in \{0, 1\} a.s."),
    (r"\max_{i \ne j} N_i(t) = O(x_1 + \dots + x_n)", r"\forall i \in [K]: N_i(t) \ge 0", r"x \in \mathbb{R}^n_+"),
    (
        r"h(x) \le \binom{n}{k} 1_{x > 0}",
        r"h(x) = \begin{cases} x & x > 0 \\ 0 & \text{else} \end{cases}",
        "n >= 1 integer",
    ),
    ("sum(g[t]*ind(g[t] > 0) for t in 1..T if t != s) <= ||p||_2", "p in simplex(K)", "all(g[t] <= 1 for t in 1..T)"),
]
PIECES = [*notation.SYMBOLS, *notation.FUNCTIONS, *notation.CALLED, *notation.ACCENTS, *"xtTe10 _^.,'²₁⁻η½𝔼\\${}()"]
PIECES += [
    "{}",
    "()",
    "[]",
    "_{}",
    "^{}",
    "_t",
    "^T",
    r"\text{",
    r"\left",
    r"\right",
    "for",
    "if",
    "is",
    "convex",
    "to",
]


def mutated(chance, text):
    tokens = re.findall(r"\\[A-Za-z]+|[A-Za-z]+|.", text)
    for _ in range(chance.randint(1, 2)):
        place = chance.randrange(len(tokens) + 1)
        tokens[place : place + chance.choice([0, 1, 1, 3])] = chance.choice([[], [], [f" {chance.choice(PIECES)} "]])
    return "".join(tokens)


def fuzzed(chance):
    texts = list(chance.choice(SEEDS))
    place = chance.randrange(len(texts))
    noise = " ".join(chance.choices(PIECES, k=chance.randint(1, 5)))
    texts[place] = noise if chance.random() < 0.2 else mutated(chance, texts[place])
    return Typed(texts[0], tuple(texts[1:]), random=("X", "Y") if "Y" in texts[2] else ())


def test_any_text_is_refused_or_read_so_that_the_echo_can_be_pasted_back():
    chance, accepted = random.Random(0), 0
    for typed in (fuzzed(chance) for _ in range(2_000)):
        try:
            statement = read_typed(typed).statement
        except BadInput:
            continue
        accepted += 1
        assert (
            read_typed(Typed(statement.claim, statement.given, statement.integers, statement.random)).statement
            == statement
        ), typed
    assert accepted > 100
