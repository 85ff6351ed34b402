"""Where this installation keeps its sources and its cache."""

import hashlib
import shutil
from functools import cache
from pathlib import Path

import platformdirs

import bandit_algorithms


@cache
def roots() -> tuple[Path, Path]:
    return Path(__file__).resolve().parents[1], Path(bandit_algorithms.__path__[0]).resolve()


def is_ours(file: Path) -> bool:
    return any(map(file.is_relative_to, roots()))


def cache_folder(purpose: str, sources_digest: str) -> Path:
    """A folder for what holds only while our sources stay the same. Making it clears out those of earlier sources."""
    install = hashlib.sha256(str(roots()).encode()).hexdigest()[:16]
    folder = platformdirs.user_cache_path("bandit-verify") / purpose / install / sources_digest
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        for earlier in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(earlier, ignore_errors=True)
    return folder
