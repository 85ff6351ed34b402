"""Terms as quotients of factored polynomials, so that what cancels is gone and divides by nothing."""

import math
from functools import lru_cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.checker.deductions.keys import key
from verify.maths.reals import fraction
from verify.maths.terms import ONE, ZERO, Expression
from verify.prover.deductions.algebra import add, addends, factors, is_sum, mul, power, rational

MAX_GENERATORS = 16
MAX_EXPONENT = 8
MAX_TERMS = 200

Quotient = tuple[fmpq_mpoly, fmpq_mpoly]


class _TooLarge(Exception):
    pass


@lru_cache(maxsize=5_000)
def factored(term: Expression) -> Expression:
    """Roots, logarithms, entries and the like count as unknowns. A term that is too large is left as it is."""
    ring = fmpq_mpoly_ctx.get(("x", MAX_GENERATORS))
    generators: dict[str, Expression] = {}

    def generator(part: Expression) -> fmpq_mpoly:
        generators.setdefault(key(part), part)
        if len(generators) > MAX_GENERATORS:
            raise _TooLarge
        return ring.gen(list(generators).index(key(part)))

    def read(part: Expression) -> Quotient:
        top, bottom = ring.constant(0), ring.constant(1)
        for addend in addends(part):
            above, below = read_product(addend)
            top, bottom = top * below + above * bottom, bottom * below
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
            if len(top) + len(bottom) > MAX_TERMS:
                raise _TooLarge
        return top, bottom

    def read_product(part: Expression) -> Quotient:
        scale, powers = factors(part)
        top, bottom = ring.constant(fmpq(scale.numerator, scale.denominator)), ring.constant(1)
        for base, exponent in powers.values():
            value = rational(exponent)
            whole = math.floor(value) if value is not None and abs(value) <= MAX_EXPONENT else 0
            if value != whole:
                top *= generator(power(base, add(exponent, -whole)))
            if whole:
                pair = read(base) if is_sum(base) or rational(base) else (generator(base), ring.constant(1))
                above, below = pair if whole > 0 else pair[::-1]
                top, bottom = top * above ** abs(whole), bottom * below ** abs(whole)
        if bottom.is_zero():
            raise _TooLarge
        return top, bottom

    def written(polynomial: fmpq_mpoly) -> Expression:
        content, parts = polynomial.factor()
        found = [add(fraction(content)), ONE]
        for part, times in parts:
            monomials = (
                mul(
                    add(fraction(weight)),
                    *(power(x, int(n)) for x, n in zip(generators.values(), degrees, strict=False) if n),
                )
                for degrees, weight in part.terms()
            )
            found.append(power(add(*monomials), times))
        return mul(*found)

    try:
        top, bottom = read(term)
    except _TooLarge:
        return term
    return ZERO if top.is_zero() else mul(written(top), power(written(bottom), -1))
