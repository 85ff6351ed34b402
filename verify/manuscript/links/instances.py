"""The instances of the facts that bear on a link, in rounds: each reaches one step further from the link."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.manuscript.links.bindings import Known, bindings, needed
from verify.manuscript.links.ends import indices_in, within_ends
from verify.manuscript.links.extremes import bounds_of_extrema, optimality
from verify.manuscript.links.facts import OTHER_POINT, POINT
from verify.manuscript.links.givens import Given, applied, unfolded
from verify.manuscript.links.matching import Values, match
from verify.manuscript.links.matrices import ANY_NORM, FROBENIUS, NORM, OPERATOR, SEMIDEFINITE, TRACE, measured_vector
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.randomness import at_fixed_values
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.terms import (
    Context,
    is_index_letter,
    is_parameter,
    is_past,
    is_rangeless,
    is_unknown,
    name_of,
    occurrences,
    quantities,
    range_of,
    shown,
    text_of,
    unknowns,
    with_values,
)
from verify.manuscript.links.vectors import coordinates_of, in_coordinates, space_of
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, conjuncts, head_of, parts, variables_of
from verify.support.terms import throughout
from verify.syntax.arithmetic import affine, apply, difference, operands, shifted

ROUNDS = 3
MAX_INSTANCES = 4
MAX_KNOWN = 90


class _Candidate(NamedTuple):
    strangers: int
    absent: int
    """How many of its quantities are only made of known ones."""
    solves: bool
    """Its left side is a known quantity."""
    term: Expression
    values: Values
    context: Context


class Instances:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._context, self._written = problem, problem.context, indices_in(problem.goal)
        self.space = space_of([problem.goal, *(x.term for x in problem.facts)], problem.kinds)
        self.space = self.space._replace(drawn=problem.drawn)
        stated = [each for x in problem.facts for each in [*optimality(x)] or [x]]
        stated = [replace(x, kind="relation") if _is_compound_range(x) else x for x in stated]
        stated += [x for x in problem.facts if any(optimality(x)) and children(x.term)[1] in parts(problem.goal)]
        sides = (children(x.term)[1] for x in problem.facts if x.near and getattr(x.term, "sign", "") == "==")
        extrema = (x for each in (problem.goal, *sides) for x in bounds_of_extrema(each))
        facts = (replace(x, term=in_coordinates(x.term, self.space)) for x in (*stated, *extrema))
        self.facts = [x for fact in facts for x in (fact, *_in_expectation(fact))]
        self.known: dict[str, Known] = {}
        self.givens: dict[object, Given] = {}
        self._defined: set[object] = set()
        self._incidental: set[str] = set()
        """Quantities that only another relation brought. They get their ranges and definitions, and no more."""
        self._reached: dict[Fact, set[str]] = {}
        ranges = [y for x in problem.context for each in range_of(x, Variable(x.index)) for y in conjuncts(each)]
        ranges += problem.supposed
        particular = (x.term for x in stated if not (x.generic or x.borrowed or x.provided or x.unmet))
        self._granted = {key(x): {*variables_of(x)} for x in (*ranges, *particular)}
        self._learn(in_coordinates(remainder(problem.goal), self.space), ())
        for each in ranges:
            self._add(Fact(each, kind="range"), each, {}, ())

    def rounds(self) -> Iterator[list[Given]]:
        for number in range(ROUNDS + 1):
            known = dict(self.known)
            for fact in self.facts if number else ():
                if fact.kind == "definition" and not self._is_defined(fact):
                    self._define(fact, known)
                elif fact.kind == "definition":
                    self._instantiate(replace(fact, kind="equation"), known, strangers=number - 1)
                elif fact.kind != "range" or not _is_simple(fact):
                    self._instantiate(fact, known, strangers=number - 1)
            for _ in range(2):
                known = dict(self.known)
                for fact in self.facts:
                    if fact.kind == "range" and (number or _is_simple(fact)):
                        self._instantiate(fact, known, strangers=3)
            yield list(self.givens.values())

    def _learn(self, term: Expression, context: Context) -> list[str]:
        new = []
        sums = (x for x in occurrences(term) if isinstance(x[0], Binder))
        for part, inner in (*unknowns(term), *sums, *coordinates_of(term, self.space)):
            if isinstance(part, Variable) and any(x.index == part.name for x in context):
                continue
            around = needed((*context, *inner), variables_of(part))
            if any(map(is_rangeless, around)):
                continue
            if (name := _name(part, around)) not in self.known and len(self.known) < MAX_KNOWN:
                self.known[name] = part, around
                new.append(name)
        return new

    def _is_defined(self, fact: Fact) -> bool:
        """By another fact."""
        return fact not in self.givens and _subject(fact) in self._defined

    def _define(self, fact: Fact, known: dict[str, Known]) -> None:
        assert isinstance(fact.term, Relation)
        for part, context in known.values():
            if (values := match(fact.term.left, part, fact.generic)) is not None:
                body = applied(fact.term.right, values)
                if any(name_of(x) == name_of(part) and x == part for x, _ in occurrences(self._unfold(body))):
                    return
                earlier = self.givens.setdefault(fact, Given(fact.term, fact)).fact or fact
                source = self._at_fixed_values(earlier, values, context)
                if within_ends(fact, values, (*self._context, *context), self._written) != (fact, []):
                    source = source.supposing(f"“{shown(fact.term)} holds at these indices too”")
                if source != earlier:
                    self.givens[fact] = Given(fact.term, source)
                self._defined.add(_subject(fact))
                self._learn(body, context)

    def _as_used(self, fact: Fact, values: Values, context: Context) -> tuple[Fact, list[Expression]]:
        """With the doubts that these values raise, and what it asks of their range."""
        source, ends = within_ends(fact, values, (*self._context, *context), self._written)
        return self._at_fixed_values(source, values, context), ends

    def _at_fixed_values(self, fact: Fact, values: Values, context: Context) -> Fact:
        return at_fixed_values(fact, values, self._problem, [x.index for x in (*self._context, *context)])

    def _unfold(self, term: Expression) -> Expression:
        return unfolded(term, [x for x in self.givens.values() if x.defines])

    def _instantiate(self, fact: Fact, known: dict[str, Known], strangers: int) -> None:
        """`strangers` is how many quantities an instance may bring that are not known yet."""
        if not isinstance(fact.term, Relation):
            if children(fact.term)[1] == SEMIDEFINITE:
                self._order(fact, known)
            return
        if fact.kind != "range":
            known = {name: each for name, each in known.items() if name not in self._incidental}
        # A recursion is unrolled once.
        reached = self._reached.setdefault(fact, set())
        targets = [each for name, each in known.items() if name not in reached]
        if isinstance(fact.term.left, Entry) and any(isinstance(x, Number) for x in fact.term.left.indices):
            targets += [each for target in targets for each in _at_start(*target)]
            known = known | {_name(*each): each for each in targets}
        patterns = [(x, inner) for x, inner in unknowns(fact.term) if not isinstance(x, Variable)]
        found = (self._candidate(fact, *each, known) for each in islice(bindings(fact, patterns, targets, {}, ()), 40))
        scored = sorted(
            {x.term: x for x in found if x}.values(),
            key=lambda x: (x.strangers, _is_shifted(x.values), -len(x.context), x.absent),
        )
        if fact.kind == "range":
            taken = [x for x in scored if x.solves][: 2 * MAX_INSTANCES]
        elif fact.kind == "equation":
            taken = [x for x in scored if not x.strangers or (x.solves and not _looks_back(x.values))][:MAX_INSTANCES]
        else:
            taken = [x for x in scored if not x.strangers][:2]
            near = (x for x in scored if x.strangers <= strangers and not _is_shifted(x.values))
            is_step = fact.kind == "step" and not all(map(is_unknown, children(fact.term)))
            taken = taken or ([] if reached or is_step else list(islice(near, 1)))
        for each in taken:
            reached.update(["", *self._add(fact, each.term, each.values, each.context)])
        for values, context in self._histories(fact, scored) if fact.kind == "equation" else ():
            self._add(fact, with_values(fact.term, values), values, context)
            reached.update(name for name, (x, _) in self.known.items() if "s_prime" in variables_of(x))

    def _order(self, fact: Fact, known: dict[str, Known]) -> None:
        """An order between matrices, at the indices that they have here."""
        patterns = [x for x in unknowns(children(fact.term)[0]) if isinstance(x[0], Entry)]
        for values, context in islice(bindings(fact, patterns, list(known.values()), {}, ()), MAX_INSTANCES):
            term = with_values(fact.term, values)
            if any(_name(x, context) in known for x, _ in unknowns(children(term)[0])):
                condition = throughout(term, context)
                source, ends = self._as_used(fact, values, context)
                provided = (*(with_values(x, values) for x in fact.provided), *ends)
                self.givens.setdefault(key(condition), Given(condition, source, provided))

    def _candidate(self, fact: Fact, values: Values, context: Context, known: dict[str, Known]) -> _Candidate | None:
        term = with_values(fact.term, values)
        assert isinstance(term, Relation)
        free = {*variables_of(fact.term)} - values.keys()
        if (
            any(x.index in free for x in context)
            or _is_before_start(values, (*self._context, *context))
            or term.left == term.right
            or (POINT.name in values and values[POINT.name] == values.get(OTHER_POINT.name))
            or (fact.is_evident_only and self._asked(fact, values, context))
        ):
            return None
        own = {x for x in quantities(term) if not is_parameter(x)} or {*quantities(term)}
        new = {x for x in own if not self._is_known(x, context, known)}
        solves = fact.kind in ("range", "equation") and _name(term.left, context) in known
        if _is_in_a_product(measured_vector(term.left), context, known):
            return _Candidate(0, 0, True, term, values, context)
        lone = len(own) == 1 and not own & {term.left, term.right} and fact.kind == "step"
        absent = sum(_name(x, context) not in known for x in own)
        return (
            _Candidate(len(new), absent, solves, term, values, context)
            if solves or (len(new) < len(own) and not lone)
            else None
        )

    def _is_known(self, part: Expression, context: Context, known: dict[str, Known]) -> bool:
        """Itself, as a member of a family that is known over a range, or as a plain combination of what is known."""
        if _name(part, context) in known:
            return True
        # A sum of differences leaves its first and last terms.
        ends = (
            with_values(part, {x.index: end}) for x in context[-1:] if x.index in variables_of(part) for end in x.ends
        )
        if any(_name(x, context[:-1]) in known for x in ends):
            return True
        if isinstance(part, Entry):
            family = ((x, around) for x, around in known.values() if around and name_of(x) == part.name)
            return any(match(x, part, [each.index for each in around]) is not None for x, around in family)
        inner = [(x, (*context, *around)) for x, around in unknowns(part) if x != part and not is_parameter(x)]
        plain = isinstance(part, Apply) and part.operator in ("dot", "norm", "E", "ind")
        plain |= text_of(part).startswith(("matrix", NORM, TRACE))
        return (
            (plain or len({name_of(x) for x, _ in inner} - {""}) == 1)
            and bool(inner)
            and all(self._is_known(x, around, known) or not name_of(x) or _is_label(x) for x, around in inner)
        )

    def _add(self, fact: Fact, term: Expression, values: Values, context: Context) -> list[str]:
        asked = self._asked(fact, values, context)
        # A range of its index is no condition: the fact holds for the terms in that range.
        limits = [x for x in asked if context and _limits(x, context, fact.borrowed)]
        if limits:
            last = context[-1]
            context = (*context[:-1], Binder(last.operator, last.index, last.ends, last.body, (*last.where, *limits)))
        condition, provided = throughout(term, context), (throughout(x, context) for x in asked if x not in limits)
        source, ends = self._as_used(fact, values, context)
        source = source.supposing(*self._unplaced(fact, values, context))
        self.givens.setdefault(key(condition), Given(condition, source, (*provided, *ends)))
        new = self._learn(term, context)
        self._incidental.update(() if fact.is_about_one else new)
        return new

    def _asked(self, fact: Fact, values: Values, context: Context) -> list[Expression]:
        """What it needs at these values, and is not evident."""
        # What is said of one particular t grants nothing under a sum over t.
        granted = {name for name, free in self._granted.items() if free.isdisjoint(x.index for x in context)}
        granted |= {key(each) for binder in context for each in range_of(binder, Variable(binder.index))}
        roaming = {x.index for x in (*self._context, *context)}
        members = (with_values(each, values) for each in fact.within)
        asked = [with_values(each, values) for each in fact.provided]
        asked += (x for x in members if roaming & {*variables_of(x)})
        return [x for x in asked if key(x) not in granted and not self._is_stated(x)]

    def _unplaced(self, fact: Fact, values: Values, context: Context) -> Iterator[str]:
        """That a point lies in the set for which the fact is stated. Samples cannot meet this, so it is only listed."""
        roaming = {x.index for x in (*self._context, *context)}
        for stated, member in ((x, with_values(x, values)) for x in fact.within):
            sets = (x.term for x in self.facts if operands(x.term, "in")[:1] == children(member)[:1])
            if member == stated:
                is_known = next(sets, member) == member  # unless the letter has since been put in another set
            else:
                is_known = key(member) in self._granted or self._is_stated(member)
            if not is_known and roaming.isdisjoint(variables_of(member)):
                yield shown(member)

    def _is_stated(self, condition: Expression) -> bool:
        """As a value of a fact about all rounds, such as `x[t] in K`."""
        if isinstance(condition, Relation) and condition.sign in ("<=", ">="):
            gap = difference(condition.left, condition.right)
            if gap is not None and (gap <= 0 if condition.sign == "<=" else gap >= 0):
                return True
        general = (x for x in self.facts if x.kind == "range" and not (x.borrowed or x.provided or x.unmet))
        return any(match(x.term, condition, x.generic) is not None for x in general if x.generic)

    def _histories(self, fact: Fact, scored: Sequence[_Candidate]) -> Iterator[tuple[Values, Context]]:
        """A step from t to t + 1, for all t up to a sum's end."""
        sums = (x for x, _ in self.known.values() if isinstance(x, Binder))
        ends = {x.ends[1] for x in sums if x.ends[:-1] == (ONE,)}
        indices = (x for part, _ in occurrences(fact.term) if isinstance(part, Entry) for x in part.indices)
        steps = {*variables_of(*(x for x in indices if isinstance(x, Apply)))}
        for *_, values, context in (x for x in scored if x.solves):
            for name in sorted(steps & values.keys()):
                if any(difference(values[name], end) in (0, -1) for end in ends) and not any(
                    x.index in ("s_prime", name) or name in variables_of(*x.ends) for x in context
                ):
                    history = Binder("all", "s_prime", (ONE, values[name]), ONE)
                    yield values | {name: Variable("s_prime")}, (history, *context)


def _name(part: Expression, context: Context) -> str:
    """The same for two quantities that differ only in the names of their bound indices."""
    return key(throughout(part, context))


def _is_in_a_product(vector: Expression | None, context: Context, known: dict[str, Known]) -> bool:
    """Then a bound on its norm bounds the product."""
    factors = (_name(x, around) for part, around in known.values() for x in operands(part, "dot"))
    return vector is not None and not {_name(x, context) for x in (vector, apply("neg", vector))}.isdisjoint(factors)


def _is_label(part: Expression) -> bool:
    return part in (OPERATOR, FROBENIUS, ANY_NORM) or text_of(part) == "*"


def _limits(condition: Expression, context: Context, in_doubt: bool) -> bool:
    plain = (
        in_doubt
        or any(x.where for x in context)
        or all(isinstance(x, Variable) and is_parameter(x) for x, _ in unknowns(condition))
    )
    return isinstance(condition, Relation) and plain and any(x.index in variables_of(condition) for x in context)


def _at_start(part: Expression, context: Context) -> Iterator[Known]:
    """An entry under a binder, at the binder's first index."""
    for binder in context if isinstance(part, Entry) else ():
        first = with_values(part, {binder.index: binder.ends[0]})
        yield first, needed(context, variables_of(first))


def _steps(values: Values) -> list[Fraction]:
    """The 1 of t + 1, and so on."""
    return [affine(x).get(ONE, Fraction(0)) for name, x in values.items() if is_index_letter(name)]


def _is_shifted(values: Values) -> bool:
    return any(_steps(values))


def _looks_back(values: Values) -> bool:
    return any(step < 0 for step in _steps(values))


def _is_before_start(values: Values, context: Context) -> bool:
    """Facts about rounds hold from the first on."""
    starts = {x.index: x.ends[0] for x in context if x.ends and x.ends[0] != ZERO}
    firsts = (shifted(with_values(x, starts), 0) for name, x in values.items() if is_index_letter(name))
    return any(isinstance(x, Number) and x.value < 1 for x in firsts)


def _is_compound_range(fact: Fact) -> bool:
    """As the note "since n/p >= 1" is."""
    return fact.kind == "range" and isinstance(fact.term, Relation) and not is_unknown(fact.term.left)


def _is_simple(fact: Fact) -> bool:
    return not isinstance(fact.term, Relation) or fact.term.sign != "==" or isinstance(fact.term.right, Number)


def _subject(fact: Fact) -> object:
    assert isinstance(fact.term, Relation)
    name, indices, arguments = head_of(fact.term.left)
    return name, tuple(x if isinstance(x, Number) else None for x in indices), len(arguments)


def _in_expectation(fact: Fact) -> Iterator[Fact]:
    """The tower rule: a bound on an expectation given the past holds on average too."""
    match fact.term:
        case Relation(Apply("E", (body, tag)), "==" | "<=" | ">=" as sign, bound) if is_past(tag):
            average = Apply("E", (bound,)) if any(not is_parameter(x) for x, _ in unknowns(bound)) else bound
            if not any(isinstance(x, Apply) and x.operator == "E" for x, _ in occurrences(bound)):
                term = Relation(Apply("E", (body,)), sign, average)
                yield replace(fact, term=term, kind="relation")
