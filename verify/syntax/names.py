"""What each name stands for, judged over all the texts of a statement: a number, a family, a function or a set."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from verify.syntax import brackets, notation, usage
from verify.syntax.items import (
    Item,
    Row,
    Source,
    ambiguous,
    at,
    error_at,
    find,
    has,
    lone,
    names_in,
    outside_labels,
    rows_in,
    spelling,
)
from verify.syntax.lost_scripts import check_lost_scripts
from verify.syntax.tree import parse
from verify.syntax.usage import places, plain_name
from verify.syntax.vocabulary import Vocabulary
from verify.syntax.words import (
    check_look_alikes,
    check_near_twins,
    check_spelling,
    defined_heads,
    is_word,
    resolve_words,
)


def standing_names(texts: Iterable[str]) -> frozenset[str]:
    """The names that occur other than before a bracket, where they might be functions."""
    rows = [parse(Source(text)) for text in texts]
    resolve_words(rows, (), (), set(), ())
    return frozenset(plain_name(x) for row, index, x in places(rows) if not at(row, index + 1).opens("("))


def survey(texts: Sequence[Row], vocabulary: Vocabulary, declared: Collection[str] = ()) -> None:
    """Adds what the texts show to the vocabulary. The first is the claim. Indices in brackets become subscripts."""
    check_look_alikes(texts)
    check_lost_scripts(texts)
    known = {*vocabulary.names, *declared}
    if not vocabulary.scalar:
        vocabulary.indices |= usage.bound_names(texts)
    pairs = vocabulary.indices | ({"i", "j"} if usage.declared_vectors(texts) or _has_numbered_entry(texts) else set())
    resolve_words(texts, known, declared, pairs, vocabulary.random)
    _take_plus_labels(texts)
    vocabulary.defined |= {item.value for item in defined_heads(texts[1:])}
    own = {name for name in vocabulary.defined if name != "E" and not is_word(name) and "_" not in name}
    usage.promote_operators(texts, {*own, *declared}, vocabulary.random)
    unmarked = {item.value for item in names_in(*texts) if "+" not in item.marks} | known
    vocabulary.labelled_plus |= {x.value for x in names_in(*texts) if x.value not in unmarked}
    described, functions = usage.described_names(texts)
    vocabulary.sets |= usage.set_names(texts)
    vectors = usage.declared_vectors(texts)
    vocabulary.vectors |= {item.value for item in vectors}
    if not vocabulary.scalar:
        brackets.raised_indices(texts, vocabulary)
    brackets.note_brackets(texts, vocabulary, {id(item) for item in described})
    vocabulary.standing |= {(name.split("_")[0], True) for name in known if "_" in name}
    vocabulary.standing |= {(x, False) for x in known if (x, False) not in vocabulary.called or vocabulary.scalar}
    if not vocabulary.scalar:
        stand = {name for name, _ in vocabulary.standing}
        vocabulary.functions |= {x.value for x in functions if x.value not in {*stand, *vocabulary.sets}}
        brackets.bracketed_indices(texts, vocabulary)
        _find_families(texts, vocabulary, vectors)
        _rename_constants(texts, vocabulary)
        _find_bold(texts, vocabulary)
    _check_spellings(texts, vocabulary, {*declared, *vocabulary.defined, *vocabulary.functions})


def _has_numbered_entry(texts: Sequence[Row]) -> bool:
    """Beside a_{12}, the ij of a_{ij} is no label."""
    scripts = [(x.value, spelling(x.lower[0])) for x in names_in(*texts) if x.lower]
    return any((name, "ij") in scripts for name, script in scripts if script[:1].isdigit())


def _take_plus_labels(texts: Sequence[Row]) -> None:
    """The raised + of a name that is defined with it, as the next iterate x^+ is, is a label."""
    defined = {x.value for x in defined_heads(texts[1:]) if "+" in x.marks}
    for item in names_in(*texts):
        if item.value in defined and "+" in item.marks:
            item.value += "_plus"
            item.marks.remove("+")


def _find_families(texts: Sequence[Row], vocabulary: Vocabulary, vectors: Sequence[Item]) -> None:
    """A subscript is an index if something runs over it, or if it varies as in x_t and x_{t+1}. Else it is a label."""
    uses: dict[str, list[Item]] = defaultdict(list)
    for row, index, item in places(texts):
        if item.lower and not (at(row, index - 1).value == "in" and item.value in usage.SPACES):
            uses[item.value].append(item)
    bare = {item.value for item in vectors if not item.lower} - {item.value for item in vectors if item.lower}
    for row in (row for row in rows_in(*texts) if has(row, "DOTS")):
        later = {x.value for x in names_in(row[find(row, "DOTS") :]) if any(names_in(*x.lower))}
        vocabulary.families |= {x.value for x in names_in(row) if x.lower and lone(x.lower[0], "NUMBER")} & later
    vocabulary.families |= bare | {name for name, found in uses.items() if _varies(found, texts)}
    letters = {name: {x.value for item in found for x in names_in(*item.lower)} for name, found in uses.items()}
    indices = set(vocabulary.indices)
    while True:
        running = {x for name in vocabulary.families for x in letters.get(name, ()) if x in notation.INDEX_LETTERS}
        indices |= running
        more = {name for name in letters if letters[name] & indices} - vocabulary.families
        if not more:
            break
        vocabulary.families |= more
    vocabulary.indices |= indices
    for name, found in uses.items():
        if name not in vocabulary.families:
            _check_labels(found, texts)


def _varies(found: Sequence[Item], texts: Sequence[Row]) -> bool:
    scripts = [script for item in found for script in item.lower]
    if any(x.lower for x in names_in(*scripts)):
        return True
    if len({plain_name(item) for item in found}) < 2:
        return False
    if any(has(script, "SIGN", "TIMES", "FRAC", "GROUP") or _is_multiple(script) for script in scripts):
        return True
    claimed = {x.value for x in names_in(texts[0])}
    heads = defined_heads(texts[1:])
    for item in _general(found, texts) if _unmatched(found, texts) else ():
        letter, *others = _index_letters(item)
        text = next(row for row in texts if row[0].source is item.source)
        formula = item in heads and sum(x.value == letter for x in names_in(text)) > 1
        if not others and (formula or letter not in claimed):
            return True
    return False


def _is_multiple(script: Row) -> bool:
    return len(script) == 2 and (script[0].kind, script[1].kind) == ("NUMBER", "NAME")


def _general(found: Sequence[Item], texts: Sequence[Row]) -> list[Item]:
    """The uses in conditions that may speak of every index."""
    given = [item for item in found if item.source is not texts[0][0].source]
    return [item for item in given if _index_letters(item)]


def _index_letters(item: Item) -> list[str]:
    """The i and j of a_{i,j}. Nothing, if its subscript has anything else."""
    letters = spelling(item.lower[0]).split(",")
    return letters if {*letters} <= notation.INDEX_LETTERS else []


def _unmatched(found: Sequence[Item], texts: Sequence[Row]) -> list[Item]:
    """The uses in the claim of which no condition speaks."""
    given = {plain_name(item) for item in found if item.source is not texts[0][0].source}
    return [item for item in found if plain_name(item) not in given]


def _check_labels(found: Sequence[Item], texts: Sequence[Row]) -> None:
    spelt: dict[str, str] = {}
    for item in found:
        if (other := spelt.setdefault(re.sub("[{,}]", "", name := plain_name(item)), name)) != name:
            raise error_at(item, f"{other} and {name} would be two variables: use one spelling")
    if (unmatched := _unmatched(found, texts)) and (general := _general(found, texts)):
        name, letters = plain_name(general[0]), ", ".join(_index_letters(general[0]))
        advice = f"if it holds of every index, add 'for all {letters}'; if not, give {plain_name(unmatched[0])} a name"
        raise error_at(general[0], f"this is about {name}, and the claim also has {plain_name(unmatched[0])}: {advice}")


def _rename_constants(texts: Sequence[Row], vocabulary: Vocabulary) -> None:
    """A family or a vector called e or pi needs another name."""
    for item in names_in(*texts):
        if item.value in {"e", "pi"} & vocabulary.families and (item.lower or item.value in vocabulary.vectors):
            item.value += "_var"
            vocabulary.families.add(item.value)


def _find_bold(texts: Sequence[Row], vocabulary: Vocabulary) -> None:
    """A bold letter is a vector, and the plain one can only be its coordinates."""
    bold = {(x.value, _count(x)): x for x in names_in(*texts) if x.style == "bold"}
    for item in names_in(*texts):
        twin = bold.get((item.value, _count(item)))
        if twin and item.style != "bold" and (twin.source is item.source or item.value not in vocabulary.vectors):
            raise error_at(item, f"{twin.typed} and {item.typed} would be one variable: use one of them, or rename one")
    vocabulary.bold |= {x.value if x.value in vocabulary.families else plain_name(x) for x in bold.values()}


def _count(item: Item) -> int:
    return sum(1 + sum(x.kind == "COMMA" for x in script) for script in item.lower)


def _check_spellings(texts: Sequence[Row], vocabulary: Vocabulary, declared: Collection[str]) -> None:
    named = [(x, x.value if x.value in vocabulary.families else plain_name(x)) for x in names_in(*texts)]
    vocabulary.names |= {name for _, name in named}
    in_labels = {x.value for item, name in named if name != item.value for x in names_in(*item.lower)}
    elsewhere = {x.value for row in texts for _, _, x in outside_labels(row)}
    names = vocabulary.names - (in_labels - elsewhere)
    for name, item in {name: item for item, name in reversed(named)}.items():
        check_spelling(item, name, names, declared)
        family, _, label = name.partition("_")
        if family in vocabulary.families and len(label) == 2 and {*label} <= names:
            raise ambiguous(item, item, f"{family}_{{{label[0]}*{label[1]}}}", f"{family}_{{{label[0]},{label[1]}}}")
        stem, digits = name.rstrip("0123456789"), name[len(name.rstrip("0123456789")) :]
        if digits and stem in vocabulary.families:
            raise ambiguous(item, item, f"{stem}_{digits}", f"{stem}^{digits}")
    check_near_twins(texts, vocabulary.indices)
