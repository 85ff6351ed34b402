"""Minimax play in a small finite bandit game, with the prior that shows it to be optimal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from bandit_algorithms.rationals import Point, identity, point, scale
from verify.claims.errors import BadInput
from verify.convex.optima.linear import solve

MAX_VARIABLES = 600
MAX_SEQUENCES = 256

Losses = Sequence[Sequence[Sequence[Fraction | int]]]
"""losses[s][t][a] is what action a costs in round t, if the adversary chose the sequence s."""

Knowledge = tuple[int, tuple[int, ...]]
"""The number of rounds played, and the sequences that fit what the player saw in them."""

Constraints = Sequence[tuple[Point, Fraction | int]]
"""Rows of a linear program, with their right sides."""
Policy = Mapping[Knowledge, Point]
"""The probabilities of the actions."""


class FiniteGame:
    """An oblivious adversary picks one of finitely many loss sequences, and the player sees only its own losses."""

    def __init__(self, losses: Losses) -> None:
        if len({len(rounds) for rounds in losses}) != 1 or len({len(row) for s in losses for row in s}) != 1:
            raise BadInput("give at least one sequence, all with the same rounds, and the same actions in each round")
        self.horizon, self.actions = len(losses[0]), range(len(losses[0][0]))
        if not self.actions or len(losses) > MAX_SEQUENCES:
            raise BadInput(f"a game has at least one action, and at most {MAX_SEQUENCES} sequences")
        if inexact := [x for s in losses for row in s for x in row if not isinstance(x, int | Fraction)]:
            raise BadInput(f"the loss {inexact[0]!r:.40} is not exact: use integers and Fractions")
        self.losses = losses
        self.best = [min(sum(row[a] for row in rounds) for a in self.actions) for rounds in losses]
        self.root: Knowledge = (0, tuple(range(len(losses))))
        self.states = [self.root]
        """All that the player can know before some round, earlier rounds first."""
        for state in self.states:
            following = {child for a in self.actions for child in self.children(state, a)}
            self.states += sorted(child for child in following - set(self.states) if child[0] < self.horizon)
            if len(self.states) * len(self.actions) > MAX_VARIABLES:
                raise BadInput(f"the game is too large: over {MAX_VARIABLES} pairs of a state and an action")

    def after(self, state: Knowledge, action: int, loss: Fraction | int) -> Knowledge:
        t, sequences = state
        return t + 1, tuple(s for s in sequences if self.losses[s][t][action] == loss)

    def children(self, state: Knowledge, action: int) -> set[Knowledge]:
        t, sequences = state
        return {self.after(state, action, loss) for loss in {self.losses[s][t][action] for s in sequences}}

    def worst_regret(self, policy: Policy) -> Fraction:
        """The policy's largest expected regret on any sequence."""
        to_come: dict[tuple[Knowledge, int], Fraction] = {}
        for state in reversed(self.states):
            for s in state[1]:
                row = self.losses[s][state[0]]
                costs = (row[a] + to_come.get((self.after(state, a, row[a]), s), 0) for a in self.actions)
                to_come[state, s] = _total(p * cost for p, cost in zip(policy[state], costs, strict=True))
        return max(to_come[self.root, s] - best for s, best in enumerate(self.best))

    def bayes_regret(self, prior: Point) -> Fraction:
        """The least expected regret that any player has under this prior, by backward induction."""
        to_come: dict[Knowledge, Fraction] = {}
        for state in reversed(self.states):
            t, sequences = state
            to_come[state] = min(
                _total(prior[s] * self.losses[s][t][a] for s in sequences)
                + _total(to_come.get(child, 0) for child in self.children(state, a))
                for a in self.actions
            )
        return to_come[self.root] - _total(p * best for p, best in zip(prior, self.best, strict=True))


def safest_policy(game: FiniteGame) -> Policy:
    """The player's program. Its variables are the regret, and the chance of taking each action in each state."""
    moves = [(state, a) for state in game.states for a in game.actions]
    children = {move: game.children(*move) for move in moves}

    def row(regret: int, entry: Callable[[Knowledge, int], Fraction | int]) -> Point:
        return point(regret, *(entry(*move) for move in moves))

    def expected_loss(s: int) -> Point:
        return row(-1, lambda state, a: game.losses[s][state[0]][a] if s in state[1] else 0)

    def outflow(source: Knowledge) -> Point:
        return row(0, lambda state, a: (state == source) - (source in children[state, a]))

    signs = [(negated, 0) for negated in identity(1 + len(moves), -1)[1:]]
    regrets = [(expected_loss(s), best) for s, best in enumerate(game.best)]
    conserved = [(outflow(state), state == game.root) for state in game.states]
    flow = dict(zip(moves, _minimise(row(1, lambda *_: 0), [*regrets, *signs], conserved)[1:], strict=True))
    policy = {}
    for state in game.states:
        reached = _total(flow[state, a] for a in game.actions)
        policy[state] = tuple(flow[state, a] / reached if reached else Fraction(a == 0) for a in game.actions)
    return policy


def hardest_prior(game: FiniteGame) -> Point:
    """The adversary's program. Its variables are the prior, and the loss still to come in each state."""
    sequences = game.root[1]

    def no_worse_than(state: Knowledge, a: int) -> Point:
        now = (-game.losses[s][state[0]][a] if s in state[1] else 0 for s in sequences)
        children = game.children(state, a)
        return point(*now, *((other == state) - (other in children) for other in game.states))

    rows = [no_worse_than(state, a) for state in game.states for a in game.actions]
    rows += identity(len(sequences) + len(game.states), -1)[: len(sequences)]
    cost = point(*game.best, *(-(state == game.root) for state in game.states))
    mass = point(*[1] * len(sequences), *[0] * len(game.states))
    return _minimise(cost, [(row, 0) for row in rows], [(mass, 1)])[: len(sequences)]


@dataclass(frozen=True)
class Minimax:
    """No sequence costs the policy more than `regret`, and under `prior` no player has less."""

    regret: Fraction
    prior: Point
    policy: Policy
    game: FiniteGame

    def probabilities(self, history: Iterable[tuple[int, Fraction | int]] = ()) -> Point:
        """Of the next action, after these pairs of an action and its loss."""
        state = self.game.root
        for action, loss in history:
            if action not in self.game.actions:
                raise BadInput(f"round {state[0] + 1}: the actions are 0 to {self.game.actions[-1]}, not {action!r}")
            state = self.game.after(state, action, loss)
            if not state[1]:
                raise BadInput(f"round {state[0]}: no sequence gives the loss {loss} to action {action}")
            if state[0] == self.game.horizon:
                raise BadInput(f"the game is over after round {state[0]}")
        return self.policy[state]

    def _repr_latex_(self) -> str:
        rows = {"minimax regret": (self.regret,), "hardest prior": self.prior, "first play": self.probabilities()}
        lines = (rf"\text{{{name}}} & {', '.join(map(str, values))}" for name, values in rows.items())
        return r"$\begin{array}{ll}" + r" \\ ".join(lines) + r"\end{array}$"


def minimax(losses: Losses) -> Minimax:
    """Solve both sides of a small game. `losses[s][t][a]` is the loss of action a in round t of the sequence s."""
    game = FiniteGame(losses)
    policy, prior = safest_policy(game), hardest_prior(game)
    above, below = game.worst_regret(policy), game.bayes_regret(prior)
    if above != below:
        raise ArithmeticError(f"the two sides of the game disagree: {above} and {below}")
    return Minimax(above, prior, policy, game)


def _minimise(cost: Point, at_most: Constraints, equal: Constraints) -> Point:
    rows, limits = zip(*at_most, *equal, *((scale(-1, row), -value) for row, value in equal), strict=True)
    return solve(cost, rows, point(*limits))


def _total(terms: Iterable[Fraction | int]) -> Fraction:
    return Fraction(sum(terms))
