"""Exact expectations, by walking the game tree. Histories that lead to the same posterior are merged."""

from collections import defaultdict
from dataclasses import dataclass

from flint import fmpq

from bandit_algorithms.arrays import Array
from bandit_algorithms.bayesian.game import Game, Stage
from bandit_algorithms.bayesian.posterior import Posterior, Strategy
from verify.convex.bayesian.certified import comparator
from verify.maths.reals import rational

MAX_NODES = 400
MAX_VISITS = 20_000

Weights = tuple[tuple[int, int], ...]
"""Numerators and denominators, which are far quicker to hash than rationals."""


class TooLarge(ValueError):
    """The tree is too large to walk."""


@dataclass(frozen=True)
class Node:
    """What a strategy does at one posterior."""

    regret: fmpq
    """E_t r_t(x_t)."""
    information: fmpq
    """E_t v_t(x_t)."""
    loss: fmpq
    """E_t ℓ_t(x_t), without shocks."""
    successors: list[tuple[fmpq, Weights]]


class Tree:
    """A strategy in an exact game without noise."""

    def __init__(self, game: Game, strategy: Strategy) -> None:
        self.game = game
        self.regrets: list[fmpq] = []
        """E r_t(x_t) for each round."""
        self.informations: list[fmpq] = []
        """E v_t(x_t) for each round."""
        self._loss = fmpq(0)
        known: dict[tuple[Stage, Weights], Node] = {}
        layer, visits = {_key(game.weights): fmpq(1)}, 0
        for played in range(game.horizon):
            stage, regret, information = game.stage(played), fmpq(0), fmpq(0)
            following: dict[Weights, fmpq] = defaultdict(fmpq)
            for weights, chance in layer.items():
                visits += 1
                if len(known) > MAX_NODES or visits > MAX_VISITS:
                    raise TooLarge(f"the tree has over {MAX_NODES} posteriors or {MAX_VISITS:,} nodes: simulate it")
                if (node := known.get((stage, weights))) is None:
                    posterior = Posterior(game, played, game.array([fmpq(*weight) for weight in weights]))
                    node = known[stage, weights] = _expand(posterior, strategy)
                regret += chance * node.regret
                information += chance * node.information
                self._loss += chance * node.loss
                for probability, successor in node.successors:
                    following[successor] += chance * probability
            self.regrets.append(regret)
            self.informations.append(information)
            layer = following
        self.nodes = list(known.values())
        """One for each posterior that the strategy can reach."""

    def total_information(self) -> fmpq:
        """E Σ v_t(x_t)."""
        return sum(self.informations, fmpq(0))

    def bayesian_regret(self) -> fmpq:
        """E R_T, against the best point of the whole body."""
        best = (weight * rational(comparator(self.game, j).loss) for j, weight in enumerate(self.game.weights))
        return self._loss - sum(best, fmpq(0))


def _key(weights: Array) -> Weights:
    return tuple((int(weight.p), int(weight.q)) for weight in weights)


def _expand(posterior: Posterior, strategy: Strategy) -> Node:
    play = strategy(posterior)
    successors: dict[Weights, fmpq] = defaultdict(fmpq)
    for x, probability in zip(play.points, play.probabilities, strict=True):
        for _, chance, following in posterior.outcomes(x) if probability else ():
            successors[_key(following.weights)] += probability * chance
    regret, information = posterior.appraise(play)
    loss = posterior.weights @ posterior.stage.losses(play.points) @ play.probabilities
    return Node(regret, information, loss, [(chance, weights) for weights, chance in successors.items()])
