"""Rough values of terms at huge arguments, where a sum is far too long to add up. They only propose."""

from collections.abc import Mapping
from functools import reduce
from itertools import pairwise

from flint import arb, ctx, fmpq

from verify.maths.evaluation import Evaluator, Undefined
from verify.maths.terms import Apply, Binder, Expression, Relation
from verify.maths.values import Unknown, Value, larger, smaller
from verify.maths.walking import variables_of

_PRECISION = 512
_EXACT_TERMS = 6
_NODES = 24


def seems_true(proposition: Expression, path: Mapping[str, Expression], point: Mapping[str, Expression]) -> bool:
    """The path's values may use the point's names. What cannot be told passes, unless it must hold strictly."""
    with ctx.workprec(_PRECISION):
        try:
            return _Estimator({**path, **point}).holds(proposition)
        except (Undefined, Unknown, KeyError, ZeroDivisionError):
            return False


class _Estimator(Evaluator):
    def holds(self, relation: Expression) -> bool:
        if isinstance(relation, Binder):
            return all(inner.holds(relation.body) for inner, _ in self._places(relation))
        if not isinstance(relation, Relation):
            return True
        self.value(relation.left), self.value(relation.right)
        try:
            return super().holds(relation)
        except Unknown:
            return relation.sign in ("<=", ">=", "==")

    def _compute(self, node: Expression) -> Value:
        match node:
            case Apply("if", (condition, then, otherwise)):
                return self.value(then if self.holds(condition) else otherwise)
            case Binder("sum", index, (low, high), body) if index not in variables_of(body):
                return (self.value(high) - self.value(low) + 1) * self.value(body)
            case Binder("sum" | "E", _, _, body):
                return sum((weight * inner.value(body) for inner, weight in self._places(node)), fmpq(0))
            case Binder("prod", _, _, body):
                return sum((weight * arb(x.value(body)).log() for x, weight in self._places(node)), arb(0)).exp()
            case Binder("max" | "min" as operator, _, _, body) if places := self._places(node):
                return reduce(larger if operator == "max" else smaller, (inner.value(body) for inner, _ in places))
        return super()._compute(node)

    def _places(self, binder: Binder) -> list[tuple["_Estimator", Value]]:
        """The first and last indices, and between them nodes for the midpoint rule in the logarithm of the index."""
        low, high = (self.value(end) for end in binder.ends) if len(binder.ends) == 2 else (fmpq(1), fmpq(1))
        if len(binder.ends) == 1:
            low, high = self.value(binder.ends[0]), fmpq(2**60)
        count = high - low + 1
        nodes: list[tuple[Value, Value]] = [(low + k, fmpq(1)) for k in range(2 * _EXACT_TERMS) if k < count]
        if count > 2 * _EXACT_TERMS:
            nodes[_EXACT_TERMS:] = [(high - k, fmpq(1)) for k in range(_EXACT_TERMS)]
            first, last = (arb(x).log() for x in (fmpq(2 * _EXACT_TERMS + 1, 2), count - _EXACT_TERMS + fmpq(1, 2)))
            # Nodes crowd towards both ends, where a steep summand has all its mass.
            cuts = [first + (last - first) * (1 - (arb.pi() * k / _NODES).cos()) / 2 for k in range(_NODES + 1)]
            late = [last - k for k in range(1, 7) if last - k > cuts[-2]]
            early = [first + k for k in range(1, 7) if first + k < cuts[1]]
            for a, b in pairwise(sorted([*cuts, *late, *early], key=arb.mid)):
                offset = ((a + b) / 2).exp()
                nodes.append((low - 1 + offset, offset * (b - a)))
        inside = [(_Estimator({**self.point, binder.index: place}), weight) for place, weight in nodes]
        return [(inner, weight) for inner, weight in inside if all(map(inner.holds, binder.where))]
