"""A bound is read as a paper prints it, and has the value that the paper means."""

import math
from fractions import Fraction

import pytest
from msgspec.structs import replace

import verify
from verify import BadInput
from verify.checker.bounds import terms_of
from verify.claims.adversary import Adversary, Phase
from verify.claims.games import Arms, Box, Game
from verify.trials.auditing.units import in_other_range

UCB1 = r"8 \sum_{i: \Delta_i > 0} \ln T/\Delta_i + (1+\pi^2/3)\sum_i \Delta_i"
LOG = math.log(1000)


def statement(bound, **options):
    return verify.learner_claim("a.py:B", bound=bound, **options).statement


def bernoulli(*means):
    return Game(Arms(len(means)), 1000, Adversary((Phase((tuple(map(Fraction, means)),), bernoulli=True),)), against=1)


def kl(p, q):
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


@pytest.mark.parametrize(
    ("bound", "value"),
    [
        (UCB1, 8 * LOG * 7 + (1 + math.pi**2 / 3) * 0.7),
        (r"\left[8 \sum_{i:\mu_i<\mu^*}\left(\frac{\ln T}{\Delta_i}\right)\right]", 56 * LOG),
        (r"\sum_{i \ne i^*} \frac{4\log T+12}{\Delta_i} + \frac{1}{\Delta_{\min}} + \sqrt{K}", 28 * LOG + 89 + 3**0.5),
        (r"\sum_{a \neq a^\star} \frac{\Delta_a}{\mathrm{kl}(\mu_a, \mu^*)}", 0.2 / kl(0.5, 0.7) + 0.5 / kl(0.2, 0.7)),
        (r"\sum_{i=2}^K \frac{1}{\mu_1 - \mu_i}", 7),
        (r"\sum_{\Delta_i>0} 1/\Delta_i + \Delta_{\max}", 7.5),
        (r"\sum_{a \in \mathcal{A}} \Delta_a + \max_i \mu_i", 1.4),
        ("Σ_{Δᵢ>0} ln(T)/Δᵢ + ΣΔᵢ", 7 * LOG + 0.7),
        ("sum(log(T)/Delta[i] for i in 1..K if Delta[i] > 0) + 1/Delta", 7 * LOG + 5),
        ("sum_i Delta_i", 0.7),
        (r"\sum_{i>1} 1/\Delta_i", 7),
        (r"O(\sqrt{KT})", 3000**0.5),
    ],
)
def test_a_bound_may_sum_over_arms(bound, value):
    assert float(terms_of(statement(bound), bernoulli("0.2", "0.7", "0.5")).bound) == pytest.approx(value)


@pytest.mark.parametrize("name", ["(D)", "D ", "g_norm[1]"])
def test_no_parameter_takes_the_place_of_a_value_of_the_game(name):
    stated = replace(statement("sqrt(T)"), decisions="convex", bound="D*g_norm[1]", parameters={name: Fraction(0)})
    with pytest.raises(BadInput, match="cannot name a parameter"):
        terms_of(stated, Game(Box(1), 100, Adversary((Phase(((Fraction(1),),)),))))


def test_the_squares_of_random_rewards_are_not_those_of_their_means():
    with pytest.raises(BadInput, match="a game that fixes it"):
        terms_of(replace(statement("sqrt(T)"), bound="g_norm[1]"), bernoulli("0.1", "0.1"))


def test_a_bound_in_gaps_is_about_pseudo_regret_in_stochastic_games():
    stated = statement(UCB1)
    assert (stated.regret, stated.adversary) == ("pseudo", "stochastic")
    assert statement(UCB1, regret="expected").regret == "expected"
    assert statement(r"K\log(K/\delta)/\Delta_{\min}").regret == "high probability pseudo"


@pytest.mark.parametrize("square", [r"\|u\|_2^2", r"\|u\|^2_2", r"\left\|\mathbf{u}\right\|^{2}", r"\lVert u \rVert^2"])
def test_the_comparators_norm_is_read_as_printed(square):
    stated = statement(rf"{square} \sqrt T", given=f"{square} <= 4", convex="space:2")
    assert (stated.bound, stated.given) == ("U^2*sqrt(T)", ("U^2 <= 4",))


@pytest.mark.parametrize(
    ("bound", "given", "inside", "outside"),
    [
        (r"\sum_{i \ne i^*} \Delta_i", (), ("0.2", "0.7", "0.5"), ("0.2", "0.7", "0.7")),
        ("T/2", "Delta >= 0.1", ("0.6", "0.7"), ("0.61", "0.7")),
        ("T/2", r"\mu_i \ge 0.3 \text{ for all } i", ("0.3", "0.7"), ("0.2", "0.7")),
        ("T/2", r"\mu^* < 1", ("0.3", "0.7"), ("0.2", "1")),
        ("H", [r"H = \sum_{i: \Delta_i > 0} 1/\Delta_i^2", "T >= H"], ("0.6", "0.7"), ("0.69", "0.7")),
    ],
)
def test_a_game_outside_the_hypotheses_has_no_bound(bound, given, inside, outside):
    stated = statement(bound, given=given)
    assert terms_of(stated, bernoulli(*inside)).bound > 0
    with pytest.raises(BadInput, match="is not met"):
        terms_of(stated, bernoulli(*outside))


def test_hypotheses_may_define_functions_and_use_options():
    given = ["d(p, q) = (p - q)^2/2", "alpha > 1"]
    stated = statement(r"\sum_{i \ne i^*} \alpha/d(\mu_i, \mu^*)", given=given, options={"alpha": 2})
    assert float(terms_of(stated, bernoulli("0.2", "0.7")).bound) == pytest.approx(16)


@pytest.mark.parametrize(
    ("bound", "value"),
    [
        (r"\sum_{i=1}^d \|g_{1:T,i}\|_2", 10 * 0.3 + 10 * 0.4),
        (r"\sum_i \sqrt{\sum_{t=1}^T g_{t,i}^2}", 7),
        (r"\sqrt{\sum_{t=1}^T \|g_t\|^2}", 5),
        (r"D_\infty \sum_{i=1}^d \|g_{1:T,i}\|_2", 14),
    ],
)
def test_a_bound_may_use_gradients_that_the_game_fixes(bound, value):
    def game(*rows):
        phase = Phase(tuple(tuple(map(Fraction, row)) for row in rows), pick="random")
        return Game(Box(2, Fraction(-1)), 100, Adversary((phase,)))

    stated = statement(bound, convex="box:2:-1:1")
    assert float(terms_of(stated, game(("0.3", "0.4"), ("-0.3", "0.4"))).bound) == pytest.approx(value)
    with pytest.raises(BadInput, match="a game that fixes it"):
        terms_of(stated, game(("0.3", "0.4"), ("0.2", "0.4")))


def test_a_named_bound_takes_gaps_in_its_own_units():
    named = statement(UCB1, given="mu_star <= 0.7")
    scaled = in_other_range(statement(UCB1, given="mu_star <= 0.7", range=(10, 20)), named)
    expected = 10 * float(terms_of(named, bernoulli("0.2", "0.7")).bound)
    assert float(terms_of(scaled, bernoulli(12, 17)).bound) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("bound", "options", "message"),
    [
        (r"\ln T/\Delta_i", {}, "nothing runs over i|unknown name"),
        (r"\sum_i \sigma_i", {}, "the gaps are Delta_i"),
        (r"\sum_i \Delta_i + C", {}, "unknown name C"),
        (r"\sum_i \Delta_i \ln n", {}, "write T for the horizon"),
        (r"\sum_i \Delta_i + \Delta(K-1)", {}, "may be a product"),
        (r"\sum_i \mu_i", {"losses": True}, "takes losses"),
        (r"\sum_i \Delta_i", {"convex": "ball:2"}, "no value here"),
        (r"\sum_i kl(\mu_i, \mu^*)", {"range": (0, 2)}, "define yours"),
        (r"\sum_i kl(\mu_i, \mu^*)", {"rewards": "gaussian:2"}, "define yours"),
        (UCB1, {"switches": 2}, "means that switch"),
        ("ucb1/regret", {"adversary": "adaptive"}, "leave out --adversary"),
        (r"D_\infty \sqrt T", {}, "bounded convex set"),
        (r"\sum_{t=1}^T \|g_t\|", {"convex": "ball:2"}, "may use only"),
        (r"T - O(\sqrt{T})", {}, "larger side"),
        (r"\Omega(\sqrt{T})", {}, "not supported|larger side"),
        (r"\Theta(\sqrt{T})", {}, "not supported"),
        (r"\Theta(\sum_i \Delta_i)", {}, "not supported"),
        (r"\sum_{i=1}^{K-1} \Delta_i", {}, "numbered from 1, the best"),
        ("T", {"given": "gap > 0.1"}, "unknown name gap"),
    ],
)
def test_what_has_no_one_meaning_is_refused(bound, options, message):
    with pytest.raises(BadInput, match=message):
        statement(bound, **options)
