"""Registers the backends that come with treeproof. Nothing heavy is imported before a fit."""

from importlib.util import find_spec

from treeproof.backends.own import FlatBackend, ReferenceBackend
from treeproof.contract import Backend, hookimpl

EXTRAS = {"compiled": "fast", "sklearn": "sklearn"}
"""The extra that brings each optional backend."""


@hookimpl
def treeproof_backends() -> list[Backend]:
    backends: list[Backend] = [ReferenceBackend(), FlatBackend("naive"), FlatBackend("sweep")]
    if find_spec("numba"):
        backends.append(FlatBackend("compiled"))
    if find_spec("sklearn"):
        from treeproof.backends.scikit_learn import SklearnBackend

        backends.append(SklearnBackend())
    return backends
