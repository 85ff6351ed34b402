import pytest

from verify.api.oracles import _ask_z3
from verify.checker import judge
from verify.checker.ruling import Oracles
from verify.manuscript.links.deciding import decide
from verify.manuscript.links.posing import pose
from verify.manuscript.outcomes import Answers, Outcome
from verify.manuscript.reading import read_document
from verify.support.effort import Effort

PREAMBLE = r"\documentclass{article}\newtheorem{theorem}{Theorem}\begin{document}"
PROVED = ("follows", "conditional")
ORACLES = Oracles(_ask_z3, lambda *_: None)


@pytest.fixture
def last_link(tmp_path):
    def run(body, answers=Answers(), distrust_first=False):  # noqa: B008
        (main := tmp_path / "main.tex").write_text(f"{PREAMBLE}\n{body}\n\\end{{document}}")
        document = read_document(main)
        (posed,) = pose(document, document.links[-1:], answers, {document.links[0].id} if distrust_first else ())
        outcome = posed.problem if isinstance(posed.problem, Outcome) else decide(posed.problem, Effort(budget=6))
        for backing in outcome.backing:
            assert judge("link", backing.statement, backing.evidence, ORACLES).verdict == backing.verdict
        assert bool(outcome.backing) == (outcome.status in (*PROVED, "suspect"))
        return outcome, [posed.premises[number].text for number in outcome.used]

    return run
