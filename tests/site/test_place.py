"""A reader keeps their place among the folds."""

from playwright.sync_api import expect

CHAPTER = "book/part1/generalization.html"


def body(solution):
    return solution.locator("> .admonition-title + *")


def test_each_solution_is_folded_until_its_own_bar_is_clicked(tab):
    tab.goto(CHAPTER)
    second, third = (tab.locator(".solution").nth(i) for i in (1, 2))
    expect(body(second)).to_be_hidden()
    second.locator("button.toggle-button").click()
    third.locator("> .admonition-title").click(position={"x": 30, "y": 10})
    expect(body(second)).to_be_visible()
    expect(body(third)).to_be_visible()
    expect(tab.locator(".solution > .admonition-title a")).to_have_count(0)  # it would swallow one


def test_back_and_reload_find_a_solution_as_it_was_left(tab):
    tab.goto(CHAPTER)
    solution = tab.locator(".solution:has(p a.internal[href*='.html'])").last
    solution.locator("button.toggle-button").click()
    link = solution.locator("p a.internal[href*='.html']").first
    link.click()
    tab.wait_for_url(lambda url: CHAPTER not in url)
    for step in [tab.go_back, tab.reload]:
        step()
        tab.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => null)")
        expect(link).to_be_visible()
        expect(link).to_be_in_viewport()
        expect(body(tab.locator(".solution").first)).to_be_hidden()
