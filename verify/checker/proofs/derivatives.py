"""Derivatives of forms."""

from verify.checker.proofs.context import Context
from verify.checker.proofs.factors import cancel
from verify.checker.proofs.forms import ONE, Atom, Exponent, Form, number, power_product, total
from verify.checker.proofs.normalise import Reader
from verify.claims.errors import Rejected


def derivative(context: Context, form: Form, by: str) -> Form:
    """By a variable or another atom. Raises unless the form is evidently differentiable on the whole context.

    A form that has a derivative here is also continuous wherever it is defined.
    """
    slopes = {power: _power_slope(context, *power, by) for power in form.powers if by in power[0].atoms}
    return cancel(
        total(
            Form([(monomial - {power}, coefficient)]) * slopes[power]
            for monomial, coefficient in form
            for power in monomial
            if power in slopes
        )
    )


def _power_slope(context: Context, atom: Atom, exponent: Exponent, by: str) -> Form:
    if exponent.denominator > 1 and exponent > 0:
        Reader(context).need(atom.value, strict=True)
    return number(exponent) * power_product([(atom, exponent - 1)]) * _atom_slope(context, atom, by)


def _atom_slope(context: Context, atom: Atom, by: str) -> Form:
    if atom == by:
        return ONE
    if atom.kind not in ("base", "log", "exp"):
        raise Rejected(f"{atom:.200} need not be differentiable in {by}")
    inner = derivative(context, atom.arguments[0], by)
    if atom.kind == "log":
        return inner * Reader(context, known_defined=True).power(atom.arguments[0], -1)
    return inner * atom.value if atom.kind == "exp" else inner
