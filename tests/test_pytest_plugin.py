import json

import pytest

import verify

SUITE = """
import verify

holds = verify.inequality("holds", "x <= x + 1")
more = [holds, verify.inequality("fails", "x^2 <= x", given=["x >= 0"])]

def test_inside():
    verify.assert_holds(verify.inequality("inside", "1 < 2"))
"""


def test_claims_are_tests_with_readable_failures_and_certificates(pytester):
    pytester.makepyfile(SUITE)
    result = pytester.runpytest_subprocess("--hypothesis-profile", "deep", "--verify-out", "out")
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["fails is refuted, not proved or supported", "Re-check: verify check *fails.json"])
    profiles = [json.loads(path.read_text())["profile"] for path in (pytester.path / "out").glob("*.json")]
    assert profiles == ["deep"] * 3
    assert (pytester.path / "out/report.html").exists()


def test_a_suite_without_claims_is_left_alone(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_nothing_is_loaded():
            assert not {"flint", "msgspec", "numpy", "hypothesis", "verify.claims"} & set(sys.modules)
            from hypothesis import settings
            assert settings.default.max_examples == 100
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_the_package_is_loaded_from_its_installed_bytecode(pytester):
    pytester.makepyfile(
        """
        from importlib.machinery import SourceFileLoader

        import verify.maths.terms

        def test_it():
            assert isinstance(verify.maths.terms.__loader__, SourceFileLoader)
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_a_projects_own_profile_of_the_same_name_wins(pytester):
    pytester.makeconftest("from hypothesis import settings\nsettings.register_profile('quick', max_examples=7)")
    pytester.makepyfile("from hypothesis import settings\ndef test_it(): assert settings.default.max_examples == 7")
    pytester.runpytest_subprocess("--hypothesis-profile", "quick").assert_outcomes(passed=1)


def test_a_pass_says_what_it_trusts_and_the_report_checks_what_was_there(pytester):
    pytester.makepyfile(
        """
        from verify import at_most, claim, inequality

        easy = inequality("easy", "1 < 2")

        @claim("listed", every=[1])
        def listed(n: int):
            return at_most(n, 1)
        """
    )
    pytester.runpytest_subprocess("--verify-out", "out").stdout.fnmatch_lines(["listed: proved, trusting predicate"])
    easy = pytester.path / "out/easy.json"
    easy.write_text(easy.read_text().replace("1 < 2", "2 < 1"))
    pytester.runpytest_subprocess("--verify-out", "out", "-k", "listed").assert_outcomes(passed=1)
    summary = (pytester.path / "out/summary.md").read_text()
    assert "| easy |  | ? undecided" in summary
    assert summary.count("| listed |  | ✓ proved, trusting predicate") == 2


def test_a_failed_audit_names_its_script_and_does_not_print_it(tmp_path):
    learner = tmp_path / "stuck.py"
    learner.write_text("class Stuck:\n def __init__(s, arms): ...\n def select(s): return 0\n def update(s, a, r): ...")
    claim = verify.learner_claim(f"{learner}:Stuck", arms=2, switches=1, bound="T/10", horizon=50)
    with pytest.raises(AssertionError, match="Script that reproduces it") as failure:
        verify.assert_holds(claim, budget=2)
    assert len(str(failure.value).splitlines()) < 100
