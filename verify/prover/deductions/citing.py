"""Cites the library. A lemma's deduction is found when it is first needed, and goes into the certificate."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import Binder, Expression, Relation, Variable
from verify.maths.walking import body_at, children, substitute
from verify.prover.deductions.algebra import Operand
from verify.prover.deductions.atoms import binders
from verify.prover.deductions.frames import Reason, Search
from verify.prover.deductions.library import LIBRARY
from verify.prover.deductions.library.lemmas import Cases, Hint, Termwise, Use, written_out
from verify.prover.deductions.tasks import Task, TaskEffort
from verify.prover.steps import read_steps

EFFORTS = (TaskEffort(1, 0.6), TaskEffort(2, 3, thorough=True))

_searches: dict[str, Search] = {}
_proved: dict[str, list[rule.ProvedLemma]] = {}


def cite(task: Task, name: str, values: Mapping[str, Operand]) -> list[Expression] | None:
    """The lemma's conclusions, if it and its premises are proved."""
    for lemma in proved_lemmas(task.frame.search, name):
        task.frame.search.add_lemma(lemma)
    return task.alone.cite(name, values)


def lemmas_proved() -> int:
    """So far in this process."""
    return len(_proved)


def is_in_library(search: Search) -> bool:
    return search in _searches.values()


def proved_lemmas(outer: Search, name: str) -> list[rule.ProvedLemma]:
    """The lemma, after those that it cites. It is found with the methods of the outer search, and in its time."""
    if name not in _proved:
        statement = LIBRARY[name].statement
        if name not in _searches:
            _searches[name] = Search(read_sequent(statement), 0, outer.methods, outer.sources)
        search = _searches[name]
        search.deadline, (goal,) = outer.deadline, search.sequent.goals
        attempts = (_following(name, LIBRARY[name].steps, Task(search.root, goal, each)) for each in EFFORTS)
        if not (reason := next(filter(None, attempts), None)):
            return []
        proof = rule.Reasoning((reason.by,), search.root.steps_for(reason.needs)[0])
        _proved[name] = [*_searches.pop(name).lemmas.values(), rule.ProvedLemma(name, statement, proof)]
    return _proved[name]


def _following(name: str, hints: Sequence[Hint], task: Task, index: str = "") -> Reason | None:
    """Inside a termwise step, `index` names the place at which the hints speak."""

    def read(text: str, place: str = index) -> Expression:
        (claim,) = read_steps(LIBRARY[name].statement, [written_out(text)])
        if not place:
            return claim
        return (
            body_at(claim, Variable(place)) if isinstance(claim, Binder) else substitute(claim, {"i": Variable(place)})
        )

    def in_case(on: Relation, then: Sequence[Hint], otherwise: Sequence[Hint], case: Task) -> Reason | None:
        return _following(name, then if case.frame.knows(on) else otherwise, case, index)

    for hint in hints:
        match hint:
            case Cases(text, then, otherwise):
                on = read(text)
                assert isinstance(on, Relation)
                return task.split(on, partial(in_case, on, then, otherwise))
            case Use(lemma, values):
                places = ((head, x, index or head.partition("[")[2][:-1]) for head, x in _all_values(lemma, values))
                facts = cite(task, lemma, {head: children(read(f"{x} == 0", at))[0] for head, x, at in places})
            case Termwise(text, steps):
                step = rule.Termwise(to_text(read(text)), new := task.frame.fresh("t"))
                facts = task.alone.take(step, lambda x: _following(name, steps * (new in x.frame.symbols), x, new))
            case _:
                claim = read(hint)
                is_inductive = isinstance(claim, Binder) and claim.index == "n"
                facts = termwise_as_written(task, claim) or task.take(
                    rule.Induction(to_text(claim), "n") if is_inductive else rule.Show(to_text(claim))
                )
        if not facts:
            return None
        task.frame.remember(facts)
        task = task.given(*(fact for fact in facts if isinstance(fact, Relation)))
    return task.prove()


def _all_values(lemma: str, values: str) -> Iterator[tuple[str, str]]:
    given = {head.partition("[")[0]: (head, x) for head, _, x in (each.partition(" = ") for each in values.split("; "))}
    for name, symbol in read_sequent(LIBRARY[lemma].statement).symbols.items():
        own = f"{name}[i]" if symbol.indices and not symbol.random else name
        yield given.get(name, (f"{name}[w]" if symbol.random else own, own))


def termwise_as_written(task: Task, claim: Expression) -> list[Expression] | None:
    """An author may write the multipliers before the sums."""
    if not isinstance(claim, Relation) or not binders(claim, "sum", "E"):
        return None
    return task.alone.at_depth(0).take(rule.Termwise(to_text(claim), task.frame.fresh("t")))
