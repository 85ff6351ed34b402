"""The status of one link."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple, cast

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.manuscript.links.attempts import Attempt, values_of
from verify.manuscript.links.bindings import widened
from verify.manuscript.links.chaining import continuations, from_near_facts, near_facts
from verify.manuscript.links.focusing import is_crowded, knows_a_mean, likeliest
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.matrices import in_any_norm
from verify.manuscript.links.phrasing import edit_in_words, with_plain_signs
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.properties import SHAPES
from verify.manuscript.links.proving import Proved, Prover
from verify.manuscript.links.reducing import Part, reductions
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.rounds import Rounds
from verify.manuscript.links.suspecting import Suspicion, suspect
from verify.manuscript.links.terms import (
    EVENT,
    UNCLEAR,
    Context,
    as_products,
    index_letters,
    is_calligraphic,
    is_indefinite,
    is_measured,
    is_parameter,
    is_size,
    is_unknown,
    name_of,
    names_in,
    occurrences,
    outside_expectations,
    quantities,
    random_parameters,
    shown,
    text_of,
    unknowns,
)
from verify.manuscript.outcomes import Answers, Backing, Hypothesis, Outcome, Symbol
from verify.maths.terms import ZERO, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, negate, variables_of
from verify.support.effort import Effort
from verify.support.terms import innermost, signed_addends, throughout
from verify.syntax.arithmetic import apply, operands
from verify.syntax.latex import to_latex

MAX_WITNESS = 40
MAX_SETTLED = 3


class _Shown(NamedTuple):
    part: Part
    proved: Proved
    besides: tuple[Fact, ...] = ()
    """The facts by which the link came to this part."""
    settled: tuple[Expression, ...] = ()
    """The conditions that other parts prove."""

    @property
    def givens(self) -> list[Given]:
        return [*self.proved.attempt.givens, *(Given(x.term, x) for x in self.besides)]

    @property
    def conditions(self) -> list[Expression]:
        found = (throughout(x, self.part.context) for x in _conditions(self.givens))
        return [x for x in found if x not in self.settled]

    @property
    def doubts(self) -> int:
        return len(self.conditions) + bool(self.part.increasing) + len(self.part.asks) + len(_unmet(self.givens))


def decide(problem: Problem, effort: Effort) -> Outcome:
    problem = replace(problem, facts=tuple(dict.fromkeys(y for x in problem.facts for y in widened(x, problem.goal))))
    search = _Search(problem, effort)
    if proof := _best(search.proofs(), effort):
        found = _proved(problem, search.settled(proof))
        is_euclidean = any(
            in_any_norm(x) != x for each in proof for x in (each.part.goal, *(y.term for y in each.givens))
        )
        return _in_any_norm(problem, found, effort) if problem.any_norm and is_euclidean else found
    whole = search.rounds(Part(problem.goal))
    if unclear := _unclear(unfolded(remainder(problem.goal), whole.fullest.definitions)):
        return _as_products(problem, unclear, effort)
    if whole.fails and (suspicion := suspect(problem, whole, search.prover)):
        # An edit that fits a standard fact, of which nothing says that it applies, shows nothing.
        facts = (x.fact for x in suspicion.mended.attempt.givens if x.fact) if suspicion.mended else ()
        if not any(x.unmet and not x.premises for x in facts):
            return _suspect(problem, suspicion)
    reason = "it does not follow from the premises that were found"
    held = whole.fullest.look == "holds" and not whole.fails
    return Outcome(
        "open",
        shown(problem.goal),
        used=_used(whole.last.givens),
        remainder=shown(remainder(problem.goal)),
        reason="it held in every sample, but no proof was found" if held else reason,
    )


def _restricted(problem: Problem, part: Part) -> Problem:
    """What is said of one particular t says nothing under a sum over t. What stood in an expectation is random."""
    if part == Part(problem.goal):
        return problem
    facts = tuple(y for x in problem.facts for y in _within(x, part.context, problem.goal))
    random = names_in(problem.goal) - {name_of(x) for x in outside_expectations(problem.goal)}
    kinds = tuple((name, "random") for name in sorted(random) if not is_parameter(Variable(name)))
    kinds = (*problem.kinds, *kinds, *((x.index, "point") for x in part.context if not x.ends))
    ranges = (*problem.ranges, *[part.goal] * _is_askable(part))
    return replace(
        problem, goal=part.goal, facts=facts, ranges=ranges, kinds=kinds, context=part.context, supposed=part.supposed
    )


def _within(fact: Fact, context: Context, link: Relation) -> Iterator[Fact]:
    """An event may be named without the round that it is about."""
    name = children(fact.term)[0]
    used = [x.index for x in context if x.index in variables_of(fact.term)]
    names_an_event = fact.near and name_of(name).startswith(EVENT) and getattr(fact.term, "sign", "") == "=="
    if used and names_an_event and not variables_of(*children(name)) and {*used}.isdisjoint(variables_of(link)):
        unmet = f"“{shown(name).removeprefix(EVENT)} depends on {', '.join(used)}”"
        yield replace(
            fact, term=_with_indices(fact.term, context), generic=(), kind="definition", unmet=(*fact.unmet, unmet)
        )
    elif not any(map(fact.fixes, used)):
        yield fact


def _with_indices(term: Expression, context: Context) -> Expression:
    """Under a sum over n_k, that is an index and no entry of n."""
    match term:
        case Entry(name, (Variable(label),)) if (index := f"{name}_{label.replace('_', '')}") in (
            x.index for x in context
        ):
            return Variable(index)
    return map_children(lambda x: _with_indices(x, context), term)


def _is_askable(part: Part) -> bool:
    """The sign of a single quantity is guessed in any case."""
    return part.is_sign and bool(unknowns(part.goal)) and not (is_unknown(part.goal.left) and part.goal.right == ZERO)


class _Search:
    def __init__(self, problem: Problem, effort: Effort) -> None:
        self.problem, self.effort, self.prover = problem, effort, Prover(effort)
        self._rounds = cache(self._new_rounds)

    def rounds(self, part: Part, facts: tuple[Fact, ...] | None = None) -> Rounds:
        """Under these facts alone, if any are given."""
        return self._rounds(part, facts)

    def _new_rounds(self, part: Part, facts: tuple[Fact, ...] | None) -> Rounds:
        problem = _restricted(self.problem, part)
        if facts is None:
            return Rounds(problem, self.effort, part.goal != self.problem.goal)
        return Rounds(replace(problem, facts=facts), self.effort, briefly=True)

    def proofs(self) -> Iterator[Sequence[_Shown]]:
        problem, goal = self.problem, self.problem.goal
        if any(map(_repeats_an_order, children(goal))):
            return
        continued = list(continuations(problem))
        self.prover.start_again(briefly=True)
        yield from self._from_few(goal)
        for rest, fact in continued:
            yield from (_going_on(fact, x) for x in self._from_few(rest))
        self.prover.start_again()
        yield from self._reduced(goal)
        self.prover.start_again(briefly=True)
        for rest, fact in continued:
            yield from (_going_on(fact, x) for x in self._reduced(rest))
        if near := from_near_facts(problem):
            yield from self._whole(Part(goal), near)

    def _from_few(self, goal: Relation) -> Iterator[Sequence[_Shown]]:
        return self._reduced(goal, is_focused=True) if is_crowded(self.problem) else iter(())

    def _focused(self, part: Part) -> Iterator[Sequence[_Shown]]:
        return (x for facts in likeliest(_restricted(self.problem, part)) for x in self._whole(part, facts))

    def _suits_definitions(self, part: Part, attempt: Attempt) -> bool:
        """A sign that was guessed without them may be one that the quantity never has."""
        guessed = [x for x in attempt.givens if not x.fact]
        near = [x for x in self.rounds(part).last.definitions if x.fact and x.fact.near] if guessed else []
        return not near or attempt.under([*near, *guessed]).look != "unmet"

    def _whole(self, part: Part, facts: tuple[Fact, ...] | None = None) -> Iterator[Sequence[_Shown]]:
        if _is_askable(part):
            opposite = part._replace(goal=negate(part.goal), is_sign=False)
            if any(self.rounds(opposite).holding(opposite.goal)):
                return
        if part.supposed and facts is None:
            # Definitions from afar hide how two events compare.
            yield from self._whole(part, near_facts(_restricted(self.problem, part)))
        for proved in filter(None, map(self.prover.prove, self.rounds(part, facts).holding(part.goal))):
            if (part.is_sign or not _begs_the_question(proved.attempt)) and self._suits_definitions(
                part, proved.attempt
            ):
                shape = self._stated_increasing(part)
                yield [_Shown(part._replace(increasing=None) if shape else part, proved, shape)]

    def _stated_increasing(self, part: Part) -> tuple[Fact, ...]:
        name = children(part.increasing)[0] if part.increasing and len(children(part.increasing)) == 2 else ZERO
        return tuple(x for x in self.problem.facts if x.term == apply("in", name, SHAPES["nondecreasing"]))[:1]

    def _reduced(self, goal: Relation, is_focused: bool = False) -> Iterator[Sequence[_Shown]]:
        facts = self.problem.facts
        general = (x for x in facts if x.generic or children(x.term)[1] in SHAPES.values())
        described = {name_of(x) for fact in general for x in children(fact.term)}
        whole, keeps_means = self._focused if is_focused else self._whole, is_focused and knows_a_mean(goal, facts)
        # What fails as a whole cannot hold term by term.
        for parts in [*reductions(goal, is_focused or self.rounds(Part(goal)).may_hold, facts), (Part(goal),)]:
            if any(
                x.increasing and name_of(x.increasing) in described and not self._stated_increasing(x) for x in parts
            ):
                continue
            if keeps_means and not any(operands(x, "E") for each in parts for x, _ in occurrences(each.goal)):
                continue
            each = takewhile(bool, (_best(whole(x), self.effort) for x in parts))
            if len(parts) == 1:
                yield from whole(parts[0])
            elif len(found := list(each)) == len(parts):
                yield [x for proof in found for x in proof]

    def settled(self, proof: Sequence[_Shown]) -> Sequence[_Shown]:
        """With proofs of what its facts ask for, where the document gives enough."""
        asked = (throughout(x, each.part.context) for each in proof for given in each.givens for x in given.provided)
        more: dict[Expression, _Shown] = {}
        for condition in list(dict.fromkeys(asked))[:MAX_SETTLED]:
            inner, context = condition, tuple[Binder, ...]()
            while isinstance(inner, Binder):
                context = (*context, inner)
                inner = inner.body
            self.prover.start_again()
            found = self._whole(Part(inner, context)) if isinstance(inner, Relation) else ()
            if shown_so := next((x for (x,) in found if x.doubts == 0), None):
                more[condition] = shown_so
        return [*(x._replace(settled=tuple(more)) for x in proof), *more.values()]


def _repeats_an_order(side: Expression) -> bool:
    """O(T) - O(T) is not 0, though both are one term here."""
    orders = [x for x in quantities(side) if is_indefinite(x)]
    return len({*orders}) < len(orders)


def _going_on(fact: Fact, proof: Sequence[_Shown]) -> Sequence[_Shown]:
    return [proof[0]._replace(besides=(fact, *proof[0].besides)), *proof[1:]]


def _best(proofs: Iterator[Sequence[_Shown]], effort: Effort) -> Sequence[_Shown]:
    """A later round may state what an earlier one had to guess."""
    found: list[tuple[int, int, Sequence[_Shown]]] = []
    for proof in proofs:
        doubts = sum(x.doubts for x in proof)
        # A definition from afar turns the conditions into ones that the author would not know again.
        far = sum(x.defines and not x.fact.near for each in proof for x in each.givens if x.fact)
        found.append((doubts and doubts + far, len(found), proof))
        if not found[-1][0] or effort.seconds_left() < 0.85 * effort.budget:
            break
    return min(found)[2] if found else ()


def _conditions(givens: Sequence[Given]) -> list[Expression]:
    own = (x.term for x in givens if not x.fact or x.fact.borrowed)
    return list(dict.fromkeys([*own, *(each for x in givens for each in x.provided)]))


def _unmet(givens: Sequence[Given]) -> list[str]:
    return list(dict.fromkeys(text for x in givens if x.fact for text in x.fact.unmet))


def _taken_as_constant(problem: Problem, givens: Sequence[Given]) -> list[str]:
    """The names that stand both inside and outside an expectation, but for parameters that are never random."""
    goal = unfolded(remainder(problem.goal), [x for x in givens if x.defines])
    means = [x for x, _ in occurrences(goal) if is_measured(x)]
    drawn = {
        *random_parameters(goal),
        *(x for mean in means for tag in children(mean)[1:] for x in re.findall(r"\w+", text_of(tag))),
    }
    for name, value in (children(x.term) for x in problem.facts if x.kind == "definition"):
        if any(name_of(x)[:1].isupper() and not is_parameter(x) for x, _ in unknowns(value)):
            drawn.add(name_of(name))
    fixed = {x.name for x, _ in unknowns(goal) if isinstance(x, Variable) and is_parameter(x)} - drawn
    fixed |= {x.index for x, _ in occurrences(goal) if isinstance(x, Binder)}
    fixed |= {name for name, kind in problem.kinds if kind != "random"}
    outside, inside = map(name_of, outside_expectations(goal)), (name_of(x) for y in means for x, _ in unknowns(y))
    named = {x for x in ({*outside} & {*inside}) - fixed if x and not x.startswith("⟦")}
    texts = {*quantities(goal)} & {x for mean in means for x in quantities(children(mean)[0])}
    return sorted(named | {shown(x) for x in texts if "\\" in text_of(x) and not is_size(x)})


def _operators(goal: Relation) -> list[Expression]:
    """The calligraphic factors that stand before another, as a Bellman operator does."""
    factors = (y for x, _ in occurrences(goal) for y in operands(x, "mul")[:-1])
    return [x for x in dict.fromkeys(factors) if is_calligraphic(x) and not index_letters(x)]


def _used(givens: Sequence[Given]) -> tuple[int, ...]:
    return tuple(sorted({number for x in givens if x.fact for number in x.fact.premises}))


def _proved(problem: Problem, proof: Sequence[_Shown]) -> Outcome:
    conditions = dict.fromkeys(x for each in proof for x in each.conditions)
    asked = dict.fromkeys(shown(innermost(each)) for each in conditions)
    roles = {f"link-{number}" if number > 1 else "link": each.proved for number, each in enumerate(proof, 1)}
    reduced = [x.part for x in proof if x.part.goal != problem.goal]
    givens = [given for x in proof for given in x.givens]
    unmet, constants = _unmet(givens), _taken_as_constant(problem, givens)
    increasing = (f"{shown(x.part.increasing)} is increasing" for x in proof if x.part.increasing)
    listed = (
        *map(shown, conditions),
        *increasing,
        *dict.fromkeys(text for x in proof for text in x.part.asks),
        *unmet,
        *(f"{shown(x)} is a number, and no operator" for x in _operators(remainder(problem.goal))),
        *(f"{x} is constant under the expectation" for x in constants),
    )
    return Outcome(
        "conditional" if listed else "follows",
        shown(problem.goal),
        used=tuple(sorted({*_used(givens), *(number for x in proof for number in x.part.rests_on)})),
        conditions=listed,
        remainder=" and ".join(map(_in_words, reduced)),
        names={
            name if role == "link" else f"{name} in {role}": meaning
            for role, x in roles.items()
            for name, meaning in x.attempt.lowering.meanings.items()
        },
        questions=Answers(
            hypothesis=tuple(Hypothesis(text) for text in (*asked, *unmet) if not re.search("[⟦“]|: ", text)),
            symbol=tuple(Symbol(to_latex(Variable(x)), "real") for x in constants if not x.startswith("⟦")),
        ),
        backing=tuple(Backing(role, "proved", x.attempt.statement, x.evidence) for role, x in roles.items()),
    )


def _in_words(part: Part) -> str:
    where = f" where {', '.join(map(shown, part.supposed))}" if part.supposed else ""
    return shown(throughout(part.goal, part.context)) + where


def _in_any_norm(problem: Problem, euclidean: Outcome, effort: Effort) -> Outcome:
    facts = tuple(replace(x, term=in_any_norm(x.term)) for x in problem.facts)
    search = _Search(replace(problem, goal=cast(Relation, in_any_norm(problem.goal)), facts=facts), effort)
    if not problem.mixes_norms and (proof := _best(search.proofs(), effort)):
        return replace(_proved(search.problem, search.settled(proof)), read=euclidean.read)
    return replace(euclidean, status="conditional", conditions=(*euclidean.conditions, "‖·‖ is the Euclidean norm"))


def _as_products(problem: Problem, unclear: Sequence[Expression], effort: Effort) -> Outcome:
    """As calls, its brackets give no proof. As products they may, or show a slip."""
    facts = tuple(replace(x, term=as_products(x.term)) for x in problem.facts)
    found = decide(replace(problem, goal=cast(Relation, as_products(problem.goal)), facts=facts), effort)
    names = dict.fromkeys(name_of(children(x)[0] if getattr(x, "operator", "") == "pow" else x) for x in unclear)
    questions = replace(found.questions, symbol=tuple(Symbol(to_latex(Variable(x)), "real") for x in names if x))
    if found.status in ("follows", "conditional"):
        conditions = (*(f"{shown(x)} is a factor, and no function" for x in unclear), *found.conditions)
        return replace(found, status="conditional", conditions=conditions, questions=questions)
    return replace(found, questions=questions)


def _suspect(problem: Problem, suspicion: Suspicion) -> Outcome:
    attempt, witness, sureness, edit, mended = suspicion
    backing = [Backing("link", "refuted", attempt.statement, witness)]
    backing += [Backing("edit", "proved", mended.attempt.statement, mended.evidence)] if mended else []
    return Outcome(
        "suspect",
        shown(problem.goal),
        used=_used(attempt.givens),
        conditions=tuple(map(shown, _conditions(mended.attempt.givens))) if mended else (),
        witness=dict(list(values_of(witness).items())[:MAX_WITNESS]),
        edit=edit_in_words(problem.goal, edit.link, dict(problem.spellings)) if edit else "",
        mended=shown(with_plain_signs(edit.link)) if edit else "",
        sureness=sureness,
        names=attempt.lowering.meanings,
        backing=tuple(backing),
    )


def _unclear(goal: Expression) -> list[Expression]:
    """The names before a bracket that may be a call or a product."""
    return [*dict.fromkeys(children(x)[1] for x, _ in occurrences(goal) if text_of(x).startswith(UNCLEAR))]


def _begs_the_question(attempt: Attempt) -> bool:
    """It is no help to say that x >= 0 holds if x > 0, or that x >= -y holds if both are positive."""
    conditions, goal = _conditions(attempt.givens), attempt.goal
    sides = {key(side) for side in children(goal)}
    if any({key(side) for side in children(innermost(each))} == sides for each in conditions):
        return True
    subjects = {children(innermost(each))[0] for each in conditions}
    if subjects and subjects == {x for side in children(goal) for _, x in signed_addends(side) if x != ZERO}:
        return True
    left, right = map(names_in, children(goal))
    return bool(conditions and left and right) and not left & right and not any(x.fact for x in attempt.givens)
