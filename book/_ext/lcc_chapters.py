"""Read a page's source and its checks' output, for the extension and the tests alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

RESULTS = {"prf:proposition", "prf:lemma", "prf:theorem", "prf:corollary"}

_MARKDOWN = MarkdownIt().use(colon_fence_plugin)
_OPENING = re.compile(r"\{([\w:-]+)\}\s*(.*)")
_LABEL = re.compile(r"(?::.*\n)*?:label: *(\S+)")
_CHECK = re.compile(
    r"✓ (?:(?P<label>[^\s,]+)[:,] )?"
    r"(?:(?P<hardest>hardest case)(?: \((?P<part>.+)\))?: )?"
    r"(?P<report>[≤=<] in [\d,]+ cases?; .+)"
)
_RATIO = re.compile(r"\(ratio (\S+)\)")


@dataclass(frozen=True)
class Directive:
    name: str
    argument: str  # a result's title, or the label of the exercise that a solution solves
    label: str | None
    body: str
    line: int  # on which the body begins


@dataclass(frozen=True)
class Check:
    label: str | None
    report: str
    hardest: str | None  # the part of the result whose hardest case this is; "" for the whole

    @property
    def attained(self) -> bool:
        return self.report.endswith("(attained)")

    @property
    def cases(self) -> int:
        return int(self.report.split()[2].replace(",", ""))

    @property
    def ratio(self) -> float | None:
        """Left over right in the closest case, where the signs give that a meaning."""
        match = _RATIO.search(self.report)
        return float(match[1]) if match else None


def parse_check(line: str) -> Check | None:
    """The check that printed this line, if one did."""
    if not (match := _CHECK.fullmatch(line)):
        return None
    hardest = (match["part"] or "") if match["hardest"] else None
    return Check(match["label"], match["report"], hardest)


def pages(book: Path) -> list[Path]:
    return sorted(book.rglob("*.md"))


def chapters(book: Path) -> list[Path]:
    """The pages of the parts and of the appendix."""
    return [page for page in pages(book) if page.parent.name.startswith(("part", "appendix"))]


def notebook(page: Path) -> Any:
    return notebook_in(page.read_text(encoding="utf-8"))


def notebook_in(text: str) -> Any:
    return jupytext.reads(text, fmt="md:myst")


def code_cells(page: Path) -> list[Any]:
    return code_cells_in(page.read_text(encoding="utf-8"))


def code_cells_in(text: str) -> list[Any]:
    return [cell for cell in notebook_in(text).cells if cell.cell_type == "code"]


def directives(page: Path) -> list[Directive]:
    """The page's directives in reading order, nested ones included."""
    return list(directives_in(page.read_text(encoding="utf-8")))


def directives_in(text: str, first_line: int = 1) -> Iterator[Directive]:
    for token in _MARKDOWN.parse(text):
        if opening := _OPENING.fullmatch(token.info.strip()):
            label = _LABEL.match(token.content)
            line = first_line + (token.map or [0])[0] + 1
            name, argument = opening.groups()
            yield Directive(name, argument, label[1] if label else None, token.content, line)
            yield from directives_in(token.content, line)


def results(page: Path) -> list[Directive]:
    """The statements that need a proof and a check."""
    return [directive for directive in directives(page) if directive.name in RESULTS]


def unproved(page: Path) -> list[Directive]:
    """The results with no proof between them and the next result."""
    steps = [d for d in directives(page) if d.name in RESULTS or d.name == "prf:proof"]
    return [
        step
        for step, following in zip(steps, [*steps[1:], None], strict=False)
        if step.name in RESULTS and (following is None or following.name in RESULTS)
    ]


def box_labels(book: Path) -> set[str]:
    """Every label that a check may name: those of definitions and examples too."""
    return {
        directive.label
        for page in pages(book)
        for directive in directives(page)
        if directive.name.startswith("prf:") and directive.label
    }
