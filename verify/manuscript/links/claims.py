"""The facts in one sentence or display, each with its places."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from verify.claims.errors import BadInput
from verify.manuscript.document import Display, Environment, Inline, Link, Sentence, Statement
from verify.manuscript.links import facts, qualifiers, wording
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.properties import comparisons, meant_by, qualities, two_valued
from verify.manuscript.links.reading import LABEL
from verify.manuscript.links.rows import row_of
from verify.manuscript.links.terms import NORM_TOPIC, SIZES, is_index_letter, names_in, topics
from verify.manuscript.links.transcribing import transcribed
from verify.manuscript.links.usage import Usage
from verify.manuscript.outcomes import Premise
from verify.maths.terms import ZERO, Expression, Relation, Sign
from verify.maths.walking import children, joined, variables_of
from verify.support.terms import all_names
from verify.syntax.arithmetic import apply

Block = Sentence | Display
Limits = tuple[list[str], list[Expression]]
_NONE: Limits = [], []
_EVERY = re.compile(r"(?:\b(?:all|any|every|each)|\b[Ff]or (?:all|any|every|each)(?: [a-z-]+){1,2}) $")
_EVERY_WITH = re.compile(r"(?i)\b(?:all|any|every|each) [a-z]+ (?:with|such that) $")
_RANGE, _MEMBER = re.compile(r"[<>=]|\\(?:[lgn]e|(?:not)?in\b|equiv|[lc]?dots)"), re.compile(r"^\S+ ?(?:\\in\b|$)")
_BEFORE_RANGE, _AFTER_FORMULA = re.compile(r"(?i)\bfor $"), re.compile(r"(?:\$,? \(?|\$, where |^where )$")
_INDEX_RANGE = re.compile(r"(?:\S+ ?(?:<|\\leq?) ?)?[ijkst] ?(?:[<>]|\\(?:[lgn]eq?|(?:not)?in)\b|=.*dots)")
_GOES_ON = re.compile(r"(?:This|The \w+) (?:holds|is (?:true|valid)) |where ")
_NAMES_AN_EVENT = re.compile(
    r"(?:\$([^$]+)\$ )?\b(?:be|denotes?|is|define) the (?:\w+ )?event (?:that|where|[io]n which),? $"
)
_ENDS_AN_EVENT = re.compile(r"\s*(?:holds )?(?:for (?:all|every|each) \$([^$]+)\$)?\.?")
_OTHER_ORDER = re.compile(r"(?:\\(?:text|math)[a-z]*|\\rm|[{} ])*(?:\?|st|i?cx|lr|[dDpP])[{} ]*")
"""At a sign, these ask a question or compare laws."""
_NOTE = re.compile(
    r"(?:(?P<names>=:|:=|\\triangleq|\\eqqcolon|\\coloneqq)|(?P<sign>[=<>]|\\(?:[lg]eq?|in)(?![a-z])))(?P<rest>.+)"
    rf"|(?P<label>{LABEL.pattern}|[A-Z](?:_\w|_\{{\w+\}})?)"
)


@dataclass(frozen=True, eq=False)
class Said:
    fact: Fact
    premises: tuple[Premise, ...]
    block: int = -1
    before: str = ""
    """The words that lead to it."""
    links: tuple[Link, ...] = ()
    theorem: Environment | None = None
    """Another theorem, under whose hypotheses it holds."""
    adapted: tuple["Said", ...] = ()
    """Those of them that are not asked for: it asks for them itself in other letters, or they are of another case."""
    after: str = ""
    """The rest of its sentence."""

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.fact.term) - {*self.fact.generic}

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The names that make it worth a look."""
        fact = self.fact
        names = names_in(children(fact.term)[0]) - {*fact.generic} if fact.is_about_one else self.names
        return names or (topics(fact.term) & {NORM_TOPIC}) or frozenset(variables_of(fact.term))


def said_in(block: Block, before: Sentence | None, after: Sentence | None, usage: Usage) -> list[Said]:
    """`before` and `after` are the sentences on each side of a display."""
    around = block.within[-1] if block.within else None
    origin = (
        ""
        if not around
        else f"{around.name} {around.number}"
        if around.kind == "section" and around.number
        else around.heading
    )
    if isinstance(block, Display):
        lead, generic = before.text if before else "", _NONE
        rest = after.text if after and after.text[:1].islower() else ""
        if _NAMES_AN_EVENT.search(f"{lead} "):
            ranges = [x.latex for each in block.statements for x in each.qualifiers]
            return _named_event(f"{lead} ", block.statements, ranges, rest, origin, usage)
        if after and wording.FOR_ALL.match(after.text[: after.text.find("$")]):
            generic = _quantified(after, usage)
        elif before and not before.text.endswith("."):
            generic = _quantified(before, usage)
        if generic == _NONE and after and _GOES_ON.match(after.text):
            generic = _quantified(after, usage, first_only=True)
        return [
            Said(
                fact,
                tuple(_premise(x, f"equation ({x.number})" if x.number else origin, True) for x in links),
                block.index,
                lead,
                links,
                after=" ".join([*links[-1].comments, rest]),
            )
            for statement in _asserted(block.statements)
            for fact, links in _in_statement(statement, generic, usage)
        ] + list(_under_braces(block, origin, usage))
    found, generic = [], _quantified(block, usage)
    for inline in block.maths:
        lead = block.text[: inline.start]
        if _NAMES_AN_EVENT.search(lead):
            found += _named_event(lead, inline.statements, [], block.text[inline.end :], origin, usage)
            continue
        quantifies = bool(wording.FOR_ALL.search(lead))
        for statement in _asserted(inline.statements):
            for fact, links in _in_statement(statement, _NONE if quantifies else generic, usage):
                premises = tuple(_premise(x, origin, False) for x in links)
                found.append(Said(fact, premises, block.index, lead, links, after=block.text[inline.end :]))
        for fact, links in _implication(inline.statements, usage):
            premises = (Premise(inline.maths.latex.strip(), links[0].place, origin),)
            each = _limited(fact, *generic)
            found += (Said(x, premises, block.index, lead, links, after=block.text[inline.end :]) for x in each)
    for subject, sign, bound in comparisons(block):
        text, lead = f"{subject.maths.latex} {sign} {bound.maths.latex}", block.text[: subject.start]
        premise = Premise(text, subject.maths.place_at(0) or block.place, origin)
        stated = facts.stated(subject.maths.latex, sign, bound.maths.latex, usage)
        found += (Said(replace(x, borrowed=True), (premise,), block.index, lead) for x in stated)
    for quality in (*qualities(block), *two_valued(block)):
        if quality.subject:
            premise = Premise(str(quality).replace("$", ""), quality.subject.maths.place_at(0) or block.place, origin)
            lead = block.text[: quality.subject.start]
            found += [Said(fact, (premise,), block.index, lead) for fact in meant_by(quality, block.text, usage)]
    return found


def _named_event(
    lead: str, statements: Sequence[Statement], ranges: Sequence[str], rest: str, origin: str, usage: Usage
) -> list[Said]:
    """As in "let G be the event that X <= 1 for all t". Nothing, if it goes on in other words."""
    naming, ending = _NAMES_AN_EVENT.search(lead), _ENDS_AN_EVENT.fullmatch(rest)
    if not (naming and naming[1] and ending and len(statements) == 1 and len(statements[0].links) == 1):
        return []
    link, each = statements[0].links[0], [*ranges, *(rf"\forall {x}" for x in ending.groups() if x)]
    event = rf"\{{ {''.join(f'{x} : ' for x in each)}{link.latex} \}}"
    premise = Premise(f"{naming[1]} = {event}", link.place, origin)
    return [Said(x, (premise,), link.block, "Let ", (link,)) for x in facts.stated(naming[1], "=", event, usage)]


def _under_braces(block: Display, origin: str, usage: Usage) -> Iterator[Said]:
    """A note under a brace bounds its term, or names it."""
    written = block.latex.replace(" ", "").replace(r"\limits", "")
    for brace in dict.fromkeys(brace for link in block.links for brace in link.braces):
        if found := _NOTE.fullmatch(brace.note.latex.strip()):
            term, rest = brace.term.latex, found["label"] or found["rest"]
            sign = "=:" if found["label"] or found["names"] else facts.SPELLINGS.get(found["sign"], found["sign"])
            premise = Premise(f"{term.strip()} {sign} {rest.strip()}", brace.note.place_at(0), origin)
            for fact in facts.stated(term, sign, rest, usage):
                # It is meant for each term of a sum around it.
                summed = [x for x in variables_of(fact.term) if is_index_letter(x) and f"\\sum_{{{x}=" in written]
                yield Said(qualifiers.limited(fact, summed, ()), (premise,), block.index)


def antecedents(link: Link, block: Block, usage: Usage) -> Iterator[Said]:
    r"""What its display says that it follows from, as in `a <= b \implies c <= d`."""
    statements = block.statements if isinstance(block, Display) else ()
    own = next(number for number, each in enumerate(statements) if link in each.links)
    while own and statements[own].connective in (r"\implies", r"\iff", "and"):
        own -= 1
        for fact, links in _in_statement(statements[own], _NONE, usage):
            yield Said(fact, tuple(_premise(x, "the display", True) for x in links), block.index, links=links)


def _implication(statements: Sequence[Statement], usage: Usage) -> Iterator[tuple[Fact, tuple[Link, ...]]]:
    """As a bound between the indicators of its two sides."""
    if [x.connective for x in statements] == ["", r"\implies"] and not any(x.qualifiers for x in statements):
        sides = [[facts.stated(x.left.latex, x.sign, x.right.latex, usage) for x in y.links] for y in statements]
        if all(sides) and all(
            len(x) == 1 and isinstance(x[0].term, Relation) and x[0].kind != "order" for y in sides for x in y
        ):
            one, other = (apply("ind", joined("and", [x[0].term for x in each])) for each in sides)
            yield facts.general(Relation(one, "<=", other)), (*statements[0].links, *statements[1].links)


def _asserted(statements: Sequence[Statement]) -> Sequence[Statement]:
    """Neither side of an implication or an alternative is."""
    is_joined = any(re.search(r"impl|iff|arrow|\bor\b|\bif\b|lor|vee", each.connective) for each in statements)
    return () if is_joined else statements


def _premise(link: Link, origin: str, displayed: bool) -> Premise:
    text = f"{link.left.latex.strip()} {link.sign} {link.right.latex.strip()}"
    return Premise(text, link.place, origin, link.id if displayed else "")


def _quantified(sentence: Sentence, usage: Usage, first_only: bool = False) -> Limits:
    """The names after "for all", and their ranges. After a bare "for", only a range of an index counts."""
    ranges: list[Inline] = []
    for inline in sentence.maths[: 1 if first_only else None]:
        lead, latex = sentence.text[: inline.start], inline.maths.latex
        is_next = ranges and sentence.text[ranges[-1].end : inline.start] == " and "
        goes_on = is_next and _MEMBER.search(latex)
        is_range = (is_next or _BEFORE_RANGE.search(lead)) and _RANGE.search(latex)
        is_range = is_range or (_AFTER_FORMULA.search(lead) and _INDEX_RANGE.match(latex))
        names = _limits(latex, usage)[0] if is_range else ()
        goes_on = goes_on or _EVERY_WITH.search(wording.words(lead))
        if goes_on or _EVERY.search(lead) or any(map(is_index_letter, names)):
            ranges.append(inline)
    limits = [_limits(inline.maths.latex, usage) for inline in ranges]
    return [name for each in limits for name in each[0]], [x for each in limits for x in each[1]]


def _limits(latex: str, usage: Usage) -> Limits:
    """A range that cannot be read still limits its index."""
    if found := qualifiers.limits(latex, usage):
        return found
    with suppress(BadInput):
        if (row := row_of(latex)) and is_index_letter(row[0].value):
            return [row[0].value], [Relation(transcribed(row, ()), ">", ZERO)]
    return _NONE


def _in_statement(statement: Statement, quantified: Limits, usage: Usage) -> Iterator[tuple[Fact, tuple[Link, ...]]]:
    limits = [qualifiers.limits(each.latex, usage) for each in statement.qualifiers]
    if None in limits:
        return
    limits.append(quantified)
    generic = [name for each in limits if each for name in each[0]]
    provided = [x for each in limits if each for x in each[1]]
    # A definition stays one where its sentence says which values it is for.
    domain = [x for x in quantified[1] if not any(map(is_index_letter, variables_of(x)))]
    if any(_OTHER_ORDER.fullmatch(x.annotation) for x in statement.links):
        return
    found = [facts.stated(x.left.latex, x.sign, x.right.latex, usage) for x in statement.links]
    for link, each in zip(statement.links, found, strict=True):
        steps = (replace(x, kind="step") if x.kind == "relation" and len(found) > 2 else x for x in each)
        for fact in (_at_one_point(x, generic) if link.sign == "=" else x for x in steps):
            asked = [x for x in provided if fact.kind != "definition" or x not in domain]
            yield from ((x, (link,)) for x in _limited(fact, generic, asked))
    if len(found) > 1 and (whole := _from_end_to_end(statement.links, usage)):
        yield from ((x, statement.links) for fact in whole for x in _limited(fact, generic, provided))


def _at_one_point(fact: Fact, generic: Sequence[str]) -> Fact:
    """Unless it is said for all x, f(x) = 0 is about one x, and no definition of f."""
    if fact.kind != "definition":
        return fact
    shown = {*all_names(children(fact.term)[1]), *generic}
    names = tuple(x for x in fact.generic if is_index_letter(x) or x in SIZES or x in shown)
    return fact if names == fact.generic else replace(fact, generic=names, kind="equation")


def _limited(fact: Fact, generic: Sequence[str], provided: Sequence[Expression]) -> list[Fact]:
    """What holds for all x holds for the x of the steps that follow, too."""
    everywhere = qualifiers.limited(fact, generic, provided)
    letters = [x for x in generic if is_index_letter(x)]
    is_renamed = everywhere.term != fact.term and not everywhere.within
    return [everywhere, *[qualifiers.limited(fact, letters, provided)] * is_renamed]


def _from_end_to_end(links: Sequence[Link], usage: Usage) -> list[Fact]:
    signs = {facts.SIGNS.get(link.sign) for link in links} - {"=="}
    is_chain = all(a.right.latex == b.left.latex for a, b in pairwise(links))
    directions: tuple[tuple[set[Sign], str], ...] = (
        (set(), "="),
        ({"<="}, r"\le"),
        ({">="}, r"\ge"),
        ({"<=", "<"}, "<"),
        ({">=", ">"}, ">"),
    )
    sign = next((sign for allowed, sign in directions if signs <= allowed), None)
    found = facts.stated(links[0].left.latex, sign, links[-1].right.latex, usage) if sign and is_chain else []
    return [x for x in found if isinstance(x.term, Relation) and names_in(x.term)]
