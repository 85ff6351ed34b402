"""The method by which the search for a deduction cites claims: at the author's values, the same names, or a match."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import islice, product

from verify.checker.deductions.keys import key
from verify.checker.deductions.scope import FALSE
from verify.claims import deductions as rule
from verify.claims.inequalities import InequalityStatement
from verify.maths.printing import to_text
from verify.maths.problem import Reading, read_sequent
from verify.maths.terms import Binder, Entry, Expression, Lambda, Relation, Sequent, Variable
from verify.maths.walking import children, conjuncts, for_all, substitute, variables_of
from verify.prover.composing.matching import Pattern, Values, terms_of
from verify.prover.composing.values import Value, in_coordinates
from verify.prover.deductions.algebra import is_plain_sum
from verify.prover.deductions.atoms import atoms_of
from verify.prover.deductions.clock import OutOfTime
from verify.prover.deductions.closing import leaf
from verify.prover.deductions.events import by_union_bound
from verify.prover.deductions.frames import Facts, Frame, Reason, Search
from verify.prover.deductions.tasks import Task, TaskEffort
from verify.support.terms import linked

MAX_INSTANCES = 3
"""Of one claim, for one goal."""
MAX_GUESSES = 40
MAX_FACTS = 40


@dataclass(eq=False)
class Offer:
    """A proved claim that a proof may cite."""

    lemmas: Sequence[rule.ProvedLemma]
    """It comes last."""
    values: tuple[str, ...]
    unmet: Expression | None = None
    """The condition at which the latest citation stopped."""

    @cached_property
    def sequent(self) -> Sequent:
        return read_sequent(self.lemmas[-1].statement)

    @cached_property
    def pattern(self) -> Pattern:
        return Pattern(self.sequent)


class Citer:
    """Once it has joined a search, it is that search's first method."""

    def __init__(self, statement: InequalityStatement, offers: Sequence[Offer], search: Search) -> None:
        self.statement, self.offers, self.search = statement, offers, search
        self._cited: set[Offer] = set()
        self._as_told: dict[Offer, Facts] = {}
        self._found: dict[object, list[Values]] = {}
        self._given = {offer: in_coordinates(offer.values, offer.sequent, statement) for offer in offers}
        for lemma in (each for offer in offers for each in offer.lemmas):
            search.add_lemma(lemma)
        search.methods = [(0, self), *search.methods]

    def __call__(self, task: Task) -> Reason | None:
        if task.frame.search is not self.search or not task.effort.seconds or self in self.search.under_way:
            return None
        outermost = task.frame is self.search.root and task.effort.depth > 0
        if not outermost and (not isinstance(task.goal, Relation) or is_plain_sum(task.goal) or task.using):
            return None
        facts = self.search.once(self, lambda: self._gather(task, outermost))
        if outermost:
            task.frame.remember(facts)
        if not isinstance(task.goal, Relation) or not (facts or outermost):
            return None
        stated = [x for x in dict.fromkeys((*facts, *task.using, *task.frame.given)) if isinstance(x, Relation)]
        near = linked(stated, _unknowns, _unknowns(task.goal))[:MAX_FACTS]
        with self.search.doing(self):
            reason = leaf(task, near) or (by_union_bound(task) if outermost else None)
            return reason or (task.close(*(x for x in facts if x in near)) if facts else None)

    def cite_as_told(self, effort: TaskEffort, pending: Facts) -> None:
        """In order, at the author's values. One that has a pending step among its conditions waits for that step."""
        root, steps = self.search.root, set(map(key, pending))
        for offer in (each for each in self.offers if each.values and each not in self._as_told):
            if not steps.isdisjoint(self._premises[offer]):
                return
            with suppress(OutOfTime):
                if found := self.search.once(self, partial(self._at_own_values, Task(root, FALSE, effort), offer)):
                    root.remember(found)
                    root.forget_failures()

    @cached_property
    def _premises(self) -> dict[Offer, set[str]]:
        found = {}
        for offer, (given, free) in self._given.items():
            values = self._same_names(offer, self.search.root) | given
            found[offer] = set(map(key, _quantified(offer.sequent.conditions, values, free)))
        return found

    def _at_own_values(self, task: Task, offer: Offer) -> Facts:
        """The author's, and for the other names the theorem's quantities of the same names."""
        given, free = self._given[offer]
        values = self._same_names(offer, task.frame) | given
        found = _for_all(task, free, offer, values) if values.keys() == offer.sequent.symbols.keys() else ()
        if found and offer.values:
            self._as_told[offer] = found
            self._cited.add(offer)
        return found

    def remarks(self) -> Iterator[str]:
        """On the claims that could not be cited at all."""
        root = self.search.root
        for offer in (each for each in self.offers if each not in self._cited):
            given, free = self._given[offer]
            name, values = offer.lemmas[-1].name, self._same_names(offer, root) | given
            if missing := [x for x in offer.sequent.symbols if x not in values]:
                yield f"no values were found at which {name} applies: give them, as in 'ID with {missing[0]} = ...'"
                continue
            if false := _false_premise(_inside(root, free), offer, values):
                yield f"{name} applies only if {to_text(false):.300}, which does not follow from the conditions"
            elif offer.unmet:
                yield f"{name} applies only if {to_text(offer.unmet):.300}, which was not proved: give it as a step"
            else:
                yield f"the conditions of {name} were not proved, or that its conclusion is defined"

    def _gather(self, task: Task, outermost: bool) -> Facts:
        """What one claim yields may meet the conditions of another, or give it terms to match."""
        facts: dict[Expression, None] = {}
        for _ in range(len(self.offers) if outermost else 1):
            count = len(facts)
            for offer in self.offers:
                found = list(self._instances(task.alone, offer, list(facts), outermost))
                if outermost and any(x not in task.frame.given for x in found):
                    task.frame.remember(found)
                    task.frame.forget_failures()
                self._cited.update([offer] if found else [])
                facts |= dict.fromkeys(found)
            if len(facts) == count:
                break
        return list(facts)

    def _instances(self, task: Task, offer: Offer, facts: Facts, outermost: bool) -> Iterator[Expression]:
        given, free = self._given[offer]
        if free and not outermost:
            return
        same = self._same_names(offer, task.frame)
        if offer.values and not task.effort.thorough and (same | given).keys() == offer.sequent.symbols.keys():
            # Other values are worth a search only once the author's have not been enough.
            yield from self._as_told.get(offer, ()) if outermost else ()
            return
        if outermost and (values := same | given).keys() == offer.sequent.symbols.keys():
            yield from self._at_own_values(task, offer)
            if given.keys() == values.keys():
                return
        name = offer, task.frame, task.goal
        if not self._found.get(name):
            self._found[name] = list(islice(self._matches(task, offer, facts, same, outermost), MAX_INSTANCES))
        for values in self._found[name]:
            yield from _for_all(task, free, offer, values)

    def _matches(self, task: Task, offer: Offer, facts: Facts, same: Values, outermost: bool) -> Iterator[Values]:
        given, free = self._given[offer]
        frame = _inside(task.frame, free)
        assumed = self.search.sequent.conditions if self.statement.assumed else ()
        goal = [task.goal, *facts, *assumed] if outermost else [task.goal]
        seen = {_signature(offer, same | given)} if outermost else set()
        aims = {key(x) for x in terms_of(goal)}
        for partial_values in offer.pattern.matches(goal, frame.given, given) or [given] * bool(given):
            for values in islice(_completed(offer, partial_values, same, frame, task.goal), MAX_GUESSES):
                conclusions = [substitute(x, values) for x in offer.sequent.goals]
                if (name := _signature(offer, values)) in seen or (
                    not given and aims.isdisjoint(map(key, terms_of(conclusions)))
                ):
                    continue
                seen.add(name)
                if not _false_premise(frame, offer, values) and (outermost or _may_give(frame, conclusions, task.goal)):
                    yield values
                    break

    def _same_names(self, offer: Offer, frame: Frame) -> Values:
        """The theorem's quantities of the same names, with its definitions put in."""
        found: Values = {}
        reading = Reading(self.statement)
        for name, symbol in offer.sequent.symbols.items():
            places = tuple(f"m_{number}_m" for number in range(symbol.indices))
            if (own := frame.symbols.get(name)) and own.indices + (symbol.random and not own.random) == symbol.indices:
                indices = tuple(map(Variable, places[symbol.indices - own.indices :]))
                term = Entry(name, indices) if indices else Variable(name)
                found[name] = Lambda(places, term) if places else term
            elif name in reading.definitions and (value := _defined(reading, name, places, symbol.random)):
                found[name] = value
        return found


def _defined(reading: Reading, name: str, places: tuple[str, ...], random: bool) -> Value | None:
    count, top = len(reading.definitions[name].parameters), reading.coordinates.top
    own = tuple(map(Variable, places[random:]))
    if count > len(own):
        return None
    head = substitute(Entry(name, own[:count]) if count else Variable(name), reading.definitions)
    shape, at = reading.coordinates.term(head, top._replace(bound=frozenset(places)))
    if count + len(shape) != len(own) or (top.outcome in variables_of(body := at(*own[count:])) and not random):
        return None
    return Lambda(places, substitute(body, {top.outcome: Variable(places[0])})) if places else body


def _inside(frame: Frame, free: Sequence[Binder]) -> Frame:
    return reduce(lambda outer, binder: outer.inside(binder, binder.index), free, frame)


def _false_premise(frame: Frame, offer: Offer, values: Values) -> Expression | None:
    return next(filter(frame.refutes, _quantified(offer.sequent.conditions, values, ())), None)


def _signature(offer: Offer, values: Values) -> tuple[str, ...]:
    return tuple(key(substitute(goal, values)) for goal in offer.sequent.goals)


def _completed(offer: Offer, values: Values, same: Values, frame: Frame, goal: Expression) -> Iterator[Values]:
    """A name that no match has settled stands for itself, or else for one of the numbers in the goal."""
    missing = [name for name in offer.sequent.symbols if name not in values]
    numbers = [*map(Variable, variables_of(goal)), *atoms_of(goal)]
    numbers = [x for x in numbers if not isinstance(x, Variable) or frame.symbols[x.name].kind in ("real", "integer")]
    choices = [
        [same[name]] if name in same else numbers if _is_number(offer, name) and len(missing) < 3 else []
        for name in missing
    ]
    return (values | dict(zip(missing, each, strict=True)) for each in product(*choices))


def _is_number(offer: Offer, name: str) -> bool:
    symbol = offer.sequent.symbols[name]
    return not symbol.indices and symbol.kind in ("real", "integer")


def _may_give(frame: Frame, conclusions: Facts, goal: Expression) -> bool:
    """Inside a deduction, an instance is worth proving only if it brings in no new sum or entry."""
    present = {key(atom) for term in (goal, *frame.given) for atom in atoms_of(term)}
    return all(key(atom) in present for each in conclusions for atom in atoms_of(each))


def _cite(offer: Offer, task: Task, values: Values) -> Facts:
    heads = {
        f"{name}[{', '.join(x.parameters)}]" if isinstance(x, Lambda) else name: x.body if isinstance(x, Lambda) else x
        for name, x in values.items()
    }

    def met(premise: Task) -> Reason | None:
        offer.unmet = premise.goal
        if reason := premise.prove():
            offer.unmet = None
        return reason

    step = rule.Cite(offer.lemmas[-1].name, {head: to_text(value) for head, value in heads.items()})
    return task.at_depth(max(task.effort.depth, 1)).alone.take(step, met) or ()


def _for_all(task: Task, free: Sequence[Binder], offer: Offer, values: Values) -> Facts:
    """The conclusions, for all values of the free indices."""
    if not free:
        return _cite(offer, task, values)

    def fixed(rest: Sequence[Binder], inner: Task) -> Reason | None:
        if rest:
            return inner.fix(rest[0].index, partial(fixed, rest[1:]))
        return inner.prove() if _cite(offer, inner, values) else None

    claims = _quantified(offer.sequent.goals, values, free)
    return [fact for claim in claims for fact in task.show(claim, partial(fixed, free)) or ()]


def _quantified(propositions: Facts, values: Values, free: Sequence[Binder]) -> Iterator[Expression]:
    for claim in (each for proposition in propositions for each in conjuncts(substitute(proposition, values))):
        yield reduce(lambda inner, binder: for_all(binder, inner), reversed(free), claim)


def _unknowns(term: Expression) -> frozenset[str]:
    if isinstance(term, Variable) or atoms_of(term) == (term,):
        return frozenset([key(term)])
    return frozenset().union(*map(_unknowns, children(term)))
