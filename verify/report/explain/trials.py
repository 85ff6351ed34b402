"""Claims about regret, in plain words."""

from fractions import Fraction

from verify.certificates.exhibits import Listing, Note, Table
from verify.certificates.writing import write_rational
from verify.checker.statistics import count_test
from verify.claims.trials import Crash, Difference, Discrepancy, SkewedDraws, TrialEvidence, Trials, TrialStatement
from verify.report.explain import differences
from verify.report.explain.explanation import Explanation
from verify.report.explain.games import game_listing, number, witness_of
from verify.report.explain.regrets import explain_trials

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
            told = explain_trials(statement, evidence)
        case Crash():
            told = _crash(statement, evidence)
        case Discrepancy():
            told = _discrepancy(statement, evidence)
        case Difference():
            told = differences.explain(statement, evidence)
        case SkewedDraws():
            told = _draws(statement, evidence)
    if evidence.calls:
        calls = Listing("The calls that were made", "\n".join(evidence.calls))
        told = Explanation(told.summary, [calls, *told.details], told.facts | {"calls": list(evidence.calls)})
    facts = told.facts | ({"seeding": evidence.seeding} if evidence.seeding else {})
    if evidence.seeding not in _SEEDING or (evidence.seeding == "ignored" and differences.needs_no_seed(evidence)):
        return Explanation(told.summary, told.details, facts)
    short, long = _SEEDING[evidence.seeding]
    return Explanation(f"{told.summary}; {short}", [*told.details, Note("Seeds", long)], facts | {"caveat": short})


def _crash(statement: TrialStatement, crash: Crash) -> Explanation:
    when = f"at round {crash.round:,}" if crash.round else "while being built"
    details = [game_listing(statement, crash.game)]
    details += [Listing("Traceback", crash.traceback)] if crash.traceback else []
    details += [_NOT_ITS_PROBABILITIES] if crash.cause == "bad probabilities" else []
    witness = witness_of(crash.game, crash.seed, round=crash.round, cause=crash.cause, message=crash.message)
    where = f"seed {crash.seed}; T = {crash.game.horizon:,}; {crash.game.adversary.name}"
    return Explanation(f"Crashed {when} ({where}): {crash.message}", details, witness)


def _discrepancy(statement: TrialStatement, found: Discrepancy) -> Explanation:
    first = statement.subject.first_arm if statement.subject else 0
    pairs = sorted(
        enumerate(zip(found.shown, found.expected, strict=False), first), key=lambda a: -abs(a[1][0] - a[1][1])
    )
    rows = tuple((str(action), *(_probability(value) for value in pair)) for action, pair in pairs[:10])
    difference = "action {} has probability {} instead of {}".format(*rows[0]) if rows else "none are given"
    shown, expected = (list(map(write_rational, each)) for each in (found.shown, found.expected))
    witness = witness_of(found.game, found.seed, round=found.round, shown=shown, expected=expected)
    table = Table(f"Round {found.round:,}", ("Action", "Learner", "Reference"), rows)
    summary = f"Differs from its reference first at round {found.round:,} (seed {found.seed}): {difference}"
    return Explanation(summary, [game_listing(statement, found.game), table], witness)


def _probability(value: Fraction) -> str:
    return f"{float(value):.7g}" if abs(value) < 10 else number(value)


def _draws(statement: TrialStatement, draws: SkewedDraws) -> Explanation:
    happened, expected = sum(draws.happened), sum(draws.expected, Fraction(0))
    first = statement.subject.first_arm if statement.subject else 0
    event = "an action other than the likeliest" if draws.action is None else f"action {draws.action + first}"
    summary = f"Its draws do not match its probabilities: {event} came {happened:,} times, not about {number(expected)}"
    test = f"{len(draws.happened):,} trials on fresh seeds give p = {float(count_test(happened, expected)):.2g}."
    details = [game_listing(statement, draws.game), Note("The test", test), _NOT_ITS_PROBABILITIES]
    return Explanation(summary, details, witness_of(draws.game, draws.first_seed))
