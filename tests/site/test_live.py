"""The examples run in the page, on the library's own derive."""

from pathlib import Path

from playwright.sync_api import expect

from tools import pages

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
WITH_LADDERS = [
    page.relative_to(ROOT).with_suffix(".html").as_posix()
    for page in pages.find()
    if any("derive(" in cell.source for cell in pages.code_cells(page))
]
IN_NOTEBOOKS_ALONE = {"book/back/derive.html": 2}  # these ladders draw from seeded_rng
PATIENCE = {"timeout": 90_000}
# Python takes seconds to start, so the pages open in frames, and share their parent's worker.
ONE_WORKER = """if (window !== top) Worker = function (script, options) {
    if (top.worker) setTimeout(() => top.worker.onmessage({ data: { ready: true } }));
    return top.worker ??= new top.Worker(script, options);
}"""
# Left as TeX, the lines of two ladders can be compared exactly.
NO_MATHJAX = """MathJax = {
    startup: { promise: Promise.resolve() }, typesetClear() {}, typesetPromise() {},
}"""
RUN_ALL = Path(__file__).with_name("run-all.js").read_text(encoding="utf-8")


class Example:
    def __init__(self, tab, index=0):
        self.cell = tab.locator("div.cell:has(.live)").nth(index)
        self.editor = self.cell.locator(".cell_input textarea")
        self.status = self.cell.get_by_role("status")
        self.values = self.cell.locator("tbody td:last-child")
        self.problem = self.cell.get_by_role("alert")

    def button(self, name):
        return self.cell.get_by_role("button", name=name, exact=True)

    def run(self, code=None, ending="Done."):
        if code is not None:
            self.editor.fill(code)
        self.button("Run").click()
        expect(self.status).to_have_text(ending, **PATIENCE)


def opened(tab, page="book/intro.html"):
    tab.goto(page)
    tab.evaluate("MathJax.startup.promise.then(() => null)")
    return Example(tab)


def test_every_example_gives_the_ladder_that_the_page_printed(tab):
    tab.add_init_script(ONE_WORKER)
    tab.route("**/tex-chtml.js", lambda route: route.fulfill(body=NO_MATHJAX))
    tab.route("**/displays.js*", lambda route: route.fulfill(body=""))
    tab.goto("genindex.html")
    for page in WITH_LADDERS:
        tab.set_content(f'<iframe src="{page}"></iframe>')
        [frame] = tab.main_frame.child_frames
        ladders = frame.evaluate(RUN_ALL)
        count = frame.locator("table.ladder").count() - IN_NOTEBOOKS_ALONE.get(page, 0)
        assert len(ladders) == count > 0, page
        for printed, computed, status in ladders:
            assert (computed, status) == (printed, "Done.") and printed, page


def test_editing_failing_stopping_and_resetting(tab):
    fetched = []
    tab.context.on("request", lambda request: fetched.append(request.url))
    example = opened(tab)
    original = example.editor.input_value()
    example.editor.fill(original.replace('"a": 3', '"a": 7'))
    expect(example.status).to_contain_text("Edited")
    assert not [url for url in fetched if "runtime" in url or "worker" in url]

    example.run()
    expect(example.values).to_have_text(["6", "8", "10"])
    assert [url for url in fetched if "runtime" in url]

    example.run(original.replace("2(", "("))
    expect(example.problem).to_contain_text("line 3 is false: 4 ≤ 3.16228")
    expect(example.cell.locator("tr.false mjx-container").first).to_be_visible()
    example.run("a = 1\nb = a / 0")
    expect(example.problem).to_contain_text("ZeroDivisionError, at line 2 of the cell")

    # A reader's text stays text.
    text = "<img src=x><b>bold</b>"
    example.run(f"print({text!r})\nraise ValueError({text!r})")
    expect(example.cell.locator(".cell_output pre")).to_contain_text([text, text])
    example.run(rf'derive(r"1 < 2 % {text} $\href{{javascript:alert(1)}}{{x}}$", {{}})')
    expect(example.cell.locator("tbody")).to_contain_text(text)
    expect(example.cell.locator("img, b, [href^=javascript]")).to_have_count(0)

    example.run("while True: pass", ending="Running…")
    example.button("Stop").dblclick()
    expect(example.editor).to_have_value("while True: pass")
    expect(example.status).to_have_text("Stopped.")
    example.run("print(6 * 7)")
    expect(example.cell.locator(".cell_output")).to_have_text("42")

    example.run("while True: pass", ending="Running…")
    example.button("Reset").click()
    expect(example.button("Stop")).to_be_hidden()
    expect(example.values).to_have_text(["2", "4", "4.472"])
    expect(example.editor).to_have_value(original)


def test_an_edit_outlives_a_reload_until_it_is_reset(tab):
    example = opened(tab)
    original = example.editor.input_value()
    example.editor.fill("mine")
    tab.reload()
    expect(example.editor).to_have_value("mine")
    expect(example.status).to_contain_text("Edited")
    example.button("Reset").click()
    tab.reload()
    expect(example.editor).to_have_value(original)


def test_two_cells_by_keyboard_on_a_dark_phone_whose_first_download_fails(tab):
    tab.set_viewport_size({"width": 360, "height": 800})
    tab.emulate_media(color_scheme="dark")
    held = []
    tab.context.route("**/pyodide.asm.wasm", lambda route: held.append(route), times=1)
    example = opened(tab, "book/part1/stability.html")
    example.button("Run").click()
    expect(example.status).to_contain_text("Fetching Python")
    tab.wait_for_function("0 < document.querySelector('.live progress').value")
    assert example.cell.get_by_role("progressbar").evaluate("bar => bar.value") < 1
    example.editor.fill(example.editor.input_value() + "\n")
    example.button("Run").dblclick()  # impatience does not begin the download again
    expect(example.status).to_contain_text("Fetching Python")
    held.pop().fulfill(body="the start of a file")
    expect(example.status).to_contain_text("Press Run to try again")

    first = tab.get_by_label("Code of the first cell")
    first.fill(first.input_value().replace("[1, 1, 1]", "[-0.5, -0.5, 1]"))
    first.press("Shift+Enter")
    expect(example.problem).to_contain_text("line 3 is false", **PATIENCE)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert first.evaluate("area => area.scrollHeight <= area.clientHeight + 1")

    example.editor.focus()
    while not example.button("Reset").evaluate("button => button === document.activeElement"):
        tab.keyboard.press("Tab")
        assert example.cell.evaluate("cell => cell.contains(document.activeElement)")
    tab.keyboard.press("Enter")
    expect(example.problem).to_have_count(0)
    assert "[1, 1, 1]" in first.input_value()


def test_the_runtime_is_under_25_megabytes():
    assert 0 < sum(file.stat().st_size for file in (SITE / "_static/runtime").iterdir()) < 25e6
