import shutil

import pytest

from verify.runner.digests import code_digest

PROJECT = {
    "main.py": "import beside, json\ndef later():\n    from package.inner import thing",
    "beside.py": "import main",
    "package/__init__.py": "",
    "package/inner.py": "from . import sibling\nfrom .deep.end import x\nfrom package.absolute import *",
    "package/sibling.py": "this is not Python",
    "package/absolute.py": "",
    "package/deep/end.py": "from ..above import y",
    "package/above.py": "",
}


@pytest.fixture
def project(tmp_path):
    for name, text in (PROJECT | {"unused.py": ""}).items():
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(text)
    return tmp_path / "project"


@pytest.mark.parametrize("name", [*PROJECT, "unused.py"])
def test_exactly_the_files_that_are_imported_count(project, name):
    before = code_digest([project / "main.py"])
    (project / name).write_text(f"{PROJECT.get(name, '')}\nedited = True")
    assert (code_digest([project / "main.py"]) != before) == (name in PROJECT)


def test_a_project_may_move_but_not_vanish(project):
    before = code_digest([project / "main.py"])
    moved = shutil.move(project, project.with_name("moved"))
    assert code_digest([moved / "main.py"]) == before
    assert code_digest([project / "main.py"]) is None


@pytest.mark.parametrize(
    "line",
    [
        "sys.path.insert(0, 'lib')",
        "os.sys.path.append('lib')",
        "from sys import path",
        "importlib.import_module(name)",
        "from importlib import import_module as load",
        "from runpy import run_path",
        "__import__(name)",
        "exec('import weights')",
        "import weights; print 'of another Python'",
    ],
)
def test_code_that_computes_its_imports_has_no_complete_digest(tmp_path, line):
    (tmp_path / "main.py").write_text(line)
    assert code_digest([tmp_path / "main.py"]) is None
    assert code_digest([tmp_path / "main.py"], complete=False)


@pytest.mark.parametrize("text", ["", "# no sys.path here", "'Not runpy.'", "import os, sys; os.path.join(*sys.argv)"])
def test_only_code_computes_imports(tmp_path, text):
    (tmp_path / "main.py").write_text(text)
    assert code_digest([tmp_path / "main.py"])


def test_a_module_on_the_search_path_counts(tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    (tmp_path / "main.py").write_text("import weights")
    (tmp_path / "lib/weights.py").write_text("RATE = 1")
    monkeypatch.syspath_prepend(tmp_path / "lib")
    before = code_digest([tmp_path / "main.py"])
    (tmp_path / "lib/weights.py").write_text("RATE = 2")
    assert code_digest([tmp_path / "main.py"]) != before
