"""The look of a page: its numbers, its punctuation, its scripts and its menu."""

import re
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from tools.site.kinds import is_cell, shows_ladder
from tools.site.notebooks import FOLDER, file_names

_CLINGS = re.compile(r"[,.;:?)]+|-")
_DRAWING = re.compile(r"<script[^>]*>(?=\s*window\.PLOTLYENV)")
_LAB = "lab"  # the folder that .binder/postBuild fills


def letter_appendix(app: Sphinx, env: Any) -> list[str]:
    """Number its boxes, formulas and figures A.1, A.2, and so on."""
    for page, kinds in env.toc_fignumbers.items():
        if page.startswith("book/appendix/"):
            for numbers in kinds.values():
                for i, node in enumerate(sorted(numbers, key=numbers.get), 1):
                    numbers[node] = ("A", i)
    return []


def bind_punctuation(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a comma or full stop on the line of the formula that it follows."""
    for formula in list(doctree.findall(nodes.math)):
        parent = formula.parent
        i = parent.index(formula)
        for text in parent.children[i + 1 : i + 2]:
            if isinstance(text, nodes.Text) and (mark := _CLINGS.match(text)):
                pair = nodes.inline("", "", formula, nodes.Text(mark[0]), classes=["unbroken"])
                parent[i : i + 2] = [pair, nodes.Text(text[mark.end() :])]


def drop_reasons(app: Sphinx, doctree: nodes.document) -> None:
    """A comment in a display is for its ladder. In a page it would swallow the closing marks."""
    for display in doctree.findall(nodes.math_block):
        display[:] = [nodes.Text(re.sub(r"(?<!\\)%.*", "", display.astext()))]


def keep_off_paper(app: Sphinx, doctree: nodes.document) -> None:
    """Paper unfolds every cell, except the imports and the code behind a figure or a ladder."""
    for cell in doctree.findall(is_cell):
        imports = cell.get("prompt_show") == "Show the imports"
        if shows_ladder(cell) or imports or cell.next_node(nodes.figure):
            cell["classes"].append("screen-only")


def add_plotly(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Load plotly.js, which is large, only where a figure needs it, and after the text."""
    if "plotly-graph-div" in context.get("body", ""):
        static = Path(app.outdir, "_static")
        static.mkdir(exist_ok=True)
        shutil.copy(str(files("plotly") / "package_data" / "plotly.min.js"), static)
        # Under this type a figure's own script waits, until figures.js runs it.
        context["body"] = _DRAWING.sub('<script type="text/plotly">', context["body"])
        app.add_js_file("figures.js")


def offer_notebook(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    """Point the page's download menu and its Binder button at its notebook."""
    if not (name := file_names(app.env).get(page)):
        return  # the search page, or a listing of source code

    def button(path: str, text: str, tooltip: str, label: str) -> dict[str, str]:
        url, icon = context["pathto"](path, 1), "fas fa-code"
        return dict(type="link", url=url, text=text, tooltip=tooltip, icon=icon, label=label)

    menus = {group.get("label"): group.get("buttons") for group in context["header_buttons"]}
    # The theme offers the raw notebook whenever it has a Binder button.
    others = [each for each in menus["download-buttons"] if each["text"] != ".ipynb"]
    menus["download-buttons"][:] = [
        button(f"{FOLDER}/{name}", ".ipynb", "Download this notebook", "download-notebook-button"),
        button(f"{FOLDER}.zip", ".zip", "Download every notebook", "download-notebooks-button"),
        *others,
    ]
    if place := app.env.domaindata["std"]["anonlabels"].get("sec-on-paper"):
        path = app.builder.get_target_uri(place[0])
        whole = button(path, "Book", "The whole book as a PDF, and problem sheets", "book-button")
        whole.update(url=f"{whole['url'].rstrip('#')}#{place[1]}", icon="fas fa-book")
        menus["download-buttons"].append(whole)
    for binder in menus.get("launch-buttons", []):
        binder["url"] = f"{binder['url'].partition('?')[0]}?urlpath=lab/tree/{_LAB}/{name}"
