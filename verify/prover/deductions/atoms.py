"""The atoms of a term: the sums, entries and the like that a scalar step takes as unknown numbers."""

from collections.abc import Callable
from functools import lru_cache

from verify.checker.deductions.keys import key
from verify.maths.operators import is_scalar_operation
from verify.maths.terms import Apply, Binder, Expression, Variable
from verify.maths.walking import children, map_children, substitute, variables_of
from verify.syntax.arithmetic import operands

UNKNOWN = Variable("#unknown")
"""It stands for an atom that is solved for."""


def mentions(term: Expression, name: str) -> bool:
    return name in variables_of(term)


def on(name: str) -> Callable[[Expression], bool]:
    """The test whether a term mentions this variable."""
    return lambda term: mentions(term, name)


@lru_cache(maxsize=50_000)
def atoms_of(term: Expression) -> tuple[Expression, ...]:
    """Variables are not listed."""
    if is_scalar_operation(term) or operands(term, "defined"):
        return tuple(dict.fromkeys(atom for child in children(term) for atom in atoms_of(child)))
    return (term,) if children(term) else ()


def replaced(term: Expression, old: Expression, new: Expression) -> Expression:
    """With `new` for each part that has the key of `old`: in an `if` or an index too, but not in a sum."""
    if type(term) is type(old) and key(term) == key(old):
        return new
    return term if isinstance(term, Binder) else map_children(lambda part: replaced(part, old, new), term)


def binders(term: Expression, *operators: str) -> list[Binder]:
    """The different ones among its atoms."""
    return list({key(x): x for x in atoms_of(term) if isinstance(x, Binder) and x.operator in operators}.values())


def moving_atoms(term: Expression, t: str) -> dict[str, Expression]:
    """Those that depend on the index, also inside an `if`."""
    found: dict[str, Expression] = {}
    for atom in atoms_of(term):
        if isinstance(atom, Apply) and atom.operator == "if":
            found |= {name: each for part in children(atom) for name, each in moving_atoms(part, t).items()}
        elif mentions(atom, t):
            found[key(atom)] = atom
    return found


@lru_cache(maxsize=20_000)
def bare_variables(term: Expression) -> frozenset[str]:
    """Those outside its atoms."""
    if isinstance(term, Variable):
        return frozenset([term.name])
    return frozenset() if atoms_of(term) == (term,) else frozenset().union(*map(bare_variables, children(term)))


def scalar_parts(term: Expression) -> list[Apply]:
    if not (isinstance(term, Apply) and is_scalar_operation(term)):
        return []
    return [term, *(each for child in term.arguments for each in scalar_parts(child))]


def has(term: Expression, atom: Expression) -> bool:
    """Whether a scalar step sees the atom or variable in the term."""
    return _is(term, atom) or (is_scalar_operation(term) and any(has(child, atom) for child in children(term)))


def _is(term: Expression, other: Expression) -> bool:
    return (
        type(term) is type(other)
        and is_scalar_operation(term) == is_scalar_operation(other)
        and key(term) == key(other)
    )


def having(*atoms: Expression) -> Callable[[Expression], bool]:
    return lambda term: any(has(term, atom) for atom in atoms)


def put(term: Expression, old: Expression, new: Expression) -> Expression:
    """With `new` for `old`, outside all other atoms."""
    if _is(term, old):
        return new
    return map_children(lambda part: put(part, old, new), term) if is_scalar_operation(term) else term


def put_inside(term: Expression, old: Expression, new: Expression) -> Expression:
    """With `new` for `old` at any depth."""
    if _is(term, old):
        return new
    if isinstance(term, Binder) and term.index in variables_of(old, new):
        term = substitute(term, {"#": Variable(term.index)})
    return map_children(lambda part: put_inside(part, old, new), term)
