"""Derivatives, antiderivatives and antidifferences of terms. They only propose potentials, so a miss is harmless."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from verify.maths.grammar import parse_term
from verify.maths.operators import OPERATORS
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, children, parts, substitute
from verify.prover.deductions.algebra import add, at, call, div, factors, mul, offset, power, rational, simplify, sub
from verify.prover.deductions.atoms import UNKNOWN, mentions, on, put, replaced
from verify.prover.deductions.collecting import expand, line, linear_parts
from verify.prover.deductions.solving import isolated
from verify.support.terms import coordinate, ordered_sides

MAX_NESTING = 5


class NoFormula(Exception):
    pass


def derivative(term: Expression, x: str) -> Expression:
    """Raises `NoFormula` at a kink, a jump, or a sum or an entry that depends on the variable."""
    if not mentions(term, x):
        return ZERO
    match term:
        case Variable():
            return ONE
        case Apply("add" | "sub" | "neg" as operator, operands):
            return simplify(Apply(operator, tuple(derivative(each, x) for each in operands)))
        case Apply("mul" | "div", _):
            powers = [Apply("pow", each) for each in factors(term)[1].values()]
            return add(*(mul(div(term, each), derivative(each, x)) for each in powers))
        case Apply(operator, arguments) if slopes := OPERATORS[operator].slopes:
            values = dict(zip("xy", arguments, strict=False))
            moving = [(parse_term(slope), u) for slope, u in zip(slopes, arguments, strict=True) if mentions(u, x)]
            return add(*(mul(substitute(slope, values), derivative(u, x)) for slope, u in moving))
    raise NoFormula


@lru_cache(maxsize=2_000)
def antiderivative(term: Expression, x: str) -> Expression | None:
    try:
        return _integral(term, x, MAX_NESTING)
    except NoFormula:
        return None


def _integral(term: Expression, x: str, depth: int) -> Expression:
    if depth < 0:
        raise NoFormula
    if found := _by_substitution(simplify(term), x):
        return found
    return add(*(mul(times, _of_product(part, x, depth - 1)) for times, part in linear_parts(term, on(x))))


def _of_product(term: Expression, x: str, depth: int) -> Expression:
    if found := _by_substitution(term, x) or _piecewise(term, x, depth):
        return found
    if fractions := partial_fractions(term, x):
        return _integral(fractions, x, depth)
    powers = list(factors(term)[1].values())
    for base, exponent in powers:
        shape = line(base, x)
        if shape and shape[1] != ZERO and rational(exponent) not in (1, 2, 3) and not mentions(exponent, x):
            shifted = at(term, x, div(sub(Variable(x), shape[1]), shape[0]))
            return div(at(_integral(shifted, x, depth), x, base), shape[0])
    # By parts, differentiating a logarithm if there is one, and otherwise a polynomial.
    whole = [power(*each) for each in powers if rational(each[1]) in (1, 2, 3, 4)]
    for u in sorted(whole, key=lambda each: not _has(each, "log")):
        if _has(u, "log") or any(line(exponent, x) for _, exponent in powers):
            v = _integral(div(term, u), x, depth)
            return sub(mul(u, v), _integral(mul(derivative(u, x), v), x, depth))
    for _, exponent in powers:
        for base, root in factors(exponent)[1].values():
            if base == Variable(x) and (size := rational(root)) and size.numerator == 1 and size != 1:
                inner = mul(at(term, x, power(base, 1 / size)), 1 / size, power(base, 1 / size - 1))
                return at(_integral(replaced(inner, call("abs", base), base), x, depth), x, power(base, size))
    raise NoFormula


def _has(term: Expression, operator: str) -> bool:
    return any(isinstance(part, Apply) and part.operator == operator for part in parts(term))


def _by_substitution(term: Expression, x: str) -> Expression | None:
    """Of a fixed multiple of u' u^p or of u' b^u."""
    if not mentions(term, x):
        return mul(term, Variable(x))
    powers = factors(term)[1].values()
    growths = [mul(exponent, call("log", base)) for base, exponent in powers if mentions(exponent, x)]
    try:
        if growths:
            others = mul(*(power(*each) for each in powers if not mentions(each[1], x)))
            if (rate := derivative(add(*growths), x)) != ZERO and not mentions(div(others, rate), x):
                return div(term, rate)
            for base, exponent in powers:
                rate = mul(derivative(exponent, x), call("log", base))
                if rate != ZERO and not mentions(div(term, mul(rate, power(base, exponent))), x):
                    return div(term, rate)
        logs = [(call("log", base), ZERO) for base, _ in powers]
        for base, exponent in (*powers, *logs):
            if mentions(base, x) and not mentions(exponent, x) and (slope := derivative(base, x)) != ZERO:
                times = div(term, mul(power(base, exponent), slope))
                if not mentions(times, x):
                    raised = add(exponent, 1)
                    return mul(times, call("log", base) if raised == ZERO else div(power(base, raised), raised))
    except NoFormula:
        pass
    return None


def _piecewise(term: Expression, x: str, depth: int) -> Expression | None:
    """Each piece is integrated up to, or from, the point where the branch changes."""
    for part in parts(term):
        if isinstance(part, Apply) and part.operator in ("min", "max", "if") and mentions(part, x):
            one, other = part.arguments[-2:]
            lead = part.arguments[0] if part.operator == "if" else Relation(one, "<>"[part.operator == "max"], other)  # type: ignore[arg-type]
            excess = _excess(lead, x) if isinstance(lead, Relation) else ZERO
            if (point := isolated(excess, Variable(x))) is None:
                raise NoFormula
            before, after = (other, one) if rises(excess, x) else (one, other)
            left, right = (_integral(replaced(term, part, branch), x, depth) for branch in (before, after))
            ends = (call(operator, Variable(x), point) for operator in ("min", "max"))
            return add(at(left, x, next(ends)), at(right, x, next(ends)))
    return None


def _excess(relation: Relation, x: str) -> Expression:
    """Positive where it holds, if its sides are."""
    small, large = ordered_sides(relation)
    return sub(div(large, small), 1) if mentions(small, x) and mentions(large, x) else sub(large, small)


def rises(term: Expression, x: str) -> bool:
    """If its parameters are positive."""
    return all(factors(each)[0] > 0 for each in expand(derivative(term, x)))


def partial_fractions(term: Expression, x: str) -> Expression | None:
    """With one pair of linear factors below the line taken apart."""
    below = [(base, line(base, x)) for base, exponent in factors(term)[1].values() if rational(exponent) in (-1, -2)]
    for (one, first), (other, second) in combinations(below, 2):
        if first and second and (gap := sub(mul(first[1], second[0]), mul(second[1], first[0]))) != ZERO:
            return div(sub(mul(term, one, second[0]), mul(term, other, first[0])), gap)
    return None


def step_ratio(term: Expression, x: str) -> Expression:
    """Its value at x + 1 over that at x."""
    following = add(Variable(x), 1)
    scale, powers = factors(div(at(term, x, following), term))
    found = [power(base, add(*expand(exponent))) for base, exponent in powers.values()]
    for base, exponent in factors(term)[1].values():
        if mentions(base, x) and (gain := _gain(base, x)):
            found += (power(each, exponent) for each in (gain, div(base, at(base, x, following))))
    return mul(scale, *found)


def _gain(term: Expression, x: str) -> Expression | None:
    """The step ratio of a factorial, a binomial or a product."""
    match term:
        case Apply("factorial", (n,)) if line(n, x) and offset(at(n, x, add(Variable(x), 1)), n) in (1, -1):
            return add(n, 1) if rises(n, x) else div(1, n)
        case Apply("binom", (n, k)):
            below = mul(call("factorial", k), call("factorial", sub(n, k)))
            return step_ratio(div(call("factorial", n), below), x)
        case Binder("prod", _, (low, high), body) if not mentions(body, x):
            if not mentions(low, x) and offset(high, Variable(x)) is not None:
                return body_at(term, add(high, 1))
            if not mentions(high, x) and offset(low, Variable(x)) is not None:
                return div(1, body_at(term, low))
    return None


def antidifference(term: Expression, x: str, depth: int = MAX_NESTING) -> Expression | None:
    """F with F(x) - F(x - 1) equal to the term, for polynomials times powers b^x, and telescoping fractions."""
    found = []
    for times, part in linear_parts(term, on(x)):
        powers = factors(part)[1].values()
        geometric = mul(*(power(*each) for each in powers if mentions(each[1], x)))
        degrees = [rational(exponent) for base, exponent in powers if base == Variable(x)] or [Fraction(0)]
        ratio = step_ratio(geometric, x)
        if depth < 0 or mentions(ratio, x) or div(part, geometric) != power(Variable(x), degrees[0] or 0):
            return _of_fractions(term, x)
        if degrees[0] not in range(MAX_NESTING):
            return None
        polynomial = div(part, geometric)
        if ratio == ONE:
            lead = _integral(polynomial, x, 1)
            rest = sub(polynomial, sub(lead, at(lead, x, sub(Variable(x), 1))))
        else:
            lead = mul(part, ratio, power(sub(ratio, 1), -1))
            fall = add(*expand(sub(at(polynomial, x, sub(Variable(x), 1)), polynomial)))
            rest = div(mul(geometric, fall), sub(ratio, 1))
        lower = antidifference(add(*expand(rest, on(x))), x, depth - 1)
        if lower is None:
            return None
        found.append(mul(times, add(lead, lower)))
    return add(*found)


def _of_fractions(term: Expression, x: str) -> Expression | None:
    """c/(x + a) sums to nothing simple, but such terms cancel if their numerators add up to 0."""
    pending, simple = linear_parts(term, on(x)), []
    while pending:
        times, part = pending.pop()
        if apart := partial_fractions(part, x):
            pending += linear_parts(mul(times, apart), on(x))
        elif shape := line(power(part, -1), x):
            simple.append((div(times, shape[0]), div(shape[1], shape[0])))
        else:
            return None
    shifts = [rational(sub(shift, simple[0][1])) for _, shift in simple]
    if not simple or add(*(times for times, _ in simple)) != ZERO or any(each not in range(-4, 5) for each in shifts):
        return None
    whole, first = [int(each or 0) for each in shifts], add(Variable(x), simple[0][1])
    ranges = ((times, range(min(whole) + 1, shift + 1)) for (times, _), shift in zip(simple, whole, strict=True))
    return add(*(div(times, add(first, step)) for times, steps in ranges for step in steps))


def smooth_pieces(term: Expression, varies: str = "") -> Iterator[Expression]:
    """With one branch in place of each maximum, minimum, absolute value and projection."""
    stack = [term]
    while stack:
        part = stack.pop()
        if isinstance(part, Apply) and (not varies or mentions(part, varies)):
            options = {"min": part.arguments, "max": part.arguments, "proj": part.arguments[1:2]}.get(part.operator)
            if options := (part.arguments[0], mul(-1, part.arguments[0])) if part.operator == "abs" else options:
                for option in options:
                    yield from smooth_pieces(replaced(term, part, coordinate(option, part.arguments[-1])), varies)
                return
        stack += () if isinstance(part, Binder | Entry) else children(part)
    yield term


def slope(term: Expression, atom: Expression) -> Expression | None:
    """The derivative. There is none if the atom stands inside a kink."""
    try:
        return simplify(put(derivative(put(term, atom, UNKNOWN), UNKNOWN.name), UNKNOWN, atom))
    except NoFormula:
        return None
