"""Run the chapters under nbval. See that each result was checked, and each cell can be rerun."""

import os
from unittest import mock

import lcc_chapters
import pytest
from nbval.plugin import IPyNbFile, NbCellError

from statements.book import statements


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".md" and (
        lcc_chapters.code_cells(file_path) or lcc_chapters.results(file_path)
    ):
        return Chapter.from_parent(parent, path=file_path)
    return None


def pytest_collection_modifyitems(items):
    """For ``make chapter``: keep that page's cells, and the tests that are given it."""
    if chosen := os.environ.get("LCC_CHAPTER"):
        items[:] = [item for item in items if page_of(item).samefile(chosen)]


def page_of(item):
    return item.callspec.params.get("page", item.path) if hasattr(item, "callspec") else item.path


class Chapter(IPyNbFile):
    def collect(self):
        # nbval reads only .ipynb files, and offers no hook for another format.
        notebook = lcc_chapters.notebook(self.path)
        with mock.patch("nbval.plugin.nbformat.read", return_value=notebook):
            self.cells = list(super().collect())
        checked = ResultsAreChecked.from_parent(self, name="results are checked")
        again = CellsRunAgain.from_parent(self, name="cells run again")
        again.add_marker(pytest.mark.rerun)
        return [*self.cells, checked, again]

    def outputs(self):
        return [output for cell in self.cells for output in cell.test_outputs or []]

    def checks(self):
        """Taken from what the cells printed, since a check in the source may never run."""
        lines = [line for output in self.outputs() for line in output.get("text", "").splitlines()]
        checks = map(lcc_chapters.parse_check, lines)
        return [check for check in checks if check and check.label]


class Rule(pytest.Item):
    def reportinfo(self):
        return self.path, 0, f"{self.path.name}: {self.name}"


class ResultsAreChecked(Rule):
    def runtest(self):
        checks = self.parent.checks()
        checked = {check.label for check in checks}
        faults = [
            f"no check ran for {result.label or f'the unlabelled {result.name} {result.argument}'}"
            for result in lcc_chapters.results(self.path)
            if result.label not in checked
        ]
        for box in statements(self.path):
            own = [check for check in checks if check.label == box.label]
            faults += [
                f"{box.label} has no check with hardest={name or True!r}"
                for name in sorted(box.hardest - {check.hardest for check in own})
            ]
            faults += [
                f"{box.label} is not attained by its check with hardest={name or True!r}"
                for name in sorted(box.attained - {each.hardest for each in own if each.attained})
            ]
        unknown = checked - lcc_chapters.box_labels(self.config.rootpath / "book")
        faults += [f"a check names {label}, which labels no box" for label in sorted(unknown)]
        if faults:
            pytest.fail("\n".join(faults), pytrace=False)


class CellsRunAgain(Rule):
    """From last to first, so that each meets what all the later ones have left behind."""

    def runtest(self):
        if any(output.output_type == "error" for output in self.parent.outputs()):
            pytest.skip("a cell failed the first time")
        for cell in reversed(self.parent.cells):
            first = shown(cell)
            try:
                cell.runtest()
            except NbCellError as error:
                pytest.fail(f"run again, this cell fails:\n{cell.cell.source}\n{error}", False)
            if shown(cell) != first:
                pytest.fail(
                    f"run again, this cell shows something else:\n{cell.cell.source}", False
                )


def shown(cell):
    """Its printed text, values and pictures. HTML is left out, for its random identifiers."""
    outputs = cell.test_outputs or []
    printed = "".join(output["text"] for output in outputs if output.get("name") == "stdout")
    bundles = [output["data"] for output in outputs if "data" in output]
    return printed, [{**bundle, "text/html": None} for bundle in bundles]
