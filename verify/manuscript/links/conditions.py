"""What a proof rests on: premises, and the conditions that the user has to confirm."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from verify.manuscript.links.dimensions import undeclared
from verify.manuscript.links.doubts import possible_operators
from verify.manuscript.links.existence import may_diverge, written_out
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.integrals import evaluations
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.proving import Proved
from verify.manuscript.links.reducing import Part
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.terms import (
    index_letters,
    is_measured,
    is_parameter,
    is_size,
    is_variance,
    name_of,
    occurrences,
    outside_expectations,
    quantities,
    random_parameters,
    shown,
    text_of,
    unknowns,
)
from verify.manuscript.outcomes import Answers, Backing, Hypothesis, Outcome, Symbol
from verify.maths.terms import Apply, Binder, Expression, Variable
from verify.maths.walking import children, map_children, variables_of
from verify.support.terms import innermost, throughout
from verify.syntax.latex import to_latex


class Shown(NamedTuple):
    """One part of a link, with its proof."""

    part: Part
    proved: Proved
    besides: tuple[Fact, ...] = ()
    """The facts by which the link came to this part."""
    settled: tuple[Expression, ...] = ()
    """The conditions that other parts prove."""

    @property
    def givens(self) -> list[Given]:
        return [*self.proved.attempt.givens, *(Given(x.term, x) for x in self.besides)]

    @property
    def conditions(self) -> list[Expression]:
        found = (throughout(x, self.part.context) for x in conditions_of(self.givens))
        return [x for x in found if x not in self.settled]

    @property
    def series(self) -> list[Binder]:
        """Those that its certificate writes out."""
        attempt = self.proved.attempt
        found = (x for x, _ in occurrences(attempt.terms[0]) if attempt.detail != "numbers")
        return [x for x in found if isinstance(x, Binder) and len(x.ends) == 1]

    def dimensions(self, problem: Problem) -> list[Expression]:
        """Those that it takes for granted."""
        attempt = self.proved.attempt
        stated = [unfolded(x, attempt.definitions) for x in (attempt.goal, *(x.term for x in attempt.givens))]
        is_used = attempt.detail == "all" and name_of(attempt.space.dimension) in variables_of(*stated)
        return undeclared(stated[0], [x.term for x in problem.facts], attempt.space) if is_used else []

    def held_constant(self, drawn: Collection[str]) -> set[str]:
        """Those among these names that its certificate has in an expectation, but not as random."""
        attempt = self.proved.attempt
        means = (x for x, _ in occurrences(attempt.lowering.term(attempt.terms[0])) if drawn and is_measured(x))
        bound = {x.index for x in self.part.context}
        return {*variables_of(*means)} & {*drawn} - {*attempt.statement.random, *bound}

    @property
    def doubts(self) -> int:
        return len(self.conditions) + bool(self.part.increasing) + len(self.part.asks) + len(unmet_of(self.givens))


def conditions_of(givens: Sequence[Given]) -> list[Expression]:
    own = (x.term for x in givens if not x.fact or x.fact.borrowed)
    return list(dict.fromkeys([*own, *(each for x in givens for each in x.provided)]))


def unmet_of(givens: Sequence[Given]) -> list[str]:
    return list(dict.fromkeys(text for x in givens if x.fact for text in x.fact.unmet))


def premises_of(givens: Sequence[Given]) -> tuple[int, ...]:
    return tuple(sorted({number for x in givens if x.fact for number in x.fact.premises}))


def as_outcome(problem: Problem, proof: Sequence[Shown]) -> Outcome:
    conditions = dict.fromkeys(x for each in proof for x in each.conditions)
    asked = dict.fromkeys(shown(innermost(each)) for each in conditions)
    roles = {f"link-{number}" if number > 1 else "link": each.proved for number, each in enumerate(proof, 1)}
    reduced = [x.part for x in proof if x.part.goal != problem.goal]
    givens = [given for x in proof for given in x.givens]
    unmet, constants = unmet_of(givens), _taken_as_constant(problem, givens)
    constants += sorted({x for each in proof for x in each.held_constant(problem.drawn)} - {*constants})
    increasing = (f"{shown(x.part.increasing)} is increasing" for x in proof if x.part.increasing)
    operators = (x for x in possible_operators(remainder(problem.goal)) if not index_letters(x))
    listed = (
        *map(shown, conditions),
        *increasing,
        *dict.fromkeys(text for x in proof for text in x.part.asks),
        *unmet,
        *problem.readings,
        *dict.fromkeys(shown(x) for each in proof for x in each.dimensions(problem)),
        *(f"{shown(x)} is finite" for x in _may_diverge(problem, proof)),
        *(f"{shown(x)} is a number, and no operator" for x in operators),
        *(f"{x} is constant under the expectation" for x in constants),
    )
    return Outcome(
        "conditional" if listed else "follows",
        shown(problem.goal),
        used=tuple(sorted({*premises_of(givens), *(number for x in proof for number in x.part.rests_on)})),
        conditions=listed,
        remainder=" and ".join(map(_in_words, reduced)),
        names={
            name if role == "link" else f"{name} in {role}": meaning
            for role, x in roles.items()
            for name, meaning in x.attempt.lowering.meanings.items()
        },
        questions=Answers(
            hypothesis=tuple(Hypothesis(text) for text in (*asked, *unmet) if not re.search("[⟦“]|: ", text)),
            symbol=tuple(Symbol(to_latex(Variable(x)), "real") for x in constants if not x.startswith("⟦")),
        ),
        backing=tuple(Backing(role, "proved", x.attempt.statement, x.evidence) for role, x in roles.items()),
    )


def _may_diverge(problem: Problem, proof: Sequence[Shown]) -> list[Binder]:
    """The checker sees to a series in a certificate, and an antiderivative to an integral."""
    link = written_out(problem)
    summed = (x for each in proof for x in each.series)
    slopes = {x.part.goal for x in proof}
    return may_diverge(link, [*summed, *(x.integral for x in evaluations(link) if x.slope in slopes)])


def _taken_as_constant(problem: Problem, givens: Sequence[Given]) -> list[str]:
    """The names that stand both inside and outside an expectation, but for parameters that are never random."""
    goal = _variances_as_means(unfolded(remainder(problem.goal), [x for x in givens if x.defines]))
    means = [x for x, _ in occurrences(goal) if is_measured(x)]
    drawn = {
        *random_parameters(goal),
        *problem.drawn,
        *(x for mean in means for tag in children(mean)[1:] for x in _drawn_by(tag)),
    }
    fixed = {x.name for x, _ in unknowns(goal) if isinstance(x, Variable) and is_parameter(x)} - drawn
    fixed |= {x.index for x, _ in occurrences(goal) if isinstance(x, Binder)}
    fixed |= {name for name, kind in problem.kinds if kind != "random"}
    outside, inside = map(name_of, outside_expectations(goal)), (name_of(x) for y in means for x, _ in unknowns(y))
    named = {x for x in ({*outside} & {*inside}) - fixed if x and not x.startswith("⟦")}
    texts = {*quantities(goal)} & {x for mean in means for x in quantities(children(mean)[0])}
    return sorted(named | {shown(x) for x in texts if "\\" in text_of(x) and not is_size(x)})


def _variances_as_means(term: Expression) -> Expression:
    term = map_children(_variances_as_means, term)
    return Apply("E", children(term)[1:]) if is_variance(term) else term


def _drawn_by(tag: Expression) -> list[str]:
    """The words in its text, and the a of `a ~ π`."""
    holes = re.findall(r"#(\d+)(?=[^,]*(?:,\\?[\w#]+)*\)?\\(?:sim|in)\b)", text_of(tag))
    return [*re.findall(r"\w+", text_of(tag)), *(name_of(children(tag)[int(x) + 1]) for x in holes)]


def _in_words(part: Part) -> str:
    where = f" where {', '.join(map(shown, part.supposed))}" if part.supposed else ""
    return shown(throughout(part.goal, part.context)) + where
