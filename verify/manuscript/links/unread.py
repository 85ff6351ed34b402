"""The names of a link of which the document says more than was read. A counterexample may not meet that."""

import re
from collections.abc import Iterator, Sequence

from verify.manuscript.document import Display, Link, Sentence
from verify.manuscript.links import scopes, wording
from verify.manuscript.links.claims import Said
from verify.manuscript.links.gathering import Gatherer
from verify.manuscript.links.settings import names_a_setting
from verify.manuscript.links.surroundings import home, proved_in
from verify.manuscript.links.terms import is_parameter, names_in
from verify.maths.terms import Relation, Variable
from verify.maths.walking import variables_of

_NO_CLAIM = re.compile(
    r"suffices that|(?:choos|pick|tak|set)\w* [^=]*\b(?:so that|to (?:solve|satisfy))|\bsolv(?:es|ing)\W*$|balancing"
    r"|(?:smallest|largest|least|first) .*\b(?:with|for which|where)\W*$|not (?:true|the case) that"
    r"|\b(?:as (?:long|soon) as|when|once|so (?:large|small) that|root of)\W*$|equating"
    r"|the optimal (?:learning rate|step size|choice|value|tuning)|first-order condition"
    r"|absorbing|enlarging|rescaling|in place of|substituting \$[^$]*\$ for|lower-order|(?:leading|first) order"
    r"|(?:ignoring|up to|omitting|neglecting) (?:\w+ )?(?:constant|factor|term)|replacing \$[^$]*\$ (?:by|with)",
    re.IGNORECASE,
)
"""The display after these words is a condition, an equation to solve, or not meant as it stands."""
_SIZE = rf"(?:{wording.LARGE}|(?:(?<=[Ff]or )|(?<=be ))(?:large|small)|finitely many)"
_EXTREME = re.compile(
    rf"\$\\?(\w+)[^$]*\$ (?:is |be )?{_SIZE}|{_SIZE}\W* (?:[a-z]+ )?\$?\\?(\w+)"
    r"|\$(\w) ?(?:>|\\geq?) ?\3_|\$\\?(\w+) ?\\(?:gg|ll)\b"
)
_APPEALS = re.compile(r"(?:assumption|condition|choice)s? (?:on|of) \$\\?(\w+)\$")
_LOOSE_EQUATION = re.compile(r"\d\.\d\d|\\sum_\{(\w) ?(?:<|\\le).*\^\{?\1\b")
"""A decimal may be rounded, and a geometric sum without a lower end may start at 0."""
_DESCRIBED = re.compile(r"\$\\?([A-Za-z]+)\$ (?:be|denotes?) the ([^$.,;]*)")
"""Words such as "the condition number" may give it a range."""
_VARYING_CONSTANT = re.compile(r"line to line|different (?:values|occurrences)")
_ANY_CONSTANT = re.compile(
    rf"{_VARYING_CONSTANT.pattern}|constants? \$C\b|\$C\b[^$]*\$ (?:is|be) an? (?:\w+ )?constant"
    r"|(?:universal|absolute|numerical) constant"
)
"""A bound often absorbs a factor into such a C."""


def is_loose(link: Link, lead: str) -> bool:
    """Is it not claimed as it stands? Then it is no suspect."""
    is_rounded = link.sign == "=" and _LOOSE_EQUATION.search(link.latex)
    return bool(is_rounded or (not lead.endswith(".") and _NO_CLAIM.search(lead)))


def unread_names(
    gatherer: Gatherer, link: Link, goal: Relation, near: Sequence[Said], words: Sequence[str]
) -> tuple[str, ...]:
    """`words` are those around it. A proof by contradiction derives what is false, and may be about any name."""
    outline, names = gatherer.outline, names_in(goal) | {*variables_of(goal)}
    block = outline.document.display_of(link)
    proof = [x for x in outline.inside[home(block)] if isinstance(x, Sentence)] if proved_in(block) else []
    lead = outline.lead(block)
    if any("contradict" in x.text for x in proof):
        return tuple(sorted(names))
    taken = {x for said in near if said.fact.kind != "order" for x in said.links}
    found = gatherer.passed_over(link, taken) & names_in(goal)
    if gatherer.is_in_an_unread_case(link):
        found |= {x for x in names_in(goal) if not is_parameter(Variable(x))}
    earlier = [x for x in proof if x.index < block.index]
    supposed = (
        y for x in earlier for y in gatherer.said(x.index) if re.search(r"(?i)\b(?:suppose|assume)\b", y.before)
    )
    found |= {name for x in supposed if taken.isdisjoint(x.links) and x.links for name in x.names}
    if any(re.search(r"\b[Ww]e (?:may|can) assume", x.text) and not x.maths for x in earlier):
        found |= names
    described = (name for x in earlier for name, words in _DESCRIBED.findall(x.text) if names_a_setting(words))
    found |= {*described} - {name for x in near for name in x.subjects} if goal.sign != "==" else set()
    found |= {*_of_special_size(gatherer, block, [*words, *(x.text for x in earlier)])}
    told = (x.names for x in near if x.fact.kind != "range" or len(x.names) > 1)
    found |= {*_APPEALS.findall(lead)}.difference(*told, *(x.names for y in names for x in gatherer.standing(y, link)))
    for theorem in proved_in(block):
        found |= scopes.with_many_values(gatherer.hypotheses(theorem))
    if not any(scopes.is_value(x) and x.subjects & names for x in near):
        found |= {x for name in names for x in _with_values_elsewhere(gatherer, name, link)}
    if constants := {"C", "c"} & names - {name for x in near if scopes.is_value(x) for name in x.subjects}:
        wanted = _VARYING_CONSTANT if goal.sign == "==" else _ANY_CONSTANT
        found |= constants if any(wanted.search(getattr(x, "text", "")) for x in outline.blocks) else set()
    return tuple(sorted(found & names))


def _of_special_size(gatherer: Gatherer, block: Display, words: Sequence[str]) -> Iterator[str]:
    """As T is in "for T large enough", and after "if T < 4 there is nothing to prove"."""
    stating = (x.text for x in gatherer.outline.stating(block))
    qualifiers = (x.latex for statement in block.statements for x in statement.qualifiers)
    for text in (*words, *stating, *qualifiers):
        yield from (name for found in _EXTREME.findall(text) for name in found)
        for found in re.finditer(r"\$([^$]*)\$", text):
            if wording.dismisses(text[: found.start()], text[found.end() :]):
                yield from re.findall(r"[A-Za-z]+", found[1])


def _with_values_elsewhere(gatherer: Gatherer, name: str, link: Link) -> set[str]:
    """If other sections give it different values, the nearest need not be meant."""
    outline, standing = gatherer.outline, gatherer.standing(name, link)
    block = outline.blocks[link.block]
    own = {*block.within} | {y for x in proved_in(block) for each in outline.inside[x][:1] for y in each.within}
    is_own = any(scopes.is_value(x) and home(outline.blocks[x.block]) in own for x in standing)
    return set() if is_own else scopes.with_many_values(standing)
