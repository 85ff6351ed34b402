"""Statements in typed maths, and the evidence for them.

A point gives each variable an exact value: a rational, or a closed expression such as `exp(-10^12)`. Ball arithmetic
cannot confirm a tie between irrational numbers, so `ties` may prove a relation at the point instead. Its keys are
`condition N`, which holds there, and `goal N`, which fails there; both count from 1, a chain link by link.
One real variable may have a span such as `0.68 .. 0.69`, for a solution there of the one equation that it must meet.
"""

from verify.claims.codec import Data, Tagged
from verify.claims.proofs import Proof


class Assumption(Data, frozen=True):
    """Another claim, whose conclusion is taken as a condition. Its own conditions must be proved."""

    id: str
    hypotheses: tuple[str, ...] = ()


class InequalityStatement(Tagged, frozen=True, tag="inequality", omit_defaults=False):
    """In the strict grammar. A `given` of the form `name = term` is a definition."""

    claim: str
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    random: tuple[str, ...] = ()
    assumed: tuple[Assumption, ...] = ()
    """The last of `given` are their conclusions, one for each."""


class Derivation(Tagged, frozen=True, tag="proof"):
    """The claim is defined and true wherever the conditions hold, and they hold at `example`."""

    proof: Proof
    example: dict[str, str]
    ties: dict[str, Proof] = {}  # noqa: RUF012


class Computation(Tagged, frozen=True, tag="computation"):
    """The claim has no variables, and evaluating it shows that it and its conditions hold."""


class Counterexample(Tagged, frozen=True, tag="counterexample"):
    """The conditions hold and the claim fails at `witness`, the simplest such point found, and at the `worst`."""

    witness: dict[str, str]
    worst: dict[str, str] | None = None
    ties: dict[str, Proof] = {}  # noqa: RUF012
    """About `witness`."""


class Contradiction(Tagged, frozen=True, tag="contradiction"):
    """Nothing satisfies the conditions."""

    proof: Proof


InequalityEvidence = Derivation | Computation | Counterexample | Contradiction
