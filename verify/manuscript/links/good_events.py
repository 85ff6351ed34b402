"""What holds "on the event G", by the definition of G."""

import re
from collections.abc import Iterator
from contextlib import suppress

from verify.claims.errors import BadInput
from verify.manuscript.links import qualifiers
from verify.manuscript.links.events import complement, named_event
from verify.manuscript.links.matching import match
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.reading import read_side
from verify.manuscript.links.terms import range_of, text_of, with_values
from verify.manuscript.links.usage import Usage
from verify.maths.terms import Apply, Binder, Expression, Number, Relation, Variable
from verify.maths.walking import children, conjuncts, variables_of

_ON = re.compile(r"(?:^|, |\b(?:hence|thus|so|then|that) )(?:on|under) (?:the (?:good )?event )?\$([^$]+)\$,", re.I)


def events_in(words: str, usage: Usage) -> Iterator[Expression]:
    """Those that they say have happened."""
    last = re.split(r"\b(?:otherwise|else|while|whereas|but|off|outside|complement|general|always|cases?)\b", words)[-1]
    for latex in (x for found in _ON.findall(last)[-1:] if r"\cup" not in found for x in found.split(r"\cap")):
        with suppress(BadInput):
            yield from filter(None, [named_event(read_side(latex, usage))])


def held_on(event: Expression, definition: Fact) -> Iterator[Fact]:
    match definition.term:
        case Relation(name, "==", Apply("ind", (meaning,))) if not definition.provided:
            values = match(name, event, [x for x in definition.generic if x in variables_of(name)])
            yield from () if values is None else _at_each(with_values(meaning, values), ())


def _at_each(happening: Expression, around: tuple[Binder, ...]) -> Iterator[Fact]:
    """That no member fails a test is a fact about each."""
    for each in conjuncts(happening):
        match each:
            case Relation(Binder("sum" | "max") as failing, "<=", Number(0)):
                inner: Expression = failing
                within = around
                while isinstance(inner, Binder) and inner.operator in ("sum", "max"):
                    within, inner = (*within, inner), inner.body
                if isinstance(inner, Apply) and inner.operator == "ind":
                    yield from _at_each(complement(inner.arguments[0]), within)
            case Relation():
                ranges = [z for x in around for y in range_of(x, Variable(x.index)) for z in conjuncts(y)]
                # An end that is not written limits nothing.
                ranges = [x for x in ranges if not text_of(children(x)[1]).startswith("the ")]
                yield qualifiers.limited(Fact(each), [x.index for x in around], ranges)
