"""Each chapter's exercises, as a sheet and as a notebook, without their solutions."""

import re
import shutil
from html import escape
from pathlib import Path
from typing import Any

import nbformat

from tools.paper import articles, press
from tools.paper.articles import Article

_SHEET = """<article class="sheet"><p class="part">{book}</p><h1>{chapter}</h1>
<p>The numbers of results, equations and figures are those of the book. For the keyboard, use the
notebook <code>{notebook}</code>, which has the chapter's code.</p>{exercises}</article>"""
_ONE_SHEET = (
    """i => document.querySelectorAll("article").forEach((each, j) => each.hidden = i != j)"""
)
_OPENING = """# {chapter}: exercises

From ***{book}***, whose numbers the results, equations and figures keep. To run this notebook, \
first run {install}, and then open it with `jupyter lab`.

Choose **Run → Run All Cells**, which runs the chapter's code. Then work in the empty cell below \
each exercise. To see or change that code, click *cells hidden*."""
_LINK_TO_A_NOTEBOOK = re.compile(r"\[((?:[^\[\]\\]|\\.)*)\]\([\w-]+\.ipynb[^)]*\)")


def write(site: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    chapters = [page for page in articles.read(site) if page.body.select("div.exercise")]
    notebooks = [_notebook_of(site, chapter) for chapter in chapters]
    for chapter, file in zip(chapters, notebooks, strict=True):
        nbformat.write(_unsolved(file, chapter.heading.text), folder / file.name)
    with press.typeset(site, "Exercises", "".join(map(_sheet, chapters, notebooks))) as tab:
        for i, file in enumerate(notebooks):
            tab.evaluate(_ONE_SHEET, i)
            (folder / f"{file.stem}.pdf").write_bytes(press.pdf(tab))


def _notebook_of(site: Path, chapter: Article) -> Path:
    [file] = site.glob(f"notebooks/??-{Path(chapter.page).name}.ipynb")
    return file


def _sheet(chapter: Article, notebook: Path) -> str:
    for link in chapter.body.select("div.exercise a:not([href^=http])"):
        link.unwrap()
    return _SHEET.format(
        book=escape(articles.title()),
        chapter=escape(chapter.heading.text),
        notebook=notebook.name,
        exercises="".join(map(str, chapter.body.select("div.exercise"))),
    )


def _unsolved(file: Path, chapter: str) -> Any:
    notebook = nbformat.read(file, as_version=4)
    about, *cells = (c for c in notebook.cells if "solution" not in c.metadata.get("tags", []))
    texts = [cell.source for cell in cells]
    start, end = texts.index("## Exercises"), texts.index("## Notes")
    [install] = re.findall(r"first run (.+), and then open", about.source)
    about.source = _OPENING.format(chapter=chapter, book=articles.title(), install=install)
    code = nbformat.v4.new_markdown_cell("## The chapter's code", id="code")
    code.metadata["jp-MarkdownHeadingCollapsed"] = True
    notebook.cells = [about, code, *filter(None, map(_as_code, cells[:start])), *cells[start:end]]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK_TO_A_NOTEBOOK.sub(r"\1", cell.source)
    return notebook


def _as_code(cell: Any) -> Any:
    """The code is kept, and the headings and captions by which to find one's way in it."""
    if cell.cell_type == "code":
        cell.outputs, cell.execution_count = [], None
    elif cell.source.startswith("##") and cell.source != "## What to remember":
        cell.source = f"#{cell.source}"
    elif not cell.source.startswith("**Fig."):
        return None
    return cell
