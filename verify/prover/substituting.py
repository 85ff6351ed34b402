"""A step of the form "plugging in, we get": sympy works out each term, and the checker replays what it found."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

from verify.certificates.exhibits import Table
from verify.claims.errors import BadInput
from verify.maths.terms import Apply, Expression, Number, Operator, Relation
from verify.prover.claim import InequalityClaim, Texts, as_texts, typed_of
from verify.support.claim import AboutOptions, Finding
from verify.support.effort import Effort
from verify.syntax.typed import Typed


class Substitution(InequalityClaim):
    def __init__(self, id: str, texts: Typed, terms: list[tuple[str, ...]], about: AboutOptions) -> None:
        super().__init__(id, texts, about)
        self.terms = terms

    def search(self, effort: Effort) -> Finding:
        from verify.maths.printing import to_text
        from verify.maths.problem import read_problem
        from verify.prover.deciding import decide
        from verify.prover.steps import abbreviate, read_steps
        from verify.syntax.statements import read_typed

        problem, steps, rows = read_problem(self.statement), [], []
        for before, printed in self.terms:
            (pair,) = read_typed(replace(self.texts, steps=(f"{before} <= {printed}",))).steps
            (relation,), (left, right) = read_steps(self.statement, [pair]), pair.split(" <= ")
            assert isinstance(relation, Relation)
            algebra = _Algebra()
            worked = algebra.sympy.factor_terms(algebra.expression(relation.left))
            ratio = (algebra.expression(relation.right) / worked).factor() if worked != 0 else worked
            text, factor = (to_text(abbreviate(algebra.tree(each), problem)) for each in (worked, ratio))
            steps += [f"{left} == {text}", f"{text} {'==' if ratio == 1 else '<='} {right}"]
            rows.append((before, text, printed, factor))
        table = Table("Term by term", ("Term", "After substituting", "Claimed", "Claimed over substituted"), (*rows,))
        finding = decide(self.statement, steps, effort)
        return Finding(finding.evidence, [table, *finding.exhibits])


def substitution(
    id: str, terms: Sequence[tuple[str, str]], *, given: Texts = (), integers: Texts = (), **about: Unpack[AboutOptions]
) -> Substitution:
    """The claim that one sum is at most another once the definitions in `given` are put in.

    Each of `terms` pairs a term of the first sum with what the second has in its place.
    """
    pairs = [as_texts(pair, "a pair of terms") for pair in terms]
    if not pairs or any(len(pair) != 2 for pair in pairs):
        raise BadInput(f"claim {id}: terms is a list of pairs of texts")
    sums = (
        " + ".join(f"({term})" if term.lstrip()[:1] in "+-" else term for term in side)
        for side in zip(*pairs, strict=True)
    )
    return Substitution(id, typed_of(" <= ".join(sums), given, integers), pairs, about)


class _Algebra:
    """Between our trees and sympy's, without text, which sympy would run.

    Variables, logarithms and the like all become positive symbols. Where that is wrong, the step is not proved.
    """

    def __init__(self) -> None:
        import sympy

        self.sympy = sympy
        self.symbols: dict[Expression, Any] = {}
        self.operators: dict[str, Callable[..., Any]] = {
            "add": sympy.Add,
            "mul": sympy.Mul,
            "sub": lambda a, b: a - b,
            "div": lambda a, b: a / b,
            "neg": lambda a: -a,
            "sqrt": sympy.sqrt,
        }

    def expression(self, node: Expression) -> Any:
        if isinstance(node, Number):
            return self.sympy.Rational(node.value.numerator, node.value.denominator)
        if isinstance(node, Apply) and node.operator in self.operators:
            return self.operators[node.operator](*map(self.expression, node.arguments))
        if isinstance(node, Apply) and node.operator == "pow":
            base, exponent = map(self.expression, node.arguments)
            if exponent.is_Rational and abs(exponent) <= 100:
                return base**exponent
        return self.symbols.setdefault(node, self.sympy.Symbol(f"x{len(self.symbols):04}", positive=True))

    def tree(self, expression: Any) -> Expression:
        if expression.is_Rational:
            return Number(Fraction(expression.p, expression.q))
        if expression.is_Symbol:
            return next(node for node, symbol in self.symbols.items() if symbol == expression)
        above, below = self.sympy.fraction(expression)
        if below != 1:
            return Apply("div", (self.tree(above), self.tree(below)))
        if expression.is_Pow and expression.exp == self.sympy.S.Half:
            return Apply("sqrt", (self.tree(expression.base),))
        if expression.is_Pow or expression.is_Add or expression.is_Mul:
            operator: Operator = "pow" if expression.is_Pow else "add" if expression.is_Add else "mul"
            return Apply(operator, tuple(map(self.tree, expression.args)))
        raise BadInput("a term of the substitution is undefined")
