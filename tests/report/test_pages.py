"""What the report says, and that users' text stays text in each format."""

import shutil
import subprocess
from html.parser import HTMLParser

import pytest

import verify
from verify import Listing, Note, Paper, Plot, Series, Table, at_most, claim, inequality
from verify.report.entries import Entry
from verify.report.graph import graph_of
from verify.report.markup import is_plain_formula, latex_text, mathml
from verify.report.proof_status import audits_of
from verify.runner.store import save

PAPER = Paper("A paper")
MARKUP = r"""<script>alert(1)</script> "><img src=x> [a](http://b) `c` | $d$ \input{e} %f ^^5c {{ 7*7 }}"""


def audit_of(tmp_path, *claims):
    [audit] = audits_of([Entry(verify.certify(claim), tmp_path) for claim in claims])
    return audit


def step(id, true=True, **about):
    return inequality(id, "1 < 2" if true else "2 < 1", source=PAPER.at(id), **about)


def theorem(*rests_on):
    return step("theorem", headline=True, rests_on=rests_on)


def repaired_step():
    return [step("a", False), step("a/repaired", adds=["γ ≤ 1"])]


@pytest.mark.parametrize(
    ("claims", "conclusion"),
    [
        (lambda: [step("a")], "listed for it: 1 proved. The links are not checked."),
        (lambda: [], "leaves out 1"),
        (lambda: [step("a", False)], "do not stand: a."),
        (lambda: [step("a", rests_on=["b"]), step("b", False), step("b/repaired", False)], "do not stand: b/repaired"),
        (repaired_step, "when γ ≤ 1"),
        (lambda: [*repaired_step(), step("b", discharges=["a/repaired"], reach="T ≥ 8")], "when T ≥ 8"),
        (lambda: [*repaired_step(), step("b", discharges=["a/repaired"])], "among them: 1. The links are not checked."),
        (lambda: [*repaired_step(), step("b", False, discharges=["a/repaired"])], "when γ ≤ 1"),
        (
            lambda: [*repaired_step(), step("b", discharges=["a/repaired"], rests_on=["c"]), step("c", False)],
            "when γ ≤ 1",
        ),
    ],
)
def test_what_is_said_of_the_steps_listed_for_a_theorem(tmp_path, claims, conclusion):
    [status] = audit_of(tmp_path, theorem("a"), *claims()).theorems
    assert conclusion in status.conclusion
    assert "reach" not in status.conclusion


def test_our_own_refuted_statement_is_not_the_papers_error(tmp_path):
    audit = audit_of(tmp_path, step("a", False), step("b", False, ours=True))
    assert [error.id for error in audit.errors] == ["a"]


def test_errata_go_when_their_certificate_does(tmp_path):
    verify.run(step("b"), out=tmp_path)
    [error] = verify.run(step("a", False), out=tmp_path)
    assert len(list(tmp_path.glob("errata.*"))) == 2
    error.path.unlink()
    verify.write_report(tmp_path)
    assert not list(tmp_path.glob("errata.*"))


def test_the_graph_puts_each_step_below_its_users(tmp_path):
    audit = audit_of(tmp_path, theorem("a", "b"), step("a", False, rests_on=["b"]), step("a/repaired"), step("b"))
    assert list(map(outline, graph_of(audit))) == [("theorem", ("a", ("b",)))]


def outline(node):
    return (node.entry.id, *map(outline, node.steps))


def test_the_graph_starts_with_the_theorem_and_draws_each_step_once(tmp_path):
    steps = [step(f"s{number}", rests_on=[f"s{number + 1}"]) for number in range(40)]
    first, *_, last = trees = graph_of(audit_of(tmp_path, step("aside", rests_on=["s0"]), theorem("s0"), *steps))
    assert first.entry.id == "theorem"
    assert outline(last) == ("aside", ("s0",))
    assert last.steps[0].drawn_under is first.entry
    assert all(f"'s{number}', (" in str(list(map(outline, trees))) for number in range(39))


def test_a_step_may_be_another_papers(tmp_path):
    other = inequality("a", "1 < 2", source=Paper("Another").at("1"))
    audits = audits_of([Entry(verify.certify(each), tmp_path) for each in (theorem("a"), other)])
    [status] = [status for audit in audits for status in audit.theorems]
    assert "listed for it: 1 proved" in status.conclusion


@pytest.mark.parametrize(
    ("claims", "false"),
    [
        (lambda: [step("a")], []),
        (lambda: [step("a"), step("unused", False)], []),
        (lambda: [step("a", False, ours=True)], []),
        (repaired_step, ["a"]),
        (lambda: [step("a", False, rests_on=["b"]), step("a/repaired", rests_on=["c"]), step("b", False)], ["a", "b"]),
    ],
)
def test_a_printed_proof_is_broken_by_the_papers_own_false_steps(tmp_path, claims, false):
    [status] = audit_of(tmp_path, theorem("a"), *claims()).theorems
    assert [each.id for each in status.false_steps] == false
    assert ("printed proof is broken" in status.conclusion) == bool(false)


def test_steps_that_rest_on_each_other_prove_nothing(tmp_path):
    audit = audit_of(tmp_path, theorem("a"), step("a", rests_on=["b"]), step("b", rests_on=["a"]))
    assert not graph_of(audit)
    assert "circle" in audit.theorems[0].conclusion


@pytest.fixture
def marked_up(tmp_path):
    exhibits = [
        Note(MARKUP, MARKUP),
        Listing(MARKUP, MARKUP),
        Table(MARKUP, (MARKUP,), ((MARKUP,),)),
        Plot(MARKUP, MARKUP, MARKUP, (Series(MARKUP, (0.0, 1.0), (0.0, 1.0)),)),
    ]

    def predicate(case: str):
        return at_most(1, 0, MARKUP)

    predicate.__doc__ = MARKUP
    about = {"title": MARKUP, "erratum": MARKUP, "caveat": MARKUP, "source": Paper(MARKUP, MARKUP, MARKUP).at(MARKUP)}
    about["printed"] = MARKUP
    options = {"every": lambda: [f"```\n{MARKUP}"], "latex": rf"\text{{{MARKUP}}}", "exhibits": lambda *_: exhibits}
    save(verify.certify(marked := claim(f"../{MARKUP}", headline=True, **options, **about)(predicate)), tmp_path)
    assert verify.write_report(tmp_path, claims=[marked]).checks
    return tmp_path


def test_markup_stays_text_in_html(marked_up):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes).get("src", "data:")[:5]))
    parser.handle_data = texts.append
    parser.feed((marked_up / "report.html").read_text())
    assert "script" not in dict(tags)
    assert {source for _, source in tags} == {"data:"}
    assert MARKUP in texts


@pytest.mark.parametrize("name", ["summary.md", "errata.md"])
def test_markup_stays_text_in_markdown(marked_up, name):
    from markdown_it import MarkdownIt

    page = MarkdownIt().enable("table").render((marked_up / name).read_text())
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script", "<img", "<a ", "<code>c"))


def test_markup_stays_text_in_latex(marked_up):
    page = (marked_up / "errata.tex").read_text()
    assert r"\input" not in page
    assert "^^" not in page
    if shutil.which("pdflatex"):
        subprocess.run(["pdflatex", "-halt-on-error", "errata.tex"], cwd=marked_up, capture_output=True, check=True)


@pytest.mark.parametrize("formula", [r"\input{x}", "^^5cinput", "x}", "$", "%", r"\begin{filecontents}", r"\csname"])
def test_only_plain_formulas_reach_latex(formula):
    assert not is_plain_formula(formula)
    assert is_plain_formula(r"\frac{\ln K}{\eta} \le \left\{ x \right\}")


def test_a_formula_cannot_link_or_style():
    page = mathml(r"\href{javascript:alert(1)}{x} \style{position:fixed}{y} \text{<b>}")
    assert not any(part in page for part in ("href=", "style=", "<b>"))


def test_a_formula_can_wrap_between_its_terms():
    assert mathml(r"\sqrt{a + b} + c \le d").count("<math") == 3
    assert mathml(str(10**50)).count("<math") == 3


def test_raised_letters_and_accents_are_typeset():
    assert latex_text("xᵀg̃") == r"x\textsuperscript{T}\ensuremath{\tilde{g}}"
