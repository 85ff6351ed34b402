"""The instances of the facts that bear on a link, in rounds: each reaches one step further from the link."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from verify.checker.deductions.keys import key
from verify.manuscript.links.matching import Values, match
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.terms import (
    Context,
    is_index,
    is_index_letter,
    is_parameter,
    is_unknown,
    name_of,
    occurrences,
    throughout,
    unknowns,
    with_values,
)
from verify.manuscript.links.vectors import coordinates_of, vector_heads
from verify.maths.terms import ONE, Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import children, head_of, map_children, variables_of
from verify.syntax.arithmetic import difference, shifted

ROUNDS = 4
MAX_INSTANCES = 4
MAX_KNOWN = 70
MAX_UNFOLDINGS = 6

Known = tuple[Expression, Context]


@dataclass(frozen=True, eq=False)
class Given:
    """A condition of the claim, or a definition that is put into it."""

    term: Expression
    fact: Fact | None = None
    """None for a guess."""
    provided: tuple[Expression, ...] = ()
    """What the fact asks of this instance, and the document was not seen to state."""

    @property
    def defines(self) -> bool:
        return self.fact is not None and self.fact.kind == "definition"

    @property
    def is_stated(self) -> bool:
        return self.fact is not None and not self.fact.borrowed and not self.provided


def unfolded(term: Expression, definitions: Sequence[Given], depth: int = 0) -> Expression:
    for given in definitions if is_unknown(term) and depth < MAX_UNFOLDINGS else ():
        assert given.fact and isinstance(given.term, Relation)
        if name_of(given.term.left) == name_of(term):
            values = match(given.term.left, term, given.fact.generic)
            if values is not None:
                inner = {name: unfolded(value, definitions, depth) for name, value in values.items()}
                rest = [each for each in definitions if each is not given]
                return unfolded(with_values(given.term.right, inner), rest, depth + 1)
    if isinstance(term, Binder):
        definitions = [x for x in definitions if term.index not in {*variables_of(x.term)} - {*x.fact.generic}]  # type: ignore[union-attr]
    if isinstance(term, Apply) and term.operator in ("call", "grad"):
        return Apply(term.operator, (term.arguments[0], *(unfolded(x, definitions, depth) for x in term.arguments[1:])))
    return map_children(lambda child: unfolded(child, definitions, depth), term) if definitions else term


class Instances:
    def __init__(self, problem: Problem) -> None:
        self.goal, self.facts = problem.goal, [x for fact in problem.facts for x in (fact, *_in_expectation(fact))]
        self.vectors = vector_heads([problem.goal, *(x.term for x in problem.facts)], problem.kinds)
        self.known: dict[str, Known] = {}
        self.givens: dict[object, Given] = {}
        self._defined: set[object] = set()
        self._reached: dict[Fact, set[str]] = {}
        self._members = {key(x.term) for x in problem.facts if isinstance(x.term, Apply)}
        self._learn(problem.goal, ())

    def rounds(self) -> Iterator[list[Given]]:
        for number in range(ROUNDS + 1):
            known = dict(self.known)
            for fact in self.facts if number else ():
                if fact.kind == "definition" and not self._is_defined(fact):
                    self._define(fact, known)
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
        inside = [*unknowns(term), *coordinates_of(term, self.vectors)]
        for part, inner in inside:
            around = (*context, *inner)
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
                body = with_values(fact.term.right, values)
                if any(name_of(x) == name_of(part) and x == part for x, _ in occurrences(self._unfold(body))):
                    return
                self.givens.setdefault(fact, Given(fact.term, fact))
                self._defined.add(_subject(fact))
                self._learn(body, context)

    def _unfold(self, term: Expression) -> Expression:
        return unfolded(term, [x for x in self.givens.values() if x.defines])

    def _instantiate(self, fact: Fact, known: dict[str, Known], strangers: int) -> None:
        """`strangers` is how many quantities an instance may bring that are not known yet."""
        if not isinstance(fact.term, Relation):
            return
        # A recursion is unrolled once.
        reached = self._reached.setdefault(fact, set())
        targets = [each for name, each in known.items() if name not in reached]
        patterns = [(x, inner) for x, inner in unknowns(fact.term) if not isinstance(x, Variable)]
        scored = []
        for values, context in islice(self._bindings(fact, patterns, targets, {}, ()), 60):
            term = with_values(fact.term, values)
            free = {*variables_of(fact.term)} - values.keys()
            if any(x.index in free for x in context) or _is_before_start(values) or term.left == term.right:  # type: ignore[union-attr]
                continue
            inside = {_name(x, (*context, *inner)): x for x, inner in unknowns(term) if not _is_linear_in_known(x)}
            own = {name for name, x in inside.items() if not is_parameter(x)} or inside.keys()
            new = {name for name in own - known.keys() if not self._is_covered(inside[name], known)}
            solves = fact.kind == "range" or (fact.term.sign == "==" and is_unknown(fact.term.left))
            if solves and _name(term.left, context) in known:  # type: ignore[union-attr]
                scored.append((len(new), -len(context), term, values, context))
            elif fact.kind != "range" and len(new) <= strangers and len(new) < len(own):
                scored.append((len(new) + 0.5, -len(context), term, values, context))
        scored.sort(key=lambda each: each[:2])
        fewest = scored[0][0] if scored else 0
        for count, _, term, values, context in scored[: MAX_INSTANCES * (1 + (fact.kind == "range"))]:
            if count == fewest or count == int(count):
                reached.update(self._add(fact, term, values, context))
        for values, context in self._histories(fact, scored):
            reached.update(self._add(fact, with_values(fact.term, values), values, context))

    def _is_covered(self, part: Expression, known: dict[str, Known]) -> bool:
        """Is it a member of a family that is known over a range?"""
        family = name_of(part), len(children(part))
        return isinstance(part, Entry) and any(
            context
            and (name_of(x), len(children(x))) == family
            and variables_of(x) != ()
            and _ranges_all(x, part, context)
            for x, context in known.values()
        )

    def _add(self, fact: Fact, term: Expression, values: Values, context: Context) -> list[str]:
        condition = throughout(term, context)
        granted = {*self._members, *(key(each) for binder in context for each in binder.where)}
        asked = (with_values(each, values) for each in fact.provided)
        provided = tuple(throughout(x, context) for x in asked if key(x) not in granted)
        self.givens.setdefault(key(condition), Given(condition, fact, provided))
        return self._learn(term, context)

    def _histories(
        self, fact: Fact, scored: Sequence[tuple[float, int, Expression, Values, Context]]
    ) -> Iterator[tuple[Values, Context]]:
        """A step from t to t + 1, for all t up to a sum's end."""
        ends = {
            x.ends[1] for x, _ in occurrences(self.goal) if isinstance(x, Binder) and x.ends[0] == ONE and x.ends[1:]
        }
        steps = [
            x
            for part, _ in occurrences(fact.term)
            if isinstance(part, Entry)
            for x in part.indices
            if isinstance(x, Apply)
        ]
        for *_, values, context in scored:
            for name in {*variables_of(*steps)} & values.keys():
                gaps = (difference(values[name], end) for end in ends)
                if any(gap in (0, 1) for gap in gaps) and all(x.index != "s_prime" for x in context):
                    history = Binder("all", "s_prime", (ONE, shifted(values[name], 0)), ONE)
                    yield values | {name: Variable("s_prime")}, (history, *context)

    def _bindings(
        self, fact: Fact, patterns: Sequence[Known], targets: Sequence[Known], values: Values, context: Context
    ) -> Iterator[tuple[Values, Context]]:
        """A generic index that no match gives a value keeps its name."""
        left = [x for x in fact.generic if x not in values]
        if not left:
            yield values, context
            return
        seen, found = set(), False
        for pattern, inner in patterns:
            free = [x for x in left if x in variables_of(pattern) and x not in (each.index for each in inner)]
            if not free:
                continue
            own = [x.index for x in inner]
            for part, around in targets:
                if type(part) is not type(pattern) or name_of(part) != name_of(pattern):
                    continue
                more = match(_with_holes(pattern, values, [*free, *own]), part, [f"{x}#" for x in (*free, *own)])
                if more is None or not all(_may_stand_for(x, more[f"{x}#"]) for x in free):
                    continue
                more = {x: more[f"{x}#"] for x in free}
                joint = _joined(context, _needed(around, variables_of(*more.values())))
                if joint is not None and (mark := (tuple(more.items()), tuple(map(_range, joint)))) not in seen:
                    seen.add(mark)
                    found = True
                    yield from self._bindings(fact, patterns, targets, values | more, joint)
        if not found and all(is_index_letter(x) for x in left):
            yield values, context


def _with_holes(pattern: Expression, values: Values, names: Sequence[str]) -> Expression:
    """Its variables get names that no value has."""
    return with_values(pattern, values | {name: Variable(f"{name}#") for name in names})


def _may_stand_for(name: str, value: Expression) -> bool:
    return is_index(value) if is_index_letter(name) else is_unknown(value) or not name.startswith("point")


def _needed(context: Context, names: Sequence[str]) -> Context:
    kept: list[Binder] = []
    wanted = set(names)
    for binder in reversed(context):
        if binder.index in wanted:
            kept.append(binder)
            wanted = wanted - {binder.index} | {*variables_of(*binder.ends, *binder.where)} - {binder.index}
    return tuple(reversed(kept))


def _range(binder: Binder) -> object:
    return binder.index, binder.ends, binder.where


def _joined(one: Context, other: Context) -> Context | None:
    indices = {x.index: _range(x) for x in one}
    if any(indices.get(x.index, _range(x)) != _range(x) for x in other):
        return None
    return *one, *(x for x in other if x.index not in indices)


def _name(part: Expression, context: Context) -> str:
    """The same for two quantities that differ only in the names of their bound indices."""
    return key(throughout(part, context))


def _ranges_all(known: Expression, part: Expression, context: Context) -> bool:
    return match(known, part, [x.index for x in context]) is not None


def _is_before_start(values: Values) -> bool:
    return any(isinstance(x, Number) and x.value < 1 for name, x in values.items() if is_index_letter(name))


def _is_linear_in_known(part: Expression) -> bool:
    """Does it only combine other quantities?"""
    return isinstance(part, Apply) and part.operator in ("dot", "norm", "E", "ind")


def _is_simple(fact: Fact) -> bool:
    return not isinstance(fact.term, Relation) or fact.term.sign != "==" or isinstance(fact.term.right, Number)


def _subject(fact: Fact) -> object:
    assert isinstance(fact.term, Relation)
    name, indices, arguments = head_of(fact.term.left)
    return name, len(indices), len(arguments)


def _in_expectation(fact: Fact) -> Iterator[Fact]:
    """The tower rule: a bound on an expectation given the past holds on average too."""
    match fact.term:
        case Relation(Apply("E", (body, tag)), "==" | "<=" | ">=" as sign, bound) if _is_past(tag):
            average = Apply("E", (bound,)) if any(not is_parameter(x) for x, _ in unknowns(bound)) else bound
            if not any(isinstance(x, Apply) and x.operator == "E" for x, _ in occurrences(bound)):
                term = Relation(Apply("E", (body,)), sign, average)
                yield Fact(term, fact.generic, fact.provided, "relation", fact.premises, fact.borrowed)


def _is_past(tag: Expression) -> bool:
    text = name_of(tag)
    return len(children(tag)) == 2 and (text in ("⟦#0⟧", "⟦#0-1⟧") or any(f"{x}}}_" in text for x in "FHG"))
