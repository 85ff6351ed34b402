"""An assumed claim speaks of particular quantities, so it becomes a condition on the same names."""

from collections.abc import Mapping

from verify.claims.errors import BadInput
from verify.claims.inequalities import Assumption, InequalityStatement
from verify.maths.grammar import NAME, parse_given
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import Apply, Definition, Relation, Variable
from verify.maths.walking import head_of
from verify.support.errors import located


def assuming(statement: InequalityStatement, claims: Mapping[str, InequalityStatement]) -> InequalityStatement:
    """Raises `BadInput` if a name means one thing in a claim, and another in the statement."""
    for id, claim in claims.items():
        with located(f"in assuming {id}"):
            statement = _with(statement, id, claim)
            read_sequent(statement)
    return statement


def is_assumed_in(statement: InequalityStatement, id: str, claim: InequalityStatement) -> bool:
    """Whether the statement has exactly this claim as its assumption of that id."""
    first = len(statement.given) - len(statement.assumed)
    for assumption, conclusion in zip(statement.assumed, statement.given[first:], strict=True):
        if (assumption.id, conclusion) == (id, claim.claim):
            met = {*statement.given[:first], *assumption.hypotheses}
            occurring = set(NAME.findall(" ".join([claim.claim, *claim.given, ""])))
            return (
                all(text in met or _as_equation(text) in met for text in claim.given)
                and all(name in statement.integers or _is_whole(name) in met for name in claim.integers)
                and set(claim.random) <= {*statement.random, *_defined(statement)}
                and occurring.intersection(statement.random) <= {*claim.random, *_defined(claim)}
            )
    return False


def _with(statement: InequalityStatement, id: str, claim: InequalityStatement) -> InequalityStatement:
    first = len(statement.given) - len(statement.assumed)
    own, conclusions = list(statement.given[:first]), statement.given[first:]
    symbols, theirs = read_sequent(statement).symbols, read_sequent(claim).symbols
    taken = {*symbols, *_defined(statement)}
    for name in symbols.keys() & theirs.keys():
        if symbols[name].random != theirs[name].random:
            raise BadInput(f"{name} is random in only one of the two claims")
    hypotheses = [_is_whole(name) for name in claim.integers if name in taken and name not in statement.integers]
    for text in (each for each in claim.given if each not in own):
        match parse_given(text):
            case Definition(head) | Apply("in", (head, Apply("reals"))) if head_of(head)[0] not in taken:
                own.append(text)
            case Definition(head) if not isinstance(head, Variable):
                raise BadInput(f"it has {text:.200}: define {head_of(head)[0]} in the same words in both claims")
            case Apply("in", (_, Apply("reals"))):
                raise BadInput(f"it has {text:.200}: declare that in the same words in both claims")
            case _:
                hypotheses.append(_as_equation(text))
    return InequalityStatement(
        statement.claim,
        (*own, *conclusions, claim.claim),
        tuple(sorted({*statement.integers, *set(claim.integers) - taken})),
        tuple(sorted({*statement.random, *set(claim.random) - taken})),
        (*statement.assumed, Assumption(id, tuple(hypotheses))),
    )


def _defined(statement: InequalityStatement) -> set[str]:
    return {head_of(x.head)[0] for x in map(parse_given, statement.given) if isinstance(x, Definition)}


def _as_equation(text: str) -> str:
    given = parse_given(text)
    return to_text(Relation(given.head, "==", given.body)) if isinstance(given, Definition) else text


def _is_whole(name: str) -> str:
    return f"floor({name}) == {name}"
