import pytest

import verify
from verify import BadInput
from verify.api.claims_files import read_claims
from verify.claims.inequalities import InequalityStatement

BODY = "claim = 'T^2 \\ge T'\ngiven = ['T >= 1']\nintegers = ['T']\n"
LINE = '{"id": "a", "claim": "T^2 \\\\ge T", "given": ["T >= 1"], "integers": ["T"]'


def read(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    return read_claims(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.toml", f"[[claim]]\nid = 'a'\n{BODY}"),
        ("c.toml", f"note = 'Mine'\n[[Inequalities]]\nid = 'a'\n{BODY}"),
        ("c.toml", f"[a]\n{BODY}"),
        ("c.toml", f"[note]\ntitle = 'Mine'\n[claims.a]\n{BODY}"),
        ("c.toml", f"id = 'a'\n{BODY}"),
        ("c.toml", "claims = [{ID = 'a', Claim = 'T^2 \\ge T', Given = 'T >= 1', Integers = 'T'}]"),
        ("C.TOML", f"\ufeff\n[[claims]]\nid = 'a'\n{BODY}".replace("\n", "\r\n")),
        ("c.jsonl", LINE + "}"),
        ("c.jsonl", f'\ufeff# Mine\r\n\r\n{LINE}, "steps": null, "note": "Of the squares"}}\r\n \r\n'),
    ],
)
def test_every_layout_gives_the_same_claim(tmp_path, name, text):
    [claim] = read(tmp_path, name, text)
    assert (claim.id, claim.statement) == ("a", InequalityStatement("T^2 >= T", ("T >= 1",), ("T",)))


def test_other_keys_and_missing_ids(tmp_path):
    [claim] = read(tmp_path, "c.toml", f"[[claim]]\n{BODY}steps = 'T >= 0'\nexpect = 'Proved'\nrests-on = 'b'")
    assert (claim.id, claim.steps, claim.about.expect, claim.about.rests_on) == ("c/1", ("T >= 0",), "proved", ("b",))


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("c.jsonl", f'\n{LINE}, "givens": []}}', "c.jsonl, line 2: unknown key givens: did you mean given"),
        ("c.jsonl", f'{LINE}, "conditions": []}}', "conditions go under given"),
        *(
            ("c.toml", f"[[claim]]\n{BODY}{key} = 'x >= 1'", f"unknown key {key}")
            for key in ("assumption", "hypothesis", "domain", "if")
        ),
        ("c.toml", f"domain = 'T >= 2'\n[[claim]]\n{BODY}", "domain stands outside any claim"),
        ("c.toml", f"[a]\n{BODY}[a.assume]\nT = 2", "unknown key assume"),
        ("c.toml", f"[a]\n{BODY}[ranges]\nT = 2", "ranges.t stands outside"),
        ("c.jsonl", f'{LINE}, "source": {{"title": "A", "page": 3}}}}', "unknown field `page`"),
        ("c.jsonl", f'{LINE}, "given": []}}', "line 1: the key given comes twice"),
        ("c.jsonl", f'{LINE}, "Given": []}}', "line 1: the key given comes twice"),
        ("c.jsonl", f'{LINE}, "steps": [1]}}', "line 1: steps is a text or a list of texts"),
        ("c.jsonl", f'{LINE}, "expect": "true"}}', "line 1: .*expect"),
        ("c.jsonl", f"{LINE}}}\n{LINE}}}", r"line 2: the id a is already used \(line 1\)"),
        ("c.jsonl", "My claims\n", "line 1, column 1: .* one whole JSON object"),
        ("c.jsonl", '{"claim": "x \\le 1"}', "double each backslash"),
        ("c.jsonl", "[1]", "must be one object"),
        pytest.param("c.jsonl", "[" * 100_000, "line 1", id="nested"),
        ("c.toml", '[[claim]]\nclaim = "x \\le 1"', "line 2.*single quotes"),
        ("c.toml", f"[[claim]]\n{BODY}[[claim]]\n{BODY}step = 'x'", "line 6: unknown key step"),
        ("c.toml", "[[claim]]\nid = 'a'", "claim 1: the key claim is missing"),
        ("c.toml", f"given = ['T >= 2']\n[[claim]]\n{BODY}", "given stands outside any claim"),
    ],
)
def test_errors_name_the_place_and_the_key(tmp_path, name, text, says):
    with pytest.raises(BadInput, match=says):
        read(tmp_path, name, text)


def test_bad_maths_in_one_claim_does_not_stop_the_others(tmp_path):
    (tmp_path / "c.jsonl").write_text('{"id": "bad", "claim": "x -"}\n{"id": "good", "claim": "1 < 2"}')
    run = verify.run(tmp_path / "c.jsonl", out=tmp_path / "out", jobs=1)
    assert (list(run.errors), run["good"].verdict, run.exit_status) == (["bad"], "proved", 2)


@pytest.mark.parametrize(
    ("source", "place"), [("'A paper'", ""), ("{title = 'A paper', authors = 'B', place = 'Lemma 2'}", "Lemma 2")]
)
def test_a_source_and_an_erratum_reach_the_errata(tmp_path, source, place):
    [claim] = read(tmp_path, "c.toml", f"claim = '2 < 1'\nsource = {source}\nerratum = 'The sign is reversed.'")
    errata = (verify.run(claim, out=tmp_path / "out").folder / "errata.md").read_text()
    assert all(text in errata for text in ("A paper", place, "The sign is reversed."))


def test_random_variables(tmp_path):
    [claim] = read(tmp_path, "c.jsonl", '{"claim": "X <= X + 1", "random": ["X"]}')
    assert claim.texts.random == ("X",)
