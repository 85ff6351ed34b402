"""Checks on a whole statement, for readings that are well formed and yet not what anyone would mean."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from verify.claims.errors import BadInput
from verify.maths.asymptotics import orders_in
from verify.maths.operators import PROPERTIES
from verify.maths.printing import to_text
from verify.maths.terms import ONE, Apply, Binder, Constant, Definition, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, fresh_name, head_of, map_children, parts, variables_of
from verify.support.terms import all_names, closure, flipped, innermost
from verify.syntax import notation
from verify.syntax.arithmetic import affine, operands
from verify.syntax.entries import mentions
from verify.syntax.items import error_at
from verify.syntax.links import AT_POINTS, MOMENTS, Link, is_declaration
from verify.syntax.reader import Reader
from verify.syntax.shapes import Shapes, nodes

_ANY_FUNCTION = (*"fghFGL", "ell", "phi", "psi")


def constant_as_variable(name: str) -> BadInput:
    return BadInput(
        f"{name} is a constant, and cannot be defined or restricted: call the variable {name}_0 or the like"
    )


def is_about_a_name(term: Expression) -> bool:
    return not isinstance(x := innermost(term), Relation) or any(isinstance(y, Variable | Entry) for y in children(x))


def renamed(term: Expression, names: Mapping[str, str]) -> Expression:
    if isinstance(term, Variable):
        return Variable(names.get(term.name, term.name))
    return map_children(lambda child: renamed(child, names), term) if names else term


def bare_names_apart(reader: Reader, claim: list[Link], given: list[Link]) -> tuple[list[Link], list[Link]]:
    """A name with and without an index is a vector and its coordinates, or two things, as in `Delta_i >= Delta`."""
    terms = [link.term for link in (*claim, *given)]
    both = {x.name for x in parts(*terms) if isinstance(x, Entry)} & {*variables_of(*terms)}
    if not both:
        return claim, given
    apart = {name: f"{name}#" for name in both}
    shapes = Shapes([renamed(term, apart) for term in terms], set(), reader.vocabulary.random)
    for name in sorted(both):
        bare, indexed = shapes.known.get((apart[name], 0), ()), shapes.known.get((name, 1), ())
        if (bare or name in reader.vocabulary.bold) and not indexed:
            continue
        together = any(
            name in variables_of(x) and any(head_of(y)[0] == name and children(y) for y in parts(x)) for x in terms
        )
        defined = any(x.defines and Variable(name) in (head := children(x.term)[0], *head_of(head)[2]) for x in given)
        if not (together or defined or indexed):
            raise BadInput(
                f"{name} is used both with and without an index: write the index everywhere, declare a vector as "
                f"in '{name} in R^d', or rename one"
            )
        reader.notes.renamed[name] = new = fresh_name(f"{name}_fixed", reader.vocabulary.names)
        reader.vocabulary.bold |= {new} if name in reader.vocabulary.bold else set()
        reader.notes.use(f"{name} without an index is a quantity of its own, and is called {new}.")
    names = reader.notes.renamed
    claim, given = ([replace(x, term=renamed(x.term, names)) for x in links] for links in (claim, given))
    return claim, given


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
    on_both_sides = {x for x in variables_of(*moments) if x in _outside_moments(condition) and not x[0].isupper()}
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


def _outside_moments(term: Expression) -> list[str]:
    if isinstance(term, Apply) and term.operator in MOMENTS:
        return []
    return [head_of(term)[0], *(name for child in children(term) for name in _outside_moments(child))]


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


def free_and_whole_names(statement: Sequence[Expression | Definition]) -> tuple[list[str], set[str]]:
    """The names in a statement, and those of them that must be integers."""
    terms = [x for x in statement if not isinstance(x, Definition)]
    definitions = [x for x in statement if isinstance(x, Definition)]
    names: list[str] = []
    for term in terms:
        names += (
            variables_of(term)
            if not is_declaration(term)
            else [head_of(children(term)[0])[0], *variables_of(children(term)[1])]
        )
    for each in definitions:
        name, indices, arguments = head_of(each.head)
        names += [name, *(x for x in variables_of(each.body) if Variable(x) not in (*indices, *arguments))]
    whole = set()
    for node in parts(*(x for x in terms if not is_declaration(x)), *(x.body for x in definitions)):
        names += [node.name] if isinstance(node, Entry) else []
        if isinstance(node, Binder):
            whole |= {part.name for end in node.ends for part in affine(end) if isinstance(part, Entry)}
        if isinstance(node, Entry) or (isinstance(node, Apply) and node.operator in ("factorial", "binom", "identity")):
            whole |= {
                head_of(part)[0]
                for index in children(node)
                for part, factor in affine(index).items()
                if factor.denominator == 1 and isinstance(part, Variable | Entry)
            }
    return list(dict.fromkeys(names)), whole


def declared_names(reader: Reader, declared: Collection[str], names: Sequence[str], kind: str) -> set[str]:
    """A family may be named with an index, and X also names X_1 and X_2. An index that is bound needs no mention."""
    found = set()
    for name in declared:
        stem = name.rpartition("_")[0]
        if name in names:
            found |= {name}
        elif stem in names and stem in reader.vocabulary.families:
            found |= {stem}
        elif labelled := {x for x in names if x.rpartition("_")[0] == name}:
            found |= labelled
        elif name not in reader.vocabulary.indices or kind == "random":
            listed = f"the variables are {', '.join(names)}" if names else "there are no variables"
            raise BadInput(f"{name} is declared {kind} but does not occur: {listed:.300}")
    return found


def check_whole(reader: Reader, name: str) -> None:
    stem = name.split("_")[0]
    if name not in reader.notes.whole and stem in {*"fgpqxyzXYZ", *notation.WORDS} - {"tau", "ell", "nu"}:
        raise BadInput(
            f"{name} stands where an integer must: declare it one with --int, or if it is a label, rename it"
        )


def check_random(terms: Sequence[Expression], random: Collection[str], defined: Mapping[str, Definition]) -> None:
    """An expectation of names that are not random would be those names themselves."""
    uses = closure({name: {*all_names(each.body)} for name, each in defined.items()})
    varying = {*random, *(name for name, used in uses.items() if not used.isdisjoint(random))}
    for node in parts(*terms):
        if isinstance(node, Apply) and node.operator in MOMENTS:
            for operand in node.arguments:
                if (names := all_names(operand)) and not varying & {*names}:
                    name = next((x for x in names if x[0].isupper()), names[0])
                    raise BadInput(
                        f"in {to_text(node):.80}: nothing is random: name the random variables, as in --random {name}"
                    )


def check_forgotten_random(goals: Sequence[Expression], random: Collection[str], defined: Collection[str]) -> None:
    """X, Y or Z, if the claim only has it inside expectations."""
    for name in {x for goal in goals for x in all_names(goal)} - {x for goal in goals for x in _outside_moments(goal)}:
        if name.split("_")[0] in ("X", "Y", "Z") and name not in (*random, *defined):
            raise BadInput(f"{name} is not random: add --random {name}, or if it is a constant, use a small letter")


def note_conventions(reader: Reader, terms: Sequence[Expression]) -> None:
    use = reader.notes.use
    if orders := orders_in(*terms):
        use("The constant in O or Omega is one for all values that meet the conditions, not only for large ones.")
    if any(order.endswith("tilde") for order in orders):
        use("A tilde hides powers of the logarithms of the variables.")
    if reader.vocabulary.random:
        use("A relation with a random variable holds almost surely, and the expectations that are written are finite.")
    for node in nodes(*terms):
        match node:
            case Apply(operator, (function, *_)) if operator in PROPERTIES:
                use(f"{head_of(function)[0]} has its properties on the whole space.")
                if operator in ("increasing", "decreasing"):
                    use(f"{head_of(function)[0]} is a function of one number, and proofs allow it equal values.")
            case Apply("proj", (region, _)) | Apply("in", (_, Variable() | Entry() as region)):
                use(f"{head_of(region)[0]} is a closed convex set that is not empty.")
