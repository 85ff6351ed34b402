"""What a document says of its own notation. The usual reading gives way to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from verify.manuscript.document import Display, Sentence
from verify.manuscript.links.rows import Unreadable, row_of
from verify.manuscript.links.wording import words
from verify.syntax.items import Item, lone, names_in, split

_FORMULA = re.compile(r"\$([^$]*)\$")
_THROUGHOUT = re.compile(
    r"(?i)\bthroughout(?:,| we\b)|\b(?:throughout|in) (?:this|the|these) (?:thesis|book|paper|notes|dissertation)\b"
)
_NAMES = r"\$(?:(?:,| and|, and) \$)*"
_ADJECTIVE = r"(?!(?:of|in|on|for|with|that|and|to|by|from|not|no|non\S*|integer)\b)[\w.$-]+,? "
_OF_ANOTHER = re.compile(r"\b(?:of|in|on|to|at|over|with|than|from) $")

_RANDOM = (
    r"(?<!-)random(?: (?:variable|number|time|horizon|index|integer|round|arm|point|vector)s?)?"
    r"|stopping (?:time|rule)s?|data-dependent|(?:drawn|sampled|chosen uniformly)(?! \$)"
    r"|(?:first|last) (?:time|round)(?= [a-z])"
    r"|(?:arm|action|expert|index)(?: \w+){0,4} "
    r"(?:empirical|estimated|chosen|played|pulled|selected|returned|returns|plays|pulls|outputs)"
    r"|empirically \w+|number of (?:pulls|plays|mistakes|errors|queries|visits|updates|switches|times)"
)
_DRAWN = re.compile(
    r"[^=<>]{1,12}(?:\\sim ?(?:[pqPQD]|\\(?:pi|mu|nu|rho|math|text|operatorname))"
    r"|(?:=|\\in\b) ?(?:\\(?:min|inf) ?(?:\\left ?)?\\\{.*(?:[A-Z]_|hat)|[^=]*arg.*hat))"
)
_REAL = r"real(?: numbers?|s)?|(?<!integer )constants?|radius|diameter|distance|variance|curvature|temperature"
_IN_REALS = re.compile(r"[^=<>]{1,20}\\in ?\\mathbb ?\{?R\}?(?:_[^^]*|\^\{?\+\}?)?$")
_FUNCTION = r"(?:function|map|mapping)s?(?! of\b)|sigmoid|softplus|ReLU|activation|CDF"
_MAPS = re.compile(r"[^:=]+(?::|\\colon)[^=]*\\(?:to|(?:long)?rightarrow|mapsto)\b")

_IN_SPACE = re.compile(r"[^=<>]{1,20}\\in ?\{?\\mathbb ?\{?R\}*\^")
_IN_LP = re.compile(r"[^=<>]{1,20}\\in ?L[_^]")
_OWN_PI = re.compile(
    r"\$\\pi(?: ?\\in ?[\[(] ?0"
    r"|\$ (?:be|denotes?|is) the [a-z ]*(?:probability|score|fraction|rate)\b(?! [a-z]))"
)

_BASE = re.compile(
    r"(?:\b[Ll]og(?:arithm)?s\b|\b[Tt]he logarithm is|\$\\log(?: ?\(?(?:\\cdot|x)\)?)?\$)"
    r"(?:(?!natural|not )[^.,;$]){0,50}?"
    r"(?:base(?:[ -]| of )\$?(2|two|10|e)\b|(binary|natural) log|\$\\log_\{?(2|10)\}?\$)"
    r"|\$\\log ?:?= ?\\log_\{?(2|10)\}?\$|\b(?:use|[Aa]ll) base[ -]\$?(2|two|10)\$? log"
    r"|\b[Ll]ogarithms are (natural)|measured in (bits)"
)
_BASES = {"two": "2", "binary": "2", "bits": "2", "natural": "e"}
_FROM_ZERO = re.compile(
    r"\[ ?(\w) ?\](?: ?(?::?=|\\\w+) ?|\$[a-z ]{1,30}\$)"
    r"(?:\\left ?)?\\\{ ?0 ?,[^$]{0,30}?dots[ ,]*\1 ?(- ?1)? ?(?:\\right ?)?\\\}"
)
_BARS = r"(?:\\left ?)?(?:\\\||\\l?Vert|\|\|) ?\{?(?:\\cdot|\.|\w)\}? ?(?:\\right ?)?(?:\\\||\\r?Vert|\|\|)"
_PLAIN_NORM = re.compile(
    rf"\${_BARS} ?(?:\$ (?:is|be|denotes?|for|stands for|to denote) (?:the|an?y?|some) [^,.;]{{0,40}}\bnorm"
    r"|:?=(?![^$]*\\(?:langle|top))[^$]*(?:\\max|\\sup|\\sum|_\{?(?:1|p|\\infty)\b))"
)
_NORMS_ARE = re.compile(r"(?i)\bnorms? \$" + _BARS + r"\$|\ball norms\b|\bnormed (?:vector )?space|Banach space")
_EUCLIDEAN = re.compile(r"Euclid|Hilbert|inner product|operator|spectral|Frobenius|[_^]\{?2|\b2\$?-norm|\\sqrt")
_ANY_NORM = re.compile(r"\b(?:arbitrary|any|general|some|a) norm|normed|Banach")
_ONE_NORM = re.compile(r"sup|max|infty|infinity|uniform norm|\\sum|[_^]\{?[1p]\b|\b[1p]\$?-norm")
_SUBSCRIPTED_MEAN = re.compile(r"\$\{?\\(?:mathbb|mathbf|mathrm|operatorname) ?\{?[EP]\}*_\{? ?\\?([A-Za-z]+) ?\}?")
_ANOTHER_LAW = re.compile(
    r"\b(?:expectations?|probabilit\w+|laws?|measures?|distributions?)\b.*\b(?:under|when|instance|environment|model)"
    r"|\b(?:empirical|sample) (?:mean|average|measure|expectation|distribution)"
)
_GIVEN_THE_PAST = re.compile(r"(?i)condition|given|\bpast\b|history|filtration|\\mid|\|")
_ASSUMING = re.compile(r"(?i)\b(?:assum|suppos|ignor|neglect|restrict|omit|simplicity|generality|convenience|let\b)")
DIVISIBILITY = re.compile(
    r"divides|divisib|multiple of|power of|perfect square|\brounding|integrality|mod ?\w ?= ?0|\\equiv ?0"
    r"|of equal (?:length|size)"
    r"|\$ (?:is|are|be) (?:an )?(?:even|odd)\b|(?:even|odd) (?:integer|number|\$)|\$\w+ ?(?:\\mid|\|) ?\w+\$"
    r"|(?:/|\\frac|\\sqrt|\\log|\^)(?:(?!\\exists|\\forall)[^$,=]){0,60}"
    r"(?:\$ (?:is|are|be|to be) (?:an? )?(?:\w+ )?(?:integer|whole)|\\in ?\\mathbb ?\{?[NZ])"
)
_STAR = r"\{? ?(?:\*|\\star|\\ast) ?\}?"
_VARIANT = re.compile(rf"\\var(?:epsilon|phi|theta|rho|sigma)|^[^_]*_{_STAR}(?:$|\^)")


def is_variant(name: Item) -> bool:
    """As ε is of ϵ, and μ with a star below of μ with a star above."""
    return bool(_VARIANT.search(name.typed.partition("_")[0] if "star" not in name.marks else name.typed))


def _subjects(latex: str) -> list[Item]:
    """The x and y of `x, y > 0`."""
    with suppress(Unreadable):
        return [x for piece in split(split(row_of(latex), "RELATION", "COLON")[0], "COMMA") if (x := lone(piece))]
    return []


def _subjects_of(pattern: re.Pattern[str], texts: Iterable[str]) -> Iterator[Item]:
    formulas = (x for text in texts for x in _FORMULA.findall(text) if pattern.match(x))
    return (x for latex in formulas for x in _subjects(latex.partition(r"\sim")[0]))


def _described_as(noun: str, texts: Iterable[str]) -> Iterator[Item]:
    """The names in "let x be a noun", "write x for the noun", "denote by x the noun" and "the noun x"."""
    phrase = rf"(?:{_ADJECTIVE}){{0,5}}(?:{noun})\b"
    forms = (
        rf"({_NAMES}) (?:is|are|be|denotes?) {phrase}",
        rf"\b(?:[Ww]rite|by|and) ({_NAMES})(?: for)? (?:an?|the) {phrase}",
        rf"\b(?:{noun}) ({_NAMES})(?!-)",
    )
    for text in (x for x in texts if re.search(noun, x)):
        plain, formulas = words(text), _FORMULA.findall(text)
        for found in (x for form in forms for x in re.finditer(form, plain)):
            if not _OF_ANOTHER.search(before := plain[: found.start(1)]):
                yield from (x for each in formulas[before.count("$") :][: found[1].count("$")] for x in _subjects(each))


def random_names(texts: Sequence[str]) -> set[str]:
    """Those that words call so, that are drawn from a law, or that are a hitting time or an estimate's optimum."""
    drawn = _subjects_of(_DRAWN, texts)
    return {x.value for x in (*_described_as(_RANDOM, texts), *drawn) if x.bare}


class Conventions:
    def __init__(self, blocks: Iterable[Sentence | Display] = (), document: Iterable[Sentence | Display] = ()) -> None:
        """From a chapter's blocks, and from the sentences that speak for the whole document."""
        lasting = (x for x in document if isinstance(x, Sentence) and _THROUGHOUT.search(x.text))
        self.texts = [
            text
            for block in (*blocks, *lasting)
            for text in ([block.text] if isinstance(block, Sentence) else (f"${x.latex}$" for x in block.links))
        ]

    @cached_property
    def bases(self) -> set[str]:
        """Those that it gives to `log`."""
        found = (
            x[x.lastindex or 0] for text in self.texts if "og" in text or "bits" in text for x in _BASE.finditer(text)
        )
        return {_BASES.get(x, x) for x in found}

    @cached_property
    def last_from_zero(self) -> int | None:
        """If [n] starts at 0, what is added to n to give its last member."""
        return next((-bool(x[2]) for x in map(_FROM_ZERO.search, self.texts) if x), None)

    @cached_property
    def other_norms(self) -> list[str]:
        """Where it says that a norm without a subscript need not be Euclidean."""
        naming = (x for x in self.texts if _PLAIN_NORM.search(x) or _NORMS_ARE.search(x))
        return [x for x in naming if _ANY_NORM.search(x) or not _EUCLIDEAN.search(x)]

    @cached_property
    def names_another_norm(self) -> bool:
        """One in particular, so that what fails for the Euclidean norm may hold for it."""
        return any(map(_ONE_NORM.search, self.other_norms))

    @cached_property
    def laws(self) -> set[str]:
        """The k of an expectation E_k that is under another law, and not given the past."""
        naming = (x for x in self.texts if _SUBSCRIPTED_MEAN.search(x) and _ANOTHER_LAW.search(words(x)))
        return {k for text in naming if not _GIVEN_THE_PAST.search(text) for k in _SUBSCRIPTED_MEAN.findall(text)}

    @cached_property
    def assumes_divisibility(self) -> bool:
        return any(DIVISIBILITY.search(x) for x in self.texts if _ASSUMING.search(x))

    @cached_property
    def twins(self) -> set[str]:
        """The letters whose two spellings are two names: one sentence brings in both, or gives one by the other."""
        found = set()
        for text in (x for x in self.texts if re.search(rf"\\var|_{_STAR}", x)):
            formulas = _FORMULA.findall(text)
            subjects = [(x, latex) for latex in formulas for x in _subjects(latex)]
            for name, latex in subjects:
                beside = [x for x, _ in subjects] + [*names_in(row_of(latex))]
                same = (x for x in beside if (x.value, x.marks) == (name.value, name.marks))
                found |= {name.value for x in same if is_variant(x) != is_variant(name)}
        return found

    @cached_property
    def functions(self) -> list[Item]:
        return [*_described_as(_FUNCTION, self.texts), *_subjects_of(_MAPS, self.texts)]

    @cached_property
    def in_function_spaces(self) -> set[str]:
        """The names whose norms are integrals."""
        described = (
            *_described_as(r"random variables?|densit(?:y|ies)", self.texts),
            *_subjects_of(_IN_LP, self.texts),
        )
        vectors = (*self.vectors, *_subjects_of(_IN_SPACE, self.texts))
        return {x.value for x in (*self.functions, *described)} - {x.value for x in vectors}

    @cached_property
    def events(self) -> set[str]:
        return {x.value for x in _described_as("events?", self.texts)}

    @cached_property
    def gives_pi_a_value(self) -> bool:
        return any(map(_OWN_PI.search, self.texts))

    @cached_property
    def vectors(self) -> list[Item]:
        return [*_described_as("vectors?", self.texts)]

    @cached_property
    def random(self) -> set[str]:
        return random_names(self.texts)

    @cached_property
    def reals(self) -> set[str]:
        return {x.value for x in (*_described_as(_REAL, self.texts), *_subjects_of(_IN_REALS, self.texts)) if x.bare}
