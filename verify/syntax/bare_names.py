"""A letter that occurs both with and without an index."""

from collections.abc import Mapping
from dataclasses import replace

from verify.claims.errors import BadInput
from verify.maths.terms import Entry, Expression, Variable
from verify.maths.walking import children, fresh_name, head_of, map_children, parts, variables_of
from verify.syntax.links import Link
from verify.syntax.reader import Reader
from verify.syntax.shapes import Shapes


def renamed(term: Expression, names: Mapping[str, str]) -> Expression:
    if isinstance(term, Variable):
        return Variable(names.get(term.name, term.name))
    return map_children(lambda child: renamed(child, names), term) if names else term


def bare_names_apart(reader: Reader, claim: list[Link], given: list[Link]) -> tuple[list[Link], list[Link]]:
    """A name with and without an index is a vector and its coordinates, or two things, as in `Delta_i >= Delta`."""
    terms = [link.term for link in (*claim, *given)]
    both = {x.name for x in parts(*terms) if isinstance(x, Entry)} & {*variables_of(*terms)}
    if not both:
        return claim, given
    apart = {name: f"{name}#" for name in both}
    shapes = Shapes([renamed(term, apart) for term in terms], set(), reader.vocabulary.random)
    for name in sorted(both):
        bare, indexed = shapes.known.get((apart[name], 0), ()), shapes.known.get((name, 1), ())
        if (bare or name in reader.vocabulary.bold) and not indexed:
            continue
        together = any(
            name in variables_of(x) and any(head_of(y)[0] == name and children(y) for y in parts(x)) for x in terms
        )
        defined = any(x.defines and Variable(name) in (head := children(x.term)[0], *head_of(head)[2]) for x in given)
        if not (together or defined or indexed):
            raise BadInput(
                f"{name} is used both with and without an index: write the index everywhere, declare a vector as "
                f"in '{name} in R^d', or rename one"
            )
        reader.notes.renamed[name] = new = fresh_name(f"{name}_fixed", reader.vocabulary.names)
        reader.vocabulary.bold |= {new} if name in reader.vocabulary.bold else set()
        reader.notes.use(f"{name} without an index is a quantity of its own, and is called {new}.")
    names = reader.notes.renamed
    claim, given = ([replace(x, term=renamed(x.term, names)) for x in links] for links in (claim, given))
    return claim, given
