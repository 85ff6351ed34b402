"""Terms as a manuscript writes them. They are those of the strict grammar, but for four liberties.

- What cannot be stated is a call of its own text, in which `#0`, `#1`, … stand for the arguments.
- Further arguments of `E` and `P` tell one measure from another, as a subscript or a condition does.
- A binder without ends runs over whatever meets its conditions. It may be an integral, a limit or an argmax.
- Nothing says which names are vectors, integers or random.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import cast

from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import (
    always_integer,
    children,
    head_of,
    map_children,
    parts,
    range_at,
    substitute,
    variables_of,
)
from verify.syntax.arithmetic import apply, shifted

Context = tuple[Binder, ...]
"""The sums and the like around a term, outermost first."""
NORMS = ("norm", "norm1", "maxnorm")
NORM_TOPIC = "‖"
UNCLEAR = "?"
"""It starts the text of a term that may be a call or a product."""
ORDER, SOFT_ORDER = "O(#0)", "Õ(#0)"
ENDS = "from #0 to #1"
"""The text of the ends of an integral."""
PART_OF = "the sizes of the subsets of #0"
EVENT = "event_"
"""It starts the name of an event, which is positive where the event happens."""
SIZES = frozenset("TKNMHdn")
_INDEX = re.compile(r"(?:[ijkstnmha]|tau)(?:_prime)*")
_CONTINUOUS = re.compile(r"(?:[xyzuvwfgp]|(?!tau|ell)[a-z]{2,})(?:_.*)?")
_INDEFINITE = re.compile(
    r"(?:O|o|Omega|Theta)(?:_cal|_tilde)*|⟦.*(?:\\mathcal\s*\{?\s*[Oo]\b|\\[cl]?dots|\\pm|(?<=[⟦+-])\\infty⟧|\b[OoÕ]\().*"
)
_OFTEN_RANDOM = ("tau", "epsilon")
_UNKNOWNS = ("call", "E", "P", "dot", "grad", "proj", "transpose", "ind", *NORMS)


def is_index_letter(name: str) -> bool:
    return bool(_INDEX.fullmatch(name))


def is_calligraphic(term: Expression) -> bool:
    """Then it may be a set or an operator."""
    return isinstance(term, Variable | Entry) and bool({"cal", "bb"} & {*term.name.split("_")})


@lru_cache(maxsize=20_000)
def is_parameter(term: Expression) -> bool:
    """By convention one number, neither random nor a vector."""
    if not isinstance(term, Variable | Entry) or is_calligraphic(term):
        return False
    stem = term.name.split("_")[0]
    greek = stem in ("eta", "gamma", "delta", "epsilon", "alpha", "beta", "lambda", "rho", "kappa", "sigma")
    return greek or (isinstance(term, Variable) and (stem in {*SIZES, *"BCDGLc"} or is_index_letter(term.name)))


def opaque(text: str, *arguments: Expression) -> Apply:
    return Apply("call", (Variable(f"⟦{text}⟧"), *arguments))


INFINITY = opaque("∞")


def text_of(term: Expression) -> str:
    """That of an opaque term. It is empty for any other."""
    match term:
        case Apply("call", (Variable(name), *_)) if name.startswith("⟦"):
            return name[1:-1]
    return ""


def as_products(term: Expression) -> Expression:
    """With each bracket that may be a call or a product taken for a product."""
    term = map_children(as_products, term)
    return Apply("mul", children(term)[1:]) if text_of(term).startswith(UNCLEAR) else term


def set_of(binder: Binder) -> Expression | None:
    """The set whose members it counts through."""
    size = binder.ends[-1] if binder.ends else ZERO
    members = text_of(size).removeprefix("size of ")
    return opaque(members, *children(size)[1:]) if members != text_of(size) else None


def range_of(binder: Binder, point: Expression) -> list[Expression]:
    """What must hold of a point for the binder to reach it. The ends of a set count its members, and bound none."""
    members = set_of(binder)
    return [apply("in", point, members), *range_at(binder, point)[2:]] if members else range_at(binder, point)


def renamed(binder: Binder, taken: Collection[str]) -> Binder:
    """With an index that is none of these."""
    index = binder.index
    while index in taken:
        index += "_prime"
    body, *where = (substitute(x, {binder.index: Variable(index)}) for x in (binder.body, *binder.where))
    return Binder(binder.operator, index, binder.ends, body, tuple(where))


def bare(binder: Binder) -> Binder:
    """Only its range."""
    return Binder(binder.operator, binder.index, binder.ends, ZERO, binder.where)


def is_size(term: Expression) -> bool:
    """Is it the number of members of a set, or an end or a dimension that is not written?"""
    return text_of(term).startswith(("size of ", "the "))


@lru_cache(maxsize=5_000)
def shown(term: Expression) -> str:
    holders = (x for x in parts(term) if isinstance(x, Binder) or getattr(x, "operator", "") in ("P", "ind"))
    tests = (x for holder in holders for x in (holder.where if isinstance(holder, Binder) else children(holder)[:1]))
    events = {id(x) for x in tests if isinstance(x, Relation) and name_of(x.left).startswith(("⟦", EVENT))}

    def filled(node: Expression) -> Expression:
        if text := text_of(node).removeprefix(UNCLEAR):
            arguments = [shown(each) for each in children(node)[1:]]
            holes = {f"#{i}": x if re.fullmatch(r"[\w\[\], ]+", x) else f"({x})" for i, x in enumerate(arguments)}
            return Variable(f"⟦{re.sub('#[0-9]+', lambda hole: holes.get(hole[0], hole[0]), text)}⟧")
        if isinstance(node, Relation) and (node.sign, node.right) == (">", ZERO) and id(node) in events:
            return filled(node.left)
        return map_children(filled, node)

    return to_text(filled(term))


def is_unknown(term: Expression) -> bool:
    """Is it one of the quantities that a link is about, and not arithmetic on them?"""
    return isinstance(term, Variable | Entry) or (isinstance(term, Apply) and term.operator in _UNKNOWNS)


def is_measured(term: Expression) -> bool:
    return isinstance(term, Apply) and term.operator in ("E", "P")


def is_variance(term: Expression) -> bool:
    """Without a subscript or a condition."""
    return text_of(term) in ("Var(#0)", "var(#0)", r"\mathbb{V}(#0)")


def is_past(tag: Expression) -> bool:
    """Does it make an expectation one given the rounds so far? In lower bounds, E_i is that of the i-th environment."""
    found = re.fullmatch(r"((?:\\math\w+)?\{?[FHG]\}?_)?\{?#0(?:-1)?\}?", text_of(tag))
    return bool(found and len(children(tag)) == 2 and (found[1] or name_of(children(tag)[1]) not in ("i", "j", "a")))


def is_rangeless(term: Expression) -> bool:
    return isinstance(term, Binder) and not term.ends


def inner_terms(term: Expression) -> tuple[Expression, ...]:
    """Its children, but for the name of a function or a set, and the tags of a measure."""
    match term:
        case Apply("call" | "grad" | "proj", (_, *arguments)):
            return tuple(arguments)
        case Apply("E" | "P", (body, *_)):
            return (body,)
    return children(term)


@lru_cache(maxsize=20_000)
def occurrences(term: Expression, context: Context = ()) -> tuple[tuple[Expression, Context], ...]:
    """Every part, with the binders whose indices it may use."""
    outside, inside = (term.ends, (term.body, *term.where)) if isinstance(term, Binder) else (inner_terms(term), ())
    found = [(term, context), *(each for x in outside for each in occurrences(x, context))]
    return *found, *(each for x in inside for each in occurrences(x, (*context, cast(Binder, term))))


@lru_cache(maxsize=20_000)
def unknowns(term: Expression) -> tuple[tuple[Expression, Context], ...]:
    return tuple(
        (part, context)
        for part, context in occurrences(term)
        if is_unknown(part) and not (isinstance(part, Variable) and any(x.index == part.name for x in context))
    )


@lru_cache(maxsize=20_000)
def name_of(term: Expression) -> str:
    """That of a variable, a family or a function."""
    return head_of(term.arguments[0] if isinstance(term, Apply) and term.operator in ("call", "grad") else term)[0]


def names_in(*terms: Expression) -> frozenset[str]:
    """Those of its quantities, without the letters that are only indices."""
    found = (part for term in terms for part, _ in unknowns(term))
    named = (x for x in found if not (isinstance(x, Variable) and is_index_letter(x.name) and x.name not in "nmh"))
    return frozenset(filter(None, map(name_of, named)))


@lru_cache(maxsize=20_000)
def is_index(term: Expression) -> bool:
    """May it be taken for an integer?"""
    match term:
        case Number():
            return always_integer(term)
        case Variable(name):
            return not _CONTINUOUS.fullmatch(name)
        case Entry(name, indices):
            return not _CONTINUOUS.fullmatch(name) and all(map(is_index, indices))
        case Apply("add" | "sub" | "mul", operands):
            return all(map(is_index, operands))
    return False


def index_letters(term: Expression) -> set[str]:
    """The free ones that stand in a subscript or an argument."""
    holders = (x for x in parts(term) if isinstance(x, Entry) or (isinstance(x, Apply) and x.operator == "call"))
    inside = {name for holder in holders for name in variables_of(*inner_terms(holder))}
    return {name for name in inside & {*variables_of(term)} if is_index_letter(name)}


def with_values(term: Expression, values: dict[str, Expression]) -> Expression:
    """With indices such as `t + 1 - 1` worked out."""

    def tidy(node: Expression) -> Expression:
        node = map_children(tidy, node)
        if isinstance(node, Entry) or text_of(node):
            return map_children(lambda x: shifted(x, 0) if is_index(x) and isinstance(x, Apply) else x, node)
        if isinstance(node, Binder):
            return Binder(node.operator, node.index, tuple(shifted(x, 0) for x in node.ends), node.body, node.where)
        return node

    return tidy(substitute(term, values)) if values else term


def needs(term: Expression, of_numbers: bool = False) -> Iterator[tuple[Relation, Context]]:
    """That its logarithms, roots and quotients are defined. Those of plain numbers count only if `of_numbers`."""
    for part, around in occurrences(term):
        match part:
            case Apply("log" | "log2", (operand,)):
                need = Relation(operand, ">", ZERO)
            case Apply("sqrt", (operand,)):
                need = Relation(operand, ">=", ZERO)
            case Apply("div", (_, operand)):
                need = Relation(operand, "!=", ZERO)
            case Apply("pow", (operand, exponent)) if not (
                isinstance(exponent, Number) and exponent.value in range(99)
            ):
                need = Relation(operand, ">=" if isinstance(exponent, Number) and exponent.value > 0 else ">", ZERO)
            case _:
                continue
        if (of_numbers or unknowns(operand)) and not any(map(is_rangeless, around)):
            yield need, around


def factors_of(term: Expression) -> list[Expression]:
    """A denominator counts as its reciprocal."""
    match term:
        case Apply("mul", factors):
            return [each for x in factors for each in factors_of(x)]
        case Apply("div", (top, bottom)) if top != ONE:
            return [*factors_of(top), apply("div", ONE, bottom)]
    return [term]


def quantities(term: Expression) -> Iterator[Expression]:
    """Its unknowns and sums, but not what they hold."""
    if is_unknown(term) or isinstance(term, Binder):
        yield term
    else:
        yield from (each for child in children(term) for each in quantities(child))


def random_parameters(*terms: Expression) -> set[str]:
    """Those that are often random, and those of an expectation or a probability that has nothing else in it."""
    found = {*_OFTEN_RANDOM}
    for mean in (x for term in terms for x, _ in occurrences(term) if is_measured(x)):
        inside = [x for x, _ in unknowns(children(mean)[0])]
        if all(isinstance(x, Variable) and is_parameter(x) and x.name not in _OFTEN_RANDOM for x in inside):
            found |= names_in(*inside)
    return found


def outside_expectations(term: Expression) -> list[Expression]:
    inner = () if is_variance(term) else children(term)
    return [] if is_measured(term) else [term, *(x for child in inner for x in outside_expectations(child))]


@lru_cache(maxsize=20_000)
def topics(term: Expression) -> frozenset[str]:
    """Its names, and a mark if it has a norm, since a bound on all distances names no point."""
    has_norm = any(isinstance(x, Apply) and x.operator in NORMS for x in parts(term))
    return names_in(term) | ({NORM_TOPIC} if has_norm else set())


def is_indefinite(term: Expression) -> bool:
    """Has it a part, such as O(log T), that may have another value wherever it is written?"""
    calls = (x for x, _ in occurrences(term) if isinstance(x, Apply | Entry))
    return any(_INDEFINITE.fullmatch(name_of(x)) for x in calls)
