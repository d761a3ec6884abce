"""Growing depth first, so that a small node's lines stay in the processor's cache."""

from typing import NamedTuple

import numpy as np

from treeproof.backends.compiled import gains
from treeproof.backends.compiled.gains import SQUARED_ERROR, Node, Targets
from treeproof.backends.compiled.jit import at, helper, kernel, larger, part, step
from treeproof.backends.compiled.lines import (
    CONSTANT,
    FLAG_BITS,
    FLAGS,
    REPEAT,
    divide_in_many,
    divide_in_two,
    mark,
)
from treeproof.reference.problem import Array

NODE = np.dtype(
    [(name, np.float64) for name in ("loss", "mean")]
    + [(name, np.int32) for name in ("size", "depth", "feature", "branches", "before", "first")]
)
"""`first` is the node's first row in its parent's chosen line, and `before` stood before that."""


class Rules(NamedTuple):
    criterion: int
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    least_gain: float
    tie: float


class Work(NamedTuple):
    lines: Array
    """One more than the features. Dividing moves each line into the slot that the last one left."""
    stride: int
    categorical: Array
    best: Array
    """By feature: its best gain in the node in hand."""
    rows: Array
    """By place: the row."""
    moved: Array
    child_at: Array
    bounds: Array
    spare: Array
    waiting: Array
    """A stack of nodes, each with its first place."""


@kernel
def search(work: Work, targets: Targets, rules: Rules, nodes: Array) -> int:
    """Fill `nodes`, and return their number. Siblings are neighbours, and follow their parent."""
    for feature in range(len(work.categorical)):
        mark(part(work.lines, feature * work.stride, len(work.rows)))
    nodes[0]["size"], nodes[0]["depth"] = len(work.rows), 0
    work.waiting[0, 0] = work.waiting[0, 1] = 0
    count, waiting = 1, 1
    while waiting:
        waiting -= 1
        record, start = nodes[work.waiting[waiting, 0]], np.int64(work.waiting[waiting, 1])
        rows, depth = part(work.rows, start, record["size"]), np.int64(record["depth"])
        if rules.criterion == SQUARED_ERROR:
            node = gains.summarise_numbers(targets, rows, start)
        else:
            node = gains.summarise_labels(targets, rows, start, rules.criterion)
        record["loss"], record["mean"] = node.loss, node.mean
        record["feature"], record["branches"] = -1, 0
        if not node.impure or not _may_split(rules, node.size, depth):
            continue
        offset = -depth % (len(work.categorical) + 1) * work.stride + start
        feature, cut, is_last = _best_split(work, targets, rules, node, offset)
        if feature < 0:
            continue

        line = part(work.lines, _seek(work, offset, feature), node.size)
        branches = _bound_children(work, line, cut)
        record["feature"], record["branches"] = feature, branches
        _move_rows(work, line, start)
        goes_on = False
        for child in range(branches - 1, -1, -1):
            first, born = np.int64(work.bounds[child]), nodes[count + child]
            born["size"], born["depth"] = work.bounds[child + 1] - first, depth + 1
            born["first"], born["before"] = rows[first], rows[first - 1]
            goes_on |= _may_split(rules, born["size"], depth + 1)
            work.waiting[waiting, 0], work.waiting[waiting, 1] = count + child, start + first
            waiting += 1
        count += branches
        if goes_on and not is_last:
            _divide_lines(work, line, offset, start, branches)
    return count


@helper
def _may_split(rules: Rules, size: int, depth: int) -> bool:
    return depth < rules.max_depth and size >= rules.min_samples_split


@helper
def _seek(work: Work, first: int, feature: int) -> int:
    """Where a node's line begins, given where its first feature's does."""
    offset = first + feature * work.stride
    return offset - len(work.lines) if offset >= len(work.lines) else offset


@step
def _best_split(
    work: Work, targets: Targets, rules: Rules, node: Node, offset: int
) -> tuple[int, int, bool]:
    """The feature or -1, the rows left of the cut or 0 if multiway, and if all branches are pure.

    Of tied candidates, the first feature wins, and then the lowest threshold.
    """
    gains.prepare(targets, node)
    least, tie, top = rules.min_samples_leaf, rules.tie * node.loss, -np.inf
    perfect = node.loss - tie / 1000
    for feature in range(len(work.categorical)):
        line = part(work.lines, _seek(work, offset, feature), node.size)
        if line[0] & FLAGS == CONSTANT:
            gain = -np.inf
        elif work.categorical[feature]:
            gain = gains.multiway_gain(targets, node, line, least)
        elif node.scan == SQUARED_ERROR:
            gain = gains.best_by_residuals(targets, line, least)
        else:
            gain, _ = gains.scan(targets, node, line, least, np.inf)
        work.best[feature], top = gain, larger(gain, top)
        if top >= perfect:
            break
    if not top + tie >= rules.least_gain:
        return -1, 0, False

    feature, cut, enough = 0, 0, top - tie
    while work.best[feature] < enough:
        feature += 1
    if not work.categorical[feature]:
        line = part(work.lines, _seek(work, offset, feature), node.size)
        while cut == 0:  # Summed from the other end, the best gain may round to just too little.
            enough, cut = gains.scan(targets, node, line, least, enough)
    return feature, cut, node.classes > 0 and top >= perfect


@helper
def _bound_children(work: Work, line: Array, cut: int) -> int:
    """Note where each child begins in the line, and where the last ends. Return their number."""
    branches, work.bounds[1] = 2, cut
    if cut == 0:
        branches = 1
        for position in range(1, len(line)):
            if not line[position] & REPEAT:
                work.bounds[branches] = position
                branches += 1
    work.bounds[branches] = len(line)
    return branches


@helper
def _move_rows(work: Work, line: Array, start: int) -> None:
    """Give the node's rows new places, in the order of this line."""
    rows, moved, spare = work.rows, work.moved, work.spare
    for position in range(len(line)):
        place = line[position] >> FLAG_BITS
        spare[position], moved[place] = rows[place], (start + position) << FLAG_BITS
    for position in range(len(line)):
        rows[at(start + position)] = spare[position]


@step
def _divide_lines(work: Work, chosen: Array, offset: int, start: int, branches: int) -> None:
    size, cut, bounds = len(chosen), np.int64(work.bounds[1]), work.bounds[: branches + 1]
    if branches > 2:
        for child in range(branches):
            for position in range(bounds[child], bounds[child + 1]):
                work.child_at[chosen[position] >> FLAG_BITS] = child
    target = part(work.lines, _seek(work, offset, len(work.categorical)), size)
    for feature in range(len(work.categorical)):
        line = part(work.lines, _seek(work, offset, feature), size)
        if branches == 2:
            divide_in_two(line, target, work.moved, cut, (start + cut) << FLAG_BITS)
        else:
            divide_in_many(line, target, work.moved, work.child_at, bounds, work.spare)
        target = line
