import os
import subprocess
import sys

from numba import types
from numba.extending import intrinsic

from bandit_algorithms.fingerprints import fingerprint

CALLEE = """
from bandit_algorithms.compiled import compiled
FACTOR = {factor}
@compiled
def scaled(x):
    return FACTOR * x + {offset}
"""
CALLER = """
import callee
from bandit_algorithms.compiled import compiled
@compiled
def outer(x):
    return callee.scaled(x)
print(outer(1), "hit" if outer.stats.cache_hits else "miss")
"""


def run(folder, cache, factor=2, offset=0):
    (folder / "callee.py").write_text(CALLEE.format(factor=factor, offset=offset))
    (folder / "caller.py").write_text(CALLER)
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-B", "caller.py"]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=True
    ).stdout.strip()


def test_the_cache_is_used_and_never_stale(tmp_path):
    sources, cache = tmp_path / "sources", tmp_path / "cache"
    sources.mkdir()
    assert run(sources, cache) == "2 miss"
    (cache / "compiled" / "notes.txt").touch()
    unused = cache / "compiled" / f"gone-{'0' * 32}"
    unused.touch()
    for entry in (cache / "compiled").iterdir():
        os.utime(entry, (0, 0))
    assert run(sources, cache) == "2 hit"
    used = [entry for entry in (cache / "compiled").iterdir() if entry.name.startswith(("outer", "notes"))]
    assert run(sources, cache, factor=3) == "3 miss"
    assert [entry.exists() for entry in (*used, unused)] == [True, True, False]
    assert run(sources, cache, offset=5) == "7 miss"
    assert sorted(path.name for path in sources.iterdir()) == ["callee.py", "caller.py"]


def test_a_damaged_entry_only_costs_time(tmp_path):
    run(tmp_path, tmp_path)
    for entry in (tmp_path / "compiled").iterdir():
        entry.write_bytes(entry.read_bytes()[:100])
    assert [run(tmp_path, tmp_path) for _ in range(2)] == ["2 miss", "2 hit"]


def test_the_hash_follows_the_code_of_an_intrinsic():
    def returning(number):
        @intrinsic
        def constant(_):
            return types.int64(), lambda context, *_: context.get_constant(types.int64, number)

        return constant

    assert fingerprint(returning(1)) == fingerprint(returning(1)) != fingerprint(returning(2))


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path, tmp_path / "file" / "cache") == "2 miss"
