"""What commands print."""

import json

from verify import Note, inequality
from verify.api.results import Result
from verify.api.running import certify
from verify.report.terminal import describe, describe_all


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_json_and_the_table_show_what_was_read(tmp_path, cli):
    (tmp_path / "c.toml").write_text("[a]\nclaim = '2n ≥ n'\ngiven = 'n ≥ 0'\nintegers = 'n'\n[b]\nclaim = '1 < 2'")
    read = {"claim": "2*n >= n", "given": ["n >= 0"], "integers": ["n"], "random": [], "conventions": []}
    assert objects(cli("run", "c.toml", "--json", "--jobs", 1))[0]["read"] == read
    assert "read as 2*n >= n; given n >= 0; for integer n" in cli("run", "c.toml", "--resume").stdout


def test_conventions_are_echoed_everywhere(tmp_path):
    from msgspec.structs import replace

    conventions = ["t runs over 1..T.", "Conditions hold almost surely."]
    certificate = replace(certify(inequality("a", "1 < 2")), exhibits=(Note("Conventions", "\n".join(conventions)),))
    result = Result.accepted(certificate, tmp_path / "a.json")
    assert result.facts["read"]["conventions"] == conventions
    assert all(each in text for each in conventions for text in (describe(result, longest=1), describe_all([result])))


def test_json_has_an_object_for_each_claim_even_if_all_are_bad_input(tmp_path, cli):
    (tmp_path / "c.jsonl").write_text('{"id": "a", "claim": "x -"}\n{"id": "b", "claim": "x <="}')
    done = cli("run", "c.jsonl", "--json")
    assert [(each["id"], each["verdict"], bool(each["error"])) for each in objects(done)] == [
        ("a", None, True),
        ("b", None, True),
    ]
    assert done.returncode == 2


def test_the_table_says_what_each_verdict_trusts(tmp_path, cli):
    (tmp_path / "mine.py").write_text(
        "from verify import at_most, claim, inequality\neasy = inequality('easy', '1 < 2')\n"
        "@claim('listed', every=[1])\ndef listed(n: int): return at_most(n, 1)"
    )
    done = cli("run", "mine.py", "--jobs", 1)
    assert "listed  ✓ proved, trusting predicate" in done.stdout
    assert "2 proved (1 trusting predicate)" in done.stdout
    assert "listed: proved, trusting predicate" in done.stderr
