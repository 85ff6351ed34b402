"""What import-linter cannot see: imports through the lazy `verify` namespace, and cycles through an `__init__.py`."""

import ast
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def imports():
    """For each module, those that it imports: lazily, for type checking, or by a public name."""
    graph = grimp.build_graph("verify", "bandit_algorithms", cache_dir=None)
    stub = ast.parse((ROOT / "verify/__init__.pyi").read_text())
    homes = {node.names[0].name: f"verify.{node.module}" for node in stub.body if isinstance(node, ast.ImportFrom)}
    found = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    for module in graph.find_modules_that_directly_import("verify"):
        path = ROOT / module.replace(".", "/")
        for node in ast.walk(
            ast.parse((path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text())
        ):
            if isinstance(node, ast.ImportFrom) and node.module == "verify":
                found[module] |= {homes[alias.name] for alias in node.names if alias.name in homes}
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "verify" and node.attr in homes:
                found[module].add(homes[node.attr])
    return found


def test_no_file_imports_itself_by_any_route(imports):
    assert set(TopologicalSorter(imports).static_order()) == set(imports)


def test_public_names_keep_to_the_layers(imports):
    layers = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]["layers"]
    depth = {f"verify.{name.strip()}": number for number, layer in enumerate(layers) for name in layer.split("|")}
    depths = {module: depth.get(".".join(module.split(".")[:2])) for module in imports}
    pairs = [(user, used) for user in imports for used in imports[user] if None not in (depths[user], depths[used])]
    assert len(pairs) > 1000
    assert [(user, used) for user, used in pairs if depths[user] > depths[used]] == []
