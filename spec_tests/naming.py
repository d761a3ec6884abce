"""Naming a mistake in a function, which the judge of trees does not see."""

from collections.abc import Iterable
from typing import NamedTuple


class Slip(NamedTuple):
    id: str
    diagnosis: str


def named(explanations: Iterable[Slip]) -> dict[str, str]:
    """Details for `Broken`. A wrong diagnosis is worse than none, so it must be the only one."""
    found = set(explanations)
    return dict(zip(("mistake", "diagnosis"), found.pop(), strict=True)) if len(found) == 1 else {}
