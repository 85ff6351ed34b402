"""Closes in on the value of one variable at which a claim turns from refuted to proved."""

from collections.abc import Callable

from msgspec.structs import replace as replace_fields

from verify.claims.certificate import Evidence
from verify.claims.deductions import Deduction, Disproof
from verify.claims.errors import BadInput
from verify.claims.inequalities import Computation, Derivation, InequalityStatement
from verify.maths.printing import number_text
from verify.maths.problem import as_problem, read_sequent
from verify.maths.reals import rational
from verify.prover.deciding import Refutation, decide, refute
from verify.prover.scales import Scale, last_true
from verify.prover.witnesses import Witness, witnesses_in
from verify.support.claim import Claim, Finding
from verify.support.effort import Effort
from verify.support.points import evaluate
from verify.support.progress import say

_MAX_ROUNDS = 12
_MAX_PUSHES = 12
_LOOSENINGS = (2, 11, 101, 1001, 10_001)
_LOOSE_DIGITS = 8


class _Settled(Claim):
    """Its evidence is found already, and the checker judges it like any other."""

    def __init__(self, id: str, statement: InequalityStatement, evidence: Evidence) -> None:
        super().__init__(id, statement, {"expect": "refuted" if isinstance(evidence, Refutation) else "proved"})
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
        self.sequent = read_sequent(statement)
        numbers = [
            x for x, symbol in self.sequent.symbols.items() if symbol.kind in ("real", "integer") and not symbol.indices
        ]
        if name not in numbers:
            raise BadInput(f"{name} is not a free variable of the claim; those are: {', '.join(numbers)}")
        self.direction = 1 if sign == ">=" else 0
        self.refuted: tuple[int, Witness | Disproof] | None = None
        self.unrefuted: int | None = None
        """A value that the search did not refute."""
        self.proved: tuple[int, Derivation | Computation | Deduction] | None = None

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
        if self.unrefuted is not None and (not self.refuted or self.direction * (self.unrefuted - self.refuted[0]) > 0):
            return self.unrefuted
        return self.direction * self.scale.last

    def _is_refuted_around(self, unrefuted: int, others: list[int]) -> bool:
        """The walk then stops at the value that was not refuted, since the claim may hold only in a window."""
        for number in others:
            self.unrefuted, self.direction = unrefuted, 1 if unrefuted > number else -1
            if self._is_refuted(number):
                return True
        self.unrefuted, self.direction = None, 1 if self.sign == ">=" else 0
        return False

    def _with(self, number: int) -> InequalityStatement:
        condition = f"{self.name} {self.sign} {number_text(self.scale.value(number))}"
        return replace_fields(self.statement, given=(*self.statement.given, condition))

    def _is_refuted(self, number: int) -> bool:
        if self.refuted and self.direction * (number - self.refuted[0]) <= 0:
            return True
        # What this search misses costs a failed proof later, and it misses more in more variables.
        rounds = min(3 * len(self.sequent.symbols) ** 2, _MAX_ROUNDS)
        found = refute(self._with(number), self.effort.with_budget(self.effort.seconds_left() / 5), rounds)
        return found is not None and self._push(number, found)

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

    def _push(self, number: int, found: Refutation) -> bool:
        """Move this variable of a witness while the claim still fails. False if the witness cannot serve as an end."""
        if isinstance(found, Disproof):
            far = self._with(self.scale.power_of_ten(12))
            self.direction = self.direction or (
                -1 if refute(far, self.effort.with_budget(self.effort.seconds_left() / 10)) else 1
            )
            self._keep(number, found)
            return True
        witnesses = witnesses_in(self.statement, found)
        for witness in witnesses:
            fails = self._fails_along(witness)
            start = self._number_below(witness, number) if self.sign == ">=" else number
            self.direction = self.direction or self._way_out(witness, fails, start)
            last = last_true(fails, start, self._end)
            self._keep(last, self._moved(witness, last) if last != start or self.sign == "=" else witness)
        return bool(witnesses)

    def _keep(self, number: int, witness: Witness | Disproof) -> None:
        if not self.refuted or self.direction * (number - self.refuted[0]) > 0:
            self.refuted = number, witness
            say(f"refuted at {self.name} = {number_text(self.scale.value(number))}")

    def _moved(self, witness: Witness, number: int) -> Witness:
        return witness.moved(self.name, self.scale.value(number))

    def _fails_along(self, witness: Witness) -> Callable[[int], bool]:
        return lambda number: self._moved(witness, number).fails()

    def _number_below(self, witness: Witness, least: int) -> int:
        value = evaluate(witness.value(self.name))
        return last_true(lambda number: bool(value >= rational(self.scale.value(number))), least, self._end)

    def _way_out(self, witness: Witness, fails: Callable[[int], bool], start: int) -> int:
        """The direction in which the constant mends the claim at this point, or at least excludes the point."""

        def merit(direction: int) -> tuple[bool, bool]:
            last = last_true(fails, start, direction * self.scale.last)
            return self._moved(witness, last + direction).holds(), abs(last) < self.scale.last

        return max((1, -1), key=merit)

    def _prove_nearby(self) -> bool:
        """Try ever looser values. True if one of them turns out to be refuted."""
        assert self.refuted
        before = self.refuted[0]
        # Near 1e90, a few integers further on is no easier.
        unit = 10 ** max(len(str(abs(before))) - _LOOSE_DIGITS, 0)
        looser = [(before // unit + self.direction * step) * unit for step in _LOOSENINGS]
        share = 1 / 2
        if self.scale.digits and as_problem(self.sequent) is None:
            # The worst case of a sum is often a limit, which no witness reaches, and which is often a round number.
            rounder = [
                (before - (self.direction > 0)) // 10**k * 10**k + 10**k * (self.direction > 0) + 1
                for k in range(1, self.scale.digits)
            ]
            looser = sorted(
                {x for x in (*rounder, *looser[2:]) if self.direction * (x - before) > 1}, key=lambda x: abs(x - before)
            )
            share = 1 / 5
        for number in [before + self.direction, *looser] if before != self._end else ():
            self._decide(number, share * self.effort.seconds_left())
            if self.proved or self.refuted[0] != before or self.effort.seconds_left() < 0.2:
                return self.refuted[0] != before
        return False

    def _decide(self, number: int, seconds: float) -> None:
        say(f"proving {self._with(number).given[-1]}")
        evidence = decide(self._with(number), self.steps, self.effort.with_budget(seconds)).evidence
        if isinstance(evidence, Refutation):
            self._push(number, evidence)
        elif isinstance(evidence, Derivation | Computation | Deduction):
            self.proved = number, evidence

    def _ends(self) -> dict[str, tuple[int, Claim]]:
        ends: dict[str, tuple[int, Claim]] = {}
        if self.refuted:
            statement, witness = self._with(self.refuted[0]), self.refuted[1]
            evidence = witness if isinstance(witness, Disproof) else witness.evidence(statement)
            ends["refuted"] = self.refuted[0], _Settled("refuted-end", statement, evidence)
        if self.proved:
            ends["proved"] = self.proved[0], _Settled("proved-end", self._with(self.proved[0]), self.proved[1])
        return ends
