"""Setting aside the memory for a search, and turning what it found into a tree."""

import numpy as np

from treeproof.backends.assembly import assemble
from treeproof.backends.compiled.gains import CRITERIA, Targets
from treeproof.backends.compiled.jit import at, kernel
from treeproof.backends.compiled.lines import MOST_ROWS
from treeproof.backends.compiled.search import NODE, Rules, Work, search
from treeproof.backends.compiled.sorting import sort_features
from treeproof.backends.encoding import Coded
from treeproof.backends.impurity import criterion_of, entropy_table
from treeproof.backends.tree import Tree
from treeproof.errors import UsageError
from treeproof.reference.losses import TIE
from treeproof.reference.problem import Array, Params


def grow(table: Coded, params: Params) -> Tree:
    if len(table) >= MOST_ROWS:
        raise UsageError(f"The compiled backend takes fewer than {MOST_ROWS:,} rows.")
    nodes, rows = _search(table, params)
    order = np.empty(len(nodes), dtype=np.uint32)
    _breadth_first(nodes, np.zeros(len(nodes) + 1, dtype=np.uint32), order)
    nodes = nodes.take(order)
    sizes, feature, branches = (
        nodes[name].astype(np.intp) for name in ("size", "feature", "branches")
    )
    if table.classes:
        value = np.zeros((len(nodes), table.classes), dtype=np.intp)
        labels = table.y.take(rows).astype(np.uint32)
        _count_classes(sizes, branches, labels, np.zeros(len(nodes), dtype=np.intp), value)
    else:
        value = nodes["mean"].copy()
    edges = nodes["before"][1:], nodes["first"][1:]
    return assemble(table, sizes, nodes["loss"].copy(), value, feature, branches, *edges)


def _search(table: Coded, params: Params) -> tuple[Array, Array]:
    """The nodes as they were found, and the rows listed leaf after leaf."""
    size, criterion = len(table), criterion_of(table, params)
    depth = size if params.max_depth is None else min(params.max_depth, size)
    rules = Rules(
        CRITERIA.index(criterion),
        int(depth),
        int(max(params.min_samples_split, 2 * params.min_samples_leaf)),
        int(params.min_samples_leaf),
        float(params.min_gain * size),
        TIE,
    )
    most_leaves = size if any(table.categorical) else min(size, 2 ** min(depth, 32))
    work = _work(table, most_leaves)
    nodes = np.empty(2 * most_leaves, dtype=NODE)
    return nodes[: search(work, _targets(table, criterion), rules, nodes)], work.rows


def _work(table: Coded, most_leaves: int) -> Work:
    size, width = table.X.shape
    stride = (size | 15) + 1 | 16  # An odd number of cache lines, lest all lines share one set.
    lines = np.empty((width + 1, stride), dtype=np.uint32)
    sort_features(table.X, lines)
    multiway = size if any(table.categorical) else 0
    return Work(
        lines.ravel(),
        stride,
        categorical=np.array(table.categorical, dtype=bool),
        best=np.empty(width),
        rows=np.arange(size, dtype=np.uint32),
        moved=np.empty(size, dtype=np.uint32),
        child_at=np.empty(multiway, dtype=np.uint32),
        bounds=np.zeros(multiway + 3, dtype=np.uint32),
        spare=np.empty(size + multiway, dtype=np.uint32),
        waiting=np.empty((most_leaves, 2), dtype=np.uint32),
    )


def _targets(table: Coded, criterion: str) -> Targets:
    size = len(table)
    sums = size if criterion in ("squared_error", "gini") else 0
    inverse = np.arange(float(sums))
    np.divide(1, inverse[1:], out=inverse[1:])
    nlogn, unit = entropy_table(size if criterion == "entropy" else 0)
    return Targets(
        np.require(table.y, np.float64, "CW"),
        residuals=np.empty(sums),
        weights=np.empty(sums),
        labels=np.empty(size if table.classes else 0, dtype=np.uint32),
        numbers=np.full(table.classes, -1),
        totals=np.empty(table.classes, dtype=np.int64),
        counts=np.empty(table.classes, dtype=np.int64),
        by_cut=np.empty(size - sums, dtype=np.int64),
        inverse=inverse,
        nlogn=nlogn,
        unit=unit,
    )


@kernel
def _breadth_first(nodes: Array, cursors: Array, order: Array) -> None:
    """A counting sort by depth."""
    for node in range(len(nodes)):
        cursors[at(nodes[node]["depth"] + 1)] += 1
    for depth in range(len(nodes)):
        cursors[depth + 1] += cursors[depth]
    for node in range(len(nodes)):
        depth = at(nodes[node]["depth"])
        order[cursors[depth]] = node
        cursors[depth] += 1


@kernel
def _count_classes(
    sizes: Array, branches: Array, labels: Array, starts: Array, counts: Array
) -> None:
    """Leaves count their own stretch of `labels`, and the other nodes add up their children."""
    child = 1
    for node in range(len(sizes)):
        start = starts[node]
        for _ in range(branches[node]):
            starts[child] = start
            start += sizes[child]
            child += 1
    for node in range(len(sizes) - 1, -1, -1):
        if branches[node] == 0:
            for place in range(starts[node], starts[node] + sizes[node]):
                counts[at(node), labels[at(place)]] += 1
        for _ in range(branches[node]):
            child -= 1
            for label in range(counts.shape[1]):
                counts[at(node), label] += counts[at(child), label]
