"""pyproject.toml says what is needed; environment.yml and requirements.lock follow it."""

import re
import tomllib
from itertools import chain
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
CONFIG = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = CONFIG["project"]
NEEDED = [
    Requirement(line)
    for line in chain(
        PROJECT["dependencies"],
        *PROJECT["optional-dependencies"].values(),
        *(CONFIG["dependency-groups"][group] for group in ["book", "unit", "test"]),
    )
    if isinstance(line, str)  # and not a group within a group
]


def test_the_conda_environment_asks_for_the_same():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    lines = [*conda, *pip["pip"]]
    for own in [f"python{PROJECT['requires-python']}", "pip", "-e ."]:
        assert own in lines
        lines.remove(own)
    # conda has its own names for matplotlib without Qt, and for qdldl.
    asked = {Requirement(re.sub("-base|-python", "", line)) for line in lines}
    assert asked == set(NEEDED)


def test_the_lock_meets_every_requirement():
    lines = (ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines]  # an index's address would not parse
    for need in NEEDED:
        versions = [
            exact.version
            for pin in pins
            if pin.name == canonicalize_name(need.name)
            for exact in pin.specifier
        ]
        assert versions, f"{need} is not locked: run `make lock`"
        assert all(v in need.specifier for v in versions), f"{need} is unmet: run `make lock`"
