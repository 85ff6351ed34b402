"""Which claims a deduction cites."""

from collections.abc import Iterator, Sequence

from verify.claims import deductions as rule
from verify.claims.inequalities import InequalityStatement

_PREFIX = "the claim "


def lemma_name(id: str) -> str:
    """No theorem of the checker, and no lemma of the search, has such a name."""
    return _PREFIX + id


def cited_claims(evidence: rule.Deduction) -> dict[str, InequalityStatement]:
    """By id, those that a step cites, directly or through a lemma."""
    found: dict[str, InequalityStatement] = {}
    for proof in (evidence.proof, *evidence.hypotheses):
        wanted = set(citations((*proof.steps, *proof.by)))
        # A citation means the latest lemma of that name before it.
        for lemma in reversed(proof.lemmas):
            if lemma.name in wanted:
                wanted.remove(lemma.name)
                wanted.update(citations((*lemma.proof.steps, *lemma.proof.by)))
                if lemma.name.startswith(_PREFIX):
                    found.setdefault(lemma.name.removeprefix(_PREFIX), lemma.statement)
    return dict(reversed(found.items()))


def citations(rules: Sequence[rule.Rule]) -> Iterator[str]:
    for each in rules:
        if isinstance(each, rule.Cite):
            yield each.theorem
        yield from citations((*each.by, *(each.steps if isinstance(each, rule.After) else ())))
