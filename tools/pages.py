"""The one parser of pages: their cells, directives, labels and functions."""

import ast
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jupytext
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

ROOT = Path(__file__).parents[1]
BOOK = ROOT / "book"
RESULTS = {"prf:proposition", "prf:lemma", "prf:theorem", "prf:corollary"}

_MARKDOWN = MarkdownIt().use(colon_fence_plugin)
_OPENING = re.compile(r"\{([\w:-]+)\}\s*(.*)")
_LABEL = re.compile(r"(?::.*\n)*?:label: *(\S+)")
_ANY_LABEL = re.compile(
    r"^ *(?::label:|:?name:) *([\w-]+)$|^\(([\w-]+)\)=$|\$\$ *\(([\w-]+)\)$", re.M
)
_EVAL = re.compile(r"\{eval\}`([^`]*)`")
_BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
_DISPLAY = re.compile(r"\$\$(.+?)\$\$", re.S)
_QUOTATION = re.compile(r'"\{\{([\w-]+)(?:: ([\d, ]+))?\}\}"')
_BORROWING = re.compile(r"^from (book[\w.]+) import (?:\(([^)]+)\)|(.+))$", re.M)
_LAYOUT = re.compile(r"\\(?:begin|end)\{aligned\}|\{\}(?=&)|&|\\q?quad\b|\\\\")
_CHECK = re.compile("check_(le|lt|eq)")
_FUNCTION = re.compile(r"^def (?P<name>\w+)\(.*\n(?: .*\n)*", re.M)


@dataclass(frozen=True)
class Directive:
    name: str
    argument: str  # a result's title, or the label of the exercise that a solution solves
    label: str | None
    body: str
    line: int  # on which the body begins


@dataclass(frozen=True)
class Display:
    tex: str
    line: int  # on which it begins


@dataclass(frozen=True)
class Step:
    code: str
    is_cell: bool  # or else an expression, whose value stands in a sentence


@dataclass(frozen=True)
class Check:
    """A call of check_le, check_lt or check_eq, as it is written."""

    label: str | None
    hardest: str | None  # "" for the whole bound
    has_words: bool
    code: str


def find(folder: Path = BOOK) -> list[Path]:
    return sorted(folder.rglob("*.md"))


def chapters() -> list[Path]:
    """The pages of the parts and of the appendix, and those of their hardest cases."""
    return [page for page in find() if page.parent.name.startswith(("part", "appendix", "cases"))]


@cache
def cells_in(text: str) -> list[Any]:
    cells = jupytext.reads(text, fmt="md:myst").cells
    quote(cells, text)
    return cells


def quote(cells: list[Any], text: str) -> None:
    """Fill in the code that has its one copy somewhere else."""
    for cell in cells:
        if cell.cell_type == "code":
            cell.source = _BORROWING.sub(_definitions, _with_proofs(cell.source, text))


def _definitions(found: re.Match[str]) -> str:
    """In code, `from book.part1.manifolds import volume_bounds` stands for that definition."""
    page = ROOT / f"{found[1].replace('.', '/').replace('_', '-')}.md"
    own = functions_in(page.read_text(encoding="utf-8"))
    names = re.findall(r"\w+", found[2] or found[3])
    if absent := [name for name in names if name not in own]:
        raise ValueError(f"{page} defines no function {absent[0]}")
    return "\n".join(own[name][0] for name in names).rstrip()


def _with_proofs(code: str, text: str) -> str:
    """In code, "{{lem-sums}}" stands for the displays of its proof, and "{{lem-sums: 2}}" one."""

    def quoted(found: re.Match[str]) -> str:
        displays = proofs_in(text).get(found[1], [])
        numbers = list(map(int, found[2].split(","))) if found[2] else range(1, len(displays) + 1)
        if not numbers or not all(1 <= number <= len(displays) for number in numbers):
            raise ValueError(f"{found[0]} names no display of a proof on this page")
        chains = [_without_layout(displays[i - 1].tex, "," * (i != numbers[-1])) for i in numbers]
        return 'r"""\n' + textwrap.indent("\n\n".join(chains), "    ") + '\n"""'

    return _QUOTATION.sub(quoted, code)


def _without_layout(tex: str, stop: str) -> str:
    rows = [row.partition("%") for row in _LAYOUT.sub(" ", tex).splitlines() if row.strip()]
    maths, reasons = [" ".join(row[0].split()) for row in rows], [row[2].strip() for row in rows]
    maths = ["    " * row.startswith(("+", "-")) + row for row in maths]
    maths[-1] = maths[-1].rstrip(" .,") + stop
    return "\n".join(f"{a}  % {b}" if b else a for a, b in zip(maths, reasons, strict=True))


def code_cells(page: Path) -> list[Any]:
    return code_cells_in(page.read_text(encoding="utf-8"))


def code_cells_in(text: str) -> list[Any]:
    return [cell for cell in cells_in(text) if cell.cell_type == "code"]


@cache
def checks_written_in(text: str) -> list[Check]:
    nodes = (node for cell in code_cells_in(text) for node in ast.walk(ast.parse(cell.source)))
    calls = (node for node in nodes if isinstance(node, ast.Call))
    return [_check(call) for call in calls if _CHECK.fullmatch(ast.unparse(call.func))]


def _check(call: ast.Call) -> Check:
    given = {each.arg: getattr(each.value, "value", None) for each in call.keywords}
    label, hardest = given.get("claim"), given.get("hardest")
    last = call.args[-1]
    has_words = isinstance(last, ast.JoinedStr) or isinstance(getattr(last, "value", 0), str)
    return Check(label, "" if hardest is True else hardest, has_words, ast.unparse(call))


def steps(page: Path) -> Iterator[Step]:
    """All that a kernel runs for the page, in order."""
    for cell in cells_in(page.read_text(encoding="utf-8")):
        prose = cell.source
        if cell.cell_type == "code":
            yield Step(cell.source, is_cell=True)
            prose = _figure(cell).get("caption", "")
        yield from (Step(code.replace("\n", " "), is_cell=False) for code in _EVAL.findall(prose))


def outline(text: str) -> str:
    """The page with all its labels and links, but nothing to run."""
    blocks = []
    for cell in cells_in(text):
        if cell.cell_type == "markdown":
            blocks.append(_EVAL.sub("…", cell.source))
        elif name := _figure(cell).get("name"):
            blocks.append(f"```{{figure}} {_BLANK}\n:name: {name}\n\nNot drawn.\n```")
    return "\n\n".join(blocks)


def _figure(cell: Any) -> dict[str, str]:
    return cell.metadata.get("mystnb", {}).get("figure", {})


def functions_in(text: str) -> dict[str, re.Match[str]]:
    """The definition of each function that the cells define, up to its first blank line."""
    return {found["name"]: found for found in _FUNCTION.finditer(text)}


def directives(page: Path) -> tuple[Directive, ...]:
    """The page's directives in reading order, nested ones included."""
    return directives_in(page.read_text(encoding="utf-8"))


@cache
def directives_in(text: str) -> tuple[Directive, ...]:
    return tuple(_directives(text, first_line=1))


def _directives(text: str, first_line: int) -> Iterator[Directive]:
    for token in _MARKDOWN.parse(text):
        if opening := _OPENING.fullmatch(token.info.strip()):
            label = _LABEL.match(token.content)
            line = first_line + (token.map or [0])[0] + 1
            name, argument = opening.groups()
            yield Directive(name, argument, label[1] if label else None, token.content, line)
            yield from _directives(token.content, line)


def results(page: Path) -> list[Directive]:
    """The statements that need a proof and a check."""
    return [directive for directive in directives(page) if directive.name in RESULTS]


def proofs_in(text: str) -> dict[str, list[Display]]:
    """The displays of each proof, by the label of the result before it."""
    found: dict[str, list[Display]] = {}
    label = ""
    for box in directives_in(text):
        if box.name in RESULTS:
            label = box.label or ""
        elif box.name == "prf:proof":
            found.setdefault(label, []).extend(
                Display(display[1], box.line + box.body.count("\n", 0, display.start()))
                for display in _DISPLAY.finditer(box.body)
            )
    return found


def unproved(page: Path) -> list[Directive]:
    """The results with no proof between them and the next result."""
    steps = [d for d in directives(page) if d.name in RESULTS or d.name == "prf:proof"]
    return [
        step
        for step, following in zip(steps, [*steps[1:], None], strict=False)
        if step.name in RESULTS and (following is None or following.name in RESULTS)
    ]


def labels() -> list[str]:
    """Of the book's boxes, headings, figures and equations, each as often as it is given."""
    return [label for page in find() for label in labels_in(page.read_text(encoding="utf-8"))]


def labels_in(text: str) -> list[str]:
    return ["".join(forms) for forms in _ANY_LABEL.findall(text)]


def box_labels() -> set[str]:
    """Every label that a check may name: those of definitions and examples too."""
    return {
        directive.label
        for page in find()
        for directive in directives(page)
        if directive.name.startswith("prf:") and directive.label
    }
