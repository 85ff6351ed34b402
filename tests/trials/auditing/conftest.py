import subprocess
import sys
from pathlib import Path

import pytest

import verify

ZOO = Path(__file__).with_name("zoo.py")


@pytest.fixture
def audited():
    """The certificate of a short audit. A plain name is a learner of the zoo."""

    def audit(factory, budget=2.0, seed=0, **options):
        factory = f"{ZOO}:{factory}" if isinstance(factory, str) and ":" not in factory else factory
        if not {"points", "convex"} & set(options):
            options.setdefault("arms", 2)
        options.setdefault("bound", "2*sqrt((e-1)*T*K*log(K))")
        return verify.certify(verify.learner_claim(factory, **options), verify.Effort(seed=seed, budget=budget))

    return audit


@pytest.fixture
def reproduced(tmp_path):
    """Runs a certificate's script as a stranger would, who does not have us, and returns how it failed."""

    def run(certificate, python=sys.executable):
        [script] = [exhibit.text for exhibit in certificate.exhibits if getattr(exhibit, "suffix", "") == ".py"]
        (tmp_path / "reproduce.py").write_text(script)
        without_us = "import runpy, sys; sys.modules['verify'] = None; runpy.run_path('reproduce.py')"
        done = subprocess.run(
            [python, "-B", "-c", without_us], cwd=tmp_path, capture_output=True, text=True, timeout=120
        )
        assert done.returncode != 0, script
        return done.stderr

    return run
