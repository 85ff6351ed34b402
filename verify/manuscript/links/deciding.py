"""The status of one link."""

from collections.abc import Iterator, Sequence

from verify.checker.deductions.keys import key
from verify.claims.deductions import Countermodel
from verify.manuscript.links.attempts import Attempt
from verify.manuscript.links.givens import Given
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.proving import Proved, Prover
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.rounds import Rounds
from verify.manuscript.links.suspecting import Suspicion, suspect
from verify.manuscript.links.terms import UNCLEAR, names_in, occurrences, shown, text_of
from verify.manuscript.outcomes import Answers, Backing, Hypothesis, Outcome, Symbol
from verify.maths.terms import Binder, Expression
from verify.maths.walking import children
from verify.support.effort import Effort

MAX_WITNESS = 40


def decide(problem: Problem, effort: Effort) -> Outcome:
    prover, rounds = Prover(effort), Rounds(problem, effort)
    if proved := _proof(prover, rounds):
        return _proved(problem, proved)
    fullest = rounds.fullest
    fails = rounds.fails
    if fails and (suspicion := suspect(problem, rounds, prover)):
        return _suspect(problem, suspicion)
    reason = "it does not follow from the premises that were found"
    return Outcome(
        "open",
        shown(problem.goal),
        used=_used(fullest.givens),
        remainder=shown(remainder(problem.goal)),
        reason="it held in every sample, but no proof was found" if fullest.look == "holds" and not fails else reason,
        questions=Answers(symbol=tuple(_unclear(problem.goal))),
    )


def _proof(prover: Prover, rounds: Rounds) -> Proved | None:
    """A later round may state what an earlier one had to guess."""
    best, effort = None, prover.effort
    for attempt in rounds.holding(rounds.goal):
        if best and effort.seconds_left() < 0.85 * effort.budget:
            break
        proved = prover.prove(attempt)
        if proved and _begs_the_question(proved.attempt):
            continue
        best = min(filter(None, (best, proved)), key=lambda x: len(_conditions(x.attempt.givens)), default=None)
        if best and not _conditions(best.attempt.givens):
            break
    return best


def _conditions(givens: Sequence[Given]) -> list[Expression]:
    own = (x.term for x in givens if not x.fact or x.fact.borrowed)
    return list(dict.fromkeys([*own, *(each for x in givens for each in x.provided)]))


def _used(givens: Sequence[Given]) -> tuple[int, ...]:
    return tuple(sorted({number for x in givens if x.fact for number in x.fact.premises}))


def _proved(problem: Problem, proved: Proved) -> Outcome:
    attempt = proved.attempt
    conditions = _conditions(attempt.givens)
    asked = dict.fromkeys(shown(_body(each)) for each in conditions)
    return Outcome(
        "conditional" if conditions else "follows",
        shown(problem.goal),
        used=_used(attempt.givens),
        conditions=tuple(map(shown, conditions)),
        names=attempt.lowering.meanings,
        questions=Answers(hypothesis=tuple(Hypothesis(text) for text in asked if "⟦" not in text)),
        backing=(Backing("link", "proved", attempt.statement, proved.evidence),),
    )


def _suspect(problem: Problem, suspicion: Suspicion) -> Outcome:
    attempt, witness, sureness, edit, mended = suspicion
    values = witness.model.values if isinstance(witness, Countermodel) else witness.witness
    backing = [Backing("link", "refuted", attempt.statement, witness)]
    backing += [Backing("edit", "proved", mended.attempt.statement, mended.evidence)] if mended else []
    return Outcome(
        "suspect",
        shown(problem.goal),
        used=_used(attempt.givens),
        conditions=tuple(map(shown, _conditions(mended.attempt.givens))) if mended else (),
        witness=dict(list(values.items())[:MAX_WITNESS]),
        edit=edit.words if edit else "",
        mended=shown(edit.link) if edit else "",
        sureness=sureness,
        names=attempt.lowering.meanings,
        backing=tuple(backing),
    )


def _body(condition: Expression) -> Expression:
    return _body(condition.body) if isinstance(condition, Binder) else condition


def _unclear(goal: Expression) -> Iterator[Symbol]:
    texts = (text_of(part) for part, _ in occurrences(goal))
    for name in dict.fromkeys(x[1:].partition("(")[0] for x in texts if x.startswith(UNCLEAR) and "(" in x):
        if "#" not in name and "[" not in name:
            yield Symbol(name, "real")


def _begs_the_question(attempt: Attempt) -> bool:
    """It is no help to say that x >= 0 holds if x > 0, or that x >= -y holds if both are positive."""
    conditions, goal = _conditions(attempt.givens), attempt.goal
    sides = {key(side) for side in children(goal)}
    if any({key(side) for side in children(_body(each))} == sides for each in conditions):
        return True
    left, right = map(names_in, children(goal))
    return bool(conditions and left and right) and not left & right and not any(x.fact for x in attempt.givens)
