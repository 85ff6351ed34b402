from dataclasses import replace
from types import SimpleNamespace

import pytest

import verify
from verify import BadInput, inequality
from verify.maths.grammar import parse_term
from verify.maths.problem import read_sequent
from verify.prover.deductions import find_deduction
from verify.support.effort import Effort
from verify.support.references import cited_claims

# In a namespace, since pytest would collect claims at the top level as tests.
LEMMAS = SimpleNamespace(
    tangent=inequality("tangent", "log(1 + x) <= x", given="x > -1"),
    potential=inequality("potential", "R <= log(K)/eta + eta*V", given=["eta > 0", "K >= 2"], assumed=True),
    variance=inequality("variance", "V <= T", assumed=True),
)
TUNED = ["eta = sqrt(log(K)/T)", "K >= 2", "T >= 1"]
SUM = "sum(log(1 + a[t]) for t in 1..T) <= sum(a[t] for t in 1..T)"


def certify(claim, **options):
    return verify.certify(inequality("theorem", claim, **options), Effort(budget=20))


def assumed(claim, id="lemma", **options):
    return inequality(id, claim, assumed=True, **options)


@pytest.mark.parametrize(
    ("claim", "given", "use", "cited"),
    [
        ("log(1 + x) <= 2*x", "x >= 0", LEMMAS.tangent, "tangent"),
        ("log(1 + x) <= 1/T", ["x = 1/T", "T > 0"], LEMMAS.tangent, "tangent"),
        ("log(1 + y^2) <= y^2 + 1", (), LEMMAS.tangent, "tangent"),
        ("log(T) <= T", "T > 0", LEMMAS.tangent, "tangent"),
        (SUM, "a[t] >= 0", LEMMAS.tangent, "tangent"),
        (SUM, "a[t] >= 0", (LEMMAS.tangent, "x = a[t]"), "tangent"),
        ("sum(1/s for s in 1..2*n) <= 2 + log(n)", "n >= 1", "harmonic-sum", "harmonic-sum"),
        (
            "sum(u[k]*v[k] for k in 1..m)^2 <= sum(v[k]^2 for k in 1..m)",
            "sum(u[k]^2 for k in 1..m) <= 1",
            "cauchy-schwarz",
            "cauchy-schwarz",
        ),
        ("E(exp(2*Z)) <= exp(2)", ["-1 <= Z <= 1", "E(Z) == 0"], "hoeffding-lemma", "hoeffding-lemma"),
    ],
)
def test_a_proved_claim_is_instantiated_and_replayed(claim, given, use, cited):
    certificate = certify(claim, given=given, uses=[use], random="Z" if "Z" in claim else ())
    assert (certificate.verdict, certificate.statement.assumed) == ("proved", ())
    assert list(cited_claims(certificate.evidence)) == [cited]


def test_a_lemma_with_an_equation_among_its_conditions_is_cited():
    lemma = inequality("lemma", "x*y <= 1/4", given="y == 1 - x")
    assert list(cited_claims(certify("x*y <= 1", given="x + y == 1", uses=lemma).evidence)) == ["lemma"]


def test_an_idle_lemma_is_not_cited():
    certificate = certify("x <= x^2 + 1", uses=inequality("idle", "1 <= 2"))
    assert (certificate.verdict, cited_claims(certificate.evidence)) == ("proved", {})


def test_a_lemma_does_not_reach_beyond_its_conditions():
    lemma = inequality("lemma", "x <= x^2", given="x >= 1")
    assert certify("x <= x^2", given="x >= 0", uses=lemma).verdict == "refuted"


def test_what_is_assumed_passes_on():
    middle = inequality("middle", "R <= 2*sqrt(T*log(K))", given=TUNED, uses=[LEMMAS.potential, LEMMAS.variance])
    certificate = certify("R <= T + log(K)", given=TUNED, uses=middle)
    assert certificate.verdict == "proved"
    assert [each.id for each in certificate.statement.assumed] == ["potential", "variance"]


@pytest.mark.parametrize(
    ("claim", "options", "reason"),
    [
        ("x <= x + 1", {"uses": inequality("false", "x^2 >= x")}, "false, which is refuted"),
        ("x <= x + 1", {"uses": inequality("empty", "x > 5", given=["x > 1", "x < 0"])}, "empty, which is vacuous"),
        ("R <= sqrt(T*log(K))", {"given": TUNED, "uses": [LEMMAS.potential, LEMMAS.variance]}, "does not follow from"),
        ("W <= T", {"uses": LEMMAS.variance}, "does not follow from"),
        ("x >= 5", {"uses": [assumed("x > 1"), assumed("x < 0", "other")]}, "nothing meets both"),
        ("x >= 1", {"uses": assumed("x >= 1", given="x > 0")}, "applies only if x > 0"),
        ("R <= 1", {"given": "eta > 0", "uses": assumed("R <= 2*eta", given="eta = 1/2")}, "lemma"),
        ("R <= n", {"uses": assumed("R <= n", integers="n")}, "applies only if floor(n) == n"),
    ],
)
def test_these_prove_nothing(claim, options, reason):
    certificate = certify(claim, **options)
    assert certificate.verdict == "undecided"
    assert reason in certificate.evidence.reason


@pytest.mark.parametrize(
    ("uses", "message"),
    [
        ("jenson", "did you mean jensen"),
        ("theorem", "a cycle proves nothing"),
        ([(LEMMAS.variance, "V = x")], "takes no values"),
        ("log-bound with y = 1", "for one of x"),
        ([3], "neither"),
        (assumed("x <= 1", random="x"), "random in only one"),
    ],
)
def test_bad_citations_are_named(uses, message):
    with pytest.raises(BadInput, match=message):
        certify("x <= x + 1", uses=uses)


def test_the_events_of_all_rounds_add():
    each = assumed("all(P(X[t] > a) <= delta/T for t in 1..T)", given="T >= 1", random="X")
    certificate = certify("P(max(X[t] for t in 1..T) > a) <= delta", given="T >= 1", random="X", uses=each)
    assert certificate.verdict == "proved"


def events(count):
    good = [assumed(f"P(X{k} <= {k}) >= 1 - d{k}", f"good-{k}", random=f"X{k}") for k in range(1, count)]
    return [*good, assumed("P(Y > 1) <= c", "bad", random="Y")]


def test_events_add_by_the_union_bound():
    names = {"random": ["X1", "X2", "X3", "Y"], "uses": events(4)}
    assert certify("P(X1 + X2 + X3 + Y <= 7) >= 1 - d1 - d2 - d3 - c", **names).verdict == "proved"
    assert certify("P(X1 + X2 + X3 + Y > 7) <= d1 + d2 + d3 + c", **names).verdict == "proved"
    assert certify("P(X1 + X2 + X3 + Y > 7) <= d1 + d2 + d3", **names).verdict == "undecided"


@pytest.mark.parametrize(
    ("lemma", "claim", "given", "values"),
    [
        (("sum(1/sqrt(t) for t in 1..T) <= O(sqrt(T))", "T >= 1"), "sum(1/sqrt(t) for t in 1..2*n) <= O(n)", (), ""),
        (("log(T)*sqrt(T) <= Otilde(sqrt(T))", "T >= 1"), "log(n)*sqrt(n) + 1 <= Otilde(sqrt(n))", (), ""),
        (
            ("R + T^(1/3) <= O(sqrt(T))", ["T >= 1", "R <= O(sqrt(T))"]),
            "Q + n^(1/3) <= O(sqrt(n))",
            ["Q <= 5*sqrt(n)"],
            "R = Q; T = n; C_given = 5",
        ),
    ],
)
def test_a_lemma_with_an_order_is_cited_with_its_constant(lemma, claim, given, values):
    certificate = certify(
        claim, given=["n >= 1", *given], uses=[(inequality("lemma", lemma[0], given=lemma[1]), values)]
    )
    assert certificate.verdict == "proved"
    assert "O" not in cited_claims(certificate.evidence)["lemma"].claim


def test_a_lemma_with_an_order_gives_no_particular_constant():
    lemma = inequality("lemma", "sum(1/sqrt(t) for t in 1..T) <= O(sqrt(T))", given="T >= 1")
    assert certify("sum(1/sqrt(t) for t in 1..T) <= sqrt(T)", given="T >= 1", uses=lemma).verdict == "refuted"


def test_a_lemma_is_cited_in_the_rounds_that_meet_a_guard():
    rounds = "for t in 1..T if a[t] > 0"
    certificate = certify(f"all(log(1 + a[t]) <= a[t] {rounds})", uses=[(LEMMAS.tangent, f"x = a[t]; {rounds}")])
    assert list(cited_claims(certificate.evidence)) == ["tangent"]


@pytest.mark.parametrize(
    ("bound", "finite"), [("-c <= Y[t] <= c", True), ("abs(Y[t]) <= c", True), ("Y[t] >= 0", False)]
)
def test_an_exponential_moment_is_finite_only_if_the_terms_are_bounded(bound, finite):
    total = "sum(Y[t] for t in 1..T)"
    stated = inequality("stated", f"P({total} >= x) <= 1", given=["T >= 1", f"all({bound} for t in 1..T)"], random="Y")
    sequent = read_sequent(stated.statement)
    goal = parse_term("finite(E(exp(x*sum(Y[w, t] for t in 1..T)) for w))", "p")
    assert bool(find_deduction(replace(sequent, goals=(goal,)), 5 if finite else 0.5)) is finite


def test_the_union_bound_needs_no_citation():
    given = ["P(X > a) <= delta/2", "P(Y <= b) >= 1 - delta/2"]
    assert certify("P(X + Y <= a + b) >= 1 - delta", given=given, random=["X", "Y"]).verdict == "proved"
    assert certify("P(X + Y <= a + b) >= 1 - delta/2", given=given, random=["X", "Y"]).verdict == "refuted"


def test_a_condition_on_every_outcome_holds_of_the_expectations():
    given = ["Z >= k*Y - c*R + h - p*U - q*V", "E(U) == 0", "E(V) == 0"]
    assert certify("E(Z) >= k*E(Y) - c*E(R) + h", given=given, random=list("ZYRUV")).verdict == "proved"


@pytest.mark.parametrize("kind", ["random", "integers"])
def test_a_declared_name_may_occur_only_in_a_definition_that_the_hypotheses_do_not_use(kind):
    given = ["b[t] = 2*F[t]", "c >= 2"]
    lemma = assumed("R <= c", given="c >= 1")
    theorem = certify("R + b[1] <= c + b[1]", given=given, uses=lemma, **{kind: "F"})
    assert theorem.verdict == "proved"
    assert len(theorem.evidence.hypotheses) == 1
