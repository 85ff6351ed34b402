"""The status of one link."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple, cast

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.manuscript.links.attempts import Attempt, values_of
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.phrasing import edit_in_words, with_plain_signs
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.proving import Proved, Prover
from verify.manuscript.links.reducing import Part, reductions
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.rounds import Rounds
from verify.manuscript.links.suspecting import Suspicion, suspect
from verify.manuscript.links.terms import (
    UNCLEAR,
    as_products,
    is_measured,
    is_parameter,
    name_of,
    names_in,
    occurrences,
    outside_expectations,
    shown,
    text_of,
    unknowns,
)
from verify.manuscript.outcomes import Answers, Backing, Hypothesis, Outcome, Symbol
from verify.maths.terms import ZERO, Expression, Relation, Variable
from verify.maths.walking import children
from verify.support.effort import Effort
from verify.support.terms import all_names, innermost, signed_addends, throughout
from verify.syntax.latex import to_latex

MAX_WITNESS = 40
_OFTEN_RANDOM = ("tau", "epsilon")


class _Shown(NamedTuple):
    part: Part
    proved: Proved

    @property
    def conditions(self) -> list[Expression]:
        return [throughout(x, self.part.context) for x in _conditions(self.proved.attempt.givens)]


def decide(problem: Problem, effort: Effort) -> Outcome:
    prover, rounds = (
        Prover(effort),
        cache(lambda part: Rounds(_restricted(problem, part), effort, part.goal != problem.goal)),
    )
    if proof := _best(_proofs(problem, prover, rounds), effort):
        return _proved(problem, proof)
    whole = rounds(Part(problem.goal))
    if unclear := _unclear(unfolded(remainder(problem.goal), whole.fullest.definitions)):
        return _as_products(problem, unclear, effort)
    if whole.fails and (suspicion := suspect(problem, whole, prover)):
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
    if part.goal == problem.goal:
        return problem
    facts = tuple(x for x in problem.facts if not any(x.fixes(each.index) for each in part.context))
    random = names_in(problem.goal) - {name_of(x) for x in outside_expectations(problem.goal)}
    kinds = tuple((name, "random") for name in sorted(random) if not is_parameter(Variable(name)))
    return replace(problem, goal=part.goal, facts=facts, kinds=(*problem.kinds, *kinds), context=part.context)


def _proofs(problem: Problem, prover: Prover, rounds: Callable[[Part], Rounds]) -> Iterator[Sequence[_Shown]]:
    def proofs_of(part: Part) -> Iterator[Sequence[_Shown]]:
        for proved in filter(None, map(prover.prove, rounds(part).holding(part.goal))):
            if part.is_sign or not _begs_the_question(proved.attempt):
                yield [_Shown(part, proved)]

    goal, equations = problem.goal, [x.term for x in problem.facts if getattr(x.term, "sign", "") == "=="]
    described = {name_of(x) for fact in problem.facts if fact.generic for x in children(fact.term)}
    # What fails as a whole cannot hold term by term.
    for parts in [*reductions(goal, rounds(Part(goal)).may_hold, {*all_names(*equations)}), (Part(goal),)]:
        if any(x.increasing and name_of(x.increasing) in described for x in parts):
            continue
        if len(parts) == 1:
            yield from proofs_of(parts[0])
        elif len(found := list(takewhile(bool, (_best(proofs_of(x), prover.effort) for x in parts)))) == len(parts):
            yield [each for proof in found for each in proof]


def _best(proofs: Iterator[Sequence[_Shown]], effort: Effort) -> Sequence[_Shown]:
    """A later round may state what an earlier one had to guess."""
    found: list[tuple[int, int, Sequence[_Shown]]] = []
    for proof in proofs:
        doubts = sum(len(x.conditions) + bool(x.part.increasing) + len(_unmet(x.proved.attempt.givens)) for x in proof)
        found.append((doubts, len(found), proof))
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
        *_OFTEN_RANDOM,
        *(x for mean in means for tag in children(mean)[1:] for x in re.findall(r"\w+", text_of(tag))),
    }
    fixed = {x.name for x, _ in unknowns(goal) if isinstance(x, Variable) and is_parameter(x)} - drawn
    fixed |= {name for name, kind in problem.kinds if kind != "random"}
    outside, inside = map(name_of, outside_expectations(goal)), (name_of(x) for y in means for x, _ in unknowns(y))
    return sorted(x for x in ({*outside} & {*inside}) - fixed if x and not x.startswith("⟦"))


def _used(givens: Sequence[Given]) -> tuple[int, ...]:
    return tuple(sorted({number for x in givens if x.fact for number in x.fact.premises}))


def _proved(problem: Problem, proof: Sequence[_Shown]) -> Outcome:
    conditions = dict.fromkeys(x for each in proof for x in each.conditions)
    asked = dict.fromkeys(shown(innermost(each)) for each in conditions)
    roles = {f"link-{number}" if number > 1 else "link": each.proved for number, each in enumerate(proof, 1)}
    reduced = [throughout(x.part.goal, x.part.context) for x in proof if x.part.goal != problem.goal]
    givens = [given for x in proof for given in x.proved.attempt.givens]
    unmet, constants = _unmet(givens), _taken_as_constant(problem, givens)
    increasing = (f"{shown(x.part.increasing)} is increasing" for x in proof if x.part.increasing)
    listed = (
        *map(shown, conditions),
        *increasing,
        *unmet,
        *(f"{x} is constant under the expectation" for x in constants),
    )
    return Outcome(
        "conditional" if listed else "follows",
        shown(problem.goal),
        used=_used(givens),
        conditions=listed,
        remainder=" and ".join(map(shown, reduced)),
        names={
            name if role == "link" else f"{name} in {role}": meaning
            for role, x in roles.items()
            for name, meaning in x.attempt.lowering.meanings.items()
        },
        questions=Answers(
            hypothesis=tuple(Hypothesis(text) for text in (*asked, *unmet) if not re.search("[⟦“]|: ", text)),
            symbol=tuple(Symbol(to_latex(Variable(x)), "real") for x in constants),
        ),
        backing=tuple(Backing(role, "proved", x.attempt.statement, x.evidence) for role, x in roles.items()),
    )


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
