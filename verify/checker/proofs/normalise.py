"""From an expression to its normal form. Reading an expression shows that it is defined on the whole context."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from flint import fmpq

from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.factors import cancel, factorise, multiply_out, prime_factors, raw_power
from verify.checker.proofs.forms import (
    ONE,
    ZERO,
    Atom,
    Exponent,
    Form,
    Kind,
    exponent_of,
    number,
    power_product,
    product,
    single,
    total,
    variable,
)
from verify.claims.errors import Rejected
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Constant, Expression, Number, Variable


class NotEvident(Rejected):
    """A side condition is not evident. An earlier fact could supply it."""

    def __init__(self, need: Inequality, nonzero: Form | None = None) -> None:
        self.need, self.nonzero = need, nonzero

    def __str__(self) -> str:
        return f"it is not evident that {self.need if self.nonzero is None else f'{self.nonzero} != 0'!s:.300}"


class Reader:
    """Puts expressions in normal form, with `values` in the place of some atoms.

    With `known_defined`, the caller already knows that the expression is defined, and side conditions are skipped.
    """

    def __init__(self, context: Context, values: Mapping[str, Form] | None = None, known_defined: bool = False) -> None:
        self.context, self.values, self.known_defined = context, values or {}, known_defined
        self._powers: dict[tuple[Atom, Exponent], Form] = {}

    def read(self, expression: Expression) -> Form:
        match expression:
            case Number(value):
                return number(value)
            case Constant(name):
                return self.exp(ONE) if name == "e" else Atom("pi", name="pi").value
            case Variable(name):
                if name not in self.context.names and name not in self.values:
                    raise Rejected(f"the proof speaks of an unknown variable {name:.40}")
                return self.reread(variable(name))
            case Apply("div", (above, below)):
                return cancel(self.read(above) * self._reciprocal(below))
        if not isinstance(expression, Apply):
            raise Rejected(f"{to_text(expression):.80} is no scalar expression")
        forms = [self.read(argument) for argument in expression.arguments]
        match expression.operator:
            case "add":
                return total(forms)
            case "sub":
                return forms[0] - forms[1]
            case "neg":
                return -forms[0]
            case "mul":
                return cancel(product(forms))
            case "sqrt":
                return self.power(forms[0], Fraction(1, 2))
            case "log2":
                return self.log(forms[0]) * self.power(self.log(number(2)), -1)
            case "abs":
                return self._extreme("max", forms[0], -forms[0])
            case "log" | "exp" | "max" | "min" | "floor" | "ceil" | "pow":
                return self.apply(expression.operator, forms)
        raise Rejected(f"cannot read the operator {expression.operator}")

    def reread(self, form: Form) -> Form:
        """Read a form again, with this reader's values and what its context knows."""
        for power in form.powers:
            if power not in self._powers:
                self._powers[power] = self._reread_power(*power)
        if all(self._powers[power].terms == {frozenset([power]): 1} for power in form.powers):
            return form
        return cancel(total(product([number(c), *(self._powers[power] for power in sorted(m))]) for m, c in form))

    def apply(self, kind: Kind, forms: list[Form]) -> Form:
        match kind:
            case "log":
                return self.log(forms[0])
            case "exp":
                return self.exp(forms[0])
            case "max" | "min":
                return reduce(lambda a, b: self._extreme(kind, a, b), forms)
            case "floor" | "ceil":
                return forms[0] if self.context.integral(forms[0]) else self._settled(Atom(kind, forms[0]))
            case "pow":
                return self._variable_power(*forms)
        return forms[0]

    def power(self, base: Form, exponent: Exponent) -> Form:
        if exponent.denominator == 1 and exponent >= 0:
            return raw_power(base, exponent)
        if exponent.denominator > 1:
            self.need(base, strict=exponent < 0)
        elif not (self.known_defined or self.context.nonzero(base)):
            raise NotEvident(Inequality(base * base, strict=True), nonzero=base)
        if not base:
            return ZERO
        if exponent.denominator > 1:
            return multiply_out((part, k * exponent) for part, k in self._nonnegative_parts(base, strict=exponent < 0))
        coefficient, factors = factorise(base)
        parts: list[tuple[Form, Exponent]] = []
        for factor, times in factors:
            if len(factor) > 1 and times.denominator == 1 and self.context.signs(factor).sign(strict=False) < 0:
                factor, coefficient = -factor, -coefficient if times % 2 else coefficient
            parts.append((factor, times * exponent))
        return multiply_out([(number(coefficient), exponent), *parts])

    def log(self, argument: Form) -> Form:
        self.need(argument, strict=True)
        terms = []
        for part, times in self._nonnegative_parts(argument, strict=True):
            inner = part.atom
            terms.append(
                number(times) * (inner.arguments[0] if inner and inner.kind == "exp" else Atom("log", part).value)
            )
        return total(terms)

    def exp(self, argument: Form) -> Form:
        factors = []
        for monomial, coefficient in argument:
            term = single(monomial)
            if term.atom and term.atom.kind == "log":
                factors.append(self._trusting().power(term.atom.arguments[0], exponent_of(coefficient)))
            else:
                factors.append(power_product([(Atom("exp", term), exponent_of(coefficient))]))
        return cancel(product(factors))

    def need(self, form: Form, strict: bool) -> None:
        if not (self.known_defined or self.context.shows(Inequality(form, strict))):
            raise NotEvident(Inequality(form, strict))

    def _trusting(self) -> "Reader":
        return Reader(self.context, known_defined=True)

    def _reciprocal(self, expression: Expression) -> Form:
        """Factor by factor, which saves multiplying out what would only be factorised again."""
        if isinstance(expression, Apply) and expression.operator == "mul":
            return product(self._reciprocal(factor) for factor in expression.arguments)
        if isinstance(expression, Apply) and expression.operator == "pow":
            base, exponent = map(self.read, expression.arguments)
            if exponent.rational is not None and exponent.rational > 0:
                return self.power(base, exponent_of(-exponent.rational))
            return self.power(self._variable_power(base, exponent), -1)
        return self.power(self.read(expression), -1)

    def _reread_power(self, atom: Atom, exponent: Exponent) -> Form:
        if atom in self.values:
            return self.power(self.values[atom], exponent)
        if not atom.arguments:
            return self.power(self._settled(atom), exponent)
        arguments = [self.reread(argument) for argument in atom.arguments]
        if atom.kind == "exp":
            return self.exp(number(exponent) * arguments[0])
        return self.power(self.apply(atom.kind, arguments), exponent)

    def _settled(self, atom: Atom) -> Form:
        """The atom's value, if the context leaves it only one."""
        values = self.context.range(atom.value)
        return number(values.low.value) if values.low == values.high and values.bounded else atom.value

    def _extreme(self, kind: Kind, a: Form, b: Form) -> Form:
        if sign := self.context.signs(a - b).sign(strict=False):
            return a if (sign > 0) == (kind == "max") else b
        return Atom(kind, *sorted((a, b), key=str)).value

    def _variable_power(self, base: Form, exponent: Form) -> Form:
        shows = self.context.shows
        if exponent.rational is not None:
            return self.power(base, exponent_of(exponent.rational))
        if shows(Inequality(base, strict=True)):
            return self.exp(cancel(exponent * self.log(base)))
        if not base and shows(Inequality(exponent, strict=True)):
            return ZERO
        whole, atom = self.context.integral(exponent), Atom("pow", base, exponent)
        if not ((whole and self.context.nonzero(base)) or any(atom in known.atoms for known in self.context.bounds)):
            if not shows(Inequality(exponent)):
                self.need(base, strict=True)
            elif not whole:
                self.need(base, strict=False)
        return atom.value

    def _nonnegative_parts(self, form: Form, strict: bool) -> list[tuple[Form, Exponent]]:
        """A form that is non-negative (positive, if strict) as a product of powers of forms that are too."""
        coefficient, factors = factorise(form)
        if not coefficient:
            return [(form, 1)]
        sign = 1 if coefficient > 0 else -1
        parts, unsigned = list(prime_factors(coefficient)), []
        for factor, times in factors:
            known = 1 if times.denominator > 1 else self.context.signs(factor).sign(strict=False)
            if known:
                parts.append((factor if known > 0 else -factor, times))
                sign *= known if times % 2 == 1 else 1
            elif times % 2 == 0:
                parts.append((self._extreme("max", factor, -factor), times))
            else:
                unsigned.append((factor, times))
        if sign > 0 and not unsigned:
            return parts
        # Where one of the parts is zero, the rest may be negative.
        if not strict and not all(self.context.shows(Inequality(part, strict=True)) for part, _ in parts):
            return [(form, 1)]
        if len(unsigned) == 1:
            return [*parts, (number(sign) * unsigned[0][0], unsigned[0][1])]
        return [*parts, (number(fmpq(sign)) * multiply_out(unsigned), 1)]


def refreshed(context: Context, values: Mapping[str, Form] | None = None) -> Context:
    """The same points, with every bound read again in the light of the others, and `values` put in."""
    reader = Reader(context, values, known_defined=True)
    changed = {form: new for form in context.bounds if (new := reader.reread(form)) != form}
    if context.absurd or not changed:
        return context
    bounds = {form: bound for form, bound in context.bounds.items() if form.atoms.isdisjoint(reader.values)}
    kept = Context(context.names, context.integers, bounds)
    return kept.bounding([(new, context.bounds[form]) for form, new in changed.items()])
