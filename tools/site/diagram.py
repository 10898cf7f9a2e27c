"""Which result uses which, as an SVG narrow enough for a phone.

The boxes run down the page in reading order. One that is used has a lane in the left margin,
from which an arrow branches off to each of its users. book.css supplies the colours.
"""

import textwrap
from collections.abc import Callable
from html import escape
from itertools import accumulate, count

from tools.site.results import Box, Survey

LANE, LINE, GAP, BEND = 9, 17, 10, 5  # in pixels
NUMBER_WIDTH, NAME_WIDTH, NAME_LETTERS = 40, 190, 22
COLOURS = 4
DESCRIPTION = (
    "Diagram of which result uses which. An arrow leads from a box to each result that "
    "cites it. The list of results gives the same links in words."
)


def draw(book: Survey, address: Callable[[Box], str]) -> str:
    """Each box is grouped with the arrows that reach it, so that pointing at it lights them."""
    boxes, users = book.boxes, {box: book.users(box) for box in book.boxes}
    names = [textwrap.wrap(box.name, NAME_LETTERS) for box in boxes]
    *rows, height = accumulate((LINE * len(name) + GAP for name in names), initial=LINE)
    y = dict(zip(boxes, rows, strict=True))
    lanes = _lanes({box: [y[b] for b in [box, *users[box]]] for box in boxes if users[box]})
    margin = LANE * (max(lanes.values(), default=0) + 2) + 2

    groups = []
    for box, name in zip(boxes, names, strict=True):
        # Lines leave a box a little below where they arrive, so that the two stay apart.
        arrows = "".join(
            _arrow(margin, lanes[used], y[used] + 4, y[box] - 4) for used in book.uses[box]
        )
        label = _label(box, name, margin + 6, y[box] + 4, address(box))
        groups.append(f"<g>{arrows}{label}</g>")
    width = margin + 6 + NUMBER_WIDTH + NAME_WIDTH
    return (
        f'<svg class="result-diagram" viewBox="0 0 {width} {height}" role="group" '
        f'aria-label="{DESCRIPTION}">{"".join(groups)}</svg>'
    )


def _lanes(stops: dict[Box, list[int]]) -> dict[Box, int]:
    """The innermost free lane for each line, shortest first, which keeps crossings few."""
    spans = {box: (min(ys), max(ys)) for box, ys in stops.items()}
    lanes: dict[Box, int] = {}
    for box, (top, bottom) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        taken = {lanes[b] for b in lanes if spans[b][0] < bottom and top < spans[b][1]}
        lanes[box] = next(lane for lane in count() if lane not in taken)
    return lanes


def _arrow(margin: int, lane: int, start: int, end: int) -> str:
    x, bend = margin - LANE * (lane + 2), BEND if end > start else -BEND
    return (
        f'<path class="lane-{lane % COLOURS}" '
        f'd="M{margin} {start}H{x + BEND}q{-BEND} 0 {-BEND} {bend}V{end - bend}'
        f'q0 {bend} {BEND} {bend}H{margin}m-5 -3l5 3l-5 3"/>'
    )


def _label(box: Box, name: list[str], x: int, y: int, address: str) -> str:
    lines = "".join(
        f'<tspan x="{x + NUMBER_WIDTH}" y="{y + LINE * i}">{escape(line)} </tspan>'
        for i, line in enumerate(name)
    )
    return (
        f'<a href="{escape(address)}"><title>{box.heading}</title><text class="{box.kind.lower()}">'
        f'<tspan class="number" x="{x}" y="{y}">{box.number} </tspan>{lines}</text></a>'
    )
