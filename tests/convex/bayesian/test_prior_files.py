import json
import re
import subprocess
import sys
from fractions import Fraction

import pytest

from bandit_algorithms.bayesian.priors import Shock
from bandit_algorithms.rationals import point
from verify import BadInput, Plot, read_prior
from verify.convex.bayesian import hard_priors, simulation
from verify.convex.bayesian.simulation import simulate_bayesian

ALL = ["two-point", "thompson", "ids"]
LINE = 'body = "0 <= x <= 1"\n'
PRIOR = """
body = ["0 <= x <= 1"]
noise = 0.1

[[member]]
loss = "1/4 + abs(x - a)/2"
for.a = [0.1, "1/2", "1 - 1/sqrt(T)"]

[[member]]
weight = 2
phase = [{ rounds = "T/10", loss = 0.2, shocks = [[0, "3/4"], ["1/2", 0.25]] }, { loss = "3/4 - x/2" }]
"""


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "prior.toml").write_bytes(text.encode())
        return tmp_path / "prior.toml"

    return save


def test_a_file_is_read_exactly(saved):
    prior = read_prior(saved(PRIOR), 100)
    assert (prior.noise, [member.weight for member in prior.members]) == (Fraction(1, 10), [1, 1, 1, 2])
    assert [member.phases[0].loss(point(0)) for member in prior.members] == list(point("3/10", "1/2", "7/10", "1/5"))
    first, rest = prior.members[3].phases
    assert (first.rounds, rest.rounds) == (10, None)
    assert first.shocks == (Shock(*point(0, "3/4")), Shock(*point("1/2", "1/4")))


def test_the_way_a_file_is_saved_does_not_matter(saved):
    untidy = "\ufeff" + PRIOR.replace("\n", "\r\n\r\n").replace("member", "Members").replace("loss", "LOSS")
    assert read_prior(saved(untidy.replace("<=", "≤")), 100) == read_prior(saved(PRIOR), 100)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "`body` is missing"),
        (LINE + "member = []", "needs a member"),
        ("body = 0 <= x <= 1", "not TOML"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ('body = "0 <= x <= 2"\nmember.loss = 0', "body: the body's diameter is more than 1"),
        ('body = ["x^2 + y^2 <= 1/4", "x >= 0"]\nmember.loss = 0', "a polytope or a single ellipsoid"),
        (LINE + "member = 3", "member 1: expected a table"),
        (LINE + 'member.los2 = "x"', "member 1: unknown key 'los2'"),
        (LINE + 'member.loss = "y"', "member 1: loss: unknown name y"),
        (LINE + 'member.loss = "min(x, 1/2)"', "the loss is not convex"),
        (LINE + 'member.loss = "x^2"', "not 1-Lipschitz"),
        (LINE + 'member = {loss = "x + a", for.a = [0, 0.5]}', "member 1, a = 1/2: the loss reaches 1.5"),
        (LINE + 'noise = 0.1\nmember.loss = "x/2"', "falls to -0.1 with its shocks and noise"),
        (LINE + 'noise = -1\nmember.loss = "x"', "noise: it is a half-width"),
        (LINE + 'member = {loss = "x", weight = 0}', "weight must be positive"),
        (LINE + 'member = {loss = "x", weight = true}', "weight: expected a number"),
        (LINE + 'member = {loss = "x", weight = "0,5"}', "weight: a comma inside a number"),
        (LINE + 'member = {loss = "x", for.x = [1]}', "for.x: this name is taken"),
        (LINE + "member = {loss = 0, shocks = [[0, 0.5]]}", "add up to 1"),
        (LINE + "member = {loss = 0, shocks = [0, 1]}", "shocks: give pairs"),
        (LINE + "member.phase = [{loss = 0}, {loss = 1}]", "only one phase"),
        (LINE + 'member.phase = [{loss = 0, rounds = "T/3"}]', "phase 1: rounds: 100/3 is not a whole number"),
        (LINE + f"member = {{loss = 0, for.a = {list(range(50))}, for.b = {list(range(50))}}}", "limit of 2,000"),
    ],
)
def test_a_bad_file_gets_its_cause_and_place(saved, text, message):
    with pytest.raises(BadInput, match=f"prior.toml: (?s:.*){re.escape(message)}"):
        read_prior(saved(text), 100)


@pytest.mark.parametrize(
    ("body", "loss"),
    [
        ('["x >= 0", "y >= 0", "x + y <= 0.7"]', "1/4 + (abs(x - a) + abs(y - 0.2))/2"),
        ('"x^2 + y^2 <= 1/4"', "1/4 + sqrt((x - a)^2 + y^2)/2"),
        ('"0 <= x, y, z <= 1/2"', "1/4 + ((x - a)^2 + y^2 + z^2)/2"),
    ],
)
def test_every_kind_of_body_and_loss_is_learned(saved, body, loss):
    path = saved(f'body = {body}\nmember = {{loss = "{loss}", for.a = [0, 0.25, 0.5]}}')
    regrets, _ = simulate_bayesian(ALL, path, horizon=10**4, trials=3, seed=0, jobs=1)
    # After a round or two, each pays at most 1/√T a round for the net, and as much for what is not worth exploring.
    assert all(-1e-3 < regret < 201 for name in ALL for regret in regrets[name])


def test_known_regrets_and_plots():
    regrets, exhibits = simulate_bayesian(ALL, hard_priors.two_slopes(), horizon=100, trials=6, seed=0, jobs=1)
    assert {round(regret, 9) for regret in regrets["two-point"]} == {0, 1}
    assert {round(regret, 9) for regret in regrets["thompson"]} == {10, 10.8}
    regret, ratio = (exhibit for exhibit in exhibits[:2] if isinstance(exhibit, Plot))
    assert [series.label for series in regret.series] == [series.label for series in ratio.series] == ALL
    assert regret.series[1].y[-1] == pytest.approx(sum(regrets["thompson"]) / 6)
    assert ratio.series[1].y == pytest.approx((1,))


def test_a_seed_gives_the_same_trials_for_any_jobs(saved, monkeypatch):
    monkeypatch.setattr(simulation, "_FEWEST_ROUNDS_TO_SHARE", 0)

    def regrets(seed, jobs):
        return simulate_bayesian(ALL[:1], saved(PRIOR), horizon=100, trials=4, seed=seed, jobs=jobs)[0]

    assert regrets(1, 1) == regrets(1, 2) != regrets(2, 1)


def test_the_command(saved, tmp_path):
    options = ["--prior", saved(PRIOR), "--horizon", "100", "--trials", "2", "--out", tmp_path / "out", "--json"]
    done = subprocess.run([sys.executable, "-m", "verify", "simulate", *ALL, *options], capture_output=True, check=True)
    assert [len(json.loads(line)["regrets"]) for line in done.stdout.splitlines()] == [2, 2, 2]
    assert "Information ratio" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
