"""One claim, from search through the checker to a certificate."""

import platform
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import replace

from verify import __version__
from verify.certificates.envelope import Certificate
from verify.certificates.figures import check_figures
from verify.certificates.writing import to_plain
from verify.checker import judge
from verify.checker.ruling import Oracles, Ruling
from verify.claims.certificate import Inconclusive
from verify.claims.codec import from_plain
from verify.claims.errors import BadInput, Rejected
from verify.runner.tasks import Task
from verify.support.claim import Claim, Finding
from verify.support.effort import Effort
from verify.support.limits import Overrun, at_steady_speed, cpu_limit, with_grace

_LIBRARIES = ("cvxpy", "flint", "hypothesis", "numba", "numpy", "scipy", "sympy")


def certify(claim: Claim, effort: Effort, oracles: Oracles) -> Certificate:
    """Audit one claim in this process, and write nothing. Raises `BadInput` if the claim makes no sense."""
    effort = replace(effort, started=time.process_time())
    try:
        if effort.profile == "quick" and (stored := claim.stored()):
            with suppress(Rejected):
                return _judged(claim, effort, stored, oracles)
        with cpu_limit(with_grace(effort.budget)):
            finding = at_steady_speed(lambda: claim.search(effort))
        return _judged(claim, effort, finding, oracles)
    except BadInput:
        raise
    except Overrun:
        return undecided(claim, effort, f"it overran its budget of {effort.budget:g} CPU seconds", _traceback())
    except Rejected as error:
        return undecided(claim, effort, f"the checker rejected what the search found: {error}")
    except (Exception, SystemExit) as error:
        return undecided(claim, effort, f"the claim's code raised {type(error).__name__}: {error}", _traceback())


def _judged(claim: Claim, effort: Effort, finding: Finding, oracles: Oracles) -> Certificate:
    with cpu_limit(with_grace(effort.budget)):
        # The checker sees what a stranger will: the certificate as read back from JSON.
        draft = from_plain(to_plain(_certificate(claim, effort, finding, Ruling("undecided"))), Certificate)
        ruling = at_steady_speed(lambda: judge(draft.id, draft.statement, draft.evidence, oracles))
        check_figures(ruling)
    return _certificate(claim, effort, Finding(draft.evidence, draft.exhibits), ruling)


def undecided(claim: Claim | Task, effort: Effort, reason: str, trace: str = "") -> Certificate:
    return _certificate(claim, effort, Finding(Inconclusive(reason, traceback=trace)), Ruling("undecided"))


def _traceback() -> str:
    return traceback.format_exc(limit=-12)


def _certificate(claim: Claim | Task, effort: Effort, finding: Finding, ruling: Ruling) -> Certificate:
    return Certificate(
        format=2,
        id=claim.id,
        verdict=ruling.verdict,
        statement=claim.statement,
        evidence=finding.evidence,
        trusts=tuple(sorted(ruling.trusts)),
        seed=effort.seed,
        profile=effort.profile,
        versions=_versions(),
        cpu_seconds=round(time.process_time() - effort.started, 3),
        typed=claim.typed,
        about=claim.about,
        exhibits=tuple(finding.exhibits),
    )


def _versions() -> dict[str, str]:
    """Of the libraries that this process has used."""
    versions = {"verify": __version__, "python": platform.python_version()}
    versions |= {name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules}
    if "z3" in sys.modules:
        versions["z3"] = sys.modules["z3"].get_version_string()
    return versions
