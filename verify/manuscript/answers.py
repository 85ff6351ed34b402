"""The user's answers: a TOML file beside the paper, and the starter for one."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from verify.claims.codec import from_plain
from verify.claims.errors import BadInput
from verify.manuscript.document import Display, Document, Environment, Link, Notice
from verify.manuscript.outcomes import Answers, Hypothesis, Symbol
from verify.manuscript.review import Step
from verify.support.files import read_text
from verify.support.progress import one_line

SUFFIX = ".verify.toml"
MAX_BYTES = 2**20
_MOST_PLACES = 4
_INTRODUCTION = """\
# Answers for `verify paper`. Keep this file beside the paper as {name}.
# Take the # off each entry that you confirm. Those that would settle most links come first.
# `within` is the label of a theorem (with its proof), a section or a display, or a link's id; leave it out for
# the whole paper. Write LaTeX between single quotes."""


def applies(within: str, document: Document, link: Link) -> bool:
    """Is the link in what this label, heading or id names? A theorem takes in its proof, and no name takes in all."""
    block = document.blocks[link.block]
    if not within or within == link.id or (isinstance(block, Display) and within in block.labels):
        return True
    return any(_is_named(each, within) or _is_named(each.proves, within) for each in block.within)


def _is_named(environment: Environment | None, name: str) -> bool:
    if environment is None:
        return False
    return name in environment.labels or name.lower() == f"{environment.name} {environment.number}".lower()


def usual_file(paper: Path, document: Document) -> Path:
    """Beside the main file, or beside the archive."""
    if document.folder is not None:
        return document.folder / (Path(document.main).stem + SUFFIX)
    return paper.with_name(re.sub(r"(?i)(\.tar)?\.(gz|tgz|tar|zip)$", "", paper.name) + SUFFIX)


def read_answers(path: Path) -> Answers:
    try:
        answers = from_plain(tomllib.loads(read_text(path, MAX_BYTES)), Answers)
    except RecursionError:
        raise BadInput(f"{path} is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: {error}; write LaTeX between single quotes") from None
    except msgspec.ValidationError as error:
        raise BadInput(
            f"{path}: {error}. The entries are [[hypothesis]] with holds and within, [[symbol]] with name, kind and "
            "within, and [[dismiss]] with link and reason"
        ) from None
    for each in answers.dismiss:
        if not each.link.strip() or not each.reason.strip():
            raise BadInput(f"{path}: each [[dismiss]] needs a link and a reason that are not empty")
    for text in (*(each.holds for each in answers.hypothesis), *(each.name for each in answers.symbol)):
        if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
            raise BadInput(f"{path}: {text!r} has a control character; write LaTeX on one line between single quotes")
    return answers


def dismissal_of(link: Link, answers: Answers) -> str:
    """The reason. A dismissal names one link, by its id or the label of its line, and never a whole theorem."""
    return next((each.reason for each in answers.dismiss if each.link in (link.id, *link.labels)), "")


def unmatched(answers: Answers, document: Document, path: Path) -> Iterator[Notice]:
    scoped: Sequence[Hypothesis | Symbol] = (*answers.hypothesis, *answers.symbol)
    for name in dict.fromkeys(each.within for each in scoped):
        if not any(applies(name, document, link) for link in document.links):
            yield Notice(None, f"{path}: no link is within {name!r}, so that answer is not used")
    names = {name for link in document.links for name in (link.id, *link.labels)}
    for each in answers.dismiss:
        if each.link not in names:
            yield Notice(None, f"{path}: the dismissed link {each.link!r} has changed or gone")


def starter(steps: Sequence[Step], name: str) -> str:
    """All of it is comments, since only the user can confirm an answer."""
    asked: dict[Hypothesis | Symbol, list[Step]] = {}
    for step in steps:
        questions: Sequence[Hypothesis | Symbol] = (*step.outcome.questions.hypothesis, *step.outcome.questions.symbol)
        for question in () if step.dismissed else dict.fromkeys(questions):
            asked.setdefault(msgspec.structs.replace(question, within=_scope(step)), []).append(step)
    parts = [_INTRODUCTION.format(name=one_line(name))]
    for question, helped in sorted(asked.items(), key=lambda entry: -len(entry[1])):
        places = ", ".join(str(step.place) for step in helped[:_MOST_PLACES]) + ", …" * (len(helped) > _MOST_PLACES)
        note = f"Asked by {len(helped)} link{'s' * (len(helped) > 1)}: {places}"
        parts.append(_entry(note, type(question).__name__.lower(), msgspec.structs.asdict(question)))
    for step in steps:
        if step.status == "suspect":
            parts.append(
                _entry(f"If {step.place} is right as it stands:", "dismiss", {"link": step.link.id, "reason": "why"})
            )
    return "\n\n".join(parts) + "\n"


def _scope(step: Step) -> str:
    """The nearest label around it, since a symbol may mean something else in another proof."""
    around = [each.proves or each for each in reversed(step.display.within)]
    return next((each.labels[0] for each in around if each.labels), "")


def _entry(note: str, table: str, fields: dict[str, str]) -> str:
    lines = [f"[[{table}]]", *(f"{key} = {_quoted(value)}" for key, value in fields.items() if value)]
    return "\n".join([f"## {one_line(note)}", *(f"# {one_line(line)}" for line in lines)])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if "'" in text else f"'{text}'"


def is_untouched(path: Path) -> bool:
    """Is it a starter of ours in which nothing has been confirmed?"""
    try:
        text = read_text(path, MAX_BYTES)
        return text.startswith(_INTRODUCTION.partition("{")[0]) and not tomllib.loads(text)
    except (BadInput, tomllib.TOMLDecodeError):
        return False
