"""Noticing when a library grows the tree. Importing one, or comparing with it, is not that."""

from __future__ import annotations

import sys
from functools import wraps
from typing import Any

SKLEARN = "scikit-learn's tree"
# Each of a library's trees passes through one of these, however it was imported or wrapped.
GATES = (
    (SKLEARN, "sklearn.tree._classes", "DepthFirstTreeBuilder"),
    (SKLEARN, "sklearn.tree._classes", "BestFirstTreeBuilder"),
    (SKLEARN, "sklearn.tree._tree", "DepthFirstTreeBuilder"),
    (SKLEARN, "sklearn.tree._tree", "BestFirstTreeBuilder"),
    ("treeproof", "treeproof.reference.problem", "Table.__init__"),
)


class Lookout:
    def __init__(self) -> None:
        self._unwatched = list(GATES)
        self._seen: str | None = None

    def post(self) -> None:
        """Watch the gates of whichever libraries are loaded by now."""
        for gate in [gate for gate in self._unwatched if gate[1] in sys.modules]:
            self._unwatched.remove(gate)
            library, module, path = gate
            owner_name, _, name = path.rpartition(".")
            owner = getattr(sys.modules[module], owner_name, sys.modules[module])
            if hasattr(owner, name):
                setattr(owner, name, self._watched(library, getattr(owner, name)))

    def report(self) -> str | None:
        """The library that was used since the last report."""
        seen, self._seen = self._seen, None
        return seen

    def _watched(self, library: str, function: Any) -> Any:
        @wraps(function, updated=())
        def gate(*arguments: Any, **keywords: Any) -> Any:
            self._seen = library
            return function(*arguments, **keywords)

        return gate
