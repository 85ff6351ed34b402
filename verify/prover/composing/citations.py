"""From the ids that a claim uses to the claims, and to the statement that it then makes."""

import difflib
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from msgspec import structs

from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement
from verify.prover.composing.textbook import TEXTBOOK
from verify.support.claim import AboutOptions, Claim
from verify.support.errors import located
from verify.syntax.typed import Read, Typed

C = TypeVar("C", bound=Claim)
Find = Callable[[str], Claim | None]

MAX_DEPTH = 50


class Use(NamedTuple):
    id: str
    values: tuple[str, ...] = ()
    """Each as typed: `name = value`."""
    claim: Claim | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """A claim with all that it uses. It holds no code, so it can go to another process."""

    id: str
    read: Read
    """Its statement has the assumed claims among its conditions."""
    assumed: bool = False
    refuted: bool = False
    """It is known to be, without a search."""
    uses: tuple[tuple["Node", tuple[str, ...]], ...] = ()
    """Each with the values that the author gave, as `read_values` returns them."""

    @cached_property
    def digest(self) -> str:
        uses = [(node.digest, values) for node, values in self.uses]
        return hashlib.sha256(ascii((self.id, self.read, self.assumed, self.refuted, uses)).encode()).hexdigest()[:32]

    @cached_property
    def assumptions(self) -> dict[str, "Node"]:
        """Those of the claims that it uses too."""
        return _assumptions(node for node, _ in self.uses) | ({self.id: self} if self.assumed else {})


class Citing(Claim):
    """A claim in typed maths, which may use others."""

    def __init__(self, id: str, texts: Typed, about: AboutOptions, uses: tuple[Use, ...] = ()) -> None:
        super().__init__(id, lambda: self.statement, about)
        self.texts, self.typed, self.steps, self.uses = texts, (texts.claim, *texts.given), texts.steps, uses
        self.about = structs.replace(self.about, uses=tuple(dict.fromkeys(use.id for use in uses)))
        self.find: Find = _nothing
        self.searchable: list[Claim] = []
        """Once it is read: the claims about cases or trials that it assumes."""
        self._node: Node | None = None

    @property
    def statement(self) -> InequalityStatement:
        return self.read().statement

    def read(self) -> Read:
        return self.node().read

    def statement_alone(self) -> InequalityStatement:
        """Without reading any steps or values, which takes several times longer."""
        return _Resolver(self.find, with_guidance=False).node(self, ()).read.statement

    def node(self) -> Node:
        if self._node is None:
            resolver = _Resolver(self.find)
            self._node = resolver.node(self, ())
            self.searchable = [claim for claim in resolver.done if not isinstance(claim, Citing)]
        return self._node

    def __getstate__(self) -> dict[str, object]:
        """Another process needs what was read, and none of the claims that it was read from."""
        return vars(self) | {"_node": self.node(), "_statement": None, "find": _nothing, "searchable": [], "uses": ()}


def _nothing(id: str) -> None:
    return None


def among(claim: C, find: Find) -> C:
    """The claim, with the ids that it uses looked up by `find`, and then in the library."""
    if not isinstance(claim, Citing) or not claim.uses or claim._node:
        return claim
    linked = object.__new__(type(claim))
    earlier = claim.find
    vars(linked).update(vars(claim), find=lambda id: earlier(id) or find(id))
    return linked


def _assumptions(nodes: Iterator[Node]) -> dict[str, Node]:
    found: dict[str, Node] = {}
    for id, node in (each for used in nodes for each in used.assumptions.items()):
        if found.setdefault(id, node).digest != node.digest:
            raise BadInput(f"two different claims have the id {id}")
    return found


class _Resolver:
    def __init__(self, find: Find, with_guidance: bool = True) -> None:
        self.find, self.with_guidance = find, with_guidance
        self.done: dict[Claim, Node] = {}
        self.ids: dict[str, Node] = {}

    def node(self, claim: Claim, path: tuple[str, ...]) -> Node:
        _refuse_a_cycle(claim.id, path)
        if len(path) > MAX_DEPTH:
            raise BadInput(f"claims use one another more deeply than the limit of {MAX_DEPTH}")
        if claim not in self.done:
            node = self.done[claim] = self._read(claim, path)
            if self.ids.setdefault(claim.id, node).digest != node.digest:
                raise BadInput(f"two different claims have the id {claim.id}")
        return self.done[claim]

    def _read(self, claim: Claim, path: tuple[str, ...]) -> Node:
        if not isinstance(claim, Citing):
            if not claim.about.states:
                raise BadInput(f"{claim.id} cannot be cited, as it has no statement in typed maths: give it states=")
            with located(f"in what {claim.id} states"):
                read = _read_typed(Typed(*structs.astuple(claim.about.states)))
            return Node(claim.id, read, assumed=True, refuted=claim.about.expect in ("refuted", "crashed"))
        texts, uses = claim.texts, claim.uses
        if not self.with_guidance:
            texts, uses = replace(texts, steps=()), tuple(use._replace(values=()) for use in uses)
        used = [(use, self._used(use, (*path, claim.id))) for use in uses]
        if not path:
            return _composed(claim, texts, used)
        with located(f"in {claim.id}, which {path[-1]} uses"):
            return _composed(claim, texts, used)

    def _used(self, use: Use, path: tuple[str, ...]) -> Node:
        # A claim that bears the name of a lemma of the library may use that lemma.
        own_name = use.id == path[-1] and use.id in TEXTBOOK
        if claim := use.claim or (None if own_name else self.find(use.id)):
            return self.node(claim, path)
        if use.id in TEXTBOOK:
            return library_node(use.id)
        _refuse_a_cycle(use.id, path)
        close = difflib.get_close_matches(use.id.lower(), TEXTBOOK, n=2)
        hint = f"did you mean {' or '.join(close)}?" if close else "`verify list --library` shows the library"
        raise BadInput(
            f"{path[-1]} uses {use.id!r:.200}, which is not in this run, the catalogue or the library; {hint}"
        )


def _refuse_a_cycle(id: str, path: tuple[str, ...]) -> None:
    if id in path:
        raise BadInput(f"a cycle proves nothing: {' uses '.join((*path[path.index(id) :], id))}")


def library_node(name: str) -> Node:
    stated = TEXTBOOK[name].statement
    return Node(
        name, _read_typed(Typed(stated.claim, stated.given, stated.integers, stated.random, TEXTBOOK[name].steps))
    )


def _read_typed(texts: Typed) -> Read:
    from verify.syntax.statements import read_typed

    return read_typed(texts)


def _composed(claim: Citing, texts: Typed, used: list[tuple[Use, Node]]) -> Node:
    from verify.prover.composing.values import read_values
    from verify.support.assuming import assuming

    assumptions = _assumptions(node for _, node in used)
    read = _read_typed(replace(texts, steps=()) if assumptions else texts)
    if assumptions:
        statement = assuming(read.statement, {id: node.read.statement for id, node in assumptions.items()})
        # Steps may speak of the names that the assumed claims bring in.
        texts = Typed(statement.claim, statement.given, statement.integers, statement.random, texts.steps)
        read = Read(statement, _read_typed(texts).steps if texts.steps else (), read.conventions)
    uses = []
    for use, node in used:
        if use.values and node.assumed:
            raise BadInput(f"{node.id} is assumed, so it speaks of its own names and takes no values")
        with located(f"in the values for {node.id}"):
            uses.append((node, read_values(use.values, node.read.statement, texts)))
    return Node(claim.id, read, claim.about.assumed, uses=tuple(uses))
