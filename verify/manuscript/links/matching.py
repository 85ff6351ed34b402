"""Finds the values of a pattern's variables at which it is a given term."""

from collections.abc import Collection

from verify.checker.deductions.keys import key
from verify.manuscript.links.terms import with_values
from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Variable
from verify.maths.walking import children, variables_of
from verify.syntax.arithmetic import shifted

Values = dict[str, Expression]


def match(pattern: Expression, term: Expression, variables: Collection[str]) -> Values | None:
    values: Values = {}

    def walk(one: Expression, other: Expression, free: Collection[str]) -> bool:
        match one:
            case Variable(name) if name in free:
                values.setdefault(name, other)
            case Apply("add" | "sub" as operator, (Variable(name), Number(step))) if name in free and not (
                isinstance(other, Entry)
            ):
                values.setdefault(name, shifted(other, step if operator == "sub" else -step))
            case Variable():
                return isinstance(other, Variable)
            case _ if _head(one) != _head(other):
                return False
            case _:
                inner = [x for x in free if x != one.index] if isinstance(one, Binder) else free
                return all(walk(a, b, inner) for a, b in zip(children(one), children(other), strict=True))
        return True

    if not walk(pattern, term, variables) or not values.keys() >= {*variables} & {*variables_of(pattern)}:
        return None
    return values if (found := with_values(pattern, values)) == term or key(found) == key(term) else None


def _head(term: Expression) -> object:
    return (
        type(term),
        getattr(term, "operator", None) or getattr(term, "name", None) or getattr(term, "sign", None),
        len(children(term)),
    )
