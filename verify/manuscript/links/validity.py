"""Whether a formula is asserted, for which of its indices, and for how long."""

import math
import re
from dataclasses import replace

from msgspec.structs import replace as replace_fields

from verify.manuscript.document import Display
from verify.manuscript.links import wording
from verify.manuscript.links.claims import Block, Said
from verify.manuscript.links.facts import POINT
from verify.manuscript.links.terms import (
    NORMS,
    SIZES,
    is_index_letter,
    is_parameter,
    is_unknown,
    name_of,
    names_in,
    quantities,
    unknowns,
)
from verify.maths.terms import Apply, Binder, Entry, Number, Relation, Variable
from verify.maths.walking import children, parts, variables_of

NEAR, FAR = 60, 200
"""In sentences and displays: about three pages, and ten."""
_PASSING_LETTERS = frozenset("abpqruvwxyzXYZ")


def is_asserted(said: Said, block: Block) -> bool:
    if isinstance(block, Display) and said.before.rstrip().endswith("."):
        return True
    doubts = wording.doubts(said.before)
    is_constant = doubts <= {"some", "exist", "exists"} and said.fact.kind == "range"
    is_witnessed = doubts <= {"exist", "exists"} and wording.names_a_witness(said.before)
    lists = {x for x in doubts if wording.LISTS_EVENTS.match(x) or x in ("at least one", "one of")}
    is_named = any(x.sign == ":=" for x in said.links) and doubts <= {"some", "exist", "exists", *lists}
    if wording.announces(said.before) or (doubts and not (is_constant or is_witnessed or is_named)):
        return False
    if isinstance(block, Display):
        return True
    return not _is_known_sum(said) and (introduces(said) or not _is_passing_value(said))


def introduces(said: Said) -> bool:
    return any(x.sign in (":=", "=:") for x in said.links) or bool(wording.DEFINING.search(wording.words(said.before)))


def is_derived(said: Said) -> bool:
    return bool(
        re.search(r"\b(?:so|hence|thus|therefore|gives?|yields?|implies|get|obtain|i\.e)\b", wording.words(said.before))
    )


def particular(said: Said, names: set[str] | None = None, always: bool = False) -> Said:
    """It holds only at the indices that it names."""
    if said.fact.kind == "definition" and introduces(said):
        return said
    generic = tuple(x for x in said.fact.generic if not is_index_letter(x) or (names is not None and x not in names))
    is_general = not always and re.search(r"(?:[Ff]or|[Aa]t) (?:all|any|every|each)|holds", said.before)
    if is_general or generic == said.fact.generic:
        return said
    kind = "equation" if said.fact.kind == "definition" else said.fact.kind
    return replace(said, fact=replace_fields(said.fact, generic=generic, kind=kind))


def lasts(said: Said, kinds: set[str]) -> bool:
    """Does a formula outside proofs and theorems say what holds from there on?"""
    term, before = said.fact.term, wording.words(said.before)
    if wording.names_a_witness(before) and said.fact.kind not in ("range", "definition") and "assumption" not in kinds:
        return False
    if re.search(r"(?i)\b(?:if|when(?:ever)?|case|event|probability at least)\b", before) and "assumption" not in kinds:
        return False
    is_gloss = said.before.endswith("(") and not said.fact.is_about_one
    if (is_gloss or wording.singles_out(said.before)) and "assumption" not in kinds:
        return False
    if isinstance(term, Apply) or "assumption" in kinds or POINT.name in said.fact.generic:
        return True
    assert isinstance(term, Relation)
    if isinstance(term.left, Variable) and (is_index_letter(term.left.name) and term.left.name not in "nm"):
        return False
    if term.sign == "==" and isinstance(term.left, Variable) and isinstance(term.right, Number):
        return bool(kinds - {"section"}) and (term.left.name not in _PASSING_LETTERS or introduces(said))
    if said.fact.kind == "definition" and said.fact.generic and not {*said.fact.generic} & {*variables_of(term.right)}:
        return introduces(said) or bool(kinds - {"section"})
    if term.sign == "==":
        return (
            (is_unknown(term.left) and bool(name_of(term.left)))
            or not said.links
            or said.links[0].sign == r"\in"
            or (isinstance(term.right, Number) and getattr(term.left, "operator", "") in ("sum", "E", *NORMS))
        )
    plain = said.fact.kind == "range" and (isinstance(term.right, Number) or isinstance(term.left, Entry | Apply))
    left, right = ({*quantities(side)} for side in children(term))
    plain |= (
        len(left) == 1
        and not any(map(is_parameter, left))
        and not is_unknown(term.left)
        and all(map(is_parameter, right))
    )
    plain |= limits_a_parameter(said) and bool(re.search(r"\b(?:with|where)\b", before))
    return plain or not said.links or bool(kinds - {"section"}) or bool(wording.ASSUMING.search(before))


def _is_passing_value(said: Said) -> bool:
    """As in "at t = 1" and "it uses n = N(t) samples", which hold only in their own sentences."""
    term = said.fact.term
    if not (isinstance(term, Relation) and term.sign == "==" and isinstance(term.left, Variable)):
        return False
    if re.search(r"\b(?:at|around|near|from|to)\W*$", said.before):
        return True
    return is_index_letter(term.left.name) and not re.search(r"(?i)\b(?:with|and|taking)\W*$", said.before)


def is_trial_value(said: Said) -> bool:
    """As in "this is clear for x = 0", which holds only in the display that its sentence leads to."""
    term = said.fact.term
    is_value = isinstance(term, Relation) and term.sign == "==" and isinstance(term.right, Number)
    return (
        is_value
        and (name_of(children(term)[0]) in _PASSING_LETTERS or said.before.lower().endswith("for "))
        and not children(children(term)[0])
        and not introduces(said)
    )


def _is_known_sum(said: Said) -> bool:
    """A bound on a sum of numbers is for the prover to confirm. If it were wrong, it would only narrow down T."""
    term = said.fact.term
    sizes = all(isinstance(x, Variable) for x, _ in unknowns(term)) and said.names <= SIZES
    return sizes and not said.fact.is_about_one and any(isinstance(x, Binder) for x in parts(term))


def borrowed(said: Said) -> Said:
    return replace(said, fact=replace_fields(said.fact, borrowed=True))


def supposing(said: Said, supposition: str) -> Said:
    """It is known only where these words apply."""
    return replace(said, fact=replace_fields(said.fact, unmet=(*said.fact.unmet, f"“{supposition}”")))


def limits_a_parameter(said: Said) -> bool:
    """As `eta <= 1/L` does. Wherever that is said, a step may well rest on it."""
    term = said.fact.term
    if not isinstance(term, Relation) or term.sign in ("==", "!=") or is_index_letter(name_of(term.left)):
        return False
    return bool(said.names - SIZES) and all(is_parameter(x) for x, _ in unknowns(term))


def gives_a_value(said: Said, block: Block) -> bool:
    """As `V = r/(1 - gamma)` does in running text, whatever case its sentence is about."""
    fact, is_outside = said.fact, all(x.kind == "section" for x in block.within)
    return is_outside and fact.kind == "definition" and not fact.generic and len(said.names) > 1


def is_an_update(said: Said) -> bool:
    """As `w[t + 1] = w[t] + g[t]` is, whatever case its sentence is about."""
    name, *values = children(said.fact.term)
    is_recursion = name_of(name) in names_in(*values) and isinstance(name, Entry)
    return said.fact.kind == "equation" and bool(said.fact.generic) and is_recursion


def reach(said: Said, block: Block) -> float:
    """For how many sentences it holds. Long documents use a letter again for something else."""
    subject = children(said.fact.term)[0]
    if said.fact.borrowed or (isinstance(subject, Variable) and subject.name in _PASSING_LETTERS):
        return NEAR
    if any(x.kind in ("definition", "assumption") for x in block.within):
        return math.inf
    is_membership = any(x.sign == r"\in" for x in said.links) or not (said.links or POINT.name in said.fact.generic)
    return math.inf if isinstance(block, Display) or is_membership or introduces(said) else FAR
