"""Where the boxes of a counterexample's tree go. A template turns them into SVG."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from treeproof.result import TreeNode

CHARACTER = 7.3
"""The width of one character of the 12 px monospaced font."""
LINE = 16
PADDING = 8
GAP = 12
DROP = 40
"""Between two levels: room for a branch's condition."""


@dataclass
class Box:
    node: TreeNode
    lines: list[str]
    children: list["Box"] = field(default_factory=list)
    x: float = 0.0
    """Of the box's centre."""
    y: float = 0.0

    @property
    def width(self) -> float:
        return max(map(len, self.lines)) * CHARACTER + 2 * PADDING

    @property
    def height(self) -> float:
        return len(self.lines) * LINE + PADDING

    @property
    def span(self) -> float:
        """The width that the subtree needs."""
        own = max(self.width, len(self.node.condition) * CHARACTER) + GAP
        return max(own, sum(child.span for child in self.children))


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    width: float
    height: float


def draw(nodes: Sequence[TreeNode]) -> Drawing:
    boxes = [Box(node, _lines(node)) for node in nodes]
    path: list[Box] = []
    for box in boxes:
        del path[box.node.depth :]
        if path:
            path[-1].children.append(box)
        path.append(box)
    _place(boxes[0], 0.0, 1.0)
    return Drawing(boxes, boxes[0].span, max(box.y + box.height for box in boxes) + 1)


def _lines(node: TreeNode) -> list[str]:
    if len(node.rows) > 12:
        lines = [f"{len(node.rows)} rows"]
    else:
        listed = " ".join(map(str, node.rows))
        lines = textwrap.wrap(f"{'row' if len(node.rows) == 1 else 'rows'} {listed}", 22)
    return lines if node.prediction is None else [*lines, f"predict {node.prediction}"]


def _place(box: Box, left: float, top: float) -> None:
    box.x, box.y = left + box.span / 2, top
    left += (box.span - sum(child.span for child in box.children)) / 2
    for child in box.children:
        _place(child, left, top + box.height + DROP)
        left += child.span
