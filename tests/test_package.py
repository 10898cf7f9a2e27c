import ast
import doctest
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Each part of a package may import itself, and the parts that are listed for it.
COMMON = ["_inputs", "_solvers"]
MAY_USE = {
    "lcc_lib": {
        "_solvers": COMMON,
        "derivations": [],
        "geometry": COMMON,
        "coding": [*COMMON, "geometry"],
        "complexity": [*COMMON, "geometry", "simulate"],
        "learning": [*COMMON, "simulate"],
        "estimators": [*COMMON, "coding", "geometry", "learning"],
    },
    "tools": {
        **{part: [] for part in ["__init__", "lab", "pages", "record", "reruns", "serve"]},
        "statements": ["pages"],
        "runs": ["pages"],
        "chapter_tests": ["pages", "runs", "statements"],
        "site": ["pages", "reruns", "runs", "statements"],
        "paper": ["pages"],
        "mutants": ["pages", "record", "reruns", "statements"],
        "benchmarks": ["record"],
    },
}


def imported_names(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports_within(package):
    """For each module, the others of the package from which it imports."""
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for path in (ROOT / package).rglob("*.py")
    }
    found = {}
    for module, path in paths.items():
        names = set(imported_names(path))
        found[module] = (names | {name.rpartition(".")[0] for name in names}) & paths.keys()
    return found


@pytest.mark.parametrize("package", MAY_USE)
def test_imports_run_one_way(package):
    imports = imports_within(package)
    TopologicalSorter(imports).prepare()  # raises at a cycle
    for module, others in imports.items():
        if (part := module.split(".")[1]) in MAY_USE[package] or package == "tools":
            used = {other.split(".")[1] for other in others}
            assert used <= {part, *MAY_USE[package][part]}, module


def test_the_library_never_imports_the_tools():
    for path in (ROOT / "lcc_lib").rglob("*.py"):
        assert not [name for name in imported_names(path) if name.split(".")[0] == "tools"], path


def test_importing_loads_nothing_heavy():
    command = [sys.executable, "-c", "import sys, lcc_lib; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT, text=True).split()
    assert "lcc_lib" in loaded
    assert not {"matplotlib", "cvxpy", "sklearn", "numba"} & set(loaded)


def test_the_example_in_the_readme_runs(capsys):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    exec(readme.split("```python\n")[1].split("```")[0], {})
    score, check = capsys.readouterr().out.splitlines()
    assert float(score) > 0.9 and check.startswith("✓ ≤ in 2,000 cases")


def test_the_ladder_in_the_readme_is_what_derive_shows():
    assert doctest.testfile(str(ROOT / "README.md"), module_relative=False, encoding="utf-8") == (
        0,
        2,
    )
