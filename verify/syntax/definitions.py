"""Which of the equations among the conditions define a name."""

from collections import Counter
from collections.abc import Collection, Sequence

from verify.maths.terms import Apply, Definition, Entry, Relation, Variable
from verify.maths.walking import head_of, parts, variables_of
from verify.support.terms import closure, free_names, innermost
from verify.syntax.entries import mentions, subscript_names
from verify.syntax.items import error_at
from verify.syntax.links import Link
from verify.syntax.reader import Reader
from verify.syntax.shapes import Key


def definitions(
    reader: Reader, claim: Sequence[Link], given: Sequence[Link], shaped: Collection[Key]
) -> dict[int, Definition]:
    """By their places among the conditions.

    A recursion is none, nor is a family with values of its own, nor a coordinate of one of the `shaped` names.
    """
    found: dict[int, Definition] = {}
    heads = [head_of(x.term.left) if x.defines and isinstance(x.term, Relation) else ("", (), ()) for x in given]
    bodies = [innermost(link.term) for link in given]
    equated = Counter(head_of(x.left)[0] for x in bodies if isinstance(x, Relation) and x.sign == "==")
    described = {head_of(x.arguments[0])[0] for x in bodies if isinstance(x, Apply) and x.operator != "in"}
    claimed = {*variables_of(*(link.term for link in claim))}
    ends = claimed & {*variables_of(*(y for x in parts(*(x.term for x in claim)) for y in getattr(x, "ends", ())))}
    for place, (link, (name, indices, arguments)) in enumerate(zip(given, heads, strict=True)):
        if not name or not isinstance(link.term, Relation):
            continue
        body, parameters = link.term.right, variables_of(*indices, *arguments)
        if indices + arguments != tuple(map(Variable, parameters)):
            continue
        used = {*parameters} & free_names(body)
        elsewhere = {x for other in (*claim, *given) if other is not link for x in free_names(other.term)}
        at_a_point = not used and ({*parameters} & elsewhere or name in described)
        if (arguments and (name in free_names(body) or at_a_point)) or body == Apply("transpose", (link.term.left,)):
            continue
        if arguments and name in described:
            raise error_at(link.item, f"{name} cannot have both a definition and properties: for one value, write ==")
        general = all(
            x in reader.vocabulary.indices or x in link.general or (x in used and _only_use(name, given, link))
            for x in variables_of(*indices)
        )
        coordinate = any((name, fewer) in shaped for fewer in range(len(indices)))
        general &= not ({*parameters} & ends - used - link.general)  # as in a_n = 0, beside a sum up to n
        if indices and (coordinate or not general or equated[name] > 1):
            continue
        other_indices = {*subscript_names(body)} & reader.vocabulary.indices - {*parameters} - claimed
        if not (indices and other_indices):
            found[place] = Definition(link.term.left, body)
    uses = closure({head_of(x.head)[0]: set(free_names(x.body)) for x in found.values()})
    recursive = {name for name, used in uses.items() if name in used}
    return {place: x for place, x in found.items() if not (isinstance(x.head, Entry) and x.head.name in recursive)}


def _only_use(name: str, given: Sequence[Link], link: Link) -> bool:
    return not any(x.entry.name == name for other in given if other is not link for x in mentions(other.term))
