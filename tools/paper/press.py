"""Chromium, with a document typeset in it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

# matplotlib ships these, so every machine sets the same pages.
_FONTS = [
    ("Text", "STIXGeneral", "normal", "normal"),
    ("Text", "STIXGeneralBol", "bold", "normal"),
    ("Text", "STIXGeneralItalic", "normal", "italic"),
    ("Text", "STIXGeneralBolIta", "bold", "italic"),
    ("Code", "DejaVuSansMono", "normal", "normal"),
    ("Signs", "DejaVuSans", "normal", "normal"),
]
_DOCUMENT = """<!DOCTYPE html>
<html lang="en-GB" data-theme="light"><head><meta charset="utf-8"><title>{title}</title>
<link rel="stylesheet" href="{static}/pygments.css">
<link rel="stylesheet" href="{static}/book.css">
<link rel="stylesheet" href="{static}/print.css">
<link rel="stylesheet" href="{own}">
<style>{style}</style>
<script>
  const menuOptions = {{ settings: {{ assistiveMml: false }} }};
  MathJax = {{ options: {{ processHtmlClass: "math", menuOptions }} }};
</script>
<script defer src="{static}/mathjax/tex-chtml.js"></script>
<script src="{static}/displays.js"></script>
</head><body class="bd-article">{body}</body></html>"""
_TYPESET = """async () => {
  await MathJax.startup.promise;
  await document.fonts.ready;
  for (const form of document.querySelectorAll(".form.spare")) form.remove();
  return [...document.querySelectorAll("mjx-merror")].map((error) => error.textContent);
}"""


def find_chromium() -> str | None:
    """The shell is the same engine without the windows, and opens a page in half the time."""
    return shutil.which("chromium-headless-shell") or shutil.which("chromium")


@contextmanager
def typeset(site: Path, title: str, body: str, style: str = "") -> Iterator[Page]:
    chromium = find_chromium()
    if not chromium:
        sys.exit("Printing needs chromium-headless-shell or chromium on the PATH.")
    html = _DOCUMENT.format(
        title=escape(title),
        static=(site / "_static").as_uri(),
        own=Path(__file__).with_name("paper.css").as_uri(),
        style=_font_faces() + style,
        body=body,
    )
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        (file := Path(folder, "paper.html")).write_text(html, encoding="utf-8")
        flags = ["--font-render-hinting=none"]  # or letters are spaced for a screen's pixels
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        if int(browser.version.split(".")[0]) < 131:
            sys.exit(f"Page numbers need Chromium 131 or later, and this is {browser.version}.")
        tab = browser.new_page()
        tab.emulate_media(media="print")
        tab.goto(file.as_uri(), timeout=0)
        if errors := tab.evaluate(_TYPESET):
            sys.exit(f"MathJax cannot read a formula: {errors[0]}")
        yield tab


def pdf(tab: Page) -> bytes:
    return tab.pdf(prefer_css_page_size=True, print_background=True)


def _font_faces() -> str:
    folder = Path(str(files("matplotlib")), "mpl-data", "fonts", "ttf").as_uri()
    return "".join(
        f"@font-face {{ font-family: {family}; src: url('{folder}/{file}.ttf'); "
        f"font-weight: {weight}; font-style: {slant} }}"
        for family, file, weight, slant in _FONTS
    )
