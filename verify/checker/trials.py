"""Verdicts from trials. The stored values are trusted; everything that is concluded from them is worked out here."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from flint import arb, ctx, fmpq
from msgspec.structs import replace

from verify.checker.bounds import PRECISION, Terms, check_conditions, terms_of
from verify.checker.discrepancies import check_difference, check_probabilities
from verify.checker.games import check_game, trivial_bound
from verify.checker.ruling import Workings, insist
from verify.checker.statistics import LEVEL, MAX_EXPERIMENTS, betting_test, binomial_tail, count_test, rank_test
from verify.claims.certificate import Verdict
from verify.claims.errors import BadInput
from verify.claims.games import Arms, ConvexSet, Game, Space
from verify.claims.trials import (
    Crash,
    Difference,
    Discrepancy,
    Experiment,
    Sample,
    Search,
    SkewedDraws,
    TrialEvidence,
    Trials,
    TrialStatement,
)
from verify.maths.reals import ball
from verify.maths.terms import ONE, Expression, Number

MAX_TRIALS = 20_000
MAX_FAULTS = 50
SUSPICIOUS_ERRORS = 2
"""Trials that are this many standard errors beyond the bound, and yet do not refute it, support nothing."""
EXPONENT_SLACK = Fraction(1, 10)
"""Terms of lower order may raise the measured exponent of T by this much."""
NOISE_FACTOR = Fraction(3, 2)
"""However noisy the trials, a mean that is so many times what the rate allows is no support for it."""
MARGIN = Fraction(1, 20)
FAR_HORIZONS = tuple(10**power for power in range(3, 19))
"""A bound for every horizon is vacuous only if it is so at these too."""

_SMALLEST = {"K": Number(Fraction(2)), "n": ONE, "d": ONE}
_FINEST = 10**340


def judge_trials(statement: TrialStatement, evidence: TrialEvidence, workings: Workings) -> Verdict:
    with ctx.workprec(PRECISION):
        if isinstance(evidence, Trials):
            return _judge_experiments(statement, evidence, workings)
        return _judge_one_game(statement, evidence)


def p_value(terms: Terms, regrets: Sequence[Fraction], planned: int) -> arb:
    if terms.order:
        return arb(1)
    if terms.failure is not None:
        return binomial_tail(count_exceeding(terms, regrets), planned, terms.failure)
    p = betting_test((regret - terms.rounding for regret in regrets), terms.least, terms.bound)
    if isinstance(terms.game.decisions, Space):
        # Negative regrets count as 0 here, which raises a mean. So play must also have shown itself deterministic.
        return p.max(arb(2) ** (1 - len(regrets))) if len(set(regrets)) == 1 else arb(1)
    return p


def refutes(terms: Terms, regrets: Sequence[Fraction], planned: int) -> bool:
    with ctx.workprec(PRECISION):
        return bool(p_value(terms, regrets, planned) <= ball(LEVEL))


def looks_broken(terms: Terms, regrets: Sequence[Fraction], errors: int = SUSPICIOUS_ERRORS) -> bool:
    """Is the sample on the wrong side of the bound, by more than so many standard errors?"""
    count = len(regrets)
    with ctx.workprec(PRECISION):
        if terms.failure is not None:
            excess = fmpq(count_exceeding(terms, regrets), count) - terms.failure
            variance = terms.failure * (1 - terms.failure)
        else:
            mean = sum(regrets, Fraction(0)) / count
            excess = ball(mean - terms.rounding) - terms.bound
            variance = ball(sum(((regret - mean) ** 2 for regret in regrets), Fraction(0)) / max(count - 1, 1))
        return bool(excess > 0 and excess**2 * count > errors**2 * variance)


def keeps_pace(statement: TrialStatement, tests: Sequence[tuple[Terms, Experiment]]) -> bool:
    """With a bound in O: does the constant that a tenth of the last test's horizon needs nearly serve at the whole?"""
    last, late = tests[-1]
    for first, early in [test for test in tests if 10 < 10 * test[1].game.horizon <= late.game.horizon][-1:]:
        start, end = arb(early.game.horizon), arb(late.game.horizon)
        slack = (end / start) ** ball(EXPONENT_SLACK) * (end.log() / start.log() if last.order == "Otilde" else 1)
        allowed = ball(sum(early.regrets, Fraction(0)) / len(early.regrets)) / first.bound * slack * last.bound
        broken = looks_broken(dataclasses.replace(last, bound=allowed, failure=None), late.regrets)
        is_near = ball(sum(late.regrets, Fraction(0)) / len(late.regrets) / NOISE_FACTOR - last.rounding) <= allowed
        return bool(allowed < trivial_bound(statement, late.game) and is_near) and not broken
    return False


def baseline_p_value(statement: TrialStatement, samples: Sequence[Sample]) -> arb:
    """The margin is a share of the baseline's regret, and the range of one round's gain."""
    width = statement.gains[1] - statement.gains[0]
    pairs = [([x + abs(x) * MARGIN + width for x in each.baseline], each.regrets) for each in samples if each.baseline]
    return rank_test(pairs) if pairs else arb(1)


def count_exceeding(terms: Terms, regrets: Sequence[Fraction]) -> int:
    return sum(bool(ball(regret - terms.rounding) > terms.bound) for regret in regrets)


def _judge_experiments(statement: TrialStatement, trials: Trials, workings: Workings) -> Verdict:
    experiments = trials.experiments
    insist(len(trials.caught) <= MAX_FAULTS, f"it lists more than {MAX_FAULTS} planted faults")
    insist(set(trials.caught) <= set(statement.faults), "it catches a fault that the statement does not name")
    has_baseline, complete = bool(statement.subject and statement.subject.baseline), not trials.search.skipped
    insist(len(trials.samples) <= MAX_FAULTS, f"it has more than {MAX_FAULTS} samples")
    for sample in trials.samples:
        _check_regrets(statement, sample.game, (*sample.regrets, *sample.baseline))
    _check_fresh(trials.search, [(each.first_seed, len(each.regrets)) for each in trials.samples if each.baseline])
    if has_baseline and baseline_p_value(statement, trials.samples) <= ball(LEVEL):
        return "refuted"
    insist(not (has_baseline and complete) or any(each.baseline for each in trials.samples), "nothing met the baseline")
    if not statement.bound:
        compared = statement.subject and statement.subject.reference and trials.compared_rounds > 0
        insist(compared and not experiments and not trials.caught, "there is no bound, and nothing was compared")
        return "supported" if complete else "undecided"
    insist(
        1 <= len(experiments) <= MAX_EXPERIMENTS - has_baseline,
        f"a claim gets 1 to {MAX_EXPERIMENTS} tests of its bound",
    )
    _check_fresh(trials.search, [(test.first_seed, test.planned) for test in experiments])
    for fault, exposure in trials.caught.items():
        if isinstance(exposure, Crash):
            _judge_one_game(statement, exposure)
        else:
            caught = refutes(_checked_terms(statement, exposure, workings), exposure.regrets, exposure.planned)
            insist(caught, f"the trials of the planted fault {fault!r} do not break the bound")
    tests = [(_checked_terms(statement, test, workings), test) for test in experiments]
    if any(refutes(terms, test.regrets, test.planned) for terms, test in tests):
        return "refuted"
    if tests[0][0].order:
        return "supported" if complete and not statement.faults and keeps_pace(statement, tests) else "undecided"
    if all(terms.vacuous for terms, _ in tests):
        return _judge_vacuous(statement, trials)
    for terms, _ in tests:
        if looks_broken(terms, [regret for _, test in tests if test.game == terms.game for regret in test.regrets]):
            return "undecided"
    could_fail = any(terms.breakable for terms, _ in tests)
    return "supported" if could_fail and complete and (trials.caught or not statement.faults) else "undecided"


def _judge_vacuous(statement: TrialStatement, trials: Trials) -> Verdict:
    game = trials.experiments[0].game

    def is_vacuous(horizon: int, sizes: Mapping[str, Expression] | None = None) -> bool:
        return terms_of(statement, replace(game, horizon=horizon), sizes).vacuous

    if trials.informative_from is not None:
        insist(1 <= trials.informative_from <= FAR_HORIZONS[-1], "the horizon from which it says something is absurd")
        insist(not is_vacuous(trials.informative_from), f"the bound says nothing at T = {trials.informative_from}")
    if statement.horizon is None:
        horizons, is_open = FAR_HORIZONS, trials.informative_from is not None
    else:
        horizons, is_open = (statement.horizon,), statement.decisions == "arms" and game.decisions != Arms(2)
    if is_open or not all(map(is_vacuous, horizons)):
        return "undecided"
    # A bound for a family of sets says most about the smallest.
    with suppress(BadInput):
        if not isinstance(statement.decisions, str) or all(is_vacuous(horizon, _SMALLEST) for horizon in horizons):
            return "vacuous"
    return "undecided"


def _check_regrets(statement: TrialStatement, game: Game, regrets: Sequence[Fraction]) -> Terms:
    check_game(statement, game)
    terms = terms_of(statement, game)
    insist(1 <= len(regrets) <= MAX_TRIALS, f"a test plans and plays 1 to {MAX_TRIALS} trials")
    _check_decimals(regrets)
    possible = terms.least - terms.rounding <= min(regrets) and max(regrets) <= terms.most + terms.rounding
    insist(possible, f"a regret lies outside [{float(terms.least):g}, {float(terms.most):g}], which this game allows")
    return terms


def _checked_terms(statement: TrialStatement, experiment: Experiment, workings: Workings) -> Terms:
    terms = _check_regrets(statement, experiment.game, regrets := experiment.regrets)
    insist(len(regrets) <= experiment.planned <= MAX_TRIALS, f"a test plans and plays 1 to {MAX_TRIALS} trials")
    workings.append((experiment, terms))
    return terms


def _check_decimals(values: Sequence[Fraction]) -> None:
    """As floats are written. Sums of other fractions could grow without limit."""
    insist(not any(_FINEST % value.denominator for value in values), "a trial's value is not a short decimal")


def _check_fresh(search: Search, samples: list[tuple[int, int]]) -> None:
    """Each sample is a first seed and a count."""
    ranges = sorted([search.seeds, *((first, first + count) for first, count in samples)])
    insist(search.seeds[0] <= search.seeds[1] and ranges[0][0] >= 0, "the seeds make no sense")
    insist(all(end <= start for (_, end), (start, _) in pairwise(ranges)), "a test's seeds are not fresh")


def _judge_one_game(statement: TrialStatement, found: Crash | Discrepancy | Difference | SkewedDraws) -> Verdict:
    check_game(statement, found.game)
    check_conditions(statement, found.game)
    if isinstance(found, Crash):
        shown = statement.subject and (statement.subject.probabilities or statement.subject.reference)
        insist(shown or found.cause != "bad probabilities", "the statement says nothing of probabilities")
        insist(0 <= found.round <= found.game.horizon + 1, "the round of the crash is not in the game")
        return "crashed"
    if isinstance(found, SkewedDraws):
        _check_draws(statement, found)
    else:
        insist(statement.subject and statement.subject.reference, "the statement names no reference")
        insist(1 <= found.round <= found.game.horizon, "the round is not in the game")
        check_probabilities(found) if isinstance(found, Discrepancy) else check_difference(found)
    return "refuted"


def _check_draws(statement: TrialStatement, draws: SkewedDraws) -> None:
    insist(statement.subject and statement.subject.probabilities, "the statement says nothing of its draws")
    insist(not isinstance(draws.game.decisions, ConvexSet), "no probabilities can be shown")
    insist(1 <= len(draws.happened) == len(draws.expected) <= MAX_TRIALS, "the counts do not match the trials")
    _check_fresh(draws.search, [(draws.first_seed, len(draws.happened))])
    _check_decimals(draws.expected)
    most = draws.game.horizon * Fraction(1001, 1000)
    counts = (*map(Fraction, draws.happened), *draws.expected)
    insist(all(0 <= count <= most for count in counts), "a count exceeds the rounds")
    level = LEVEL / 2 if statement.subject and statement.subject.reference else LEVEL
    significant = count_test(sum(draws.happened), sum(draws.expected, Fraction(0))) <= ball(level)
    insist(significant, "chance could explain the draws")
