"""The page in a browser, and on paper."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from projects import require

from learnability.report.blocks import Section, folded, heading, paragraph, table
from learnability.report.render import render

pytestmark = pytest.mark.slow

LONG = pd.DataFrame({"verbname": [f"verb{n}" for n in range(150)], "tally": range(150)})
WIDE = pd.DataFrame(
    {"learner": [f"model{n}" for n in range(8)]}
    | {f"experiment{n}": 1000 * n + 0.25 for n in range(1, 31)}
    | {"remark": "A remark that is long enough to need several lines of a narrow column. " * 2}
    | {"final": "lastcell"}
)


@pytest.fixture(scope="module")
def page():
    require("chromium", "pdftotext")
    blocks = folded([heading("Detail"), table(LONG, "Long"), table(WIDE, "Wide")])
    html = render([Section("Study", [paragraph("Groups: אב, גד: 1, 2"), *blocks])], [], "today")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(offline=True)
        page.set_content(html)
        page.click("#unfold")
        yield page
        browser.close()


def test_a_wide_table_keeps_its_first_column_in_view(page):
    box = page.locator("figure.overflows .scroll")
    cell = box.locator("td").first
    before = cell.bounding_box()["x"]
    assert box.evaluate("box => (box.scrollLeft = 900, box.scrollLeft)") == 900
    assert cell.bounding_box()["x"] == pytest.approx(before, abs=1)


def test_hebrew_names_stay_in_the_order_of_their_list(page):
    first, second = (name.bounding_box()["x"] for name in page.locator("bdi").all())
    assert first < second


def test_paper_has_every_row_and_column_at_full_size_under_its_headers(page, tmp_path):
    page.fill("#search", "verb7")
    page.pdf(path=tmp_path / "page.pdf", format="A4", prefer_css_page_size=True)
    boxes = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "page.pdf", "-"], text=True)
    word = r'yMin="([\d.]+)" xMax="([\d.]+)" yMax="([\d.]+)">([^<]+)<'
    pages = [re.findall(word, each) for each in boxes.split("<page")[1:]]
    texts = [[each[-1] for each in words] for words in pages]
    with_rows = [text for text in texts if set(text) & set(LONG["verbname"])]
    assert len(with_rows) > 1 and all("verbname" in text for text in with_rows)
    printed = [word for text in texts for word in text]
    assert {*LONG["verbname"], *WIDE.columns, "30,000.2"} <= set(printed)
    assert printed.count("lastcell") == 8 < printed.count("model0") * 8
    for top, right, bottom, _ in (each for words in pages for each in words):
        assert float(bottom) - float(top) >= 7.5 and float(right) <= 595 - 50

    assert page.locator("tbody tr:visible").count() == 11  # the search is back on the screen
    page.fill("#search", "")
