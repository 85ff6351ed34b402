"""The Bayesian convex bandit: the posterior minimum beside cvxpy, and whole games. All times are CPU times."""

import time
from fractions import Fraction
from random import Random

import numpy as np

from bandit_algorithms.bayesian.learner import STRATEGIES
from bandit_algorithms.bayesian.minimiser import by_cones, float_minimiser
from bandit_algorithms.bayesian.priors import Prior
from bandit_algorithms.convex.bodies import Box
from verify.convex.bayesian import hard_priors
from verify.convex.bayesian.playing import Simulator
from verify.papers.bubeck_eldan.cone_regret import regret_bound

HORIZON, TRIALS, SOLVES = 2000, 2, 100


def noisy_cones(body: Box, members: int) -> Prior:
    rng = Random(0)
    apexes = [tuple(side * Fraction(rng.randrange(1000), 1000) for side in body.high) for _ in range(members)]
    cones = hard_priors.steady(body, list(map(hard_priors.cone, apexes)), [1] * members)
    return hard_priors.with_noise(cones, noise=Fraction(1, 4))


def microseconds_a_solve(make, prior: Prior) -> float:
    minimise = make(prior.body, [member.phases[0].loss for member in prior.members])
    drifting = np.exp(np.random.default_rng(0).normal(0, 0.2, (SOLVES + 1, len(prior.members))).cumsum(axis=0))
    minimise(drifting[0])
    start = time.process_time()
    for weights in drifting[1:]:
        minimise(weights / weights.sum())
    return 1e6 * (time.process_time() - start) / SOLVES


def microseconds_a_round(simulator: Simulator, name: str) -> float:
    simulator.play(STRATEGIES["thompson"], 0, [1])
    start = time.process_time()
    for seed in range(TRIALS):
        simulator.play(STRATEGIES[name], seed, [HORIZON])
    return 1e6 * (time.process_time() - start) / (TRIALS * HORIZON)


def main() -> None:
    columns = ["n", "Members", "x*, µs", "x* by cvxpy, µs", *(f"{name}, µs a round" for name in STRATEGIES)]
    print("| " + " | ".join(columns) + " |\n|" + "---|" * len(columns))
    for body in hard_priors.BOXES[:3]:
        for members in (10, 200):
            prior = noisy_cones(body, members)
            simulator = Simulator(prior, HORIZON)
            times = [microseconds_a_solve(make, prior) for make in (float_minimiser, by_cones)]
            times += [microseconds_a_round(simulator, name) for name in STRATEGIES]
            print(f"| {body.dimension} | {members} | " + " | ".join(f"{value:,.0f}" for value in times) + " |")


def where_the_bound_is_informative(trials: int = 20) -> None:
    """Whole games with noise. Once the member is known all rounds are alike, and the simulator adds them up at once."""
    print("\n| n | T | Bound of be/cone-regret | Mean regret of two-point-cone | Largest | Largest C in (6) |")
    print("|---" * 6 + "|")
    for body, horizon in zip(hard_priors.BOXES, (10**9, 10**10, 10**11), strict=False):
        simulator, n = Simulator(noisy_cones(body, 10), horizon), body.dimension
        traces = [simulator.play(STRATEGIES["two-point-cone"], seed, [horizon]) for seed in range(trials)]
        regrets = [trace.regret.sum() for trace in traces]
        figures = horizon, regret_bound(n, horizon), np.mean(regrets), max(regrets), max(t.constant for t in traces)
        print(f"| {n} | " + " | ".join(f"{float(figure):.3g}" for figure in figures) + " |")


if __name__ == "__main__":
    main()
    where_the_bound_is_informative()
