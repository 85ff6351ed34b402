"""What we know of particular libraries."""

from collections.abc import Sequence
from typing import Any

_RIVER_EXP3_GAMMA = "=min(1, sqrt(K*log(K)/((e - 1)*T)))"
"""River has no default, so it gets the rate of Exp3's theorem."""
_SMPYBANDITS_WITH_TRUSTS = ("Exp3", "Exp3PlusPlus", "Softmax")


def library_of(classes: Sequence[str]) -> str:
    """The library that a class with these bases comes from, if it is one of ours to know."""
    for name in classes:
        if name.startswith("river.bandit."):
            return "river"
        if name.startswith("SMPyBandits.") or name == "BasePolicy.BasePolicy":
            return "SMPyBandits"
    return ""


def default_options(classes: Sequence[str], low: float, high: float, delta: float | None) -> dict[str, Any]:
    """Keywords that tell a factory what the statement says, should it have them."""
    options: dict[str, Any] = {}
    if "river.bandit.exp3.Exp3" in classes:
        options["gamma"] = _RIVER_EXP3_GAMMA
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
