"""Arguments are passed as names and the documented positions say. What is unclear is refused."""

import random
from contextlib import ExitStack

import numpy as np
import pytest

import verify
from verify import Arms, BadInput, Points
from verify.trials.adversaries import stock_games
from verify.trials.auditing.factories import choices_for
from verify.trials.auditing.finding_calls import find_calls
from verify.trials.auditing.methods import SELECT, UPDATE, method_named, update_choices
from verify.trials.auditing.signatures import read_parameters, ways_to_call
from verify.trials.auditing.worker.inspection import parameters_of
from verify.trials.auditing.worker.learner import derived_seed, seed_globals


def parameters(signature, documented):
    return read_parameters(parameters_of(eval(f"lambda {signature}: 0")), documented)


def first_way(parameters, choices):
    return " ".join(f"{each.name}={each.given}" for each in next(ways_to_call(parameters, choices)))


def built(signature, decisions=None, **options):
    found = parameters(signature, ("arms", "horizon", "seed"))
    return first_way(found, choices_for(found, options, decisions or Arms(2), owns_loop=False))


def updated(signature, **options):
    statement, found = verify.learner_claim("a:b", bound="T", **options).statement, parameters(signature, ())
    decisions = Arms(2) if statement.decisions == "arms" else statement.decisions
    return first_way(found, update_choices("update", found, statement, decisions))


@pytest.mark.parametrize("names", ["a b c", "x y z", "k n s", "n t r", "n m s", "num steps key", "arms length salt"])
def test_any_three_required_names_are_the_documented_positions(names):
    assert built(names.replace(" ", ", ")) == "{}=K {}=T {}=seed".format(*names.split())


@pytest.mark.parametrize(
    ("signature", "call"),
    [
        ("*args", "arms=K horizon=T seed=seed"),
        ("n_arms, c=2, seed=None", "n_arms=K seed=seed"),
        ("N, c=2", "N=K"),
        ("n_arms, num_turns, initial_seed", "n_arms=K num_turns=T initial_seed=seed"),
        ("n_arms, duration=1000, seed_value=0", "n_arms=K duration=T seed_value=seed"),
        ("nA=10, c=2", "nA=K"),
        ("d, n", "d=K n=T"),
        ("n, K, seed", "n=T K=K seed=seed"),
        ("T, n, seed", "T=T n=K seed=seed"),
        ("K, T=1000, seed=0", "K=K T=T seed=seed"),
        ("K, T=0.1", "K=K"),
        ("k, rounds=0, actions=()", "k=K"),
        ("n_arms, options=None, max_arms=64", "n_arms=K"),
        ("n_arms, horizon, seed, newton_steps=100, max_iter=100", "n_arms=K horizon=T seed=seed"),
        ("n_arms, seed=0, random_state=None", "n_arms=K seed=seed"),
    ],
)
def test_a_factory_gets_what_its_names_say_and_keeps_its_other_defaults(signature, call):
    assert built(signature) == call


def test_on_points_a_count_and_a_dimension_are_told_apart():
    assert built("n_arms, d, horizon", Points(((1,), (0,)))) == "n_arms=K d=n horizon=T"


@pytest.mark.parametrize(
    "signature",
    [
        "n_arms, c, seed",
        "n_arms, C, seed",
        "arms, gamma, seed",
        "n_arms, m",
        "K, T=1",
        "n_arms, n_iter=10",
        "arms, length=999, seed=0",
        "n_arms, lower, upper",
        "n_arms, rounds_per_arm, seed",
        "n_arms, n_particles, seed",
        "K, T, verbose",
    ],
)
def test_an_unclear_factory_is_refused(signature):
    with pytest.raises(BadInput, match="--with"):
        built(signature)


@pytest.mark.parametrize(
    ("signature", "options", "call"),
    [
        ("x, y", {}, "x=action y=gain"),
        ("y, i", {}, "y=gain i=action"),
        ("arm, x, delay=0", {}, "arm=action x=gain"),
        ("i, k", {}, "i=action k=gain"),
        ("outcome, selected", {}, "outcome=gain selected=action"),
        ("x, played", {}, "x=gain played=action"),
        ("arm, action_value", {}, "arm=action action_value=gain"),
        ("arm_value, arm", {}, "arm_value=gain arm=action"),
        ("I_t, ell_t", {}, "I_t=action ell_t=loss"),
        ("context=None, action=None, reward=None", {}, "action=action reward=gain"),
        ("arm, loss", {"losses": True}, "arm=action loss=gain"),
        ("arm, loss", {"losses": False}, "arm=action loss=gain"),
        ("loss_vector, eta=None", {"feedback": "full"}, "loss_vector=loss"),
        ("x, loss", {"convex": "ball:2"}, "x=action loss=loss"),
    ],
)
def test_update_gets_what_its_names_say(signature, options, call):
    assert updated(signature, **options) == call


@pytest.mark.parametrize(
    ("signature", "options", "message"),
    [
        ("t, arm, reward", {}, "what t is"),
        ("arm, reward, probability", {}, "what probability is"),
        ("gradient", {"convex": "ball:2", "feedback": "full"}, "--gains"),
        ("x, loss", {"convex": "box:2"}, "say --losses"),
        ("losses", {}, "--feedback full"),
        ("arm, neg_loss", {}, "--gains"),
        ("arm, negative_reward", {}, "--losses"),
        ("arm, latency", {}, "--losses"),
    ],
)
def test_an_unclear_update_is_refused(signature, options, message):
    with pytest.raises(BadInput, match=message):
        updated(signature, **options)


@pytest.mark.parametrize(
    ("names", "select", "update"),
    [
        ("predict predict_proba step rate", "predict", "step"),
        ("ask tell", "ask", "tell"),
        ("getNextPoint apply_gradients", "getNextPoint", "apply_gradients"),
        ("recommend partial_fit fit", "recommend", "partial_fit"),
        ("select_arm predict sample observe step", "select_arm", "observe"),
        ("select choose update learn", "select", "update"),
        ("_predict fit update_weights", "", ""),
    ],
)
def test_the_plainest_names_of_methods_are_taken(names, select, update):
    assert [method_named(dict.fromkeys(names.split()), each) for each in (SELECT, UPDATE)] == [select, update]


def test_a_method_that_explores_is_not_passed_over_for_one_that_predicts():
    with pytest.raises(BadInput, match="predict and sample_action"):
        method_named(dict.fromkeys(["predict", "sample_action"]), SELECT)


class Uniform:
    def __init__(self, draw):
        self.select = draw

    def update(self, arm, gain):
        pass


class OfLosses(Uniform):
    def update(self, arm, loss):
        pass


class PassesOn(OfLosses):
    def update(self, *args, **kwargs):
        super().update(*args, **kwargs)


class InSlots:
    __slots__ = ("select", "update")

    def __init__(self, arms):
        self.select, self.update = lambda: 0, lambda arm, cost: None


class InBatches(Uniform):
    def update(self, arms, rewards):
        self.seen = dict(zip(arms, rewards, strict=True))


class Functional(Uniform):
    def update(self, arm, gain):
        return Functional(lambda: arm if gain else 1 - arm)


class PredictsScores:
    def predict(self):
        return [0.5, 0.5]

    def tell(self, arm, gain):
        pass


class Digests:
    def select(self):
        return 0

    def digest(self, arm, gain):
        pass


class NeedsReset(Uniform):
    def __init__(self, arms, horizon, seed):
        self.arms, self.means = arms, []

    def reset(self):
        self.means = [0] * self.arms

    def select(self):
        return self.means.index(max(self.means))


@pytest.mark.parametrize("factory", [lambda arms: PassesOn(lambda: 0), InSlots])
def test_the_names_of_an_update_are_found_where_it_is_written(factory):
    with ExitStack() as stack:
        harness, _ = verify.learner_claim(factory, arms=2, bound="T").harnesses(stack)
        find_calls(harness, stock_games(harness.statement, Arms(2), 100)[0], 0)
        assert harness.call_texts()[-1].endswith("=1 - gain)")


class OnALine:
    x = 0.0

    def select(self):
        return self.x

    def update(self, slope):
        self.x = max(-1, min(1, self.x - slope))


class Annotated(OnALine):
    def update(self, g: float):
        assert isinstance(g, float)


@pytest.mark.parametrize("factory", [OnALine, Annotated])
def test_on_a_line_a_gradient_may_be_a_plain_number(factory):
    with ExitStack() as stack:
        harness, _ = verify.learner_claim(factory, convex="box:1:-1:1", feedback="gradient", bound="T").harnesses(stack)
        find_calls(harness, stock_games(harness.statement, harness.statement.decisions, 100)[0], 0)
        assert [each.given for each in harness.calls.update] == ["the one gain"]
        assert harness.call_texts()[-1].endswith("=gradient of the loss)")


def hiding_its_signature(function):
    return lambda *args, **kwargs: function(*args, **kwargs)


@pytest.mark.parametrize(
    ("factory", "call"),
    [
        (lambda arms, rng: Uniform(lambda: rng.integers(arms)), "(arms=K, rng=NumPy Generator)"),
        (lambda arms, rng: Uniform(lambda: rng.randrange(arms)), "(arms=K, rng=random.Random)"),
        (lambda K, random_state=None: Uniform(lambda: random_state.randint(K)), "random_state=NumPy RandomState)"),
        (lambda arms, span=None, seed=0: Uniform(lambda: span % 2), "(arms=K, span=T, seed=seed)"),
        (hiding_its_signature(lambda n_arms, c=2, seed=0: Uniform(lambda: 0)), "(n_arms=K, seed=seed)"),
    ],
)
def test_of_several_types_the_first_that_is_accepted_is_kept(factory, call):
    with ExitStack() as stack:
        harness, _ = verify.learner_claim(factory, arms=2, bound="T").harnesses(stack)
        find_calls(harness, stock_games(harness.statement, Arms(2), 100)[0], 0)
        assert harness.call_texts()[0].endswith(call)


@pytest.mark.parametrize(
    ("factory", "options", "message"),
    [
        (lambda arms, rng: Uniform(lambda: rng.randint(0, arms - 1)), {}, "annotate"),
        (lambda arms, horizon, seed: InBatches(lambda: 0), {}, "not a batch"),
        (lambda arms: Functional(lambda: 0), {}, "returns a new learner"),
        (lambda arms, horizon, seed: Uniform(lambda: (0, 0.5)), {}, "several values"),
        (
            lambda dim, horizon, seed: Uniform(lambda: ([0, 0], 0.5)),
            {"convex": "ball:2", "bound": "T"},
            "several values",
        ),
        (PredictsScores, {}, "predict was taken for select"),
        (Digests, {}, "lacks update.*one of digest, select takes the feedback"),
        (NeedsReset, {}, "reset was not called"),
        (lambda **config: Uniform(config["arms"]), {}, "not told the arms"),
        (lambda c=2, wide=10: Uniform(lambda: wide), {}, "number of arms"),
        (lambda arms, d: Uniform(lambda: 0 * (1 / d)), {"options": {"d": "Delta"}}, "given as text"),
        (lambda arms, d=0.1: Uniform(lambda: 0), {"options": {"d": "gap"}}, "takes a number"),
    ],
)
def test_a_guess_of_ours_is_no_fault_of_the_learner(audited, factory, options, message):
    with pytest.raises(BadInput, match=message):
        audited(factory, horizon=100, **options)


@pytest.mark.parametrize("seed", [0, 1, 100_000])
def test_no_stream_that_we_seed_is_one_that_the_seed_gives(seed):
    states = random.getstate(), np.random.get_state()
    seed_globals(seed, uses_numpy=True)
    ours = [random, np.random, np.random.RandomState(derived_seed("learner", seed))]
    theirs = [random.Random(seed), np.random.RandomState(seed)]
    draws = [generator.random() for generator in (*ours, *theirs) for _ in range(3)]
    random.setstate(states[0])
    np.random.set_state(states[1])
    assert len(set(draws)) == len(draws)
