"""Lays out which step is listed as resting on which: theorems at the top, and each step below all that use it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from statistics import fmean

from verify.report.citations import is_checked
from verify.report.entries import Entry
from verify.report.proof_status import Audit
from verify.report.verdicts import SIGNS

MAX_NODES = 300
HEIGHT = 22
_ROOM_BESIDE_NODE = 10
_ROOM_FOR_LANE = 10
_GAP = 54
_LETTER = 6.9
_LONGEST_LABEL = 32
_SWEEPS = 12

Links = set[tuple[str, str]]
"""Each from a user to its step."""


@dataclass(eq=False)
class Slot:
    """A statement's box, or with no entry a lane in which edges pass through a row on their way to one."""

    entry: Entry | None = None
    repair: Entry | None = None
    x: float = 0
    y: float = 0
    """Of the middle of its top edge."""
    above: list["Slot"] = field(default_factory=list)
    below: list["Slot"] = field(default_factory=list)
    checked: list["Slot"] = field(default_factory=list)
    """Those below to which its link is checked."""

    @property
    def label(self) -> str:
        return self.entry.id.split("/", 1)[-1][:_LONGEST_LABEL] if self.entry else ""

    @property
    def signs(self) -> str:
        """An asterisk marks a verdict that trusts something, and a dagger a proof that assumes something."""
        entries = filter(None, (self.entry, self.repair))
        return "".join(
            SIGNS[entry.verdict] + "*" * bool(entry.trusts) + "†" * bool(entry.assumptions) for entry in entries
        )

    @property
    def width(self) -> int:
        return round((len(self.label) + len(self.signs)) * _LETTER + 22)

    @property
    def room(self) -> int:
        return self.width + _ROOM_BESIDE_NODE if self.entry else _ROOM_FOR_LANE


@dataclass(frozen=True)
class Graph:
    nodes: Sequence[Slot]
    edges: Sequence[tuple[str, bool]]
    """SVG paths, each with whether the checker replayed that link."""
    width: float
    height: float


def graph_of(audit: Audit) -> Graph | None:
    """A statement and its repair share a node. None if there is nothing to draw, or no way to."""
    users = _users(audit)
    if not 0 < len(users) <= MAX_NODES:
        return None
    try:
        order = list(TopologicalSorter(users).static_order())
    except CycleError:
        return None
    checked = {(_node(audit, user), _node(audit, step)) for user, step in _links(audit) if is_checked(user, step)}
    rows = _rows(audit, order, _direct(order, users, checked), checked)
    width = max(sum(slot.room for slot in row) for row in rows)
    _arrange(rows, width)
    slots = [slot for row in rows for slot in row]
    edges = [(_curve(slot, step), step in slot.checked) for slot in slots for step in slot.below]
    return Graph([slot for slot in slots if slot.entry], edges, width, slots[-1].y + HEIGHT + 2)


def _node(audit: Audit, entry: Entry) -> str:
    return (audit.repairs(entry) or entry).id


def _links(audit: Audit) -> list[tuple[Entry, Entry]]:
    return [(user, audit.by_id[id]) for user in audit.entries for id in user.links if id in audit.by_id]


def _users(audit: Audit) -> dict[str, list[str]]:
    """For each connected statement, those that rest on it."""
    users: dict[str, list[str]] = {}
    for user, step in dict.fromkeys((_node(audit, user), _node(audit, step)) for user, step in _links(audit)):
        if user != step:
            users.setdefault(user, [])
            users.setdefault(step, []).append(user)
    return users


def _direct(order: list[str], users: dict[str, list[str]], checked: Links) -> dict[str, list[str]]:
    """Without the edges that a longer path already implies. A checked one gives way only to a checked path."""
    above: dict[str, set[str]] = {}
    surely_above: dict[str, set[str]] = {}
    direct = {}
    for id in order:
        indirect = set[str]().union(*(above[user] for user in users[id]))
        sure = [user for user in users[id] if (user, id) in checked]
        surely = set[str]().union(*(surely_above[user] for user in sure))
        direct[id] = [user for user in users[id] if user not in (surely if user in sure else indirect)]
        above[id], surely_above[id] = indirect.union(users[id]), surely.union(sure)
    return direct


def _rows(audit: Audit, order: list[str], users: dict[str, list[str]], checked: Links) -> list[list[Slot]]:
    depth: dict[str, int] = {}
    for id in order:
        depth[id] = max((depth[user] + 1 for user in users[id]), default=0)
    for id in order:
        # A side result stands next to its steps. Only theorems need the first row.
        if not users[id] and not audit.by_id[id].about.headline:
            depth[id] = min(depth[step] for step in order if id in users[step]) - 1
    rows: list[list[Slot]] = [[] for _ in range(max(depth.values()) + 1)]
    nodes = {id: Slot(audit.by_id[id], audit.repair_of(audit.by_id[id])) for id in order}
    for id in order:
        rows[depth[id]].append(nodes[id])
        for kind in (False, True):
            way, those = {depth[id]: nodes[id]}, [user for user in users[id] if ((user, id) in checked) == kind]
            for level in range(depth[id] - 1, min((depth[user] for user in those), default=depth[id]), -1):
                rows[level].append(way.setdefault(level, Slot()))
                _join(way[level], way[level + 1], kind)
            for user in those:
                _join(nodes[user], way[depth[user] + 1], kind)
    return rows


def _join(user: Slot, step: Slot, checked: bool) -> None:
    user.checked += [step] * checked
    user.below.append(step)
    step.above.append(user)


def _arrange(rows: list[list[Slot]], width: float) -> None:
    """Moves each slot towards its neighbours, sweeping to and fro, which undoes most crossings."""
    for sweep in range(_SWEEPS + 1):
        for row in rows[:: -1 if sweep % 2 else 1]:
            for slot in row:
                slot.x = fmean(near.x for near in (slot.below if sweep % 2 else slot.above) or [slot])
            row.sort(key=lambda slot: slot.x)
            _separate(row, width)
    for depth, row in enumerate(rows):
        for slot in row:
            slot.y = 2 + depth * (HEIGHT + _GAP)


def _separate(row: list[Slot], width: float) -> None:
    """Halfway between pushing overlapping slots to the right and pushing them to the left."""
    starts = list(accumulate((slot.room for slot in row), initial=0.0))
    shifts = [slot.x - slot.room / 2 - start for slot, start in zip(row, starts, strict=False)]
    rightwards, leftwards = accumulate(shifts, max), reversed(list(accumulate(reversed(shifts), min)))
    for slot, start, right, left in zip(row, starts, rightwards, leftwards, strict=False):
        slot.x = round(start + slot.room / 2 + min(max((right + left) / 2, 0), width - starts[-1]))


def _curve(user: Slot, step: Slot) -> str:
    between = step.y - _GAP / 2
    curve = f"M{user.x:g} {user.y + HEIGHT:g}C{user.x:g} {between:g} {step.x:g} {between:g} {step.x:g} {step.y:g}"
    return curve if step.entry else f"{curve}v{HEIGHT}"
