"""Statements that hold in only a part of a theorem, a document or an algorithm. Elsewhere they are conditions."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from verify.manuscript.document import Environment, Sentence
from verify.manuscript.links.claims import Block, Said
from verify.manuscript.links.surroundings import Surroundings, proved_in
from verify.manuscript.links.terms import is_parameter, name_of
from verify.manuscript.links.validity import supposing
from verify.maths.terms import Number, Variable
from verify.maths.walking import children
from verify.syntax.latex import to_latex

_OPENS_A_PART = re.compile(
    r"\(?(?:[ivx]+|[a-d1-4])[).] "
    r"|(?:If,? )?(?:in particular|moreover|further(?:more)?|in addition|additionally|finally)\b"
    r"|(?:\w+ )?(?:assume|suppose) (?:further|moreover|in addition|also)",
    re.IGNORECASE,
)
_RANGE_OF_REFERENCES = re.compile(r"\}\)?(?: ?(?:-+|–) ?| to | through )\(?\\ref")
_CITED = ("assumption", "algorithm")
_THIS_SECTION = re.compile(r"\b[Tt]his (?:sub)*section\b")
_REVISES = (
    r"\b[Nn]ow,? (?:let |suppose |assume |that )*\$@(?![A-Za-z])|\$@[^$ ]*\$ (?:(?:is|are|need) not|is no longer)"
)
_BRINGS_IN = r"\b(?:[Ll]et|[Ff]ix|any) \$@(?: ?(?:[<>]|\\(?:[lg]eq?|in)\b)[^$]*\$|\$ be (?:any|arbitrary|an?)\b)"


def of_the_whole(hypotheses: Sequence[Said], conclusions: Sequence[Said], outline: Surroundings) -> list[Said]:
    """A theorem's hypotheses, as its proof may use them. None of a name to which its parts give different values."""
    first, contested = min((x.block for x in conclusions), default=len(outline.blocks)), with_many_values(hypotheses)
    found = []
    for said in (x for x in hypotheses if not (is_value(x) and x.subjects & contested)):
        block = outline.blocks[said.block]
        opening = block.text if isinstance(block, Sentence) else said.before
        is_later = said.block > first and opening[:1].isupper() and not opening.startswith("Here")
        is_name = said.fact.kind == "definition" and not is_parameter(children(said.fact.term)[0])
        of_a_part = (is_later or _OPENS_A_PART.match(opening)) and said.premises and not is_name
        found.append(supposing(said, f"this step is in the part where {said.premises[0].text}") if of_a_part else said)
    return found


def is_value(said: Said) -> bool:
    return said.fact.kind == "definition" and isinstance(children(said.fact.term)[0], Variable)


def with_many_values(passage: Sequence[Said]) -> set[str]:
    """Of a chain such as `eta = 2 gamma = 1/T`, only one value counts."""
    firsts = {(x.block, x.before, x.subjects): children(x.fact.term) for x in passage[::-1] if is_value(x)}
    counts = Counter(name for name, _ in {*firsts.values()})
    return {name_of(name) for name, count in counts.items() if count > 1}


def still_in_force(said: Said, block: Block, outline: Surroundings) -> Said:
    """What was stated before this block's theorem or proof, with a condition if it may have lapsed since."""
    source, theorems = outline.blocks[said.block], proved_in(block)
    stating = [x for each in theorems for x in outline.inside[each]]
    own = {x for each in (block, *stating[:1]) for x in each.within}
    section = next((x for x in reversed(source.within) if x.kind == "section"), None)
    lapsed = section not in own and bool(_THIS_SECTION.search(said.before + said.after))
    if section not in own and section and (end := outline.inside[section][-1].index) < block.index:
        lapsed = lapsed or _mentions(
            _REVISES, said, outline.blocks[end + 1 : stating[0].index if stating else block.index]
        )
    lapsed = lapsed or (is_value(said) and _mentions(_BRINGS_IN, said, stating))
    lapsed = lapsed or any(_is_left_out(x, stating, outline) for x in source.within if x.kind in _CITED)
    return supposing(said, f"{said.premises[0].text} still holds here") if lapsed and said.premises else said


def until_brought_in_again(passage: Sequence[Said], sentences: Sequence[Sentence]) -> list[Said]:
    """After "let x be any number", an earlier value of x is void."""
    later = ([x for x in sentences if x.index > said.block] if is_value(said) else () for said in passage)
    return [said for said, each in zip(passage, later, strict=True) if not _mentions(_BRINGS_IN, said, each)]


def _mentions(pattern: str, said: Said, blocks: Collection[Block]) -> bool:
    """With one of its subjects in the place of the @."""
    names = "|".join(re.escape(to_latex(Variable(x)).strip()) for x in said.subjects if not x.startswith("⟦"))
    texts = [x.text for x in blocks if isinstance(x, Sentence) and x.maths]
    return bool(names and texts and re.search(pattern.replace("@", f"(?:{names})"), "\n".join(texts)))


def _is_left_out(source: Environment, stating: Sequence[Block], outline: Surroundings) -> bool:
    """Does the theorem name other assumptions or algorithms and not this one, or say that it does without?"""
    sentences, order = [x for x in stating if isinstance(x, Sentence)], outline.document.environments
    cited = (outline.document.labelled.get(label) for x in sentences for label in x.refs)
    places = [order.index(x) for x in cited if isinstance(x, Environment) and x.kind == source.kind]
    text = " ".join(x.text for x in sentences)
    if not places or any(re.search(rf"[Ww]ithout \w* ?\\ref\{{{re.escape(x)}\}}", text) for x in source.labels):
        return bool(places)
    is_range = _RANGE_OF_REFERENCES.search(text)
    return order.index(source) not in (range(min(places), max(places) + 1) if is_range else places)


def as_executed(said: Said, algorithm: Sequence[Block]) -> Said:
    """A line under "if" is not always executed, and a counter does not keep its first value."""
    lines = [x for x in algorithm if isinstance(x, Sentence)]
    before = " ".join(x.text for x in lines if x.index < said.block) + " " + said.before
    depth = sum(-1 if x.startswith("end") else 1 for x in re.findall(r"\b(?:end if|(?<!else )if)\b", before))
    if depth > 0 and said.premises and not before.endswith("if "):
        return supposing(said, f"the line {said.premises[0].text} is executed")
    name, value = children(said.fact.term)[:2]
    is_start = said.fact.kind == "definition" and isinstance(value, Number) and not is_parameter(name)
    if is_start and _mentions(r"\$@(?![A-Za-z])", said, [x for x in lines if x.index > said.block]):
        return supposing(said, f"{said.premises[0].text} stays so")
    return said
