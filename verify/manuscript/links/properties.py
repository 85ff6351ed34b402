"""What words say of a name, as in "a convex function f" and "the steps are nonincreasing", and the facts they mean."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from verify.claims.errors import BadInput
from verify.manuscript.document import Inline, Sentence
from verify.manuscript.links import facts
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.reading import read_row, read_side
from verify.manuscript.links.rows import row_of
from verify.manuscript.links.terms import is_index_letter, opaque
from verify.manuscript.links.usage import Usage
from verify.manuscript.prose import OF_ANOTHER
from verify.maths.terms import ZERO, Apply, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, substitute, variables_of
from verify.syntax.arithmetic import apply
from verify.syntax.items import Row, at

_SPELLINGS = {
    "nonnegative": r"non-?negative",
    "positive definite": r"positive[ -](?:semi-? ?)?definite",
    "positive": r"positive",
    "a distribution": r"distributions?|probability vectors?",
    "strongly convex": r"strong(?:ly)?[ -]convex(?:ity)?",
    "convex": r"convex(?:ity)?",
    "concave": r"concav(?:e|ity)",
    "smooth": r"(?:lipschitz[ -])?smooth(?:ness)?|lipschitz(?: continuous)? gradients?|gradient[ -]lipschitz",
    "Lipschitz": r"lipschitz(?:ness)?",
    "nondecreasing": r"non-?decreasing|increasing",
    "nonincreasing": r"non-?increasing|decreasing",
    "sub-Gaussian": r"sub-?gaussian",
    "independent": r"independent(?! of)|i\.?i\.?d\b",
    "a martingale": r"(?:super|sub)?-?martingales?",
}
_UNMODELLED = "differentiable continuous symmetric compact closed measurable adapted predictable invertible exp-concave"
_SPELLINGS |= {word: word for word in _UNMODELLED.split()}
_QUALITY = re.compile(
    r"(?:\$(?P<modulus>[^$]+)\$[- ]|(?P<number>\d+)-|(?<![\w-])(?<!non )(?<!not ))(?:"
    + "|".join(f"(?P<q{number}>{each})" for number, each in enumerate(_SPELLINGS.values()))
    + r")(?![\w-])",
    re.IGNORECASE,
)
_PLAIN_WORDS = (
    "an?|all|any|each|some|also|both|and|arbitrary|proper|twice|continuously|strictly|monotonically|jointly|bounded|real"
    "|real-valued|scalar|deterministic|random|centered|zero-mean|loss|cost|objective|functions?|losses|maps?|sequences?"
    "|sequence of|numbers?|reals|constants?|integers?|parameters?|weights|step|sizes?|learning|rates?|variables?|matrix"
    "|vectors?|regulari[sz]er|potential|process|difference"
)
_FILLER = rf"(?:(?:\$[^$]+\$-|\d+-)?(?:{'|'.join(_SPELLINGS.values())})|{_PLAIN_WORDS})"
_AFTER_NAME = re.compile(rf"(?: and \$[^$]+\$)? (?:is|are|be),? (?:{_FILLER},? ){{0,7}}", re.IGNORECASE)
_BEFORE_NAME = re.compile(rf"(?:,? (?!and \$[^$]+\$(?!-)){_FILLER}){{0,4}} |(?<=[ys]) of ", re.IGNORECASE)
_MODIFIED = re.compile(r"(?:\b(?!strict|monotonical|joint|continuous)\w+ly|quasi|neither|log|plus|almost|piecewise) $")
_ANOTHER_MEANING = re.compile(r",? (?:or|homogeneous|part|recurrent|with (?:\w+ )?probability(?! one[.,]))\b")
_PROVISO = re.compile(
    r" (?:only )?(?:(?:on|over) \$[\[(]|for \$[^$]*(?:[<>]|\\[lg]e)|(?:near|around) \$)[^$]*\$"
    r"| (?:in (?:expectation|each)|near|around|along)\b[^$.,;]*"
)
_WITH_MODULUS = ("strongly convex", "smooth", "Lipschitz", "sub-Gaussian", "exp-concave")
_OTHER_NORM = re.compile(
    r"with respect to|w\.?r\.?t|\bnorms?\b|relative|\b(?:in|under|for) (?:the )?\$\\(?:\||lVert|ell)"
)

_TANGENT = r"f(x) + \langle \nabla f(x), y - x \rangle"
_OF_FUNCTIONS = {
    "convex": [rf"f(y) \ge {_TANGENT}"],
    "concave": [rf"f(y) \le {_TANGENT}"],
    "strongly convex": [rf"f(y) \ge {_TANGENT} + \frac{{c}}{{2}} \|y - x\|^2"],
    "smooth": [
        rf"f(y) \le {_TANGENT} + \frac{{c}}{{2}} \|y - x\|^2",
        r"\|\nabla f(y) - \nabla f(x)\| \le c \|y - x\|",
    ],
    "Lipschitz": [r"|f(y) - f(x)| \le c \|y - x\|", r"|f(y) - f(x)| \le c |y - x|", r"\|\nabla f(y)\|^2 \le c^2"],
    "nondecreasing": [r"f(y) \ge f(x)"],
    "nonincreasing": [r"f(y) \le f(x)"],
}
SHAPES = {shape: opaque(f"the {shape} functions") for shape in ("convex", "concave", "nondecreasing")}


_BELOW = r"(?:upper[ -])?bounded (?:from above |above )?by|at most|(?:no (?:more|larger|greater)|less|smaller) than"
_ABOVE = r"(?:lower[ -]bounded|bounded (?:from )?below) by|at least|(?:no (?:less|smaller)|larger|greater) than"
_COMPARED = re.compile(
    r"(?<![\w$])(?:\$(?P<plain>[^$]+)\$|the [a-z]+ \$(?P<described>[^$]+)\$ of (?:[a-z ]|\$[^$]+\$)+?) is "
    rf"(?:(?P<below>{_BELOW})|{_ABOVE}) \$(?P<bound>[^$]+)\$(?=[.,;]|$)"
)
_TWO_VALUED = r"(Bernoulli|Rademacher|binary|indicator)"
_IS_TWO_VALUED = re.compile(
    rf" (?:is|are|be|denotes?) (?:(?:an?|the|independent|i\.?i\.?d\.?),? )*{_TWO_VALUED}s?"
    r"(?:[.,;]|$| ?\$?\(| (?:random )?variable| (?:of|that|with|and|for|labels?|signs?)\b)"
)
_TWO_VALUED_VARIABLE = re.compile(rf"(?<![\w-]){_TWO_VALUED} (?:random )?variables? $")
_LAW = re.compile(r"\s*(?:\\(?:mu|nu|pi|theta|rho|math(?:cal|bb))|[pqPQD])")


class Quality(NamedTuple):
    word: str
    modulus: str
    """As the L of "L-smooth"."""
    subject: Inline | None
    start: int
    proviso: str = ""
    """As "on $[0, 1]$"."""

    def __str__(self) -> str:
        quality = f"${self.modulus}$-{self.word}" if self.modulus else self.word
        return f"${self.subject.maths.latex.strip()}$ is {quality}" if self.subject else quality


def qualities(sentence: Sentence) -> Iterator[Quality]:
    """Without those that it only defines, as in "f is convex if"."""
    text = sentence.text
    names = [x for x in sentence.maths if not text.startswith("-", x.end)]
    for found in _QUALITY.finditer(text):
        if any(x.start < found.end() <= x.end for x in sentence.maths):
            continue
        word = list(_SPELLINGS)[int((found.lastgroup or "")[1:])]
        modulus = found["modulus"] or found["number"] or ""
        start = found.start()
        if found["modulus"] and not any(x.start == start for x in sentence.maths):
            modulus, start = "", found.start(found.lastgroup or 0)
        named = [x for x in names if x.end < start and _AFTER_NAME.fullmatch(text, x.end, start)]
        if _MODIFIED.search(text[:start]):
            yield Quality(f"{text[:start].split()[-1]} {word}", modulus, None, start)
            continue
        if word == "Lipschitz" and named and re.search(r"gradients? of $", text[: named[0].start]):
            word = "smooth"
        elif named and OF_ANOTHER.search(text[: named[0].start]):
            yield Quality(word, modulus, None, start)
            continue
        if named and re.match(r"[^.$]{0,30}\b(?:if|iff|when)\b", text[found.end() :]):
            continue
        if _ANOTHER_MEANING.match(text, found.end()):
            yield Quality(word, modulus, None, start)
            continue
        proviso = limit[0].strip() if (limit := _PROVISO.match(text, found.end())) else ""
        following = (x for x in names if x.start > found.end() and _BEFORE_NAME.fullmatch(text, found.end(), x.start))
        subjects: Sequence[Inline | None] = named or [next(following, None)]
        yield from (Quality(word, modulus, x, start, proviso) for x in subjects)


def two_valued(sentence: Sentence) -> Iterator[Quality]:
    """As in "Z is the indicator of a query". A letter such as μ or p is rather the law or its mean."""
    text = sentence.text
    for name in (x for x in sentence.maths if not _LAW.match(x.maths.latex)):
        found = _IS_TWO_VALUED.match(text, name.end) or _TWO_VALUED_VARIABLE.search(text, 0, name.start)
        if found and not OF_ANOTHER.search(text[: name.start]):
            yield Quality(facts.SIGN if found[1] == "Rademacher" else facts.BINARY, "", name, found.start())


def comparisons(sentence: Sentence) -> Iterator[tuple[Inline, str, Inline]]:
    """Those in words, as in "x is at most y"."""
    starts = {x.start + 1: x for x in sentence.maths}
    for found in _COMPARED.finditer(sentence.text):
        subject, bound = (
            starts.get(found.start("plain" if found["plain"] else "described")),
            starts.get(found.start("bound")),
        )
        if subject and bound and not OF_ANOTHER.search(sentence.text[: found.start()]):
            yield subject, r"\le" if found["below"] else r"\ge", bound


def meant_by(quality: Quality, sentence: str, usage: Usage) -> list[Fact]:
    with suppress(BadInput):
        word, row = quality.word, row_of(quality.subject.maths.latex if quality.subject else "")
        row = row[: next((n for n, x in enumerate(row) if x.kind in ("COLON", "RELATION")), len(row))]
        if quality.modulus and word not in _WITH_MODULUS:
            return []
        if len(row) == 1 and row[0].opens("(", r"\{"):
            row = row[0].rows[0]
        elif len(row) == 2 and row[1].opens("(") and word in _OF_FUNCTIONS and _is_placeholder(row[1].rows[0]):
            row = row[:1]
        if word == "Lipschitz" and at(row, 0).kind == "NABLA" and row[0].bare:
            word, row = "smooth", row[1:]
        is_euclidean = quality.modulus and not _OTHER_NORM.search(sentence)
        modulus = read_row(row_of(quality.modulus), usage) if is_euclidean else None
        names = (x for x in (facts.listed(row, usage) if row else ()) if isinstance(x, Variable | Entry))
        found = [fact for name in names for fact in described(name, word, modulus, usage)]
        return (
            [replace(x, unmet=(f"“it is used only {quality.proviso}”",)) for x in found] if quality.proviso else found
        )
    return []


def _is_placeholder(row: Row) -> bool:
    """As the x of f(x) and the dot of f(·) are."""
    return len(row) == 1 and row[0].kind in ("NAME", "TIMES") and row[0].bare


def described(name: Variable | Entry, word: str, modulus: Expression | None, usage: Usage) -> list[Fact]:
    head = name.name, len(children(name))
    if word in ("positive", "nonnegative"):
        return [facts.general(Relation(name, ">" if word == "positive" else ">=", ZERO))]
    if word in (facts.BINARY, facts.SIGN):
        return list(map(facts.general, facts.two_valued(name, word)))
    if word == "a distribution" and (head in usage.tables or (head[0], head[1] + 1) in usage.heads):
        return list(map(facts.general, facts.distribution(name, usage)))
    if word == "strongly convex":
        bent = _of_function(name, word, modulus, usage)
        return bent + described(name, "convex", None, usage)[bool(bent) :]
    if head in usage.called:
        shape = [facts.general(apply("in", name, SHAPES[word]))] if word in SHAPES else []
        return _of_function(name, word, modulus, usage) + shape
    if word.endswith("creasing") and head[1] == 1 and all(map(is_index_letter, variables_of(name))):
        return _of_function(Variable(name.name), word, None, usage, points=("t", "s"))
    return []


def _of_function(
    name: Variable | Entry,
    word: str,
    modulus: Expression | None,
    usage: Usage,
    points: tuple[str, str] = (facts.POINT.name, facts.OTHER_POINT.name),
) -> list[Fact]:
    """At index letters it is a sequence."""
    is_table = is_index_letter(points[0]) or (name.name, len(children(name))) in usage.tables

    def written(term: Expression) -> Expression:
        match term:
            case Apply("call", (_, point)) if is_table:
                return Entry(name.name, (*children(name), point))
        return map_children(written, term)

    values = {"f": name, "y": Variable(points[0]), "x": Variable(points[1]), "c": modulus or ZERO}
    laws = (x for x in map(_read, _OF_FUNCTIONS.get(word, ())) if modulus or "c" not in variables_of(x))
    terms = (written(substitute(x, values)) for x in laws)
    found = (facts.general(x, [each for each in points if each in variables_of(x)]) for x in terms)
    ordered = (Relation(values["x"], "<=", values["y"]),) if word.endswith("creasing") else ()
    return [replace(x, kind="relation", provided=ordered, is_evident_only=bool(ordered)) for x in found]


@cache
def _read(law: str) -> Relation:
    left, sign, right = re.split(r" (\\[lg]e) ", law)
    return Relation(read_side(left, Usage(())), facts.SIGNS[sign], read_side(right, Usage(())))
