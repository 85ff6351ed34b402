"""What a bracket or a raised letter after a name is: an index, an argument or a factor."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import compress

from verify.syntax import notation, usage
from verify.syntax.items import Item, Row, ambiguous, at, error_at, is_sum, lone, names_in, rows_in, spelling
from verify.syntax.usage import Head, head_key, is_index_like, looks_called, places
from verify.syntax.vocabulary import Vocabulary
from verify.syntax.words import defined_heads


def _index_names(vocabulary: Vocabulary) -> set[str]:
    return {*vocabulary.indices, *vocabulary.integers, *notation.INDEX_LETTERS, "T"}


def raised_indices(texts: Sequence[Row], vocabulary: Vocabulary) -> None:
    """x^{(t)} is x_t, though beta^{(t-1)} is a power if beta is a number."""
    raised = []
    for item in names_in(*texts):
        bracket = lone(item.braced, "GROUP")
        if bracket and bracket.opens("(") and bracket.bare and item.value != "e":
            raised.append((item, bracket.rows[0]))
    letters = _index_names(vocabulary)
    indexed = {item.value for item, inside in raised if is_index_like(inside, letters) and lone(inside)}
    numbers = {item.value for item in names_in(*texts) if item.upper is None}
    _check_iterates(texts, vocabulary)
    for item, inside in raised:
        if item.value in {*indexed, *vocabulary.families} and is_index_like(inside, letters):
            item.lower, item.upper = [inside, *item.lower], None
            vocabulary.families.add(item.value)
        elif len(inside) == 1 or (item.value not in numbers and is_index_like(inside, letters)):
            raise ambiguous(item, item, *(f"{item.value}{sign}{{{spelling(inside)}}}" for sign in "_^"))


def _check_iterates(texts: Sequence[Row], vocabulary: Vocabulary) -> None:
    """If even the conditions have w^t and never w alone, the t may well be an index."""
    counts = _index_names(vocabulary)
    numbers = {"e", "pi", *(item.value for item in names_in(*texts) if not is_index_like(item.superscript, counts))}
    for item in names_in(*texts[1:]):
        letters = [x.value for x in names_in(item.upper or []) if x.value in vocabulary.indices]
        if letters and item.value not in {*numbers, *vocabulary.indices, *vocabulary.integers}:
            advice = f"; for a power, give {item.value} a condition of its own"
            raise ambiguous(item, item, f"{item.value}^{{({letters[0]})}} for an index", advice=advice)


def note_brackets(texts: Sequence[Row], vocabulary: Vocabulary, described: Collection[int]) -> None:
    scripts = {id(row) for item in names_in(*texts) for row in (item.upper, *item.lower)}
    functions = {item.value for item in names_in(*texts) if id(item) in described} | vocabulary.functions
    for row, index, item in places(texts):
        after = at(row, index + 1)
        if item.upper is None and _may_apply(after):
            vocabulary.called |= {head_key(item)} if looks_called(after) else set()
        elif (
            id(item) not in described
            and not (id(row) in scripts and item.value in functions)
            and not (item.upper and after.opens("(") and looks_called(after))
        ):
            vocabulary.standing.add(head_key(item))


def _may_apply(after: Item) -> bool:
    return after.opens("(") or (after.opens("[") and not after.space)


def bracketed_indices(texts: Sequence[Row], vocabulary: Vocabulary) -> None:
    """a[t] is a_t, and so is a(t) unless a is a function. Whatever else is called is a function."""
    letters, uses = _index_names(vocabulary), defaultdict[Head, list[tuple[Item, Item]]](list)
    for row, index, item in list(places(texts)):
        after = at(row, index + 1)
        if after.opens("[") and not after.space and not item.source.latex and item.upper is None:
            _take_index(item, after, vocabulary)
    _drop_taken(texts)
    for row, index, item in places(texts):
        if _may_apply(at(row, index + 1)) and item.value not in ("e", "pi", *usage.SPACES[1:]):
            in_space = item.value == "Delta" and at(row, index - 1).value == "in"
            uses[head_key(item)] += [] if in_space or item.upper else [(item, row[index + 1])]
    heads = defined_heads(texts[1:])
    for key, found in uses.items():
        name, insides = key[0], [bracket.rows[0] for _, bracket in found]
        indexed = [is_index_like(inside, letters) for inside in insides]
        if any(map(any, map(names_in, compress(insides, indexed)))) or name in vocabulary.vectors:
            indexed = [known or _is_chosen(inside) for known, inside in zip(indexed, insides, strict=True)]
        if name in vocabulary.vectors and name not in vocabulary.functions:
            for (item, bracket), index_like in zip(found, indexed, strict=True):
                if index_like and (looks_called(bracket) or key not in vocabulary.standing):
                    _take_index(item, bracket, vocabulary)
            vocabulary.called.discard(key)
        elif key in vocabulary.standing or name in vocabulary.functions:
            continue
        elif key in vocabulary.called or name in vocabulary.families:
            in_conditions = any(item.source is not texts[0][0].source for item, _ in found)
            bound = any(x.value in vocabulary.indices for x in names_in(*insides))
            plain = any(names_in(*insides)) and (bound or in_conditions)
            if all(indexed) and (name in vocabulary.families or (plain and name not in ("Gamma", "zeta"))):
                for item, bracket in found:
                    _take_index(item, bracket, vocabulary)
            elif in_conditions and not name.endswith("_prime"):
                vocabulary.functions.add(name)
        elif any(item in heads for item, _ in found) and not any(map(is_sum, insides[-1:])):
            vocabulary.functions.add(name)
    _drop_taken(texts)


def _is_chosen(row: Row) -> bool:
    """An arm that is played, as in p(I_t)."""
    return bool((name := lone(row)) and name.value in ("A", "I", "J", "i", "j") and name.lower and name.upper is None)


def _drop_taken(texts: Sequence[Row]) -> None:
    for row in rows_in(*texts):
        row[:] = [item for item in row if item.kind]


def _take_index(item: Item, bracket: Item, vocabulary: Vocabulary) -> None:
    if not bracket.rows[0]:
        raise error_at(bracket, "syntax error: an index is missing")
    bracket.kind = ""
    item.lower += [bracket.rows[0], *bracket.lower]
    item.upper, item.marks, item.end = bracket.upper, [*item.marks, *bracket.marks], bracket.end
    vocabulary.families.add(item.value)
