"""SMPyBandits 0.9.7 with default settings. `make smpybandits` builds its environment and runs these."""

import json
import os
import subprocess
from pathlib import Path

import pytest

PYTHON = os.environ.get("SMPYBANDITS_PYTHON")
REFERENCES = Path(__file__).with_name("exp3_plus_plus.py")
CITED = "sqrt(2*T*K*log(K))"

pytestmark = pytest.mark.skipif(not PYTHON, reason="run `make smpybandits`")


@pytest.fixture
def failure(cli, tmp_path):
    """The JSON line of an audit that fails, once its script has failed too."""

    def audit(subject, *arguments):
        done = cli("audit", subject, *arguments, "--python", PYTHON, "--json", "--out", "out")
        [script] = (tmp_path / "out").glob("reproduce-*.py")
        again = subprocess.run([PYTHON, "-B", script], capture_output=True, text=True, check=False)
        assert done.returncode == 1 and again.returncode == 1
        print(done.stdout)
        return json.loads(done.stdout) | {"script": again.stderr}

    return audit


@pytest.mark.parametrize("horizon", [(), ("--horizon", 20_000)])
def test_exp3_with_horizon_breaks_the_bound_that_it_cites(failure, horizon):
    found = failure("SMPyBandits.Policies:Exp3WithHorizon", "--arms", 10, "--bound", CITED, *horizon)
    assert found["verdict"] == "refuted" and "above the bound" in found["script"]
    if horizon:
        assert (found["regret"], found["bound"]) == pytest.approx((4890, 960), rel=0.02)


def test_exp3_elm_crashes_when_it_drops_the_first_arm(failure):
    found = failure("SMPyBandits.Policies:Exp3ELM", "--arms", 2, "--bound", CITED)
    assert (found["verdict"], found["witness"]["round"], found["witness"]["seed"]) == ("crashed", 26_922, 0)
    assert "IndexError" in found["script"]


def test_exp3_plus_plus_differs_from_its_formula_as_soon_as_it_draws(failure):
    found = failure("SMPyBandits.Policies:Exp3PlusPlus", "--arms", 4, "--reference", f"{REFERENCES}:Mixture")
    assert (found["verdict"], found["witness"]["round"]) == ("refuted", 5)


def test_exp3_plus_plus_gives_a_certain_arm_too_much(failure):
    found = failure(f"{REFERENCES}:certain_library", "--arms", 4, "--reference", f"{REFERENCES}:certain_mixture")
    assert found["witness"]["expected"][0] == "17/20" and "0.8695" in found["script"]
