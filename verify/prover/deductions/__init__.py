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
- algebra.py, relations.py, collecting.py, solving.py and calculus.py build terms, atoms.py looks into them, and
  totals.py reads a goal as a bound on sums.

**To add facts that any leaf should get** about some kind of atom, write `def x(task, atoms) -> Iterator[fact]`, and
list it in `SOURCES`. See bounds.py. A leaf uses what the sources yield, and the conditions on those atoms alone.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from verify.claims import deductions as rule
from verify.maths.terms import Expression, Sequent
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
from verify.prover.deductions.deepening import Deepening
from verify.prover.deductions.frames import Search
from verify.prover.deductions.tasks import Method, Source
from verify.prover.deductions.vectors import (
    branches,
    eliminating,
    expectations,
    finiteness,
    functions,
    matrices,
    relaxing,
    shares,
    singling,
)
from verify.support.limits import seldom_collecting

METHODS: list[tuple[int, Method]] = [
    (0, instances.by_instance),
    (0, closing.by_fixing),
    (1, eliminating.by_distance),
    (0, finiteness.by_finiteness),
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
    (1, branches.by_branches),
    (1, branches.by_events),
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
