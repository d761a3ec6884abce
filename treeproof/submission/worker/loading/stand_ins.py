"""Stand-ins for the packages that only draw or show progress, which no tree's answer needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

DRAWING = {
    *("matplotlib", "mpl_toolkits", "seaborn", "plotly", "bokeh", "altair"),
    *("graphviz", "pydot", "pydotplus", "pygraphviz", "dtreeviz", "IPython", "ipywidgets"),
    *("termcolor", "colorama", "tabulate", "prettytable"),
}
PROGRESS = {"tqdm", "progressbar"}


class Nothing:
    """Takes any call, attribute or item."""

    __all__ = ()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter((self, self))  # for `figure, axes = plt.subplots()`

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __exit__(self, *details: Any) -> None:
        pass

    __getitem__ = __enter__ = __add__ = __radd__ = __call__


class Progress(Nothing):
    """A bar that hands on the items that it was given."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        self._items = items

    def __call__(self, iterable: Any = (), *arguments: Any, **keywords: Any) -> Any:
        return Progress(iterable)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __enter__(self) -> Any:
        return self

    def trange(self, *bounds: int, **keywords: Any) -> Any:
        return Progress(range(*bounds))


def stand_in_for(package: str) -> Nothing | None:
    if package in PROGRESS:
        return Progress()
    return Nothing() if package in DRAWING else None
