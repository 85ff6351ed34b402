"""Standard facts that a step names, or needs by its form. What they suppose is listed unless it is stated."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from msgspec.structs import replace as replace_fields

from verify.manuscript.links.claims import Said
from verify.manuscript.links.counting import Law, laws_of_counts
from verify.manuscript.links.diagonals import diagonal_forms
from verify.manuscript.links.facts import OTHER_POINT, POINT
from verify.manuscript.links.matching import match
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.properties import SHAPES, described
from verify.manuscript.links.randomness import at_fixed_values
from verify.manuscript.links.remainders import total
from verify.manuscript.links.terms import (
    Context,
    factors_of,
    index_letters,
    is_measured,
    is_parameter,
    is_past,
    is_unknown,
    is_variance,
    name_of,
    occurrences,
    quantities,
    shown,
    text_of,
    with_values,
)
from verify.manuscript.links.usage import Usage
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children, map_children, variables_of
from verify.support.terms import signed_addends, throughout
from verify.syntax.arithmetic import apply, difference, operands, product, whole

Putting = Callable[[Expression], Expression]
Weights = list[tuple[Expression, Context]]
_RELATION = re.compile(r"[=<>]|\\(?:sim|[lg]e|in|ne|not)")
_VARIABLES = re.compile(
    r"(?:(?:\\math[a-z]+\{?[FH]\}?|[FHS-Zu-z]|\\[xz]i|(?:\\math[a-z]+\{?G\}?|[AIasi]|\\theta)(?=_))"
    r"(?:[_^](?:\{[^{}]*\}|#?\w))*,?(?:\\[lc]?dots,)?)+"
)
"""A σ-field or random variables, by their usual letters. Any other tag may be an event or a law."""
_CONDITIONING = re.compile(r"tower|condition|total expectation|iterated", re.IGNORECASE)


def appealed_to(goal: Relation, words: str, setting: str, chosen: Sequence[Said], usage: Usage) -> list[Said]:
    """`words` are the link and what stands by it, and `setting` in its theorem and proof."""
    shapes = list(_shapes_by_name(goal, words, chosen, usage))
    found = [*shapes, *_jensen(goal, [*chosen, *shapes]), *_tower(goal, words, chosen)]
    found += [_pinsker()] if "Pinsker" in words else ()
    found += _fatou(goal) if "Fatou" in words else ()
    found += _independence(goal, words, setting) if re.search(r"independen|i\.?i\.?d", f"{words} {setting}") else ()
    found += (_derived(x, law) for x in chosen if x.fact.kind == "definition" for law in laws_of_counts(x.fact, goal))
    found += (_law(x.term, x.around, *x.unmet) for x in diagonal_forms(goal, [x.fact.term for x in chosen]))
    return [*found, *_known_taken_out(goal), *_variances(goal)]


def _derived(source: Said, law: Law) -> Said:
    fact = _law(law.term, law.around, *source.fact.unmet, *law.unmet).fact
    generic = tuple(x for x in fact.generic if not source.fact.fixes(x))
    return replace(source, fact=replace_fields(fact, generic=generic, borrowed=source.fact.borrowed))


def _law(term: Relation, around: Context = (), *unmet: str) -> Said:
    generic = {*index_letters(term), *(x.index for x in around)} & {*variables_of(term)}
    return Said(Fact(term, tuple(sorted(generic)), unmet=unmet, near=True), ())


def _calls(goal: Expression) -> Iterator[tuple[Expression, Expression, Context]]:
    """Each named function of one argument, with that argument."""
    for part, around in occurrences(goal):
        if len(call := operands(part, "call")) == 2 and not text_of(part):
            yield call[0], call[1], around


def _shapes_by_name(goal: Relation, words: str, chosen: Sequence[Said], usage: Usage) -> Iterator[Said]:
    """A bare "by convexity" is about the link's one function, unless the document gives that a shape."""
    functions = {x for x, _, _ in _calls(goal) if isinstance(x, Variable | Entry)}
    stated = {name_of(children(x.fact.term)[0]) for x in chosen if x.fact.kind == "definition" or _shape_in(x.fact)}
    shape = "concave" if "concav" in words else "convex" if re.search("convex|Jensen", words) else ""
    for function in functions if shape and len(functions) == 1 and not stated & {*map(name_of, functions)} else ():
        for fact in described(function, shape, None, usage):
            yield Said(replace_fields(fact, unmet=(f"“{shown(function)} is {shape}”",)), ())


def _shape_in(fact: Fact) -> str:
    return next((x for x in ("convex", "concave") if operands(fact.term, "in")[1:] == (SHAPES[x],)), "")


def _jensen(goal: Relation, chosen: Sequence[Said]) -> Iterator[Said]:
    for function, point, around in _calls(goal):
        shapes = (x for x in chosen if _shape_in(x.fact) and name_of(children(x.fact.term)[0]) == name_of(function))
        said = next((x for x in shapes if match(children(x.fact.term)[0], function, x.fact.generic) is not None), None)
        naming = [x for x in chosen if x.fact.kind == "definition" and children(x.fact.term)[0] == point][:1]
        mean = children(naming[0].fact.term)[1] if naming else point
        weights: Weights = []
        mass = _weighed(mean, lambda _: ONE, weights) if said else None
        if said and mass is not None and not any(x.fact.borrowed or x.theorem for x in naming):
            average = _weighed(mean, partial(apply, "call", function), [])
            bound = Relation(
                apply("call", function, point), "<=" if _shape_in(said.fact) == "convex" else ">=", average or ONE
            )
            asked = [throughout(Relation(x, ">=", ZERO), inner) for x, inner in weights if variables_of(x) or x != ONE]
            asked += [Relation(mass, "==", ONE)] * bool(weights)
            fact = replace_fields(
                _law(bound, around).fact, provided=tuple(asked), unmet=said.fact.unmet, borrowed=said.fact.borrowed
            )
            if not {x.index for x, _ in occurrences(mean) if isinstance(x, Binder)} & {*variables_of(function)}:
                yield replace(
                    said, fact=fact, premises=(*said.premises, *(x for each in naming for x in each.premises))
                )


def _weighed(mean: Expression, value: Putting, weights: Weights) -> Expression | None:
    """A weighted mean of points, with a value in the place of each point. Its weights are put into `weights`."""

    def walk(term: Expression, scale: Sequence[Expression], around: Context) -> Expression | None:
        match term:
            case Apply("add", addends):
                inner = [x for each in addends if (x := walk(each, scale, around)) is not None]
                return apply("add", *inner) if len(inner) == len(addends) else None
            case Apply("mul", (*factors, last)) if (rest := walk(last, [*scale, *factors], around)) is not None:
                return apply("mul", *factors, rest)
            case Apply("div", (top, bottom)):
                rest = walk(top, [*scale, apply("div", ONE, bottom)], around)
                return None if rest is None else apply("div", rest, bottom)
            case Binder("sum", index, (_, _) as ends, body, where):
                rest = walk(body, scale, (*around, term))
                return None if rest is None else Binder("sum", index, ends, rest, where)
            case _ if is_unknown(term) and scale:
                weights.append((product(scale), around))
                return value(term)
        return None

    if drawn := operands(mean, "E"):
        return apply("E", value(drawn[0]), *drawn[1:])
    return walk(mean, [], ())


def _pinsker() -> Said:
    gap = apply("pow", apply("sub", POINT, OTHER_POINT), whole(2))
    bound = Relation(apply("call", Variable("kl"), POINT, OTHER_POINT), ">=", apply("mul", whole(2), gap))
    return Said(Fact(bound, (POINT.name, OTHER_POINT.name), near=True), ())


def _variances(goal: Relation) -> Iterator[Said]:
    """Their definitions, where the link has an expectation or a second variance."""
    found = [(x, around) for x, around in occurrences(goal) if is_variance(x)]
    for variance, around in found if len(found) > 1 or any(is_measured(x) for x, _ in occurrences(goal)) else ():
        variable = children(variance)[1]
        second_moment, mean = apply("E", apply("pow", variable, whole(2))), apply("E", variable)
        yield _law(Relation(variance, "==", apply("sub", second_moment, apply("pow", mean, whole(2)))), around)


def _fatou(goal: Relation) -> Iterator[Said]:
    for part, around in occurrences(goal):
        match part:
            case Apply("E", (Binder("liminf", index, (), body, where),)):
                bound = Relation(part, "<=", Binder("liminf", index, (), apply("E", body), where))
                yield _law(bound, around, f"“{shown(body)} is not negative”")


def _independence(goal: Relation, words: str, setting: str) -> Iterator[Said]:
    """A product of expectations is the expectation of the product."""
    for part, around in occurrences(goal):
        means = [x for x in factors_of(part) if operands(x, "E")]
        if isinstance(part, Binder) and part.operator == "prod" and (mean := operands(part.body, "E")):
            drawn = [x for x in _random(mean[0]) if not isinstance(x, Binder)]
            if (
                0 < len(drawn) == len({*map(name_of, drawn)})
                and all(part.index in variables_of(x) for x in drawn)
                and part.index not in variables_of(*mean[1:])
            ):
                joint = apply("E", Binder("prod", part.index, part.ends, mean[0], part.where), *mean[1:])
                unmet = f"“the {', '.join(map(shown, drawn))} are independent over {part.index}”"
                yield _law(Relation(part, "==", joint), around, unmet)
        elif len(mean := operands(part, "E")) == 2 and is_unknown(mean[0]) and _conditions_on(mean[1], words):
            unmet = f"“{shown(mean[0])} is independent of {shown(mean[1])}”"
            yield _law(Relation(part, "==", apply("E", mean[0])), around, unmet)
            for first in _first_draws(mean[0], goal) if re.search(r"i\.?i\.?d|identical", words + setting) else ():
                yield _law(
                    Relation(part, "==", apply("E", first)),
                    around,
                    unmet,
                    f"“{shown(mean[0])} has the law of {shown(first)}”",
                )
        elif len(means) > 1 and len({children(x)[1:] for x in means}) == 1:
            bodies = [children(x)[0] for x in means]
            names = [sorted({name_of(x) for x in _random(body)} - {""}) for body in bodies]
            if all(names) and not any({*one} & {*other} for one, other in combinations(names, 2)):
                joint = apply("E", product(bodies), *children(means[0])[1:])
                unmet = f"“{' and '.join(', '.join(x) for x in names)} are independent”"
                yield _law(Relation(product(means), "==", joint), around, unmet)


def _first_draws(draw: Expression, goal: Relation) -> Iterator[Expression]:
    """The X_1 of an X_t, if the link has its mean."""
    firsts = (with_values(draw, {x: ONE}) for x in sorted(index_letters(draw)))
    return (x for x in firsts if any(part == apply("E", x) for part, _ in occurrences(goal)))


def _random(term: Expression) -> list[Expression]:
    """Its quantities that may be random. Those of a sum's terms stand for the sum."""
    found = (y for x in quantities(term) for y in (_random(x.body) if isinstance(x, Binder) else [x]))
    return list(dict.fromkeys(x for x in found if not (isinstance(x, Variable) and is_parameter(x))))


def _tower(goal: Relation, words: str, chosen: Sequence[Said]) -> Iterator[Said]:
    """In an expectation, a factor may be replaced by its mean given what determines the other factors."""
    means = [
        x
        for x in chosen
        if getattr(x.fact.term, "sign", "") == "==" and len(operands(children(x.fact.term)[0], "E")) == 2
    ]
    for part, around in occurrences(goal):
        if not (is_measured(part) and len(operands(part, "E")) == 1):
            continue
        for factor, others, put in _linear(children(part)[0]):
            if (
                len(inner := operands(factor, "E")) == 2
                and _conditions_on(inner[1], words)
                and (others or not is_past(inner[1]))
            ):
                yield _law(Relation(part, "==", apply("E", put(inner[0]))), around, *_determined(others, inner[1]))
            for said in means:
                (mean, value), fact = children(said.fact.term), said.fact
                values = match(children(mean)[0], factor, fact.generic)
                if values is not None and not fact.provided and _conditions_on(children(mean)[1], "condition"):
                    law = _law(Relation(part, "==", apply("E", put(with_values(value, values)))), around).fact
                    fact = at_fixed_values(
                        fact, values, bound=[x.index for x, _ in occurrences(goal) if isinstance(x, Binder)]
                    )
                    unmet = (*fact.unmet, *_determined(others, with_values(children(mean)[1], values)))
                    if not any(fact.fixes(x.index) for x, _ in occurrences(goal) if isinstance(x, Binder)):
                        yield replace(said, fact=replace_fields(law, unmet=unmet, borrowed=fact.borrowed))


def _known_taken_out(goal: Relation) -> Iterator[Said]:
    """Given the past, a term of an earlier round is its own mean."""
    for part, around in occurrences(goal):
        match part:
            case Apply("E", (body, tag)) if is_past(tag) and len(addends := signed_addends(body)) > 1:
                if known := [x for _, x in addends if all(_is_up_to(y, children(tag)[1]) for y in _random(x))]:
                    means = [(sign, x if x in known else apply("E", x, tag)) for sign, x in addends]
                    unmet = _determined([y for x in known for y in _random(x)], tag)
                    yield _law(Relation(part, "==", total(means)), around, *unmet)


def _is_up_to(quantity: Expression, time: Expression) -> bool:
    gaps = [difference(x, time) for x in children(quantity)] if isinstance(quantity, Entry) else []
    return any(x is not None for x in gaps) and all(x is None or x <= 0 for x in gaps)


def _conditions_on(tag: Expression, words: str) -> bool:
    """Is it written after a bar, or do the words speak of conditioning?"""
    first = re.escape(re.split(r"[#_^]", text_of(tag))[0])
    is_given = first and re.search(rf"(?:[^\\]\||\\mid|\\vert)(?:\s|\\[,;])*{first}", words)
    return is_past(tag) or bool((is_given or _CONDITIONING.search(words)) and not _RELATION.search(text_of(tag)))


def _determined(others: Sequence[Expression], tag: Expression) -> list[str]:
    """What the tower rule needs."""
    found = [f"“{shown(x)} is determined by {shown(tag)}”" for x in dict.fromkeys(others)]
    is_plain = is_past(tag) or _VARIABLES.fullmatch(text_of(tag))
    return found if is_plain else [*found, f"“{shown(tag)} is a σ-field or a variable, and no event or law”"]


def _linear(
    term: Expression, others: Sequence[Expression] = (), put: Putting = lambda x: x
) -> Iterator[tuple[Expression, Sequence[Expression], Putting]]:
    """Each quantity in which it is linear, with the random ones that multiply it, and a way to replace it."""
    operator = getattr(term, "operator", "")
    is_sum = isinstance(term, Binder) and operator == "sum" and not term.where and not any(map(_random, term.ends))
    if operator not in ("mul", "dot", "div", "add", "sub", "neg") and not is_sum:
        yield from [(term, others, put)] * is_unknown(term)
        return
    for child in children(term)[-1:] if is_sum else children(term)[: 1 if operator == "div" else None]:
        if children(term).count(child) == 1:
            beside = (y for x in children(term) if x != child and operator in ("mul", "dot", "div") for y in _random(x))

            yield from _linear(child, [*others, *beside], partial(_with_child, put, term, child))


def _with_child(put: Putting, term: Expression, old: Expression, new: Expression) -> Expression:
    return put(map_children(lambda x: new if x == old else x, term))
