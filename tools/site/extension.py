"""What happens when, in a build."""

import os

from pybtex.plugin import register_plugin
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from lcc_lib._passed import AS_DATA
from tools.site import (
    check_lines,
    index,
    notebooks,
    outline,
    patches,
    repository,
    results,
    search,
    sources,
    theme,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    os.environ.update({AS_DATA: "1", "TQDM_DISABLE": "1"})  # for the kernels
    patches.apply(app)
    register_plugin("pybtex.style.formatting", "author_year", sources.AuthorYear)
    app.set_html_assets_policy("always")  # any page may preview a formula, and needs MathJax
    for name in index.PARTS:
        app.add_directive(name, index.Part)
    app.connect("config-inited", repository.add_buttons)
    app.connect("env-before-read-docs", results.refuse_misprints)
    app.connect("source-read", outline.outline)
    app.connect("doctree-read", check_lines.typeset)
    app.connect("doctree-read", sources.link)
    app.connect("doctree-read", theme.bind_punctuation)
    app.connect("env-get-updated", theme.letter_appendix, priority=600)  # after Sphinx has numbered
    app.connect("doctree-resolved", index.fill)
    app.connect("doctree-resolved", notebooks.cut, priority=900)  # after every change to the page
    app.connect("doctree-resolved", search.collect, priority=950)  # its anchors name no cell
    app.connect("html-page-context", theme.add_plotly)
    app.connect("html-page-context", theme.offer_notebook, priority=600)  # after the menus are made
    app.connect("build-finished", notebooks.write)
    app.connect("build-finished", search.write)
    return {"parallel_read_safe": True}
