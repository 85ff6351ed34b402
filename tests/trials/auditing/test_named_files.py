import pytest

from verify.claims.errors import Rejected
from verify.trials.auditing.named_files import _factory_in

SOURCE = """
raise SystemExit("the file was run")
from subprocess import Popen
from .ucb import UCB
class Policy:
    class Greedy: pass
def make(arms): pass
def clean_up(): pass
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "learners.py").write_text(SOURCE)
    return tmp_path / "learners.py"


@pytest.mark.parametrize("name", ["UCB", "Policy", "Policy.Greedy", "make"])
def test_a_factory_is_found_without_running_its_file(file, name):
    assert _factory_in([file], f"learners.py:{name}") == f"{file.resolve()}:{name}"


@pytest.mark.parametrize("name", ["learners.py:Popen", "learners.py:clean_up", "other.py:make", "subprocess:Popen"])
def test_a_certificate_cannot_name_anything_else(file, name):
    with pytest.raises(Rejected, match="the learner's own file"):
        _factory_in([file], name)


def test_a_file_that_cannot_be_parsed_is_named(file):
    file.write_text("print 'of another Python'")
    with pytest.raises(Rejected, match=r"learners\.py, line 1"):
        _factory_in([file], "learners.py:make")
