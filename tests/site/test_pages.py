"""The built site as a reader meets it. `make site-test` builds it first."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools import pages

ROOT = Path(__file__).parents[2]
PAGES = [page.relative_to(ROOT).with_suffix(".html").as_posix() for page in pages.find()]
CHAPTER = "book/part1/codings.html"
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 800}
A4 = {"width": 673, "height": 986}  # inside the margins; Letter is wider
FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")
PAPER = Path(__file__).with_name("paper.js").read_text(encoding="utf-8")
DARK = Path(__file__).with_name("dark.js").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_a_page_is_sound_at_both_widths_in_the_dark_and_on_paper(tab, page):
    # The phone comes first: a figure drawn wide takes a moment to shrink.
    tab.set_viewport_size(PHONE)
    tab.goto(page)
    faults = [f"phone: {fault}" for fault in tab.evaluate(FAULTS)]
    tab.set_viewport_size(DESKTOP)
    faults += [f"desktop: {fault}" for fault in tab.evaluate(FAULTS)]
    faults += [f"dark: {fault}" for fault in tab.evaluate(DARK)]
    faults += [f"paper: {fault}" for fault in on_paper(tab)]
    assert not faults, "\n".join(faults)


def on_paper(tab):
    tab.set_viewport_size(A4)
    tab.emulate_media(media="print")
    return tab.evaluate(PAPER)


def test_planted_faults_are_found(tab):
    tab.set_viewport_size(PHONE)
    tab.goto("book/results.html")
    tab.evaluate(FAULTS)  # waits for MathJax
    planted = r"""
        <p><span class="math">\(\nosuchmacro\)</span> costs $1</p> <p class="math">x</p>
        <img style="filter: invert(1) !important">
        <div role="figure"><div class="plotly-graph-div" id="empty"></div></div>
        <p style="position: absolute; width: 900px; color: silver !important">wide</p>
        <div class="cell" style="height: 9px"></div>
        <style>.result-diagram * { fill: #222 !important; stroke: #222 !important }</style>
    """
    tab.locator("article").evaluate(
        "(page, html) => page.insertAdjacentHTML('beforeend', html)", planted
    )
    tab.evaluate("MathJax.typesetPromise()")
    faults = tab.evaluate(FAULTS) + tab.evaluate(DARK) + on_paper(tab)
    assert {fault.partition(":")[0] for fault in faults} >= {
        "TeX error",
        "not typeset",
        "raw $",
        "no alt text",
        "not drawn",
        "the page scrolls sideways",
        "not on white",
        "faint text",
        "faint arrow",
        "cut",
        "pale",
        "no still",
        "empty frame",
    }


def test_the_diagram_of_results_can_be_read_on_a_phone(tab):
    tab.set_viewport_size(PHONE)
    tab.goto("book/results.html")
    diagram = tab.locator(".result-diagram")
    size = "svg => svg.getScreenCTM().a * parseFloat(getComputedStyle(svg).fontSize)"
    assert diagram.evaluate(size) >= 11
    assert diagram.evaluate("s => s.getBBox().x + s.getBBox().width <= s.viewBox.baseVal.width")
    diagram.locator("a[href='#entry-lem-massart'] .number").click()
    tab.locator("li:target a").first.click()
    tab.wait_for_url("**/rademacher.html#lem-massart")
    tab.evaluate("MathJax.startup.promise.then(() => null)")  # typesetting holds the page up
    expect(tab.locator("#lem-massart")).to_be_in_viewport()
    tab.locator("#lem-massart").get_by_role("link", name="index").click()
    expect(tab.locator("#entry-lem-massart")).to_be_in_viewport(timeout=30_000)


def test_the_phone_menu_leads_to_a_chapter(tab):
    tab.set_viewport_size(PHONE)
    tab.goto("book/intro.html")
    link = tab.locator(".bd-links a[href='part1/codings.html']")
    expect(link).not_to_be_in_viewport()
    tab.locator(".primary-toggle:visible").click()
    link.click()
    tab.wait_for_url(f"**/{CHAPTER}")


def test_the_phone_contents_close_after_a_choice(tab):
    tab.set_viewport_size(PHONE)
    tab.goto(CHAPTER)
    tab.locator(".secondary-toggle:visible").click()
    link = tab.get_by_role("link", name="Exercises", exact=True).locator("visible=true")
    link.click()
    expect(link).not_to_be_in_viewport()
    expect(tab.locator("#exercises > h2")).to_be_in_viewport()


def test_a_ladder_is_typeset_and_its_cell_has_the_tex_of_the_proof(tab):
    tab.goto("book/part1/linearization.html")
    cell = tab.locator("div.cell:has(table.ladder)")
    expect(cell.locator(".cell_input")).to_contain_text(r"\le \alpha \|x - \bar x\|")
    expect(cell.locator("tbody td:last-child")).to_have_text(["0.02546", "0.145", "0.145", "0.22"])
    expect(cell.locator("tbody td:first-child:has(mjx-container)")).to_have_count(4)
