"""The published audit's pages, as a referee's browser and LaTeX show them."""

import shutil
import subprocess
from pathlib import Path

import pytest

import verify

PUBLISHED = Path(__file__).parents[2] / "certificates/published"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for path in PUBLISHED.glob("*.json"):
        shutil.copy(path, folder)
    return verify.write_report(folder).path.parent


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_report_on_a_desk_on_a_phone_and_in_print(folder):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url[:5]))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto((folder / "report.html").as_uri())
        assert set(requests) <= {"file:", "data:"}
        assert requests.count("file:") == 1
        assert not complaints
        assert page.locator("article").count() == len(list(PUBLISHED.glob("*.json")))
        assert page.locator(".scroll > code").count() == 0, "a formula was not typeset"
        assert page.evaluate("[...document.querySelectorAll('mi')].every(name => !name.textContent.includes('\\\\'))")
        assert page.evaluate("document.images.length > 20 && [...document.images].every(image => image.naturalWidth)")
        assert page.evaluate(
            "[...document.querySelectorAll('a')].every(a => document.querySelector(a.getAttribute('href')))"
        )

        page.set_viewport_size({"width": 1280, "height": 800})
        for paper in page.locator(".paper").all()[:2]:
            box = paper.bounding_box()
            assert box["y"] + box["height"] <= 800, "the verdicts are not on the first screen"
        for media, width in (("screen", 360), ("print", 720)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, media


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_errata_typeset(folder):
    assert "U+" not in (folder / "errata.tex").read_text()
    subprocess.run(["pdflatex", "-halt-on-error", "errata.tex"], cwd=folder, capture_output=True, check=True)
    assert (folder / "errata.pdf").exists()
