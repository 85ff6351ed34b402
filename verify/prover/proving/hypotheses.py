"""The bounds of a context as a list of facts, and which of them can matter to a goal."""

from dataclasses import replace
from functools import lru_cache

from verify.checker.proofs import steps
from verify.checker.proofs.context import Context, Inequality, affine
from verify.checker.proofs.forms import Atom, Form, number
from verify.maths.terms import Problem
from verify.prover.proving.rationals import shortened
from verify.prover.proving.shapes import slope_in, variables

Cores = frozenset[Form]
"""Keys of a context's bounds."""


def context_of(problem: Problem) -> Context:
    """Problems with the same conditions share it."""
    return _conditions(replace(problem, goals=(), definitions=()))


_conditions = lru_cache(maxsize=32)(steps.conditions)


def facts_on(context: Context, core: Form) -> list[Inequality]:
    low, high = context.bounds[core]
    return [
        Inequality((core if side > 0 else -core) - number(side * shortened(end.value, -side)), strict=bool(end.nudge))
        for end, side in ((low, 1), (high, -1))
        if not end.infinity
    ]


def relations(context: Context, ignored: Cores = frozenset()) -> list[Form]:
    """The bounded forms that are more than a variable."""
    cores = (core for core in context.bounds if core not in ignored and variables(core))
    return [core for core in cores if not (core.atom and core.atom.kind == "variable")]


def equations(context: Context, ignored: Cores = frozenset()) -> list[Form]:
    """The forms that the relations say are zero."""
    bounded = ((core, *context.bounds[core]) for core in relations(context, ignored))
    return [core - number(low.value) for core, low, high in bounded if low == high]


def rewritten(context: Context, cores: Cores, atom: Atom, equal: Form) -> Cores:
    """The same bounds, in a context where the atom has been written another way."""
    moved = (steps.value_at(context, form, atom, equal) for form in cores)
    return frozenset(affine(form)[1] for form in moved if form.rational is None)


def unconnected(context: Context, goal: Form, ignored: Cores = frozenset()) -> Cores:
    """The relations that no chain of shared variables links to the goal. A goal with no variables needs them all."""
    reached, others = set(variables(goal)), relations(context, ignored)
    while linked := [core for core in others if not reached or not reached.isdisjoint(core.atoms)]:
        reached.update(atom for core in linked for atom in variables(core))
        others = [core for core in others if core not in linked]
    return frozenset(others)


def irrelevant(context: Context, goal: Form, ignored: Cores = frozenset()) -> Cores:
    """The unconnected relations, and those that can always be met by moving a variable that the goal lacks."""
    active = relations(context, ignored)
    while free := next(filter(None, (_met_by(context, active, x) for x in _other_variables(active, goal))), None):
        active = [core for core in active if core not in free]
    dropped = frozenset(relations(context, ignored)).difference(active)
    return dropped | unconnected(context, goal, ignored | dropped)


def _other_variables(cores: list[Form], goal: Form) -> list[Atom]:
    return sorted({atom for core in cores for atom in variables(core)} - goal.atoms)


def _met_by(context: Context, cores: list[Form], atom: Atom) -> list[Form]:
    """The relations with this variable, if they all hold once it is large enough, or all once it is small enough."""
    own, directions = [core for core in cores if atom in core.atoms], set()
    for core in own:
        for fact in facts_on(context, core):
            slope = slope_in(fact.form, atom)
            directions.add(0 if slope is None else context.signs(slope).sign(strict=True))
    low, high = context.range(atom.value)
    return own if directions in ({low.infinity}, {high.infinity}) and 0 not in directions else []
