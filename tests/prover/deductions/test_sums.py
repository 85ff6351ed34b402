"""Each method finds a deduction that the checker accepts, and none is found for a claim that is false."""

import re
from dataclasses import replace

import pytest

from verify.checker.deductions import Replay
from verify.checker.deductions.scope import FALSE
from verify.checker.sequents import to_prove
from verify.claims.deductions import Deduction, Reasoning
from verify.claims.inequalities import InequalityStatement
from verify.maths.grammar import parse_term
from verify.maths.problem import read_sequent
from verify.prover.deductions import find_deduction
from verify.prover.deductions.frames import Frame

AMPLE = 60
A, S, SO_FAR = "sum(a[t] for t in 1..T)", "sum(a[s] for s in 1..t)", "all(0 < a[t] <= 1 for t in 1..T)"
MOMENTUM = "0 < b < 1; m[0] == 0; all(m[t] == b*m[t - 1] + g[t] for t in 1..T)"
TRUE = {
    "the bound as a potential": (f"sum(a[t]/sqrt({S}) for t in 1..T) <= 2*sqrt({A})", SO_FAR),
    "an integral after the first term": ("sum(1/t^2 for t in 1..T) <= 2", ""),
    "partial fractions": ("sum(1/(k*(T - k)) for k in 1..T - 1) <= 2*(1 + log(T))/T", ""),
    "a restricted range": ("sum(1/sqrt(t) for t in 1..T if t > 4) <= 2*sqrt(T)", ""),
    "a tangent": ("sum(b^t*sqrt(t + 1) for t in 0..T) <= 2/(1 - b)^(3/2)", "0 < b < 1"),
    "the value of a series": ("sum(1/(t*(t + 1)) for t in 1..inf) == 1", ""),
    "the squares": ("sum(6*c/(pi^2*t^2) for t in 1..T) <= c", "c > 0"),
    "a product by induction": ("prod(1 - 1/(2*t) for t in 1..T) >= 1/(2*sqrt(T))", ""),
    "a product that cancels": ("prod(1 - 1/(t + 1)^2 for t in 1..T) >= 1/2", ""),
    "the binomial theorem": ("sum(binom(T, k)*2^k for k in 0..T) == 3^T", ""),
    "gradient descent": (
        "sum(g[t]*(x[t] - u) for t in 1..T) <= u^2/(2*c) + c/2*sum(g[t]^2 for t in 1..T)",
        "c > 0; x[1] == 0; all(x[t + 1] == x[t] - c*g[t] for t in 1..T)",
    ),
    "momentum": ("sum(m[t]^2 for t in 1..T) <= sum(g[t]^2 for t in 1..T)/(1 - b)^2", MOMENTUM),
    "an invariant for the domain": (
        "sum(x[t]^2/V[t] for t in 1..T) <= log(V[T])",
        "V[0] == 1; all(V[t] == V[t - 1] + x[t]^2 for t in 1..T)",
    ),
    "summation by parts": (
        "sum(sqrt(t)*(b[t] - b[t + 1]) for t in 1..T) <= sqrt(T)",
        "all(0 <= b[t] <= 1 for t in 1..T + 1)",
    ),
    "two steps back": ("F[T] <= 2^T", "F[1] == 1; F[2] == 1; all(F[t + 2] <= F[t + 1] + F[t] for t in 1..T)"),
    "an absolute value": ("abs(m[T]) <= 1/(1 - b)", f"{MOMENTUM}; all(abs(g[t]) <= 1 for t in 1..T)"),
    "a minimum below the mean": (f"T*min(a[t] for t in 1..T) <= {A}", ""),
    "a maximum of partial sums": (f"max({S} for t in 1..T) <= T", SO_FAR),
    "the largest entry": ("u[T] <= 2", "all(0 <= u[t] <= 1 + sum(u[s]/(2*T) for s in 1..t) for t in 1..T)"),
    "the larger of two sums": (f"max({A}, sum(a[t]^2 for t in 1..T)) <= T", SO_FAR),
    "Gronwall": ("x[T] <= 2^(T - 1)", "all(x[t] <= 1 + sum(x[s] for s in 1..t - 1) for t in 1..T)"),
}
FALSE_CLAIMS = {
    "only from 8700 terms on": ("sum(1/(t*log(t)) for t in 2..T) <= 3", ""),
    "undefined at one index": ("sum((t - 3)/(t - 3) for t in 1..T) <= T", ""),
    "a series that diverges": ("sum(1/t for t in 1..inf) >= 1", ""),
}


def sequent_of(claim, given):
    given = [*filter(None, given.split("; ")), *["T >= 1"] * bool(re.search(r"\bT\b", claim))]
    statement = InequalityStatement(claim, tuple(given), ("T",) * ("T >= 1" in given))
    return to_prove(read_sequent(statement), Deduction(Reasoning(())))


def replay_without_z3(sequent, proof):
    assert proof is not None
    Replay(lambda _: False).sequent(sequent, proof)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_gets_a_deduction(name):
    sequent = sequent_of(*TRUE[name])
    replay_without_z3(sequent, find_deduction(sequent, AMPLE))


@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_a_false_claim_gets_none(name):
    assert find_deduction(sequent_of(*FALSE_CLAIMS[name]), 0.7) is None


def test_conditions_that_contradict_one_another_at_an_index():
    sequent = replace(sequent_of(f"{A} <= 0", f"{SO_FAR}; all(a[t] >= 2 for t in 1..T)"), goals=(FALSE,))
    replay_without_z3(sequent, find_deduction(sequent, AMPLE))


def test_conditions_that_contradict_a_sum():
    sequent = replace(sequent_of(f"{A} <= 0", f"{SO_FAR}; {A} > T"), goals=(FALSE,))
    replay_without_z3(sequent, find_deduction(sequent, AMPLE))


def test_steps_that_need_one_another_are_proved_together_and_a_false_one_is_not():
    given = "x[1] == 1; y[1] == 1; all(x[t + 1] == 3 - y[t] and y[t + 1] == x[t]/2 for t in 1..T)"
    texts = ("x[t] <= 7/2", "y[t] >= -1/2", "x[t] >= -1", "y[t] <= 2")
    steps = [parse_term(f"all({text} for t in 1..T)", "p") for text in texts]
    false, proved = parse_term("x[T] <= 1", "p"), []
    sequent = sequent_of("x[T] + y[T] <= 11/2", given)
    replay_without_z3(sequent, find_deduction(sequent, AMPLE, [false, *steps], proved=proved.append))
    assert set(proved) == set(steps)


def test_a_search_that_is_cut_short_goes_on(monkeypatch):
    sequent = sequent_of("sum(log(t)/sqrt(t) for t in 1..T) <= 2*sqrt(T)*log(T)", "")
    assert find_deduction(sequent, 0) is None
    monkeypatch.setattr("verify.prover.deductions.Deepening", lambda *_: pytest.fail("it began again"))
    # The turns grow, since one step may outlast a short turn on a slow machine.
    attempts = (find_deduction(sequent, 0.03 * 1.5**turn) for turn in range(15))
    replay_without_z3(sequent, next(filter(None, attempts), None))


def test_facts_that_no_leaf_needs_are_left_out():
    proof = find_deduction(sequent_of("x[T + 1] <= x[T] + 1", "all(x[t + 1] <= x[t] for t in 1..T)"), AMPLE)
    assert [type(step).__name__ for step in proof.steps] == ["Instance"]


def test_the_sign_of_a_sum_is_not_sought_again_at_each_new_index(monkeypatch):
    """The terms of a sum over k bring in one over i, and those bring in the first again."""
    inner, each = "sum(b[k, i]*m[i] for i in 1..T)", "for k in 1..T)"
    given = f"p in simplex(T); all(m[i] == sum(p[k]*b[k, i] {each} for i in 1..T); all(Y[k] == {inner} {each}"
    sequent = sequent_of(f"sum(p[k]*(Y[k] - 1)^2 {each} <= 2 + sum(2*p[k]*{inner}^2 {each}", given)
    frames, child = [], Frame.child
    monkeypatch.setattr(Frame, "child", lambda frame, *scopes: frames.append(frame) or child(frame, *scopes))
    replay_without_z3(sequent, find_deduction(sequent, AMPLE))
    assert max(len(frame.chain) for frame in frames) < 8
