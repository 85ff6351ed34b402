"""Simple formulas to put for families, where a witness must be given in closed form."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from typing import TypeVar

from verify.maths.grammar import parse_term
from verify.maths.printing import to_text
from verify.maths.terms import Entry, Expression, Lambda, Relation, Sequent, Variable
from verify.maths.walking import children, fresh_name, parts, substitute, variables_of
from verify.support.terms import quantified

T = TypeVar("T")

_POWERS = ("1", "0", "1/t", "1/t^2", "2^(-t)", "1/sqrt(t)", "t")
_FORMULAS = (*_POWERS, "if(t == 1, 1, 0)", "1/(t + 1)^2", "2^t", "-1", "(-1)^t")
_MAX_CHOICES = 200


def closed_forms(sequent: Sequent) -> Iterator[tuple[dict[str, str], Sequent]]:
    """Formulas for all the families, the simplest first, each with the sequent that is left about the numbers."""
    if any(symbol.kind in ("function", "set") for symbol in sequent.symbols.values()):
        return
    families = {name: symbol for name, symbol in sequent.symbols.items() if symbol.indices}
    numbers = {name: symbol for name, symbol in sequent.symbols.items() if not symbol.indices}
    index = fresh_name("t", sequent.symbols)
    heads = {name: (*(f"{index}_{k}" for k in range(x.indices - 1)), index) for name, x in families.items()}
    for choice in islice(cheapest_first([_formulas_for(sequent, name, index) for name in families]), _MAX_CHOICES):
        values = {name: Lambda(heads[name], body) for name, body in zip(families, choice, strict=True)}
        goals, conditions = (tuple(substitute(x, values) for x in each) for each in (sequent.goals, sequent.conditions))
        texts = {f"{name}[{', '.join(heads[name])}]": to_text(value.body) for name, value in values.items()}
        yield texts, Sequent(goals, conditions, (), numbers, sequent.parameters)


def cheapest_first(options: Sequence[Sequence[T]]) -> Iterator[tuple[T, ...]]:
    """All choices of one option from each list, in order of the sum of their positions."""

    def costing(total: int, rest: Sequence[Sequence[T]]) -> Iterator[tuple[T, ...]]:
        if not rest:
            yield from [()] * (total == 0)
            return
        for position, option in enumerate(rest[0][: total + 1]):
            yield from ((option, *others) for others in costing(total - position, rest[1:]))

    for total in range(sum(len(each) - 1 for each in options) + 1):
        yield from costing(total, options)


def _formulas_for(sequent: Sequent, name: str, index: str) -> list[Expression]:
    """First the uniform distribution on its coordinates, and the bounds that the conditions put on its entries."""
    found = [parse_term(f"1/({to_text(size)})") for size in sequent.symbols[name].shape[-1:]]
    for binders, condition in map(quantified, sequent.conditions):
        bound = [binder.index for binder in binders]
        for entry, other in permutations(children(condition)) if isinstance(condition, Relation) else ():
            if isinstance(entry, Entry) and entry.name == name and not any(isinstance(x, Entry) for x in parts(other)):
                last = entry.indices[-1]
                renamed = substitute(
                    other, {last.name: Variable(index)} if isinstance(last, Variable) and last.name in bound else {}
                )
                found += [renamed] if set(variables_of(renamed)) <= {index, *sequent.symbols} else []
    stock = [substitute(parse_term(text), {"t": Variable(index)}) for text in _FORMULAS]
    return list(dict.fromkeys(found + stock))
