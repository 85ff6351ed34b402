"""From what the user named to the data from which a worker or a script loads the factory."""

import base64
import importlib.machinery
import inspect
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from verify.claims.errors import BadInput

Factory = Callable[..., Any] | str | Path


@dataclass(frozen=True)
class Loader:
    python: str
    source: dict[str, Any]
    """For `worker.learner.load_factory`."""
    file: Path | None = None
    """Where the factory is written, if that is known without loading it."""


def name_of(factory: Factory) -> str:
    if isinstance(factory, str | Path):
        place, name = _split(str(factory))
        return f"{Path(place).name if place.endswith('.py') else place}:{name}"
    if not callable(factory):
        raise BadInput(f"expected a factory (arms, horizon, seed) that builds a fresh learner, not {factory!r:.80}")
    named = getattr(factory, "func", factory)
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")


def interpreter(python: str | Path | None) -> str:
    if python is None:
        return sys.executable
    found = shutil.which(Path(python).expanduser() if Path(python).name != str(python) else python)
    if found is None:
        raise BadInput(f"there is no interpreter {python}: give the path of a python executable")
    # Not resolved, since a virtual environment's python is a link to another.
    return str(Path(found).absolute())


def loader_of(factory: Factory, python: str, folder: Path) -> Loader:
    """`folder` is the user's working directory."""
    if isinstance(factory, str | Path):
        return _importing(*_split(str(factory)), python, folder)
    installed = (sys.prefix, sys.base_prefix)
    folders = [str(folder / entry) for entry in sys.path if not entry.startswith(installed)]
    home, name = sys.modules.get(getattr(factory, "__module__", "")), getattr(factory, "__name__", "")
    if home and _is_importable(home) and getattr(home, name, None) is factory:
        return Loader(python, _source(folders, module=home.__name__, name=name), _file_of(factory))
    if python != sys.executable:
        raise BadInput("for another interpreter, put the factory in a file of its own, and name it as FILE.py:FACTORY")
    return Loader(python, _source(folders, pickled=_pickled(factory)), _file_of(factory))


def _source(
    folders: Sequence[str | Path], module: str = "", name: str = "", file: str = "", pickled: str = ""
) -> dict[str, Any]:
    unique = list(dict.fromkeys(map(str, folders)))
    return {"folders": unique, "module": module, "name": name, "file": file, "pickled": pickled}


def _file_of(factory: Callable[..., Any]) -> Path | None:
    with suppress(TypeError, OSError):
        return Path(inspect.getfile(getattr(factory, "func", factory))).absolute()
    return None


def _split(target: str) -> tuple[str, str]:
    place, _, name = target.rpartition(":" if ":" in target or target.endswith(".py") else ".")
    parts = name.split(".") + ([] if place.endswith(".py") else place.split("."))
    if not place or not all(part.isidentifier() for part in parts):
        raise BadInput(f"name the learner as FILE.py:FACTORY or MODULE:FACTORY, not {target!r:.200}")
    return place, name


def module_file(module: str, path: Sequence[str]) -> Path | None:
    """Found without importing anything."""
    first, _, rest = module.partition(".")
    spec = importlib.machinery.PathFinder.find_spec(first, list(path))
    if spec and rest:
        return module_file(rest, spec.submodule_search_locations or ())
    return Path(spec.origin) if spec and spec.origin else None


def _importing(place: str, name: str, python: str, folder: Path) -> Loader:
    if not place.endswith(".py"):
        is_here = importlib.machinery.PathFinder.find_spec(place.partition(".")[0], [str(folder)])
        path = [str(folder), *(sys.path if python == sys.executable else ())]
        return Loader(python, _source([folder] if is_here else [], place, name), module_file(place, path))
    file = (folder / Path(place).expanduser()).resolve()
    if not file.is_file():
        raise BadInput(f"there is no file {place}")
    root, parts = file.parent, [file.stem]
    while (root / "__init__.py").is_file() and root.name.isidentifier():
        root, parts = root.parent, [root.name, *parts]
    roots = [root, file.parent, folder]
    if not file.stem.isidentifier() or parts[0] in sys.stdlib_module_names:
        return Loader(python, _source(roots, "subject", name, file=str(file)), file)
    return Loader(python, _source(roots, ".".join(parts).removesuffix(".__init__"), name), file)


def _is_importable(module: ModuleType) -> bool:
    """By another process, without running a script, a notebook, a test or a claims file."""
    spec = getattr(module, "__spec__", None)
    if spec is None or module.__name__ == "__main__":
        return False
    installed = (sys.prefix, sys.base_prefix, "built-in", "frozen")
    if (spec.origin or "frozen").startswith(installed) or spec.name.startswith(("verify.", "bandit_algorithms")):
        return True
    standard = isinstance(spec.loader, importlib.machinery.SourceFileLoader | importlib.machinery.ExtensionFileLoader)
    top = spec.name.partition(".")[0]
    return standard and any(finder.find_spec(top, None) for finder in sys.meta_path if hasattr(finder, "find_spec"))


def _pickled(factory: Callable[..., Any]) -> str:
    import cloudpickle

    registered = cloudpickle.list_registry_pickle_by_value()
    local = [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and module.__name__ == name and name not in registered
        if str(vars(module).get("__file__")).endswith(".py") and not _is_importable(module)
    ]
    for module in local:
        cloudpickle.register_pickle_by_value(module)
    try:
        return base64.b64encode(cloudpickle.dumps(factory)).decode()
    except Exception as error:
        raise BadInput(f"the factory cannot be sent to a worker ({error}): name it as FILE.py:FACTORY") from None
    finally:
        for module in local:
            cloudpickle.unregister_pickle_by_value(module)
