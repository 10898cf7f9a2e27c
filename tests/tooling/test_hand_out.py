"""A reader's notebooks are never overwritten, and those that they have not touched stay current."""

import pytest

from tools.lab import LEDGER, hand_out


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book").mkdir()
    for name in ["01-kept", "02-edited"]:
        (tmp_path / "book" / f"{name}.ipynb").write_text("first")
    return tmp_path / "book"


@pytest.fixture
def lab(book, tmp_path):
    assert not hand_out(book, tmp_path / "lab")
    (tmp_path / "lab" / "02-edited.ipynb").write_text("mine")
    return tmp_path / "lab"


def contents(folder):
    return {file.stem: file.read_text() for file in folder.glob("*.ipynb")}


def test_an_edit_is_kept_in_silence_while_the_book_stands_still(book, lab):
    assert not hand_out(book, lab)
    assert contents(lab) == {"01-kept": "first", "02-edited": "mine"}


def test_a_new_build_replaces_only_what_was_not_edited(book, lab):
    for file in book.iterdir():
        file.write_text("second")
    for _ in range(2):
        assert hand_out(book, lab) == ["02-edited.ipynb"]
        assert contents(lab) == {"01-kept": "second", "02-edited": "mine"}


def test_a_renumbered_chapter_leaves_only_an_edited_copy_behind(book, lab):
    for file in list(book.iterdir()):
        file.rename(book / f"1{file.name[1:]}")
    hand_out(book, lab)
    assert contents(lab) == {"02-edited": "mine", "11-kept": "first", "12-edited": "first"}


def test_renaming_a_copy_brings_a_fresh_one(book, lab):
    (lab / "02-edited.ipynb").rename(lab / "notes.ipynb")
    hand_out(book, lab)
    assert contents(lab) == {"01-kept": "first", "02-edited": "first", "notes": "mine"}


def test_a_file_that_was_never_handed_out_is_kept(book, tmp_path):
    (tmp_path / "01-kept.ipynb").write_text("mine")
    assert hand_out(book, tmp_path) == ["01-kept.ipynb"]
    assert contents(tmp_path)["01-kept"] == "mine"


@pytest.mark.parametrize("ledger", [None, b"", b'{"01-', b"null", b"\xff"])
def test_without_a_sound_ledger_only_an_edited_copy_is_kept(book, lab, ledger):
    (lab / LEDGER).unlink()
    if ledger is not None:
        (lab / LEDGER).write_bytes(ledger)
    assert hand_out(book, lab) == ["02-edited.ipynb"]
    (book / "01-kept.ipynb").write_text("second")
    hand_out(book, lab)
    assert contents(lab) == {"01-kept": "second", "02-edited": "mine"}
