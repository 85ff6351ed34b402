"""The state of a search: places in a deduction, and what has been derived there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple, TypeVar

from verify.checker.deductions.keys import key
from verify.checker.deductions.scope import Scope
from verify.claims import deductions as rule
from verify.maths.problem import read_sequent
from verify.maths.terms import ZERO, Apply, Binder, Expression, Relation, Sequent, Symbol, Variable
from verify.maths.walking import conjuncts, fresh_name, variables_of
from verify.prover.deductions.clock import Clock, OutOfTime
from verify.prover.deductions.leaves import Leaves
from verify.prover.models.samples import Samples

T = TypeVar("T")
Facts = Sequence[Expression]


@dataclass(frozen=True, eq=False)
class Derived:
    """A step with its reasons. It enters the deduction only if a reason there needs it."""

    step: rule.Step
    needs: frozenset["Derived"]
    frame: "Frame"
    serial: int = field(default_factory=count().__next__)


class Reason(NamedTuple):
    by: rule.Justification
    needs: frozenset[Derived]


class Search(Clock):
    """What all frames share. Its `methods` and `sources` are those of tasks.py."""

    def __init__(
        self,
        sequent: Sequent,
        seed: int,
        methods: Sequence[tuple[int, Callable[..., Reason | None]]],
        sources: Sequence[Callable[..., Iterable[Expression]]],
    ) -> None:
        self.sequent, self.seed, self.methods, self.sources = sequent, seed, methods, sources
        self.leaves = Leaves()
        self.under_way = frozenset[object]()
        self.lemmas: dict[str, rule.ProvedLemma] = {}
        self.theorems: dict[str, Sequent] = {}
        self.root = Frame(self, None, dict(sequent.symbols), sequent.conditions)

    def once(self, name: object, work: Callable[[], Iterable[Expression] | None]) -> list[Expression]:
        """The facts of some work, or none if work of that name is under way, as it would recur without end."""
        if name in self.under_way:
            return []
        with self.doing(name):
            return list(work() or ())

    @contextmanager
    def doing(self, name: object) -> Iterator[None]:
        before, self.under_way = self.under_way, self.under_way | {name}
        try:
            yield
        finally:
            self.under_way = before

    def add_lemma(self, lemma: rule.ProvedLemma) -> None:
        """It can then be cited by name. Those that it cites must be added first."""
        self.lemmas[lemma.name], self.theorems[lemma.name] = lemma, read_sequent(lemma.statement)


class Frame:
    """A scope of the checker that grows. What is derived in a frame is also known in those inside it."""

    def __init__(self, search: Search, parent: "Frame | None", symbols: dict[str, Symbol], assumed: Facts) -> None:
        self.search, self.parent, self.symbols = search, parent, symbols
        self.assumed = [each for fact in assumed for each in conjuncts(fact)]
        self.names = [name for name in symbols if parent and name not in parent.symbols]
        self.facts = {key(fact): fact for fact in self.assumed}
        self.origins: dict[str, Derived] = {}
        self.remembered = list(self.assumed)
        self.taken: dict[str, list[Expression]] = {}
        self.shown: dict[Expression, Reason] = {}
        self.tried: set[object] = set()
        """What has failed or is under way, with the effort."""
        self.plausible: set[object] = set()
        """Goals, with their facts, whose scalar step looks true and lacked only time."""
        self._children: dict[object, Frame] = {}
        self._refuted: dict[Expression, bool] = {}

    @cached_property
    def chain(self) -> list["Frame"]:
        """From the outermost frame to this one."""
        return [*self.parent.chain, self] if self.parent else [self]

    @property
    def scope(self) -> Scope:
        facts: dict[str, Expression] = {}
        for frame in self.chain:
            facts |= frame.facts
        return Scope(self.symbols, facts, self.search.theorems)

    @property
    def given(self) -> list[Expression]:
        """The conditions, assumptions and remembered facts. A leaf picks from these without being told."""
        return [fact for frame in self.chain for fact in frame.remembered]

    @property
    def relations(self) -> list[Relation]:
        """Those among what is given."""
        return [fact for fact in self.given if isinstance(fact, Relation)]

    @cached_property
    def fixed(self) -> list[str]:
        """The indices and outcomes that have been named on the way here."""
        return [name for frame in self.chain for name in frame.names]

    def places_for(self, binder: Binder) -> list[Variable]:
        """Those of them that are of the kind of its index."""
        return [Variable(x) for x in self.fixed if (self.symbols[x].kind == "integer") == bool(binder.ends)]

    def remember(self, facts: Facts) -> None:
        self.remembered += [fact for fact in facts if fact not in self.given]

    def first_time(self, name: object, work: Callable[[], T]) -> T | None:
        """Do the work, unless work of that name has been done or is under way."""
        if name in self.tried:
            return None
        self.tried.add(name)
        try:
            return work()
        except OutOfTime:
            self.tried.discard(name)
            raise

    def forget_failures(self) -> None:
        self.tried.clear()
        for child in self._children.values():
            child.forget_failures()

    def knows(self, fact: Expression) -> bool:
        return any(key(fact) in frame.facts for frame in self.chain)

    def needs(self, facts: Iterable[Expression]) -> frozenset[Derived]:
        def origin(name: str) -> Derived | None:
            return next(frame for frame in reversed(self.chain) if name in frame.facts).origins.get(name)

        return frozenset(filter(None, (origin(key(fact)) for fact in facts)))

    def fresh(self, stem: str, *terms: Expression) -> str:
        return fresh_name(stem, {*self.symbols, *variables_of(*terms)})

    def child(self, scope: Scope, base: Scope) -> "Frame":
        """The frame of a scope that the checker made from `base`, which was this frame's."""
        assumed = tuple(fact for name, fact in scope.facts.items() if base.facts.get(name) is not fact)
        name = tuple(each for each in scope.symbols.items() if each[0] not in self.symbols), assumed
        if not any(name):
            return self
        if name not in self._children:
            self._children[name] = Frame(self.search, self, dict(scope.symbols), assumed)
        return self._children[name]

    def inside(self, binder: Binder, name: str) -> "Frame":
        base = self.scope
        return self.child(base.inside(binder, name)[0], base)

    @cached_property
    def samples(self) -> Samples:
        if self.parent is None:
            sequent, seed = self.search.sequent, self.search.seed
            # Goals that are too large to evaluate leave no samples.
            return Samples(sequent, seed) or Samples(replace(sequent, goals=()), seed)
        samples, rest = self.parent.samples, list(self.assumed)
        for name in self.names:
            ends = []
            for sign in (">=", "<="):
                bounds = [x for x in rest if isinstance(x, Relation) and (x.left, x.sign) == (Variable(name), sign)]
                if bounds and self.symbols[name].kind == "integer":
                    rest.remove(bounds[0])
                    ends.append(bounds[0].right)
            samples = samples.inside(Binder("all", name, tuple(ends), Relation(ZERO, "==", ZERO)), name)
        for fact in rest:
            samples = samples.where(fact) if isinstance(fact, Relation) else samples
        return samples

    def refutes(self, claim: Expression) -> bool:
        """Whether it is clearly false at a sample."""
        if claim not in self._refuted:
            self._refuted[claim] = not isinstance(claim, Apply) and self.samples.refutes(claim)
        return self._refuted[claim]

    def steps_for(self, needs: frozenset[Derived]) -> tuple[tuple[rule.Step, ...], frozenset[Derived]]:
        """The steps of this frame that are needed, in order, and what they need from outside it."""
        seen, stack = set(needs), list(needs)
        while stack:
            if (derived := stack.pop()).frame is self:
                stack += derived.needs - seen
                seen |= derived.needs
        own = sorted((each for each in seen if each.frame is self), key=lambda each: each.serial)
        return tuple(each.step for each in own), frozenset(seen.difference(own))
