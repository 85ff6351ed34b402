"""Values for statements with infinite ranges. No model can be run through those, so each needs a proof."""

from collections.abc import Iterator
from dataclasses import replace
from time import process_time

from msgspec.structs import replace as replace_fields

from verify.checker.deductions.scope import Scope
from verify.checker.sequents import to_construct, to_disprove
from verify.claims.deductions import Construction, Disproof, Reasoning
from verify.claims.errors import Rejected
from verify.claims.models import Model
from verify.maths.grammar import parse_term
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Binder, Expression, Sequent
from verify.maths.walking import fresh_name, map_children, substitute
from verify.prover.closed_forms import closed_forms
from verify.prover.deductions import find_deduction
from verify.prover.deductions.totals import with_ends
from verify.prover.models.search import ModelSearch

_LENGTHS = (60, 600, 25_000)
_BRIEF_SECONDS = 0.02


def find_construction(sequent: Sequent, seconds: float, seed: int) -> Construction | None:
    end = process_time() + seconds
    for formulas, numeric in closed_forms(sequent):
        if process_time() > end:
            break
        if model := ModelSearch(_cut(replace(numeric, goals=()), _LENGTHS[0]), seed).example(_BRIEF_SECONDS):
            draft = _construction(formulas, model)
            if proof := find_deduction(
                to_construct(sequent, draft, Scope({}, {}, {})), (end - process_time()) / 3, seed=seed
            ):
                return replace_fields(draft, proof=proof)
    return None


def find_disproof(sequent: Sequent, seconds: float, seed: int) -> Disproof | None:
    """A counterexample to the partial sums is only a proposal, since the rest of a series may mend the claim."""
    end, tried = process_time() + seconds, set()
    for draft in _proposals(sequent, seconds, end, seed):
        if (proposal := repr(draft)) not in tried:
            tried.add(proposal)
            try:
                proof = find_deduction(to_disprove(sequent, draft), (end - process_time()) / 2, seed=seed)
            except Rejected:
                continue
            if proof:
                return replace_fields(draft, construction=replace_fields(draft.construction, proof=proof))
    return None


def _proposals(sequent: Sequent, seconds: float, end: float, seed: int) -> Iterator[Disproof]:
    for length in _LENGTHS:
        for formulas, numeric in closed_forms(sequent):
            if process_time() > end:
                return
            look = _BRIEF_SECONDS if formulas else seconds / 6
            if found := ModelSearch(_cut(numeric, length), seed).counterexample(look):
                construction, constant = _construction(formulas, found.model), fresh_name("C", sequent.symbols)
                for until in (str(length), ""):
                    yield Disproof(construction, found.goal, constant, until=until)


def _construction(formulas: dict[str, str], model: Model) -> Construction:
    numbers = {name: parse_term(text) for name, text in model.values.items()}
    families = {head: to_text(substitute(parse_term(text), numbers)) for head, text in formulas.items()}
    return Construction(model.values | families, Reasoning(()))


def _cut(sequent: Sequent, length: int) -> Sequent:
    def cut(term: Expression) -> Expression:
        term = map_children(cut, term)
        return with_ends(term, *term.ends, length) if isinstance(term, Binder) and len(term.ends) == 1 else term

    conditions = [x for x in sequent.conditions if not (isinstance(x, Apply) and x.operator == "finite")]
    definitions = tuple((name, cut(value)) for name, value in sequent.definitions)
    return replace(
        sequent, goals=tuple(map(cut, sequent.goals)), conditions=tuple(map(cut, conditions)), definitions=definitions
    )
