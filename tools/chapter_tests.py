"""A pytest plugin: run the pages under nbval, see that each result was checked, and rerun them."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile, NbCellError

from lcc_lib._passed import checks_in
from tools import pages, runs
from tools.statements.book import statements

SECONDS = pytest.StashKey[float]()  # that a test took
SLOW = 0.5


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_page = file_path.suffix == ".md" and file_path.is_relative_to(pages.BOOK)
    if is_page and (pages.code_cells(file_path) or pages.results(file_path)):
        return Chapter.from_parent(parent, path=file_path)
    return None


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """For ``make chapter``: keep that page's cells, and the tests that are given it."""
    if chosen := os.environ.get("LCC_CHAPTER"):
        items[:] = [item for item in items if page_of(item).samefile(chosen)]


def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    if call.when == "call":
        item.stash[SECONDS] = call.duration


def page_of(item: pytest.Item) -> Path:
    given = item.callspec.params.get("page") if hasattr(item, "callspec") else None
    return given if isinstance(given, Path) else item.path


class Chapter(IPyNbFile):  # type: ignore[misc]
    def collect(self) -> list[pytest.Item]:
        """nbval itself reads only .ipynb files. With no options, no cell can be skipped."""
        self.version = runs.fingerprint(self.path)
        items: list[pytest.Item] = []
        self.cells: list[Any] = []
        self.values: dict[str, Any] = {}
        for step in pages.steps(self.path):
            done = len(self.cells)
            name = f"Cell {done}" if step.is_cell else f"Value {len(items) - done}"
            cell, options = new_code_cell(step.code), defaultdict[str, bool](bool)
            item = IPyNbCell.from_parent(self, name=name, cell_num=done, cell=cell, options=options)
            items.append(item)
            if step.is_cell:
                self.cells.append(item)
            else:
                self.values.setdefault(runs.key(done, step.code), item)
        checked = ResultsAreChecked.from_parent(self, name="results are checked")
        again = CellsRunAgain.from_parent(self, name="cells run again")
        again.add_marker(pytest.mark.rerun)
        return [*items, checked, again]

    def setup(self) -> None:
        with pytest.MonkeyPatch.context() as kernel:
            for name, value in runs.KERNEL_VARIABLES.items():
                kernel.setenv(name, value)
            super().setup()

    def outputs(self) -> list[Any]:
        return [output for cell in self.cells for output in cell.test_outputs or []]

    def keep_run(self) -> None:
        """For the build, if every step has run."""
        found = [item.test_outputs for item in [*self.cells, *self.values.values()]]
        if None not in found:
            values = {key: item.test_outputs for key, item in self.values.items()}
            runs.keep(self.path, self.version, runs.Run(found[: len(self.cells)], values))


class Rule(pytest.Item):
    parent: Chapter

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"


class ResultsAreChecked(Rule):
    """A result's checks may stand on any page, and each page answers for running its own."""

    def runtest(self) -> None:
        if faults := [*self._unwritten(), *self._unmet()]:
            pytest.fail("\n".join(faults), pytrace=False)
        self.parent.keep_run()

    def _unwritten(self) -> Iterator[str]:
        written = {name for page in pages.find() for name in _names_written_in(page)}
        for result in pages.results(self.path):
            if result.label not in {label for label, _ in written}:
                yield f"no check names {result.label or f'the unlabelled {result.name}'}"
        for box in statements(self.path):
            for name in sorted(box.hardest):
                if (box.label, name) not in written:
                    yield f"{box.label} has no check with hardest={name or True!r}"

    def _unmet(self) -> Iterator[str]:
        checks, written = checks_in(self.parent.outputs()), _names_written_in(self.path)
        for label, name in written - {(each.label, each.hardest) for each in checks}:
            yield f"a check of {label} never ran" + f", with hardest={name!r}" * bool(name)
        labels = {check.label for check in checks if check.label}
        for label in sorted(labels - pages.box_labels()):
            yield f"a check names {label}, which labels no box"
        short = written - {(each.label, each.hardest) for each in checks if each.attained}
        homes = [page for page in pages.find() if labels & {r.label for r in pages.results(page)}]
        for box in (box for page in homes for box in statements(page)):
            for name in sorted(box.attained):
                if (box.label, name) in short:
                    yield f"{box.label} is not attained by its check with hardest={name or True!r}"


def _names_written_in(page: Path) -> set[tuple[str, str | None]]:
    checks = pages.checks_written_in(page.read_text(encoding="utf-8"))
    return {(check.label, check.hardest) for check in checks if check.label}


class CellsRunAgain(Rule):
    """From last to first, so that each meets what all the later ones have left behind.

    A slow cell is run again only by ``make chapter``.
    """

    def runtest(self) -> None:
        if any(output.output_type == "error" for output in self.parent.outputs()):
            pytest.skip("a cell failed the first time")
        for cell in reversed(self.parent.cells):
            if cell.stash.get(SECONDS, 0) > SLOW and not os.environ.get("LCC_CHAPTER"):
                continue
            first = shown(cell)
            try:
                cell.runtest()
            except NbCellError as error:
                pytest.fail(f"run again, this cell fails:\n{cell.cell.source}\n{error}", False)
            if shown(cell) != first:
                pytest.fail(
                    f"run again, this cell shows something else:\n{cell.cell.source}", False
                )


def shown(cell: Any) -> tuple[str, list[Any]]:
    """Its printed text, values and pictures. HTML is left out, for its random identifiers."""
    outputs = cell.test_outputs or []
    printed = "".join(output["text"] for output in outputs if output.get("name") == "stdout")
    bundles = [output["data"] for output in outputs if "data" in output]
    return printed, [{**bundle, "text/html": None} for bundle in bundles]
