"""Where a claim comes from and how it relates to others. Nothing here feeds a verdict."""

from typing import Literal

from verify.claims.certificate import Verdict
from verify.claims.codec import Data

ProfileName = Literal["quick", "standard", "deep"]
FindingClass = Literal["error", "unstated hypothesis", "gap", "misprint"]
Cost = Literal["result", "hypothesis", "argument", "nothing"]


class Paper(Data, frozen=True):
    title: str
    authors: str = ""
    venue: str = ""

    def at(self, place: str) -> "Source":
        return Source(self, place)


class Source(Data, frozen=True):
    paper: Paper
    place: str


class Formal(Data, frozen=True):
    """Maths as it was typed."""

    claim: str
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    random: tuple[str, ...] = ()


class About(Data, frozen=True):
    """The claim `ID/repaired` is the repair of the claim `ID`."""

    title: str = ""
    """A few words, such as "Lemma 3.2: the estimates are optimistic"."""
    source: Source | None = None
    headline: bool = False
    """One of the paper's main results: the report opens with these."""
    caveat: str = ""
    """For a headline: what its audit leaves out, to be read with its verdict."""
    ours: bool = False
    """The auditor's own statement, which the paper does not make. If refuted, it is not one of the paper's errors."""
    rests_on: tuple[str, ...] = ()
    """Ids of the steps that its proof is said to use. A refuted step stands for its repair."""
    uses: tuple[str, ...] = ()
    """Ids of the claims that its proof was offered. Only the statement and the evidence show which it cites."""
    assumed: bool = False
    """It is taken on trust, and not audited."""
    states: Formal | None = None
    """For a claim about cases or trials: what a theorem that uses it may assume."""
    expect: Verdict | None = None
    """Sets the exit status only."""
    erratum: str = ""
    """For the authors, if the claim is refuted: what is wrong and what mends it."""
    adds: tuple[str, ...] = ()
    """Hypotheses that a repair adds. They become obligations of whatever rests on it."""
    discharges: tuple[str, ...] = ()
    """Ids of repairs whose added hypotheses this claim shows to hold where they are used."""
    reach: str = ""
    """For which parameters it shows that; empty if for all."""
    printed: str = ""
    """The paper's own words. Nothing else is shown as printed."""
    finding: FindingClass | None = None
    """What it means for the paper, if the claim is refuted."""
    cost: Cost | None = None
    """What that costs the paper's main results."""
    repeats: str = ""
    """The id of the refuted claim that has the same cause. The two count as one finding."""
    repaired_by: str = ""
    """The id of its repair, if that is not `ID/repaired`."""
    refutes: str = ""
    """The id of the claim to which this one, once proved, is a counterexample."""
