"""The certificate's JSON Schema. `python -m verify.api.schema` prints it."""

import json
from fractions import Fraction
from typing import Any

import msgspec

from verify.claims.certificate import FORMAT, Certificate
from verify.claims.codec import RATIONAL_PATTERN, to_plain


def schema() -> dict[str, Any]:
    def describe(kind: type) -> dict[str, Any]:
        assert kind is Fraction
        return {"type": ["string", "integer"], "pattern": RATIONAL_PATTERN}

    heading = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"verify certificate, format {FORMAT}",
    }
    return heading | dict(to_plain(msgspec.json.schema(Certificate, schema_hook=describe)))


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1, sort_keys=True))
