"""The general term that dots leave out."""

from collections.abc import Sequence
from contextlib import suppress

from verify.maths.evaluation import Undefined
from verify.maths.operators import OPERATORS
from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Variable
from verify.maths.values import Unknown
from verify.maths.walking import children, fresh_name, map_children, parts, substitute, variables_of
from verify.support.points import evaluate
from verify.syntax import ranges
from verify.syntax.arithmetic import apply, difference, operands, shifted, summed_names, whole
from verify.syntax.entries import mentions
from verify.syntax.items import Row, error_at, find, has, split
from verify.syntax.reader import Reader


def elided(reader: Reader, row: Row, operator: str = "") -> Expression:
    """As in a_1 + ... + a_n, x_1 x_2 ... x_n and max(a_1, ..., a_n)."""
    dots = row[find(row, "DOTS") or 0]
    kind = "COMMA" if operator else "SIGN" if has(row, "SIGN") else "TIMES"
    operator = operator or ("sum" if kind == "SIGN" else "prod")
    pieces = split(row, kind) if has(row, kind) else [[item] for item in row]
    plain = not any(item.value in ("-", "/") and item.kind == kind for item in row)
    if reader.vocabulary.scalar or not plain or len(pieces) < 3 or [x.kind for x in pieces[-2]] != ["DOTS"]:
        raise error_at(dots, r"cannot read these dots: write the general term, as in \sum_{t=1}^T a_t")
    *firsts, last = (reader.expression(piece, dots) for piece in (*pieces[:-2], pieces[-1]))
    taken = {*reader.vocabulary.names, *reader.scope}
    index = next((x for x in "ijk" if x not in taken), fresh_name("ii", taken))
    pattern = generalised(firsts, last, Variable(index))
    if pattern is None:
        raise error_at(dots, r"the pattern of these terms is not plain: write the general term, as in \sum_{t=1}^T a_t")
    ranges.check_counts_up(reader, *pattern[1:], dots)
    reader.notes.whole |= set(summed_names(pattern[2]))
    return Binder(operator, index, pattern[1:], pattern[0])


def generalised(
    firsts: Sequence[Expression], last: Expression, index: Variable
) -> tuple[Expression, Expression, Expression] | None:
    """The general term, and the ends, if the terms differ only in one place that counts up by ones."""
    pairs: set[tuple[Expression, Expression]] = set()

    def unify(one: Expression, other: Expression) -> Expression:
        if one == other:
            return one
        if isinstance(one, Number) and one.value.denominator != 1 and isinstance(other, Apply):
            one = apply("div", *map(Number, map(type(one.value), one.value.as_integer_ratio())))
        alike = type(one) is type(other) and isinstance(one, Apply | Entry) and _head(one) == _head(other)
        if not alike:
            pairs.add((one, other))
            return index
        rest = iter(children(other))
        return map_children(lambda child: unify(child, next(rest)), one)

    general = unify(firsts[-1], last)
    if len(pairs) != 1 or difference(*(ends := next(iter(pairs)))) is not None:
        return None
    low = shifted(ends[0], 1 - len(firsts))
    for step, first in enumerate(firsts):
        expected = substitute(general, {index.name: shifted(low, step)})
        if expected != first and _value(expected) != _value(first):
            return None
    plain = (
        len(firsts) > 1
        or any(isinstance(x, Entry) for x in (general, *children(general)))
        or (general == index and isinstance(low, Number))
    )
    in_doubt = not any(mentions(general)) and _is_general_term(ends[1], low, len(firsts))
    return (general, low, ends[1]) if plain and not in_doubt else None


def _is_general_term(last: Expression, low: Expression, count: int) -> bool:
    """Whether it gives the first terms too, and then leaps, as the 2^n of 1 + 2 + ... + 2^n does."""
    names, gap = variables_of(last), apply("sub", last, low)
    known = [name for name, row in OPERATORS.items() if row.value]
    if len(names) != 1 or variables_of(low) or not all(operands(x, *known) for x in parts(gap) if children(x)):
        return False
    for start in (0, 1):
        with suppress(Undefined, Unknown):
            *firsts, following = (evaluate(substitute(gap, {names[0]: whole(start + n)})) for n in range(count + 1))
            if firsts == list(range(count)) and following > count:
                return True
    return False


def _head(term: Expression) -> tuple[str, int]:
    return term.name if isinstance(term, Entry) else getattr(term, "operator", ""), len(children(term))


def _value(term: Expression) -> object:
    match term:
        case Apply("div", (Number(top), Number(bottom))) if bottom:
            return top / bottom
        case Apply("pow", (Number(1), _) | (_, Number(0))):
            return 1
        case Apply("pow", (base, Number(1))):
            return _value(base)
    return term.value if isinstance(term, Number) else term
