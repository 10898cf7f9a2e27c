"""The whole book: a title page, the contents, every page of the site, and the solutions."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit

from tools.paper import articles, press
from tools.paper.articles import Article

_FRONT = """<header class="title-page"><h1>{title}</h1>
<p>Why a linear model on local codes learns a nonlinear function,<br>
and how stability and chaining bound its error</p>{picture}
<footer>The text and the code were written by language models, and no human review is claimed.<br>
Prose under CC BY 4.0, code under the MIT licence.</footer></header>
<nav class="contents"><h1>Contents</h1>{lines}</nav>"""
# The contents alone, with the numbers filled in and all else blank.
_NUMBERS_ALONE = """numbers => {
  document.querySelectorAll("article").forEach((article) => article.remove());
  document.documentElement.classList.add("numbers-alone");
  document.querySelectorAll(".contents .folio").forEach((folio, i) => folio.append(numbers[i]));
}"""


@dataclass(frozen=True)
class Entry:
    """A line of the contents, and a bookmark."""

    depth: int  # 0 for a part, 1 for a chapter, and 2 for a section
    text: str
    anchor: str


def write(site: Path, file: Path) -> None:
    pages = articles.read(site)
    pages[0].heading.string = "Introduction"
    articles.join_links(pages)
    pages.append(_solutions(pages))
    entries = [entry for page in pages for entry in _entries(page)]
    front = _FRONT.format(
        title=escape(articles.title()),
        picture=pages[0].body.select("figure img")[0],
        lines="".join(map(_line, entries)),
    )
    heads = "".join(_running_head(page, f"p{i}") for i, page in enumerate(pages))
    body = front + "".join(str(page.body) for page in pages)
    with press.typeset(site, articles.title(), body, heads) as tab:
        _bind(tab, entries).write(file)


def _solutions(pages: list[Article]) -> Article:
    """Taken out of their chapters. Each is linked with its exercise, both ways."""
    back = _tag("<article><h1>Solutions</h1></article>")
    for page in pages:
        if not (solutions := page.body.select("div.solution")):
            continue
        back.append(section := _tag(f"<section><h2>{escape(page.heading.text)}</h2></section>"))
        for exercise, solution in zip(page.body.select("div.exercise"), solutions, strict=True):
            name = exercise.select(".caption-number")[0].text.strip()
            there, here = _named(exercise, page, name), _named(solution, page, f"{name} solved")
            onward = _tag(f'<a class="to-solution" href="#{here}">solution</a>')
            exercise.select(".admonition-title")[0].append(onward)
            heading = _tag(f'<p class="admonition-title"><a href="#{there}">{name}</a></p>')
            solution.select(".admonition-title")[0].replace_with(heading)
            section.append(solution)
    return Article("solutions", "", False, back)


def _entries(page: Article) -> Iterator[Entry]:
    top = _named(page.heading, page, "")
    if page.part:
        page.heading.insert_before(_tag(f'<p class="part">{escape(page.part)}</p>'))
        yield Entry(0, page.part, top)
    yield Entry(1 + page.is_section, page.heading.text, top)
    if page.heading.select(".section-number"):
        for i, heading in enumerate(page.body.select("section > h2")):
            if heading.text not in {"What to remember", "Notes"}:
                yield Entry(2, heading.text, _named(heading, page, f"section {i}"))


def _named(tag: Tag, page: Article, name: str) -> str:
    """Its anchor, which it is given unless a link has given it one."""
    if not str(tag.get("id")).startswith(articles.anchor(page.page)):
        tag["id"] = articles.anchor(page.page, name.replace(" ", "-"))
    return str(tag["id"])


def _line(entry: Entry) -> str:
    text = f'<span>{escape(entry.text)}</span><span class="folio"></span>'
    return f'<a class="depth-{entry.depth}" href="#{entry.anchor}">{text}</a>'


def _running_head(page: Article, name: str) -> str:
    page.body["style"] = f"page: {name}"
    text = json.dumps(page.heading.text, ensure_ascii=False)
    return f"@page {name} {{ @top-left {{ content: {text} }} }}"


def _bind(tab: Page, entries: list[Entry]) -> PdfWriter:
    """CSS cannot cite a page's number, so the contents get theirs from a second printing."""
    printed = PdfReader(io.BytesIO(press.pdf(tab)))
    destinations = printed.named_destinations
    places = [destinations[f"/{entry.anchor}"] for entry in entries]
    sheets: list[Any] = [printed.get_destination_page_number(place) for place in places]
    tab.evaluate(_NUMBERS_ALONE, [sheet + 1 for sheet in sheets])
    book = PdfWriter(printed, incremental=True)
    for i, numbers in enumerate(PdfReader(io.BytesIO(press.pdf(tab))).pages):
        book.pages[i].merge_page(numbers)
    chapter = None
    for entry, place, sheet in zip(entries, places, sheets, strict=True):
        if entry.depth == 1:
            chapter = book.add_outline_item(title=entry.text, page_number=sheet, is_open=False)
        elif entry.depth == 2:
            height = Fit.xyz(top=place.top)
            book.add_outline_item(title=entry.text, page_number=sheet, parent=chapter, fit=height)
    book.page_mode = "/UseOutlines"
    return book


def _tag(html: str) -> Tag:
    return BeautifulSoup(html, "html.parser").select("*")[0]
