"""Following a call to its entry, a reference to its preview, and a title to its source."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

CHAPTER = "book/part1/generalization.html"


def open_typeset(tab, page):
    tab.goto(page)
    tab.evaluate("MathJax.startup.promise.then(() => null)")


@pytest.mark.parametrize(
    ("page", "call"),
    [(CHAPTER, "check_le"), ("book/part3/tables.html", "ChainedRegressor")],
)
def test_a_call_in_a_cell_leads_to_its_entry(tab, page, call):
    open_typeset(tab, page)
    link = tab.locator(".cell_input a:visible", has_text=call).first
    expect(link).to_have_css("text-decoration-line", "underline")
    link.click()
    tab.wait_for_url("**/library/**")
    expect(tab.locator("dt:target .sig-name")).to_have_text(call)
    tab.locator("dt:target .viewcode-link").click()
    tab.wait_for_url("**/_modules/**")
    assert tab.locator("article pre").evaluate("code => code.scrollWidth <= code.clientWidth")


def test_a_reference_shows_its_target_in_place(tab):
    open_typeset(tab, CHAPTER)
    for kind, gesture in product(["def", "lem", "equation"], ["hover", "focus"]):
        link = tab.locator(f"article p:not(.check) a[href*='#{kind}-']:not(.headerlink)").first
        getattr(link, gesture)()
        preview = tab.get_by_role("tooltip")
        expect(preview.locator("mjx-container").first).to_be_visible()
        expect(preview).to_contain_text(link.inner_text())
        expect(preview).to_be_in_viewport(ratio=1)
        tab.keyboard.press("Escape")
        expect(preview).to_be_hidden()
        tab.mouse.move(0, 0)


def test_a_preview_stays_while_it_is_read_and_then_goes(tab):
    open_typeset(tab, CHAPTER)
    tab.locator("article p a[href*='#def-']").first.hover()
    preview = tab.get_by_role("tooltip")
    preview.hover()
    tab.wait_for_timeout(500)  # longer than it takes to close
    expect(preview).to_be_visible()
    tab.mouse.move(0, 0)
    expect(preview).to_be_hidden()


def test_a_preview_that_failed_is_fetched_again(tab):
    open_typeset(tab, CHAPTER)
    link = tab.locator("article p a[href*='.html#def-']").first
    tab.route("**/*.html", lambda route: route.fulfill(body="Log in to this network."), times=1)
    with tab.expect_response("**/*.html"):
        link.hover()
    tab.mouse.move(0, 0)
    link.hover()
    expect(tab.get_by_role("tooltip")).to_contain_text(link.inner_text())


def test_a_first_tap_shows_and_a_second_leads_on(browser, site):
    with browser.new_context(base_url=site, has_touch=True, reduced_motion="reduce") as context:
        open_typeset(tab := context.new_page(), "book/results.html")
        number = tab.locator("[href='#entry-lem-massart'] .number")
        number.tap()
        expect(tab.locator(".result-diagram g:focus-within")).to_contain_text("finite-class")
        assert "#" not in tab.url
        number.tap()
        tab.locator("li:target a").first.tap()
        expect(tab.get_by_role("tooltip")).to_contain_text("finite-class")
        tab.get_by_role("link", name="Go there").tap()
        tab.wait_for_url("**/rademacher.html#lem-massart")


def test_a_page_with_no_formula_of_its_own_can_preview_one(tab):
    open_typeset(tab, "book/results.html")
    tab.locator(".result-index a[href$='#lem-massart']").first.hover()
    expect(tab.locator("#preview mjx-container").first).to_be_visible()


def test_a_title_leads_to_its_source_and_its_erratum(tab):
    open_typeset(tab, "book/part1/manifold-coding.html")
    title = tab.locator(".proof.theorem > .admonition-title", has_text="corrected").first
    source = title.get_by_role("link", name="Yu, Zhang and Gong")
    expect(source).to_have_attribute("href", re.compile("^https://"))
    title.get_by_role("link", name="corrected").click()
    tab.wait_for_url("**/errata.html#*")
    expect(tab.locator("section:target, section:has(> :target)")).to_contain_text("Theorem 1.1")


def test_pointing_at_a_result_lights_what_it_rests_on(tab):
    open_typeset(tab, "book/results.html")
    entry = tab.locator("#entry-thm-generalization")
    rests_on = entry.locator("p", has_text="Rests on:").locator("a").count()
    tab.locator("[href='#entry-thm-generalization'] .number").hover()
    lit = "paths => paths.filter(path => getComputedStyle(path).opacity === '1').length"
    assert tab.locator(".result-diagram path").evaluate_all(lit) == rests_on > 0
