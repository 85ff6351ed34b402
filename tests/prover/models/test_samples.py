"""Floats agree with the checker's arithmetic, and samples meet their conditions without refuting what is true."""

import numpy as np
import pytest
from flint import arb

from verify.claims.inequalities import InequalityStatement
from verify.maths.evaluation import Undefined
from verify.maths.grammar import parse_term
from verify.maths.models import ModelEvaluator
from verify.maths.problem import read_sequent
from verify.prover.models.evolution import Population
from verify.prover.models.genes import Layout
from verify.prover.models.plan import plan_for
from verify.prover.models.samples import Samples
from verify.prover.models.witnesses import Witness

POSITIVE = read_sequent(
    InequalityStatement("sum(a[t] for t in 1..T) >= 0", ("T >= 1", "all(a[t] > 0 for t in 1..T)"), ("T",))
)


@pytest.mark.parametrize(
    "term",
    [
        "sum(a[t]*sum(a[s] for s in 1..t - 1) for t in 1..T)",
        "sum(prod(1 + a[s] for s in t + 1..T) for t in 0..T)",
        "sum(max(a[s] for s in t - 1..t + 1) + sum(a[s]/(t + s) for s in 1..t) for t in 1..T)",
        "sum(sum(a[s]*a[t] for s in 1..T if s != t) for t in 1..T) + max(a[t] for t in 2..T)",
        "sum(log(a[t]) for t in 1..T if a[t] > 0) + a[T]^(1/3) + 1/a[1]",
        "sum(binom(T, k)*a[k]/factorial(k) for k in 0..T + 1)",
        "E(Var(X, Y)) + P(X >= Y)",
        "det(A) + eigmin(A) + dot(x, inverse(A + 9*identity(d))*x) + opnorm(A)",
        "f(x) + dot(grad(f, 2*x), x) + g(a[1], a[2]) + norm(proj(K, x))",
    ],
)
def test_floats_agree_with_exact_values(term):
    given = ("T >= 1", "x in reals(d)", "A in reals(d, d)")
    sequent = read_sequent(InequalityStatement(f"{term} >= 0", given, ("T", "d"), ("X", "Y") * ("X" in term)))
    plan, side = plan_for(sequent), sequent.goals[0].left
    layout = Layout(plan, dict.fromkeys(plan.sizes, 3), tame=True)
    with np.errstate(all="ignore"):
        batch = Population(layout, rng := np.random.default_rng(0), 8).build(layout.draw(rng, 8))
        for column in range(batch.count):
            witness = Witness(plan, batch.take([column]), lambda x: np.ones(x.count, bool), False)
            model = next(witness.models(0, 0))
            try:
                exact = float(arb(ModelEvaluator(sequent, model).value(side)))
            except Undefined:
                exact = np.nan
            assert witness.values.value(plan.lowering.term(side)) == pytest.approx(exact, abs=1e-9, nan_ok=True)
            alone = batch.take([column]).value(plan.lowering.term(side))[0]
            assert batch.value(plan.lowering.term(side))[column] == pytest.approx(alone, nan_ok=True)


@pytest.mark.parametrize(
    ("proposition", "false"),
    [
        ("all(a[t] > 0 for t in 1..T)", False),
        ("a[T + 1] > 0", True),
        ("T <= 3", True),
        ("log(1 + a[1]/10^20) >= a[1]/10^21", False),
        ("sqrt(a[1])^2 - a[1] == 0", False),
        ("((1/(1 + a[1]))^5000)^(1/5000) > 1/(2 + a[1])", False),
        ("sum(1/t^2 for t in 1..inf) <= 1.645", False),
        ("sum(1/t^2 for t in 1..inf) <= 1.6", True),
        ("unheard <= 0", False),
    ],
)
def test_only_what_is_clearly_false_is_refuted(proposition, false):
    assert Samples(POSITIVE, 0).refutes(parse_term(proposition, "p")) == false


def test_a_new_index_stays_in_its_range():
    inside = Samples(POSITIVE, 0).inside(parse_term("all(a[t] > 0 for t in 2..T if t != 3)", "p"), "n")
    places = inside.values(parse_term("n"))
    assert {2, 4, 5, 6, 7} <= set(places)
    assert not {0, 1, 3} & set(places)
    assert (places <= inside.values(parse_term("T"))).all()
    assert len(inside.where(parse_term("n > 2", "p"))) == np.count_nonzero(places > 2)
