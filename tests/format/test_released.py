"""Certificates that release 0.1.0 wrote stay accepted. Users hold files like them, so none here is ever edited."""

import hashlib
import json
import tarfile
from pathlib import Path

import pytest

import verify

ARCHIVE = Path(__file__).with_name("published-0.1.0.tar.xz")
SHA256 = "885a4da5298afbc0d88ee6df73bc6772fa41af1029ade2907132798f358b8315"
TYPED = sorted(Path(__file__).parent.glob("format-1/typed/*.json"))


def test_the_audit_published_then_is_accepted_and_states_what_the_catalogue_does(tmp_path, capfd):
    assert hashlib.sha256(ARCHIVE.read_bytes()).hexdigest() == SHA256
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    checks = list(verify.check(tmp_path))
    assert len(checks) == 142
    assert capfd.readouterr().out == "", "a solver's banner would spoil --json"
    assert {checked.path.name: checked.rejection for checked in checks if not checked} == {}
    assert [checked.path.name for checked in checks if checked.warning] == []


@pytest.mark.parametrize("path", TYPED, ids=lambda path: path.stem)
def test_maths_in_any_notation_of_that_release_is_accepted_and_its_typed_text_kept(path):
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
