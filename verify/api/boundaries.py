"""Where a claim turns true: the best constant in it, or the horizon from which it holds."""

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from verify.api.running import certify, planned_effort, run
from verify.certificates.envelope import Certificate
from verify.certificates.exhibits import Table
from verify.claims.inequalities import InequalityStatement
from verify.maths.printing import decimal_text
from verify.maths.problem import read_sequent
from verify.prover.bracketing import Bracketing
from verify.prover.claim import Texts, typed_of
from verify.prover.scales import Scale
from verify.support.claim import Claim
from verify.support.effort import Effort
from verify.syntax.parser import has_relation
from verify.syntax.statements import read_name, read_typed

DEFAULT_BUDGET = 30.0

_CONSTANTS_TO_TRY = ((1, 0), (1, 3), (1, -3), (-1, 0), (1, 12), (1, -12), (-1, 12))
"""Signs and powers of ten."""


@dataclass(frozen=True)
class Boundary:
    """A certified bracket. An end is None if it was not found."""

    statement: InequalityStatement
    name: str
    proved: Fraction | int | None
    """The claim is proved with this constant, or from this value on."""
    refuted: Fraction | int | None
    """It is refuted with this constant, or at this value."""
    tight: bool
    """The ends are neighbours: consecutive integers, or one apart in the last digit."""
    certificates: tuple[Certificate, ...]
    claims: tuple[Claim, ...]
    """The same ends, for `verify.run` to write."""

    def _repr_html_(self) -> str:
        from verify.report.explain import word
        from verify.report.notebook import cell

        ends = {"proved": self.proved, "refuted": self.refuted}
        rows = tuple(
            (verdict, "not found" if end is None else decimal_text(Fraction(end))) for verdict, end in ends.items()
        )
        table = Table(f"Where the claim turns, as {self.name} varies", ("The claim is", f"at {self.name} ="), rows)
        return cell(formulas=word(self.statement).latex, exhibits=[table])


def best_constant(
    claim: str,
    constant: str = "C",
    *,
    given: Texts = (),
    integers: Texts = (),
    random: Texts = (),
    steps: Texts = (),
    digits: int = 4,
    budget: float | None = None,
    seed: int = 0,
    out: str | Path | None = None,
) -> Boundary:
    """The smallest or the largest value of `constant` for which the claim holds, whichever exists.

    `budget` is CPU seconds in all. Nothing is written unless `out` names a folder.
    """
    read, name = read_typed(typed_of(claim, given, integers, random, steps)), read_name(constant)
    scale = Scale(None if name in read.statement.integers else digits)
    search = Bracketing(read.statement, read.steps, name, "=", scale, _effort(budget, seed))
    starts = [sign * scale.power_of_ten(exponent) for sign, exponent in _CONSTANTS_TO_TRY]
    return _certified(search, starts, out)


def threshold(
    claim: str,
    variable: str = "T",
    *,
    given: Texts = (),
    integers: Texts = (),
    random: Texts = (),
    steps: Texts = (),
    real: bool = False,
    digits: int = 4,
    budget: float | None = None,
    seed: int = 0,
    out: str | Path | None = None,
) -> Boundary:
    """The least positive integer from which on the claim holds, for all values of its other variables.

    A claim without a relation is a bound, and stands for `bound < variable`. With `real`, the variable is real
    and the answer has `digits` digits. `budget` is CPU seconds in all. Nothing is written unless `out` names a folder.
    """
    typed, name = typed_of(claim, given, integers, random, steps), read_name(variable)
    if not has_relation(claim):
        typed = replace(typed, claim=f"{claim.rstrip(' .,;')} < {name}")
    if not real and name in read_sequent(read_typed(typed).statement).symbols:
        typed = replace(typed, integers=(*typed.integers, name))
    read = read_typed(typed)
    scale = Scale(None if name in read.statement.integers else digits)
    search = Bracketing(read.statement, read.steps, name, ">=", scale, _effort(budget, seed))
    return _certified(search, [1], out)


def _certified(search: Bracketing, starts: list[int], out: str | Path | None) -> Boundary:
    found, scale = search.run(starts), search.scale
    claims = tuple(claim for _, claim in found.values())
    if out is not None and claims:
        certificates = tuple(result.certificate for result in run(*claims, seed=search.effort.seed, jobs=1, out=out))
    else:
        certificates = tuple(certify(claim, search.effort) for claim in claims)
    # An end counts only once the checker has accepted it.
    ends = {str(each.verdict): found[each.verdict][0] for each in certificates if each.verdict in found}
    values = {end: scale.value(number) if scale.digits else number for end, number in ends.items()}
    tight = len(ends) == 2 and abs(ends["proved"] - ends["refuted"]) == 1
    return Boundary(
        search.statement, search.name, values.get("proved"), values.get("refuted"), tight, certificates, claims
    )


def _effort(budget: float | None, seed: int) -> Effort:
    return planned_effort("quick", seed, 1, DEFAULT_BUDGET if budget is None else budget, None)
