"""`verify audit`."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, Unpack, overload

from bandit_algorithms.reference.names import REFERENCES
from verify.api.baselines import stored_audit
from verify.api.catalogue import catalogue
from verify.api.results import Result, Run
from verify.api.running import run
from verify.api.sweeps import combinations
from verify.certificates.about import ProfileName
from verify.claims.adversary import AdversaryClass
from verify.claims.errors import BadInput
from verify.claims.games import ConvexSet
from verify.claims.trials import RegretKind, Sample, Subject, TrialStatement
from verify.support.claim import AboutOptions, Claim
from verify.trials.auditing.baselines import with_baseline
from verify.trials.auditing.claim import LearnerClaim
from verify.trials.auditing.harness import TIMEOUT
from verify.trials.auditing.libraries import as_named, assumed_by
from verify.trials.auditing.references import check_fit
from verify.trials.auditing.statements import checked_options, statement_of
from verify.trials.auditing.subjects import Factory, interpreter, name_of
from verify.trials.decision_sets import decision_set
from verify.trials.options import GameOptions, Number, exact, whole

_TUNED = {
    "hedge/regret": TrialStatement("", "sqrt(T*log(K)/2)", "expected", "oblivious", "arms"),
    "ogd/regret": TrialStatement(
        "", "D*sqrt(T)", "expected", "oblivious", "convex", gains=(Fraction(-1), Fraction(1)), gradient=Fraction(1)
    ),
}
"""The catalogue states these for every learning rate, and checks them exactly. Here they are at the best rate."""


class AuditOptions(AboutOptions, GameOptions, total=False):
    """See `learner_claim`."""

    id: str
    arms: int | None
    points: str | Path | Sequence[Sequence[float]] | None
    convex: str | ConvexSet | None
    contexts: Number | None
    bound: str | None
    given: str | Sequence[str]
    horizon: Number | None
    delta: Number | None
    adversary: AdversaryClass | None
    regret: RegretKind | Literal["dynamic"] | None
    reference: Factory | None
    baseline: str | Path | None
    options: Mapping[str, Any] | None
    losses: bool | None
    range: tuple[Number, Number] | None
    gradient: Number | None
    feedback: Literal["bandit", "full", "gradient"]
    first_arm: int
    owns_loop: bool
    probabilities: str | None
    python: str | Path | None
    timeout: float


@overload
def learner_claim(factory: Factory, **options: Unpack[AuditOptions]) -> LearnerClaim: ...
@overload
def learner_claim(factory: Factory, **options: Any) -> Any: ...
def learner_claim(factory: Factory, **options: Any) -> LearnerClaim | list[Claim]:
    """The claim that a learner meets a regret bound, for `verify.run`, a claims file or a test.

    `factory(arms, horizon, seed)` builds an object with `select()` and `update(action, gain)`; where parameters have
    names that say otherwise, those count. It is any callable, "FILE.py:NAME" or "MODULE:NAME"; a class of river,
    mabwiser, Vowpal Wabbit or SMPyBandits will do.

    - The actions: `arms` (by default 2 and 10), `points` (rows, or a CSV file) or `convex` (such as "ball:3").
    - The game: `rewards` (such as "gaussian:0.5"), `contexts` (the number of features), `switches`, `functions` (such
      as "strongly-convex:1") and `delay`.
    - The claim: `bound` (typed maths in K, T, n, D, Delta_i, mu_i, delta and the options, or a catalogue id), `given`
      (its hypotheses and definitions), `horizon` (by default all), `delta`, `adversary`, `regret`; `probabilities`,
      the method or attribute that it draws from; and `reference`, one of ours by name or a factory, as which it
      plays. That gets those of the `options` that it knows, and any whose name starts with "reference.".
    - Its conventions: `losses`, `range`, `gradient` (a limit on the length of gain vectors), `feedback`, `first_arm`,
      `owns_loop` and `options`, more keywords for the factory, in which text that starts with "=" is typed maths.
    - Its process: `python`, another interpreter, and `timeout`, the seconds that one round may take.
    - `baseline`: the folder or the certificate of an earlier audit of the same game, than which it does no worse.

    Lists of values sweep, as in `arms=[2, 10], options={"alpha": [0.1, 1]}`: the result is then a list of claims.
    """
    if not (sweep := combinations(options, options.get("id") or f"audit/{name_of(factory)}"[:120])):
        return _claim(factory, **options)
    return [_claim(factory, **each) for each in sweep]


def _claim(factory: Factory, **options: Unpack[AuditOptions]) -> LearnerClaim:
    if unknown := set(options) - set(AuditOptions.__annotations__):
        raise BadInput(f"an audit has no option {min(unknown)}; keywords for the factory go in options={{...}}")
    factory, implied = as_named(factory)
    options["options"] = implied | dict(options.get("options") or {})
    options.update(assumed_by(factory, options))  # type: ignore[typeddict-item]
    reference, shown = options.get("reference"), options.get("probabilities") or ""
    if isinstance(reference, str) and reference not in REFERENCES and not {":", "."} & set(reference):
        raise BadInput(f"a reference is FILE.py:FACTORY or one of {', '.join(REFERENCES)}, not {reference!r:.60}")
    if options.get("feedback", "bandit") not in ("bandit", "full", "gradient"):
        raise BadInput(f"the feedback is bandit, full or gradient, not {options['feedback']!r:.60}")
    if options.get("feedback") == "gradient":
        if options.get("losses") is False:
            raise BadInput("gradient feedback is of a convex loss: for the gradient of a gain, say --feedback full")
        options["losses"] = True
    if shown and not shown.isidentifier():
        raise BadInput(f"probabilities is the name of a method or attribute, not {shown!r:.60}")
    if not (timeout := float(exact(options.get("timeout", TIMEOUT), "the timeout"))) > 0:
        raise BadInput("the timeout is a positive number of seconds")
    subject = Subject(
        name=name_of(factory),
        feedback=options.get("feedback", "bandit"),
        losses=None if options.get("losses") is None else bool(options["losses"]),
        first_arm=whole(options.get("first_arm", 0), "the first arm", 0, 1),
        owns_loop=bool(options.get("owns_loop")),
        probabilities=shown,
        options=checked_options(options.get("options") or {}),
        reference="" if reference is None else str(reference) if str(reference) in REFERENCES else name_of(reference),
    )
    given = options.get("given") or ()
    given = (given,) if isinstance(given, str) else tuple(given)
    statement = statement_of(
        subject,
        decision_set(options.get("arms"), options.get("points"), options.get("convex"), options.get("contexts")),
        bound=options.get("bound"),
        named=_from_catalogue((options.get("bound") or "").strip()),
        given=given,
        horizon=options.get("horizon"),
        delta=options.get("delta"),
        adversary=options.get("adversary"),
        regret=options.get("regret"),
        ends=options.get("range"),
        gradient=options.get("gradient"),
        game=options,
    )
    check_fit(statement)
    about: Any = {name: value for name, value in options.items() if name in AboutOptions.__annotations__}
    id = options.get("id") or f"audit/{subject.name}"[:200]
    samples: list[Sample] = []
    if baseline := options.get("baseline"):
        statement, samples = with_baseline(statement, stored_audit(Path(baseline), statement))
    python = interpreter(options.get("python"))
    claim = LearnerClaim(id, statement, about, (factory, reference), python, timeout, samples)
    formulas = (f"{name}{value}" for name, value in subject.options.items() if str(value).startswith("="))
    claim.typed = tuple(filter(None, (options.get("bound"), *given, *formulas)))
    return claim


class RunOptions(AuditOptions, total=False):
    profile: ProfileName
    seed: int
    jobs: int | None
    budget: float | None
    out: str | Path | None
    progress: bool | None


@overload
def audit(factory: Factory, **options: Unpack[RunOptions]) -> Result: ...
@overload
def audit(factory: Factory, **options: Any) -> Any: ...
def audit(factory: Factory, **options: Any) -> Result | Run:
    """Audit a learner against a bound or a reference; write the certificate, the report and, if it fails, a script.

    The options are those of `learner_claim`, and `profile`, `seed`, `jobs`, `budget`, `out` and `progress` as in `run`.
    A sweep returns the whole run, which has a result for each combination.
    """
    running = {
        name: options.pop(name)
        for name in options.keys() & RunOptions.__optional_keys__ - AuditOptions.__optional_keys__
    }
    claims = learner_claim(factory, **options)
    done = run(claims, **running)
    return done if isinstance(claims, list) else done.results[0]


def _from_catalogue(bound: str) -> TrialStatement | None:
    if not re.fullmatch(r"[a-z][a-z0-9-]+/[a-z][a-z0-9./-]+", bound):
        return None
    bounds = {id: entry.statement for id, entry in catalogue().items() if isinstance(entry.statement, TrialStatement)}
    bounds |= _TUNED
    if bound not in bounds:
        raise BadInput(f"the catalogue has no regret bound {bound}; it has {', '.join(bounds)}")
    # A refuted bound would blame a correct learner, and so stands for its repair.
    about = catalogue()[bound].about if bound in catalogue() else None
    repair = (about.repaired_by or f"{bound}/repaired") if about and about.expect == "refuted" else bound
    return bounds.get(repair, bounds[bound])
