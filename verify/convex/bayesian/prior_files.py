"""Priors from TOML files with typed maths."""

import math
import tomllib
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any

from bandit_algorithms.bayesian.priors import NO_SHOCKS, Member, Phase, Prior, Shock
from bandit_algorithms.convex.bodies import Body, Sublevel
from verify.claims.errors import BadInput
from verify.convex.bayesian.hypotheses import range_flaw
from verify.convex.typed.body import read_body, read_conditions
from verify.convex.typed.forms import Space
from verify.convex.typed.function import read_function
from verify.maths.terms import Expression, Number, Variable
from verify.maths.walking import substitute
from verify.support.errors import located
from verify.support.files import read_text
from verify.syntax.parser import parse_expression

MAX_BYTES = 4 * 2**20
MAX_PHASES = 2000
"""Of all members together."""
MAX_DIMENSION = 6

Values = Mapping[str, Expression]

_parsed = lru_cache(maxsize=64)(parse_expression)
"""With `for`, one text serves many members."""


def read_prior(path: str | Path, horizon: int | None = None) -> Prior:
    """Read a prior and check the paper's hypotheses. If `horizon` is given, the file may call it `T`."""
    text = read_text(path, MAX_BYTES)
    with located(str(path), ValueError):
        try:
            # Decimals stay as typed, so that 0.1 is exact.
            document = tomllib.loads(text, parse_float=lambda digits: digits.replace("_", ""))
        except RecursionError:
            raise BadInput("its lists are nested too deeply") from None
        except ValueError as error:
            raise BadInput(f"this is not TOML: {error}. Maths goes in quotes, and LaTeX in single quotes") from None
        return _Reader(_table(document, "body", "member", optional=("noise",)), horizon).prior()


class _Reader:
    def __init__(self, document: dict[str, Any], horizon: int | None) -> None:
        self._members = _listed(document["member"])
        with located("body", ValueError):
            self._space, self._body = _body(_listed(document["body"]))
        self._constants: Values = {}
        if horizon is not None and "T" not in self._space.names:
            self._constants = {"T": Number(Fraction(horizon))}
        with located("noise", ValueError):
            self._noise = self._number(document.get("noise", 0), self._constants)
            if self._noise < 0:
                raise BadInput("it is a half-width, and cannot be negative")

    def prior(self) -> Prior:
        tables, count = [], 0
        for number, entry in enumerate(self._members, 1):
            with located(f"member {number}", ValueError):
                table = _table(entry, optional=("weight", "for", "phase", "loss", "shocks"))
                choices = self._choices(table.pop("for", {}))
                count += math.prod(map(len, choices.values())) * len(_listed(table.get("phase", table)))
                tables.append((table, choices))
            if count > MAX_PHASES:
                raise BadInput(f"the members have more than the limit of {MAX_PHASES:,} losses in all")

        members = []
        for number, (table, choices) in enumerate(tables, 1):
            for chosen in product(*choices.values()):
                named = dict(zip(choices, chosen, strict=True))
                settings = "".join(f", {name} = {value}" for name, value in named.items())
                with located(f"member {number}{settings}", ValueError):
                    values = {name: Number(value) for name, value in named.items()}
                    members.append(self._member(table, {**self._constants, **values}))
        return Prior(self._body, tuple(members), self._noise)

    def _choices(self, entry: Any) -> dict[str, list[Fraction]]:
        if not isinstance(entry, dict) or [] in entry.values():
            raise BadInput('`for` gives each parameter a list of values, as in for.a = ["1/4", "3/4"]')
        choices = {}
        for key, values in entry.items():
            with located(f"for.{key:.40}", ValueError):
                name = parse_expression(key)
                if not isinstance(name, Variable) or name.name in (*self._space.names, *self._constants):
                    raise BadInput("this name is taken, or is not a name")
                choices[name.name] = [self._number(value, self._constants) for value in _listed(values)]
        return choices

    def _member(self, table: dict[str, Any], values: Values) -> Member:
        with located("weight", ValueError):
            weight = self._number(table.get("weight", 1), values)
        own = {key: table[key] for key in ("loss", "shocks") if key in table}
        if "phase" not in table:
            return Member(weight, (self._phase(own, values),))
        if own:
            raise BadInput(f"it has phases, so put `{next(iter(own))}` in each of them")
        phases = []
        for number, entry in enumerate(_listed(table["phase"]), 1):
            with located(f"phase {number}", ValueError):
                phases.append(self._phase(entry, values))
        return Member(weight, tuple(phases))

    def _phase(self, entry: Any, values: Values) -> Phase:
        table, rounds, shocks = _table(entry, "loss", optional=("rounds", "shocks")), None, NO_SHOCKS
        if "rounds" in table:
            with located("rounds", ValueError):
                if (length := self._number(table["rounds"], values)).denominator != 1:
                    raise BadInput(f"{length} is not a whole number: use floor(...)")
                rounds = length.numerator
        if "shocks" in table:
            with located("shocks", ValueError):
                pairs = _listed(table["shocks"])
                if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
                    raise BadInput('give pairs of a size and a probability, as in [[0, "3/4"], ["1/2", "1/4"]]')
                shocks = tuple(Shock(*(self._number(value, values) for value in pair)) for pair in pairs)
        with located("loss", ValueError):
            node = substitute(_parsed(_text(table["loss"]), (*self._space.names, *values)), values)
        loss = read_function("the loss", node, self._body, self._space)
        phase = Phase(loss.function, rounds, shocks)
        if flaw := range_flaw(phase, self._body, self._noise, self._space.slack, loss.minimiser):
            raise BadInput(flaw)
        return phase

    def _number(self, entry: Any, values: Values) -> Fraction:
        return self._space.constant(substitute(_parsed(_text(entry), tuple(values)), values))


def _body(entries: list[Any]) -> tuple[Space, Body]:
    conditions, space = read_conditions(list(map(_text, entries)), MAX_DIMENSION)
    body = read_body(conditions, space)
    if isinstance(body, Sublevel):
        raise BadInput("it must be a polytope or a single ellipsoid")
    return space, body


def _table(entry: Any, *needed: str, optional: tuple[str, ...]) -> dict[str, Any]:
    """With its keys in their standard spelling: letter case and a plural s do not count."""
    known = {key.removesuffix("s"): key for key in (*needed, *optional)}
    if not isinstance(entry, dict):
        raise BadInput(f"expected a table with the keys {', '.join(known.values())}")
    table: dict[str, Any] = {}
    for typed, value in entry.items():
        key = known.get(typed.strip().lower().removesuffix("s"))
        if key is None:
            raise BadInput(f"unknown key {typed!r:.60}: the keys here are {', '.join(known.values())}")
        if key in table:
            raise BadInput(f"`{key}` is spelled in two ways: use one")
        table[key] = value
    if missing := [key for key in needed if key not in table]:
        raise BadInput(f"`{missing[0]}` is missing")
    return table


def _listed(entry: Any) -> list[Any]:
    return entry if isinstance(entry, list) else [entry]


def _text(entry: Any) -> str:
    if type(entry) not in (str, int):
        raise BadInput(f"expected a number, or maths in quotes, and not {entry!r:.60}")
    return str(entry)
