"""Signs and ranges that authors leave unsaid. A link that needs one is only conditional."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from verify.checker.deductions.keys import key
from verify.manuscript.links.instances import Given, Known
from verify.manuscript.links.terms import SIZES, is_parameter, name_of, occurrences, text_of, throughout, unknowns
from verify.manuscript.links.vectors import Head, is_vector
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Relation, Sign, Variable
from verify.maths.walking import children, parts, variables_of
from verify.syntax.arithmetic import whole

_AT_MOST_ONE: dict[str, Sign] = {"delta": "<", "gamma": "<", "p": "<="}


def guesses(
    goal: Relation,
    known: Iterable[Known],
    givens: Sequence[Given],
    vectors: Collection[Head],
    ranges: Sequence[Expression],
) -> list[Given]:
    """The boldest first."""
    terms = [goal, *(given.term for given in givens)]
    defined = {name_of(x.term.left) for x in givens if x.defines and isinstance(x.term, Relation)}
    signed = {
        _family(x.term.left)
        for x in (given.fact for given in givens)
        if x
        and x.kind == "range"
        and isinstance(x.term, Relation)
        and x.term.sign[0] == ">"
        and isinstance(x.term.right, Number)
    }
    needs = [need for term in terms[:1] for need in _needs(term)]
    positive = {
        _family(x) for term in terms for need, _ in _needs(term) if need.sign != ">=" for x, _ in unknowns(need.left)
    }
    bold, plain = list[Expression](), list[Expression]()
    for part, context in known:
        name = name_of(part)
        if (
            is_vector(part, vectors)
            or any(x.index == "j_prime_prime" for x in context)
            or text_of(part).startswith(("|", "the "))
        ):
            continue
        if isinstance(part, Apply) and part.operator not in ("call", "E"):
            continue
        if isinstance(part, Variable) and name in {*SIZES, "t", "m"}:
            bold += [Relation(part, ">=", whole(2))] * (name not in defined)
            plain.append(Relation(part, ">=", ONE))
        elif name not in defined:
            if (
                name in _AT_MOST_ONE
                and (isinstance(part, Variable) or name == "p")
                and (name != "gamma" or _discounts(goal))
            ):
                bold.append(throughout(Relation(part, _AT_MOST_ONE[name], ONE), context))
            strict = _family(part) in positive or (is_parameter(part) and isinstance(part, Variable))
            if _family(part) not in signed or _family(part) in positive:
                (plain if is_parameter(part) else bold).append(
                    throughout(Relation(part, ">" if strict else ">=", ZERO), context)
                )
    ends = [
        throughout(Relation(x.ends[1], ">=", x.ends[0]), around)
        for x, around in occurrences(goal)
        if isinstance(x, Binder) and len(x.ends) == 2 and not around and variables_of(*x.ends)
    ]
    found = [*(throughout(need, around) for need, around in needs), *bold, *ends, *ranges, *plain]
    stated = {key(given.term) for given in givens}
    return [Given(term) for name, term in {key(x): x for x in found}.items() if name not in stated]


def _family(term: Expression) -> object:
    return (term.name, len(children(term))) if isinstance(term, Variable | Entry) else name_of(term) or term


def _discounts(goal: Relation) -> bool:
    gamma = Variable("gamma")
    powers = (x.arguments for x in parts(goal) if isinstance(x, Apply) and x.operator in ("pow", "sub"))
    return any(pair == (ONE, gamma) or (pair[0] == gamma and not isinstance(pair[1], Number)) for pair in powers)


def _needs(term: Expression) -> Iterator[tuple[Relation, tuple[Binder, ...]]]:
    """That its logarithms, roots and quotients are defined."""
    for part, around in occurrences(term):
        match part:
            case Apply("log" | "log2", (operand,)):
                need = Relation(operand, ">", ZERO)
            case Apply("sqrt", (operand,)):
                need = Relation(operand, ">=", ZERO)
            case Apply("div", (_, operand)):
                need = Relation(operand, "!=" if _may_be_negative(operand) else ">", ZERO)
            case Apply("pow", (operand, exponent)) if not (
                isinstance(exponent, Number) and exponent.value in range(99)
            ):
                need = Relation(operand, ">", ZERO)
            case _:
                continue
        if any(unknowns(operand)):
            yield need, around


def _may_be_negative(term: Expression) -> bool:
    return any(isinstance(x, Apply) and x.operator in ("sub", "neg", "log") for x in parts(term))
