"""The grammar. It only groups tokens: what factors side by side mean is left to `reading`."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import lark

from verify.syntax.tokens import Token, error_at

GRAMMAR = """
start: clause (AND clause)*
clause: sum ((RELATION | COMMA) sum)*
sum: term (SIGN term)*
term: SIGN* run (TIMES SIGN* run)*
run: (power | function)+
function: FUNCTION [UNDER atom] [CARET exponent]
power: atom [CARET exponent]
exponent: SIGN* power
atom: NUMBER | NAME | SET | group | CALL group | FRAC atom atom | SQRT atom | ROOT group atom
group: OPEN sum (COMMA sum)* CLOSE

%declare AND RELATION COMMA SIGN TIMES FUNCTION UNDER CARET NUMBER NAME SET CALL FRAC SQRT ROOT OPEN CLOSE
"""

Node = Any
"""A `lark.Tree`, or a `lark.Token` at a leaf."""


class _Tokens(lark.lexer.Lexer):
    def __init__(self, _: object) -> None: ...

    def lex(self, tokens: list[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
        for token in tokens:
            yield lark.Token(token.kind, token.value, start_pos=token.start, end_pos=token.end)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(GRAMMAR, parser="lalr", lexer=_Tokens)


def group_tokens(text: str, tokens: list[Token]) -> Node:
    if not tokens:
        raise error_at(text, 0, "there is nothing to read")
    try:
        return _parser().parse(tokens)
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            last = text[tokens[-1].start : tokens[-1].end]
            raise error_at(text, tokens[-1].end, f"syntax error: something is missing after {last}") from None
        start, end = error.token.start_pos or 0, error.token.end_pos
        raise error_at(text, start, f"syntax error: unexpected {text[start:end]}") from None


def first_token(node: Node) -> Node:
    while isinstance(node, lark.Tree):
        node = node.children[0]
    return node


def last_token(node: Node) -> Node:
    while isinstance(node, lark.Tree):
        node = next(child for child in reversed(node.children) if child is not None)
    return node
