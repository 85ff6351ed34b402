"""The certificate's JSON Schema. `python -m verify.api.schema` prints it."""

import json
from fractions import Fraction
from typing import Any

import msgspec

from verify.certificates.envelope import FORMAT, Certificate
from verify.certificates.writing import to_plain
from verify.claims.codec import RATIONAL_PATTERN


def schema() -> dict[str, Any]:
    def describe(kind: type) -> dict[str, Any]:
        assert kind is Fraction
        return {"type": ["string", "integer"], "pattern": RATIONAL_PATTERN}

    heading = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"verify certificate, format {FORMAT}",
    }
    return heading | dict(_kind_first(to_plain(msgspec.json.schema(Certificate, schema_hook=describe))))


def _kind_first(part: Any) -> Any:
    """A validator would try every alternative in full, which takes exponential time on a nested proof."""
    if isinstance(part, list):
        return list(map(_kind_first, part))
    if not isinstance(part, dict):
        return part
    kinds = {reference: kind for kind, reference in part.get("discriminator", {}).get("mapping", {}).items()}
    if kinds:
        tests = [{"properties": {"kind": {"const": kinds[each["$ref"]]}}} for each in part["anyOf"]]
        return {
            "anyOf": [
                {"if": test, "then": each, "else": False} for test, each in zip(tests, part["anyOf"], strict=True)
            ]
        }
    return {name: _kind_first(value) for name, value in part.items()}


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1, sort_keys=True))
