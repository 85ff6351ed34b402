"""The status of one link."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from verify.manuscript.links.attempts import values_of
from verify.manuscript.links.bindings import widened
from verify.manuscript.links.conditions import as_outcome, conditions_of, premises_of
from verify.manuscript.links.dimensions import likely_dimension
from verify.manuscript.links.givens import unfolded
from verify.manuscript.links.matrices import in_any_norm
from verify.manuscript.links.phrasing import edit_in_words, with_plain_signs
from verify.manuscript.links.problem import Fact, Problem
from verify.manuscript.links.randomness import with_derived
from verify.manuscript.links.reducing import Part
from verify.manuscript.links.remainders import remainder
from verify.manuscript.links.searching import Search, best
from verify.manuscript.links.suspecting import Suspicion, suspect
from verify.manuscript.links.terms import (
    UNCLEAR,
    as_products,
    name_of,
    occurrences,
    shown,
    text_of,
)
from verify.manuscript.outcomes import Backing, Outcome, Symbol
from verify.maths.terms import Apply, Expression, Relation, Variable
from verify.maths.walking import children
from verify.support.effort import Effort
from verify.syntax.latex import to_latex

MAX_WITNESS = 40


def decide(problem: Problem, effort: Effort) -> Outcome:
    problem = replace(problem, facts=tuple(dict.fromkeys(y for x in problem.facts for y in widened(x, problem.goal))))
    search = Search(problem := with_derived(problem), effort)
    if found := _proved(search):
        return found
    whole = search.rounds(Part(problem.goal))
    if unclear := _unclear(unfolded(remainder(problem.goal), whole.fullest.definitions)):
        return _as_products(problem, unclear, effort)
    if declaration := likely_dimension(remainder(problem.goal), [x.term for x in problem.facts], whole.last.space):
        return _in_dimension(problem, declaration, effort)
    if whole.fails and not problem.may_be_misread and (suspicion := suspect(problem, whole, search.prover)):
        # An edit that fits a standard fact, of which nothing says that it applies, shows nothing.
        facts = (x.fact for x in suspicion.mended.attempt.givens if x.fact) if suspicion.mended else ()
        if not any(x.unmet and not x.premises for x in facts):
            return _suspect(problem, suspicion)
    if not whole.fails and search.prover.lengthen() and (found := _proved(search)):
        return found
    reason = "it does not follow from the premises that were found"
    held = whole.fullest.look == "holds" and not whole.fails
    return Outcome(
        "open",
        shown(problem.goal),
        used=premises_of(whole.last.givens),
        remainder=shown(remainder(problem.goal)),
        reason="it held in every sample, but no proof was found" if held else reason,
    )


def _proved(search: Search) -> Outcome | None:
    problem, effort = search.problem, search.effort
    if not (proof := best(search.proofs(), effort)):
        return None
    if need := search.undefined(proof):
        return Outcome("open", shown(problem.goal), reason=f"a term in it is undefined, since {shown(need)} fails")
    found = as_outcome(problem, search.settled(proof))
    is_euclidean = any(in_any_norm(x) != x for each in proof for x in (each.part.goal, *(y.term for y in each.givens)))
    return _in_any_norm(problem, found, effort) if problem.any_norm and is_euclidean else found


def _in_any_norm(problem: Problem, euclidean: Outcome, effort: Effort) -> Outcome:
    facts = tuple(replace(x, term=in_any_norm(x.term)) for x in problem.facts)
    search = Search(replace(problem, goal=cast(Relation, in_any_norm(problem.goal)), facts=facts), effort)
    if not problem.mixes_norms and (proof := best(search.proofs(), effort)):
        return replace(as_outcome(search.problem, search.settled(proof)), read=euclidean.read)
    return replace(euclidean, status="conditional", conditions=(*euclidean.conditions, "‖·‖ is the Euclidean norm"))


def _as_products(problem: Problem, unclear: Sequence[Expression], effort: Effort) -> Outcome:
    """As calls, its brackets give no proof. As products they may, or show a slip."""
    facts = tuple(replace(x, term=as_products(x.term)) for x in problem.facts)
    found = decide(replace(problem, goal=cast(Relation, as_products(problem.goal)), facts=facts), effort)
    names = dict.fromkeys(name_of(children(x)[0] if getattr(x, "operator", "") == "pow" else x) for x in unclear)
    questions = replace(found.questions, symbol=tuple(Symbol(to_latex(Variable(x)), "real") for x in names if x))
    if found.status in ("follows", "conditional"):
        conditions = (*(f"{shown(x)} is a factor, and no function" for x in unclear), *found.conditions)
        return replace(found, status="conditional", conditions=conditions, questions=questions)
    return replace(found, questions=questions)


def _in_dimension(problem: Problem, declaration: Apply, effort: Effort) -> Outcome:
    found = decide(replace(problem, facts=(*problem.facts, Fact(declaration, kind="range"))), effort)
    if not found.backing:
        return found
    status = "conditional" if found.status == "follows" else found.status
    return replace(found, status=status, conditions=(shown(declaration), *found.conditions))


def _suspect(problem: Problem, suspicion: Suspicion) -> Outcome:
    attempt, witness, sureness, edit, mended = suspicion
    backing = [Backing("link", "refuted", attempt.statement, witness)]
    backing += [Backing("edit", "proved", mended.attempt.statement, mended.evidence)] if mended else []
    return Outcome(
        "suspect",
        shown(problem.goal),
        used=premises_of(attempt.givens),
        conditions=tuple(map(shown, conditions_of(mended.attempt.givens))) if mended else (),
        witness=dict(list(values_of(witness).items())[:MAX_WITNESS]),
        edit=edit_in_words(problem.goal, edit.link, dict(problem.spellings)) if edit else "",
        mended=shown(with_plain_signs(edit.link)) if edit else "",
        sureness=sureness,
        names=attempt.lowering.meanings,
        backing=tuple(backing),
    )


def _unclear(goal: Expression) -> list[Expression]:
    """The names before a bracket that may be a call or a product."""
    return [*dict.fromkeys(children(x)[1] for x, _ in occurrences(goal) if text_of(x).startswith(UNCLEAR))]
