"""Finding a certificate's learner in the user's files, without running them. A certificate may name any function."""

import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from bandit_algorithms.reference.names import REFERENCES
from verify.checker.ruling import insist
from verify.claims.errors import Rejected
from verify.claims.trials import (
    Subject,
    TrialStatement,
)
from verify.support.files import read_text
from verify.trials.auditing.factories import COUNT, SET
from verify.trials.auditing.signatures import Parameter
from verify.trials.auditing.statements import checked_options
from verify.trials.auditing.subjects import module_file
from verify.trials.repeating import needs_declaration

_ADVICE = "name with --claims the learner's own file, or one that declares the audit with verify.learner_claim"


def factories_in(files: Sequence[Path], statement: TrialStatement) -> tuple[str, str | None]:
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
    """`pyclbr` and `symtable` would not tell a package's own classes from an imported one, such as `Popen`."""
    try:
        module = ast.parse(read_text(file))
    except SyntaxError as error:
        raise Rejected(
            f"{file}, line {error.lineno}: the Python that runs verify cannot read it: {error.msg}"
        ) from None
    for node in module.body:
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
