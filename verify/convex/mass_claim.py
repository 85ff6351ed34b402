"""The claim about the mass that the exploration measure gives to the set where a typed f and a g differ."""

from fractions import Fraction
from random import Random
from typing import Any

import msgspec

from bandit_algorithms.convex.bodies import Box
from bandit_algorithms.convex.functions import Function, MaxAffine
from bandit_algorithms.exploration.cone import ConeMeasure, cone_bound, cone_bound_at, cone_threshold
from bandit_algorithms.exploration.gap import Gap
from bandit_algorithms.exploration.ladder import SublevelMeasure
from bandit_algorithms.rationals import Point
from verify.cases.declaring import claim
from verify.cases.definition import CaseClaim, Score
from verify.certificates.exhibits import Exhibit, Note
from verify.claims.cases import RelationSign
from verify.claims.codec import Data, from_plain
from verify.claims.errors import BadInput
from verify.convex.boundary import extreme_points
from verify.convex.instance import require_dip
from verify.convex.line.pairs import Pair
from verify.convex.line.picture import picture
from verify.convex.line.worst_case_g import hardest_g
from verify.convex.masses.gap_mass import cone_mass_of, mass_of, sampled_mass, sublevel_bound
from verify.convex.masses.measures import SUBJECTS, build
from verify.convex.typed.forms import show_number
from verify.convex.typed.problem import Inputs, Problem, read_problem
from verify.convex.worst_case_g.envelope import Envelope
from verify.convex.worst_case_g.hardest import hardest_dip
from verify.maths.comparison import Comparison, Estimate, require
from verify.maths.reals import Real
from verify.support.effort import Effort
from verify.support.progress import say

SOLVER_ERROR = Fraction(1, 10**9)
TITLES = {
    "cone": "the cone measure",
    "ladder": "the sublevel measure (--measure ladder)",
    "paper": "the paper’s measure",
}
UNPROVED = Note(
    "The sublevel measure's bound is a guess",
    "Nothing is proved about this measure. At the threshold 1/8 its claimed mass is false from n = 600 on, as it is "
    "for every measure (be/cone-measure/ladder-fails).",
)
MIXED = Note("Mixing", "The Markov chain passed its check. That is evidence that it mixed, not proof.")


def claim_from_inputs(inputs: Any) -> CaseClaim:
    """The claim whose statement stores these inputs."""
    try:
        return mass_claim(from_plain(inputs, Inputs))
    except msgspec.ValidationError as error:
        raise BadInput(f"these are not the inputs of `verify mass`: {error}") from None


class Dip(Data, frozen=True):
    g: Function
    alpha: Point
    x0: Point

    def in_words(self) -> str:
        return "g(x) = {g}, which dips at α = {alpha}, and the minimiser x₀ = {x0} of f"


def mass_claim(inputs: Inputs) -> CaseClaim:
    problem = read_problem(inputs)
    audit = _Audit(problem)

    def predicate(case: Dip) -> Comparison:
        audit.require_hypotheses(case)
        return Comparison(audit.mass(case), audit.sign, audit.bound(), "mass")

    predicate.__doc__ = audit.statement()
    if g := problem.g:
        source: dict[str, Any] = {"every": lambda: [Dip(g.function, g.minimiser, problem.x0)]}
    else:
        from hypothesis.strategies import builds

        source = {"over": builds(audit.first_dip), "improve": audit.search}
    title = f"The mass of A under {TITLES[problem.measure]}"
    sides = "the mass of A", "the claimed bound"
    return claim("mass", **source, sides=sides, exhibits=audit.exhibits, inputs=problem.inputs, title=title)(predicate)


class _Audit:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.envelope = Envelope(
            problem.body, problem.f, problem.eps, problem.x0, problem.threshold, measure=problem.measure
        )
        self._own_threshold = problem.measure == "cone" and problem.threshold <= cone_threshold(problem.body.dimension)
        self.sign: RelationSign = ">" if self._own_threshold else ">="

    def bound(self) -> Real:
        problem, n = self.problem, self.problem.body.dimension
        if problem.measure != "cone":
            return sublevel_bound(n, problem.eps)
        return cone_bound(n) if self._own_threshold else cone_bound_at(n, problem.threshold)

    def _bound_in_words(self) -> str:
        n, threshold = self.problem.body.dimension, self.problem.threshold
        if self.problem.measure != "cone":
            return f"at least 1/({8 * n**2} log(1 + {n}/ε))"
        if self._own_threshold:
            return f"more than {cone_bound(n)}"
        return f"at least ({(1 - threshold) / (1 + threshold)})^{2 * (n + 1)}/{2 * (n + 2)}"

    def statement(self) -> str:
        problem, whose = self.problem, SUBJECTS[self.problem.measure]
        given = f"Let {problem.echo} and ε = {show_number(problem.eps)}."
        subject = whose.capitalize() if problem.g else f"For every convex 1-Lipschitz g that dips below −ε, {whose}"
        gap = f"|f − g| {'≥' if problem.measure == 'paper' else '>'} {show_number(problem.threshold)}·max(ε, f)"
        return f"{given} {subject} gives the set A where {gap} a mass of {self._bound_in_words()}."

    def require_hypotheses(self, case: Dip) -> None:
        problem, n = self.problem, self.problem.body.dimension
        require(len(case.x0) == len(case.alpha) == n, "x0 and α have the body's dimension")
        require(problem.body.contains(case.x0) and problem.body.contains(case.alpha), "x0 and α lie in the body")
        # On another machine, a solver's minimiser may differ in its last digits.
        near = not problem.exact and problem.f.bounds(case.x0)[0] <= problem.f.bounds(problem.x0)[1] + SOLVER_ERROR
        require(case.x0 == problem.x0 or near, "x0 is the minimiser of f")
        if problem.g:
            require(case.g == problem.g.function and case.g.bounds(case.alpha)[1] <= -problem.eps, "g is as typed")
        else:
            require_dip(case.g, case.alpha, problem.eps, n)

    def mass(self, case: Dip) -> Real | Estimate:
        if pair := self._pair(case):
            if self.problem.exact:
                return pair.mass(threshold=self.problem.threshold)
            low, high = (
                pair.mass(threshold=self.problem.threshold * (1 + s * self.problem.chord_error)) for s in (1, -1)
            )
            return Estimate(float(low + high) / 2, float(high - low) / 2 + float(SOLVER_ERROR))
        measure, gap = self._measure(case), self._gap(case)
        if not self.problem.exact:
            return sampled_mass(measure, gap)
        return cone_mass_of(measure, gap) if isinstance(measure, ConeMeasure) else mass_of(measure, gap)

    def first_dip(self) -> Dip:
        problem = self.problem
        if (line := self._line()) is None:
            (alpha,) = extreme_points(problem.body, 1, Random(0))
            return Dip(self.envelope.dip(alpha), alpha, problem.x0)
        found = hardest_g(*line, problem.eps, x0=problem.x0[0], threshold=problem.threshold * (1 - problem.chord_error))
        return Dip(found.g, (found.alpha,), problem.x0)

    def search(self, start: Dip, score: Score, effort: Effort) -> None:
        if self._line() is None:
            n = self.problem.body.dimension
            tries = max(2, effort.pick(16, 80, 800) * 3 // max(3, 2 * n - 3))
            say(f"Looking for the hardest g: {tries} tries")
            rng = Random(effort.seed_for("dips"))
            hardest_dip(self.envelope, lambda g, alpha: score(Dip(g, alpha, start.x0)), tries, rng)

    def exhibits(self, case: Dip, effort: Effort) -> list[Exhibit]:
        space, pair = self.problem.space, self._pair(case)
        notes = [Note("Where", f"f is least at x₀: {space.show(case.x0)}. g dips at α: {space.show(case.alpha)}.")]
        if not self.problem.exact:
            cause = "The input is curved, has many faces or has an irrational constant"
            notes.append(Note("Not exact", f"{cause}, so the mass is estimated and the hypotheses were only searched."))
            notes += [MIXED] * (self.problem.measure == "cone")
        notes += [UNPROVED] * (self.problem.measure == "ladder")
        if pair:
            return [*notes, *picture(pair, threshold=self.problem.threshold)]
        if len(case.alpha) != 2:
            return [*notes]
        from verify.convex.masses.drawing import draw

        return [*notes, *draw(self._measure(case), self._gap(case), case.alpha)]

    def _line(self) -> tuple[MaxAffine, Fraction, Fraction] | None:
        """f and the ends of K, if the measure is the paper's."""
        body, f = self.problem.body, self.problem.f
        if self.problem.measure == "paper" and isinstance(body, Box) and isinstance(f, MaxAffine):
            return f, body.low[0], body.high[0]
        return None

    def _pair(self, case: Dip) -> Pair | None:
        if (line := self._line()) is None or not isinstance(case.g, MaxAffine):
            return None
        f, low, high = line
        return Pair(low, high, self.problem.eps, f, case.x0[0], case.g, case.alpha[0])

    def _gap(self, case: Dip) -> Gap:
        return Gap(self.problem.f, case.g, self.problem.eps, self.problem.threshold)

    def _measure(self, case: Dip) -> ConeMeasure | SublevelMeasure:
        return build(self.problem.measure, self.problem.body, self.problem.f, self.problem.eps, case.x0)
