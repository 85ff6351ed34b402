"""Where an index runs, as written under a sum or after `for`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import always_integer, variables_of
from verify.support.terms import flipped
from verify.syntax import notation
from verify.syntax.arithmetic import affine, apply, difference, shifted, summed_names
from verify.syntax.items import Item, Row, ambiguous, at, below, error_at, find, has, lone, names_in, split
from verify.syntax.reader import Reader

UNWRITTEN = Variable("?")
"""An end that is left to convention."""
INFINITY = Variable("∞")
_COUNTS = frozenset({*"TNKHMSABLdhr", *notation.INDEX_LETTERS})
"""Letters that are integers when an index is compared with them."""
_FEW = 3
"""A range that is empty once its variables are this large is not meant to count up."""


@dataclass
class Span:
    index: str
    low: Expression = UNWRITTEN
    high: Expression = UNWRITTEN
    where: list[Expression] = field(default_factory=list)
    counted: bool = False
    """Its notation is only used for integers."""

    def over(self, operator: str, body: Expression) -> Binder:
        ends = (self.low,) if self.high == INFINITY else (self.low, self.high)
        return Binder(operator, self.index, ends, body, tuple(self.where))


def candidates(*rows: Row) -> set[str]:
    """The names that these ranges may bind."""
    found = set()
    for piece in (piece for row in rows for piece in _pieces(row)[0]):
        sides = split(piece, "RELATION")
        names = [lone(side) for side in (sides[1:-1] if len(sides) > 2 else sides[:1])]
        found |= {name.value for name in names if name and name.bare}
    return found


def _pieces(row: Row) -> tuple[list[Row], Row]:
    """The parts of a range, and the condition after `:` or `if`."""
    row = _without_brackets(row)
    cut = find(row, "COLON", "MID", "IF")
    pieces: list[Row] = []
    start = 0
    head = row if cut is None else row[:cut]
    for place, item in enumerate([*head, None]):
        if item is None or item.kind in ("COMMA", "AND", "FOR"):
            piece, start = head[start:place], place + 1
            continues = pieces and has(pieces[-1], "RELATION") and not has(piece, "RELATION")
            dotted = pieces and has(pieces[-1][:-1], "DOTS")
            if continues and not dotted and head[place - len(piece) - 1].kind == "COMMA":
                pieces[-1] += [head[place - len(piece) - 1], *piece]
            elif piece:
                pieces.append(piece)
    return pieces, [] if cut is None else row[cut + 1 :]


def read_spans(reader: Reader, head: Item, row: Row, body: Row) -> list[Span]:
    """One for each index, outermost first."""
    pieces, condition = _pieces(row)
    spans = {name: Span(name) for name in _indices(reader, head, pieces, body)}
    if not spans:
        raise error_at(head, r"it is not clear what the index is: write the range as in \sum_{t=1}^T")
    before, reader.scope = reader.scope, [*reader.scope, *spans]
    waiting: list[str] = []
    others: list[Row] = []
    upper = head.upper
    for piece in pieces:
        name, sign = piece[0], at(piece, 1)
        if lone(piece) and name.value in spans:
            waiting.append(name.value)
        elif name.value in spans and name.bare and sign.value in ("=", "in") and sign.kind == "RELATION":
            if head.kind == "BIG" and sign.value == "=" and not upper and not has(piece, "DOTS"):
                raise error_at(sign, "the upper end of this range is missing")
            ends = _ends(reader, piece[2:], sign, upper)
            if head.kind == "BIG" and ends[0] == UNWRITTEN:
                raise ambiguous(name, piece[-1], f"{name.value} >= 0", f"{name.value} >= 1")
            for each in (*waiting, name.value):
                if spans[each].low != UNWRITTEN:
                    raise error_at(name, f"{each} has two ranges")
                spans[each].low, spans[each].high, spans[each].counted = ends
            waiting, upper = [], upper if sign.value == "in" else None
        else:
            others += [[name.like("NAME", each), *piece[1:]] for each in waiting if name.value in spans] + [piece]
            waiting = []
    links = [x for piece in others for x in reader.conjuncts(piece, head)]
    filters = reader.conjuncts(condition, head) if condition else []
    if upper:
        for span in spans.values():
            if span.high != UNWRITTEN:
                raise error_at(head, f"{span.index} has two upper ends")
            span.high, span.counted = _end(reader, upper, head), True
    _take_bounds(reader, list(spans.values()), links, filters)
    reader.scope = before
    return list(spans.values())


def _indices(reader: Reader, head: Item, pieces: Sequence[Row], body: Row) -> list[str]:
    """In `i != j` the second is an index too, unless it has a meaning outside."""
    used = free_names(body)
    if not pieces:
        letters = {x.value for item in names_in(body) for x in names_in(*item.lower)} & used - {*reader.scope}
        return sorted(letters) if len(letters) == 1 else []
    found: list[str] = []
    for piece in pieces:
        sides = split(piece, "RELATION")
        names = [name.value if (name := lone(side)) and name.bare else "" for side in sides]
        if len(sides) == 1 or at(piece, 1).value in ("=", "in"):
            found += names[:1]
            continue
        new = [x for x in (names[1:-1] if len(sides) > 2 else names) if x and x not in (*reader.scope, *found)]
        if len(sides) == 2 and not (found or names[0]) and free_names(sides[0]) & used - {*reader.scope}:
            return []  # as in 2k <= n, whose index is not n
        if len(sides) == 2 and (len(new) == 2 or (found and new)):
            outside = _outside(reader, head)
            sure = [x for x in new if x not in outside and x in notation.INDEX_LETTERS and x in used]
            new = sure if found or sure else new[:1]
            new = new[:1] if len(new) == 2 and not subscripted_by(body, new[1:]) else new
        found += new
    return [name for name in dict.fromkeys(found) if name and name not in ("e", "pi")]


def _outside(reader: Reader, head: Item) -> set[str]:
    """The names that are declared, or occur where no sum whose range has them is in force."""
    found = set(reader.vocabulary.integers)

    def visit(row: Row, hidden: frozenset[str]) -> None:
        inner = hidden
        for item in row:
            inner = hidden if item.kind == "RELATION" else inner
            inner |= {x.value for x in names_in(*item.lower)} if item.kind in ("BIG", "FOR") else set()
            found.update({item.value} - inner)
            for each in (*item.rows, *item.lower, item.upper or []):
                visit(each, inner)

    if head.kind != "FOR":
        visit(reader.text, frozenset())
    return found


def _end(reader: Reader, row: Row, near: Item) -> Expression:
    row = _without_brackets(row)
    if [item.value for item in row if item.value != "+"] == ["∞"]:
        return INFINITY
    end = reader.expression(row, near)
    reader.notes.whole |= {*summed_names(end), *_counts_in(end)} - {*reader.scope}
    return end


def _counts_in(end: Expression) -> set[str]:
    """The T of T/2 and the n of 2^n. What is rounded may be any number."""
    if isinstance(end, Apply) and end.operator not in ("floor", "ceil"):
        return set().union(*map(_counts_in, end.arguments))
    return {end.name} & notation.COUNT_LETTERS if isinstance(end, Variable) else set()


def _ends(reader: Reader, row: Row, sign: Item, upper: Row | None) -> tuple[Expression, Expression, bool]:
    """What follows `t =` or `t in`."""
    if counted := counted_set(reader, row, sign):
        return *counted, True
    if sign.value == "=":
        low = _end(reader, row, sign)
        high = _end(reader, upper, sign) if upper else low
        if variables_of(low) and not variables_of(high):
            check_counts_up(reader, low, high, sign)
        return low, high, True
    space = row[0] if len(row) == 1 else sign
    if space.opens("[") and space.style == "]" and space.bare and len(ends := split(space.rows[0], "COMMA")) == 2:
        return reader.expression(ends[0], sign), _end(reader, ends[1], sign), False
    if space.value == "N" and space.bare:
        return UNWRITTEN, UNWRITTEN, True
    raise error_at(sign, r"an index runs over a range of integers, such as [T], 1..T or \{1, \dots, T\}")


def counted_set(reader: Reader, row: Row, near: Item) -> tuple[Expression, Expression] | None:
    """The ends of [T], 1..T, Python's range(1, T + 1), or 1, 2, ..., T with or without braces."""
    if len(row) == 2 and row[0].value == "range" and row[1].opens("(") and row[1].bare:
        *starts, stop = (_end(reader, piece, near) for piece in split(row[1].rows[0], "COMMA"))
        if len(starts) < 2:
            return starts[0] if starts else ZERO, shifted(stop, -1)
    bracket = lone(row, "GROUP")
    if bracket and bracket.bare and bracket.opens("[", "{", r"\{"):
        row = [item.like("DOTS", "..") if item.kind == "COLON" else item for item in bracket.rows[0]]
        if bracket.opens("[") and not has(row, "COMMA", "DOTS"):
            return ONE, _end(reader, row, near)
    if (dots := find(row, "DOTS")) is None:
        return None
    firsts = [_end(reader, piece, near) for piece in split(row[:dots], "COMMA") if piece]
    lasts = [piece for piece in split(row[dots + 1 :], "COMMA") if piece]
    if not firsts or INFINITY in firsts or len(lasts) > 1 or any(difference(b, a) != 1 for a, b in pairwise(firsts)):
        raise error_at(row[dots], r"an index counts up by ones, as in 1, \dots, T")
    last = _end(reader, lasts[0], near) if lasts else INFINITY
    if row[dots].typed != "..":  # which is the strict grammar's, and may be empty
        check_counts_up(reader, firsts[0], last, row[dots])
    return firsts[0], last


def check_counts_up(reader: Reader, first: Expression, last: Expression, near: Item) -> None:
    """Whoever writes T, ..., 1 counts down, and means no empty range."""
    slopes = affine(apply("sub", last, first))
    constant = slopes.pop(ONE, 0)
    falls = all(slope < 0 and isinstance(x, Variable) and x.name not in reader.scope for x, slope in slopes.items())
    if falls and constant + _FEW * sum(slopes.values()) < 0:
        raise error_at(near, f"this seems to count down: write it from {to_text(last):.40} up to {to_text(first):.40}")


def _take_bounds(reader: Reader, spans: list[Span], links: list[Expression], filters: list[Expression]) -> None:
    """Each link is an end of the last index that it has, or else restricts it."""
    order = [span.index for span in spans]
    for link in (*links, *filters):
        span = spans[max((order.index(x) for x in variables_of(link) if x in order), default=len(spans) - 1)]
        if not (isinstance(link, Relation) and _take_bound(reader, span, link)):
            span.where.append(link)
            if isinstance(link, Relation) and Variable(span.index) in (link.left, link.right):
                letters = {x for x in variables_of(link) if x.split("_")[0] in notation.INDEX_LETTERS}
                reader.notes.whole |= letters.difference(reader.scope)
    for outer, inner in reversed(list(pairwise(spans))):
        if outer.index in variables_of(inner.low) and outer.high == UNWRITTEN:
            outer.high = inner.high
    for span in spans:
        follows_another = reader.vocabulary.indices & {*variables_of(span.low)}
        if span.low == UNWRITTEN and span.high != UNWRITTEN:
            span.low = ONE
            reader.notes.use(f"{span.index} starts at 1.")
        elif span.high == UNWRITTEN != span.low and not follows_another:
            span.high = INFINITY


def _take_bound(reader: Reader, span: Span, link: Relation) -> bool:
    index = Variable(span.index)
    link = link if link.left == index else flipped(link)
    side = {"<": "high", ">": "low"}.get(link.sign[0])
    if link.left != index or not side or getattr(span, side) != UNWRITTEN or span.index in variables_of(link.right):
        return False
    reader.notes.whole |= set(summed_names(link.right)) & _COUNTS - {*reader.scope}
    integers = {*reader.notes.whole, *reader.vocabulary.integers, *reader.scope}
    strict, integral = len(link.sign) == 1, always_integer(link.right, integers)
    setattr(span, side, shifted(link.right, -1 if side == "high" else 1) if strict and integral else link.right)
    return integral or not strict


def is_counted(reader: Reader, span: Span, body: Row) -> bool:
    """Is the index an integer, unlike the x of a maximum over 0 <= x <= 1?"""
    sized = bool(set(variables_of(span.high)) & (reader.vocabulary.integers | {"T", "N", "K", "n"}))
    return span.counted or subscripted_by(body, [span.index]) or (sized and span.index in notation.INDEX_LETTERS)


def bind(reader: Reader, operator: str, spans: Sequence[Span], body: Row, head: Item) -> Expression:
    for span in spans:
        if operator in ("max", "min") and not is_counted(reader, span, body):
            advice = f"state the bound for every {span.index}, or put in the best {span.index}"
            raise error_at(head, f"a maximum or minimum over real numbers is not supported: {advice}")
        if operator not in ("sum", "all") and span.high == INFINITY:
            raise error_at(head, "only a sum can have infinitely many terms: give an upper end")
    before, reader.scope = reader.scope, [*reader.scope, *(span.index for span in spans)]
    reader.notes.summed |= {span.index for span in spans}
    term = reader.proposition(body, head) if operator == "all" else reader.expression(body, head)
    reader.scope = before
    for span in reversed(spans):
        term = span.over(operator, term)
    return term


def free_names(row: Row) -> set[str]:
    """The names that no sum in the row may bind."""
    found: set[str] = set()
    hidden: set[str] = set()
    for index, item in enumerate(row):
        if (item.kind == "SIGN" and at(row, index - 1).kind not in ("TIMES", "BIG")) or item.kind == "RELATION":
            hidden = set()
        if item.kind == "BIG":
            inside = at(row, index + 1).rows if not item.lower else []
            hidden |= candidates(*item.lower, *(x[find(x, "FOR") or 0 :] for x in inside))
        found |= ({item.value} if item.kind == "NAME" else set()).union(*map(free_names, below(item))) - hidden
    return found


def subscripted_by(row: Row, names: Collection[str]) -> bool:
    return any(x.value in names for item in names_in(row) for x in names_in(*item.lower))


def _without_brackets(row: Row) -> Row:
    while (group := lone(row, "GROUP")) and group.opens("{", "(") and group.bare:
        row = group.rows[0]
    return row
