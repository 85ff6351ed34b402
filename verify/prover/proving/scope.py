"""A context, with what the search adds to it: its facts as a list, and points that lie in it."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from verify.checker.proofs import steps
from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.forms import ZERO, Atom, Form, number, variable
from verify.checker.proofs.intervals import ORIGIN
from verify.checker.proofs.normalise import Reader
from verify.claims.errors import Rejected
from verify.prover.proving import hypotheses
from verify.prover.proving.points import Floats, Mask, Points, end_to_float
from verify.prover.proving.rationals import shortened
from verify.prover.proving.shapes import formal_derivative, slope_in, solve, variables

DRAWS, KEPT, ENOUGH = 1000, 500, 100
MAX_SWEEPS, NEWTON_STEPS = 8, 12
DECADES = (0.5, 1.5, 1.5, 4, 12, 40)
"""A point spreads its variables over this many powers of ten, each way."""
_SIMPLE = np.array([0.0, 1.0, 2.0, -1.0, 0.5])
_FAR = np.geomspace(4.2, 100, 30)
_OFFSETS = 10.0 ** np.concatenate([-_FAR, np.linspace(-4, 4, 130), _FAR])


class Scope:
    def __init__(
        self,
        context: Context,
        doubted: frozenset[Form] = frozenset(),
        points: Points | None = None,
        spare: frozenset[Form] = frozenset(),
    ) -> None:
        """The search ignores the bounds on `doubted`, which it argues against, and on `spare`, which add nothing."""
        self.context, self.doubted, self.spare, self._points = context, doubted, spare, points
        self.ignored = doubted | spare
        self._grids: dict[Atom, Points] = {}
        self._cases: dict[Inequality, Scope] = {}
        self._solutions: dict[tuple[Form, Atom, bool], Form | None] = {}
        self._limits: dict[Atom, list[Form]] = {}

    def assuming(self, fact: Inequality) -> "Scope":
        if fact not in self._cases:
            self._cases[fact] = self.moved_to(steps.assume(self.context, fact))
        return self._cases[fact]

    def knowing_more(self, context: Context) -> "Scope":
        """The same points."""
        return self if context is self.context else self.moved_to(context, self._points)

    def moved_to(self, context: Context, points: Points | None = None) -> "Scope":
        return Scope(context, self.doubted, points, self.spare)

    def rewritten(self, context: Context, atom: Atom, equal: Form) -> "Scope":
        """The scope of a context in which the atom has been written another way."""
        doubted, spare = (hypotheses.rewritten(context, cores, atom, equal) for cores in (self.doubted, self.spare))
        return Scope(context, doubted, None, spare)

    def new_name(self, preferred: str) -> str:
        return hypotheses.new_names(self.context, preferred, 1)[0]

    def facts_on(self, core: Form) -> list[Inequality]:
        return hypotheses.facts_on(self.context, core)

    @cached_property
    def relations(self) -> list[Form]:
        return hypotheses.relations(self.context, self.ignored)

    @cached_property
    def facts(self) -> list[Inequality]:
        """Those that are more than a bound on a variable."""
        return [fact for core in self.relations for fact in self.facts_on(core)]

    def limits(self, atom: Atom) -> list[Form]:
        """Values of the atom at which a fact is tight."""
        if atom not in self._limits:
            low, high = self.context.range(atom.value)
            found = [number(shortened(end.value, side)) for end, side in ((low, -1), (high, 1)) if not end.infinity]
            for fact in self.facts:
                if atom in fact.form.atoms and (solved := self._solved(fact.form, atom)) is not None:
                    both_signs = slope_in(fact.form, atom, 2) is not None and low < ORIGIN
                    found += [solved, -solved] if both_signs else [solved]
            self._limits[atom] = list(dict.fromkeys(found))
        return self._limits[atom]

    def ends(self, name: str) -> tuple[float, float]:
        low, high = self.context.range(variable(name))
        return end_to_float(low), end_to_float(high)

    @property
    def points(self) -> Points:
        if self._points is None:
            self._points = self._sample()
        return self._points

    @cached_property
    def box(self) -> Points:
        """Points that meet the bounds on single variables, and no other fact."""
        points = self._in_box(np.random.default_rng(1), KEPT)[0]
        names = sorted(points.columns)
        # Goals in many variables tend to fail where all are alike, which independent draws would never find.
        for name in names[1:] if len(names) > 3 else ():
            alike = (np.arange(KEPT) % 4 == 0) & (self.ends(name) == self.ends(names[0]))
            points = self._placed(points, name, np.where(alike, points.columns[names[0]], points.columns[name]))
        return points

    def grid(self, atom: Atom) -> Points:
        """Points in order over the whole range of one variable, as if it were real and met no other condition."""
        if atom not in self._grids:
            low, high = self.ends(atom)
            pieces = [np.array([low, high]), low + _OFFSETS, high - _OFFSETS, _OFFSETS, -_OFFSETS]
            pieces.append(np.linspace(-4, 4, 161))
            if math.isfinite(high - low):
                pieces.append(np.linspace(low, high, 201))
            column = np.unique(np.concatenate(pieces))
            column = column[(low <= column) & (column <= high) & np.isfinite(column)]
            self._grids[atom] = Points({atom: column}, len(column))
        return self._grids[atom]

    def has_simple_zero(self, form: Form) -> bool:
        """Whether the form is exactly zero, or less, at a point of small integers and ends of ranges."""
        random = np.random.default_rng(0)
        first, choices = random.integers(2, size=KEPT), random.integers(1, len(_SIMPLE) + 1, size=KEPT)
        points = Points({}, KEPT)
        for name in sorted(self.context.names):
            points = self._placed(points, name, _SIMPLE[(first + random.integers(choices)) % len(_SIMPLE)])
        cores = [core for core in self.context.bounds if core not in self.ignored]
        needs = [
            Inequality(-form),
            *(fact for core in cores for fact in hypotheses.within(core, self.context.bounds[core])),
        ]
        likely = np.all(
            [points.of(each).positive if strict else ~points.of(each).negative for each, strict in needs], 0
        )
        nothing_known = Context(self.context.names, frozenset(), {})
        for index in np.flatnonzero(likely & points.of(form).known)[:3]:
            with suppress(Rejected, OverflowError, ValueError):
                values = {x: number(Fraction(each[index]).limit_denominator()) for x, each in points.columns.items()}
                there = Reader(nothing_known, values).reread
                if all(nothing_known.shows(Inequality(there(each), strict)) for each, strict in needs):
                    return True
        return False

    def is_equation(self, fact: Inequality) -> bool:
        return steps.vanishes(self.context, fact.form)

    def _solved(self, form: Form, atom: Atom, partial: bool = False) -> Form | None:
        if (form, atom, partial) not in self._solutions:
            self._solutions[form, atom, partial] = solve(self.context, form, atom, partial)
        return self._solutions[form, atom, partial]

    def _sample(self) -> Points:
        random = np.random.default_rng(0)
        points, offsets = self._in_box(random, DRAWS)
        # Most facts are met by few random points, and matter most where they are tight: move points onto them.
        for sweep in range(1, MAX_SWEEPS + 1):
            for fact in self.facts:
                points = self._repaired(points, fact, random, offsets, scarce=sweep > 2)
            if sweep % 2 == 0:
                inside = np.flatnonzero(self.inside(points))
                if len(inside) >= ENOUGH or len(self.facts) < sweep + 2:
                    break
        return points.where(inside[:KEPT])

    def _repaired(
        self, points: Points, fact: Inequality, random: np.random.Generator, offsets: Callable[[], Floats], scarce: bool
    ) -> Points:
        """Move one variable so that the fact holds: where it fails, and unless points are scarce, at a few others."""
        is_equation = self.is_equation(fact)
        solved = [(x, self._solved(fact.form, x, is_equation)) for x in variables(fact.form)]
        choice, slack = (
            random.integers(len(solved), size=DRAWS),
            0 if is_equation or (scarce and _is_order(fact)) else 1e-11,
        )
        if is_equation and all(limit is None for _, limit in solved):
            return self._by_newton(points, fact.form, solved[0][0])
        for index, (atom, limit) in enumerate(solved):
            if limit is not None:
                wrong = points.of(fact.form).negative | (random.random(DRAWS) < 0.08 * (not scarce))
                edge, old = points.of(limit).value, points.columns[atom]
                inwards = np.sign(edge - old) * np.where(points.of(fact.form).negative, 1, -1)
                step = np.where(random.random(DRAWS) < 0.5, slack, offsets())
                new = np.where(inwards * edge > 0, edge * (1 + step), edge / (1 + step))
                if atom in self.context.integers:
                    new = np.where(inwards > 0, np.ceil(new - 1e-6), np.floor(new + 1e-6))
                chosen = wrong & (choice <= index) & np.isfinite(new)
                points = self._placed(points, atom, np.where(chosen, new, old))
        return points

    def _by_newton(self, points: Points, form: Form, atom: Atom) -> Points:
        slope = formal_derivative(form, atom)
        for _ in range(NEWTON_STEPS if slope and form.ordered[0][1] > 0 else 0):
            new = points.columns[atom] - points.of(form).value / points.of(slope or ZERO).value
            points = self._placed(points, atom, np.where(np.isfinite(new), new, points.columns[atom]))
        return points

    def _in_box(self, random: np.random.Generator, count: int) -> tuple[Points, Callable[[], Floats]]:
        """Also returns a source of further positive numbers, each on the scale of its point."""
        decades = random.choice(DECADES, count)

        def offsets() -> Floats:
            exponents: Floats = decades * random.uniform(-1, 1, count)
            return 10.0**exponents

        points = Points({}, count)
        for name in sorted(self.context.names):
            points = self._placed(points, name, _spread(*self.ends(name), offsets(), random.random(count)))
        return points, offsets

    def _placed(self, points: Points, name: str, column: Floats) -> Points:
        column = np.clip(column, *self.ends(name))
        return points.moved(name, np.round(column) if name in self.context.integers else column)

    def inside(self, points: Points) -> Mask:
        inside = np.ones(points.count, dtype=bool)
        for core in self.context.bounds.keys() - self.ignored:
            for fact in self.facts_on(core):
                values = points.of(fact.form)
                if self.is_equation(fact) or len(core) == len(core.powers) == 1:
                    tied = ~values.negative & (values.error <= 1e-9 * points.size(fact.form) + 1e-200)
                else:
                    # A tie that comes of rounding would put the point outside.
                    whole = (points.size(fact.form) < 1e6) & self.context.integral(core)
                    tied = (values.value == 0) & (whole | _is_order(fact))
                inside &= values.positive | (tied & (not fact.strict))
        return inside


def _is_order(fact: Inequality) -> bool:
    """Whether it is like x <= max(y, z), for which floats can tie exactly. Several such facts may force a tie."""
    plain = all(atom.kind in ("variable", "max", "min") for atom in fact.form.atoms)
    return plain and not fact.strict and [len(m) * abs(c) for m, c in fact.form] == [1, 1]


def _spread(low: float, high: float, offsets: Floats, chance: Floats) -> Floats:
    """Values at all scales between two ends, often at or next to an end."""
    at_end = (chance * 1000) % 1 < 0.25
    if math.isinf(low) and math.isinf(high):
        return np.where(chance < 0.5, offsets, -offsets) * (chance > 0.03)
    if math.isinf(low):
        return -_spread(-high, -low, offsets, chance)
    near_low = low * (1 + math.copysign(1e-11, low)) if low else 1e-45
    if math.isinf(high):
        return np.where(
            at_end, np.where(chance < 0.5, low, near_low), low + offsets * max(1, abs(low)) ** (chance < 0.5)
        )
    inward = (high - low) * offsets / (1 + offsets)
    near_high = high * (1 - math.copysign(1e-11, high)) if high else -1e-45
    ends = np.array([low, near_low, near_high, high])[(4 * chance).astype(int)]
    return np.where(at_end, ends, np.where(chance < 0.6, low + inward, high - inward))
