"""From a claim and its conditions as typed to a statement in the strict grammar."""

import re
from collections.abc import Sequence
from functools import lru_cache

from verify.claims.errors import BadInput, located
from verify.claims.inequalities import InequalityStatement
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import Constant, Definition, Variable
from verify.maths.walking import variables_of
from verify.syntax.names import standing_names
from verify.syntax.parser import MAX_RELATIONS, Clauses, parse_clauses, parse_expression
from verify.syntax.tokens import MAX_LENGTH, tokenize
from verify.syntax.typed import Read, Typed


@lru_cache(maxsize=256)
def read_typed(typed: Typed) -> Read:
    """Raises `BadInput` unless there is exactly one reading, and it makes sense."""
    if len(typed.given) + len(typed.integers) > MAX_RELATIONS:
        raise BadInput(f"there are more conditions than the limit of {MAX_RELATIONS:,}")
    if sum(map(len, (typed.claim, *typed.given, *typed.integers))) > 2 * MAX_LENGTH:
        raise BadInput(f"a claim and its conditions may have at most {2 * MAX_LENGTH:,} characters")
    integers = _integer_names(typed.integers)
    claim, *given = _parse_together(typed, integers)
    if claim.integers or not claim.relations:
        raise BadInput("the claim must be a relation such as a <= b: say among the conditions what a variable is")
    for aside in claim.asides:
        # Papers print the range beside the claim, as in "log(1+x) <= x, x > -1".
        if isinstance(aside.left, Variable) or isinstance(aside.right, Variable):
            raise BadInput(f"{to_text(aside):.80} looks like a condition: give it as one, or join it with 'and'")
    texts, names = [], [*variables_of(*claim.relations)]
    for clauses in given:
        integers += clauses.integers
        for each in clauses.relations:
            for side in (each.left, each.right)[: 1 if each in clauses.definitions else 2]:
                if isinstance(side, Constant) and (each in clauses.definitions or not variables_of(each)):
                    raise _constant_as_variable(side.name)
            texts.append(to_text(Definition(each.left, each.right) if each in clauses.definitions else each))
            names += variables_of(each)
    for name in integers:
        if name not in names:
            listed = f"the variables are {', '.join(dict.fromkeys(names))}" if names else "there are no variables"
            raise BadInput(f"{name} is declared an integer but does not occur: {listed}")
    statement = InequalityStatement(
        " and ".join(map(to_text, claim.relations)), tuple(texts), tuple(sorted(set(integers))), typed.random
    )
    read_sequent(statement)
    steps: list[str] = []
    for number, step in enumerate(typed.steps, 1):
        with located(f"in step {number}"):
            steps += map(to_text, parse_clauses(step, names).relations)
    return Read(statement, tuple(steps))


def read_name(text: str) -> str:
    r"""The one spelling of a variable: `eta` for `η` and `\eta`."""
    name = parse_expression(text)
    if isinstance(name, Constant):
        raise _constant_as_variable(name.name)
    if not isinstance(name, Variable):
        raise BadInput(f"expected the name of a variable, not {text!r:.80}")
    return name.name


def _integer_names(texts: Sequence[str]) -> list[str]:
    with located("in the integers"):
        return [read_name(word) for text in texts for word in re.findall(r"(?:\{[^{}]*\}|[^\s,;])+", text)]


def _parse_together(statement: Typed, integers: Sequence[str]) -> list[Clauses]:
    texts = {"the claim": statement.claim}
    texts |= {f"condition {number}": text for number, text in enumerate(statement.given, 1) if text.strip()}
    standing, declared = set(integers), set(integers)
    for place, text in texts.items():
        with located(f"in {place}"):
            standing |= standing_names([text])
            tokens = tokenize(text)
        if place != "the claim" and len(tokens) > 2 and tokens[0].kind == "NAME" and tokens[1].value == "=":
            declared.add(tokens[0].value)
    parsed = []
    for place, text in texts.items():
        with located(f"in {place}"):
            parsed.append(parse_clauses(text, standing=standing, declared=declared))
    return parsed


def _constant_as_variable(name: str) -> BadInput:
    return BadInput(
        f"{name} is a constant, and cannot be defined or restricted: call the variable {name}_0 or the like"
    )
