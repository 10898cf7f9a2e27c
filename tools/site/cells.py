"""A resolved page as the cells of a notebook."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from docutils import nodes
from nbformat import v4

from tools.site.kinds import is_cell
from tools.site.markdown import Writer, escape

_RUNNING_TEXT = {"paragraph", "math_block", "literal_block", "bullet_list", "enumerated_list"}


@dataclass(frozen=True)
class Piece:
    """A cell, and the anchors of the page that lead to it."""

    cell: Any
    anchors: list[str] = field(default_factory=list)
    running: bool = False  # it may share a cell with the running text before it


class Cutter:
    def __init__(self, writer: Writer, executed: list[Any]) -> None:
        self.writer, self.executed = writer, executed

    def pieces(self, doctree: nodes.document) -> list[Piece]:
        pieces: list[Piece] = []
        for piece in self._children(doctree, depth=0):
            if pieces and _in_solution(pieces[-1]) and not _in_solution(piece):
                self._require_heading(piece)
            if pieces and pieces[-1].running and piece.running:
                pieces[-1].cell.source += f"\n\n{piece.cell.source}"
                pieces[-1].anchors.extend(piece.anchors)
            else:
                pieces.append(piece)
        return [*pieces, *_works_cited(doctree)]

    def _children(self, node: nodes.Element, depth: int, skip: int = 0) -> Iterator[Piece]:
        for child in node.children[skip:]:
            yield from self._cut(child, depth)

    def _cut(self, node: nodes.Element, depth: int) -> Iterator[Piece]:
        match node.tagname:
            case "section" if node.children and node[0].tagname == "title":
                number = self.writer.chapter if depth == 0 else ""
                title = f"{number}. " * bool(number) + self.writer.inline(node[0])
                yield _heading(title, depth + 1, node["ids"])
                yield from self._children(node, depth + 1, skip=1)
            case "container" if is_cell(node):
                yield from self._code(node)
            case "exercise_enumerable_node":
                title = f"Exercise {self.writer.number(node)} {self.writer.inline(node[0])}"
                yield _heading(title.strip(), depth + 1, node["ids"])
                yield from self._children(node, depth + 1, skip=1)
                yield Piece(v4.new_code_cell())
            case "solution_node":
                yield from self._solution(node, depth + 2)
            case "container" | "compound" | "section":
                yield from self._children(node, depth)
            case _ if text := self.writer.block(node):
                yield Piece(v4.new_markdown_cell(text), _ids(node), node.tagname in _RUNNING_TEXT)

    def _code(self, node: nodes.container) -> Iterator[Piece]:
        cell = self.executed[node["cell_index"]]
        folded = {"hide-input", "hide-cell"} & set(cell.metadata.get("tags", []))
        cell.metadata = {"jupyter": {"source_hidden": True}} if folded else {}
        yield Piece(cell, _ids(node))
        for caption in node.findall(nodes.caption):
            yield Piece(v4.new_markdown_cell(self.writer.block(caption)))

    def _solution(self, node: nodes.Element, depth: int) -> Iterator[Piece]:
        """Under a collapsed heading, since running a cell would reopen a collapsed output."""
        heading = _heading("Solution", depth, node["ids"])
        heading.cell.metadata["jp-MarkdownHeadingCollapsed"] = True
        for piece in [heading, *self._children(node, depth, skip=1)]:
            piece.cell.metadata["tags"] = ["solution"]
            yield piece

    def _require_heading(self, piece: Piece) -> None:
        if piece.cell.cell_type == "code" or not piece.cell.source.startswith("#"):
            self.writer.warn("a notebook would fold what follows a solution; give it a heading")


def _in_solution(piece: Piece) -> bool:
    return "solution" in piece.cell.metadata.get("tags", [])


def _heading(text: str, depth: int, anchors: list[str]) -> Piece:
    return Piece(v4.new_markdown_cell(f"{'#' * depth} {text}"), list(anchors))


def _ids(node: nodes.Element) -> list[str]:
    return [name for part in node.findall(nodes.Element) for name in part["ids"]]


def _works_cited(doctree: nodes.document) -> Iterator[Piece]:
    works = {
        link["reftitle"]
        for link in doctree.findall(nodes.reference)
        if "reftitle" in link and "bibliography" in link.get("refuri", "")
    }
    if works:
        yield _heading("Works cited", 2, [])
        yield Piece(v4.new_markdown_cell("\n".join(f"- {escape(work)}" for work in sorted(works))))


def identify(pieces: list[Piece]) -> None:
    """Name a cell after its first anchor, so that links outlive a change in the cells before it."""
    taken = set()
    for i, piece in enumerate(pieces):
        anchor = next(iter(piece.anchors), "")
        name = re.sub(r"[^A-Za-z0-9_-]", "-", anchor)[:64]  # all that nbformat allows
        piece.cell.id = name if name and name not in taken else f"cell-{i}"
        taken.add(piece.cell.id)
