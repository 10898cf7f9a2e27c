"""Every page as a notebook. The downloads, ``make lab`` and Binder all use these."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import nbformat
from docutils import nodes
from ipykernel.ipkernel import IPythonKernel
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tools.site import repository
from tools.site.cells import Cutter, Piece, identify
from tools.site.markdown import Writer, escape
from tools.site.patches import executed_cells
from tools.site.results import chapter_number, reading_order

FOLDER = "notebooks"  # in the site
START = "00-start.ipynb"

_AT_HAND = {"notation", "results", "errata", "library"}  # linked from the top of every notebook
_LINK = re.compile(r"\]\(([^\s():]+)\.html(?:#([^\s()]*))?\)")
# What JupyterLab would add on opening a notebook, and then save as if the reader had edited it.
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": IPythonKernel.language_info,
}
_NOTICE = """\
To run this notebook outside `make lab` and Binder, first run {install}, and then open it with \
`jupyter lab`. Its links lead to the other notebooks, which must be in the same folder; the site's \
download menu has them all.

A number in a sentence is the one on the site, and does not follow your changes. The output of a \
cell does."""


def file_names(env: BuildEnvironment) -> dict[str, str]:
    """For each page, a name that sorts in reading order. A chapter's begins with its number."""
    names, past_the_front = {}, False
    front, back = iter(ascii_lowercase), iter(ascii_uppercase)
    for page in reading_order(env):
        if number := chapter_number(env, page):
            prefix, past_the_front = number.zfill(2), True
        else:
            prefix = next(back) if past_the_front else f"00{next(front)}"
        names[page] = f"{prefix}-{PurePosixPath(page).name}.ipynb"
    return names


def cut(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Cut a page into cells while the site has it resolved, which is slow to do twice."""
    pieces = Cutter(Writer(app.env, page), executed_cells(app.env, page)).pieces(doctree)
    identify(pieces)
    _cut_pages(app)[page] = pieces


def _cut_pages(app: Sphinx) -> dict[str, list[Piece]]:
    return vars(app).setdefault("cut_pages", {})


def write(app: Sphinx, failure: Exception | None) -> None:
    if failure:
        return
    book, folder = _Book(app), Path(app.outdir, FOLDER)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, cells in book.notebooks():
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=_METADATA)
        nbformat.write(notebook, folder / name)
    shutil.make_archive(str(folder), "zip", app.outdir, FOLDER)


class _Book:
    def __init__(self, app: Sphinx) -> None:
        self.app, self.env = app, app.env
        self.names = file_names(self.env)
        self.pieces = {page: self._pieces(page) for page in self.names}
        self.cell_ids = {
            (page, anchor): piece.cell.id
            for page, pieces in self.pieces.items()
            for piece in pieces
            for anchor in piece.anchors
        }

    def notebooks(self) -> Iterator[tuple[str, list[Any]]]:
        yield START, [_text("start", self._start_page())]
        pages = list(self.names)
        for page, following in zip(pages, [*pages[1:], None], strict=True):
            cells = [self._linked(piece.cell, page) for piece in self.pieces[page]]
            runs = any(cell.cell_type == "code" for cell in cells)
            onward = self._link(following) if following else f"[Back to the start]({START})"
            ending = _text("next", f"## Next\n\n{onward}")
            yield self.names[page], [_text("about", self._header(runs)), *cells, ending]

    def _pieces(self, page: str) -> list[Piece]:
        if page not in _cut_pages(self.app):  # an incremental build passes over an unchanged page
            self.env.get_and_resolve_doctree(page, self.app.builder)
        return _cut_pages(self.app)[page]

    def _linked(self, cell: Any, page: str) -> Any:
        def address(link: re.Match[str]) -> str:
            target, anchor = link.groups()
            if target not in self.names or (anchor and (target, anchor) not in self.cell_ids):
                Writer(self.env, page).warn(f"no notebook has a cell for the link {link[0][1:]}")
                return link[0]
            fragment = f"#cell-id={self.cell_ids[target, anchor]}" if anchor else ""
            return f"]({self.names[target]}{fragment})"

        if cell.cell_type == "markdown":
            cell.source = _LINK.sub(address, cell.source)
        return cell

    def _link(self, page: str) -> str:
        number, title = chapter_number(self.env, page), escape(self.env.titles[page].astext())
        if number:
            title = f"Chapter {number}. {title}"
        elif page == self.env.config.root_doc:
            title = "Introduction"
        return f"[{title}]({self.names[page]})"

    def _header(self, runs: bool) -> str:
        at_hand = [self._link(page) for page in self.names if PurePosixPath(page).name in _AT_HAND]
        title = f"***{self.app.config.html_title}***"
        line = " · ".join([title, f"[Start]({START})", *at_hand])
        return f"{line}\n\n{_NOTICE.format(install=_install())}" if runs else line

    def _start_page(self) -> str:
        template = Path(__file__).with_name("start.txt").read_text(encoding="utf-8")
        contents = "\n".join(f"- {self._link(page)}" for page in self.names)
        return template.format(title=self.app.config.html_title, contents=contents)


def _install() -> str:
    if address := repository.address(os.environ):
        return f'`pip install "lcc-lib[notebooks] @ git+{address}.git" jupyterlab`'
    return """`pip install ".[notebooks]" jupyterlab` in a clone of the book's repository"""


def _text(name: str, source: str) -> Any:
    return nbformat.v4.new_markdown_cell(source, id=f"book-{name}")
