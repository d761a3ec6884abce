"""What the search's records leave out, to save memory while the lines are held.

The nodes are in breadth-first order, and the targets are listed leaf after leaf. So each node has
one stretch of them. Leaves read their own stretch, and the other nodes combine their children.
"""

from treeproof.backends.compiled.instructions import part
from treeproof.backends.compiled.jit import at, helper, kernel, whole
from treeproof.backends.tree import LEAF
from treeproof.reference.problem import Array


@kernel
def find_children(sizes: Array, feature: Array, starts: Array, branches: Array) -> None:
    """A split's children are the next few nodes whose stretches fill its own."""
    child = 1
    for node in range(len(sizes)):
        filled = 0
        while feature[node] != LEAF and filled < sizes[node]:
            starts[at(child)] = starts[node] + filled
            filled += sizes[at(child)]
            branches[node] += 1
            child += 1


@kernel
def count_classes(
    sizes: Array, starts: Array, branches: Array, labels: Array, counts: Array
) -> None:
    child = len(sizes)
    for node in range(len(sizes) - 1, -1, -1):
        if branches[node] == 0:
            for place in range(starts[node], starts[node] + sizes[node]):
                counts[at(node), labels[at(place)]] += 1
        for _ in range(branches[node]):
            child -= 1
            for label in range(counts.shape[1]):
                counts[at(node), label] += counts[at(child), label]


@kernel
def average(
    sizes: Array, starts: Array, branches: Array, y: Array, means: Array, losses: Array
) -> None:
    """Until the end, each mean lacks its node's first target, lest a large offset round it."""
    stop = len(sizes)
    for node in range(len(sizes) - 1, -1, -1):
        if branches[node] == 0:
            means[node], losses[node] = _spread(part(y, whole(starts[node]), sizes[node]))
            continue
        children = range(stop - branches[node], stop)
        first, total, loss = y[starts[node]], 0.0, 0.0
        for child in children:
            total += sizes[child] * (y[starts[child]] - first + means[child])
        mean = total / sizes[node]
        for child in children:
            gap = y[starts[child]] - first + means[child] - mean
            loss += losses[child] + sizes[child] * gap**2
        means[node], losses[node] = mean, loss
        stop -= branches[node]
    for node in range(len(sizes)):
        means[node] += y[starts[node]]


@helper
def _spread(y: Array) -> tuple[float, float]:
    """The mean less the first target, and the squared error."""
    total, loss = 0.0, 0.0
    for position in range(len(y)):
        total += y[position] - y[0]
    mean = total / len(y)
    for position in range(len(y)):
        loss += (y[position] - y[0] - mean) ** 2
    return mean, loss
