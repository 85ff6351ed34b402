"""Starts a worker. Its interpreter need not have `verify`, and the learner may have a module of that name."""

import importlib.util
import sys
from pathlib import Path

WORKER = Path(__file__).parent
MODULES = ("adapters", "learner", "following", "first_difference", "inspection", "trial", "supervisor", "server")
NAMES = ("checker.rules", "trials.chance", "trials.environment", *(f"trials.auditing.worker.{x}" for x in MODULES))
FILES = {f"verify.{name}": WORKER.parents[2].joinpath(*name.split(".")).with_suffix(".py") for name in NAMES}
"""Each imports only those before it."""


def main() -> None:
    del sys.path[0]  # This file's neighbours must not shadow anyone's modules.
    for name, file in FILES.items():
        spec = importlib.util.spec_from_file_location(name, str(file))
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    for name in FILES:
        del sys.modules[name]
    module.serve({__file__, *map(str, FILES.values())})


if __name__ == "__main__":
    main()
