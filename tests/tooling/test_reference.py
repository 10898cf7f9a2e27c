"""Every public name is documented in one form, which the library reference is built from."""

import dataclasses
import inspect
import re

import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate

import lcc_lib
from lcc_lib import plots
from tools import pages

LABELS = set(pages.labels())
LINK = re.compile(r":(?:prf:ref|numref|ref|eq):`(?:[^`<]*<)?([^`<>]+)>?`")
# A summary of one line; known sections, in order; each parameter once, with a type and a meaning.
FORM = {"GL06", "GL07", "GL08", "SS01", "SS06", "PR01", "PR02", "PR04", "PR07", "RT03"}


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
    return pytest.mark.parametrize(("name", "thing"), things.items(), ids=things)


def sections(thing):
    """A method may inherit its docstring. A class may not, since its base is another thing."""
    text = inspect.cleandoc(thing.__doc__) if inspect.isclass(thing) else inspect.getdoc(thing)
    return NumpyDocString(text)


@each(NAMES | METHODS)
def test_a_docstring_has_the_numpy_form(name, thing, monkeypatch):
    if name in METHODS:
        monkeypatch.setattr(thing, "__doc__", inspect.getdoc(thing))
    faults = [fault for fault in validate(f"lcc_lib.{name}")["errors"] if fault[0] in FORM]
    if dataclasses.is_dataclass(thing) and not sections(thing)["Parameters"]:
        # A result lists its fields once, as attributes.
        fields = {field for field in inspect.signature(thing).parameters if field[0] != "_"}
        typed = ", ".join(each.name for each in sections(thing)["Attributes"] if each.type)
        assert fields <= set(typed.split(", "))
        faults = [fault for fault in faults if fault[0] != "PR01"]
    assert not faults


@each(FUNCTIONS | METHODS)
def test_what_is_returned_is_described(name, thing):
    returns_something = inspect.signature(thing).return_annotation not in (None, "None")
    assert bool(sections(thing)["Returns"]) == returns_something


@each(NAMES)
def test_a_name_has_an_example_and_leads_to_its_place_in_the_book(name, thing):
    assert ">>> " in "\n".join(sections(thing)["Examples"])
    cited = set(LINK.findall("\n".join(sections(thing)["References"])))
    assert cited or name.startswith("plots.")
    assert not cited - LABELS
