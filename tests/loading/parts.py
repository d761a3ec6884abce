"""Two small learners for the tests to wrap in each interface, and tables to try them on."""

import json
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from treeproof.contract import Params, Table, Unloadable
from treeproof.submission.opening import open_submission

IMPURITY = """
def gini(labels):
    return len(labels) - sum(labels.count(one) ** 2 for one in set(labels)) / len(labels)

def vote(labels):
    return max(sorted(set(labels)), key=labels.count)
"""
SPREAD = """
def mean(values):
    return sum(values) / len(values)

def sse(values):
    return sum((value - mean(values)) ** 2 for value in values)
"""
_THRESHOLDS = """
def cut_up(rows, labels, left, loss={loss}, leaf={leaf}):
    pairs, options = list(zip(map(list, rows), labels)), []
    for column in range(len(pairs[0][0]) if left and len(set(labels)) > 1 else 0):
        values = sorted({{row[column] for row, _ in pairs}})
        for threshold in [(a + b) / 2 for a, b in zip(values, values[1:])]:
            sides = [[p for p in pairs if (p[0][column] > threshold) == up] for up in (0, 1)]
            total = sum(loss([label for _, label in side]) for side in sides)
            options.append((total, column, threshold, sides))
    if not options:
        return (leaf(list(labels)),)
    _, column, threshold, sides = min(options)
    return column, threshold, [cut_up(*zip(*side), left - 1, loss, leaf) for side in sides]

def look_up(node, cells):
    while len(node) > 1:
        node = node[2][int(list(cells)[node[0]] > node[1])]
    return node[0]
"""
CART = IMPURITY + _THRESHOLDS.format(loss="gini", leaf="vote")
MEANS = SPREAD + _THRESHOLDS.format(loss="sse", leaf="mean")
ID3 = (
    IMPURITY
    + """
def branch_out(rows, labels, keys):
    def parts(key):
        pairs = list(zip(rows, labels))
        return {row[key]: [p for p in pairs if p[0][key] == row[key]] for row in rows}

    if not keys or len(set(labels)) == 1:
        return (vote(list(labels)),)
    key = min(keys, key=lambda k: sum(gini([p[1] for p in part]) for part in parts(k).values()))
    rest = [other for other in keys if other != key]
    return key, {level: branch_out(*zip(*part), rest) for level, part in parts(key).items()}

def look_up(node, cells):
    return node[0] if len(node) == 1 else look_up(node[1][cells[node[0]]], cells)
"""
)
PLAIN = """
class DecisionTree:
    def __init__(self, max_depth=5):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.root = cut_up(X, y, self.max_depth)

    def predict(self, X):
        return [look_up(self.root, row) for row in X]
"""

STEPS = np.array([[5.0, 1.0], [5.0, 2.0], [5.0, 3.0], [5.0, 4.0], [5.0, 5.0]])
CLASSES = Table(STEPS, np.array([2, 2, 0, 0, 1]), "classification", (False, False))
NUMBERS = Table(STEPS, np.array([1.5, 2.5, 9.0, 9.0, 12.0]), "regression", (False, False))
LEVELS = Table(STEPS - 1, np.array([2, 0, 2, 1, 0]), "classification", (True, True))
PROBES = np.array([[5.0, 4.6], [5.0, 2.4], [5.0, 2.6]])


def write(folder, files):
    """Each file's text, or a notebook's list of cells. Return the only file, or else the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            cells = [{"cell_type": "code", "source": [textwrap.dedent(one)]} for one in content]
            content = json.dumps({"cells": cells, "nbformat": 4})
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path if len(files) == 1 and "/" not in name else folder


def submit(folder, *parts, **interface):
    code = "".join(map(textwrap.dedent, parts))
    return open_submission(write(folder, {"work.py": code}), interface=interface, folder=folder)


def assert_classifies(backend):
    assert {"classification", "numeric"} <= backend.supports
    assert backend.fit(CLASSES, Params()).predict(PROBES) == [1, 2, 0]


def assert_obeys_depth(backend):
    assert backend.fit(CLASSES, Params(max_depth=1)).predict(PROBES) == [0, 2, 0]


def assert_regresses(backend):
    params = Params("squared_error", max_depth=1)
    assert backend.fit(NUMBERS, params).predict(PROBES) == [10, 2, 10]


def assert_takes_levels(backend):
    assert "categorical" in backend.supports
    assert backend.fit(LEVELS, Params()).predict(LEVELS.X) == [2, 0, 2, 1, 0]


def refusal(opening):
    with pytest.raises(Unloadable) as caught, opening:
        pass
    return caught.value


def run_snippet(code, folder):
    assert "treeproof" not in code
    script = f"{code}\nimport json\nprint(json.dumps(got))"
    output = subprocess.check_output([sys.executable, "-B", "-c", script], cwd=folder, text=True)
    return json.loads(output.splitlines()[-1])
