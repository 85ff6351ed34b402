"""The words and symbols of format 1's typed maths. Frozen: stored certificates depend on every entry."""

import unicodedata


def _greek_name(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return name.capitalize() if letter.isupper() else name


LETTERS = {letter: _greek_name(letter) for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"} | {"ℓ": "ell", "∆": "Delta"}
VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma", "kappa")}
WORDS = {*LETTERS.values(), *VARIANTS, "eps", "lam"}
ACCENTS = {name: name.removeprefix("wide") for name in ("hat", "widehat", "bar", "tilde", "widetilde")}
ACCENTS |= {"overline": "bar", "mathcal": "cal"}
COMBINING = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
FUNCTIONS = {name: name for name in ("sqrt", "cbrt", "log", "log2", "log10", "log1p", "exp", "expm1", "pow")}
FUNCTIONS |= {name: name for name in ("min", "max", "abs", "ceil", "floor")} | {"ln": "log", "ceiling": "ceil"}

_GROUPS = {
    "RELATION": r"""<= ≤ ⩽ ≦ \le \leq \leqslant \leqq  >= ≥ ⩾ ≧ \ge \geq \geqslant \geqq  < \lt  > \gt  ==
        = := ≔ ≜ \coloneqq \triangleq  != ≠ \ne \neq \not=  in ∈ \in""",
    "SIGN": "+  - − – ‐ ‑",
    "TIMES": r"* · ⋅ × ∗ ∙ • \cdot \times \ast  / ÷ ∕ ⁄ \div",
    "CARET": "^ **",
    "COMMA": ",",
    "AND": r"and ; && \land",
    "GAP": r"\quad \qquad \\",
    "FRAC": r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac",
    "SQRT": r"\sqrt",
    "OPEN": r"(  [ \lbrack  {  \{ \lbrace  ⌈ \lceil  ⌊ \lfloor",
    "CLOSE": r")  ] \rbrack  }  \} \rbrace  ⌉ \rceil  ⌋ \rfloor",
    "BAR": r"| ∣ \vert",
    "SET": r"∞ \infty inf oo infinity",
}
"""For each kind of token: two spaces part the groups, and every spelling in a group stands for its first."""

SYMBOLS = {
    spelling: (kind, group.split()[0])
    for kind, groups in _GROUPS.items()
    for group in groups.split("  ")
    for spelling in group.split()
}
SYMBOLS |= {"√": ("FUNCTION", "sqrt"), "∛": ("FUNCTION", "cbrt"), r"\lvert": ("OPEN", "|"), r"\rvert": ("CLOSE", "|")}
SYMBOLS |= {"ℤ": ("SET", "Z"), "ℝ": ("SET", "R"), "ℕ": ("SET", "N")}


def script(character: str) -> str:
    """Whether it is raised, as in x², or lowered, as in x₁: "^", "_" or nothing."""
    return {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).partition(" ")[0], "")


def plain_letter(character: str) -> str:
    """Italic and variant letters become ordinary ones."""
    if character in LETTERS or character in SYMBOLS or character in "\u2009\u202f" or script(character):
        return character
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 else character


def spelt(word: str) -> str:
    """The one name of a letter, however it was typed."""
    word = LETTERS.get(word, word.removeprefix("\\"))
    return VARIANTS.get(word, word)
