"""Both ways of loading MNIST, on tiny stand-ins, and what the book says of the recorded table."""

import gzip
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tools import record
from tools.benchmarks import mnist, mnist_data
from tools.benchmarks.mnist import PUBLISHED
from tools.benchmarks.mnist_rows import ROWS, TEST, Outcome

BOOK = Path(__file__).parents[2] / "book"


@pytest.fixture
def digits(rng):
    return rng.integers(256, size=(5, 784), dtype=np.uint8), np.arange(5, dtype=np.uint8)


def assert_loaded(loaded, images, labels):
    assert_allclose(loaded[0], images / np.linalg.norm(images, axis=1, keepdims=True))
    assert_array_equal(loaded[1], labels)


@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress)])
def test_idx_files_packed_or_not(tmp_path, digits, suffix, pack):
    for part, rows in [("train", slice(3)), ("t10k", slice(3, 5))]:
        for kind, header, array in zip(
            ["images-idx3", "labels-idx1"], [16, 8], digits, strict=True
        ):
            data = pack(bytes(header) + array[rows].tobytes())
            (tmp_path / f"{part}-{kind}-ubyte{suffix}").write_bytes(data)
    assert_loaded(mnist_data.load(str(tmp_path)), *digits)


def test_without_a_folder_it_asks_scikit_learn(monkeypatch, digits):
    images, labels = digits
    answer = images, labels.astype(str).astype(object)
    monkeypatch.setattr(mnist_data, "fetch_openml", lambda *args, **options: answer)
    assert_loaded(mnist_data.load(""), *digits)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="train-images"):
        mnist_data.load(str(tmp_path))


def test_one_row_is_run_again_only_beside_rows_of_the_same_origin(tmp_path, monkeypatch):
    def run(test, *arguments):
        monkeypatch.setattr(mnist, "resuming", lambda *_: lambda *_: Outcome("", None, test, 1, 1))
        mnist.main(*arguments)
        return (tmp_path / "mnist.txt").read_text(encoding="utf-8")

    monkeypatch.setattr(record, "RECORDED", tmp_path)
    whole = run(3.0)
    again = whole.replace("ChainedClassifier | 3.00 ± 0.17", "ChainedClassifier | 2.00 ± 0.14")
    assert run(2.0, None, "Chained") == again != whole
    monkeypatch.setattr(record, "versions", lambda: "numpy 1")
    with pytest.raises(SystemExit, match="other versions"):
        run(1.0, None, "Chained")


# The chapter's verdicts on the recorded table are typed, because its notebook runs without the
# record. Each test quotes one, so that a change to either the words or the numbers is noticed.

PLAIN, MANY, TANGENTS = "512 anchors", "4,096 anchors", "512 with tangents"
ROOTS, LEVELS, CHAINED = "512 with tangents and roots", "three levels of those", "ChainedClassifier"


def with_stderr(error):
    return error, np.sqrt(error * (100 - error) / TEST)


@pytest.fixture
def recorded():
    """Each row's test error and its standard error before rounding, in per cent."""
    text = (BOOK / "_recorded/mnist.txt").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([^|]+) \| ([\d.]+) ± ", text, flags=re.MULTILINE)
    return {name: with_stderr(float(error)) for name, error in rows}


@pytest.fixture
def prose():
    return " ".join((BOOK / "part3/digits.md").read_text(encoding="utf-8").split())


def clearly_below(one, other):
    return other[0] - one[0] > 2 * np.hypot(one[1], other[1])


def tied(one, other):
    return abs(one[0] - other[0]) <= min(one[1], other[1])


def features(name):
    return sum(ROWS[name].levels) * (1 + ROWS[name].tangents)


def test_the_record_has_the_rows_that_the_chapter_describes(recorded, prose):
    assert list(recorded) == list(ROWS) == [PLAIN, MANY, TANGENTS, ROOTS, LEVELS, CHAINED]
    coder = ROWS[LEVELS].coder(512)
    assert f"are {coder.n_tangents} to an anchor" in prose
    assert f"tangent_scale={coder.tangent_scale}" in prose
    assert "three levels have {}, {} and {} anchors".format(*ROWS[LEVELS].levels) in prose


def test_more_anchors_lower_the_error(recorded, prose):
    assert "from 512 anchors to 4,096 clearly lowers the error" in prose
    assert clearly_below(recorded[MANY], recorded[PLAIN])


def test_tangents_beat_more_anchors(recorded, prose):
    assert "Giving the 512 their tangents is clearly better still" in prose
    assert clearly_below(recorded[TANGENTS], recorded[MANY])
    assert "four times as many features" in prose
    assert round(features(TANGENTS) / features(MANY)) == 4


def test_roots_and_levels(recorded, prose):
    assert "Roots lower the error again, by too little to be clear" in prose
    assert recorded[ROOTS] < recorded[TANGENTS]
    assert not clearly_below(recorded[ROOTS], recorded[TANGENTS])
    assert "three levels tie with one" in prose
    assert tied(recorded[LEVELS], recorded[ROOTS])
    assert "clear only when taken together" in prose
    assert clearly_below(recorded[LEVELS], recorded[TANGENTS])


def test_the_published_codes(recorded, prose):
    assert "Both are lower than ours, though not clearly" in prose
    for row, error in PUBLISHED.items():
        assert error < recorded[row][0]
        assert not clearly_below(with_stderr(error), recorded[row])


def test_the_published_kernel_machine(recorded, prose):
    assert "clearly below our plain codes, and ties with both rows that have roots" in prose
    published = with_stderr(float(re.search(r"([\d.]+)% for an RBF SVM", prose)[1]))
    assert all(clearly_below(published, recorded[row]) for row in (PLAIN, MANY))
    assert all(tied(published, recorded[row]) for row in (ROOTS, LEVELS))


def test_the_chained_classifier(recorded, prose):
    assert "clearly worse than either row with roots" in prose
    assert all(clearly_below(recorded[row], recorded[CHAINED]) for row in (ROOTS, LEVELS))
