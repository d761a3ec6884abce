"""Whether one leaf explains what a backend said about some probes."""

from collections.abc import Sequence
from typing import Any

from treeproof.judge.case import Observation
from treeproof.judge.grower import FLOAT32, Grower, Node
from treeproof.judge.layout import Mask, members


def leaf_conflict(grower: Grower, seen: Observation, node: Node, probes: Mask) -> Mask:
    """A few of the probes that no one legal leaf explains, or 0 if one explains them all."""
    site, asked = grower.site(node), members(probes)
    if seen.probabilities is not None:
        shares = grower.steps.shares(site)
        for probe in asked:
            if not _all_close(seen.probabilities[probe], shares):
                return 1 << probe
    slack = None
    if seen.case.task == "regression":
        y = seen.case.y[: len(seen.case.y) - seen.case.filler]
        slack = FLOAT32 * max(map(abs, (*y, *site.targets) if seen.case.filler else y))
    found = 0
    for value in grower.steps.leaf_values(site):
        wrong = (probe for probe in asked if not _is(seen.predictions[probe], value, slack))
        if (probe_number := next(wrong, None)) is None:
            return 0
        found |= 1 << probe_number
    return found


def _is(said: Any, value: Any, slack: float | None) -> bool:
    return bool(said == value) if slack is None or value is None else _is_close(said, value, slack)


def _is_close(said: Any, expected: float, slack: float) -> bool:
    return isinstance(said, int | float) and abs(said - expected) <= slack


def _all_close(said: Any, expected: Sequence[float]) -> bool:
    return (
        isinstance(said, list | tuple)
        and len(said) == len(expected)
        and all(_is_close(one, share, FLOAT32) for one, share in zip(said, expected, strict=True))
    )
