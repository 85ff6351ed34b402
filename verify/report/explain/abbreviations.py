"""Names for the long terms that a proof repeats."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, lru_cache

from verify.maths.operators import is_proposition
from verify.maths.terms import Binder, Entry, Expression, Symbol, Variable
from verify.maths.walking import children, head_of, map_children, parts, substitute, variables_of
from verify.report.explain.outline import Outline, Phrase, Step

_LETTERS = "ABCDFGHJKMNQRSUVWYZ"
_LEAST_SIZE = 11
_LEAST_USES = 3
_LEAST_SAVING = 30
_MOST = 8
_HOLE = Variable("#")


def abbreviate(outline: Outline, symbols: Mapping[str, Symbol], taken: Collection[str]) -> None:
    """The goals and hypotheses stay as the author wrote them. A term with one index of the proof's becomes a family."""
    formulas: list[Expression] = []
    _change(outline, lambda formula: formulas.append(formula) or formula)  # type: ignore[func-returns-value]
    fixed = {*symbols, *variables_of(*outline.goals, *(each.claim for each in outline.hypotheses))}
    fixed.update(head_of(head)[0] for head, _ in outline.definitions)
    everything = list(parts(*formulas))
    indices = {x.index for x in everything if isinstance(x, Binder)}
    used = {name.split("_")[0] for name in (*taken, *indices, *variables_of(*formulas))}
    fixed -= indices

    @cache
    def pattern(term: Expression) -> tuple[Expression, str] | None:
        free = [name for name in variables_of(term) if name not in fixed]
        if _size(term) < _LEAST_SIZE or is_proposition(term) or len(free) > 1 or getattr(term, "operator", "") == "neg":
            return None
        return (_canonical(substitute(term, {free[0]: _HOLE})), free[0]) if free else (_canonical(term), "")

    names: dict[Expression, str] = {}
    examples: dict[Expression, Expression] = {}

    def long_terms(term: Expression) -> Iterator[Expression]:
        if _size(term) >= _LEAST_SIZE:
            if found := pattern(term):
                examples.setdefault(found[0], term)
                yield found[0]
            for child in children(term):
                yield from long_terms(child)

    uses = Counter(found for formula in dict.fromkeys(formulas) for found in long_terms(formula))
    for letter in [x for x in _LETTERS if x not in used][:_MOST]:
        savings = {x: (n - 1) * (_size(x) - 2) for x, n in uses.items() if n >= _LEAST_USES}
        best = max(savings, key=savings.__getitem__, default=None)
        if best is None or savings[best] < _LEAST_SAVING:
            break
        names[best], times = letter, uses.pop(best)
        for inner in list(long_terms(examples[best]))[1:]:
            if inner in uses:
                uses[inner] -= times - 1
        # What holds it is shorter now, and no longer worth a name unless it is long besides.
        for outer in [x for x in uses if uses[x] >= _LEAST_USES and _size(best) < _size(x) < _size(best) + _LEAST_SIZE]:
            if best in long_terms(examples[outer]):
                del uses[outer]

    @cache
    def named(term: Expression) -> Expression:
        if _size(term) < _LEAST_SIZE:
            return term
        if (found := pattern(term)) and found[0] in names:
            return Entry(names[found[0]], (Variable(found[1]),)) if found[1] else Variable(names[found[0]])
        return map_children(named, term)

    order = sorted(names, key=_size)
    names.update(zip(order, sorted(names.values()), strict=True))
    outline.abbreviations = [(named(examples[x]), map_children(named, examples[x])) for x in order]
    _change(outline, named)


def _change(outline: Outline, change: Callable[[Expression], Expression]) -> None:
    def phrase(reason: Phrase) -> Phrase:
        return tuple(part if isinstance(part, str | Step) else change(part) for part in reason)

    outline.conclusion = phrase(outline.conclusion)
    for step in outline.walk():
        step.claim, step.reason, step.given = change(step.claim), phrase(step.reason), tuple(map(change, step.given))


@lru_cache(maxsize=2_000)
def _size(term: Expression) -> int:
    return (4 if isinstance(term, Binder) else 1) + sum(map(_size, children(term)))


@lru_cache(maxsize=2_000)
def _canonical(term: Expression) -> Expression:
    """The same for terms that differ only in the names of their bound indices."""
    term = map_children(_canonical, term)
    if not isinstance(term, Binder):
        return term
    index = f"#{_size(term)}"
    body, *where = (substitute(each, {term.index: Variable(index)}) for each in (term.body, *term.where))
    return Binder(term.operator, index, term.ends, body, tuple(where))
