"""The order in which unknowns get values, and how each condition is met on the way.

A condition becomes a bound on the last unknown in it, a recursion, or a repair of a whole family. Any other is left
to the search.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from verify.maths.definedness import integer_names
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Sequent, Variable
from verify.maths.walking import always_integer, children, parts, substitute, variables_of
from verify.prover.models.bounds import Bound, Condition, is_positive, isolate, offset, split
from verify.prover.models.floats import SERIES_TERMS, Batch
from verify.prover.models.lowering import OUTCOMES, WEIGHT, Lowering
from verify.prover.models.operations import Array
from verify.prover.models.recursions import defined_entries, driven_entries, lead_of, recursive_entries
from verify.prover.models.repairs import Repair, repair_for
from verify.support.terms import closure, free_names, innermost, occurrences, quantified
from verify.syntax.arithmetic import whole

MAX_IMPLIED = 60


@dataclass
class Part:
    """All about one unknown."""

    name: str
    integer: bool
    extents: list[list[Expression]]
    """For each axis, terms whose least and greatest values are its ends."""
    bounds: list[Bound] = field(default_factory=list)
    recursions: list[Bound] = field(default_factory=list)
    """Bounds that mention the families of its own group."""
    repairs: list[Repair] = field(default_factory=list)
    time: int = 0
    """The axis along which its recursions run."""
    size: bool = False
    symmetric: bool = False
    discrete: bool = False
    """Something is conditional on it, which says little unless its values repeat."""

    @property
    def needs(self) -> set[str]:
        ends = (free_names(end) for axis in self.extents for end in axis)
        return set().union(*ends, *(bound.needs for bound in self.bounds)) - {self.name}


class Plan:
    def __init__(self, original: Sequent, mirrored: bool) -> None:
        self.lowering = Lowering(original, mirrored)
        self.sequent = sequent = self.lowering.sequent
        self.parts = {
            name: Part(name, x.kind == "integer", [[] for _ in range(x.indices)]) for name, x in sequent.symbols.items()
        }
        self._measure((*sequent.goals, *sequent.conditions, *(value for _, value in sequent.definitions)))
        self.sizes = [name for name, part in self.parts.items() if part.size]
        stated = [Condition(around, x) for around, x in map(quantified, sequent.conditions) if isinstance(x, Relation)]
        conditions = [x for each in stated if not self._is_symmetry(each) for x in split(each)]
        self.positive = {name for each in conditions if (name := _positive_name(each))}
        self.integers = integer_names(sequent.symbols)
        self.groups: list[list[Part]] = []
        """In order. The families of a group are generated together, one round at a time."""
        self._order(self._pin(conditions))
        self._equations = [x for x in map(innermost, original.conditions) if isinstance(x, Relation) and x.sign == "=="]
        self.solvable = {x.left for x in self._equations if isinstance(x.left, Entry)}
        """Entries that the checker works out from their equations."""

    def size_of(self, batch: Batch) -> Array:
        return sum((abs(batch.tables[name]) for name in self.sizes), np.zeros(batch.count))

    def equal_to(self, name: str) -> list[Expression]:
        """What the conditions equate a number with, if that is how it gets its value."""
        sides = [(x.left, x.right)[::way] for x in self._equations for way in (1, -1)]
        solved = any(bound.sign == "==" for bound in self.parts[name].bounds)
        return [other for side, other in sides if solved and side == Variable(name)]

    def _measure(self, roots: tuple[Expression, ...]) -> None:
        sizes = [x for x in self.parts.values() if x.integer and not x.extents]
        anywhere: list[Expression] = [ZERO, whole(2), *(Variable(x.name) for x in sizes if x.name != OUTCOMES.name)]
        for entry, around in dict.fromkeys(each for root in roots for each in occurrences(root)):
            for axis, index in zip(self.parts[entry.name].extents, children(entry), strict=False):
                corners = _corners(index, around)
                axis += [x for x in (corners if all(map(self._is_scalar, corners)) else anywhere) if x not in axis]
        ranges = [x for x in parts(*roots) if isinstance(x, Binder)]
        ends = [end for x in ranges for end in x.ends]
        for part in self.parts.values():
            part.extents = [axis or [ONE] for axis in part.extents]
            ends += [end for axis in part.extents for end in axis]
        for part in sizes:
            part.size = any(_grows_with(end, part.name) for end in ends)
        self.ends = list(filter(self._is_scalar, dict.fromkeys(ends)))
        self.stretching = [
            x.name for x in self.parts.values() if any(_grows_with(end, x.name) for end in ends) and not x.extents
        ]
        """The numbers that can make a range long: sizes, and others such as eps in 1..ceil(1/eps)."""
        for test in (test for x in ranges for test in x.where if isinstance(test, Relation) and test.sign == "=="):
            for name in free_names(test) & self.parts.keys():
                self.parts[name].discrete = bool(self.parts[name].extents)

    def _is_scalar(self, term: Expression) -> bool:
        return all(name in self.parts and not self.parts[name].extents for name in free_names(term))

    def _is_symmetry(self, condition: Condition) -> bool:
        if len(condition.binders) < 2 or (relation := condition.relation).sign != "==":
            return False
        i, j = (Variable(binder.index) for binder in condition.binders[-2:])
        if substitute(relation.left, {i.name: j, j.name: i}) != relation.right:
            return False
        for entry, _ in occurrences(relation.left, condition.binders):
            self.parts[entry.name].symmetric |= set(children(entry)[-2:]) == {i, j}
        return True

    def _pin(self, conditions: list[Condition]) -> list[Condition]:
        """Gives definitions and recursions to their families, and returns the other conditions."""
        derived: set[str] = set()
        for choose in (defined_entries, recursive_entries, lambda each: driven_entries(each, derived)):
            for condition in list(conditions):
                if bounds := next(
                    filter(None, (isolate(condition, x, self.positive) for x in choose(condition))), None
                ):
                    self.parts[bounds[0].target.name].bounds += bounds
                    conditions.remove(condition)
            derived.update({x.name for x in self.parts.values() if any(bound.binders for bound in x.bounds)})
        return conditions

    def _order(self, conditions: list[Condition]) -> None:
        """From the last group to the first, as in Fourier-Motzkin elimination."""
        left, room = dict(self.parts), MAX_IMPLIED
        options = lru_cache(maxsize=None)(self._option)
        while left:
            reach = closure({name: part.needs & left.keys() for name, part in left.items()})
            groups = [
                [name, *(x for x in left if x != name and x in reach[name] and name in reach[x])] for name in left
            ]
            free = [x for x in groups if not any(x[0] in reach[other] for other in left if other not in x)]
            mentions = [(each, each.names) for each in conditions]

            def cost(group: list[str], mentions: list[tuple[Condition, frozenset[str]]] = mentions) -> tuple[int, ...]:
                trouble = sum(options(x, name)[0] for name in group for x, names in mentions if name in names)
                part = self.parts[group[0]]
                return part.name == WEIGHT, part.size, trouble, part.integer, -len(part.extents)

            group = [left.pop(name) for name in min(reversed(free), key=cost)]
            for part in group:
                for condition in [x for x in conditions if part.name in x.names]:
                    conditions.remove(condition)
                    _, bounds, repairs = options(condition, part.name)
                    part.bounds += bounds
                    part.repairs += repairs
                new = [x for x in dict.fromkeys(_implied(part, self.positive)) if x not in conditions]
                conditions, room = conditions + new[:room], max(room - len(new), 0)
            self.groups.insert(0, _in_turn(group))

    def _option(self, condition: Condition, name: str) -> tuple[int, list[Bound], list[Repair]]:
        """How to meet the condition by the choice of this unknown, and how much trouble that is."""
        relation, part = condition.relation, self.parts[name]
        found = [x for x in occurrences(relation, condition.binders) if x[0].name == name]
        solved = any(bound.sign == "==" and bound.binders for bound in part.bounds)
        alone = condition.names == {name}
        if len(found) == 1 and (bounds := isolate(condition, found[0][0], self.positive)):
            side = found[0][0] in (relation.left, relation.right)
            fractional = part.integer and relation.sign == "==" and not always_integer(bounds[0].limit, self.integers)
            # A recursion may leave no room for a further bound.
            trouble = 8 if solved or fractional else 2 if any(x.binders for x in part.bounds) else 0 if side else 1
            return 0 if alone else trouble, bounds, []
        for entry, around in found:
            if isinstance(entry, Entry) and len(around) > len(condition.binders) and relation.sign != "!=":
                if any(entry in parts(*binder.where) for binder in around[len(condition.binders) :]):
                    continue
                return 0 if alone else 8 if solved else 3, [], [repair_for(condition, entry, around, self.positive)]
        return 0 if alone else 8, [], []


def plan_for(sequent: Sequent, mirrored: bool = False) -> Plan:
    return _plan(sequent.goals, sequent.conditions, sequent.definitions, tuple(sequent.symbols.items()), mirrored)


@lru_cache(maxsize=32)
def _plan(goals: Any, conditions: Any, definitions: Any, symbols: Any, mirrored: bool) -> Plan:
    return Plan(Sequent(goals, conditions, definitions, dict(symbols)), mirrored)


def _corners(index: Expression, around: tuple[Binder, ...]) -> list[Expression]:
    found = [index]
    for binder in reversed(around):
        ends = (*binder.ends, Apply("add", (binder.ends[0], whole(SERIES_TERMS))))[:2]
        if binder.index in variables_of(*found):
            found = list(dict.fromkeys(substitute(x, {binder.index: end}) for x in found for end in ends))
    return found


def _grows_with(term: Expression, name: str) -> bool:
    if isinstance(term, Apply) and term.operator in ("log", "log2"):
        return False
    return term == Variable(name) or any(_grows_with(child, name) for child in children(term))


def _positive_name(condition: Condition) -> str | None:
    match condition.relation:
        case Relation(Entry(name) | Variable(name), ">" | ">=", Number(least)) if least >= 0:
            return name
        case Relation(Number(least), "<" | "<=", Entry(name) | Variable(name)) if least >= 0:
            return name
    return None


def _implied(part: Part, positive: set[str]) -> Iterator[Condition]:
    """That there is room between its bounds."""

    def sure(x: Expression) -> bool:
        return isinstance(x, Relation) and (x.sign, x.right) == (">", ZERO) and is_positive(x.left, positive)

    plain = [x for x in part.bounds if part.name not in x.needs and all(map(sure, x.guards))]
    for low, high in product(plain, plain):
        ranges = [[(x.index, x.ends, x.where) for x in each.binders] for each in (low, high)]
        matched = low.target == high.target and (ranges[0] == ranges[1] or not all(ranges))
        if matched and low is not high and low.sign[0] != "<" and high.sign[0] != ">" and low.needs | high.needs:
            relation = Relation(low.limit, "<=" if low.sign[1:] and high.sign[1:] else "<", high.limit)
            if low.limit == Apply("neg", (high.limit,)):
                relation = Relation(ZERO, relation.sign, high.limit)
            if not (relation.left == ZERO and isinstance(high.limit, Apply) and is_positive(high.limit, positive)):
                yield Condition(low.binders or high.binders, relation)


def _in_turn(group: list[Part]) -> list[Part]:
    """Finds the group's recursions and the axes along which they run, and sorts it for one round."""
    names, times = {part.name for part in group}, set[str]()
    waits: dict[str, set[str]] = {name: set() for name in names}
    for part in group:
        part.recursions = [x for x in part.bounds if x.needs & names]
        part.bounds = [x for x in part.bounds if not x.needs & names]
        for bound in part.recursions:
            indices = {binder.index for binder in bound.binders}
            for entry, around in occurrences(Apply("add", (bound.limit, *bound.guards)), bound.binders):
                if entry.name in names:
                    inner = variables_of(*(end for binder in around[len(bound.binders) :] for end in binder.ends))
                    own = set(children(bound.target))
                    times |= indices & {*inner, *variables_of(*(set(children(entry)) ^ own))}
                    lead = lead_of(entry, indices)
                    if entry.name != part.name and (lead or 0) >= (lead_of(bound.target, indices) or 0):
                        waits[part.name].add(entry.name)
    for part in group:
        steps = [(axis, offset(x)) for bound in part.recursions for axis, x in enumerate(children(bound.target))]
        timed = [(not step[1], axis) for axis, step in steps if step and step[0] in times]
        part.time = min(timed, default=(True, 0))[1]
    reach = closure(waits)
    return sorted(group, key=lambda part: len(reach[part.name]))
