"""What is always true of the norms and matrices that the prover takes for unknown quantities."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations, product
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.checker.proofs.limits import TooLarge
from verify.manuscript.links.bindings import joined_contexts
from verify.manuscript.links.congruence import ranges_of
from verify.manuscript.links.givens import Given
from verify.manuscript.links.integrals import upwards
from verify.manuscript.links.matrices import (
    ANY_NORM,
    DETERMINANT,
    FROBENIUS,
    NORM,
    OPERATOR,
    POWER,
    SEMIDEFINITE,
    SYMMETRIC,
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
from verify.manuscript.links.multiplying import Algebra, scaled_vector
from verify.manuscript.links.problem import Fact
from verify.manuscript.links.remainders import total
from verify.manuscript.links.terms import NORMS, Context, is_rangeless, name_of, occurrences, opaque, text_of
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Relation, Sign, Variable
from verify.maths.walking import children, head_of
from verify.support.terms import innermost, quantified, signed_addends, throughout
from verify.syntax.arithmetic import apply, operands, whole

_EUCLIDEAN, _SUM, _LARGEST = map(opaque, NORMS)
_MAX_NORMS, _MAX_LAWS = 7, 14
Placed = tuple[Expression, Context]


class _Norm(NamedTuple):
    vector: Expression
    weight: Expression

    @property
    def term(self) -> Expression:
        is_usual = self.weight in (_EUCLIDEAN, _SUM, _LARGEST)
        return apply(text_of(self.weight), self.vector) if is_usual else norm_of(self.vector, self.weight)

    def of(self, vector: Expression) -> Expression:
        return _Norm(vector, self.weight).term


def laws(goal: Expression, stated: Sequence[Given]) -> list[Given]:
    """Those that tie together quantities of the link and of its premises."""
    terms = [goal, *(x.term for x in stated)]
    found = [(x, ranges_of(x, around)) for term in terms for x, around in occurrences(term)]
    if not any(_as_norm(x) or text_of(x).startswith("matrix") for x, _ in found):
        return []
    kept: dict[Expression, Given] = {}
    with suppress(TooLarge):
        pool = _Pool([each for each in dict.fromkeys(found) if not any(map(is_rangeless, each[1]))], terms)
        for given in (*pool.of_norms(), *pool.of_matrices(), *(y for x in stated for y in pool.consequences(x))):
            if getattr(goal, "sign", "") != "==" or _may_give_equation(given):
                kept.setdefault(given.term, given)
    return list(kept.values())[:_MAX_LAWS]


def _may_give_equation(law: Given) -> bool:
    """Of the bounds, only a sign is needed for one."""
    return getattr(innermost(law.term), "sign", "") == "==" or children(innermost(law.term))[1] == ZERO


def _law(relation: Relation, context: Context, *provided: Expression) -> Given:
    term = throughout(relation, context)
    return Given(term, Fact(term), provided)


class _Pool:
    """The parts of a link and of its premises."""

    def __init__(self, found: Sequence[Placed], terms: Sequence[Expression]) -> None:
        self.found, self.algebra = found, Algebra(terms)
        self.norms = [(norm, around) for x, around in found if (norm := _as_norm(x))][:_MAX_NORMS]
        self._atoms = {atom for x in terms for atom in self._atoms_of(x)}

    def _atoms_of(self, term: Expression) -> set[str]:
        return {key(x) for x in _products(self.algebra.written_out(term))}

    def _has(self, term: Expression) -> bool:
        """Is all that it is made of there?"""
        return self._atoms_of(term) <= self._atoms

    def of_norms(self) -> Iterator[Given]:
        for norm, around in self.norms:
            yield from self._triangles(norm, around)
            yield from (_law(x, around) for x in self._own_bounds(norm))
            yield from self._entries(norm)
        for (one, here), (other, there) in combinations(self.norms, 2):
            if (both := joined_contexts(here, there)) is not None and (pairing := _pairing(one, other)):
                supports = {_support(one.vector), _support(other.vector)}
                is_written = any({*map(_support, operands(x, "dot"))} == supports for x, _ in self.found)
                if is_written or one.weight != other.weight or self._atoms_of(pairing) & self._atoms:
                    yield _law(Relation(apply("abs", pairing), "<=", apply("mul", one.term, other.term)), both)

    def _triangles(self, norm: _Norm, around: Context) -> Iterator[Given]:
        """A vector that is a combination of two or three others."""
        own, target = _support(norm.vector), self._key(norm.vector)
        scales = dict.fromkeys([ONE, *(y[0] for _, x in signed_addends(norm.vector) if (y := scaled_vector(x)))])
        others = [
            x.vector for x, there in self.norms if x != norm and x.weight == norm.weight and {*there} <= {*around}
        ]
        for pieces in (each for count in (2, 3) for each in combinations(others, count)):
            supports = [_support(x) for x in pieces]
            alone = {x for each in supports for x in each if sum(x in other for other in supports) == 1}
            if not alone <= own <= set().union(*supports):
                continue
            choices = [(sign, c) for sign in (1, -1) for c in list(scales)[: 3 if len(pieces) == 2 else 1]]
            for chosen in product(choices, repeat=len(pieces)):
                scaled = [
                    (sign, apply("mul", c, x) if c != ONE else x) for (sign, c), x in zip(chosen, pieces, strict=True)
                ]
                if self._key(total(scaled)) == target:
                    yield _law(Relation(norm.term, "<=", apply("add", *(norm.of(x) for _, x in scaled))), around)
                    break

    def _key(self, term: Expression) -> str:
        return key(self.algebra.written_out(term))

    def _own_bounds(self, norm: _Norm) -> Iterator[Relation]:
        square = apply("pow", norm.term, whole(2))
        if not operands(self.algebra.written_out(square), "pow"):
            # Its square has been multiplied out.
            if any(x == square for x, _ in self.found):
                yield Relation(square, ">=", ZERO)
            if self._has(square) and any(norm.term in children(x) and x != square for x, _ in self.found):
                yield Relation(apply("mul", norm.term, norm.term), "==", square)
        if isinstance(inner := norm.vector, Binder) and inner.operator in ("sum", "integral") and not upwards(inner):
            yield Relation(
                norm.term, "<=", Binder(inner.operator, inner.index, inner.ends, norm.of(inner.body), inner.where)
            )
        if norm.weight == OPERATOR and self._has(larger := norm_of(norm.vector, FROBENIUS)):
            yield Relation(norm.term, "<=", larger)
        letters = children(norm.vector)[1:] if is_word(norm.vector) else ()
        for cut in range(1, len(letters)) if norm.weight in (_EUCLIDEAN, OPERATOR, FROBENIUS) else ():
            for weight in (OPERATOR, FROBENIUS):
                if self._has(first := norm_of(word(*letters[:cut]), weight)):
                    yield Relation(norm.term, "<=", apply("mul", first, norm.of(word(*letters[cut:]))))

    def _entries(self, norm: _Norm) -> Iterator[Given]:
        """A function's value at a point is at most its largest."""
        heads = [x for _, x in signed_addends(norm.vector)]
        if norm.weight != _LARGEST or not all(isinstance(x, Variable | Entry) for x in heads):
            return
        for value, around in self.found:
            name, indices, arguments = head_of(value)
            own = children(heads[0])
            if name == name_of(heads[0]) and indices[: len(own)] == own and (indices[len(own) :] or arguments):
                at = [(sign, _value(x, indices[len(own) :], arguments)) for sign, x in signed_addends(norm.vector)]
                yield _law(Relation(apply("abs", total(at)), "<=", norm.term), around)

    def _forms(self) -> Iterator[tuple[Expression, Expression, Expression, Context]]:
        """Each x^T A y, in three."""
        for norm, around in self.norms:
            if is_weight(norm.weight):
                yield norm.vector, norm.weight, norm.vector, around
        for term, around in self.found:
            match children(term)[1:] if is_word(term) and is_number(term) else operands(term, "dot"):
                case [Apply("transpose", (left,)), *middle, right] if middle:
                    yield left, word(*middle), right, around
                case [left, right] if is_word(right) and len(letters := letters_of(right)) > 1:
                    yield left, word(*letters[:-1]), letters[-1], around

    def of_matrices(self) -> Iterator[Given]:
        extremes = [x for x, _ in self.found if name_of(x) in ("lambda_min", "lambda_max") and len(children(x)) == 2]
        for left, matrix, right, around in self._forms():
            form = word(apply("transpose", left), matrix, right)
            if self._has(size := norm_of(matrix, OPERATOR)):
                bound = apply("mul", size, apply("norm", left), apply("norm", right))
                yield _law(Relation(apply("abs", form), "<=", bound), around)
            for eigenvalue in extremes if left == right else ():
                base, is_least = children(eigenvalue)[1], name_of(eigenvalue) == "lambda_min"
                square, asked = apply("pow", apply("norm", left), whole(2)), self._unless_symmetric(base)
                if self._key(matrix) == self._key(base) and (not asked or not is_word(base)):
                    yield _law(
                        Relation(form, ">=" if is_least else "<=", apply("mul", eigenvalue, square)), around, *asked
                    )
                elif self._key(matrix) == self._key(inverse(base)) and self._is_definite(base):
                    yield _law(Relation(form, "<=" if is_least else ">=", apply("div", square, eigenvalue)), around)
        for eigenvalue in extremes:
            yield from (_law(x, ()) for x in self._of_gram_matrix(eigenvalue))
        for term, around in self.found:
            if (term in extremes or text_of(term) == DETERMINANT) and self._is_definite(children(term)[1]):
                yield _law(Relation(term, ">", ZERO), around)
            updates = (x for x in _rank_one_update(term) if self._has(children(x.right)[1]))
            yield from (_law(x, around) for x in (*self._cancellations(term), *updates))

    def _of_gram_matrix(self, eigenvalue: Expression) -> Iterator[Relation]:
        """An eigenvalue of A^T A, by the norms of A. The signs of its entries do not change the Frobenius norm."""
        match letters_of(children(eigenvalue)[1]):
            case [Apply("transpose", (one,)), other] | [other, Apply("transpose", (one,))] if one == other:
                signed = children(one)[1] if text_of(one) == "matrix abs #0" else one
                for norm in (norm_of(one, OPERATOR), norm_of(one, FROBENIUS), norm_of(signed, FROBENIUS)):
                    if any(x == norm for x, _ in self.found):
                        yield Relation(eigenvalue, "<=", apply("pow", norm, whole(2)))

    def _unless_symmetric(self, matrix: Expression) -> tuple[Expression, ...]:
        return () if self.algebra.is_symmetric(matrix) else (apply("in", matrix, SYMMETRIC),)

    def _is_definite(self, matrix: Expression) -> bool:
        return any(matrix in (norm.weight, inverse(norm.weight)) for norm, _ in self.norms)

    def _cancellations(self, term: Expression) -> Iterator[Relation]:
        """A sum of matrices cancels its inverse, which is lost once it is multiplied out."""
        letters = letters_of(term)
        for place, letter in enumerate(letters if len(letters) > 1 else ()):
            base = inverse(letter)
            if text_of(letter) == POWER and len(addends := signed_addends(base)) > 1 and self._has(term):
                before, after = letters[:place], letters[place + 1 :]
                if len(after) == 1 or not is_column(term):
                    spread = total([(sign, word(*before, letter, x, *after)) for sign, x in addends])
                    yield Relation(spread, "==", word(*before, *after))

    def consequences(self, given: Given) -> Iterator[Given]:
        """What an equation or an order between matrices says of the words that they stand in."""
        context, relation = quantified(given.term)[0], innermost(given.term)
        if operands(relation, "in")[1:] == (SEMIDEFINITE,):
            gap = children(relation)[0]
            for left, _, right, around in self._forms():
                if left == right and (both := joined_contexts(context, around)) is not None:
                    yield from self._if_relevant(given, word(apply("transpose", left), gap, left), ">=", ZERO, both)
                    for larger, smaller in [operands(gap, "sub")] * bool(operands(gap, "sub")):
                        if self._is_definite(smaller):
                            forms = (word(apply("transpose", left), inverse(x), left) for x in (smaller, larger))
                            yield from self._if_relevant(given, apply("sub", *forms), ">=", ZERO, both)
        elif isinstance(relation, Relation) and relation.sign == "==":
            for side, other in permutations(children(relation)):
                for before, after, around in self._around(letters_of(side)) if not is_number(side) else ():
                    if (both := joined_contexts(context, around)) is not None:
                        words = (word(*before, x, *after) for x in (side, other))
                        yield from self._if_relevant(given, next(words), "==", next(words), both)

    def _around(
        self, inner: Sequence[Expression]
    ) -> Iterator[tuple[Sequence[Expression], Sequence[Expression], Context]]:
        """What stands before and after these letters, in each longer word that has them."""
        for term, around in self.found:
            pair = operands(term, "dot") if len(inner) > 1 else ()
            words = [word(apply("transpose", x), y) for x, y in permutations(pair)] if pair else [term]
            for letters in map(letters_of, words):
                for start in range(len(letters) - len(inner) + 1) if len(letters) > len(inner) else ():
                    if letters[start : start + len(inner)] == inner:
                        yield letters[:start], letters[start + len(inner) :], around

    def _if_relevant(
        self, given: Given, left: Expression, sign: Sign, right: Expression, around: Context
    ) -> Iterator[Given]:
        if self._atoms_of(left) & self._atoms:
            yield Given(throughout(Relation(left, sign, right), around), given.fact, given.provided)


def _products(term: Expression) -> Iterator[Expression]:
    """Its words, norms and the like, but not what they hold."""
    if text_of(term) or operands(term, "dot", *NORMS):
        yield term
    else:
        yield from (x for child in children(term) for x in _products(child))


def _as_norm(term: Expression) -> _Norm | None:
    match term:
        case Apply(operator, (vector,)) if operator in NORMS:
            return _Norm(vector, opaque(operator))
        case Apply("abs", (inner,)) if text_of(inner) == NORM:
            return _Norm(*children(inner)[1:])
    return None


def _support(vector: Expression) -> frozenset[str]:
    return frozenset(key((scaled_vector(x) or (ONE, x))[1]) for _, x in signed_addends(vector))


def _value(function: Expression, indices: Sequence[Expression], arguments: Sequence[Expression]) -> Expression:
    head = Entry(name_of(function), (*children(function), *indices)) if indices else function
    return apply("call", head, *arguments) if arguments else head


def _pairing(one: _Norm, other: _Norm) -> Expression | None:
    """What the product of two norms bounds, by the inequality of Hölder or of Cauchy and Schwarz."""
    weights = {one.weight, other.weight}
    if (
        weights in ({_EUCLIDEAN}, {_SUM, _LARGEST})
        or _are_dual(one.weight, other.weight)
        or _are_dual(other.weight, one.weight)
    ):
        return apply("dot", one.vector, other.vector)
    is_inner = len(weights) == 1 and is_weight(one.weight)
    return word(apply("transpose", one.vector), one.weight, other.vector) if is_inner else None


def _are_dual(weight: Expression, dual: Expression) -> bool:
    label = "" if weight in (_EUCLIDEAN, ANY_NORM) else re.escape(text_of(weight))
    is_starred = not is_weight(weight) and re.fullmatch(rf"{label},?(?:\*|\\star|\\ast)", text_of(dual))
    return dual == inverse(weight) or bool(is_starred and children(weight)[1:] == children(dual)[1:])


def _rank_one_update(term: Expression) -> Iterator[Relation]:
    """det(A + u v^T) = det(A) (1 + v^T A^-1 u), where A has an inverse."""
    addends = signed_addends(children(term)[1]) if text_of(term) == DETERMINANT else []
    for sign, addend in addends if len(addends) > 1 else ():
        scale, outer = scaled_vector(addend) or (ONE, addend)
        letters, rest = letters_of(outer), total([x for x in addends if x[1] is not addend])
        cut = next((n for n, x in enumerate(letters) if is_row(x)), 0)
        if cut and is_column(letters[cut - 1]):
            form = apply("mul", scale, word(*letters[cut:], *[inverse(rest)] * (not is_identity(rest)), *letters[:cut]))
            yield Relation(term, "==", apply("mul", opaque(DETERMINANT, rest), total([(1, ONE), (sign, form)])))
