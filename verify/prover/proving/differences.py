"""Successive difference substitution: order the variables, write each as the one before plus a gap, and look for a
polynomial in the gaps that has no negative coefficient.

The work is done on FLINT's polynomials. Each substitution is recorded as a `rewrite`, and each comparison as `cases`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count, product

import numpy as np
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from numpy.typing import NDArray

from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.forms import ONE, Atom, Form, number, total, variable
from verify.checker.proofs.limits import MAX_WORK, spend
from verify.claims import proofs
from verify.claims.proofs import Argument
from verify.prover.proving.goals import Hopeless
from verify.prover.proving.points import to_float
from verify.prover.proving.rationals import shortened
from verify.prover.proving.shapes import variables

MAX_COMPARISONS = 30
"""Inside one another."""
GRID_POINTS = 700

Chain = tuple[int, ...]
"""Places of variables that are in order: the least, and then each gap to the next."""


@dataclass(frozen=True)
class _Cell:
    """The goal, on the points where all variables and constraints are non-negative."""

    goal: fmpq_mpoly
    constraints: tuple[fmpq_mpoly, ...]
    """Linear."""
    names: tuple[str, ...]
    """The last place is for the variable that makes the goal homogeneous, and has no name until then."""
    positive: frozenset[int]
    depth: int = 0

    def text(self, linear: fmpq_mpoly) -> str:
        terms = (number(c) * (variable(self.names[m.index(1)]) if any(m) else ONE) for m, c in linear.terms())
        return str(total(terms))


def by_differences(context: Context, goal: Inequality, facts: Sequence[Form] | None, work: int) -> Argument:
    """For a polynomial goal. It uses these linear facts and the ranges of the variables, or with None only their signs.

    Raises `Hopeless` if checking the argument would take about this many operations.
    """
    atoms = variables(total(atom.value for form in (goal.form, *(facts or ())) for atom in variables(form)))
    prover = _Prover(context, atoms, goal.strict, min(work, MAX_WORK * 3 // 4))
    constraints = tuple(map(prover.polynomial, facts or ()))
    cell = _Cell(prover.polynomial(goal.form), constraints, (*map(str, atoms), ""), frozenset())
    return prover.from_ranges(cell, 0, signs_only=facts is None)


class _Prover:
    def __init__(self, context: Context, atoms: list[Atom], strict: bool, work: int) -> None:
        self.context, self.atoms, self.strict, self.work = context, atoms, strict, work
        self.ring = fmpq_mpoly_ctx.get(("x", len(atoms) + 1), "lex")
        self.x = self.ring.gens()
        self._names = (name for index in count(1) if context.names.isdisjoint((name := f"u_{index}", f"u{index}")))

    def polynomial(self, form: Form) -> fmpq_mpoly:
        return self.ring.from_dict({(*(int(dict(m).get(atom, 0)) for atom in self.atoms), 0): c for m, c in form})

    def from_ranges(self, cell: _Cell, place: int, signs_only: bool) -> Argument:
        """Measure each variable from an end of its range. Failing that, name a constraint, or split by sign."""
        if place == len(self.atoms):
            return self.cover(cell)
        x, rest = self.x[place], partial(self.from_ranges, place=place + 1, signs_only=signs_only)
        values = self.context.range(self.atoms[place].value)
        if signs_only and (sign := values.sign(strict=False)):
            return self._named(cell, place, sign * x, bool(values.sign(strict=True)), rest)
        ends = [(end, side) for end, side in zip(values, (1, -1), strict=True) if not (end.infinity or signs_only)]
        gaps = [side * (x - shortened(end.value, -side)) for end, side in ends]
        if gaps:
            cell = replace(cell, constraints=(*cell.constraints, *gaps[1:]))
            return self._named(cell, place, gaps[0], bool(ends[0][0].nudge), rest)
        for constraint in cell.constraints:
            if constraint.degrees()[place] > 0:
                return self._named(cell, place, constraint, False, rest)
        return proofs.Cases(cell.names[place], rest(cell), self._named(cell, place, -x, True, rest))

    def cover(self, cell: _Cell) -> Argument:
        if self._is_evident(cell):
            return proofs.Evident()
        constraints = tuple(each for each in cell.constraints if min(each.coeffs(), default=0) < 0)
        cell = replace(cell, constraints=constraints)
        for constraint in constraints:
            rising = [monomial for monomial, c in constraint.terms() if c > 0]
            if len(rising) == 1 and any(rising[0]):
                return self._named(cell, rising[0].index(1), constraint, False, self.cover)
        if any(len({sum(monomial) for monomial in each.monoms()}) > 1 for each in (cell.goal, *constraints)):
            return self._homogenised(cell)
        if constraints:
            terms = sorted((c, monomial.index(1)) for monomial, c in constraints[0].terms())
            if terms[-1][0] < 0:
                raise Hopeless
            weights = {place: 1 / abs(c) for c, place in (terms[0], terms[-1])}
        else:
            weights = _centre(cell.goal)
        first, *others = weights
        return self._insert(cell, weights, (), (first,), tuple(others))

    def _is_evident(self, cell: _Cell) -> bool:
        if min(cell.goal.coeffs(), default=0) < 0:
            return False
        supports = ({place for place, power in enumerate(monomial) if power} for monomial in cell.goal.monoms())
        if self.strict and not any(support <= cell.positive for support in supports):
            raise Hopeless
        return True

    def _insert(self, cell: _Cell, weights: dict[int, fmpq], below: Chain, chain: Chain, waiting: Chain) -> Argument:
        """Insertion sort of the variables over their weights. The first one waiting has passed those `below`."""
        if not waiting or self._is_evident(cell):
            return self.cover(cell)
        new, later = waiting[0], waiting[1:]
        if not chain:
            return self._insert(cell, weights, (), (*below, new), later)
        if cell.depth >= MAX_COMPARISONS:
            raise Hopeless
        cell, head = replace(cell, depth=cell.depth + 1), chain[0]
        branches = {
            new: partial(self._insert, weights=weights, below=(*below, head), chain=chain[1:], waiting=waiting),
            head: partial(self._insert, weights=weights, below=(), chain=(*below, new, *chain), waiting=later),
        }
        # A positive variable stays as it is where the two may be equal, so that a strict goal keeps a positive term.
        large, small = (head, new) if new in cell.positive and head not in cell.positive else (new, head)
        gap = self.x[large] / weights[large] - self.x[small] / weights[small]
        return proofs.Cases(
            cell.text(gap),
            self._named(cell, large, gap * weights[large], False, branches[large]),
            self._named(cell, small, -gap * weights[small], True, branches[small]),
        )

    def _named(
        self, cell: _Cell, place: int, value: fmpq_mpoly, positive: bool, then: Callable[[_Cell], Argument]
    ) -> Argument:
        """Put a new variable for this linear form in the place of one that it has."""
        x = self.x[place]
        signs = cell.positive | {place} if positive else cell.positive - {place}
        if value == x:
            return then(replace(cell, positive=signs))
        self._charge(cell)
        slope, name = value.derivative(place).coeffs()[0], next(self._names)
        images = [*self.x[:place], x + (x - value) / slope, *self.x[place + 1 :]]
        goal, *constraints = (each.compose(*images) for each in (cell.goal, *cell.constraints))
        names = (*cell.names[:place], name, *cell.names[place + 1 :])
        after = _Cell(goal, tuple(constraints), names, signs, cell.depth)
        return proofs.Rewrite(cell.names[place], after.text(images[place]), then(after), name, cell.text(value))

    def _homogenised(self, cell: _Cell) -> Argument:
        """Write each variable over a common positive denominator, of which nothing more is then known."""
        self._charge(cell)
        *olds, _ = cell.names
        *news, unit = names = tuple(next(self._names) for _ in cell.names)

        def raised(polynomial: fmpq_mpoly) -> fmpq_mpoly:
            degree = polynomial.total_degree()
            return self.ring.from_dict({(*m[:-1], degree - sum(m)): c for m, c in polynomial.terms()})

        constraints = tuple(map(raised, cell.constraints))
        after = _Cell(raised(cell.goal), constraints, names, cell.positive | {len(olds)}, cell.depth)
        argument: Argument = proofs.Combine((), self.cover(after), f"1/{unit}^{cell.goal.total_degree()}")
        if constraints:
            argument = proofs.Have(tuple(f"({after.text(each)})/{unit}" for each in constraints), argument)
        for step in reversed(list(over_denominator(olds, news, unit))):
            argument = step(argument)
        return argument

    def _charge(self, cell: _Cell) -> None:
        spend(len(cell.goal))
        self.work -= 300 + len(cell.goal) * (2 * int(cell.goal.total_degree()) + 10)
        if self.work < 0:
            raise Hopeless


def over_denominator(olds: Sequence[str], news: Sequence[str], unit: str) -> Iterator[Callable[[Argument], Argument]]:
    """Steps that write each old variable as a new one over `unit`, a new variable that is at least 1."""
    yield partial(proofs.Rewrite, olds[0], olds[0], name=unit, value=f"1 + {olds[0]}^2")
    for old, new in zip(olds, news, strict=True):
        yield partial(proofs.Rewrite, old, f"{new}/{unit}", name=new, value=f"{old}*{unit}")


def _centre(goal: fmpq_mpoly) -> dict[int, fmpq]:
    """Where to cut: at a small integer point where the homogeneous goal vanishes, or else where all are equal."""
    places = [place for place, degree in enumerate(goal.degrees()) if degree > 0]
    if len(places) < 2:
        raise Hopeless
    grid, logarithms = _grid(len(places))
    spend(len(goal) * 5)
    unit = max(map(abs, goal.coeffs()))
    coefficients = np.array([to_float(c / unit) for c in goal.coeffs()])
    terms = np.exp(logarithms @ np.array([[int(monomial[place]) for monomial in goal.monoms()] for place in places]))
    values, sizes = terms @ coefficients, terms @ np.abs(coefficients)
    if (values < -1e-11 * sizes).any():
        raise Hopeless
    zeros = grid[(values < 1e-11 * sizes)]
    centre = zeros[0] if len(zeros) else np.ones(len(places))
    return {place: fmpq(int(weight)) for place, weight in zip(places, centre, strict=True) if weight}


@cache
def _grid(dimension: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Points off the axes, those with the fewest zeros and the least sum first; and their logarithms."""
    side = max(2, math.floor(GRID_POINTS ** (1 / dimension)))
    points = (each for each in product(range(side), repeat=dimension) if math.gcd(*each) == 1 and sum(each) > 1)
    grid = np.array(sorted(points, key=lambda each: (each.count(0), sum(each))))
    return grid, np.where(grid > 0, np.log(np.maximum(grid, 1) / side), -1e4)
