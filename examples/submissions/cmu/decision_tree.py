"""A solution for the `cmu` rubric."""

import sys
from collections import Counter
from math import log2
from pathlib import Path


def read(path):
    header, *lines = Path(path).read_text().splitlines()
    return header.split("\t"), [line.split("\t") for line in lines]


def entropy(rows):
    counts = Counter(row[-1] for row in rows).values()
    return sum(count / len(rows) * log2(len(rows) / count) for count in counts)


def sides(rows, column):
    return {value: [row for row in rows if row[column] == value] for value in "01"}


def gain(rows, column):
    parts = sides(rows, column).values()
    return entropy(rows) - sum(len(part) / len(rows) * entropy(part) for part in parts)


def grow(rows, depth_left):
    best = max(range(len(rows[0]) - 1), key=lambda column: gain(rows, column))
    if depth_left == 0 or gain(rows, best) < 1e-12:
        return Counter(row[-1] for row in rows).most_common(1)[0][0]
    return best, {value: grow(part, depth_left - 1) for value, part in sides(rows, best).items()}


def predict(tree, row):
    return tree if isinstance(tree, str) else predict(tree[1][row[tree[0]]], row)


def write_predictions(tree, rows, path):
    """Return the share of them that are wrong."""
    Path(path).write_text("".join(f"{predict(tree, row)}\n" for row in rows))
    return sum(predict(tree, row) != row[-1] for row in rows) / len(rows)


if __name__ == "__main__":
    train, test, depth, train_out, test_out, metrics_out, print_out = sys.argv[1:]
    header, rows = read(train)
    tree = grow(rows, int(depth))
    train_error = write_predictions(tree, rows, train_out)
    test_error = write_predictions(tree, read(test)[1], test_out)
    Path(metrics_out).write_text(f"error(train): {train_error}\nerror(test): {test_error}\n")
    Path(print_out).write_text(f"{header}\n{tree}\n")
