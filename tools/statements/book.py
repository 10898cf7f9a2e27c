"""Pair each box of a page with its entry."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from tools import pages
from tools.statements.compare import Fault, faults
from tools.statements.entry import Box


@dataclass(frozen=True)
class Statement:
    page: Path
    label: str
    line: int  # on which its text begins
    text: str
    cases: list[Box]  # empty if it has no entry

    @property
    def hardest(self) -> set[str]:
        """The names of the hardest cases that its chapter must run."""
        return {name for case in self.cases for name in case.hardest}

    @property
    def attained(self) -> set[str]:
        """Those of them that must be equalities."""
        return {name for case in self.cases for name in case.attained}

    @property
    def unevaluated(self) -> dict[str, str]:
        return {words: why for case in self.cases for words, why in case.unevaluated.items()}

    def faults(self) -> list[Fault]:
        """The first fault of each formula that has one."""
        if not self.cases:
            module, function = (name.replace("-", "_") for name in (self.page.stem, self.label))
            return [Fault(0, 0, f"tools/statements/chapters/{module}.py has no entry {function}")]
        found: dict[int, Fault] = {}
        for case in self.cases:
            for fault in faults(self.text, case):
                found.setdefault(fault.start, fault)
        return [found[start] for start in sorted(found)]

    def complaints(self) -> list[str]:
        return [self._describe(fault) for fault in self.faults()]

    def _describe(self, fault: Fault) -> str:
        line = self.line + self.text.count("\n", 0, fault.start)
        formula = " ".join(self.text[fault.start : fault.end].split())
        details = [formula] * bool(formula) + fault.problem.splitlines()
        return "\n    ".join([f"{self.page}:{line}: in {self.label}", *details])


def statements(page: Path, text: str | None = None) -> list[Statement]:
    """The page's definitions and results. Give `text` to read that in place of the file."""
    text = page.read_text(encoding="utf-8") if text is None else text
    return [
        Statement(page, box.label or "", box.line, box.body, _record(page, box.label or "", text))
        for box in pages.directives_in(text)
        if box.name in {*pages.RESULTS, "prf:definition"}
    ]


def _record(page: Path, label: str, text: str) -> list[Box]:
    module = f"tools.statements.chapters.{page.stem.replace('-', '_')}"
    entry = getattr(import_module(module), label.replace("-", "_"), []) if find_spec(module) else []
    recorded = []
    for case in entry if isinstance(entry, list) else [entry]:
        recorded.append(Box(text))
        case(recorded[-1])
    return recorded
