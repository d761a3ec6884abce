"""Running commands as a user does: in a process of their own, outside the checkout."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
PLUGIN = ROOT / "examples" / "plugin"
SUITE = ("--pyargs", "treeproof.spec_tests")


def run(*command, cwd, expect=0):
    """Standard output and error together, after checking the exit status."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=environment | {"COLUMNS": "200", "PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == expect, done.stdout
    return done.stdout


def with_broken_threshold():
    source = (PLUGIN / "example_tree.py").read_text()
    assert "threshold = (low + high) / 2" in source
    return source.replace("threshold = (low + high) / 2", "threshold = high")
