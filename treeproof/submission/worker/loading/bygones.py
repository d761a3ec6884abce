"""What NumPy and pandas have dropped, and whose meaning is beyond doubt."""

from __future__ import annotations

import sys
from collections.abc import Collection
from functools import lru_cache

NUMPY = {
    **{name: name for name in ("int", "float", "bool", "str", "object")},
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "np.inf"),
    **dict.fromkeys(("NaN", "NAN"), "np.nan"),
    "NINF": "-np.inf",
    "math": "__import__('math')",
    "float_": "np.float64",
    "product": "np.prod",
    "alltrue": "np.all",
    "mat": "np.asmatrix",
    "row_stack": "np.vstack",
}
APPEND = (
    "lambda self, more, ignore_index=False, **_: pd.concat([self, *{}], ignore_index=ignore_index)"
)
PARTS = "(more if isinstance(more, (list, tuple)) else [more])"
ROWS = f"[one if hasattr(one, 'columns') else pd.DataFrame([one]) for one in {PARTS}]"
FORMER = {
    "numpy": {f"np.{name}": code for name, code in NUMPY.items()},
    "pandas": {
        "pd.Series.iteritems": "pd.Series.items",
        "pd.Series.as_matrix": "pd.Series.to_numpy",
        "pd.Series.ravel": "pd.Series.to_numpy",
        "pd.Series.append": APPEND.format(PARTS),
        "pd.DataFrame.iteritems": "pd.DataFrame.items",
        "pd.DataFrame.as_matrix": "pd.DataFrame.to_numpy",
        "pd.DataFrame.applymap": "pd.DataFrame.map",
        "pd.DataFrame.append": APPEND.format(ROWS),
    },
}


def restore(package: str, attributes: Collection[str]) -> list[str]:
    """Put back those that the student's code mentions, and return the lines that did."""
    lines = [line for name, line in _dropped(package) if name in attributes]
    exec("\n".join(lines), _aliases())
    return lines


@lru_cache(maxsize=None)
def _dropped(package: str) -> list[tuple[str, str]]:
    places = {place: place.rpartition(".") for place in FORMER.get(package, ())}
    return [
        (name, f"{place} = {FORMER[package][place]}")
        for place, (owner, _, name) in places.items()
        if name not in dir(eval(owner, _aliases()))
    ]


def _aliases() -> dict[str, object]:
    return {"np": sys.modules.get("numpy"), "pd": sys.modules.get("pandas")}
