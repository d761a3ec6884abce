"""What NumPy, pandas and SciPy have dropped, and whose meaning is beyond doubt."""

from __future__ import annotations

import re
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
RAGGED_ARRAYS = """\
def ragged(*arguments, array=np.array, **options):
    try:
        return array(*arguments, **options)
    except ValueError:
        return array(*arguments, dtype=object)
np.array = ragged"""
BARE_KEYS = """\
def get_group(self, key, get=pd.api.typing.DataFrameGroupBy.get_group):
    return get(self, (key,) if type(self.keys) is list and type(key) is not tuple else key)
pd.api.typing.DataFrameGroupBy.get_group = get_group"""
MODES_IN_ARRAYS = """\
import functools, scipy.stats
scipy.stats.mode = functools.partial(scipy.stats.mode, keepdims=True)"""
IDIOMS = {
    "numpy": (r"return np\.array\(\[\w+, *\w+\]\)", (1, 24), RAGGED_ARRAYS),
    "pandas": (r"(?s)groupby\(\[.*get_group\(", (3, 0), BARE_KEYS),
    "scipy": (r"mode\((?!.*(axis|keepdims)).+\)(\[0\]|\.mode)\[0\]", (1, 11), MODES_IN_ARRAYS),
}
"""Code that relies on a former behaviour, the version that ended it, and what brings it back."""

_done: set[str] = set()


def restore(package: str, attributes: Collection[str], text: str) -> list[str]:
    """Put back what the student's code relies on, and return the code that does so."""
    codes = [line for name, line in _dropped(package) if name in attributes]
    if package in IDIOMS:
        idiom, end, code = IDIOMS[package]
        version = tuple(map(int, sys.modules[package].__version__.split(".")[:2]))
        codes += [code] if version >= end and re.search(idiom, text) else []
    for code in set(codes) - _done:
        exec(code, _aliases())
        _done.add(code)
    return codes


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
