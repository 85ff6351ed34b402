"""Sums, products, maxima and minima over an index: how far the body reaches, and what dots leave out."""

from collections.abc import Sequence
from contextlib import suppress

from verify.claims.errors import BadInput
from verify.maths.evaluation import Undefined
from verify.maths.operators import BINDERS, OPERATORS
from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Variable
from verify.maths.values import Unknown
from verify.maths.walking import children, fresh_name, map_children, parts, substitute, variables_of
from verify.support.points import evaluate
from verify.syntax import ranges
from verify.syntax.arithmetic import apply, difference, operands, product, shifted, summed_names, whole
from verify.syntax.entries import mentions
from verify.syntax.items import OPERANDS, Item, Row, ambiguous, at, error_at, find, has, split
from verify.syntax.reader import Reader, Step

MAX_BINDERS = 100
_TOO_MANY = f"there are more sums and products than the limit of {MAX_BINDERS}"


def is_fold(term: Expression, *operators: str) -> bool:
    return isinstance(term, Binder) and term.operator in (operators or ("max", "min"))


def term_end(row: Row, index: int) -> int:
    """Where the term that holds this place ends."""
    index += 1
    while at(row, index).kind in (*OPERANDS, "TIMES", "IF") or (
        at(row, index).kind == "SIGN" and row[index - 1].kind in ("TIMES", "BIG")
    ):
        index += 1
    return index


def folded(reader: Reader, row: Row, index: int) -> Step:
    head, after = row[index], at(row, index + 1)
    reader.notes.binders += 1
    if reader.vocabulary.scalar:
        raise error_at(head, "sums, products and maxima over an index are not supported here")
    if head.value not in BINDERS:
        raise error_at(head, r"write a union or an intersection of events as in \bigcup_{t=1}^T \{X_t > a\}")
    if reader.notes.binders > MAX_BINDERS:
        raise error_at(head, _TOO_MANY)
    if head.marks or len(head.lower) > 1 or (head.upper and not head.lower):
        raise error_at(head, r"write the range as in \sum_{t=1}^T")
    if not head.lower and after.kind == "GROUP" and (pieces := _body_and_range(after.rows[0])):
        spans = ranges.read_spans(reader, head, pieces[1], pieces[0])
        return reader.scripted(ranges.bind(reader, head.value, spans, pieces[0], head), after), index + 2
    end = term_end(row, index)
    if sum(item.kind == "BIG" for item in row[index:end]) > MAX_BINDERS:
        raise error_at(head, _TOO_MANY)
    spans = ranges.read_spans(reader, head, head.lower[0] if head.lower else [], row[index + 1 : end])
    names = {span.index for span in spans}
    body = row[index + 1 : reach(reader, row, index, end, names)]
    inside = (at(row, index - 1).kind == "FUNCTION" and row[index - 1].value != "E") or at(row, index - 1).value == "/"
    if inside and index + 1 + len(body) > end:
        raise _unclear_reach(head, row[end])
    value, end = ranges.bind(reader, head.value, spans, body, head), index + 1 + len(body)
    if len(body) == 1 or (head.value == "sum" and not inside) or not (apart := without_constants(value, body)):
        return value, end
    if head.value == "prod" or inside:
        raise ambiguous(head, body[-1], value, apart)
    reader.notes.use("A maximum or minimum ends with the last factor that uses its index.")
    return apart, end


def _body_and_range(inside: Row) -> tuple[Row, Row] | None:
    """As in sum(a[t] for t in 1..T), max{a_t : t <= T} and sum(t = 1..T, a_t)."""
    if (cut := find(inside, "FOR", "COLON", "MID")) is not None:
        return inside[:cut], inside[cut + 1 :]
    commas = [index for index, item in enumerate(inside) if item.kind == "COMMA"]
    if commas and has(inside[: commas[0]], "RELATION"):
        return inside[commas[-1] + 1 :], inside[: commas[-1]]
    return (inside[: commas[0]], inside[commas[0] + 1 :]) if commas and has(inside, "RELATION") else None


def reach(reader: Reader, row: Row, index: int, end: int, names: set[str]) -> int:
    """To the end of the term, or to a later sum that has nothing to do with it.

    It goes on while terms use its index, or that of a sum inside it.
    """
    inner = ranges.candidates(*(x for item in row[index + 1 : end] if item.kind == "BIG" for x in item.lower))
    for place in range(index + 2, end):
        if row[place].kind == "BIG" and not names & ranges.free_names(row[place:end]):
            while place > index + 1 and row[place - 1].kind in ("TIMES", "FUNCTION", "SIGN", "BIG"):
                place -= 1
            if names & ranges.free_names(row[index + 1 : place]):
                if _terms_using(reader, row, index, end, names - inner) > end:
                    raise _unclear_reach(row[index], row[end])
                return place
    return _terms_using(reader, row, index, end, names | inner - {*reader.scope})


def _terms_using(reader: Reader, row: Row, index: int, end: int, names: set[str]) -> int:
    """Where the last of the further terms that use one of the names ends."""
    later, last, skipped = end, end, None
    while at(row, later).kind == "SIGN" and not names & {*reader.scope}:
        start, later = later, term_end(row, later)
        if has(row[start:later], "BIG") and not names & ranges.free_names(row[start:later]):
            break
        last, skipped = (later, None) if names & ranges.free_names(row[start:later]) else (last, skipped or row[start])
    if last > end and skipped:
        raise _unclear_reach(row[index], skipped)
    if last > end:
        reader.notes.use("A sum without brackets reaches over the terms that use its index.")
    return last


def _unclear_reach(head: Item, sign: Item) -> BadInput:
    return error_at(sign, f"it is not clear whether {head.typed:.40} reaches over this term: add brackets")


def without_constants(value: Expression, body: Row) -> Expression | None:
    """The reading in which the factors after the last that uses the index stand outside, if there are any."""
    if not (isinstance(value, Binder) and isinstance(value.body, Apply)):
        return None
    operator, factors = value.body.operator, value.body.arguments
    used = max((n + 1 for n, x in enumerate(factors) if value.index in variables_of(x)), default=len(factors))
    if used == len(factors) or not (operator == "mul" or (operator == "div" and any(x.value == "/" for x in body))):
        return None
    return apply(
        operator, Binder(value.operator, value.index, value.ends, product(factors[:used]), value.where), *factors[used:]
    )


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
