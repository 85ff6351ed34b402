import itertools
import random
from fractions import Fraction

import pytest
from msgspec.structs import replace

from verify import Adversary, Arms, Ball, Box, Game, Phase, Points, Simplex
from verify.checker.bounds import terms_of
from verify.checker.games import adversary_class, check_game, regret_range
from verify.claims.errors import BadInput, Rejected
from verify.claims.trials import TrialStatement
from verify.trials.adversaries import stock_games
from verify.trials.neighbours import varied

HALF = Fraction(1, 2)
ANY = TrialStatement("", "sqrt(T)", "expected", "adaptive", "arms")
LOPSIDED = Points(((1, 0), (0, 1), (1, 1), (HALF, -1)))


def game(*phases, horizon=100, decisions=Arms(2), **more):  # noqa: B008
    return Game(decisions, horizon, Adversary(phases), **more)


@pytest.mark.parametrize(
    ("phases", "expected"),
    [
        ([Phase(((0, 1),))], "stochastic"),
        ([Phase(((HALF, 1),), bernoulli=True)], "stochastic"),
        ([Phase(((0, 1), (1, 0)), pick="random")], "stochastic"),
        ([Phase(((0, 1), (1, 0)))], "oblivious"),
        ([Phase(((0, 1),), 10), Phase(((1, 0),))], "oblivious"),
        ([Phase(((0, 1), (1, 0)), pick="last action")], "adaptive"),
        ([Phase(((0, 1),), 10), Phase(((0, 1), (1, 0)), pick="probability")], "adaptive"),
    ],
)
def test_the_class_follows_from_the_rules(phases, expected):
    assert adversary_class(Adversary(tuple(phases))) == expected


def all_regrets(played):
    """Of every sequence of rows, coins and actions that the game allows, whatever its rules would pick."""
    phases = itertools.cycle(played.adversary.phases)
    rounds = ((phase, t) for phase in phases for t in range(phase.rounds or played.horizon))
    choices = []
    for phase, t in itertools.islice(rounds, played.horizon):
        rows = [phase.gains[t % len(phase.gains)]] if phase.pick == "cycle" else phase.gains
        if phase.bernoulli:
            rows = [
                coins for row in rows for coins in itertools.product(*({g} if g in (0, 1) else {0, 1} for g in row))
            ]
        choices.append([(row, arm) for row in set(rows) for arm in range(len(row))])
    for history in itertools.product(*choices):
        best = max(map(sum, zip(*(row for row, _ in history), strict=True)))
        yield best - sum(row[arm] for row, arm in history)


@pytest.mark.parametrize("seed", range(40))
def test_the_range_holds_every_regret_and_is_tight_for_a_fixed_sequence(seed):
    chance = random.Random(seed)
    fixed, arms = seed % 2, chance.choice([2, 3])

    def phase():
        rows = tuple(tuple(chance.choice([0, HALF, 1]) for _ in range(arms)) for _ in range(chance.choice([1, 2])))
        pick = "cycle" if fixed else chance.choice(["cycle", "random", "last action"])
        return Phase(rows, chance.choice([1, 2, None]), pick, bernoulli=not fixed and chance.random() < 0.3)

    played = game(phase(), phase(), horizon=5 if fixed else 3, decisions=Arms(arms))
    regrets, (least, most) = set(all_regrets(played)), regret_range(ANY, played)
    assert least <= min(regrets) and most == max(regrets)
    assert not fixed or least == min(regrets)


def test_regret_in_mean_gains_has_the_narrow_range():
    noisy = game(Phase(((Fraction(2, 5), Fraction(3, 5)),), bernoulli=True))
    assert regret_range(ANY, noisy)[1] == 100
    assert regret_range(ANY, replace(noisy, against=1)) == (0, 20)


def test_ranges_on_convex_sets():
    convex = replace(ANY, decisions="convex", gains=(-1, 1))
    row = (Fraction(3, 5), Fraction(4, 5))
    assert regret_range(convex, game(Phase((row,)), decisions=Ball(2))) == pytest.approx((0, 200), abs=1e-20)
    assert regret_range(convex, game(Phase(((1,), (-1,))), decisions=Box(1, -1, 1))) == (-100, 100)
    assert regret_range(convex, game(Phase((row,)), decisions=Simplex(2))) == pytest.approx((0, 20), abs=1e-20)


@pytest.mark.parametrize(
    ("statement", "played", "objection"),
    [
        (ANY, game(Phase(((0, 2),))), "outside"),
        (ANY, game(Phase(((0, 1, 1),))), "entries"),
        (ANY, game(Phase(((0, 1),), 0)), "no rounds"),
        (ANY, game(Phase(((0, 1),)), horizon=0), "horizon"),
        (ANY, game(Phase(((0, 1),)), against=2), "comparator"),
        (ANY, game(Phase(((0, 1),)), offset=HALF), "offset"),
        (ANY, game(Phase(((0, 1),), pick="frequency")), "two rows"),
        (ANY, game(Phase(((0, 1),)), decisions=Arms(10**12)), "products"),
        (ANY, game(Phase(((1, 0),)), decisions=LOPSIDED), "decision set"),
        (replace(ANY, decisions="points"), game(Phase(((0, 1),)), decisions=LOPSIDED), "outside"),
        (
            replace(ANY, decisions="points with basis"),
            game(Phase(((1, 0),)), decisions=Points(((1, 0), (1, 1)))),
            "set",
        ),
        (replace(ANY, decisions="convex"), game(Phase(((1, 0),)), decisions=Ball(2)), "outside"),
        (replace(ANY, decisions="convex", gradient=1), game(Phase(((1, 1),)), decisions=Simplex(2)), "too long"),
        (replace(ANY, gradient=1), game(Phase(((HALF, HALF),), bernoulli=True)), "too long"),
        (replace(ANY, horizon=99), game(Phase(((0, 1),))), "horizon"),
        (replace(ANY, adversary="stochastic"), game(Phase(((0, 1), (1, 0)))), "oblivious"),
        (replace(ANY, regret="pseudo"), game(Phase(((HALF, HALF),), bernoulli=True)), "comparator"),
        (replace(ANY, regret="high probability"), game(Phase(((0, 1),)), against=1), "probability"),
    ],
)
def test_a_game_outside_the_statement_is_rejected(statement, played, objection):
    with pytest.raises(Rejected, match=objection):
        check_game(statement, played)


def test_the_bound_sees_the_games_own_numbers():
    statement = replace(ANY, bound="K*L/Delta", given=("L = T/m", "L >= 5"), parameters={"m": Fraction(10)})
    played = game(Phase(((0, HALF, Fraction(3, 4)),)), decisions=Arms(3))
    assert terms_of(statement, played).bound == 120
    with pytest.raises(BadInput, match="not met"):
        terms_of(statement, replace(played, horizon=40))
    with pytest.raises(BadInput, match="Delta"):
        terms_of(statement, game(Phase(((0, 1), (1, 0)))))


@pytest.mark.parametrize(
    ("decisions", "gains", "gradient"),
    [
        (Arms(2), (0, 1), None),
        (Arms(5), (-10, 0), None),
        (LOPSIDED, (0, 1), None),
        (LOPSIDED, (-1, 1), 1),
        (Ball(3), (0, 1), None),
        (Box(2), (0, 1), 1),
        (Simplex(3), (1, 2), None),
    ],
)
@pytest.mark.parametrize(("regret", "adversary"), [("expected", "stochastic"), ("high probability", "adaptive")])
def test_every_stock_game_is_legal(decisions, gains, gradient, regret, adversary):
    statement = replace(ANY, decisions=decisions, gains=tuple(map(Fraction, gains)), gradient=gradient)
    statement = replace(statement, regret=regret, adversary=adversary)
    games = stock_games(statement, decisions, 1000)
    assert len(games) >= 20 and len({played.adversary.name for played in games}) == len(games)
    for played in games:
        check_game(statement, played)
    assert regret_range(statement, games[0])[1] >= 250 * (gains[1] - gains[0])
    chance = random.Random(0)
    assert any(varied(statement, games[0], chance).adversary.phases != games[0].adversary.phases for _ in range(9))
