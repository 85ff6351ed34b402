"""What joins relations: `and`, `or`, and ranges after `for`."""

from dataclasses import replace
from itertools import takewhile

from verify.maths.operators import OPERATORS
from verify.maths.terms import ONE, Binder, Expression, Relation, Variable
from verify.maths.walking import negate, variables_of
from verify.syntax import declarations, ranges
from verify.syntax.arithmetic import apply
from verify.syntax.chains import quantified_link, relations
from verify.syntax.entries import mentions, subscript_names
from verify.syntax.items import OPERANDS, Item, Row, at, error_at, find, has, lone, names_in, split
from verify.syntax.links import AT_POINTS, CALLED_PROPOSITIONS, Link, check_count, is_family_of_events, is_proposition
from verify.syntax.reader import Reader


def links(reader: Reader, row: Row, near: Item) -> list[Link]:
    found: list[Link] = []
    start = 0
    for end, item in enumerate([*row, near.like("AND", ";")]):
        if item.kind == "AND" and item.value == ";":
            found += _sentence(reader, row[start:end], near)
            check_count(len(found), item)
            start = end + 1
    return found


def _sentence(reader: Reader, row: Row, near: Item) -> list[Link]:
    if at(row, len(row) - 1).kind == "SURELY":
        row = row[: -1 - (at(row, len(row) - 2).kind in ("COMMA", "AND"))]
    if not row:
        raise error_at(near, "expected a relation such as <=, <, >=, > or ==")
    if (then := find(row, "THEN")) is not None:
        premises = _premises(reader, row[row[0].kind == "IF" : then], row[then + 1 :], row[then])
        return _supposing(reader, premises, _sentence(reader, row[then + 1 :], row[then]), row[then])
    cut = next((n for n, x in enumerate(row) if x.kind == "IF" and at(row, n - 1).kind in OPERANDS), None)
    if (quantified := _with_range(reader, row)) and not (cut and _has_own_range(row[cut + 1 :], row[:cut])):
        return _quantified(reader, *quantified)
    if cut is None:
        return _clauses(reader, row, near)
    premises = _premises(reader, row[cut + 1 :], row[:cut], row[cut])
    return _supposing(reader, premises, _one_chain(reader, row[:cut], row[cut]), row[cut])


def _has_own_range(premise: Row, conclusion: Row) -> bool:
    """Does the premise have a `for` of an index of its own, of which the conclusion does not speak?"""
    names = ranges.candidates(*(piece[: find(piece, "COLON")] for piece in split(premise, "FOR")[1:]))
    return ranges.subscripted_by(premise, names) and not names & ranges.free_names(conclusion)


def _premises(reader: Reader, row: Row, conclusion: Row, word: Item) -> list[Link]:
    if not (reader.claiming and not reader.scope and _has_own_range(row, conclusion)):
        return _clauses(reader, row, word)
    reader.claiming = False
    found = _sentence(reader, row, word)
    reader.claiming = True
    return found


def _supposing(reader: Reader, premises: list[Link], said: list[Link], word: Item) -> list[Link]:
    """The premises of a claim are conditions, unless they are about each of its entries in turn."""
    indices = [{name for x in each for name in subscript_names(x.term)} for each in (premises, said)]
    explains = word.typed.lower() in ("where", "with", "given")
    if reader.claiming and not reader.scope and (explains or not indices[0] & indices[1] & reader.vocabulary.indices):
        if any(item.value == ";" for item in reader.text):
            raise error_at(word, f"it is not clear how far this '{word.typed}' reaches: give its conditions apart")
        return [*said, *(replace(x, premise=True) for x in premises)]
    bounds = [x.term for x in premises if not (x.defines and any(mentions(x.term)))]
    restricts = any(variables_of(x) == (*indices[1],) for x in bounds)
    if explains and not reader.claiming and not restricts:
        return [*said, *premises]
    failures = [negate(x.term) for x in premises if isinstance(x.term, Relation)]
    of_all = word.kind == "FOR" or (word.typed.lower() == "whenever" and not indices[1] and not reader.scope)
    if of_all or len(failures) < len(premises) or not all(isinstance(x.term, Relation) for x in said):
        raise error_at(word, f"a condition cannot hold for all real numbers: {AT_POINTS}")
    return [replace(x, term=apply("or", *failures, x.term), defines=False) for x in said]


def _one_chain(reader: Reader, row: Row, word: Item) -> list[Link]:
    if has(row, "AND"):
        raise error_at(word, f"it is not clear which of the relations this '{word.typed}' is about: give them apart")
    return _clauses(reader, row, word)


def _with_range(reader: Reader, row: Row) -> tuple[Item, Row, Row] | None:
    """The word `for`, the range and the body. Without that word, a range may follow a comma or a wide space."""
    if row[0].kind == "FOR":
        cut = find(row, "COLON")
        if cut is None or not is_proposition(row[cut + 1 :]):
            first = next((n for n, x in enumerate(row) if _has_entry([x])), len(row) - 1)
            breaks = [
                n for n in range(2, first + 1) if row[n].kind == "COMMA" or row[n].value == "gap" or row[n].space == 2
            ]
            cut = breaks[-1] if breaks else first if _has_entry(row) else 0
        return (
            row[0],
            row[1 : cut - (row[cut - 1].kind == "COMMA")],
            row[cut + (row[cut].kind in ("COLON", "COMMA", "AND")) :],
        )
    if (cut := find(row, "FOR")) is not None:
        return row[cut], row[cut + 1 :], row[:cut]
    letters = {
        x.value for item in names_in(row) if item.value in reader.vocabulary.families for x in names_in(*item.lower)
    }
    last = max((n for n, x in enumerate(row) if _has_entry([x])), default=len(row))
    for cut in range(last + 1, len(row)):
        bracket = row[cut].opens("(") and row[cut].space and cut == len(row) - 1 and has(row[cut].rows[0], "RELATION")
        if bracket or row[cut].kind == "COMMA" or row[cut].value == "gap":
            rest = row[cut + (not bracket) :]
            running = ranges.candidates(rest) & letters & reader.vocabulary.indices - {*reader.scope}
            return (row[cut].like("FOR", "for"), rest, row[:cut]) if running else None
    return None


def _has_entry(row: Row) -> bool:
    return any(item.lower for item in names_in(row)) or has(row, "BIG")


def _quantified(reader: Reader, word: Item, span_row: Row, body: Row) -> list[Link]:
    if not span_row or not body or span_row[0].kind in ("AND", "COMMA"):
        raise error_at(word, "expected a relation and a range, as in 'a_t >= 0 for 1 <= t <= T'")
    if len({x.value for x in (word, *span_row) if x.kind == "FOR"}) > 1:
        raise error_at(word, r"put each range first, with a colon, as in '\forall t \le T: \exists i \le K: ...'")
    if word.value == "some":
        return [Link(_over_events(reader, word, span_row, body), word)]
    words = list(takewhile(lambda item: item.kind == "PROPERTY", span_row))
    span_row = span_row[len(words) :]
    head = span_row[: find(span_row, "IF", "COLON", "MID") or len(span_row)]
    names = ranges.candidates(head)
    indexed = ranges.subscripted_by(body, names) or (not reader.claiming and names & reader.notes.summed)
    if not indexed and not has(head, "DOTS") and not _is_bracketed_count(head):
        # These are variables of the whole statement.
        stated = [piece for piece in split(span_row, "AND", "IF") if is_proposition(piece)]
        if not stated and not all(lone(piece) for piece in split(span_row, "COMMA", "AND")):
            raise error_at(word, "expected names, or where they lie")
        premises = [x for piece in stated for x in _clauses(reader, piece, word)]
        for name in _described(head) if words else ():
            premises += declarations.described(reader, [name, *words], word)
        said = [replace(x, general=frozenset(names)) for x in _one_chain(reader, body, word)]
        return _supposing(reader, premises, said, word) if premises else said
    if any(x.value != "integer" for x in words):
        raise error_at(words[0], "give the index a range, as in 'for all t >= 1'")
    if _has_entry(head):
        raise error_at(word, "a range ends its condition: give what follows it apart, or put 'if' before it")
    spans = ranges.read_spans(reader, word, span_row, body)
    before, reader.scope = reader.scope, [*reader.scope, *(span.index for span in spans)]
    found = links(reader, body, word)
    reader.scope = before
    for span in reversed(spans):
        if not any(span.index in variables_of(link.term) for link in found):
            raise error_at(word, f"{span.index} has a range, but does not occur")
        if reader.claiming and not before and span.high == ranges.INFINITY and len(spans) == 1 and not span.where:
            reader.notes.whole.add(span.index)
            return [*found, Link(Relation(Variable(span.index), ">=", span.low), word, premise=True)]
        found = [quantified_link(link, span) for link in found]
    return found


def _described(head: Row) -> Row:
    """The names that `for all integers` is about: a list of them, or those of the first relation."""
    first, *others = split(head, "AND")
    pieces = split(first, "COMMA")
    count = next((n + 1 for n, piece in enumerate(pieces) if has(piece, "RELATION")), len(pieces))
    names = ranges.candidates(*pieces[:count], *filter(lone, others))
    return list({x.value: x for x in head if x.kind == "NAME" and x.value in names}.values())


def _over_events(reader: Reader, word: Item, span_row: Row, body: Row) -> Expression:
    """That a relation holds at some index, or at every one."""
    spans = ranges.read_spans(reader, word, span_row, body)
    if not all(ranges.is_counted(reader, span, body) and span.high != ranges.INFINITY for span in spans):
        raise error_at(word, f"{word.typed:.40} needs an index with a finite range: for a number, name the value")
    term = ranges.bind(reader, "all", spans, body, word)
    return term if word.value == "every" else Relation(_count(term, len(spans)), ">=", ONE)


def _count(term: Expression, depth: int) -> Expression:
    """At how many values of the first indices of `all(...)` the relation holds."""
    if not (depth and isinstance(term, Binder)):
        return apply("ind", term)
    return Binder("sum", term.index, term.ends, _count(term.body, depth - 1), term.where)


def _is_bracketed_count(row: Row) -> bool:
    return any(x.opens("[", "{", r"\{") and (has(x.rows[0], "DOTS") or not has(x.rows[0], "COMMA")) for x in row[2:3])


def _clauses(reader: Reader, row: Row, near: Item) -> list[Link]:
    if has(row, "ARROW") and not has(row, "COLON"):
        raise error_at(row[0], "limits are not supported: give a condition such as n >= 1")
    if (cut := find(row, "OR")) is not None:
        if has(row, "COMMA") or any(item.value == "gap" for item in row):
            raise error_at(row[cut], "it is not clear how far this 'or' reaches: add brackets")
        return [Link(apply("or", *(reader.proposition(piece, row[cut]) for piece in split(row, "OR"))), row[cut])]
    if (
        has(row, "IS", "ARROW") or (has(row, "PROPERTY") and not has(row, "RELATION") and not _is_call(row))
    ) and not all(_is_call(piece) or not has(piece, "IS", "ARROW", "PROPERTY") for piece in split(row, "AND")):
        return declarations.described(reader, row, near)
    found: list[Link] = []
    joints = [near.like("AND", "and"), *(item for item in row if item.kind == "AND")]
    for joint, piece in zip(joints, split(row, "AND"), strict=True):
        found += [replace(x, aside=x.aside or joint.value == "gap") for x in _clause(reader, piece, joint)]
        check_count(len(found), joint)
    return found


def _is_call(row: Row) -> bool:
    return len(row) == 2 and row[0].value in CALLED_PROPOSITIONS and row[1].opens("(") and row[1].bare


def _clause(reader: Reader, row: Row, near: Item) -> list[Link]:
    if lone(row, "GROUP") and is_proposition(row):
        return links(reader, row[0].rows[0], row[0])
    if len(row) == 2 and is_family_of_events(row):
        return [Link(_over_events(reader, row[0], row[0].lower[0], row[1:]), row[0])]
    if _is_call(row):
        return [Link(_call(reader, row[0], row[1].rows[0]), row[0])]
    if (cut := find(row, "PROPERTY")) and has(row[:cut], "RELATION"):
        return declarations.qualified(
            reader, _clause(reader, row[: cut - (row[cut - 1].kind == "COMMA")], near), row[cut:]
        )
    return relations(reader, row, near)


def _call(reader: Reader, head: Item, inside: Row) -> Expression:
    if head.value == "all":
        if (cut := find(inside, "FOR")) is None:
            raise error_at(head, "write all(... for t in 1..T)")
        spans = ranges.read_spans(reader, head.like("FOR", "for"), inside[cut + 1 :], inside[:cut])
        if not all(ranges.is_counted(reader, span, inside[:cut]) for span in spans):
            raise error_at(head, "all(...) runs over a range of integers, such as 1..T")
        return ranges.bind(reader, "all", spans, inside[:cut], head)
    arguments = reader.listed(inside, head)
    if len(arguments) != len(OPERATORS[head.value].takes):
        raise error_at(head, f"{head.value} does not take {len(arguments)} arguments")
    return apply(head.value, *arguments)
