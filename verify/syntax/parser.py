"""Typed maths about numbers alone, as terms. The text is only ever read, never run."""

from collections.abc import Collection
from dataclasses import dataclass, field

from verify.claims.errors import BadInput
from verify.maths.operators import OPERATORS, is_scalar_operation
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Constant, Expression, Relation, Variable
from verify.maths.walking import check_size, children, depth_limit, parts
from verify.syntax.expressions import TermReader
from verify.syntax.items import Row, Source, at, error_at, find, has, outside_labels
from verify.syntax.links import is_proposition
from verify.syntax.names import survey
from verify.syntax.reader import Reader
from verify.syntax.tree import parse
from verify.syntax.usage import plain_name
from verify.syntax.vocabulary import Vocabulary


@dataclass
class Clauses:
    """What one text says."""

    relations: list[Relation] = field(default_factory=list)
    definitions: list[Relation] = field(default_factory=list)
    """Those of the relations that were typed as `name = expression`."""
    integers: list[str] = field(default_factory=list)


def parse_expression(text: str, variables: Collection[str] | None = None) -> Expression:
    """If `variables` is given, no other name may occur. Raises `BadInput`, which points at the place."""
    with depth_limit():
        expression = one_expression(*_start(text, variables))
    _check_scalar(expression)
    return expression


def one_expression(reader: Reader, row: Row) -> Expression:
    if (extra := find(row, "RELATION", "AND", "COMMA")) is not None:
        raise error_at(row[extra], f"expected one expression, without {row[extra].typed}")
    return reader.expression(row, row[0])


def parse_clauses(
    text: str, variables: Collection[str] | None = None, standing: Collection[str] = (), declared: Collection[str] = ()
) -> Clauses:
    """`standing` are the names that other texts use; `declared` are those known not to be products."""
    clauses = Clauses()
    with depth_limit():
        reader, row = _start(text, variables, standing, declared)
        found = reader.links(row, row[0])
    for link in found:
        match link.term:
            case Relation(left) if not link.premise:
                clauses.relations.append(link.term)
                clauses.definitions += [link.term] if link.defines and isinstance(left, Variable | Constant) else []
            case Apply("integer", (Variable(name),)):
                clauses.integers.append(name)
            case Apply("real"):
                pass
            case _:
                raise error_at(link.item, "expected a relation between numbers, such as x >= 0")
    _check_scalar(*clauses.relations)
    return clauses


def has_relation(text: str) -> bool:
    """Is it a claim, and not just a bound?"""
    with depth_limit():
        return is_proposition(parse(Source(text)))


def _start(
    text: str, variables: Collection[str] | None, standing: Collection[str] = (), declared: Collection[str] = ()
) -> tuple[Reader, Row]:
    declared = {*declared, *(variables or ())}
    row, vocabulary = parse(Source(text), declared), Vocabulary(scalar=True, names={*standing, *declared})
    survey([row], vocabulary, declared)
    if variables is not None:
        _check_known(row, declared)
    return TermReader(vocabulary), row


def _check_known(text: Row, declared: Collection[str]) -> None:
    for row, index, item in outside_labels(text):
        is_set = at(row, index - 1).value == "in" and not has(item.upper or [], "NAME")
        if (name := plain_name(item)) not in (*declared, "e", "pi") and not is_set:
            allowed = f"the variables here are {', '.join(sorted(declared))}" if declared else "expected a number"
            kind = "function" if at(row, index + 1).opens("(") else "name"
            raise error_at(item, f"unknown {kind} {name}: {allowed}")


def _check_scalar(*terms: Expression) -> None:
    check_size(*terms)
    for node in parts(*terms):
        is_known = not isinstance(node, Apply) or node.operator in OPERATORS
        if children(node) and not (is_known and is_scalar_operation(node)):
            name = getattr(node, "operator", None) or to_text(node)
            raise BadInput(f"{name:.80} is not supported here: only arithmetic and functions of numbers are")
