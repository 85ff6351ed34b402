"""Statements about a learner's regret, and the random trials that are evidence about them."""

from fractions import Fraction
from typing import Literal

from verify.claims.adversary import AdversaryClass
from verify.claims.codec import Data, Tagged, usually
from verify.claims.games import DecisionSet, Game, Vector

RegretKind = Literal["expected", "pseudo", "high probability", "high probability pseudo"]
"""The last is about each trial's regret in mean gains, with every gain vector replaced by its mean given the past."""

SetFamily = Literal["arms", "points", "points with basis", "convex", "balls", "contexts"]
"""`points with basis` are the finite subsets of [-1, 1]^n that hold the standard basis."""

Seeding = Literal["own", "global", "ignored", "unfixed", "deterministic"]
"""What fixes a learner's play: its seed; the global generators of `random` and NumPy, which the audit seeds for it; a
generator that starts alike for all seeds; nothing, as one seed plays differently each time; or its feedback alone."""

Comparison = Literal["probabilities", "scores", "actions", "iterates", "frequencies", "totals"]
"""`frequencies` are of an action after one history, and `totals` are of an event over a game's rounds."""


class Subject(Data, frozen=True):
    """An audited learner and how it is spoken to. The checker never loads it."""

    name: str
    feedback: Literal["bandit", "full", "gradient"] = "bandit"
    """`full` is the gain vector, which for a curved gain is its gradient. `gradient` is the same, always of losses."""
    losses: bool | None = None
    """If true it is told minus its gain, so the statement's range of gains is minus its range of losses.

    If None, a parameter that is named as a loss is given the gain reflected in its range, which changes no regret.
    """
    first_arm: int = 0
    owns_loop: bool = False
    probabilities: str = ""
    """The method or attribute that is claimed to hold the distribution of each round's action."""
    options: dict[str, bool | int | float | str | None] = {}  # noqa: RUF012
    """Further keywords for its factory. Text that starts with `=` is a term in the game's variables and parameters."""
    baseline: str = ""
    """A stored audit. In each of its games, the regret is claimed to be stochastically no worse, up to a margin."""
    reference: str = ""
    """A learner that it is claimed to play as, up to ties. It gets the options that it knows, and `reference.NAME`."""


class TrialStatement(Tagged, frozen=True, tag="trials"):
    """In every game that the fields allow, the learner plays legally and its regret is at most `scale * bound`.

    A subject draws from the probabilities that it names, and plays as its reference does.
    """

    text: str
    """Says who plays, if there is no subject. Nothing checks it."""
    bound: str
    """A term in the parameters and `T` (rounds), `K` (actions), `n` or `d` (dimension, except on arms), `D` (a convex
    set's diameter) and `Delta` (the least positive gap in mean gain). Empty if no bound is claimed."""
    regret: RegretKind
    adversary: AdversaryClass
    decisions: SetFamily | DecisionSet
    failure: str = "delta"
    """A term: the probability with which a high-probability bound may fail."""
    parameters: dict[str, Fraction] = {}  # noqa: RUF012
    given: tuple[str, ...] = ()
    """Definitions `name = expr`, and conditions that a game must meet."""
    gains: tuple[Fraction, Fraction] = usually((Fraction(0), Fraction(1)))
    """The range of every action's gain. Bernoulli arms pay one of its two ends."""
    gradient: Fraction | None = None
    """A limit on the Euclidean norm of gain vectors."""
    horizon: int | None = None
    """None for every horizon."""
    scale: Fraction = usually(Fraction(1))
    faults: tuple[str, ...] = ()
    subject: Subject | None = None
    bernoulli: bool = False
    """If true, only the ends of the range are ever paid."""
    noise: Fraction | None = None
    """If given, rewards are Gaussian with this standard deviation. `gains` and the regret are then of their means."""
    curvature: Fraction | None = None
    """None for linear gains, 0 for concave ones (convex losses), and μ for μ-strongly concave ones."""
    smoothness: Fraction | None = None
    """If given, a limit on the norm of the Hessian."""
    switches: int | None = None
    """If given, the adversary is stochastic between at most so many changes. With contexts, None allows none."""
    dynamic: bool = False
    """If true, regret is against the best action of each round, in mean gains."""
    delay: int = 0

    @property
    def is_high_probability(self) -> bool:
        return self.regret in ("high probability", "high probability pseudo")

    @property
    def is_pseudo(self) -> bool:
        return self.regret in ("pseudo", "high probability pseudo")


class Statistic(Data, frozen=True):
    """For readers. Each number is worked out again, and a certificate in which one differs is rejected."""

    adversary: AdversaryClass
    bound: float
    least: float
    most: float
    """No trial of this game can have a value outside [least, most]."""
    mean: float
    exceeding: int
    """Trials whose value is above the bound."""
    p_value: float


class Experiment(Tagged, frozen=True, tag="experiment"):
    """Trials of one game with the seeds `first_seed`, `first_seed + 1`, ..., in that order."""

    game: Game
    first_seed: int
    planned: int
    """Fixed before the first trial. Trials that were not played count in the bound's favour."""
    regrets: tuple[Fraction, ...]
    statistic: Statistic


class Sample(Data, frozen=True):
    """Trials of one game on fresh seeds, as many as were planned. They measure regret, and do not test the bound."""

    game: Game
    first_seed: int
    regrets: tuple[Fraction, ...]
    baseline: tuple[Fraction, ...] = ()
    """The regrets that the subject's baseline had in this game, on other seeds."""


class Search(Data, frozen=True):
    """What was played to choose the games that were then tested on fresh seeds."""

    games: int
    trials: int
    rounds: int
    seeds: tuple[int, int]
    """It used no seed outside this half-open range."""
    horizons: tuple[int, ...] = ()
    kinds: dict[str, tuple[int, ...]] = {}  # noqa: RUF012
    """For each kind of adversary, the horizons of the games in which it could have broken the bound.

    Without a bound, the most rounds of one game that were compared with the reference.
    """
    skipped: tuple[str, ...] = ()
    """What the search had to cover, and the budget did not pay for."""


class Crash(Tagged, frozen=True, tag="crash"):
    game: Game
    seed: int
    round: int
    """Counted from 1, and 0 if the learner failed while it was being built."""
    cause: Literal["exception", "illegal action", "bad probabilities", "exit", "hang", "wrong length"]
    message: str
    traceback: str = ""
    seeding: Seeding | None = None
    calls: tuple[str, ...] = ()
    """How an audited learner was built and spoken to."""


class Trials(Tagged, frozen=True, tag="experiments"):
    """Every test that was made of the bound, in order."""

    search: Search
    experiments: tuple[Experiment, ...]
    caught: dict[str, Experiment | Crash] = {}  # noqa: RUF012
    """For each planted fault that the same search caught, what exposes it."""
    informative_from: int | None = None
    """If no game's bound is below the trivial one: a horizon at which the first game's is."""
    seeding: Seeding | None = None
    calls: tuple[str, ...] = ()
    samples: tuple[Sample, ...] = ()
    compared_rounds: int = 0
    """Rounds in which the learner agreed with its reference."""
    compared: Comparison = "probabilities"
    reference_call: str = ""


class Discrepancy(Tagged, frozen=True, tag="discrepancy"):
    """The first round in which the learner's probabilities are not its reference's, after the same history."""

    game: Game
    seed: int
    round: int
    shown: tuple[Fraction, ...]
    expected: tuple[Fraction, ...]
    drift: Fraction
    """How far the reference's own probabilities had moved when its gains were nudged by far more than rounding."""
    seeding: Seeding | None = None
    calls: tuple[str, ...] = ()


class Difference(Tagged, frozen=True, tag="difference"):
    """By this round, the learner does not play as its reference does after the same history."""

    game: Game
    seed: int
    round: int
    compared: Comparison
    reference_call: str
    history: tuple[tuple[Vector, Vector], ...] = ()
    """The last rounds before it: what was played, and what was told. An arm is a vector of one number, from 0."""
    played: Vector = ()
    expected: tuple[Fraction | None, ...] = ()
    """What the reference plays; or its score for each action, with None for infinity."""
    event: str = ""
    fits: str = ""
    """For readers: another value of a parameter of the reference, with which the two agreed in a few games."""
    first_seed: int = 0
    paired_rounds: int = 0
    pairs: tuple[tuple[Fraction, Fraction], ...] = ()
    """One measure of independent trials of the learner and of the reference, on fresh seeds and in their order."""
    seeding: Seeding | None = None
    calls: tuple[str, ...] = ()


class SkewedDraws(Tagged, frozen=True, tag="draws"):
    """On fresh seeds, an event happened more or less often than the probabilities that the learner showed allow."""

    game: Game
    search: Search
    first_seed: int
    action: int | None
    """The event is that this action is drawn; or, if None, that the round's likeliest action is not."""
    happened: tuple[int, ...]
    expected: tuple[Fraction, ...]
    """For each trial, the sum over its rounds of the event's probability."""
    seeding: Seeding | None = None
    calls: tuple[str, ...] = ()


TrialEvidence = Trials | Crash | Discrepancy | Difference | SkewedDraws
