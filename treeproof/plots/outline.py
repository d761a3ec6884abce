"""Which nodes of a tree fit in a picture, and where they go."""

import heapq
from dataclasses import dataclass, field

import numpy as np

from treeproof.backends.tree import Tree


@dataclass(eq=False)
class Box:
    nodes: list[int]
    """One node, or the small branches of a multiway split that share this box."""
    depth: int
    children: list["Box"] = field(default_factory=list)
    across: float = 0.0
    """The position among the boxes of its depth, in box widths."""


def outline(tree: Tree, max_leaves: int) -> list[Box]:
    """Open the nodes with the most rows first, until the boxes run out. Parents come first."""
    boxes = [Box([0], 0)]
    waiting, spare = [(0, 0)], max_leaves - 1
    while waiting and spare > 0:
        box = boxes[heapq.heappop(waiting)[1]]
        children = list(tree.children(box.nodes[0]))
        if len(box.nodes) > 1 or not children:
            continue
        room = spare + 1
        if len(children) > room and tree.branches[children].any():
            room = max(2, room // 2)  # Leave some for the splits below.
        groups = _groups(tree, children, room)
        spare -= len(groups) - 1
        for group in groups:
            heapq.heappush(waiting, (-int(tree.rows[group].sum()), len(boxes)))
            box.children.append(Box(group, box.depth + 1))
            boxes.append(box.children[-1])
    _place(boxes)
    return boxes


def leaves_below(tree: Tree) -> list[int]:
    leaves = (tree.branches == 0).astype(int)
    for tier in reversed(tree.tiers[1:]):
        np.add.at(leaves, tree.parent[tier], leaves[tier].copy())
    return list(leaves.tolist())


def _groups(tree: Tree, children: list[int], room: int) -> list[list[int]]:
    if len(children) <= room:
        return [[child] for child in children]
    by_size = sorted(children, key=lambda child: -tree.rows[child])
    return [*([child] for child in sorted(by_size[: room - 1])), by_size[room - 1 :]]


def _place(boxes: list[Box]) -> None:
    """Slide sibling subtrees together until they touch, and centre each parent over them."""
    edges: dict[Box, list[tuple[float, float]]] = {}
    for box in reversed(boxes):
        packed: list[tuple[float, float]] = []
        for child in box.children:
            own = edges.pop(child)
            gaps = (high - low + 1 for (_, high), (low, _) in zip(packed, own, strict=False))
            child.across = max(gaps, default=0.0)
            moved = [(low + child.across, high + child.across) for low, high in own]
            shared = [(low, high) for (low, _), (_, high) in zip(packed, moved, strict=False)]
            packed = shared + packed[len(shared) :] + moved[len(shared) :]
        middle = box.children[-1].across / 2 if box.children else 0.0
        for child in box.children:
            child.across -= middle
        edges[box] = [(0.0, 0.0), *((low - middle, high - middle) for low, high in packed)]
    for box in boxes:
        for child in box.children:
            child.across += box.across
