"""A certificate with the right verdict is still rejected if it shows a figure that the checker did not find."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

import verify

STORED = Path(__file__).parents[1] / "format/format-1"


@pytest.mark.parametrize(
    ("name", "place", "value", "reason"),
    [
        ("witnesses", ("simplest", "sides", "left"), "12345", "recorded sides"),
        ("witnesses", ("worst", "sides", "left"), "[nan +/- inf]", "no numbers"),
        ("witnesses", ("worst", "margin"), 0.123, "recorded margin"),
        ("survey", ("tightest", "sides", "name"), "another", "recorded sides"),
        ("enumeration", ("tightest", "margin"), 0.123, "recorded margin"),
        ("family", ("members", 0, "outcome", "margin"), 0.123, "recorded margin"),
        ("experiments-supported", ("experiments", 0, "statistic", "mean"), 0.123, "statistic's mean"),
        ("experiments-refuted", ("experiments", -1, "statistic", "p_value"), 0.123, "statistic's p_value"),
    ],
)
def test_a_changed_figure_is_rejected(tmp_path, name, place, value, reason):
    certificate = json.loads((STORED / f"{name}.json").read_text())
    reduce(getitem, place[:-1], certificate["evidence"])[place[-1]] = value
    (tmp_path / "c.json").write_text(json.dumps(certificate))
    [checked] = verify.check(tmp_path, claims=STORED / "claims.py")
    assert reason in checked.rejection
