"""The status of one link."""

from collections.abc import Iterator, Sequence

from verify.claims.deductions import Countermodel
from verify.manuscript.links.attempts import Attempt
from verify.manuscript.links.guesses import guesses
from verify.manuscript.links.instances import Given, Instances
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.proving import Proved, Prover
from verify.manuscript.links.suspecting import Suspicion, remainder, suspect
from verify.manuscript.links.terms import UNCLEAR, occurrences, shown, text_of
from verify.manuscript.outcomes import Answers, Backing, Hypothesis, Outcome, Symbol
from verify.maths.terms import Binder, Expression
from verify.support.effort import Effort

MAX_WITNESS = 40


def decide(problem: Problem, effort: Effort) -> Outcome:
    prover, instances = Prover(effort), Instances(problem)
    random = [name for name, kind in problem.kinds if kind == "random"]
    conditional, fullest, seemed_true = None, None, False
    for givens in _rounds(problem, instances):
        if effort.seconds_left() <= 0 or (conditional and effort.seconds_left() < 0.7 * effort.budget):
            break
        coarse, fullest = (Attempt(problem.goal, givens, instances.vectors, exact, random) for exact in (False, True))
        fullest = _satisfiable(fullest, effort)
        for attempt in (coarse.under(fullest.givens), fullest)[not coarse.has_structure :]:
            if attempt.look == "holds":
                if (proved := prover.prove(attempt)) and not _conditions(proved.attempt.givens):
                    return _proved(problem, proved)
                seemed_true = True
                if proved:
                    conditional = min(
                        filter(None, (conditional, proved)), key=lambda x: len(_conditions(x.attempt.givens))
                    )
                    break
    if conditional:
        return _proved(problem, conditional)
    if fullest and fullest.look in ("fails", "holds") and effort.seconds_left() > 0:
        refuted = fullest.look == "fails" or fullest.refute(0.1 * effort.budget, effort)
        if refuted and (suspicion := suspect(problem, fullest, prover)):
            return _suspect(problem, suspicion)
        seemed_true = seemed_true and not refuted
    return Outcome(
        "open",
        shown(problem.goal),
        used=_used(fullest.givens if fullest else ()),
        remainder=shown(remainder(problem.goal)),
        reason="it held in every sample, but no proof was found"
        if seemed_true
        else "it does not follow from the premises that were found",
        questions=Answers(symbol=tuple(_unclear(problem.goal))),
    )


def _rounds(problem: Problem, instances: Instances) -> Iterator[list[Given]]:
    count = -1
    for givens in instances.rounds():
        if len(givens) > count:
            count = len(givens)
            yield [*givens, *guesses(problem.goal, instances.known.values(), givens, instances.vectors, problem.ranges)]


def _satisfiable(attempt: Attempt, effort: Effort) -> Attempt:
    """Without any given that no sample meets together with those before it."""
    kept: list[Given] = []
    order = sorted(
        attempt.givens, key=lambda x: 3 if not x.fact else ("definition", "range", "relation").index(x.fact.kind)
    )
    waiting = [order] if attempt.look == "unmet" else []
    if not waiting:
        return attempt
    while waiting and effort.seconds_left() > 0.4 * effort.budget:
        group = waiting.pop()
        if group is not order and attempt.under([*kept, *group]).look != "unmet":
            kept += group
        elif len(group) > 1:
            waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
    return attempt if waiting else attempt.under([x for x in attempt.givens if x in kept])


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
