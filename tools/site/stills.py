"""A still of each interactive figure, drawn with the book, so that paper never waits for one."""

import base64
import io
from html import escape
from typing import Any

import numpy as np
from docutils import nodes
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from sphinx.application import Sphinx

from tools.site.patches import executed_cells

_PLOTLY = "application/vnd.plotly.v1+json"
_FLAT, _SOLID = {"scatter"}, {"mesh3d", "scatter3d"}


def add(app: Sphinx, doctree: nodes.document) -> None:
    """A figure with any other kind of trace gets none, and prints as its description."""
    outputs = (
        output.get("data", {})
        for cell in executed_cells(app.env, app.env.docname)
        for output in cell.get("outputs", [])
    )
    figures = {data["text/html"]: data[_PLOTLY] for data in outputs if _PLOTLY in data}
    for node in doctree.findall(nodes.raw):
        if (figure := figures.get(node.astext())) and (picture := _draw(figure)):
            source = escape(f"data:image/png;base64,{base64.b64encode(picture).decode()}")
            still = f'<img class="still" alt="A still of the figure" src="{source}">'
            node[:] = [nodes.Text(f"{node.astext().removesuffix('</div>')}{still}</div>")]


def _draw(figure: dict[str, Any]) -> bytes:
    kinds = {trace["type"] for trace in figure["data"]}
    if not (kinds <= _FLAT or kinds <= _SOLID):
        return b""
    sheet, file = Figure(figsize=(6, 3.2)), io.BytesIO()
    (_flat if kinds <= _FLAT else _solid)(sheet, figure["data"], figure["layout"])
    sheet.savefig(file, dpi=150)
    return file.getvalue()


def _flat(sheet: Figure, traces: list[Any], layout: dict[str, Any]) -> None:
    sheet.set_layout_engine("constrained")
    ax = sheet.add_subplot()
    for before, trace in zip([None, *traces], traces, strict=False):
        (x, y), line = _arrays(trace, "xy"), trace.get("line", {})
        if before and trace.get("fill") == "tonexty":
            ax.fill_between(x, _arrays(before, "y")[0], y, alpha=0.15, lw=0)
        style = "--" if line.get("dash") else "-"
        ax.plot(x, y, style, color=line.get("color"), lw=line.get("width"))
    x_title, y_title = (layout.get(f"{c}axis", {}).get("title", {}).get("text") for c in "xy")
    ax.set(xlabel=x_title, ylabel=y_title)
    ax.spines[["top", "right"]].set_visible(False)


def _solid(sheet: Figure, traces: list[Any], layout: dict[str, Any]) -> None:
    """Seen from the camera. Lines are drawn over the surfaces, so the far ones are left out."""
    ax: Any = sheet.add_axes((0, 0, 1, 1), projection="3d", computed_zorder=False)
    eye = np.array([layout["scene"]["camera"]["eye"][c] for c in "xyz"])
    faces, colours = [], []
    for trace in traces:
        points = np.transpose(_arrays(trace, "xyz"))
        if trace["type"] == "mesh3d":
            faces += list(triangles := points[np.transpose(_arrays(trace, "ijk"))])
            colours += [trace["color"]] * len(triangles)
        else:
            ax.auto_scale_xyz(*points[np.isfinite(points).all(axis=1)].T)
            for run in np.split(points, np.flatnonzero(np.isnan(points[:, 0]))):
                if np.nansum(run @ eye) > 0:
                    ax.plot(*run.T, "o-", c=trace["line"]["color"], ms=2.5, lw=0.8)
    ax.add_collection3d(Poly3DCollection(faces, color=colours, lw=0.3, zorder=1))
    ax.view_init(*np.degrees([np.arcsin(eye[2] / np.linalg.norm(eye)), np.arctan2(eye[1], eye[0])]))
    ax.set_box_aspect((1, 1, 1), zoom=1.6)
    ax.set_axis_off()


def _arrays(trace: dict[str, Any], names: str) -> list[Any]:
    """plotly writes a NumPy array in base 64, and a list as a list."""
    return [
        np.frombuffer(base64.b64decode(given["bdata"]), given["dtype"])
        if isinstance(given := trace[name], dict)
        else np.array(given)
        for name in names
    ]
