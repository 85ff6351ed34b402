"""Proofs as they are shown: true step by step, in the author's symbols, and typeset."""

import random
import re
import shutil
import subprocess
from contextlib import suppress
from fractions import Fraction
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pytest
from msgspec.structs import replace

import verify
from verify.claims.errors import BadInput
from verify.claims.models import Model
from verify.maths.evaluation import Undefined, at_rising_precision
from verify.maths.grammar import parse_term
from verify.maths.models import ModelEvaluator
from verify.maths.operators import OPERATORS
from verify.maths.printing import to_text
from verify.maths.problem import read_sequent
from verify.maths.terms import ONE, Apply, Binder, Relation, Variable
from verify.maths.values import Unknown
from verify.maths.walking import conjuncts, head_of, substitute, variables_of
from verify.report import formulas
from verify.report.entries import Entry
from verify.report.explain.outline import Step
from verify.report.explain.outline_text import as_text
from verify.report.explain.tidying import tidy
from verify.report.markup import mathml
from verify.report.proof_html import as_html
from verify.report.terminal import describe
from verify.runner.store import load

PUBLISHED = Path(__file__).parents[2] / "certificates/published"
SAMPLE = [
    "ghp/final-step/repaired",
    "ghp/lemma-a.1/general/rate",
    "ghp/eq-8/general",
    "be/eq-3/general",
    "be/eq-5/general",
    "be/cone-measure/descent",
    "whole/hedge-round",
]


@cache
def entry(id):
    path = PUBLISHED / f"{id.replace('/', '--')}.json"
    return Entry(load(path), path)


def closed_claims(steps, names, around=()):
    """Each step's claim under all its ranges and assumptions. A new real variable takes a value that they allow."""
    for step in steps:
        frames, claim = (*around, step), step.claim
        for frame in reversed(frames):
            given = [each for condition in frame.given for each in conjuncts(condition)]
            bound = {x.index for outer in frames for x in outer.over}
            outside = variables_of(*(x for outer in frames[: frames.index(frame)] for x in outer.given))
            new = [x for x in variables_of(*given) if x not in {*names, *bound, *outside}]
            claim = Binder("all", "once", (ONE, ONE), claim, tuple(given)) if given else claim
            if new and given[0].left == Variable(new[0]):
                claim = substitute(claim, {new[0]: given[0].right})
            elif new and len(given) > 1:
                between = substitute(parse_term("(3*a + 4*b)/7"), {"a": given[0].left, "b": given[1].right})
                claim = substitute(claim, {new[0]: between})
            for span in reversed(frame.over):
                claim = Binder("all", span.index, span.ends, claim)
        yield step, claim
        yield from closed_claims(step.steps, names, frames)


def models_of(certificate, count):
    """The certificate's own example, and others near it that meet the conditions."""
    sequent, example = read_sequent(certificate.statement), getattr(certificate.evidence, "example", None)
    first, draw = Model(example) if isinstance(example, dict) else example, random.Random(0)
    found = [first] if first else []
    for _ in range(10 * count if found else 0):
        model = draw.choice(found)
        values = {
            name: f"({value})*{draw.choice([2, 3, 10] if is_whole(name, sequent) else ['1/7', '2/3', '9/8', 5])}"
            if draw.random() < 0.4
            else value
            for name, value in model.values.items()
        }
        with suppress(Undefined, Unknown, BadInput):
            if len(found) < count and ModelEvaluator(sequent, replace(model, values=values)).meets_conditions():
                found.append(replace(model, values=values))
    return found


def is_whole(name, sequent):
    return name in sequent.symbols and sequent.symbols[name].kind == "integer"


def truths(certificate, outline, count=4):
    """For each step as shown, read again from its text: whether it holds in each model where that can be decided."""
    statement, models = certificate.statement, models_of(certificate, count)
    named = [f"{to_text(head)} = {to_text(body)}" for head, body in outline.abbreviations]
    names = {*read_sequent(statement).symbols, *(head_of(x)[0] for x, _ in outline.definitions + outline.abbreviations)}
    for step, claim in closed_claims(outline.steps, names):
        text = f"{to_text(claim)} and {statement.claim}"
        answers = []
        with suppress(BadInput):
            sequent = read_sequent(replace(statement, claim=text, given=(*named, *statement.given)))
            for model in models:
                with suppress(Undefined, Unknown, BadInput):
                    own = sequent.goals[: len(sequent.goals) - len(read_sequent(statement).goals)]
                    evaluator = ModelEvaluator(sequent, model)
                    answers.append(at_rising_precision(lambda e=evaluator, x=own: all(map(e.holds, x))))
        yield step, answers


def assert_cites_only_what_comes_before(outline):
    def visit(steps, visible):
        for step in steps:
            visit(step.steps, visible)
            inside = set(step.walk()) - {step}
            assert {part for part in step.reason if isinstance(part, Step)} <= visible | inside, outline.labels[step]
            visible = visible | {step}
        return visible

    assert {x for x in outline.conclusion if isinstance(x, Step)} <= visit(outline.steps, set(outline.hypotheses))
    for lemma in outline.lemmas:
        assert_cites_only_what_comes_before(lemma)


@pytest.mark.parametrize("id", SAMPLE)
def test_every_step_is_true_as_shown_and_none_is_circular(id):
    outline = entry(id).full_proofs[0]
    assert_cites_only_what_comes_before(outline)
    answers = {outline.labels[step]: found for step, found in truths(entry(id).certificate, outline, 3)}
    assert [label for label, found in answers.items() if not all(found)] == []
    assert sum(map(bool, answers.values())) > len(answers) / 2


def test_unfolding_keeps_the_numbers_and_adds_the_proofs_of_lemmas():
    (short,), (full,) = entry("whole/hedge-round").proofs, entry("whole/hedge-round").full_proofs
    assert {*short.labels.values()} <= {*full.labels.values()} and short.has_more(100) and not full.has_more(100)
    assert all(lemma.conclusion for lemma in full.lemmas) and full.lemmas


def test_algebra_unfolds_and_no_goal_is_the_checkers_own():
    (outline,) = entry("whole/gradient-descent").full_proofs
    text = as_text(outline, full=True)
    assert len(outline.goals) == 1 and "Substitute (" in text and "using the ranges" not in text
    assert "by algebra" in as_text(entry("whole/gradient-descent").proofs[0], full=False)


def test_a_sum_does_not_run_up_to_its_own_index():
    assert to_text(tidy(parse_term("sum(a[t]*s for t in 1..t)"))) == "sum(a[s_1]*s for s_1 in 1..t)"


def test_a_false_step_would_be_noticed():
    shown = Entry(entry(SAMPLE[0]).certificate, Path())
    step = shown.proofs[0].steps[0]
    step.claim = Relation(step.claim.right, "<", step.claim.left)
    assert not any(dict(truths(shown.certificate, shown.proofs[0], 1))[step])


def test_the_final_step_is_told_in_the_authors_symbols():
    (outline,) = entry("ghp/final-step/repaired").proofs
    text = as_text(outline, full=False)
    assert text.startswith("To show") and len(outline.steps) <= 8 and max(map(len, text.splitlines())) <= 100
    assert "α^2 ≤ 4·T" in text and "n·L ≤ 2·T" in text and "log(2)" not in text and "evident" not in text
    assert "(2.1)" not in text and "(2.1)" in as_text(outline, full=True)
    assert "`verify show --full` unfolds" in describe(entry("ghp/final-step/repaired"))


def test_vectors_and_random_variables_have_no_coordinates():
    assert "E(E(Y | I)) = E(Y)" in as_text(entry("be/eq-3/general").proofs[0], full=True)
    text = as_text(entry("be/cone-measure/descent").proofs[0], full=True)
    assert "A = (s·x + t·y)/(s + t)" in text and "⟨∇g(A), x - A⟩" in text and "[i]" not in text


def test_a_variable_of_the_proof_never_takes_a_name_of_the_authors(tmp_path):
    result = verify.prove("log(c) + t - log(t)/c > 0", given=["0 < c <= 1", "t = 4/c^2"], out=tmp_path)
    (outline,) = result.proofs
    assert not any("t" in variables_of(*step.given) for step in outline.walk())
    assert all(all(found) for _, found in truths(result.certificate, outline))


def test_only_a_proof_has_latex(tmp_path):
    refuted = verify.prove("x >= 1", out=tmp_path)
    with pytest.raises(BadInput, match="no proof to typeset"):
        verify.show(refuted.path, latex=True)
    proved = verify.prove("exp(x) >= 1 + x + x^2/2", given="x >= 0", out=tmp_path)
    assert r"$\exp(x) \ge 1 + x + \frac{x^{2}}{2}$" in verify.show(proved.path, latex=True)


def compiled(sources, folder):
    """The log of pdflatex."""
    body = "\n\n".join(sources)
    page = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (folder / "proofs.tex").write_text(page, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "proofs.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-1500:]
    return done.stdout


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_the_page(tmp_path):
    assert "Overfull" not in compiled([entry(id).latex(full=full) for id in SAMPLE for full in (False, True)], tmp_path)


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.open, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", OPERATORS)
def test_every_operator_is_typeset(name):
    kinds = OPERATORS[name].takes.replace("n*", "").replace("p*", "").replace("a*", "")
    samples = {"p": parse_term("x_hat < y", "p"), "n": parse_term("alpha_{t+1}"), "a": Variable("z")}
    page = Tags(mathml(formulas.latex(Apply(name, tuple(samples[kind] for kind in kinds)))))
    assert not page.open and page.text and not re.search(r"\\|left|right|frac|rangle|math|alpha", page.text)


def test_a_long_fraction_or_root_can_break():
    wide = " + ".join(f"{k}*x^{k}" for k in range(2, 14))
    assert not re.search(r"\\sqrt|\\frac\{2 x|\\left", formulas.latex(parse_term(f"sqrt({wide})/({wide})")))
    assert formulas.latex(parse_term(f"sqrt(x)/{Fraction(7)}")) == r"\frac{\sqrt{x}}{7}"


def test_a_page_unfolds_as_far_as_it_has_room():
    (outline,) = entry("ghp/final-step/repaired").proofs
    whole, short = (Tags(as_html(outline, room)) for room in (500, 10))
    assert not whole.open and "(2.1)" in whole.text and "--full" not in whole.text
    assert "(2.1)" not in short.text and "verify show --full" in short.text
