"""The search for deductions. It is not trusted: whatever it finds, the checker replays.

A `Task` (tasks.py) is a goal in a `Frame` (frames.py). `task.prove()` tries each of `METHODS` whose depth its effort
allows, and the search repeats that with more and more effort. Work is remembered, so repeating it is cheap.

**To add a method**, write `def by_x(task) -> Reason | None`, and list it below. It usually proposes a fact, has
`task.shallower.take(step)` prove what the step leaves, and returns `task.close(*facts)`. See comparing.py.

- `take`, `show`, `cite`, `totals.termwise`, `induction.induction` and `instances.instance` derive facts, and return
  None on failure. A step enters the deduction only if a leaf needs it, so deriving too much costs only time.
- `close`, `through`, `fix`, `split` and `naming` return a `Reason` for the goal.
- `frame.refutes(claim)` and `frame.samples` filter candidates. Goals are filtered so before any proof is tried.
- `frame.remember(facts)` lets every later leaf there use them, and `search.add_lemma` makes a lemma citable.
- algebra.py, collecting.py, solving.py and calculus.py build terms, atoms.py looks into them, and totals.py reads a
  goal as a bound on sums.

**To add facts that any leaf should get** about some kind of atom, write `def x(task, atoms) -> Iterator[fact]`, and
list it in `SOURCES`. See bounds.py. A leaf uses what the sources yield, and the conditions on those atoms alone.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import deductions as rule
from verify.maths.terms import Apply, Binder, Expression, Relation, Sequent, Variable
from verify.maths.walking import body_at, conjuncts, for_all, joined
from verify.prover.deductions import (
    bounds,
    closing,
    comparing,
    events,
    extremes,
    induction,
    instances,
    invariants,
    majorants,
    numbers,
    ranges,
    rewriting,
    series,
    telescoping,
    unrolling,
)
from verify.prover.deductions.clock import OutOfTime
from verify.prover.deductions.frames import Reason, Search
from verify.prover.deductions.tasks import Method, Source, Task, TaskEffort
from verify.prover.deductions.totals import range_key
from verify.prover.deductions.vectors import eliminating, expectations, functions, matrices, relaxing, shares, singling
from verify.support.limits import seldom_collecting
from verify.support.references import citations

METHODS: list[tuple[int, Method]] = [
    (0, instances.by_instance),
    (0, closing.by_fixing),
    (1, eliminating.by_distance),
    (0, expectations.by_finiteness),
    (0, numbers.by_computing),
    (1, eliminating.by_elimination),
    (0, closing.by_scalar_step),
    (0, invariants.by_invariants),
    (0, closing.by_cases),
    (0, numbers.by_enumeration),
    (0, series.by_convergence),
    (1, events.by_union_bound),
    (1, expectations.by_taking_expectations),
    (1, functions.by_monotonicity),
    (1, relaxing.by_branches),
    (1, relaxing.by_events),
    (1, extremes.by_witness),
    (1, comparing.by_terms),
    (1, comparing.by_difference),
    (1, rewriting.by_binomial_theorem),
    (1, telescoping.by_potential),
    (1, relaxing.by_relaxing),
    (1, singling.by_singling_out),
    (1, relaxing.by_squaring),
    (1, eliminating.by_order),
    (1, expectations.by_total_expectation),
    (1, induction.by_induction),
    (1, series.by_partial_sums),
    (1, telescoping.by_stronger_induction),
    (1, comparing.by_worst_value),
    (1, rewriting.by_two_sides),
    (1, rewriting.by_rewriting),
    (1, majorants.by_majorant),
    (1, comparing.by_pairs),
    (1, unrolling.by_unrolling),
    (1, extremes.by_averaging),
    (1, extremes.by_largest_entry),
    (1, comparing.by_squares),
    (1, closing.by_contradiction),
    (2, comparing.by_opposite_orders),
    (2, induction.by_later_start),
]
"""Cheap and likely ones first, each after the depth that it needs."""

SOURCES: list[Source] = [
    expectations.congruences,
    expectations.linearity,
    expectations.means,
    bounds.branches,
    numbers.pinned,
    ranges.written_out,
    ranges.factorials,
    instances.instances,
    shares.squares,
    series.known_series,
    ranges.linear_relations,
    ranges.split_at_ends,
    numbers.values,
    matrices.matrices,
    shares.shares,
    bounds.extremes,
    bounds.orders,
    bounds.terms_of_sums,
    bounds.signs,
    majorants.counted,
]
"""Those that rewrite atoms come before those that bound them."""

FIRST = TaskEffort(1, 0.25), TaskEffort(1, 0.25, True)
TRACKS = (
    [TaskEffort(1, seconds, True) for seconds in (1, 3.5, 10, 100)],
    [
        TaskEffort(depth, seconds, True)
        for depth, seconds in ((2, 0.12), (2, 0.4), (3, 0.12), (3, 0.4), (3, 1.6), (3, 25))
    ],
)
"""After the first efforts these alternate: one gives simple deductions more time, and one tries deeper ones."""
TURN = 0.5
MAX_UNFINISHED = 4

_unfinished: dict[object, "Deepening"] = {}


def find_deduction(
    sequent: Sequent,
    seconds: float,
    steps: Sequence[Expression] = (),
    seed: int = 0,
    proved: Callable[[Expression], None] = lambda _: None,
) -> rule.Reasoning | None:
    """A deduction of the sequent's goals, if one is found within this many CPU seconds.

    Each of an author's steps that can be proved is told to `proved`, and is then known. A later call for the same
    sequent goes on where this one stopped.
    """
    name = sequent.goals, sequent.conditions, tuple(sequent.symbols.items()), tuple(steps), seed
    attempt = _unfinished.pop(name, None) or Deepening(Search(sequent, seed, METHODS, SOURCES), steps)
    with suppress(RecursionError), seldom_collecting():
        if found := attempt.go_on(seconds, proved):
            return found
    while len(_unfinished) >= MAX_UNFINISHED:
        del _unfinished[next(iter(_unfinished))]
    _unfinished[name] = attempt
    return None


class Deepening:
    """The passes of one search, at rising effort."""

    def __init__(self, search: Search, steps: Sequence[Expression]) -> None:
        self.search, self.steps, self.done = search, list(dict.fromkeys(steps)), list[Expression]()
        self.is_guided = bool(steps)
        self.passes, self.tracks, self.due = 0, list(map(list, TRACKS)), list[list[TaskEffort]]()

    def go_on(self, seconds: float, proved: Callable[[Expression], None]) -> rule.Reasoning | None:
        search = self.search
        search.deadline = time.process_time() + seconds
        for step in self.done:
            proved(step)
        # An author's steps build on one another, so on a slow machine it is better to wait for each than to pass on.
        patience = max(1, seconds / 3) if self.is_guided else 1
        while time.process_time() < search.deadline and (self.due or self._next_pass()):
            track = self.due[0]
            search.turn = patience * TURN * (1 + self.passes) / 2 + track[0].seconds
            self.prepare(track[0], self.pending)
            with suppress(OutOfTime):
                for step in _prove_steps(search, self.pending, track[0]):
                    self.done.append(step)
                    proved(step)
                    self.prepare(track[0], self.pending)
            self.prepare(track[0], ())
            with suppress(OutOfTime):
                if (reasons := _prove_goals(search, track[0])) is not None:
                    return _reasoning(search, reasons)
                del track[0]
            if not track or time.process_time() < search.deadline:
                del self.due[0]
        return None

    @property
    def pending(self) -> list[Expression]:
        return [step for step in self.steps if step not in self.done]

    def prepare(self, effort: TaskEffort, pending: Sequence[Expression]) -> None:
        """Derives what the author has asked for besides the steps, of which these are yet to be tried."""

    def _next_pass(self) -> bool:
        # More time is of use mainly where a leaf has lacked it.
        tracks = self.tracks if self.search.leaves.waits else self.tracks[::-1]
        self.due = [[FIRST[self.passes]]] if self.passes < len(FIRST) else [track for track in tracks if track]
        self.passes += 1
        return bool(self.due)


def _prove_steps(search: Search, steps: Sequence[Expression], effort: TaskEffort) -> Iterator[Expression]:
    """Each in turn, and then those over one range by one induction."""
    root, done = search.root, list[Expression]()

    def kept(facts: Sequence[Expression] | None, *claims: Expression) -> Sequence[Expression]:
        if facts:
            root.remember(facts)
            root.forget_failures()
            done.extend(claims)
        return claims if facts else ()

    for step in steps:
        with suppress(OutOfTime):
            yield from kept(Task(root, step, effort).show(step), step)
    general = [step for step in steps if isinstance(step, Binder)]
    for first in general:
        if group := [each for each in general if range_key(each) == range_key(first) and each not in done]:
            body = joined("and", [body_at(each, Variable(first.index)) for each in group])
            jointly = partial(induction.induction, Task(root, first, effort).shallower, for_all(first, body))
            yield from kept(search.in_turn([jointly]), *group)


def _prove_goals(search: Search, effort: TaskEffort) -> list[Reason] | None:
    """The claim's own relations come first: they are the hardest, and proving them may show that a series is finite."""
    root = search.root
    goals = [each for goal in search.sequent.goals for each in conjuncts(goal)]
    reasons: dict[Expression, Reason] = {}
    for goal in sorted(goals, key=lambda goal: not isinstance(goal, Relation)):
        task = Task(root, goal, effort)
        if not (reason := task.prove() or search.in_turn([partial(_with_the_others, task, goals)])):
            return None
        reasons[goal] = reason
    return [reasons[goal] for goal in goals]


def _with_the_others(task: Task, goals: Sequence[Expression]) -> Reason | None:
    """As the two sides of 0 <= x[T] <= 1/T may need one another."""
    relations = [goal for goal in goals if isinstance(goal, Relation) and induction.horizons(task, goal)]
    if len(relations) < 2 or task.goal not in relations:
        return None
    facts = induction.jointly(task, Apply("and", tuple(relations)))
    return task.close(*facts) if facts else None


def _reasoning(search: Search, reasons: Sequence[Reason]) -> rule.Reasoning:
    steps, _ = search.root.steps_for(frozenset().union(*(reason.needs for reason in reasons)))
    by = tuple(reason.by for reason in reasons)
    cited = set(citations((*steps, *by)))
    for lemma in reversed(search.lemmas.values()):
        if lemma.name in cited:
            cited.update(citations((*lemma.proof.steps, *lemma.proof.by)))
    return rule.Reasoning(by, steps, tuple(lemma for name, lemma in search.lemmas.items() if name in cited))
