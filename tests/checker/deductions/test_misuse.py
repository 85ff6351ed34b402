"""Each rule, used rightly and then wrongly. A misuse must be refused, or leave a goal that is false."""

import pytest
from msgspec.structs import replace

from verify.checker.deductions import Replay, start
from verify.checker.deductions.keys import key
from verify.checker.deductions.rules import apply, subgoals
from verify.checker.deductions.scope import Goal
from verify.claims import deductions as d
from verify.claims.errors import BadInput, Rejected
from verify.claims.inequalities import InequalityStatement
from verify.claims.proofs import Evident, Proof
from verify.maths.grammar import parse_given
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import Binder, Lambda, Relation
from verify.maths.walking import fresh_name, substitute
from verify.prover.proving import find_proof

NAMES = "a[T] + b[T] + E(X*Y*Z) + c + m + f(c) >= 0"


def scope_of(*given):
    return start(read_sequent(InequalityStatement(NAMES, given, ("T", "m"), ("X", "Y", "Z"))))


def justified(goal):
    """By scalar reasoning from all the relations that are known, or None."""
    scope, claim = goal
    if key(claim) in scope.facts:
        return d.Known()
    if isinstance(claim, Binder):
        fix = d.Fix(fresh_name("k", scope.symbols))
        return filled(fix, subgoals(goal, fix))
    facts = [fact for fact in scope.facts.values() if isinstance(fact, Relation)]
    proof = find_proof(scope.scalar_problem(facts, claim)[0], 0.3)
    return proof and d.Scalar(tuple(map(to_text, facts)), proof)


def filled(rule, goals):
    by = tuple(map(justified, goals))
    return replace(rule, by=by) if all(by) else None


def yields(step, *given):
    """The step's facts, if the checker accepts it."""
    scope = scope_of(*given)
    try:
        outcome = apply(scope, step)
    except (Rejected, BadInput):
        return None
    if (whole := filled(step, outcome.goals)) is None:
        return None
    Replay(lambda query: False).learn(scope, [whole])
    return [to_text(fact) for fact in outcome.facts]


SUM, SQUARES = "sum(a[t] for t in 1..T)", "sum(a[t]^2 for t in 1..T)"
LAST = {"a[i]": "a[i]", "l": "1", "h": "T"}
GIVEN_Y = "E(X[v] for v if Y[v] == Y[w])"
GIVEN_YZ = "E(X[v] for v if Y[v] == Y[w], Z[v] == Z[w])"
POSITIVE = "all(a[t] > 0 for t in 1..T)"
EX = "E(X[w] for w)"

RIGHT = [
    (d.Show("c^2 >= 0"), [], "c^2 >= 0"),
    (d.Cite("sum-last", LAST), ["T >= 1"], "sum(a[i] for i in 1..T) == sum(a[i] for i in 1..T - 1) + a[T]"),
    (d.Cite("log-tangent", {"x": "c"}), ["c > 0"], "log(c) <= c - 1"),
    (d.Instance(POSITIVE, "T"), [POSITIVE, "T >= 1"], "a[T] > 0"),
    (d.Termwise(f"{SQUARES} >= 0", "s"), [], f"{SQUARES} >= 0"),
    (d.Termwise(f"{SQUARES} + sum(1 for t in 1..T) >= 2*{SUM}", "s"), ["T >= 0"], f"{SQUARES} + T*1 >= 2*{SUM}"),
    (d.Termwise(f"{EX} + E(1 for w) > {EX}", "v"), ["E(X) >= 0"], f"{EX} + 1 > {EX}"),
    (d.Dominated("E(X[w]/2 for w)", EX, "v"), ["E(X) >= 0"], "finite(E(X[w]/2 for w))"),
    (d.Congruent("a[m]", "a[T]"), ["m == T"], "a[m] == a[T]"),
    (d.Branch("if(c > 0, c, 0)", holds=False), ["c <= 0"], "if(c > 0, c, 0) == 0"),
    (d.Extremum("max(a[t] for t in 1..T)", "s"), ["T >= 1"], "max(a[t] for t in 1..T) == a[s]"),
    (d.Induction("all(n >= 1 for n in 1..T)", "n"), [], "all(n >= 1 for n in 1..T)"),
    (d.Tower(f"E({GIVEN_Y} for w)"), ["E(X) >= 0"], f"E({GIVEN_Y} for w) == E(X[w_1] for w_1)"),
]
WRONG = {
    "showing what is undefined": (d.Show("log(c) == log(c)"), []),
    "showing with an unknown name": (d.Show("z^2 >= 0"), []),
    "showing with a family of another arity": (d.Show("a[T, T]^2 >= 0"), []),
    "splitting an empty sum": (d.Cite("sum-last", LAST), ["T >= 0"]),
    "splitting at an end that is no integer": (d.Cite("sum-last", LAST | {"h": "c"}), ["c >= 1"]),
    "splitting off an undefined term": (d.Cite("sum-last", LAST | {"a[i]": "log(a[i])"}), ["T >= 1"]),
    "leaving a name of a theorem free": (d.Cite("sum-last", {"a[i]": "a[i]", "l": "1"}), ["T >= 1"]),
    "a number for a family": (d.Cite("sum-last", {"a": "1", "l": "1", "h": "T"}), ["T >= 1"]),
    "a vector for a number": (d.Cite("square", {"x": "vector(c for i in 1..T)"}), []),
    "a theorem that does not exist": (d.Cite("fermat", {}), []),
    "convexity of any function": (d.Cite("convex-on-line", {"f": "f", "x": "c", "y": "m"}), []),
    "the logarithm of any product": (d.Cite("product-log", LAST), []),
    "splitting a series that may diverge": (d.Cite("series-split", LAST), ["T >= 1"]),
    "an instance past the range": (d.Instance(POSITIVE, "T + 1"), [POSITIVE, "T >= 1"]),
    "an instance in an empty range": (d.Instance(POSITIVE, "1"), [POSITIVE]),
    "an instance between integers": (d.Instance(POSITIVE, "3/2"), [POSITIVE, "T >= 2"]),
    "an instance of what is not known": (d.Instance(POSITIVE, "1"), ["T >= 1"]),
    "an instance outside its condition": (
        d.Instance("all(a[t] > 0 for t in 1..T if t != m)", "1"),
        ["all(a[t] > 0 for t in 1..T if t != m)", "T >= 1"],
    ),
    "a strict sum over nothing": (d.Termwise("sum(exp(a[t]) for t in 1..T) > 0", "s"), ["T >= 0"]),
    "counting a range that runs backwards": (d.Termwise("sum(1 for t in 1..T) >= 0", "s"), []),
    "counting up to a fraction": (d.Termwise("sum(1 for t in 1..c) >= 0", "s"), ["c >= 1"]),
    "sums over two ranges": (d.Termwise(f"{SQUARES} == sum(a[t]^2 for t in 1..m)", "s"), []),
    "a product of sums": (d.Termwise(f"{SUM}*{SUM} == {SQUARES}", "s"), []),
    "a root of a sum": (d.Termwise(f"sqrt({SQUARES}) == sum(abs(a[t]) for t in 1..T)", "s"), []),
    "a constant outside the sums": (d.Termwise("sum(a[t] + 1 for t in 1..T) == 1 + " + SUM, "s"), []),
    "terms that differ": (d.Termwise(f"sum(a[t] + 1 for t in 1..T) != {SUM}", "s"), ["T >= 1"]),
    "an index that is already taken": (d.Termwise("sum(c - t for t in 1..T) == 0", "c"), []),
    "maxima term by term": (d.Termwise("max(-a[t] for t in 1..T) == -max(a[t] for t in 1..T)", "s"), []),
    "an expectation that may be infinite": (d.Termwise("E(X[w]^2 for w) >= 0", "v"), []),
    "an expectation that equals itself": (d.Termwise("E(X[w]^2 for w) == E(X[w]*X[w] for w)", "v"), []),
    "a series that may diverge": (d.Termwise("sum(1/t for t in 1..inf) > 0", "s"), []),
    "conditioning on what cannot happen": (d.Termwise("E(1 for w if X[w] == X[w] + 1) < 0", "v"), []),
    "conditioning on a value": (d.Termwise("E(1 for w if X[w]^2 == -1) < 0", "v"), []),
    "dominating by less": (d.Dominated("E(X[w]^2 for w)", EX, "v"), ["E(X) >= 0"]),
    "dominating by what may be infinite": (d.Dominated(EX, "E(2*X[w] for w)", "v"), []),
    "dominating a series by a constant": (d.Dominated("sum(1 for t in 1..inf)", "sum(1 for t in 1..inf)", "s"), []),
    "entries at different places": (d.Congruent("a[m]", "a[T]"), []),
    "entries of different families": (d.Congruent("a[T]", "b[T]"), []),
    "sums to different ends": (d.Congruent(SUM, "sum(a[t] for t in 1..m)"), []),
    "a sum and a product": (d.Congruent(SUM, "prod(a[t] for t in 1..T)"), []),
    "maxima with different conditions": (
        d.Congruent("max(a[t] for t in 1..T if t > 1)", "max(a[t] for t in 1..T if t > 2)"),
        [],
    ),
    "cases with different signs": (d.Congruent("if(c > 0, 1, 0)", "if(c >= 0, 1, 0)"), []),
    "the wrong branch": (d.Branch("if(c > 0, c, 0)", holds=True), ["c >= 0"]),
    "an undefined branch": (d.Branch("if(c <= 0, log(c), 0)", holds=True), ["c <= 0"]),
    "a maximum of nothing": (d.Extremum("max(a[t] for t in 1..T)", "s"), ["T >= 0"]),
    "a maximum of nothing that qualifies": (d.Extremum("max(a[t] for t in 1..T if t != 1)", "s"), ["T >= 1"]),
    "a maximum attained at a known place": (d.Extremum("max(a[t] for t in 1..T)", "m"), ["T >= 1"]),
    "induction without a start": (d.Induction("all(n >= 2 for n in 1..T)", "n"), []),
    "induction without a step": (d.Induction("all(n <= 1 for n in 1..T)", "n"), []),
    "induction on the horizon itself": (d.Induction("all(n <= 1 for n in 1..T)", "T"), []),
    "induction from a fraction": (d.Induction("all(2*floor(n) < 2*n for n in 1/2..T)", "n"), []),
    "induction that skips": (d.Induction("all(n >= 1 for n in 1..T if n != 2)", "n"), []),
    "an invariant that drops a value": (d.Induction("all(n/(1 - c)^2 >= 0 for n in 1..T)", "n"), ["0 < c <= 1"]),
    "the tower of what may be infinite": (d.Tower(f"E({GIVEN_Y} for w)"), []),
    "a tower that depends on the outer outcome": (
        d.Tower("E(E(X[v]*Z[w] for v if Y[v] == Y[w]) for w)"),
        ["E(X*Z) >= 0"],
    ),
    "a tower with other conditions": (d.Tower("E(E(X[v] for v if Y[v] == Z[w]) for w)"), ["E(X) >= 0"]),
}


@pytest.mark.parametrize(("step", "given", "fact"), RIGHT, ids=lambda value: type(value).__name__)
def test_a_rule_yields_its_fact(step, given, fact):
    assert fact in yields(step, *given)


@pytest.mark.parametrize("name", WRONG)
def test_a_misuse_yields_nothing(name):
    step, given = WRONG[name]
    assert yields(step, *given) is None


def test_every_step_is_used_rightly_and_wrongly():
    kinds = set(d.Step.__args__)
    assert kinds == {type(step) for step, *_ in RIGHT} == {type(step) for step, _ in WRONG.values()}


def test_a_tower_may_only_forget():
    scope = scope_of().naming("u", integer=False)
    assert apply(scope, d.Tower(f"E({GIVEN_YZ} for w if Y[w] == Y[u])")).facts[-1].right.where
    with pytest.raises(Rejected, match="not inner ones"):
        apply(scope, d.Tower(f"E({GIVEN_Y} for w if Z[w] == Z[u])"))


@pytest.mark.parametrize(
    ("claim", "justification"),
    [
        ("c > 0", d.Known()),
        ("c + 0*log(c - 1) >= 0", d.Known()),
        (
            "defined(0/(c - c))",
            d.After((d.Show("defined(0)", by=(d.Scalar((), Proof((Evident(),))),)),), by=(d.Known(),)),
        ),
        ("c > 0", d.Scalar(("c > 0",), Proof((Evident(),)))),
        ("convex(f)", d.Scalar((), Proof((Evident(),)))),
        ("a[1] == a[2]", d.Scalar((), Proof((Evident(), Evident())))),
        ("sum(1/t for t in 1..10) <= 2.9", d.Computed()),
        ("sum(1/t^2 for t in 1..inf) <= 2", d.Computed()),
        ("c >= 0", d.Computed()),
        ("E(w for w) == 1", d.Computed()),
        ("c >= 0", d.Fix("t", by=(d.Known(),))),
        ("all(t >= 0 for t in m..T)", d.Fix("c", by=(d.Known(),))),
        ("c > 0", d.Split("c > 0", by=(d.Known(),))),
        ("c > 0", d.Split("c > 0", by=(d.Known(), d.Known()))),
        ("c >= 0", d.Split("log(c) > 0", by=(d.Known(), d.Known()))),
    ],
)
def test_a_misused_justification_is_rejected(claim, justification):
    with pytest.raises((Rejected, BadInput, ArithmeticError)):
        Replay(lambda query: False).justify([Goal(scope_of("c >= 0"), parse_given(claim))], [justification])


def test_the_range_of_an_index_does_not_leak_out_of_its_scope():
    step = d.Termwise("sum(T - 1 + 0*t for t in 2..T) >= 0", "n")
    assert yields(step) is not None
    assert justified(Goal(apply(scope_of(), step).scope, parse_given("T >= 2"))) is None


def test_a_condition_is_instantiated_and_not_rewritten():
    bound = "all(a[t] <= 2/T for t in 1..T)"
    assert yields(d.Instance(bound, "m"), bound, "1 <= m <= T") == ["a[m] <= 2/T"]


def test_no_index_captures_a_variable():
    scope = scope_of().naming("i", integer=True)
    [fact] = apply(scope, d.Cite("sum-reflect", {"a[j]": "i*j", "l": "1", "h": "i"})).facts
    assert key(fact.left) == key(parse_given("sum(i*t for t in 1..i)"))


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("sum(a[t + 1 - 1]*2 for t in 1..T)", "sum(a[s] + a[s] for s in 1..T + 0)", True),
        ("c*m <= 2", "2 - m*c >= 0", True),
        ("a[T]/a[T]", "1", False),
        ("sqrt(c)^2", "c", False),
        ("sum(sum(a[s] for t in 1..T) for s in 1..m)", "sum(sum(a[t] for t in 1..T) for s in 1..m)", False),
        ("sum(a[T] for T in 1..T)", "sum(a[T] for t in 1..T)", False),
        ("c < 0", "c <= 0", False),
        ("c < 0", "c > 0", False),
        ("exp[c]", "exp(c)", False),
    ],
)
def test_keys(first, second, same):
    assert (key(parse_given(first)) == key(parse_given(second))) is same


def test_keys_leave_the_atoms_of_the_normal_form_alone():
    key(parse_given("log(m) + e"))
    assert yields(d.Show("log(m) <= m - 1 and e > 2"), "m >= 1")


def test_convergence_does_not_pass_from_a_sum_to_a_series_with_the_same_value():
    series = "sum(1 for t in 1..inf)"
    single = f"sum({series} for k in 1..1)"
    scope, replay = scope_of(), Replay(lambda query: False)
    for step in (d.Termwise(f"sum({series} + 0*k for k in 1..1) == {single}", "s"), d.Dominated(single, single, "s")):
        scope = replay.learn(scope, [filled(step, apply(scope, step).goals)])
    # Its instance at n = series - single, which is 0, would say that the series converges.
    with pytest.raises(Rejected, match="only a sum or an expectation"):
        apply(scope, d.Induction(f"all(finite({single} + n) for n in 0..0)", "n"))


@pytest.mark.parametrize("test", ["defined({})", "{} >= 0 and 1 > 0", "all({} >= 0 for j in 1..1)"])
def test_definedness_does_not_pass_to_an_equal_term_as_a_condition_on_an_index(test):
    # The first maximum would have a term and the second none, so that it equals whatever one likes.
    first, second = (f"max(c for k in 1..1 if {test.format(zero)})" for zero in ("0", "0*sqrt(-1)"))
    with pytest.raises(Rejected, match="must be one relation"):
        apply(scope_of(), d.Congruent(first, second))


def test_renaming_an_index_leaves_the_family_of_that_name_substituted():
    family = Lambda(("j",), parse_given("j*i"))
    assert key(substitute(parse_given("sum(i[i] for i in 1..3)"), {"i": family})) == key(
        parse_given("sum(t*i for t in 1..3)")
    )
