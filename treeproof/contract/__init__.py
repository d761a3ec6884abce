"""What a backend's author needs, and all that the suite knows of any backend."""

from treeproof.contract.backend import Backend, Fault, Model, Unloadable
from treeproof.contract.hooks import hookimpl
from treeproof.contract.vocabulary import EVERYTHING
from treeproof.reference.problem import Array, Params, Table

__all__ = [
    "EVERYTHING",
    "Array",
    "Backend",
    "Fault",
    "Model",
    "Params",
    "Table",
    "Unloadable",
    "hookimpl",
]
