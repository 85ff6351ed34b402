"""A regret bound and its hypotheses as a paper prints them, with sums over arms, rounds or coordinates."""

from collections.abc import Collection
from fractions import Fraction

from verify.claims.errors import BadInput
from verify.maths.asymptotics import check_orders
from verify.maths.operators import OPERATORS
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import check_size, depth_limit, head_of, map_children, parts, variables_of
from verify.syntax.binders import term_end
from verify.syntax.expressions import TermReader
from verify.syntax.items import Item, Row, Source, at, error_at, has, lone, names_in, rows_in, spelling
from verify.syntax.names import survey
from verify.syntax.parser import one_expression, parse_clauses, parse_expression
from verify.syntax.ranges import UNWRITTEN
from verify.syntax.tree import parse
from verify.syntax.usage import places, walk
from verify.syntax.vocabulary import Vocabulary

Names = Collection[str]

_ROUNDS, _COORDINATES = (ONE, Variable("T")), (ONE, Variable("d"))
_OPERATORS = {"if", "O", "Otilde", *(name for name, row in OPERATORS.items() if row.scalar)}
_SETS_OF_ARMS = ("A", "A_cal", "K_cal")


def read_bound(text: str, numbers: Names, families: Names, functions: Names) -> Expression:
    """Only these names may occur. A sum with no range runs over the arms."""
    try:
        return parse_expression(text, numbers)
    except BadInput:
        if _is_about_numbers(text, functions):
            raise
    with depth_limit():
        reader, row = _start(text, numbers, families, functions)
        term = _resolved(one_expression(reader, row))
    check_orders([term], 1)
    _check_names(term, numbers, families, functions)
    return term


def read_hypotheses(text: str, numbers: Names, families: Names, functions: Names) -> list[tuple[Expression, bool]]:
    """Each proposition, and whether it was typed as `name = expression`, in which case the name may be new."""
    if _is_about_numbers(text, functions):
        clauses = parse_clauses(text, standing=numbers, declared=numbers)
        found: list[tuple[Expression, bool]] = [(each, each in clauses.definitions) for each in clauses.relations]
    else:
        with depth_limit():
            reader, row = _start(text, numbers, families, functions, is_given=True)
            found = []
            for link in reader.links(row, row[0]):
                if link.premise:
                    raise error_at(link.item, "give each hypothesis as a relation of its own")
                term = link.term
                for index in sorted(link.general):
                    term = Binder("all", index, (UNWRITTEN, UNWRITTEN), term)
                found.append((_resolved(term), link.defines and not link.general))
    new: list[str] = []
    for term, defines in found:
        name, indices, arguments = head_of(term.left) if defines and isinstance(term, Relation) else ("", (), ())
        if isinstance(term, Relation) and name and name not in families:
            _check_names(term.right, [*numbers, *new, *variables_of(*indices, *arguments)], families, functions)
            new.append(name)
        else:
            _check_names(term, [*numbers, *new], families, functions)
    return found


def _is_about_numbers(text: str, functions: Names) -> bool:
    """Has it no sum, no O, no function of its own and nothing with a subscript?"""
    with depth_limit():
        row = parse(Source(text))
    called = any(
        at(each, index + 1).opens("(") and (x.value in functions or at(each, index + 2).value == "=")
        for each, index, x in places([row])
    )
    return not called and not any(
        item.kind in ("BIG", "FOR")
        or item.lower
        or item.opens("‖")
        or item.value.partition("_")[0] in ("O", "Otilde")
        or (item.kind == "NAME" and at(each, index + 1).opens("["))
        for each, index, item in walk(row)
    )


def _start(
    text: str, numbers: Names, families: Names, functions: Names, *, is_given: bool = False
) -> tuple[TermReader, Row]:
    row = parse(Source(text), {name for name in (*numbers, *functions) if "_" not in name} | {"g_norm"})
    for each in list(rows_in(row)):
        for index, item in enumerate(each):
            if item.value == "g" and item.lower and spelling(item.lower[0]).startswith("1:T,"):
                item.value, item.lower = "g_history", [item.lower[0][4:]]
            elif item.kind == "BIG" or item.typed.startswith("Σ"):
                _name_the_index(item, each[index + 1 : term_end(each, index)])
            elif item.value in families and item.value in numbers and _may_multiply(item, at(each, index + 1), numbers):
                raise error_at(item, f"this may be a product or one of the {item.value}_i: write * or a subscript")
    called = {x.value for each, index, x in places([row]) if at(each, index + 1).opens("(")}
    vocabulary = Vocabulary(
        names={*numbers}, families={*families, "g_history"}, functions={*functions} & called, integers={"T", "K", "d"}
    )
    survey([parse(Source("0")), row] if is_given else [row], vocabulary, {*numbers, *families})
    reader = TermReader(vocabulary)
    reader.text = row
    return reader, row


def _name_the_index(head: Item, body: Row) -> None:
    """For a sum over the set of arms, over `Delta_i > 0`, or with nothing under it."""
    script = head.lower[0] if head.lower else []
    if at(script, 1).value == "in" and at(script, 2).value in _SETS_OF_ARMS:
        del script[1:3]
    letters = {x.value: x for name in names_in(body) for x in names_in(*name.lower)}
    if len(letters) == 1 and not any(x.kind == "NAME" and x.value in letters for x in script) and not head.upper:
        [letter] = letters
        if script or not any(has(inside, "FOR", "RELATION") for inside in at(body, 0).rows):
            head.lower = [[head.like("NAME", letter), *([head.like("COLON", ":"), *script] if script else [])]]


def _may_multiply(name: Item, after: Item, numbers: Names) -> bool:
    """As `Delta(K - 1)` may, and `Delta(a)` does not."""
    return name.bare and after.opens("(") and ((inner := lone(after.rows[0])) is None or inner.value in numbers)


def _resolved(term: Expression) -> Expression:
    """With the ranges that custom leaves out, and sums of squared gradients in terms of `g_norm`."""
    if isinstance(term, Binder) and UNWRITTEN in (written := (*term.ends, UNWRITTEN)[:2]):
        usual = zip(written, _usual_range(term), strict=True)
        ends = tuple(end if end != UNWRITTEN else other for end, other in usual)
        term = Binder(term.operator, term.index, ends, term.body, term.where)
    term = map_children(_resolved, term)
    match term:
        case Apply("ind", (condition,)):
            return Apply("if", (condition, ONE, ZERO))
        case Apply("pnorm", (vector, Number(2))):
            return _resolved(Apply("norm", (vector,)))
        case Apply("norm", (Entry("g_history", (coordinate,)),)):
            return Entry("g_norm", (coordinate,))
        case Binder("sum", t, ends, Apply("pow", (base, Number(2))), ()) if ends == _ROUNDS:
            match base:
                case Entry("g", (Variable(s), i)) if s == t and t not in variables_of(i):
                    return _squared(Entry("g_norm", (i,)))
                case Apply("norm", (Entry("g", (Variable(s),)),)) if s == t:
                    return Binder("sum", "i", _COORDINATES, _squared(Entry("g_norm", (Variable("i"),))))
    return term


def _usual_range(binder: Binder) -> tuple[Expression, Expression]:
    """That of whatever the index is an index of."""
    index, ranges = Variable(binder.index), set()
    for entry in (x for x in parts(binder) if isinstance(x, Entry) and index in x.indices):
        is_round = entry.name == "g" and entry.indices[0] == index
        is_gradient = entry.name in ("g", "g_norm", "g_history")
        ranges.add(_ROUNDS if is_round else _COORDINATES if is_gradient else (ONE, Variable("K")))
    if not ranges and any(name.endswith("_star") for name in variables_of(*binder.where)):
        return ONE, Variable("K")
    if len(ranges) != 1:
        raise BadInput(rf"it is not clear what {binder.index} runs over: write the range as in \sum_{{i=1}}^K")
    return ranges.pop()


def _squared(term: Expression) -> Expression:
    return Apply("pow", (term, Number(Fraction(2))))


def _numbers_arms_otherwise(binder: Binder) -> bool:
    """From 0, or with the best arm last."""
    over_arms = {Entry(name, (Variable(binder.index),)) for name in ("Delta", "mu")} & {*parts(binder.body)}
    return bool(over_arms) and (binder.ends[0] == ZERO or binder.ends[1] == Apply("sub", (Variable("K"), ONE)))


def _check_names(term: Expression, numbers: Names, families: Names, functions: Names) -> None:
    check_size(term)
    for node in reversed(list(parts(term))):
        name = head_of(node)[0]
        if isinstance(node, Entry) and name in ("g", "g_history"):
            known = r"\sum_t g_{t,i}^2, \|g_{1:T,i}\|_2 and \sum_t \|g_t\|^2"
            raise BadInput(f"of the gradients, a bound may use only {known}")
        if isinstance(node, Entry) and (name not in families or len(node.indices) != 1):
            raise BadInput(f"{to_text(node):.80} has no value: the gaps are Delta_i, and the means mu_i")
        if isinstance(node, Binder) and (len(node.ends) != 2 or node.operator == "vector"):
            raise BadInput(f"in {to_text(node):.80}: a range needs both its ends")
        if isinstance(node, Binder) and _numbers_arms_otherwise(node):
            raise BadInput(f"in {to_text(node):.80}: the arms are numbered from 1, the best, to K")
        if isinstance(node, Apply) and not (name in functions or node.operator in _OPERATORS):
            raise BadInput(f"{name or node.operator} is not supported in a regret bound")
    indices = variables_of(*(index for x in parts(term) if isinstance(x, Entry) for index in x.indices))
    for name in (name for name in variables_of(term) if name not in (*numbers, *functions)):
        if name in indices:
            raise BadInput(f"nothing runs over {name}: add a sum or 'for all {name}', or use the least gap Delta")
        known = ", ".join(sorted(x for x in numbers if not x.endswith("_star") or x[0] in "im"))
        raise BadInput(f"unknown name {name}: the variables here are Delta_i, mu_i, {known}")
