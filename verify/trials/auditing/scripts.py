"""A short script that reproduces a failure without us. It ends in an error if the failure shows."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import indent

from verify.checker.bounds import terms_of
from verify.checker.statistics import LEVEL
from verify.checker.trials import DRIFT_FACTOR, TOLERANCE
from verify.claims.certificate import Evidence
from verify.claims.games import Arms, ConvexSet, Game, Points, dimension_of
from verify.claims.trials import Crash, Discrepancy, Experiment, SkewedDraws, TrialEvidence, Trials, TrialStatement
from verify.trials.auditing import sources
from verify.trials.auditing.harness import Harness

_WATCHED = {
    "last action": {"last": "0"},
    "frequency": {"counts": "[0] * len(actions)"},
    "probability": {"p": "None", "counts": "[0] * len(actions)"},
}
"""What each kind of adaptive adversary reads, with its value before the first round."""


@dataclass(frozen=True)
class _Demonstration:
    """The lines that differ with the kind of failure."""

    game: Game
    ending: Sequence[str]
    imports: Sequence[str] = ()
    on_action: Sequence[str] = ()
    each_round: Sequence[str] = ()
    tallies: tuple[str, str] | None = None
    """Names, and their first values."""
    result: str = ""
    needs_probabilities: bool = False
    scored_in_means: bool = False


def script_for(harness: Harness, evidence: Evidence) -> str | None:
    """None if the evidence is of no failure."""
    if not isinstance(evidence, TrialEvidence) or not (demonstration := _demonstration(harness, evidence)):
        return None
    known, statement = harness.conventions, harness.statement
    generators = ["random", "numpy"] if known.uses_numpy else ["random"]
    if evidence.seeding == "own" and not known.dialect.seeds_globally:
        generators = []
    game = demonstration.game
    adversary = sources.adversary_source(statement, game, pairs=demonstration.scored_in_means)
    play = ["\ndef play(seed):", _indented(_play(harness, demonstration, generators)), "", *demonstration.ending]
    body = "\n".join([*([] if _steady_row(harness, game) else ["", *adversary]), *play])
    imports = {*generators, *demonstration.imports, *([] if _steady_row(harness, game) else ["random"])}
    names = sources.decisions_source(game.decisions, harness.subject.first_arm)
    lines = [
        '"""Run this with the interpreter that the learner needs. It ends in an error if the failure shows."""',
        *([f"import {', '.join(sorted(imports))}"] if imports else []),
        harness.loader.script.rstrip(),
        *(line for line in names if re.search(rf"\b{line.split()[0]}\b", body)),
        body,
    ]
    return "\n".join(lines) + "\n"


def _steady_row(harness: Harness, game: Game) -> str:
    """Source for the gains, if they are the same in every round and so need no adversary."""
    rows = {row for phase in game.adversary.phases for row in phase.gains}
    plain = len(rows) == 1 and all(p.pick == "cycle" and not p.bernoulli for p in game.adversary.phases)
    return sources.row_source(harness.statement, *rows) if plain else ""


def _indented(lines: Iterator[str] | Sequence[str]) -> str:
    return indent("\n".join(lines), "    ")


def _play(harness: Harness, shown: _Demonstration, generators: list[str]) -> Iterator[str]:
    game, dialect = shown.game, harness.conventions.dialect
    watched = {name: first for phase in game.adversary.phases for name, first in _WATCHED.get(phase.pick, {}).items()}
    shared = [f"global {', '.join(watched)}"] if watched else []
    yield from shared
    yield from (f"{name} = {first}" for name, first in watched.items())
    yield from ("numpy.random.seed(seed)" if name == "numpy" else "random.seed(seed)" for name in generators)
    if steady := _steady_row(harness, game):
        yield f"rounds = ((t, {steady}) for t in range(1, {game.horizon + 1}))"
    else:
        yield f"rounds = zip(range(1, {game.horizon + 1}), adversary(random.Random('adversary %d' % seed)))"
    if shown.tallies:
        yield " = ".join(shown.tallies)
        shared.append(f"nonlocal {shown.tallies[0]}")
    row, round = "(row, scored)" if shown.scored_in_means else "row", _round(harness, shown, set(watched))
    if harness.conventions.owns_loop:
        yield "\ndef pull(action):"
        yield _indented([*shared, f"t, {row} = next(rounds)", *round, "return gain\n"])
        yield f"pull.pull = pull\ntry:\n    {harness.call(game)}\nexcept StopIteration:\n    pass"
        yield "assert next(rounds, None) is None, 'it returned before the horizon'"
    else:
        yield from filter(None, [f"learner = {harness.call(game)}", dialect.start])
        yield f"for t, {row} in rounds:"
        yield _indented([f"action = {dialect.select}", *round, dialect.update])
    if shown.result:
        yield f"return {shown.result}"


def _round(harness: Harness, shown: _Demonstration, watched: set[str]) -> Iterator[str]:
    """From `action` to `gain`."""
    decisions, subject, show = shown.game.decisions, harness.subject, harness.conventions.dialect.show
    needed = shown.needs_probabilities or "p" in watched
    # Showing them may be what fails, or may use the learner's generator. River's are only read.
    if show and (needed or "._probabilities" not in show):
        yield f"p = {show}"
    if show and needed:
        yield "p = None if p is None else [p.get(a, 0) for a in actions] if isinstance(p, dict) else list(p)"
    yield from shown.on_action
    if isinstance(decisions, Arms):
        yield "played = action - 1" if subject.first_arm else "played = action"
    elif isinstance(decisions, Points):
        yield "played = points.index(tuple(action)) if hasattr(action, '__len__') else actions.index(action)"
    else:
        yield "point = [float(x) for x in action] if hasattr(action, '__len__') else [float(action)]"
        yield f"played = {sources.nearest_source(decisions)}"
    yield from shown.each_round
    payoff = sources.payoff_source(harness.statement, shown.game)
    yield "gain = list(row)" if subject.feedback == "full" else f"gain = {payoff}"
    if "last" in watched:
        yield "last = played"
    if "counts" in watched:
        yield "counts[played] += 1"


def _demonstration(harness: Harness, evidence: TrialEvidence) -> _Demonstration | None:
    match evidence:
        case Trials():
            broken = [test for test in evidence.experiments if test.statistic.p_value <= LEVEL]
            return _broken_bound(harness.statement, broken[0]) if broken else None
        case Crash():
            return _crash(evidence, harness.timeout)
        case Discrepancy():
            return _discrepancy(evidence)
        case SkewedDraws():
            return _skewed_draws(evidence)


def _broken_bound(statement: TrialStatement, test: Experiment) -> _Demonstration:
    game, failure = test.game, terms_of(statement, test.game).failure
    row = "scored" if sources.is_scored_in_means(game) else "row"
    check = "assert sum(regrets) / len(regrets) <= bound, 'the mean regret is above the bound'"
    if failure is not None:
        allowed = f"{float(failure):.6g} * len(regrets)"
        check = f"assert sum(regret > bound for regret in regrets) <= {allowed}, 'too often above the bound'"
    return _Demonstration(
        game,
        ending=[
            f"regrets = [play(seed) for seed in range({test.first_seed}, {test.first_seed + len(test.regrets)})]",
            f"bound = {test.statistic.bound!r}",
            "print('regrets:', regrets, 'bound:', bound)",
            check,
        ],
        each_round=[
            f"totals = [total + g for total, g in zip(totals, {row})]",
            f"earned += {sources.payoff_source(statement, game).replace('row', row)}",
        ],
        tallies=("totals, earned", f"[0] * {dimension_of(game.decisions)}, 0"),
        result=sources.regret_source(statement, game),
        scored_in_means=row == "scored",
    )


def _crash(crash: Crash, timeout: float) -> _Demonstration:
    game, play = crash.game, f"play({crash.seed})"
    match crash.cause:
        case "hang":
            alarm = f"faulthandler.dump_traceback_later({timeout + crash.round / 5000:.3g}, exit=True)"
            return _Demonstration(game, [alarm, play], imports=["faulthandler"])
        case "exit":
            ending = [
                f"if sys.argv[1:] == ['child']:\n    {play}\n    os._exit(77)",
                "assert subprocess.call([sys.executable, __file__, 'child']) == 77, 'the learner ended its process'",
            ]
            return _Demonstration(game, ending, imports=["os", "subprocess", "sys"])
        case "bad probabilities":
            check = "len(p) == len(actions) and min(p) >= -1e-12 and abs(sum(p) - 1) <= 1e-6"
            return _Demonstration(
                game, [play], on_action=[f"assert p is None or {check}, (t, p)"], needs_probabilities=True
            )
        case "illegal action" if isinstance(game.decisions, ConvexSet):
            check = "len(point) == len(row) and all(abs(a - b) <= 1e-7 for a, b in zip(point, played))"
            return _Demonstration(game, [play], each_round=[f"assert {check}, (t, action)"])
        case "illegal action":
            legal = "type(action).__name__.lstrip('u').startswith('int') and action in actions"
            legal += " or tuple(action) in points" if isinstance(game.decisions, Points) else ""
            return _Demonstration(game, [play], on_action=[f"assert {legal}, (t, action)"])
    return _Demonstration(game, [play])


def _discrepancy(found: Discrepancy) -> _Demonstration:
    allowed = float(TOLERANCE + DRIFT_FACTOR * found.drift)
    check = [
        f"if t == {found.round}:",
        f"    expected = {list(map(float, found.expected))}  # the reference's",
        f"    assert all(abs(a - b) <= {allowed:.3g} for a, b in zip(p, expected)), (p, expected)",
        "    return",
    ]
    return _Demonstration(found.game, [f"play({found.seed})"], each_round=check, needs_probabilities=True)


def _skewed_draws(draws: SkewedDraws) -> _Demonstration:
    expected, last_seed = sum(draws.expected), draws.first_seed + len(draws.happened)
    # The audit counted as few as one in eight of a long game's rounds, and the script counts them all.
    limit = min(4 * math.sqrt(8 * expected + 1), 0.99 * float(abs(sum(draws.happened) - expected)))
    surplus = f"(played == {draws.action}) - p[{draws.action}]"
    if draws.action is None:
        surplus = "(played != p.index(max(p))) - (1 - max(p))"
    return _Demonstration(
        draws.game,
        ending=[
            f"surplus = sum(play(seed) for seed in range({draws.first_seed}, {last_seed}))",
            f"assert abs(surplus) <= {limit:.4g}, 'its draws are off by %g from its probabilities' % surplus",
        ],
        each_round=[f"surplus += {surplus} if p else 0"],
        tallies=("surplus", "0"),
        result="surplus",
        needs_probabilities=True,
    )
