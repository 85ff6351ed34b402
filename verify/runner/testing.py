"""A claim as a test."""

import sys

from verify.claims.about import ProfileName
from verify.runner.certifying import certify
from verify.runner.running import exit_status, planned_effort
from verify.runner.store import Result, save
from verify.support import files
from verify.support.claim import Claim


def assert_holds(claim: Claim, *, profile: ProfileName | None = None, budget: float | None = None) -> Result:
    """Fail unless the claim is proved or supported, or gets the verdict that it expects. Writes a certificate."""
    __tracebackhide__ = True
    plugin = sys.modules.get("verify.pytest_plugin")
    usual: ProfileName = "quick"
    seed, out = 0, None
    if plugin and plugin.running:
        usual, seed, out = plugin.choices(plugin.running[-1])
    certificate = certify(claim, planned_effort(profile or usual, seed, 1, budget, None))
    result = save(certificate, files.new_folder(out))
    if exit_status(certificate):
        wanted = certificate.about.expect or "proved or supported"
        raise AssertionError(f"{claim.id} is {certificate.verdict}, not {wanted}\n\n{result}")
    return result
