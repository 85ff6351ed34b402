"""The normal form, its intervals, derivatives and lemmas, against the plain evaluation of trees at random points."""

import random
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import pytest
from flint import arb

from verify.checker.proofs import replay, steps
from verify.checker.proofs.context import Inequality
from verify.checker.proofs.derivatives import derivative
from verify.checker.proofs.normalise import Reader
from verify.checker.theorems import LEMMAS
from verify.claims import proofs
from verify.claims.errors import Rejected
from verify.maths.evaluation import Undefined
from verify.maths.terms import Problem
from verify.maths.values import Unknown
from verify.support.points import evaluate, holds
from verify.syntax.parser import parse_clauses, parse_expression

NAMES = ("x", "y", "n")
VALUES = [Fraction(text) for text in ("-3", "-1", "-1/2", "0", "1/3", "1", "2", "7/2")]
POINTS = [dict(zip(NAMES, each, strict=True)) for each in product(VALUES, VALUES, map(Fraction, (-2, 0, 1, 3)))]
LEAVES = ["x", "y", "x", "y", "n", "1", "2", "(1/2)", "e", "(x - y)", "(x + 1)", "(x*y)"]
SHAPES = [
    *["({} + {})", "({} - {})", "({}*{})", "({}/{})"] * 2,
    *["sqrt({})", "log({})", "exp({})", "({})^2"] * 2,
    *["({})^({})", "({})^(-1)", "({})^(3/2)", "({})^(-1/3)", "({})^3", "(-{})", "log2({})"],
    *["abs({})", "min({}, {})", "max({}, {})", "ceil({})", "floor({})"],
]
BOUNDS = [
    "x > 0",
    "x >= 0",
    "x >= 1",
    "x < 0",
    "x <= 1",
    "y > 0",
    "y >= 0",
    "y < 0",
    "x > y",
    "x != 0",
    "n >= 0",
    "n > 0",
]


def expression(chance, depth):
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(LEAVES)
    return chance.choice(SHAPES).format(expression(chance, depth - 1), expression(chance, depth - 1))


def met(relation, point):
    try:
        return holds(relation, point, (128,))
    except Undefined:
        return False


def setting(chance):
    """A context from random conditions, and some points that meet them."""
    texts = chance.sample(BOUNDS, chance.randint(0, 3))
    signs = ["<=", "<", ">=", ">", "!=", "=="]
    texts += [
        f"{expression(chance, 2)} {chance.choice(signs)} {expression(chance, 1)}" for _ in range(chance.randint(0, 2))
    ]
    conditions = tuple(parse_clauses(text, NAMES).relations[0] for text in texts)
    points = [point for point in chance.sample(POINTS, 60) if all(met(each, point) for each in conditions)][:8]
    return steps.conditions(Problem((), conditions, (), NAMES, frozenset("n"))), points, texts


@cache
def tree(text):
    return parse_expression(text, NAMES)


def value(text, point):
    """Raises `Undefined` where it is."""
    return arb(evaluate(tree(str(text)), point))


def samples(seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        context, points, conditions = setting(chance)
        assert not (points and context.absurd), conditions
        for text in (expression(chance, chance.randint(1, 3)) for _ in range(6 * bool(points))):
            with suppress(Rejected):
                form = Reader(context).read(parse_expression(text, NAMES))
                yield from ((context, text, form, point, conditions) for point in points)


def test_what_is_read_is_defined_equal_and_within_its_interval(seed=0, count=250):
    seen = 0
    for context, text, form, point, conditions in samples(seed, count):
        with suppress(Unknown):
            true, case = value(text, point), (text, form, point, conditions)
            assert true.overlaps(value(form, point)), case
            low, high = context.range(form)
            assert low.infinity or not (true <= low.value if low.nudge else true < low.value), case
            assert high.infinity or not (true >= high.value if high.nudge else true > high.value), case
            for sign, strict in product((1, -1), (False, True)):
                if context.shows(Inequality(form if sign > 0 else -form, strict)):
                    assert not (sign * true <= 0 if strict else sign * true < 0), case
            equivalent = value(context.sign_equivalent(form), point)
            assert not (true * equivalent < 0 or (true == 0 and equivalent != 0) or (equivalent == 0 and true != 0)), (
                case
            )
            seen += 1
    assert seen > 5 * count


def test_derivatives_match_difference_quotients(seed=1, count=120):
    step, seen = Fraction(1, 10**12), 0
    for context, text, form, point, _ in samples(seed, count):
        with suppress(Rejected, Unknown):
            slope = value(derivative(context, form, "x"), point)
            with suppress(Undefined):
                rise = value(form, point | {"x": point["x"] + step}) - value(form, point | {"x": point["x"] - step})
                assert not abs(rise * 10**12 / 2 - slope) > (1 + abs(slope)) / 10**6, (text, form, point)
                seen += 1
    assert seen > 3 * count


def forged_argument(chance, depth):
    """Any rule, with any expressions in it."""

    def text(*more):
        return chance.choice([expression(chance, chance.randint(0, 2)), "0", "x", *more])

    def below():
        return forged_argument(chance, depth - 1) if depth and chance.random() < 0.5 else proofs.Evident()

    def segment():
        return proofs.Segment(expression(chance, 2).replace("(x", "(t"), "t", text(), text())

    def fact():
        name, strict = chance.choice(list(LEMMAS)), chance.random() < 0.3
        values, premises = (text() for _ in LEMMAS[name].variables.split()), (below() for _ in LEMMAS[name].premises)
        return chance.choice(
            [
                text,
                lambda: proofs.Shown(text(), below(), strict),
                lambda: proofs.Lemma(name, (*values,), (*premises,)),
                lambda: proofs.Increasing(segment(), below(), below(), strict),
            ]
        )()

    return chance.choice(
        [
            lambda: proofs.Simplify(below()),
            lambda: proofs.Combine(((fact(),),), below(), text("1", "1")),
            lambda: proofs.Have((fact(),), below()),
            lambda: proofs.Cases(text(), below(), below()),
            lambda: proofs.Rewrite("x", text("z/y", "exp(z)", "sqrt(z)"), below(), "z", text("x*y", "log(x)", "x^2")),
            lambda: proofs.Concave(segment(), "x", *(below() for _ in range(5))),
            proofs.MeanValue,
        ]
    )()


def test_a_random_proof_is_rejected_or_right(seed=2, count=1000):
    chance, accepted = random.Random(seed), 0
    for _ in range(count):
        conditions = tuple(parse_clauses(text, NAMES).relations[0] for text in chance.sample(BOUNDS, 3))
        goals = tuple(parse_clauses(f"{expression(chance, 2)} {chance.choice(['>=', '>'])} 0", NAMES).relations)
        proof = proofs.Proof((forged_argument(chance, 2),))
        with suppress(Rejected):
            replay(Problem(goals, conditions, (), NAMES, frozenset("n")), proof, lambda query: False)
            accepted += 1
            for point in chance.sample(POINTS, 30):
                assert not all(met(each, point) for each in conditions) or met(goals[0], point) is not False, proof
    assert accepted > count / 20


@pytest.mark.parametrize("name", LEMMAS)
def test_a_lemma_holds_wherever_its_premises_do(name):
    names, seen = LEMMAS[name].variables.split(), 0
    premises = [parse_clauses(text, names).relations[0] for text in LEMMAS[name].premises]
    (conclusion,) = parse_clauses(LEMMAS[name].conclusion, names).relations
    values = VALUES + [Fraction(text) for text in ("-40", "-1/100", "1/100", "99/100", "101/100", "40")] * (
        len(names) < 3
    )
    for point in (dict(zip(names, each, strict=True)) for each in product(values, repeat=len(names))):
        if all(met(premise, point) for premise in premises):
            assert holds(conclusion, point, (128,)) is not False, point
            seen += 1
    assert seen > 3


def test_the_manual_states_every_lemma_as_the_checker_has_it():
    manual = (Path(__file__).parents[3] / "docs" / "proof-rules.md").read_text(encoding="utf-8")
    for name, lemma in LEMMAS.items():
        (row,) = (line for line in manual.splitlines() if line.startswith(f"| `{name}` |"))
        assert re.findall("`(.*?)`", row) == [name, *lemma.premises, lemma.conclusion]


def test_a_root_has_no_derivative_where_its_base_may_be_zero():
    context = steps.conditions(Problem((), tuple(parse_clauses("x >= 0").relations), (), NAMES, frozenset()))
    with pytest.raises(Rejected, match="x > 0"):
        derivative(context, Reader(context).read(parse_expression("sqrt(x)")), "x")
