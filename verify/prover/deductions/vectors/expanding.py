"""Terms as polynomials in function values and inner products, with the equations for vectors put in."""

from verify.checker.deductions.keys import key
from verify.maths.operators import is_scalar_operation
from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, children, parts
from verify.prover.deductions.algebra import add, factors, mul, rational, sub
from verify.prover.deductions.atoms import atoms_of, binders, having, mentions, put
from verify.prover.deductions.collecting import linear_parts
from verify.prover.deductions.frames import Facts
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import range_key
from verify.prover.deductions.vectors.domains import Domain, over_entries
from verify.prover.deductions.vectors.functions import is_about_coordinates

Monomial = tuple[str, str, str]
"""The key of a range, which is empty outside sums, and those of two factors."""
CONSTANT = ("", "1", "1")
Polynomial = dict[Monomial, Expression]


class Expander:
    """With `on_the_line`, the numbers at which functions are taken count as unknowns, as vectors always do."""

    def __init__(self, task: Task, facts: Facts, on_the_line: bool = False) -> None:
        self.frame, self.index = task.frame, Variable(task.frame.fresh("t"))
        equations = [x for x in facts if isinstance(x, Binder) and is_about_coordinates(self.frame, x)]
        self.coordinates = [x for x in equations if isinstance(x.body, Relation) and x.body.sign == "=="]
        self.equations = [x for x in facts if defines(x)]
        solved = [self._solved(body_at(each, self.index)) for each in self.coordinates]
        self.rewritings = [*map(children, self.equations), *filter(None, solved)]
        points = [x.arguments[1] for x in parts(task.goal) if isinstance(x, Apply) and _is_value(x)]
        self.places = {key(x) for point in points for x in binders(point, "sum")}
        self.numbers = [x for x in points if isinstance(x, Entry | Variable) and on_the_line]

    def _solved(self, equation: Expression) -> Facts | None:
        if defines(equation):
            return children(equation)
        for atom in sorted(atoms_of(equation), key=lambda atom: not _is_value(atom)):
            if mentions(atom, self.index.name) and (value := isolated(sub(*children(equation)), atom)) is not None:
                return atom, value
        return None

    def is_unknown(self, term: Expression) -> bool:
        """A sum at which a function is taken counts as a coefficient."""
        own = (has_unknown(atom) and key(atom) not in self.places for atom in atoms_of(term))
        return any(own) or having(*self.numbers)(term)

    def rewritten(self, term: Expression) -> Expression:
        for old, new in self.rewritings * 2:
            term = put(term, old, new)
        return term

    def polynomial(self, term: Expression) -> Polynomial:
        found: dict[Monomial, list[Expression]] = {}
        for times, part in linear_parts(self.rewritten(term), self.is_unknown):
            if isinstance(part, Binder) and part.operator == "sum":
                domain = Domain(self.frame, part)
                for inner, each in linear_parts(self.rewritten(domain.body(part)), domain.varies):
                    found.setdefault((range_key(part), *_pair(each)), []).append(mul(times, inner))
            elif binders(part, "sum", "E") or not all(_is_factor(x, times) for x, times in factors(part)[1].values()):
                found.setdefault(CONSTANT, []).append(mul(times, part))
            else:
                found.setdefault(("", *_pair(part)), []).append(times)
        return {monomial: total for monomial, each in found.items() if (total := add(*each)) != ZERO}


def defines(fact: Expression) -> bool:
    match fact:
        case Relation(left, "=="):
            return isinstance(left, Entry) or _is_value(left) or (isinstance(left, Binder) and not left.ends)
    return False


def _is_value(term: Expression) -> bool:
    return isinstance(term, Apply) and term.operator in ("call", "grad", "proj")


def has_unknown(term: Expression) -> bool:
    """Values of unknown functions, or sums of entries such as inner products."""
    return any(
        _is_value(x) or (isinstance(x, Binder) and x.operator == "sum" and over_entries(x)) for x in atoms_of(term)
    )


def _is_factor(base: Expression, exponent: Expression) -> bool:
    """A larger or a smaller of two values is one more unknown."""
    is_extreme = isinstance(base, Apply) and base.operator in ("max", "min")
    return rational(exponent) in (1, 2) and (is_extreme or not is_scalar_operation(base))


def _pair(product: Expression) -> tuple[str, str]:
    """The keys of its two factors. Anything but a quadratic monomial is itself times 1."""
    powers = [(name, rational(exponent)) for name, (_, exponent) in factors(product)[1].items()]
    names = [name for name, exponent in powers for _ in range(int(exponent or 0))]
    if len(names) != 2 or any(exponent not in (1, 2) for _, exponent in powers):
        return key(product), "1"
    return min(names), max(names)
