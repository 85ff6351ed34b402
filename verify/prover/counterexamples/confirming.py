"""What the search has found. Each finding is confirmed at an exact point, as the checker will confirm it."""

from collections import Counter
from contextlib import suppress

from flint import ctx

from verify.maths.evaluation import Undefined, refine
from verify.maths.points import ExactPoint, definitions_exist, is_proper, requirements
from verify.maths.terms import Number, Problem, Relation
from verify.maths.values import Unknown
from verify.prover.counterexamples.coordinates import size
from verify.prover.counterexamples.descent import Sample
from verify.prover.counterexamples.margin import Evaluation, Margins
from verify.prover.counterexamples.rounding import Test, balls, complexity, exact_points, simplest
from verify.support.points import holds, is_witness, meets_conditions
from verify.support.terms import is_strict

_PATIENCE = 12
"""After this many fruitless examinations of one kind, only a dwindling share is made."""


class Findings:
    def __init__(self, problem: Problem, margins: Margins) -> None:
        self.problem = problem
        self.margins = margins
        self.example: ExactPoint | None = None
        self.witness: ExactPoint | None = None
        self.undefined: ExactPoint | None = None
        self.likely_examples: list[ExactPoint] = []
        self.likely_witnesses: list[tuple[ExactPoint, int]] = []
        """These lack only a proof of a tie between irrational numbers. The integer is the goal that fails."""
        self._asked: Counter[str] = Counter()

    def examine(self, sample: Sample, refined: bool) -> None:
        state, _, goal = sample.evaluation
        if state == "outside":
            return
        if self.example is None and self._worth("example"):
            self.example = self.near(sample, self._is_example)
        if state == "undefined" and self.undefined is None and self._worth(f"undefined {size(sample.coordinates) < 9}"):
            self.undefined = self.near(sample, lambda point: bool(self.why_undefined(point)))
        strict = is_strict(self.problem.goals[goal])
        touching = strict and (state == "tie" or (state == "holds" and refined and sample.evaluation.gap < 1e-6))
        # Where one goal of a chain is undefined, another may fail.
        partly = state == "undefined" and len(self.problem.goals) > 1
        if self.witness is None and (state == "broken" or touching or partly) and self._worth(state):
            self.witness = self.witness_near(sample)
            if self.witness is None and touching and refined:
                self.witness = self._round_tie_near(sample)

    def near(self, sample: Sample, passes: Test) -> ExactPoint | None:
        return next(filter(passes, exact_points(sample.axes, sample.coordinates)), None)

    def witness_near(self, sample: Sample) -> ExactPoint | None:
        return self.near(sample, self.is_witness)

    def evaluation_at(self, point: ExactPoint) -> Evaluation:
        # A value such as 1 - 1e-300 must not round to its boundary.
        lengths = (part.value.denominator.bit_length() for part in point.values() if isinstance(part, Number))
        with ctx.workprec(512 * (1 + min(max(lengths, default=0) // 256, 7))):
            return self.margins.evaluate(balls(point))

    def is_witness(self, point: ExactPoint) -> bool:
        evaluation = self.evaluation_at(point)
        if evaluation.state == "holds" or (evaluation.state == "outside" and evaluation.margin > 0):
            return False
        if is_witness(self.problem, point):
            return True
        strict = is_strict(self.problem.goals[evaluation.goal])
        if (
            (evaluation.state == "broken" or strict)
            and self._only_ties(point, evaluation.goal)
            and definitions_exist(self.problem, point)
        ):
            self.likely_witnesses.append((point, evaluation.goal))
        return False

    def why_undefined(self, point: ExactPoint) -> Undefined | None:
        if meets_conditions(self.problem, point):
            sides = [side for goal in self.problem.goals for side in (goal.left, goal.right)]
            for expression in [*(value for _, value in self.problem.definitions), *sides]:
                try:
                    refine(lambda evaluator: evaluator.value(expression), point)  # noqa: B023
                except Undefined as undefined:
                    return undefined
                except Unknown:
                    continue
        return None

    def _worth(self, kind: str) -> bool:
        self._asked[kind] += 1
        return self._asked[kind] % (1 + self._asked[kind] // _PATIENCE) == 0

    def _is_example(self, point: ExactPoint) -> bool:
        if meets_conditions(self.problem, point):
            return True
        if self._only_ties(point, None):
            self.likely_examples.append(point)
        return False

    def _only_ties(self, point: ExactPoint, failing: int | None) -> bool:
        """Is nothing against the point, which is also short enough to reason about?"""
        with suppress(Undefined):
            needed = requirements(self.problem, failing).values()
            short = complexity(*point.values())[0] < 200
            return short and is_proper(self.problem, point) and all(_may_be_tie(each, point) for each in needed)
        return False

    def _round_tie_near(self, sample: Sample) -> ExactPoint | None:
        """Where a strict claim is only touched, the place is often a simple fraction."""

        def touches(point: ExactPoint) -> bool:
            evaluation = self.evaluation_at(point)
            return evaluation.state == "tie" or (
                evaluation.state == "holds" and evaluation.gap <= sample.evaluation.gap + 1e-14
            )

        point = self.near(sample, touches)
        point = point and simplest(point, touches)
        return point if point and self.is_witness(point) else None


def _may_be_tie(relation: Relation, point: ExactPoint) -> bool:
    truth = holds(relation, point)
    return truth or (truth is None and relation.sign in ("<=", ">=", "=="))
