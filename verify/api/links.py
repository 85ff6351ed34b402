"""Decides the links of a manuscript in workers, and puts the claims behind each status to the checker."""

import gc
import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace

from msgspec import structs

from verify.api.oracles import oracles_for
from verify.certificates.envelope import Certificate
from verify.claims.codec import Data
from verify.claims.errors import BadInput
from verify.manuscript.document import Document, Link, Place
from verify.manuscript.links.posing import pose
from verify.manuscript.links.problem import Problem
from verify.manuscript.links.terms import shown
from verify.manuscript.outcomes import Answers, Backing, Outcome, Posed, Premise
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
_WORKER_BYTES = 300 * 2**20
"""The searches keep caches, which are of no use to the next link."""


class _Decided(Data, frozen=True):
    outcome: Outcome
    """Without its backing."""
    certificates: tuple[Certificate, ...] = ()
    """As the checker made them. Their ids are their roles."""
    is_lasting: bool = True
    """False if its worker was lost, which may not happen again."""


class Judged(Data, frozen=True):
    """A link in its place."""

    outcome: Outcome
    premises: tuple[Premise, ...]
    fault_at: Place | None
    certificates: tuple[Certificate, ...]


class _LastRun(Data, frozen=True):
    inputs: str
    judged: tuple[Judged, ...]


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


def judge_all(document: Document, links: Sequence[Link], answers: Answers, effort: Effort) -> tuple[Judged, ...]:
    """A link that rested on a suspect one is decided again without it."""
    memory, paper = Memory("papers", _LastRun), name_in_memory(document)
    inputs = digest_of(ascii((document.digest, [link.id for link in links], answers)).encode(), _settings(effort))
    if (last := memory.recall(paper)) and last.inputs == inputs:
        return last.judged
    judged: dict[Link, Judged] = {}
    distrusted, is_lasting = frozenset[str](), True
    while links:
        posed = _posed(document, links, answers, distrusted)
        decided = _decide_all(posed, effort)
        judged |= {each.link: _placed(each, done) for each, done in zip(posed, decided, strict=True)}
        is_lasting &= all(done.is_lasting for done in decided)
        new = {link.id for link, each in judged.items() if each.outcome.status == "suspect"} - distrusted
        links = [link for link, each in judged.items() if any(premise.link in new for premise in each.premises)]
        distrusted |= new
    if is_lasting:
        memory.keep(paper, _LastRun(inputs, tuple(judged.values())))
    return tuple(judged.values())


def name_in_memory(document: Document) -> str:
    """It stays the same while the document is edited."""
    return digest_of(ascii((document.main, document.title)).encode())


def _settings(effort: Effort) -> bytes:
    return f"{effort.budget:g} {effort.seed}".encode()


def _posed(document: Document, links: Sequence[Link], answers: Answers, distrusted: frozenset[str]) -> list[Posed]:
    """A broken display, or a fault of ours in reading one, costs only its own links."""
    faults = {link: document.display_of(link).fault for link in links}
    posed = {link: Posed(link, Outcome("unread", reason=fault)) for link, fault in faults.items() if fault}
    while waiting := [link for link in links if link not in posed]:
        try:
            for each in pose(document, waiting, answers, distrusted):
                posed[each.link] = each
        except BadInput:
            raise
        except Exception as error:
            link = next(link for link in waiting if link not in posed)
            posed[link] = Posed(link, Outcome("unread", reason=f"reading it raised {type(error).__name__}: {error}"))
    return [posed[link] for link in links]


def _placed(posed: Posed, decided: _Decided) -> Judged:
    premises = tuple(posed.premises[index] for index in decided.outcome.used)
    link = posed.link
    certificates = tuple(
        structs.replace(each, id=f"link/{link.id}/{each.id}", typed=(link.latex,)) for each in decided.certificates
    )
    return Judged(decided.outcome, premises, posed.fault_at, certificates)


def _decide_all(posed: Sequence[Posed], effort: Effort) -> list[_Decided]:
    """A problem that this installation has met before, under the same budget and seed, is not searched again."""
    memory = Memory("links", _Decided)
    # Its JSON would not tell the constant e from a variable of that name.
    keys = [digest_of(_settings(effort), ascii(each.problem).encode()) for each in posed]
    decided: dict[str, _Decided] = {}
    jobs: dict[str, _Job] = {}
    for key, each in zip(keys, posed, strict=True):
        if isinstance(each.problem, Outcome):
            decided[key] = _certified(each.problem, effort)
        elif remembered := decided.get(key) or memory.recall(key):
            decided[key] = remembered
        else:
            assert isinstance(each.problem, Problem)
            jobs.setdefault(key, _Job(str(each.link.place), key, each.problem))
    work = Work(_decide, _lost, _WORKER_BYTES)
    answers = in_workers(work, [*jobs.values()], replace(effort, jobs=1), min(effort.jobs, len(jobs)))
    last_news = 0.0
    for count, (job, done) in enumerate(answers, 1):
        decided[job.key] = done
        if done.is_lasting:
            memory.keep(job.key, done)
        if count == len(jobs) or time.monotonic() - last_news > _SECONDS_BETWEEN_NEWS:
            last_news = time.monotonic()
            progress.say(f"[{count}/{len(jobs)}] links searched")
    return [decided[key] for key in keys]


def _decide(job: _Job, effort: Effort, _: bool) -> _Decided:
    from verify.manuscript.links.deciding import decide

    # The searches make many small objects and few cycles, so the usual collections would be wasted.
    gc.set_threshold(50_000, 10, 20)
    effort = replace(effort, started=time.process_time())
    try:
        with redirect_stdout(sys.stderr), cpu_limit(with_grace(effort.budget)):
            outcome = decide(job.problem, effort)
    except Overrun:
        outcome = _open(job, f"the search overran its budget of {effort.budget:g} CPU seconds")
    except Exception as error:
        outcome = _open(job, f"the search raised {type(error).__name__}: {error}")
    return _certified(outcome, effort)


def _lost(job: _Job, _: Effort, reason: str) -> _Decided:
    return _Decided(_open(job, reason), is_lasting=False)


def _open(job: _Job, reason: str) -> Outcome:
    return Outcome("open", read=shown(job.problem.goal), reason=reason)


def _certified(outcome: Outcome, effort: Effort) -> _Decided:
    """A status that rests on claims stands only if the checker gives each the verdict that it needs."""
    if outcome.status not in _NEEDED:
        return _Decided(structs.replace(outcome, backing=()))
    claims = [_Found(backing) for backing in outcome.backing]
    certificates = tuple(certify(claim, effort, oracles_for(claim)) for claim in claims)
    verdicts = [certificate.verdict for certificate in certificates]
    if verdicts == [backing.verdict for backing in outcome.backing] and _NEEDED[outcome.status] in verdicts:
        return _Decided(structs.replace(outcome, backing=()), certificates)
    return _Decided(Outcome("open", read=outcome.read, reason="the checker did not accept what the search found"))
