"""Steps that go on from the displays before them, as "hence" and "putting things together" do."""

from collections.abc import Iterator
from itertools import islice
from typing import cast

from msgspec.structs import replace

from verify.manuscript.links.ends import indices_in, within_ends
from verify.manuscript.links.matching import match
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.randomness import at_fixed_values
from verify.manuscript.links.terms import (
    ORDER,
    SOFT_ORDER,
    is_indefinite,
    is_index,
    is_index_letter,
    is_parameter,
    names_in,
    quantities,
    text_of,
    with_values,
)
from verify.maths.terms import Number, Relation, Sign
from verify.maths.walking import children, variables_of
from verify.support.terms import flipped

MAX_CONTINUED = 2


def continuations(problem: Problem) -> Iterator[tuple[Relation, Fact]]:
    """With `a <= b` known, `a <= c` needs only `b <= c`. Each comes with the fact that it goes on from."""
    known = (x for x in (*problem.orders, *problem.facts) if x.near and not x.provided and not _is_about_points(x))
    latest = (x for x in known if x.kind in ("relation", "equation", "order") and isinstance(x.term, Relation))
    return islice(((rest, x) for x in latest for rest in _rest(problem, x)), MAX_CONTINUED)


def _is_about_points(fact: Fact) -> bool:
    return not all(is_index_letter(name) for x in fact.within for name in variables_of(children(x)[0]))


def _rest(problem: Problem, fact: Fact) -> Iterator[Relation]:
    assert isinstance(fact.term, Relation)
    link = problem.goal
    ways = 1 if fact.kind == "order" or is_indefinite(link) else 2
    is_bound = link.sign == "==" and text_of(link.right) in (ORDER, SOFT_ORDER)
    link = Relation(link.left, "<=", link.right) if is_bound else link
    for goal in (link, flipped(link))[:ways] if link.sign != "!=" else ():
        for known in (fact.term, flipped(fact.term))[: 1 if fact.kind == "order" else 2]:
            fits = known.sign == "==" or (known.sign[0] == goal.sign[0] and known.sign != "!=")
            values = match(known.left, goal.left, fact.generic) if fits and names_in(goal.left) else None
            if values is None or not names_in(known.left) - {*fact.generic}:
                continue
            if within_ends(at_fixed_values(fact, values, problem), values, (), indices_in(link)) != (fact, []):
                continue
            indices = [value for name, value in values.items() if is_index_letter(name)]
            if all(is_index(x) and not (isinstance(x, Number) and x.value < 1) for x in indices):
                sign = {"<": "<=", ">": ">="}.get(goal.sign, goal.sign) if known.sign in "<>" else goal.sign
                rest = Relation(with_values(known.right, values), cast(Sign, sign), goal.right)
                yield rest if goal is link else flipped(rest)
                return


def near_facts(problem: Problem) -> tuple[Fact, ...]:
    """Those of its own passage and of what that cites, with the ranges."""
    return tuple(x for x in problem.facts if x.near or (x.kind == "range" and not x.borrowed))


def from_near_facts(problem: Problem) -> tuple[Fact, ...]:
    """Nothing, if they leave nothing out or have no relation. A bound on one quantity counts as an equation does."""
    kept = near_facts(problem)
    related = (x for x in kept if x.kind in ("relation", "step") and x.premises)
    if not any(names_in(x.term) & names_in(problem.goal) for x in related):
        return ()
    found = tuple(replace(x, kind="equation") if x.kind == "relation" and _bounds_one(x) else x for x in kept)
    return found if found != problem.facts else ()


def _bounds_one(fact: Fact) -> bool:
    left = children(fact.term)[0]
    return [*quantities(left)] == [left] and not is_parameter(left) and all(map(is_index_letter, fact.generic))
