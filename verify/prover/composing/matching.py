"""Finds values for a cited claim's names at which it speaks of the same terms as a goal."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice

from verify.checker.deductions.keys import key
from verify.maths.operators import is_proposition
from verify.maths.terms import Apply, Binder, Entry, Expression, Lambda, Operator, Relation, Sequent, Variable
from verify.maths.walking import body_at, children, joined, parts, substitute, variables_of
from verify.prover.composing.values import Value
from verify.prover.deductions.algebra import simplify, sub
from verify.prover.deductions.atoms import UNKNOWN
from verify.prover.deductions.solving import isolated
from verify.support.terms import FLIPPED

Values = dict[str, Value]

BEAM = 24
MAX_TARGETS = 150
MAX_MATCHES = 12
"""Of one pattern with one term."""
MAX_OPERANDS = 6
_MARK = "?"
_INVERTIBLE = ("add", "sub", "neg", "mul", "div", "pow")


class Pattern:
    """A cited claim, with its names marked so that none is taken for a name of the goal."""

    def __init__(self, sequent: Sequent) -> None:
        self.symbols = sequent.symbols
        marks: Values = {}
        for name, symbol in sequent.symbols.items():
            places = tuple(f"#{number}" for number in range(symbol.indices))
            marked = Entry(_MARK + name, tuple(map(Variable, places)))
            marks[name] = Lambda(places, marked) if places else Variable(_MARK + name)
        goals, conditions = ([substitute(x, marks) for x in each] for each in (sequent.goals, sequent.conditions))
        self.concluded = [x for x in terms_of(goals) if _names(x)]
        self.terms = list(dict.fromkeys([*self.concluded, *(x for x in terms_of(conditions) if _names(x))]))
        self.terms += [x for x in conditions if not isinstance(x, Binder) or not isinstance(x.body, Apply)]

    def matches(
        self, goal: Sequence[Expression], facts: Sequence[Expression], start: Mapping[str, Value]
    ) -> list[Values]:
        """The likeliest first. Some names may still lack a value."""
        aims = {key(x): x for x in terms_of(goal)}
        targets = list(({key(x): x for x in (*terms_of(facts), *facts)} | aims).items())[-MAX_TARGETS:]
        known = dict(targets)

        def worth(values: Values) -> float:
            found = [(x, key(substitute(x, values))) for x in self.terms if _names(x) <= values.keys()]
            shared = {name: _size(x) * (2 if name in aims else 1) for x, name in found if name in known}
            return sum(shared.values())

        beam: list[Values] = [{_MARK + name: value for name, value in start.items()}]
        for term in self.terms:
            grown = [
                found
                for values in beam
                if not _names(term) <= values.keys()
                for _, target in reversed(targets)
                for found in islice(_unify(term, target, values, ()), MAX_MATCHES)
            ]
            distinct = {_fingerprint(values): values for values in (*grown, *beam)}
            # A partial match is kept for what it may yet become.
            beam = [*sorted(distinct.values(), key=worth, reverse=True)[:BEAM], beam[-1]]
        ranked = {_fingerprint(values): values for values in beam if worth(values)}.values()
        return [{name.removeprefix(_MARK): value for name, value in values.items()} for values in ranked]


def terms_of(propositions: Sequence[Expression]) -> list[Expression]:
    """The compound terms that stand outside all binders, the largest first."""

    def outside(node: Expression) -> Iterator[Expression]:
        if children(node) and not is_proposition(node):
            yield node
        for child in () if isinstance(node, Binder) else children(node):
            yield from outside(child)

    return sorted(dict.fromkeys(x for each in propositions for x in outside(each)), key=_size, reverse=True)


def _fingerprint(values: Values) -> frozenset[tuple[str, str]]:
    return frozenset(
        (name, key(x.body, x.parameters) if isinstance(x, Lambda) else key(x)) for name, x in values.items()
    )


@lru_cache(maxsize=10_000)
def _size(term: Expression) -> int:
    return 1 + sum(map(_size, children(term)))


@lru_cache(maxsize=10_000)
def _names(term: Expression) -> frozenset[str]:
    return frozenset(x.name for x in parts(term) if isinstance(x, Variable | Entry) and x.name.startswith(_MARK))


def _unify(pattern: Expression, target: Expression, values: Values, bound: tuple[str, ...]) -> Iterator[Values]:
    """`bound` names the indices of the binders around both. A match is only a proposal, so it may be loose."""
    if _names(pattern) <= values.keys():
        if key(found := substitute(pattern, values)) == key(target) or _agree(found, target):
            yield values
        return
    if is_proposition(pattern) != is_proposition(target):
        return
    match pattern, target:
        case Variable(name), _:
            if set(bound).isdisjoint(variables_of(target)):
                yield values | {name: target}
        case Entry(name, indices), _ if name not in values and set(indices) <= set(map(Variable, bound)):
            own = variables_of(*indices)
            if len(own) == len(indices) and set(bound).difference(own).isdisjoint(variables_of(target)):
                places = {x: Variable(f"m_{number}_m") for number, x in enumerate(own)}
                yield values | {name: Lambda(tuple(x.name for x in places.values()), substitute(target, places))}
        case Entry(name, indices), Entry(other, places) if name not in values and len(indices) == len(places):
            own = tuple(f"m_{number}_m" for number in range(len(indices)))
            renamed = values | {name: Lambda(own, Entry(other, tuple(map(Variable, own))))}
            yield from _each(indices, places, renamed, bound)
        case Binder(operator, _, ends, _, ()), Binder(other, _, limits, _, ()) if operator == other:
            index = Variable(f"#{len(bound)}")
            for ranged in _each(ends, limits, values, bound):
                yield from _unify(body_at(pattern, index), body_at(target, index), ranged, (*bound, index.name))
        case Relation(left, sign, right), Relation(one, other, two):
            if sign.rstrip("=") == other.rstrip("="):
                yield from _each((left, right), (one, two), values, bound)
            if sign.rstrip("=") == FLIPPED[other].rstrip("="):
                yield from _each((left, right), (two, one), values, bound)
        case Apply("add" | "mul" as operator, operands), Apply(other, below) if operator == other:
            yield from _shared_out(operator, operands, below[:MAX_OPERANDS], values, bound)
        case Apply(operator, operands), Apply(other, below) if operator == other:
            yield from _each(operands, below, values, bound)
    if isinstance(pattern, Apply) and bound:
        yield from _solved(pattern, target, values, bound)
        return
    match pattern, target:
        case Apply(operator, (Apply() as operand,)), Apply(other, (inner,)) if operator == other:
            # As log(1 + x) matches log(T), with x = T - 1.
            yield from _solved(operand, inner, values, ())


def _solved(pattern: Apply, target: Expression, values: Values, bound: tuple[str, ...]) -> Iterator[Values]:
    """If one operand is unknown, the value that makes the whole equal to the target."""
    unknown = [x for x in pattern.arguments if not _names(x) <= values.keys()]
    if len(unknown) == 1 and pattern.operator in _INVERTIBLE and not is_proposition(target):
        operands = tuple(UNKNOWN if x in unknown else substitute(x, values) for x in pattern.arguments)
        if wanted := isolated(sub(Apply(pattern.operator, operands), target), UNKNOWN):
            yield from _unify(unknown[0], wanted, values, bound)


def _agree(one: Expression, other: Expression) -> bool:
    return not is_proposition(one) and not is_proposition(other) and key(simplify(one)) == key(simplify(other))


def _each(
    patterns: Sequence[Expression], targets: Sequence[Expression], values: Values, bound: tuple[str, ...]
) -> Iterator[Values]:
    if not patterns and not targets:
        yield values
    elif len(patterns) == len(targets):
        for found in _unify(patterns[0], targets[0], values, bound):
            yield from _each(patterns[1:], targets[1:], found, bound)


def _shared_out(
    operator: Operator,
    patterns: Sequence[Expression],
    operands: Sequence[Expression],
    values: Values,
    bound: tuple[str, ...],
) -> Iterator[Values]:
    """Each pattern takes some of the operands of a sum or a product."""
    if len(patterns) == 1:
        yield from _unify(patterns[0], joined(operator, operands), values, bound)
        return
    for count in range(1, len(operands) - len(patterns) + 2):
        for chosen in combinations(range(len(operands)), count):
            rest = [x for position, x in enumerate(operands) if position not in chosen]
            for found in _unify(patterns[0], joined(operator, [operands[x] for x in chosen]), values, bound):
                yield from _shared_out(operator, patterns[1:], rest, found, bound)
