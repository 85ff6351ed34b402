"""Sums, products, maxima and minima over an index: how far the body reaches."""

from verify.claims.errors import BadInput
from verify.maths.operators import BINDERS
from verify.maths.terms import Apply, Binder, Expression
from verify.maths.walking import variables_of
from verify.syntax import ranges
from verify.syntax.arithmetic import apply, product
from verify.syntax.items import OPERANDS, Item, Row, ambiguous, at, error_at, find, has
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
    end = reach(reader, row, index, end, names)
    return ended(reader, row, index, end, ranges.bind(reader, head.value, spans, row[index + 1 : end], head)), end


def ended(reader: Reader, row: Row, index: int, end: int, value: Expression) -> Expression:
    """Last factors that lack the index stand outside a maximum, and may or may not outside a product or a logarithm."""
    head, body = row[index], row[index + 1 : end]
    inside = (at(row, index - 1).kind == "FUNCTION" and row[index - 1].value != "E") or at(row, index - 1).value == "/"
    if inside and end > (first := term_end(row, index)):
        raise _unclear_reach(head, row[first])
    if len(body) == 1 or (head.value == "sum" and not inside) or not (apart := _without_constants(value, body)):
        return value
    if head.value == "prod" or inside:
        raise ambiguous(head, body[-1], value, apart)
    reader.notes.use("A maximum or minimum ends with the last factor that uses its index.")
    return apart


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


def _without_constants(value: Expression, body: Row) -> Expression | None:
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
