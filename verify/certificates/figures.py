"""The figures that evidence shows to readers must be those of the checker's own workings.

This can only reject a certificate. The checker derives its verdict without any of them.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import ctx
from msgspec.structs import asdict

from verify.certificates.sides import agrees, margin_of, recall, weighing_of
from verify.checker.ruling import Ruling, insist
from verify.claims.cases import Outcome
from verify.claims.errors import Rejected
from verify.claims.trials import Experiment, Statistic
from verify.maths.comparison import Decision

if TYPE_CHECKING:
    from verify.checker.bounds import Terms


def check_figures(ruling: Ruling) -> None:
    """Raises `Rejected` if one differs."""
    for stored, worked_out in ruling.workings:
        if isinstance(stored, Outcome):
            _check_sides(stored, worked_out)
        else:
            _check_statistic(stored, worked_out)


def _check_sides(outcome: Outcome, decision: Decision) -> None:
    try:
        same = agrees(outcome.sides, weighing_of(decision).comparison)
        margin = margin_of(recall(outcome.sides))
    except (ArithmeticError, TypeError, ValueError) as error:
        raise Rejected(f"the sides of a case are no numbers: {error}") from None
    insist(same, "a case does not give the recorded sides")
    insist(math.isclose(margin, outcome.margin, abs_tol=1e-9), "a case does not give the recorded margin")


def _check_statistic(experiment: Experiment, terms: "Terms") -> None:
    for name, right in asdict(statistic_of(terms, experiment.regrets, experiment.planned)).items():
        stored = getattr(experiment.statistic, name)
        same = math.isclose(stored, right, rel_tol=1e-9) if isinstance(right, float) else stored == right
        insist(same, f"the statistic's {name} is {right}, not {stored}")


def statistic_of(terms: "Terms", regrets: Sequence[Fraction], planned: int) -> Statistic:
    # As in the checker, only a claim about trials pays for loading these.
    from verify.checker.bounds import PRECISION
    from verify.checker.games import adversary_class
    from verify.checker.trials import count_exceeding, p_value

    with ctx.workprec(PRECISION):
        return Statistic(
            adversary=adversary_class(terms.game.adversary),
            bound=float(terms.bound),
            least=float(terms.least),
            most=float(terms.most),
            mean=float(sum(regrets) / len(regrets)),
            exceeding=count_exceeding(terms, regrets),
            p_value=float(p_value(terms, regrets, planned)),
        )
