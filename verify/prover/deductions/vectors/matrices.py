"""The usual signs of quadratic forms, determinants and eigenvalues, as facts about the atoms of a leaf."""

from collections.abc import Iterator
from typing import TypeGuard

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.maths.terms import ONE, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, children, joined, substitute
from verify.prover.deductions.algebra import Operand, call, div
from verify.prover.deductions.atoms import atoms_of, mentions
from verify.prover.deductions.collecting import distinct, linear_parts
from verify.prover.deductions.frames import Facts, Reason
from verify.prover.deductions.ranges import cite_on
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import termwise
from verify.prover.deductions.vectors.domains import guard_of


class _Square:
    """Builds terms from the entry of a matrix in row i and column k."""

    def __init__(self, task: Task, size: Expression) -> None:
        self.task, self.ends = task.alone, (ONE, size)
        self.i, self.k = Variable(task.frame.fresh("r")), Variable(task.frame.fresh("c"))

    def entry(self, matrix: Expression) -> Expression:
        for index in (self.i, self.k):
            assert isinstance(matrix, Binder)
            matrix = body_at(matrix, index)
        return matrix

    def cite(self, theorem: str, entry: Expression, **more: Operand) -> list[Expression]:
        return self.task.cite(theorem, {f"A[{self.i.name}, {self.k.name}]": entry, "d": self.ends[1], **more}) or []

    def row(self, entry: Expression, vector: Expression) -> Binder:
        return Binder("sum", self.k.name, self.ends, call("mul", entry, substitute(vector, {self.i.name: self.k})))

    def form(self, entry: Expression, vector: Expression) -> Binder:
        return Binder("sum", self.i.name, self.ends, call("mul", vector, self.row(entry, vector)))

    def expanded(self, entry: Expression, vector: Expression) -> list[Expression]:
        """That the form is linear in the matrix, where that of the identity is a squared norm."""
        found = linear_parts(entry, lambda x: mentions(x, self.i.name) or mentions(x, self.k.name))
        if len(found) == 1 and found[0][0] == ONE:
            return []
        norm = Binder("sum", self.i.name, self.ends, call("mul", vector, vector))
        forms = [call("mul", times, norm if guard_of(part) else self.form(part, vector)) for times, part in found]

        def in_a_row(inner: Task) -> Reason | None:
            if inner.frame is self.task.frame:
                return inner.prove()
            place = {self.i.name: Variable(inner.frame.names[0])}
            plain = self.row(ONE, vector)
            picked = replace(plain, body=call("if", Relation(self.k, "==", self.i), plain.body, 0))
            rows = [call("mul", times, picked if guard_of(part) else self.row(part, vector)) for times, part in found]
            left, right = (substitute(x, place) for x in (self.row(entry, vector), joined("add", rows)))
            facts = termwise(inner, left, "==", right) or []
            return inner.close(*facts, *cite_on(inner, "sum-pick", plain, m=place[self.i.name]))

        return termwise(self.task, self.form(entry, vector), "==", joined("add", forms), in_a_row) or []


def matrices(task: Task, atoms: Facts) -> Iterator[Expression]:
    shapes = [symbol.shape for symbol in task.frame.symbols.values() if len(symbol.shape) == 2]
    for size in distinct(shape[1] for shape in shapes):
        square = _Square(task, size)
        stated = [x for fact in task.frame.relations for x in atoms_of(fact)]
        bounded = [square.entry(x.arguments[0]) for x in (*stated, *atoms) if _is(x, "eigmin", size)]
        for atom in atoms:
            yield from _about(square, atom, distinct(bounded))


def _is(term: Expression, operator: str, size: Expression) -> TypeGuard[Apply]:
    return isinstance(term, Apply) and term.operator == operator and key(children(term.arguments[0])[1]) == key(size)


def _about(square: _Square, atom: Expression, bounded: list[Expression]) -> Iterator[Expression]:
    size = square.ends[1]
    if _is(atom, "det", size):
        entry = square.entry(atom.arguments[0])
        yield from square.cite("positive-definite", entry)[:1] or square.cite("positive-semidefinite", entry)
    elif _is(atom, "eigmin", size):
        entry = square.entry(atom.arguments[0])
        if _is(entry, "inverse", size):
            yield from square.cite("positive-definite", square.entry(entry.arguments[0]))[1:]
        elif isinstance(entry, Apply) and entry.operator == "neg":
            yield from square.cite("diagonal", entry.arguments[0], k=1)
    elif isinstance(atom, Entry) and len(square.task.frame.symbols[atom.name].shape) == 2:
        if key(atom.indices[-1]) == key(atom.indices[-2]):
            for entry in distinct([Entry(atom.name, (*atom.indices[:-2], square.i, square.k)), *bounded]):
                yield from square.cite("diagonal", entry, k=atom.indices[-1])
    elif isinstance(atom, Binder) and atom.operator == "sum" and atom.ends == square.ends:
        match body_at(atom, square.i):
            case Apply("mul", (vector, Binder("sum") as row)):
                own = div(body_at(row, square.k), substitute(vector, {square.i.name: square.k}))
                for entry in distinct([own, *bounded]) if key(square.form(own, vector)) == key(atom) else ():
                    bounds = square.cite("quadratic-form", entry, **{f"x[{square.i.name}]": vector})
                    yield from bounds[: 1 + (key(call("neg", entry)) in map(key, bounded))]
                    yield from square.expanded(entry, vector)
