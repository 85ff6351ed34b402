"""From a manuscript's terms to a statement in the strict grammar.

A quantity that the grammar lacks gets a name. If it depends on a bound index, it is an entry of a family.
"""

import re
from collections.abc import Collection, Sequence
from typing import Literal

from verify.checker.deductions.keys import key
from verify.claims.inequalities import InequalityStatement
from verify.manuscript.links.matching import match
from verify.manuscript.links.randomness import means_over, random_in
from verify.manuscript.links.terms import (
    NORMS,
    SIZES,
    is_index,
    is_index_letter,
    is_parameter,
    is_rangeless,
    is_size,
    name_of,
    occurrences,
    outside_expectations,
    random_parameters,
    shown,
    text_of,
)
from verify.manuscript.links.vectors import Space, head, is_vector, vector_factor
from verify.maths.grammar import NAME
from verify.maths.operators import BINDERS, OPERATORS
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, fresh_name, map_children, parts, variables_of
from verify.support.terms import throughout
from verify.syntax.arithmetic import affine, apply, whole

Bound = frozenset[str]
Detail = Literal["numbers", "sums", "all"]
"""What is written out. With all, vectors are in coordinates, and one kind of expectation is a true one."""
STRUCTURED = ("dot", "E", "P", "ind", *NORMS)
"""The operators that a coarse statement leaves opaque."""


class Lowering:
    def __init__(self, terms: Sequence[Expression], space: Space, detail: Detail, random: Collection[str] = ()) -> None:
        self.vectors, self.dimension, self._points = space.vectors, space.dimension, space.points
        self._detail, self._told_random = detail, random
        self.exact = detail == "all"
        found = [each for term in terms for each in occurrences(term)]
        self._taken = {
            x.name if isinstance(x, Variable | Entry) else x.index
            for x, _ in found
            if isinstance(x, Variable | Entry | Binder)
        }
        self._plain = {x.name for x, _ in found if isinstance(x, Variable)}
        self._families = {head(x) for x, around in found if isinstance(x, Entry) and _uses(x, around)}
        self._patterns: list[tuple[Expression, tuple[str, ...], str]] = []
        self._names: dict[object, str] = {}
        self._coordinate = fresh_name("j", self._taken)
        self._taken.add(self._coordinate)

        self._measure = _measure(terms[0]) if self.exact else None
        self._constant = {x for x in outside_expectations(terms[0]) if not isinstance(x, Binder)}
        self._drawn, self._told_drawn = random_parameters(*terms), space.drawn
        self.meanings: dict[str, str] = {}
        self._integers: set[str] = set()
        self._random: set[str] = set()
        self._implied: dict[Expression, None] = {}
        self._lowered: dict[tuple[Expression, Bound, bool], Expression] = {}
        # The first pass finds the families, of which a quantity met before them may be an entry.
        for term in terms:
            self.term(term)
        self._implied.clear()
        self._lowered.clear()

    def statement(self, goal: Expression, conditions: Sequence[Expression]) -> InequalityStatement:
        claim, given = self.term(goal), [self.term(each) for each in conditions]
        given += self._implied
        used = {*variables_of(claim, *given), *(x.name for x in parts(claim, *given) if isinstance(x, Entry))}
        self.meanings = {name: meaning for name, meaning in self.meanings.items() if name in used}
        integers, random = (tuple(sorted(names & used)) for names in (self._integers, self._random))
        return InequalityStatement(to_text(claim), tuple(dict.fromkeys(map(to_text, given))), integers, random)

    def term(self, node: Expression, bound: Bound = frozenset(), random: bool = False) -> Expression:
        """`random` says that it stands in an expectation."""
        if (node, bound, random) not in self._lowered:
            self._lowered[node, bound, random] = self._term(node, bound, random)
        return self._lowered[node, bound, random]

    def _term(self, node: Expression, bound: Bound, random: bool) -> Expression:
        def lower(child: Expression) -> Expression:
            return self.term(child, bound, random)

        match node:
            case Variable(name) if name in bound:
                return node
            case Variable(name):
                plain = NAME.fullmatch(name) and name not in OPERATORS | BINDERS
                return self._noted(Variable(name if plain else self._name(node, name)), node, random)
            case Entry(_, indices) if head(node) in self._families and self._are_integers(indices, bound):
                entry = Entry(self._name(head(node), node.name), tuple(self._index(x, bound, random) for x in indices))
                return self._noted(entry, node, random)
            case Relation(left, "==", right) if self.exact and (
                is_vector(left, self.vectors) or is_vector(right, self.vectors)
            ):
                return self._over(
                    "all", Relation(*self._at(left, bound, random), "==", *self._at(right, bound, random))
                )
            case Binder(operator, index, ends, body, where) if ends and (
                operator == "all" or (self._detail != "numbers" and operator in BINDERS)
            ):
                inside = bound | {index}
                limits = tuple(self._index(end, bound, random) for end in ends)
                self._integers |= {x.name for end in limits for x in affine(end) if isinstance(x, Variable | Entry)}
                if operator in ("max", "min") and text_of(ends[-1]):
                    self._imply(Relation(limits[-1], ">=", ONE), bound)
                tests = tuple(self.term(each, inside, random) for each in where)
                return Binder(operator, index, limits, self.term(body, inside, random), tests)
            case Apply("pow", (Apply("norm", (vector,)), Number(2))) if self.exact:
                return self._over("sum", apply("pow", *self._at(vector, bound, random), whole(2)))
            case Apply("dot" | "norm" | "norm1" | "maxnorm" as operator, vectors) if self.exact:
                first, *others = (each for x in vectors for each in self._at(x, bound, random))
                if operator == "norm":
                    return apply("sqrt", self._over("sum", apply("pow", first, whole(2))))
                body = apply("mul", first, *others) if others else apply("abs", first)
                return self._over("max" if operator == "maxnorm" else "sum", body)
            case Apply("E" | "P" as operator, (body, *tags)) if tuple(tags) == self._measure and not bound & {
                *variables_of(*tags)
            }:
                return apply(operator, self.term(body, bound, True))
            case Apply("in"):
                return Relation(self._opaque(node, bound, random), ">", ZERO)
            case Apply("ind") if self.exact:
                return map_children(lower, node)
            case Apply(operator) if operator not in (*STRUCTURED, "call", "grad", "proj", "transpose"):
                if operator in OPERATORS and (OPERATORS[operator].value or operator in ("if", "and", "or", "cbrt")):
                    return map_children(lower, node)
            case Entry() | Apply() | Binder():
                pass
            case _:
                return map_children(lower, node)
        return self._opaque(node, bound, random)

    def _over(self, operator: str, body: Expression) -> Binder:
        size = self._index(self.dimension, frozenset(), False)
        self._imply(Relation(size, ">=", ONE), frozenset())
        return Binder(operator, self._coordinate, (ONE, size), body)

    def _at(self, vector: Expression, bound: Bound, random: bool) -> tuple[Expression]:
        return (self._coordinate_of(vector, bound, random),)

    def _coordinate_of(self, node: Expression, bound: Bound, random: bool) -> Expression:
        index = Variable(self._coordinate)
        match node:
            case Number():
                return node
            case Apply("add" | "sub" | "neg"):
                return map_children(lambda x: self._coordinate_of(x, bound, random), node)
            case Apply("mul" | "div" as operator, operands) if (
                place := 0 if operator == "div" else vector_factor(operands, self.vectors)
            ) is not None:
                lowered = (
                    (self._coordinate_of if n == place else self.term)(x, bound, random) for n, x in enumerate(operands)
                )
                return apply(operator, *lowered)
            case Binder("sum", name, (_, _) as ends, body, ()):
                limits = tuple(self._index(end, bound, random) for end in ends)
                return Binder("sum", name, limits, self._coordinate_of(body, bound | {name}, random))
            case Variable(name) | Entry(name):
                entry = Entry(name, (*children(node), index))
                self._families.add(head(entry))
                return self.term(entry, bound | {index.name}, random)
        return self._opaque(apply("entry", node, index), bound | {index.name}, random)

    def _are_integers(self, indices: Collection[Expression], bound: Bound) -> bool:
        return all(map(is_index, indices)) and (self._points - bound).isdisjoint(variables_of(*indices))

    def _index(self, node: Expression, bound: Bound, random: bool) -> Expression:
        lowered = self.term(node, bound, random)
        if is_index(node) or is_size(node):
            self._integers |= {x.name for x in parts(lowered) if isinstance(x, Variable | Entry)}
        return lowered

    def _opaque(self, node: Expression, bound: Bound, random: bool) -> Expression:
        lowered = self._noted(self._member(node, bound, random), node, random)
        operator = node.operator if isinstance(node, Apply) else ""
        if operator in ("P", "ind", *NORMS) or is_size(node):
            self._imply(Relation(lowered, ">=", ZERO), bound)
        if text_of(node).startswith("size of "):
            self._integers.add(name_of(lowered))
        if operator in ("P", "ind"):
            self._imply(Relation(lowered, "<=", ONE), bound)
        return lowered

    def _member(self, node: Expression, bound: Bound, random: bool) -> Expression:
        for pattern, indices, name in sorted(self._patterns, key=lambda each: -len(each[1])):
            values = match(pattern, node, indices)
            fixed = bound & {*variables_of(pattern)} - {*indices}
            if values is not None and not fixed and self._are_integers(values.values(), bound):
                if any(means_over(pattern, x) for x in indices if random_in(values[x], self._told_drawn, bound, True)):
                    continue  # the mean of X[J] is not that of X[i] at i = J
                return Entry(name, tuple(self._index(values[x], bound, random) for x in indices))
        stem = re.sub(r"\W+", "_", shown(node), flags=re.ASCII).strip("_") if isinstance(node, Entry) else "q"
        indices = tuple(x for x in variables_of(node) if x in bound)
        name = self._name((node, indices) if indices else key(node), stem)
        if indices:
            self._patterns.append((node, indices, name))
        lowered = Entry(name, tuple(map(Variable, indices))) if indices else Variable(name)
        self.meanings[name] = f"{to_text(lowered)} is {shown(node)}"
        return lowered

    def _imply(self, relation: Relation, bound: Bound) -> None:
        """What its form says of an opaque quantity. Under a binder, `within_ranges` states it."""
        if not bound & {*variables_of(relation)}:
            self._implied[relation] = None

    def _name(self, identity: object, stem: str) -> str:
        if identity not in self._names:
            stem = (
                stem
                if NAME.fullmatch(stem) and stem not in OPERATORS | BINDERS and len(stem) < 24
                else f"{stem}_" + "0"
                if NAME.fullmatch(f"{stem}_0") and len(stem) < 24
                else "q"
            )
            own = (
                isinstance(identity, tuple)
                and identity[0] == stem
                and stem not in {*self._plain, *self._names.values()}
            )
            own = own and not is_index_letter(stem)
            self._names[identity] = stem if own else fresh_name(stem, {*self._taken, "q"})
            self._taken.add(self._names[identity])
        return self._names[identity]

    def _noted(self, lowered: Expression, node: Expression, random: bool) -> Expression:
        assert isinstance(lowered, Variable | Entry)
        if isinstance(node, Variable) and (node.name in SIZES - {"M", "H"} or node.name in ("t", "i", "j", "k")):
            self._integers |= {lowered.name} - self._points
        told = any(name_of(x) in self._told_random for x in outside_expectations(node))
        if (random and not self._is_constant(node)) or (told and self._measure is not None):
            self._random.add(lowered.name)
        return lowered

    def _is_constant(self, node: Expression) -> bool:
        """What the link writes outside every expectation is not random."""
        if (is_parameter(node) and isinstance(node, Variable) and node.name not in self._drawn) or is_size(node):
            return True
        return node in self._constant or (head(node) is not None and head(node) in map(head, self._constant))


def within_ranges(terms: Sequence[Expression], exact: bool) -> list[Expression]:
    """The bounds that norms and probabilities under a binder have by their form."""
    found: dict[Expression, None] = {}
    for part, around in (each for term in terms for each in occurrences(term)):
        operator = part.operator if isinstance(part, Apply) else ""
        if (
            _uses(part, around)
            and not any(map(is_rangeless, around))
            and (operator in ("P", "ind", *NORMS))
            and not (exact and (operator != "P" or len(children(part)) == 1))
        ):
            found[throughout(Relation(part, ">=", ZERO), around)] = None
            if operator in ("P", "ind"):
                found[throughout(Relation(part, "<=", ONE), around)] = None
    return list(found)


def _uses(term: Expression, around: Sequence[Binder]) -> bool:
    return any(binder.index in variables_of(term) for binder in around)


def _measure(goal: Expression) -> tuple[Expression, ...] | None:
    """The tags of the link's plainest expectation, unless they bind a variable."""
    kinds = [x.arguments[1:] for x, _ in occurrences(goal) if isinstance(x, Apply) and x.operator in ("E", "P")]
    return min((tags for tags in kinds if not any("sim" in text_of(x) for x in tags)), key=len, default=None)
