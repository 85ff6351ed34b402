"""Every format stays readable, the schema is the published one, and no file gets past the reader and the checker."""

import json
from pathlib import Path
from typing import get_args

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from verify.api.schema import schema
from verify.claims.certificate import Evidence
from verify.migration import migrate
from verify.runner.store import load

ROOT = Path(__file__).parents[2]
FORMAT_1 = Path(__file__).with_name("format-1")
FILES = sorted(Path(__file__).parent.glob("format-*/*.json"))
PUBLISHED = sorted(ROOT.glob("certificates/published/*.json"))
HOSTILE = [
    *(None, True, 0, -1, 10**30, 1e308, "", "0", "-1", "1/0", "1e999999999", "9" * 200_000, "9^9^9^9", "(" * 5000),
    *("[nan +/- inf]", "\ud800", "\x1b[2J", [], {}, [[]], {"kind": "evident"}, "proved", "refuted", "supported"),
    *("__import__('pathlib').Path('ran').touch()", "planted.py:Learner", "planted"),
]


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def code_for(path):
    return path.with_name("claims.py")


def test_there_is_a_stored_certificate_of_every_kind():
    certificates = [load(path) for path in FILES]
    assert {type(certificate.evidence) for certificate in certificates} == set(get_args(Evidence))
    assert {trust for certificate in certificates for trust in certificate.trusts} == {"predicate", "trials", "z3"}


@pytest.mark.parametrize("path", FILES, ids=name_of)
def test_a_stored_certificate_opens_whole_and_is_accepted(path):
    stored, certificate = json.loads(path.read_text()), load(path)
    assert (certificate.id, certificate.verdict) == (stored["id"], stored["verdict"])
    assert len(certificate.exhibits) == len(stored.get("exhibits", []))
    assert [checked.rejection for checked in verify.check(path, claims=code_for(path))] == [""]
    assert load(path).verdict.upper() in verify.show(path, claims=code_for(path))


def test_the_published_schema_is_current_and_fits_real_certificates():
    published = json.loads((ROOT / "docs/certificate.schema.json").read_text())
    assert published == schema()
    validator = jsonschema.Draft202012Validator(published)
    for path in [*FILES, *PUBLISHED[::10]]:
        stored = json.loads(path.read_text())
        current = migrate(stored) if stored["format"] == 1 else stored
        validator.validate(current)
    assert not validator.is_valid(current | {"verdict": "true"})


def test_the_published_audit_is_of_todays_catalogue():
    published = {(result := load(path)).id: (result.statement, result.about) for path in PUBLISHED}
    assert published == {entry.id: (entry.statement, entry.about) for entry in verify.list_claims()}, "run make publish"


@pytest.mark.parametrize("path", FILES, ids=name_of)
def test_no_other_verdict_is_accepted(path, tmp_path):
    certificate = json.loads(path.read_text())
    for verdict in {"proved", "refuted", "supported", "vacuous", "undecided", "crashed"} - {certificate["verdict"]}:
        (tmp_path / f"{verdict}.json").write_text(json.dumps(certificate | {"verdict": verdict}))
    assert [checked.accepted for checked in verify.check(tmp_path, claims=code_for(path))] == [False] * 5


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not a certificate"),
        ("[]", "Expected `object`"),
        ('{"format": 1, "id": "cut', "not a certificate"),
        ('{"format": 3}', "upgrade"),
        ('{"format": 1, "statement": {"kind": "inequality", "claim": 1}, "evidence": {}}', "not a certificate"),
        ('{"format": 1, "verdict": "proved", "verdict": "refuted"}', "repeated"),
        ('{"format": NaN}', "not a certificate"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_certificate_is_rejected_with_the_cause(tmp_path, text, reason):
    (tmp_path / "c.json").write_text(text)
    [checked] = verify.check(tmp_path)
    assert reason in checked.rejection


def test_a_certificate_saved_by_an_editor_is_still_accepted(tmp_path):
    text = json.dumps(json.loads((FORMAT_1 / "proof.json").read_text()), indent=4, sort_keys=True)
    (tmp_path / "c.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert verify.check(tmp_path)


def places_in(value):
    keys = value if isinstance(value, dict) else range(min(len(value), 3)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *places_in(value[key])]]


def test_mutated_certificates_never_change_a_verdict_raise_or_run_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("planted.py").write_text("open('ran', 'w')")
    folder = tmp_path / "folder"
    folder.mkdir()
    accepted = []

    @settings(max_examples=5 * settings.default.max_examples, derandomize=True, database=None, deadline=None)
    @given(st.sampled_from(FILES), st.randoms(use_true_random=True))
    def mutate(path, random):
        certificate = json.loads(path.read_text())
        verdict, certificate["exhibits"] = certificate["verdict"], []
        parent, key = random.choice(places_in(certificate))
        if random.random() < 0.15:
            del parent[key]
        else:
            parent[key] = random.choice(HOSTILE)
        (folder / "c.json").write_text(json.dumps(certificate))
        [checked] = verify.check(folder, claims=code_for(path))
        accepted.append(checked.accepted)
        assert "evidence is malformed" not in checked.rejection
        assert not checked.accepted or checked.certificate.verdict == verdict
        if checked.certificate:
            verify.write_report(folder, claims=code_for(path))
        assert not Path("ran").exists()

    mutate()
    assert 0 < sum(accepted) < len(accepted) / 2
