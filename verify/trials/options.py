"""The options that name a game, as typed, and the fields of a statement that they set."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import TypedDict

from msgspec.structs import replace

from verify.checker.games import MAX_HORIZON
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Ball, Box, Contexts, ConvexSet, DecisionSet, Points, Space
from verify.claims.trials import TrialStatement

Number = int | float | Fraction | str

MAX_DELAY = 10**6


class GameOptions(TypedDict, total=False):
    rewards: str | None
    """`bounded`, `bernoulli` or `gaussian:SIGMA`."""
    switches: Number | None
    functions: str | None
    """`linear`, `convex`, `strongly-convex:MU` or `smooth:BETA`."""
    delay: Number | None


def is_maths(option: object) -> bool:
    return isinstance(option, str) and option.startswith("=")


def is_text(option: object) -> bool:
    return isinstance(option, str) and not is_maths(option)


def exact(value: Number, what: str) -> Fraction:
    """As it was typed: 0.1 is 1/10."""
    text = str(value).strip()
    try:
        if isinstance(value, bool) or len(text) > 100 or not (abs(float(text.partition("/")[0])) < 1e100):
            raise ValueError
        if re.search(r"e-?\d{4}", text, re.IGNORECASE):
            raise ValueError
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise BadInput(f"{what} must be a finite number of ordinary size, not {value!r:.60}") from None


def whole(value: Number, what: str, least: int, most: int) -> int:
    number = exact(value, what)
    if number.denominator != 1 or not least <= number <= most:
        raise BadInput(f"{what} must be a whole number from {least:,} to {most:,}, not {value}")
    return int(number)


def _kind_and_size(text: object, what: str, kinds: dict[str, str]) -> tuple[str, Fraction | None]:
    """`kinds` has the name of the positive number that follows each, if one does."""
    kind, colon, size = str(text).strip().lower().replace("_", "-").partition(":")
    if kind not in kinds or bool(colon) != bool(kinds[kind]):
        *others, last = (f"{name}:{number}" if number else name for name, number in kinds.items())
        raise BadInput(f"the {what} are {', '.join(others)} or {last}, not {text!r:.60}")
    if colon and exact(size, kinds[kind]) <= 0:
        raise BadInput(f"in {kind}:{kinds[kind]}, the number is positive, not {size}")
    return kind, exact(size, kinds[kind]) if colon else None


def with_game(statement: TrialStatement, options: GameOptions, regret: str | None) -> TrialStatement:
    """What is not given stays as it is. Contexts make the regret dynamic, and switches do unless another is named."""
    if (rewards := options.get("rewards")) is not None:
        kind, sigma = _kind_and_size(rewards, "rewards", {"bernoulli": "", "bounded": "", "gaussian": "SIGMA"})
        statement = replace(statement, bernoulli=kind == "bernoulli", noise=sigma)
    if (functions := options.get("functions")) is not None:
        kinds = {"linear": "", "convex": "", "strongly-convex": "MU", "smooth": "BETA"}
        kind, size = _kind_and_size(functions, "functions", kinds)
        curvature = None if kind == "linear" else size if kind == "strongly-convex" else Fraction(0)
        statement = replace(statement, curvature=curvature, smoothness=size if kind == "smooth" else None)
    if (delay := options.get("delay")) is not None:
        statement = replace(statement, delay=whole(delay, "the delay", 0, MAX_DELAY))
    if (switches := options.get("switches")) is not None:
        switches = whole(switches, "the number of switches", 0, MAX_HORIZON)
        statement = replace(statement, switches=switches, dynamic=regret is None)
    if regret == "dynamic" and statement.switches is None and not has_contexts(statement):
        raise BadInput("dynamic regret needs a limit on how often the best action changes: give --switches S")
    if regret == "dynamic" or statement.dynamic or has_contexts(statement):
        statement = replace(statement, dynamic=True)
        if regret != "expected":
            statement = replace(
                statement, regret="high probability pseudo" if statement.is_high_probability else "pseudo"
            )
    _check_combination(statement)
    return statement


def usual_range(decisions: DecisionSet | None) -> tuple[Fraction, Fraction]:
    signed = isinstance(decisions, Ball | Space) or (isinstance(decisions, Box) and decisions.low < 0)
    signed = signed or (isinstance(decisions, Points) and min(map(min, decisions.points)) < 0)
    return Fraction(-signed), Fraction(1)


def has_contexts(statement: TrialStatement) -> bool:
    return statement.decisions == "contexts" or isinstance(statement.decisions, Contexts)


def is_convex(statement: TrialStatement) -> bool:
    return statement.decisions in ("convex", "balls") or isinstance(statement.decisions, ConvexSet)


def _check_combination(statement: TrialStatement) -> None:
    subject, decisions = statement.subject, statement.decisions
    feedback = subject.feedback if subject else "bandit"
    on_arms = decisions == "arms" or isinstance(decisions, Arms) or has_contexts(statement)
    if feedback == "gradient" and not is_convex(statement):
        raise BadInput("gradients are feedback on a convex set: give --convex, or --feedback full for the gain vector")
    if statement.curvature is not None and not is_convex(statement):
        raise BadInput("curved functions need a convex set: give one, such as --convex ball:2")
    if statement.bernoulli and (isinstance(decisions, Space) or not (on_arms or feedback == "bandit")):
        raise BadInput("Bernoulli rewards are the ends of a range, which gradients and gains in space do not have")
    if statement.curvature and isinstance(decisions, Space):
        raise BadInput("in all of space, a strongly convex function has no limit on its gradient: give a bounded set")
    if has_contexts(statement) and not statement.gains[0] <= 0 <= statement.gains[1]:
        raise BadInput("gains that are linear in contexts need a range that holds 0")


def game_constants(statement: TrialStatement) -> dict[str, Fraction]:
    """The numbers in a statement's fields, by the names that a bound may call them."""
    constants = {"S": statement.switches, "sigma": statement.noise, "mu": statement.curvature or None}
    constants |= {"G": statement.gradient, "beta": statement.smoothness, "delay": statement.delay}
    if statement.delay:
        constants |= dict.fromkeys(["tau"] if is_convex(statement) else ["tau", "D"], statement.delay)
    return {name: Fraction(value) for name, value in constants.items() if value is not None}


def tied_constants(statement: TrialStatement) -> list[str]:
    """The parameters that stand for numbers of its game."""
    return [name for name, value in game_constants(statement).items() if statement.parameters.get(name) == value]


def with_constants(statement: TrialStatement, used: Collection[str]) -> TrialStatement:
    """Those that are used become parameters, which the claim prints."""
    if statement.delay and is_convex(statement) and "D" in used and not {"delay", "tau"} & {*used}:
        raise BadInput("is the bound's D the delay or the diameter? Write tau for the delay, and D for the diameter")
    constants = {name: value for name, value in game_constants(statement).items() if name in used}
    return replace(statement, parameters=constants | statement.parameters)
