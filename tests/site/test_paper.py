"""What ``make pdf`` and ``make handouts`` have made."""

import io
import re
import zipfile
from functools import cache
from pathlib import Path

import nbformat
import pytest
from pypdf import PdfReader

from tools import pages
from tools.reruns import faults

BUILD = Path(__file__).parents[2] / "_build"
SOLUTION = re.compile(r"```\{solution-start\}.*?\{solution-end\}\n```", re.S)
TEXTS = {page: page.read_text(encoding="utf-8") for page in pages.find()}
TOPS = [page for page in TEXTS if page.parent.name not in {"cases", "library"}]
EXERCISES = {page: n for page, text in TEXTS.items() if (n := text.count(":::{exercise}"))}


@cache
def book():
    return PdfReader(BUILD / "book.pdf")


@cache
def text_of(sheet):
    return plain(book().pages[sheet].extract_text())


def plain(text):
    return " ".join(text.replace("ﬁ", "fi").replace("ﬂ", "fl").split())


@cache
def bookmarks():
    tops = [mark for mark in book().outline if not isinstance(mark, list)]
    return {mark.title: book().get_destination_page_number(mark) for mark in tops}


def sheet_of(anchor):
    return book().get_destination_page_number(book().named_destinations[f"/{anchor}"])


def test_the_contents_and_the_bookmarks_lead_to_every_chapter():
    assert text_of(0).startswith("Local Coordinate Coding, Checked")
    assert list(bookmarks())[-1] == "Solutions" and len(bookmarks()) == len(TOPS) + 1
    contents = " ".join(map(text_of, range(1, bookmarks()["Introduction"])))
    folios = iter(contents.split())  # they were printed last, and so follow in their order
    for title, sheet in bookmarks().items():
        assert str(sheet + 1) in folios, title
        assert title in contents
        assert text_of(sheet).count(title) >= 2, title  # its heading, and the running head
        assert re.search(rf"\b{sheet + 1}\b", text_of(sheet))


def test_every_reference_leads_within_the_book_or_to_the_web():
    links = [each.get_object() for sheet in book().pages for each in sheet.get("/Annots", [])]
    inward = {link["/Dest"] for link in links if "/Dest" in link}
    assert len(inward) > 500 and inward <= book().named_destinations.keys()
    assert all(link["/A"]["/URI"].startswith("http") for link in links if "/Dest" not in link)
    assert "Lemma 2.2 (Linearization" in text_of(
        sheet_of("book.part1.linearization.lem-linearization")
    )


def test_the_solutions_are_at_the_back_and_the_stills_in_place():
    solved = [name[1:] for name in book().named_destinations if name.endswith("-solved")]
    assert len(solved) == sum(EXERCISES.values())
    assert min(map(sheet_of, solved)) == bookmarks()["Solutions"]
    assert book().pages[sheet_of("book.part1.manifold-coding.fig-tiled-sphere")].images


@pytest.mark.parametrize("page", EXERCISES, ids=lambda page: page.stem)
def test_a_handout_has_the_exercises_and_the_chapters_code_but_no_solution(page):
    [file] = BUILD.glob(f"handouts/??-{page.stem}.ipynb")
    notebook = nbformat.read(file, as_version=4)
    nbformat.validate(notebook)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert prose.count("### Exercise ") == code.count("") == EXERCISES[page]
    assert "Solution" not in prose and ".ipynb" not in prose

    # These very cells have run under nbval, and need no name from a solution.
    unsolved = [cell.source for cell in pages.code_cells_in(SOLUTION.sub("", TEXTS[page]))]
    assert list(filter(None, code)) == unsolved
    solutions = [cell.source for cell in pages.code_cells(page) if cell.source not in unsolved]
    assert not faults([*unsolved, *solutions])

    sheet = plain(
        " ".join(each.extract_text() for each in PdfReader(file.with_suffix(".pdf")).pages)
    )
    assert len(re.findall(r"Exercise \S+ \((?:pen|keyboard)", sheet)) == EXERCISES[page]
    assert "Solution" not in sheet


def test_the_menu_of_a_page_leads_to_both(tab):
    tab.goto("book/part1/codings.html")
    tab.get_by_label("Download this page").click()
    with tab.expect_popup() as opening:
        tab.locator("a.btn-book-button").click()
    tab = opening.value
    pdf, packed = (
        tab.request.get(tab.get_by_role("link", name=name).evaluate("link => link.href")).body()
        for name in ["Download the whole book", "Download the handouts"]
    )
    assert pdf == (BUILD / "book.pdf").read_bytes()
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        assert len([name for name in archive.namelist() if "." in name]) == 2 * len(EXERCISES)
