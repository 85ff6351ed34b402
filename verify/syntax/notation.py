"""The spellings that typed maths may use."""

import re
import unicodedata

_GREEK_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"


def _greek_name(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if letter.isupper() else name


LETTERS = {letter: _greek_name(letter) for letter in _GREEK_LETTERS} | {"ℓ": "ell", "∆": "Delta"}
GREEK = frozenset(LETTERS.values())
VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma", "kappa")}
SHORT_NAMES = {"eps": "epsilon", "lam": "lambda"}
WORDS = GREEK | VARIANTS.keys() | SHORT_NAMES.keys()
"""Names that are never a product of their letters."""

FUNCTIONS = {name: name for name in ("sqrt", "cbrt", "log", "log2", "log10", "log1p", "exp", "expm1", "pow")}
FUNCTIONS |= {name: name for name in ("min", "max", "abs", "ceil", "floor")} | {"ln": "log", "ceiling": "ceil"}
FUNCTIONS_ADVICE = "the functions are sqrt, log, log2, exp, min, max, abs, ceil and floor"

UNSUPPORTED_FUNCTIONS = dict.fromkeys(("sin", "cos", "tan", "cot", "arctan", "arcsin", "arccos", "erf", "sgn"), "") | {
    "cosh": "write (exp(x) + exp(-x))/2",
    "sinh": "write (exp(x) - exp(-x))/2",
    "tanh": "write (exp(2*x) - 1)/(exp(2*x) + 1)",
    "lg": "write log2 or log10",
}
FUNCTION_LETTERS = frozenset({*"fghFOo", "Gamma", "Omega", "Theta", "Phi", "Psi", "phi", "psi", "zeta"})
"""Before a bracket these are taken for functions, unless they also stand alone."""

ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde", "widetilde": "tilde"}
ACCENTS |= {"mathcal": "cal"}
COMBINING = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}


def script(character: str) -> str:
    """Whether it is raised, as in x², or lowered, as in x₁: "^", "_" or nothing."""
    return {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0], "")


def plain_letter(character: str) -> str:
    """Italic and variant letters, as PDF viewers copy them, become ordinary ones."""
    if character in LETTERS or character in SYMBOLS or character in "\u2009\u202f" or script(character):
        return character
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def spelt(word: str) -> str:
    """The one name of a letter, however it was typed."""
    word = LETTERS.get(word, word.removeprefix("\\"))
    return VARIANTS.get(word, word)


_SPELLINGS = {
    ("RELATION", "<="): r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
    ("RELATION", ">="): r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    ("RELATION", "<"): r"< \lt",
    ("RELATION", ">"): r"> \gt",
    ("RELATION", "=="): "==",
    ("RELATION", "="): r"= := ≔ ≜ \coloneqq \triangleq",
    ("RELATION", "!="): r"!= ≠ \ne \neq \not=",
    ("RELATION", "in"): r"in ∈ \in",
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "- − – ‐ ‑",
    ("TIMES", "*"): r"* · ⋅ × ∗ ∙ • \cdot \times \ast",
    ("TIMES", "/"): r"/ ÷ ∕ ⁄ \div",
    ("CARET", "^"): "^ **",
    ("COMMA", ","): ",",
    ("AND", "and"): r"and ; && \land",
    ("GAP", "gap"): r"\quad \qquad \\",
    ("FRAC", "frac"): r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac",
    ("SQRT", "sqrt"): r"\sqrt",
    ("FUNCTION", "sqrt"): "√",
    ("FUNCTION", "cbrt"): "∛",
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
    ("OPEN", "|"): r"\lvert",
    ("CLOSE", "|"): r"\rvert",
    ("BAR", "|"): r"| ∣ \vert",
    ("SET", "∞"): r"∞ \infty inf oo infinity",
    ("SET", "Z"): "ℤ",
    ("SET", "R"): "ℝ",
    ("SET", "N"): "ℕ",
}
SYMBOLS = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "⌈": "⌉", "⌊": "⌋", "|": "|"}

_ADVICE = {
    "state conditions apart from the claim, each as a relation such as T >= 1": (
        r"for forall where if when given with ∀ \forall \implies \Rightarrow ⇒"
    ),
    "only conditions that hold together are supported: make one claim for each case": r"or \lor",
    "write max(a, b) or min(a, b)": r"\vee \wedge ∨ ∧",
    "name the constant, as in a <= 3*b": r"\lesssim \gtrsim \approx \ll \gg \sim \asymp ≲ ≳ ≈ ≪ ≫",
    "sums, products, integrals and factorials are not supported: bound them first": r"\sum \prod \int \binom ∑ ∏ ∫ !",
    "give the ends, as in 1 <= t <= T": r"\dots \ldots \cdots … ...",
    r"write \frac{a}{b}": r"\over",
    "make one claim for each sign": r"\pm \mp ±",
    "write <= or >=": "=< =>",
    "write floor(a/b)": "//",
}
ADVICE = {spelling: advice for advice, spellings in _ADVICE.items() for spelling in spellings.split()}

TRAPS = {
    re.compile(r"\^\s*\{\s*\(\s*\\?\w+\s*\)\s*\}|⁽.⁾"): "this looks like an index: write a subscript, or a plain power",
    re.compile(r"\\(?:log|ln)\s*\{[^{}()]*\}\s*\^"): "this power is ambiguous: write log(x)^2 or log(x^2)",
}
"""Notation that has a reading, though often not the one that was meant."""
