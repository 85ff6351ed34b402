"""Comparing trials that were played again with those that a certificate stores."""

from collections.abc import Iterable

from verify.checker.games import rounding_allowance
from verify.checker.ruling import insist
from verify.claims.trials import Experiment, Sample, Subject, Trials, TrialStatement
from verify.trials.options import is_text


def needs_declaration(subject: Subject) -> bool:
    """Is the learner's own file too little to play it again? A certificate may choose numbers, but no text or name."""
    return any(map(is_text, subject.options.values())) or subject.probabilities not in ("", "probabilities")


def runs_of(trials: Trials) -> list[Experiment | Sample]:
    return [*trials.experiments, *trials.samples]


def seeds_of(experiment: Experiment | Sample) -> range:
    return range(experiment.first_seed, experiment.first_seed + len(experiment.regrets))


def insist_same(statement: TrialStatement, experiment: Experiment | Sample, regrets: Iterable[float]) -> None:
    allowance = rounding_allowance(statement, experiment.game)
    for seed, stored, again in zip(seeds_of(experiment), experiment.regrets, regrets, strict=True):
        # Half, so that a value moved by as much is still covered by the checker's allowance.
        same = abs(float(stored) - again) <= allowance / 2
        insist(same, f"with seed {seed} the regret is {again:.10g}, not {float(stored):.10g}")
