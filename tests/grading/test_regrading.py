"""A second run: after a change, after a kill, or with other workers."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.grading.command import (
    CORRECT,
    EXAMPLES,
    TREEPROOF,
    UNWEIGHTED,
    before_fit,
    files_in,
    grade,
    needs_confinement,
    result,
    rows,
)
from tests.grading.downloads import as_folder
from treeproof.cli.main import main
from treeproof.grading import course, runs
from treeproof.result import Result

pytestmark = needs_confinement

CLASS = {
    "s1.py": CORRECT,
    "s2.py": UNWEIGHTED,
    "s3/hw/tree.py": (EXAMPLES / "class/student-04.py").read_text(),
    "s4.py": "import a_package_that_is_absent as np\n" + CORRECT.replace("import numpy as np", ""),
}
ADAPTER = """
def fit(X, y, max_depth):
    return student.Node(X, y, max_depth)

def predict(tree, X):
    return [tree.label_of(row) for row in X]
"""
POINTS = 'variants = ["numeric-classification"]\n[points]\n"split.best" = {}\n"leaf.majority" = 1'


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    home = tmp_path_factory.mktemp("first")
    grade(as_folder(CLASS, home), home / "graded", "-n", 1, "--seed", 5)
    return home


@pytest.fixture
def home(first, tmp_path, monkeypatch):
    """A copy of the first run's folders, to work in."""
    shutil.copytree(first, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def regrade(home, monkeypatch):
    """Grade again, and return who was to be tested. Each of them is given their earlier result."""

    def regrade(*options):
        tested = []

        def dispatch(conditions, jobs, receive, **_):
            for job in jobs:
                tested.append(job.key)
                receive(job, Result.from_json(result(home / "graded", job.key)))

        monkeypatch.setattr("treeproof.grading.dispatch.dispatch", dispatch)
        done = CliRunner().invoke(main, ["grade", "download", "--out", "graded", *options])
        assert done.exit_code == 0, done.output
        return tested

    return regrade


def outputs(out):
    return {name: data for name, data in files_in(out).items() if not name.startswith(".")}


def test_only_a_missing_package_is_tried_again(home, first, regrade):
    assert regrade() == ["s4"]
    assert outputs(home / "graded") == outputs(first / "graded")


def test_a_changed_submission_is_tested_again(home, regrade):
    (home / "download/s3/hw/notes.txt").write_text("new")
    os.utime(home / "download/s1.py")
    assert regrade() == ["s3", "s4"]


def test_new_points_run_nothing_again(home, regrade):
    for worth, scores in [(4, ["5", "1", "5"]), (0.5, ["1.5", "1", "1.5"])]:
        (home / "course.toml").write_text(POINTS.format(worth))
        assert regrade("--rubric", "course.toml") == ["s4"]
        assert [row["score"] for row in rows(home / "graded").values()][:3] == scores


@pytest.mark.parametrize(
    "rubric",
    ['[conventions]\nthreshold = "lower"', "[limits]\nmemory_mb = 99", '[interface]\nclass = "A"'],
)
def test_any_other_change_to_the_rubric_tests_everyone(home, regrade, rubric):
    (home / "course.toml").write_text(rubric)
    assert len(regrade("--rubric", "course.toml")) == len(CLASS)


@pytest.mark.parametrize("options", [["--seed", "6"], ["--fresh"]])
def test_a_new_seed_or_a_fresh_start_tests_everyone(regrade, options):
    assert len(regrade(*options)) == len(CLASS)


def test_a_new_version_tests_everyone(regrade, monkeypatch):
    monkeypatch.setattr(runs, "VERSION", "another")
    assert len(regrade()) == len(CLASS)


def test_a_student_who_left_keeps_their_files_but_has_no_row(home, regrade):
    (home / "download/s2.py").unlink()
    regrade()
    assert list(rows(home / "graded")) == ["s1", "s3", "s4"]
    assert [name for name in outputs(home / "graded") if "s2" in name] == ["submissions/s2/s2.py"]
    assert "left out: s2" in (home / "graded/index.html").read_text()


def test_the_gradebook_leaves_a_missing_package_to_the_instructor(home, regrade):
    book = "Student,ID,Section,Trees (1)\nPoints Possible,,,10\ns1,1,,{}\ns4,2,,{}\n"
    (home / "download/canvas.csv").write_text(book.format("", "3"))
    regrade("--gradebook", "download/canvas.csv")
    assert (home / "graded/gradebook.csv").read_text() == book.format("10", "3")
    assert "canvas" not in rows(home / "graded")


def test_overrides_survive_a_regrade(home):
    (home / "download/s4.py").write_text(CORRECT.partition("class DecisionTree")[0])
    (home / "graded/s4.py").write_text(ADAPTER)
    (home / "graded/overrides.toml").write_text(
        '[s1]\nadjustment = -2\nreason = "Late."\n[s4.interface]\nadapter = "s4.py"\n'
    )
    for counts in ("1 tested, 3 unchanged", "0 tested, 4 unchanged"):
        assert counts in grade("download", "graded")
        table = rows(home / "graded")
        assert (table["s1"]["reason"], table["s4"]["verdict"]) == ("Late.", "pass")
        assert float(table["s1"]["score"]) == float(table["s1"]["max_score"]) - 2


def test_grading_stops_where_it_cannot_confine(home, monkeypatch):
    monkeypatch.setattr(course, "obstacle", lambda: "Confinement needs Linux.")
    done = CliRunner().invoke(main, ["grade", "download", "--out", "new"])
    assert done.exit_code == 2
    assert re.search("needs Linux.*--unconfined", done.output)
    assert not (home / "new").exists()


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def results(out):
    return files_in(out / "results") | {"grades": rows(out)}


def test_two_workers_under_load_resume_a_killed_run_with_the_same_results(home):
    out = home / "again"
    with running([*TREEPROOF, "grade", "download", "--out", out, "--seed", "5", "-n", "1"]) as run:
        while not (out / "results/s1.json").exists():
            assert run.poll() is None
            time.sleep(0.005)
    for path in out.rglob("*.json"):
        assert json.loads(path.read_bytes())

    with running([sys.executable, "-c", "while True: pass"]):
        said = grade("download", out, "-n", 2)
    assert " 0 unchanged" not in said
    assert results(out) == results(home / "graded")


def test_workers_with_folders_of_their_own_give_the_same_results(
    home, tmp_path_factory, monkeypatch
):
    far = tmp_path_factory.mktemp("far")
    monkeypatch.setenv("TMPDIR", str(far))
    (far / "one").mkdir()
    (far / "one/private").touch()
    (home / "download/s5.py").write_text(before_fit(f"open('{far}/one/private')"))
    serve = [sys.executable, "-u", "-m", "execnet.script.socketserver", "127.0.0.1:0"]
    with running(serve, cwd=far, stdout=subprocess.PIPE) as server:
        port = re.search(r"(\d+)\)", server.stdout.readline())[1]
        specs = [f"socket=127.0.0.1:{port}//chdir=one", f"popen//chdir={far / 'two'}"]
        grade("download", "again", "--seed", 5, *(f"--tx={spec}" for spec in specs))
    for student in rows(home / "graded"):
        assert result(home / "again", student) == result(home / "graded", student)
    assert "PermissionError" in result(home / "again", "s5")["clauses"][0]["message"]
    assert not list(far.rglob("s?.py"))


def test_a_worker_that_cannot_start_is_a_wrong_call(home):
    said = grade("download", "again", "--tx", f"popen//python={home / 'absent'}", status=2)
    assert re.search("stopped early.*absent", said)
    assert "Traceback" not in said


def test_a_folder_of_format_1_keeps_its_seed_clauses_and_overrides(tmp_path):
    out = shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "graded")
    kept = ("score", "max_score", "verdict", "adjustment", "reason")
    before = [[row[column] for column in kept] for row in rows(out).values()]
    grade(shutil.copytree(out / "submissions", tmp_path / "download"), out, "-n", 1)
    assert [[row[column] for column in kept] for row in rows(out).values()] == before
    assert result(out, "s1")["seed"] == 1
