"""Moves that replace an atom, at any depth, by a bound on it, where the goal is monotone in that atom."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from verify.checker.proofs.context import Inequality
from verify.checker.proofs.forms import ONE, Atom, Form, number, single, total, varying
from verify.checker.proofs.normalise import Reader
from verify.prover.proving.goals import Goal, Move
from verify.prover.proving.rationals import simplest_between
from verify.prover.proving.segments import holds, moved, to_limit
from verify.prover.proving.shapes import Limit, atoms_of, depending_on, formal_derivative, kink_limits, variables


def kinks(goal: Goal) -> Iterator[Move]:
    """Replace a ceiling, a maximum or the like by a limit."""
    for atom in atoms_of(goal.form, "floor", "ceil", "max", "min"):
        for limit in kink_limits(atom):
            yield from _in_some_terms(goal, atom, limit, 0.0)
        if atom.kind in ("floor", "ceil") and goal.context.shows(Inequality(atom.arguments[0], strict=True)):
            # Rounding a large number changes it by a small factor.
            for side, factor in _constant_ratios(goal, atom.value, atom.arguments[0]):
                if factor != 1:
                    yield from _in_some_terms(goal, atom, Limit(number(factor) * atom.arguments[0], side), 0.3)


def logarithms(goal: Goal) -> Iterator[Move]:
    """Replace a logarithm by another in the goal, or by that of its argument's largest term and a constant."""
    logs = atoms_of(goal.form, "log")
    for atom in logs:
        argument = atom.arguments[0]
        centres = [
            other.arguments[0] for other in logs if other != atom and variables(other.value) == variables(argument)
        ]
        centres += [single(part) for part in dict.fromkeys(map(varying, argument.terms)) if len(argument) > 1]
        for centre in dict.fromkeys(centres):
            if goal.context.shows(Inequality(centre, strict=True)):
                fewer = all(other in logs for other in atoms_of(Reader(goal.context).log(centre), "log"))
                for side, factor in _constant_ratios(goal, argument, centre):
                    limit = Limit(Reader(goal.context).log(number(factor) * centre), side)
                    yield from _in_some_terms(goal, atom, limit, 0.2 if fewer else 0.5)


def magnitudes(goal: Goal) -> Iterator[Move]:
    """Replace a logarithm, or a sum under a root, by a constant times another."""
    units = [atom for atom in dict.fromkeys(atom for atom, _ in goal.form.powers) if atom.kind in ("log", "base")]
    units = [atom for atom in units if not atom.constant and goal.points.of(atom.value).sign > 0]
    for atom in units if any(exponent != 1 for atom, exponent in goal.form.powers if atom in units) else ():
        for other in units:
            for side, factor in _constant_ratios(goal, atom.value, other.value) if other != atom else ():
                limit = Limit(number(factor) * other.value, side)
                yield from _in_some_terms(goal, atom, limit, 0.0 if factor == 1 else 0.2)


def _constant_ratios(goal: Goal, above: Form, below: Form) -> Iterator[tuple[int, Fraction]]:
    """Simple rationals that look like a lower bound (1) and an upper bound (-1) on a positive ratio."""
    top, bottom = goal.points.of(above), goal.points.of(below)
    ratios = (top.value / bottom.value)[(top.error + bottom.error < 1e-10 * bottom.value) & top.known]
    for side, extreme in ((1, ratios.min()), (-1, ratios.max())) if len(ratios) else ():
        if 0.03 < extreme < 30:
            exact = simplest_between(extreme * (1 - 1e-9), extreme * (1 + 1e-9))
            near = simplest_between(*sorted((extreme * (1 - side * 0.01), extreme * (1 - side * 0.05))))
            # A ratio that creeps up to 1 is not seen to reach it.
            yield side, exact if exact.denominator < 100 else Fraction(1) if 0 <= side * (extreme - 1) < 0.15 else near


def _in_some_terms(goal: Goal, atom: Atom, limit: Limit, cost: float) -> Iterator[Move]:
    """Move the atom to its limit everywhere, or in the terms where that can only make the goal harder."""
    terms = [Form([term]) for term in goal.form if depending_on(term[0], atom)]
    towards = total(term for term in terms if _slopes_towards(goal, term, atom, limit.side))
    for part in dict.fromkeys([total(terms), towards]):
        if part and _slopes_towards(goal, part, atom, limit.side):
            changed = moved(goal, atom, limit.value).of(part).minus(goal.points.of(part - goal.form))
            if holds(changed, goal):
                yield Move(cost, partial(to_limit, goal, part, atom, limit, ONE))


def _slopes_towards(goal: Goal, part: Form, atom: Atom, side: int) -> bool:
    slope = formal_derivative(part, atom)
    return slope is not None and goal.points.of(number(side) * slope).sign > 0
