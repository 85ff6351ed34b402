"""Claims about sums, sequences, vectors, expectations and O(·), decided by verify and by z3 at small sizes.

    python benchmarks/lemmas.py [--tools verify z3] [--sets development unseen] [--seconds 10] [--each] [--only ID ...]

The sets are model-written and model-labelled. z3 gets each claim unrolled, with every integer that ends a range from 0
to 3 and two outcomes. So it can only refute, and is asked only about the false claims. What it cannot express counts as
undecided.
"""

import argparse
import json
import resource
import time
from fractions import Fraction
from itertools import product
from pathlib import Path

import z3
from proving import TOOLS, Answer, Z3Encoding, ask, summary

import verify
from verify.maths.operators import BINDERS
from verify.maths.problem import read_sequent
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Number, Problem, Relation, Variable
from verify.maths.walking import body_at, joined, map_children, parts, substitute, variables_of
from verify.support.points import evaluate, is_witness

SETS = Path(__file__).with_suffix("")
SIZES = range(4)
CHANCE = Variable("chance")


def places(binder):
    low, high = (int(evaluate(end).floor()) for end in binder.ends) if binder.ends else (1, 2)
    return [body_at(binder, Number(Fraction(place))) for place in range(low, high + 1)]


def unrolled(term):
    match term:
        case Entry(name, indices):
            return Variable(f"{name}{[int(evaluate(index)) for index in indices]}")
        case Binder("E", where=()):
            first, second = map(unrolled, places(term))
            return Apply("add", (Apply("mul", (CHANCE, first)), Apply("mul", (Apply("sub", (ONE, CHANCE)), second))))
        case Binder(operator, where=()):
            neutral = {"sum": [ZERO], "prod": [ONE]}.get(operator, [])
            return joined(BINDERS[operator], [*neutral, *map(unrolled, places(term))])
    return map_children(unrolled, term)


def relations(proposition):
    if isinstance(proposition, Binder):
        return [each for body in places(proposition) for each in relations(body)]
    return [] if isinstance(proposition, Apply) and proposition.operator == "finite" else [unrolled(proposition)]


def ask_z3(claim, seconds):
    sequent, end = read_sequent(claim.statement), time.process_time() + seconds
    ends = variables_of(*(x for part in parts(*sequent.goals) if isinstance(part, Binder) for x in part.ends))
    sizes = [name for name in ends if name in sequent.symbols]
    for values in sorted(product(SIZES, repeat=len(sizes)), key=sum):
        fixed = {name: Number(Fraction(value)) for name, value in zip(sizes, values, strict=True)}
        conditions = [x for each in sequent.conditions for x in relations(substitute(each, fixed))]
        conditions += [Relation(CHANCE, ">", ZERO), Relation(CHANCE, "<", ONE)]
        if any(not variables_of(x) and z3.is_false(z3.simplify(Z3Encoding(EMPTY).relation(x))) for x in conditions):
            continue
        goals = [x for each in sequent.goals for x in relations(substitute(each, fixed))]
        names = variables_of(*goals, *conditions)
        integers = frozenset(x for x in names if x in sequent.symbols and sequent.symbols[x].kind == "integer")
        problem = Problem(tuple(goals), tuple(conditions), (), names, integers)
        if has_witness(problem, min(seconds / 4, end - time.process_time())):
            return Answer(False)
    return Answer()


EMPTY = Problem((), (), (), (), frozenset())


def has_witness(problem, seconds):
    """A model counts only if it really is a counterexample. After a spurious one, its neighbourhood is excluded."""
    encoding, solver, end = Z3Encoding(problem), z3.Solver(), time.process_time() + seconds
    solver.add(*map(encoding.relation, problem.conditions), z3.Not(z3.And(*map(encoding.relation, problem.goals))))
    solver.add(*encoding.facts)
    while (left := end - time.process_time()) > 0:
        solver.set(timeout=int(1000 * left) + 1)
        if solver.check() != z3.sat:
            break
        values = {name: solver.model().eval(each, model_completion=True) for name, each in encoding.variables.items()}
        exact = {name: value.approx(30) if z3.is_algebraic_value(value) else value for name, value in values.items()}
        if is_witness(problem, {name: Number(Fraction(value.as_string())) for name, value in exact.items()}):
            return True
        solver.add(z3.Or([z3.Abs(encoding.variables[x] - value) * 20 > z3.Abs(value) for x, value in exact.items()]))
    return False


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--tools", nargs="+", choices=["verify", "z3"], default=["verify", "z3"])
    parser.add_argument("--sets", nargs="+", default=["development", "unseen", "orders"])
    parser.add_argument("--only", nargs="+", default=[""], metavar="ID", help="prefixes of ids")
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--each", action="store_true", help="also print a line for each claim")
    options = parser.parse_args()
    TOOLS["z3"] = ask_z3
    verify.certify(verify.inequality("warm-up", r"\sum_{t=1}^T 1/t \le T", given=["T >= 1"]))
    print("| Claims | Tool | Decided | Proved | Wrong | Median CPU s | Trust nothing | Median check, s | Missed |")
    print("|---" * 9 + "|")
    for name in options.sets:
        path = Path(name) if name.endswith(".jsonl") else SETS / f"{name}.jsonl"
        rows = [
            x for x in map(json.loads, path.read_text("utf-8").splitlines()) if x["id"].startswith((*options.only,))
        ]
        maths = [{key: row[key] for key in ("given", "integers", "random", "steps") if key in row} for row in rows]
        claims = [verify.inequality(row["id"], row["claim"], **more) for row, more in zip(rows, maths, strict=True)]
        truths = [row["expect"] == "proved" for row in rows]
        for tool in options.tools:
            asked = [tool == "verify" or not truth for truth in truths]
            answers = [ask(tool, x, options.seconds) if go else Answer() for x, go in zip(claims, asked, strict=True)]
            missed = [claim.id for claim, truth, x in zip(claims, truths, answers, strict=True) if x.truth != truth]
            print(
                "|",
                " | ".join([path.stem, tool, *summary(truths, answers), ", ".join(missed) * (tool == "verify")]),
                "|",
                flush=True,
            )
            for claim, answer in zip(claims, answers, strict=True) if options.each else ():
                print(f"| {claim.id} | {tool} | {answer.truth} | | | {answer.seconds:.3f} | {answer.trusts_nothing} |")
    print(f"\nThe largest process took {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB.")


if __name__ == "__main__":
    main()
