"""Names that NumPy and pandas have dropped, and whose meaning is beyond doubt."""

from __future__ import annotations

import math
import sys
from collections.abc import Collection
from typing import Any

NUMPY = {
    **{kind.__name__: kind for kind in (int, float, bool, str, object)},
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), math.inf),
    **dict.fromkeys(("NaN", "NAN"), math.nan),
    "NINF": -math.inf,
    "math": math,
}
RENAMED_IN_NUMPY = {"float_": "float64", "product": "prod", "alltrue": "all", "mat": "asmatrix"}


def restore(package: str, attributes: Collection[str]) -> None:
    """Put back those that the student's code mentions, so that it runs as it did in its day."""
    if package == "numpy":
        numpy = vars(sys.modules["numpy"])
        known = {**NUMPY, **{old: numpy[new] for old, new in RENAMED_IN_NUMPY.items()}}
        for name in known.keys() & attributes:
            numpy.setdefault(name, known[name])
    if package == "pandas":
        for kind in (sys.modules["pandas"].Series, sys.modules["pandas"].DataFrame):
            methods = {"iteritems": kind.items, "as_matrix": kind.to_numpy, "append": _append}
            for name in methods.keys() & attributes:
                if not hasattr(kind, name):
                    setattr(kind, name, methods[name])


def _append(self: Any, other: Any, ignore_index: bool = False, **options: Any) -> Any:
    pandas = sys.modules["pandas"]
    parts = other if isinstance(other, (list, tuple)) else [other]
    if self.ndim == 2:
        parts = [one if hasattr(one, "columns") else pandas.DataFrame([one]) for one in parts]
    return pandas.concat([self, *parts], ignore_index=ignore_index, **options)
