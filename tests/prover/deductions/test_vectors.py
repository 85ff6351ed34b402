import json
from pathlib import Path

import pytest

from verify.checker.deductions import Replay
from verify.checker.sequents import to_prove
from verify.claims.deductions import Deduction, Reasoning
from verify.maths.grammar import parse_term
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.prover.deductions import find_deduction
from verify.prover.deductions.calculus import slope
from verify.prover.deductions.solving import isolated
from verify.syntax.statements import read_typed
from verify.syntax.typed import Typed

BENCHMARK = Path(__file__).parents[3] / "benchmarks/lemmas/vectors.jsonl"
CLAIMS = {row["id"]: row for row in map(json.loads, BENCHMARK.read_text().splitlines())}
NEEDING = {
    "multipliers on the simplex": "gibbs tsallis-range overlap positive-part",
    "a sum that may vanish": "jensen-root norm-chain",
    "relaxations": "hedge-round log-sum-exp popoviciu subgaussian-tail means kantorovich",
    "the library, beyond what the textbook's tests prove": "paley-zygmund expected-maximum-of-many",
    "one index apart": "tsallis-self-bounding gini-near-vertex",
    "events": "union-bound second-moment-method",
    "the tower rule": "tower total-variance martingale-step conditional-convex",
    "bounds under a condition": "conditional-cauchy-schwarz azuma-step drift",
    "an exchange of sums": "bias-variance norm-of-sum",
    "elimination": "cocoercive projection-nonexpansive projected-step concave-subadditive frank-wolfe-step",
    "tangents at a mean": "clipped-variance jensen-weights online-to-batch stochastic-descent",
    "monotonicity": "chebyshev-association",
    "potentials": "tuned-regret anytime-regret",
    "eigenvalues": "rayleigh loewner-order trace-of-definite",
}


def posed(row):
    lists = (tuple(row.get(name, ())) for name in ("given", "integers", "random"))
    return to_prove(read_sequent(read_typed(Typed(row["claim"], *lists)).statement), Deduction(Reasoning(())))


@pytest.mark.parametrize("name", " ".join(NEEDING.values()).split())
def test_the_checker_accepts_the_deduction_without_z3(name):
    sequent = posed(CLAIMS[name])
    proof = find_deduction(sequent, 60)
    assert proof
    Replay(lambda _: False).sequent(sequent, proof)


@pytest.mark.parametrize(
    ("term", "atom", "value"),
    [
        ("log(a[1]) - 2*log(b)", "a[1]", "b^2"),
        ("b*sqrt(a[1]) - c", "sqrt(a[1])", "c/b"),
        ("a[1] + exp(a[1])", "a[1]", None),
    ],
)
def test_an_atom_is_isolated_where_it_stands_once(term, atom, value):
    found = isolated(parse_term(term), parse_term(atom))
    assert (found and to_text(found)) == value


def test_a_derivative_treats_other_atoms_as_constants():
    assert to_text(slope(parse_term("a[1]^2*f(a[1])"), parse_term("a[1]"))) in ("2*a[1]*f(a[1])", "2*f(a[1])*a[1]")
    assert slope(parse_term("abs(a[1])"), parse_term("a[1]")) is None
