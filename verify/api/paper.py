"""`verify paper`."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.api.links import Judged, judge_all, name_in_memory
from verify.api.running import planned_effort
from verify.claims.errors import BadInput
from verify.manuscript import answers as user
from verify.manuscript.document import Document, Link
from verify.manuscript.outcomes import Answers
from verify.manuscript.reading import read_document
from verify.manuscript.review import Review, Step
from verify.report import manuscript_page, manuscript_text
from verify.report.markup import mathml
from verify.runner.memory import Memory
from verify.runner.store import save_only
from verify.support import files
from verify.support.errors import located
from verify.support.progress import is_shown, say, showing

BUDGET = 3.0
"""CPU seconds for one link."""


@dataclass(frozen=True)
class CheckedPaper(Review):
    """Iterating gives its steps: one for each link, in the document's order."""

    folder: Path
    report: Path
    starter: Path
    """The questions, as a file of answers in which all is commented out."""
    answers_belong: Path

    @property
    def exit_status(self) -> int:
        return 1 if self.suspects else 0

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __str__(self) -> str:
        return manuscript_text.describe(self)

    def __repr__(self) -> str:
        return f"<{self.document.main}: {manuscript_text.tally(self)}>"

    def _repr_html_(self) -> str | None:
        from verify.report.notebook import framed

        return framed(self.report)


def paper(
    path: str | Path,
    *,
    only: str | Iterable[str] = (),
    answers: str | Path | None = None,
    main: str | None = None,
    budget: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    out: str | Path | None = None,
    progress: bool | None = None,
) -> CheckedPaper:
    """Check each step of a manuscript: a .tex or Markdown file, a folder, a .tar.gz or a .zip.

    `only` names theorems, sections or displays by their labels. `answers` is a TOML file, by default NAME.verify.toml
    beside the paper. `budget` is CPU seconds for one link. Certificates and the report go into `out`, or a new folder
    under `certificates/runs`.
    """
    effort = planned_effort("standard", seed, jobs, BUDGET if budget is None else budget, None)
    document = read_document(path, main)
    names = (only,) if isinstance(only, str) else tuple(only)
    links = _selected(document, names)
    usual = user.usual_file(Path(path), document)
    # A symbolic link in a stranger's folder could lead anywhere.
    source = Path(answers) if answers is not None else usual if usual.is_file() and not usual.is_symlink() else None
    given = user.read_answers(source) if source else Answers()
    if out is not None:
        # Before the work, so that a folder that cannot be made is refused at once.
        files.new_folder(out)
    with showing(is_shown() if progress is None else progress), located(str(source or "")):
        say(f"{document.main}: {len(links)} links in {len({link.block for link in links})} displays")
        judged = judge_all(document, links, given, effort)
    folder = files.new_folder(out)
    stems = [f"link--{link.id}--" for link in links] if names else ["link--"]
    earlier = [file for stem in stems for file in sorted(folder.glob(f"{stem}*.json"))]
    paths = save_only((each for one in judged for each in one.certificates), folder, earlier)
    steps = tuple(_step(link, one, document, given, paths) for link, one in zip(links, judged, strict=True))
    notices = (*document.notices, *(user.unmatched(given, document, source) if source else ()))
    report = _write_report(folder, Review(document, steps, notices, names, source))
    starter = _write_starter(folder / usual.name, steps)
    return CheckedPaper(document, steps, notices, names, source, folder, report, starter, usual)


def _write_report(folder: Path, review: Review) -> Path:
    """The formulas of the last report are remembered, since typesetting them again would be a third of a rerun."""
    memory, name = Memory("formulas", dict[str, str]), name_in_memory(review.document)
    earlier, formulas = memory.recall(name) or {}, dict[str, str]()
    report = manuscript_page.write(
        folder, review, lambda latex: formulas.setdefault(latex, earlier.get(latex) or str(mathml(latex)))
    )
    if formulas != earlier:
        memory.keep(name, formulas)
    return report


def _step(link: Link, judged: Judged, document: Document, answers: Answers, paths: dict[str, Path]) -> Step:
    return Step(
        link,
        document.display_of(link),
        judged.outcome,
        judged.premises,
        judged.fault_at,
        certificates={each.id.split("/", 2)[2]: paths[each.id] for each in judged.certificates},
        trusts=tuple(sorted({name for each in judged.certificates for name in each.trusts})),
        dismissed=user.dismissal_of(link, answers),
    )


def _selected(document: Document, names: Sequence[str]) -> list[Link]:
    if not document.displays:
        causes = "".join(f"\n{notice.place}: {notice.message}" for notice in document.notices[:5])
        raise BadInput(f"{document.main} has no displayed formula to check{causes}")
    for name in names:
        if not name or not any(user.applies(name, document, link) for link in document.links):
            if name in document.labelled:
                raise BadInput(f"there is no displayed relation within {name!r}")
            near = difflib.get_close_matches(name, document.labelled, 3)
            raise BadInput(f"{document.main} has no label {name!r}" + (f"; it has {', '.join(near)}" if near else ""))
    return [link for link in document.links if any(user.applies(name, document, link) for name in names or [""])]


def _write_starter(path: Path, steps: Sequence[Step]) -> Path:
    free = next(name for name in files.names_for(path) if not name.exists() or user.is_untouched(name))
    files.replace(free, user.starter(steps, path.name).encode())
    return free
