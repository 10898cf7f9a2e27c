"""MNIST, with every image scaled to unit length. The last 10,000 rows are the test set."""

import gzip
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import fetch_openml
from sklearn.preprocessing import normalize


def load(folder: str | None) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
    """From the four IDX files in `folder`, packed or not, or else from OpenML."""
    if folder:
        X = np.concatenate([_idx(folder, f"{part}-images", 16) for part in ("train", "t10k")])
        y = np.concatenate([_idx(folder, f"{part}-labels", 8) for part in ("train", "t10k")])
    else:
        X, y = fetch_openml(
            "mnist_784", version=1, return_X_y=True, as_frame=False, parser="liac-arff"
        )
    return normalize(X.reshape(len(y), 784).astype(np.float64), copy=False), y.astype(np.uint8)


def _idx(folder: str, stem: str, header: int) -> NDArray[np.uint8]:
    found = sorted(Path(folder).expanduser().glob(f"{stem}?idx?-ubyte*"))
    if not found:
        raise FileNotFoundError(f"{folder} has no {stem}-idx?-ubyte file, packed or not")
    data = found[0].read_bytes()
    data = gzip.decompress(data) if found[0].suffix == ".gz" else data
    return np.frombuffer(data, np.uint8, offset=header)
