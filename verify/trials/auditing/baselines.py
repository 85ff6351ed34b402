"""Is a learner's regret worse than in a stored audit? It plays that audit's games again, on other seeds."""

import hashlib
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from verify.certificates.envelope import Certificate
from verify.certificates.writing import encode
from verify.checker.statistics import LEVEL, rank_test
from verify.checker.trials import baseline_p_value
from verify.claims.errors import BadInput
from verify.claims.trials import Sample, Subject, Trials, TrialStatement
from verify.maths.reals import ball
from verify.support.progress import say
from verify.trials.auditing.harness import Harness
from verify.trials.hypotheses import is_within
from verify.trials.search import SEED_BLOCK, RegretSearch, stored

_TRIALS = 24
_FRESH_BLOCK = 8
"""No audit's own samples take their seeds from it."""
_NOT_OF_THE_GAME = ("text", "bound", "failure", "parameters", "given", "scale", "faults", "subject")
_SPOKEN = {"decisions": "actions", "gains": "range", "regret": "kind of regret", "dynamic": "kind of regret"}


def differences(statement: TrialStatement, other: TrialStatement) -> list[str]:
    """What sets the two statements' games apart."""
    fields = [name for name in statement.__struct_fields__ if name not in _NOT_OF_THE_GAME]
    found = [_SPOKEN.get(name, name) for name in fields if getattr(statement, name) != getattr(other, name)]
    feedbacks = {(each.subject or Subject("")).feedback for each in (statement, other)}
    return list(dict.fromkeys(found)) + ["feedback"] * (len(feedbacks) > 1)


def with_baseline(statement: TrialStatement, baseline: Certificate) -> tuple[TrialStatement, list[Sample]]:
    """The statement, which now also claims to do no worse, and the trials to compare with."""
    assert statement.subject
    own = (
        [each for each in baseline.evidence.samples if not each.baseline]
        if isinstance(baseline.evidence, Trials)
        else []
    )
    samples = [sample for sample in own if is_within(statement, sample.game)]
    clearest = [([Fraction(0)] * len(sample.regrets), [Fraction(1)] * _TRIALS) for sample in samples]
    if not (statement.bound and samples and rank_test(clearest) <= ball(LEVEL)):
        raise BadInput(
            f"the baseline {baseline.id} has too few trials of these games to compare with. An audit against a bound "
            "stores them if it runs to its end: make the baseline again, and give both audits a bound"
        )
    name = f"{baseline.id} ({hashlib.sha256(encode(samples)).hexdigest()[:10]})"
    return replace(statement, subject=replace(statement.subject, baseline=name)), samples


def is_worse(harness: Harness, search: RegretSearch, baseline: Sequence[Sample]) -> bool:
    """Adds its trials to the search's samples."""
    say("playing the baseline's games")
    for index, old in enumerate(baseline):
        first = search.first_seed + _FRESH_BLOCK * SEED_BLOCK + index * _TRIALS
        trials = [] if search.over else harness.trials(old.game, range(first, first + _TRIALS))
        if len(trials) < _TRIALS or trials[-1]["cut"]:
            search.skipped.append("the baseline's games")
            break
        search.samples.append(Sample(old.game, first, tuple(stored(each["regret"]) for each in trials), old.regrets))
    return bool(baseline_p_value(search.statement, search.samples) <= ball(LEVEL))
