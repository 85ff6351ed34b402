"""Words that narrow down a formula, as in "for some t", "for every suboptimal arm k" and "unless x > 0"."""

import re
from collections.abc import Iterator

from verify.manuscript.links import wording
from verify.manuscript.links.claims import Said
from verify.manuscript.links.terms import is_measured
from verify.manuscript.links.validity import particular, supposing
from verify.maths.walking import parts

_LETTER = r"\$\\?(?P<letter>[A-Za-z]+)\b[^$]*\$"
_EVERY, _FOR = r"\b(?:any|every|each|all)", r"\b(?:[Ff]or|any|every|each|all)"
_MEMBER = r"(?:arm|action|expert|round|time)s?"
_LARGE = r"sufficiently (?:large|small)|(?:large|small) enough"
_CLAUSE = r"(?:[^$.,;]|\$[^$]*\$)*"

_NOT_ASSERTED = re.compile(
    r"(?:(?i:\b(?:whether|roughly|ideally|heuristically|informally|until|stops? (?:once|when)|runs? while),?)"
    r"|\b(?:[Tt]o see|[Ww]e argue)(?: that)?|(?:[Ee]quality(?: holds)?|attained|achieved|tight) (?:for|when|at)) $"
)
_TAKEN_BACK = re.compile(
    r"\W*(?:holds? )?(?:or\b(?! equivalently|,)|if and only if|iff\b|up to (?!time|round|\$)|mod\b|infinitely often"
    r"|need not|may (?:not|fail)|(?:is|will be) (?:proved|shown) (?:as follows|below|next)"
    r"|(?:then )?(?:we are done|there is nothing to))"
)
_ON_AVERAGE = re.compile(r"\W*(?:holds? )?(?:in expectation|on average)")
_PROVISO = re.compile(
    r"\W*(?:holds? )?((?:unless|except|when(?:ever)?|(?:only )?if|provided|as (?:long|soon) as|eventually"
    rf"|\w (?:even|odd)|for(?= \$[^$]*\$,? (?:and|or) \$[^$]*\$ (?:for \$|otherwise)))\b{_CLAUSE})"
)
_SOME = [
    rf"\b[Ff]or (?:some|(?:in)?finitely many|most|at (?:least|most) one) (?:[a-z]+ )?{_LETTER}",
    rf"\bthe (?:optimal|best|worst|first|last|final|chosen|selected) {_MEMBER} {_LETTER}",
]
_SELECTS = re.compile(rf"\b(?:the|of)(?: first| last)? {_MEMBER} (?:\$\w\$ )?(?:(?:in|at|for) which|where|when|that) $")
_KINDS = [
    rf"{_EVERY} (?!fixed|given|two|other|possible)(?P<kind>(?:[a-z-]+ ){{1,2}})(?:arm|action|expert|round)s? {_LETTER}",
    rf"{_FOR} (?P<kind>{_LARGE}|large|small|even|odd|unit|negative|non-?zero) (?:[a-z]+ )?{_LETTER}",
    rf"{_FOR} {_LETTER} (?P<kind>{_LARGE}|even\b|odd\b)",
    rf"{_EVERY} (?:[a-z]+ )?{_LETTER} (?P<kind>(?:such that|(?:in|at|for) which|satisfying) \$[^$]*\$)",
]


def narrowed(said: Said) -> list[Said]:
    """What is said of every suboptimal arm k is said of this k, and of another only if that is suboptimal too."""
    if _NOT_ASSERTED.search(said.before) or _TAKEN_BACK.match(said.after):
        return []
    if _ON_AVERAGE.match(said.after) and not any(map(is_measured, parts(said.fact.term))):
        return []
    if proviso := _PROVISO.match(said.after):
        said = supposing(said, f"it is used only as stated: {proviso[1].strip(' )')}")
    if wording.singles_out(said.before) or _SELECTS.search(said.before):
        said = particular(said)
    said = particular(said, {x["letter"] for x in _found(_SOME, said)}, always=True)
    for kind in _found(_KINDS, said) if said.fact.kind != "definition" else ():
        letter, words, generic = kind["letter"], kind["kind"].strip(), said.fact.generic
        limited = supposing(said, f"it is used only where {letter} is {words}")
        if letter in generic and not ("$" in words and said.fact.provided):
            return [particular(said, {letter}, always=True), limited]
        is_asymptotic = re.match(_LARGE, words) and said.fact.kind != "range"
        if is_asymptotic or (f"{letter}_any" in generic and not said.fact.provided):
            return [limited]
    return [said]


def _found(patterns: list[str], said: Said) -> Iterator[re.Match[str]]:
    return (x for pattern in patterns for words in (said.before, said.after) for x in re.finditer(pattern, words))
