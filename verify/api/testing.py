"""A claim as a test."""

from types import ModuleType

from verify.api.results import Result
from verify.api.running import certify, fallen_assumption, keep, planned_effort
from verify.api.selection import select
from verify.api.sessions import sessions
from verify.certificates.about import ProfileName
from verify.claims.errors import BadInput
from verify.prover.composing.citations import among
from verify.report.terminal import LONGEST_EXHIBIT, describe
from verify.runner import certifying
from verify.runner.acceptances import Acceptances
from verify.runner.loading import claims_in
from verify.support import files
from verify.support.claim import Claim


def in_module(claim: Claim, module: ModuleType) -> Claim:
    """The claim, which may now use the module's other claims by id."""
    return among(claim, lambda id: claims_in(module).get(id))


def assert_holds(claim: Claim, *, profile: ProfileName | None = None, budget: float | None = None) -> Result:
    """Fail unless the claim is proved or supported, or gets the verdict that it expects. Writes a certificate."""
    __tracebackhide__ = True
    usual: ProfileName = "quick"
    seed, out = 0, None
    if sessions:
        usual, seed, out = sessions[-1].choices()
    effort = planned_effort(profile or usual, seed, 1, budget, None)
    selection = select([claim])
    if selection.errors:
        raise BadInput(selection.errors[claim.id])
    task = selection.tasks[claim.id]
    folder = files.new_folder(out)
    others = {
        id: keep(certify(x.load(), effort), x, effort, folder) for id, x in selection.tasks.items() if x is not task
    }
    fallen = fallen_assumption(task, others)
    certificate = certifying.undecided(task, effort, fallen) if fallen else certify(task.load(), effort)
    result = keep(certificate, task, effort, folder)
    if task.code:
        Acceptances(result.path.parent).record(result.certificate, task.code)
    if sessions:
        sessions[-1].results.extend([*others.values(), result])
    if result.exit_status:
        wanted = result.about.expect or "proved or supported"
        told = describe(result, longest=LONGEST_EXHIBIT)
        raise AssertionError(f"{claim.id} is {result.verdict}, not {wanted}\n\n{told}")
    if sessions and (result.trusts or result.assumptions):
        sessions[-1].trusting.append(f"{claim.id}: {result.qualified_verdict}")
    return result
