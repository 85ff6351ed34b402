"""Shares a budget between the searches for a statement with sums, expectations, functions or orders of growth."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from time import process_time

from msgspec.structs import replace as replace_fields

from verify.checker.deductions.scope import FALSE
from verify.checker.sequents import to_prove
from verify.claims.certificate import Inconclusive
from verify.claims.deductions import (
    Construction,
    Countermodel,
    Deduction,
    Disproof,
    Inconsistency,
    Reasoning,
    SequentEvidence,
)
from verify.claims.errors import BadInput
from verify.claims.models import Model
from verify.maths.asymptotics import orders_in
from verify.maths.terms import Expression, Sequent
from verify.maths.walking import head_of, parts
from verify.prover import every_point, orders, paths, series
from verify.prover.attempts import ADVICE, UNDECIDED, Attempt
from verify.prover.deductions import find_deduction
from verify.prover.deductions.citing import lemmas_proved
from verify.prover.models.search import ModelSearch
from verify.support.effort import Effort
from verify.support.points import point_text
from verify.support.terms import has_infinite_range

_BRIEF_SECONDS = 0.05
_FIRST_ATTEMPT = 1.5
_FIRST_ROUND = 10


class SequentAttempt(Attempt[Expression, Deduction | Inconsistency]):
    def __init__(self, sequent: Sequent, steps: Sequence[Expression], effort: Effort) -> None:
        super().__init__(sequent, steps, effort)
        self.sequent, self.seed = sequent, effort.seed_for("models")
        self.models = ModelSearch(sequent, self.seed)
        self.has_orders = bool(orders_in(*sequent.goals))
        self._example: Model | Construction | None = None

    @property
    def _is_undefined(self) -> bool:
        return bool(self.models.undefined)

    def decide(self) -> SequentEvidence | Inconclusive:
        """A large budget is spent in rounds that grow, so that it does not slow down what a small one would find."""
        seconds = _FIRST_ROUND * (1 + len(self.steps))
        while not (found := self._round(process_time() + min(seconds, self.effort.seconds_left()))):
            if seconds >= self.effort.budget or self.models.undefined or self.effort.seconds_left() < _FIRST_ATTEMPT:
                return self.give_up()
            seconds *= 4
        return self.on_both_readings(found) if isinstance(found, Countermodel | Disproof) else found

    def on_both_readings(self, found: Countermodel | Disproof) -> Countermodel | Disproof | Inconclusive:
        return every_point.on_both_readings(self.sequent, found, self.effort.seconds_left(), self.seed)

    def _round(self, end: float) -> SequentEvidence | None:
        def left() -> float:
            return end - process_time()

        lemmas = lemmas_proved()
        # Most false claims fail at a glance and most proofs are short, so each side gets a brief turn first.
        return (
            self.refute(_BRIEF_SECONDS * (6 if self.has_orders else 1))
            or self.prove(first := 0.45 * left() if self.steps else min(_FIRST_ATTEMPT, 0.2 * left()))
            # The library's lemmas are proved once in a process, and that should not cost a claim its turn.
            or (self.prove(min(first, 0.2 * left())) if lemmas_proved() > lemmas else None)
            or self.refute(0.3 * left())
            or self.prove(0.75 * left())
            or self.refute(0.9 * left())
        )

    def refute(self, seconds: float) -> Countermodel | Disproof | None:
        if self.has_orders:
            exact = self.models.counterexample(seconds / 3) if not all(map(orders_in, self.sequent.goals)) else None
            return exact or paths.find_path(self.sequent, seconds, 0.5 * self.effort.seconds_left(), self.seed)
        if has_infinite_range(*self.sequent.goals, *self.sequent.conditions):
            return series.find_disproof(self.sequent, seconds, self.seed)
        return self.models.counterexample(seconds)

    def _prove(self, seconds: float) -> Deduction | Inconsistency | None:
        end = process_time() + seconds
        self._example = self._example or self._find_example(seconds / 2)
        if self._example is None:
            proof = find_deduction(replace(self.sequent, goals=(FALSE,)), end - process_time(), seed=self.seed)
            return Inconsistency(proof) if proof else None
        for draft, share in self._drafts(end):
            if proof := self._deduce(to_prove(self.sequent, draft), share * (end - process_time())):
                kind = "example" if isinstance(self._example, Model) else "construction"
                return replace_fields(draft, proof=proof, **{kind: self._example})
        return None

    def _deduce(self, goals: Sequent, seconds: float) -> Reasoning | None:
        return find_deduction(goals, seconds, self.steps, self.seed, self._proved_steps.add)

    def _find_example(self, seconds: float) -> Model | Construction | None:
        if has_infinite_range(*self.sequent.conditions):
            return series.find_construction(self.sequent, seconds, self.seed)
        return self.models.example(seconds)

    def _drafts(self, end: float) -> Iterator[tuple[Deduction, float]]:
        """Evidence that lacks only its proof, with the share of the time left that each is worth."""
        if self.has_orders:
            yield from orders.constants_to_try(self.sequent, end, self.seed)
        else:
            yield Deduction(Reasoning(())), 1.0

    def give_up(self) -> Inconclusive:
        if self.models.undefined:
            model, why = self.models.undefined
            place = f" at {_text(model)}" if model.values else ""
            raise BadInput(f"{self._named(why.part)} is undefined{place}: it needs {self._named(why.needs)}")
        if self._fault:
            raise self._fault
        if self._example is None:
            return Inconclusive("no values were found that meet the conditions, and no proof that none do")
        if self.has_orders and (
            unlimited := set(self.sequent.symbols) - {head_of(x)[0] for x in parts(*self.sequent.conditions)}
        ):
            advice = f"give {min(unlimited)} a range, since one constant must serve for all its values"
            return Inconclusive(f"neither a proof nor a path to infinity was found: {advice}")
        closest = self.models.closest
        tried = (f"the closest case left a margin of {closest[1]:.2g}",) if closest else ()
        return Inconclusive(f"{UNDECIDED}: {ADVICE}", tried, closest=closest[0] if closest else None)

    def _what_became_of(self, step: Expression, seconds: float) -> str:
        found = ModelSearch(replace(self.sequent, goals=(step,)), self.seed).counterexample(seconds)
        return f"fails at {_text(found.model)}" if found else "was not proved"


def _text(model: Model) -> str:
    chances = {"probabilities": f"({', '.join(map(str, model.probabilities))})"} if model.probabilities else {}
    return point_text(model.values | chances, longest=300)
