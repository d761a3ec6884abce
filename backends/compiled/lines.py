"""A node's rows in the order of one feature, and how a split divides them without sorting.

The rows of a node have neighbouring *places*, and are given new ones at each split, so that what a
node reads lies together in memory. A line has a 32-bit word for each row: its place and two flags.

To divide a line is to copy it to `target`, child after child, in the same order within each child.
`moved` has the new word for each old place.
"""

from treeproof.backends.compiled.jit import at, helper, pick
from treeproof.reference.problem import Array

FLAG_BITS, FLAGS = 2, 3
MOST_ROWS = 2 ** (32 - FLAG_BITS)

REPEAT = 1
"""This row has the same value as the one before, so no cut goes between them."""

MANY_REPEATS = 2
"""On a line's first word: a branch on `REPEAT` would often be mispredicted."""

CONSTANT = 3
"""On a line's first word: the feature has one value here, and the other words are not kept up."""


@helper
def mark(line: Array) -> None:
    """Set the first word's flags from the others'."""
    repeats = 0
    for position in range(len(line)):
        repeats += line[position] & REPEAT
    if repeats == len(line) - 1:
        line[0] |= CONSTANT
    elif repeats * 32 > len(line):
        line[0] |= MANY_REPEATS


@helper
def divide_in_two(line: Array, target: Array, moved: Array, cut: int, boundary: int) -> None:
    """The left child has `cut` rows, and their new words are below `boundary`."""
    state = line[0] & FLAGS
    if state == CONSTANT:
        target[0] = target[at(cut)] = CONSTANT
    elif state == MANY_REPEATS:
        _with_many_repeats(line, target, moved, cut, boundary)
        mark(target[: at(cut)])
        mark(target[at(cut) :])
    else:
        _with_few_repeats(line, target, moved, cut, boundary)


@helper
def _with_few_repeats(line: Array, target: Array, moved: Array, cut: int, boundary: int) -> None:
    left, right = 0, cut
    for position in range(len(line)):
        word = moved[line[position] >> FLAG_BITS]
        goes_left = word < boundary
        if line[position] & REPEAT:
            word |= _still_repeats(line, moved, position, boundary)
        target[at(pick(goes_left, left, right))] = word
        left += goes_left
        right += not goes_left


@helper
def _still_repeats(line: Array, moved: Array, position: int, boundary: int) -> int:
    """Whether an earlier row with this row's value takes the same side."""
    goes_left = moved[line[position] >> FLAG_BITS] < boundary
    while line[position] & REPEAT:
        position -= 1
        if (moved[line[position] >> FLAG_BITS] < boundary) == goes_left:
            return REPEAT
    return 0


@helper
def _with_many_repeats(line: Array, target: Array, moved: Array, cut: int, boundary: int) -> None:
    """The two bits of `met` say whether each side has met the current value."""
    left, right, met = 0, cut, 0
    for position in range(len(line)):
        word = moved[line[position] >> FLAG_BITS]
        goes_left = word < boundary
        met &= -(line[position] & REPEAT)
        target[at(pick(goes_left, left, right))] = word | ((met >> goes_left) & REPEAT)
        met |= 1 + goes_left
        left += goes_left
        right += not goes_left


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
        mark(target[bounds[child] : bounds[child + 1]])
