"""Checks on a whole statement, for readings that are well formed and yet not what anyone would mean."""

from collections.abc import Collection, Mapping, Sequence

from verify.claims.errors import BadInput
from verify.maths.operators import PROPERTIES
from verify.maths.printing import to_text
from verify.maths.terms import ONE, Apply, Binder, Constant, Definition, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, head_of, parts, variables_of
from verify.support.terms import all_names, flipped, innermost
from verify.syntax.arithmetic import operands
from verify.syntax.entries import mentions
from verify.syntax.items import error_at
from verify.syntax.links import AT_POINTS, MOMENTS, Link, is_declaration
from verify.syntax.reader import Reader

_ANY_FUNCTION = (*"fghFGL", "ell", "phi", "psi")


def constant_as_variable(name: str) -> BadInput:
    return BadInput(
        f"{name} is a constant, and cannot be defined or restricted: call the variable {name}_0 or the like"
    )


def is_about_a_name(term: Expression) -> bool:
    return not isinstance(x := innermost(term), Relation) or any(isinstance(y, Variable | Entry) for y in children(x))


def natural_numbers(reader: Reader, notes: Sequence[Link], given: Sequence[Link]) -> list[Link]:
    """Whether N has 0 must not matter, unless the number is an end of a range, which then has something in it."""
    relations = [y for x in given if isinstance(x.term, Relation) for y in (x.term, flipped(x.term))]
    bounds = [x for x in relations if x.sign in (">", ">=")]
    bounded = {x.left for x in bounds if isinstance(x.right, Number) and x.right.value >= 0}
    bounded |= {x.left for x in bounds if x.right in bounded}
    added = []
    for note in notes:
        for name in operands(note.term, "natural"):
            if name not in bounded:
                text = to_text(name)
                if text not in reader.notes.whole:
                    raise error_at(note.item, f"N is ambiguous: add the condition {text} >= 0 or {text} >= 1")
                reader.notes.use(f"The natural number {text} is at least 1.")
                added.append(Link(Relation(name, ">=", ONE), note.item))
    return added


def check_functions(claim: Sequence[Link], given: Sequence[Link], defined: Collection[str]) -> None:
    """A name such as KL, H or sigma_max is that of one function, of which we know nothing, and not of any function."""
    operations = [x for x in parts(*(link.term for link in (*claim, *given))) if isinstance(x, Apply)]
    described = {head_of(x.arguments[0])[0] for x in operations if x.operator in PROPERTIES}
    for name in {f"{x}_star" for x in described} & {*variables_of(*(x.term for x in claim))}:
        if name not in variables_of(*(x.term for x in given)):
            raise BadInput(f"say what {name} is, as in '{name} = {name[:-5]}(x^*)', with what you use of x^*")
    for name in {head_of(x)[0] for x in operations if x.operator == "call"} - described - {*defined}:
        if name.split("_")[0] not in _ANY_FUNCTION:
            raise BadInput(f"unknown function {name}: define it, as in '{name}(x) = ...', or give it a property")


def check_conditions(claim: Sequence[Link], given: Sequence[Link], defined: Mapping[int, Definition]) -> None:
    claimed = {
        *variables_of(*(x.term for x in claim)),
        *variables_of(*(x.body for x in defined.values() if isinstance(x.head, Variable))),
    }
    claimed |= {to_text(x.head) for x in defined.values()}
    parameters = {to_text(x) for each in defined.values() for x in head_of(each.head)[2]}
    members = {to_text(children(x.term)[0]) for x in given if _is_membership(x.term)}
    for place, link in enumerate(given):
        term = link.term
        for side in children(term)[: 1 if link.defines else 2] if isinstance(term, Relation) else ():
            if isinstance(side, Constant) and (link.defines or not all_names(term)):
                raise constant_as_variable(side.name)
        if place in defined:
            continue
        others = [x.term for x in given if x.item.source is not link.item.source or (x.defines and x is not link)]
        variables = {*variables_of(term)}
        general = _seems_general(term) & variables
        if isinstance(term, Relation) and not variables & members & claimed and not any(mentions(term)):
            general |= variables & members if len(variables & members) > 1 else set()  # as for a diameter
        loose = {x for x in general - claimed if not any(_ties(other, x) for other in others)}
        indices = {x for node in parts(term) if isinstance(node, Entry) for x in variables_of(node)}
        if len(variables) == 1 and not _tied(variables, given, defined):
            loose |= variables & parameters - claimed
        if name := min((loose | link.general & variables) - indices, default=""):
            typed = name.removesuffix("_fixed")
            raise error_at(link.item, f"a condition cannot hold for all real {typed}: {AT_POINTS}")
        match term:
            case Relation(Apply("pow", (Variable(name), Apply("add", (Variable(index), Number(1))))), _, right):
                if Apply("pow", (Variable(name), Variable(index))) in parts(right) and link.defines:
                    raise error_at(
                        link.item, f"if {name}^{index} is an iterate write {name}_{index}; if a power, write =="
                    )


def _tied(names: set[str], given: Sequence[Link], defined: Collection[int]) -> bool:
    """Whether a condition relates one of them to another variable."""
    found = ({*variables_of(x.term)} for place, x in enumerate(given) if place not in defined)
    return any(each & names and each - names for each in found)


def _seems_general(condition: Expression) -> set[str]:
    """The variables for all of which it may be meant: x in f(x) >= 0, and t in P(X > t) <= exp(-t)."""
    moments = [x for x in parts(condition) if isinstance(x, Apply) and x.operator in MOMENTS]
    on_both_sides = {x for x in variables_of(*moments) if x in outside_moments(condition) and not x[0].isupper()}
    return {x for x in (*variables_of(*_points(condition)), *on_both_sides) if "_" not in x.removesuffix("_fixed")}


def _ties(condition: Expression, name: str) -> bool:
    """Does it make the variable a particular one? A bound by a number, or on a function's value there, does not."""
    is_equation = isinstance(condition, Relation) and condition.sign == "=="
    variables = {*variables_of(*(_points(condition) or [condition]))}
    return name in variables_of(condition) and not _is_membership(condition) and (is_equation or variables != {name})


def _is_membership(condition: Expression) -> bool:
    return isinstance(condition, Apply) and condition.operator == "in"


def _points(*terms: Expression) -> list[Expression]:
    calls = (x for x in parts(*terms) if isinstance(x, Apply) and x.operator in ("call", "grad"))
    return [point for call in calls for point in call.arguments[1:]]


def outside_moments(term: Expression) -> list[str]:
    if isinstance(term, Apply) and term.operator in MOMENTS:
        return []
    return [head_of(term)[0], *(name for child in children(term) for name in outside_moments(child))]


def check_indices(goals: Sequence[Expression], given: Sequence[Expression | Definition]) -> None:
    """The t of `eta = 1/sqrt(t)` would be one number, and not the index of the claim's sum."""
    binders = [x for x in parts(*goals) if isinstance(x, Binder)]
    indices = {x.index for x in binders} - {*variables_of(*goals)}
    ends = {*variables_of(*(end for x in binders for end in x.ends))}
    for each in given:
        names = _free_in(each)
        if names & indices and (isinstance(each, Definition) or names - indices - ends):
            index = min(names & indices)
            advice = f"give what depends on it that subscript, or add a range such as 'for {index} in [T]'"
            raise BadInput(f"in {to_text(each):.80}: {index} is the index of a sum in the claim: {advice}")


def _free_in(given: Expression | Definition) -> set[str]:
    if isinstance(given, Definition):
        return {*variables_of(given.body)} - {*variables_of(given.head)}
    return set() if is_declaration(given) else {*variables_of(given)}
