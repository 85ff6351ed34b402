"""Deductions and disproofs for a person to read. They are told while the checker replays them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from verify.checker.deductions import Replay
from verify.checker.deductions.keys import key
from verify.checker.deductions.rules import apply, subgoals
from verify.checker.deductions.scope import FALSE, Goal, Scope
from verify.claims import deductions as rule
from verify.maths.operators import is_scalar_operation
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Binder, Expression, Relation, Sequent
from verify.maths.walking import children, parts, variables_of

INDENT = "  "


def describe(sequent: Sequent, proof: rule.Reasoning) -> str:
    """Definedness and the ranges of indices are left out, and so is the algebra of each scalar step."""
    narrator = _Narrator()
    narrator.sequent(sequent, proof)
    return "\n".join(narrator.lines)


class _Narrator(Replay):
    def __init__(self) -> None:
        # Whether z3 agrees is for the checker to ask.
        super().__init__(ask_z3=lambda query: True)
        self.lines: list[str] = []
        self.depth = 0
        self.numbers: dict[str, int] = {}

    def reason(self, scope: Scope, sequent: Sequent, proof: rule.Reasoning) -> None:
        self.numbers = {}
        if self.lines:
            self.lines.append("")
        given = ", ".join(to_text(each) for each in sequent.conditions if not _is_routine(each, scope, ranges=False))
        self._say(f"Given {given}." if given else "")
        super().reason(scope, sequent, proof)

    def learn(self, scope: Scope, steps: Sequence[rule.Step]) -> Scope:
        for step in steps:
            goals, facts, after = apply(scope, step)
            told = [fact for fact in facts if not _is_routine(fact, after)]
            if told:
                number = max(self.numbers.values(), default=0) + 1
                self.numbers |= dict.fromkeys(map(key, told), number)
                self._say(f"({number}) {' and '.join(map(to_text, told))}{_reason(step)}.")
            with self._indented(silent=not told):
                self.justify(goals, step.by)
            scope = after
        return scope

    def justify(self, goals: Sequence[Goal], justifications: Sequence[rule.Justification]) -> None:
        for goal, justification in zip(goals, justifications, strict=True):
            if not (_is_routine(goal.claim, goal.scope) or isinstance(justification, rule.Known)):
                self._tell(goal, justification)

    def _tell(self, goal: Goal, justification: rule.Justification) -> None:
        claim = "a contradiction" if goal.claim == FALSE else to_text(goal.claim)
        match justification:
            case rule.Computed():
                self._say(f"Computation gives {claim}.")
            case rule.Scalar(using):
                numbers = sorted({self.numbers.get(key(goal.scope.read(text, "p")), 0) for text in using} - {0})
                self._say(
                    f"{'From ' + ', '.join(f'({n})' for n in numbers) + ', a' if numbers else 'A'}lgebra gives {claim}."
                )
            case rule.After(steps):
                self.justify([Goal(self.learn(goal.scope, steps), goal.claim)], justification.by)
            case rule.Fix(name):
                self._say(f"Take any {name} in the range.")
                self.justify(subgoals(goal, justification), justification.by)
            case rule.Split(on):
                cases = zip(subgoals(goal, justification)[-2:], justification.by[-2:], strict=True)
                for heading, (case, reason) in zip((f"If {on}:", "Otherwise:"), cases, strict=True):
                    self._say(heading)
                    with self._indented():
                        self._tell(case, reason)
            case rule.Known():
                self._say(f"It is known that {claim}.")

    def _say(self, line: str) -> None:
        self.lines += [INDENT * self.depth + line] if line else []

    @contextmanager
    def _indented(self, silent: bool = False) -> Iterator[None]:
        self.depth, start = self.depth + 1, len(self.lines)
        yield
        self.depth -= 1
        del self.lines[start if silent else len(self.lines) :]


def _is_routine(claim: Expression, scope: Scope, ranges: bool = True) -> bool:
    """Definedness, and linear relations between integers."""
    if isinstance(claim, Binder):
        return isinstance(claim.body, Apply | Binder) and _is_routine(claim.body, scope, ranges=False)
    if isinstance(claim, Relation) and ranges and claim != FALSE:
        linear = all(
            not children(x) or (is_scalar_operation(x) and getattr(x, "operator", "") in _LINEAR) for x in parts(claim)
        )
        return linear and all(scope.symbols[name].kind == "integer" for name in variables_of(claim))
    return isinstance(claim, Apply) and claim.operator in ("defined", "finite")


_LINEAR = ("add", "sub", "neg", "ceil", "floor")


def _reason(step: rule.Step) -> str:
    match step:
        case rule.Cite(theorem):
            return f", by {theorem}"
        case rule.Instance(fact, at):
            return f", as {fact}, at {at}"
        case rule.Termwise(_, name):
            return f", term by term at each {name}"
        case rule.Induction(_, name):
            return f", by induction on {name}"
        case rule.Congruent():
            return ", part by part"
        case rule.Tower():
            return ", by the tower rule"
        case rule.Branch() | rule.Extremum():
            return ", by definition"
    return ""
