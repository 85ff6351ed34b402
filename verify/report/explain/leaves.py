"""The scalar steps in which a deduction ends."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import astuple

from verify.checker.deductions.keys import key
from verify.checker.deductions.scope import Goal
from verify.claims import deductions as rule
from verify.claims import proofs as scalar
from verify.maths.grammar import parse_term
from verify.maths.operators import is_scalar_operation
from verify.maths.terms import Constant, Expression, Number, Relation, Variable
from verify.maths.walking import children
from verify.report.explain import proofs, theorems
from verify.report.explain.notation import Notation
from verify.report.explain.outline import Phrase, Step, by, citing, derived, listed
from verify.report.explain.tidying import signed_terms

_ANALYSIS: dict[type, str] = {scalar.Increasing: "monotonicity", scalar.Concave: "concavity", scalar.Solver: "z3"}
_ANALYSIS[scalar.MeanValue] = "the mean value theorem"
_ELEMENTARY = ("comparing ", "completing ")


def tell(goal: Goal, why: rule.Scalar, notation: Notation, stated: Mapping[str, tuple[Step, ...]]) -> Step:
    """Its own proof is among the details."""
    claim = notation.shown(goal.claim)
    facts = [fact for text in why.using if isinstance(fact := parse_term(text, "p"), Relation)]
    sources = {fact: stated.get(key(fact), ()) for fact in facts}
    cited = [step for fact in _relevant(facts, goal) for step in sources[fact] if not _is_range(step)]
    if not why.proof.goals:
        cited = cited or [step for each in sources.values() for step in each]
        return Step(claim, ("This case cannot arise", *by(cited), "."))
    rules = [each for each in _rules(why.proof) if isinstance(each, (scalar.Lemma, *_ANALYSIS))]
    methods = [theorems.in_words(x.name) if isinstance(x, scalar.Lemma) else _ANALYSIS[type(x)] for x in rules]
    method = min(methods, key=lambda each: each.startswith(_ELEMENTARY), default="")
    reason = derived(cited, [method] if method else [])

    def details() -> Step:
        problem, atoms = goal.scope.scalar_problem(facts, goal.claim)
        inner = notation.standing_for({name: notation.shown(atom) for name, atom in atoms.items()})
        # An idle step may have been left out of the proof, and so cannot be cited.
        usable = {fact: tuple(x for x in sources[fact] if x in cited or not x.reason) for fact in facts}
        equations = tuple(x for fact in facts if fact.sign == "==" for x in usable[fact])
        # Equations eliminate terms. The other facts keep their order, with those terms replaced.
        others = (usable[fact] for fact in facts if fact.sign != "==")
        given = [equations if each.sign == "==" else next(others) for each in problem.conditions]
        told = proofs.tell(problem, why.proof, inner, given)
        if not (told.steps or told.citations()):
            return Step(claim, reason)
        used = [x for x in equations if x in cited and x not in told.citations()]
        unmentioned = [x for x in cited if x not in (*told.citations(), *used)]
        also: Phrase = (" This also uses ", *citing(unmentioned), ".") if unmentioned else ()
        return replace(told, reason=(*(("Substitute ", *listed(used), ". ") if used else ()), *told.reason, *also))

    return Step(claim, reason, method=method, details=details if cited or not is_evident(why.proof) else None)


def is_evident(proof: scalar.Proof) -> bool:
    return not proof.facts and all(isinstance(each, scalar.Evident) for each in proof.goals)


def _is_range(step: Step) -> bool:
    """A hypothesis such as T ≥ 1, which a paper uses without a word."""
    sides = {type(side) for side in children(step.claim)} if isinstance(step.claim, Relation) else None
    return not step.reason and sides == {Variable, Number}


def _relevant(facts: Sequence[Relation], goal: Goal) -> list[Relation]:
    """A search offers more facts than it needs. One that only bounds an unknown which occurs nowhere else is idle."""
    kept = list(facts)
    while True:
        counts = Counter(unknown for each in (goal.claim, *kept) for unknown in _unknowns(each))
        idle = [fact for fact in kept if any(counts[unknown] == 1 for unknown in _lone_unknowns(fact))]
        if not idle:
            return kept
        kept = [fact for fact in kept if fact not in idle]


@lru_cache(maxsize=2_000)
def _unknowns(term: Expression) -> tuple[str, ...]:
    """The keys of its variables, sums, entries and the like, as often as they occur."""
    if is_scalar_operation(term) or getattr(term, "operator", "") == "defined":
        return tuple(unknown for child in children(term) for unknown in _unknowns(child))
    return () if isinstance(term, Number | Constant) else (key(term),)


def _lone_unknowns(fact: Expression) -> list[str]:
    terms = [term for side in children(fact) for _, term in signed_terms(side)]
    return [key(term) for term in terms if not is_scalar_operation(term) and _unknowns(term)]


def _rules(part: object) -> Iterator[object]:
    if isinstance(part, Struct | tuple):
        yield part
        for each in astuple(part) if isinstance(part, Struct) else part:
            yield from _rules(each)
