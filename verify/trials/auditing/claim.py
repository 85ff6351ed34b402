"""An audit of a learner, as a claim."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from bandit_algorithms.reference.names import REFERENCES
from verify.certificates.exhibits import Exhibit, Listing, Note
from verify.claims.certificate import Inconclusive
from verify.claims.trials import Sample, TrialStatement
from verify.support.claim import AboutOptions, Claim, Finding
from verify.support.effort import Effort
from verify.trials.auditing.auditor import Auditor
from verify.trials.auditing.harness import TIMEOUT, Harness
from verify.trials.auditing.references import Reference
from verify.trials.auditing.scripts import script_for
from verify.trials.auditing.subjects import Factory, Loader, loader_of


class LearnerClaim(Claim):
    statement: TrialStatement

    def __init__(
        self,
        id: str,
        statement: TrialStatement,
        about: AboutOptions,
        factories: tuple[Factory | Loader, Factory | Loader | None],
        python: str = sys.executable,
        timeout: float = TIMEOUT,
        baseline: Sequence[Sample] = (),
    ) -> None:
        super().__init__(id, statement, about)
        self._factories, self._python, self._folder, self._timeout = factories, python, Path.cwd(), timeout
        self._baseline = baseline
        self.settings = (python, str(timeout))

    def __getstate__(self) -> dict[str, Any]:
        # Another process may be unable to import the factory, but it can pass on what loads it.
        return vars(self) | {"_factories": tuple(map(self._loader, self._factories))}

    def harnesses(self, stack: ExitStack, jobs: int = 1) -> tuple[Harness, Reference | None]:
        """For the learner and its reference. Their processes end with the stack."""
        learner, reference = map(self._loader, self._factories)
        assert learner
        harness = stack.enter_context(Harness(self.statement, learner, timeout=self._timeout, jobs=jobs))
        if reference is None:
            return harness, None
        return harness, stack.enter_context(Reference(self.statement, reference, timeout=self._timeout))

    def code_files(self) -> Sequence[Path]:
        """Those that define the learner and its reference; none if one of them cannot be found."""
        files = [loader.file for loader in map(self._loader, self._factories) if loader]
        found = [file for file in files if file and file.is_file()]
        return found if len(found) == len(files) else ()

    def search(self, effort: Effort) -> Finding:
        with ExitStack() as stack:
            harness, reference = self.harnesses(stack, effort.jobs)
            auditor = Auditor(harness, reference, effort, self._baseline)
            finding = auditor.run()
            seconds = harness.seconds_used + auditor.long_games.seconds_apart
            used = f"{seconds:.1f} seconds of computing or waiting, beside the certificate's CPU seconds."
        exhibits: list[Exhibit] = [*finding.exhibits, Note("The learner's process", used)]
        if isinstance(finding.evidence, Inconclusive):
            exhibits.insert(0, Listing("The calls that were made", "\n".join(harness.call_texts())))
        if auditor.draws.shown_out_of_step:
            exhibits.append(Note("Its probabilities", "They are shown a round late or early, and so fit its draws."))
        if script := script_for(harness, reference, finding.evidence):
            exhibits.insert(0, Listing("A script that reproduces it", script, ".py"))
        return Finding(finding.evidence, exhibits)

    def _loader(self, factory: Factory | Loader | None) -> Loader | None:
        if factory is None or isinstance(factory, Loader):
            return factory
        if isinstance(factory, str) and factory in REFERENCES:
            return loader_of(REFERENCES[factory].target, sys.executable, Path(__file__).parent)
        return loader_of(factory, self._python, self._folder)
