"""What happens when, in a build."""

import os
from pathlib import Path

from pybtex.plugin import register_plugin
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from tools import pages
from tools.runs import KERNEL_VARIABLES
from tools.site import (
    check_lines,
    displays,
    index,
    live,
    notebooks,
    patches,
    repository,
    results,
    search,
    sources,
    stills,
    theme,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    os.environ.update(KERNEL_VARIABLES)
    patches.apply(app)
    register_plugin("pybtex.style.formatting", "author_year", sources.AuthorYear)
    app.set_html_assets_policy("always")  # any page may preview a formula, and needs MathJax
    for name in index.PARTS:
        app.add_directive(name, index.Part)
    app.connect("config-inited", repository.add_buttons)
    app.connect("env-before-read-docs", results.refuse_misprints)
    app.connect("source-read", _run_only_the_chosen)
    app.connect("doctree-read", check_lines.typeset)
    app.connect("doctree-read", live.mark)
    app.connect("doctree-read", sources.link)
    app.connect("doctree-read", stills.add)
    app.connect("doctree-read", theme.bind_punctuation)
    app.connect("doctree-read", theme.drop_reasons)
    app.connect("doctree-read", theme.keep_off_paper)
    app.connect("env-get-updated", theme.letter_appendix, priority=600)  # after Sphinx has numbered
    app.connect("doctree-resolved", index.fill)
    app.connect("doctree-resolved", notebooks.cut, priority=900)  # after every change to the page
    app.connect("doctree-resolved", search.collect, priority=950)  # its anchors name no cell
    app.connect("doctree-resolved", index.link_boxes, priority=960)  # on the site alone
    app.connect("html-page-context", displays.offer_forms)
    app.connect("html-page-context", live.add_script)
    app.connect("html-page-context", theme.add_plotly)
    app.connect("html-page-context", theme.offer_notebook, priority=600)  # after the menus are made
    app.connect("build-finished", live.ship_python)
    app.connect("build-finished", notebooks.write)
    app.connect("build-finished", search.write)
    return {"parallel_read_safe": True}


def _run_only_the_chosen(app: Sphinx, page: str, source: list[str]) -> None:
    """Its proofs here, and then its cells. ``make chapter`` reads the others for their links."""
    chosen = os.environ.get("LCC_CHAPTER")
    path = Path(app.env.doc2path(page))
    if not chosen or path.samefile(chosen):
        results.report_false_lines(path)
    elif "{code-cell}" in source[0]:
        source[0] = pages.outline(source[0])
