"""What ``make chapter`` and ``make serve`` promise, tried on a copy of the checkout."""

import os
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = "book/part2/covering.md"


@pytest.fixture
def copy(tmp_path):
    ignored = shutil.ignore_patterns(".*", "_build", "lab")
    return Path(shutil.copytree(ROOT, tmp_path / "copy", ignore=ignored))


def make(copy, *arguments, **variables):
    """With this environment's tools, and nothing to install."""
    command = [
        "make",
        "--no-print-directory",
        "READY=",
        "NPM=",
        f"BIN={Path(sys.executable).parent}",
        *arguments,
    ]
    variables = os.environ | {"PYTHONPATH": str(copy), "MAKEFLAGS": ""} | variables
    return subprocess.run(command, cwd=copy, env=variables, capture_output=True, text=True)


def make_chapter(copy, first, second):
    """The second page of a book that has only these two, and so is quick to build."""
    header = (copy / PAGE).read_text(encoding="utf-8").partition("\n\n")[0]
    for page in copy.glob("book/**/*.md"):
        page.unlink()
    contents = "{format: jb-book, root: book/intro, parts: [chapters: [file: book/second]]}"
    (copy / "_toc.yml").write_text(contents)
    (copy / "book/intro.md").write_text(f"{header}\n\n(ch-results)=\n# First\n\n{first}")
    (copy / "book/second.md").write_text(f"{header}\n\n# Second\n\n{second}")
    return make(copy, "chapter", "CHAPTER=book/second.md")


def cell(code):
    return f"```{{code-cell}} ipython3\n{code}\n```\n\n"


def test_one_chapter_is_held_to_the_rules_of_the_whole_build(copy):
    faulty = "See {prf:ref}`thm-absent`, and {eval}`unbound`.\n\n"
    faulty += cell("import warnings\nwarnings.warn('loud')")
    run = make_chapter(copy, "See {ref}`fig-renamed`.", faulty)
    assert "chapter-build] Error" in run.stderr and "It passes" not in run.stdout
    for cause in ["thm-absent", "unbound", "stderr", "fig-renamed"]:
        assert cause in run.stderr


def test_a_sound_chapter_passes_and_no_other_is_run(copy):
    figure = "---\nmystnb: {figure: {name: fig-other, caption: Other.}}\n---\n1 / 0"
    sound = cell("from lcc_lib import derive\n\nderive('1 < 2', {})") + "See {numref}`fig-other`."
    run = make_chapter(copy, cell(figure) + "It is {eval}`1 / 0`.", sound)
    assert run.returncode == 0, run.stdout + run.stderr
    built = (copy / run.stdout.split()[-1]).read_text(encoding="utf-8")
    assert 'class="ladder"' in built and "live.js" not in built  # it was built without npm


def test_the_cells_of_every_page_are_linted_and_no_notebook_is_left(copy):
    with (copy / PAGE).open("a", encoding="utf-8") as page:
        page.write("\n```{code-cell} ipython3\nundefined\n```\n")
    run = make(copy, "lint-pages")
    assert run.returncode != 0
    assert "F821" in run.stdout
    assert "book/part2/covering" in run.stdout
    assert not list(copy.rglob("*.ipynb"))


@pytest.mark.parametrize("page", ["", "book/absent.md", "README.md"])
def test_a_page_must_be_named(copy, page):
    assert "name a page" in make(copy, "chapter", f"CHAPTER={page}").stderr


def test_an_old_python_gets_one_line_and_leaves_nothing_behind(copy, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = 3, 9, 6")
    before = set(copy.iterdir())
    run = make(copy, "book", "READY=.venv/installed", PYTHONPATH=str(tmp_path))
    [line] = (run.stdout + run.stderr).splitlines()
    assert run.returncode != 0 and "Python 3.11 or later is needed" in line
    assert set(copy.iterdir()) == before


def rebuilds(copy, **variables):
    return "building" in make(copy, "site", "BUILD=@echo building", **variables).stdout


@pytest.mark.parametrize(
    "file",
    ["book/_recorded/speed.txt", "book/references.bib", "_config.yml", "_toc.yml", PAGE],
)
def test_the_site_is_rebuilt_when_an_input_changes_or_goes(copy, file):
    assert rebuilds(copy)
    assert not rebuilds(copy)
    (copy / file).write_text("other")
    assert rebuilds(copy)
    (copy / file).unlink()
    assert rebuilds(copy)


def test_the_site_is_rebuilt_after_a_failure_and_for_another_seed(copy):
    assert make(copy, "book", "BUILD=false").returncode != 0
    assert rebuilds(copy)
    assert rebuilds(copy, LCC_SEED="123456")


def test_a_browser_is_told_to_ask_for_each_page_again(site):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(site) as response:
        assert response.headers["Cache-Control"] == "no-cache"
