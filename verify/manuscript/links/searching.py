"""The search for a proof of a link: through its reductions, under few premises and then under more."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.manuscript.links.attempts import Attempt, is_proof
from verify.manuscript.links.chaining import continuations, from_near_facts, near_facts
from verify.manuscript.links.conditions import Shown, conditions_of
from verify.manuscript.links.existence import unchecked_needs, written_out
from verify.manuscript.links.focusing import is_crowded, knows_a_mean, likeliest
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.properties import SHAPES
from verify.manuscript.links.proving import Prover
from verify.manuscript.links.reducing import Part, reductions
from verify.manuscript.links.rounds import Rounds
from verify.manuscript.links.terms import (
    EVENT,
    Context,
    is_indefinite,
    is_parameter,
    is_unknown,
    name_of,
    names_in,
    occurrences,
    outside_expectations,
    quantities,
    random_parameters,
    shown,
    unknowns,
)
from verify.maths.terms import ZERO, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, negate, variables_of
from verify.support.effort import Effort
from verify.support.terms import innermost, signed_addends, throughout
from verify.syntax.arithmetic import apply, operands

MAX_SETTLED = 3
_SECONDS_TO_DENY = 0.5
"""Beyond the budget, which must not decide whether an undefined term is noticed."""


class Search:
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

    def proofs(self) -> Iterator[Sequence[Shown]]:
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

    def _from_few(self, goal: Relation) -> Iterator[Sequence[Shown]]:
        return self._reduced(goal, is_focused=True) if is_crowded(self.problem) else iter(())

    def _focused(self, part: Part) -> Iterator[Sequence[Shown]]:
        return (x for facts in likeliest(_restricted(self.problem, part)) for x in self._whole(part, facts))

    def _suits_definitions(self, part: Part, attempt: Attempt) -> bool:
        """A sign that was guessed without them may be one that the quantity never has."""
        guessed = [x for x in attempt.givens if not x.fact]
        near = [x for x in self.rounds(part).last.definitions if x.fact and x.fact.near] if guessed else []
        return not near or attempt.under([*near, *guessed]).look != "unmet"

    def _whole(self, part: Part, facts: tuple[Fact, ...] | None = None) -> Iterator[Sequence[Shown]]:
        if self.prover.is_spent:
            return
        if _is_askable(part):
            opposite = part._replace(goal=negate(part.goal), is_sign=False)
            if any(self.rounds(opposite).holding(opposite.goal)):
                return
        if part.supposed and facts is None:
            # Definitions from afar hide how two events compare.
            yield from self._whole(part, near_facts(_restricted(self.problem, part)))
        attempts = self.rounds(part, facts).holding(part.goal)
        while not self.prover.is_spent and (attempt := next(attempts, None)):
            if not (proved := self.prover.prove(attempt)):
                continue
            if (part.is_sign or not _begs_the_question(proved.attempt)) and self._suits_definitions(
                part, proved.attempt
            ):
                shape = self._stated_increasing(part)
                yield [Shown(part._replace(increasing=None) if shape else part, proved, shape)]

    def _stated_increasing(self, part: Part) -> tuple[Fact, ...]:
        name = children(part.increasing)[0] if part.increasing and len(children(part.increasing)) == 2 else ZERO
        return tuple(x for x in self.problem.facts if x.term == apply("in", name, SHAPES["nondecreasing"]))[:1]

    def _reduced(self, goal: Relation, is_focused: bool = False) -> Iterator[Sequence[Shown]]:
        if self.prover.is_spent:
            return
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
            each = takewhile(bool, (best(whole(x), self.effort) for x in parts))
            if len(parts) == 1:
                yield from whole(parts[0])
            elif len(found := list(each)) == len(parts):
                yield [x for proof in found for x in proof]

    def undefined(self, proof: Sequence[Shown]) -> Relation | None:
        """What a term needs and the premises deny, if the proof has cancelled that term."""
        for need in unchecked_needs(written_out(self.problem), [x.proved.attempt.terms[0] for x in proof]):
            denial = Rounds(replace(self.problem, goal=negate(need)), self.effort, briefly=True).last
            denial = denial.under([x for x in denial.givens if x.is_stated])
            if denial.look == "holds" and is_proof(
                denial.decide(_SECONDS_TO_DENY, self.effort.with_budget(_SECONDS_TO_DENY))
            ):
                return need
        return None

    def settled(self, proof: Sequence[Shown]) -> Sequence[Shown]:
        """With proofs of what its facts ask for, where the document gives enough."""
        asked = (throughout(x, each.part.context) for each in proof for given in each.givens for x in given.provided)
        more: dict[Expression, Shown] = {}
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


def best(proofs: Iterator[Sequence[Shown]], effort: Effort) -> Sequence[Shown]:
    """A later round may state what an earlier one had to guess."""
    found: list[tuple[int, int, Sequence[Shown]]] = []
    for proof in proofs:
        doubts = sum(x.doubts for x in proof)
        # A definition from afar turns the conditions into ones that the author would not know again.
        far = sum(x.defines and not x.fact.near for each in proof for x in each.givens if x.fact)
        found.append((doubts and doubts + far, len(found), proof))
        if not found[-1][0] or effort.seconds_left() < 0.85 * effort.budget:
            break
    return min(found)[2] if found else ()


def _restricted(problem: Problem, part: Part) -> Problem:
    """What is said of one particular t says nothing under a sum over t. What stood in an expectation is random."""
    if part == Part(problem.goal):
        return problem
    facts = tuple(y for x in problem.facts for y in _within(x, part.context, problem.goal))
    random = names_in(problem.goal) - {name_of(x) for x in outside_expectations(problem.goal)}
    drawn = {*random_parameters(problem.goal), *problem.drawn} - {"tau", "epsilon"}
    kinds = tuple((name, "random") for name in sorted(random) if name in drawn or not is_parameter(Variable(name)))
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


def _repeats_an_order(side: Expression) -> bool:
    """O(T) - O(T) is not 0, though both are one term here."""
    orders = [x for x in quantities(side) if is_indefinite(x)]
    return len({*orders}) < len(orders)


def _going_on(fact: Fact, proof: Sequence[Shown]) -> Sequence[Shown]:
    return [proof[0]._replace(besides=(fact, *proof[0].besides)), *proof[1:]]


def _begs_the_question(attempt: Attempt) -> bool:
    """It is no help to say that x >= 0 holds if x > 0, or that x >= -y holds if both are positive."""
    conditions, goal = conditions_of(attempt.givens), attempt.goal
    sides = {key(side) for side in children(goal)}
    if any({key(side) for side in children(innermost(each))} == sides for each in conditions):
        return True
    subjects = {children(innermost(each))[0] for each in conditions}
    if subjects and subjects == {x for side in children(goal) for _, x in signed_addends(side) if x != ZERO}:
        return True
    left, right = map(names_in, children(goal))
    return bool(conditions and left and right) and not left & right and not any(x.fact for x in attempt.givens)
