"""A browser, and the built site served to it on loopback."""

import threading

import pytest
from playwright.sync_api import sync_playwright

from tools import serve
from tools.paper.press import find_chromium

LONGEST = {"test_extension", "test_lab", "test_live", "test_make"}


def pytest_collection_modifyitems(items):
    """The long tests start first, so that no core waits for one at the end."""
    items.sort(key=lambda item: item.path.stem not in LONGEST)


@pytest.fixture(scope="session")
def site(pytestconfig):
    """Under a sub-path, as on GitHub Pages."""
    with serve.server(pytestconfig.rootpath / "_build", port=0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    chromium = find_chromium()
    assert chromium, "the site's tests need chromium on the PATH"
    with sync_playwright() as playwright:
        flags = [
            "--enable-unsafe-swiftshader",  # WebGL, on a machine with no graphics card
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # no other host is reached
        ]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def tab(browser, site):
    """A tab that fails its test on a script error, a missing file or a call to another host."""
    faults = []

    def requested(request):
        if request.url.startswith("http") and not request.url.startswith(site):
            faults.append(f"request to another host: {request.url}")

    def note(message):
        if message.type == "error":  # a missing file is reported this way
            faults.append(f"{message.text} {message.location['url']}")

    with browser.new_context(base_url=site, reduced_motion="reduce") as context:
        context.on("request", requested)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        tab.on("console", note)
        yield tab
    assert not faults
