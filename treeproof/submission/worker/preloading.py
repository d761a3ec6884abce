"""Slow imports, paid once in the fork server, and only when some submission needs them."""

from __future__ import annotations

import gc
import importlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from typing import NoReturn

PACKAGES = {
    "numpy": ("numpy", "numpy.ma", "numpy.random", "dataclasses", "encodings.utf_8_sig"),
    "pandas": ("pandas",),
    "scipy.stats": ("scipy.stats",),
    "sklearn": ("sklearn.datasets", "sklearn.metrics", "sklearn.model_selection", "sklearn.tree"),
}
"""What a child may ask for, and what is then loaded. NumPy's list is loaded at the start."""
STATUSES = {package: 101 + number for number, package in enumerate(PACKAGES)}


class Preloader(Loader):
    """In a child that is loading, also an import hook: it exits to ask the server for a package."""

    def __init__(self) -> None:
        self._waiting = dict(STATUSES)

    def load(self, package: str) -> None:
        del self._waiting[package]
        for module in PACKAGES[package]:
            with suppress(Exception):  # The child meets the same error, and reports it.
                importlib.import_module(module)
        gc.freeze()  # Or each child's collector would copy the pages that it shares.

    def grant(self, status: int) -> bool:
        """Load what a child asked for by this exit status, if anything."""
        wanted = [package for package, asking in self._waiting.items() if asking == status]
        for package in wanted:
            self.load(package)
        return bool(wanted)

    def listen(self) -> None:
        sys.meta_path.insert(0, self)

    def stop_listening(self) -> None:
        self._waiting.clear()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._waiting else None
        if spec and spec.origin:
            spec.loader = self  # Asking whether a package is there must not load it.
        return spec

    def create_module(self, spec: ModuleSpec) -> NoReturn:
        os._exit(STATUSES[spec.name])

    def exec_module(self, module: object) -> None:
        """Never reached, but Python asks a loader for both."""
