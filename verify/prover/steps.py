"""An author's steps as terms, and terms in the author's names."""

from collections.abc import Sequence

from verify.claims.inequalities import InequalityStatement
from verify.maths.grammar import parse_term
from verify.maths.problem import Reading
from verify.maths.terms import Expression, Problem, Sequent, Variable
from verify.maths.walking import children, map_children


def read_steps(statement: InequalityStatement, steps: Sequence[str]) -> tuple[Expression, ...]:
    """In coordinates, with the statement's definitions put in."""
    terms = [parse_term(step, "p") for step in steps]
    reading = Reading(statement, terms)
    return tuple(each for term in terms for each in reading.propositions(term))


def abbreviate(node: Expression, problem: Problem | Sequent) -> Expression:
    """With the definitions written as their names again."""
    name = next((name for name, value in problem.definitions if value == node and children(node)), None)
    return Variable(name) if name else map_children(lambda child: abbreviate(child, problem), node)
