"""From a link in its document to a problem that stands alone."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.checker.proofs.limits import TooLarge
from verify.claims.errors import BadInput
from verify.manuscript.answers import applies
from verify.manuscript.document import Display, Document, Environment, Link, Sentence, Statement
from verify.manuscript.links import citing, facts, qualifiers, scopes, wording
from verify.manuscript.links.answered import answered, symbol_name
from verify.manuscript.links.appeals import appealed_to
from verify.manuscript.links.claims import Said
from verify.manuscript.links.departures import under_conventions
from verify.manuscript.links.gathering import Gatherer
from verify.manuscript.links.good_events import events_in, held_on
from verify.manuscript.links.indices import under_fixed_indices
from verify.manuscript.links.matrices import LOEWNER, quadratic_form
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.provisos import under_own_setting
from verify.manuscript.links.randomness import fixed_beforehand
from verify.manuscript.links.reading import read_row, read_side
from verify.manuscript.links.rows import Unreadable, raised_row
from verify.manuscript.links.settings import settings
from verify.manuscript.links.surroundings import Surroundings, chapter_of, home, proved_in
from verify.manuscript.links.terms import (
    NORM_TOPIC,
    ORDER,
    SIZES,
    index_letters,
    is_indefinite,
    is_index_letter,
    is_measured,
    is_parameter,
    is_unknown,
    name_of,
    names_in,
    opaque,
    shown,
    text_of,
    topics,
    unknowns,
)
from verify.manuscript.links.unread import is_loose, unread_names
from verify.manuscript.links.usage import norm_labels
from verify.manuscript.links.validity import introduces, supposing
from verify.manuscript.outcomes import Answers, Outcome, Posed, Premise
from verify.maths.terms import ONE, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, head_of, parts, variables_of
from verify.syntax.items import spelling

MAX_FACTS = 60
_ROUNDS = 4
_ON_AN_EVENT = re.compile(
    r"(?:^|, )(?:[Oo]n|[Cc]ondition\w+ on|Given that) \$|^If \$[A-Z][^$]*\$|\bevent\b"
    r"|\bon \$\\mathcal\W*[EG]|\$\\mathcal[^$=]*\$ (?:holds|occurs|happens)"
    r"|(?:\b[Uu]nder|\$ on) \$(?:\\math\w+\W*)?[A-Z][^$=]*\$|\b(?:[Ww]hen\w*|[Ii]f) \$[^$]*\$ (?:holds|occurs|happens)"
)
_STATED = {"theorem": "a theorem's statement", "definition": "a definition", "assumption": "an assumption"}
_STATED |= {"algorithm": "a line of an algorithm"}


def pose(
    document: Document, links: Iterable[Link], answers: Answers, distrusted: Collection[str] = frozenset()
) -> Iterator[Posed]:
    """No link in `distrusted` is a premise. Raises `BadInput` if an answer cannot be read."""
    gatherer = cache(partial(Gatherer, Surroundings(document)))
    for link in links:
        block = document.blocks[link.block]
        assert isinstance(block, Display)
        yield _Poser(gatherer(chapter_of(block)), link, block, answers, distrusted).posed()


class _Poser:
    def __init__(
        self, gatherer: Gatherer, link: Link, block: Display, answers: Answers, distrusted: Collection[str]
    ) -> None:
        self.gatherer, self.link, self.block, self.distrusted = gatherer, link, block, distrusted
        self.outline, document = gatherer.outline, gatherer.outline.document
        self.hypotheses = [x.holds for x in answers.hypothesis if applies(x.within, document, link)]
        self.symbols = [(symbol_name(x.name), x.kind) for x in answers.symbol if applies(x.within, document, link)]
        self.usage = gatherer.usage.told(self.symbols)
        self.statement: Statement = next(x for x in block.statements if link in x.links)
        self.lead = self.outline.lead(block)

    def posed(self) -> Posed:
        link, sides, fault = self.link, [], None
        spellings: dict[Expression, str] = {}
        for side in (link.left, link.right):
            try:
                sides.append(read_side(side.latex, self.usage, spellings))
            except Unreadable as error:
                fault = fault or (str(error), side.place_at(error.offset) or link.place)
        sign = link.sign if fault else facts.compared(link.left.latex, link.sign, link.right.latex)
        if sign in LOEWNER[:2] and not fault:
            sides, sign = list(map(quadratic_form, sides)), r"\ge" if "succ" in sign else r"\le"
        if sign in (r"\lesssim", r"\gtrsim") and not fault:
            smaller, larger = sides[:: 1 if "less" in sign else -1]
            sides, sign = [smaller, opaque(ORDER, larger)], r"\le"
        if sign not in facts.SIGNS:
            fault = f"{link.sign} does not compare two numbers", link.place
        goal = None if fault else Relation(sides[0], facts.SIGNS[sign], sides[1])
        if reason := self._why_stated(goal):
            return Posed(link, Outcome("statement", shown(goal) if goal else "", reason=reason))
        if fault or goal is None:
            assert fault
            return Posed(link, Outcome("unread", reason=fault[0]), fault_at=fault[1])
        near = [x for x in self._near(goal) if not self._restates(x, goal)]
        near += self._abbreviated(goal, near)
        near += [] if _has_measure(goal) else [*self._on_events(near)]
        chosen = self._relevant(goal, near)
        chosen = list(map(self._under_a_measure, chosen)) if _has_measure(goal) else chosen
        chosen += self._conventions(goal, chosen)
        words, setting = self._words(), self._setting()
        chosen += appealed_to(goal, " ".join([link.latex, *words]), setting, chosen, self.usage)
        premises = list(dict.fromkeys(premise for said in chosen for premise in said.premises))
        unmet, current = cache(partial(self._unmet, near)), self._current_settings()
        found = tuple(
            replace(
                x.fact,
                premises=tuple(map(premises.index, x.premises)),
                unmet=(
                    *under_own_setting(x, current).fact.unmet,
                    *(unmet(x.theorem, x.adapted) if x.theorem else ()),
                ),
                near=x in near or x.fact.near,
                fixed=fixed_beforehand(f"{x.before}$ {x.after}"),
            )
            for x in chosen
        )
        cites = bool(wording.APPEAL.search(" ".join(words))) or any(
            re.search("impl|iff|arrow", x.connective) and not self.statement.connective for x in self.block.statements
        )
        orders, found = (tuple(x for x in found if (x.kind == "order") == wanted) for wanted in (True, False))
        problem = Problem(goal, found, tuple(self._ranges(goal)), tuple(self.symbols), cites, tuple(spellings.items()))
        ways = {facts.SIGNS.get(x.sign, "=")[0] for x in self.statement.links if x is not link} & {*"<>"}
        against_chain = goal.sign[0] in "<>" and ways == {*"<>"} - {goal.sign[0]}
        unread = unread_names(self.gatherer, link, goal, near, words)
        problem = replace(problem, orders=orders, unread=unread, against_chain=against_chain)
        problem = replace(problem, is_implied=self.statement.connective in (r"\implies", r"\iff"))
        if self.usage.has_dual_norm or self.usage.conventions.other_norms:
            labels = norm_labels([link.left.latex, link.right.latex, *(x.text for x in premises)])
            problem = replace(problem, any_norm=bool(labels & {"", "*"}), mixes_norms="2" in labels)
        stated = [x.fact.term for x in (*near, *self._choices())]
        problem = under_conventions(problem, self.usage.conventions, setting, stated)
        problem = replace(problem, may_be_misread=problem.may_be_misread or is_loose(link, self.lead))
        return Posed(link, problem, tuple(premises))

    def _why_stated(self, goal: Relation | None) -> str:
        link, block = self.link, self.block
        inner = next((x for x in reversed(block.within) if x.kind != "section" or x.proves), None)
        if inner and inner.kind in _STATED:
            return _STATED[inner.kind]
        if link.sign in (":=", "=:", r"\leftarrow", r"\gets"):
            return "a definition"
        first, clause = link is self.statement.links[0], wording.last_clause(self.lead)
        clause = "" if clause.endswith(".") else clause
        in_proof = bool(inner and (inner.kind == "proof" or inner.proves))
        if len(self.statement.links) == 1 and re.search(
            r"(?i)\b(?:assum\w+|suppose|such that|if|whenever|provided|satisfying|event|taking$)(?: that)?\W*$", clause
        ):
            return "an assumption"
        if len(self.statement.links) == 1 and wording.LISTS_EVENTS.search(clause) and not wording.defines(clause):
            return "an event or a condition"
        named = goal is None or (is_unknown(goal.left) and bool(name_of(goal.left)))
        if not (first and link.sign == "=" and named):
            return ""
        if re.search("where|with", self.statement.connective):
            return "a definition"
        if wording.defines(clause):
            return "a definition"
        if in_proof or goal is None:
            return ""
        subject, earlier = _subject(facts.general(goal)), self.gatherer.standing(name_of(goal.left), link)
        known = any(x.fact.kind == "definition" and _subject(x.fact) == subject for x in earlier)
        return "" if known and wording.DERIVING.search(clause) else "a definition"

    def _words(self) -> list[str]:
        after = self.outline.explanations(self.block)
        return [self.link.annotation, *self.link.comments, self.lead, *(x.text for x in after)]

    def _abbreviated(self, goal: Relation, near: Sequence[Said]) -> list[Said]:
        """An undefined R_T may be the R_T^A(mu) that was defined, without the labels and arguments."""
        name = name_of(goal.left)
        if not isinstance(goal.left, Entry) or any(name in x.names for x in near if x.fact.kind != "range"):
            return []
        if any(x.fact.kind != "range" for x in self.gatherer.standing(name, self.link)):
            return []
        for said in (x for each in (name, f"{name}_up") for x in (*near, *self.gatherer.standing(each, self.link))):
            term = said.fact.term
            if isinstance(term, Relation) and term.sign == "==" and name_of(term.left) == f"{name}_up":
                _, indices, arguments = head_of(term.left)
                dropped = (*indices[len(goal.left.indices) :], *arguments)
                if indices[: len(goal.left.indices)] == goal.left.indices and not any(
                    map(is_index_letter, variables_of(*dropped))
                ):
                    unmet = (f"“{shown(goal.left)} stands for {shown(term.left)}”",)
                    fact = Fact(Relation(goal.left, "==", term.right), kind="equation", unmet=unmet)
                    return [Said(fact, said.premises, said.block)]
        return []

    def _on_events(self, near: Sequence[Said]) -> Iterator[Said]:
        for event in events_in(self.lead * (not self.lead.endswith(".")), self.usage):
            defining = (*near, *self.gatherer.standing(name_of(event), self.link))
            for said in [x for x in defining if any(held_on(event, x.fact))][:1]:
                for fact in held_on(event, said.fact):
                    yield Said(replace(fact, borrowed=said.fact.borrowed, unmet=said.fact.unmet), said.premises)

    def _setting(self) -> str:
        holders = (*proved_in(self.block), *(x for x in self.block.within if x.kind == "proof"))
        return " ".join(x.text for each in holders for x in self.outline.inside[each] if isinstance(x, Sentence))

    def _choices(self) -> Iterator[Said]:
        """As in "we play i = A[t]", which is no premise of later sentences but shows that i changes."""
        earlier = (x for x in self.outline.inside[home(self.block)] if proved_in(x) and x.index < self.block.index)
        return (y for x in earlier for y in self.gatherer.said(x.index) if wording.CHOOSES.search(y.before))

    def _current_settings(self) -> set[str]:
        """Those of its own sentence, and of its theorem unless that has cases."""
        own = next(filter(None, (settings(x.text) for x in self.outline.leads(self.block))), [])
        for theorem in proved_in(self.block):
            texts = (x.text for x in self.outline.inside[theorem] if isinstance(x, Sentence))
            cases = [found for x in texts if (found := settings(x))]
            own += cases[0] if len(cases) == 1 else ()
        return {x.lower() for x in own}

    def _adapted(self, cited: Sequence[Said], substitutions: Sequence[Said], goal: Relation) -> Iterator[Said]:
        for said in cited:
            hypotheses = self.gatherer.hypotheses(said.theorem) if said.theorem else []
            if found := citing.with_substitutions(said, hypotheses, substitutions):
                yield found
                continue
            yield said
            letters = self.gatherer.own_letters(said.theorem) - {*variables_of(goal)} if said.theorem else ()
            if said.fact.kind != "definition" and (found := citing.for_all_values(said, hypotheses, letters)):
                yield found

    def _near(self, goal: Relation) -> list[Said]:
        """In the order in which they are tried, and in which one definition hides another."""
        link, gatherer = self.link, self.gatherer
        found = [said for text in self.hypotheses for said in answered(text, self.usage)]
        for qualifier in self.statement.qualifiers:
            premise = Premise(qualifier.latex, qualifier.place_at(0), "the display")
            conditions = (qualifiers.limits(qualifier.latex, self.usage) or ([], []))[1]
            found += [Said(Fact(each, kind="range"), (premise,)) for each in conditions if isinstance(each, Relation)]
        local = under_fixed_indices(gatherer.local(link))
        substitutions = [x for x in local if abs(x.block - link.block) == 1 and citing.is_substitution(x)]
        found += local
        aims: list[Said] = []
        for theorem in dict.fromkeys(proved_in(self.block)):
            aims += (conclusions := gatherer.conclusions(theorem))
            found += scopes.of_the_whole(gatherer.hypotheses(theorem), conclusions, self.outline)
        inside = self.outline.inside[home(self.block)] if proved_in(self.block) else []
        sentences = [*self.outline.explanations(self.block), *(x for x in inside[::-1] if x.index < link.block)]
        sentences += filter(None, [self.outline.sentence(link.block - 1, self.block)])
        naming = (x for x in sentences if isinstance(x, Sentence) and not wording.OF_A_REFERENCE.search(x.text))
        labels = [*link.refs, *(label for x in naming for label in x.refs)]
        cited = list(self._adapted(gatherer.cited(list(dict.fromkeys(labels)), link), substitutions, goal))
        # Once they are put in, they say nothing of the same letters here.
        spent = [
            x
            for x in substitutions
            if any(x.premises[0] in y.premises for y in cited)
            and x.subjects & {*variables_of(children(x.fact.term)[1])}
        ]
        found = [x for x in found if x not in spent] + cited
        own = {*names_in(goal), *SIZES}
        found += [x for x in gatherer.earlier_results(link) if x.names - SIZES and x.names <= own]
        # A theorem that is stated again for its proof is no premise of that.
        return [x for x in found if not (x.theorem and any(x.fact.term == y.fact.term for y in aims))]

    def _relevant(self, goal: Relation, near: Sequence[Said]) -> list[Said]:
        names, chosen, subjects = {*topics(goal), *variables_of(goal)}, dict[Hashable, Said](), dict[Hashable, int]()
        has_measure = _has_measure(goal)
        for _ in range(_ROUNDS):
            standing = [x for name in sorted(names) for x in self.gatherer.standing(name, self.link)]
            for number, said in enumerate((*near, *_in_own_letters(goal, standing), *standing)):
                fact, subject = said.fact, _subject(said.fact)
                derived = fact.kind == "equation" and number < len(near)
                about = said.names | {name_of(children(fact.term)[0])} if derived else said.subjects
                if (
                    not about & names
                    or self.link in said.links
                    or (fact.kind == "order" and not (number < len(near) and is_indefinite(goal)))
                    or (has_measure and _is_only_likely(said))
                    or any(x.link in self.distrusted for x in said.premises)
                ):
                    continue
                hidden = subject is not None and not derived and subjects.setdefault(subject, said.block) != said.block
                if hidden and (number >= len(near) or (fact.kind == "definition" and not fact.generic)):
                    continue
                chosen.setdefault((fact.term, fact.generic), said)
            names |= {
                x
                for said in chosen.values()
                for x in (*said.names, *topics(said.fact.term) & {NORM_TOPIC}, *names_in(*said.fact.provided))
            }
        return list(chosen.values())[:MAX_FACTS]

    def _under_a_measure(self, said: Said) -> Said:
        """What a proof or a theorem says after it has turned to an event may hold only there."""
        block = self.outline.blocks[said.block]
        if said.block < 0 or not _is_pathwise(said) or all(is_parameter(x) for x, _ in unknowns(said.fact.term)):
            return said
        around = self.outline.inside[holder] if (holder := home(block)) and holder.kind != "section" else [block]
        sentences = [x for x in around if isinstance(x, Sentence) and x.index <= said.block]
        after = self.outline.sentence(said.block + 1, block)
        is_doubtful = bool(after and after.text.startswith("Th") and wording.LIKELY.search(after.text))
        is_doubtful |= any(wording.LIKELY.search(x.text) or _ON_AN_EVENT.search(x.text) for x in sentences)
        cited = (self.outline.document.labelled.get(label) for x in sentences[-1:] for label in x.refs)
        stating = (
            y for x in cited if isinstance(x, Environment) and x.kind == "theorem" for y in self.outline.inside[x]
        )
        is_doubtful |= any(isinstance(x, Sentence) and wording.LIKELY.search(x.text) for x in stating)
        return supposing(said, f"{said.premises[0].text} holds surely") if is_doubtful and said.premises else said

    def _unmet(self, near: Sequence[Said], theorem: Environment, adapted: Sequence[Said]) -> tuple[str, ...]:
        """The hypotheses of another theorem that are not stated here too. To name a quantity supposes nothing."""
        gatherer = self.gatherer
        hypotheses = [x for x in gatherer.hypotheses(theorem)[::-1] if x not in adapted]
        standing = (x for said in hypotheses for name in said.subjects for x in gatherer.standing(name, self.link))
        met = {_identity(x.fact.term) for x in (*near, *standing) if not x.theorem and not x.fact.borrowed}
        asked = (
            x
            for x in hypotheses
            if _identity(x.fact.term) not in met
            and (is_parameter(children(x.fact.term)[0]) or not any(y.sign == ":=" for y in x.links))
            and (x.fact.kind != "definition" or is_parameter(children(x.fact.term)[0]) or not introduces(x))
        )
        own = {text for each in proved_in(self.block) for text in gatherer.suppositions(each)}
        own |= gatherer.qualities_before(self.link)
        in_words = (f"“{text}”" for text in gatherer.suppositions(theorem) if text not in own)
        return tuple(dict.fromkeys([*(premise.text for x in asked for premise in x.premises), *in_words]))

    def _conventions(self, goal: Relation, chosen: Sequence[Said]) -> list[Said]:
        """A size at which a sum ends is at least 1, unless the document bounds it itself."""
        terms = [goal, *(x.fact.term for x in chosen)]
        ends = (end for x in parts(*terms) if isinstance(x, Binder) for end in x.ends[1:])
        bounded = {
            x.left
            for x in terms[1:]
            if isinstance(x, Relation) and x.sign == ">=" and isinstance(x.right, Number) and x.right.value >= 1
        }
        sizes = (Variable(name) for name in variables_of(*ends) if name in SIZES)
        return [
            Said(
                Fact(Relation(x, ">=", ONE), kind="range"),
                (Premise(rf"{x.name} \ge 1", self.link.place, "by convention"),),
            )
            for x in sizes
            if x not in bounded
        ]

    def _restates(self, said: Said, goal: Relation) -> bool:
        """Words beside a display often repeat it."""
        beside = abs(said.block - self.link.block) <= 3 and not any(x.link for x in said.premises)
        beside &= home(self.outline.blocks[said.block]) is home(self.block)
        return beside and said.fact.term == goal and not said.fact.is_about_one

    def _ranges(self, goal: Relation) -> Iterator[Expression]:
        for letter in sorted(index_letters(goal)):
            usual = self.usage.usual_sum(letter)
            if usual and usual.upper and spelling(usual.lower[0][1:]) == "=1":
                try:
                    end = read_row(raised_row(usual), self.usage)
                except BadInput:
                    continue
                yield from (Relation(Variable(letter), ">=", ONE), Relation(Variable(letter), "<=", end))


def _identity(term: Expression) -> Hashable:
    """One long formula must not cost all the links that come after it."""
    with suppress(TooLarge):
        return key(term)
    return term


def _has_measure(term: Expression) -> bool:
    return any(map(is_measured, parts(term)))


def _is_only_likely(said: Said) -> bool:
    """What holds with high probability, or on an event, does not hold under an expectation."""
    return _is_pathwise(said) and bool(wording.LIKELY.search(wording.words(f"{said.before} {said.after}")))


def _is_pathwise(said: Said) -> bool:
    return said.fact.kind != "definition" and not _has_measure(said.fact.term)


def _in_own_letters(goal: Relation, standing: Sequence[Said]) -> Iterator[Said]:
    """For U_a(m), an earlier definition of U_a(m) is likelier than a later one of U_h(s)."""
    used, nearest = {*parts(goal)}, dict[Hashable, bool]()
    for said in (x for x in standing if len(x.fact.generic) > 1 and _subject(x.fact) and x.premises):
        head = children(said.fact.term)[0]
        if not nearest.setdefault(_subject(said.fact), head in used) and head in used:
            yield supposing(said, f"{shown(head)} keeps its earlier definition")


def _subject(fact: Fact) -> Hashable:
    """What it gives a value or a bound to. A later fact with the same subject replaces it."""
    term = fact.term
    if isinstance(term, Apply) and getattr(term.arguments[-1], "operator", "") in ("argmax", "argmin"):
        term = Relation(term.arguments[0], "==", term.arguments[1])
    if not isinstance(term, Relation) or not is_unknown(term.left) or not fact.is_about_one:
        return None
    head = term.left
    if not name_of(head) or text_of(head):
        return None
    slots: Sequence[Expression] = children(head) if isinstance(head, Entry | Apply) else ()
    starts = tuple(x if isinstance(x, Number) else None for x in slots)
    return name_of(head), starts, term.sign[0], term.sign != "==" and isinstance(term.right, Number)
