import numpy as np


def is_discrete(column):
    return column.dtype == "category"


def shares(Y):
    return np.unique(np.asarray(Y), return_counts=True)[1] / len(Y)


def entropy(Y):
    return -np.sum(shares(Y) * np.log2(shares(Y)))


def gini_index(Y):
    return 1 - np.sum(shares(Y) ** 2)


def candidates(X):
    """Each split: its column, its threshold if any, and the branch that each row takes."""
    for name, column in X.items():
        values = np.unique(np.asarray(column))
        if not is_discrete(column):
            for threshold in (values[:-1] + values[1:]) / 2:
                yield name, threshold, np.asarray(column) <= threshold
        elif len(values) > 1:
            yield name, None, np.asarray(column)
