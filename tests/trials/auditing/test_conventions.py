"""Losses, other ranges, other decision sets, other ways to be called."""

import math
import random
from functools import partial

import pytest

import verify
from verify import BadInput

BRIEF = {"horizon": 500, "budget": 0.8}


class Exp3:
    def __init__(self, arms, horizon, seed, *, read=None, first=0):
        self.arms, self.rng, self.read, self.first = arms, random.Random(seed), read or float, first
        self.eta, self.losses = math.sqrt(2 * math.log(arms) / (arms * horizon)), [0.0] * arms

    def select(self):
        weights = [math.exp(-self.eta * (loss - min(self.losses))) for loss in self.losses]
        self.probabilities = {arm: weight / sum(weights) for arm, weight in enumerate(weights, self.first)}
        return self.rng.choices(list(self.probabilities), weights)[0]

    def update(self, arm, told):
        assert 0 <= self.read(told) <= 1
        self.losses[arm - self.first] += self.read(told) / self.probabilities[arm]


def test_losses_and_arms_from_one(audited, reproduced):
    from_one = partial(Exp3, first=1)
    assert audited(from_one, losses=True, first_arm=1, **BRIEF).verdict == "supported"
    told_gains = audited(from_one, first_arm=1, **BRIEF)
    assert told_gains.verdict == "refuted" and "above the bound" in reproduced(told_gains)
    assert audited(from_one, losses=True, **BRIEF).verdict == "crashed"


def test_a_catalogue_bound_is_scaled_to_the_range(audited):
    certificate = audited(
        partial(Exp3, read=lambda gain: (15 - gain) / 10), range=(5, 15), bound="exp3/regret", **BRIEF | {"budget": 4}
    )
    assert certificate.verdict == "supported"
    assert certificate.evidence.experiments[0].statistic.bound == pytest.approx(
        20 * math.sqrt(math.expm1(1) * 1000 * math.log(2))
    )


def loop(arms, horizon, seed, pull, *, losses=True, rounds=None):
    learner = Exp3(arms, horizon, seed, read=None if losses else lambda loss: 1 - loss)
    for _ in range(rounds or horizon):
        arm = learner.select()
        learner.update(arm, pull(arm))


def test_a_learner_that_owns_the_loop(audited, reproduced):
    assert audited(loop, losses=True, options={"rounds": 10**9}, **BRIEF).verdict == "supported"
    backwards = audited(loop, losses=True, options={"losses": False}, adversary="adaptive", **BRIEF)
    assert backwards.verdict == "refuted" and "above the bound" in reproduced(backwards)
    early = audited(loop, losses=True, options={"rounds": "=T - 1"}, **BRIEF)
    assert (early.evidence.cause, early.evidence.round) == ("wrong length", 500)
    assert "before the horizon" in reproduced(early)


class Descent:
    """On the unit ball."""

    def __init__(self, dimension, horizon, seed, speed=1.0, radius=1.0):
        self.x, self.eta, self.radius = [0.0] * dimension, speed * 2 / math.sqrt(horizon), radius

    def select(self):
        return self.x

    def update(self, gradient):
        moved = [x - self.eta * g for x, g in zip(self.x, gradient, strict=True)]
        self.x = [x / max(1, math.hypot(*moved) / self.radius) for x in moved]


def test_a_convex_set_with_full_information(audited, reproduced):
    setting = {"convex": "ball:2", "feedback": "full", "losses": True, "gradient": 1, "bound": "ogd/regret"} | BRIEF
    assert audited(Descent, **setting).verdict == "supported"
    slow = audited(Descent, options={"speed": 0.02}, **setting)
    assert slow.verdict == "refuted" and "above the bound" in reproduced(slow)
    outside = audited(Descent, options={"radius": 1.01}, **setting)
    assert outside.evidence.cause == "illegal action" and "AssertionError" in reproduced(outside)


class OnPoints(Exp3):
    """Treats each point as an arm, and plays the point itself."""

    def __init__(self, points, horizon, seed, sign=1):
        super().__init__(len(points), horizon, seed, read=lambda gain: (1 - sign * gain) / 2)
        self.points = points

    def select(self):
        return self.points[super().select()]

    def update(self, point, gain):
        super().update(self.points.index(point), gain)


def test_a_finite_linear_set(audited, reproduced, tmp_path):
    (tmp_path / "D.csv").write_text("x;y\r\n1;0\r\n0;1\r\n0,1;-0,7\r\n", encoding="utf-8-sig")
    setting = {"points": tmp_path / "D.csv", "bound": "2*sqrt(2*T*K*log(K))", "horizon": 500, "budget": 1.5}
    assert audited(OnPoints, **setting).verdict == "supported"
    backwards = audited(OnPoints, options={"sign": -1}, **setting)
    assert backwards.verdict == "refuted" and "above the bound" in reproduced(backwards)


def test_parameters_are_matched_by_name_where_positions_would_mislead(audited):
    def make(n_arms, gamma=0.1, seed=None, T=None):
        assert (n_arms, gamma, T) == (2, 0.1, 500) and seed is not None
        return Exp3(n_arms, T, seed)

    assert audited(make, losses=True, **BRIEF).verdict == "supported"


@pytest.mark.parametrize(
    ("factory", "options", "message"),
    [
        ("nowhere.py:make", {}, "no file nowhere.py"),
        ("no_such_module:make", {}, "No module named"),
        ("Missing", {}, "no attribute 'Missing'"),
        ("math:pi", {}, "no class or function"),
        (lambda arms, horizon, seed: 3, {}, "lacks select"),
        (lambda arms, gamma: 3, {}, "--with gamma="),
        (Descent, {}, "--feedback full"),
        ("Exp3", {"options": {"gama": 1}}, "no parameter gama"),
        ("Exp3", {"bound": "sqrt(N*T)"}, "unknown name N"),
        ("Exp3", {"bound": "sqrt(-T)"}, "undefined"),
        ("Exp3", {"bound": "D*sqrt(T)"}, "D has no value"),
        ("Exp3", {"bound": "exp3/regrets"}, "exp3/regret"),
        ("Exp3", {"bound": "ghp/theorem-2.1"}, "decision set"),
        ("Exp3", {"bound": None}, "give a bound"),
        ("Exp3", {"arms": 1}, "from 2 to"),
        ("Exp3", {"horizon": 0}, "horizon"),
        ("Exp3", {"delta": math.nan}, "finite"),
        ("Exp3", {"delta": 1}, "between 0 and 1"),
        ("Exp3", {"range": (1, 0)}, "smaller first"),
        ("Exp3", {"convex": "sphere:2"}, "ball:N"),
        ("Exp3", {"points": [[1, math.nan]]}, "row 1"),
        ("Exp3", {"python": "no-such-python"}, "no interpreter"),
        ("Exp3", {"reference": "exp4"}, "one of .*exp3"),
        ("Exp3", {"reference": "adagrad"}, "plays a convex set"),
        ("Exp3", {"gamma": 0.1}, "options="),
    ],
)
def test_bad_input_names_its_cause(audited, factory, options, message):
    with pytest.raises(BadInput, match=message):
        audited(factory, **options)


def test_a_class_of_this_test_reaches_a_run_and_its_script_is_saved(tmp_path):
    result = verify.audit(Exp3, arms=2, bound="3*sqrt(T)", horizon=500, out=tmp_path, jobs=1)
    [script] = tmp_path.glob("reproduce-*.py")
    assert result.verdict == "refuted" and script == result.script


def test_the_script_finds_a_module_that_is_not_installed(audited, reproduced, tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "stubborn_learner.py").write_text(
        "class First:\n    def select(self): return 0\n    def update(self, arm, gain): pass\n"
    )
    monkeypatch.syspath_prepend(tmp_path / "lib")
    import stubborn_learner

    assert "above the bound" in reproduced(audited(lambda arms, horizon, seed: stubborn_learner.First(), **BRIEF))
