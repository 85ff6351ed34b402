"""Questions about the shape of a form, and solving an equation for one of its atoms."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from verify.checker.proofs.context import Context
from verify.checker.proofs.derivatives import derivative
from verify.checker.proofs.factors import cancel, primitive
from verify.checker.proofs.forms import ONE, Atom, Exponent, Form, Monomial, number, single
from verify.checker.proofs.intervals import EMPTY
from verify.checker.proofs.normalise import Reader
from verify.claims.errors import Rejected
from verify.claims.proofs import Lemma

KINKS = ("max", "min", "floor", "ceil", "pow")
_NOWHERE = Context(frozenset(), frozenset(), {number(1): EMPTY})


class Limit(NamedTuple):
    """A lower limit of an atom if `side` is 1, and an upper one if it is -1."""

    value: Form
    side: int
    lemma: tuple[str, tuple[Form, ...]] | None = None

    @property
    def fact(self) -> Lemma:
        """For a limit that has a lemma."""
        assert self.lemma
        return Lemma(self.lemma[0], tuple(map(str, self.lemma[1])))


def kink_limits(atom: Atom) -> list[Limit]:
    x = atom.arguments[0]
    match atom.kind:
        case "ceil":
            return [Limit(x, 1, ("ceil-above", (x,))), Limit(x + ONE, -1, ("ceil-within-one", (x,)))]
        case "floor":
            return [Limit(x, -1, ("floor-below", (x,))), Limit(x - ONE, 1, ("floor-within-one", (x,)))]
    name, side = ("max-above", 1) if atom.kind == "max" else ("min-below", -1)
    return [Limit(pair[0], side, (name, pair)) for pair in (atom.arguments, atom.arguments[::-1])]


def atoms_of(form: Form, *kinds: str) -> list[Atom]:
    """Its atoms of these kinds that are not constant, at any depth, the shortest first."""
    return sorted((atom for atom in form.atoms if atom.kind in kinds and not atom.constant), key=lambda a: (len(a), a))


def variables(form: Form) -> list[Atom]:
    return atoms_of(form, "variable")


@lru_cache(maxsize=4_000)
def difficulty(form: Form) -> float:
    """A guess at how hard its sign is to prove."""
    functions = atoms_of(form, "log", "exp", "base", *KINKS)
    return len(variables(form)) + 0.06 * len(form) + sum(0.35 + 0.05 * len(atom.arguments[0]) for atom in functions)


def grouped(terms: Iterable[tuple[Monomial, fmpq]], key: Callable[[Monomial], Monomial]) -> dict[Monomial, Form]:
    """The sum of the terms for each key of a monomial."""
    groups = defaultdict(list)
    for term in terms:
        groups[key(term[0])].append(term)
    return {name: Form(own) for name, own in groups.items()}


def with_coprime_coefficients(form: Form) -> Form:
    return number(1 / abs(primitive(form)[0])) * form if form else form


def depending_on(monomial: Monomial, atom: Atom) -> Monomial:
    return frozenset(power for power in monomial if atom in power[0].atoms)


def cofactor(form: Form, powers: Iterable[tuple[Atom, Exponent]]) -> Form:
    """What multiplies these powers, in the terms that have them."""
    wanted = frozenset(powers)
    return Form((monomial - wanted, coefficient) for monomial, coefficient in form if wanted <= monomial)


def has_sum_below(form: Form) -> bool:
    return any(atom.kind == "base" and exponent < 0 and not atom.constant for atom, exponent in form.powers)


@lru_cache(maxsize=1_000)
def formal_derivative(form: Form, by: Atom) -> Form | None:
    """The derivative wherever there is one, for sampling. None if the atom occurs inside a kink."""
    try:
        return derivative(_NOWHERE, form, by)
    except Rejected:
        return None


def solve(context: Context, form: Form, unknown: Atom, partial: bool = False) -> Form | None:
    """A value of the atom at which the form vanishes, if it can be peeled out. Unless `partial`, it is defined."""
    reader = Reader(context, known_defined=partial)
    try:
        while True:
            inner = [power for power in form.powers if unknown in power[0].atoms]
            if not inner:
                return None
            atom, exponent = inner[0]
            if len(inner) > 1:
                return _solve_logs(context, form, unknown, inner)
            factor = cofactor(form, inner)
            target = cancel(-Form(term for term in form if inner[0] not in term[0]) * reader.power(factor, -1))
            if atom.kind == "exp" and atom != unknown:
                form = number(exponent) * atom.arguments[0] - reader.log(target)
                continue
            target = reader.power(target, Fraction(1) / exponent)
            if atom == unknown:
                return target
            if atom.kind not in ("base", "log"):
                return None
            form = atom.arguments[0] - (reader.exp(target) if atom.kind == "log" else target)
    except Rejected:
        return None


def _solve_logs(context: Context, form: Form, unknown: Atom, inner: list[tuple[Atom, Exponent]]) -> Form | None:
    """Equations such as log(p) - log(1 - p) = c, and those with the unknown in a denominator too."""
    reader = Reader(context)
    if all(atom.kind == "log" and exponent == 1 and atom != unknown for atom, exponent in inner):
        scaled = cancel(form * reader.power(cofactor(form, inner[:1]), -1))
        if any(cofactor(scaled, [power]).rational is None for power in inner):
            return None
        simpler = context.sign_equivalent(reader.exp(scaled) - number(1))
    else:
        simpler = context.sign_equivalent(form)
    return solve(context, simpler, unknown) if sum(unknown in atom.atoms for atom, _ in simpler.powers) == 1 else None


def slope_in(form: Form, atom: Atom, power: int = 1) -> Form | None:
    """What multiplies this power of the atom, if the atom occurs in no other way."""
    occurrences = [each for each in form.powers if atom in each[0].atoms]
    return cofactor(form, occurrences) if occurrences == [(atom, power)] else None


@lru_cache(maxsize=1_000)
def degrees(form: Form) -> frozenset[Exponent | None]:
    """Those of its terms, in all variables together. None stands for a term that is not homogeneous."""

    def degree(atom: Atom, exponent: Exponent) -> Exponent | None:
        if atom.constant or atom.kind == "variable":
            return 0 if atom.constant else exponent
        inner, *others = degrees(atom.arguments[0])
        return inner * exponent if atom.kind == "base" and inner is not None and not others else None

    terms = ([degree(*power) for power in monomial] for monomial in form.terms)
    return frozenset(None if None in term else sum(filter(None, term)) for term in terms)


@lru_cache(maxsize=1_000)
def is_cyclic(form: Form, atoms: tuple[Atom, ...]) -> bool:
    """Whether it stays the same when each of these variables takes the place of the next."""
    following = dict(zip(atoms, (*atoms[1:], atoms[0]), strict=True))

    def shape(inner: Form, names: dict[Atom, Atom]) -> frozenset[object]:
        def named(atom: Atom) -> object:
            arguments = [shape(each, names) for each in atom.arguments]
            return (atom.kind, *arguments) if arguments else names.get(atom, atom)

        return frozenset((frozenset((named(atom), k) for atom, k in monomial), c) for monomial, c in inner)

    return shape(form, following) == shape(form, {})


def is_separable(form: Form) -> bool:
    """Whether no term has two variables."""
    return all(len(variables(single(monomial))) <= 1 for monomial in form.terms)


def is_polynomial(form: Form) -> bool:
    return all(atom.kind == "variable" and k.denominator == 1 and k > 0 for atom, k in form.powers)


def is_linear(form: Form) -> bool:
    return is_polynomial(form) and degrees(form) <= {0, 1}
