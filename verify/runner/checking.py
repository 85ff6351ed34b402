"""Putting a stored certificate to the checker."""

import sys
from contextlib import redirect_stdout

from verify import checker
from verify.certificates.envelope import Certificate
from verify.certificates.figures import check_figures
from verify.checker.ruling import Oracles
from verify.claims.errors import Rejected
from verify.support.effort import PROFILES
from verify.support.limits import Overrun, at_steady_speed, cpu_limit

CHECK_SECONDS = 120
"""CPU time for one certificate, unless it is run again."""


def rejection_of(certificate: Certificate, oracles: Oracles) -> str:
    """Why the checker does not accept it. Empty if it does."""
    try:
        with cpu_limit(PROFILES["deep"].budget if oracles.rerun else CHECK_SECONDS), redirect_stdout(sys.stderr):
            check_figures(at_steady_speed(lambda: checker.check(certificate, oracles)))
    except Rejected as error:
        return str(error) or "rejected"
    except Overrun:
        return "checking it takes longer than the limit"
    except Exception as error:
        return f"its evidence is malformed ({type(error).__name__}: {error})"
    return ""
