"""How a lemma and the steps of its proof are written."""

import re
from typing import NamedTuple

from verify.claims.inequalities import InequalityStatement


class Use(NamedTuple):
    """Cite an earlier lemma, with values as in "a[i] = p[i]; h = K". Its other names stand for themselves."""

    lemma: str
    values: str = ""


class Cases(NamedTuple):
    on: str
    then: tuple["Hint", ...] = ()
    otherwise: tuple["Hint", ...] = ()


class Termwise(NamedTuple):
    """A relation between sums, each after its multiplier, with steps for their terms at the index i."""

    claim: str
    steps: tuple["Hint", ...]


Hint = str | Use | Cases | Termwise
"""A text is a claim to show. One about all n is shown by induction."""


class Lemma(NamedTuple):
    claim: str
    given: str
    """With semicolons between. The names d, h and l are integers, and `each(...)` is for all i from l to h."""
    steps: tuple[Hint, ...] = ()
    random: tuple[str, ...] = ()

    @property
    def statement(self) -> InequalityStatement:
        given = tuple(map(written_out, filter(None, self.given.split("; "))))
        names = re.findall(r"\w+", " ".join([*given, written_out(self.claim)]))
        return InequalityStatement(written_out(self.claim), given, tuple(x for x in "dhl" if x in names), self.random)


def written_out(text: str) -> str:
    """`each(p)` and `total(x)` abbreviate `all` and `sum` over i from l to h."""
    while found := re.search(r"\b(each|total)\(", text):
        depth, end = 1, found.end()
        while depth:
            depth, end = depth + {"(": 1, ")": -1}.get(text[end], 0), end + 1
        binder = "all" if found[1] == "each" else "sum"
        text = f"{text[: found.start()]}{binder}({text[found.end() : end - 1]} for i in l..h){text[end:]}"
    return text
