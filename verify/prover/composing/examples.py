"""An example in which each family is constant. A long chain has too many equations for a search in floats to meet."""

from contextlib import suppress
from fractions import Fraction
from time import process_time

from verify.claims.models import Model
from verify.maths.models import ModelEvaluator
from verify.maths.terms import Entry, Expression, Relation, Sequent
from verify.maths.walking import parts
from verify.prover.models.search import UNCONFIRMED, ModelSearch, is_confirmed
from verify.support.terms import quantified


def constant_example(sequent: Sequent, seconds: float, seed: int) -> Model | None:
    """The numbers come first. Then one family after another takes the value that breaks the fewest conditions."""
    end = process_time() + seconds
    numbers = {name: symbol for name, symbol in sequent.symbols.items() if not symbol.indices}
    if any(symbol.kind in ("function", "set") for symbol in sequent.symbols.values()):
        return None
    plain = tuple(x for x in sequent.conditions if not any(isinstance(part, Entry) for part in parts(x)))
    if not (start := ModelSearch(Sequent((), plain, (), numbers), seed).example(seconds / 2)):
        return None
    heads = {
        name: f"{name}[{', '.join(f'i_{place}_i' for place in range(symbol.indices))}]"
        for name, symbol in sequent.symbols.items()
        if symbol.indices
    }
    equations = [x for _, x in map(quantified, sequent.conditions) if isinstance(x, Relation) and x.sign == "=="]
    solved = {x.left.name for x in equations if isinstance(x.left, Entry)}
    outcomes = (Fraction(1),) * any(symbol.random for symbol in sequent.symbols.values())
    model = Model(start.values | {heads[name]: "0" for name in heads if name not in solved}, outcomes)
    choices = ["0", "1", *numbers, *(f"1/{name}" for name, symbol in numbers.items() if symbol.kind == "integer")]
    for name in [*heads, *heads]:
        broken = _broken(sequent, model)
        if not broken or process_time() > end:
            break
        if any(isinstance(part, Entry) and part.name == name for part in parts(*broken)):
            others = [Model(model.values | {heads[name]: value}, outcomes) for value in choices]
            model = min([model, *others], key=lambda each: len(_broken(sequent, each)))
    return model if is_confirmed(sequent, model) else None


def _broken(sequent: Sequent, model: Model) -> list[Expression]:
    def holds(condition: Expression) -> bool:
        with suppress(*UNCONFIRMED):
            return evaluator.holds(condition)
        return False

    try:
        evaluator = ModelEvaluator(sequent, model)
    except UNCONFIRMED:
        return list(sequent.conditions)
    return [condition for condition in sequent.conditions if not holds(condition)]
