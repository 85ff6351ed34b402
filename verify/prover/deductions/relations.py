"""A relation as the sign of one term."""

from verify.maths.terms import ZERO, Expression, Relation, Sign
from verify.prover.deductions.algebra import sub
from verify.support.terms import ordered_sides

SIGNS: tuple[Sign, ...] = (">", ">=", "<", "<=")


def slack(relation: Relation) -> Expression:
    """The larger side less the smaller."""
    return sub(*ordered_sides(relation)[::-1])


def nonnegative(term: Expression) -> Relation:
    return Relation(term, ">=", ZERO)


def towards_zero(relation: Relation) -> Sign:
    """How its slack stands to 0."""
    return "==" if relation.sign == "==" else ">" if len(relation.sign) == 1 else ">="
