"""What we know of particular libraries."""

from collections.abc import Mapping, Sequence
from typing import Any

from verify.claims.errors import BadInput
from verify.trials.auditing.worker.inspection import classes_of
from verify.trials.options import exact

FOR_REFERENCE = "reference."
"""The start of the name of an option that only the reference gets."""

_RIVER_DEFAULTS: dict[str, dict[str, Any]] = {
    "river.bandit.exp3.Exp3": {"gamma": "=min(1, sqrt(K*log(K)/((e - 1)*T)))"},
    "river.bandit.ucb.UCB": {"delta": 1},
}
"""River has no defaults for these, so they get those of the theorems about Exp3 and UCB1."""
_SMPYBANDITS_WITH_TRUSTS = ("Exp3", "Exp3PlusPlus", "Softmax")
_ADAPTERS = {
    "river.bandit.base.ContextualPolicy": "RiverContextual",
    "river.optim.base.Optimizer": "RiverOptimiser",
    "vowpalwabbit.pyvw.Workspace": "VowpalWabbit",
}
MABWISER_POLICIES = {
    "learning_policy": "EpsilonGreedy LinGreedy LinTS LinUCB Popularity Random Softmax ThompsonSampling UCB1".split(),  # noqa: SIM905
    "neighborhood_policy": ["Clusters", "KNearest", "LSHNearest", "Radius", "TreeBandit"],
}
_ASSUME_BERNOULLI = ("river ThompsonSampling", "river BayesUCB", "mabwiser ThompsonSampling")

_RIVER_AMSGRAD = {"lr": 0.1, "beta_1": 0.9, "beta_2": 0.999}
_IN_OUR_TERMS: dict[tuple[str, str], tuple[dict[str, Any], dict[str, Any]]] = {
    ("river UCB", "ucb1"): ({"delta": 1}, {"alpha": "2*(({delta}){per_width})^2"}),
    ("river LinUCBDisjoint", "linucb"): (
        {"alpha": 1, "beta": 1},
        {"ridge": "({alpha})/({beta})", "alpha": "1/sqrt({beta})"},
    ),
    ("river AdaGrad", "adagrad"): ({"lr": 0.1}, {"eta": "{lr}"}),
    ("river AMSGrad", "amsgrad"): (
        _RIVER_AMSGRAD,
        {"alpha": "{lr}", "beta1": "{beta_1}", "beta2": "{beta_2}", "constant_alpha": True, "constant_beta1": True},
    ),
    ("mabwiser UCB1", "ucb1"): ({"alpha": 1}, {"alpha": "2*(({alpha}){per_width})^2"}),
    ("mabwiser LinUCB", "linucb"): ({"alpha": 1, "l2_lambda": 1}, {"alpha": "{alpha}", "ridge": "{l2_lambda}"}),
    ("mabwiser LinTS", "linear-thompson"): ({"alpha": 1, "l2_lambda": 1}, {"v": "{alpha}", "ridge": "{l2_lambda}"}),
}
"""For a class and a reference: the class's parameters with their defaults, and the reference's in terms of those."""


def as_named(factory: Any) -> tuple[Any, dict[str, Any]]:
    """The factory and its options. Mabwiser's policies are nested classes, which people name in several ways."""
    kind = type(factory) if isinstance(factory, tuple) else factory
    name = factory if isinstance(factory, str) else f"{getattr(kind, '__module__', '')}:{getattr(kind, '__name__', '')}"
    parts = name.replace(":", ".").split(".")
    if parts[0] != "mabwiser" or "py" in parts:
        return factory, {}
    options = {key: value for key, value in getattr(factory, "_field_defaults", {}).items() if kind is not factory}
    options = {key: getattr(factory, key) for key, usual in options.items() if getattr(factory, key) != usual}
    for family, names in zip(("LearningPolicy", "NeighborhoodPolicy"), MABWISER_POLICIES.values(), strict=True):
        if parts[-1] in names:
            return f"mabwiser.mab:{family}.{parts[-1]}", options
    return ("mabwiser.mab:MAB" if parts[-1] == "MAB" else factory), {}


def assumed_by(factory: Any, said: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments of an audit that a library's class implies, beside those that the user has `said`."""
    options = dict(said.get("options") or {})
    paths = [factory.replace(":", ".")] if isinstance(factory, str) else classes_of(factory)
    paths = [path for path in paths if ".py." not in path]
    maximises = any(path.startswith(("river.bandit.", "SMPyBandits.")) for path in paths) and not said.get("contexts")
    if maximises and said.get("losses"):
        raise BadInput("this library's bandits take rewards, and would seek the largest loss: leave out --losses")
    paths = [path for path in paths if path.startswith(("river.", "mabwiser."))]
    if not paths:
        return {}
    name = f"{paths[0].partition('.')[0]} {options.get('learning_policy') or paths[0].rpartition('.')[2]}"
    implied: dict[str, Any] = {}
    if name in _ASSUME_BERNOULLI and not said.get("rewards"):
        implied["rewards"] = "bernoulli"
    if paths[0].startswith("river.optim."):
        implied |= {"feedback": "gradient"} if said.get("feedback", "bandit") == "bandit" else {}
        implied |= {} if any(said.get(key) for key in ("arms", "points", "convex")) else {"convex": "box:2:-1:1"}
    defaults, ours = _IN_OUR_TERMS.get((name, str(said.get("reference"))), ({}, {}))
    values = {key: str(options.get(key, usual)).removeprefix("=") for key, usual in defaults.items()}
    # A library's bonus is in the units of the rewards, and that of ours in shares of their range.
    ends = [exact(end, "an end of the range") for end in said.get("range") or ()] if ours else []
    values["per_width"] = f"/({ends[-1] - ends[0]})" if ends else ""
    terms = {FOR_REFERENCE + key: term is True or f"={term.format(**values)}" for key, term in ours.items()}
    return implied | {"options": terms | options}


def adapter_for(classes: Sequence[str]) -> str:
    """The one in `worker.adapters` for a class with these bases, if it needs one."""
    if classes and classes[0].startswith("mabwiser.mab."):
        return "Mabwiser"
    return next((_ADAPTERS[name] for name in classes if name in _ADAPTERS), "")


def library_of(classes: Sequence[str]) -> str:
    """The library that a class with these bases comes from, if its methods are called as they are."""
    for name in classes:
        if name.startswith("river.bandit."):
            return "river"
        if name.startswith("SMPyBandits.") or name == "BasePolicy.BasePolicy":
            return "SMPyBandits"
    return ""


def default_options(classes: Sequence[str], low: float, high: float, delta: float | None) -> dict[str, Any]:
    """Keywords that tell a factory what the statement says, should it have them."""
    options: dict[str, Any] = {key: value for name in classes for key, value in _RIVER_DEFAULTS.get(name, {}).items()}
    if (low, high) != (0, 1):
        options["gain_range"] = (low, high)
        options |= {"lower": low, "amplitude": high - low} if library_of(classes) == "SMPyBandits" else {}
    if delta is not None and not library_of(classes):
        options["delta"] = delta
    return options


def hides_probabilities(classes: Sequence[str], attributes: Sequence[str]) -> bool:
    """Has it any, in its library's own place?"""
    if library_of(classes) == "SMPyBandits":
        return any(name.rpartition(".")[2] in _SMPYBANDITS_WITH_TRUSTS for name in classes)
    return library_of(classes) == "river" and "_probabilities" in attributes


def methods_of(classes: Sequence[str]) -> tuple[str, str]:
    """Those that select and update, or empty names."""
    return {"river": ("pull", "update"), "SMPyBandits": ("choice", "getReward")}.get(library_of(classes), ("", ""))
