"""For ``make chapter``: run one page, and read the others only for their labels and links."""

import os
import re
from pathlib import Path

from sphinx.application import Sphinx

from tools.pages import cells_in

_BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


def outline(app: Sphinx, page: str, source: list[str]) -> None:
    chosen = os.environ.get("LCC_CHAPTER")
    if (
        not chosen
        or "{code-cell}" not in source[0]
        or Path(chosen).samefile(app.env.doc2path(page))
    ):
        return
    blocks = []
    for cell in cells_in(source[0]):
        if cell.cell_type == "markdown":
            blocks.append(re.sub(r"\{eval\}`[^`]*`", "…", cell.source))
        elif name := cell.metadata.get("mystnb", {}).get("figure", {}).get("name"):
            blocks.append(f"```{{figure}} {_BLANK}\n:name: {name}\n\nNot drawn.\n```")
    source[0] = "\n\n".join(blocks)
