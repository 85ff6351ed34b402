"""The spellings that typed maths may use."""

import re
import unicodedata
from typing import TypeVar

Meaning = TypeVar("Meaning")

_GREEK_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"


def _greek_name(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if letter.isupper() else name


def _table(spellings: dict[Meaning, str]) -> dict[str, Meaning]:
    return {spelling: meaning for meaning, listed in spellings.items() for spelling in listed.split()}


LETTERS = {letter: _greek_name(letter) for letter in _GREEK_LETTERS} | {"ℓ": "ell", "∆": "Delta"}
GREEK = frozenset(LETTERS.values())
VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma", "kappa")}
SHORT_NAMES = {"eps": "epsilon", "lam": "lambda"}
WORDS = GREEK | VARIANTS.keys() | SHORT_NAMES.keys()
"""Names that are never a product of their letters."""
SHORT_ENGLISH = frozenset("am an as at by cf do eg eq he ie it me my no of oh ok on so to up us vs we".split())  # noqa: SIM905

INDEX_LETTERS = frozenset({*"ijkmnst", "tau"})
"""These are indices wherever a subscript could be one."""
COUNT_LETTERS = frozenset("TNKHMnmk")
"""These count something, wherever a count could be meant."""
FUNCTION_LETTERS = frozenset({*"fFo", "Gamma", "Phi", "Psi", "phi", "psi", "zeta"})
"""Before a bracket these are not taken for factors."""

FUNCTIONS = {name: name for name in ("sqrt", "cbrt", "log", "log2", "log10", "log1p", "exp", "expm1", "pow")}
FUNCTIONS |= {name: name for name in ("min", "max", "abs", "ceil", "floor")} | {"ln": "log", "ceiling": "ceil"}
CALLED = _table(
    {
        "E": "E E_bb",
        "P": "P Pr Prob P_bb",
        "Var": "Var var V_bb",
        "Cov": "Cov cov",
        "ind": "ind Ind indicator I I_bb chi",
        "binom": "binom comb choose",
        "dot": "dot inner",
        "trace": "trace tr Tr Trace",
        "inverse": "inverse inv",
        "eigmin": "eigmin lambda_min",
        "eigmax": "eigmax lambda_max",
        "proj": "proj Proj Pi",
        "O": "O O_cal",
        "Otilde": "Otilde O_tilde O_cal_tilde O_tilde_cal",
        "Omegatilde": "Omegatilde Omega_tilde",
        "Thetatilde": "Thetatilde Theta_tilde",
    }
) | {
    name: name
    for names in (
        "Omega Theta factorial entry size norm norm1 maxnorm pnorm wnorm outer identity transpose det opnorm",
        "frobenius grad call reals simplex psd pd finite all",
    )
    for name in names.split()
}
"""Operators whose names may also be variables, if no bracket follows."""
FUNCTIONS_ADVICE = "the functions are sqrt, log, log2, exp, min, max, abs, ceil and floor"
UNSUPPORTED_FUNCTIONS = dict.fromkeys(("sin", "cos", "tan", "cot", "arctan", "arcsin", "arccos", "erf"), "") | {
    "cosh": "write (exp(x) + exp(-x))/2",
    "sinh": "write (exp(x) - exp(-x))/2",
    "tanh": "write (exp(2*x) - 1)/(exp(2*x) + 1)",
    "lg": "write log2 or log10",
    "sgn": "write ind(x > 0) - ind(x < 0)",
}

ACCENTS = _table(
    {
        "hat": r"\hat \widehat",
        "bar": r"\bar \overline",
        "tilde": r"\tilde \widetilde",
        "under": r"\underline",
        "check": r"\check",
        "cal": r"\mathcal \mathscr \cal",
        "bb": r"\mathbb \mathds \mathbbm \Bbb",
        "bold": r"\mathbf \boldsymbol \bm \pmb \bf \vec",
    }
)
COMBINING = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
_UNICODE_FONTS = {"DOUBLE-STRUCK": "bb", "SCRIPT": "cal", "BOLD": "bold"}


def script(character: str) -> str:
    """Whether it is raised, as in x², or lowered, as in x₁: "^", "_" or nothing."""
    return {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0], "")


def font(character: str) -> str:
    """The accent that a letter such as 𝔼 or 𝐱 carries."""
    name = unicodedata.name(character, "") if character not in LETTERS else ""
    return next((accent for word, accent in _UNICODE_FONTS.items() if word in name.split()), "")


def plain_letter(character: str) -> str:
    """Italic and variant letters, as PDF viewers copy them, become ordinary ones."""
    if character in LETTERS or character in SYMBOLS or character in "\u2009\u202f\u2003" or script(character):
        return character
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def spelt(word: str) -> str:
    """The one name of a letter, however it was typed."""
    word = LETTERS.get(word, word.removeprefix("\\"))
    return VARIANTS.get(word, word)


SYMBOLS = _table(
    {
        ("RELATION", "<="): r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
        ("RELATION", ">="): r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
        ("RELATION", "<"): r"< \lt",
        ("RELATION", ">"): r"> \gt",
        ("RELATION", "=="): "==",
        ("RELATION", "="): r"= := ≔ ≜ \coloneqq \triangleq \doteq \eqdef \defeq \equiv ≡",
        ("RELATION", "!="): r"!= ≠ \ne \neq",
        ("RELATION", "in"): r"in ∈ \in",
        ("RELATION", "subset"): r"⊂ ⊆ \subset \subseteq",
        ("RELATION", "lesssim"): r"≲ \lesssim <~",
        ("RELATION", "gtrsim"): r"≳ \gtrsim >~",
        ("RELATION", "asymp"): r"≍ \asymp",
        ("RELATION", "succeq"): r"⪰ ≽ \succeq \succcurlyeq",
        ("RELATION", "succ"): r"≻ \succ",
        ("RELATION", "preceq"): r"⪯ ≼ \preceq \preccurlyeq",
        ("RELATION", "prec"): r"≺ \prec",
        ("SIGN", "+"): "+",
        ("SIGN", "-"): "- − – ‐ ‑",
        ("TIMES", "*"): r"* ∗ \ast",
        ("TIMES", "·"): r"· ⋅ ∙ • \cdot @",
        ("TIMES", "×"): r"× \times",
        ("TIMES", "/"): r"/ ÷ ∕ ⁄ \div",
        ("LATTICE", "max"): r"∨ \vee",
        ("LATTICE", "min"): r"∧ \wedge",
        ("CARET", "^"): "^ **",
        ("UNDER", "_"): "_",
        ("MARK", "!"): "!",
        ("MARK", "prime"): "' ′ ’",
        ("MARK", "transpose"): "ᵀ ⊤",
        ("COMMA", ","): ",",
        ("COLON", ":"): r": \colon",
        ("STOP", "."): ".",
        ("DOTS", ".."): r".. ... … ⋯ \dots \ldots \cdots \dotsc \dotsb",
        ("AND", "and"): r"and && \land \cap ∩",
        ("AND", ";"): ";",
        ("OR", "or"): r"or \lor \cup ∪",
        ("GAP", "gap"): r"\quad \qquad",
        ("GAP", "&"): "&",
        ("GAP", "line"): r"\\ \cr",
        ("FOR", "for"): r"∀ \forall",
        ("FOR", "some"): r"∃ \exists",
        ("THEN", "then"): r"⇒ ⟹ \implies \Rightarrow \Longrightarrow ==>",
        ("ARROW", "to"): r"→ -> \to \rightarrow",
        ("MID", "|"): r"\mid",
        ("FRAC", "frac"): r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac",
        ("BINOM", "binom"): r"\binom \tbinom \dbinom",
        ("OVER", "FRAC"): r"\over",
        ("OVER", "BINOM"): r"\choose",
        ("SQRT", "sqrt"): r"\sqrt",
        ("FUNCTION", "sqrt"): "√",
        ("FUNCTION", "cbrt"): "∛",
        ("FUNCTION", "P"): r"\Pr",
        ("FUNCTION", "det"): r"\det",
        ("FUNCTION", "trace"): r"\tr \Tr",
        ("FUNCTION", "size"): r"\dim",
        ("FUNCTION", "Var"): r"\Var",
        ("FUNCTION", "Cov"): r"\Cov",
        ("FUNCTION", "E"): r"\E",
        ("FUNCTION", "max"): r"\sup",
        ("FUNCTION", "min"): r"\inf",
        ("BIG", "sum"): r"∑ \sum sum Sum",
        ("BIG", "prod"): r"∏ \prod prod Prod",
        ("BIG", "some"): r"⋃ \bigcup",
        ("BIG", "every"): r"⋂ \bigcap",
        ("NABLA", "grad"): r"∇ \nabla",
        ("OPEN", "("): "(",
        ("CLOSE", ")"): ")",
        ("OPEN", "["): r"[ \lbrack",
        ("CLOSE", "]"): r"] \rbrack",
        ("OPEN", "{"): "{",
        ("CLOSE", "}"): "}",
        ("OPEN", r"\{"): r"\{ \lbrace",
        ("CLOSE", r"\}"): r"\} \rbrace",
        ("OPEN", "⌈"): r"⌈ \lceil",
        ("CLOSE", "⌉"): r"⌉ \rceil",
        ("OPEN", "⌊"): r"⌊ \lfloor",
        ("CLOSE", "⌋"): r"⌋ \rfloor",
        ("OPEN", "⟨"): "⟨ \u3008 \\langle",
        ("CLOSE", "⟩"): "⟩ \u3009 \\rangle",
        ("OPEN", "|"): r"\lvert",
        ("CLOSE", "|"): r"\rvert",
        ("OPEN", "‖"): r"\lVert",
        ("CLOSE", "‖"): r"\rVert",
        ("BAR", "|"): r"| ∣ \vert",
        ("BAR", "‖"): r"‖ ∥ \| \Vert \parallel",
        ("SET", "∞"): r"∞ \infty inf oo infinity",
        ("SET", "R"): r"\R",
        ("SET", "N"): r"\N",
        ("SET", "Z"): r"\Z",
    }
)
CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "⌈": "⌉", "⌊": "⌋", "⟨": "⟩", "|": "|", "‖": "‖"}
CLOSERS |= {"cases": "cases"}

_PHRASES = {
    ("FOR", "some"): r"for some|(?:there )?exists",
    ("FOR", "for"): r"for(?:\s*(?:all|every|each|any))?",
    ("SURELY", "surely"): r"almost surely|a\.s\.?|with probability (?:1|one)(?=[\s}$.]*$)",
    ("CONSTANT", "constant"): r"with (?:constant|parameter|modulus)",
    ("IF", "if"): r"if|when(?:ever)?|where|with|given|provided(?: that)?|assuming|such that|s\.t\.",
    ("THEN", "then"): r"then|implies",
    ("ELSE", "otherwise"): r"otherwise|else",
    ("IS", "is"): r"(?:is|are)(?: an?(?= ))?",
    ("PROPERTY", "strongly_convex"): r"strongly[ _-]convex",
    ("PROPERTY", "lipschitz"): r"lipschitz(?:[ -]continuous)?",
    ("PROPERTY", "psd"): r"positive[ -]semi[ -]?definite|(?-i:PSD)",
    ("PROPERTY", "pd"): r"positive[ -]definite",
    ("PROPERTY", "increasing"): r"(?:monotone |monotonically )?(?:increasing|non[ -]?decreasing)",
    ("PROPERTY", "decreasing"): r"(?:monotone |monotonically )?(?:decreasing|non[ -]?increasing)",
    ("PROPERTY", "nonnegative"): r"non[ -]?negative",
    ("PROPERTY", "integer"): r"(?:an )?integers?",
    ("PROPERTY", "real"): r"real(?: numbers?)?",
    ("PROPERTY", "set"): r"sets?|closed|non[ -]?empty",
    ("PROPERTY", "noun"): r"functions?|sequences?|matrix|matrices",
} | {
    ("PROPERTY", word): word
    for word in ("convex", "concave", "smooth", "positive", "negative", "symmetric", "strictly", "differentiable")
}
PHRASE = re.compile(f"(?:{'|'.join(f'({each})' for each in _PHRASES.values())})(?![A-Za-z0-9_])", re.IGNORECASE)
PHRASE_MEANINGS = list(_PHRASES)

ADVICE = _table(
    {
        "state what is claimed with <=, or with O(...)": r"\approx \ll \gg \simeq \propto ≈ ≪ ≫",
        "distributions and independence cannot be stated: give what you use of them, as in E[X*Y] = E[X]*E[Y]": (
            r"\sim ∼ ~ \perp ⊥ ⫫ independent iid i.i.d Gaussian subgaussian Bernoulli martingale measurable"
        ),
        "state a probability as in P(X <= a) >= 1 - delta": "probability",
        "integrals are not supported: give the integral's value": r"\int \iint ∫",
        "derivatives are written f'(x) or \\nabla f(x), for an unknown function f": r"\partial ∂",
        "limits are not supported: state a bound that holds for every T": r"\lim \limsup \liminf lim limsup liminf",
        "name the optimum, and give what you use of it as a condition": r"\arg \argmax \argmin argmax argmin",
        "make one claim for each sign": r"\pm \mp ±",
        "make one claim for each direction": r"\iff \Leftrightarrow ⇔ ⟺ iff <=>",
        "write <= or >=": "=< =>",
        "write floor(a/b)": "//",
    }
)
