"""How a learner differs from its reference, in plain words."""

from collections.abc import Sequence
from fractions import Fraction
from statistics import fmean

from verify.certificates.exhibits import Note, Table
from verify.checker.discrepancies import PAIRED_LEVEL, exceeds, paired_test
from verify.claims.games import Contexts, ConvexSet
from verify.claims.trials import Difference, Subject, TrialEvidence, Trials, TrialStatement
from verify.report.explain.explanation import Explanation
from verify.report.explain.games import game_listing, joined_by_and, number, vector_text, witness_of

_ROUNDS_IN_WORDS = 4
_HUGE = Fraction(10**300)
_AGREED = {
    "probabilities": "Its probabilities were the reference's",
    "scores": "It played an action with the reference's largest score",
    "actions": "Up to ties, its actions were the reference's",
    "iterates": "Its points were the reference's",
    "frequencies": "Its actions were about as frequent as the reference's",
}


def agreement(trials: Trials) -> str:
    built = f", with the reference {trials.reference_call}" if trials.reference_call else ""
    return f"{_AGREED[trials.compared]} in all {trials.compared_rounds:,} rounds compared{built}"


def needs_no_seed(evidence: TrialEvidence) -> bool:
    """Is it only about the likeness to a deterministic reference?"""
    if isinstance(evidence, Difference) or (isinstance(evidence, Trials) and not evidence.experiments):
        return evidence.compared in ("scores", "actions", "iterates")
    return False


def explain(statement: TrialStatement, found: Difference) -> Explanation:
    words, game = _Words(statement.subject or Subject(""), found), found.game
    details = [game_listing(statement, game)]
    if found.history:
        start = found.round - len(found.history)
        rows = [(f"{t:,}", words.action(a), words.vector(told)) for t, (a, told) in enumerate(found.history, start)]
        title = "The history" if start == 1 else "The end of the history"
        details.append(Table(title, ("Round", "Played", "Told"), tuple(rows)))
    if found.compared == "scores":
        ranked = sorted(enumerate(found.expected), key=lambda pair: -_value(pair[1]))[:10]
        scores = tuple((words.action([Fraction(arm)]), f"{_value(score):.6g}") for arm, score in ranked)
        details.append(Table(f"The reference's scores in round {found.round:,}", ("Action", "Score"), scores))
    if found.pairs:
        details.append(Note("The test", words.test()))
    facts = witness_of(game, found.seed, round=found.round, compared=found.compared)
    facts["reference"] = found.reference_call
    hint = f"; it does agree, in the few games tried, if the reference has {found.fits}" if found.fits else ""
    return Explanation(f"Differs from {found.reference_call} {words.difference()}{hint}", details, facts)


def _value(score: Fraction | None) -> float:
    return float("inf") if score is None else float(max(-_HUGE, min(score, _HUGE)))


class _Words:
    def __init__(self, subject: Subject, found: Difference) -> None:
        self.subject, self.found = subject, found
        self.on_points = isinstance(found.game.decisions, ConvexSet)

    def vector(self, values: Sequence[Fraction | None]) -> str:
        known = [value or Fraction(0) for value in values]
        return number(known[0]) if len(known) == 1 else vector_text(known)

    def action(self, action: Sequence[Fraction | None]) -> str:
        if self.on_points or len(action) != 1:
            return self.vector(action)
        return f"arm {(action[0] or 0) + self.subject.first_arm}"

    def difference(self) -> str:
        found, played = self.found, self.action(self.found.played)
        if found.compared == "totals":
            own, other = (fmean(_value(pair[side]) for pair in found.pairs) for side in (0, 1))
            start = f"over its first {found.round:,} rounds ({found.game.adversary.name}): "
            if self.on_points:
                return f"{start}{found.event} is {number(own)} on average, and the reference's {number(other)}"
            rounds = f"{number(abs(own - other))} {'more' if own > other else 'fewer'} rounds"
            return f"{start}after the same histories, it {found.event} in {rounds} a game"
        start = f"in round {found.round:,}: {self._history()}it plays {played}"
        if found.compared == "frequencies":
            own, other = (fmean(_value(pair[side]) for pair in found.pairs) for side in (0, 1))
            return f"{start} in {own:.0%} of {len(found.pairs):,} fresh runs, and the reference in {other:.0%}"
        if found.compared == "iterates" and found.played and played == self.action(found.expected):
            pairs = zip(found.played, map(_value, found.expected), strict=False)
            _, index, own, other = max((abs(_value(a) - b), at, _value(a), b) for at, (a, b) in enumerate(pairs))
            return f"{start}, with {own:.7g} in coordinate {index}, where the reference has {other:.7g}"
        if found.compared != "scores":
            return f"{start}, and the reference {self.action(found.expected)}"
        scores = list(map(_value, found.expected))
        best, own = scores.index(max(scores)), scores[int(found.played[0])]
        rival = "has no play that counts, and is due" if scores[best] == float("inf") else f"scores {scores[best]:.5g}"
        return f"{start}, which scores {own:.5g}, while {self.action([Fraction(best)])} {rival}"

    def _history(self) -> str:
        found = self.found
        is_short = 0 < len(found.history) == found.round - 1 <= _ROUNDS_IN_WORDS
        if isinstance(found.game.decisions, Contexts) or not is_short:
            return f"in the game “{found.game.adversary.name}” with seed {found.seed}, " if found.round > 1 else ""
        verb = "lost" if self.subject.losses else "gained"
        if self.subject.feedback != "bandit":
            verb = "had the gradient" if self.on_points else "was told"
        rounds = [f"{self.action(action)} {verb} {self.vector(told)}" for action, told in found.history]
        return f"after {joined_by_and(rounds)}, "

    def test(self) -> str:
        pairs = self.found.pairs
        wins, losses = sum(exceeds(a, b) for a, b in pairs), sum(exceeds(b, a) for a, b in pairs)
        return (
            f"The learner and the reference each played {len(pairs):,} trials on fresh seeds, and were measured alike. "
            f"The learner's value was the larger in {wins:,} pairs, and the smaller in {losses:,}. That gives "
            f"p = {float(paired_test(pairs)):.2g}, and refutes at {float(PAIRED_LEVEL):.3g}."
        )
