"""Sums, maxima, integrals and limits: over a range, over a set, or over whatever meets a condition."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress
from copy import copy

from msgspec.structs import replace

from verify.claims.errors import BadInput
from verify.manuscript.links.dependence import with_own_coordinates
from verify.manuscript.links.rows import raised_row, unwrapped
from verify.manuscript.links.terms import ENDS, INFINITY, is_index_letter, is_parameter, is_unknown, opaque, set_of
from verify.manuscript.links.transcribing import bound_name, full_name, size_of, transcribed
from verify.manuscript.links.usage import Usage
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Variable
from verify.maths.walking import children, map_children, variables_of
from verify.syntax import binders, ranges
from verify.syntax.arithmetic import shifted
from verify.syntax.expressions import TermReader
from verify.syntax.items import Item, Row, at, error_at, find, has, lone, names_in, spelling, split
from verify.syntax.notation import FUNCTION_LETTERS
from verify.syntax.reader import Step

_COUNTED = ("sum", "prod", "max", "min", "argmax", "argmin")


class LenientReader(TermReader):
    usage: Usage

    @abstractmethod
    def event(self, row: Row) -> Expression:
        """A proposition, which may be opaque."""


def folded(reader: LenientReader, row: Row, index: int) -> Step:
    head = row[index]
    if head.value == "integral":
        return _integral(reader, row, index)
    if not head.lower or head.value in ("some", "every") or head.marks:
        raise error_at(head, "this has no range")
    reader.text, end = row, binders.term_end(row, index)
    around = binders_of(reader, head, head.lower[0], row[index + 1 : end])
    end = binders.reach(
        reader, row, index, end, {x.index.partition("_")[0] for x in around} | {x.index for x in around}
    )
    body = row[index + 1 : end]
    value = bound(reader, around, lambda: reader.expression(body, head))
    return binders.ended(reader, row, index, end, value), end


def bound(reader: LenientReader, around: list[Binder], body: Callable[[], Expression]) -> Expression:
    outer, reader.scope = reader.scope, [*reader.scope, *(x.index for x in around)]
    try:
        term = body()
    finally:
        reader.scope = outer
    for each in reversed(around):
        term = with_own_coordinates(Binder(each.operator, each.index, each.ends, term, each.where))
    return term


def binders_of(reader: LenientReader, head: Item, script: Row, body: Row) -> list[Binder]:
    """One for each index, outermost first, and as yet without a body."""
    script, outer = unwrapped(script, "{"), reader.scope
    for read in (_in_range, _over_set) if script and head.value in _COUNTED else ():
        with suppress(BadInput):
            if found := read(reader, head, script, body):
                return list(map(_up_to_a_size, found)) if head.upper else found
        reader.scope = outer
    return _over_anything(reader, head, script)


def _up_to_a_size(binder: Binder) -> Binder:
    """The numbers up to |S| are not the members of S, which a bare size at the end stands for."""
    ends = (*binder.ends[:-1], Apply("abs", binder.ends[-1:])) if set_of(binder) else binder.ends
    return Binder(binder.operator, binder.index, ends, binder.body, binder.where)


def _in_range(reader: LenientReader, head: Item, script: Row, body: Row) -> list[Binder]:
    spans = ranges.read_spans(reader, head, script, body)
    for span in spans:
        is_counted = head.value in ("sum", "prod") or ranges.is_counted(reader, span, body)
        is_endless = span.high == ranges.INFINITY and (head.value != "sum" or span.where or has(script, "COLON"))
        if ranges.UNWRITTEN in (span.low, span.high) or is_endless or not is_counted:
            return []
    found = [span.over(head.value, ZERO) for span in spans] if all(x.bare for x in _named(script)) else []
    return [replace(x, ends=as_defined(reader, x.ends, script)) for x in found]


def as_defined(reader: LenientReader, ends: tuple[Expression, ...], row: Row) -> tuple[Expression, ...]:
    """The ends of a range over [n], where the document starts that set at 0."""
    step = reader.usage.conventions.last_from_zero
    brackets = [x for x in row if x.opens("[") and x.bare and not has(x.rows[0], "COMMA", "DOTS", "COLON")]
    if step is None or not brackets or len(ends) != 2:
        return ends
    sizes = [reader.expression(x.rows[0], x) for x in brackets]
    return ZERO if ends[0] == ONE else ends[0], shifted(ends[1], step) if ends[1] in sizes else ends[1]


def _over_set(reader: LenientReader, head: Item, script: Row, _: Row) -> list[Binder]:
    """A finite set is numbered from 1, and a condition on its members is kept."""
    letter, *rest = script
    name, sign = bound_name(letter), at(rest, 0)
    if _named(script) != [letter] or not (is_index_letter(name) or head.value in ("sum", "prod")):
        return []
    before, *conditions = split(script, "COLON", "MID", "AND")
    if sign.value in ("=", "in"):
        before, *others = split(before, "COMMA") if not has(before, "DOTS") else [before]
        ends, conditions = _ends(reader, head, before), [*others, *conditions]
    elif head.upper or sign.kind not in ("", "RELATION", "COLON", "MID"):
        return []
    else:
        usual = reader.usage.usual_sum(letter.value)
        ends = _ends(reader, usual, usual.lower[0]) if usual else (ONE, opaque(f"the last {letter.value}"))
        conditions += [before] if sign.kind == "RELATION" else []
    return [_limited(reader, [Binder(head.value, name, ends, ZERO)], conditions)]


def _over_anything(reader: LenientReader, head: Item, script: Row) -> list[Binder]:
    around = [Binder(head.value, bound_name(x), (), ZERO) for x in _named(script)]
    if not around or head.upper:
        raise error_at(head, "it is not clear what the index is")
    plain = all(x.kind in ("NAME", "COMMA") for x in script)
    return [*around[:-1], _limited(reader, around, [] if plain else split(script, "COLON"))]


def _limited(reader: LenientReader, around: list[Binder], conditions: list[Row]) -> Binder:
    last, outer = around[-1], reader.scope
    reader.scope = [*outer, *(x.index for x in around)]
    try:
        where = tuple(reader.event(x) for x in conditions if x and not lone(x))
    finally:
        reader.scope = outer
    return Binder(last.operator, last.index, last.ends, ZERO, where)


def _named(script: Row) -> list[Item]:
    """What it binds: the x of `x in X` and of `a <= x <= b`, and both of `(s, a)`."""
    sides = split(split(script, "COLON", "MID", "AND", "ARROW", "OTHER")[0], "RELATION")
    is_between = len(sides) > 2 and not has(script, "COMMA")
    names = [lone(x) for x in split(unwrapped(sides[is_between], "("), "COMMA")]
    return [x for x in names if x] if all(x and x.upper is None for x in names) else []


def _ends(reader: LenientReader, head: Item, script: Row) -> tuple[Expression, ...]:
    if len(script) < 3 or (script[2].value in ("N", "Z", "R") and script[2].kind == "SET"):
        raise error_at(head, "this range cannot be read")
    if head.upper:
        return reader.expression(script[2:], head), reader.expression(raised_row(head), head)
    ends = as_defined(reader, ranges.counted_set(reader, script[2:], head) or (), script)
    ends = ends or (ONE, size_of(script[2:], reader.scope))
    if ranges.INFINITY in ends or (script[1].value == "=" and not has(script, "DOTS")):
        raise error_at(head, "this range has no end")
    return ends


def _end(reader: LenientReader, script: Row, near: Item) -> Expression:
    if infinite := {"∞": INFINITY, "+∞": INFINITY, "-∞": Apply("neg", (INFINITY,))}.get(spelling(script)):
        return infinite
    return reader.expression(script, near)


def _integral(reader: LenientReader, row: Row, index: int) -> Step:
    """It reaches to its dx. A set that it runs over and a measure are kept as text."""
    head, rest = row[index], row[index + 1 :]
    if at(rest, 0).kind == "FRAC" and len(top := rest[0].rows[0]) == 2 and top[0].value == "d" and rest[0].bare:
        reciprocal = copy(rest[0])
        reciprocal.rows = [[top[0].like("NUMBER", "1")], rest[0].rows[1]]
        return _integral(reader, [*row[: index + 1], reciprocal, *top], index)[0], index + 2
    marks = (n for n, x in enumerate(rest) if x.value == "d" and x.bare and at(rest, n + 1).kind == "NAME")
    place = next(marks, 0)
    if not place or ((inner := find(rest[:place], "BIG")) is not None and rest[inner].value == "integral"):
        raise error_at(head, "it is not clear how far this reaches")
    end = place + 2 + at(rest, place + 2).opens("(")
    measure = rest[place + 1 : end]
    variable = list(names_in(measure[-1].rows[0]))[:1] if len(measure) > 1 else measure
    if not variable or (variable[0].lower and variable[0].value[0].isupper()):  # the dW_t of a stochastic integral
        raise error_at(head, "it is not clear what the variable is")
    hides_variable = len(measure) == 1 and _is_a_measure(measure[0], head, rest[:place])
    name = "point_any" if hides_variable else bound_name(variable[0])
    has_measure = hides_variable or len(measure) > 1
    limits = [transcribed([head], reader.scope), *[transcribed(measure, [*reader.scope, name])] * has_measure]
    if head.lower and head.upper:
        ends = opaque(ENDS, _end(reader, head.lower[0], head), _end(reader, raised_row(head), head))
        if name in variables_of(ends) or (has_measure and INFINITY not in children(ends)[2:]):
            raise error_at(head, "it is not clear what this runs over")
        limits = limits if has_measure else [ends]
    around = Binder("integral", name, (), ZERO, tuple(Relation(x, ">", ZERO) for x in limits))
    others = (full_name(x) for x in names_in(rest[:place]) if hides_variable and not is_parameter(Variable(x.value)))
    functions = {*FUNCTION_LETTERS, *"gpq", *others} - {name, *reader.scope}
    return bound(reader, [around], lambda: _at(reader.expression(rest[:place], head), name, functions)), index + 1 + end


def _is_a_measure(name: Item, head: Item, integrand: Row) -> bool:
    """As the P of `f dP` and the μ of `f dμ` are, unlike the μ of `f(μ) dμ`."""
    if name.value[0].isupper() and not head.upper:
        return True
    is_shown = any(bound_name(x) == bound_name(name) for x in names_in(integrand))
    return not is_shown and name.value not in (*"rstuvwxyz", "tau", "theta", "omega", "xi")


def _at(integrand: Expression, name: str, functions: Collection[str]) -> Expression:
    """With its variable written, which a function or a density often goes without."""
    if isinstance(integrand, Variable) and integrand.name in functions:
        return Apply("call", (integrand, Variable(name)))
    is_closed = is_unknown(integrand) or isinstance(integrand, Binder)
    return integrand if is_closed else map_children(lambda x: _at(x, name, functions), integrand)
