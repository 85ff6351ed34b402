"""From a claim and its conditions as typed to a statement in the strict grammar."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeVar

from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.maths.asymptotics import orders_in
from verify.maths.operators import PROPERTIES
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import Apply, Constant, Definition, Entry, Expression, Variable
from verify.maths.walking import check_size, depth_limit, head_of, joined
from verify.support.errors import located
from verify.syntax import plausibility, symbols
from verify.syntax.arithmetic import operands
from verify.syntax.bare_names import bare_names_apart, renamed
from verify.syntax.definitions import definitions
from verify.syntax.expressions import TermReader
from verify.syntax.false_products import check_false_products
from verify.syntax.items import Row, Source, error_at
from verify.syntax.linear import Algebra
from verify.syntax.links import MAX_RELATIONS, Link, is_declaration, is_note
from verify.syntax.lost_scripts import check_lost_names
from verify.syntax.names import survey
from verify.syntax.parser import parse_expression
from verify.syntax.quantifying import Quantifier
from verify.syntax.reader import Reader
from verify.syntax.shapes import Shapes, nodes
from verify.syntax.tokens import MAX_LENGTH
from verify.syntax.tree import parse
from verify.syntax.typed import Read, Typed
from verify.syntax.usage import name_gradients
from verify.syntax.vocabulary import Vocabulary

T = TypeVar("T")


@lru_cache(maxsize=4_000)
def read_typed(typed: Typed) -> Read:
    """Raises `BadInput` unless there is exactly one reading, and it makes plausibility."""
    texts = (typed.claim, *typed.given, *typed.integers, *typed.random, *typed.steps)
    if len(texts) > MAX_RELATIONS + 1:
        raise BadInput(f"there are more conditions than the limit of {MAX_RELATIONS:,}")
    if sum(map(len, texts)) > 2 * MAX_LENGTH:
        raise BadInput(f"a claim with its conditions and steps may have at most {2 * MAX_LENGTH:,} characters")
    with depth_limit():
        return _read(replace(typed, steps=())).with_steps(typed.steps)


def read_name(text: str) -> str:
    r"""The one spelling of a variable: `eta` for `η` and `\eta`."""
    name = parse_expression(text)
    if isinstance(name, Constant):
        raise plausibility.constant_as_variable(name.name)
    if not isinstance(name, Variable):
        raise BadInput(f"expected the name of a variable, not {text!r:.80}")
    return name.name


def _names(texts: Sequence[str], place: str) -> set[str]:
    with located(f"in {place}"):
        return {read_name(word) for text in texts for word in re.findall(r"(?:\{[^{}]*\}|[^\s,;])+", text)}


@dataclass(frozen=True)
class _Statement:
    """With all that its reading found out, in which steps are then read."""

    statement: InequalityStatement
    terms: list[Expression | Definition]
    algebra: Algebra
    quantifier: Quantifier

    def with_steps(self, texts: Sequence[str]) -> Read:
        """The reading of a step takes notes, so it works on copies."""
        known, algebra, quantifier = self.quantifier.reader, copy(self.algebra), copy(self.quantifier)
        reader = quantifier.reader = TermReader(_copied(known.vocabulary))
        reader.notes = algebra.notes = _copied(known.notes)
        quantifier.ranges = _copied(quantifier.ranges)
        sources = (Source(text, f"step {number}") for number, text in enumerate(texts, 1))
        steps = [step for source in sources for step in self._step(algebra, quantifier, source)]
        _note_conventions(reader, [x for x in self.terms if not isinstance(x, Definition)])
        return Read(self.statement, tuple(map(to_text, steps)), tuple(reader.notes.conventions))

    @cached_property
    def _names(self) -> list[str]:
        return symbols.free_and_whole_names(self.terms)[0]

    def _step(self, algebra: Algebra, quantifier: Quantifier, source: Source) -> Iterator[Expression]:
        reader, known = quantifier.reader, quantifier.reader.vocabulary
        row = parse(source, {name for name in known.integers if "_" not in name})
        name_gradients([row])
        survey([row], known, known.names - {name for name in known.names if len(name) == 1})
        for link in _links(reader, row):
            if is_note(link.term):
                raise error_at(link.item, "a step must be a relation such as a <= b")
            with located(f"in {source.place}"):
                term = algebra.typed(renamed(link.term, reader.notes.renamed))
                terms = quantifier.step(replace(link, term=term))
            for name in symbols.free_and_whole_names(terms)[0]:
                if name not in self._names:
                    listed = ", ".join(sorted(self._names))
                    raise error_at(link.item, f"unknown name {name}: the variables here are {listed}")
            yield from terms


def _copied(state: T) -> T:
    """With sets and dictionaries of its own."""
    other = copy(state)
    vars(other).update({name: x.copy() for name, x in vars(state).items() if isinstance(x, set | dict)})
    return other


@lru_cache(maxsize=64)
def _read(typed: Typed) -> _Statement:
    integers, random = _names(typed.integers, "the integers"), _names(typed.random, "the random variables")
    declared = {*integers, *random}
    vocabulary = Vocabulary(integers=integers, random=random)
    sources = [Source(text, f"condition {number}") for number, text in enumerate(typed.given, 1) if text.strip()]
    whole_words = {name for name in declared if "_" not in name}
    rows = [parse(source, whole_words) for source in (Source(typed.claim, "the claim"), *sources)]
    name_gradients(rows)
    survey(rows, vocabulary, declared)
    check_false_products(rows, vocabulary, declared)
    check_lost_names(rows, {*declared, *vocabulary.defined})
    reader = TermReader(vocabulary)
    claim, given = _claim_and_conditions([_links(reader, row) for row in rows])
    claim, given = bare_names_apart(reader, claim, given)
    algebra = _algebra(reader, [*claim, *given])
    algebra.check_marked_names(vocabulary.defined)
    notes, given = [x for x in given if is_note(x.term)], [x for x in given if not is_note(x.term)]
    claim, given = ([replace(x, term=algebra.typed(x.term)) for x in links] for links in (claim, given))
    defined = definitions(reader, claim, given, algebra.shapes.known)
    bodies = {head_of(x.head)[0]: x.body for x in defined.values()}
    implied = [
        *algebra.declarations(bodies),
        *algebra.symmetries([joined("and", [x.term for x in claim]), *(x.term for x in given)], bodies),
    ]
    given += [Link(term, rows[0][0]) for term in implied if all(term != x.term for x in given)]
    given += plausibility.natural_numbers(reader, notes, given)
    plausibility.check_functions(claim, given, bodies)
    vocabulary.integers |= {head_of(name)[0] for x in notes for name in operands(x.term, "integer", "natural")}
    plausibility.check_conditions(claim, given, defined)
    quantifier = Quantifier(reader, claim, given, defined)
    goals, conditions = quantifier.statement()
    plausibility.check_indices(goals, conditions)
    return _Statement(_statement(reader, goals, conditions, notes), [*goals, *conditions], algebra, quantifier)


def _links(reader: Reader, row: Row) -> list[Link]:
    reader.text, reader.claiming = row, row[0].source.place == "the claim"
    links = reader.links(row, row[0])
    check_size(*(link.term for link in links))
    return links


def _claim_and_conditions(texts: Sequence[list[Link]]) -> tuple[list[Link], list[Link]]:
    claim, premises = ([x for x in texts[0] if x.premise == premise] for premise in (False, True))
    given = [link for links in texts[1:] for link in links]
    if not claim or any(is_note(x.term) or is_declaration(x.term) for x in claim):
        raise BadInput("the claim must be a relation such as a <= b: say among the conditions what a variable is")
    if len(given) + len(premises) > MAX_RELATIONS:
        raise BadInput(f"there are more conditions than the limit of {MAX_RELATIONS:,}")
    for link in claim:
        # Papers print the range beside the claim, as in "log(1+x) <= x, x > -1".
        if link.aside and plausibility.is_about_a_name(link.term):
            raise error_at(
                link.item, f"{to_text(link.term):.80} looks like a condition: give it as one, or join it with 'and'"
            )
    return claim, [*premises, *given]


def _algebra(reader: Reader, links: Sequence[Link]) -> Algebra:
    terms = [link.term for link in links]
    return Algebra(Shapes(terms, reader.vocabulary.bold, reader.vocabulary.random), reader, terms)


def _statement(
    reader: Reader, goals: list[Expression], conditions: list[Expression | Definition], notes: list[Link]
) -> InequalityStatement:
    defined = {head_of(x.head)[0]: x for x in conditions if isinstance(x, Definition)}
    terms = [*goals, *(x for x in conditions if not isinstance(x, Definition))]
    real = {head_of(name)[0] for x in notes for name in operands(x.term, "real")}
    names, whole = symbols.free_and_whole_names([*goals, *conditions])
    integers = symbols.declared_names(reader, reader.vocabulary.integers, names, "an integer")
    random = symbols.declared_names(reader, reader.vocabulary.random, names, "random")
    for name in sorted((whole | reader.notes.whole) & {*names} - integers - real - defined.keys()):
        symbols.check_whole(reader, name)
        reader.notes.use(f"{name} is an integer, since it is an index, an end of a range or a dimension.")
        integers.add(name)
    symbols.check_random([*terms, *(x.body for x in defined.values())], random, defined)
    symbols.check_forgotten_random(goals, random, defined)
    statement = InequalityStatement(
        to_text(joined("and", goals)),
        tuple(map(to_text, conditions)),
        tuple(sorted(integers)),
        tuple(sorted(random - defined.keys())),
    )
    read_sequent(statement)
    return statement


def _note_conventions(reader: Reader, terms: Sequence[Expression]) -> None:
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
