"""Writes a distribution, unknown functions and convex sets as families of numbers, so that one search serves for all.

A function is a sum over its coordinates of curves with two knots. They are piecewise linear, or piecewise quadratic
if a gradient or a curvature is mentioned. A set is a box. Both may be turned away from the axes by a mirror.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product

from verify.claims.models import Curve, Model
from verify.maths.grammar import parse_term
from verify.maths.operators import PROPERTIES
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Sequent, Symbol, Variable
from verify.maths.walking import (
    body_at,
    children,
    conjuncts,
    fresh_name,
    head_of,
    joined,
    map_children,
    parts,
    substitute,
    variables_of,
)
from verify.prover.models.numerals import adding_to_one
from verify.support.terms import is_vector

OUTCOMES, WEIGHT, MIRROR = Variable("#outcomes"), "#weight", "#mirror"

# In these, x is a coordinate, a and b are the knots, p, q and r the slopes or curvatures of the three pieces, and s
# the slope at a. The family for b holds its distance from a.
_LINEAR = "p*min(x - a, 0) + q*(min(max(x, a), b) - a) + r*max(x - b, 0)"
_QUADRATIC = "s*(x - a) + (p*min(x - a, 0)^2 + q*(max(x - a, 0)^2 - max(x - b, 0)^2) + r*max(x - b, 0)^2)/2"
_GRADIENT = f"s + ({_LINEAR})"
_PROPERTIES = {
    "convex": ("p <= q <= r", "min(p, q, r) >= 0"),
    "concave": ("p >= q >= r", "max(p, q, r) <= 0"),
    "increasing": ("min(p, q, r) > 0", "s > 0 and s + q*(b - a) > 0 and p <= 0 <= r"),
    "decreasing": ("max(p, q, r) < 0", "s < 0 and s + q*(b - a) < 0 and r <= 0 <= p"),
    "lipschitz": ("max(abs(p), abs(q), abs(r)) <= x", "p == 0 and r == 0 and max(abs(s), abs(s + q*(b - a))) <= x"),
    "strongly_convex": ("", "min(p, q, r) >= x"),
    "smooth": ("", "max(abs(p), abs(q), abs(r)) <= x"),
}
_STEEPEST = ("max(p^2, q^2, r^2)", "max(s^2, (s + q*(b - a))^2)")


class Lowering:
    def __init__(self, original: Sequent, mirrored: bool = False) -> None:
        self.original, self.term = original, cache(self._term)
        everything = list(parts(*original.goals, *original.conditions, *(x for _, x in original.definitions)))
        uses = [x for x in everything if isinstance(x, Apply)]
        self.curved = {head_of(x.arguments[0])[0] for x in uses if x.operator in ("grad", "smooth", "strongly_convex")}
        self.dimensions: dict[str, Expression] = {}
        self.space: Expression | None = None
        """The dimension of the vectors that functions and sets take."""
        for use in uses:
            if use.operator in ("call", "grad", "proj", "in"):
                head, *points = use.arguments[:: -1 if use.operator == "in" else 1]
                scalars = Number(Fraction(len(points) if use.operator == "call" else 1))
                self.dimensions[head_of(head)[0]] = points[0].ends[1] if is_vector(points[0]) else scalars
                self.space = self.dimensions[head_of(head)[0]] if is_vector(points[0]) else self.space
        symbols, conditions = dict[str, Symbol](), list[Expression]()
        self.mirrored = mirrored
        if mirrored and self.space:
            symbols[MIRROR] = Symbol("real", 1)
            conditions.append(Relation(self.space, ">", ONE))
        if any(x.random for x in original.symbols.values()) or any(
            isinstance(x, Binder) and not x.ends for x in everything
        ):
            symbols |= {OUTCOMES.name: Symbol("integer"), WEIGHT: Symbol("real", 1, True)}
            weight, ends = Entry(WEIGHT, (Variable("w"),)), (ONE, OUTCOMES)
            conditions += [Relation(OUTCOMES, ">=", ONE), Binder("all", "w", ends, Relation(weight, ">", ZERO))]
            conditions.append(Relation(Binder("sum", "w", ends, weight), "==", ONE))
        for name, symbol in original.symbols.items():
            if symbol.kind in ("real", "integer"):
                symbols[name] = symbol
                continue
            symbols |= {f"{name}#{x}": Symbol("real", symbol.indices + 1, symbol.random) for x in self._letters(name)}
            if symbol.kind == "function":
                symbols[f"{name}#level"] = Symbol("real", symbol.indices, symbol.random)
        conditions += [each for x in original.conditions for each in conjuncts(self.term(x))]
        goals = tuple(map(self.term, original.goals))
        definitions = tuple((name, self.term(value)) for name, value in original.definitions)
        self.sequent = Sequent(goals, tuple(conditions), definitions, symbols)

    def _letters(self, name: str) -> str:
        return "ab" if self.original.symbols[name].kind == "set" else "abpqrs" if name in self.curved else "abpqr"

    def _term(self, node: Expression) -> Expression:
        match node:
            case Binder("E", index, _, body, where):
                weight, ends = Entry(WEIGHT, (Variable(index),)), (ONE, OUTCOMES)
                where = tuple(map(self.term, where))
                total = Binder("sum", index, ends, Apply("mul", (weight, self.term(body))), where)
                return Apply("div", (total, Binder("sum", index, ends, weight, where))) if where else total
            case Binder(operator, index, (), body, where):
                return Binder(operator, index, (ONE, OUTCOMES), self.term(body), tuple(map(self.term, where)))
            case Apply("finite", (Binder("E"),)):
                return Apply("and", ())
            case Apply("call", (head, *points)):
                name, indices = f"{head_of(head)[0]}#level", tuple(map(self.term, children(head)))
                curve = _QUADRATIC if head_of(head)[0] in self.curved else _LINEAR
                level = Entry(name, indices) if indices else Variable(name)
                return Apply("add", (level, self._across("sum", curve, head, points)))
            case Apply("grad" | "proj" as operator, (head, point, *index)):
                template = _GRADIENT if operator == "grad" else "min(max(x, a), max(a, b))"
                if not isinstance(point, Binder) or not index:
                    return self._filled(template, head, ONE, point)
                place = Variable(fresh_name("#i", variables_of(node)))
                image = self._filled(template, head, place, self._coordinate(point, place))
                return self._coordinate(Binder("vector", place.name, point.ends, image), self.term(index[0]))
            case Apply("in", (point, head)):
                return self._across("all", "a <= x <= b", head, [point])
            case Apply(operator, (head, *constant)) if operator in PROPERTIES:
                curved, size = head_of(head)[0] in self.curved, self.dimensions.get(head_of(head)[0], ONE)
                index, x = fresh_name("#i", variables_of(node)), [*constant, ZERO][0]
                each = self._filled(_PROPERTIES[operator][curved], head, Variable(index), x)
                found: list[Expression] = [Binder("all", index, (ONE, size), each)]
                if operator == "lipschitz" and size != ONE:
                    steepest = Binder(
                        "sum", index, (ONE, size), self._filled(_STEEPEST[curved], head, Variable(index), x)
                    )
                    found.append(Relation(Apply("sqrt", (steepest,)), "<=", self.term(x)))
                return joined("and", found)
        return map_children(self.term, node)

    def _coordinate(self, vector: Binder, place: Expression) -> Expression:
        """After the reflection, if there is one."""
        if not self.mirrored or vector.ends[1] != self.space:
            return body_at(vector, place)
        normal = Entry(MIRROR, (index := Variable(fresh_name("#j", variables_of(vector))),))
        along, square = (
            Binder("sum", index.name, vector.ends, Apply("mul", (normal, x))) for x in (body_at(vector, index), normal)
        )
        twice = Apply("mul", (Number(Fraction(2)), Entry(MIRROR, (place,)), Apply("div", (along, square))))
        return Apply("sub", (body_at(vector, place), twice))

    def _across(self, operator: str, template: str, head: Expression, points: list[Expression]) -> Expression:
        if is_vector(vector := points[0]):
            index = Variable(fresh_name(vector.index, variables_of(head, vector)))
            body = self._filled(template, head, index, self._coordinate(vector, index))
            return Binder(operator, index.name, vector.ends, body)
        each = [self._filled(template, head, Number(Fraction(i)), x) for i, x in enumerate(points, 1)]
        return joined("add" if operator == "sum" else "and", each)

    def _filled(self, template: str, head: Expression, place: Expression, x: Expression) -> Expression:
        indices = tuple(map(self.term, (*children(head), place)))
        entries: dict[str, Expression] = {letter: Entry(f"{head_of(head)[0]}#{letter}", indices) for letter in "abpqrs"}
        if self.original.symbols[head_of(head)[0]].kind == "function":
            entries["b"] = Apply("add", (entries["a"], Apply("abs", (entries["b"],))))
        return substitute(
            parse_term(template, "p" if re.search("[<>=]", template) else "n"), {**entries, "x": self.term(x)}
        )

    def model(
        self, values: dict[str, str], exact: Callable[..., Fraction], ranges: Callable[[str], list[range]]
    ) -> Model:
        """`exact` gives the value of a name at some indices, and `ranges` those that a name has."""
        count = int(exact(OUTCOMES.name)) if WEIGHT in self.sequent.symbols else 0
        mirror = tuple(exact(MIRROR, i) for i in ranges(MIRROR)[0]) if MIRROR in self.sequent.symbols else ()
        model = Model(values, adding_to_one([exact(WEIGHT, w + 1) for w in range(count)]), {}, {}, mirror)
        for name, symbol in self.original.symbols.items():
            for head, at, coordinates in _members(name, ranges) if symbol.kind in ("function", "set") else ():
                rows = [[exact(f"{name}#{x}", *at, i) for x in self._letters(name)] for i in coordinates]
                if symbol.kind == "set":
                    model.boxes[head] = tuple((a, max(a, b)) for a, b in rows)
                else:
                    levels = [exact(f"{name}#level", *at), *[Fraction(0)] * len(rows)]
                    model.functions[head] = tuple(_curve(level, *row) for level, row in zip(levels, rows, strict=False))
        return model


def _members(name: str, ranges: Callable[[str], list[range]]) -> Iterator[tuple[str, tuple[int, ...], range]]:
    *own, coordinates = ranges(f"{name}#a")
    for at in product(*own):
        yield f"{name}[{', '.join(map(str, at))}]" if at else name, at, coordinates


def _curve(
    level: Fraction, a: Fraction, b: Fraction, p: Fraction, q: Fraction, r: Fraction, s: Fraction | None = None
) -> Curve:
    zero, changes = Fraction(0), ((a, q - p), (a + abs(b), r - q)) if b else ((a, r - p),)
    knots = [(at, change) for at, change in changes if change]
    if s is None:
        return Curve((level - p * a, p, zero), tuple((at, change, zero) for at, change in knots))
    return Curve((level - s * a + p * a * a / 2, s - p * a, p), tuple((at, zero, change) for at, change in knots))
