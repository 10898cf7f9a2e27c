"""Examples that run in the page. This marks them and ships Python; live.js does the rest."""

import json
import os
import shutil
import zipfile
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

import lcc_lib
from tools.site.examples import example
from tools.site.kinds import is_cell, shows_ladder
from tools.site.patches import executed_cells

_PYODIDE = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"


def _runtime() -> str:
    """The folder into which make has fetched Pyodide and the wheels, if it has."""
    return os.environ.get("LCC_RUNTIME", "")


def mark(app: Sphinx, doctree: nodes.document) -> None:
    if not _runtime():
        return
    executed, before = executed_cells(app.env, app.env.docname), []
    for node in doctree.findall(is_cell):
        before.append(executed[node["cell_index"]].source)
        if shows_ladder(node) and (found := example(before, _follows_plain_cell(node))):
            data = f'data-cells="{found.cells}" data-set-up="{escape(found.set_up)}"'
            node += nodes.raw("", f'<div class="live" {data} hidden></div>', format="html")


def _follows_plain_cell(node: nodes.container) -> bool:
    """One that is in sight, and shows nothing."""
    last = node.previous_sibling()
    return is_cell(last) and [part.get("nb_element") for part in last] == ["cell_code_source"]


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if '<div class="live"' in context.get("body", ""):
        app.add_js_file("python.js")
        app.add_js_file("live.js")


def ship_python(app: Sphinx, failure: Exception | None) -> None:
    if failure:
        return
    if not _runtime():
        logging.getLogger(__name__).info("The pages have no Run button, since that takes npm.")
        return
    fetched, folder = Path(_runtime()), Path(app.outdir, "_static", "runtime")
    folder.mkdir(exist_ok=True)
    pyodide = [fetched / "node_modules" / "pyodide" / name for name in _PYODIDE.split()]
    files = [Path(shutil.copy(file, folder)) for file in [*pyodide, *fetched.glob("*.whl")]]
    files.append(_pack_derive(folder / "derive.zip"))
    sizes = {file.name: file.stat().st_size for file in files}
    (folder / "sizes.json").write_text(json.dumps(sizes), encoding="utf-8")


def _pack_derive(file: Path) -> Path:
    library = Path(lcc_lib.__file__).parent
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for module in [library / "__init__.py", *library.glob("derivations/*.py")]:
            archive.write(module, module.relative_to(library.parent))
        archive.write(Path(__file__).with_name("runtime") / "runner.py", "runner.py")
    return file
