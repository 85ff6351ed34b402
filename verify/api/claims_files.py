"""Claims files: inequalities in TOML, or in JSON with one a line."""

import difflib
import json
import re
import tomllib
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

from verify.claims.errors import BadInput
from verify.prover.claim import inequality
from verify.support.claim import AboutOptions, Claim
from verify.support.errors import located
from verify.support.files import read_text

MAX_CLAIMS = 100_000

_MATHS_KEYS = ("claim", "given", "integers", "random", "steps", "uses", "assumed")
_KEYS = ("id", *_MATHS_KEYS, *(key for key in AboutOptions.__annotations__ if key != "states"), "note")
_LIST_KEYS = ("rests_on", "adds", "discharges")
_CONTAINERS = ("claim", "claims", "inequality", "inequalities")
_CLAIM_KEY = re.compile(r"""(?:^|[{,.])\s*["']?claim["']?\s*=\s*(?![\s\[{])""", re.IGNORECASE)

Entry = dict[str, Any]


def read_claims(path: str | Path) -> list[Claim]:
    """The maths is not read yet, so one bad claim does not stop the others."""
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
            raise _unknown(key)
        if value is not None and key != "note":
            fields[key] = [value] if key in _LIST_KEYS and isinstance(value, str) else value
    if "claim" not in fields:
        raise BadInput(f"the key claim is missing or null; the keys here are {', '.join(entry) or 'none':.200}")
    if isinstance(fields.get("expect"), str):
        fields["expect"] = _key(fields["expect"])
    if "source" in fields:
        fields["source"] = _source(fields["source"])
    if isinstance(fields.get("uses"), list):
        fields["uses"] = [str(each) if type(each) is int else each for each in fields["uses"]]
    id = fields.pop("id", default_id)
    return inequality(str(id) if type(id) is int else id, **fields)


def _unknown(key: str) -> BadInput:
    """Passing over a key, such as `assumption`, could change what is claimed."""
    meant = difflib.get_close_matches(key, _KEYS, n=1, cutoff=0.8)
    advice = "conditions go under given, and free text under note"
    hint = f"did you mean {meant[0]}?" if meant else f"{advice}; the keys are {', '.join(_KEYS)}"
    return BadInput(f"unknown key {key:.80}: {hint}")


def _source(source: object) -> object:
    """A text names the paper. A table has its `title`, `authors` and `venue`, and the `place` in it."""
    if isinstance(source, str):
        return {"paper": {"title": source}, "place": ""}
    if not isinstance(source, dict):
        return source
    fields = {"title" if key == "paper" and isinstance(value, str) else key: value for key, value in source.items()}
    place = fields.pop("place", "")
    return {"paper": fields["paper"] if fields.keys() == {"paper"} else fields, "place": place}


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
    own = sorted(set(map(_key, table.keys() - nested.keys())) - {"note"})
    if "claim" in own or (not nested and set(own) & {"id", *_MATHS_KEYS}):
        yield "/".join(name for name in names if _key(name) not in _CONTAINERS), table
        return
    if own:
        advice = "repeat it in each claim that needs it, or put free text under note"
        raise ValueError(f"the key {'.'.join((*names, own[0]))} stands outside any claim: {advice}")
    for key, value in nested.items():
        if _key(key) == "note":
            continue
        if isinstance(value, dict):
            yield from _claim_tables(value, (*names, key))
        else:
            yield from (("", each) for each in value)


def _holds_tables(value: object) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)
    )
