"""Inequalities decided by verify, z3 and sympy, at the same CPU time a claim.

    python benchmarks/proving.py [--tools verify z3 sympy] [--sets development further unseen] [--seconds 5] [--each]
    python benchmarks/proving.py --tools verify --sets FILE.jsonl [--apart WORD]

Each named set is model-written and model-labelled: 40 true and 20 false claims. Every claim runs in a process of
its own, forked after the imports and killed at the limit. With the baselines this takes about a quarter of an hour.
"""

import argparse
import json
import multiprocessing
import signal
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from multiprocessing.connection import Connection
from operator import add, eq, ge, gt, le, lt, mul, ne, neg, sub, truediv
from pathlib import Path
from typing import Any, NamedTuple

import sympy
import z3
from flint import arb

import verify
from verify.api.oracles import KnownClaims
from verify.checker import check
from verify.checker.proofs import forget_replays
from verify.maths.printing import to_text
from verify.maths.problem import read_problem, read_sequent
from verify.maths.terms import Apply, Constant, Expression, Number, Problem, Relation, Variable
from verify.maths.walking import variables_of
from verify.prover.claim import InequalityClaim
from verify.support.points import evaluate, is_witness

SETS = Path(__file__).parent / "inequalities"
SIGNS = {"<=": le, "<": lt, ">=": ge, ">": gt, "==": eq, "!=": ne}
ARITHMETIC = {"add": add, "sub": sub, "mul": mul, "div": truediv}


class Answer(NamedTuple):
    truth: bool | None = None
    seconds: float = 0.0
    check_seconds: float | None = None
    trusts_nothing: bool = False


def ask_verify(claim: InequalityClaim, seconds: float) -> Answer:
    certificate = verify.certify(claim, verify.Effort(budget=seconds))
    found = time.process_time()
    read_problem.cache_clear()
    read_sequent.cache_clear()
    forget_replays()
    check(certificate, KnownClaims([]).oracles())
    truth = {"proved": True, "refuted": False}.get(certificate.verdict)
    return Answer(truth, certificate.cpu_seconds, time.process_time() - found, not certificate.trusts)


class Z3Encoding:
    """Roots, ceilings and the like are exact. log and exp are unknowns that are monotone and obey a few tangents."""

    def __init__(self, problem: Problem) -> None:
        self.variables = {name: (z3.Int if name in problem.integers else z3.Real)(name) for name in problem.variables}
        self.facts: list[Any] = []
        self._graphs: dict[str, list[tuple[Any, Any]]] = {"log": [], "exp": []}
        self._atoms: dict[tuple[str, int], Any] = {}

    def relation(self, relation: Relation) -> Any:
        return SIGNS[relation.sign](self.term(relation.left), self.term(relation.right))

    def term(self, node: Expression) -> Any:
        match node:
            case Number(value):
                return z3.RealVal(value)
            case Variable(name):
                return z3.RealVal(0) + self.variables[name]
        if not variables_of(node):
            value = evaluate(node)
            if not isinstance(value, arb):
                return z3.RealVal(str(value))
            constant, middle = z3.Real(to_text(node)), Fraction(float(value))
            self.facts.append(z3.Abs(constant - z3.RealVal(middle)) <= z3.RealVal(abs(middle) / 2**50))
            return constant
        first, *_ = terms = [self.term(argument) for argument in node.arguments]
        match node.operator, node.arguments[-1]:
            case operator, _ if operator in ARITHMETIC:
                return reduce(ARITHMETIC[operator], terms)
            case "min" | "max", _:
                return reduce(lambda a, b: z3.If(a <= b if node.operator == "min" else a >= b, a, b), terms)
            case "neg" | "abs", _:
                return -first if node.operator == "neg" else z3.Abs(first)
            case "floor" | "ceil", _:
                return z3.ToReal(z3.ToInt(first)) if node.operator == "floor" else -z3.ToReal(z3.ToInt(-first))
            case "sqrt", _:
                return self._atom("2", first)
            case "pow", Number(power) if abs(power.numerator) + power.denominator < 30:
                root = first if power.denominator == 1 else self._atom(str(power.denominator), first)
                product = reduce(mul, [root] * abs(power.numerator), z3.RealVal(1))
                return product if power > 0 else 1 / product
            case "pow", _:
                return self._atom("exp", terms[1] * self._atom("log", first))
            case "log2", _:
                return self._atom("log", first) / self.term(Apply("log", (Number(Fraction(2)),)))
        return self._atom(node.operator, first)

    def _atom(self, kind: str, argument: Any) -> Any:
        if (kind, argument.get_id()) not in self._atoms:
            atom = self._atoms[kind, argument.get_id()] = z3.FreshReal()
            if kind in self._graphs:
                self.facts += [(argument < x) == (atom < y) for x, y in self._graphs[kind]]
                self.facts += [(argument > x) == (atom > y) for x, y in self._graphs[kind]]
                self._graphs[kind].append((argument, atom))
            if kind == "log":
                self.facts += [atom <= argument - 1, atom * argument >= argument - 1]
            elif kind == "exp":
                self.facts += [atom > 0, atom >= 1 + argument, atom * (1 - argument) <= 1]
            else:
                self.facts += [atom >= 0, reduce(mul, [atom] * int(kind)) == argument]
        return self._atoms[kind, argument.get_id()]


def ask_z3(claim: InequalityClaim, _: float) -> Answer:
    """A model counts as a refutation only if it really is one, since most are spurious."""
    problem = read_problem(claim.statement)
    encoding, solver = Z3Encoding(problem), z3.Solver()
    solver.add(*map(encoding.relation, problem.conditions), z3.Not(z3.And(*map(encoding.relation, problem.goals))))
    solver.add(*encoding.facts)
    excluded = False
    while (result := solver.check()) == z3.sat:
        values = {name: solver.model().eval(each, model_completion=True) for name, each in encoding.variables.items()}
        exact = {name: value.approx(30) if z3.is_algebraic_value(value) else value for name, value in values.items()}
        if is_witness(problem, {name: Number(Fraction(value.as_string())) for name, value in exact.items()}):
            return Answer(False)
        # Excluding a neighbourhood helps to find a real model, but then `unsat` proves nothing.
        solver.add(
            z3.Or([z3.Abs(encoding.variables[name] - value) * 20 > z3.Abs(value) for name, value in exact.items()])
        )
        excluded = True
    return Answer(True if result == z3.unsat and not excluded else None)


def to_sympy(node: Expression, symbols: dict[str, Any]) -> Any:
    match node:
        case Number(value):
            return sympy.Rational(value)
        case Variable(name):
            return symbols[name]
        case Constant(name):
            return sympy.E if name == "e" else sympy.pi
    named = {"pow": "Pow", "min": "Min", "max": "Max", "abs": "Abs", "ceil": "ceiling"}
    special: dict[str, Callable[..., Any]] = {"neg": neg, "log2": lambda value: sympy.log(value, 2)}
    terms = [to_sympy(argument, symbols) for argument in node.arguments]
    if node.operator in ARITHMETIC:
        return reduce(ARITHMETIC[node.operator], terms)
    return (special.get(node.operator) or getattr(sympy, named.get(node.operator, node.operator)))(*terms)


def ask_sympy(claim: InequalityClaim, _: float) -> Answer:
    """The sign of the simplified difference, with each variable's range built in; for one variable, its minimum."""
    problem = read_problem(claim.statement)
    plain = {name: sympy.Symbol(name, real=True) for name in problem.variables}
    conditions = [
        SIGNS[each.sign](to_sympy(each.left, plain), to_sympy(each.right, plain)) for each in problem.conditions
    ]
    ranges, symbols = {}, {}
    for name, symbol in plain.items():
        own = [each.as_set() for each in conditions if each.free_symbols == {symbol}]
        span = ranges[name] = sympy.Intersection(sympy.Reals, *own)
        offset = sympy.Symbol(name, nonnegative=True, positive=span.inf not in span or None)
        symbols[name] = span.inf + offset if span.inf.is_finite else symbol
    [goal] = problem.goals

    def room(names: dict[str, Any]) -> Any:
        return (to_sympy(goal.left, names) - to_sympy(goal.right, names)) * (1 if ">" in goal.sign else -1)

    gap = sympy.simplify(room(symbols))
    if gap.is_zero or (goal.sign != "==" and gap.is_nonnegative):
        return Answer(True)
    if gap.is_negative or (goal.sign == "==" and gap.is_positive):
        return Answer(False)
    if len(plain) == 1 and goal.sign != "==":
        least = sympy.minimum(room(plain), *plain.values(), *ranges.values())
        return Answer(True if least.is_nonnegative else False if least.is_negative and not problem.integers else None)
    return Answer()


TOOLS = {"verify": ask_verify, "z3": ask_z3, "sympy": ask_sympy}


def answer_in_child(tool: str, claim: InequalityClaim, seconds: float, pipe: Connection) -> None:
    # Unhandled, this signal ends the process even inside a solver's own code. Checking comes after the limit.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds if tool != "verify" else 4 * seconds)
    started = time.process_time()
    with suppress(Exception):
        answer = TOOLS[tool](claim, seconds)
        pipe.send(answer._replace(seconds=answer.seconds or time.process_time() - started))


def ask(tool: str, claim: InequalityClaim, seconds: float) -> Answer:
    ours, theirs = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=answer_in_child, args=(tool, claim, seconds, theirs))
    child.start()
    theirs.close()
    answer = Answer(seconds=seconds)
    with suppress(EOFError):
        answer = ours.recv() if ours.poll(60 * seconds) else answer
    child.kill()
    child.join()
    return answer if answer.seconds <= seconds else Answer(seconds=seconds)


def summary(truths: list[bool], answers: list[Answer]) -> list[str]:
    right = [answer for truth, answer in zip(truths, answers, strict=True) if answer.truth == truth]
    proofs = [answer for answer in right if answer.truth]
    wrong = sum(answer.truth is not None for answer in answers) - len(right)
    cells = [f"{len(right)}/{len(answers)}", f"{len(proofs)}/{sum(truths)}", str(wrong)]
    cells.append(f"{statistics.median(answer.seconds for answer in answers):.3f}")
    checks = [answer.check_seconds for answer in right if answer.check_seconds is not None]
    if not checks:
        return [*cells, "", ""]
    share = sum(checks) / sum(answer.seconds for answer in right)
    trusting_nothing = f"{sum(answer.trusts_nothing for answer in proofs)}/{len(proofs)}"
    return [*cells, trusting_nothing, f"{statistics.median(checks):.3f} ({share:.0%} of finding)"]


def read_sets(names: list[str], apart: str | None) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for name in names:
        path = Path(name) if name.endswith(".jsonl") else SETS / f"{name}.jsonl"
        groups: dict[str, list[dict[str, Any]]] = {}
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            row.setdefault("truth", row.get("expect") == "proved")
            groups.setdefault(apart if apart and apart in row.get("note", "") else path.stem, []).append(row)
        yield from groups.items()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--sets", nargs="+", default=sorted(path.stem for path in SETS.glob("*.jsonl")))
    parser.add_argument("--apart", metavar="WORD", help="report the claims whose note has this word on their own")
    parser.add_argument("--seconds", type=float, default=5.0)
    parser.add_argument("--each", action="store_true", help="also print a line for each claim")
    options = parser.parse_args()
    warm_up = verify.inequality("warm-up", "log(1 + x) <= x", given=["x >= 0"])
    for tool in options.tools:
        TOOLS[tool](warm_up, options.seconds)
    print("| Claims | Tool | Decided | Proved | Wrong | Median CPU s | Proofs that trust nothing | Median check, s |")
    print("|---" * 8 + "|")
    for name, rows in read_sets(options.sets, options.apart):
        claims = [
            verify.inequality(row["id"], row["claim"], given=row["given"], integers=row["integers"]) for row in rows
        ]
        for tool in options.tools:
            answers = [ask(tool, claim, options.seconds) for claim in claims]
            print("|", " | ".join([name, tool, *summary([row["truth"] for row in rows], answers)]), "|", flush=True)
            for claim, answer in zip(claims, answers, strict=True) if options.each else ():
                print(
                    f"| {claim.id} | {tool} | {answer.truth} | | | {answer.seconds:.3f} | {answer.trusts_nothing} | |"
                )


if __name__ == "__main__":
    main()
