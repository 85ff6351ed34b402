"""Typed maths as trees. The text is only ever read, never run."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product

from verify.claims.errors import BadInput
from verify.maths.printing import to_text
from verify.maths.terms import Constant, Expression, Relation, Variable
from verify.maths.walking import check_size, depth_limit, variables_of
from verify.syntax.grammar import Node, first_token, group_tokens, last_token
from verify.syntax.names import check_names, standing_names
from verify.syntax.reading import Reader, lone_group
from verify.syntax.tokens import error_at, tokenize

MAX_RELATIONS = 1_000

_DIRECTIONS = {"<": "up", "<=": "up", ">": "down", ">=": "down"}


@dataclass
class Clauses:
    """What one text says."""

    relations: list[Relation] = field(default_factory=list)
    definitions: list[Relation] = field(default_factory=list)
    """Those of the relations that were typed as `name = expression`."""
    integers: list[str] = field(default_factory=list)
    asides: list[Relation] = field(default_factory=list)
    """Those of the relations that follow another after a comma or a wide space, and not after `and`."""


def parse_expression(text: str, variables: Collection[str] | None = None) -> Expression:
    """If `variables` is given, no other name may occur. Raises `BadInput`, which points at the place."""
    with depth_limit():
        reader, root = _start(text, variables)
        for node in (root, root.children[0]):
            if len(node.children) > 1:
                raise reader.fail(node.children[1], f"expected one expression, without {node.children[1]}")
        expression = reader.sum(root.children[0].children[0])
    check_size(expression)
    return expression


def parse_relations(text: str, variables: Collection[str] | None = None) -> tuple[Relation, ...]:
    """One relation for each link of a chain such as `0 <= x < 1`. A single `=` is read as `==`."""
    clauses = parse_clauses(text, variables)
    if clauses.integers:
        raise BadInput(f"{clauses.integers[0]} cannot be declared an integer here")
    return tuple(clauses.relations)


def parse_clauses(
    text: str, variables: Collection[str] | None = None, standing: Collection[str] = (), declared: Collection[str] = ()
) -> Clauses:
    """`standing` are the names that other texts use; `declared` are those known not to be products."""
    clauses = Clauses()
    with depth_limit():
        reader, root = _start(text, variables, standing, declared)
        for joint, clause in zip(["and", *root.children[1::2]], root.children[::2], strict=True):
            for number, (sides, signs) in enumerate(_chains(reader, clause)):
                before = len(clauses.relations)
                for (lefts, rights), sign in zip(pairwise(sides), signs, strict=True):
                    for left, right in product(lefts, rights):
                        _add_link(clauses, reader, left, sign, right)
                clauses.asides += clauses.relations[before:] if number or joint == "gap" else []
    check_size(*(side for relation in clauses.relations for side in (relation.left, relation.right)))
    return clauses


def _start(
    text: str, variables: Collection[str] | None, standing: Collection[str] = (), declared: Collection[str] = ()
) -> tuple[Reader, Node]:
    declared = {*declared, *(variables or ())}
    standing = {*standing, *declared, *standing_names([text])}
    tokens = tokenize(text, standing)
    root = group_tokens(text, tokens)
    check_names(text, tokens, standing, declared)
    for token in tokens if variables is not None else ():
        if token.kind == "NAME" and token.value not in (*declared, "e", "pi"):
            called = text[token.end :].lstrip().startswith("(")
            allowed = f"the variables here are {', '.join(sorted(declared))}" if declared else "expected a number"
            raise error_at(text, token.start, f"unknown {'function' if called else 'name'} {token.value}: {allowed}")
    return Reader(text, standing), root


_Chain = tuple[list[list[Node]], list[Node]]
"""Sides, each a list as in `K, T >= 2`, and the signs between them."""


def _chains(reader: Reader, clause: Node) -> Iterator[_Chain]:
    """A comma either lists variables that share a bound, or starts another relation."""
    sides: list[list[Node]] = [[clause.children[0]]]
    signs: list[Node] = []
    for separator, node in zip(clause.children[1::2], clause.children[2::2], strict=True):
        if separator.type == "COMMA":
            sides[-1].append(node)
        else:
            sides.append([node])
            signs.append(separator)
    if not signs:
        raise error_at(reader.text, last_token(clause).end_pos, "expected a relation such as <=, <, >=, > or ==")
    start = 0
    for index in range(1, len(signs)):
        if len(sides[index]) > 1 and not _shares_bounds(reader, sides[index - 1 : index + 2], signs[index - 1 :]):
            yield [*sides[start:index], sides[index][:1]], signs[start:index]
            start, sides[index] = index, sides[index][1:]
    yield sides[start:], signs[start:]


def _shares_bounds(reader: Reader, sides: list[list[Node]], signs: list[Node]) -> bool:
    """Is this `0 < p, q < 1`, as opposed to `K >= 2, T >= 1`?"""
    direction = _DIRECTIONS.get(signs[0].value)
    if direction is None or direction != _DIRECTIONS.get(signs[1].value):
        return False
    low, high = reader.sum(sides[0][-1]), reader.sum(sides[2][0])
    middle = [reader.sum(node) for node in sides[1]]
    if variables_of(low) or not all(isinstance(each, Variable) for each in middle):
        return False
    if not variables_of(high):
        return True
    if set(variables_of(high)) & set(variables_of(*middle)):
        return False
    both = " and ".join(f"{to_text(low)} {signs[0]} {to_text(each)} {signs[1]} {to_text(high)}" for each in middle)
    apart = f"{to_text(low)} {signs[0]} {to_text(middle[0])} and {to_text(middle[-1])} {signs[1]} {to_text(high)}"
    raise reader.fail(sides[1][1], f"this list is ambiguous: write '{both}' or '{apart}'")


def _add_link(clauses: Clauses, reader: Reader, left: Node, sign: Node, right: Node) -> None:
    if len(clauses.relations) >= MAX_RELATIONS:
        raise reader.fail(left, f"there are more relations than the limit of {MAX_RELATIONS:,}")
    if sign == "in":
        return _add_membership(clauses, reader, reader.sum(left), right)
    relation = Relation(reader.sum(left), "==" if sign == "=" else sign.value, reader.sum(right))
    clauses.relations.append(relation)
    if sign == "=" and isinstance(relation.left, Variable | Constant):
        clauses.definitions.append(relation)
    return None


def _add_membership(clauses: Clauses, reader: Reader, member: Expression, where: Node) -> None:
    token = first_token(where)
    if token is last_token(where) and token in ("Z", "R", "N") and isinstance(member, Variable):
        if token == "N":
            name = member.name
            raise reader.fail(where, f"N is ambiguous: write '{name} in Z, {name} >= 0' or '{name} in Z, {name} >= 1'")
        clauses.integers += [member.name] if token == "Z" else []
        return
    interval = lone_group(where)
    if interval is None or len(interval.children) != 5 or interval.children[0] not in ("(", "["):
        raise reader.fail(where, "expected an interval such as (0, 1] or [1, inf), or Z for the integers")
    opener, low, _, high, closer = interval.children
    if _spelling(low) != "-∞":
        clauses.relations.append(Relation(reader.sum(low), "<" if opener == "(" else "<=", member))
    if _spelling(high) not in ("∞", "+∞"):
        clauses.relations.append(Relation(member, "<" if closer == ")" else "<=", reader.sum(high)))


def _spelling(node: Node) -> str:
    return "".join(node.scan_values(lambda leaf: leaf is not None))
