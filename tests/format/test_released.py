"""Certificates that earlier releases wrote stay accepted. Users hold files like them, so none here is ever edited."""

import hashlib
import json
import tarfile
from pathlib import Path

import pytest

import verify

PUBLISHED = {
    "0.1.0": (142, "885a4da5298afbc0d88ee6df73bc6772fa41af1029ade2907132798f358b8315"),
    "0.2.0": (237, "fbe559c4199f7a5ce533da2ffad9dd2e0d769a1175250311caf2ca14bb884ebb"),
    "0.3.0": (325, "25a5f044e81fd3d4347ff3d39dd3866a47b21c03089598c8d3df9699c29acf99"),
    "0.4.0": (325, "d44226a8572bd1313558ef0ef21526d0762b510c6662afc90282938a39ca4374"),
}
TYPED = sorted(Path(__file__).parent.glob("format-1/typed/*.json"))


@pytest.mark.parametrize("release", PUBLISHED)
def test_the_audit_published_then_is_accepted_and_states_what_the_catalogue_does(tmp_path, capfd, release):
    (count, sha256), path = PUBLISHED[release], Path(__file__).with_name(f"published-{release}.tar.xz")
    assert hashlib.sha256(path.read_bytes()).hexdigest() == sha256
    with tarfile.open(path) as archive:
        archive.extractall(tmp_path, filter="data")
    checks = list(verify.check(tmp_path))
    assert len(checks) == count
    assert capfd.readouterr().out == "", "a solver's banner would spoil --json"
    assert {checked.path.name: checked.rejection for checked in checks if not checked} == {}
    assert [checked.path.name for checked in checks if checked.warning] == []


@pytest.mark.parametrize("path", TYPED, ids=lambda path: path.stem)
def test_maths_in_any_notation_of_the_first_release_is_accepted_and_its_typed_text_kept(path):
    stored, [checked] = json.loads(path.read_text(encoding="utf-8")), verify.check(path)
    assert checked.rejection == ""
    assert checked.certificate.verdict == stored["verdict"]
    statement = stored["statement"]
    assert (statement.get("claim") or statement.get("bound") or statement["inputs"]["f"]) in checked.certificate.typed
    assert stored["verdict"].upper() in verify.show(path)


@pytest.mark.parametrize("claim", ["x <= (", r"\sum_t x_t \le T", "(" * 5000 + "x" + ")" * 5000], ids=len)
@pytest.mark.parametrize("tried", [[], ["1 points"]], ids=len)
def test_an_undecided_claim_that_cannot_be_read_still_opens(tmp_path, claim, tried):
    stored = json.loads(Path(__file__).with_name("format-1").joinpath("inconclusive.json").read_text())
    stored["statement"]["claim"], stored["evidence"]["tried"] = claim, tried
    (tmp_path / "c.json").write_text(json.dumps(stored))
    [checked] = verify.check(tmp_path)
    assert checked.accepted
    assert checked.certificate.statement.claim == claim
    assert "UNDECIDED" in verify.show(tmp_path / "c.json")
