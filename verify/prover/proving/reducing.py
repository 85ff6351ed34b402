"""Steps that lose nothing, and so need no samples and no search. They finish most routine goals."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple, cast

from verify.checker.proofs import steps
from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.factors import cancel, factorise
from verify.checker.proofs.forms import ONE, ZERO, Atom, Form, number, variable
from verify.checker.proofs.normalise import Reader
from verify.checker.proofs.rules import Replay
from verify.claims import proofs
from verify.claims.errors import BadInput, Rejected
from verify.claims.proofs import Argument, Fact
from verify.prover.proving import hypotheses
from verify.prover.proving.farkas import linear_argument
from verify.prover.proving.hypotheses import Cores
from verify.prover.proving.shapes import Limit, atoms_of, cofactor, kink_limits, slope_in, solve, variables

MAX_STEPS = 30
MAX_TERMS = 80
_REST = cast(Argument, object())

Step = Callable[[Argument], Argument]


class Reduction(NamedTuple):
    """What is left of a goal after some steps."""

    context: Context
    goal: Inequality
    spare: Cores = frozenset()
    steps: tuple[Step, ...] = ()
    closing: Argument | None = None
    """An argument for what is left, if one came without a search."""

    def wrap(self, argument: Argument) -> Argument:
        """An argument for the first goal, from one for what is left."""
        for step in reversed(self.steps):
            argument = step(argument)
        return argument

    def after(self, step: Step) -> "Reduction":
        """The checker itself says what the step leaves, or raises."""
        rules = _UpToTheRest(lambda _: False)
        rules.argue(self.context, self.goal, step(_REST))
        return Reduction(*rules.rest, self.spare, (*self.steps, step))

    def eliminating(self, atom: Atom, value: Form) -> "Reduction":
        """For a variable that evidently has this value, or whose power evidently is that of the value."""
        state, root = self, math.lcm(*(exponent.denominator for _, exponent in value.powers))
        if not steps.vanishes(self.context, atom.value - value):
            sides, premises = (str(atom), str(value)), (proofs.Evident(),) * 4
            lemmas = (proofs.Lemma("compare-powers", (*pair, str(root)), premises) for pair in (sides, sides[::-1]))
            state = self.after(partial(proofs.Have, tuple(lemmas)))
        state = state.after(partial(proofs.Rewrite, str(atom), str(value)))
        return state._replace(spare=hypotheses.rewritten(state.context, self.spare, atom, value))


class _UpToTheRest(Replay):
    def argue(self, context: Context, goal: Inequality, argument: Argument) -> None:
        if argument is _REST:
            self.rest = context, goal
        else:
            super().argue(context, goal, argument)


@lru_cache(maxsize=64)
def reduce_goal(context: Context, goal: Inequality, spare: Cores) -> Reduction:
    state = Reduction(*steps.enter(context, goal), spare)
    for _ in range(MAX_STEPS):
        if closing := _closing(state):
            return state._replace(closing=closing)
        kinds = _vanishing_squares, _eliminations, _named_sizes, _conjunctions, _only_bounds
        following = next((each for kind in kinds for each in kind(state)), None)
        if following is None or len(following.goal.form) > MAX_TERMS:
            break
        state = following
    return state


def _closing(state: Reduction) -> Argument | None:
    context, goal = state.context, state.goal
    if context.shows(goal):
        return proofs.Evident()
    argument = linear_argument(context, goal, state.spare)
    simpler = Inequality(context.sign_equivalent(goal.form), goal.strict)
    if not argument and simpler != goal and (argument := linear_argument(context, simpler, state.spare)):
        argument = proofs.Simplify(argument)
    with suppress(Rejected, BadInput):
        if argument:
            Replay(lambda _: False).argue(context, goal, argument)
            return argument
    return None


def _vanishing_squares(state: Reduction) -> Iterator[Reduction]:
    context = state.context
    for core in hypotheses.relations(context, state.spare):
        match factorise(core)[1]:
            case ((part, 2),) if context.shows(Inequality(-core)) and not steps.vanishes(context, part):
                with suppress(Rejected, BadInput):
                    yield state.after(partial(proofs.Have, (_below_root(part, ZERO), _below_root(-part, ZERO))))


def _eliminations(state: Reduction) -> Iterator[Reduction]:
    """Solve an equation for a variable. A lone one among the goal's variables may have better uses, and is kept."""
    context = state.context
    ignored = state.spare | hypotheses.unconnected(context, state.goal.form, state.spare)
    equations, cores = hypotheses.equations(context, ignored), hypotheses.relations(context, ignored)
    options = []
    for equation in equations:
        for atom in variables(equation):
            value = solve(context, equation, atom)
            if value is not None and (atom not in context.integers or context.integral(value)):
                slope = slope_in(equation, atom)
                degree = 2 if slope is None else int(slope.rational is None)
                loses_sign = context.signs(atom.value).sign(False) != context.signs(value).sign(False)
                uses = sum(atom in form.atoms for form in cores)
                options.append(((degree, loses_sign, len(value), uses, atom), value))
    if len(equations) == 1 and not state.steps:
        own = variables(equations[0])
        if len(own) > 1 and state.goal.form.atoms.issuperset(own):
            options = [option for option in options if not any(option[0][:2])]
    for (*_, atom), value in sorted(options, key=lambda option: option[0]):
        with suppress(Rejected, BadInput):
            yield state.eliminating(atom, value)


def _named_sizes(state: Reduction) -> Iterator[Reduction]:
    """Name abs(x) where x occurs in no other way."""
    context, forms = state.context, (state.goal.form, *hypotheses.relations(state.context, state.spare))
    for atom in atoms_of(state.goal.form, "max"):
        x, *others = variables(atom.value)
        if not others and set(atom.arguments) == {x.value, -x.value} and x not in context.integers:
            (name,) = hypotheses.new_names(context, "rsuvw", 1)
            with suppress(Rejected, BadInput):
                if all(x not in steps.value_at(context, form, atom, ONE + ONE).atoms for form in forms):
                    following = state.after(partial(proofs.Rewrite, str(atom), name, name=name, value=str(atom)))
                    yield following._replace(
                        spare=hypotheses.rewritten(following.context, state.spare, atom, variable(name))
                    )


def _conjunctions(state: Reduction) -> Iterator[Reduction]:
    """max(a, b) <= c is a <= c and b <= c, and likewise for a minimum. It stays whole if the goal has the maximum."""
    context = state.context
    ignored = state.spare | hypotheses.unconnected(context, state.goal.form, state.spare)
    cores = hypotheses.relations(context, ignored)
    for core in cores:
        for atom in sorted(set(atoms_of(core, "max", "min")) - state.goal.form.atoms):
            for fact in hypotheses.facts_on(context, core):
                limits, slope = kink_limits(atom), slope_in(fact.form, atom)
                if slope is not None and context.shows(Inequality(number(-limits[0].side) * slope)):
                    parts = tuple(_at_limit(fact, atom, slope, limit) for limit in limits)
                    with suppress(Rejected, BadInput):
                        following = state.after(partial(proofs.Have, parts))
                        if following.context.bounds != context.bounds:
                            uses = sum(len(hypotheses.facts_on(context, c)) for c in cores if atom in c.atoms)
                            yield following._replace(spare=state.spare | {core}) if uses == 1 else following


def _at_limit(fact: Inequality, atom: Atom, slope: Form, limit: Limit) -> Fact:
    argument = proofs.Combine(((str(fact.form),), (str(number(-limit.side) * slope), limit.fact)))
    return proofs.Shown(str(fact.form + slope * (limit.value - atom.value)), argument, fact.strict)


def _only_bounds(state: Reduction) -> Iterator[Reduction]:
    """Where the goal is linear in a variable, and just one fact keeps that from making it worse, use that fact."""
    context, (form, strict) = state.context, state.goal
    cores = hypotheses.relations(context, state.spare)
    for atom in variables(form):
        own = [fact for core in cores if atom in core.atoms for fact in hypotheses.facts_on(context, core)]
        slope = slope_in(form, atom) if own else None
        side = 0 if slope is None else context.signs(slope).sign(strict=False)
        with suppress(Rejected, BadInput):
            if slope is not None and side and (bound := _only_bound(context, own, atom, side)):
                multiple = cancel(slope * Reader(context).power(bound.slope, -1))
                if not (strict and bound.strict) or context.shows(Inequality(multiple, strict=True)):
                    facts = (bound.fact,) if multiple == ONE else (str(multiple), bound.fact)
                    yield state.after(partial(proofs.Combine, (facts,)))


class _Bound(NamedTuple):
    """A fact that is linear in a variable, and is tight where that reaches the limit."""

    fact: Fact
    slope: Form
    limit: Form
    strict: bool


def _only_bound(context: Context, facts: list[Inequality], atom: Atom, side: int) -> _Bound | None:
    """The one fact that bounds the variable from below (`side` 1) or above, if the variable can reach that bound."""
    found = []
    for fact in facts:
        power = next((k for k in (1, 2) if slope_in(fact.form, atom, k) is not None), 0)
        slope = cofactor(fact.form, [(atom, power)])
        sign = context.signs(slope).sign(strict=True)
        if not sign or (power == 2 and (sign > 0 or fact.strict)):
            return None
        if sign == side or power == 2:
            found.append((fact, slope, power))
    if len(found) != 1 or (limit := solve(context, found[0][0].form, atom)) is None:
        return None
    fact, slope, power = found[0]
    bound = _Bound(str(fact.form), slope, limit, fact.strict)
    if power == 2:
        bound = _Bound(_below_root(number(-side) * atom.value, limit), number(side), number(-side) * limit, False)
    end = context.range(atom.value)[side < 0]
    within_range = end.infinity or context.shows(Inequality(number(side) * (bound.limit - number(end.value))))
    return bound if within_range and (atom not in context.integers or context.integral(limit)) else None


def _below_root(x: Form, root: Form) -> Fact:
    """x <= root, where x^2 <= root^2 is evident."""
    squares = proofs.Lemma("compare-powers", (str(x), str(root), "2"), (proofs.Evident(),) * 4)
    return proofs.Shown(str(root - x), proofs.Cases(str(x), proofs.Combine(((squares,),))))
