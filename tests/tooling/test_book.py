"""The rules that every page keeps, and evidence that breaking one fails the run."""

import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest
import yaml

import lcc_lib
from tools import pages
from tools.pages import BOOK, ROOT

TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
REFERENCE = pages.find(BOOK / "back" / "library")
OWN_SEED = re.compile(r"default_rng|RandomState|\.seed\(|\b(?:seed|random_state|rng)\s*=\s*\d")


def listed(parts):
    chapters = [chapter for part in parts for chapter in part["chapters"]]
    sections = [section for chapter in chapters for section in chapter.get("sections", [])]
    return [ROOT / f"{entry['file']}.md" for entry in chapters + sections]


def each(paths):
    return pytest.mark.parametrize("page", paths, ids=lambda page: page.stem)


every_page = each(pages.find())
every_chapter = each(listed(part for part in TOC["parts"] if part.get("numbered")))


@every_page
def test_every_result_has_a_proof(page):
    assert not pages.unproved(page)


@every_chapter
def test_a_chapter_ends_with_what_to_remember_exercises_and_notes(page):
    headings = re.findall(r"^## (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    assert headings[-3:] == ["What to remember", "Exercises", "Notes"]


@every_page
def test_a_long_cell_is_folded_or_gives_its_reason(page):
    for cell in pages.code_cells(page):
        folded = {"hide-cell", "hide-input"} & set(cell.metadata.get("tags", []))
        code = re.sub(r'(?s)r""".*?"""', "", cell.source)  # the TeX of a derivation is not code
        short = len(code.splitlines()) <= 12
        assert short or folded or cell.metadata.get("long"), cell.source


@every_chapter
def test_each_exercise_is_marked_and_solved(page):
    found = pages.directives(page)
    exercises = [d for d in found if d.name in {"exercise", "exercise-start"}]
    solved = [d.argument for d in found if d.name in {"solution", "solution-start"}]
    assert solved == [exercise.label for exercise in exercises]
    for exercise in exercises:
        assert re.fullmatch("(pen|keyboard), (easy|medium|hard)", exercise.argument), exercise.label


@every_page
def test_a_check_says_what_it_compares(page):
    for check in pages.checks_written_in(page.read_text(encoding="utf-8")):
        assert check.has_words or (check.label and check.hardest), check.code


def test_a_page_can_quote_a_function_from_another():
    [quoting] = pages.code_cells_in(cell("from book.part3.two_routes import ball_term"))
    assert "def ball_term(" in quoting.source and "from book" not in quoting.source
    with pytest.raises(ValueError, match="defines no function absent"):
        pages.code_cells_in(cell("from book.part3.two_routes import ball_term, absent"))


@every_page
def test_every_figure_has_a_caption_and_alt_text(page):
    for cell in pages.code_cells(page):
        if "plt.show()" in cell.source:
            options = cell.metadata.get("mystnb", {})
            assert options.get("figure", {}).get("caption"), cell.source
            assert options.get("image", {}).get("alt"), cell.source


@every_page
def test_no_page_seeds_its_own_generator(page):
    for cell in pages.code_cells(page):
        assert not OWN_SEED.search(cell.source), "use seeded_rng(name), which LCC_SEED reaches"


@every_page
def test_no_cell_hides_its_value_by_a_semicolon(page):
    """nbval would show it all the same, and the site may be built from nbval's run."""
    for cell in pages.code_cells(page):
        assert not re.search(r";\s*(#.*)?\Z", cell.source), cell.source


def entries(page):
    directive = r"^\.\. (?:autoclass|autofunction|py:data):: (\w+)"
    return re.findall(directive, page.read_text(encoding="utf-8"), re.MULTILINE)


def test_the_reference_lists_every_public_name_once():
    assert sorted(name for page in REFERENCE for name in entries(page)) == sorted(lcc_lib.__all__)


def test_the_reference_leads_to_each_page_and_each_page_to_its_entries():
    front = (BOOK / "back" / "library.md").read_text(encoding="utf-8")
    for page in REFERENCE:
        assert f"](library/{page.name})" in front
        opening = page.read_text(encoding="utf-8").partition("\n## ")[0]
        for name in entries(page):
            assert f"\n   {name}\n" in opening or f"{{data}}`{name}`" in opening, name


@every_page
def test_the_contents_list_every_page_once(page):
    assert [ROOT / f"{TOC['root']}.md", *listed(TOC["parts"])].count(page) == 1


@every_page
def test_an_outline_has_every_label_and_nothing_to_run(page):
    """``make chapter`` builds the other pages from their outlines."""
    text = page.read_text(encoding="utf-8")
    if "{code-cell}" in text:
        outline = pages.outline(text)
        assert pages.labels_in(outline) == pages.labels_in(text)
        assert "{code-cell}" not in outline and "{eval}" not in outline


def test_no_label_is_used_twice():
    # Sphinx misses a clash between two pages that different processes have read.
    uses = Counter(pages.labels())
    assert pages.box_labels() <= uses.keys()
    assert not [label for label, count in uses.items() if count > 1]


LEMMA = ":::{prf:lemma}\n:label: lem-small\nIt is small.\n:::\n\n"
COROLLARY = LEMMA.replace("prf:lemma", "prf:corollary")
PROOF = ":::{prf:proof}\nCount.\n:::\n\n"
CHECK = "check_le(1, 2, claim='lem-small')"
HARDEST = "check_le(2, 2, claim='lem-small', hardest=True)"
ENTRY = "def lem_small(box):\n    box.says(1, '≤', 2, hardest=True)\n    box.attains()\n"


def cell(code):
    return f"```{{code-cell}}\nfrom lcc_lib import check_le\n{code}\n```\n"


def test_a_faulty_chapter_fails_the_run(tmp_path):
    chapters = {
        "sound": LEMMA + PROOF + cell(CHECK),
        "unproved": LEMMA + cell(CHECK),
        "unchecked": LEMMA + PROOF + cell(f"if False:\n    {CHECK}"),
        "printed": LEMMA + PROOF + cell("print('✓ lem-small: ≤ in 1 case; closest 1 ≤ 2')"),
        "false": LEMMA + PROOF + cell(f"{CHECK}\ncheck_le(3, 2, claim='lem-small')"),
        "mislabelled": cell("check_le(1, 2, claim='lem-absent')"),
        "misquoted": cell("n = 1") + "It is {eval}`m`.",
        "warning": cell("import warnings\nwarnings.warn('loud')"),
        "drifting": cell("seen = []") + cell("seen += [0]\nprint(seen)"),
        "rebound": cell("n = 1") + cell("check_le(n, 1)") + cell("n = 2"),
        "corollary": COROLLARY,
        "easy": LEMMA + PROOF + cell(CHECK),
        "short": LEMMA + PROOF + cell("check_le(1, 2, claim='lem-small', hardest=True)"),
        "hard": LEMMA + PROOF + cell(HARDEST),
        "linked": LEMMA + PROOF,
        "back": cell(HARDEST.replace("lem-small", "lem-linked")),
        "hopeful": LEMMA + PROOF,
        "slack": cell(HARDEST.replace("lem-small", "lem-hopeful").replace("2, 2", "1, 2")),
    }
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    for name in ["easy", "short", "hard", "linked", "hopeful"]:
        entry = ENTRY.replace("lem_small", f"lem_{name}")
        (tmp_path / f"tools/statements/chapters/{name}.py").write_text(entry, encoding="utf-8")
    for folder in ["book", "tests"]:
        (tmp_path / folder).mkdir()
    for file in [ROOT / "pyproject.toml", ROOT / "_toc.yml"]:
        shutil.copy(file, tmp_path)
    shutil.copy(__file__, tmp_path / "tests")
    for name, text in chapters.items():
        labelled = text.replace("lem-small", f"lem-{name}")
        (tmp_path / "book" / f"{name}.md").write_text(labelled, encoding="utf-8")

    proofs = "tests/test_book.py::test_every_result_has_a_proof"
    command = [sys.executable, "-m", "pytest", "-rf", "--color=no", "book", proofs]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert run.returncode == pytest.ExitCode.TESTS_FAILED, run.stdout
    assert set(re.findall(r"^FAILED (.+?)(?: - .*)?$", run.stdout, re.MULTILINE)) == {
        f"{proofs}[unproved]",
        "book/unchecked.md::results are checked",
        "book/printed.md::results are checked",
        "book/false.md::Cell 0",
        "book/mislabelled.md::results are checked",
        f"{proofs}[corollary]",
        "book/corollary.md::results are checked",
        "book/easy.md::results are checked",
        "book/short.md::results are checked",
        "book/slack.md::results are checked",
        "book/misquoted.md::Value 0",
        "book/drifting.md::cells run again",
        "book/rebound.md::cells run again",
    }, run.stdout
    kept = {file.parent.stem for file in tmp_path.glob(".runs/book/*/*.json")}
    assert {"sound", "hard"} <= kept and not kept & {"false", "misquoted", "warning"}
