"""Every public name is documented in one form, which the library reference is built from."""

import dataclasses
import inspect
import re
from pathlib import Path

import lcc_chapters
import pytest

import lcc_lib
from lcc_lib import plots

BOOK = Path(__file__).parents[1] / "book"
ORDER = ["Parameters", "Attributes", "Returns", "Raises", "Warns", "References", "Examples"]
HEADING = re.compile(r"^(\S.*)\n-{3,}$", re.MULTILINE)
LINK = re.compile(r":(?:prf:ref|numref|ref|eq):`(?:[^`<]*<)?([^`<>]+)>?`")
LABEL = re.compile(r"^\((\S+)\)=$|^ *:?(?:label|name): *(\S+)$|^\$\$ *\((\S+)\)$", re.MULTILINE)


def is_ours(thing):
    is_code = inspect.isfunction(thing) or inspect.isclass(thing)
    return is_code and thing.__module__.startswith("lcc_lib.")


EXPORTED = {name: getattr(lcc_lib, name) for name in lcc_lib.__all__}
EXPORTED |= {f"plots.{name}": getattr(plots, name) for name in plots.__all__}
NAMES = {name: thing for name, thing in EXPORTED.items() if is_ours(thing)}
CLASSES = {name: thing for name, thing in NAMES.items() if inspect.isclass(thing)}
FUNCTIONS = {name: thing for name, thing in NAMES.items() if name not in CLASSES}


def methods(cls):
    """Its own and those that it inherits from the library, less any that scikit-learn adds."""
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if (name == "__call__" or not name.startswith("_")) and is_ours(method):
            yield name, method


METHODS = {
    f"{owner}.{name}": method for owner, cls in CLASSES.items() for name, method in methods(cls)
}


def each(things):
    return pytest.mark.parametrize("thing", things.values(), ids=things)


def sections(thing):
    """A method may inherit its docstring. A class may not, since its base is another thing."""
    text = (
        inspect.cleandoc(thing.__doc__ or "") if inspect.isclass(thing) else inspect.getdoc(thing)
    )
    summary, *rest = HEADING.split(text or "")
    return {"": summary} | dict(zip(rest[::2], rest[1::2], strict=True))


def entries(section):
    """Each name with its type. One line may give several names."""
    found = {}
    for line in re.findall(r"^\S.*", section, re.MULTILINE):
        names, _, kind = line.partition(" : ")
        for name in names.split(", "):
            found[name.lstrip("\\*")] = kind.strip()
    return found


def parameters(thing):
    return [n for n in inspect.signature(thing).parameters if n != "self" and not n.startswith("_")]


def is_result(cls):
    """A dataclass may list its fields once, as attributes."""
    return dataclasses.is_dataclass(cls) and "Parameters" not in sections(cls)


@pytest.fixture(scope="module")
def labels():
    texts = (page.read_text(encoding="utf-8") for page in lcc_chapters.pages(BOOK))
    return {"".join(groups) for text in texts for groups in LABEL.findall(text)}


@each(NAMES | METHODS)
def test_a_summary_of_one_line_comes_first_and_the_sections_follow_in_order(thing):
    found = sections(thing)
    assert len(found.pop("").strip().partition("\n\n")[0].splitlines()) == 1
    assert list(found) == [heading for heading in ORDER if heading in found]
    assert all(body.strip() for body in found.values())


@each(NAMES | METHODS)
def test_every_parameter_is_listed_with_its_type(thing):
    if is_result(thing):
        listed = entries(sections(thing).get("Attributes", ""))
        assert set(listed) >= set(parameters(thing))
    else:
        listed = entries(sections(thing).get("Parameters", ""))
        assert sorted(listed) == sorted(parameters(thing))
    assert not [name for name, kind in listed.items() if not kind]


@each(FUNCTIONS | METHODS)
def test_what_is_returned_is_described(thing):
    returns_something = inspect.signature(thing).return_annotation not in (None, "None")
    assert ("Returns" in sections(thing)) == returns_something


@each({name: thing for name, thing in NAMES.items() if not name.startswith("plots.")})
def test_a_name_leads_to_its_place_in_the_book(thing, labels):
    cited = set(LINK.findall(sections(thing).get("References", "")))
    assert cited
    assert not cited - labels


@each(NAMES)
def test_a_name_has_an_example(thing):
    assert ">>> " in sections(thing).get("Examples", "")
