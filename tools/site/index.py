"""The index of results: directives that are filled in once every chapter has run."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from lcc_lib._passed import Passed
from tools.site import diagram
from tools.site.kinds import is_box
from tools.site.results import Box, Survey, survey
from tools.site.sources import Source, erratum
from tools.statements.displays import count_cases

Address = Callable[[str, str], str]  # of an anchor on a page

_STANDING = {None: "as printed", "corrected": "corrected", "with constants": "with constants added"}


class Placeholder(nodes.Element):  # type: ignore[misc]
    """Stands for a part of the index until the pages after this one have been read."""


class Part(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()  # it depends on every other page
        return [Placeholder(part=self.name)]


def fill(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if placeholders := list(doctree.findall(Placeholder)):
        book = survey(app.env)
        for node in placeholders:
            node.replace_self(list(PARTS[node["part"]](app, book, partial(_address, app, page))))


def link_boxes(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """From the title of each box to its entry."""
    index = app.env.domaindata["std"]["anonlabels"]["ch-results"][0]
    for box in doctree.findall(is_box):
        address = _address(app, page, index, _anchor(box["label"]))
        link = f'<a class="to-index" href="{address}" title="Its entry in the index">index</a>'
        box[0] += nodes.raw("", link, format="html")


def _anchor(label: str) -> str:
    return f"entry-{label}"


def _address(app: Sphinx, here: str, page: str, anchor: str) -> str:
    return f"{app.builder.get_relative_uri(here, page)}#{anchor}"


def _totals(app: Sphinx, book: Survey, address: Address) -> Iterator[nodes.Element]:
    definitions = sum(box.kind == "Definition" for box in book.boxes)
    checks = [check for box in book.boxes for check in book.checks[box.label]]
    totals = nodes.bullet_list(classes=["result-totals"])
    for count, noun in [
        (len(book.boxes) - definitions, "result"),
        (definitions, "definition"),
        (len(checks), "check"),
        (sum(check.cases for check in checks), "case"),
    ]:
        figure, word = _count(count, noun).split()
        line = nodes.paragraph("", "", nodes.strong(text=figure), nodes.Text(f" {word}"))
        totals += nodes.list_item("", line)
    yield totals
    others = _count(len(book.checks[None]), "check")
    yield nodes.paragraph(text=f"Not counted: {others} tied to no box.", classes=["result-note"])


def _diagram(app: Sphinx, book: Survey, address: Address) -> Iterator[nodes.Element]:
    in_words = "The diagram is on the site. The list below gives the same links, in words."
    svg = diagram.draw(book, lambda box: f"#{_anchor(box.label)}")
    yield nodes.raw("", svg, format="html", in_words=in_words)


def _sources(app: Sphinx, book: Survey, address: Address) -> Iterator[nodes.Element]:
    """For each source, its own numbers in order, and where each is in this book."""
    works: dict[str, list[tuple[Source, Box]]] = defaultdict(list)
    for box in book.boxes:
        if box.source:
            works[box.source.authors].append((box.source, box))
    for pairs in works.values():
        yield nodes.rubric("", "", pairs[0][0].named())
        items = []
        for source, box in sorted(pairs, key=lambda pair: pair[0].item.lower()):
            ours, standing = _link(box, address), _standing(app, box, source, address)
            line = _line(f"{source.item or box.name}: our ", ours, ", ", standing, ".")
            items.append(nodes.list_item("", line))
        yield nodes.bullet_list("", *items, classes=["result-sources"])


def _entries(app: Sphinx, book: Survey, address: Address) -> Iterator[nodes.Element]:
    for page, boxes in groupby(book.boxes, lambda box: box.page):
        yield nodes.rubric(text=app.env.titles[page].astext())
        entries = (
            nodes.list_item("", *_entry(app, box, book, address), ids=[_anchor(box.label)])
            for box in boxes
        )
        yield nodes.bullet_list("", *entries, classes=["result-index"])


def _entry(app: Sphinx, box: Box, book: Survey, address: Address) -> Iterator[nodes.paragraph]:
    yield _line(_link(box, address), " ", nodes.strong(text=box.name))
    if source := box.source:
        item, standing = (
            f", {source.item}" * bool(source.item),
            _standing(app, box, source, address),
        )
        yield _line("From ", source.named(), f"{item}, ", standing, ".")
    checks = book.checks[box.label]
    if sharpness := _sharpness(checks):
        place = app.env.domaindata["std"]["anonlabels"].get(f"cases-{box.label}")
        link = [" ", nodes.reference("", "See it.", refuri=address(*place))] if place else []
        yield _labelled("Sharpness", f"{sharpness}.", *link)
    if checks:
        cases = _count(sum(check.cases for check in checks), "case")
        yield _line(f"Run on {cases} in {_count(len(checks), 'check')}.")
    if displays := [each for each in book.displays if each.label == box.label]:
        steps = _count(sum(each.steps for each in displays), "displayed step")
        yield _labelled("Proof", f"{steps}, run on {_count(count_cases(displays), 'case')}.")
    for words, reason in book.statements[box.label].unevaluated.items():
        yield _labelled("Not evaluated", f"“{words}”. {reason}")
    for label, boxes in [
        ("Rests on", book.uses[box]),
        ("And through those, on", book.beneath(box)),
        ("Used by", book.users(box)),
    ]:
        if links := [part for each in boxes for part in (", ", _link(each, address))]:
            yield _labelled(label, *links[1:], ".")


def _link(box: Box, address: Address) -> nodes.reference:
    return nodes.reference("", box.heading, refuri=address(box.page, box.label), internal=True)


def _standing(app: Sphinx, box: Box, source: Source, address: Address) -> nodes.Node:
    labels = app.env.domaindata["std"]["anonlabels"]
    if place := labels.get(erratum(box.label)):
        return nodes.reference("", _STANDING[source.change], refuri=address(*place), internal=True)
    return nodes.Text(_STANDING[source.change])


def _line(*parts: str | nodes.Node) -> nodes.paragraph:
    return nodes.paragraph("", "", *(nodes.Text(p) if isinstance(p, str) else p for p in parts))


def _labelled(label: str, *parts: str | nodes.Node) -> nodes.paragraph:
    return _line(nodes.emphasis(text=f"{label}: "), *parts)


def _sharpness(checks: list[Passed]) -> str:
    """From the hardest cases alone: a tight step of a proof says nothing of the result."""
    closest: dict[str, float] = {}
    for check in checks:
        if check.hardest is not None:
            ratio = 1 if check.attained else check.ratio or 0
            closest[check.hardest] = max(ratio, closest.get(check.hardest, 0))
    parts = [_in_words(ratio) + f" ({part})" * bool(part) for part, ratio in closest.items()]
    return "; ".join(parts)


def _in_words(ratio: float) -> str:
    if ratio >= 1:
        return "attained"
    if ratio >= 1 / 1.01:
        return "attained to within 1%"
    if ratio > 0:
        return f"within a factor of {float(f'{1 / ratio:.3g}'):,g}"
    return "not approached"


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


PARTS = {
    "result-totals": _totals,
    "result-sources": _sources,
    "result-diagram": _diagram,
    "result-index": _entries,
}
