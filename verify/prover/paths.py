"""Refutes O and Omega by a path along which no constant serves.

Each variable is a simple function of one large integer s. Then s is chosen as a function of the constant.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from time import process_time

from msgspec.structs import replace as replace_fields

from verify.checker.deductions import start
from verify.checker.deductions.rules import apply
from verify.checker.sequents import to_disprove
from verify.claims.deductions import After, Cite, Construction, Disproof, ProvedLemma, Reasoning
from verify.claims.errors import BadInput, Rejected
from verify.claims.inequalities import InequalityStatement
from verify.maths.asymptotics import GIVEN_CONSTANT, orders_in, with_constant
from verify.maths.grammar import parse_term
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import ZERO, Apply, Binder, Expression, Relation, Sequent, Variable
from verify.maths.walking import always_integer, body_at, fresh_name, negate, parts, substitute, variables_of
from verify.prover.closed_forms import cheapest_first, closed_forms
from verify.prover.deductions import find_deduction
from verify.prover.huge_arguments import seems_true
from verify.support.terms import flipped

Path = dict[str, Expression]

_INTEGERS, _RARER_INTEGERS = ("s", "1", "2", "s^2", "0", "2^abs(s)"), ("s^4", "3", "10")
_REALS = ("s", "1", "1/s", "1/2", "s^2", "1/s^2")
_RARER_REALS = ("0", "2", "s*log(s)", "exp(-s)", "1 - 1/s", "exp(s)", "1/s^4", "-s", "-1")
_GROWTHS = {
    "m*C": "s/m",
    "(m*C)^2": "sqrt(s)/m",
    "(m*C)^6": "s^(1/6)/m",
    "2^abs(m*C)": "log2(s)/m",
    "2^abs(m*C^2)": "sqrt(log2(s)/m)",
    "2^abs(m*C^6)": "(log2(s)/m)^(1/6)",
    "2^abs(2^abs(m*C))": "log2(log2(s))/m",
}
"""s in terms of the constant, and the constant in terms of s."""
_SLACKS = (4, 16, 256, 10**6)
_MAX_PATHS = 4
_LEAST_ATTEMPT = 0.1
_FAR = (("2^60", "1000"), ("2^(2^40)", "30"), ("2^(2^300)", "30"))
"""Values of s, each with a constant that a path should have outgrown by then."""


def find_path(sequent: Sequent, seconds: float, to_prove: float, seed: int) -> Disproof | None:
    """Paths are sought for `seconds`. One that is found is very likely right, so its proof gets time of its own."""
    for formulas, numeric, goal, path in _candidates(sequent, seconds):
        started = process_time()
        with suppress(Rejected, BadInput):
            if disproof := _Disproving(sequent, formulas, numeric, goal, path, seed).attempt(to_prove / 2):
                return disproof
        to_prove -= process_time() - started
        if to_prove < _LEAST_ATTEMPT:
            break
    return None


def _candidates(sequent: Sequent, seconds: float) -> Iterator[tuple[dict[str, str], Sequent, int, Path]]:
    end = process_time() + seconds
    for formulas, numeric in closed_forms(sequent):
        found = _unbounded_paths(numeric, min(end, process_time() + seconds / 5) if formulas else end)
        for goal, path in islice(found, 1 if formulas else _MAX_PATHS):
            yield formulas, numeric, goal, path
        if process_time() > end:
            return


def _unbounded_paths(sequent: Sequent, end: float) -> Iterator[tuple[int, Path]]:
    """In a path, s is called #s."""
    goals = [(number, _failure(goal, Variable("#C"))) for number, goal in enumerate(sequent.goals) if orders_in(goal)]
    for choice in cheapest_first([_options(sequent, name) for name in sequent.symbols]):
        if process_time() > end:
            return
        path = dict(zip(sequent.symbols, choice, strict=True))
        for _ in range(2):
            path = {name: substitute(value, path) for name, value in path.items()}
        if set(variables_of(*path.values())) - {"#s"}:
            continue
        if all(seems_true(x, path, {"#s": parse_term(s)}) for s in ("50", "2^30") for x in sequent.conditions):
            for number, failure in goals:
                if any(seems_true(failure, path, {"#s": parse_term(s), "#C": parse_term(c)}) for s, c in _FAR):
                    paused = process_time()
                    yield number, path
                    end += process_time() - paused


def _failure(goal: Expression, constant: Expression) -> Relation:
    """Of a goal for all indices, at the last."""
    while isinstance(goal, Binder):
        goal = body_at(goal, _last_index(goal))
    failing = with_constant(goal, constant, constant)
    assert isinstance(failing, Relation)
    return negate(failing)


def _last_index(goal: Binder) -> Expression:
    return goal.ends[1] if len(goal.ends) == 2 else Variable("#s")


def _options(sequent: Sequent, name: str) -> list[Expression]:
    """After s itself come the ends of the variable's range."""

    def terms(texts: Iterable[str], end: Expression = ZERO) -> list[Expression]:
        return [substitute(parse_term(text), {"s": Variable("#s"), "b": end}) for text in texts]

    if name not in variables_of(*sequent.conditions):
        # Whoever writes x = O(x^2) and gives x no range thinks of large x.
        return terms(("s", "s^2", "s^4", "2^abs(s)"))
    integers, ends = [x for x, symbol in sequent.symbols.items() if symbol.kind == "integer"], []
    for condition in (y for x in sequent.conditions if isinstance(x, Relation) for y in (x, flipped(x))):
        if condition.left == Variable(name) and name not in variables_of(end := condition.right):
            is_upper = condition.sign[0] == "<"
            if name in integers and not always_integer(end, integers):
                end = Apply("floor" if is_upper else "ceil", (end,))
            inside = (
                ("2*b", "b*s", "b + 1") if not is_upper else () if name in integers else ("b/2", "b/s", "b*(1 - 1/s)")
            )
            ends.append(terms(("b",) * (len(condition.sign) == 2) + inside, end))
    (large, *usual), rarer = map(terms, (_INTEGERS, _RARER_INTEGERS) if name in integers else (_REALS, _RARER_REALS))
    options = dict.fromkeys([large, *(x for each in ends for x in each[:1]), *usual, *chain(*ends), *rarer])
    return [x for x in options if name != GIVEN_CONSTANT or not variables_of(x)]


@dataclass
class _Disproving:
    sequent: Sequent
    formulas: Mapping[str, str]
    numeric: Sequent
    goal: int
    path: Path
    seed: int

    def __post_init__(self) -> None:
        indices = (x.index for x in parts(*self.sequent.goals, *self.sequent.conditions) if isinstance(x, Binder))
        self.constant = Variable(fresh_name("C", {*self.sequent.symbols, *indices}))

    def attempt(self, seconds: float) -> Disproof | None:
        """With the slowest two growths of s that seem to work, since the second leaves more room."""
        end = process_time() + seconds
        for share, (size, inverse) in zip((0.5, 1), self._growths(), strict=False):
            draft = self._draft(size)
            if proof := self._prove(to_disprove(self.sequent, draft), size, inverse, share * (end - process_time())):
                return replace_fields(draft, construction=replace_fields(draft.construction, proof=proof))
        return None

    def _growths(self) -> Iterator[tuple[Expression, Expression]]:
        """Slack makes up for small constants. A large one gets little, as it would hide too slow a growth."""
        for texts in _GROWTHS.items():
            choices = [
                [substitute(parse_term(x), {"m": parse_term(str(m)), "C": self.constant}) for x in texts]
                for m in _SLACKS
            ]
            if self._seems_to_fail(choices[0][0], "60" if texts[0].count("2^") > 1 else "10^10"):
                for size, inverse in choices:
                    if self._seems_to_fail(size, "2", "5"):
                        yield size, inverse
                        break

    def _seems_to_fail(self, size: Expression, *constants: str) -> bool:
        goals = to_disprove(self.sequent, self._draft(size)).goals
        return all(seems_true(goal, {}, {self.constant.name: parse_term(c)}) for c in constants for goal in goals)

    def _draft(self, size: Expression) -> Disproof:
        path = {name: substitute(value, {"#s": size}) for name, value in self.path.items()}
        values = {name: to_text(value) for name, value in path.items()}
        values |= {head: to_text(substitute(parse_term(text), path)) for head, text in self.formulas.items()}
        goal, places = self.sequent.goals[self.goal], []
        while isinstance(goal, Binder):
            places.append(to_text(substitute(_last_index(goal), path | {"#s": size})))
            goal = body_at(goal, _last_index(goal))
        return Disproof(Construction(values, Reasoning(())), self.goal, self.constant.name, tuple(places), degree=200)

    def _prove(self, goals: Sequent, size: Expression, constant: Expression, seconds: float) -> Reasoning | None:
        """A sum is far too long to sample there, so the failure is first shown for every s, as a lemma."""
        failure = substitute(_failure(self.numeric.goals[self.goal], Variable("#C")), self.path)
        if not any(isinstance(x, Binder) for x in parts(failure)):
            return find_deduction(goals, seconds, seed=self.seed)
        s = Variable(fresh_name("s", {x.index for x in parts(failure) if isinstance(x, Binder)}))
        claim = substitute(failure, {"#s": s, "#C": substitute(constant, {"s": s})})
        lemma = InequalityStatement(to_text(claim), (f"{s.name} >= 4",), (s.name,))
        if not (for_every_s := find_deduction(read_sequent(lemma), 0.7 * seconds, seed=self.seed)):
            return None
        cite = Cite("growth", {s.name: to_text(size)})
        outcome = apply(replace(start(goals), theorems={"growth": read_sequent(lemma)}), cite)
        premises = [
            find_deduction(replace(goals, goals=(x.claim,), conditions=(*x.scope.facts.values(),)), seconds / 10)
            for x in outcome.goals
        ]
        rest = find_deduction(
            replace(goals, conditions=(*goals.conditions, *outcome.facts)), seconds / 5, seed=self.seed
        )
        if not rest or not all(premises):
            return None
        cite = replace_fields(cite, by=tuple(After(x.steps, by=x.by) for x in premises if x))
        lemmas = (
            *for_every_s.lemmas,
            ProvedLemma("growth", lemma, replace_fields(for_every_s, lemmas=())),
            *rest.lemmas,
        )
        return Reasoning(rest.by, (cite, *rest.steps), lemmas)
