"""A node's rows in the order of one feature, and how a split divides them without sorting.

The rows of a node have neighbouring *places*, and are given new ones at each split, so that what a
node reads lies together in memory. A line has a 32-bit word for each row: its place and two flags.

To divide a line is to copy it to `target`, child after child, in the same order within each child.
`moved` has the new word for each old place.
"""

from treeproof.backends.compiled.jit import at, helper, part, pick
from treeproof.reference.problem import Array

FLAG_BITS, FLAGS = 2, 3
MOST_ROWS = 2 ** (32 - FLAG_BITS)

REPEAT = 1
"""This row has the same value as the one before, so no cut goes between them."""

HAS_REPEATS = 2
"""On a line's first word: some other word has `REPEAT`. Lines without it take faster loops."""

CONSTANT = 3
"""On a line's first word: the feature has one value here, and the other words are not kept up."""


@helper
def mark(line: Array) -> None:
    """Set the first word's flags from the others'."""
    repeats = 0
    for position in range(len(line)):
        repeats += line[position] & REPEAT
    line[0] |= pick(repeats == len(line) - 1, CONSTANT, pick(repeats > 0, HAS_REPEATS, 0))


@helper
def divide_in_two(line: Array, target: Array, moved: Array, cut: int, boundary: int) -> None:
    """The left child has `cut` rows, and their new words are below `boundary`."""
    state = line[0] & FLAGS
    if state == CONSTANT:
        target[0] = target[at(cut)] = CONSTANT
    elif state == HAS_REPEATS:
        _with_repeats(line, target, moved, cut, boundary)
        mark(part(target, 0, cut))
        mark(part(target, cut, len(line) - cut))
    else:
        _without_repeats(line, target, moved, cut, boundary)


@helper
def _without_repeats(line: Array, target: Array, moved: Array, cut: int, boundary: int) -> None:
    left = 0
    for position in range(len(line)):
        word = moved[line[position] >> FLAG_BITS]
        goes_left = word < boundary
        target[at(pick(goes_left, left, cut + position - left))] = word
        left += goes_left


@helper
def _with_repeats(line: Array, target: Array, moved: Array, cut: int, boundary: int) -> None:
    """The two bits of `met` say whether each side has met the current value."""
    left, met = 0, 0
    for position in range(len(line)):
        word = moved[line[position] >> FLAG_BITS]
        goes_left = word < boundary
        met &= -(line[position] & REPEAT)
        target[at(pick(goes_left, left, cut + position - left))] = word | (
            (met >> goes_left) & REPEAT
        )
        met |= 1 + goes_left
        left += goes_left


@helper
def divide_in_many(
    line: Array, target: Array, moved: Array, child_at: Array, bounds: Array, spare: Array
) -> None:
    """`child_at` has each old place's child, and child i runs from `bounds[i]` to the next."""
    children = len(bounds) - 1
    if line[0] & FLAGS == CONSTANT:
        for child in range(children):
            target[bounds[child]] = CONSTANT
        return
    cursors, last_ranks, rank = spare[:children], spare[children:], 0
    for child in range(children):
        cursors[child], last_ranks[child] = bounds[child], 0
    for position in range(len(line)):
        place = line[position] >> FLAG_BITS
        child = child_at[place]
        rank += 1 - (line[position] & REPEAT)
        target[cursors[child]] = moved[place] | (last_ranks[child] == rank)
        last_ranks[child] = rank
        cursors[child] += 1
    for child in range(children):
        mark(part(target, bounds[child], bounds[child + 1] - bounds[child]))
