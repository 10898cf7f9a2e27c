"""Interactive figures come after the text, answer their controls, and let the page scroll."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

SITE = Path(__file__).parents[2] / "_build" / "html"
SPHERE, ZIGZAG = "book/part1/manifold-coding.html", "book/part2/covering.html"
SCROLLED = "before => scrollY > before + 50"

LABELS_FIT = """plot => [...plot.querySelectorAll(".slider-label")].every(
    label => label.getBoundingClientRect().bottom <= plot.getBoundingClientRect().bottom)"""


def pages_with(text):
    built = sorted(SITE.glob("book/**/*.html"))
    found = [page for page in built if text in page.read_text(encoding="utf-8")]
    assert found
    return [page.relative_to(SITE).as_posix() for page in found]


def drawn(tab, page):
    """The page's first interactive figure, in the middle of the screen."""
    tab.goto(page)
    tab.evaluate("MathJax.startup.promise.then(() => null)")
    tab.locator(".main-svg").first.wait_for(state="attached")
    plot = tab.locator(".plotly-graph-div").first
    plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
    return plot


def test_the_text_the_caption_and_the_still_do_not_wait_for_plotly(tab):
    held = []
    tab.route("**/plotly.min.js", lambda route: held.append(route))
    for page in pages_with("plotly-graph-div"):
        with tab.expect_request("**/plotly.min.js"):
            tab.goto(page)
        expect(tab.locator("#notes mjx-container").first).to_be_visible()
        figures = tab.locator("[role=figure]").count()
        expect(tab.locator("figure:has([role=figure]) .caption-number")).to_have_count(figures)
        expect(tab.locator(".main-svg")).to_have_count(0)
        expect(tab.locator(".still")).to_have_count(figures)
        held.pop().continue_()
        expect(tab.locator(".js-plotly-plot")).to_have_count(figures, timeout=30_000)


@pytest.mark.parametrize("page", [SPHERE, ZIGZAG])
def test_the_page_scrolls_under_a_wheel_and_under_a_finger(tab, page):
    plot = drawn(tab, page)
    plot.hover()
    before = tab.evaluate("scrollY")
    tab.mouse.wheel(0, 100)
    tab.wait_for_function(SCROLLED, arg=before, timeout=5000)

    before = tab.evaluate("scrollY")
    swipe(tab, plot)
    tab.wait_for_function(SCROLLED, arg=before, timeout=5000)


def test_a_finger_turns_the_sphere_on_request(tab):
    plot = drawn(tab, SPHERE)
    touch_screen(tab)
    tab.get_by_label("Turn it by touch").check()
    eye = "plot => JSON.stringify(plot._fullLayout.scene._scene.getCamera().eye)"
    before = plot.evaluate(eye)
    swipe(tab, plot)
    tab.wait_for_function(
        f"([plot, before]) => ({eye})(plot) !== before", arg=[plot.element_handle(), before]
    )


def touch_screen(tab):
    screen = tab.context.new_cdp_session(tab)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    return screen


def swipe(tab, plot):
    """Upwards, from the middle of the plot."""
    screen, box = touch_screen(tab), plot.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    moves = [("touchMove", [{"x": x, "y": y - rise}]) for rise in range(30, 151, 30)]
    for kind, points in [("touchStart", [{"x": x, "y": y}]), *moves, ("touchEnd", [])]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_every_slider_redraws_its_figure(tab):
    for page in pages_with('"sliders":'):
        drawn(tab, page)
        plots = tab.locator(".plotly-graph-div:has(.slider-group)")
        expect(plots.first).to_be_visible()
        for plot in plots.all():
            assert plot.evaluate(LABELS_FIT)
            # The traces alone, since the slider's own label changes even if nothing else does.
            traces = plot.locator(".cartesianlayer").element_handle()
            for rail in plot.locator(".slider-rail-touch-rect").all():
                drag(tab, rail, 0.5, 0.01)
                before = traces.inner_html()
                drag(tab, rail, 0.01, 0.99)
                changed = "([traces, before]) => traces.innerHTML !== before"
                tab.wait_for_function(changed, arg=[traces, before], timeout=5000)


def drag(tab, rail, start, end):
    """From one fraction of the rail's length to another."""
    rail.scroll_into_view_if_needed()
    box = rail.bounding_box()
    y = box["y"] + box["height"] / 2
    tab.mouse.move(box["x"] + start * box["width"], y)
    tab.mouse.down()
    tab.mouse.move(box["x"] + end * box["width"], y, steps=3)
    tab.mouse.up()
    tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
