"""What a proof cancels or takes for a number has to be one."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from verify.checker.deductions.keys import key
from verify.manuscript.links.givens import Given, unfolded
from verify.manuscript.links.integrals import ends_of, is_infinite
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.terms import (
    needs,
    occurrences,
    set_of,
    text_of,
    unknowns,
    with_values,
)
from verify.maths.terms import Binder, Expression, Relation
from verify.maths.walking import children, variables_of
from verify.syntax.arithmetic import operands

_ELEMENTARY = re.compile(r"\\(?:arc)?(?:sin|cos|tan|cot)")
_NUMBERS = re.compile(r"[\[(]|\\mathbb")


def written_out(problem: Problem) -> Relation:
    """The link, with the definitions of its passage put in."""
    definitions = [Given(x.term, x) for x in problem.facts if x.kind == "definition" and x.near]
    return cast(Relation, unfolded(problem.goal, definitions))


def unchecked_needs(link: Relation, proved: Sequence[Expression]) -> list[Relation]:
    """That its logarithms, roots and quotients are defined, if `proved` lacks them. In a sum, at its two ends."""
    checked = {need for term in proved for need, _ in needs(term)}
    found: list[Expression] = []
    for need, around in needs(link, of_numbers=True):
        instances: list[Expression] = [need] * (need not in checked)
        for binder in (x for x in reversed(around) if x.index in variables_of(*instances)):
            ends = () if binder.where or set_of(binder) else binder.ends
            instances = [with_values(x, {binder.index: end}) for x in instances for end in ends]
        found += instances
    return [x for x in dict.fromkeys(found) if isinstance(x, Relation)]


def may_diverge(link: Relation, evaluated: Sequence[Expression]) -> list[Binder]:
    """Its integrals, series, suprema and limits of a formula, but for those whose values were worked out.

    A weak inequality may compare two that are infinite. Those of unknown functions exist by convention.
    """
    left, right = ([*_limits_of_formulas(side)] for side in children(link))
    found = {key(x): x for x in (*left, *right)}
    if link.sign in ("<=", ">=", "==") and max(len(left), len(right)) < 2 and len(found) == len(left + right):
        return []
    known = {*map(key, evaluated)}
    return [x for name, x in found.items() if name not in known]


def _limits_of_formulas(term: Expression) -> Iterator[Binder]:
    for part, _ in occurrences(term):
        if isinstance(part, Binder) and len(part.ends) < 2 and _runs_over_numbers(part):
            varying = (x for x, _ in unknowns(part.body) if part.index in variables_of(x) and children(x))
            texts = [text_of(x) for x in varying]
            if all(map(_ELEMENTARY.match, texts)) and (texts or not _is_proper(part)):
                yield part


def _runs_over_numbers(binder: Binder) -> bool:
    """And not over a set or against a measure of which nothing is known."""
    if binder.operator == "integral":
        return ends_of(binder) is not None
    return all(_NUMBERS.match(text_of(each)) for test in binder.where for each in operands(test, "in")[1:])


def _is_proper(integral: Binder) -> bool:
    ends = ends_of(integral)
    is_singular = any(integral.index in variables_of(need) for need, _ in needs(integral.body))
    return ends is not None and not is_singular and not any(map(is_infinite, ends))
