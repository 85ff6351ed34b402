import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from verify import BadInput, Effort, Plot
from verify.certificates.writing import to_plain
from verify.convex.mass_claim import claim_from_inputs
from verify.convex.typed.problem import Inputs, read_problem
from verify.report.explain import explain

LINE, DISC = "0 <= x <= 1", "x^2 + y^2 <= 1/4"
SQUARE = "0 <= x <= 0.7, 0 <= y <= 0.7"
TEN = [f"x{i}" for i in range(1, 11)]


def inputs(body, f, g="-1", eps="0.1", threshold="1/8", x0=None, measure=None):
    return Inputs((body,), f, eps, threshold, g, x0, measure)


def certify(*arguments, **options):
    claim = claim_from_inputs(to_plain(inputs(*arguments, **options)))
    certificate = verify.certify(claim, Effort("quick"))
    return certificate, explain(certificate).facts.get("mass")


def test_an_exact_case_on_the_line_has_a_rational_mass():
    # A is [0, 3/16], I_k is [1/5 - 2^-k, 1/5 + 2^-k] within K, and N + 2 = 10.
    certificate, mass = certify(LINE, "max(0, x - 1/5)", "x - 1/5", x0="1/5", eps="0.1")
    scales = [(0, 1), (0, Fraction(7, 10)), (0, Fraction(9, 20)), (Fraction(3, 40), Fraction(13, 40))]
    scales += [(Fraction(1, 5) - Fraction(1, 2**k), Fraction(1, 5) + Fraction(1, 2**k)) for k in range(4, 9)]
    expected = sum(max(0, Fraction(3, 16) - low) / (high - low) for low, high in scales) / 10
    assert (certificate.verdict, Fraction(mass)) == ("proved", expected)


def test_the_papers_bound_fails_for_a_large_eps():
    certificate, mass = certify(LINE, "0", "-9", eps="8")
    assert (certificate.verdict, mass) == ("refuted", "1")


def test_a_sampled_case_agrees_with_the_exact_one_and_is_never_proved_or_refuted():
    _, exact = certify(LINE, "max(0, x - 1/5)", "x - 1/5", x0="1/5")
    certificate, (low, high) = certify(LINE, "max(0, x - 1/5, x^2/2 - 1)", "x - 1/5", x0="1/5")
    assert certificate.verdict == "supported" and Fraction(low) < Fraction(exact) < Fraction(high)
    assert certify(LINE, "x^2/2", "-9", eps="8")[0].verdict == "undecided"
    assert certify(LINE, "x/sqrt(2)", "-9", eps="8")[0].verdict == "undecided"


def test_on_the_line_g_may_just_reach_the_depth_and_ties_count():
    # g(x₀) = ε/8 exactly, so the atom is in A. A hair lower, it is not.
    f, g = "max(-(x - 7/16)/5, 0)", "max(-(x - 1)/5, x - 1) - 1/10"
    assert Fraction(certify(LINE, f, f"{g} - 1e-20", x0="7/16")[1]) - Fraction(87, 800) < Fraction(1, 10**15)
    assert Fraction(certify(LINE, f, g, x0="7/16")[1]) > Fraction(187, 800)


@pytest.mark.parametrize(
    ("body", "f", "g", "eps", "on_a_fine_grid"),
    [
        (LINE, "exp(x - 1) - 1/e", "exp(x - 1) - 1/e - 0.02", "0.01", 0.929488),
        ("|x| <= 1/2", "x^4", "x^4 + x/20 - 0.001", "0.001", 0.99),
        ("0.2 <= x <= 0.9", "x*log(x) + 1/e", "x*log(x) + 1/e - 0.011", "0.01", 0.962503),
        ("x^2 <= 1/5", "|x|", "x/3", "0.1", 0.515835),
    ],
)
def test_any_convex_curve_on_the_line_gets_a_narrow_estimate(body, f, g, eps, on_a_fine_grid):
    certificate, (low, high) = certify(body, f, g, eps=eps)
    assert certificate.verdict == "supported"
    assert Fraction(low) < on_a_fine_grid < Fraction(high) < Fraction(low) + Fraction(1, 1000)


def test_a_quadratic_far_from_the_origin_weighs_the_same():
    def mass(a):
        f = f"((x - {a} - 0.1)^2 + y^2)/2"
        return certify(f"0 <= x - {a} <= 1/2, 0 <= y <= 1/2", f, f"{f} - 0.011", eps="0.01")[1]

    assert [float(Fraction(end)) for end in mass("1e9")] == pytest.approx([float(Fraction(end)) for end in mass("0")])


@pytest.mark.parametrize(
    ("body", "f"),
    [
        (LINE, "|x - 1/2|"),
        (LINE, "(x - 1/2)^4"),
        (SQUARE, "(|x - 0.3| + |y - 0.2|)/2"),
        (DISC, "sqrt(x^2 + y^2)"),
        (f"{DISC}, y >= 0", "y"),
    ],
)
def test_the_search_finds_a_g_that_hides_and_draws_it(body, f):
    certificate, mass = certify(body, f, None, eps="0.01")
    assert certificate.verdict == "supported"
    assert Fraction(mass if isinstance(mass, str) else mass[1]) < Fraction(1, 2)
    labels = {series.label for plot in certificate.exhibits if isinstance(plot, Plot) for series in plot.series}
    assert {"f", "g", "A", "x₀", "α"} <= labels


@pytest.mark.parametrize(
    ("body", "options", "measure", "words"),
    [
        (LINE, {}, "paper", "≥ 1/8·max(ε, f) a mass of at least 1/(8 log(1 + 1/ε))"),
        (LINE, {"measure": "cone"}, "cone", "> 1/8·max(ε, f) a mass of more than 1/18"),
        (SQUARE, {}, "cone", "> 1/12·max(ε, f) a mass of more than 1/24"),
        (SQUARE, {"threshold": "1/2"}, "cone", "> 1/2·max(ε, f) a mass of at least (1/3)^6/8"),
        (SQUARE, {"measure": "ladder"}, "ladder", "> 1/8·max(ε, f) a mass of at least 1/(32 log(1 + 2/ε))"),
    ],
)
def test_each_measure_has_its_own_threshold_and_bound(body, options, measure, words, tmp_path):
    (result,) = verify.mass(body, "x", "-x", eps="0.1", **options, jobs=1, out=tmp_path).results
    statement = result.certificate.statement
    assert (result.certificate.verdict, statement.inputs["measure"]) == ("proved", measure)
    assert words in statement.text.replace("0.125", "1/8").replace("0.5", "1/2")


def test_the_cone_measure_reaches_fifty_variables():
    squares = " + ".join(f"x{i}^2" for i in range(1, 51))
    certificate, (low, high) = certify(f"{squares} <= 1/4", f"sqrt({squares})", "x1", eps="0.1", threshold=None)
    assert certificate.verdict == "supported" and Fraction(low) > Fraction(99, 100) and Fraction(high) <= 1


def test_ten_dimensions_with_the_ladder():
    squares = " + ".join(f"{x}^2" for x in TEN)
    certificate, (low, high) = certify(f"{squares} <= 1/4", f"sqrt({squares})", "x1", eps="0.1", measure="ladder")
    assert certificate.verdict == "supported" and 0 < Fraction(high) - Fraction(low) < Fraction(1, 50)


@pytest.mark.parametrize(
    ("body", "f", "vertices"),
    [
        ("x^2 <= 1/4", "min(|x|, 2)", 2),
        (LINE, "sqrt((x - 1/2)^2)", 2),
        ("x in [0, 1]", "|x + 1| - |x - 2|/4 - x/2", 2),
        ("|x| + |y| <= 1/2", "max(|x|, |y|)", 4),
        ("x_1, x_2 > 0, x_1 + x_2 < 0.7", r"\frac{1}{2} x_1", 3),
    ],
)
def test_piecewise_linear_input_is_exact_however_it_is_written(body, f, vertices):
    problem = read_problem(inputs(body, f))
    assert problem.exact and len(problem.body.vertices) == vertices


@pytest.mark.parametrize("x0", ["0, 0.1", "(0, 1/10)", "y = 0.1, x = 0"])
def test_ways_to_give_the_minimiser(x0):
    assert read_problem(inputs(SQUARE, "x", x0=x0)).x0 == (0, Fraction(1, 10))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (inputs("x >= 0", "x"), "unbounded: from x = 0"),
        (inputs("y >= x^2", "0"), "unbounded, or its diameter"),
        (inputs("1 <= x <= 0", "x"), "empty"),
        (inputs("0 <= x <= 0", "x"), "no interior"),
        (inputs(f"{DISC}, x == 0", "0"), "no interior"),
        (inputs(f"{DISC}, y >= 1/2", "0"), "empty or has no interior"),
        (inputs("0 <= x <= 1 + 1e-30", "x"), "diameter is more than 1"),
        (inputs("0 <= x, y <= 1", "x"), "x = 0, y = 0 and x = 1, y = 1 are 1.414"),
        (inputs("x^2 + 9*y^2 <= 1", "0"), "are 2 apart"),
        (inputs("x^2 + y^2 <= 0.64, x >= 0, y >= 0", "0"), "are 1.13"),
        (inputs(f"{DISC}, x^2 + y^2 >= 0.01", "0"), "not convex: it holds"),
        (inputs(", ".join(f"0 <= x{i} <= 0.1" for i in range(11)), "0", measure="ladder"), "11 variables"),
        (inputs(", ".join(f"0 <= x{i} <= 0.1" for i in range(51)), "0"), "51 variables"),
        (inputs(", ".join(f"0 <= x{i} <= 0.2" for i in range(26)), "0"), "diameter is more than 1"),
        (inputs(SQUARE, "x", measure="paper"), "paper takes at most 1"),
        (inputs(SQUARE, "x", measure="uniform"), "one of cone, ladder, paper"),
        (inputs(SQUARE, "x", threshold="1"), "must be below 1"),
        (inputs(LINE, "min(x, 1 - x)"), "f is not convex: at x = 0"),
        (inputs(DISC, "x*y + 1"), "f is not convex"),
        (inputs(LINE, "x", "-sqrt(x)/9 - x^2"), "g is not convex"),
        (inputs(SQUARE, "exp(x)/3"), "cannot tell that exp"),
        (inputs(LINE, "exp(x)"), "slope is 2.718282 at x = 1"),
        (inputs(LINE, "1 - sqrt(x)"), "not 1-Lipschitz"),
        (inputs(LINE, "x^4/4 - 1e-6"), "must not be negative"),
        (inputs(LINE, "log(x)"), "undefined at x = 0"),
        (inputs(LINE, "x/0"), "undefined"),
        (inputs(LINE, "|x|/(|x| - x)"), "undefined"),
        (inputs(LINE, "9^9^9^9 * x"), "too large"),
        (inputs(LINE, "1e49*(" * 8 + "x^2" + ")" * 8), "too large"),
        (inputs(SQUARE, "1e49*(" * 8 + "x^2" + ")" * 8), "too extreme"),
        (inputs(LINE, "(1 + 1e-30)*x"), "not 1-Lipschitz"),
        (inputs(LINE, "x^2"), "slope is 2 at x = 1"),
        (inputs(DISC, "1.01*(x^2 + y^2)"), "slope is 1.01"),
        (inputs(SQUARE, "x", "x + y - 1"), "g is not 1-Lipschitz"),
        (inputs(LINE, "x - 0.1"), "negative, but it is -0.1 at x = 0"),
        (inputs(DISC, "x"), "must not be negative"),
        (inputs(LINE, "x", "x - 0.09"), "g must dip to or below"),
        (inputs(SQUARE, "x", "x - 0.1", measure="ladder"), "g must dip below"),
        (inputs(LINE, "x", x0="1/2"), "not a minimiser"),
        (inputs(LINE, "x", x0="2"), "not in the body"),
        (inputs(SQUARE, "x", x0="0"), "one number for each of x, y"),
        (inputs(LINE, "y"), "in --f: unknown name y"),
        (inputs(LINE, "x", eps="0"), "--eps must be positive"),
        (inputs(LINE, "x", threshold="-1"), "--threshold must be positive"),
        (inputs(DISC, "0", eps="1e-20"), "the limit is"),
    ],
)
def test_a_broken_hypothesis_is_named(given, message):
    with pytest.raises(BadInput, match=message):
        read_problem(given)


def test_the_command_writes_a_certificate_that_checks_until_it_is_altered(tmp_path):
    def command(*arguments):
        return subprocess.run([sys.executable, "-m", "verify", *arguments], capture_output=True, text=True, check=False)

    done = command("mass", "--body", SQUARE, "--f", "x", "--g", "-x", "--eps", "0.1", "--json", "--out", str(tmp_path))
    line = json.loads(done.stdout)
    assert (done.returncode, line["verdict"], type(line["mass"])) == (0, "proved", str)
    path = Path(line["certificate"])
    assert command("check", str(path)).returncode == 0
    certificate = json.loads(path.read_text(encoding="utf-8"))
    certificate["statement"]["inputs"]["g"] = "-2*x"
    path.write_text(json.dumps(certificate), encoding="utf-8")
    assert command("check", str(path)).returncode == 1
