"""From an audit's arguments to the statement that it tests."""

import keyword
import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from verify.checker.curves import root_above
from verify.checker.games import MAX_HORIZON, check_decisions, squared_diameter
from verify.claims.errors import BadInput, Rejected
from verify.claims.games import Arms, Contexts, ConvexSet, DecisionSet, Space
from verify.claims.trials import Subject, TrialStatement
from verify.trials.auditing.formulas import USUAL_DELTA, with_formulas
from verify.trials.auditing.libraries import FOR_REFERENCE
from verify.trials.auditing.units import in_other_range, with_own_constants
from verify.trials.families.geometry import centre_of
from verify.trials.families.room import check_room
from verify.trials.formulas import families_in, speaks_of_every_arm
from verify.trials.options import GameOptions, Number, exact, usual_range, whole, with_game


def sets_of(statement: TrialStatement) -> list[DecisionSet]:
    """Those that an audit plays: its own, or two if it is about any number of arms."""
    return [Arms(2), Arms(10)] if isinstance(statement.decisions, str) else [statement.decisions]


def checked_options(options: Mapping[str, Any]) -> dict[str, bool | int | float | str | None]:
    for name, value in options.items():
        if not (isinstance(name, str) and name.removeprefix(FOR_REFERENCE).isidentifier()) or keyword.iskeyword(name):
            raise BadInput(f"{name!r:.60} is not the name of a keyword")
        if not isinstance(value, bool | int | float | str | None) or (
            isinstance(value, float) and not math.isfinite(value)
        ):
            raise BadInput(
                f"the option {name} is a finite number, text, a truth value or None: for more, wrap the factory"
            )
    return {name: float(value) if isinstance(value, float) else value for name, value in options.items()}


def statement_of(
    subject: Subject,
    decisions: DecisionSet | None,
    *,
    bound: str | None,
    named: TrialStatement | None,
    given: Sequence[str],
    horizon: Number | None,
    delta: Number | None,
    adversary: Any,
    regret: Any,
    ends: tuple[Number, Number] | None,
    gradient: Number | None,
    game: GameOptions,
) -> TrialStatement:
    """What the user does not say comes from the catalogue's bound, if one is named, and else is the usual."""
    if not (bound or "").strip() and not subject.reference:
        raise BadInput("give a bound to test, a reference to compare with, or both")
    if adversary not in (None, "stochastic", "oblivious", "adaptive"):
        raise BadInput(f"the adversary is stochastic, oblivious or adaptive, not {adversary!r:.60}")
    if regret not in (None, "expected", "pseudo", "dynamic", "high probability"):
        raise BadInput(f"the regret is expected, pseudo, dynamic or high probability, not {regret!r:.60}")
    base = named or TrialStatement("", (bound or "").strip(), "expected", "oblivious", "arms")
    decisions = decisions or (base.decisions if not isinstance(base.decisions, str) else None)
    if decisions is None and base.decisions != "arms":
        raise BadInput(f"{bound} is about {base.decisions} sets: give points, contexts or a convex set")
    gains = _gains(subject, ends, base.gains if named else usual_range(decisions))
    statement = replace(
        base,
        text="",
        adversary=adversary or base.adversary,
        decisions=decisions or "arms",
        gains=gains,
        gradient=base.gradient if gradient is None else exact(gradient, "the gradient's limit"),
        horizon=None if horizon is None else whole(horizon, "the horizon", 1, MAX_HORIZON),
        faults=(),
        subject=subject,
    )
    chance = None if delta is None else exact(delta, "delta")
    if chance is not None and not 0 < chance < 1:
        raise BadInput(f"delta is a probability between 0 and 1, not {delta}")
    if not named and subject.feedback == "gradient":
        statement = replace(statement, curvature=Fraction(0))
    statement = with_game(statement, game, regret)
    if game.get("rewards") and not (named or adversary or statement.dynamic or statement.switches is not None):
        statement = replace(statement, adversary="stochastic")
    _check_fit(statement, named, bound or "")
    statement = _with_limits(statement, has_range=ends is not None)
    if named:
        statement = with_own_constants(statement, named)
    if statement.dynamic and regret != "expected":
        chance, regret = chance or (USUAL_DELTA if regret == "high probability" else None), None
    statement = with_formulas(statement, given, chance, regret, typed=not named)
    if isinstance(decisions, Space) and statement.noise and not statement.is_high_probability:
        raise BadInput("with noise in all of space, no test of an expected regret is valid: give --delta")
    statement = _where_the_bound_has_a_value(statement, adversary, game.get("functions"))
    return in_other_range(statement, named) if named else statement


def _where_the_bound_has_a_value(statement: TrialStatement, adversary: Any, functions: str | None) -> TrialStatement:
    """Defaults give way to what the bound speaks of. A wider game that the user named would never be played."""
    if speaks_of_every_arm(statement):
        if statement.switches:
            raise BadInput("means that switch have no one mu_i or Delta_i: write Delta, the least gap in any stretch")
        if adversary not in (None, "stochastic"):
            raise BadInput(f"an {adversary} adversary has no mu_i or Delta_i: leave out --adversary")
        return replace(statement, adversary="stochastic")
    if "g_norm" in families_in(statement):
        if statement.noise or (functions and statement.curvature is not None):
            raise BadInput("a bound may use the gradients g_t only of linear losses without noise, which fix them")
        return replace(statement, curvature=None)
    return statement


def _with_limits(statement: TrialStatement, *, has_range: bool) -> TrialStatement:
    """The usual limit on the gradient where a game needs one, and a range that then takes nothing away from it."""
    decisions, subject, limit = statement.decisions, statement.subject, statement.gradient
    if isinstance(decisions, Contexts):
        return replace(statement, gradient=limit or max(map(abs, statement.gains)))
    if isinstance(decisions, Space):
        if has_range:
            raise BadInput("in all of space, gains have no range: limit their gradient with --gradient G")
        return replace(statement, gradient=limit or Fraction(1))
    if not (subject and isinstance(decisions, ConvexSet)):
        return statement
    if subject.feedback == "gradient" or (subject.feedback == "full" and statement.curvature is not None):
        diameter = root_above(squared_diameter(decisions))
        limit = limit or max(Fraction(1), Fraction(math.ceil(100 * (statement.curvature or 0) * diameter), 100))
        reach = limit * math.ceil(diameter / 2 + root_above(sum(x * x for x in centre_of(decisions))))
        statement = replace(statement, gradient=limit, gains=statement.gains if has_range else (-reach, reach))
    check_room(statement, decisions)
    return statement


def _gains(
    subject: Subject, ends: tuple[Number, Number] | None, usual: tuple[Fraction, Fraction]
) -> tuple[Fraction, Fraction]:
    if ends is not None and (isinstance(ends, str) or len(ends) != 2):
        raise BadInput(f"a range is two numbers, not {ends!r:.60}")
    low, high = usual if ends is None else (exact(end, "an end of the range") for end in ends)
    if not low < high:
        raise BadInput(f"a range is two numbers, the smaller first, not {float(low):g} and {float(high):g}")
    return (-high, -low) if subject.losses else (low, high)


def _check_fit(statement: TrialStatement, named: TrialStatement | None, bound: str) -> None:
    decisions = sets_of(statement)[0]
    if statement.gradient is not None and (statement.gradient <= 0 or isinstance(decisions, Arms)):
        raise BadInput("a limit on the gradient is a positive number, and is for points or a convex set")
    try:
        check_decisions(named or statement, decisions)
    except Rejected as objection:
        raise BadInput(f"{bound}: {objection}" if named else str(objection)) from None
