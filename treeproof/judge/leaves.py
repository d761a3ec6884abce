"""Whether one leaf explains what a backend said about some probes."""

from collections.abc import Sequence
from typing import Any

from treeproof.judge.case import Observation
from treeproof.judge.grower import FLOAT32, Grower, Node
from treeproof.judge.layout import Mask, members


def leaf_explains(grower: Grower, seen: Observation, node: Node, probes: Mask) -> bool:
    site, asked = grower.site(node), members(probes)
    if seen.probabilities is not None:
        shares = grower.steps.shares(site)
        if not all(_all_close(seen.probabilities[probe], shares) for probe in asked):
            return False
    said = [seen.predictions[probe] for probe in asked]
    values = grower.steps.leaf_values(site)
    if seen.case.task == "classification" or values == [None]:
        return any(said.count(value) == len(said) for value in values)
    slack = FLOAT32 * max(abs(grower.layout.classes[0][0]), abs(grower.layout.classes[-1][0]))
    return any(all(is_close(one, value, slack) for one in said) for value in values)


def is_close(said: Any, expected: float, slack: float) -> bool:
    return isinstance(said, int | float) and abs(said - expected) <= slack


def _all_close(said: Any, expected: Sequence[float]) -> bool:
    return (
        isinstance(said, list | tuple)
        and len(said) == len(expected)
        and all(is_close(one, share, FLOAT32) for one, share in zip(said, expected, strict=True))
    )
