"""The conditions that are recursions."""

from functools import lru_cache
from typing import NamedTuple

from verify.maths.terms import Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import parts, substitute, variables_of
from verify.prover.deductions.algebra import offset, sub, tidy
from verify.prover.deductions.frames import Frame
from verify.support.terms import quantified


class Recursion(NamedTuple):
    """A condition that relates an entry to earlier ones of its family, or gives it a value."""

    time: Binder
    others: tuple[Binder, ...]
    """The condition's further ranges, such as that of a coordinate."""
    relation: Relation
    latest: Entry
    lead: int
    """How far the index of the latest entry is ahead of the time."""
    order: int
    """How far back the earliest entry lies."""

    @property
    def family(self) -> str:
        return self.latest.name

    def entry(self, place: Expression) -> Expression:
        return tidy(substitute(self.latest, {self.time.index: sub(place, self.lead)}))


def recursions(frame: Frame) -> list[Recursion]:
    return [each for fact in frame.search.root.assumed for each in _recursions(fact)]


@lru_cache(maxsize=1_000)
def _recursions(fact: Expression) -> list[Recursion]:
    ranges, fact = quantified(fact)
    found = []
    if not isinstance(fact, Relation):
        return []
    for time in (each for each in ranges if each.ends and not each.where):
        leads: dict[str, dict[int, Entry]] = {}
        for entry in (part for part in parts(fact) if isinstance(part, Entry)):
            for lead in (offset(index, Variable(time.index)) for index in entry.indices):
                if lead is not None:
                    leads.setdefault(entry.name, {}).setdefault(lead, entry)
        for own in leads.values():
            lead, others = max(own), tuple(each for each in ranges if each is not time)
            is_free = set(variables_of(own[lead])) <= set(variables_of(fact))
            if is_free and (len(own) > 1 or (fact.sign, fact.left) == ("==", own[lead])):
                found.append(Recursion(time, others, fact, own[lead], lead, lead - min(own)))
    return found
