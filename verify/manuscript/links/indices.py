"""A formula with a free index holds for all its values, unless the text has said which one is meant."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.manuscript.document import Sentence
from verify.manuscript.links.claims import Said
from verify.manuscript.links.qualifiers import as_usual_end, limited
from verify.manuscript.links.terms import index_letters, is_index_letter, name_of
from verify.manuscript.links.validity import particular, supposing
from verify.manuscript.links.wording import CLAUSE, EVERY, KIND, LETTER, MEMBER, WHICH
from verify.maths.terms import Binder, Variable
from verify.maths.walking import children

_BARE = r"\$\\?(?P<letter>[a-z]|tau)\$"
_REBINDS = re.compile(rf"{EVERY} (?:[a-z]+ )?\$")
_FIXES = re.compile(r"(?:^|, )(?:Let|[Ff]ix|Pick|Take|Consider)(?: an?y?| some)?(?: [a-z]+)? $")
_CHOOSES = r"\b(?:[Ff]ix|Pick|Take|Consider|Choose) (?:an?y? |some )?"
_DESCRIBED = [
    rf"\b[Ll]et {_BARE} be (?!an?y? |the |some |arbitrary|fixed|in )[a-z]{CLAUSE}",
    rf"(?:^(?i:{MEMBER})|{_CHOOSES}{MEMBER}) {_BARE} (?!and |in |is arbitrary)[a-z]{CLAUSE}",
    rf"\b[Ll]et {LETTER} be an?y? {KIND}{MEMBER}\b",
    rf"{_CHOOSES}{KIND}{MEMBER} {LETTER}",
    rf"{_CHOOSES}(?:[a-z]+ )?{LETTER} {WHICH}{CLAUSE}",
    rf"\b(?:Suppose|Assume|If|Since|Because|As) (?:that )?(?:the )?{MEMBER} {LETTER} [a-z]{CLAUSE}",
    r"\b(?:Suppose|Assume|If|When|Since|Because) (?:(?!any|all|every|each|depend|creasing|over)[^$.,;]|\$[^$]*\$)*?"
    rf"{_BARE}(?! (?:is|was) arbitrary){CLAUSE}",
]
"""The steps after these words are about an arm or a round of some kind."""
_SINGLED_OUT = [
    rf"{_BARE} (?:be|denotes?|is) (?:the|an?y? [^$.]*\b(?:which|where|such that|with|when|stopping)\b)",
    rf"(?:[Dd]enote by|(?:choice|definition|optimality) of|(?:stops|ends|terminates) (?:at|in) \w+) {_BARE}",
    rf"[Tt]he (?:optimal|best|worst|last|final|chosen) \w+ {_BARE}",
]
"""After these words the letter has one value."""
_SUPPOSED = re.compile(r"(?i)\b(?:suppose|assume|if|when(?:ever)?|case)\b(?:(?!then\b|all\b|every\b)[^,;])*$")
_REASON = re.compile(r"(?i)\b(?:since|because|as) $")


class _Description(NamedTuple):
    letter: str
    words: str
    start: int
    end: float = math.inf


def under_fixed_indices(passage: Sequence[Said]) -> list[Said]:
    """After "fix t >= m", what is said of t is known only for such t. After "let j = ...", it is known of that j."""
    fixing = [x for x in passage if _FIXES.search(x.before) and is_index_letter(name_of(children(x.fact.term)[0]))]
    found = []
    for said in passage:
        letters = (x for x in said.fact.generic if said.fact.kind != "definition" and not _REBINDS.search(said.before))
        for letter in letters:
            before = [x for x in fixing if x.block <= said.block and children(x.fact.term)[0] == Variable(letter)]
            terms = [x.fact.term for x in before if x.block == max(each.block for each in before)]
            if any(getattr(x, "sign", "") == "==" or isinstance(children(x)[1], Binder) for x in terms):
                said = particular(said, {letter}, always=True)
            elif terms:
                said = replace(said, fact=limited(said.fact, [letter], terms))
        found.append(said)
    return found


def under_described_indices(
    passage: Sequence[Said], sentences: Sequence[Sentence], theorem: Sequence[Sentence]
) -> Sequence[Said]:
    """After "fix a suboptimal arm i", what is said of i is known of another arm only if that is suboptimal too."""
    fixed = {
        found["letter"] for x in (*theorem, *sentences) for each in _SINGLED_OUT for found in re.finditer(each, x.text)
    }
    passage = [particular(x, fixed) for x in passage] if fixed else passage
    for letter, words, start, end in [*_in_words(sentences), *_in_formulas(passage)]:
        found = []
        for said in passage:
            own = particular(said, {letter}, not _REBINDS.search(said.before)) if start <= said.block <= end else said
            found += [said] if own is said else [own, supposing(said, f"it is used only as stated: {words}")]
        passage = found
    return passage


def _in_words(sentences: Sequence[Sentence]) -> Iterator[_Description]:
    for sentence in sentences:
        found = {x["letter"]: x[0] for each in _DESCRIBED[::-1] for x in re.finditer(each, sentence.text)}
        yield from (_Description(letter, words, sentence.index) for letter, words in found.items())


def _in_formulas(passage: Sequence[Said]) -> Iterator[_Description]:
    """What follows "suppose A[t] = i" is about that t. So is what follows "since t > K", within its sentence."""
    for said in (x for x in passage if x.premises and not as_usual_end(x.fact.term)):
        sides = {x.name for x in children(said.fact.term) if isinstance(x, Variable) and is_index_letter(x.name)}
        words = said.premises[0].text
        if _SUPPOSED.search(said.before) and not re.match(rf"\W*for {EVERY}", said.after):
            letters = (sides | index_letters(said.fact.term)) - {*said.fact.generic}
            yield from (_Description(x, words, said.block) for x in sorted(letters))
        elif _REASON.search(said.before):
            end = said.block + (not said.after.endswith("."))
            yield from (_Description(x, words, said.block, end) for x in sorted(sides))
