"""The one folder that a submission may write to."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile


def move_into(folder: str) -> None:
    os.chdir(folder)
    for name in ("HOME", "USERPROFILE", "TMPDIR"):
        os.environ[name] = folder
    tempfile.tempdir = None


def remove(folder: str) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Folders that nobody may list, or nested deeper than Python recurses.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
