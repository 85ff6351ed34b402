"""Witnesses in which one variable can be moved, to see how far the claim goes on failing."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from msgspec import structs

from verify.claims.deductions import Countermodel
from verify.claims.inequalities import Counterexample, InequalityStatement
from verify.claims.models import Model
from verify.claims.proofs import Proof
from verify.maths.points import TO, ExactPoint, certainly, read_value
from verify.maths.printing import number_text
from verify.maths.problem import read_problem, read_sequent
from verify.maths.terms import Expression, Number, Problem, Sequent
from verify.prover.models.search import is_confirmed
from verify.support.points import is_witness, write_point

MAX_MOVED_SIZE = 20_000
"""An integer of a model may be the length of a sum, so it is moved no further than this."""


@dataclass(frozen=True)
class PointWitness:
    problem: Problem
    point: ExactPoint
    ties: dict[str, Proof] = field(default_factory=dict)

    def value(self, name: str) -> Expression:
        return self.point[name]

    def moved(self, name: str, value: Fraction) -> "PointWitness":
        return replace(self, point=self.point | {name: Number(value)})

    def fails(self) -> bool:
        return is_witness(self.problem, self.point)

    def holds(self) -> bool:
        return all(certainly(each, self.point) for each in self.problem.goals + self.problem.conditions)

    def evidence(self, statement: InequalityStatement) -> Counterexample:
        return Counterexample(write_point(read_problem(statement), self.point), ties={} if self.fails() else self.ties)


@dataclass(frozen=True)
class ModelWitness:
    sequent: Sequent
    model: Model
    goal: int
    in_reach: bool = True

    def value(self, name: str) -> Expression:
        return read_value(self.model.values[name])

    def moved(self, name: str, value: Fraction) -> "ModelWitness":
        model = structs.replace(self.model, values=self.model.values | {name: number_text(value)})
        return replace(
            self, model=model, in_reach=self.sequent.symbols[name].kind != "integer" or abs(value) <= MAX_MOVED_SIZE
        )

    def fails(self) -> bool:
        return self.in_reach and is_confirmed(self.sequent, self.model, self.goal)

    def holds(self) -> bool:
        both = replace(self.sequent, conditions=self.sequent.conditions + self.sequent.goals)
        return self.in_reach and is_confirmed(both, self.model)

    def evidence(self, statement: InequalityStatement) -> Countermodel:
        defined = dict(read_sequent(statement).definitions)
        values = {name: value for name, value in self.model.values.items() if name not in defined}
        return Countermodel(structs.replace(self.model, values=values), self.goal)


Witness = PointWitness | ModelWitness


def witnesses_in(statement: InequalityStatement, found: Counterexample | Countermodel) -> list[Witness]:
    """Those that can be moved. One with a span cannot."""
    if isinstance(found, Countermodel):
        return [ModelWitness(read_sequent(statement), found.model, found.goal)]
    if any(TO in text for text in found.witness.values()):
        return []
    points = [
        {name: read_value(text) for name, text in texts.items()}
        for texts in (found.witness, found.worst)
        if texts is not None
    ]
    return [PointWitness(read_problem(statement), point, found.ties) for point in points]
