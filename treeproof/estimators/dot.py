"""A tree in Graphviz's DOT language."""

from treeproof.backends.tree import LEAF
from treeproof.backends.wording import Wording


def export(wording: Wording, max_depth: int | None) -> str:
    tree, lines = wording.tree, ["digraph tree {", '  node [shape=box, fontname="Helvetica"];']
    lines.append('  edge [fontname="Helvetica"];')
    for node, depth in tree.walk(max_depth):
        if tree.feature[node] == LEAF or depth == max_depth:
            style = "rounded" if tree.feature[node] == LEAF else "dashed"
            label = _label(wording.prediction(node), wording.support(node))
            lines.append(f"  {node} [label={label}, style={style}];")
        else:
            lines.append(f"  {node} [label={_label(wording.feature(node))}];")
        if node:
            lines.append(f"  {tree.parent[node]} -> {node} [label={_label(wording.branch(node))}];")
    return "\n".join([*lines, "}"])


def _label(*lines: str) -> str:
    """Graphviz reads backslash codes and HTML entities inside a quoted label."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
