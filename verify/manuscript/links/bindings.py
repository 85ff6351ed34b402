"""The values of a fact's variables at which it speaks of known quantities."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from verify.manuscript.links.matching import Values, match
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.terms import (
    Context,
    inner_terms,
    is_index,
    is_index_letter,
    is_measured,
    is_unknown,
    name_of,
    occurrences,
    unknowns,
    with_values,
)
from verify.maths.terms import Binder, Expression, Relation, Variable
from verify.maths.walking import variables_of

Known = tuple[Expression, Context]


def bindings(
    fact: Fact, patterns: Sequence[Known], targets: Sequence[Known], values: Values, context: Context
) -> Iterator[tuple[Values, Context]]:
    """A generic index that no match gives a value keeps its name."""
    left = [x for x in fact.generic if x not in values]
    if not left:
        yield values, context
        return
    seen, found = set(), False
    for pattern, inner in patterns:
        free = [x for x in left if x in variables_of(pattern) and x not in (each.index for each in inner)]
        if not free:
            continue
        own = [x.index for x in inner]
        for part, around in targets:
            if type(part) is not type(pattern) or name_of(part) != name_of(pattern):
                continue
            more = _matched(pattern, tuple(values.items()), (*free, *own), part)
            if more is None or not all(_may_stand_for(x, more[f"{x}#"], pattern) for x in free):
                continue
            more = {x: more[f"{x}#"] for x in free}
            joint = joined_contexts(context, needed(around, variables_of(*more.values())))
            if joint is not None and (mark := (tuple(more.items()), tuple(map(_range, joint)))) not in seen:
                seen.add(mark)
                found = True
                yield from bindings(fact, patterns, targets, values | more, joint)
    if not found and all(is_index_letter(x) for x in left):
        yield values, context


def widened(fact: Fact, goal: Expression) -> Iterator[Fact]:
    """The fact, and as a condition the same for all d, if it is about one d and the link sums over d."""
    yield fact
    bound = {x.index for x, _ in occurrences(goal) if isinstance(x, Binder)} - {*variables_of(goal), *fact.generic}
    slots = {y for x, _ in unknowns(fact.term) if name_of(x) for y in variables_of(*inner_terms(x))}
    names = sorted(x for x in bound & slots & {*variables_of(fact.term)} if not is_index_letter(x))
    if names and isinstance(fact.term, Relation) and fact.kind != "definition":
        yield replace(fact, generic=(*fact.generic, *names), borrowed=True)


@lru_cache(maxsize=20_000)
def _matched(
    pattern: Expression, values: tuple[tuple[str, Expression], ...], names: tuple[str, ...], term: Expression
) -> Values | None:
    """Its variables get names that no value has. Each round and each part asks the same again."""
    holes = with_values(pattern, dict(values) | {name: Variable(f"{name}#") for name in names})
    return match(holes, term, [f"{name}#" for name in names])


def _may_stand_for(name: str, value: Expression, pattern: Expression) -> bool:
    """A function's argument may be anything. Any other point has to be named, since it must lie in some set."""
    if is_index_letter(name):
        return is_index(value) or (name[0] in "ash" and is_unknown(value) and not isinstance(value, Variable))
    return is_unknown(value) or bool(name_of(pattern)) or is_measured(pattern)


def needed(context: Context, names: Sequence[str]) -> Context:
    kept: list[Binder] = []
    wanted = set(names)
    for binder in reversed(context):
        if binder.index in wanted:
            kept.append(binder)
            wanted = wanted - {binder.index} | {*variables_of(*binder.ends, *binder.where)} - {binder.index}
    return tuple(reversed(kept))


def _range(binder: Binder) -> object:
    return binder.index, binder.ends, binder.where


def joined_contexts(one: Context, other: Context) -> Context | None:
    indices = {x.index: _range(x) for x in one}
    if any(indices.get(x.index, _range(x)) != _range(x) for x in other):
        return None
    return *one, *(x for x in other if x.index not in indices)
