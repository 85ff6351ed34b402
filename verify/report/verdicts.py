"""How each verdict is shown. Each has a sign of its own, so that nothing rests on colour."""

from collections.abc import Iterable
from typing import Literal

from verify.certificates.about import Cost
from verify.claims.certificate import Verdict

Standing = Verdict | Literal["assumed"]
"""What is assumed is shown apart from what was tried and left undecided."""

SIGNS: dict[Verdict, str] = {
    "proved": "✓",
    "supported": "≈",
    "refuted": "✗",
    "crashed": "!",
    "vacuous": "∅",
    "undecided": "?",
}

MEANINGS: dict[Standing, str] = {
    "proved": "True over the whole stated range.",
    "supported": "A search found no counterexample. This is not a proof.",
    "refuted": "False as stated.",
    "crashed": "The learner raised, hung or played illegally on legal input.",
    "vacuous": "It says nothing in the range asked.",
    "undecided": "No verdict was reached.",
    "assumed": "Taken on trust: nothing has checked it.",
}

COSTS: dict[Cost | None, str] = {
    "result": "A main result is lost or weakened",
    "hypothesis": "A main result, or its proof, needs a further hypothesis",
    None: "",
    "argument": "The results stand, but their proof needs another argument",
    "nothing": "The results stand after a local change",
}
"""Of a refutation, in order. A cost that nobody has assessed comes before those known to be small."""

TRUSTS = {
    "z3": "z3, for a polynomial step",
    "predicate": "the claim's own exact code",
    "trials": "the stored outcomes of trials, which --rerun plays again",
}
SURVEY_TRUST = "that the search was run as stated, which --rerun repeats"


def qualified(verdict: str, trusts: Iterable[str]) -> str:
    """A verdict is never shown without what it trusts."""
    names = " and ".join(sorted(set(trusts)))
    return f"{verdict}, trusting {names}" if names else verdict
