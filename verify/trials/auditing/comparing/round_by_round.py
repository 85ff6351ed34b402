"""Comparing round by round: probabilities, scores, or the actions or iterates of a deterministic reference."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from msgspec.structs import replace

from verify.checker.discrepancies import RELATIVE_TOLERANCE
from verify.claims.games import ConvexSet, Game, action_count
from verify.claims.trials import Comparison, Difference, Discrepancy
from verify.trials.auditing.comparing.pairs import CONTROL, Actions, Pair, Players, in_batches
from verify.trials.auditing.comparing.probabilities import compare_probabilities
from verify.trials.auditing.process import Message
from verify.trials.auditing.references import option_names
from verify.trials.search import stored

_TRIAL_ROUNDS = 60
_BATCH = 4


class IsRandom(Exception):
    """The reference does more at random than break ties."""


class RoundByRound:
    def __init__(self, players: Players, game: Game) -> None:
        self.players, self.reference = players, players.reference
        self.compared: Comparison = "iterates" if isinstance(game.decisions, ConvexSet) else "actions"
        if players.learner.calls.shown_by and self.reference.calls.shown_by:
            self.compared = "probabilities"
        elif self.reference.has_scores:
            self.compared = "scores"
        self.readings = list(self.reference.readings)
        """The latest to have fitted comes first."""
        self._rules: Message = {"tolerance": 1.01 * float(RELATIVE_TOLERANCE)}
        self._rules |= {"nudging": "freely", "assumes_own_action": False}

    def study_reference(self, games: list[Game]) -> None:
        """From a few short games of its own. Raises `IsRandom`."""
        if self.compared in ("probabilities", "scores"):
            return
        if self.reference.entry and "seed" in option_names(self.reference):
            raise IsRandom
        traits, seed = [], self.players.first_seed + 1
        for game in games[:4]:
            rounds = min(game.horizon, _TRIAL_ROUNDS + 3 * action_count(game.decisions))
            actions, again = self.players.control(game, [seed, seed + 1], rounds, seed)
            if self.compared == "actions":
                traits.append(self._ask("traits", game, seed, actions))
            if traits[-1]["is_random"] if traits else actions != again:
                raise IsRandom
        for way in ("within the range", None):
            self._rules |= {"nudging": way} if any(each["nudging"] == way for each in traits) else {}
        self._rules["assumes_own_action"] = any(each["assumes_own_action"] for each in traits)

    def first_in(self, game: Game, seed: int, rounds: int) -> Difference | Discrepancy | None:
        players = self.players
        if self.compared == "probabilities":
            outcome = compare_probabilities(players.learner, self.reference, game, seed, rounds)
            players.count(game, outcome if isinstance(outcome, int) else 0)
            return None if isinstance(outcome, int) else outcome
        [actions] = players.play(game, [seed], rounds)
        answer = self._ask(self.compared, game, seed, actions)
        if "expected" not in answer:
            players.count(game, answer["agreed"])
            if "doubtful" in answer:
                players.near_miss = f"in round {answer['doubtful']:,} of the game “{game.adversary.name}”"
            self.readings.sort(key=lambda each: each != dict(answer.get("reading", ())))
            return None
        if self.readings != self.reference.readings:
            # What is reported must not depend on which games came before.
            answer = self._ask(self.compared, game, seed, actions, self.reference.readings)
        return players.difference(
            game,
            seed,
            actions[: answer["agreed"] + 1],
            compared=self.compared,
            expected=tuple(None if value is None else stored(round(value, 12)) for value in answer["expected"]),
            reference_call=self.reference.call_text(dict(answer.get("reading", ()))),
        )

    def agrees(self, game: Game, seed: int, actions: Actions) -> bool:
        return bool(self._ask(self.compared, game, seed, actions)["agreed"] == len(actions))

    def confirmed(self, found: Difference, rounds: int) -> Difference | None:
        """A reference may be random in a way that seldom shows. So it must agree with itself. Raises `IsRandom`."""
        found = replace(found, first_seed=self.players.fresh_seed(), paired_rounds=rounds)
        suspicion = f"in round {found.round:,} of one game it did not play as its reference"
        pairs = self.players.test(self.pairs(found), suspicion)
        return replace(found, pairs=pairs) if pairs else None

    def pairs(self, found: Difference) -> Iterator[list[Pair]]:
        game, rounds, seed = found.game, found.paired_rounds, found.seed

        @cache
        def differs(actions: tuple[Any, ...]) -> Fraction:
            return Fraction("expected" in self._ask(self.compared, game, seed, list(actions)))

        def marks(plays: list[Actions]) -> list[Fraction]:
            return [differs(tuple(tuple(a) if isinstance(a, list) else a for a in actions)) for actions in plays]

        for seeds in in_batches(found.first_seed, _BATCH):
            own = marks(self.players.play(game, seeds, rounds, seed))
            control = marks(self.players.control(game, seeds, rounds, seed))
            if any(control):
                raise IsRandom
            yield list(zip(own, control, strict=True))

    def _ask(self, search: str, game: Game, seed: int, actions: Actions, readings: Sequence[Message] = ()) -> Message:
        rules = self._rules | {"readings": [list(reading.items()) for reading in readings or self.readings]}
        # Only a study of its own play follows the reference with the seed of the play that it is shown.
        rules["seed"] = seed + CONTROL if search == "traits" else 0
        return self.reference.answer(game, seed, "first_difference", search=search, actions=actions, rules=rules)
