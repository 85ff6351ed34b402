"""The sections and environments that are open at a point of a document, and the numbers that LaTeX gives them."""

import re
from collections import Counter
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

from verify.manuscript.document import Environment, Kind, Place
from verify.manuscript.prose import plain_text, refs_in
from verify.manuscript.rows import SourceRow
from verify.manuscript.tokens import Stream, text_of
from verify.manuscript.vocabulary import DISPLAYS, NUMBERED_BY_ROW, SECTIONS, kind_of

MAX_DEPTH = 20

_PROOF_OF = re.compile(r"\b(proofs?|preuve|d[ée]monstration)\b", re.IGNORECASE)
_NAMED = re.compile(r"([A-Z][a-z]+) ([A-Z]?[\d.]*\d)")


class Counters:
    def __init__(self) -> None:
        self.parents = {"subsection": "section", "subsubsection": "subsection"}
        self._values: Counter[str] = Counter()
        self._lettered = ""
        self._subequation: int | None = None

    def step(self, name: str) -> str:
        if name == "equation" and self._subequation is not None:
            self._subequation += 1
            return self._printed(name) + ascii_lowercase[(self._subequation - 1) % 26]
        if name == "chapter":
            self.parents = {"section": name, "equation": name} | self.parents
        self._values[name] += 1
        for other in self.parents:
            if name in self._ancestors(other):
                self._values[other] = 0
        return self._printed(name)

    def set(self, name: str, value: int) -> None:
        self._values[name] = value

    def start_appendix(self) -> None:
        self._lettered = "chapter" if "section" in self.parents else "section"
        self._values[self._lettered] = 0

    def group_equations(self, is_grouping: bool) -> None:
        self._subequation = None
        if is_grouping:
            self.step("equation")
            self._subequation = 0

    def _ancestors(self, name: str) -> list[str]:
        ancestors: list[str] = []
        while (name := self.parents.get(name, "")) and name not in ancestors:
            ancestors.append(name)
        return ancestors

    def _printed(self, name: str) -> str:
        return ".".join(
            ascii_uppercase[(self._values[each] - 1) % 26] if each == self._lettered else str(self._values[each])
            for each in (*reversed(self._ancestors(name)), name)
        )


@dataclass(frozen=True)
class Declared:
    r"""By `\newtheorem`."""

    heading: str
    counter: str


class Outline:
    def __init__(self) -> None:
        self.environments: list[Environment] = []
        self.counters = Counters()
        self.declared: dict[str, Declared] = {}
        self._sections: list[Environment] = []
        self._unproved: Environment | None = None
        """The last theorem of this section, until a proof comes."""
        self._open: list[tuple[str, Environment]] = []
        """With the name that will close each. It is empty for one that only a run-in heading opened."""

    @property
    def within(self) -> tuple[Environment, ...]:
        return (*self._sections, *(environment for _, environment in self._open))

    @property
    def run_in(self) -> Environment | None:
        return self._open[-1][1] if self._open and not self._open[-1][0] else None

    def declare(self, command: str, stream: Stream) -> None:
        is_numbered, options = not stream.take("*"), text_of(stream.optional())
        name = text_of(stream.argument())
        shared = text_of(stream.optional())
        if command == r"\declaretheorem":
            keys = dict(re.findall(r"(\w+) ?= ?\{?([^,{}]*)", f"{options},{shared}"))
            heading, is_numbered = keys.get("name") or keys.get("title") or name.title(), keys.get("numbered") != "no"
            shared = keys.get("sibling") or keys.get("numberlike") or ""
            parent = keys.get("numberwithin") or keys.get("within") or keys.get("parent") or ""
        else:
            heading, parent = plain_text(stream.argument()), text_of(stream.optional())
        counter = self.declared[shared].counter if shared in self.declared else shared or name
        self.declared[name] = Declared(heading, counter if is_numbered else "")
        if parent:
            self.counters.parents[counter] = parent

    def number(self, rows: list[SourceRow], environment: str) -> None:
        is_numbered = environment in DISPLAYS - {"displaymath"}
        if environment.rstrip("*") not in NUMBERED_BY_ROW:
            tag = next((row.tag for row in rows if row.tag is not None), None)
            is_numbered &= rows[0].is_numbered or len(rows) > 1
            number = plain_text(tag) if tag is not None else self.counters.step("equation") if is_numbered else ""
            labels = [label for row in rows for label in row.labels]
            for row in rows:
                row.number, row.labels = number, labels
            return
        for row in rows:
            if row.tag is not None and text_of(row.tag) != r"\theequation":
                row.number = plain_text(row.tag)
            elif row.tag is not None or (is_numbered and row.is_numbered):
                row.number = self.counters.step("equation")

    def knows(self, name: str) -> bool:
        return name in self.declared or kind_of(name) is not None

    def open_section(self, level: str, title: str, place: Place, is_numbered: bool) -> None:
        self.close("")
        self._unproved = None
        depth = SECTIONS.index(level)
        self._sections = [each for each in self._sections if SECTIONS.index(each.name.lower()) < depth]
        number = self.counters.step(level) if is_numbered else ""
        self._sections.append(Environment("section", level.title(), place, number, title))
        self.environments.append(self._sections[-1])

    def open(self, name: str, title: str, place: Place, closer: str) -> None:
        declared = self.declared.get(name) or Declared(name.rstrip("*").title(), "" if "*" in name else name)
        words = [declared.heading, *reversed(declared.heading.split()), name]
        kind: Kind = next(filter(None, map(kind_of, words)), "theorem")
        if kind == "algorithm" and self._open and self._open[-1][1].kind == kind:
            return
        number = self.counters.step(declared.counter) if declared.counter and kind != "proof" else ""
        heading = {"proof": "Proof", "algorithm": "Algorithm"}.get(kind, declared.heading)
        self._push(Environment(kind, heading, place, number, title), closer)

    def open_run_in(self, heading: str, number: str, title: str, place: Place) -> None:
        """For "Lemma 2." or "Proof." at the start of a paragraph, as Markdown has them."""
        if kind := kind_of(heading):
            labels = (f"{heading} {number}",) if number else ()
            self._push(Environment(kind, heading, place, number, title, labels), "")

    def _push(self, environment: Environment, closer: str) -> None:
        if self.run_in and (not closer or self.run_in.kind != "proof" or environment.kind == "theorem"):
            self._open.pop()
        if len(self._open) >= MAX_DEPTH:
            return
        if environment.kind == "proof":
            environment.proves, self._unproved = self._unproved, None
        elif environment.kind == "theorem":
            self._unproved = environment
        self._open.append((closer, environment))
        self.environments.append(environment)

    def close(self, name: str) -> None:
        """What was left open inside it closes too."""
        names = [each for each, _ in self._open]
        if name in names:
            del self._open[len(names) - 1 - names[::-1].index(name) :]

    def label(self, label: str) -> None:
        for environment in self.within[-1:]:
            environment.labels += (label,)

    def match_proofs(self) -> None:
        """A proof is of what its title names, or else the theorem before it, or else what its section names."""
        theorems = [each for each in self.environments if each.kind == "theorem"]
        known = {name: each for each in theorems for name in (*each.labels, f"{each.name} {each.number}")}
        section = None
        for each in self.environments:
            if each.kind == "proof" or (each.kind == "section" and _PROOF_OF.search(each.title)):
                names = [*refs_in(each.title), *map(" ".join, _NAMED.findall(each.title))]
                named = next((known[name] for name in names if name in known), None)
                inherited = section.proves if section and each.kind == "proof" else None
                each.proves = named or (None if names else each.proves or inherited)
            section = each if each.kind == "section" else section
