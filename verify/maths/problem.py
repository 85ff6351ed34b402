"""From a statement in the strict grammar to the problem that it poses."""

from collections.abc import Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.maths.asymptotics import check_orders, with_given_constant
from verify.maths.coordinates import Coordinates, Shape
from verify.maths.definedness import finite_expectations, integer_names, integrality
from verify.maths.grammar import parse_given, parse_term
from verify.maths.operators import is_scalar_operation
from verify.maths.printing import to_text
from verify.maths.terms import (
    ONE,
    Apply,
    Binder,
    Definition,
    Entry,
    Expression,
    Lambda,
    Problem,
    Relation,
    Sequent,
    Variable,
)
from verify.maths.walking import (
    always_integer,
    check_size,
    children,
    depth_limit,
    head_of,
    parts,
    substitute,
    variables_of,
)

MAX_CONDITIONS = 20_000
MAX_VARIABLES = 200


class Reading:
    """A statement with its names resolved. Raises `BadInput` if it makes no sense."""

    def __init__(self, statement: InequalityStatement, others: Sequence[Expression] = ()) -> None:
        if len(statement.given) + len(statement.integers) + len(statement.random) > MAX_CONDITIONS:
            raise BadInput(f"there are more conditions than the limit of {MAX_CONDITIONS:,}")
        self.claim, given = parse_term(statement.claim, "p"), list(map(parse_given, statement.given))
        self.conditions = [
            parse_term(text, "p")
            for text, x in zip(statement.given, given, strict=True)
            if not isinstance(x, Definition)
        ]
        definitions = [each for each in given if isinstance(each, Definition)]
        self.definitions = written_out_definitions(definitions)
        self.functions = {head_of(each.head)[0] for each in definitions if isinstance(each.head, Apply)}
        bodies = [value.body for value in self.definitions.values()]
        everything = list(parts(self.claim, *self.conditions, *bodies, *others))
        names = {x.index if isinstance(x, Binder) else head_of(x)[0] for x in everything}
        shapes: dict[str, tuple[int, Shape]] = {}
        for node in parts(*self.conditions):
            match node:
                case Apply("in", (Variable(name) | Entry(name) as head, Apply("reals" | "simplex", sizes))):
                    shape = len(children(head)), tuple(substitute(size, self.definitions) for size in sizes)
                    if name not in self.definitions and shapes.setdefault(name, shape) != shape:
                        raise BadInput(f"{name} is declared twice, and the dimensions differ")
                    if set(variables_of(*children(head))) & set(variables_of(*shape[1])):
                        raise BadInput(f"the dimension of {name} cannot depend on its index")
        self.coordinates = Coordinates(shapes, statement.random, {*names, *self.definitions})

    def propositions(self, proposition: Expression) -> list[Expression]:
        """In coordinates, with the definitions put in."""
        with depth_limit():
            written_out = substitute(proposition, self.definitions)
            check_size(written_out)
            found = self.coordinates.surely(written_out)
        if misused := self.coordinates.symbols.keys() & self.definitions.keys():
            raise BadInput(f"{min(misused)} is defined, and is used with other indices or arguments than it has there")
        return found


@lru_cache(maxsize=256)
def read_sequent(statement: InequalityStatement) -> Sequent:
    """Raises `BadInput` if the statement cannot be read."""
    reading = Reading(statement)
    coordinates, goals = reading.coordinates, reading.propositions(reading.claim)
    conditions = [
        each for condition in reading.conditions if not _declares(condition) for each in reading.propositions(condition)
    ]
    sizes = dict.fromkeys(size for _, shape in coordinates.shapes.values() for size in shape if size != ONE)
    conditions += [each for size in sizes for each in reading.propositions(Relation(size, ">=", ONE))]
    plain = {
        name: coordinates.term(x.body, coordinates.top) for name, x in reading.definitions.items() if not x.parameters
    }
    values = {name: x.at() for name, x in plain.items() if not x.shape and not coordinates.is_random(x.at())}
    symbols = {
        name: replace(x, kind="integer") if name in statement.integers and x.kind == "real" else x
        for name, x in coordinates.symbols.items()
    }
    # A name that occurs only in a definition that is not used is no symbol, and its declaration says nothing.
    occurring = [name for name in statement.integers if name in symbols or name in reading.definitions]
    idle = set(statement.integers).difference(occurring)
    integers = integer_names(symbols).union(idle, (f"{name}[]" for name in idle))
    for name in sorted(occurring, key=[*values, *occurring].index):
        # A family's indices are integers, but a function's arguments need not be.
        defined = reading.definitions.get(name)
        indices = defined.parameters if defined and name not in reading.functions else ()
        whole_by_form = name in values or (defined and always_integer(defined.body, {*integers, *indices}))
        if name in values and not always_integer(values[name], integers):
            conditions.append(integrality(values[name]))
        elif not (whole_by_form or integers & {name, f"{name}[]"}):
            raise BadInput(f"{name:.80} is declared an integer, but is no number or unknown family of the claim")
    if misdeclared := reading.definitions.keys() & statement.random:
        raise BadInput(f"{min(misdeclared):.80} is declared random, but is defined")
    for size in sizes:
        # A declared dimension is copied into terms as it stands.
        if coordinates.number(size, coordinates.top) != size:
            raise BadInput(f"the dimension {to_text(size):.80} must be a formula in numbers that are not random")
    for size in (*sizes, *coordinates.identities):
        if not always_integer(size, integers) or coordinates.is_random(size):
            raise BadInput("a dimension must be an integer that is not random")
    if not goals or len(symbols) > MAX_VARIABLES:
        raise BadInput(f"a claim needs a relation, and may have at most {MAX_VARIABLES} variables")
    check_size(*goals, *conditions, *values.values())
    check_orders(goals)
    conditions = with_given_constant(conditions, symbols)
    # What the statement writes is taken to be finite, unless that is what it claims.
    finite = [each for each in finite_expectations(*goals) if each not in goals]
    conditions += dict.fromkeys(finite + finite_expectations(*conditions))
    parameters = [Variable(name) for name, x in symbols.items() if x.kind in ("real", "integer") and not x.indices]
    named = [values[name] for name in variables_of(reading.claim) if name in values]
    return Sequent(tuple(goals), tuple(conditions), tuple(values.items()), symbols, (*parameters, *named))


def as_problem(sequent: Sequent) -> Problem | None:
    """If it has only scalar operators."""
    roots = (*sequent.goals, *sequent.conditions, *(value for _, value in sequent.definitions))
    if any(children(node) and not is_scalar_operation(node) for node in parts(*roots)):
        return None
    goals, conditions = (
        tuple(x for x in each if isinstance(x, Relation)) for each in (sequent.goals, sequent.conditions)
    )
    variables = variables_of(*roots)
    return Problem(goals, conditions, sequent.definitions, variables, integer_names(sequent.symbols) & set(variables))


@lru_cache(maxsize=64)
def read_problem(statement: InequalityStatement) -> Problem:
    """Raises `BadInput` unless the statement is about numbers alone."""
    if (problem := as_problem(read_sequent(statement))) is None:
        raise BadInput("this statement has more than scalar operators")
    return problem


def as_lambda(definition: Definition) -> tuple[str, Lambda]:
    name, indices, arguments = head_of(definition.head)
    parameters = variables_of(*indices, *arguments)
    if not name or indices + arguments != tuple(map(Variable, parameters)):
        raise BadInput(
            f"only a name, with different names for parameters, can be defined: not {to_text(definition.head):.80}"
        )
    return name, Lambda(parameters, definition.body)


def _declares(condition: Expression) -> bool:
    """As `x[t] in reals(d)` does, where t is no variable."""
    match condition:
        case Apply("in", (Entry(), Apply("reals"))):
            return True
    return False


def written_out_definitions(definitions: Sequence[Definition]) -> dict[str, Lambda]:
    """Each in the undefined names, and after those that it uses."""
    given: dict[str, Lambda] = {}
    for definition, (name, value) in zip(definitions, map(as_lambda, definitions), strict=True):
        if given.setdefault(name, value) != value:
            equation = to_text(Relation(definition.head, "==", definition.body))
            raise BadInput(f"{name} is defined twice: for an equation that must also hold, write {equation}")
    uses = {
        name: [
            x
            for x in (*variables_of(value.body), *(part.name for part in parts(value.body) if isinstance(part, Entry)))
            if x in given and x not in value.parameters
        ]
        for name, value in given.items()
    }
    values: dict[str, Lambda] = {}
    size = 0
    try:
        for name in TopologicalSorter(uses).static_order():
            # Parameters get names that no variable has, so that they capture nothing.
            parameters = {x: f"{name}#{x}" for x in given[name].parameters}
            put = {x: values[x] for x in uses[name]} | {x: Lambda((), Variable(new)) for x, new in parameters.items()}
            with depth_limit():
                body = substitute(given[name].body, put)
            values[name], size = Lambda(tuple(parameters.values()), body), check_size(body, size=size)
    except CycleError as error:
        cycle = error.args[1]
        advice = f"for an equation, write {cycle[0]} == {to_text(given[cycle[0]].body)}"
        raise BadInput(f"{cycle[0]} is defined in terms of itself ({' -> '.join(cycle)}): {advice}") from None
    return values
