"""The bounds of a context as a list of facts, and which of them can matter to a goal."""

from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from verify.checker.proofs import steps
from verify.checker.proofs.context import Context, Inequality, affine
from verify.checker.proofs.forms import Atom, Form, number
from verify.checker.proofs.intervals import Interval
from verify.maths.terms import Problem
from verify.prover.proving.rationals import shortened
from verify.prover.proving.shapes import slope_in, variables
from verify.support.terms import linked

Cores = frozenset[Form]
"""Keys of a context's bounds."""


def context_of(problem: Problem) -> Context:
    """Problems with the same conditions share it."""
    return _conditions(replace(problem, goals=(), definitions=()))


_conditions = lru_cache(maxsize=32)(steps.conditions)


def new_names(context: Context, preferred: str, number: int) -> list[str]:
    names = chain(preferred, (f"{preferred[0]}_{index}" for index in range(1, 1000)))
    return list(islice((name for name in names if context.names.isdisjoint((name, name.replace("_", "")))), number))


def facts_on(context: Context, core: Form) -> list[Inequality]:
    """With short constants."""
    low, high = context.bounds[core]
    return within(
        core, Interval(low._replace(value=shortened(low.value, -1)), high._replace(value=shortened(high.value, 1)))
    )


def within(form: Form, values: Interval) -> list[Inequality]:
    sides = zip((form, -form), (values.low, values.high.negated()), strict=True)
    return [Inequality(side - number(end.value), bool(end.nudge)) for side, end in sides if not end.infinity]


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
    cores = relations(context, ignored) if variables(goal) else []
    return frozenset(cores).difference(linked(cores, variables, variables(goal)))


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
    own = [core for core in cores if atom in core.atoms]
    return own if _is_free(context, atom, [fact.form for core in own for fact in facts_on(context, core)]) else []


def _is_free(context: Context, atom: Atom, forms: list[Form]) -> bool:
    """Whether the variable's range lets it go far enough one way to make all these forms positive."""
    directions = {end.infinity for end in context.range(atom.value)} - {0}
    for form in forms:
        slope = slope_in(form, atom) if directions else None
        directions &= {0 if slope is None else context.signs(slope).sign(strict=True)}
    return bool(directions)


def is_unbounded(context: Context, goal: Form, ignored: Cores) -> bool:
    """Whether one variable can make the goal negative, and keep to the facts."""
    facts = [fact.form for core in relations(context, ignored) for fact in facts_on(context, core)]
    return any(_is_free(context, x, [-goal, *(f for f in facts if x in f.atoms)]) for x in variables(goal))
