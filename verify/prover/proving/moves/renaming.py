"""Moves that change variables."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice

from verify.checker.proofs import steps
from verify.checker.proofs.forms import Atom, Form, number, single, variable, varying
from verify.checker.proofs.normalise import Reader
from verify.claims import proofs
from verify.claims.errors import Rejected
from verify.claims.proofs import Argument
from verify.prover.proving import hypotheses
from verify.prover.proving.goals import Goal, Hopeless, Move, open_goals
from verify.prover.proving.reducing import Reduction
from verify.prover.proving.shapes import atoms_of, difficulty, solve, variables

NAMES = "yzrqc"
MAX_RATIOS = 8


def equations(goal: Goal) -> Iterator[Move]:
    """Eliminate a variable by a condition that is an equation."""
    for equation in hypotheses.equations(goal.context, goal.scope.ignored):
        for atom in variables(equation):
            if atom in goal.variables and (value := solve(goal.context, equation, atom)) is not None:
                yield Move(-0.5, partial(_eliminate, goal, atom, value))


def wrapped_variables(goal: Goal) -> Iterator[Move]:
    """Name log(x) or exp(x) where x occurs in no other way."""
    for atom in goal.variables:
        wrappers = sorted(_wrappers(goal.form, atom), key=lambda power: power[1] ** 2)
        if len({wrapper for wrapper, _ in wrappers}) == 1 and wrappers[0][0] != atom:
            wrapper, exponent = wrappers[0]
            if wrapper.kind == "log":
                sign = goal.context.signs(wrapper.value).sign(strict=False) or 1
                yield Move(-0.1, partial(_rename, goal, atom, number(sign) * wrapper.value))
            else:
                yield Move(0.0, partial(_rename, goal, atom, single([(wrapper, exponent)])))
            if atom not in goal.context.integers or not goal.needs_facts:
                return


def ratios(goal: Goal) -> Iterator[Move]:
    """Name what stands inside a function, or a ratio of two terms, in the hope that a variable drops out."""
    if len(goal.variables) == 1:
        yield from _of_one_variable(goal, goal.variables[0])
        return
    values: list[Form] = []
    sums = [goal.form] if len(goal.form) <= 6 else []
    for atom in reversed(atoms_of(goal.form, "log", "exp", "base", "ceil", "floor")):
        inside = atom.arguments[0]
        if len(inside) > 1:
            sums.insert(0, inside)
        if atom.kind == "base":
            values.append(single([(atom, Fraction(1, 2))]) if (atom, Fraction(1, 2)) in goal.form.powers else inside)
        elif atom.kind != "log":
            values.append(inside)
    for each in sums:
        parts = [single(part) for part in dict.fromkeys(varying(monomial) for monomial, _ in each.ordered)]
        for above, below in list(combinations(parts, 2))[:2]:
            if goal.context.nonzero(below):
                values.append(above * Reader(goal.context).power(below, -1))
            if goal.context.nonzero(above) and len(each) == 2:
                values.append(below * Reader(goal.context).power(above, -1))
    for value in list(dict.fromkeys(values))[:MAX_RATIOS]:
        if not (value.atom and value.atom.kind == "variable"):
            if len(variables(value)) > 1:
                yield Move(0.2, partial(_drop_a_variable, goal, value))
                if len(value) == 1 and not any(goal.context.nonzero(atom.value) for atom in variables(value)):
                    # Naming a product divides by one of its factors, so set apart where that is zero.
                    signed = (
                        number(-goal.context.signs(x.value).sign(strict=False)) * x.value for x in variables(value)
                    )
                    yield from (Move(0.3, partial(goal.cases, on)) for on in islice(filter(None, signed), 1))
            for atom in variables(value):
                yield Move(1.2, partial(_rename_if_simpler, goal, atom, value))


def _drop_a_variable(goal: Goal, value: Form) -> Argument:
    """Rename so that a variable drops out, of the facts too if they are needed."""
    for atom in variables(value):
        around = (inner for inner in atoms_of(goal.form, "base", "exp", "ceil", "floor") if atom in inner.atoms)
        if all(len(variables(inner.value)) > 1 or inner.kind == "base" for inner in around):
            with suppress(Hopeless, Rejected):
                argument = _rename(goal, atom, value, lambda form: len(variables(form)) < len(goal.variables))
                if not any(subgoal.needs_facts for subgoal in open_goals(argument)):
                    return argument
    raise Hopeless


def _rename_if_simpler(goal: Goal, atom: Atom, value: Form) -> Argument:
    def simpler(form: Form) -> bool:
        more_exponentials = len(atoms_of(form, "exp")) > len(atoms_of(goal.form, "exp"))
        return difficulty(form) < difficulty(goal.form) - (1 if more_exponentials else 0.2)

    return _rename(goal, atom, value, simpler)


def _of_one_variable(goal: Goal, atom: Atom) -> Iterator[Move]:
    low, high = goal.scope.ends(atom)
    if low > 0 and high == float("inf") and goal.on_grid:
        far = goal.points.columns[atom] > 1e8 * low
        cancels = abs(goal.points.of(goal.form).value[far]) < 1e-4 * goal.points.size(goal.form)[far]
        yield Move(
            0.0 if cancels.any() else 1.5, partial(_rename, goal, atom, Reader(goal.context).power(atom.value, -1))
        )
    for wrapper in atoms_of(goal.form, "base", "log"):
        if wrapper.kind == "log":
            yield Move(1.3, partial(_rename, goal, atom, wrapper.value))
        elif (wrapper, Fraction(1, 2)) in goal.form.powers:
            yield Move(0.4, partial(_rename, goal, atom, single([(wrapper, Fraction(1, 2))])))


def _wrappers(form: Form, atom: Atom) -> Iterator[tuple[Atom, int | Fraction]]:
    """Each occurrence of the variable, as the innermost logarithm or exponential of it alone, or else as itself."""
    for inner, exponent in form.powers:
        alone = inner.kind in ("log", "exp") and atoms_of(inner.arguments[0], "variable", "log", "exp") == [atom]
        if inner == atom or alone:
            yield inner, exponent
        else:
            for argument in inner.arguments:
                yield from _wrappers(argument, atom)


def _eliminate(goal: Goal, atom: Atom, value: Form) -> Argument:
    state = Reduction(goal.context, goal.inequality).eliminating(atom, value)
    return state.wrap(goal.sub(*state.goal, goal.scope.rewritten(state.context, atom, value)))


def _rename(goal: Goal, atom: Atom, value: Form, helps: Callable[[Form], bool] | None = None) -> Argument:
    name = goal.scope.new_name(NAMES)
    wider = steps.named(goal.context, name, value)
    new = solve(wider, value - variable(name), atom)
    if new is None or (helps and not helps(wider.sign_equivalent(steps.value_at(wider, goal.form, atom, new)))):
        raise Hopeless
    if not steps.vanishes(goal.context, Reader(goal.context, {name: value}).reread(new) - atom.value):
        raise Hopeless
    context, inequality = steps.replace(wider, goal.inequality, atom, new)
    then = goal.sub(*inequality, goal.scope.rewritten(context, atom, new))
    if any(not subgoal.points.count for subgoal in open_goals(then)):
        raise Hopeless
    return proofs.Rewrite(str(atom), str(new), then, name, str(value))
