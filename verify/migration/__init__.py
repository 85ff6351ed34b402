"""Certificates of format 1, rewritten as format 2. It is not trusted: what comes out is checked, and is shown.

Format 1 stored maths as it was typed; format 2 stores it as `to_text` prints it. A part that has the wrong shape, or
that cannot be read, is left as it is for the schema or the checker to refuse.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from verify.claims.errors import BadInput
from verify.maths.printing import to_text
from verify.maths.terms import Relation
from verify.maths.walking import variables_of
from verify.migration.reader import read_clauses, read_expression
from verify.migration.tokens import MAX_LENGTH, names_in, tokenize
from verify.migration.trials import migrate_trials

Plain = dict[str, Any]

_GAME_VARIABLES = ("T", "K", "n", "d", "D", "Delta")
_NOT_MATHS_IN_PROOFS = ("kind", "name", "variable")
_UNREADABLE = (BadInput, RecursionError)


def migrate(certificate: Plain) -> Plain:
    """Raises ValueError if the JSON is too far from a certificate to be rewritten."""
    statement, evidence = certificate.get("statement"), certificate.get("evidence")
    if not (isinstance(statement, dict) and isinstance(evidence, dict)):
        return certificate | {"format": 2}
    try:
        typed = list(_typed_texts(statement, evidence))
        statement, evidence = _rewritten(dict(statement), dict(evidence))
    except (AttributeError, LookupError, TypeError):
        raise ValueError("its statement or its evidence has a shape that format 1 did not have") from None
    return certificate | {"format": 2, "statement": statement, "evidence": evidence, "typed": typed}


def _typed_texts(statement: Plain, evidence: Plain) -> Iterator[str]:
    for part in (statement, statement.get("inputs") if statement.get("command") else None, evidence.get("inequality")):
        for key in ("claim", "bound", "failure", "body", "f", "g", "eps", "threshold", "x0", "given", "integers"):
            texts = (part or {}).get(key)
            yield from filter(None, texts if isinstance(texts, list) else [texts])
    yield from (f"{name}{text}" for name, text in _formula_options(statement).items())


def _rewritten(statement: Plain, evidence: Plain) -> tuple[Plain, Plain]:
    match statement.get("kind"), evidence.get("kind"):
        case "inequality", "inconclusive" if not evidence.get("tried"):
            pass  # No search began, so the text may be one that was never accepted, and has no reading.
        case "inequality", _:
            return _inequality(statement, evidence)
        case "trials", _:
            return migrate_trials(_trial_statement(statement), evidence)
        case "cases", "family":
            evidence["inequality"], evidence["derivation"] = _inequality(evidence["inequality"], evidence["derivation"])
    if statement.pop("command", "") == "mass":
        statement["inputs"] = _mass_inputs(statement["inputs"])
    return statement, evidence


def _inequality(statement: Plain, evidence: Plain) -> tuple[Plain, Plain]:
    claim, declared = statement["claim"], _texts(statement, "integers")
    given = [text for text in _texts(statement, "given") if text.strip()]
    with suppress(*_UNREADABLE):
        if sum(map(len, (claim, *given, *declared))) > 2 * MAX_LENGTH:
            raise BadInput("the statement is too long")
        words = (word for text in declared for word in re.findall(r"(?:\{[^{}]*\}|[^\s,;])+", text))
        integers = {to_text(read_expression(word)) for word in words}
        known = integers | names_in([claim, *given]) | {name for text in given for name in _defined_name(text)}
        goals, *conditions = read_clauses([claim, *given], known)
        written, defined = [], set()
        for clauses in conditions:
            for relation in clauses.relations:
                if relation not in clauses.definitions:
                    written.append(to_text(relation))
                elif relation.left not in defined or _definition(relation) not in written:
                    written.append(_definition(relation))
                    defined.add(relation.left)
            integers |= clauses.integers
        names = set(variables_of(*(relation for clauses in (goals, *conditions) for relation in clauses.relations)))
        names -= set(map(to_text, defined))
        evidence = {key: _evidence_part(key, value, names) for key, value in evidence.items()}
        claim = " and ".join(map(to_text, goals.relations))
        statement = statement | {"claim": claim, "given": written, "integers": sorted(integers)}
    return statement, evidence


def _defined_name(text: str) -> list[str]:
    return [name.value for name, sign in pairwise(tokenize(text)[:2]) if name.kind == "NAME" and sign.value == "="]


def _evidence_part(key: str, value: Any, names: set[str]) -> Any:
    match key, value:
        case "proof", _:
            return _proof_part(value, names)
        case "ties", dict():
            return {name: _proof_part(proof, set()) for name, proof in value.items()}
        case (("example" | "witness" | "worst"), dict()):
            return {name: " .. ".join(map(_expression, text.split(" .. ", 1))) for name, text in value.items()}
    return value


def _proof_part(part: Any, names: set[str]) -> Any:
    if isinstance(part, list):
        return [_proof_part(each, names) for each in part]
    if isinstance(part, dict):
        if new := part.get("name") if part.get("kind") == "rewrite" else part.get("segment", {}).get("variable"):
            names = names | {new}
        return {key: each if key in _NOT_MATHS_IN_PROOFS else _proof_part(each, names) for key, each in part.items()}
    return _expression(part, names)


def _trial_statement(statement: Plain) -> Plain:
    names = [*_GAME_VARIABLES, *statement.get("parameters", {})]
    if formulas := _formula_options(statement):
        options = {name: "=" + _expression(text[1:], names) for name, text in formulas.items()}
        statement["subject"] = statement["subject"] | {"options": statement["subject"]["options"] | options}
    with suppress(*_UNREADABLE):
        given = []
        for clauses in read_clauses(_texts(statement, "given"), names):
            for relation in clauses.relations:
                defines = relation in clauses.definitions and to_text(relation.left) not in names
                names += [to_text(relation.left)] if defines else []
                given.append(_definition(relation) if defines else to_text(relation))
        statement |= {"given": given} if "given" in statement else {}
    return statement | {key: _expression(statement[key], names) for key in ("bound", "failure") if key in statement}


def _formula_options(statement: Plain) -> dict[str, str]:
    options = (statement.get("subject") or {}).get("options", {})
    return {name: text for name, text in options.items() if isinstance(text, str) and text.startswith("=")}


def _mass_inputs(inputs: Plain) -> Plain:
    with suppress(*_UNREADABLE):
        body = _texts(inputs, "body")
        conditions = [each for clauses in read_clauses(body, names_in(body)) for each in clauses.relations]
        names = variables_of(*conditions)
        rewritten: Plain = {"body": list(map(to_text, conditions))}
        # Format 1 had no choice of measure.
        rewritten["measure"] = "paper" if len(names) == 1 else "ladder"
        rewritten |= {key: _expression(inputs[key], names) for key in ("f", "g") if key in inputs}
        rewritten |= {key: _expression(inputs[key]) for key in ("eps", "threshold") if key in inputs}
        return inputs | rewritten | ({"x0": _mass_point(inputs["x0"], names)} if inputs.get("x0") else {})
    return inputs


def _mass_point(text: str, names: Collection[str]) -> str:
    if "=" in text:
        (clauses,) = read_clauses([text], names)
        last_for_name = {each.left: each for each in clauses.relations if each in clauses.definitions}
        return ", ".join(map(_definition, last_for_name.values()))
    text = text.strip()
    bracketed = "," in text and text[0] + text[-1] in ("()", "[]")
    return ", ".join(map(_expression, (text[1:-1] if bracketed else text).split(",")))


def _texts(part: Plain, key: str) -> list[str]:
    if not isinstance(texts := part.get(key, []), list):
        raise TypeError(key)
    return texts


def _expression(text: Any, known: Collection[str] = ()) -> Any:
    with suppress(*_UNREADABLE):
        return to_text(read_expression(text, known)) if isinstance(text, str) else text
    return text


def _definition(relation: Relation) -> str:
    return f"{to_text(relation.left)} = {to_text(relation.right)}"
