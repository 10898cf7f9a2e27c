"""Every page's notebook is plain and whole, and needs only what its first cell says."""

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from packaging.requirements import Requirement

from tools import pages

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
NOTEBOOKS = SITE / "notebooks"
PAGES = pages.find()
CHAPTERS = [page for page in PAGES if pages.code_cells(page)]
CHEAPEST = ROOT / "book" / "part2" / "covering.md"
# Roles, directives, fences, options, targets, links to pages, and labels that stand for references.
# A role never follows a letter, as the argument of a TeX command does.
MYST = re.compile(
    r"(?<![\w}^])\{[\w:-]+\}`|```\{|:::|^[> ]*:\w+:|^\(.+\)=$|\]\([^:\s]+\.(?:md|html)|%s"
    r"|(?<![`=\"\w-])(?<!✓ )(?:ch|def|eq|ex|fig|lem|prop|sec|thm)-[a-z]",
    re.MULTILINE,
)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
every_chapter = pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.stem)


@cache
def html(page):
    file = (SITE / page.relative_to(ROOT)).with_suffix(".html")
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


def offered(page):
    """The notebook in the page's menu."""
    [link] = html(page).select("a[href$='.ipynb']")
    return ((SITE / page.relative_to(ROOT)).parent / link["href"]).resolve()


@cache
def read(file):
    return nbformat.read(file, as_version=nbformat.NO_CONVERT)


def download(page):
    return read(offered(page))


def prose(notebook):
    return "\n".join(sources(notebook, "markdown"))


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def imports(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.fixture(scope="module")
def provided():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = project["dependencies"] + project["optional-dependencies"]["notebooks"]
    names = {Requirement(line).name for line in lines}
    modules = {module for module, owners in packages_distributions().items() if names & set(owners)}
    return {"lcc_lib", *modules, *sys.stdlib_module_names}


@every_page
def test_a_download_is_valid_and_has_all_the_code(page):
    notebook = download(page)
    nbformat.validate(notebook)
    code = [source for source in sources(notebook, "code") if source]
    assert code == [cell.source for cell in pages.code_cells(page)]


@every_page
def test_no_myst_markup_is_left(page):
    assert not [line for line in prose(download(page)).splitlines() if MYST.search(line)]


@every_page
def test_a_notebook_has_the_captions_and_tables_of_its_page(page):
    text = prose(download(page))
    numbers = [each.text.strip() for each in html(page).select("figcaption .caption-number")]
    assert re.findall(r"^\*\*(Fig\. [\w.]*\d)\.\*\*", text, re.MULTILINE) == numbers
    assert len(re.findall(r"^[> ]*\| ---", text, re.MULTILINE)) == len(
        html(page).select("table.table")
    )


@every_chapter
def test_a_download_begins_with_the_book_and_warns_once_of_its_numbers(page):
    notebook = download(page)
    assert notebook.cells[0].source.startswith("***Local Coordinate Coding, Checked***")
    assert prose(notebook).count("does not follow your changes") == 1


@every_chapter
def test_a_download_shows_each_check_of_its_page_once(page):
    outputs = [output for cell in download(page).cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    figures = re.findall(r"^✓ .*[;:] (.+)", printed, re.MULTILINE)
    for figure, paragraph in zip(figures, html(page).select("p.check"), strict=True):
        assert paragraph.text.endswith(figure)


@every_chapter
def test_the_code_of_a_figure_is_collapsed(page):
    for cell in download(page).cells:
        if cell.cell_type == "code" and "plt.show()" in cell.source:
            assert cell.metadata.jupyter.source_hidden


def test_the_bibliography_gives_each_work_once():
    paragraphs = prose(download(ROOT / "book" / "back" / "bibliography.md")).splitlines()
    works = list(filter(None, paragraphs))
    assert len(works) == len(set(works)) > 50


def test_every_link_reaches_a_notebook_and_a_cell():
    links = [
        link
        for file in NOTEBOOKS.iterdir()
        for link in re.findall(r"\]\(([^:\s)]+)\)", prose(read(file)))
    ]
    assert len(links) > 500
    for link in links:
        name, _, cell_id = link.partition("#cell-id=")
        assert cell_id in {"", *(cell.id for cell in read(NOTEBOOKS / name).cells)}, link


def test_the_names_sort_in_reading_order_and_each_notebook_leads_to_the_next():
    start, *files = sorted(NOTEBOOKS.iterdir())
    assert re.findall(r"\]\((\S+)\)", prose(read(start))) == [file.name for file in files]
    for file, following in zip(files, [*files[1:], start], strict=True):
        assert read(file).cells[-1].source.endswith(f"]({following.name})")
    for page in PAGES:
        for link in html(page).select("a.right-next"):
            following = files[files.index(offered(page)) + 1]
            assert following.stem.endswith(Path(link["href"]).stem)


def test_the_archive_has_every_notebook():
    [link] = html(CHEAPEST).select("a[href$='.zip']")
    with zipfile.ZipFile(SITE / "book" / "part2" / link["href"]) as archive:
        packed = {Path(name).name for name in archive.namelist() if name.endswith(".ipynb")}
    assert packed == {file.name for file in NOTEBOOKS.iterdir()}


@every_chapter
def test_a_download_imports_only_what_the_extra_provides(page, provided):
    assert not set(imports("\n".join(sources(download(page), "code")))) - provided


def test_a_download_runs_after_its_own_install_command_in_a_clean_environment(tmp_path):
    notebook, clone = download(CHEAPEST), tmp_path / "clone"
    [command] = re.findall(r"`(pip install .+?)`", notebook.cells[0].source)
    if "git+" in command:  # the published address may not have this commit yet
        command = re.sub('"lcc-lib.*"', '".[notebooks]"', command)
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "_build", "__pycache__"))
    venv.create(tmp_path / "clean")
    programs = tmp_path / "clean" / "bin"
    uv = [ROOT / ".tools/bin/uv", *shlex.split(command), "--python", programs / "python"]
    subprocess.run(uv, cwd=clone, check=True)  # it does what pip would, and sooner
    shutil.rmtree(clone)

    assert (programs / "jupyter-lab").exists()
    command = [programs / "jupyter", "execute", "--inplace", "copy.ipynb"]
    where = nbformat.v4.new_code_cell("import lcc_lib; print(lcc_lib.__file__)")
    copy = nbformat.v4.new_notebook(cells=[*notebook.cells, where], metadata=notebook.metadata)
    nbformat.write(copy, tmp_path / "copy.ipynb")
    variables = os.environ | {"PATH": f"{programs}{os.pathsep}{os.defpath}"}
    subprocess.run(command, cwd=tmp_path, env=variables, check=True)
    pieces = read(tmp_path / "copy.ipynb").cells[-1].outputs  # one line may arrive as two
    assert "".join(piece.text for piece in pieces).startswith(str(tmp_path / "clean"))
