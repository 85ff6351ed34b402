"""Closes in on the value of one variable at which a claim turns from refuted to proved."""

from collections.abc import Callable
from dataclasses import replace
from time import process_time

from msgspec.structs import replace as replace_field

from verify.claims.errors import BadInput
from verify.claims.inequalities import Computation, Counterexample, Derivation, InequalityEvidence, InequalityStatement
from verify.claims.proofs import Proof
from verify.maths.evaluation import evaluate
from verify.maths.points import ExactPoint, certainly, is_witness, read_span, read_value, write_point
from verify.maths.printing import number_text
from verify.maths.problem import read_problem
from verify.maths.reals import rational
from verify.maths.terms import Number
from verify.prover.deciding import decide, refute
from verify.prover.scales import Scale, last_true
from verify.support.claim import Claim, Finding
from verify.support.effort import Effort
from verify.support.progress import say

_MAX_ROUNDS = 12
_MAX_PUSHES = 12
_LOOSENINGS = (2, 11, 101, 1001, 10_001)
_LOOSE_DIGITS = 8


class _Settled(Claim):
    """Its evidence is found already, and the checker judges it like any other."""

    def __init__(self, id: str, statement: InequalityStatement, evidence: InequalityEvidence) -> None:
        super().__init__(id, statement, {"expect": "refuted" if isinstance(evidence, Counterexample) else "proved"})
        self.evidence = evidence

    def search(self, effort: Effort) -> Finding:
        return Finding(self.evidence)


class Bracketing:
    """Walks from a value that is refuted towards the values that are not. Values go by their number on the scale."""

    def __init__(
        self, statement: InequalityStatement, steps: tuple[str, ...], name: str, sign: str, scale: Scale, effort: Effort
    ) -> None:
        self.statement, self.steps, self.name, self.sign = statement, steps, name, sign
        self.scale, self.effort = scale, effort
        self.problem = read_problem(statement)
        if name not in self.problem.variables:
            raise BadInput(
                f"{name} is not a free variable of the claim; those are: {', '.join(self.problem.variables)}"
            )
        self.direction = 1 if sign == ">=" else 0
        self.refuted: tuple[int, ExactPoint] | None = None
        self.haven: int | None = None
        """A value that the search did not refute."""
        self.ties: dict[str, Proof] = {}
        self.proved: tuple[int, Derivation | Computation] | None = None

    def run(self, starts: list[int]) -> dict[str, tuple[int, Claim]]:
        """For `refuted` and `proved`, if found: the number on the scale, and a claim that carries its evidence."""
        if self._is_refuted(starts[0]) or self._is_refuted_around(starts[0], starts[1:]):
            self._close_in()
        else:
            self._decide(starts[0], self.effort.seconds_left() / 2)
        while self.refuted and not self.proved and self._prove_nearby():
            self._close_in()
        return self._ends()

    @property
    def _end(self) -> int:
        if self.haven is not None and (not self.refuted or self.direction * (self.haven - self.refuted[0]) > 0):
            return self.haven
        return self.direction * self.scale.last

    def _is_refuted_around(self, haven: int, others: list[int]) -> bool:
        """The walk then heads for the haven and stops there, since the claim may hold only in a window."""
        for number in others:
            self.haven, self.direction = haven, 1 if haven > number else -1
            if self._is_refuted(number):
                return True
        self.haven, self.direction = None, 1 if self.sign == ">=" else 0
        return False

    def _with(self, number: int) -> InequalityStatement:
        condition = f"{self.name} {self.sign} {number_text(self.scale.value(number))}"
        return replace_field(self.statement, given=(*self.statement.given, condition))

    def _effort(self, seconds: float) -> Effort:
        return replace(self.effort, budget=seconds, started=process_time())

    def _is_refuted(self, number: int) -> bool:
        if self.refuted and self.direction * (number - self.refuted[0]) <= 0:
            return True
        # What this search misses costs a failed proof later, and it misses more in more variables.
        rounds = min(3 * len(self.problem.variables) ** 2, _MAX_ROUNDS)
        found = refute(self._with(number), self._effort(self.effort.seconds_left() / 5), rounds)
        if found is None or read_span(found.witness):
            return False
        self._push(number, found)
        return True

    def _close_in(self) -> None:
        """Each witness is pushed as far as it goes, which often reaches the boundary at once.

        Leaping comes last, since a search that overshoots the boundary runs to its end.
        """
        for _ in range(_MAX_PUSHES):
            assert self.refuted
            if self.refuted[0] == self._end or not self._is_refuted(self.refuted[0] + self.direction):
                return
        assert self.refuted
        last_true(self._is_refuted, self.refuted[0], self._end)

    def _push(self, number: int, found: Counterexample) -> None:
        """Keep the other variables of a witness, and move this one while the claim still fails."""
        for texts in filter(None, (found.witness, found.worst)):
            point = {name: read_value(text) for name, text in texts.items()}
            fails = self._fails_along(point)
            start = self._number_below(point, number) if self.sign == ">=" else number
            self.direction = self.direction or self._way_out(point, fails, start)
            last = last_true(fails, start, self._end)
            at = self._moved(point, last) if last != start or self.sign == "=" else point
            if not self.refuted or self.direction * (last - self.refuted[0]) > 0:
                self.refuted = last, at
                self.ties = {} if fails(last) else found.ties
        say(f"refuted at {self.name} = {number_text(self.scale.value(last))}")

    def _moved(self, point: ExactPoint, number: int) -> ExactPoint:
        return point | {self.name: Number(self.scale.value(number))}

    def _fails_along(self, point: ExactPoint) -> Callable[[int], bool]:
        return lambda number: is_witness(self.problem, self._moved(point, number))

    def _number_below(self, point: ExactPoint, least: int) -> int:
        value = evaluate(point[self.name])
        return last_true(lambda number: bool(value >= rational(self.scale.value(number))), least, self._end)

    def _way_out(self, point: ExactPoint, fails: Callable[[int], bool], start: int) -> int:
        """The direction in which the constant mends the claim at this point, or at least excludes the point."""

        def merit(direction: int) -> tuple[bool, bool]:
            last = last_true(fails, start, direction * self.scale.last)
            beyond = self._moved(point, last + direction)
            mended = all(certainly(each, beyond) for each in self.problem.goals + self.problem.conditions)
            return mended, abs(last) < self.scale.last

        return max((1, -1), key=merit)

    def _prove_nearby(self) -> bool:
        """Try ever looser values. True if one of them turns out to be refuted."""
        assert self.refuted
        before = self.refuted[0]
        # Near 1e90, a few integers further on is no easier.
        unit = 10 ** max(len(str(abs(before))) - _LOOSE_DIGITS, 0)
        looser = [(before // unit + self.direction * step) * unit for step in _LOOSENINGS]
        for number in [before + self.direction, *looser] if before != self._end else ():
            self._decide(number, self.effort.seconds_left() / 2)
            if self.proved or self.refuted[0] != before or self.effort.seconds_left() < 0.2:
                return self.refuted[0] != before
        return False

    def _decide(self, number: int, seconds: float) -> None:
        say(f"proving {self._with(number).given[-1]}")
        evidence = decide(self._with(number), self.steps, self._effort(seconds)).evidence
        if isinstance(evidence, Counterexample) and not read_span(evidence.witness):
            self._push(number, evidence)
        elif isinstance(evidence, Derivation | Computation):
            self.proved = number, evidence

    def _ends(self) -> dict[str, tuple[int, Claim]]:
        ends: dict[str, tuple[int, Claim]] = {}
        if self.refuted:
            statement = self._with(self.refuted[0])
            evidence = Counterexample(write_point(read_problem(statement), self.refuted[1]), ties=self.ties)
            ends["refuted"] = self.refuted[0], _Settled("refuted-end", statement, evidence)
        if self.proved:
            ends["proved"] = self.proved[0], _Settled("proved-end", self._with(self.proved[0]), self.proved[1])
        return ends
