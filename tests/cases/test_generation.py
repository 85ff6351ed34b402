import subprocess
import sys

SCRIPT = """
from hypothesis import given, seed, strategies as st
from verify.cases.generation import examples_of

numbers = st.lists(st.integers(0, 10**6))
before = examples_of(numbers, 100)
import literals

seen = set()
seed(0)(given(numbers)(lambda drawn: seen.update(drawn)))()
print(examples_of(numbers, 100) == before, bool(seen & set(literals.NUMBERS)))
"""


def test_a_seed_repeats_after_an_import_and_other_tests_keep_their_constants(tmp_path):
    (tmp_path / "literals.py").write_text(f"NUMBERS = {list(range(100_003, 900_000, 7001))}")
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, text=True)
    assert printed.split() == ["True", "True"]
