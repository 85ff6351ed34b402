"""Signs and ranges that authors leave unsaid. A link that needs one is only conditional."""

from collections.abc import Collection, Iterator, Sequence

from verify.checker.deductions.keys import key
from verify.manuscript.links.bindings import Known
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.terms import (
    EVENT,
    SIZES,
    UNCLEAR,
    Context,
    is_indefinite,
    is_index_letter,
    is_parameter,
    is_past,
    is_size,
    name_of,
    needs,
    occurrences,
    quantities,
    unknowns,
)
from verify.manuscript.links.vectors import COORDINATE, Head, is_vector
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Sign, Variable
from verify.maths.walking import children, parts, variables_of
from verify.support.terms import throughout
from verify.syntax.arithmetic import whole

_AT_MOST_ONE: dict[str, Sign] = {"delta": "<", "gamma": "<", "p": "<="}
_ALSO_REAL = ("s", "m", "h", "tau")
"""These letters count only where they stand in an index or at the end of a sum."""
_BOUNDED = ("r", "R", "ell")
"""Rewards and losses that are summed are mostly at most 1."""


def guesses(
    goal: Relation,
    known: Collection[Known],
    givens: Sequence[Given],
    vectors: Collection[Head],
    ranges: Sequence[Expression],
) -> list[Expression]:
    """The boldest first."""
    definitions = [x for x in givens if x.defines]
    terms = [goal, *(given.term for given in givens)]
    defined = {_family(children(x.term)[0]) for x in definitions}
    stated = [
        x.term for x in (given.fact for given in givens) if x and x.kind == "range" and isinstance(x.term, Relation)
    ]
    below = {_family(x.left): x for x in stated if x.sign[0] == ">" and isinstance(x.right, Number)}
    above = {_family(x.left): x.right for x in stated if x.sign[0] == "<"}
    positive = {
        _family(x)
        for term in (*terms, unfolded(goal, definitions))
        for need, _ in needs(term)
        if need.sign != ">=" and not _is_mixed(need.left)
        for x, _ in unknowns(need.left)
    }
    numbers = {x for term in terms for x in _in_arithmetic(term)}
    signed = {_family(x) for x in numbers}
    either = {_family(x) for x in _of_either_sign(goal)}
    ends = {x for term in terms for part, _ in occurrences(term) if isinstance(part, Binder) for x in parts(*part.ends)}
    indices = (x for term in terms for part in parts(term) if isinstance(part, Entry) for x in parts(*part.indices))
    counted = {*ends, *indices}
    bold, plain = list[Expression](), list[Expression]()
    for part, context in known:
        name, family = name_of(part), _family(part)
        if not _has_sign(part, context, vectors) or family in defined or above.get(family) == ZERO:
            continue
        if (
            isinstance(part, Variable)
            and (name in SIZES or is_index_letter(name))
            and (name not in _ALSO_REAL or part in counted)
            and name != "a"
            and above.get(family) != ONE
        ):
            if part in numbers or part in ends:
                least = below[family].right.value if family in below else 0  # type: ignore[union-attr]
                bold += [Relation(part, ">=", whole(2))] * (
                    least < 2 and (name in SIZES or (name == "t" and part in numbers))
                )
                plain += [Relation(part, ">=", ONE)] * (least < 1)
        elif family in signed - either:
            if part in ends and isinstance(part, Variable):
                plain.append(Relation(part, ">=", ONE))
            elif name in _AT_MOST_ONE and family not in above and _is_at_most_one(part, terms):
                bold.append(throughout(Relation(part, _AT_MOST_ONE[name], ONE), context))
            if name.removesuffix("_up") in _BOUNDED and family not in above and context:
                bold.append(throughout(Relation(part, "<=", ONE), context))
            strict = family in positive or is_parameter(part) or (goal.sign in "<>" and ZERO not in children(goal))
            if family not in below or (
                family in positive and below[family] == Relation(below[family].left, ">=", ZERO)
            ):
                (plain if is_parameter(part) else bold).append(
                    throughout(Relation(part, ">" if strict else ">=", ZERO), context)
                )
    wanted = (each for term in {goal: 0, unfolded(goal, definitions): 0} for each in needs(term))
    domain = [
        throughout(_signed(need), around)
        for need, around in wanted
        if not _is_monomial(need.left, defined - below.keys(), vectors)
        and not (defined & {_family(x) for x, _ in unknowns(need.left)} and need.sign == ">=")
    ]
    spans = [Relation(x.ends[1], ">=", x.ends[0]) for x in quantities(goal) if isinstance(x, Binder) and x.ends[1:]]
    spans = [x for x in spans if variables_of(x) and not (x.right == ONE and isinstance(x.left, Variable))]
    usual = [x for x in ranges if children(x)[1] in ends]
    usual += [Relation(children(x)[0], ">=", ONE) for x in usual]
    usual += [x for x in ranges if key(x) == key(goal)]
    usual += _in_range(known)
    keys = {key(given.term) for given in givens}
    return [
        term for name, term in {key(x): x for x in (*domain, *bold, *spans, *usual, *plain)}.items() if name not in keys
    ]


def _in_range(known: Collection[Known]) -> Iterator[Expression]:
    """That the k of w[k] is one of the i that a sum of w[i] runs over."""
    entries = [(x, context) for x, context in known if isinstance(x, Entry)]
    ends = {
        (_family(entry), place): binder.ends
        for entry, context in entries
        for place, index in enumerate(entry.indices)
        for binder in context
        if index == Variable(binder.index)
        and binder.ends[1:]
        and not any(isinstance(x, Number) for x in parts(binder.ends[1]))
    }
    for entry, context in entries:
        for place, index in enumerate(entry.indices):
            span = ends.get((_family(entry), place))
            is_free = isinstance(index, Variable) and index.name not in {*SIZES, *"ts", *(x.index for x in context)}
            if span and (is_free or isinstance(index, Entry)):
                yield throughout(Relation(index, ">=", span[0]), context)
                yield throughout(Relation(index, "<=", span[1]), context)


def _of_either_sign(goal: Relation) -> Iterator[Expression]:
    """Nobody writes |x|, max(x, 0) or x^- of what is never negative."""
    for part, _ in occurrences(goal):
        match part:
            case Apply("abs", (inner,)) | Apply("max", (Apply("neg", (inner,)) | inner, Number(0))):
                yield inner
            case Variable(name) | Entry(name) if name.endswith("_minus"):
                yield Entry(name.removesuffix("_minus"), children(part))


def _family(term: Expression) -> object:
    return (term.name, len(children(term))) if isinstance(term, Variable | Entry) else name_of(term) or term


def _has_sign(part: Expression, context: Context, vectors: Collection[Head]) -> bool:
    """May one be guessed?"""
    if is_vector(part, vectors) or any(x.index == COORDINATE.name for x in context) or is_size(part):
        return False
    if is_indefinite(part):
        return False
    if isinstance(part, Apply) and part.operator == "E":
        return isinstance(part.arguments[0], Variable | Entry) and all(map(is_past, part.arguments[1:]))
    return bool(name_of(part)) and not name_of(part).startswith(("⟦matrix", "⟦‖", f"⟦{UNCLEAR}", EVENT))


def _in_arithmetic(term: Expression) -> Iterator[Expression]:
    """Its quantities, but not those that are only indices or arguments."""
    for each in quantities(term):
        yield each
        if isinstance(each, Binder):
            yield from _in_arithmetic(each.body)
        elif isinstance(each, Apply) and not name_of(each):
            yield from (x for child in children(each) for x in _in_arithmetic(child))


def _is_at_most_one(part: Expression, terms: Sequence[Expression]) -> bool:
    """As a probability, a confidence and a discount are."""
    if name_of(part) != "gamma":
        return isinstance(part, Variable) or name_of(part) == "p"
    pairs = (x.arguments for x in parts(*terms) if isinstance(x, Apply) and x.operator in ("pow", "sub"))
    return any(pair == (ONE, part) or (pair[0] == part and not isinstance(pair[1], Number)) for pair in pairs)


def _signed(need: Relation) -> Relation:
    """The root of a difference is not guessed to be 0, which would make many a false link true."""
    is_strict = need.sign == (">=" if _is_mixed(need.left) else "!=")
    return Relation(need.left, ">", ZERO) if is_strict else need


def _is_mixed(term: Expression) -> bool:
    """May it be negative, though all its quantities are positive?"""
    if isinstance(term, Number):
        return term.value < 0
    return isinstance(term, Apply | Binder) and (
        term.operator in ("sub", "neg", "log") or (term.operator != "call" and any(map(_is_mixed, children(term))))
    )


def _is_monomial(term: Expression, defined: Collection[object], vectors: Collection[Head]) -> bool:
    """Then the signs of its factors are guessed, and its own need not be."""
    if isinstance(term, Apply) and term.operator in ("mul", "div", "sqrt", "pow"):
        return all(_is_monomial(x, defined, vectors) for x in term.arguments[: 1 if term.operator == "pow" else None])
    return (not any(unknowns(term)) and not _is_mixed(term)) or (
        _has_sign(term, (), vectors) and _family(term) not in defined
    )
