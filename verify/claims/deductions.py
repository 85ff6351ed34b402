"""Proofs about families, sums, expectations and functions, with terms as text. docs/deductions.md has the rules.

A `Step` yields facts, and a `Justification` establishes a goal. Either may leave further goals, and `by` has a
justification for each of them, in order.
"""

from verify.claims.codec import Data, Tagged
from verify.claims.inequalities import InequalityStatement
from verify.claims.models import Model
from verify.claims.proofs import Proof


class Rule(Tagged, frozen=True, kw_only=True):
    by: tuple["Justification", ...] = ()


class Known(Rule, frozen=True, tag="known"):
    """The goal is one of the facts."""


class Computed(Rule, frozen=True, tag="computed"):
    """The goal has no free names, and evaluating it shows it."""


class Scalar(Rule, frozen=True, tag="scalar"):
    """The goal follows from these facts, with every sum, entry and the like taken as an unknown number."""

    using: tuple[str, ...]
    proof: Proof


class Fix(Rule, frozen=True, tag="fix"):
    """The goal holds for all values of an index, since it does for a new one."""

    name: str


class Split(Rule, frozen=True, tag="split"):
    """The goal holds if this relation does, and if it does not."""

    on: str


class After(Rule, frozen=True, tag="after"):
    """The goal holds, given the facts of these steps."""

    steps: tuple["Step", ...]


class Show(Rule, frozen=True, tag="show"):
    claim: str


class Cite(Rule, frozen=True, tag="cite"):
    """A theorem's conclusions, with a value for each of its names, as in {"h": "T", "a[i]": "1/i"}."""

    theorem: str
    values: dict[str, str]


class Instance(Rule, frozen=True, tag="instance"):
    """A fact about all values of an index, at one of them."""

    fact: str
    at: str


class Termwise(Rule, frozen=True, tag="termwise"):
    """A linear relation between sums over one range, or expectations, that holds between their terms at `name`."""

    claim: str
    name: str


class Dominated(Rule, frozen=True, tag="dominated"):
    """A series or an expectation is finite, as its terms are no larger in size than those of a linear `bound`."""

    term: str
    bound: str
    name: str


class Congruent(Rule, frozen=True, tag="congruent"):
    """Two terms of one form are equal, as their parts are. Of two propositions, the second follows from the first."""

    left: str
    right: str


class Branch(Rule, frozen=True, tag="branch"):
    """An `if` equals its first branch if its condition holds, and its second if not."""

    term: str
    holds: bool


class Extremum(Rule, frozen=True, tag="extremum"):
    """A maximum or a minimum bounds each of its terms. With a new `name`, it is also attained there."""

    term: str
    name: str = ""


class Induction(Rule, frozen=True, tag="induction"):
    """A claim about all values of an index holds at the first, and passes from `name` to the next."""

    claim: str
    name: str


class Tower(Rule, frozen=True, tag="tower"):
    """The expectation of a conditional expectation."""

    term: str


Justification = Known | Computed | Scalar | Fix | Split | After
Step = Show | Cite | Instance | Termwise | Dominated | Congruent | Branch | Extremum | Induction | Tower


class Reasoning(Data, frozen=True):
    """The lemmas are proved and can then be cited. The steps serve all the goals, and `by` justifies each."""

    by: tuple[Justification, ...]
    steps: tuple[Step, ...] = ()
    lemmas: tuple["ProvedLemma", ...] = ()


class ProvedLemma(Data, frozen=True):
    name: str
    statement: InequalityStatement
    proof: Reasoning


class Construction(Data, frozen=True):
    """Values as formulas, as in {"a[t]": "1/t"}, with a proof that they meet the conditions."""

    values: dict[str, str]
    proof: Reasoning


class Deduction(Tagged, frozen=True, tag="deduction"):
    """The claim is defined and true wherever the conditions hold, and `example` or else `construction` meets them."""

    proof: Reasoning
    example: Model | None = None
    construction: Construction | None = None
    constant: str = "1"
    """That of O and Omega."""
    logarithms: tuple[int, ...] = ()
    power: int = 0
    """A tilde hides this power of 1 plus the sizes of the logarithms of the parameters with these indices."""
    hypotheses: tuple[Reasoning, ...] = ()
    """For each assumed claim that has conditions, why they hold."""


class Countermodel(Tagged, frozen=True, tag="countermodel"):
    """The conditions hold in the model, and the goal with this index fails."""

    model: Model
    goal: int = 0


class Disproof(Tagged, frozen=True, tag="disproof"):
    """The construction meets the conditions and breaks a goal, for each integer `constant` from 2 on.

    That is the constant of O and Omega, and the values may depend on it.
    """

    construction: Construction
    goal: int = 0
    constant: str = "C"
    at: tuple[str, ...] = ()
    """Where a goal about all values of some indices fails."""
    until: str = ""
    """If given, the series on the smaller side have no negative terms, and fail already when summed to here."""
    degree: int = 1
    """Against a tilde: each parameter that varies lies within this power of the constant, so logarithms are small."""


class Inconsistency(Tagged, frozen=True, tag="inconsistency"):
    """Nothing satisfies the conditions: they give 0 > 0."""

    proof: Reasoning


SequentEvidence = Deduction | Countermodel | Disproof | Inconsistency
