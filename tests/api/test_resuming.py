"""`--resume` keeps what is decided for the same inputs and code, and nothing else."""

from pathlib import Path

import pytest

import verify
from verify import Claim, inequality
from verify.claims.certificate import Inconclusive
from verify.runner.workers import answer
from verify.support.claim import Finding

CLAIMS = """
from hypothesis import strategies
from verify import at_most, claim, inequality
easy = inequality("easy", "1 < 2")
@claim("listed", every=[1])
def listed(n: int): return at_most(n, 1)
@claim("searched", over=strategies.integers(0, 1))
def searched(n: int): return at_most(n, 1)
"""


@pytest.fixture
def redone(tmp_path, monkeypatch):
    """Resumes in this process, and tells which claims were searched."""
    monkeypatch.chdir(tmp_path)

    def resume(*targets, **options):
        searched = []

        def answers(tasks, effort):
            searched.extend(task.id for task in tasks)
            return [(task, answer(task, effort, False)) for task in tasks]

        monkeypatch.setattr("verify.api.running.answers", answers)
        verify.run(*targets, out="out", resume=True, profile="quick", **options)
        return searched

    return resume


def test_an_undecided_claim_is_done_again_and_replaced(redone):
    class CutShort(Claim):
        def search(self, effort):
            return Finding(Inconclusive("its worker was killed"))

    claim = inequality("a", "1 < 2")
    assert redone(CutShort("a", claim.statement, {})) == redone(claim) == ["a"]
    assert redone(claim) == []
    assert sorted(path.name for path in Path("out").glob("a*")) == ["a.json", "a.json.superseded"]
    assert "undecided" not in Path("out/summary.md").read_text()


def test_a_changed_statement_is_done_again_and_its_neighbours_are_not(redone):
    for second, expected in (("1 < 2", ["a", "b"]), ("1 < 3", ["b"])):
        Path("c.toml").write_text(f"[a]\nclaim = '1 < 2'\n[b]\nclaim = '{second}'")
        assert redone("c.toml") == expected


def test_a_budget_matters_to_a_search_and_code_to_all_that_run_it(redone):
    Path("mine.py").write_text(f"if False: import helper\n{CLAIMS}")
    Path("helper.py").write_text("LIMIT = 1")
    assert redone("mine.py") == ["easy", "listed", "searched"]
    assert redone("mine.py") == []
    assert redone("mine.py", budget=100) == ["searched"]
    Path("helper.py").write_text("LIMIT = 2")
    assert redone("mine.py", budget=100) == ["listed", "searched"]


def test_a_mended_learner_is_audited_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("learner.py").write_text(
        "from choice import ARM\nclass Fixed:\n    def __init__(self, arms, horizon, seed): pass\n"
        "    def select(self): return ARM\n    def update(self, arm, gain): pass\n"
    )
    for arm, verdicts in (("-7", {"crashed"}), ("0", {"refuted"})):
        Path("choice.py").write_text(f"ARM = {arm}")
        claim = verify.learner_claim("learner.py:Fixed", arms=2, horizon=20, bound="1")
        [result] = verify.run(claim, out="out", resume=True, profile="quick", jobs=1)
        assert result.verdict in verdicts
    assert "crashed" not in Path("out/summary.md").read_text()
    assert str(result).endswith("--rerun --claims learner.py")
    assert verify.check(result.path, claims="learner.py", rerun=True)
