"""Set the lines that checks print as small paragraphs, each linked to its result."""

from collections import deque
from collections.abc import Iterator
from itertools import groupby

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

from lcc_lib._passed import Passed, checks_in
from tools.site.kinds import is_cell
from tools.site.patches import executed_cells

_IN_WORDS = {"≤": "holds", "<": "holds strictly", "=": "the sides agree"}


def typeset(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    executed = executed_cells(app.env, page)
    for cell in doctree.findall(is_cell):
        checks = deque(checks_in(executed[cell["cell_index"]].metadata.get("checks", [])))
        for block in list(cell.findall(nodes.literal_block)):
            if "stream" in block["classes"]:
                # replace_self would hand the block's classes on to the first paragraph.
                block.parent.replace(block, list(_split(block, checks, page)))


def _split(block: nodes.literal_block, checks: deque[Passed], page: str) -> Iterator[nodes.Element]:
    """A paragraph for each check, and a copy of the block for each run of other lines."""

    def printer(line: str) -> Passed | None:
        return checks.popleft() if checks and line == str(checks[0]) else None

    for check, run in groupby(block.astext().splitlines(), printer):
        lines = list(run)
        if check:
            yield from (_paragraph(check, page) for _ in lines)
        elif (text := "\n".join(lines)).strip():
            yield nodes.literal_block(text, text, **block.attributes)


def _paragraph(check: Passed, page: str) -> nodes.paragraph:
    paragraph = nodes.paragraph(classes=["check"], check=check)  # for the index
    paragraph += nodes.inline(text="✓ ", classes=["tick"])
    if check.label:
        # sphinx-proof supplies "Lemma 2.3", and warns of a label that it does not know.
        paragraph += pending_xref(
            "",
            nodes.inline(text=check.label),
            refdoc=page,
            refdomain="prf",
            reftype="ref",
            reftarget=check.label,
        )
        paragraph += nodes.Text(": " if check.hardest is None else ", ")
    if check.hardest is not None:
        paragraph += nodes.strong(text="hardest case")
        paragraph += nodes.Text(f" ({check.hardest}): " if check.hardest else ": ")
    paragraph += nodes.Text(check.finding(_IN_WORDS[check.relation]))
    return paragraph
