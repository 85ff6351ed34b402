"""Turns a condition into bounds on one of its unknowns."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from verify.maths.terms import ONE, ZERO, Apply, Binder, Constant, Entry, Expression, Number, Relation, Sign, Variable
from verify.maths.walking import children, fresh_name, joined, negate, substitute, variables_of
from verify.prover.inverting import TWO, preimages
from verify.support.terms import FLIPPED, flipped, free_names, occurrences
from verify.syntax.arithmetic import apply, difference, negative

Unknown = Variable | Entry


class Condition(NamedTuple):
    binders: tuple[Binder, ...]
    """Only their ranges count."""
    relation: Relation

    @property
    def indices(self) -> set[str]:
        return {binder.index for binder in self.binders}

    @property
    def names(self) -> frozenset[str]:
        ranges = (each for binder in self.binders for each in (*binder.ends, *binder.where))
        return free_names(self.relation).union(*map(free_names, ranges)) - self.indices


class Bound(NamedTuple):
    """`target sign limit`, wherever the indices go and the guards hold."""

    binders: tuple[Binder, ...]
    target: Unknown
    sign: Sign
    limit: Expression
    guards: tuple[Expression, ...] = ()

    @property
    def needs(self) -> frozenset[str]:
        """The names that must have values first."""
        rest = Apply("add", (self.limit, *self.guards, *children(self.target)))
        return Condition(self.binders, Relation(rest, "==", ZERO)).names


@lru_cache(maxsize=1_000)
def offset(index: Expression) -> tuple[str, int] | None:
    """Of an index such as `t + 1`."""
    steps = (difference(index, Variable(name)) for name in variables_of(index))
    return None if (step := next(steps, None)) is None else (variables_of(index)[0], int(step))


def split(condition: Condition) -> Iterator[Condition]:
    """Simpler conditions that say the same: what bounds a maximum bounds each of its terms."""
    binders, relation = condition
    for side, sign, other in ((x.left, x.sign, x.right) for x in (relation, flipped(relation))):
        extreme = {"<": "max", ">": "min"}.get(sign[0])
        match side:
            case Apply(operator, arguments) if operator == extreme:
                pieces = [Condition(binders, Relation(each, sign, other)) for each in arguments]
            case Apply("abs", (inner,)) if extreme == "max":
                sides = Relation(inner, sign, other), Relation(inner, FLIPPED[sign], negative(other))
                pieces = [Condition(binders, each) for each in sides]
            case Binder(operator, index, ends, body, where) if operator == extreme:
                new = fresh_name(index, {*condition.indices, *variables_of(relation)})
                body, *tests = (substitute(x, {index: Variable(new)}) for x in (body, *where))
                pieces = [
                    Condition((*binders, Binder("all", new, ends, body, tuple(tests))), Relation(body, sign, other))
                ]
            case _:
                continue
        yield from (each for piece in pieces for each in split(piece))
        return
    yield condition


def isolate(condition: Condition, target: Unknown, positive: Collection[str]) -> list[Bound]:
    """Nothing unless the target occurs once, under operations that can be undone. `positive` names are not negative."""
    binders, relation = condition
    if sum(x == target for x, _ in occurrences(relation)) != 1 or relation.sign == "!=":
        return []
    sign: Sign = relation.sign
    side, limit = relation.left, relation.right
    if not _holds(side, target):
        side, sign, limit = limit, FLIPPED[sign], side
    guards: list[Expression] = []
    while side != target:
        if not isinstance(side, Apply):
            return []
        position = next(at for at, each in enumerate(side.arguments) if _holds(each, target))
        inner, others = side.arguments[position], [*side.arguments[:position], *side.arguments[position + 1 :]]
        rest, signed = joined("mul", others) if others else ONE, is_positive(inner, positive)
        undone = preimages(side, position, limit)[0]
        match side.operator, position:
            case ("add" | "exp" | "log", _) | ("sub", 0):
                pass
            case ("sub", 1) | ("neg", 0):
                sign = FLIPPED[sign]
            case ("mul", _) | ("div", 0) if isinstance(rest, Number):
                sign = sign if rest.value > 0 else FLIPPED[sign]
            case ("mul", _) | ("div", 0):
                guards += [] if sign == "==" else [Relation(rest, ">", ZERO)]
            case "div", 1 if limit != ZERO and (signed or sign == "=="):
                guards += [] if sign == "==" else [Relation(limit, ">", ZERO)]
                sign = FLIPPED[sign]
            case "sqrt", 0:
                guards += [Relation(limit, ">", ZERO)] if sign[0] == ">" else []
            case "pow", 0 if isinstance(rest, Number) and rest.value > 0 and (signed or rest.value % 1):
                pass
            case "pow", 0 if rest == TWO and sign[0] == "<":
                pieces = split(Condition(binders, Relation(apply("abs", inner), sign, undone)))
                return [
                    x._replace(guards=(*guards, *x.guards)) for each in pieces for x in isolate(each, target, positive)
                ]
            case "pow", 1 if rest == Constant("e") or (isinstance(rest, Number) and 0 < rest.value != 1):
                sign = FLIPPED[sign] if isinstance(rest, Number) and rest.value < 1 else sign
            case "if", 1 | 2 if isinstance(test := side.arguments[0], Relation):
                guards.append(test if position == 1 else negate(test))
            case _:
                return []
        side, limit = inner, undone
    return [Bound(binders, target, sign, limit, tuple(guards))]


def is_positive(term: Expression, positive: Collection[str]) -> bool:
    match term:
        case Apply("add" | "mul" | "div", operands) | Apply("pow", (*operands, _)):
            return all(is_positive(each, positive) for each in operands)
        case Apply(operator):
            return operator in ("sqrt", "exp")
    return term.name in positive if isinstance(term, Unknown) else isinstance(term, Number) and term.value > 0


def _holds(term: Expression, target: Unknown) -> bool:
    return target.name in free_names(term) and any(x == target for x, _ in occurrences(term))
