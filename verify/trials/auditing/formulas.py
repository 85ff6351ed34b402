"""Reading an audit's bound and options, so that each name in them means one thing."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from verify.checker.bounds import GAME_VARIABLES, game_variables
from verify.claims.errors import BadInput
from verify.claims.trials import RegretKind, TrialStatement
from verify.maths.grammar import NAME, parse_term
from verify.maths.printing import to_text
from verify.maths.terms import Constant, Expression, Number
from verify.maths.walking import parts, substitute, variables_of
from verify.support.errors import located
from verify.syntax.parser import parse_expression
from verify.trials.formulas import BoundReader, check_variables, speaks_of_every_arm
from verify.trials.options import game_constants, is_maths, with_constants

USUAL_DELTA = Fraction(1, 20)


def with_formulas(
    statement: TrialStatement, hypotheses: Sequence[str], delta: Fraction | None, regret: str | None, *, typed: bool
) -> TrialStatement:
    """From the bound, hypotheses and options as typed to the stored terms, and the kind of regret claimed."""
    subject = statement.subject
    assert subject
    names = _Names(statement, delta)
    options = dict(subject.options)
    options |= {name: f"={to_text(names.value_of(name))}" for name, value in options.items() if is_maths(value)}
    in_options = variables_of(*(parse_term(value[1:]) for value in map(str, options.values()) if is_maths(value)))
    reader = BoundReader(statement, names.known, statement.given)
    for text in hypotheses:
        with located("in a hypothesis"):
            reader.add_given(text)
    bound = to_text(reader.term(statement.bound)) if typed and statement.bound else statement.bound
    names.check_constants(reader.terms)
    in_bound = reader.used_names()
    defined = {name: names.value_of(name) for name in in_bound if names.is_option(name) and name not in reader.defined}
    given = [*reader.given, *(f"{name} = {to_text(value)}" for name, value in defined.items())]
    statement = with_constants(
        statement, {*in_bound, *in_options} & {"D", *names.constants} - {*defined, *reader.defined}
    )
    reader.check_names([*defined, *statement.parameters])
    if typed:
        _check_dimension({*in_bound, *variables_of(*defined.values())} - {*defined, *reader.defined})
        # A theorem about gaps is about pseudo-regret: with equal means, the best arm in hindsight is ahead by √T.
        if "Delta_min" in in_bound or speaks_of_every_arm(replace(statement, bound=bound, given=tuple(given))):
            statement = replace(statement, regret="pseudo")
    if "Delta" in in_options:
        given.append("Delta > 0")
    if not typed and "delta" in statement.parameters and names.is_option("delta"):
        delta = names.probability()
    elif "delta" in in_bound and names.is_option("delta") and delta is None and regret != "expected":
        raise BadInput(
            "the bound's delta is the learner's: if the bound holds with probability 1 − delta, give --delta too; "
            "if it holds in expectation, write the value in place of delta"
        )
    if delta is None and not ("delta" in in_bound and names.is_option("delta")):
        wanted = "delta" in in_bound or regret == "high probability"
        delta = statement.parameters.get("delta", USUAL_DELTA if wanted else None)
    if delta is None and "delta" in in_options:
        raise BadInput("an option uses delta, which has no value: give --delta")
    return replace(
        statement,
        bound=bound,
        given=tuple(text for text in given if delta is None or not text.startswith("delta = ")),
        regret=_kind(regret or statement.regret, delta, stated=regret is not None),
        parameters=statement.parameters | ({} if delta is None else {"delta": delta}),
        subject=replace(subject, options=options),
    )


def _check_dimension(names: set[str]) -> None:
    """Many books call the horizon n."""
    if "n" in names and ("d" in names or "T" not in names):
        raise BadInput(
            "is the bound's n the horizon or the dimension? Write T for the horizon, and d for the dimension"
        )


def _kind(regret: str, delta: Fraction | None, *, stated: bool) -> RegretKind:
    if delta is None:
        return "pseudo" if regret == "pseudo" else "expected"
    if regret == "expected" and stated:
        raise BadInput(
            "with delta, the bound holds with probability 1 − delta, and not in expectation: "
            "leave out --regret expected, or write the value in place of delta"
        )
    return "high probability pseudo" if regret.endswith("pseudo") else "high probability"


class _Names:
    """Those of the game, delta, and the options that have numbers for values."""

    def __init__(self, statement: TrialStatement, delta: Fraction | None) -> None:
        assert statement.subject
        self._statement, self._delta = statement, delta
        options = {k: v for k, v in statement.subject.options.items() if type(v) in (int, float) or is_maths(v)}
        self.constants = game_constants(statement)
        self.known = list(dict.fromkeys([*GAME_VARIABLES, *self.constants, "delta", *filter(NAME.fullmatch, options)]))
        self._terms: dict[str, Expression] = {}
        for name, value in options.items():
            with located(f"the option {name}"):
                text = str(value)
                self._terms[name] = (
                    parse_expression(text[1:], self.known) if is_maths(value) else Number(Fraction(text))
                )

    def check_constants(self, terms: Sequence[Expression]) -> None:
        for constant in (part.name for part in parts(*terms) if isinstance(part, Constant)):
            if constant in self._terms:
                raise BadInput(f"{constant} is both a constant and an option: write the value that you mean")

    def is_option(self, name: str) -> bool:
        """One that is set in terms of its own name, as in T=T or delta=delta/K, leaves that name to the claim."""
        if name not in self._terms or name in variables_of(self._terms[name]):
            return False
        term = self._terms[name]
        if name in game_variables(self._statement):
            if {name, to_text(term)} == {"n", "d"}:
                return False
        elif name in ("S", "sigma", "mu") and name in self.constants:
            if term == Number(self.constants[name]):
                return True
        elif name != "delta" or self._delta is None or term == Number(self._delta):
            return True
        raise BadInput(
            f"{name} has two meanings: the claim's own, and {to_text(term)} from --with. Write the value in place of "
            f"the second, or give the learner the first with --with {name}={name}"
        )

    def value_of(self, name: str, waiting: tuple[str, ...] = ()) -> Expression:
        """In the game's variables and delta."""
        if name in waiting:
            raise BadInput(f"the options {' and '.join(waiting)} are set in terms of each other")
        term = self._terms[name]
        others = [other for other in variables_of(term) if other != name and self.is_option(other)]
        value = substitute(term, {other: self.value_of(other, (*waiting, name)) for other in others})
        with located(f"the option {name}"):
            if name in variables_of(value) and name not in (*GAME_VARIABLES, *self.constants, "delta"):
                raise BadInput("it is set in terms of itself")
            check_variables(self._statement, value, list(self.constants))
        return value

    def probability(self) -> Fraction:
        value = self.value_of("delta")
        if not (isinstance(value, Number) and 0 < value.value < 1):
            raise BadInput("this bound needs the learner's delta to be a number between 0 and 1")
        return value.value
