from collections import Counter
from itertools import pairwise
from math import log2


def entropy(rows):
    counts = Counter(label for _, label in rows).values()
    return -sum(n / len(rows) * log2(n / len(rows)) for n in counts)


def splits(rows):
    for column in reversed(range(len(rows[0][0]))):
        for low, high in pairwise(sorted({x[column] for x, _ in rows})):
            cut = (low + high) / 2
            below = [row for row in rows if row[0][column] <= cut]
            above = [row for row in rows if row[0][column] > cut]
            yield (
                len(below) * entropy(below) + len(above) * entropy(above),
                column,
                cut,
                below,
                above,
            )


def build(rows, levels):
    options = list(splits(rows)) if levels != 0 and entropy(rows) > 0 else []
    if not options:
        return {"answer": Counter(label for _, label in rows).most_common(1)[0][0]}
    _, column, cut, below, above = min(options, key=lambda option: option[0])
    return {
        "column": column,
        "cut": cut,
        True: build(below, levels - 1),
        False: build(above, levels - 1),
    }


def answer(tree, x):
    return tree["answer"] if "answer" in tree else answer(tree[x[tree["column"]] <= tree["cut"]], x)


class EntropyTree:
    def __init__(self, max_depth=10):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.tree = build(list(zip(X, y, strict=True)), self.max_depth)

    def predict(self, X):
        return [answer(self.tree, x) for x in X]
