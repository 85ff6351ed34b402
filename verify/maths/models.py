"""The value of a term in a model, with its sums, expectations, functions and matrices."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, reduce
from operator import mul
from typing import Any

from flint import ctx, fmpq

from verify.claims.errors import BadInput
from verify.claims.models import Model
from verify.maths import curves, matrices
from verify.maths.definedness import finite_expectations, nonempty
from verify.maths.evaluation import Evaluator, Undefined
from verify.maths.grammar import parse_term
from verify.maths.operators import BINDERS, OPERATORS, PROPERTIES
from verify.maths.printing import to_text
from verify.maths.reals import rational
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Sequent, Variable
from verify.maths.values import Unknown, Value, compare, floor, tidy
from verify.maths.walking import children, head_of, parts, range_at, variables_of

MAX_WORK = 300_000_000
"""Bits that one model's evaluation may produce in all: some millions of operations."""
MAX_TERMS = 1_000_000

Key = tuple[Any, ...]
Rule = tuple[Expression, tuple[str, ...], list[Expression], Expression]
"""An entry, the indices in it that are bound, the tests that they must pass, and its value."""


class ModelEvaluator(Evaluator):
    """Its methods raise `Undefined` and `Unknown`, and `BadInput` if the model lacks a value."""

    def __init__(self, sequent: Sequent, model: Model) -> None:
        self.sequent, self.model, self.bound = sequent, model, dict[str, int]()
        self.weights = list(map(rational, model.probabilities or [1]))
        if min(self.weights) <= 0 or sum(self.weights) != 1:
            raise BadInput("the probabilities must be positive and add up to 1")
        self.given = {parse_term(head): parse_term(value) for head, value in model.values.items()}
        self.formulas = {head.name: head for head in self.given if isinstance(head, Entry) and variables_of(head)}
        super().__init__({x.name: value for x, value in self.given.items() if isinstance(x, Variable)})
        self.rules: list[Rule] = [(x, variables_of(x), [], self.given[x]) for x in self.formulas.values()]
        self.rules += [found for each in sequent.conditions if (found := _equation(each))]
        self._free = cache(variables_of)
        self._values: dict[Key, Value] = {}
        self._squares: dict[Key, Value] = {}
        self._lists: dict[Key, list[Any]] = {}
        self._solved_by: dict[Key, Key] = {}

    def meets_conditions(self) -> bool:
        """Apart from the finiteness of the claim's own expectations, for which an example need have no values."""
        goals, conditions = self.sequent.goals, self.sequent.conditions
        # A statement with a gradient speaks of functions that have one everywhere.
        gradients = [x for x in parts(*goals, *conditions) if isinstance(x, Apply) and x.operator == "grad"]
        kinked = {head.partition("[")[0] for head, each in self.model.functions.items() if curves.has_kink(each)}
        if any(head_of(gradient.arguments[0])[0] in kinked for gradient in gradients):
            return False
        for name, symbol in self.sequent.symbols.items():
            if symbol.kind in ("real", "integer") and not symbol.indices:
                self.value(Variable(name))
        # In this order a recursion is solved from its start, and not by nested calls.
        ordered = sorted(conditions, key=lambda each: (not isinstance(each, Binder), not _equation(each)))
        own = finite_expectations(*goals)
        return all(self.holds(each) for each in ordered if each not in own)

    def holds(self, relation: Expression) -> bool:
        match relation:
            case Relation(left, sign, right):
                # Balls cannot show a tie, but a value that was worked out from the other side is equal to it.
                for side, other in ((left, right), (right, left)):
                    if isinstance(side, Entry | Variable) and side.name not in self.bound:
                        self.value(side)
                        if self._solved_by.get(self._entry_key(side)) == self._key(other):
                            return sign in ("<=", ">=", "==")
                return super().holds(relation)
            case Binder():
                return all(true for _, true in self._each(relation, self.holds, *self._ends(relation)))
            case Apply("finite", (Binder("E") as expectation,)):
                self.value(expectation)
                return True
            case Apply("in", (point, region)):
                sides = self._beside(self._named(self.model.boxes, region), point)
                return all(
                    compare(x, ">=", rational(low)) and compare(x, "<=", rational(high)) for (low, high), x in sides
                )
            case Apply(name, (function, *constant)) if name in PROPERTIES:
                if curves.has_property(
                    self._named(self.model.functions, function), name, self.value([*constant, ZERO][0])
                ):
                    return True
        raise Unknown(f"{to_text(relation):.80} is not confirmed")

    def value(self, node: Expression) -> Value:
        if isinstance(node, Variable) and node.name in self.bound:
            return fmpq(self.bound[node.name])
        if self.bound.keys().isdisjoint(self._free(node)):
            return super().value(node)
        return self._tidy(self._compute(node))

    def _tidy(self, value: Value) -> Value:
        self._work += ctx.prec
        if self._work > MAX_WORK:
            raise Unknown("it takes too many operations")
        return tidy(value, 8 * ctx.prec)

    def _resolved(self, node: Expression) -> Expression:
        # A bound index must not capture a name in the model's value.
        if isinstance(node, Variable) and node.name not in self.bound:
            return value if self.bound.keys().isdisjoint(variables_of(value := super()._resolved(node))) else node
        return node

    def _exact(self, node: Apply) -> Value | None:
        match node:
            case Apply("pow", (Variable() | Entry() as base, Number(2))) if base.name not in self.bound:
                return self._squares.get(self._entry_key(base))
        return super()._exact(node) if node.operator in ("sub", "log") else None

    def _compute(self, node: Expression) -> Value:
        match node:
            case Apply(operator) if OPERATORS[operator].value:
                pass
            case Variable() | Entry():
                return self._lookup(node)
            case Binder("E"):
                if (key := self._key(node)) not in self._values:
                    pairs = [(self.weights[w - 1], x) for w, x in self._each(node, self.value, *self._ends(node))]
                    self._values[key] = sum((p * x for p, x in pairs), fmpq(0)) / sum(p for p, _ in pairs)
                return self._values[key]
            case Binder(operator, _, (_, _)) if operator != "vector":
                return self._fold(node)
            case Apply("if", (condition, then, otherwise)):
                return self.value(then if self.holds(condition) else otherwise)
            case Apply("call", (function, *points)):
                terms = self._beside(self._named(self.model.functions, function), *points)
                return sum((curves.value_at(*term) for term in terms), fmpq(0))
            case Apply("grad" | "proj" as operator, (name, point, *index)):
                each = self._beside(
                    self._named(self.model.functions if operator == "grad" else self.model.boxes, name), point
                )
                image = self._mirrored([(curves.slope_at if operator == "grad" else curves.nearest)(*x) for x in each])
                return image[self._coordinate([*index, ONE][0], len(each), node) - 1]
            case Apply("det" | "eigmin" | "inverse" as operator, (rows, *indices)):
                matrix = matrices.as_matrix(self._listed(rows))
                if operator != "inverse":
                    return matrix.det() if operator == "det" else matrices.least_eigenvalue(matrix)
                if compare(matrix.det(), "==", fmpq(0)):
                    raise Undefined(node, Relation(Apply("det", (rows,)), "!=", ZERO))
                row, column = (self._coordinate(index, matrix.nrows(), node) - 1 for index in indices)
                return matrix.inv()[row, column]
        return super()._compute(node)

    def _lookup(self, node: Variable | Entry) -> Value:
        key, symbol = self._entry_key(node), self.sequent.symbols.get(node.name)
        if key not in self._values:
            sizes = symbol.shape if symbol else ()
            for index, size in zip(reversed(head_of(node)[1]), reversed(sizes), strict=False):
                with self._binding({}):
                    count = self._whole(size, node)
                self._coordinate(index, count, node)
            self._values[key] = value = self._value_of(node.name, key[1:])
            if symbol and symbol.kind == "integer":
                self._integer(node, value, node)
        return self._values[key]

    def _value_of(self, name: str, indices: tuple[int, ...]) -> Value:
        head = Entry(name, tuple(Number(Fraction(index)) for index in indices)) if indices else Variable(name)
        for left, bound, tests, right in [(head, (), [], self.given[head])] if head in self.given else self.rules:
            if head_of(left)[0] != name or len(places := children(left)) != len(indices):
                continue
            with self._binding(dict.fromkeys(bound, 0)):
                # Each index is taken to be one variable plus an offset, and that guess is then checked.
                offsets = [(self._free(x), i - self._whole(x, left)) for x, i in zip(places, indices, strict=True)]
                self.bound |= {x: offset for names, offset in offsets for x in names if x in bound}
                if self._entry_key(left) == (name, *indices) and all(map(self.holds, tests)):
                    self._solved_by[name, *indices] = self._key(right)
                    if isinstance(right, Apply) and right.operator == "sqrt":
                        self._squares[name, *indices] = self.value(right.arguments[0])
                    return self.value(right)
        raise BadInput(f"the model gives {to_text(head):.80} no value")

    def _fold(self, node: Binder) -> Value:
        """Partial results are kept, so that all the heads, or all the tails, of a sum cost no more than the sum."""
        low, high = self._ends(node)
        first, way = (low, 1) if self.bound.keys().isdisjoint(self._free(node.ends[0])) else (high, -1)
        key = (node, first, way, *self._key(Binder("all", node.index, (), node.body, node.where)))
        partial = self._lists.setdefault(key, [{"sum": fmpq(0), "prod": fmpq(1)}.get(node.operator)])
        fold = OPERATORS[BINDERS[node.operator]].value
        assert fold
        places = range(low, high + 1)[::way]
        new = places[len(partial) - 1 :]
        terms = dict(self._each(node, self.value, *sorted((new[0], new[-1])))) if new else {}
        # A recursion in the terms may have made `partial` longer meanwhile.
        for place in places[len(partial) - 1 :]:
            present = [term for term in (partial[-1], terms.get(place)) if term is not None]
            partial.append(self._tidy(reduce(fold, present)) if present else None)
        result: Value | None = partial[max(high - low + 1, 0)]
        if result is None:
            raise Undefined(node, nonempty(node))
        return result

    def _ends(self, node: Binder) -> tuple[int, int]:
        if len(node.ends) == 1:
            raise Unknown("an infinite range cannot be run through")
        ends = (
            [-floor(-self.value(node.ends[0])), floor(self.value(node.ends[1]))]
            if node.ends
            else [fmpq(1), fmpq(len(self.weights))]
        )
        low, high = (self._integer(node, tidy(end), node) for end in ends)
        if high - low > MAX_TERMS:
            raise Unknown(f"a range may have at most {MAX_TERMS:,} terms")
        return low, high

    def _each(
        self, node: Binder, compute: Callable[[Expression], Any], low: int, high: int
    ) -> Iterator[tuple[int, Any]]:
        for place in range(low, high + 1):
            with self._binding(self.bound | {node.index: place}):
                found = [(place, compute(node.body))] if all(map(self.holds, node.where)) else []
            yield from found

    def _listed(self, node: Expression) -> Any:
        """A number, or the coordinates of a vector or a matrix."""
        if not (isinstance(node, Binder) and node.operator == "vector"):
            return self.value(node)
        if (key := self._key(node)) not in self._lists:
            self._lists[key] = [x for _, x in self._each(node, self._listed, *self._ends(node))]
        return self._lists[key]

    def _beside(self, pieces: Sequence[Any], *points: Expression) -> list[tuple[Any, Value]]:
        coordinates = [
            x for point in map(self._listed, points) for x in (point if isinstance(point, list) else [point])
        ]
        if len(pieces) != len(coordinates) or any(isinstance(x, list) for x in coordinates):
            raise BadInput("a function or a set of the model has another dimension than its argument")
        return list(zip(pieces, self._mirrored(coordinates), strict=True))

    def _mirrored(self, point: list[Value]) -> list[Value]:
        """A reflection keeps distances and is its own inverse, so it keeps the properties of a function or a set."""
        normal = list(map(rational, self.model.mirror))
        if len(point) != len(normal) or len(point) < 2 or not any(self.model.mirror):
            return point
        share = sum(map(mul, point, normal), fmpq(0)) * 2 / sum(map(mul, normal, normal))
        return [x - share * n for x, n in zip(point, normal, strict=True)]

    def _named(self, table: dict[str, Any], node: Expression) -> Any:
        name, *indices = self._entry_key(node)
        found = table.get(f"{name}[{', '.join(map(str, indices))}]") or table.get(name)
        if not found or (table is self.model.boxes and any(low > high for low, high in found)):
            raise BadInput(f"the model gives {name} no value")
        return found

    def _coordinate(self, index: Expression, size: int, part: Expression) -> int:
        if not 1 <= (place := self._whole(index, part)) <= size:
            raise Undefined(
                part, Relation(index, ">=", ONE) if place < 1 else Relation(index, "<=", Number(Fraction(size)))
            )
        return place

    def _whole(self, node: Expression, part: Expression) -> int:
        match node:
            case Variable(name) if name in self.bound:
                return self.bound[name]
            case Apply("add", (Variable(name), Number(step))) if name in self.bound and step.denominator == 1:
                return self.bound[name] + step.numerator
        return self._integer(node, self.value(node), part)

    def _entry_key(self, node: Expression) -> Key:
        name, indices, _ = head_of(node)
        return name, *(self._whole(index, node) for index in indices)

    def _key(self, node: Expression) -> Key:
        return node, *map(self.bound.get, self._free(node))

    @contextmanager
    def _binding(self, bound: dict[str, int]) -> Iterator[None]:
        outer, self.bound = self.bound, bound
        try:
            yield
        finally:
            self.bound = outer


def _equation(condition: Expression) -> Rule | None:
    binders: list[Binder] = []
    while isinstance(condition, Binder):
        binders, condition = [*binders, condition], condition.body
    match condition:
        case Relation(Entry() as left, "==", right):
            tests = [test for each in binders for test in range_at(each, Variable(each.index))]
            return left, tuple(each.index for each in binders), tests, right
    return None
