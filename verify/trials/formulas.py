"""From a regret bound as the user typed it to the strict text that a statement stores."""

import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from verify.checker.bounds import GAME_VARIABLES, game_variables
from verify.claims.errors import BadInput
from verify.claims.trials import TrialStatement
from verify.maths.grammar import parse_given
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Definition, Entry, Expression, Relation, Variable
from verify.maths.walking import head_of, parts, variables_of
from verify.syntax.bounds import read_bound, read_hypotheses
from verify.syntax.parser import parse_expression
from verify.trials.options import game_constants, is_convex, with_constants

_INSTEAD = {
    "n": "on arms, write T for the horizon and K for the number of arms",
    "d": "on arms, write K for the number of arms",
    "K": "a convex set has no number of actions; its dimension is n",
    "D": "it is the diameter of a bounded convex set, or on other sets the delay",
    "D_inf": "it is the diameter of a bounded convex set in the maximum norm",
    "U": "it is the norm of the comparator on an unbounded domain, such as --convex space:2",
    "Delta": "it is the least gap between the actions of a fixed, finite set",
}
_BARS = r"(?:\\left|\\right|\\[bB]ig[lr]?)?(?:\|\||\\\||‖|\\[lr]?Vert)"
_COMPARATOR = r"\s*(?:u|\\(?:mathbf|boldsymbol|bm)\s*(?:\{u\}|u))\s*"
_COMPARATOR_NORM = re.compile(rf"norm\(\s*u\s*\)|{_BARS}{_COMPARATOR}{_BARS}(\^\d|\^\{{\d\}})?(?:_2|_\{{2\}})?")
_BERNOULLI_KL = "(p, q) = if(p > 0, p*log(p/q), 0) + if(p < 1, (1 - p)*log((1 - p)/(1 - q)), 0)"
_CUSTOMARY = {
    "Delta_min": ("Delta_min = Delta",),
    "D_infty": ("D_infty = D_inf",),
    "Delta_max": ("Delta_max = Delta[K]",),
    "mu_star": ("mu_star = mu[1]",),
    **{f"{letter}_star": (f"{letter}_star = 1", "Delta[2] > 0") for letter in "iajk"},
    **{name: (name + _BERNOULLI_KL,) for name in ("kl", "KL")},
}
"""What a name stands for unless the user defines it. Whoever speaks of the best arm assumes that there is only one."""


class BoundReader:
    """Reads hypotheses and definitions, and then a bound. `given` holds them as strict text, with what they imply."""

    def __init__(self, statement: TrialStatement, names: Collection[str], given: Sequence[str] = ()) -> None:
        self._statement, self._names = statement, names
        self.given = list(given)
        self.terms: list[Expression] = []
        """All that was typed."""
        self._parameters: set[str] = set()

    @property
    def defined(self) -> dict[str, Expression]:
        return _heads(self.given)

    def add_given(self, text: str) -> None:
        for term, defines in read_hypotheses(self._with_comparator(text), *self._vocabulary()):
            name, indices, arguments = head_of(term.left) if defines and isinstance(term, Relation) else ("", (), ())
            if isinstance(term, Relation) and name and self._is_new(name, is_number=not (indices or arguments)):
                self._parameters |= set(variables_of(*indices, *arguments))
                self._note(term.right)
                self.given.append(f"{to_text(term.left)} = {to_text(term.right)}")
            else:
                self._note(term)
                self.given.append(to_text(term))

    def term(self, text: str) -> Expression:
        self._note(term := read_bound(self._with_comparator(text), *self._vocabulary()))
        return term

    def used_names(self) -> list[str]:
        return [name for name in variables_of(*self.terms) if name not in self._parameters or name in self._names]

    def check_names(self, defined: Sequence[str] = ()) -> None:
        for term in self.terms:
            check_variables(self._statement, term, [*defined, *self.defined, *self._parameters])

    def _with_comparator(self, text: str) -> str:
        return _COMPARATOR_NORM.sub(r" U\1 ", text) if "U" in game_variables(self._statement) else text

    def _vocabulary(self) -> tuple[set[str], set[str], set[str]]:
        """The names of numbers, of families and of functions."""
        heads = {name: x for name, texts in _CUSTOMARY.items() for x in _heads(texts).values()} | self.defined
        numbers = {name for name, head in heads.items() if isinstance(head, Variable)}
        families = {name for name, head in heads.items() if isinstance(head, Entry)}
        return {*self._names, *numbers}, {"Delta", "mu", "g_norm", *families}, heads.keys() - numbers - families

    def _is_new(self, name: str, *, is_number: bool) -> bool:
        """An equation about a name that has a value is a condition."""
        if not is_number:
            return name not in ("Delta", "mu", "g_norm", *self.defined)
        is_free = name not in self._names or name in GAME_VARIABLES or self._is_spare(name)
        return is_free and name not in (*game_variables(self._statement), *self.defined, *_CUSTOMARY)

    def _is_spare(self, name: str) -> bool:
        """The name of a number of the game is taken only once it is used."""
        return name in game_constants(self._statement) and name not in (*self._statement.parameters, *self.used_names())

    def _note(self, term: Expression) -> None:
        self.terms.append(term)
        statement, used = self._statement, {head_of(part)[0] for part in parts(term)}
        customary = sorted(used & _CUSTOMARY.keys() - {*self.defined, *self._names})
        if {"kl", "KL"} & {*customary} and (statement.noise or statement.gains != (ZERO.value, ONE.value)):
            raise BadInput("kl is for gains in [0, 1]: define yours with a hypothesis such as 'kl(p, q) = (p - q)^2/2'")
        if "D_infty" in customary:
            check_variables(statement, Variable("D_inf"))
        for text in (text for name in customary for text in _CUSTOMARY[name] if text not in self.given):
            self.given.append(text)
        families = {part.name for part in parts(term) if isinstance(part, Entry)} - self.defined.keys()
        if ("mu" in families or "mu_star" in customary) and statement.subject and statement.subject.losses:
            raise BadInput("mu_i is a mean gain, and this learner takes losses: write the bound in the gaps Delta_i")
        of_means = families - {"g_norm"} or {*customary} - {"kl", "KL", "D_infty"}
        if of_means and "Delta" not in game_variables(statement):
            raise BadInput("means and gaps have no value here: they are those of the actions of a fixed, finite set")
        if "g_norm" in families and not is_convex(statement):
            raise BadInput("the gradients g_t have no value here: they are those of a game on a convex set")


def _heads(given: Sequence[str]) -> dict[str, Expression]:
    """Of each definition, by its name."""
    return {head_of(x.head)[0]: x.head for x in map(parse_given, given) if isinstance(x, Definition)}


def with_strict_text(statement: TrialStatement) -> TrialStatement:
    """For a statement whose `bound`, `failure` and `given` are as typed."""
    reader = BoundReader(statement, [*GAME_VARIABLES, *game_constants(statement), *statement.parameters])
    for text in statement.given:
        reader.add_given(text)
    bound = to_text(reader.term(statement.bound))
    statement = with_constants(statement, {*reader.used_names()} - {*reader.defined})
    reader.check_names(list(statement.parameters))
    failure = parse_expression(statement.failure, [*GAME_VARIABLES, *statement.parameters, *reader.defined, "delta"])
    return replace(statement, bound=bound, failure=to_text(failure), given=tuple(reader.given))


def families_in(statement: TrialStatement) -> set[str]:
    """Those whose entries its bound or its hypotheses use."""
    read = map(parse_given, filter(None, (statement.bound, *statement.given)))
    terms = (each.body if isinstance(each, Definition) else each for each in read)
    return {part.name for part in parts(*terms) if isinstance(part, Entry)}


def speaks_of_every_arm(statement: TrialStatement) -> bool:
    return bool({"Delta", "mu"} & families_in(statement))


def check_variables(statement: TrialStatement, term: Expression, defined: Sequence[str] = ()) -> None:
    for name in variables_of(term):
        if name in _INSTEAD and name not in (*game_variables(statement), *defined):
            raise BadInput(f"{name} has no value here: {_INSTEAD[name]}")
