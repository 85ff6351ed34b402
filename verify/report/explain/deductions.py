"""Deductions and disproofs for a person to read. They are told while the checker's rules replay them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec.structs import replace as replace_field

from verify.checker.deductions import start
from verify.checker.deductions.keys import key
from verify.checker.deductions.rules import apply, subgoals
from verify.checker.deductions.scope import FALSE, Goal, Scope
from verify.claims import deductions as rule
from verify.maths.definedness import inner_definedness
from verify.maths.grammar import parse_term
from verify.maths.operators import is_scalar_operation
from verify.maths.problem import read_sequent
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Relation, Sequent, Variable
from verify.maths.walking import body_at, children, conjuncts, joined, negate, parts, range_at, variables_of
from verify.report.explain import leaves, theorems
from verify.report.explain.notation import Notation
from verify.report.explain.outline import Outline, Step, by, listed, needed

_LINEAR = ("add", "sub", "neg", "ceil", "floor")

_Pending = list[tuple[Goal, rule.Justification]]


class _Place(NamedTuple):
    notation: Notation
    sources: Mapping[str, tuple[Step, ...]]
    """For the key of each fact, the steps that say it."""


def outline(title: str, sequent: Sequent, proof: rule.Reasoning, notation: Notation, full: bool) -> Outline:
    """Of a proof that the checker has accepted. That terms are defined, and indices in range, goes without saying."""
    proved: dict[str, Sequent] = {}
    lemmas: list[Outline] = []
    for lemma in proof.lemmas:
        own, name = read_sequent(lemma.statement), f"Lemma {_quoted(lemma.name)}"
        lemmas.append(_outline(name, own, lemma.proof if full else None, Notation.of(lemma.statement), proved, full))
        proved = proved | {lemma.name: own}
    made = _outline(title, sequent, proof, notation, proved, full)
    return replace(made, lemmas=lemmas, is_abridged=made.is_abridged or (bool(lemmas) and not full))


def _quoted(name: str) -> str:
    return f"“{name.removeprefix('the claim ')}”"


def _outline(
    title: str,
    sequent: Sequent,
    proof: rule.Reasoning | None,
    notation: Notation,
    proved: Mapping[str, Sequent],
    full: bool,
) -> Outline:
    """Without a proof, its statement alone."""
    scope = replace(start(sequent), theorems=proved)
    stated = {name: Step(notation.shown(x)) for name, x in scope.facts.items() if not _is_about_domains(x)}
    if proof is None:
        return notation.outline(title, list(map(notation.shown, sequent.goals)), list(stated.values()), Step(FALSE))
    scope, place, steps = _learn(scope, _Place(notation, {name: (x,) for name, x in stated.items()}), proof.steps)
    pairs = list(zip(scope.goals(*sequent.goals), proof.by, strict=True))
    routine = _definedness(sequent)
    pairs = [pair for pair in pairs if not (_is_about_domains(pair[0].claim) or pair[0].claim in routine)] or pairs
    pairs = [pair for pair in pairs if variables_of(pair[0].claim) or pair[0].claim == FALSE] or pairs
    goals = [_justify(goal, justification, place) for goal, justification in pairs]
    if len(goals) == 1 and not goals[0].over and not goals[0].given:
        told = _after(steps, goals[0])
    else:
        earlier = {(step.claim, step.over, step.given): step for step in steps}
        goals = [earlier.get((step.claim, step.over, step.given), step) for step in goals]
        told = _after(list(dict.fromkeys(steps + goals)), Step(FALSE, ("The claim is ", *listed(goals), ".")))
    return notation.outline(title, [notation.shown(goal.claim) for goal, _ in pairs], list(stated.values()), told, full)


def _learn(scope: Scope, place: _Place, steps: Sequence[rule.Step]) -> tuple[Scope, _Place, list[Step]]:
    told, sources = [], dict(place.sources)
    for step in steps:
        goals, facts, after = apply(scope, step)
        if isinstance(step, rule.Extremum) and step.name:
            place = place._replace(notation=place.notation.naming(step.name))
        place = place._replace(sources=sources)
        is_new_name = isinstance(step, rule.Extremum)
        news = [x for x in facts if key(x) not in scope.facts and (is_new_name or not _is_routine(x, after))]
        cited: tuple[Step, ...] = ()
        if isinstance(step, rule.Instance):
            cited = sources.get(key(parse_term(step.fact, "p")), ())
        elif news:
            pending = [(x, why) for x, why in zip(goals, step.by, strict=True) if not _is_routine(x.claim, x.scope)]
            made = _step(step, news, pending, place, scope)
            says_nothing = getattr(made.claim, "sign", "") in ("<=", ">=", "==") and len({*children(made.claim)}) == 1
            cited = () if says_nothing else _restated(made) or (made,)
            told += [made] * (cited == (made,))
        sources |= dict.fromkeys(after.facts.keys() - scope.facts.keys(), cited)
        scope = after
    return scope, place._replace(sources=sources), told


def _step(step: rule.Step, facts: list[Expression], pending: _Pending, place: _Place, at: Scope) -> Step:
    claim = place.notation.shown(joined("and", facts))
    match step:
        case rule.Show():
            shown = [_justify(goal, why, place) for goal, why in pending if goal.claim in facts]
            return shown[0] if len(shown) == 1 else Step(claim, ("This is ", *listed(shown), "."), shown)
        case rule.Termwise(text, name) | rule.Dominated(text, _, name):
            whole = at.read(text, "p" if isinstance(step, rule.Termwise) else "n")
            binder = _first_binder(whole)
            inner, cited = _premises(pending, place, name, binder)
            is_identity = isinstance(whole, Relation) and whole.sign == "==" and not cited
            if is_identity or not cited:
                method = "linearity" if is_identity else "comparing terms" if binder.ends else "comparing integrands"
                return Step(claim, (f"By {method}.",), method=method)
            if not binder.ends:
                action = f"Take {'conditional ' * bool(binder.where)}expectations, using "
                return Step(claim, (action, *listed(cited), "."), inner, method="taking expectations")
            if inner == cited:
                return Step(claim, ("Sum ", *inner, " over its range."), inner, method="summing")
            return Step(claim, ("Term by term, from ", *listed(cited), "."), inner, method="summing")
        case rule.Induction(text, name):
            general = _first_binder(at.read(text, "p"))
            return _induction(claim, general, name, pending, place)
        case rule.Cite(name):
            method = f"the lemma {_quoted(name)}" if name in at.theorems else theorems.in_words(name)
        case rule.Extremum(_, name):
            method = "the definition of an extremum"
            if name:
                index = place.notation.shown(Variable(name))
                return Step(claim, ("Choose ", index, " where the extremum is attained."), method=method)
        case _:
            method = {rule.Congruent: "substituting equals", rule.Tower: "the tower rule"}.get(type(step), "definition")
    inner, cited = _premises(pending, place)
    return Step(claim, (f"By {method}", *by(cited, ", with "), "."), inner, method=method)


def _first_binder(term: Expression) -> Binder:
    """Of a linear combination, whose products have it last."""
    if isinstance(term, Binder):
        return term
    is_product = isinstance(term, Apply) and term.operator == "mul"
    return _first_binder(children(term)[-1] if is_product else next(x for x in children(term) if x != ZERO))


def _induction(claim: Expression, general: Binder, name: str, pending: _Pending, place: _Place) -> Step:
    first = [_justify(goal, why, place) for goal, why in pending if name not in goal.scope.symbols]
    notation, later = place.notation.naming(name), []
    index = notation.shown(Variable(name))
    last = [Apply("sub", (high, ONE)) for high in general.ends[1:]]
    span = _range(replace_field(general, ends=(general.ends[0], *last)), name, notation)
    assumed = notation.shown(body_at(general, Variable(name)))
    for goal, why in pending:
        if name in goal.scope.symbols:
            step = _justify(goal, why, place._replace(notation=notation))
            later.append(replace(step, over=(span, *step.over), given=(assumed, *step.given)))
    passes = (", and passes from one ", index, " to the next by ", *listed(later)) if later else ()
    return Step(
        claim, ("By induction", *by(first, ": it starts with "), *passes, "."), first + later, method="induction"
    )


def _premises(
    pending: _Pending, place: _Place, name: str = "", binder: Binder | None = None
) -> tuple[list[Step], list[Step]]:
    """The steps for those that need one, and all that is to be cited for them."""
    steps, cited = [], []
    for goal, why in pending:
        is_inside = binder is not None and name in goal.scope.symbols
        step = _within(binder, name, goal, why, place) if binder and is_inside else _justify(goal, why, place)
        is_identity = isinstance(goal.claim, Relation) and goal.claim.sign == "==" and not step.citations()
        if step.steps or step.method or not (_is_plain(why) or is_identity):
            steps.append(step)
            cited.append(step)
        else:
            cited += step.citations()
    return steps, list(dict.fromkeys(cited))


def _is_plain(why: rule.Justification) -> bool:
    """Does it only look something up?"""
    match why:
        case rule.Scalar(_, proof):
            return leaves.is_evident(proof)
        case rule.After() | rule.Fix():
            return _is_plain(why.by[-1])
    return not isinstance(why, rule.Split)


def _within(binder: Binder, name: str, goal: Goal, why: rule.Justification, place: _Place) -> Step:
    """A goal about a new variable in the binder's range."""
    notation = place.notation.naming(name, outcome=not binder.ends)
    step = _justify(goal, why, place._replace(notation=notation))
    given = tuple(map(notation.shown, range_at(binder, Variable(name))[len(binder.ends) :]))
    is_idle = binder.ends[:1] == binder.ends[1:] and name not in variables_of(goal.claim, *binder.where)
    over = (_range(binder, name, notation),) if binder.ends and not is_idle else ()
    return replace(step, over=over + step.over, given=given + step.given)


def _range(binder: Binder, name: str, notation: Notation) -> Binder:
    (index,) = variables_of(notation.shown(Variable(name)))
    return Binder("all", index, tuple(map(notation.shown, binder.ends)), FALSE)


def _justify(goal: Goal, why: rule.Justification, place: _Place) -> Step:
    scope, claim = goal.scope, place.notation.shown(goal.claim)
    match why:
        case rule.Known():
            cited = place.sources.get(key(goal.claim), ())
            return Step(claim, ("This is ", *(listed(cited) or ("assumed here",)), "."))
        case rule.Scalar():
            return leaves.tell(goal, why, *place)
        case rule.After(steps):
            scope, inner, told = _learn(scope, place, steps)
            return _after(told, _justify(Goal(scope, goal.claim), why.by[0], inner))
        case rule.Fix(name):
            assert isinstance(goal.claim, Binder)
            pairs = list(zip(subgoals(goal, why), why.by, strict=True))
            return _within(goal.claim, name, *pairs[-1], place)
        case rule.Split():
            cases: list[Step] = []
            for case, reason in list(zip(subgoals(goal, why), why.by, strict=True))[-2:]:
                on = scope.read(why.on, "p")
                assert isinstance(on, Relation)
                step = _justify(case, reason, place)
                cases.append(replace(step, given=(place.notation.shown(negate(on) if cases else on), *step.given)))
            return Step(claim, ("The cases ", *listed(cases), " leave out nothing."), cases, method="cases")
    return Step(claim, ("Work out both sides.",))


def _after(steps: list[Step], last: Step) -> Step:
    """The last step, with those that lead to it. If it only repeats the one before it, that one takes its place."""
    steps = needed(steps, tuple(last.citations()))
    if steps and _restated(last) == (steps[-1],):
        last = steps.pop()
    return replace(last, steps=steps + last.steps)


def _restated(step: Step) -> tuple[Step, ...]:
    """The one step that it cites, if that says the same."""
    cited = step.citations()
    if step.steps or step.details or len(cited) != 1:
        return ()
    is_same = (step.claim, step.over, step.given) == (cited[0].claim, cited[0].over, cited[0].given)
    return (cited[0],) if is_same else ()


def _is_about_domains(claim: Expression) -> bool:
    if isinstance(claim, Binder):
        return _is_about_domains(claim.body)
    return isinstance(claim, Apply) and claim.operator in ("defined", "finite")


def _definedness(sequent: Sequent) -> set[Expression]:
    """The goals that only say that the others are defined, such as that a coordinate exists."""
    terms = (*sequent.goals, *(value for _, value in sequent.definitions))
    return {each for term in terms for need in inner_definedness(term, sequent.symbols) for each in conjuncts(need)}


def _is_routine(claim: Expression, scope: Scope) -> bool:
    """Definedness, and linear relations between integers."""
    if isinstance(claim, Relation) and claim != FALSE:
        linear = all(
            not children(x) or (is_scalar_operation(x) and getattr(x, "operator", "") in _LINEAR) for x in parts(claim)
        )
        return linear and all(scope.symbols[name].kind == "integer" for name in variables_of(claim))
    return _is_about_domains(claim)
