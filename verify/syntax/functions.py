"""Functions and operators with their arguments: how far an argument reaches, and what each stands for."""

import re

from verify.maths import operators
from verify.maths.operators import OPERATORS
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Expression, Number, Relation
from verify.maths.walking import negate
from verify.support.terms import flipped
from verify.syntax import binders
from verify.syntax.arithmetic import apply, logarithm, negative, product, quotient, raised, whole
from verify.syntax.dots import elided
from verify.syntax.items import (
    BRACKETS,
    OPERANDS,
    Item,
    Row,
    ambiguous,
    at,
    error_at,
    find,
    has,
    is_sum,
    lone,
    names_in,
    split,
)
from verify.syntax.links import MOMENTS, is_proposition
from verify.syntax.reader import Reader, Step
from verify.syntax.tree import without_gaps

_NORMS = {"1": "norm1", "∞": "maxnorm", "inf": "maxnorm", "infty": "maxnorm", "F": "frobenius", "op": "opnorm"}
_FILTRATION = "filtrations cannot be stated: condition on a random variable, as in E[X | Y]"


def applied(reader: Reader, row: Row, index: int) -> Step:
    """The function at `index`, with its argument."""
    head, after = row[index], at(row, index + 1)
    if head.kind == "NABLA":
        return _gradient(reader, row, index)
    if head.value == "ind" and head.lower:
        event = reader.proposition(_unwrapped(head.lower[0]), head)
        return raised(apply("ind", event), reader.exponent(head)), index + 1
    if head.value in MOMENTS and head.lower:
        raise error_at(head, f"a subscript on {head.value} cannot be read, and {_FILTRATION}")
    if after.kind not in OPERANDS or (head.value == "ind" and not after.opens(*BRACKETS)):
        raise error_at(head, f"{head.typed} needs an argument, in brackets")
    if after.opens(*BRACKETS):
        _check_power(reader, head, after, at(row, index + 2))
        value = _with_scripts(reader, head, _arguments(reader, head, _unwrapped(after.rows[0], after.value == "{")))
        return reader.scripted(value, after), index + 2
    if head.value == "E":
        return _unbracketed_expectation(reader, row, index)
    if after.kind in ("FUNCTION", "BIG"):
        argument, end = reader.factor(row, index + 1)
        return _with_scripts(reader, head, [argument]), end
    return _unbracketed(reader, row, index)


def _unwrapped(row: Row, unwrap: bool = True) -> Row:
    inner = lone(row, "GROUP")
    return inner.rows[0] if unwrap and inner and inner.opens(*BRACKETS) and inner.bare else row


def _check_power(reader: Reader, head: Item, bracket: Item, following: Item) -> None:
    inside, typed = bracket.rows[0], head.source.text[bracket.start : bracket.end]
    if bracket.upper and head.value == "log":
        compounded = head.source.latex and is_sum(inside) and any(names_in(bracket.upper))  # as in (1 + 1/n)^n
        if compounded or (bracket.opens("{") and not lone(inside, "GROUP")):
            raise ambiguous(head, bracket, *(("(log(x))^n", "log(x^n)") if compounded else ("log(x)^2", "log(x^2)")))
    if head.value != "E":
        return
    # E(X - m)^2 is often a variance, and E(X - a)(Y - b) a covariance.
    powered = bracket.upper and (is_sum(inside) or at(inside, 0).kind == "BIG")
    if inside and (powered or "+" in bracket.marks) and not has(inside, "MID", "COMMA"):
        base = head.source.text[inside[0].start : inside[-1].end]
        script = re.sub("^[^_^]*", "", typed[inside[-1].end - bracket.start :])
        raise ambiguous(head, bracket, f"E[({base}){script}]", f"(E[{base}]){script}")
    if bracket.opens("(") and following.kind in ("GROUP", "NAME") and _is_random(reader, [following]):
        raise ambiguous(head, following, f"E[{typed}*{following.typed}]", f"E[{typed}]*{following.typed}")


def _is_random(reader: Reader, row: Row) -> bool:
    """Whether it has a random name before any expectation."""
    for item in row:
        if item.kind == "FUNCTION" and item.value in MOMENTS:
            return False
        named = item.kind == "NAME" and any(x.split("_")[0] == item.value for x in reader.vocabulary.random)
        if named or any(_is_random(reader, inner) for inner in (*item.rows, item.upper or [])):
            return True
    return False


def _unbracketed_expectation(reader: Reader, row: Row, index: int) -> Step:
    """It reaches over the factors side by side, up to the next expectation."""
    end = index + 2
    while at(row, end).kind in OPERANDS and not (row[end].kind == "FUNCTION" and row[end].value in MOMENTS):
        end += 1
    if has(row[index + 1 : end], "BIG"):
        end = binders.reach(reader, row, index, binders.term_end(row, index), set())
    value = _with_scripts(reader, row[index], [reader.expression(row[index + 1 : end], row[index])])
    if at(row, end).kind == "TIMES" and _is_random(reader, row[end : binders.term_end(row, end - 1)]):
        raise error_at(row[index], "it is not clear how far this expectation reaches: write E[...]")
    return value, end


def _unbracketed(reader: Reader, row: Row, index: int) -> Step:
    """The argument reaches to the next function or root. It is one factor, or like the 4nT of ln 4nT."""
    head, first, end = row[index], row[index + 1], index + 2
    lone_number = first.kind == "NUMBER" and first.bare and head.value != "sqrt"
    stops = ("FUNCTION", "BIG") if lone_number else ("FUNCTION", "BIG", "SQRT")
    while at(row, end).kind in OPERANDS and row[end].kind not in stops:
        end, stops = end + 1, ("FUNCTION", "BIG", "SQRT")
    reach = row[index + 1 : end]
    factors, _ = reader.run(reach, 0)
    value = _with_scripts(reader, head, [product(factors)])
    if len(factors) > 1 and not (lone_number and all(item.kind == "NAME" for item in reach[1:])):
        raise ambiguous(head, reach[-1], value, product([_with_scripts(reader, head, factors[:1]), *factors[1:]]))
    return value, end


def _arguments(reader: Reader, head: Item, inside: Row) -> list[Expression]:
    if head.value in MOMENTS:
        return _moment_arguments(reader, head, inside)
    if head.value == "ind":
        return [reader.proposition(inside, head)]
    if head.kind == "IF":
        condition, *branches = split(inside, "COMMA")
        return [reader.proposition(condition, head), *(reader.expression(x, head) for x in branches)]
    if head.value in ("max", "min") and has(inside, "DOTS"):
        return [elided(reader, inside, head.value)]
    return reader.listed(inside, head)


def _moment_arguments(reader: Reader, head: Item, inside: Row) -> list[Expression]:
    """The operands, and then the random variables or the one event on which it is conditional."""
    body, *given = split(inside, "MID")
    if len(given) > 1 or (given and not given[0]):
        raise error_at(head, "expected one condition after the bar")
    pieces, conditions = split(body, "COMMA"), split(given[0], "COMMA") if given else []
    if head.value == "P":
        count = max((n + 1 for n, x in enumerate(pieces) if is_proposition(x)), default=0)
        if not count:
            raise error_at(head, "write the event as a relation, as in P(X >= a)")
        operands = [reader.proposition(body[: sum(map(len, pieces[:count])) + count - 1], head)]
    else:
        count = 2 if head.value == "Cov" else 1
        operands = [reader.expression(piece, head) for piece in pieces[:count]]
    if any(map(is_proposition, conditions)):
        if not all(map(is_proposition, conditions)) and not has(given[0], "DOTS"):
            raise error_at(head, "the condition is either random variables or one event, whose parts 'and' joins")
        return [*operands, reader.proposition(given[0], head)]
    for piece in conditions:
        for name in names_in(piece[:1]):
            if name.value.endswith("_cal") and name.lower:
                raise error_at(name, _FILTRATION)
            if name.value.endswith("_cal"):
                reader.vocabulary.random.add(name.value)
                reader.notes.use(f"The σ-algebra {name.value} is that of a random variable of this name.")
    generators = [x[1].rows[0] if len(x) == 2 and x[0].value == "sigma" and x[1].rows else x for x in conditions]
    return [*operands, *(each for piece in (*pieces[count:], *generators) for each in reader.listed(piece, head))]


def _with_scripts(reader: Reader, head: Item, arguments: list[Expression]) -> Expression:
    if head.marks or (head.lower and (head.value not in ("log", "proj") or len(arguments) + len(head.lower) > 2)):
        raise error_at(head, f"{head.value} takes no subscript or mark here")
    below = [reader.expression(script, head) for script in head.lower]
    value = _value(reader, head, [*arguments, *below] if head.value == "log" else [*below, *arguments])
    exponent = reader.exponent(head)
    if exponent == whole(-1):
        raise ambiguous(head, head, f"1/{to_text(value)}", "the inverse function")
    if lone(head.braced, "GROUP"):
        raise ambiguous(head, head, f"{to_text(value)}^...", f"{head.value}({head.value}(...))")
    return raised(value, exponent)


def _value(reader: Reader, head: Item, arguments: list[Expression]) -> Expression:
    name = head.value
    match name, arguments:
        case "log", [argument, base]:
            return logarithm(argument, base)
        case "log10", [argument]:
            return logarithm(argument, whole(10))
        case "log1p", [argument]:
            return apply("log", apply("add", ONE, argument))
        case "expm1", [argument]:
            return apply("sub", apply("exp", argument), ONE)
        case "cbrt", [argument]:
            return root(reader, argument, whole(3))
        case "pow", [base, exponent]:
            return raised(base, exponent)
        case "norm", [argument, order]:
            return apply("pnorm", argument, order)
        case "Theta" | "Thetatilde", [argument]:
            return apply(name, argument)
        case "max" | "min", [argument] if binders.is_fold(argument):
            return argument
        case "E" | "P" | "Var" | "Cov", [*operands, event] if operands and operators.is_proposition(event):
            return _given_event(reader, name, operands, event)
    takes = OPERATORS[name].takes if name in OPERATORS else "nn" if name == "pow" else "n"
    fewest = len(takes) - 2 * takes.endswith("*")
    if (name not in OPERATORS and name != "pow" and len(arguments) == 1) or (
        name in OPERATORS and OPERATORS[name].proposition
    ):
        raise error_at(head, f"{name}(...) is no number")
    if len(arguments) < fewest or (len(arguments) > fewest and not takes.endswith("*")):
        wanted = ("one argument", "two arguments", "three arguments")[fewest - 1]
        wanted = wanted.replace(" arg", " or more arg") if takes.endswith("*") else wanted
        raise error_at(head, f"{name} takes {wanted}, not {len(arguments)}")
    return apply(name, *arguments)


def _given_event(reader: Reader, name: str, operands: list[Expression], event: Expression) -> Expression:
    reader.notes.use("Conditioning on an event divides by its probability.")
    chance = apply("P", event)
    if name == "P":
        return apply("div", apply("P", apply("and", *operands, event)), chance)
    if name != "E":
        centred = [apply("sub", each, _given_event(reader, "E", [each], event)) for each in operands]
        operands = [apply("pow", centred[0], whole(2)) if name == "Var" else product(centred)]
    return apply("div", apply("E", apply("mul", operands[0], apply("ind", event))), chance)


def root(reader: Reader, radicand: Expression, degree: Expression | None = None) -> Expression:
    """An odd root is defined for negative numbers too."""
    if degree is None:
        return apply("sqrt", radicand)
    power = quotient(ONE, degree)
    if reader.vocabulary.scalar or not (isinstance(degree, Number) and degree.value % 2 == 1):
        return raised(radicand, power)
    if degree.value == 3:
        return apply("cbrt", radicand)
    return apply("sub", *(apply("pow", apply("max", x, ZERO), power) for x in (radicand, negative(radicand))))


def norm(reader: Reader, vector: Expression, item: Item) -> Expression:
    """The 2-norm and weighted norms are left as `pnorm` until the types are known."""
    if "star" in item.marks or "dagger" in item.marks:
        raise error_at(item, r"name the dual norm itself, as in \|g\|_\infty or \|g\|_{A^{-1}}")
    if not item.lower:
        return apply("norm", vector)
    script = item.lower[0]
    if len(item.lower) > 1:
        raise error_at(item, "a norm takes one subscript")
    if len(script) == 1 and script[0].bare and script[0].value in _NORMS:
        return apply(_NORMS[script[0].value], vector)
    return apply("pnorm", vector, reader.expression(script, item))


def called(reader: Reader, name: Item, bracket: Item) -> Expression:
    """A function that the user defines or describes."""
    inside = [item for index, item in enumerate(bracket.rows[0]) if not _repeats_bar(bracket.rows[0], index)]
    arguments = [reader.expression(piece, name) for piece in split(inside, "COMMA", "MID")]
    function = reader.name(name)
    if name.value.endswith("_prime") and name.value not in reader.vocabulary.defined:
        plain = name.like("NAME", name.value.removesuffix("_prime"))
        plain.lower = name.lower
        value = apply("grad", reader.name(plain), *arguments)
    else:
        value = apply("call", function, *arguments)
    if name.marks or (power := reader.exponent(name)) not in (None, whole(2)):
        raise ambiguous(name, bracket, f"{to_text(value)}^...", "a function with a name of its own")
    return reader.scripted(raised(value, power), bracket)


def _repeats_bar(row: Row, index: int) -> bool:
    return row[index].kind == "MID" == at(row, index - 1).kind


def _gradient(reader: Reader, row: Row, index: int) -> Step:
    nabla, name, bracket = row[index], at(row, index + 1), at(row, index + 2)
    if not (nabla.bare and name.kind == "NAME" and name.upper is None and not name.marks and bracket.opens("(")):
        raise error_at(nabla, r"write a gradient as \nabla f(x); higher derivatives are not supported")
    return reader.scripted(
        apply("grad", reader.name(name), reader.expression(bracket.rows[0], name)), bracket
    ), index + 3


def cases(reader: Reader, item: Item) -> Expression:
    """The first case that applies. Without `otherwise`, the two conditions must be each other's opposite."""
    lines: list[Row] = [[]]
    for each in item.rows[0]:
        lines += [[]] if each.value == "line" and each.kind == "GAP" else []
        lines[-1] += [] if each.value == "line" and each.kind == "GAP" else [each]
    branches: list[tuple[Expression | None, Expression]] = []
    for line in filter(None, lines):
        cut = find(line, "GAP", "IF", "ELSE", "FOR") or len(line)
        words = [x for x in line[cut:] if x.kind not in ("GAP", "STOP")]
        value, condition = _trimmed(line[:cut]), _trimmed(without_gaps(words[at(words, 0).kind in ("IF", "FOR") :]))
        test = None if lone(condition, "ELSE") else reader.proposition(condition, item)
        branches.append((test, reader.expression(value, item)))
    tests = [test for test, _ in branches]
    opposites = [x for test in tests[:1] if isinstance(test, Relation) for x in (negate(test), flipped(negate(test)))]
    covered = len(tests) == 2 and tests[1] in opposites
    if len(tests) < 2 or None in tests[:-1] or not (tests[-1] is None or covered):
        raise error_at(item, "these cases may not cover everything: make the last one 'otherwise'")
    result = branches[-1][1]
    for test, value_there in reversed(branches[:-1]):
        assert test
        result = apply("if", test, value_there, result)
    return result


def _trimmed(row: Row) -> Row:
    return row[:-1] if row and (row[-1].kind == "COMMA" or row[-1].value == ";") else row
