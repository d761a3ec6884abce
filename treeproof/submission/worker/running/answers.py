"""Reading whatever `predict` returns. A snippet that needs one of these functions quotes it."""

from __future__ import annotations

from typing import Any


def as_list(answers: Any) -> list[Any]:
    """One plain value for each row."""
    if hasattr(answers, "columns"):
        answers = answers.iloc[:, -1]
    if hasattr(answers, "iloc") and set(answers.index) == set(range(len(answers))):
        answers = answers.sort_index()
    if isinstance(answers, dict):
        answers = [answers[row] for row in range(len(answers))]
    values = []
    for value in answers.tolist() if hasattr(answers, "tolist") else answers:
        if isinstance(value, dict) and all(hasattr(n, "__float__") for n in value.values()):
            value = max(value, key=value.__getitem__, default=None)  # a leaf's counts by label
        value = value.tolist() if hasattr(value, "tolist") else value
        while isinstance(value, (list, tuple)) and len(value) == 1:
            value = value[0].tolist() if hasattr(value[0], "tolist") else value[0]
        values.append(value)
    return values


def as_shares(answers: Any, tree: Any, labels: list[Any]) -> list[list[float]]:
    """For each row, the probability of each of `labels`."""
    if hasattr(answers, "columns"):
        answers = answers.to_numpy()
    order = list(getattr(tree, "classes_", labels))
    rows = []
    for row in answers:
        if not isinstance(row, dict) and len(row) == len(order) == len(labels):
            row = dict(zip(order, row))
        shares = [row.get(label, 0) for label in labels] if isinstance(row, dict) else row
        rows.append([float(share) for share in shares])
    return rows


def plain(value: Any, depth: int = 0) -> Any:
    """What JSON can carry, in at most `depth` levels of lists. Anything else is described."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, bool):
        return int(value)
    if value is None or isinstance(value, (int, float)):
        return value
    if isinstance(value, str):
        return value[:200]
    if depth and hasattr(value, "__iter__") and not isinstance(value, dict):
        return [plain(item, depth - 1) for item in value]
    return float(value) if hasattr(value, "__float__") else f"<{type(value).__name__}>"
