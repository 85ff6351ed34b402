"""One short use of each library that we depend on, through the command. `make oldest` runs it at their lower bounds."""

import json
from pathlib import Path

import pytest

LEARNER = """
class Stubborn:
    def __init__(self, arms): ...
    def select(self): return 0
    def update(self, arm, gain): ...
"""
QUICK = ("--profile", "quick", "--jobs", "1")


@pytest.fixture
def answers(cli, tmp_path):
    def run(*arguments, status=0):
        done = cli(*arguments, "--json", "--out", "out")
        assert done.returncode == status, done.stderr
        assert (tmp_path / "out/report.html").exists()
        # A library's banner on standard output would fail here.
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\ln(1 + x) \ge x - x^2/2", "proved"),
        ("x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2", "proved"),
        ("log(1 + x) <= 0.8*sqrt(x)", "refuted"),
    ],
)
def test_prove(answers, cli, claim, verdict):
    [answer] = answers("prove", claim, "--given", "x >= 0", status=int(verdict == "refuted"))
    assert answer["verdict"] == verdict
    assert cli("check", "out").returncode == 0


def test_check(cli):
    stored = Path(__file__).parent / "format/format-1"
    paths = sorted(stored.glob("*.json"))
    done = cli("check", *paths, "--claims", stored / "claims.py", "--json")
    assert [json.loads(line)["accepted"] for line in done.stdout.splitlines()] == [True] * len(paths)


def test_a_search_over_cases(answers):
    assert answers("run", "be/lemma-3", *QUICK)[0]["verdict"] == "supported"


def test_simulate(answers, tmp_path):
    (tmp_path / "points.csv").write_text("1,0\n0,1\n")
    (tmp_path / "gains.csv").write_text("0.2,0.7\n")
    game = ("--points", "points.csv", "--gains", "gains.csv", "--horizon", "1000", "--trials", "2")
    assert len(answers("simulate", "exp3", *game)) == 1


@pytest.mark.parametrize(("body", "f"), [("0 <= x, y <= 0.7", "|x - y|/2"), ("x^2 + y^2 <= 1/4", "(x^2 + y^2)/2")])
def test_mass(answers, body, f):
    [answer] = answers("mass", "--body", body, "--f", f, "--g", "x/2 - 1/4", "--eps", "0.01", *QUICK)
    assert answer["verdict"] in ("proved", "supported")


def test_audit(answers, tmp_path):
    (tmp_path / "learner.py").write_text(LEARNER)
    claim = ("--arms", "2", "--horizon", "400", "--bound", "sqrt(T)")
    [answer] = answers("audit", "learner.py:Stubborn", *claim, *QUICK, status=1)
    assert answer["verdict"] == "refuted"


def test_help(cli):
    assert "prove" in cli("--help").stdout
