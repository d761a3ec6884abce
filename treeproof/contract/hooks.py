"""The one pluggy hook."""

from collections.abc import Iterable

import pluggy

from treeproof.contract.backend import Backend

PROJECT = "treeproof"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def treeproof_backends() -> Iterable[Backend]:
    """Return the backends that this plugin offers."""
    raise NotImplementedError
