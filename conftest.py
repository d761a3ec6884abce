"""Loads the suite's plugin in a checkout. Under `--pyargs`, `treeproof.pytest_entry` does."""

pytest_plugins = ["treeproof.suite.plugin"]
