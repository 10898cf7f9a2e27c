"""The search index. Pagefind gets each passage as a page of its own, so a result lands on it."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from docutils import nodes
from pylatexenc.latex2text import LatexNodes2Text
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tools.site.results import chapter_number, number, reading_order

_TEX = LatexNodes2Text()
_UNREAD = {"literal_block", "doctest_block", "raw", "comment", "image", "title", "label"}
_WHOLE = {"paragraph", "table", "solution_node", "citation"}
_NUMBERED = {"figure": "Figure", "exercise_enumerable_node": "Exercise"}
_PAGE = """<html lang="en"><body>
<h1 data-pagefind-weight="{heading_weight}">{name}</h1>
<p data-pagefind-weight="{weight}">{text}</p>
{filters}
</body></html>"""


@dataclass(frozen=True)
class Passage:
    address: str
    place: str  # its chapter and section
    name: str  # such as "Theorem 10.1"; most have none
    text: str
    weight: float
    names: list[str]  # a search for one of these finds it first
    aliases: list[str]  # and for one of these, next


def collect(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Find the passages of a resolved page, and give an anchor to each that has none."""
    found = []
    for i, (node, name, text) in enumerate(_passages(app.env, page, doctree)):
        node["ids"] = node["ids"] or [f"passage-{i}"]
        address = f"{app.builder.get_target_uri(page)}#{node['ids'][0]}"
        weight = 0.1 if _is_second(node) else 1
        place, keys = _place(app.env, page, node), _keys(node, name)
        found.append(Passage(address, place, name, text, weight, *keys))
    _collected(app)[page] = found


def _collected(app: Sphinx) -> dict[str, list[Passage]]:
    return vars(app).setdefault("passages", {})


def _passages(
    env: BuildEnvironment, page: str, parent: nodes.Element
) -> Iterator[tuple[nodes.Element, str, str]]:
    """Each with its name and its text."""
    for node in parent.children:
        if not isinstance(node, nodes.Element) or _is_generated(node):
            continue
        if "realtype" in node:
            heading = f"{node['realtype'].title()} {number(env, page, node)}"
            yield node, f"{heading} {_words(node[0])}", _words(node)
        elif node.tagname in _NUMBERED:
            yield node, f"{_NUMBERED[node.tagname]} {number(env, page, node)}", _words(node)
        elif node.tagname == "desc_signature":
            summary = node.parent[-1].next_node(nodes.paragraph)
            yield node, node["fullname"], _words(summary) if summary else ""
        elif node.tagname in _WHOLE:
            yield node, "Solution" * (node.tagname == "solution_node"), _words(node)
        else:
            if node.tagname == "section" and node.children and node[0].tagname == "title":
                yield node, _words(node[0]), ""
            yield from _passages(env, page, node)


def _keys(node: nodes.Element, name: str) -> tuple[list[str], list[str]]:
    """A box goes by its number, its name, its label and the terms that it defines."""
    if "realtype" in node:
        terms = node.findall(nodes.emphasis) if node["realtype"] == "definition" else []
        names = [" ".join(name.split()[:2]), node["short_name"], node["label"], *map(_words, terms)]
        return names, [node["cited"].item] if node["cited"] else []
    if node.tagname == "desc_signature":
        return [f"lcc_lib.{name}", f"{node['module']}.{name}", name], []
    return [name] * (node.tagname in _NUMBERED), [name] * (node.tagname == "section")


def _is_second(node: nodes.Element | None) -> bool:
    """The bibliography and the library's reference come after the book's own words."""
    return node is not None and (node.tagname in {"citation", "desc"} or _is_second(node.parent))


def _is_generated(node: nodes.Element) -> bool:
    """These repeat the names of results, and would crowd out the results themselves."""
    return (
        "check" in node or "result-index" in node["classes"] or node.tagname == "autosummary_table"
    )


def _words(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    if node.tagname == "math":
        return _TEX.latex_to_text(node.astext())
    if node.tagname == "math_block":
        return "…"
    parts = (_words(child) for child in node.children if child.tagname not in _UNREAD)
    return ("" if isinstance(node, nodes.TextElement) else " ").join(parts)


def _place(env: BuildEnvironment, page: str, node: nodes.Element) -> str:
    chapter = chapter_number(env, page)
    title = f"{chapter}. " * bool(chapter) + _words(env.titles[page])
    while (node := node.parent).parent is not None and node.parent.parent is not None:
        if node.tagname == "section" and node[0].tagname == "title":
            return f"{title} › {_words(node[0])}"
    return title


def write(app: Sphinx, failure: Exception | None) -> None:
    if failure:
        return
    with TemporaryDirectory() as folder:
        for i, passage in enumerate(_every_passage(app)):
            Path(folder, f"{i}.html").write_text(_as_page(passage), encoding="utf-8")
        options = ["--silent", "--site", folder, "--output-path", str(app.outdir / "pagefind")]
        subprocess.run([sys.executable, "-m", "pagefind", *options], check=True)


def _as_page(passage: Passage) -> str:
    filters = [("address", passage.address), ("place", passage.place)]
    for kind, keys in [("name", passage.names), ("alias", passage.aliases)]:
        filters += [(kind, " ".join(key.lower().split())) for key in keys if key]
    tags = (f'<i data-pagefind-filter="{k}[title]" title="{escape(v)}"></i>' for k, v in filters)
    return _PAGE.format(
        name=escape(passage.name),
        text=escape(passage.text),
        heading_weight=10 * passage.weight,
        weight=passage.weight,
        filters="".join(tags),
    )


def _every_passage(app: Sphinx) -> Iterator[Passage]:
    """A method that several classes share is listed once."""
    methods = set()
    for page in reading_order(app.env):
        if page not in _collected(app):  # an incremental build passes over an unchanged page
            app.env.get_and_resolve_doctree(page, app.builder)
        for passage in _collected(app)[page]:
            method = passage.name.partition(".")[2], passage.text
            if not (passage.weight < 1 and all(method) and method in methods):
                yield passage
            methods.add(method)
