"""Claims files: inequalities in TOML, or in JSON with one a line."""

import difflib
import json
import re
import tomllib
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

from verify.claims.about import AboutOptions
from verify.claims.claim import Claim
from verify.claims.errors import BadInput, located
from verify.prover.claim import inequality
from verify.support.files import read_text

MAX_CLAIMS = 100_000

_MATHS_KEYS = ("claim", "given", "integers", "steps")
_KEYS = ("id", *_MATHS_KEYS, *(key for key in AboutOptions.__annotations__ if key != "source"))
_LIST_KEYS = ("rests_on", "adds", "discharges")
_SYNONYMS = dict.fromkeys(("int", "ints"), "integers") | dict.fromkeys(
    (
        "assume",
        "assuming",
        "assumptions",
        "condition",
        "conditions",
        "constraints",
        "definitions",
        "hypotheses",
        "where",
    ),
    "given",
)
"""Ignoring one of these would change what is claimed."""
_CONTAINERS = ("claim", "claims", "inequality", "inequalities")
_CLAIM_KEY = re.compile(r"""(?:^|[{,.])\s*["']?claim["']?\s*=\s*(?![\s\[{])""", re.IGNORECASE)

Entry = dict[str, Any]


def read_claims(path: str | Path) -> list[Claim]:
    """Keys that are not ours are ignored. The maths is not read yet, so one bad claim does not stop the others."""
    path = Path(path)
    text = read_text(path)
    claims: dict[str, Claim] = {}
    places: dict[str, str] = {}
    for place, name, entry in (_toml_entries if path.suffix.lower() == ".toml" else _json_entries)(path, text):
        if len(claims) == MAX_CLAIMS:
            raise BadInput(f"{path} has more claims than the limit of {MAX_CLAIMS:,}")
        with located(f"{path}, {place}"):
            claim = _claim(entry, name or f"{path.stem}/{len(claims) + 1}")
        if claim.id in claims:
            raise BadInput(f"{path}, {place}: the id {claim.id} is already used ({places[claim.id]})")
        claims[claim.id], places[claim.id] = claim, place
    return list(claims.values())


def _key(typed: str) -> str:
    return re.sub(r"[-\s]", "_", typed.strip().lower())


def _claim(entry: Entry, default_id: str) -> Claim:
    fields: Entry = {}
    for typed, value in entry.items():
        key = _key(typed)
        if key in fields:
            raise BadInput(f"the key {key} comes twice")
        if key not in _KEYS:
            _refuse_misspelling(key)
        elif value is not None:
            fields[key] = [value] if key in _LIST_KEYS and isinstance(value, str) else value
    if "claim" not in fields:
        raise BadInput(f"the key claim is missing or null; the keys here are {', '.join(entry) or 'none':.200}")
    if isinstance(fields.get("expect"), str):
        fields["expect"] = _key(fields["expect"])
    id = fields.pop("id", default_id)
    return inequality(str(id) if type(id) is int else id, **fields)


def _refuse_misspelling(key: str) -> None:
    meant = [_SYNONYMS[key]] if key in _SYNONYMS else difflib.get_close_matches(key, _KEYS[1:], n=1, cutoff=0.8)
    if meant:
        raise BadInput(f"unknown key {key}: did you mean {meant[0]}?")


def _json_entries(path: Path, text: str) -> Iterator[tuple[str, str, Entry]]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith(("#", "//")):
            continue
        try:
            entry = json.loads(line.strip(), object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            advice = _backslash_advice(error.msg) or "each line must be one whole JSON object"
            raise BadInput(f"{path}, line {number}, column {error.colno}: {error.msg}; {advice}") from None
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path}, line {number}: {error}") from None
        if not isinstance(entry, dict):
            raise BadInput(f'{path}, line {number}: each line must be one object, such as {{"claim": "x <= x + 1"}}')
        yield f"line {number}", "", entry


def _without_repeats(pairs: list[tuple[str, Any]]) -> Entry:
    entry: Entry = {}
    for key, value in pairs:
        if entry.setdefault(key, value) != value:
            raise ValueError(f"the key {key} comes twice")
    return entry


def _backslash_advice(message: str) -> str:
    return "double each backslash of LaTeX, or in TOML use 'single quotes'" if "escape" in message.lower() else ""


def _toml_entries(path: Path, text: str) -> Iterator[tuple[str, str, Entry]]:
    try:
        tables = list(_claim_tables(tomllib.loads(text), ()))
    except (ValueError, RecursionError) as error:
        raise BadInput("; ".join(filter(None, [f"{path}: {error}", _backslash_advice(str(error))]))) from None
    # The TOML reader keeps no positions, but claims come in the order of their keys.
    lines = [
        f"the claim in line {number}"
        for number, line in enumerate(text.split("\n"), 1)
        for _ in _CLAIM_KEY.finditer("" if line.lstrip().startswith("#") else line)
    ]
    places = lines if len(lines) == len(tables) else repeat("")
    for number, (place, (name, table)) in enumerate(zip(places, tables, strict=False), 1):
        yield place or f"claim {name or number}", name, table


def _claim_tables(table: Entry, names: tuple[str, ...]) -> Iterator[tuple[str, Entry]]:
    """Each table that is a claim, with its name if it has one: `[[claim]]`, `[name]`, `[claims.name]` or the file."""
    nested = {key: value for key, value in table.items() if _holds_tables(value)}
    own = [key for key in map(_key, table.keys() - nested.keys()) if key in _MATHS_KEYS or key in _SYNONYMS]
    if "claim" in own or (not nested and (own or "id" in table)):
        yield "/".join(name for name in names if _key(name) not in _CONTAINERS), table
    elif own:
        raise ValueError(f"the key {min(own)} stands outside any claim: repeat it in each claim that needs it")
    for key, value in nested.items():
        if isinstance(value, dict):
            yield from _claim_tables(value, (*names, key))
        else:
            # Any array of tables may hold claims, but one named for them must hold nothing else.
            meant = _key(key) in _CONTAINERS or any(_key(inner) in _MATHS_KEYS for each in value for inner in each)
            yield from (("", each) for each in value if meant)


def _holds_tables(value: object) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)
    )
