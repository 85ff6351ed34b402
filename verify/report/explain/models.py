"""A model in plain words: its numbers, sequences, distribution, functions and sets."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any

from verify.certificates.exhibits import Exhibit, Table
from verify.claims.errors import BadInput
from verify.claims.models import Curve, Model
from verify.maths.evaluation import Undefined, at_rising_precision
from verify.maths.grammar import parse_term
from verify.maths.models import ModelEvaluator
from verify.maths.printing import number_text, to_text
from verify.maths.terms import Binder, Entry, Expression, Number, Relation, Sequent, Variable
from verify.maths.values import Unknown, Value
from verify.maths.walking import body_at, children, head_of, variables_of
from verify.report.explain.decimals import decimal, failure, sides
from verify.support.points import point_text

_LISTED = 12
"""A longer list is shown by its two ends. One that is longer than `_SHORT` is shown by its formula, if it has one."""
_SHORT = 8
LONGEST_POINT = 300

Entries = dict[tuple[int, ...], str]


def describe(sequent: Sequent, model: Model, goal: int | None = None) -> tuple[str, list[Exhibit], dict[str, Any]]:
    """A sentence, tables, and facts for the JSON line. With a goal that fails, they give both its sides."""
    reader = at_rising_precision(lambda: _Reader(sequent, model, goal))
    witness = reader.witness()
    place = point_text(witness, LONGEST_POINT)
    rows = {name: text for name, text in witness.items() if name not in reader.random} | reader.findings
    exhibits: list[Exhibit] = [
        Table("Example" if goal is None else "Counterexample", ("", "value"), tuple(rows.items()))
    ]
    if reader.random:
        outcomes = zip(map(str, range(1, len(reader.weights) + 1)), *reader.random.values(), strict=True)
        exhibits.append(Table("Distribution", ("outcome", *reader.random), tuple(outcomes)))
    if goal is None:
        return f"For example {place}." if place else "It has no unknowns.", exhibits, {"witness": witness}
    where = f", for {reader.findings['fails for']}" if "fails for" in reader.findings else ""
    sentence, values = failure(f" at {place}{where}" if place else where, reader.findings)
    return sentence, exhibits, {"witness": witness, **values}


class _Reader(ModelEvaluator):
    """It notes each entry that the statement reaches, so that those solved from equations are shown too."""

    def __init__(self, sequent: Sequent, model: Model, goal: int | None) -> None:
        super().__init__(sequent, model)
        self.entries: dict[str, dict[tuple[int, ...], Value]] = {}
        self.random: dict[str, list[str]] = {}
        self.findings: dict[str, str] = {}
        self.meets_conditions()
        for name, value in sequent.definitions:
            with suppress(Undefined, Unknown):
                self.findings[name] = decimal(self.value(value))
        if goal is not None:
            self._compare(sequent.goals[goal])
        for each in sequent.goals if goal is None else ():
            with suppress(Undefined, Unknown, BadInput):
                self.holds(each)

    def _lookup(self, node: Variable | Entry) -> Value:
        value = super()._lookup(node)
        self.entries.setdefault(node.name, {})[self._entry_key(node)[1:]] = value
        return value

    def _compare(self, goal: Expression) -> None:
        if len(self.sequent.goals) > 1:
            self.findings["fails"] = f"{to_text(goal):.200}"
        places = []
        while isinstance(goal, Binder):
            place = next(at for at, true in self._each(goal, self.holds, *self._ends(goal)) if not true)
            self.bound = {}
            places.append(f"{goal.index} = {place}" if goal.ends else f"outcome {place}")
            goal = body_at(goal, Number(Fraction(place)))
        assert isinstance(goal, Relation)
        left, right = self.value(goal.left), self.value(goal.right)
        self.findings |= {"fails for": ", ".join(places)} if places else {}
        self.findings |= sides(partial(decimal, left), partial(decimal, right), decimal(left - right, 3))

    def witness(self) -> dict[str, str]:
        symbols, texts = self.sequent.symbols, dict[str, str]()
        for name in sorted(self.entries, key=lambda x: (symbols[x].random, symbols[x].indices, symbols[x].kind, x)):
            entries = {at: decimal(value) for at, value in sorted(self.entries[name].items())}
            given = {x: to_text(value) for x, value in self.given.items() if head_of(x)[0] == name}
            entries |= {at: text for x, text in given.items() if (at := _indices(x)) in entries}
            if name in self.formulas and not symbols[name].random and len(given) < _LISTED and len(entries) > _SHORT:
                texts |= {to_text(x): text for x, text in sorted(given.items(), key=lambda x: not variables_of(x[0]))}
                continue
            texts[_label(name, entries)] = _nested(entries)
            if symbols[name].random:
                outcomes = range(1, len(self.weights) + 1)
                self.random[_label(name, entries)] = [
                    _nested({at[1:]: x for at, x in entries.items() if at[0] == w}) for w in outcomes
                ]
        if self.model.probabilities:
            self.random = {"probabilities": list(map(number_text, self.model.probabilities))} | self.random
            texts["probabilities"] = _listed(self.random["probabilities"])
        reflected = f"reflected in the normal {_listed(map(number_text, self.model.mirror))}"
        for name, curves in self.model.functions.items():
            letter = "y" if self._is_mirrored(len(curves)) else "x"
            letters = ["x"] if len(curves) == 1 else [f"{letter}[{i + 1}]" for i in range(len(curves))]
            texts[f"{name}(x)"] = _function(curves, letters) + f", where y is x {reflected}" * (letter == "y")
        for name, box in self.model.boxes.items():
            texts[name] = " × ".join(f"[{number_text(low)}, {number_text(high)}]" for low, high in box)
            texts[name] += f" {reflected}" * self._is_mirrored(len(box))
        return texts

    def _is_mirrored(self, dimension: int) -> bool:
        return 1 < dimension == len(self.model.mirror) and any(self.model.mirror)


def _indices(head: Expression) -> tuple[int, ...] | None:
    numbers = [int(x.value) for x in children(head) if isinstance(x, Number)]
    return tuple(numbers) if len(numbers) == len(children(head)) else None


def _label(name: str, entries: Entries) -> str:
    """With its indices, unless they count from 1."""
    axes = [sorted(set(axis)) for axis in zip(*entries, strict=True)]
    if all(axis == list(range(1, len(axis) + 1)) for axis in axes):
        return name
    spans = (f"{x[0]}..{x[-1]}" if len(x) == x[-1] - x[0] + 1 > 1 else _listed(map(str, x)).strip("()") for x in axes)
    return f"{name}[{'; '.join(spans)}]"


def _nested(entries: Entries) -> str:
    """A matrix is a list of rows. An entry that the statement does not reach is a dot."""
    axes = [sorted(set(axis)) for axis in zip(*entries, strict=True)]

    def below(at: tuple[int, ...]) -> str:
        if len(at) == len(axes):
            return entries.get(at, "·")
        items = [below((*at, index)) for index in axes[len(at)]]
        return items[0] if len(entries) == 1 and axes[len(at)] != [1] else _listed(items)

    return below(())


def _listed(items: Iterable[str]) -> str:
    texts = list(items)
    if len(texts) > _LISTED:
        runs = [(text, len(list(run))) for text, run in groupby(texts)]
        texts = [x for text, count in runs for x in ([f"{text} ({count} times)"] if count > 3 else [text] * count)]
    return f"({', '.join(texts if len(texts) <= _LISTED else [*texts[:4], '…', *texts[-2:]])})"


def _function(curves: Iterable[Curve], letters: list[str]) -> str:
    terms = {"1": Fraction(0)}
    for curve, x in zip(curves, letters, strict=True):
        terms["1"] += curve.coefficients[0]
        terms |= {x: curve.coefficients[1], f"{x}^2": curve.coefficients[2] / 2}
        for at, jump, bend in curve.knots:
            hinge = f"max({x} {'-' if at > 0 else '+'} {number_text(abs(at))}, 0)" if at else f"max({x}, 0)"
            terms |= {hinge: jump, f"{hinge}^2": bend / 2}
    pieces = [
        ("- " if c < 0 else "+ ") + "*".join([y for y in (number_text(abs(c)), x) if y != "1"] or "1")
        for x, c in terms.items()
        if c
    ]
    return to_text(parse_term(" ".join(pieces).removeprefix("+ ") or "0"))
