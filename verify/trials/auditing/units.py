"""A bound of the catalogue in the user's units."""

from fractions import Fraction

from msgspec.structs import replace

from verify.claims.errors import BadInput
from verify.claims.trials import Subject, TrialStatement
from verify.maths.grammar import parse_given
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Definition, Entry, Expression, Number, Variable
from verify.maths.walking import map_children
from verify.trials.options import exact, game_constants, tied_constants

_IN_GAINS = ("sigma", "mu", "beta", "G")
"""The constants of a game that grow with its gains."""


def _scale(statement: TrialStatement, named: TrialStatement) -> Fraction:
    """One unit of the catalogue's gains in the user's. A theorem that names G holds for every G, as it is."""
    if named.gradient and statement.gradient:
        if "G" not in named.parameters:
            return statement.gradient / named.gradient
        if (statement.subject or Subject("")).feedback != "bandit":
            return Fraction(1)
    return (statement.gains[1] - statement.gains[0]) / (named.gains[1] - named.gains[0])


def with_own_constants(statement: TrialStatement, named: TrialStatement) -> TrialStatement:
    """A catalogue's parameter follows the user's game, or else the learner's option of the same name."""
    (low, high), options = statement.gains, (statement.subject or Subject("")).options
    # A reward in a range is subgaussian, with half its width for σ.
    tied, new = tied_constants(named), {"sigma": (high - low) / 2} | game_constants(statement)
    if lacking := [name for name in tied if name not in new]:
        raise BadInput(f"this bound uses {lacking[0]}, which the game that you name does not have")
    values = {name: new[name] / (_scale(statement, named) if name in _IN_GAINS else 1) for name in tied}
    for name in named.parameters.keys() & options.keys() - {"delta", *tied}:
        values[name] = exact(str(options[name]), f"{name}, which the bound uses,")
    return replace(statement, parameters=statement.parameters | values)


def in_other_range(statement: TrialStatement, named: TrialStatement) -> TrialStatement:
    """A catalogue's bound is scaled to the statement's range, and takes gaps, means and gradients in its own units."""
    scale = _scale(statement, named)
    shift = statement.gains[0] - scale * named.gains[0]

    def converted(term: Expression) -> Expression:
        if isinstance(term, Entry) and term.name == "mu" and shift:
            term = Apply("sub", (term, Number(shift)))
        elif term != Variable("Delta") and not (isinstance(term, Entry) and term.name in ("mu", "Delta", "g_norm")):
            return map_children(converted, term)
        return term if scale == 1 else Apply("div", (term, Number(scale)))

    def rewritten(text: str) -> str:
        if isinstance(read := parse_given(text), Definition):
            return f"{to_text(read.head)} = {to_text(converted(read.body))}"
        return to_text(converted(read))

    if scale == 1 and not shift:
        return statement
    given = tuple(rewritten(text) if text in named.given else text for text in statement.given)
    return replace(statement, bound=rewritten(statement.bound), given=given, scale=scale)
