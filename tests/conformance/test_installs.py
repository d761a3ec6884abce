"""What users install, in fresh environments. These need a package index: `pytest -m installs`."""

import os
import re
import shutil
import venv

import pytest

from tests.conformance.running import PLUGIN, ROOT, SUITE, run, with_broken_threshold

pytestmark = pytest.mark.installs

LITTER = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, so that a build leaves nothing in the checkout and ships nothing left there."""
    return shutil.copytree(ROOT, tmp_path_factory.mktemp("source") / "clone", ignore=LITTER)


def environment(folder):
    """A new virtual environment's folder of commands."""
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    return folder / ("Scripts" if os.name == "nt" else "bin")


@pytest.fixture(scope="module")
def from_wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    commands = environment(folder / "venv")
    run(commands / "pip", "wheel", "--no-deps", source, cwd=folder)
    run(commands / "pip", "install", *folder.glob("treeproof-*.whl"), cwd=folder)
    return commands


@pytest.fixture(scope="module")
def from_git(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("git")
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    shutil.copy(ROOT / ".gitignore", source)
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", *author, "commit", "--no-gpg-sign", "-m", "Everything", cwd=source)
    commands = environment(folder / "venv")
    run(commands / "pip", "install", f"git+{source.as_uri()}", cwd=folder)
    return commands


@pytest.mark.parametrize("installed", ["from_wheel", "from_git"])
def test_an_install_checks_a_submission_and_runs_the_suite(installed, request, tmp_path):
    commands = request.getfixturevalue(installed)
    shutil.copy(ROOT / "examples" / "submissions" / "correct_tree.py", tmp_path / "tree.py")
    assert "split.best" in run(commands / "treeproof", "check", "tree.py", cwd=tmp_path)
    assert " passed" in run(commands / "pytest", *SUITE, "--backend", "sweep", cwd=tmp_path)


def test_the_wheel_has_one_import_name_and_the_schema(from_wheel, tmp_path):
    listing = run(from_wheel / "pip", "show", "--files", "treeproof", cwd=tmp_path)
    assert set(re.findall(r"^  (\w+)[/\\]", listing, re.MULTILINE)) == {"treeproof"}
    assert "result.schema.json" in listing


def test_the_example_plugin_passes_until_its_threshold_is_broken(from_wheel, tmp_path):
    plugin = shutil.copytree(PLUGIN, tmp_path / "plugin", ignore=LITTER)
    suite = (from_wheel / "pytest", *SUITE, "--backend", "example", "-n", "2")
    run(from_wheel / "pip", "install", plugin, cwd=tmp_path)
    assert " passed" in run(*suite, cwd=tmp_path)

    (plugin / "example_tree.py").write_text(with_broken_threshold())
    run(from_wheel / "pip", "install", "--force-reinstall", "--no-deps", plugin, cwd=tmp_path)
    failures = re.findall(r"^FAILED .*", run(*suite, cwd=tmp_path, expect=1), re.MULTILINE)
    assert failures
    assert all("split.midpoint" in line for line in failures)
