"""Features with few values need no line: one pass adds up a node's rows for each value.

Each value has a bin of its own, so this is as exact as a scan. A feature's commonest value is not
counted but taken to have the rest, which makes a table of mostly zeros cheap.
"""

from typing import NamedTuple

import numpy as np

from treeproof.backends.compiled.instructions import LANES, add_pair, pick, prefetch
from treeproof.backends.compiled.jit import at, helper, kernel
from treeproof.backends.compiled.lines import FLAG_BITS, REPEAT
from treeproof.reference.problem import Array

MOST_VALUES = 32
MOST_CELLS = 200
"""Values × classes. Beyond these limits, reading the bins costs small nodes more than a line."""

MOST_BINS = 2**16 - LANES


class Bins(NamedTuple):
    """The counted features are its columns."""

    ranks: Array
    """By column and row: the rank of the value."""
    firsts: Array
    """By column: its first bin. The last entry is the number of bins."""
    commonest: Array
    """By column: the rank of its commonest value."""
    entries: Array
    """Row after row: the bins of its other values, padded with spare bins to whole `LANES`."""
    row_starts: Array
    cells: Array
    """Bin after bin: its rows and their sum of residuals, or its rows in each class."""
    cursors: Array


def worth_counting(values: Array, classes: int) -> Array:
    """By feature, from its number of values."""
    few = values <= min(MOST_VALUES, MOST_CELLS // max(classes, 1))
    return few & ((values * few).cumsum() <= MOST_BINS)


def make_bins(lines: Array, rows: int, features: Array, values: Array, classes: int) -> Bins:
    """For these features, from their sorted lines."""
    ranks = np.empty((len(features), rows), dtype=np.uint8)
    firsts, commonest = np.zeros(len(features) + 1, dtype=np.intp), np.empty_like(features)
    values.take(features).cumsum(out=firsts[1:])
    row_starts = np.zeros(rows + 1 if len(features) else 1, dtype=np.intp)
    others = _rank(lines, features, ranks, commonest)
    entries = np.empty(others + len(row_starts) * LANES, dtype=np.uint16)
    _list_entries(ranks, firsts, commonest, entries, row_starts)
    cells = np.zeros((firsts[-1] + LANES) * max(classes, 2))
    cursors = np.empty(MOST_VALUES, dtype=np.uint32)
    return Bins(ranks, firsts, commonest, entries, row_starts, cells, cursors)


@kernel
def _rank(lines: Array, features: Array, ranks: Array, commonest: Array) -> int:
    """Return the number of cells that do not hold their column's commonest value."""
    rows, others = ranks.shape[1], ranks.size
    for column in range(len(features)):
        line, rank, start, longest = lines[features[column]], 0, 0, 0
        for stop in range(1, rows + 1):
            ranks[column, line[stop - 1] >> FLAG_BITS] = rank
            if stop == rows or not line[stop] & REPEAT:
                if stop - start > longest:
                    commonest[column], longest = rank, stop - start
                rank, start = rank + 1, stop
        others -= longest
    return others


@kernel
def _list_entries(
    ranks: Array, firsts: Array, commonest: Array, entries: Array, row_starts: Array
) -> None:
    count = 0
    for row in range(len(row_starts) - 1):
        for column in range(len(ranks)):
            entries[at(count)] = firsts[column] + ranks[column, row]
            count += ranks[column, row] != commonest[column]
        while count % LANES:
            entries[count] = firsts[len(ranks)] + count % LANES
            count += 1
        row_starts[row + 1] = count


@helper
def add_residuals(bins: Bins, rows: Array, residuals: Array) -> None:
    _clear(bins, 2)
    for position in range(len(rows)):
        (first, stop), residual = _entries_of(bins, rows, position), residuals[position]
        while first < stop:
            for lane in range(LANES):
                add_pair(bins.cells, bins.entries[at(first + lane)] * 2, 1, residual)
            first += LANES


@helper
def add_labels(bins: Bins, rows: Array, labels: Array, width: int) -> None:
    _clear(bins, width)
    for position in range(len(rows)):
        (first, stop), label = _entries_of(bins, rows, position), labels[position]
        while first < stop:
            for lane in range(LANES):
                bins.cells[at(bins.entries[at(first + lane)] * width + label)] += 1
            first += LANES


@helper
def _entries_of(bins: Bins, rows: Array, position: int) -> tuple[int, int]:
    """A node's rows are scattered, so those a little further on are sent for now."""
    if position + 16 < len(rows):
        prefetch(bins.row_starts, rows[position + 16])
        soon = bins.row_starts[rows[position + 8]]
        prefetch(bins.entries, soon)
        prefetch(bins.entries, soon + 3 * LANES)
    return bins.row_starts[rows[position]], bins.row_starts[rows[position] + 1]


@helper
def _clear(bins: Bins, width: int) -> None:
    for cell in range(bins.firsts[len(bins.ranks)] * width):
        bins.cells[cell] = 0


@helper
def write_line(bins: Bins, column: int, rows: Array, start: int, line: Array) -> None:
    """The line that this column would have had, by a counting sort."""
    ranks, cursors = bins.ranks[column], bins.cursors
    values = bins.firsts[column + 1] - bins.firsts[column]
    for rank in range(values):
        cursors[rank] = 0
    for position in range(len(rows)):
        cursors[ranks[rows[position]]] += 1
    before = 0
    for rank in range(values):
        cursors[rank], before = before, before + cursors[rank]
    for position in range(len(rows)):
        own = ranks[rows[position]]
        line[cursors[own]] = (start + position) << FLAG_BITS | REPEAT
        cursors[own] += 1
    for rank in range(values):  # Each run ends where the next begins, and the last wraps round.
        line[at(pick(cursors[rank] < len(rows), cursors[rank], 0))] &= ~REPEAT
