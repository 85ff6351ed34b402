"""Checks the types in a statement, and writes it with numbers alone.

A vector or a matrix becomes a family of coordinates, and a random variable a family indexed by the outcome.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from verify.claims.errors import BadInput
from verify.maths.grammar import parse_term
from verify.maths.operators import OPERATORS, PROPERTIES
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Lambda, Number, Relation, Symbol, Variable
from verify.maths.walking import conjuncts, fresh_name, head_of, joined, substitute, variables_of

Shape = tuple[Expression, ...]


class Shaped(NamedTuple):
    shape: Shape
    at: Callable[..., Expression]
    """Takes an index for each dimension."""


class Place(NamedTuple):
    outcome: str
    bound: frozenset[str] = frozenset()


class Coordinates:
    """`shapes` gives each vector's and matrix's number of indices, and its dimensions. No new index is in `taken`."""

    def __init__(
        self, shapes: Mapping[str, tuple[int, Shape]], random: Collection[str], taken: Collection[str]
    ) -> None:
        self.shapes, self.random = shapes, random
        # Renaming an index keeps its stem, so new indices get stems of their own.
        stems = {name.split("_")[0] for name in taken}
        self.index, outcome = (
            next(x for x in (*letters, *(f"{letters[0]}{n}" for n in range(len(stems) + 1))) if x not in stems)
            for letters in ("ijk", "wv")
        )
        self.top = Place(outcome)
        self.symbols: dict[str, Symbol] = {}
        self.identities: set[Expression] = set()
        """The dimensions of the identity matrices that it met."""
        self._domains: dict[str, list[Shape]] = {}
        self.term = cache(self._term)

    def surely(self, proposition: Expression) -> list[Expression]:
        """Propositions that together say that it holds at every outcome."""
        outcome, each = self.top.outcome, conjuncts(self.proposition(proposition, self.top))
        return [Binder("all", outcome, (), p) if outcome in variables_of(p) else p for p in each]

    def is_random(self, term: Expression) -> bool:
        """Of a term in coordinates."""
        return any(name.split("_")[0] == self.top.outcome for name in variables_of(term))

    def number(self, node: Expression, place: Place) -> Expression:
        return self._shaped(node, place, 0).at()

    def proposition(self, node: Expression, place: Place) -> Expression:
        match node:
            case Relation(left, sign, right):
                shape, sides = self._alike(node, [self.term(left, place), self.term(right, place)], mixed=True)
                if shape and (sign == "!=" or (len(shape) == 2 and sign != "==")):
                    raise _mistyped(node, "vectors have no !=, and matrices are compared with psd and pd")
                return self._over("all", shape, lambda *at: Relation(sides[0](*at), sign, sides[1](*at)))
            case Binder(_, index, _, body):
                ends, inside, where = self._range(node, place)
                return Binder("all", index, ends, self.proposition(body, inside), where)
            case Apply("and", operands):
                return Apply("and", tuple(self.proposition(each, place) for each in operands))
            case Apply("or"):
                return Relation(_branch(self._condition(node, place), ONE, ZERO), ">", ZERO)
            case Apply("in", (point, Apply("reals" | "simplex" as space, sizes))):
                if self.term(point, place).shape != tuple(self.number(size, place) for size in sizes):
                    raise _mistyped(node, "the dimensions differ")
                if space == "reals":
                    return Apply("and", ())
                simplex = "x >= 0 and sum(x[i] for i in 1..size(x)) == 1"
                return self.proposition(self._meaning(simplex, "p", point), place)
            case Apply("in", (point, region)):
                return Apply("in", (self._whole(self.term(point, place)), self._name(region, place, "set").at()))
            case Apply(operator, (function, *constants)) if operator in PROPERTIES:
                name = self._name(function, place, "function").at()
                return Apply(operator, (name, *(self.number(each, place) for each in constants)))
            case Apply("finite", (series,)) if isinstance(total := self.number(series, place), Binder):
                return Apply("finite", (total,))
            case Apply(operator, arguments) if OPERATORS[operator].meaning:
                return self.proposition(self._meaning(OPERATORS[operator].meaning, "p", *arguments), place)
        raise _mistyped(node, "it cannot be stated")

    def _term(self, node: Expression, place: Place) -> Shaped:
        match node:
            case Variable(name) if name in place.bound:
                return _scalar(node)
            case Variable() | Entry():
                return self._name(node, place, "real")
            case Binder("sum" | "prod" | "max" | "min" as operator, index, _, body):
                ends, inside, where = self._range(node, place)
                shape, at = self.term(body, inside) if operator == "sum" else self._shaped(body, inside, 0)
                if operator in ("max", "min"):
                    return _scalar(Binder(operator, index, ends, at(), where))
                neutral, condition = ZERO if operator == "sum" else ONE, Apply("and", where)
                return Shaped(
                    shape, lambda *i: _bound(operator, index, ends, lambda *j: _branch(condition, at(*j), neutral), i)
                )
            case Apply("pow", (Apply("norm", (vector,)), Number(2))):
                return self.term(Apply("dot", (vector, vector)), place)
            case Apply("E", (body, *given)):
                inside = place._replace(
                    outcome=fresh_name(self.top.outcome, {place.outcome}) if given else place.outcome
                )
                pairs = [Relation(self.number(each, inside), "==", self.number(each, place)) for each in given]
                shape, at = self.term(body, inside)
                return Shaped(shape, lambda *i: _bound("E", inside.outcome, (), at, i, tuple(pairs)))
            case Apply("if", (condition, *branches)):
                test = self._condition(condition, place)
                shape, (then, otherwise) = self._alike(node, [self.term(each, place) for each in branches])
                return Shaped(shape, lambda *i: _branch(test, then(*i), otherwise(*i)))
            case Apply("call" | "grad" | "proj" as use, (name, *points)) if use == "call" or len(points) == 1:
                head = self._name(name, place, "set" if use == "proj" else "function").at()
                shaped = [self.term(point, place) for point in points]
                domain = [each.shape for each in shaped]
                if self._domains.setdefault(head_of(name)[0], domain) != domain:
                    raise _mistyped(node, "its arguments have other dimensions elsewhere; a zero vector is 0*x")
                arguments = (head, *map(self._whole, shaped))
                return Shaped(() if use == "call" else shaped[0].shape, lambda *i: Apply(use, arguments + i))
            case Apply("ind" | "P" as operator, (event, *given)):
                indicator = Apply("if", (event, ONE, ZERO))
                return self.term(Apply("E", (indicator, *given)) if operator == "P" else indicator, place)
            case Apply(_, arguments):
                return self._operation(node, [self.term(each, place) for each in arguments], place)
            case Binder() | Relation():
                raise _mistyped(node, "it cannot be stated")
        return _scalar(node)

    def _operation(self, node: Apply, operands: list[Shaped], place: Place) -> Shaped:
        operator, row, (shape, at) = node.operator, OPERATORS[node.operator], operands[0]
        ranks, square = [len(each.shape) for each in operands], len(shape) == 2 and shape[0] == shape[1]
        match operator:
            case "add" | "sub" | "neg":
                shape, sides = self._alike(node, operands)
                return Shaped(shape, lambda *i: Apply(operator, tuple(side(*i) for side in sides)))
            case "mul" if sum(map(bool, ranks)) > 1:
                last = max(position for position, rank in enumerate(ranks) if rank)
                before, after = (joined("mul", each) for each in (node.arguments[:last], node.arguments[last:]))
                return self._product(node, self._shaped(before, place, 2), self.term(after, place))
            case "mul" | "div" if operator == "mul" or not ranks[1]:
                shape = max((each.shape for each in operands), key=len)
                return Shaped(shape, lambda *i: Apply(operator, tuple(x.at(*i[: len(x.shape)]) for x in operands)))
            case "pnorm" if not any(ranks) and not (isinstance(p := node.arguments[1], Number) and p.value > 0):
                raise _mistyped(node, "the p in the norm of a number must be a positive number")
            case "norm" | "norm1" | "maxnorm" | "pnorm" | "dot" if not any(ranks):
                return self.term(
                    Apply("mul", node.arguments) if operator == "dot" else Apply("abs", node.arguments[:1]), place
                )
            case "entry" if ranks == [len(ranks) - 1] + [0] * (len(ranks) - 1):
                return _scalar(at(*(each.at() for each in operands[1:])))
            case "size" if len(shape) == 1 or square:
                return _scalar(shape[0])
            case "outer" if ranks == [1, 1]:
                return Shaped(shape + operands[1].shape, lambda i, j: Apply("mul", (at(i), operands[1].at(j))))
            case "identity" if ranks == [0] and place.bound.isdisjoint(variables_of(at())):
                self.identities.add(at())
                return Shaped((at(), at()), lambda i, j: Apply("if", (Relation(i, "==", j), ONE, ZERO)))
            case "transpose" if ranks == [2]:
                return Shaped(shape[::-1], lambda i, j: at(j, i))
            case "inverse" | "det" | "eigmin" if square and ranks == [2]:
                matrix = self._whole(operands[0])
                return Shaped(shape if operator == "inverse" else (), lambda *i: Apply(operator, (matrix, *i)))
            case _ if row.meaning and (operator != "dot" or shape == operands[1].shape):
                return self.term(self._meaning(row.meaning, "n", *node.arguments), place)
            case _ if not any(ranks) and (row.value or operator.startswith("O")):
                return _scalar(Apply(operator, tuple(each.at() for each in operands)))
        raise _mistyped(node, f"{operator} does not take these")

    def _product(self, node: Apply, matrix: Shaped, other: Shaped) -> Shaped:
        if matrix.shape[1] != other.shape[0]:
            raise _mistyped(node, "the dimensions differ")

        def at(i: Expression, *j: Expression) -> Expression:
            return self._over("sum", other.shape[:1], lambda k: Apply("mul", (matrix.at(i, k), other.at(k, *j))), i, *j)

        return Shaped((matrix.shape[0], *other.shape[1:]), at)

    def _name(self, node: Expression, place: Place, kind: str) -> Shaped:
        name, indices, arguments = head_of(node)
        count, shape = self.shapes.get(name, (len(indices), ()))
        if not name or arguments or name in place.bound or len(indices) not in (count, count + len(shape)):
            raise _mistyped(node, f"expected the name of a {kind} with {count} indices")
        outcome = (Variable(place.outcome),) if name in self.random else ()
        symbol = Symbol(kind, len(outcome) + count + len(shape), bool(outcome), shape)  # type: ignore[arg-type]
        if self.symbols.setdefault(name, symbol) != symbol:
            raise BadInput(f"{name} is used in two ways: as a number, a function or a set, or with other indices")
        given = (*outcome, *(self.number(index, place) for index in indices))
        return Shaped(shape[len(indices) - count :], lambda *i: Entry(name, given + i) if given + i else node)

    def _range(self, binder: Binder, place: Place) -> tuple[Shape, Place, tuple[Expression, ...]]:
        sizes = variables_of(*(size for _, shape in self.shapes.values() for size in shape))
        if not binder.ends or binder.index in (*sizes, *self.shapes, *self.random):
            raise _mistyped(binder, "an index needs a range, and a name of its own")
        inside = place._replace(bound=place.bound | {binder.index})
        where = [each for condition in binder.where for each in conjuncts(self.proposition(condition, inside))]
        plain = (x if isinstance(x, Relation) else Relation(_branch(x, ONE, ZERO), ">", ZERO) for x in where)
        return tuple(self.number(end, place) for end in binder.ends), inside, tuple(plain)

    def _condition(self, node: Expression, place: Place) -> Expression:
        if isinstance(node, Apply) and node.operator in ("and", "or"):
            return Apply(node.operator, tuple(self._condition(each, place) for each in node.arguments))
        return self.proposition(node, place)

    def _meaning(self, template: str, kind: str, *arguments: Expression) -> Expression:
        names = ["x", "y"][: 1 + ("y" in template)]
        given = [f"g{number}" for number in range(len(arguments) - len(names))]
        text = re.sub(r"\bi\b", self.index, template).replace(", g", "".join(f", {g}" for g in given))
        return substitute(
            parse_term(text, kind), {x: Lambda((), a) for x, a in zip(names + given, arguments, strict=True)}
        )

    def _over(self, operator: str, shape: Shape, at: Callable[..., Expression], *outer: Expression) -> Expression:
        """A binder for each dimension. Their indices avoid the variables in `outer`."""
        if not shape:
            return at()
        index = Variable(fresh_name(self.index, variables_of(*outer)))
        body = self._over(operator, shape[1:], lambda *rest: at(index, *rest), index, *outer)
        return Binder(operator, index.name, (ONE, shape[0]), body)

    def _whole(self, shaped: Shaped) -> Expression:
        return self._over("vector", *shaped)

    def _shaped(self, node: Expression, place: Place, rank: int) -> Shaped:
        if len((shaped := self.term(node, place)).shape) != rank:
            raise _mistyped(node, f"expected a {('number', 'vector', 'matrix')[rank]}")
        return shaped

    def _alike(
        self, node: Expression, operands: Sequence[Shaped], mixed: bool = False
    ) -> tuple[Shape, list[Callable[..., Expression]]]:
        """Their common shape. A zero has any; and if `mixed`, so has every number beside a vector."""
        shape = max((each.shape for each in operands), key=len)
        if any(x.shape != shape and (x.shape or not (x.at() == ZERO or (mixed and len(shape) == 1))) for x in operands):
            raise _mistyped(node, "the dimensions differ")
        return shape, [lambda *i, x=x: x.at(*i[: len(x.shape)]) for x in operands]


def _scalar(term: Expression) -> Shaped:
    return Shaped((), lambda: term)


def _bound(
    operator: str, index: str, ends: Shape, at: Callable[..., Expression], i: Shape, where: Shape = ()
) -> Expression:
    """A coordinate of a sum or an expectation of vectors. The coordinate's own index must not be captured."""
    holes = {f"#{number}": each for number, each in enumerate(i)}
    binder = Binder(operator, index, ends, at(*map(Variable, holes)), where)
    return substitute(binder, holes) if holes else binder


def _branch(condition: Expression, then: Expression, otherwise: Expression) -> Expression:
    """With a single relation in each `if`."""
    match condition:
        case Relation():
            return Apply("if", (condition, then, otherwise))
        case Apply("and" | "or" as operator, (first, *others)):
            rest = _branch(Apply(operator, tuple(others)), then, otherwise)
            return _branch(first, rest, otherwise) if operator == "and" else _branch(first, then, rest)
        case Apply("and" | "or" as operator, ()):
            return then if operator == "and" else otherwise
        case Binder(_, index, (_, _) as ends, body, where):
            failures = Binder("sum", index, ends, _branch(Apply("and", where), _branch(body, ZERO, ONE), ZERO))
            return Apply("if", (Relation(failures, "<=", ZERO), then, otherwise))
    raise _mistyped(condition, "it cannot be the condition of a case or an event")


def _mistyped(node: Expression, why: str) -> BadInput:
    return BadInput(f"in {to_text(node):.80}: {why}")
