"""Playing an audit's trials again. The learner comes from the user's files, never from the certificate."""

import ast
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bandit_algorithms.reference.names import REFERENCES
from verify.checker.ruling import insist
from verify.claims.errors import BadInput, Rejected
from verify.claims.games import Game
from verify.claims.trials import (
    Crash,
    Difference,
    Discrepancy,
    SkewedDraws,
    Subject,
    TrialEvidence,
    Trials,
    TrialStatement,
)
from verify.support.claim import Claim
from verify.support.files import read_text
from verify.trials.auditing.claim import LearnerClaim
from verify.trials.auditing.comparing.pairs import Rivals
from verify.trials.auditing.comparing.plan import Comparer
from verify.trials.auditing.draws import tally_of
from verify.trials.auditing.factories import COUNT, SET
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.introduction import introduce
from verify.trials.auditing.references import Reference
from verify.trials.auditing.signatures import Parameter
from verify.trials.auditing.statements import checked_options, sets_of
from verify.trials.auditing.subjects import interpreter, module_file
from verify.trials.hypotheses import games_within
from verify.trials.repeating import insist_same, needs_declaration, runs_of, seeds_of
from verify.trials.search import Failure

_COMPARED_SECONDS, _COMPARED_HORIZON = 0.5, 2000
_ADVICE = "name with --claims the learner's own file, or one that declares the audit with verify.learner_claim"


def replay(
    claim: Claim | None, statement: TrialStatement, evidence: TrialEvidence, files: Sequence[Path], python: str | None
) -> None:
    if not isinstance(claim, LearnerClaim):
        claim = LearnerClaim("replay", statement, {}, _factories_in(files, statement), interpreter(python))
    insist(evidence.seeding != "unfixed", "the learner's seed does not fix its play, so its trials cannot be repeated")
    with ExitStack() as stack:
        harness, reference = claim.harnesses(stack)
        try:
            _repeat(harness, reference, evidence)
        except Failure as failure:
            again = failure.evidence
            insist(type(again) is type(evidence), f"played again, the learner fails otherwise: {again!r:.200}")
            _insist_same_failure(evidence, again)
        except BadInput as error:
            raise Rejected(f"{error}\nIf the learner needs another interpreter, name it with --python.") from None
        calls = harness.call_texts()
        insist(evidence.calls in ((), calls), f"played again, the learner is called otherwise: {'; '.join(calls)}")


def _repeat(harness: Harness, reference: Reference | None, evidence: TrialEvidence) -> None:
    if isinstance(evidence, Trials):
        for first in runs_of(evidence)[:1]:
            _introduce(harness, reference, first.game, first.first_seed)
        for experiment in runs_of(evidence):
            trials = harness.trials(experiment.game, seeds_of(experiment))
            insist_same(harness.statement, experiment, [trial["regret"] for trial in trials])
        if reference and evidence.compared_rounds:
            _compare_again(harness, reference, evidence.search.seeds[0])
        return
    seed = evidence.first_seed if isinstance(evidence, SkewedDraws) else evidence.seed
    _introduce(harness, reference, evidence.game, seed)
    if isinstance(evidence, SkewedDraws):
        trials = harness.trials(evidence.game, range(seed, seed + len(evidence.happened)))
        for trial, happened, expected in zip(trials, evidence.happened, evidence.expected, strict=True):
            times, chance = tally_of(trial, evidence.action)
            insist(
                times == happened and abs(chance - expected) <= expected / 10**6,
                f"seed {trial['seed']} draws otherwise",
            )
        return
    if isinstance(evidence, Discrepancy | Difference) and reference:
        starts = {evidence.game.decisions: evidence.game.horizon}
        if again := Comparer(Rivals(harness, reference, 0), starts).repeat(evidence):
            raise Failure(again)
    else:
        harness.trials(evidence.game, [seed])
    raise Rejected(f"played again with seed {seed}, the learner does not fail")


def _introduce(harness: Harness, reference: Reference | None, game: Game, seed: int) -> None:
    reference.meet(harness, game, seed) if reference else introduce(harness, game, seed)


def _compare_again(harness: Harness, reference: Reference, first_seed: int) -> None:
    """The games that were compared are not stored, so this is a spot check on the first few."""
    statement = harness.statement
    sets = sets_of(statement)
    horizon = statement.horizon or _COMPARED_HORIZON
    _introduce(harness, reference, games_within(statement, sets[0], horizon)[0], first_seed)
    comparer = Comparer(Rivals(harness, reference, first_seed), dict.fromkeys(sets, horizon))
    comparer.run(_COMPARED_SECONDS, math.inf)


def _insist_same_failure(stored: TrialEvidence, again: TrialEvidence) -> None:
    if isinstance(stored, Crash) and isinstance(again, Crash):
        # Where a slow learner is stopped depends on the clock.
        same = stored.cause == again.cause and (stored.round == again.round or stored.cause == "hang")
        insist(same, f"played again, the learner fails at round {again.round:,}: {again.message}")
    if isinstance(stored, Discrepancy) and isinstance(again, Discrepancy):
        pairs = zip((*stored.shown, *stored.expected), (*again.shown, *again.expected), strict=True)
        same = stored.round == again.round and all(abs(old - new) < 1e-8 for old, new in pairs)
        insist(same, f"played again, the probabilities differ at round {again.round:,}, and by other numbers")
    if isinstance(stored, Difference) and isinstance(again, Difference):
        same = all(getattr(stored, name) == getattr(again, name) for name in ("round", "compared", "reference_call"))
        before, after = _numbers_in(stored), _numbers_in(again)
        same = same and len(before) == len(after) and all(map(partial(math.isclose, abs_tol=1e-8), before, after))
        insist(same, f"played again, the learner differs at round {again.round:,}, and in another way")


def _numbers_in(found: Difference) -> list[float]:
    history = (number for turn in found.history for part in turn for number in part)
    return [math.inf if each is None else float(each) for each in (*found.played, *found.expected, *history)]


def _factories_in(files: Sequence[Path], statement: TrialStatement) -> tuple[str, str | None]:
    """For an audit made on the command line."""
    subject = statement.subject or Subject("")
    checked_options(subject.options)
    # Vowpal Wabbit's options reach files and the network, whatever their values.
    chosen = needs_declaration(subject) or ("Workspace" in subject.name + subject.reference and subject.options)
    insist(not chosen, "declare this audit with verify.learner_claim, and name that file with --claims")
    learner = _factory_in(files, subject.name)
    if not subject.reference or subject.reference in REFERENCES:
        return learner, subject.reference or None
    return learner, _factory_in(files, subject.reference)


def _factory_in(files: Sequence[Path], name: str) -> str:
    """A class at the top of one of the user's files, or a function there with the parameters of a factory."""
    place, _, factory = name.rpartition(":")
    is_module = all(part.isidentifier() for part in place.split(".")) and not place.endswith(".py")
    home = module_file(place, [str(Path.cwd()), *sys.path]) if is_module else None
    for file in files:
        is_home = home is not None and home.resolve() == file.resolve()
        if (is_home or place in ("", file.name)) and factory in _factories_of(file):
            return name if is_home else f"{file.resolve()}:{factory}"
    raise Rejected(f"to play {name} again, {_ADVICE}")


def _factories_of(file: Path) -> Iterator[str]:
    for node in ast.parse(read_text(file)).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and _may_build(node):
            yield node.name
            inner = node.body if isinstance(node, ast.ClassDef) else []
            yield from (f"{node.name}.{each.name}" for each in inner if isinstance(each, ast.ClassDef))
        elif isinstance(node, ast.ImportFrom) and node.level:  # As a package offers its classes.
            yield from (name for each in node.names if (name := each.asname or each.name)[0].isupper())


def _may_build(node: ast.ClassDef | ast.FunctionDef) -> bool:
    if isinstance(node, ast.ClassDef) or len(node.args.args) >= 3 or node.args.vararg:
        return True
    return any(Parameter(each.arg).is_named(f"k|{COUNT}|{SET}") for each in (*node.args.args, *node.args.kwonlyargs))
