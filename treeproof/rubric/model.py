"""A rubric, once read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from treeproof.limits import Limits

Part = tuple[str, str]
"""A clause id and a variant."""


@dataclass(frozen=True)
class Rubric:
    """The default is no rubric: test what is found, by the lectures' conventions."""

    name: str | None = None
    """As the user gave it: a shipped rubric's name, or a path."""
    title: str = ""
    folder: Path | None = None
    """Where the rubric's file is. Paths in `interface` are relative to it."""
    interface: Mapping[str, Any] = field(default_factory=dict)
    conventions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values allowed for each convention. One that is absent allows only the lectures'."""
    limits: Limits = field(default_factory=Limits)
    points: Mapping[Part, float] | None = None
    """Everything listed is required. None gives a point to each required clause that was tested."""
