"""What the trials of a regret bound showed: the test, what the search covered, growth, and the baseline."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

from verify.certificates.exhibits import Exhibit, Note, Plot, Series, Table
from verify.checker.bounds import read_formulas, terms_of
from verify.checker.statistics import LEVEL
from verify.checker.trials import MARGIN, baseline_p_value, keeps_pace, looks_broken
from verify.claims.games import Game
from verify.claims.trials import Crash, Experiment, Sample, Search, Trials, TrialStatement
from verify.report.explain import differences
from verify.report.explain.explanation import Explanation, planted_faults
from verify.report.explain.games import game_listing, joined_by_and, number, witness_of
from verify.support.estimates import mean_of, share_interval
from verify.support.growth import measured_growth
from verify.support.progress import counted

_INTERVALS = "After ± stands half the width of a 95% confidence interval."


def explain_trials(statement: TrialStatement, trials: Trials) -> Explanation:
    compared = [sample for sample in trials.samples if sample.baseline]
    if not compared:
        return _against_the_bound(statement, trials)
    baseline = _against_the_baseline(statement, compared)
    if "witness" in baseline.facts or not trials.experiments:
        return baseline
    told = _against_the_bound(statement, trials)
    says_enough = trials.search.skipped or "witness" in told.facts
    summary = told.summary if says_enough else f"{told.summary}; {baseline.summary}"
    return Explanation(summary, [*told.details, *baseline.details], told.facts | baseline.facts)


def _against_the_bound(statement: TrialStatement, trials: Trials) -> Explanation:
    agreed = differences.agreement(trials)
    if not trials.experiments:
        return _against_the_reference(agreed, trials)
    has_order, search = read_formulas(statement).order, trials.search
    decisive = min(reversed(trials.experiments), key=_closeness)
    game, statistic = decisive.game, decisive.statistic
    details = [game_listing(statement, game), Note("The test", _test_text(statement, decisive)), *_plot(decisive)]
    facts: dict[str, Any] = {"horizon": game.horizon, "bound": statistic.bound, "regret": statistic.mean}
    facts |= {"regret_error": mean_of(decisive.regrets).facts()["error"], "trials": len(decisive.regrets)}
    if statistic.p_value <= LEVEL:
        witness = witness_of(game, decisive.first_seed, trials=len(decisive.regrets))
        return Explanation(f"Fails: {_outcome(statement, decisive)}", details, facts | witness)
    if not has_order and all(terms_of(statement, test.game).vacuous for test in trials.experiments):
        later = trials.informative_from
        start = f"it says something from T = {later:,}" if later else "nor does it at any horizon up to 1e18"
        summary = f"At T = {game.horizon:,} the bound, {number(statistic.bound)}, does not beat the trivial one"
        return Explanation(f"{summary}; {start}", details, facts | {"informative_from": later})
    told = _growth(statement, trials)
    if not has_order:
        summary = "; ".join(filter(None, (_finding(statement, trials, decisive), told.summary)))
        told = Explanation(summary, [*details, *told.details], facts | told.facts)
    caught = {fault: _exposure(statement, exposure) for fault, exposure in trials.caught.items()}
    table, power = ([], "") if statement.subject else planted_faults(statement.faults, caught)
    unpaid = f"The budget did not pay for {joined_by_and(search.skipped)}: raise --budget" if search.skipped else ""
    clauses = (unpaid, _lowered(told.summary) if unpaid else told.summary, _covered(search), power)
    details = [*told.details, *_coverage(statement, trials), *table]
    details += [Note("The reference", f"{agreed}.")] if trials.compared_rounds else []
    return Explanation("; ".join(filter(None, clauses)), details, told.facts | _coverage_facts(trials))


def _against_the_reference(agreed: str, trials: Trials) -> Explanation:
    kinds = trials.search.kinds
    if lengths := [rounds for each in kinds.values() for rounds in each]:
        agreed += f", {_against(kinds)}, for up to {counted(max(lengths), 'round')} of a game"
    return Explanation(agreed, [], _coverage_facts(trials))


def _coverage_facts(trials: Trials) -> dict[str, Any]:
    search = trials.search
    coverage = {"games": search.games, "horizons": list(search.horizons), "skipped": list(search.skipped)}
    coverage["adversaries"] = {kind: list(horizons) for kind, horizons in search.kinds.items()}
    return {"coverage": coverage | ({"compared_rounds": trials.compared_rounds} if trials.compared_rounds else {})}


def _closeness(experiment: Experiment) -> tuple[bool, float]:
    statistic = experiment.statistic
    return statistic.p_value > LEVEL, -(statistic.mean - statistic.bound) / (abs(statistic.bound) or 1)


def _finding(statement: TrialStatement, trials: Trials, decisive: Experiment) -> str:
    terms, outcome = terms_of(statement, decisive.game), _outcome(statement, decisive)
    if looks_broken(terms, [x for test in trials.experiments if test.game == decisive.game for x in test.regrets]):
        return f"Above the bound, in too few trials to refute it: {outcome}"
    if not any(terms_of(statement, test.game).breakable for test in trials.experiments):
        return f"No learner could have broken the bound in the games that were tested: {outcome}"
    significant = "significant " * looks_broken(terms, decisive.regrets, 0)
    return f"No {significant}violation: {outcome}"


def _where(game: Game) -> str:
    return f"(T = {game.horizon:,}; {game.adversary.name or 'its adversary has no name'})"


def _outcome(statement: TrialStatement, experiment: Experiment) -> str:
    statistic, where = experiment.statistic, _where(experiment.game)
    if not statement.is_high_probability:
        return f"mean regret {mean_of(experiment.regrets)} against the bound {number(statistic.bound)} {where}"
    above = f"{statistic.exceeding:,} of {len(experiment.regrets):,} trials above the bound {number(statistic.bound)}"
    return f"{above}, regret up to {number(max(experiment.regrets))} {where}"


def _exposure(statement: TrialStatement, exposure: Experiment | Crash) -> str:
    return _outcome(statement, exposure) if isinstance(exposure, Experiment) else f"it crashed: {exposure.message}"


def _test_text(statement: TrialStatement, experiment: Experiment) -> str:
    statistic, regrets = experiment.statistic, experiment.regrets
    sentences = [
        f"The game that the search found hardest was played {counted(len(regrets), 'more time')}, on seeds that the "
        f"search had not used. The regret ran from {number(min(regrets))} to {number(max(regrets))}, with mean "
        f"{mean_of(regrets)}; any learner's lies between {number(statistic.least)} and {number(statistic.most)}.",
        _INTERVALS,
    ]
    if statement.is_high_probability:
        low, high = share_interval(statistic.exceeding, len(regrets))
        sentences.append(f"At that confidence, a trial exceeds the bound with probability {low:.2g} to {high:.2g}.")
    else:
        sentences.append("The bound is on the mean, so single trials may exceed it.")
    test = "binomial test" if statement.is_high_probability else "martingale test"
    sentences.append(
        f"A {test} of the bound gives p = {statistic.p_value:.2g}. It refutes at p ≤ {float(LEVEL):.2g}, so that a "
        "true claim is refuted with probability below 1e-6."
    )
    return " ".join(sentences)


def _plot(experiment: Experiment) -> Iterator[Exhibit]:
    count, statistic, mean = len(experiment.regrets), experiment.statistic, mean_of(experiment.regrets)
    ends, low = (0.5, count + 0.5), mean.value - mean.error
    series = [
        Series("one trial", tuple(map(float, range(1, count + 1))), tuple(map(float, experiment.regrets)), "points"),
        Series("the bound", ends, (statistic.bound,) * 2),
        Series("the mean", ends, (statistic.mean,) * 2, "dashed"),
    ]
    if count > 1 and mean.error:
        series.append(Series("its 95% interval", (*ends, *ends[::-1]), (low, low, mean.high, mean.high), "area"))
    yield Plot("The test: each trial's regret against the bound", "trial", "regret", tuple(series))


def _lowered(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def _span(horizons: Sequence[int]) -> str:
    return " to ".join(f"{horizon:,}" for horizon in dict.fromkeys((min(horizons), max(horizons))))


def _covered(search: Search) -> str:
    searched = f"searched {counted(search.games, 'game')}"
    horizons = [horizon for each in search.kinds.values() for horizon in each]
    return f"{searched} {_against(search.kinds)}, at T = {_span(horizons)}" if horizons else searched


def _against(kinds: Iterable[str]) -> str:
    return f"against {joined_by_and(list(kinds))} adversaries"


def _coverage(statement: TrialStatement, trials: Trials) -> Iterator[Exhibit]:
    search = trials.search
    at = f", at T = {_span(search.horizons)}" if search.horizons else ""
    yield Note(
        "The search",
        f"To choose what to test, it played {counted(search.trials, 'trial')} of {counted(search.games, 'game')}{at}: "
        f"{search.rounds:,} rounds in all. Nothing is known of other adversaries or of longer games.",
    )
    if rows := tuple((kind, _span(horizons)) for kind, horizons in search.kinds.items() if horizons):
        yield Table("What it covered, in games where the bound could have failed", ("Kind of adversary", "T"), rows)
    if own := [sample for sample in trials.samples if not sample.baseline]:
        columns = ("Adversary", "T", "Trials", "Mean regret", "Bound")
        yield Table("Regret on fresh seeds in other games", columns, tuple(_row(statement, each) for each in own))


def _row(statement: TrialStatement, run: Sample | Experiment) -> tuple[str, ...]:
    game, bound = run.game, float(terms_of(statement, run.game).bound)
    return game.adversary.name, f"{game.horizon:,}", f"{len(run.regrets):,}", str(mean_of(run.regrets)), number(bound)


def _growth(statement: TrialStatement, trials: Trials) -> Explanation:
    growth, has_order = measured_growth(statement, trials), read_formulas(statement).order
    told = Explanation("The regret was not positive at two horizons, so it has no exponent" if has_order else "")
    if growth:
        measured = f"regret grows as T^({growth.exponent}) and the bound as T^{growth.promised:.2f}"
        summary = f"{measured}, for T = {_span(growth.horizons)}; the constant is {growth.constant}"
        facts = {"exponent": growth.exponent.facts(), "promised": growth.promised, "constant": growth.constant.facts()}
        told = Explanation(summary, [], {"growth": facts | {"horizons": list(growth.horizons)}})
    if not has_order:
        return told
    tests = [(terms_of(statement, test.game), test) for test in trials.experiments]
    if keeps_pace(statement, tests):
        opening = "No faster than the bound"
    elif 10 * tests[0][1].game.horizon > tests[-1][1].game.horizon:
        opening = "A bound in O(·) needs horizons that are ten times apart"
    else:
        opening = "Not seen to keep to the bound's rate, which runs cannot refute"
    columns = ("Adversary", "T", "Trials", "Mean regret", "Inside the O")
    details: list[Exhibit] = [
        Table("The hardest game at each horizon, on fresh seeds", columns, tuple(_row(statement, x) for _, x in tests)),
        Note(
            "How to read the growth",
            "No run can refute a bound with a hidden constant. The exponent is the slope of log(mean regret) in log T, "
            f"and the constant is the largest ratio of the mean regret to what is inside the O. {_INTERVALS}",
        ),
    ]
    return replace(told, summary=f"{opening}: {_lowered(told.summary)}", details=details)


def _against_the_baseline(statement: TrialStatement, compared: Sequence[Sample]) -> Explanation:
    p_value = baseline_p_value(statement, compared)
    is_worse = p_value <= float(LEVEL)
    rows = tuple(
        (each.game.adversary.name, f"{each.game.horizon:,}", str(mean_of(each.baseline)), str(mean_of(each.regrets)))
        for each in compared
    )
    details: list[Exhibit] = [
        Table("Mean regret in the baseline's games", ("Adversary", "T", "Baseline", "Now"), rows),
        Note(
            "The comparison",
            f"The baseline's regrets were raised by {float(MARGIN):.0%} and one round's range. A rank test against "
            f"them gives p = {float(p_value):.2g}, and fails the audit at p ≤ {float(LEVEL):.2g}. {_INTERVALS}",
        ),
    ]
    facts: dict[str, Any] = {"baseline": {"worse": is_worse, "p_value": float(p_value), "games": len(compared)}}
    if not is_worse:
        return Explanation("not significantly worse than the baseline", details, facts)
    worst = min(compared, key=lambda x: (float(baseline_p_value(statement, [x])), fmean(x.baseline) - fmean(x.regrets)))
    change = f"mean regret {mean_of(worst.regrets)}, up from {mean_of(worst.baseline)} {_where(worst.game)}"
    facts |= witness_of(worst.game, worst.first_seed)
    return Explanation(f"Worse than the baseline: {change}", [game_listing(statement, worst.game), *details], facts)
