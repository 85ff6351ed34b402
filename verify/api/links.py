"""Decides the links of a manuscript in workers, and puts the claims behind each status to the checker."""

import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace

from msgspec import structs

from verify.api.oracles import oracles_for
from verify.claims.certificate import Certificate
from verify.claims.codec import Data
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.terms import shown
from verify.manuscript.outcomes import Backing, Outcome, Posed
from verify.runner.certifying import certify
from verify.runner.digests import digest_of
from verify.runner.memory import Memory
from verify.runner.workers import Work, in_workers
from verify.support import progress
from verify.support.claim import Claim, Finding
from verify.support.effort import Effort
from verify.support.limits import Overrun, cpu_limit, with_grace

_NEEDED = {"follows": "proved", "conditional": "proved", "suspect": "refuted"}
_SECONDS_BETWEEN_NEWS = 2


class Decided(Data, frozen=True):
    outcome: Outcome
    """Without its backing."""
    certificates: tuple[Certificate, ...] = ()
    """As the checker made them. Their ids are their roles."""
    is_lasting: bool = True
    """False if its worker was lost, which may not happen again."""


@dataclass(frozen=True)
class _Job:
    id: str
    key: str
    problem: Problem


class _Found(Claim):
    def __init__(self, backing: Backing) -> None:
        super().__init__(backing.role, backing.statement, {})
        self._evidence = backing.evidence

    def search(self, effort: Effort) -> Finding:
        return Finding(self._evidence)


def decide_all(posed: Sequence[Posed], effort: Effort) -> list[Decided]:
    """A problem that this installation has met before, under the same budget and seed, is not searched again."""
    memory = Memory("links", Decided)
    settings = f"{effort.budget:g} {effort.seed}".encode()
    # Its JSON would not tell the constant e from a variable of that name.
    keys = [digest_of(settings, ascii(each.problem).encode()) for each in posed]
    decided: dict[str, Decided] = {}
    jobs: dict[str, _Job] = {}
    for key, each in zip(keys, posed, strict=True):
        if isinstance(each.problem, Outcome):
            decided[key] = _certified(each.problem, effort)
        elif remembered := decided.get(key) or memory.recall(key):
            decided[key] = remembered
        else:
            assert isinstance(each.problem, Problem)
            jobs.setdefault(key, _Job(str(each.link.place), key, each.problem))
    answers = in_workers(Work(_decide, _lost), [*jobs.values()], replace(effort, jobs=1), min(effort.jobs, len(jobs)))
    last_news = 0.0
    for count, (job, done) in enumerate(answers, 1):
        decided[job.key] = done
        if done.is_lasting:
            memory.keep(job.key, done)
        if count == len(jobs) or time.monotonic() - last_news > _SECONDS_BETWEEN_NEWS:
            last_news = time.monotonic()
            progress.say(f"[{count}/{len(jobs)}] links searched")
    return [decided[key] for key in keys]


def _decide(job: _Job, effort: Effort, _: bool) -> Decided:
    from verify.manuscript.links.deciding import decide

    effort = replace(effort, started=time.process_time())
    try:
        with redirect_stdout(sys.stderr), cpu_limit(with_grace(effort.budget)):
            outcome = decide(job.problem, effort)
    except Overrun:
        outcome = _open(job, f"the search overran its budget of {effort.budget:g} CPU seconds")
    except Exception as error:
        outcome = _open(job, f"the search raised {type(error).__name__}: {error}")
    return _certified(outcome, effort)


def _lost(job: _Job, _: Effort, reason: str) -> Decided:
    return Decided(_open(job, reason), is_lasting=False)


def _open(job: _Job, reason: str) -> Outcome:
    return Outcome("open", read=shown(job.problem.goal), reason=reason)


def _certified(outcome: Outcome, effort: Effort) -> Decided:
    """A status that rests on claims stands only if the checker gives each the verdict that it needs."""
    if outcome.status not in _NEEDED:
        return Decided(structs.replace(outcome, backing=()))
    claims = [_Found(backing) for backing in outcome.backing]
    certificates = tuple(certify(claim, effort, oracles_for(claim)) for claim in claims)
    verdicts = [certificate.verdict for certificate in certificates]
    if verdicts == [backing.verdict for backing in outcome.backing] and _NEEDED[outcome.status] in verdicts:
        return Decided(structs.replace(outcome, backing=()), certificates)
    return Decided(Outcome("open", read=outcome.read, reason="the checker did not accept what the search found"))
