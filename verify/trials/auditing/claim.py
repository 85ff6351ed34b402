"""An audit of a learner, as a claim."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Unpack

from verify.claims.about import AboutOptions
from verify.claims.adversary import AdversaryClass
from verify.claims.claim import Claim, Finding
from verify.claims.effort import Effort
from verify.claims.errors import BadInput
from verify.claims.exhibits import Exhibit, Listing, Note
from verify.claims.games import ConvexSet
from verify.claims.trials import RegretKind, Subject, TrialStatement
from verify.trials.auditing.auditor import Auditor
from verify.trials.auditing.harness import TIMEOUT, Harness
from verify.trials.auditing.references import OURS, Reference
from verify.trials.auditing.scripts import script_for
from verify.trials.auditing.statements import (
    USUAL_SETS,
    Number,
    checked_options,
    decision_set,
    exact,
    statement_of,
    whole,
)
from verify.trials.auditing.subjects import Factory, Loader, interpreter, loader_of, name_of


class AuditOptions(AboutOptions, total=False):
    """See `learner_claim`."""

    id: str
    arms: int | None
    points: str | Path | Sequence[Sequence[float]] | None
    convex: str | ConvexSet | None
    bound: str | None
    horizon: Number | None
    delta: Number | None
    adversary: AdversaryClass | None
    regret: RegretKind | None
    reference: Factory | None
    options: Mapping[str, Any] | None
    losses: bool
    range: tuple[Number, Number] | None
    gradient: Number | None
    feedback: Literal["bandit", "full"]
    first_arm: int
    owns_loop: bool
    probabilities: str
    python: str | Path | None
    timeout: float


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
    ) -> None:
        super().__init__(id, statement, about)
        self._factories, self._python, self._folder, self._timeout = factories, python, Path.cwd(), timeout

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

    def search(self, effort: Effort) -> Finding:
        decisions = self.statement.decisions
        with ExitStack() as stack:
            harness, reference = self.harnesses(stack, effort.jobs)
            finding = Auditor(
                harness, reference, USUAL_SETS if isinstance(decisions, str) else [decisions], effort
            ).run()
            used = f"{harness.cpu_seconds:.1f} CPU seconds, beside those that the certificate gives."
        exhibits: list[Exhibit] = [*finding.exhibits, Note("The learner's process", used)]
        if harness.conventions.remark:
            exhibits.append(Note("Its probabilities", harness.conventions.remark))
        if script := script_for(harness, finding.evidence):
            exhibits.insert(0, Listing("A script that reproduces it", script, ".py"))
        return Finding(finding.evidence, exhibits)

    def _loader(self, factory: Factory | Loader | None) -> Loader | None:
        if factory is None or isinstance(factory, Loader):
            return factory
        if isinstance(factory, str) and factory in OURS:
            return loader_of(OURS[factory], sys.executable, Path(__file__).parent)
        return loader_of(factory, self._python, self._folder)


def learner_claim(factory: Factory, **options: Unpack[AuditOptions]) -> LearnerClaim:
    """The claim that a learner meets a regret bound, for `verify.run`, a claims file or a test.

    `factory(arms, horizon, seed)` builds an object with `select()` and `update(action, gain)`, and perhaps
    `probabilities`. It is any callable, "FILE.py:NAME" or "MODULE:NAME"; a class of river or SMPyBandits will do.

    - The actions: `arms` (by default 2 and 10), `points` (rows, or a CSV file) or `convex` (such as "ball:3").
    - The claim: `bound` (typed maths in K, T, n, D, Delta and delta, or a catalogue id), `horizon` (by default all),
      `delta`, `adversary`, `regret`; and `reference`, one of ours by name or a factory, whose probabilities it has.
    - Its conventions: `losses`, `range`, `gradient` (a limit on the length of gain vectors), `feedback`, `first_arm`,
      `owns_loop`, `probabilities` (their name, or "" to ignore them) and `options`, more keywords for the factory,
      in which text that starts with "=" is typed maths.
    - Its process: `python`, another interpreter, and `timeout`, the seconds that one round may take.
    """
    if unknown := set(options) - set(AuditOptions.__annotations__):
        raise BadInput(f"an audit has no option {min(unknown)}; keywords for the factory go in options={{...}}")
    reference, shown = options.get("reference"), options.get("probabilities", "probabilities")
    if isinstance(reference, str) and reference not in OURS and not {":", "."} & set(reference):
        raise BadInput(f"a reference is FILE.py:FACTORY or one of {', '.join(OURS)}, not {reference!r:.60}")
    if options.get("feedback", "bandit") not in ("bandit", "full"):
        raise BadInput(f"the feedback is bandit or full, not {options['feedback']!r:.60}")
    if shown and not shown.isidentifier():
        raise BadInput(f"probabilities is the name of a method or attribute, not {shown!r:.60}")
    if not (timeout := float(exact(options.get("timeout", TIMEOUT), "the timeout"))) > 0:
        raise BadInput("the timeout is a positive number of seconds")
    subject = Subject(
        name=name_of(factory),
        feedback=options.get("feedback", "bandit"),
        losses=bool(options.get("losses")),
        first_arm=whole(options.get("first_arm", 0), "the first arm", 0, 1),
        owns_loop=bool(options.get("owns_loop")),
        probabilities=shown,
        options=checked_options(options.get("options") or {}),
        reference="" if reference is None else str(reference) if str(reference) in OURS else name_of(reference),
    )
    statement = statement_of(
        subject,
        decision_set(options.get("arms"), options.get("points"), options.get("convex")),
        bound=options.get("bound"),
        horizon=options.get("horizon"),
        delta=options.get("delta"),
        adversary=options.get("adversary"),
        regret=options.get("regret"),
        ends=options.get("range"),
        gradient=options.get("gradient"),
    )
    about: Any = {name: value for name, value in options.items() if name in AboutOptions.__annotations__}
    id = options.get("id") or f"audit/{subject.name}"[:200]
    return LearnerClaim(id, statement, about, (factory, reference), interpreter(options.get("python")), timeout)
