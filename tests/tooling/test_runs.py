"""A page's run is used again only while all that it depended on stays the same."""

import pytest

from tools import pages, runs

PAGE = "Text.\n\n```{code-cell}\nn = 1\n```\n\nIt is {eval}`n + 1`.\n"
VALUE = {"output_type": "execute_result", "data": {"text/plain": "2"}}
RUN = runs.Run([[]], {runs.key(1, "n + 1"): [VALUE]})


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "ROOT", tmp_path)
    monkeypatch.setattr(runs, "FOLDER", tmp_path / ".runs")
    (tmp_path / "lcc_lib").mkdir()
    (tmp_path / "lcc_lib" / "bounds.py").write_text("c = 2")
    (tmp_path / "page.md").write_text(PAGE)
    return tmp_path / "page.md"


def recalled(page):
    return runs.recall(page, runs.fingerprint(page))


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("page.md", PAGE.replace("Text", "Other words"), RUN),
        ("page.md", PAGE.replace("n = 1", "n = 2"), None),
        ("page.md", PAGE.replace("n + 1", "n + 2"), None),
        ("lcc_lib/bounds.py", "c = 3", None),
        ("requirements.lock", "numpy==9", None),
    ],
)
def test_only_a_change_of_prose_keeps_the_run(page, file, text, expected):
    runs.keep(page, runs.fingerprint(page), RUN)
    (page.parent / file).write_text(text)
    assert recalled(page) == expected


def test_another_seed_needs_another_run(page, monkeypatch):
    runs.keep(page, runs.fingerprint(page), RUN)
    monkeypatch.setenv("LCC_SEED", "123456")
    assert recalled(page) is None


@pytest.mark.parametrize(
    "outputs", [[], [{"output_type": "error"}], [{"output_type": "stream", "name": "stderr"}]]
)
def test_a_run_that_would_fail_the_build_is_not_kept(page, outputs):
    runs.keep(page, runs.fingerprint(page), runs.Run([[]], {runs.key(1, "n + 1"): outputs}))
    assert recalled(page) is None


def test_a_run_during_an_edit_is_not_kept(page):
    version = runs.fingerprint(page)
    page.write_text(PAGE.replace("n = 1", "n = 2"))
    runs.keep(page, version, RUN)
    assert runs.recall(page, version) is None
