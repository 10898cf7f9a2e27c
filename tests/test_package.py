import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import lcc_lib

ROOT = Path(lcc_lib.__file__).parent
MAY_USE = {
    "_solvers": [],
    "geometry": [],
    "coding": ["geometry"],
    "complexity": ["geometry", "simulate"],
    "learning": ["simulate"],
    "estimators": ["coding", "geometry", "learning"],
}


def imported_names(path):
    package = ".".join(path.relative_to(ROOT.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    for package, others in MAY_USE.items():
        for path in (ROOT / package).rglob("*.py"):
            names = [name for name in imported_names(path) if name.startswith("lcc_lib")]
            used = {name.removeprefix("lcc_lib.").split(".")[0] for name in names}
            assert used <= {package, *others, "_inputs", "_solvers"}, path


def test_importing_loads_nothing_heavy():
    command = [sys.executable, "-c", "import sys, lcc_lib; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT.parent, text=True).split()
    assert "lcc_lib" in loaded
    assert not {"matplotlib", "cvxpy", "sklearn", "numba"} & set(loaded)


def test_exports_exist_and_are_documented():
    assert [name for name in lcc_lib.__all__ if not getattr(lcc_lib, name).__doc__] == []


def test_the_example_in_the_readme_runs(capsys):
    readme = (ROOT.parent / "README.md").read_text(encoding="utf-8")
    exec(readme.split("```python\n")[1].split("```")[0], {})
    score, check = capsys.readouterr().out.splitlines()
    assert float(score) > 0.9 and check.startswith("✓ ≤ in 2,000 cases")
