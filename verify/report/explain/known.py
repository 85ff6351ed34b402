"""What a scalar proof has shown so far, and which of that makes a sign evident."""

from dataclasses import replace
from typing import NamedTuple

from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.factors import factorise, primitive
from verify.checker.proofs.forms import Form
from verify.checker.proofs.intervals import Interval
from verify.maths.terms import Variable
from verify.report.explain.outline import Step, by, listed
from verify.report.explain.phrasing import Phrasing, Told


class Known(NamedTuple):
    told: Told
    changes: dict[Form, Interval | None]
    """The bounds that it improved, as they were before."""


def all_steps(known: list[Known]) -> list[Step]:
    return [step for told, _ in known for step in told.cited]


def evident(say: Phrasing, known: list[Known], context: Context, goal: Inequality) -> Told:
    """The checker gives no reason for an evident sign, so one is looked for."""
    form = say.undone(goal.form)
    plain = Told(form, goal.strict, form)
    if context.absurd:
        return say.new(goal, ("This case cannot arise", *by(all_steps(known)), "."))
    if form.rational is not None:
        return plain
    usable = [told for told, _ in reversed(known) if told.strict >= goal.strict]
    for told in usable:
        if _is_multiple(form, told.form):
            return replace(told, form=form, strict=goal.strict, step=None, role="")
    cited, is_termwise = _relied_on(known, context, goal), context.range(goal.form).above_zero(goal.strict)
    if not cited and is_termwise and all(c > 0 for _, c in say.folder.fold(form)):
        return plain
    names = [say.term(Variable(str(atom))) for atom in sorted(form.atoms) if atom.kind == "variable"]
    if not names:
        return say.new(goal, ("Work out both sides.",))
    coefficient, factors = factorise(form)
    for told in usable if sum(len(x) > 1 for x, _ in factors) == 1 else ():
        if len(told.said) > 1 and cited in ([], list(told.cited)) and say.factor(form, told.said):
            return replace(told, form=form, strict=goal.strict, step=None, role="")
    if len(factors) > 1 and len(form) > 1 and not is_termwise:
        difference = say.term(say.folder.product(coefficient, factors))
        return say.new(goal, ("The sides differ by ", difference, ", and each factor's sign is known", *by(cited), "."))
    bounds = ("the range" + "s" * (len(names) > 1) + " of ", *listed(names))
    return say.new(goal, ("Bound each term, using ", *listed(cited or [bounds]), "."))


def _relied_on(known: list[Known], context: Context, goal: Inequality) -> list[Step]:
    """The earlier steps without whose bounds the goal would not be evident."""
    bounds, atoms, cited = context.bounds, goal.form.atoms, list[Step]()
    for told, changes in reversed(known):
        if any(not atoms.isdisjoint(form.atoms) for form in changes):
            without = {form: bound for form, bound in (bounds | changes).items() if bound is not None}
            if Context(context.names, context.integers, without).shows(goal):
                bounds = without
            else:
                cited[:0] = told.cited
    return cited


def _is_multiple(form: Form, other: Form) -> bool:
    """By a positive number."""
    if not form or form.terms.keys() != other.terms.keys():
        return False
    (scale, core), (other_scale, other_core) = primitive(form), primitive(other)
    return core == other_core and scale / other_scale > 0
