"""A reader's first visit to ``make lab``, in a browser."""

import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PATIENCE = 60_000  # milliseconds


@pytest.fixture
def git(tmp_path):
    """A repository of its own over the checkout, with all that is there now committed."""
    command = ["git", "--git-dir", tmp_path / "git", "--work-tree", ROOT]
    command += ["-c", "user.name=test", "-c", "user.email=test@example.org"]

    def run(*arguments):
        return subprocess.check_output([*command, *arguments], cwd=ROOT, text=True)

    for arguments in [
        ["init", "--quiet"],
        ["add", "--all"],
        ["commit", "--no-gpg-sign", "-m", "Before"],
    ]:
        run(*arguments)
    return run


@pytest.fixture
def folder():
    """Inside the usual folder, but apart from any notebooks that are already there."""
    (ROOT / "lab").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "lab") as name:
        yield Path(name)


@pytest.fixture
def lab(git, folder, tmp_path):
    """The address that Jupyter prints."""
    homes = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ["CONFIG", "DATA", "RUNTIME"]}
    command = ["make", "lab", f"LAB={folder}", "LAB_FLAGS=--no-browser --allow-root --ip 127.0.0.1"]
    log = tmp_path / "log"
    with log.open("w") as output:
        options = dict(cwd=ROOT, env=os.environ | homes, stdout=output, stderr=output)
        server = subprocess.Popen(command, start_new_session=True, **options)
    try:
        while not (address := re.search(r"http://127\.0\.0\.1:\S+token=\w+\n", log.read_text())):
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        yield address[0].strip()
    finally:
        os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def test_a_reader_runs_a_chapter_breaks_a_bound_and_follows_a_link(browser, lab, folder, git):
    tab = browser.new_page()
    tab.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    tab.goto(lab)
    opened(tab, "start").get_by_role("link", name="The covering bound").click()
    notebook = opened(tab, "covering")
    expect(notebook.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute(
        "data-status", "idle"
    )

    # Running the whole chapter, with its outputs cleared first, leaves the solutions hidden.
    checks = notebook.locator(".jp-OutputArea-output:visible", has_text="✓")
    [file] = folder.glob("*-covering.ipynb")
    shown = [cell for cell in cells(file) if "solution" not in cell.metadata.get("tags", [])]
    printed = [output.get("text", "") for cell in shown for output in cell.get("outputs", [])]
    stored = [text for text in printed if "✓" in text]
    expect(checks).to_have_text(stored)
    choose(tab, "Edit", "editmenu:clear-all")
    expect(checks).to_have_count(0)
    choose(tab, "Run", "runmenu:run-all")
    expect(checks).to_have_text(stored)
    solution = notebook.locator("p", has_text="A single large constant has")
    expect(solution).to_be_hidden()
    notebook.get_by_role("button", name="cells hidden").first.click()
    expect(solution).to_be_visible()

    # An early cell still names its own theorem, though later cells have checked others.
    cell = notebook.locator(".jp-CodeCell", has_text="check_le(exact, ")
    cell.scroll_into_view_if_needed()
    editor = cell.locator(".cm-content")
    [source] = [each.source for each in shown if "check_le(exact, " in each.source]
    editor.click()
    editor.press("Control+a")
    tab.keyboard.insert_text(source.replace("check_le(exact, ", "check_le(exact, 0.1 * "))
    editor.press("Control+Enter")
    failure = cell.locator(".jp-OutputArea-output")
    expect(failure).to_contain_text("AssertionError: thm-single-scale: left ≤ right fails")
    assert "Traceback" not in failure.text_content()
    with tab.expect_response(
        lambda response: response.request.method == "PUT" and "covering" in response.url
    ):
        choose(tab, "File", "docmanager:save")

    notebook.locator("a[href*='cell-id=lem-massart']").first.click()
    box = opened(tab, "rademacher").locator("blockquote", has_text="lem-massart")
    expect(box).to_be_in_viewport()
    tab.close()

    subprocess.run(["make", "notebooks", f"LAB={folder}"], cwd=ROOT, check=True)
    assert any("check_le(exact, 0.1 * " in cell.source for cell in cells(file))
    assert not git("status", "--porcelain")


def cells(file):
    return nbformat.read(file, as_version=4).cells


def opened(tab, name):
    return tab.get_by_role("tabpanel", name=f"-{name}.ipynb")


def choose(tab, menu, command):
    tab.get_by_role("menuitem", name=menu, exact=True).click()
    tab.locator(f".lm-Menu [data-command='{command}']").click()
