"""`simulate`: run our learners on a user's game, or on one of ours."""

import math
import os
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from bandit_algorithms.decision_sets import Refused
from bandit_algorithms.learners.learner import checked_range
from bandit_algorithms.parameters import count, within
from bandit_algorithms.reference.names import REFERENCES
from verify.certificates.exhibits import Exhibit, Note, Table
from verify.claims.errors import BadInput
from verify.claims.games import ConvexSet
from verify.claims.trials import TrialStatement
from verify.support.errors import located
from verify.support.files import new_folder
from verify.support.parallel import cores
from verify.trials.decision_sets import decision_set
from verify.trials.options import GameOptions
from verify.trials.simulation import chosen_game
from verify.trials.simulation.algorithms import BAYESIAN, standard_name
from verify.trials.simulation.chosen_game import ChosenGame
from verify.trials.simulation.fitting import fit, tunable_parameters
from verify.trials.simulation.growth import growth_exhibits
from verify.trials.simulation.outcomes import Outcome, Simulation, exhibits_of, size_text, summary
from verify.trials.simulation.scaled_gains import read_gains
from verify.trials.simulation.tables import Source, read_numbers

MAX_HORIZON = 10**12
USUAL_HORIZONS = (10**3, 10**4, 10**5, 10**6)
MAX_HORIZONS = 50
MAX_TRIALS = 10**7
SEEDS_APART = 2**32


class _Shown(Simulation):
    def _repr_html_(self) -> str:
        from verify.report.notebook import cell

        shown = [x for each in self.outcomes for x in exhibits_of(each, range(len(each.regrets)))]
        plots = [exhibit for exhibit in shown if not isinstance(exhibit, Table)]
        return cell(exhibits=[*growth_exhibits(self.by_horizon), summary(self.outcomes), *plots], report=self.report)


def simulate(
    *algorithms: str,
    horizon: int | Iterable[int] = USUAL_HORIZONS,
    trials: int = 1,
    points: Source | None = None,
    arms: int | None = None,
    convex: str | ConvexSet | None = None,
    contexts: int | None = None,
    gains: Source | None = None,
    gain_range: tuple[float, float] | None = None,
    adversary: str | None = None,
    rewards: str | None = None,
    switches: int | None = None,
    functions: str | None = None,
    delay: int | None = None,
    delta: float = 0.05,
    prior: str | os.PathLike[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    **parameters: float,
) -> Simulation:
    """Play each algorithm for `trials` games against the rows of `gains`, repeated in a cycle.

    `points` and `gains` are CSV files or tables. Without gains the game is one of ours, or that of the named
    `adversary`; `convex`, `contexts`, `rewards`, `switches`, `functions` and `delay` shape it as in an audit. Each
    algorithm is tuned as its theorem says, except for `parameters` such as `gamma=0.1`. Trial i, from 0, has the seed
    `seed * 2**32 + i`. The Bayesian algorithms take a `prior` in place of a game.

    With several horizons, the game is played afresh at each, and the report plots regret against T.
    """
    names = list(dict.fromkeys(map(standard_name, algorithms)))
    with located("", Refused):
        horizons, trials, jobs = _horizons(horizon), count("trials", trials), _jobs(jobs)
        gain_range, delta = gain_range and checked_range(gain_range), within("delta", delta, 0, 1, ends=False)
    if horizons[-1] > MAX_HORIZON or trials > MAX_TRIALS:
        raise BadInput(f"the limits are {MAX_HORIZON:,} rounds and {MAX_TRIALS:,} trials")
    if not isinstance(seed, int) or seed < 0:
        raise BadInput(f"the seed must be a whole number, at least 0, not {seed!r}")
    _check_parameters(names, parameters)
    options = GameOptions(rewards=rewards, switches=switches, functions=functions, delay=delay)
    runs, exhibits = list[Simulation](), list[Exhibit]()

    if prior is not None or any(name in BAYESIAN for name in names):
        others = (points, arms, convex, contexts, gains, adversary, scheduler, *options.values())
        has_game = gain_range not in (None, (0, 1)) or any(other is not None for other in others)
        if prior is None or not set(names) <= {*BAYESIAN, "bdkp"} or has_game:
            raise BadInput(
                f"{', '.join(BAYESIAN)} take a prior, and no other game or scheduler. The others take no prior"
                + ": for Thompson sampling on arms, name beta-thompson" * ("thompson" in names)
            )
        from verify.convex.bayesian.simulation import simulate_bayesian

        for rounds in reversed(horizons):  # The longest is the first to pass a limit.
            regrets, shown = simulate_bayesian(names, Path(prior), horizon=rounds, trials=trials, seed=seed, jobs=jobs)
            exhibits = exhibits if runs else list(shown)
            runs.insert(0, Simulation([Outcome(name, regrets[name]) for name in names], rounds, seed))
        folder = new_folder(out) if report else None
    else:
        games = [
            _choose(names, rounds, points, arms, convex, contexts, gains, gain_range, adversary, options)
            for rounds in horizons
        ]
        fitted = [[fit(name, chosen, delta, parameters, _theorem) for name in names] for chosen in games]
        folder = new_folder(out) if report else None
        seeds = range(seed * SEEDS_APART, seed * SEEDS_APART + trials)
        for chosen, ready in zip(games, fitted, strict=True):
            words = "" if gains is not None and chosen.is_cycle else _in_words(chosen)
            outcomes = [entry.play(seeds, jobs, scheduler) for entry in ready]
            runs.append(Simulation(outcomes, chosen.horizon, seed, game=words))
        exhibits = [Note("The game", words)] if words else []
        exhibits += [exhibit for outcome in outcomes if report for exhibit in exhibits_of(outcome, seeds)]

    *shorter, longest = runs
    page = None
    if folder is not None:
        from verify.report.writing import write_exhibits

        title = f"{', '.join(names)}: {size_text(trials, longest.horizon)}" + ", and shorter games" * bool(shorter)
        page = write_exhibits(folder, title, [*growth_exhibits(runs), summary(longest.outcomes), *exhibits])
    return _Shown(longest.outcomes, longest.horizon, seed, page, longest.game, shorter)


def _horizons(asked: int | Iterable[int]) -> list[int]:
    """From the shortest to the longest."""
    listed = islice(asked, MAX_HORIZONS + 1) if isinstance(asked, Iterable) and not isinstance(asked, str) else [asked]
    horizons = [count("the horizon", each) for each in listed]
    if not 1 <= len(horizons) <= MAX_HORIZONS:
        raise BadInput(f"give from 1 to {MAX_HORIZONS} horizons")
    return sorted(set(horizons))


def _choose(
    names: Sequence[str],
    horizon: int,
    points: Source | None,
    arms: int | None,
    convex: str | ConvexSet | None,
    contexts: int | None,
    gains: Source | None,
    gain_range: tuple[float, float] | None,
    adversary: str | None,
    options: GameOptions,
) -> ChosenGame:
    learners = [REFERENCES[name] for name in names]
    is_scaled = any(entry.sees == "gain" for entry in learners)
    if gains is not None and (contexts is not None or adversary is not None):
        raise BadInput("with contexts or a named adversary the gains are built in: leave out either those or the gains")
    if gains is not None and convex is None:
        low, high = gain_range or (0, 1)
        return chosen_game.with_table(read_gains(points, arms, gains, (low, high)), horizon, high - low, options)
    if points is None and convex is None and contexts is None:
        if any(entry.plays == "contexts" for entry in learners):
            contexts = chosen_game.USUAL_FEATURES
        elif arms is None and all(entry.plays == "domain" for entry in learners):
            convex = min((entry.usual_set for entry in learners), key=lambda text: int(text.split(":")[1]))
        elif arms is None:
            arms = chosen_game.USUAL_ARMS
    decisions = decision_set(arms, points, convex, contexts)  # type: ignore[arg-type]
    assert decisions
    if gains is not None:
        assert isinstance(decisions, ConvexSet)
        rows = read_numbers(gains, "gains")
        return chosen_game.with_gradients(decisions, rows, horizon, gain_range, options, is_scaled=is_scaled)
    options = chosen_game.usual_options(learners, options, decisions, adversary)
    return chosen_game.of_our_own(decisions, horizon, gain_range, options, adversary, is_scaled=is_scaled)


def _theorem(id: str) -> TrialStatement | None:
    from verify.api.catalogue import entry_of

    entry = entry_of(id)
    return entry.statement if entry and isinstance(entry.statement, TrialStatement) else None


def _in_words(chosen: ChosenGame) -> str:
    from verify.report.explain.games import game_text

    game = chosen.game
    head, *lines = game_text(game, None).splitlines()
    head += f", against “{game.adversary.name}”" * bool(game.adversary.name)
    units = [f"These gains are from the bottom of the range, in units of {chosen.unit:g}."] * (chosen.unit != 1)
    return "\n".join([head, *lines, *units])


def _check_parameters(names: Sequence[str], parameters: dict[str, float]) -> None:
    if not names:
        raise BadInput(f"name an algorithm: {', '.join([*REFERENCES, *BAYESIAN])}")
    known = dict.fromkeys(key for name in names if name in REFERENCES for key in tunable_parameters(name))
    for key, value in parameters.items():
        if key not in known:
            raise BadInput(f"{key} is not a parameter of {' or '.join(names)}. It has: {', '.join(known) or 'none'}")
        if not isinstance(value, int | float) or not math.isfinite(value):
            raise BadInput(f"{key} must be a finite number, not {value!r}")


def _jobs(asked: int | None) -> int:
    return cores() if asked is None else min(count("jobs", asked), 4 * cores())
