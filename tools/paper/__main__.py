"""``python -m tools.paper pdf|handouts SITE``: print beside the site, and add a copy to it."""

import gc
import re
import shutil
import sys
from pathlib import Path

from tools.paper import book, handouts

_OFFERS = {
    "pdf": '<a class="offer" href="../../book.pdf">Download the whole book as a PDF.</a> ',
    "handouts": '<a class="offer" href="../../handouts.zip">Download the handouts.</a> ',
}


def offer(what: str, site: Path) -> None:
    """The site can be built without Chromium, so until now it has had no link to this."""
    page = site / "book" / "back" / "lecturers.html"
    place = re.compile(rf'(<p class="offer-{what}"[^>]*>)(<a class="offer".*?</a> )?')
    html, found = place.subn(rf"\1{_OFFERS[what]}", page.read_text(encoding="utf-8"))
    if not found:
        sys.exit(f"{page} has no place for the link")
    page.write_text(html, encoding="utf-8")


if __name__ == "__main__":
    gc.set_threshold(200_000)  # at the usual one, it would walk the whole book again and again
    what, site = sys.argv[1], Path(sys.argv[2])
    if what == "pdf":
        made = site.parent / "book.pdf"
        book.write(site.resolve(), made)
        shutil.copy(made, site)
    else:
        made = site.parent / "handouts"
        handouts.write(site.resolve(), made)
        shutil.make_archive(str(site / made.name), "zip", made.parent, made.name)
    offer(what, site)
    print(f"Wrote {made}, and linked it from the page for lecturers.")
