"""A counterexample as lines of text, to be worked through by hand."""

from collections.abc import Iterator, Sequence

from treeproof.result import Choice, Counterexample
from treeproof.wording import printable, value_text

MOST_ROWS = 12
MOST_LEGAL = 4


def working(example: Counterexample) -> Iterator[tuple[str, list[str]]]:
    """Each section's heading and lines."""
    settings = ", ".join(f"{name}={value}" for name, value in example.params.items())
    yield f"Fit on this table{settings and ' with '}{settings}", _table(example)
    if example.predicted:
        yield "Predictions", _predictions(example)
    if example.tree:
        yield "A legal tree", _clipped(_tree(example), 2 * MOST_ROWS)
    for choice in example.choices[:3]:
        heading = f"Candidates at {choice.node} ({example.criterion} {choice.impurity:.4g})"
        yield heading, _candidates(choice)
    if example.snippet:
        yield "To repeat it without treeproof", list(map(printable, example.snippet.splitlines()))


def _table(example: Counterexample) -> list[str]:
    rows = [[row, *x, y] for row, (x, y) in enumerate(zip(example.X, example.y, strict=True))]
    return _clipped(_aligned([["row", *_names(example), "y"], *rows]), MOST_ROWS + 1)


def _predictions(example: Counterexample) -> list[str]:
    legal = example.legal[:MOST_LEGAL]
    header = [*_names(example), "got", *["legal", *["or"] * MOST_LEGAL][: len(legal)]]
    rows = [
        [*probe, said, *(answers[place] for answers in legal)]
        for place, (probe, said) in enumerate(zip(example.probes, example.predicted, strict=True))
    ]
    return _clipped(_aligned([header, *rows]), MOST_ROWS + 1)


def _tree(example: Counterexample) -> list[str]:
    return [
        "  " * node.depth
        + (node.condition or "root")
        + (f": rows {' '.join(map(str, node.rows))}" if len(node.rows) <= MOST_ROWS else "")
        + ("" if node.prediction is None else f" -> {printable(node.prediction)}")
        for node in example.tree
    ]


def _candidates(choice: Choice) -> list[str]:
    lowest = sorted(choice.candidates, key=lambda candidate: candidate.loss)[:MOST_ROWS]
    rows = [
        [one.split, f"{one.loss:.4g}", "best" * one.best]
        for one in choice.candidates
        if one in lowest
    ]
    lines = _aligned([["split", "loss", ""], *rows])
    left_out = len(choice.candidates) - len(rows)
    return lines + [f"and {left_out} with higher losses"] * bool(left_out)


def _names(example: Counterexample) -> list[str]:
    kinds = example.categorical or [False] * len(example.X[0])
    return [f"x{column}{' (levels)' * kind}" for column, kind in enumerate(kinds)]


def _aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[printable(value_text(value))[:60] for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def _clipped(lines: list[str], most: int) -> list[str]:
    if len(lines) <= most + 1:
        return lines
    return [*lines[:most], f"and {len(lines) - most} more, which --json gives in full"]
