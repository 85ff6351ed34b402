"""What each rule computes. `rules` says when it may be used; the search for proofs calls these too."""

import re
from collections.abc import Sequence
from contextlib import suppress

from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.derivatives import derivative
from verify.checker.proofs.factors import cancel
from verify.checker.proofs.forms import Form, product, total, variable
from verify.checker.proofs.intervals import Interval, closed, point
from verify.checker.proofs.limits import TooLarge
from verify.checker.proofs.normalise import Reader, refreshed
from verify.checker.ruling import insist
from verify.checker.theorems import LEMMAS
from verify.maths.problem import read_problem
from verify.maths.terms import Problem, Relation
from verify.maths.walking import parts

NEW_NAME = re.compile(r"(?!e$)[a-z](_[0-9]{1,4})?")


def inequalities(reader: Reader, relation: Relation) -> list[Inequality]:
    """Together they say what the relation says."""
    excess = reader.read(relation.left) - reader.read(relation.right)
    if relation.sign == "==":
        return [Inequality(excess), Inequality(-excess)]
    if relation.sign == "!=":
        return [Inequality(excess * excess, strict=True)]
    return [Inequality(excess if relation.sign[0] == ">" else -excess, strict=len(relation.sign) == 1)]


def conditions(problem: Problem) -> Context:
    """A condition is defined wherever it is met. One that is too large to read is left out."""
    context = Context(frozenset(problem.variables), problem.integers, {})
    # The second pass reads each condition in the light of the bounds on variables that the first one found.
    for _ in range(2):
        bounds = {form: bound for form, bound in context.bounds.items() if str(form) in context.names or bound.empty}
        context = Context(context.names, context.integers, bounds)
        for condition in sorted(problem.conditions, key=lambda condition: len(list(parts(condition)))):
            with suppress(TooLarge):
                context = context.knowing(*inequalities(Reader(context, known_defined=True), condition))
    return refreshed(context)


def goals(problem: Problem, context: Context) -> list[Inequality]:
    """Raises unless all definitions and goals are evidently defined."""
    reader = Reader(context)
    for _, definition in problem.definitions:
        reader.read(definition)
    return [goal for relation in problem.goals for goal in inequalities(reader, relation)]


def assume(context: Context, *facts: Inequality) -> Context:
    return refreshed(context.knowing(*facts))


def enter(context: Context, goal: Inequality) -> tuple[Context, Inequality]:
    """Every argument starts by reading its goal, which is known to be defined, in the light of its context."""
    form = Reader(context, known_defined=True).reread(goal.form)
    return context.defining(form), Inequality(form, goal.strict)


def quotient(context: Context, form: Form, divisor: Form) -> Form:
    reader = Reader(context)
    reader.need(divisor, strict=True)
    return cancel(form * reader.power(divisor, -1))


def rest(goal: Inequality, products: Sequence[Sequence[Inequality]]) -> Inequality:
    """What is left to show once these products of facts are taken from the goal."""
    taken = total(cancel(product(fact.form for fact in facts)) for facts in products)
    some_positive = any(all(fact.strict for fact in facts) for facts in products)
    return Inequality(goal.form - taken, goal.strict and not some_positive)


def instance(context: Context, name: str, values: Sequence[Form]) -> tuple[Reader, list[Relation], Relation]:
    """A lemma's premises and conclusion, with a reader that puts in the values."""
    insist(name in LEMMAS, f"there is no lemma {name!r:.60}")
    names, problem = LEMMAS[name].variables.split(), read_problem(LEMMAS[name].statement)
    insist(len(values) == len(names), f"the lemma {name} takes {len(names)} values")
    premises, conclusion = list(problem.conditions), problem.goals[0]
    return Reader(context, dict(zip(names, values, strict=True))), premises, conclusion


def along(context: Context, name: str, low: Form, high: Form, strict: bool) -> Context:
    """The points of the context, each with every value of `name` from low to high."""
    context = context.bounding([(variable(name), Interval(context.range(low).low, context.range(high).high))])
    return context.knowing(Inequality(variable(name) - low, strict), Inequality(high - variable(name), strict))


def introduce(context: Context, name: str) -> Context:
    insist(NEW_NAME.fullmatch(name) and name not in context.names, f"{name!r:.60} cannot name a new variable")
    return context.naming(name)


def value_at(context: Context, function: Form, name: str, place: Form) -> Form:
    """For a place on a segment on which the function is defined."""
    return Reader(context, {name: place}, known_defined=True).reread(function)


def named(context: Context, name: str, value: Form) -> Context:
    """The same points, with a new variable that equals `value`."""
    values = context.range(value).meet(context.signs(value))
    return introduce(context, name).bounding([(variable(name), values)])


def replace(context: Context, goal: Inequality, atom: str, equal: Form) -> tuple[Context, Inequality]:
    """Write a form for an atom that equals it at every point."""
    context = refreshed(context.defining(equal), {atom: equal})
    return context, Inequality(value_at(context, goal.form, atom, equal), goal.strict)


def mean_value_shows(context: Context, goal: Inequality) -> bool:
    """The goal must be defined and differentiable on the whole closed box, which may be more than the context."""
    sides = {atom.value: context.range(atom.value) for atom in goal.form.atoms if atom.kind == "variable"}
    insist(all(side.bounded for side in sides.values()), "the mean value theorem needs bounded variables")
    box = Context(context.names, frozenset(), {x: closed(low.value, high.value) for x, (low, high) in sides.items()})
    middles = {x: point((low.value + high.value) / 2) for x, (low, high) in sides.items()}
    form = Reader(box).reread(goal.form)
    values = Context(context.names, frozenset(), middles).range(form)
    for x, side in box.bounds.items():
        values = values.plus(box.range(derivative(box, form, str(x))).times(side.plus(middles[x].negated())))
    return values.above_zero(goal.strict)


def vanishes(context: Context, form: Form) -> bool:
    return context.shows(Inequality(form)) and context.shows(Inequality(-form))
