"""How refuted statements become findings."""

import pytest
from msgspec.structs import replace

import verify
from verify import Paper, inequality
from verify.api.catalogue import departure
from verify.claims.errors import BadInput
from verify.report.entries import Entry
from verify.report.proof_status import audits_of

PAPER = Paper("A paper")


def false(id, **about):
    return inequality(id, "2 < 1", source=PAPER.at(id), **about)


def true(id, **about):
    return inequality(id, "1 < 2", source=PAPER.at(id), **about)


def audit_of(*claims):
    [audit] = audits_of([Entry(verify.certify(claim), None) for claim in claims])
    return audit


def causes(*claims):
    return [(each.entry.id, [repeat.entry.id for repeat in each.repeats]) for each in audit_of(*claims).errata]


def test_one_cause_counts_once_however_it_is_reached():
    claims = [false("a", repeats="b"), false("b", repeats="c"), false("c", finding="gap"), false("d", finding="gap")]
    assert causes(*claims) == [("c", ["a", "b"]), ("d", [])]
    assert audit_of(*claims).errata.count == "2 findings: 2 gaps"


@pytest.mark.parametrize("other", [[], [true("b")], [false("b", ours=True)], [false("b", repeats="a")]])
def test_no_finding_is_lost_behind_a_cause_that_is_not_listed(other):
    assert ("a", []) in causes(false("a", repeats="b"), *other)


def test_the_costliest_comes_first_and_the_unassessed_before_the_cheap():
    claims = [
        false("a", cost="nothing", finding="misprint"),
        false("b", cost="nothing", finding="error"),
        false("c", cost="argument"),
        false("d"),
        false("e", cost="hypothesis"),
        false("f", headline=True),
    ]
    assert [id for id, _ in causes(*claims)] == list("fedcba")


def test_a_named_repair_takes_the_place_of_the_usual_one():
    theorem = true("theorem", headline=True, rests_on=["a"])
    audit = audit_of(theorem, false("a", repaired_by="better"), true("a/repaired"), true("better"))
    assert [each.cause.repair.id for each in audit.errata] == ["better"]
    assert [step.id for step in audit.theorems[0].proof.steps] == ["better"]


def test_only_a_proof_stands_in_for_a_refutation():
    for claims, shown in [
        ([false("a"), true("b", refutes="a")], "refuted by the proved counterexample b"),
        ([false("a"), false("b", refutes="a")], "refuted"),
        ([true("a"), true("b", refutes="a")], "proved"),
    ]:
        audit = audit_of(*claims)
        assert audit.errata.verdict_of(audit.by_id["a"]) == shown


def test_as_printed_stands_only_above_a_quotation(tmp_path):
    claims = [false("a", headline=True), true("a/repaired"), false("b", printed="two is below one")]
    verify.run(*claims, out=tmp_path, jobs=1)
    for name in ("errata.md", "errata.tex", "report.html"):
        lines = [line for line in (tmp_path / name).read_text().splitlines() if "as printed" in line.lower()]
        assert len(lines) == 1
        assert "two is below one" in lines[0]


def test_an_unknown_class_is_refused():
    with pytest.raises(BadInput, match="finding"):
        false("a", finding="typo")


def test_released_notes_do_not_excuse_edited_ones():
    certificate = verify.certify(verify.list_claims("ghp/log-step")[0].load())
    assert not departure(certificate)
    assert departure(replace(certificate, about=replace(certificate.about, finding="error")))
