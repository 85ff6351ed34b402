"""Makes each claim at the top of a test module a test. A suite that has none imports nothing more of ours."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from verify.api.sessions import Session, sessions
from verify.support.progress import printable

if TYPE_CHECKING:
    from verify.certificates.about import ProfileName
    from verify.support.claim import Claim

_PROFILES = ("quick", "standard", "deep")
_SEEN = pytest.StashKey[set["Claim"]]()
_TRUSTING = "verify_trusting"
"""The name of the test's property that says what a verdict trusts. Unlike a variable, it leaves xdist's workers."""


class _PlainFinder:
    """pytest would compile a plugin's modules anew to rewrite their asserts, which takes longer than a proof."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith(("verify.", "bandit_algorithms.")) else None


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    sys.meta_path.insert(0, finder := _PlainFinder())
    early_config.add_cleanup(lambda: sys.meta_path.remove(finder))


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify", "claims as tests")
    group.addoption("--verify-profile", choices=_PROFILES, help="Default: as --hypothesis-profile, or else quick.")
    group.addoption("--verify-seed", type=int, default=0)
    group.addoption("--verify-out", type=Path, metavar="DIR", help="Folder for certificates. Default: a temporary one.")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    sessions.append(Session(lambda: _choices(config)))
    config.add_cleanup(sessions.pop)  # type: ignore[arg-type]
    if (name := config.getoption("--hypothesis-profile", None)) in _PROFILES:
        _offer_to_hypothesis(name)


def _offer_to_hypothesis(name: "ProfileName") -> None:
    """Only the profile that was asked for is registered, and never over the project's own."""
    from hypothesis import settings
    from hypothesis.errors import InvalidArgument

    from verify.support.effort import PROFILES

    try:
        settings.get_profile(name)
    except InvalidArgument:
        settings.register_profile(name, max_examples=PROFILES[name].examples, deadline=None)


def _choices(config: pytest.Config) -> tuple["ProfileName", int, Path]:
    named = config.getoption("--verify-profile") or config.getoption("--hypothesis-profile", None)
    profile: ProfileName = named if named in _PROFILES else "quick"
    out = config.getoption("--verify-out") or config._tmp_path_factory.getbasetemp() / "certificates"  # type: ignore[attr-defined]
    return profile, config.getoption("--verify-seed"), config.invocation_params.dir / out


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> None:
    while sessions and sessions[-1].trusting:
        item.user_properties.append((_TRUSTING, sessions[-1].trusting.pop(0)))


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter", config: pytest.Config) -> None:
    for report in terminalreporter.getreports("passed"):
        for name, line in report.user_properties:
            if name == _TRUSTING:
                terminalreporter.line(printable(str(line)))
    out = config.getoption("--verify-out")
    if out and any((folder := config.invocation_params.dir / out).glob("*.json")):
        from verify.api.reporting import refresh_pages

        fresh = [result for result in sessions[-1].results if result.path.is_file()]
        terminalreporter.line(f"report of the claims: {refresh_pages(folder, fresh, {})}")


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> list[pytest.Item] | None:
    claims = sys.modules.get("verify.support.claim")
    if claims is None or name.startswith("_"):
        return None
    found = claims.claims_among(obj)
    seen = collector.stash.setdefault(_SEEN, set())
    fresh = [claim for claim in found if claim not in seen]
    seen.update(fresh)
    return [ClaimItem.from_parent(collector, name=claim.id, claim=claim) for claim in fresh] if found else None


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: "Claim", **keywords: Any) -> None:
        super().__init__(**keywords)
        self.claim = claim

    def runtest(self) -> None:
        from verify.api.testing import assert_holds, in_module

        module = self.getparent(pytest.Module)
        assert_holds(in_module(self.claim, module.obj) if module else self.claim)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, AssertionError | ValueError):
            return printable(str(excinfo.value))
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
