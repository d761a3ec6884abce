"""Loads the suite's plugin only for a run that names the suite, so no other project meets it."""

import pytest

SUITE = "treeproof.spec_tests"


def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    if any(word.startswith(SUITE) for word in (*args, *early_config.getini("testpaths"))):
        early_config.pluginmanager.import_plugin("treeproof.suite.plugin")
        # pytest took our options' values for test paths, and would seek conftest.py only there.
        paths = early_config._parser.parse_known_args(args).file_or_dir
        early_config.known_args_namespace.file_or_dir = paths
