"""The pages of the built site, made fit to stand together in one document."""

import posixpath
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag

from tools.pages import ROOT

_FOR_A_SCREEN = (
    "a.headerlink, a.to-index, a.offer, .viewcode-link, .live, .toctree-wrapper, "
    "script, .screen-only > details, [role=figure] > :not(.still)"
)


@dataclass(frozen=True)
class Article:
    page: str
    part: str  # its caption, if this page is the first of the part
    is_section: bool  # of the page before
    body: Tag

    @cached_property
    def heading(self) -> Tag:
        return self.body.select("h1")[0]


def title() -> str:
    return yaml.safe_load((ROOT / "_config.yml").read_bytes())["title"]


def read(site: Path) -> list[Article]:
    """In reading order."""
    contents = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    places = [(contents["root"], "", False)]
    for part in contents["parts"]:
        for i, chapter in enumerate(part["chapters"]):
            places.append((chapter["file"], part["caption"] * (i == 0), False))
            places += [(section["file"], "", True) for section in chapter.get("sections", [])]
    return [Article(*place, _body(site / f"{place[0]}.html")) for place in places]


def _body(file: Path) -> Tag:
    html = file.read_text(encoding="utf-8")
    soup = BeautifulSoup(html[html.index("<article") : html.index("</article>")], "html.parser")
    for part in soup.select(_FOR_A_SCREEN):
        part.extract()
    for fold in soup.select("details"):
        fold["open"] = ""
    for diagram in soup.select("svg.result-diagram"):
        _halve(diagram, soup)
    for image in soup.select("img:not([src*=':'])"):
        image["src"] = (file.parent / str(image["src"])).resolve().as_uri()
    return soup.select("article")[0]


def _halve(diagram: Tag, soup: BeautifulSoup) -> None:
    """It is two sheets long, and narrow. Cut between two rows, its halves stand side by side."""
    *_, width, height = map(int, str(diagram["viewbox"]).split())
    tops = (int(str(row["y"])) - 17 for row in diagram.select(".number"))
    cut = min(tops, key=lambda top: abs(top - height / 2))
    diagram.wrap(soup.new_tag("div", attrs={"class": "halves"}))
    diagram.insert_after(lower := copy(diagram))
    diagram["viewbox"], lower["viewbox"] = f"0 0 {width} {cut}", f"0 {cut} {width} {height - cut}"


def anchor(page: str, name: str = "") -> str:
    return f"{page}.{name}".replace("/", ".").rstrip(".")


def join_links(articles: list[Article]) -> None:
    """Each anchor that a link needs takes its page's name. A link to a listing becomes text."""
    targets = {
        (each.page, str(tag["id"])): tag for each in articles for tag in each.body.select("[id]")
    }
    targets |= {(each.page, ""): each.heading for each in articles}
    names: dict[int, str] = {}  # a heading may be reached in two ways
    for article in articles:
        for link in article.body.select("a[href]"):
            url = urlsplit(str(link["href"]))
            if url.scheme:
                continue
            path = posixpath.join(posixpath.dirname(article.page), url.path)
            page = posixpath.normpath(path).removesuffix(".html") if url.path else article.page
            if (target := targets.get((page, name := unquote(url.fragment)))) is None:
                link.unwrap()
            else:
                target["id"] = names.setdefault(id(target), anchor(page, name))
                link["href"] = f"#{target['id']}"
