"""The zip, and its grader on the platform's layout. rehearse_gradescope.sh runs the two scripts."""

import io
import json
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.hosting.submissions import ADAPTER, HANG, HANG_AT_DEPTH_0, RUBRIC, correct_after
from treeproof.cli.main import main

SEED = "987654321"
DEPTH_ADAPTER = ADAPTER.replace("fit(X, y):", "fit(X, y, max_depth):").replace("()", "(max_depth)")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rubric.toml").write_text(RUBRIC)


def build(*options, rubric="rubric.toml"):
    return CliRunner().invoke(main, ["gradescope", "--rubric", rubric, "--out", "a.zip", *options])


def seed_in_zip():
    with zipfile.ZipFile("a.zip") as archive:
        return json.loads(archive.read("settings.json"))["seed"]


def graded(files, *options, **changed_settings):
    assert build("--seed", SEED, *options).exit_code == 0
    with zipfile.ZipFile("a.zip") as archive:
        archive.extractall("autograder/source")
    settings = Path("autograder/source/settings.json")
    settings.write_text(json.dumps(json.loads(settings.read_bytes()) | changed_settings))
    Path("autograder/submission").mkdir()
    for name, text in files.items():
        Path("autograder/submission", name).write_text(text)
    command = [sys.executable, "-m", "treeproof.gradescope", "autograder"]
    assert f"--seed {SEED}" in subprocess.check_output(command, text=True)
    return json.loads(Path("autograder/results/results.json").read_bytes())


def test_the_scripts_are_at_the_top_and_executable():
    assert "autograder points to 20" in build(rubric="es335").output
    with zipfile.ZipFile("a.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111 == 0o111
            assert archive.read(name).startswith(b"#!/usr/bin/env bash\n")


def test_the_wheel_alone_checks_a_tree():
    build()
    with zipfile.ZipFile("a.zip") as archive:
        [name] = [name for name in archive.namelist() if name.endswith(".whl")]
        with zipfile.ZipFile(io.BytesIO(archive.read(name))) as wheel:
            wheel.extractall("site")
    installed = PathDistribution(next(Path("site").glob("*.dist-info")))
    assert any(need.startswith("pytest-xdist") for need in installed.requires)
    unpacked = {path for path in Path("site").rglob("*") if path.is_file()}
    assert {file.locate() for file in installed.files} == unpacked
    script = (
        "import atexit, sys; from treeproof.cli.main import main;"
        "atexit.register(lambda: print(sys.modules['treeproof.spec_tests'].__file__)); main()"
    )
    Path("tree.py").write_text(correct_after("pass"))
    command = [sys.executable, "-c", script, "check", "../tree.py"]
    output = subprocess.check_output(command, cwd="site", text=True)
    assert str(Path("site").resolve()) in output.splitlines()[-1]


def test_the_seed_is_drawn_once_and_kept():
    build()
    first = seed_in_zip()
    build("--minutes", "20")
    assert seed_in_zip() == first
    Path("a.zip").unlink()
    build()
    assert seed_in_zip() != first


def test_another_file_is_never_replaced():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("student-01.py", "")
    before = Path("a.zip").read_bytes()
    assert build().exit_code == 2
    assert Path("a.zip").read_bytes() == before


@pytest.mark.parametrize(
    ("rubric", "words"),
    [
        ('title = "Trees"', "no [points] table"),
        (RUBRIC + 'interface.adapter = "../adapter.py"', "cannot travel"),
    ],
)
def test_a_rubric_that_cannot_work_there_is_refused(rubric, words):
    Path("adapter.py").write_text(ADAPTER)
    Path("inner").mkdir()
    Path("inner/rubric.toml").write_text(rubric)
    run = build(rubric="inner/rubric.toml")
    assert run.exit_code == 2
    assert words in run.output
    assert not Path("a.zip").exists()


def test_a_failure_is_explained_and_the_seed_stays_secret():
    results = graded({"tree.py": correct_after(HANG_AT_DEPTH_0)})
    summary, failure, *passes = results["tests"]
    assert results["score"] == sum(test["score"] for test in (failure, *passes)) == 4
    assert (summary["name"], summary["status"]) == ("4 of 5 points", "failed")
    assert failure["name"] == "stop.depth (numeric-classification)"
    assert "time limit" in failure["output"]
    assert results["test_output_format"] == results["output_format"] == "text"
    assert SEED not in json.dumps(results)


def test_the_adapter_travels_and_delayed_results_show_the_seed():
    Path("rubric.toml").write_text(f'{RUBRIC}interface.adapter = "adapter.py"')
    Path("adapter.py").write_text(DEPTH_ADAPTER)
    results = graded({"tree.py": correct_after("pass")}, "--visibility", "after_published")
    assert (results["score"], results["visibility"]) == (5, "after_published")
    assert SEED in results["tests"][0]["output"]
    assert "output" not in results


def test_a_package_that_one_case_lacks_leaves_the_other_points():
    results = graded({"tree.py": correct_after("if self.max_depth == 0: import absent_package")})
    assert results["score"] == sum(test["score"] for test in results["tests"][1:]) == 4
    assert "tell your instructor" in results["tests"][0]["output"]


def test_a_hang_ends_before_the_platforms_limit():
    Path("rubric.toml").write_text(RUBRIC.replace("0.25", "10000"))
    results = graded({"tree.py": correct_after(HANG)}, minutes=0.02)
    assert results["score"] == 0


def test_what_cannot_run_scores_zero_and_says_why():
    results = graded({"report.pdf": ""})
    assert results["score"] == 0
    assert "no .py file" in results["output"]
