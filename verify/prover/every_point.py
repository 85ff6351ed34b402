"""A condition such as f(x) >= 0 is read as being about one x, and may be meant of every x.

A proof serves for both readings. A counterexample does only if it is proved to meet the condition everywhere.
"""

from contextlib import suppress
from dataclasses import replace
from time import process_time

from verify.checker.sequents import to_prove
from verify.claims.certificate import Inconclusive
from verify.claims.deductions import Countermodel, Deduction, Disproof, Reasoning
from verify.claims.models import Model
from verify.maths.grammar import parse_term
from verify.maths.terms import Apply, Binder, Expression, Lambda, Relation, Sequent
from verify.maths.walking import children, head_of, parts, substitute, variables_of
from verify.prover.deductions import find_deduction
from verify.prover.deductions.atoms import bare_variables
from verify.prover.in_model import InModel
from verify.prover.models.search import UNCONFIRMED, ModelSearch
from verify.support.terms import all_names, innermost, is_vector
from verify.syntax.arithmetic import operands

_MIN_SECONDS, _MAX_SECONDS = 0.3, 2.0
_BRIEF_SECONDS = 0.03


def on_both_readings(
    sequent: Sequent, found: Countermodel | Disproof, seconds: float, seed: int
) -> Countermodel | Disproof | Inconclusive:
    """Where a counterexample breaks such a condition, the search goes on with the condition at that point too."""
    general = {each: names for each in sequent.conditions if (names := _may_be_any(sequent, each))}
    if not (names := sorted({name for each in general.values() for name in each})):
        return found
    others = [x for x in sequent.conditions if x not in general and not set(names).isdisjoint(all_names(x))]
    end, stricter = process_time() + min(max(seconds, _MIN_SECONDS), _MAX_SECONDS), sequent
    candidate = found if isinstance(found, Countermodel) else None
    with suppress(*UNCONFIRMED):
        while candidate and process_time() < end:
            everywhere = InModel(sequent, candidate.model, names).sequent(general, others)
            if not (broken := ModelSearch(everywhere, seed).counterexample(_BRIEF_SECONDS)):
                if find_deduction(to_prove(everywhere, Deduction(Reasoning(()))), (end - process_time()) / 2):
                    return candidate
                break
            point = {name: _point(sequent, name, broken.model) for name in names}
            stricter = replace(stricter, conditions=(*stricter.conditions, *(substitute(x, point) for x in general)))
            candidate = ModelSearch(stricter, seed).counterexample(end - process_time())
    typed = [name.removesuffix("_fixed") for name in names]
    one, labelled = " and ".join(typed), " and ".join(f"{name}_0" for name in typed)
    return Inconclusive(
        f"it is false if the conditions are about one {one}, and may be true if they hold for every {one}: for one, "
        f"write {labelled}; for every one, state them at the points that you use, or give a property such as "
        "'f is G-Lipschitz'"
    )


def _may_be_any(sequent: Sequent, condition: Expression) -> list[str]:
    """A name with a label, such as x_0, is of one point."""
    if not isinstance(relation := innermost(condition), Relation) or relation.sign == "!=":
        return []
    names = {*_arguments(relation), *_thresholds(relation), *_members(sequent, relation)}
    symbols = {
        name: x for name, x in sequent.symbols.items() if name in names and "_" not in name.removesuffix("_fixed")
    }
    return [name for name, x in symbols.items() if x.kind == "real" and x.indices == len(x.shape) <= 1]


def _arguments(relation: Relation) -> list[str]:
    """The x of f(x) >= 0 and of f(-x) == f(x). But f'(x) == 0 and f(x) <= f(y) single out points."""
    uses = [x for x in parts(relation) if isinstance(x, Apply) and x.operator in ("call", "grad")]
    names = [_name_of(x) for use in uses for x in use.arguments[1 : 2 if use.operator == "grad" else None]]
    if relation.sign == "==":
        return [] if all(names) else names
    compares_two = set(children(relation)) <= set(uses) and all(x and "_" not in x for x in names)
    return [] if compares_two else names


def _thresholds(relation: Relation) -> list[str]:
    """The t of P(X > t) <= exp(-t)."""
    averaged = variables_of(*(x for x in parts(relation) if isinstance(x, Binder) and x.operator == "E"))
    return [name for name in averaged if name in bare_variables(relation) and name.islower()]


def _members(sequent: Sequent, relation: Relation) -> set[str]:
    """The x and y of norm(x - y) <= D, if both lie in a set."""
    members = {_name_of(point) for each in sequent.conditions for point in operands(each, "in")[:1]}
    own = members.intersection(all_names(relation))
    vectors = {name for name, symbol in sequent.symbols.items() if symbol.shape}.intersection(all_names(relation))
    return own if relation.sign != "==" and (len(own) > 1 or vectors) and vectors <= own else set()


def _name_of(point: Expression) -> str:
    return head_of(point.body if is_vector(point) else point)[0]


def _point(sequent: Sequent, name: str, model: Model) -> Expression | Lambda:
    """From the numbers that `InModel` has for it."""
    if not sequent.symbols[name].shape:
        return parse_term(model.values.get(name, name))
    own = {x.removeprefix(f"{name}_"): value for x, value in model.values.items() if x.startswith(f"{name}_")}
    return Lambda(("i",), parse_term(" + ".join(["0", *(f"if(i == {i}, {value}, 0)" for i, value in own.items())])))
