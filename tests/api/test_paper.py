"""`verify paper`, from a source to statuses, certificates and the report."""

import json
import re
import tarfile
from pathlib import Path

import pytest
from msgspec import structs

import verify
from verify.api import links
from verify.claims.inequalities import Computation, InequalityStatement
from verify.manuscript.outcomes import Backing, Outcome

SOURCE = r"""\documentclass{article}\title{<script>alert(1)</script>}
\begin{document}
\begin{lemma}\label{square} Let $x > 0$. Then \[ (x+1)^2 > 1. \] \end{lemma}
\begin{proof} We have
\[ (x+1)^2 = x^2 + 2x + 1 > 1. \]
\end{proof}
\begin{lemma}\label{slip} All is well. \end{lemma}
\begin{proof} Expanding,
\[ (a+b)^2 = a^2 + 3ab + b^2. \]
Also \[ \frac{c}{1+c} \le c. \]
And \[ y = \frac{1}{2 \]
\end{proof}
\end{document}
"""
STATUSES = ["statement", "follows", "follows", "suspect", "conditional", "unread"]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def main(tmp_path, monkeypatch, cache):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    monkeypatch.chdir(tmp_path)
    Path("paper").mkdir()
    Path("paper/main.tex").write_text(SOURCE)
    return Path("paper/main.tex")


@pytest.fixture
def searched(monkeypatch):
    """The places of the links that are sent to workers."""
    places, in_workers = [], links.in_workers

    def spy(work, jobs, *rest):
        places.extend(job.id for job in jobs)
        return in_workers(work, jobs, *rest)

    monkeypatch.setattr(links, "in_workers", spy)
    return places


def statuses(path, **options):
    return [step.status for step in verify.paper(path, jobs=1, **options)]


def test_json_and_certificates(main, cli):
    done = cli("paper", main, "--json", "--out", "out", "--jobs", 1)
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, [each["status"] for each in found]) == (1, STATUSES)
    _, _, follows, suspect, conditional, unread = found
    assert (follows["file"], follows["line"], follows["column"]) == ("main.tex", 5, 27)
    assert [(each["text"], each["line"]) for each in follows["premises"]] == [("x > 0", 3)]
    assert suspect["witness"] and suspect["edit"] and conditional["conditions"] and "brace" in unread["reason"]
    assert [each.certificate.verdict for each in verify.check(*suspect["certificates"])] == ["refuted", "proved"]
    assert verify.check("out")
    assert list(Path("paper").iterdir()) == [main]


def test_terminal_and_report(main):
    checked = verify.paper(main, jobs=1)
    assert re.findall(r"(?m)^(\S+): (\w+):", str(checked)) == [
        ("paper/main.tex:10:23", "conditional"),
        ("paper/main.tex:9:12", "suspect"),
    ]
    page = checked.report.read_text()
    assert "<script" not in page and "&lt;script" in page
    assert "Proof of Lemma 2 (main.tex, line 9): the step $(a+b)^2 = a^2 + 3ab + b^2$ seems not to hold" in page
    assert set(re.findall(r'href="#([^"]+)"', page)) == set(re.findall(r' id="([^"]+)"', page)) - {
        f"link-{checked.steps[-1].link.id}"
    }


def test_a_second_run_redoes_only_what_changed(main, searched):
    statuses(main, out="out")
    before = set(Path("out").iterdir())
    searched.clear()
    main.write_text(SOURCE.replace(r"\begin{document}", "\\begin{document}\nNew words.\n"))
    assert (statuses(main, out="out"), searched, set(Path("out").iterdir())) == (STATUSES, [], before)
    main.write_text(SOURCE.replace("3ab", "2ab"))
    checked = verify.paper(main, jobs=1, out="out")
    assert (checked.exit_status, searched) == (0, ["main.tex:9:12"])
    assert {each.certificate.verdict for each in verify.check("out")} == {"proved"}


def test_only(main):
    assert statuses(main, only="square") == statuses(main, only="lemma 1") == STATUSES[:3]
    with pytest.raises(verify.BadInput, match="no label 'squar'; it has square"):
        verify.paper(main, only="squar")


def test_the_starter_once_confirmed_settles_links(main):
    starter = verify.paper(main, jobs=1, out="paper").starter
    assert starter == Path("paper/main.verify.toml")
    confirmed = re.sub(r"(?m)^# (?=\[\[|\w+ = )", "", starter.read_text())
    starter.write_text(confirmed)
    main.write_text("% A new line.\n" + SOURCE)
    checked = verify.paper(main, jobs=1, out="paper")
    assert [(step.status, step.dismissed) for step in checked.steps[3:5]] == [("open", "why"), ("follows", "")]
    assert (checked.exit_status, starter.read_text()) == (0, confirmed)


def test_answers_are_beside_an_archive_and_never_in_it(main):
    answers = f"[[dismiss]]\nlink = '{verify.paper(main, jobs=1).suspects[0].link.id}'\nreason = 'r'"
    Path("paper/main.verify.toml").write_text(answers)
    with tarfile.open("2401.1.tar.gz", "w:gz") as tar:
        tar.add("paper")
    assert statuses("2401.1.tar.gz") == STATUSES
    Path("2401.1.verify.toml").write_text(answers)
    assert "suspect" not in statuses("2401.1.tar.gz")


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("[[hypotheses]]\nholds = 'c > 0'", "unknown field `hypotheses`"),
        ("[[symbol]]\nname = 'f'\nkind = 'curve'", "curve"),
        ("[[dismiss]]\nlink = 'x'\nreason = ''", "needs a link and a reason"),
        ('[[hypothesis]]\nholds = "\\beta > 0"', "single quotes"),
        ("[[hypothesis]]\nholds = 'c >'\nwithin = 'slip'", "c >"),
    ],
)
def test_bad_answers(main, answers, message):
    Path("paper/main.verify.toml").write_text(answers)
    with pytest.raises(verify.BadInput, match=rf"(?s)main\.verify\.toml.*{message}"):
        verify.paper(main)


def test_an_answer_that_was_pasted_from_a_page(main):
    Path("paper/main.verify.toml").write_text("[[hypothesis]]\nholds = 'c\xa0>\xa00'", encoding="utf-8")
    assert statuses(main)[4] == "follows"


def test_an_answer_that_names_nothing_is_noticed(main):
    Path("paper/main.verify.toml").write_text("[[dismiss]]\nlink = 'gone'\nreason = 'r'")
    assert "'gone' has changed" in verify.paper(main, jobs=1).notices[-1].message


def test_a_status_needs_the_checkers_consent():
    true, false = (Backing("link", "proved", InequalityStatement(x), Computation()) for x in ("1 <= 2", "2 <= 1"))
    outcomes = [Outcome("follows", backing=backing) for backing in ((true,), (false,), (true, false), ())]
    outcomes.append(structs.replace(outcomes[0], status="suspect"))
    decided = [links._certified(outcome, verify.Effort()).outcome.status for outcome in outcomes]
    assert decided == ["follows", "open", "open", "open", "open"]


def test_the_example_has_one_slip(main):
    checked = verify.paper(Path(__file__).parents[2] / "examples/paper", jobs=1)
    assert [str(step.place) for step in checked.suspects] == ["main.tex:48:8"]
    assert checked.counts["open"] + checked.counts["unread"] == 0


def test_a_fault_in_posing_costs_one_link(main, monkeypatch):
    def pose(document, waiting, *rest):
        for each in real(document, waiting, *rest):
            yield each if each.link.sign != ">" else 1 / 0

    real = links.pose
    monkeypatch.setattr(links, "pose", pose)
    assert statuses(main, only="square", seed=1) == ["unread", "follows", "unread"]
