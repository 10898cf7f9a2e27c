"""Search finds a passage, shows a little of it, and lands on it."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect


def search(tab, query):
    tab.goto(f"search.html?{urlencode({'q': query})}")
    expect(tab.locator("#search-status")).to_contain_text("found")
    return tab.locator("#passages li")


def follow(tab, result):
    """The passage to which a result leads."""
    result.locator("a").click()
    tab.wait_for_url("**/book/**")
    tab.evaluate("MathJax.startup.promise.then(() => null)")
    passage = tab.locator(":target")
    expect(passage).to_be_in_viewport()
    return passage


def test_the_box_on_any_page_leads_to_the_results(tab):
    tab.goto("book/intro.html")
    tab.locator(".search-button__button:visible").first.click()
    tab.keyboard.type("Massart")
    tab.keyboard.press("Enter")
    expect(tab.locator("#passages li").first).to_contain_text("Massart")


@pytest.mark.parametrize("name", ["Theorem 10.1", "Definition 2.1", "Exercise 4.2"])
def test_a_number_finds_its_box_first(tab, name):
    box = follow(tab, search(tab, name).first)
    expect(box.locator("> .admonition-title")).to_contain_text(name)


def test_a_phrase_finds_the_passages_that_have_it(tab):
    results = search(tab, '"leave-one-out"')
    expect(results.first).to_be_visible()
    assert all(re.search("leave.one.out", text, re.I) for text in results.all_inner_texts())
    passage = follow(tab, results.first)
    expect(passage.locator(".highlighted").first).to_have_text(re.compile("leave|one|out", re.I))


def test_excerpts_are_prose_with_the_word_marked(tab):
    results = search(tab, "Rademacher")
    expect(results).to_have_count(10)
    tab.locator("#more-passages").click()
    expect(results).not_to_have_count(10)
    for excerpt in results.locator("p").all():
        expect(excerpt.locator("mark").first).to_contain_text("Rademacher", ignore_case=True)
        expect(excerpt).not_to_contain_text(re.compile(r"\\|\$|ipynb|import "))


@pytest.mark.parametrize(
    ("query", "anchor"),
    [
        ("sparse_codes", "lcc_lib.sparse_codes"),
        ("lcc_lib.fit_ridge", "lcc_lib.fit_ridge"),
        ("symmetrization", "lem-symmetrisation"),
        ("localisation measure", "def-localization"),
        ("Theorem 1.2", "thm-generalization"),  # its number in the source
        ("What is a covering number?", "def-cover"),
        ("covering number", "def-cover"),
    ],
)
def test_a_name_finds_its_owner_first(tab, query, anchor):
    link = search(tab, query).first.locator("a")
    expect(link).to_have_attribute("href", re.compile(f"#{anchor}$"))


def test_a_hit_in_a_solution_is_unfolded_and_marked_there_alone(tab):
    solution = follow(tab, search(tab, "n signed spread").first)
    expect(solution.locator(".highlighted").first).to_be_visible()
    marked = tab.locator(".highlighted").all_inner_texts()
    assert set(marked) == {"signed", "spread"}
    assert solution.locator(".highlighted").count() == len(marked)


def test_the_beginning_of_a_word_finds_it(tab):
    expect(search(tab, "Radem").first).to_contain_text("Rademacher")


def test_a_query_stays_text(tab):
    query = "<img/src=x/onerror=zzqq()>"
    search(tab, query)
    expect(tab.locator(".bd-search-container input")).to_have_value(query)
    expect(tab.locator(".bd-search-container img")).to_have_count(0)


@pytest.mark.parametrize("query", ['"purple hippopotamus"', "xyzzy"])
def test_nothing_found_is_said(tab, query):
    results = search(tab, query)
    expect(tab.locator("#search-status")).to_have_text("No passages found.")
    expect(results).to_have_count(0)
