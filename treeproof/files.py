"""Writing a user's file."""

import os
import tempfile
from pathlib import Path

from treeproof.errors import UsageError


def write_whole(path: Path, content: bytes) -> None:
    """All of it or nothing, so that a failure leaves an earlier file as it was."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            path.write_bytes(content)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as beside:
            partial = Path(beside, target.name)
            partial.write_bytes(content)
            os.replace(partial, target)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
