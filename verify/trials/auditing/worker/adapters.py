"""Classes of libraries, and our own references, as learners with `select` and `update`. Scripts embed this file.

Each is built from the class, the game, a seed and the options. `update` is given the action, the feedback in the
game's own units, and that round's contexts if it had any.
"""

# ruff: noqa: B905, UP006, UP035
import importlib
import inspect
import random
from collections import deque
from typing import Any, Deque, Dict, List

if __name__ == "verify.trials.auditing.worker.adapters":  # A script has this above.
    from verify.trials.environment import nearest

Options = Dict[str, Any]


class Adapter:
    def __init__(self, game: Any) -> None:
        self.game, self.kind = game, game.decisions.kind
        self.points = getattr(game.decisions, "points", None)
        self.count = getattr(game.decisions, "count", len(self.points or ()))
        self.dimension = game.decisions.dimension

    def gain(self, told: float) -> float:
        """A loss is reflected in its range."""
        return float(self.game.low + self.game.high - told) if self.game.losses else told

    def share(self, told: float) -> float:
        """The gain, on the scale on which the range is [0, 1]."""
        return float((self.gain(told) - self.game.low) / (self.game.high - self.game.low))


def joined(contexts: Any) -> List[float]:
    """Some libraries take one context a round, and fit a model for each arm. They get all arms' features in a row."""
    return [feature for row in contexts for feature in row]


class Ours(Adapter):
    """A class of `bandit_algorithms.reference`. Gains are rescaled for one that assumes the range [0, 1]."""

    def __init__(self, kind: Any, game: Any, seed: int, options: Options) -> None:
        super().__init__(game)
        self.array = importlib.import_module("numpy").array
        self._with_contexts = "contexts" in inspect.signature(kind.select).parameters
        units = [[float(i == j) for j in range(self.count)] for i in range(self.count * (self.kind == "arms"))]
        known = {"arms": self.count, "points": self.points or units, "dimension": self.features()}
        known.update(domain=dict(vars(game.decisions)), horizon=game.horizon, seed=seed, C=max(-game.low, game.high))
        takes = inspect.signature(kind).parameters
        self.learner = kind(**dict({name: known[name] for name in takes if name in known}, **options))
        is_bounded = "arms" in takes or hasattr(kind, "probabilities") or hasattr(self.learner, "line")
        self._rescales = is_bounded and not self._with_contexts

    def start_from(self, point: List[float]) -> None:
        """The theorems of gradient methods allow any first point."""
        self.learner.x[:] = point

    def features(self) -> int:
        return int(self.dimension)

    def rows(self, contexts: Any) -> Any:
        return self.array(contexts or self.points, dtype=float)

    @property
    def probabilities(self) -> Any:
        return self.learner.probabilities

    def scores(self, contexts: Any) -> List[float]:
        scores = self.learner.scores(self.rows(contexts)) if self._with_contexts else self.learner.scores()
        return list(scores.tolist())

    def cancelling_size(self, contexts: Any) -> float:
        """Of the numbers that may cancel in a score, in its units. Its rounding error grows with this."""
        largest = max(-self.game.low, self.game.high)
        if not self._with_contexts:
            return float(largest / (self.game.high - self.game.low))
        # An inverse that is kept up to date starts with entries of 1/ridge.
        square = (self.rows(contexts) ** 2).sum(axis=1).max()
        return float(max(1, largest, self.learner.beta) * max(1, square / self.learner.ridge))

    def select(self, contexts: Any = None) -> Any:
        action = self.learner.select(self.rows(contexts)) if self._with_contexts else self.learner.select()
        return int(action) + self.game.first_arm if self.count else action.tolist()

    def update(self, action: Any, told: Any, contexts: Any = None) -> None:
        gain = self.share if self._rescales else (lambda x: -x if self.game.losses else x)
        action = action - self.game.first_arm if self.count else self.array(action, dtype=float)
        if self.game.full:
            self.learner.update(self.array(list(map(gain, told))))
        else:
            self.learner.update(action, gain(told), *([self.rows(contexts)[action]] if self._with_contexts else []))


class OursByArm(Ours):
    """A model for each arm is one model, in which each arm has features of its own."""

    def features(self) -> int:
        return int(self.count**2 * self.dimension)

    def rows(self, contexts: Any) -> Any:
        numpy = importlib.import_module("numpy")
        return numpy.kron(numpy.eye(self.count), joined(contexts))


class RiverContextual(Adapter):
    def __init__(self, kind: Any, game: Any, seed: int, options: Options) -> None:
        super().__init__(game)
        seeded = {"seed": seed} if "seed" in inspect.signature(kind).parameters else {}
        self.policy, self.arms = kind(**dict(seeded, **options)), [game.first_arm + i for i in range(self.count)]

    def select(self, contexts: Any) -> Any:
        return self.policy.pull(self.arms, context=dict(enumerate(joined(contexts))))

    def update(self, action: int, told: float, contexts: Any) -> None:
        self.policy.update(action, dict(enumerate(joined(contexts))), -told if self.game.losses else told)


class RiverOptimiser(Adapter):
    """It starts at 0, and is moved to the nearest point of the set then and after each step."""

    def __init__(self, kind: Any, game: Any, seed: int, options: Options) -> None:
        super().__init__(game)
        self.optimiser = kind(**options)
        start = self._projected(dict.fromkeys(range(self.dimension), 0.0))
        self.weights = self.optimiser.look_ahead(dict(enumerate(start)))

    def select(self) -> List[float]:
        return self._projected(self.weights)

    def update(self, action: Any, told: List[float]) -> None:
        gradient = dict(enumerate(told if self.game.losses else [-slope for slope in told]))
        stepped = self._projected(self.optimiser.step(self.weights, gradient))
        self.weights = self.optimiser.look_ahead(dict(enumerate(stepped)))

    def _projected(self, weights: Dict[int, float]) -> List[float]:
        point = [float(weights[i]) for i in range(self.dimension)]
        if self.kind != "simplex":
            return list(nearest(self.game.decisions, point))
        ordered = sorted(point, reverse=True)
        level = max((sum(ordered[:size]) - 1) / size for size in range(1, len(point) + 1))
        return [max(x - level, 0.0) for x in point]


class Mabwiser(Adapter):
    """It must be fitted before it predicts. A policy without a prior is first fitted to one play of each arm."""

    def __init__(self, kind: Any, game: Any, seed: int, options: Options) -> None:
        super().__init__(game)
        library, options = importlib.import_module("mabwiser.mab"), dict(options)
        kinds = {
            key: getattr(family, options.pop(key)) if key in options else kind
            for key, family in (
                ("learning_policy", library.LearningPolicy),
                ("neighborhood_policy", library.NeighborhoodPolicy),
            )
            if key in options or kind in vars(family).values()
        }
        policies = {
            key: each(**{name: options.pop(name) for name in each._fields if name in options})
            for key, each in kinds.items()
        }
        self.arms = [game.first_arm + i for i in range(self.count)]
        self.bandit = library.MAB(self.arms, **dict(policies, seed=seed, **options))
        near = policies.get("neighborhood_policy")
        has_prior = kinds["learning_policy"].__name__.startswith(("Lin", "Thompson", "Random")) and near is None
        self._needed = 0 if has_prior else max(self.count, getattr(near, "k", 0), getattr(near, "n_clusters", 0))
        self._rounds: List[Any] = []
        self._asked = 0
        if has_prior:
            empty = importlib.import_module("numpy").empty((0, self.count * self.dimension))
            self.bandit.fit([], [], empty if self.bandit.is_contextual else None)

    def select(self, contexts: Any = None) -> Any:
        self._asked += 1
        if self._needed:
            return self.arms[(self._asked - 1) % self.count]
        return self.bandit.predict([joined(contexts)] if self.bandit.is_contextual else None)

    def update(self, action: int, told: float, contexts: Any = None) -> None:
        contextual = self.bandit.is_contextual
        reward = -told if contextual and self.game.losses else self.gain(told)
        self._rounds.append((action, reward, joined(contexts or ())))
        if len(self._rounds) >= self._needed:
            actions, rewards, rows = map(list, zip(*self._rounds))
            self.bandit.partial_fit(actions, rewards, rows if contextual else None)
            self._rounds, self._needed = [], 0


class VowpalWabbit(Adapter):
    """It gives a distribution, from which its user must draw. Its costs are in [0, 1], as its explorers assume."""

    def __init__(self, kind: Any, game: Any, seed: int, options: Options) -> None:
        super().__init__(game)
        typed = str(options.get("arg_str", "")).split()
        usual = {name: value for name, value in (("quiet", True), ("random_seed", seed)) if f"--{name}" not in typed}
        self.workspace, self.random = kind(**dict(usual, **options)), random.Random(f"draws {seed}")
        self._by_action = self.workspace._is_multiline()
        self._answer = importlib.import_module("vowpalwabbit").PredictionType(self.workspace.get_prediction_type()).name
        self._shown: Deque[List[float]] = deque()
        self.probabilities: List[float] = []

    def select(self, contexts: Any = None) -> int:
        answer = self.workspace.predict(self._example(contexts))
        if self._answer != "ACTION_PROBS":
            best = answer - 1 if self._answer == "MULTICLASS" else answer.index(min(answer))
            answer = [float(arm == best) for arm in range(self.count)]
        self.probabilities = answer
        self._shown.append(answer)
        return int(self.game.first_arm + self.random.choices(range(self.count), answer)[0])

    def update(self, action: int, told: float, contexts: Any = None) -> None:
        arm, example = action - self.game.first_arm, self._example(contexts)
        outcome = f":{1 - self.share(told)!r}:{max(self._shown.popleft()[arm], 1e-9)!r} "
        if self._by_action:
            example[arm] = f"0{outcome}{example[arm]}"
        self.workspace.learn(example if self._by_action else f"{arm + 1}{outcome}{example}")

    def _example(self, contexts: Any) -> Any:
        def line(row: Any) -> str:
            return "|a " + " ".join(f"x{i}:{feature!r}" for i, feature in enumerate(row))

        if not self._by_action:
            return line(joined(contexts or ()))
        return [line(row) for row in contexts or self.points or ()] or [f"|a arm{i}" for i in range(self.count)]


ADAPTERS = {kind.__name__: kind for kind in (Ours, OursByArm, RiverContextual, RiverOptimiser, Mabwiser, VowpalWabbit)}
