"""Claims about regret, in plain words."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from verify.checker.statistics import LEVEL, count_test
from verify.claims.codec import write_rational
from verify.claims.exhibits import Exhibit, Listing, Note, Plot, Series, Table
from verify.claims.games import Game
from verify.claims.trials import Crash, Discrepancy, Experiment, SkewedDraws, TrialEvidence, Trials, TrialStatement
from verify.report.explain.explanation import Explanation, planted_faults
from verify.report.explain.games import game_text, number
from verify.report.explain.trial_statements import word as word

_SEEDING = {
    "global": (
        "it draws from a global generator, which its seed does not fix",
        "The learner draws from the global generator of random or NumPy, which the seed that it is given does not fix. "
        "The audit seeded both for each trial, and the verdict covers only what was run.",
    ),
    "ignored": (
        "it ignores its seed, so this covers only what was run",
        "The learner ignores its seed: different seeds gave the same play. That is as it should be if it is "
        "deterministic. If it is meant to be random, the verdict covers only the one random sequence that was run.",
    ),
    "unfixed": (
        "its seed does not fix its randomness, so this covers only what was run",
        "The learner draws randomness that its seed does not fix: one seed gave different plays. "
        "The verdict covers only what was run, and neither --rerun nor a script can repeat those very trials.",
    ),
}
_NOT_ITS_PROBABILITIES = Note(
    "Are these its probabilities?",
    "If what was read is not meant to be the distribution of the round's action, such as an estimate of mean gains, "
    "this is no fault of the learner: name the right one with --probabilities NAME.",
)


def explain(statement: TrialStatement, evidence: TrialEvidence) -> Explanation:
    match evidence:
        case Trials():
            told = _trials(statement, evidence)
        case Crash():
            told = _crash(statement, evidence)
        case Discrepancy():
            told = _discrepancy(statement, evidence)
        case SkewedDraws():
            told = _draws(statement, evidence)
    if evidence.calls:
        calls = Listing("The calls that were made", "\n".join(evidence.calls))
        told = Explanation(told.summary, [calls, *told.details], told.facts | {"calls": list(evidence.calls)})
    facts = told.facts | ({"seeding": evidence.seeding} if evidence.seeding else {})
    if evidence.seeding not in _SEEDING:
        return Explanation(told.summary, told.details, facts)
    short, long = _SEEDING[evidence.seeding]
    return Explanation(f"{told.summary}; {short}", [*told.details, Note("Seeds", long)], facts | {"caveat": short})


def _trials(statement: TrialStatement, trials: Trials) -> Explanation:
    agreed = f"Its probabilities were the reference's in all {trials.compared_rounds:,} rounds compared"
    if not trials.experiments:
        return Explanation(agreed)
    decisive = min(reversed(trials.experiments), key=lambda experiment: _order(statement, experiment))
    game, statistic, search = decisive.game, decisive.statistic, trials.search
    details = [_game(statement, game), Note("The test", _test_text(statement, decisive)), *_plot(decisive)]
    facts: dict[str, Any] = {"horizon": game.horizon, "bound": statistic.bound, "regret": statistic.mean}
    if statistic.p_value <= LEVEL:
        witness = _witness(game, decisive.first_seed) | {"trials": len(decisive.regrets)}
        return Explanation(f"Fails: {_outcome(statement, decisive)}", details, facts | {"witness": witness})
    if statistic.bound >= statistic.most and (
        trials.informative_from or search.games <= 1 or _is_trivial(statement, decisive)
    ):
        later = trials.informative_from
        start = f"it says something from T = {later:,}" if later else "nor does it at any horizon up to 1e18"
        summary = (
            f"At T = {game.horizon:,} the bound, {number(statistic.bound)}, does not beat the trivial one; {start}"
        )
        return Explanation(summary, details, facts | {"informative_from": later})
    horizons = ", ".join(f"{horizon:,}" for horizon in search.horizons)
    played = f"{search.games:,} games, {search.trials:,} trials and {search.rounds:,} rounds, at T = {horizons}."
    details.append(Note("The search", played + (f" {agreed}." if trials.compared_rounds else "")))
    caught = {fault: _exposure(statement, exposure) for fault, exposure in trials.caught.items()}
    table, power = planted_faults(statement.faults, caught)
    details += table
    suspect = statistic.exceeding and (statement.is_high_probability or statistic.mean > statistic.bound)
    opening = "No significant violation" if suspect else "No violation"
    return Explanation(
        f"{opening} in {search.games:,} games; at worst {_outcome(statement, decisive)}; {power}", details, facts
    )


def _is_trivial(statement: TrialStatement, experiment: Experiment) -> bool:
    return experiment.statistic.bound >= experiment.game.horizon * (statement.gains[1] - statement.gains[0])


def _order(statement: TrialStatement, experiment: Experiment) -> tuple[bool, float]:
    statistic = experiment.statistic
    return statistic.p_value > LEVEL, -(statistic.mean - statistic.bound) / (abs(statistic.bound) or 1)


def _outcome(statement: TrialStatement, experiment: Experiment) -> str:
    statistic, game = experiment.statistic, experiment.game
    where = f"(T = {game.horizon:,}; {game.adversary.name or 'its adversary has no name'})"
    if not statement.is_high_probability:
        return f"mean regret {number(statistic.mean)} against the bound {number(statistic.bound)} {where}"
    above = f"{statistic.exceeding:,} of {len(experiment.regrets):,} trials above the bound {number(statistic.bound)}"
    return f"{above}, regret up to {number(max(experiment.regrets, default=Fraction(0)))} {where}"


def _exposure(statement: TrialStatement, exposure: Experiment | Crash) -> str:
    return _outcome(statement, exposure) if isinstance(exposure, Experiment) else f"it crashed: {exposure.message}"


def _test_text(statement: TrialStatement, experiment: Experiment) -> str:
    statistic, regrets = experiment.statistic, experiment.regrets or (Fraction(0),)
    test = "binomial" if statement.is_high_probability else "betting"
    return (
        f"{len(regrets):,} trials on fresh seeds, from {experiment.first_seed:,}, had regrets from "
        f"{number(min(regrets))} to {number(max(regrets))}; this {statistic.adversary} game allows "
        f"{number(statistic.least)} to {number(statistic.most)}. The {test} test gives p = {statistic.p_value:.2g}, "
        f"and refutes at {float(LEVEL):g}, which keeps the chance of a false alarm for the whole claim below 1e-6."
    )


def _plot(experiment: Experiment) -> Iterator[Exhibit]:
    count, statistic = len(experiment.regrets), experiment.statistic
    if count and max(map(abs, experiment.regrets)) < 1e300:
        ends = (-0.5, count - 0.5)
        series = (
            Series("one seed", tuple(map(float, range(count))), tuple(map(float, experiment.regrets)), "points"),
            Series("the bound", ends, (statistic.bound,) * 2),
            Series("the mean", ends, (statistic.mean,) * 2, "dashed"),
        )
        yield Plot("Every seed's regret against the bound", f"seed − {experiment.first_seed}", "regret", series)


def _game(statement: TrialStatement, game: Game) -> Exhibit:
    return Listing(f"The game: {game.adversary.name}".removesuffix(": "), game_text(game, statement.subject))


def _witness(game: Game, seed: int) -> dict[str, Any]:
    return {"adversary": game.adversary.name, "horizon": game.horizon, "seed": seed}


def _crash(statement: TrialStatement, crash: Crash) -> Explanation:
    when = f"at round {crash.round:,}" if crash.round else "while being built"
    details = [_game(statement, crash.game), *([Listing("Traceback", crash.traceback)] if crash.traceback else [])]
    details += [_NOT_ITS_PROBABILITIES] if crash.cause == "bad probabilities" else []
    witness = _witness(crash.game, crash.seed) | {"round": crash.round, "cause": crash.cause, "message": crash.message}
    where = f"seed {crash.seed}; T = {crash.game.horizon:,}; {crash.game.adversary.name}"
    return Explanation(f"Crashed {when} ({where}): {crash.message}", details, {"witness": witness})


def _discrepancy(statement: TrialStatement, found: Discrepancy) -> Explanation:
    first = statement.subject.first_arm if statement.subject else 0
    pairs = sorted(
        enumerate(zip(found.shown, found.expected, strict=False), first), key=lambda a: -abs(a[1][0] - a[1][1])
    )
    rows = tuple((str(action), *(_probability(value) for value in pair)) for action, pair in pairs[:10])
    difference = "action {} has probability {} instead of {}".format(*rows[0]) if rows else "none are given"
    witness = _witness(found.game, found.seed) | {"round": found.round}
    witness |= {"shown": list(map(write_rational, found.shown)), "expected": list(map(write_rational, found.expected))}
    details = [_game(statement, found.game), Table(f"Round {found.round:,}", ("Action", "Learner", "Reference"), rows)]
    summary = f"Differs from its reference first at round {found.round:,} (seed {found.seed}): {difference}"
    return Explanation(summary, details, {"witness": witness})


def _probability(value: Fraction) -> str:
    return f"{float(value):.7g}" if abs(value) < 10 else number(value)


def _draws(statement: TrialStatement, draws: SkewedDraws) -> Explanation:
    happened, expected = sum(draws.happened), sum(draws.expected, Fraction(0))
    first = statement.subject.first_arm if statement.subject else 0
    event = "an action other than the likeliest" if draws.action is None else f"action {draws.action + first}"
    summary = f"Its draws do not match its probabilities: {event} came {happened:,} times, not about {number(expected)}"
    test = f"{len(draws.happened):,} trials on fresh seeds give p = {float(count_test(happened, expected)):.2g}."
    details = [_game(statement, draws.game), Note("The test", test), _NOT_ITS_PROBABILITIES]
    return Explanation(summary, details, {"witness": _witness(draws.game, draws.first_seed)})
