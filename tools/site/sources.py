"""Sources: written out and linked in the titles of boxes, and headed in the bibliography."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from docutils import nodes
from pybtex.database import Entry, parse_file
from pybtex.style.formatting.plain import Style
from pybtex.style.labels import BaseLabelStyle
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from tools.site.kinds import is_box

_TITLE = re.compile(r"([^;]+)(?:; ([^,;]+)(?:, (corrected|with constants))?)?")


@dataclass(frozen=True)
class Source:
    authors: str
    url: str | None
    item: str  # such as "Theorem 1.2"; empty if the work numbers nothing
    change: str | None  # None where it stands as printed

    def named(self) -> nodes.Node:
        if self.url:
            return nodes.reference("", self.authors, refuri=self.url)
        return nodes.Text(self.authors)


def link(app: Sphinx, doctree: nodes.document) -> None:
    """Leave on each box its name and its source, and rewrite its title to match."""
    for box in list(doctree.findall(is_box)):
        name, source = _parse(app.env, box["title"].strip()[1:-1])  # from between brackets
        box["short_name"], box["cited"] = name, source
        if source:
            start = box[0].pop().astext().rpartition(";")[0]
            ending = _change(app.env.docname, box["label"], source.change)
            box[0] += [nodes.Text(f"{start}; "), source.named()]
            box[0] += [nodes.Text(f", {source.item}" * bool(source.item)), *ending, nodes.Text(")")]


def erratum(label: str) -> str:
    """The label of the erratum for a box."""
    return f"erratum-{label}"


def surnames(entry: Entry) -> list[str]:
    return [
        " ".join(map(str, author.rich_prelast_names + author.rich_last_names))
        for author in entry.persons.get("author", [])
    ]


def _change(page: str, label: str, change: str | None) -> list[nodes.Node]:
    if change != "corrected":
        return [nodes.Text(f", {change}")] if change else []
    reference = pending_xref(
        "",
        nodes.inline(text=change),
        refdoc=page,
        refdomain="std",
        reftype="ref",
        reftarget=erratum(label),
        refexplicit=True,
        refwarn=True,
    )
    return [nodes.Text(", "), reference]


def _parse(env: BuildEnvironment, title: str) -> tuple[str, Source | None]:
    def warn(fault: str) -> None:
        logging.getLogger(__name__).warning(f"the title {title!r} {fault}", location=env.docname)

    if not (match := _TITLE.fullmatch(title)):
        warn("is not of a form that CONTRIBUTING.md lists")
        return title, None
    name, cited, change = match.groups()
    if not cited:
        return name, None
    for short, entry in _works(Path(env.srcdir, env.config.bibtex_bibfiles[0])):
        if f"{cited} ".startswith(f"{short} "):
            *others, last = surnames(entry)
            authors = f"{', '.join(others)} and {last}" if others else last
            item = cited.removeprefix(short).strip()
            return name, Source(authors, entry.fields.get("url"), item, change)
    warn("names a source that is not in the bibliography")
    return name, None


@cache
def _works(bibliography: Path) -> list[tuple[str, Entry]]:
    """Each work under its first author's surname, and under the initials of all its authors."""
    works = []
    for entry in parse_file(bibliography).entries.values():
        names = surnames(entry)
        works += [(first, entry) for first in names[:1]]
        if len(names) > 1:
            works.append(("".join(name[0] for name in names), entry))
    return works


class _Labels(BaseLabelStyle):  # type: ignore[misc]
    def format_labels(self, sorted_entries: Iterable[Entry]) -> Iterator[str]:
        for entry in sorted_entries:
            names = surnames(entry)
            authors = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
            yield f"{authors} {entry.fields['year']}"


class AuthorYear(Style):  # type: ignore[misc]
    """Entries are headed by author and year, as the citations are."""

    default_label_style = _Labels
