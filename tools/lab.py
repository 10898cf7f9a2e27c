"""Copy the site's notebooks to a reader's folder: ``python -m tools.lab NOTEBOOKS FOLDER``.

A copy is replaced or removed only if it is still, byte for byte, what was handed out.
"""

import hashlib
import json
import shutil
import sys
from pathlib import Path

LEDGER = ".handed-out.json"


def hand_out(notebooks: Path, folder: Path) -> list[str]:
    """The names of the reader's own copies that came from another build of the book."""
    folder.mkdir(parents=True, exist_ok=True)
    ledger = folder / LEDGER
    handed = _read(ledger)
    for name, digest in handed.items():
        if (folder / name).exists() and _digest(folder / name) == digest:
            (folder / name).unlink()

    behind = []
    for notebook in sorted(notebooks.glob("*.ipynb")):
        copy, digest = folder / notebook.name, _digest(notebook)
        if not copy.exists():
            shutil.copy(notebook, folder)
        if _digest(copy) == digest:
            handed[notebook.name] = digest
        elif handed.get(notebook.name) != digest:
            behind.append(notebook.name)
    ledger.write_text(json.dumps(handed, indent=1), encoding="utf-8")
    return behind


def _read(ledger: Path) -> dict[str, str]:
    """If it is lost or spoilt, only a copy that equals the book's is known to be untouched."""
    try:
        return dict(json.loads(ledger.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


if __name__ == "__main__":
    notebooks, folder = map(Path, sys.argv[1:])
    for name in hand_out(notebooks, folder):
        print(f"Kept your {folder / name}. For the latest version, rename it and run this again.")
