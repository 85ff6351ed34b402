"""How each verdict is shown. Each has a sign of its own, so that nothing rests on colour."""

from collections.abc import Iterable, Sequence

from verify.claims.about import Verdict
from verify.claims.certificate import Certificate
from verify.claims.inequalities import Assumption, InequalityStatement

SIGNS: dict[Verdict, str] = {
    "proved": "✓",
    "supported": "≈",
    "refuted": "✗",
    "crashed": "!",
    "vacuous": "∅",
    "undecided": "?",
}

MEANINGS: dict[Verdict, str] = {
    "proved": "True over the whole stated range.",
    "supported": "A search found no counterexample. This is not a proof.",
    "refuted": "False as stated.",
    "crashed": "The learner raised, hung or played illegally on legal input.",
    "vacuous": "It says nothing in the range asked.",
    "undecided": "No verdict was reached.",
}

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


def assumptions_of(certificate: Certificate) -> tuple[Assumption, ...]:
    statement = certificate.statement
    return statement.assumed if isinstance(statement, InequalityStatement) and certificate.verdict == "proved" else ()


def tally(certificates: Sequence[Certificate]) -> dict[Verdict, str]:
    """For each verdict that occurs, a phrase such as "12 proved (3 trusting predicate or z3)"."""
    phrases = {}
    for verdict in SIGNS:
        if found := [each for each in certificates if each.verdict == verdict]:
            names = " or ".join(sorted({name for each in found for name in each.trusts}))
            kinds = {
                "given what is assumed": sum(bool(assumptions_of(each)) for each in found),
                "assumed": sum(each.about.assumed and verdict == "undecided" for each in found),
                f"trusting {names}": sum(bool(each.trusts) for each in found),
            }
            notes = [kind if count == len(found) else f"{count} {kind}" for kind, count in kinds.items() if count]
            phrases[verdict] = f"{len(found)} {verdict}" + (f" ({'; '.join(notes)})" if notes else "")
    return phrases
