"""Results in a notebook's cell."""

import html
from pathlib import Path

import verify

HOSTILE = "<script>$x$</script>"


def assert_is_text(cell):
    assert "<script>" not in cell and html.escape(HOSTILE) in cell and "mathjax_ignore" in cell


def test_a_proof_is_typeset_and_an_id_stays_text(tmp_path):
    result = verify.prove("exp(x) >= 1 + x + x^2/2", given="x >= 0", id=HOSTILE, out=tmp_path)
    for shown in (result, verify.check(result.path), verify.write_report(tmp_path)):
        cell = shown._repr_html_()
        assert_is_text(cell)
        assert "<mfrac>" in cell and "To show" in cell and "proved" in cell
    assert "\nbody" not in cell and ":root" not in cell


def test_many_results_are_a_table_and_a_rejected_file_has_no_verdict(tmp_path):
    run = verify.run(*(verify.inequality(f"{HOSTILE}{k}", f"x^2 + {k} >= 1") for k in range(4)), out=tmp_path, jobs=1)
    assert_is_text(cell := run._repr_html_())
    assert cell.count("<tr><td>") == 4
    path = run.results[0].path
    path.write_text(path.read_text().replace('"refuted"', '"proved"'))
    cell = verify.check(path)._repr_html_()
    assert "the checker rejects it" in cell and 'class="badge' not in cell


def test_a_boundary_shows_both_ends():
    cell = verify.threshold("n^2 >= 10*n", "n", given="n >= 1", integers="n")._repr_html_()
    assert "<math" in cell and ">10</td>" in cell and ">9</td>" in cell


def test_minimax_play_is_typeset():
    assert r"\text{minimax regret} & 1/2 \\ \text{hardest prior} & 1/2, 1/2" in (
        verify.minimax([[[0, 1]], [[1, 0]]])._repr_latex_()
    )


def test_a_manuscript_is_framed(tmp_path):
    source = tmp_path / "main.tex"
    source.write_text(r"\documentclass{article}\begin{document}\[ (a + b)^2 = a^2 + 2ab + b^2 \]\end{document}")
    checked = verify.paper(source, out=tmp_path / "out", jobs=1)
    assert checked._repr_html_().startswith("<iframe sandbox") and "&lt;math" in checked._repr_html_()
    Path(checked.report).unlink()
    assert checked._repr_html_() is None


def test_a_simulation_shows_its_table_and_its_plot():
    shown = verify.simulate("exp3", arms=2, gains=[[1, 0]], horizon=50, trials=3, jobs=1, report=False)
    assert isinstance(shown, verify.Simulation)
    assert "mean regret" in shown._repr_html_() and "<img" in shown._repr_html_()
