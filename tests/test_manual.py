"""The examples, and the code blocks of the manual, run as a reader would run them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests/manual-0.1.0"
"""The code of that release's manual. Users have programs like it, so it changes only with an upgrade step."""
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def run(command, folder, status=0):
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert done.returncode == status, f"{command[-1]}\n{done.stdout}\n{done.stderr}"


def runnable_blocks(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, code) for language, code in blocks if language in ("python", "sh") or code.startswith("# file: ")
    ]


def in_both_manuals(*patterns, content):
    """Today's files, and those of the released manual whose content today's does not repeat."""
    found = {}
    for manual in (ROOT, RELEASED):
        for path in sorted(path for pattern in patterns for path in manual.glob(pattern) if content(path)):
            found.setdefault(repr(content(path)), pytest.param(path, id=path.relative_to(ROOT).as_posix()))
    return list(found.values())


@pytest.mark.parametrize("page", in_both_manuals("README.md", "docs/*.md", content=runnable_blocks))
def test_code_blocks(page, tmp_path):
    """A page's Python blocks are one program. Its files are saved, and its shell commands run, before that."""
    program = ""
    for language, code in runnable_blocks(page):
        if named := re.match(r"# file: (\S+)\n", code):
            (tmp_path / named[1]).write_text(code[named.end() :])
        elif language == "python":
            program += code
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                status = re.search(r"# exit (\d)", line)
                run(["bash", "-c", line], tmp_path, int(status[1]) if status else 0)
    (tmp_path / "page.py").write_text(program)
    run([sys.executable, "page.py"], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+\.\w+|[\w./-]+/)(?:#[\w-]+)?\)", BLOCK.sub("", page.read_text()))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("example", in_both_manuals("examples/*.py", content=Path.read_bytes))
def test_example(example, tmp_path):
    run([sys.executable, str(example)], tmp_path)
    assert list(tmp_path.glob("certificates/runs/*/report.html"))
