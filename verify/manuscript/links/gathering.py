"""Which of the document's statements a link may rest on."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache

from verify.manuscript.document import Display, Environment, Link, Sentence
from verify.manuscript.links import facts, qualifiers, scopes, validity, wording
from verify.manuscript.links.claims import Block, Said, antecedents, said_in
from verify.manuscript.links.conventions import Conventions
from verify.manuscript.links.indices import under_described_indices
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.properties import meant_by, qualities
from verify.manuscript.links.provisos import narrowed, under_earlier_settings
from verify.manuscript.links.rows import Unreadable, row_of
from verify.manuscript.links.settings import supposed_clauses
from verify.manuscript.links.surroundings import Surroundings, chapter_of, home, proved_in
from verify.manuscript.links.terms import EVENT, is_index_letter, is_parameter, name_of
from verify.manuscript.links.usage import Usage
from verify.manuscript.prose import refs_in
from verify.maths.terms import Entry, Expression, Relation, Variable
from verify.maths.walking import children, negate, variables_of
from verify.syntax.items import names_in

MAX_BLOCKS_BACK = 60
MAX_THEOREMS_BACK = 4
BLOCKS_NEARBY = 3
_GENERAL = ("section", "definition", "assumption", "algorithm")


class Gatherer:
    def __init__(self, outline: Surroundings, chapter: Environment | None) -> None:
        self.outline, blocks = outline, outline.around(chapter)
        defining = (x for x in outline.blocks if any(each.kind == "definition" for each in x.within))
        self._visible = sorted({x.index for x in (*blocks, *defining)})
        self.usage = Usage(formula for block in blocks for formula in _formulas(block))
        self.usage.note(Conventions(blocks, outline.blocks))
        self.said, self.reliable = cache(self._said), cache(self._reliable)
        self.standing = lru_cache(maxsize=256)(self._standing_for)

    def _said(self, index: int) -> list[Said]:
        block = self.outline.blocks[index]
        return said_in(
            block, self.outline.sentence(index - 1, block), self.outline.sentence(index + 1, block), self.usage
        )

    def _reliable(self, block: Block) -> list[Said]:
        """Without what is only an aim, one of several alternatives, or denied."""
        text = wording.words(block.text if isinstance(block, Sentence) else "")
        if re.search(r"\$,? or \$|contradict|\$ (?:is|are) (?:false|impossible)|\$ (?:cannot|does not|fails)", text):
            return []
        found = self.said(block.index)
        found = [
            validity.particular(x, _witnesses(x.before), True) if wording.names_a_witness(x.before) else x
            for x in found
        ]
        found = [each for x in found for each in narrowed(x)]
        found = [x for x in found if validity.is_asserted(x, block) and not self._is_one_branch(x, block)]
        if found and self._is_an_alternative(block):
            found = [validity.supposing(x, f"{x.premises[0].text} holds here") for x in found if x.premises]
        algorithm = next((x for x in block.within if x.kind == "algorithm"), None)
        return [scopes.as_executed(x, self.outline.inside[algorithm]) for x in found] if algorithm else found

    def _is_an_alternative(self, block: Block) -> bool:
        """As a formula by itself is, in a list after "one of the following holds"."""
        for each in (block, *self._just_before(block)[::-1]):
            if isinstance(each, Sentence) and re.search(r"[a-z]{3}", wording.words(each.text)):
                return each is not block and bool(wording.ALTERNATIVES.search(each.text))
        return False

    def _is_one_branch(self, said: Said, block: Block) -> bool:
        """Does its algorithm give the same quantity another value elsewhere?"""
        algorithm = next((x for x in block.within if x.kind == "algorithm"), None)
        if not algorithm or not said.links or said.fact.kind not in ("definition", "equation"):
            return False
        lines = (link for each in self.outline.inside[algorithm] for link in _links(each))
        own = "".join(said.links[0].left.latex.split())
        return len({x.right.latex for x in lines if "".join(x.left.latex.split()) == own and _assigns(x)}) > 1

    def local(self, link: Link) -> list[Said]:
        """From its own proof or passage, the nearest first. What is derived in one case stays in that case."""
        block, outline = self.outline.blocks[link.block], self.outline
        around = outline.inside[home(block)] if home(block) else outline.blocks
        earlier = [x for x in around if x.index < block.index and _is_beside(x, block)]
        kept: list[Said] = []
        case: list[Said] | None = None
        paragraph, lasting, supposition, inducting = -1, False, "", False
        for each in earlier if any(x.kind == "proof" for x in block.within) else earlier[-MAX_BLOCKS_BACK:]:
            if isinstance(each, Sentence):
                text = wording.words(each.text)
                ended = each.paragraph != paragraph and not lasting
                if ended and case and not wording.OTHER_CASE.search(text):
                    kept += (validity.supposing(x, supposition) for x in case if any(y.link for y in x.premises))
                if ended or wording.CASES_END.search(text) or wording.OTHER_CASE.search(text):
                    case = None
                if case is None and wording.SUPPOSING.search(text):
                    case, lasting = [], bool(re.search(r"(?i)\b(?:case|suppose|assume)\b", text))
                    supposition = re.split(r",? then\b|\.$", each.text)[0]
                paragraph = each.paragraph
            kept += self._defined_by_reference(each)
            found = [x for x in self.reliable(each) if each.index == block.index - 1 or not validity.is_trial_value(x)]
            # What is said of t in an induction is not known of t + 1.
            is_induction = isinstance(each, Sentence) and bool(wording.INDUCTION.search(each.text))
            inducting |= is_induction
            found = [validity.particular(x, None, is_induction) for x in found] if inducting else found
            if outline.reason_for(each) is block:
                found = [x for x in found if x.fact.kind == "definition"]
            if isinstance(each, Sentence) and wording.CHANCE.search(wording.words(each.text)):
                found = [
                    x
                    for x in found
                    if x.fact.kind == "definition" or not wording.CHANCE.search(wording.words(x.before))
                ]
            if isinstance(each, Sentence) and wording.PROVISO.search(each.text) and not wording.SUPPOSING.search(text):
                found = [x for x in found if x.fact.kind == "definition" and validity.introduces(x)]
            if case is None:
                kept += found
            else:
                kept += [x for x in found if x.fact.kind == "definition" and validity.introduces(x)]
                case += [
                    validity.particular(x) if wording.SUPPOSING.search(wording.words(x.before)) else x for x in found
                ]
                case += self._supposed_by_reference(each)
                if isinstance(each, Sentence) and re.search(r"\bso by induction\b|contradiction\.$", each.text):
                    case = None
        own = [x for x in self.said(block.index) if link not in x.links and _is_aside(x, link, block)]
        own += map(validity.particular, antecedents(link, block, self.usage))
        later = [x for each in outline.explanations(block) for x in self.reliable(each) if not validity.is_derived(x)]
        later = [validity.particular(x, None, True) if "induct" in x.before.lower() else x for x in later]
        later += self.reliable(reason) if (reason := outline.reason_for(block)) else ()
        sentences = [x for x in earlier if isinstance(x, Sentence)]
        found = [*own, *later, *sorted(dict.fromkeys([*kept, *(case or ())]), key=lambda x: -x.block)]
        found = scopes.until_brought_in_again(found, sentences)
        return [*under_earlier_settings(under_described_indices(found, sentences, outline.stating(block)), sentences)]

    def _supposed_by_reference(self, block: Block) -> Iterator[Said]:
        """As in "assume that (3) is false"."""
        found = wording.OF_A_REFERENCE.search(block.text) if isinstance(block, Sentence) else None
        for target in map(self.outline.document.labelled.get, refs_in(found["refs"]) if found else ()):
            if found and isinstance(target, Display):
                stated = [replace(x, block=block.index, before="") for x in self.said(target.index)]
                if not found["denied"]:
                    yield from stated
                elif len(stated) == 1 and not (stated[0].fact.provided or target.statements[0].qualifiers):
                    terms = (x for x in [stated[0].fact.term] if isinstance(x, Relation))
                    is_general = re.search(
                        r"\b(?:all|any|every|each)\b", wording.last_clause(self.outline.lead(target))
                    )
                    yield from (replace(stated[0], fact=Fact(negate(x))) for x in terms if not is_general)

    def _defined_by_reference(self, block: Block) -> Iterator[Said]:
        """As in "take $x$ as in Lemma 2"."""
        for latex, label in wording.AS_IN.findall(block.text) if isinstance(block, Sentence) else ():
            target = self.outline.document.labelled.get(label)
            blocks = [target] if isinstance(target, Display) else self.outline.inside[target] if target else ()
            values = [x for each in blocks for x in self.reliable(each) if scopes.is_value(x) and x.links]
            if len(own := [x for x in values if x.links[0].left.latex.strip() == latex.strip()]) == 1:
                yield replace(own[0], block=block.index, before="", after="")

    def _just_before(self, block: Block) -> list[Block]:
        nearby = self.outline.blocks[max(block.index - BLOCKS_NEARBY, 0) : block.index]
        return [x for x in nearby if home(x) is home(block)]

    def is_in_an_unread_case(self, link: Link) -> bool:
        """One that is told in words alone."""
        before = [x for x in self._just_before(self.outline.blocks[link.block]) if isinstance(x, Sentence)]
        return any(wording.IN_A_CASE.search(x.text) for x in before) and not any(map(_links, before))

    def passed_over(self, link: Link, taken: Collection[Link]) -> set[str]:
        """The names in the comparisons around it that are not `taken`, and in its theorem's that are unreadable."""
        block, outline = self.outline.blocks[link.block], self.outline
        stating = outline.stating(block)
        nearby = (*self._just_before(block), *outline.explanations(block), *stating)
        aims = (x for each in nearby for x in self.said(each.index) if each in stating or wording.announces(x.before))
        known = {*taken, *(each for x in aims for each in x.links)}
        found: set[str] = set()
        for each in (x for other in nearby for x in _links(other) if x not in known and x.sign in facts.SIGNS):
            if (
                each.right.latex == "0"
                and each.sign in (">", r"\ge")
                and re.fullmatch(r"\\?[A-Za-z]+", each.left.latex)
            ):
                continue  # such a sign is guessed anyway
            with suppress(Unreadable):
                # An equation is about its left side.
                sides = (each.left,) if facts.SIGNS[each.sign] == "==" else (each.left, each.right)
                found |= {x.value for side in sides for x in names_in(row_of(side.latex))}
        return found

    def hypotheses(self, theorem: Environment) -> list[Said]:
        return [x for x, concludes in self._statement(theorem) if not concludes][::-1]

    def conclusions(self, theorem: Environment) -> list[Said]:
        """None of a conjecture, or of a list of equivalent or alternative statements."""
        words = " ".join(x.text for x in self.outline.inside[theorem] if isinstance(x, Sentence))
        if re.search(r"(?i)^conjecture|are equivalent|one of the following", f"{theorem.name} {words}"):
            return []
        found = (x for x, concludes in self._statement(theorem) if concludes)
        return [replace(x, theorem=theorem, adapted=self._of_other_cases(theorem, x)) for x in found]

    def _of_other_cases(self, theorem: Environment, conclusion: Said) -> tuple[Said, ...]:
        """The hypotheses of its other sentences "If ..., then ...", unless this one adds to them."""
        sentences = (x for x in self.outline.inside[theorem] if isinstance(x, Sentence))
        cases = {x.index: x.text for x in sentences if re.match(r"(?:\W*\w+\W+)?[Ii]f\b.*\bthen\b", x.text)}
        own = max((x for x in cases if x <= conclusion.block), default=None)
        adds = own is None or re.search(r"(?i)moreover|addition|further|also|particular", cases[own])
        others = {x for x in cases if x > conclusion.block or (x != own and not adds)}
        return tuple(x for x in self.hypotheses(theorem) if x.block in others)

    def own_letters(self, theorem: Environment) -> set[str]:
        """Those that it brings in as any point or number, with "let" or "for", and those that it defines by them."""
        sentences = [x for x in self.outline.inside[theorem] if isinstance(x, Sentence)]
        brought = (y for x in sentences for y in x.maths if wording.brings_in(x.text[: y.start], x.text[y.end :]))
        limits = (qualifiers.limits(x.maths.latex, self.usage) for x in brought)
        found = {name for each in limits if each for name in each[0]}
        defining = (x.fact.term for x in self.hypotheses(theorem) if x.fact.kind == "definition")
        return found | {name_of(children(x)[0]) for x in defining if found & {*variables_of(x)}}

    def suppositions(self, environment: Environment) -> list[str]:
        """What it supposes in words: qualities such as "convex", and clauses with no relation that was read."""
        found: list[str] = []
        for sentence in (x for x in self.outline.inside[environment] if isinstance(x, Sentence)):
            named = [x for x in qualities(sentence) if wording.supposes(sentence.text[: x.start], True, False)]
            unread = [x for x in named if not meant_by(x, sentence.text, self.usage) and x.word != "a distribution"]
            read = [*(x.start for x in named), *(len(x.before) for x in self.said(sentence.index))]
            found += (x[1] for x in supposed_clauses(sentence.text) if not any(x.start() <= y < x.end() for y in read))
            found += map(str, unread)
        return found

    def qualities_before(self, link: Link) -> set[str]:
        """Those that its setting gives, outside other theorems and proofs."""
        block = self.outline.blocks[link.block]
        return {text for x, text in self._qualities if x.index < block.index and _is_beside(x, block)}

    @cached_property
    def _qualities(self) -> list[tuple[Sentence, str]]:
        sentences = (x for index in self._visible if isinstance(x := self.outline.blocks[index], Sentence))
        named = ((x, quality) for x in sentences for quality in qualities(x) if quality.subject)
        return [(x, str(quality)) for x, quality in named if not wording.doubts(x.text[: quality.start])]

    def _statement(self, theorem: Environment) -> Iterator[tuple[Said, bool]]:
        """With whether each part is concluded. In doubt it is."""
        for block in self.outline.inside[theorem]:
            for said in self.reliable(block) if home(block) is theorem else ():
                is_plain = said.fact.is_about_one or not said.links
                is_named = len(said.links) == 1 and said.links[0].sign == ":="
                is_named |= said.fact.kind == "definition" and wording.is_apposition(said.before, said.after)
                yield said, not (is_named or wording.supposes(said.before, is_plain, isinstance(block, Display)))

    def cited(self, labels: Sequence[str], link: Link) -> list[Said]:
        block, found = self.outline.blocks[link.block], list[Said]()
        own = {*proved_in(block), home(block)}
        for target in filter(None, map(self.outline.document.labelled.get, labels)):
            if isinstance(target, Display):
                theorem = next((x for x in target.within if x.kind == "theorem"), None)
                if theorem not in own or theorem is None:
                    source = theorem or next((x for x in proved_in(target) if x not in own), None)
                    stated = self.reliable(target) if target.index < block.index or theorem else ()
                    found += (replace(x, theorem=source) for x in stated)
                    found += self._notation(theorem) if theorem else ()
            elif target.kind == "theorem" and target not in own:
                found += [*self.conclusions(target), *self._notation(target)]
            elif target.kind in _GENERAL[1:]:
                stated = [x for each in self.outline.inside[target] for x in self.reliable(each)]
                stated = [x for x in stated if not re.search(r"(?i)\b(?:if|while|until) $", x.before)]
                applies = f"{target.heading} applies" if target.kind == "definition" else ""
                found += (validity.supposing(x, applies) if applies and " if" in x.before else x for x in stated)
        return found

    def _notation(self, theorem: Environment) -> list[Said]:
        """The families, functions and events that it defines, in whose terms it concludes."""
        defining = (x for x in self.hypotheses(theorem) if x.fact.kind == "definition")
        defining = (x for x in defining if x.fact.generic or name_of(children(x.fact.term)[0]).startswith(EVENT))
        return [x for x in defining if validity.introduces(x) and not is_parameter(children(x.fact.term)[0])]

    def earlier_results(self, link: Link) -> list[Said]:
        """The conclusions of the last few theorems before its own. A proof often uses them without saying so."""
        block = self.outline.blocks[link.block]
        own = [x for x in proved_in(block) if self.outline.inside[x]]
        start = self.outline.inside[own[0]][0].index if own else block.index
        ended = (
            x
            for x in self._theorems
            if x not in own and start - validity.FAR < self.outline.inside[x][-1].index < start
        )
        found = (said for x in [*ended][: -MAX_THEOREMS_BACK - 1 : -1] for said in self.conclusions(x))
        return list(map(validity.borrowed, found))

    @cached_property
    def _theorems(self) -> list[Environment]:
        return [x for x in self.outline.document.environments if x.kind == "theorem" and self.outline.inside[x]]

    @cached_property
    def _standing(self) -> dict[str, list[Said]]:
        """Definitions and assumptions that last, under the names that they are about."""
        found = defaultdict(list)
        for block in (self.outline.blocks[index] for index in self._visible):
            kinds = {x.kind for x in block.within} | {"proof" for x in block.within if x.proves}
            for said in self.reliable(block):
                if kinds <= {*_GENERAL} and validity.lasts(said, kinds):
                    pass
                elif (
                    (
                        said.fact.kind == "definition"
                        and said.fact.generic
                        and validity.introduces(said)
                        and "remark" not in kinds
                    )
                    or ("proof" not in kinds and validity.limits_a_parameter(said))
                    or validity.gives_a_value(said, block)
                    or (kinds <= {*_GENERAL} and validity.is_an_update(said))
                ):
                    said = validity.borrowed(said)
                else:
                    continue
                for name in said.subjects:
                    found[name].append(said)
        return found

    def _standing_for(self, name: str, link: Link) -> list[Said]:
        """Those before its theorem, or in the section of its proof, the nearest first."""
        block = self.outline.blocks[link.block]
        theorems = [self.outline.inside[x] for x in proved_in(block) if self.outline.inside[x]]
        end = theorems[0][-1].index if theorems else block.index
        section = next((x for x in block.within if x.kind == "section" and x is not chapter_of(block)), None)
        start = self.outline.inside[section][0].index if section else 0
        found = [
            x for x in self._standing.get(name, ()) if x.block < min(end, block.index) or start <= x.block < block.index
        ]
        found = [
            x
            for x in found
            if min(abs(block.index - x.block), abs(end - x.block)) <= validity.reach(x, self.outline.blocks[x.block])
        ]
        # The A of a function A(eta) is not that of the arms A(t).
        indexed = {len(children(y)) for x in found if x.fact.kind == "range" for y in _families(x, is_index_letter)}
        found = [x for x in found if not any(len(children(y)) in indexed for y in _families(x, _is_greek))]
        in_force = {scopes.still_in_force(x, block, self.outline): x for x in found}
        return sorted(in_force, key=lambda x: (x.fact.borrowed, x is not in_force[x], -x.block))


def _families(said: Said, is_wanted: Callable[[str], bool]) -> list[Expression]:
    """Its subject, if that is an entry at all values of such a letter."""
    subject = children(said.fact.term)[0]
    return [subject] * (isinstance(subject, Entry) and any(map(is_wanted, said.fact.generic)))


def _is_greek(name: str) -> bool:
    return is_parameter(Variable(name)) and not is_index_letter(name) and len(name) > 1


def _formulas(block: Block) -> Iterator[str]:
    if isinstance(block, Display):
        yield from (side.latex for link in block.links for side in (link.left, link.right))
        yield from (
            f"{x.left.latex} {x.sign} {x.right.latex}"
            for x in block.links
            if x.sign.startswith(("\\in", "\\succ", "\\prec"))
        )
    else:
        yield from (inline.maths.latex for inline in block.maths)


def _links(block: Block) -> Sequence[Link]:
    if isinstance(block, Display):
        return block.links
    return [link for inline in block.maths for statement in inline.statements for link in statement.links]


def _witnesses(before: str) -> set[str]:
    return set(re.findall(r"(?:exists?|and|an?(?: \w+)+) \$\\?([A-Za-z]+)", before))


def _assigns(link: Link) -> bool:
    return link.sign in ("=", ":=", r"\leftarrow", r"\gets", r"\sim") or "arg" in link.right.latex


def _is_beside(earlier: Block, block: Block) -> bool:
    """Is it in no proof, theorem or remark that has ended?"""
    return all(x in block.within for x in earlier.within if x.kind in ("proof", "theorem", "remark"))


def _is_aside(said: Said, link: Link, block: Block) -> bool:
    """Is it a definition in the link's display, or a statement before it there?"""
    assert isinstance(block, Display)
    number = {each: n for n, statement in enumerate(block.statements) for each in statement.links}
    if not said.links:
        return True
    if said.links[0].sign in (":=", "=:") and len(said.links) == 1:
        return True
    own, other = number[link], number[said.links[0]]
    return other < own or (
        other > own and bool(re.search("where|with|since|because", block.statements[other].connective))
    )
