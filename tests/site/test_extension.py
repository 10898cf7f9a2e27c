"""The extension on a miniature book, whose index and download are known in full."""

import os
import re
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from sphinx.errors import ConfigError

from tools.site import repository

ROOT = Path(__file__).parents[2]
GITHUB = {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_REPOSITORY": "owner/name"}
PROSE = r"""# 1. Chapter

> **Definition 1.1** (Two; [Yu, Zhang and Gong](PAPER), equation (1),
[corrected](02-sequel.ipynb#cell-id=erratum)) `def-two`
>
> *Two* is $1 + 1$.

> **Lemma 1.2** (Small; [Yu, Zhang and Gong](PAPER), Lemma 2.1) `lem-small`
>
> $$1 \le 2 \tag{1.1}$$

*Proof.* By [Definition 1.1](01-chapter.ipynb#cell-id=def-two), we have
[(1.1)](01-chapter.ipynb#cell-id=lem-small). ∎

CODE

It is 0.67. See [Chapter 2](02-sequel.ipynb#cell-id=sequel),
[Corollary 2.1](02-sequel.ipynb#cell-id=thm-large),
[Exercise 1.1](01-chapter.ipynb#cell-id=ex-count),
[Fig. 1.1](01-chapter.ipynb#cell-id=fig-dot) and
Rigollet \[[2015](03-bibliography.ipynb#cell-id=id4)\].

| a | b |
| --- | --- |
| $x$ | 2 \* 3 |

## Exercise 1.1

1. Count.

2. Draw.

CODE

### Solution

Like this.

CODE

**Fig. 1.1.** A dot at $x$.

## Works cited

- Philippe Rigollet. 18.657 Mathematics of Machine Learning, Lecture 7."""


def attempt(folder, variables, *edits, more_pages=0):
    shutil.copytree(ROOT / "tools", folder / "tools")
    shutil.copytree(Path(__file__).with_name("miniature"), folder, dirs_exist_ok=True)
    for name in ["_static", "_templates"]:
        shutil.copytree(ROOT / "book" / name, folder / "book" / name)
    shutil.copy(ROOT / "book/references.bib", folder / "book")
    for name in ["_config.yml", "book/results.md", "book/back/bibliography.md"]:
        shutil.copy(ROOT / name, folder)
    index = folder / "results.md"
    text = re.sub(r"back/\w+\.md", "chapter.md", index.read_text(encoding="utf-8"))
    index.write_text(text, encoding="utf-8")
    for page, edit in product([folder / "chapter.md", folder / "sequel.md"], edits):
        page.write_text(page.read_text(encoding="utf-8").replace(*edit), encoding="utf-8")
    for i in range(more_pages):
        (folder / f"page{i}.md").write_text(f"# Page {i}\n", encoding="utf-8")
        with open(folder / "_toc.yml", "a", encoding="utf-8") as contents:
            contents.write(f"  - file: page{i}\n")
    return jupyter_book(folder, variables)


def jupyter_book(folder, variables):
    kept = {
        k: v for k, v in os.environ.items() if k not in {"LCC_REPOSITORY", "LCC_RUNTIME", *GITHUB}
    }
    kept["PYTHONPATH"] = str(folder)  # its own tools, ahead of the installed checkout's
    command = [Path(sys.executable).with_name("jupyter-book"), "build", folder]
    command += ["-W", "-n", "--keep-going"]
    return subprocess.run(command, env=kept | variables, capture_output=True, text=True)


def build(folder, variables):
    run = attempt(folder, variables)
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.count("The pages have no Run button") == 1
    return folder / "_build" / "html"


def read(page):
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")


def outward_buttons(page):
    return {a["href"] for a in read(page).select(".article-header-buttons a[href^=http]")}


def texts(page, selector):
    return [" ".join(part.get_text().split()) for part in page.select(selector)]


def test_the_index_is_right_and_no_address_is_invented(tmp_path):
    site = build(tmp_path, {})
    assert not outward_buttons(site / "chapter.html")

    index = read(site / "results.html")
    assert texts(index, ".result-totals li") == [
        "2 results",
        "1 definition",
        "5 checks",
        "1,210 cases",
    ]
    assert texts(index, ".result-note") == ["Not counted: 1 check tied to no box."]
    assert texts(index, ".result-sources li") == [
        "equation (1): our Definition 1.1, corrected.",
        "Lemma 2.1: our Lemma 1.2, as printed.",
        "Lemma 5: our Corollary 2.1, with constants added.",
    ]
    assert texts(index, ".result-index li") == [
        "Definition 1.1 Two From Yu, Zhang and Gong, equation (1), corrected. Used by: Lemma 1.2.",
        "Lemma 1.2 Small From Yu, Zhang and Gong, Lemma 2.1, as printed. "
        "Sharpness: within a factor of 4 (far); attained (near). "
        "Run on 1,206 cases in 4 checks. Rests on: Definition 1.1. Used by: Corollary 2.1.",
        "Corollary 2.1 Large From Massart, Lemma 5, with constants added. "
        "Sharpness: attained to within 1%. Run on 4 cases in 1 check. "
        "Not evaluated: “for ever”. That is too long. "
        "Rests on: Lemma 1.2. And through those, on: Definition 1.1.",
    ]
    arrows = {g.a["href"]: len(g.select("path")) for g in index.select(".result-diagram g")}
    assert arrows == {
        "#entry-def-two": 0,
        "#entry-lem-small": 1,
        "#entry-thm-large": 1,
    }


def test_a_misprinted_box_stops_the_build_with_its_place(tmp_path):
    run = attempt(tmp_path, {}, ("four", "five"))
    assert run.returncode != 0
    assert "sequel.md:7: in thm-large" in run.stderr


def test_each_other_fault_fails_the_build_with_its_message(tmp_path):
    faults = {
        "in display 1 of the proof of thm-large": ("Use {eq}", "\n$$\n1 > 2\n$$\n\nUse {eq}"),
        "names a source that is not in the bibliography": ("Massart", "Nobody"),
        "give it a heading": ("{solution-end}\n```", "{solution-end}\n```\n\nMore."),
    }
    run = attempt(tmp_path, {}, *faults.values())
    assert run.returncode != 0
    for message in faults:
        assert re.search(f"(WARNING|ERROR).*{message}", run.stderr, re.S)


@pytest.mark.parametrize("more_pages", [0, 4])  # Sphinx runs five pages or fewer in one process
def test_a_failed_check_stops_the_build_without_a_long_traceback(tmp_path, more_pages):
    edit = "x = 2 / 3", "from lcc_lib import check_le; check_le(3, 2)"
    run = attempt(tmp_path, {}, edit, more_pages=more_pages)
    assert run.returncode != 0
    assert "chapter.md:28: " in run.stderr
    assert "left = 3, right = 2" in run.stderr
    assert "execute_cell" not in run.stderr


def test_a_page_is_run_again_only_when_its_code_changes(tmp_path):
    def builds():
        shutil.rmtree(tmp_path / "_build")
        assert jupyter_book(tmp_path, {}).returncode == 0
        return len(log.read_text()), read(tmp_path / "_build/html/chapter.html").article.get_text()

    def edit(old, new):
        page.write_text(page.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")

    log, page = tmp_path / "log", tmp_path / "chapter.md"
    counting = "x = 2 / 3", "x = 2 / 3\nprint(end='.', file=open('log', 'a'), flush=True)"
    assert attempt(tmp_path, {}, counting).returncode == 0
    first = read(tmp_path / "_build/html/chapter.html").article.get_text()
    edit("It is", "It was")
    assert builds() == (1, first.replace("It is 0.67", "It was 0.67"))
    edit(".2f", ".3f")
    assert builds() == (2, first.replace("It is 0.67", "It was 0.667"))


def test_a_timeout_names_its_cell(tmp_path):
    hurried = "kernelspec:", "mystnb: {execution_timeout: 10}\nkernelspec:"
    run = attempt(tmp_path, {}, hurried, ("x = 2 / 3", "import time; time.sleep(99)"), more_pages=4)
    assert run.returncode != 0
    assert "chapter.md:29: A cell timed out" in run.stderr
    assert "sleep(99)" in run.stderr


def test_a_build_on_github_has_buttons_and_keeps_its_plain_download(tmp_path):
    site = build(tmp_path, GITHUB)
    assert outward_buttons(site / "chapter.html") == {
        "https://github.com/owner/name",
        "https://mybinder.org/v2/gh/owner/name/HEAD?urlpath=lab/tree/lab/01-chapter.ipynb",
    }
    about, *cells = nbformat.read(site / "notebooks" / "01-chapter.ipynb", as_version=4).cells
    assert (
        'pip install "lcc-lib[notebooks] @ git+https://github.com/owner/name.git"' in about.source
    )
    prose = "\n\n".join("CODE" if cell.cell_type == "code" else cell.source for cell in cells)
    prose = re.sub(r"https://proceedings.neurips.cc/[^)]+", "PAPER", prose)
    assert " ".join(prose.split()).startswith(" ".join(PROSE.split()))


def test_an_address_that_is_given_comes_first():
    given = {"LCC_REPOSITORY": "https://gitlab.com/other/book.git"}
    assert repository.address(GITHUB | given) == "https://gitlab.com/other/book"


def test_a_malformed_address_is_refused():
    with pytest.raises(ConfigError, match="LCC_REPOSITORY"):
        repository.address({"LCC_REPOSITORY": "owner/name"})
