"""Replays deductions. They end in scalar problems, whose proofs `verify.checker.proofs` replays."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as replace_field

from verify.checker.deductions.rules import apply, subgoals
from verify.checker.deductions.scope import Goal, Scope
from verify.checker.proofs import replay
from verify.checker.proofs.limits import within
from verify.checker.ruling import AskZ3, insist
from verify.claims import deductions as rule
from verify.claims.models import Model
from verify.maths.asymptotics import orders_in
from verify.maths.evaluation import at_rising_precision
from verify.maths.models import ModelEvaluator
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import Binder, Expression, Sequent
from verify.maths.walking import parts

MAX_GOALS = 20_000


def start(sequent: Sequent) -> Scope:
    return Scope(sequent.symbols, {}, {}).knowing(*sequent.conditions)


class Replay:
    """Each method raises `Rejected` unless the deduction is right."""

    def __init__(self, ask_z3: AskZ3) -> None:
        self.ask_z3, self.goals = ask_z3, 0

    def sequent(self, sequent: Sequent, proof: rule.Reasoning) -> None:
        """Wherever the conditions hold, each goal is true and its scalar operations are defined."""
        scope = start(sequent)
        for lemma in proof.lemmas:
            proved = read_sequent(lemma.statement)
            insist(not orders_in(*proved.goals), "a lemma must give its constant")
            self.reason(replace(start(proved), theorems=scope.theorems), proved, lemma.proof)
            scope = replace(scope, theorems={**scope.theorems, lemma.name: proved})
        self.reason(scope, sequent, replace_field(proof, lemmas=()))

    def reason(self, scope: Scope, sequent: Sequent, proof: rule.Reasoning) -> None:
        insist(not proof.lemmas, "lemmas are listed once, each after those that it cites")
        self.justify(self.learn(scope, proof.steps).goals(*sequent.goals), proof.by)

    def learn(self, scope: Scope, steps: Sequence[rule.Step]) -> Scope:
        for step in steps:
            goals, _, scope = apply(scope, step)
            self.justify(goals, step.by)
        return scope

    def justify(self, goals: Sequence[Goal], justifications: Sequence[rule.Justification]) -> None:
        insist(len(goals) == len(justifications), f"there are {len(justifications)} reasons for {len(goals)} goals")
        for goal, justification in zip(goals, justifications, strict=True):
            self.goals += 1
            within(self.goals, MAX_GOALS, "goals")
            self.justify(self.reduce(goal, justification), justification.by)

    def reduce(self, goal: Goal, justification: rule.Justification) -> list[Goal]:
        scope, claim = goal
        match justification:
            case rule.Known():
                scope.fact(claim)
            case rule.Computed():
                nothing = Sequent((), (), (), {})
                true = at_rising_precision(lambda: ModelEvaluator(nothing, Model({})).holds(claim))
                insist(true and not _has_expectation(claim), f"evaluation does not show that {to_text(claim):.200}")
            case rule.Scalar(using, proof):
                problem, _ = scope.scalar_problem([scope.read(text, "p") for text in using], claim)
                replay(problem, proof, self.ask_z3)
            case rule.After(steps):
                return [Goal(self.learn(scope, steps), claim)]
            case _:
                return subgoals(goal, justification)
        return []


def _has_expectation(claim: Expression) -> bool:
    """Evaluation would take the outcomes to be those of one particular model."""
    return any(isinstance(part, Binder) and not part.ends for part in parts(claim))
