"""Pages and `show` say only what the checker has accepted, and what that trusts."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import verify
from verify import Listing, Paper, at_most, claim, inequality
from verify.checker.ruling import Ruling
from verify.runner.store import save

PUBLISHED = Path(__file__).parents[2] / "certificates/published"
PAPER = Paper("A paper")
CLAIMS = """
from verify import Paper, at_most, claim
@claim("false", every=[1], latex="n \\\\le 0", source=Paper("A paper").at("1"), headline=True, rests_on=["true"])
def false(n: int): return at_most(n, 0)
@claim("true", every=[1], source=Paper("A paper").at("2"))
def true(n: int): return at_most(n, 1)
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit(path, change):
    certificate = json.loads(Path(path).read_text())
    change(certificate)
    Path(path).write_text(json.dumps(certificate))


def pages(folder="out"):
    return {path.name: path.read_text() for path in Path(folder).iterdir() if path.suffix in (".md", ".html", ".tex")}


def add_a_claim():
    verify.prove("1 <= 3", id="added", out="out")


def row_of(id):
    [row] = [line for line in pages()["summary.md"].splitlines() if line.startswith(f"| {id} |")]
    return row


@pytest.mark.parametrize("rewrite", [add_a_claim, lambda: verify.write_report("out")])
def test_an_edited_certificate_loses_its_verdict_even_if_it_was_accepted_before(rewrite):
    verify.run(inequality("edited", "1 <= 2"), inequality("kept", "1 <= 2"), out="out", jobs=1)
    edit("out/edited.json", lambda certificate: certificate["statement"].update(claim="77 <= 2"))
    rewrite()
    assert "✓ proved" in row_of("kept")
    assert "? undecided" in row_of("edited")
    assert not any("77" in page for name, page in pages().items() if name != "report.html")
    shown = verify.show("out/edited.json")
    assert "NO VERDICT" in shown
    assert "PROVED" not in shown


def test_what_was_accepted_is_not_checked_again(monkeypatch):
    save(verify.certify(inequality("foreign", "1 <= 2")), verify.prove("1 <= 2", out="out").path.parent)
    add_a_claim()
    checked = []
    monkeypatch.setattr("verify.checker.check", lambda each, _: checked.append(each.id) or Ruling(each.verdict))
    verify.prove("1 <= 4", id="last", out="out")
    assert checked == ["added"]


def test_a_predicates_verdict_is_shown_only_while_its_code_is_the_same():
    Path("mine.py").write_text(CLAIMS)
    result = verify.run("mine.py", out="out", jobs=1)["false"]
    assert "Re-check: verify check out/false.json --claims mine.py" in str(result)
    add_a_claim()
    assert "refuted, trusting predicate" in row_of("false")
    assert "verify check false.json --claims ../mine.py" in pages()["errata.md"]
    assert "REFUTED" in verify.show(result.path)
    report = pages()["report.html"]
    first_screen = report[: report.index('class="part"')]
    assert "✗ refuted*" in first_screen
    assert "* Besides the checker, the verdict trusts the claim&#39;s own exact code" in first_screen

    shutil.copytree("out", "copy")
    assert "name the file that defines it with --claims" in verify.show("copy/false.json")
    assert "REFUTED" in verify.show("copy/false.json", claims="mine.py")

    Path("mine.py").write_text(CLAIMS.replace("at_most(n, 0)", "at_most(n, 2)"))
    add_a_claim()
    assert "? undecided" in row_of("false")
    assert "errata.md" not in pages()


def test_edited_latex_is_never_typeset():
    @claim("false", every=[1], latex=r"n \le 0", source=PAPER.at("1"))
    def false(n: int):
        return at_most(n, 0)

    Path("out").mkdir()
    path = save(verify.certify(false), Path("out"))
    edit(path, lambda certificate: certificate["statement"].update(latex="31337"))
    assert not verify.write_report("out", claims=[false]).checks
    assert not any("31337" in page for page in pages().values())
    evidence = {"kind": "inconclusive", "reason": "none"}
    edit(path, lambda certificate: certificate.update(verdict="undecided", evidence=evidence, trusts=[]))
    assert verify.write_report("out").checks
    assert not any("31337" in page for page in pages().values())


def test_typed_text_and_notes_cannot_pass_for_what_was_checked():
    result = verify.run(inequality("false", "2 < 1", source=PAPER.at("1")), out="out")["false"]
    fake = "PROVED. True over the whole stated range."
    exhibit = {"kind": "listing", "title": f"x\n{fake}", "text": fake}
    about = {"title": f"x\n{fake}", "erratum": fake, "source": {"paper": {"title": "A paper"}, "place": "1"}}
    edit(result.path, lambda certificate: certificate.update(typed=["31337 < 1"], exhibits=[exhibit], about=about))
    assert verify.write_report("out").checks
    shown = verify.show(result.path)
    assert not any("31337" in page for page in (shown, *pages().values()))
    assert all(line.startswith("  | ") for line in shown.splitlines() if fake in line)
    assert shown.index("not checked") < shown.index(fake)
    assert f"**The auditor's note, not checked.** {fake}" in pages()["errata.md"]
    assert "left side" in pages()["errata.md"]


def test_errata_from_trials_say_what_they_trust_and_how_to_play_them_again():
    Path("out").mkdir()
    fixture = Path(__file__).parents[1] / "format/format-1/experiments-refuted.json"
    source = {"source": {"paper": {"title": "A paper"}, "place": "1"}, "headline": True}
    edit(shutil.copy(fixture, "out/trials.json"), lambda certificate: certificate.update(about=source))
    assert verify.write_report("out").checks
    assert len(pages()) == 4
    for name, page in pages().items():
        assert "stored outcomes of trials" in page, name
        assert "add --rerun, and --claims with a file" in page.replace("{}", ""), name


def test_a_catalogue_claim_is_played_again_without_a_file():
    command = verify.show(PUBLISHED / "exp3--regret.json").splitlines()[-1]
    assert shlex.split(command)[-2:] == [str(PUBLISHED / "exp3--regret.json"), "--rerun"]


def test_a_listed_step_is_not_said_to_prove_a_theorem():
    about = {"source": PAPER.at("1")}
    theorem = inequality("theorem", "1 <= 3", headline=True, rests_on=["step"], **about)
    verify.run(theorem, inequality("step", "1 <= 2", **about), out="out", jobs=1)
    for page in pages().values():
        assert "The links are not checked" in page
        assert "reaches" not in page


def test_control_characters_reach_no_page_and_no_terminal():
    text = "a\x1b[2J\x07\x00\x9b\u202eb"

    def predicate(case: str):
        return at_most(1, 0, text)

    predicate.__doc__ = text
    about = {"title": text, "erratum": text, "caveat": text, "source": Paper(text, text).at(text), "headline": True}
    options = {"every": [text], "latex": rf"\text{{{text} &#27;}}", "exhibits": lambda *_: [Listing(text, text)]}
    marked = claim("marked", **options, **about)(predicate)
    Path("out").mkdir()
    path = save(verify.certify(marked), Path("out"))
    assert verify.write_report("out", claims=[marked]).checks
    for page in (*pages().values(), verify.show(path, claims=[marked]), verify.show(path)):
        assert "2J" in page
        assert not set(page) & set("\x1b\x07\x00\x9b\u202e")


def test_a_learners_file_is_not_run_in_the_checkers_process():
    from verify.api.oracles import KnownClaims
    from verify.runner.store import load

    crash = load(Path(__file__).parents[1] / "format/format-1/crash.json")
    Path("learner.py").write_text("import os  # to verify\nos._exit(1)")
    assert crash.statement.subject
    assert KnownClaims(files=[Path("learner.py")]).find(crash.id, crash.statement) is None


@pytest.mark.parametrize(("options", "file"), [({}, "fixed.py"), ({"mode": "fast"}, None)])
def test_an_audits_command_names_the_learners_file_only_if_that_is_enough(options, file):
    Path("fixed.py").write_text(
        "class Fixed:\n    def __init__(self, arms, horizon, seed, mode=''): pass\n"
        "    def select(self): return 0\n    def update(self, arm, gain): pass\n"
    )
    result = verify.audit("fixed.py:Fixed", arms=2, horizon=20, bound="1", options=options, profile="quick", jobs=1)
    assert result.check_command().endswith(f"--rerun --claims {file}" if file else ".json")
    assert bool(verify.check(result.path, claims="fixed.py", rerun=True)) == (file == "fixed.py")
