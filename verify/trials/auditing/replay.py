"""Playing an audit's trials again. The learner comes from the user's files, never from the certificate."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from verify.checker.ruling import insist
from verify.claims.errors import BadInput, Rejected
from verify.claims.games import Game
from verify.claims.trials import (
    Crash,
    Difference,
    Discrepancy,
    SkewedDraws,
    TrialEvidence,
    Trials,
    TrialStatement,
)
from verify.support.claim import Claim
from verify.trials.auditing.claim import LearnerClaim
from verify.trials.auditing.comparing.pairs import Players
from verify.trials.auditing.comparing.plan import Comparer
from verify.trials.auditing.draws import tally_of
from verify.trials.auditing.finding_calls import find_calls
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.named_files import factories_in
from verify.trials.auditing.references import Reference
from verify.trials.auditing.statements import sets_of
from verify.trials.auditing.subjects import interpreter
from verify.trials.hypotheses import games_within
from verify.trials.repeating import insist_same, runs_of, seeds_of
from verify.trials.search import Failure

_COMPARED_SECONDS, _COMPARED_HORIZON = 0.5, 2000


def replay(
    claim: Claim | None, statement: TrialStatement, evidence: TrialEvidence, files: Sequence[Path], python: str | None
) -> None:
    if not isinstance(claim, LearnerClaim):
        claim = LearnerClaim("replay", statement, {}, factories_in(files, statement), interpreter(python))
    insist(evidence.seeding != "unfixed", "the learner's seed does not fix its play, so its trials cannot be repeated")
    with ExitStack() as stack:
        harness, reference = claim.harnesses(stack)
        try:
            _repeat(harness, reference, evidence)
        except Failure as failure:
            again = failure.evidence
            insist(type(again) is type(evidence), f"played again, the learner fails otherwise: {again!r:.200}")
            _insist_same_failure(evidence, again)
        except BadInput as error:
            raise Rejected(f"{error}\nIf the learner needs another interpreter, name it with --python.") from None
        calls = harness.call_texts()
        insist(evidence.calls in ((), calls), f"played again, the learner is called otherwise: {'; '.join(calls)}")


def _repeat(harness: Harness, reference: Reference | None, evidence: TrialEvidence) -> None:
    if isinstance(evidence, Trials):
        for first in runs_of(evidence)[:1]:
            _find_calls(harness, reference, first.game, first.first_seed)
        for experiment in runs_of(evidence):
            trials = harness.trials(experiment.game, seeds_of(experiment))
            insist_same(harness.statement, experiment, [trial["regret"] for trial in trials])
        if reference and evidence.compared_rounds:
            _compare_again(harness, reference, evidence.search.seeds[0])
        return
    seed = evidence.first_seed if isinstance(evidence, SkewedDraws) else evidence.seed
    _find_calls(harness, reference, evidence.game, seed)
    if isinstance(evidence, SkewedDraws):
        trials = harness.trials(evidence.game, range(seed, seed + len(evidence.happened)))
        for trial, happened, expected in zip(trials, evidence.happened, evidence.expected, strict=True):
            times, chance = tally_of(trial, evidence.action)
            insist(
                times == happened and abs(chance - expected) <= expected / 10**6,
                f"seed {trial['seed']} draws otherwise",
            )
        return
    if isinstance(evidence, Discrepancy | Difference) and reference:
        starts = {evidence.game.decisions: evidence.game.horizon}
        if again := Comparer(Players(harness, reference, 0), starts).repeat(evidence):
            raise Failure(again)
    else:
        harness.trials(evidence.game, [seed])
    raise Rejected(f"played again with seed {seed}, the learner does not fail")


def _find_calls(harness: Harness, reference: Reference | None, game: Game, seed: int) -> None:
    reference.find_calls_of_both(harness, game, seed) if reference else find_calls(harness, game, seed)


def _compare_again(harness: Harness, reference: Reference, first_seed: int) -> None:
    """The games that were compared are not stored, so this is a spot check on the first few."""
    statement = harness.statement
    sets = sets_of(statement)
    horizon = statement.horizon or _COMPARED_HORIZON
    _find_calls(harness, reference, games_within(statement, sets[0], horizon)[0], first_seed)
    comparer = Comparer(Players(harness, reference, first_seed), dict.fromkeys(sets, horizon))
    comparer.run(_COMPARED_SECONDS, math.inf)


def _insist_same_failure(stored: TrialEvidence, again: TrialEvidence) -> None:
    if isinstance(stored, Crash) and isinstance(again, Crash):
        # Where a slow learner is stopped depends on the clock.
        same = stored.cause == again.cause and (stored.round == again.round or stored.cause == "hang")
        insist(same, f"played again, the learner fails at round {again.round:,}: {again.message}")
    if isinstance(stored, Discrepancy) and isinstance(again, Discrepancy):
        pairs = zip((*stored.shown, *stored.expected), (*again.shown, *again.expected), strict=True)
        same = stored.round == again.round and all(abs(old - new) < 1e-8 for old, new in pairs)
        insist(same, f"played again, the probabilities differ at round {again.round:,}, and by other numbers")
    if isinstance(stored, Difference) and isinstance(again, Difference):
        same = all(getattr(stored, name) == getattr(again, name) for name in ("round", "compared", "reference_call"))
        before, after = _numbers_in(stored), _numbers_in(again)
        same = same and len(before) == len(after) and all(map(partial(math.isclose, abs_tol=1e-8), before, after))
        insist(same, f"played again, the learner differs at round {again.round:,}, and in another way")


def _numbers_in(found: Difference) -> list[float]:
    history = (number for turn in found.history for part in turn for number in part)
    return [math.inf if each is None else float(each) for each in (*found.played, *found.expected, *history)]
