"""What a node of a page is, by the marks that myst-nb, sphinx-proof and ``derive`` leave on it."""

from docutils import nodes


def is_cell(node: nodes.Node) -> bool:
    return isinstance(node, nodes.container) and node.get("nb_element") == "cell_code"


def is_box(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Element) and "realtype" in node


def shows_ladder(cell: nodes.container) -> bool:
    return any(raw.astext().startswith('<table class="ladder"') for raw in cell.findall(nodes.raw))
