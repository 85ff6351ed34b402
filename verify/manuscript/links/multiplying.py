"""Multiplies out products of matrices, traces and squared norms, so that equal ones are made of the same words."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from verify.checker.deductions.keys import key
from verify.manuscript.links.matrices import (
    DETERMINANT,
    FROBENIUS,
    IDENTITY,
    NORM,
    POWER,
    TRACE,
    inverse,
    is_column,
    is_identity,
    is_number,
    is_row,
    is_weight,
    is_word,
    letters_of,
    norm_of,
    word,
)
from verify.manuscript.links.remainders import total
from verify.manuscript.links.terms import NORMS, occurrences, opaque, text_of
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number
from verify.maths.walking import children, map_children, variables_of
from verify.support.terms import signed_addends
from verify.syntax.arithmetic import apply, operands, product, whole

_MAX_WORDS = 400
_ROOT = "the norm whose square is #0"
Operation = Callable[[Expression], Expression]


class Algebra:
    def __init__(self, terms: Sequence[Expression]) -> None:
        found = [x for term in terms for x, _ in occurrences(term)]
        self._has_words = any(is_word(x) or (text_of(x) == NORM and is_weight(children(x)[2])) for x in found)
        self._words, self._symmetric, self._square = 0, set[str](), set[str]()
        self._done: dict[Expression, Expression] = {}
        powers = [_as_power(x) for x in found if text_of(x) == POWER]
        # A matrix under a norm or a root is symmetric. One with a power or a determinant is square.
        weights = [children(x)[2] for x in found if text_of(x) == NORM and is_weight(children(x)[2])]
        roots = [base for base, exponent in powers if exponent.denominator > 1]
        self._symmetric = {key(self.written_out(_as_power(x)[0])) for x in (*weights, *roots)}
        square = (*(base for base, _ in powers), *(children(x)[1] for x in found if text_of(x) == DETERMINANT))
        self._square = {*self._symmetric, *(key(self.written_out(x)) for x in square)}
        self._done = {}

    def written_out(self, term: Expression) -> Expression:
        if term not in self._done and _is_shaped(term):
            self._words = 0
            self._done[term] = _unmarked(self._expanded(term))
        return self._done.get(term, term)

    def is_symmetric(self, matrix: Expression) -> bool:
        return key(self.written_out(apply("transpose", matrix))) == key(self.written_out(matrix))

    def _expanded(self, term: Expression) -> Expression:
        match term:
            case Apply("pow", (norm, Number(2))) if square := self._square_of(norm):
                return square
        term = map_children(self._expanded, term)
        match term:
            case Apply("dot", (left, right)) if self._has_words:
                return self._times([self._transposed(left), right])
            case Apply("dot", vectors):
                return apply("dot", *sorted(vectors, key=key))
            case Apply("transpose", (operand,)):
                return self._transposed(operand)
            case Apply("abs", (norm,)) if text_of(norm) == NORM:
                return self._norm(children(norm)[1], lambda x: norm_of(x, children(norm)[2]))
            case Apply(operator, (vector,)) if operator in NORMS:
                return self._norm(vector, lambda x: apply(operator, x))
        if text_of(term) in (TRACE, DETERMINANT):
            return (self._trace if text_of(term) == TRACE else self._determinant)(children(term)[1])
        return self._times([term]) if is_word(term) or text_of(term) == POWER else term

    def _square_of(self, norm: Expression) -> Expression | None:
        """If it comes from an inner product that has to be compared with words."""
        match norm:
            case Apply("norm", (vector,)) if self._has_words:
                return self._expanded(apply("dot", vector, vector))
            case Apply("abs", (inner,)) if text_of(inner) == NORM:
                _, vector, weight = children(inner)
                if weight == FROBENIUS and not is_column(vector):
                    return self._expanded(opaque(TRACE, word(apply("transpose", vector), vector)))
                return self._expanded(word(apply("transpose", vector), weight, vector)) if is_weight(weight) else None
        return None

    def _norm(self, vector: Expression, norm: Operation) -> Expression:
        """With a number taken out, and with one sign for x - y and y - x."""
        addends = sorted(signed_addends(vector), key=lambda x: key(x[1]))
        if len(addends) == 1 and (scaled := scaled_vector(addends[0][1])):
            return apply("mul", apply("abs", scaled[0]), self._norm(scaled[1], norm))
        found = norm(total([(sign * addends[0][0], x) for sign, x in addends]))
        square = self._square_of(found)
        return apply("abs", opaque(_ROOT, square)) if square else found

    def _transposed(self, term: Expression) -> Expression:
        if key(_unmarked(term)) in self._symmetric or is_identity(term) or term == ZERO:
            return term
        if operands(term, "transpose"):
            return _marked(children(term)[0])
        if text_of(term) == POWER:
            return opaque(POWER, self._transposed(children(term)[1]), children(term)[2])
        if is_word(term):
            return self._times([self._transposed(x) for x in reversed(letters_of(term))])
        return _linear(self._transposed, term, ()) or apply("transpose", term)

    def _times(self, factors: Sequence[Expression]) -> Expression:
        letters = list(_merged([x for factor in factors for x in letters_of(factor)]))
        self._words += 1
        if ZERO in letters:
            return ZERO
        for place, letter in enumerate(letters if self._words < _MAX_WORDS else ()):
            before, after = letters[:place], letters[place + 1 :]
            if found := _linear(lambda x: self._times([*before, x, *after]), letter, [*before, *after]):  # noqa: B023
                return found
        for end in (n for n, x in enumerate(letters) if is_column(x)):
            if (start := max((n for n in range(end) if is_row(letters[n])), default=None)) is not None:
                number, rest = self._form(letters[start : end + 1]), [*letters[:start], *letters[end + 1 :]]
                if not rest:
                    return number
                # What is left of x^T (y^T z) w is a number too.
                return apply("mul", number, self._times(rest))
        return word(*letters) if len(letters) > 1 else _marked(letters[0]) if letters else IDENTITY

    def _form(self, letters: Sequence[Expression]) -> Expression:
        """A row times matrices times a column, which is its own transpose."""
        if len(letters) == 2:
            return apply("dot", *sorted((children(letters[0])[0], letters[1]), key=key))
        return min(word(*letters), word(*self._reversed(letters)), key=key)

    def _reversed(self, letters: Sequence[Expression]) -> list[Expression]:
        return [_unmarked(self._transposed(x)) for x in reversed(letters)]

    def _trace(self, matrix: Expression) -> Expression:
        if found := _linear(self._trace, matrix, ()):
            return found
        if is_identity(matrix) and children(matrix):
            return children(matrix)[0]
        letters = letters_of(matrix)
        turns = [[*x[n:], *x[:n]] for x in (letters, self._reversed(letters)) for n in range(len(x))]
        if form := next((x for x in turns if is_number(word(*x))), None):
            return self._times(form)
        return opaque(TRACE, min((word(*_merged(x)) for x in turns), key=lambda x: (len(children(x)), key(x))))

    def _determinant(self, matrix: Expression) -> Expression:
        letters, scaled = letters_of(matrix), scaled_vector(matrix)
        if scaled and isinstance(scaled[1], Entry) and is_identity(scaled[1]):
            return apply("pow", scaled[0], scaled[1].indices[0])
        if is_identity(matrix):
            return ONE
        if len(letters) > 1 and sum(key(_unmarked(_as_power(x)[0])) not in self._square for x in letters) < 2:
            return product([self._determinant(x) for x in letters])
        base, exponent = _as_power(letters[0])
        if len(letters) == 1 and exponent != 1:
            return apply("pow", self._determinant(base), whole(exponent))
        return opaque(DETERMINANT, matrix)


def scaled_vector(term: Expression) -> tuple[Expression, Expression] | None:
    """The number and the vector or matrix of which it is the product."""
    match term:
        case Apply("mul", factors) if len(shaped := [x for x in factors if not is_number(x)]) == 1:
            return product([x for x in factors if x is not shaped[0]]), shaped[0]
        case Apply("div", (top, bottom)) if not is_number(top):
            return apply("div", ONE, bottom), top
    return None


def _linear(operation: Operation, term: Expression, beside: Sequence[Expression]) -> Expression | None:
    """The operation on each part of a linear combination, if it is one."""
    if scaled := scaled_vector(term):
        return apply("mul", scaled[0], operation(scaled[1]))
    match term:
        case Apply("add" | "sub" | "neg"):
            return map_children(operation, term)
        case Binder("sum", index, ends, body, where) if index not in variables_of(*beside):
            return Binder("sum", index, ends, operation(body), where)
    return None


def _as_power(letter: Expression) -> tuple[Expression, Fraction]:
    if text_of(letter) == POWER and isinstance(exponent := children(letter)[2], Number):
        return children(letter)[1], exponent.value
    return letter, Fraction(1)


def _merged(letters: Sequence[Expression]) -> Iterator[Expression]:
    """Powers of one matrix that stand side by side are joined, and a small whole power is written out."""
    powers: list[tuple[Expression, Fraction]] = []
    for base, exponent in (_as_power(x) for x in letters if not is_identity(x)):
        if powers and key(_unmarked(powers[-1][0])) == key(_unmarked(base)):
            exponent += powers.pop()[1]
        powers += [(base, exponent)] * bool(exponent)
    for base, exponent in powers:
        if exponent in (1, 2, 3):
            yield from letters_of(base) * int(exponent)
        else:
            yield inverse(base) if exponent == -1 and text_of(base) != POWER else opaque(POWER, base, whole(exponent))


@lru_cache(maxsize=20_000)
def _is_shaped(term: Expression) -> bool:
    is_own = operands(term, "dot", "transpose", *NORMS) or text_of(term) in (NORM, POWER, TRACE, DETERMINANT)
    return bool(is_own) or is_word(term) or any(map(_is_shaped, children(term)))


def _marked(letter: Expression) -> Expression:
    """A word of one letter tells a matrix such as C from a number."""
    return word(letter) if is_number(letter) else letter


@lru_cache(maxsize=20_000)
def _unmarked(term: Expression) -> Expression:
    term = map_children(_unmarked, term)
    return children(term)[1] if is_word(term) and len(children(term)) == 2 else term
