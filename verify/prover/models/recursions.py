"""Which entries a condition may be solved for, round by round."""

from verify.maths.terms import Entry
from verify.maths.walking import children, variables_of
from verify.prover.models.bounds import Condition, Unknown, offset
from verify.support.terms import occurrences


def defined_entries(condition: Condition) -> list[Unknown]:
    left = condition.relation.left
    return [left] if condition.relation.sign == "==" and isinstance(left, Entry) else []


def lead_of(entry: Unknown, indices: set[str]) -> int | None:
    """How far it is ahead of these indices."""
    steps = [found[1] for found in map(offset, children(entry)) if found and found[0] in indices]
    return sum(steps) if steps else None


def _latest(condition: Condition) -> list[tuple[int, Unknown]]:
    """Its entries that follow its indices: the latest first, and among those one that is a whole side."""
    relation = condition.relation
    found = [x for x, around in occurrences(relation, condition.binders) if len(around) == len(condition.binders)]
    leads = [(lead, x) for x in found if (lead := lead_of(x, condition.indices)) is not None]
    last = {binder.index for binder in condition.binders if not set(variables_of(*binder.ends[1:])) & condition.indices}
    return sorted(
        leads, key=lambda x: (-x[0], x[1] not in (relation.left, relation.right), not last & set(variables_of(x[1])))
    )


def recursive_entries(condition: Condition) -> list[Unknown]:
    everything = {x for x, _ in occurrences(condition.relation, condition.binders)}
    latest = _latest(condition)
    return [x for lead, x in latest if lead == latest[0][0] and sum(x.name == y.name for y in everything) > 1]


def driven_entries(condition: Condition, derived: set[str]) -> list[Unknown]:
    """A free entry that must stand in some relation to the state of a recursion."""
    latest = _latest(condition) if condition.names & derived else []
    return [x for lead, x in latest if lead == latest[0][0] and x.name not in derived]
