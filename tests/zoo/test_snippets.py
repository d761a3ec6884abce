"""A counterexample's snippet fails on the code as handed in, and passes once that is mended."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from treeproof.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples/submissions"

# The file, the rubric, a piece of the correct example, and what takes its place.
SLIPS = {
    "unweighted": (
        "correct_tree.py",
        None,
        "len(left) * gini(left) + len(right) * gini(right)",
        "gini(left) + gini(right)",
    ),
    "lower threshold": ("correct_tree.py", None, "(values[:-1] + values[1:]) / 2", "values[:-1]"),
    "crash": ("correct_tree.py", None, "return best\n", "return best[:]\n"),
    "median with pandas": ("es335/tree/base.py", "es335", "y.mean()", "y.median()"),
    "counts as probabilities": (
        "lectures_tree.py",
        "lectures",
        "counts / counts.sum(axis=1, keepdims=True)",
        "counts",
    ),
    "never prunes": ("lectures_tree.py", "lectures", "self.leaf_penalty * len(y)", "0"),
    "nodes counted as leaves": ("lectures_tree.py", "lectures", ") or 1", ") + 1"),
}


def failures(target, rubric, output):
    words = ["check", str(target), "--seed", "0", "--json", str(output)]
    CliRunner().invoke(main, words + ["--rubric", rubric] * bool(rubric), catch_exceptions=False)
    clauses = json.loads(output.read_text(encoding="utf-8"))["clauses"]
    return [c for c in clauses if c["required"] and c["status"] in ("fail", "error")]


def run(snippet, folder):
    command = [sys.executable, "-B", "-c", snippet]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(("file", "rubric", "right", "wrong"), SLIPS.values(), ids=SLIPS)
def test_each_snippet_shows_its_failure(tmp_path, file, rubric, right, wrong):
    folder = shutil.copytree(EXAMPLES, tmp_path / "handed-in")
    source = (folder / file).read_text(encoding="utf-8")
    assert source.count(right) == 1
    (folder / file).write_text(source.replace(right, wrong), encoding="utf-8")
    top = Path(file).parts[0]
    home = top if (folder / top).is_dir() else "."

    found = failures(folder / top, rubric, tmp_path / "result.json")
    assert found
    for snippet, clause in {c["counterexample"]["snippet"]: c for c in found}.items():
        if snippet is None:  # A snippet asks for predictions, which cannot show a wrong count.
            assert re.match(r"It counts \d+ leaves", clause["message"])
            continue
        assert "treeproof" not in snippet
        errors = run(snippet, folder / home).stderr
        if clause["status"] == "error":
            name, line, *_ = clause["where"].split(":")
            assert f'{name}", line {line}' in errors
            assert errors.splitlines()[-1] in clause["message"]
        else:
            assert errors.endswith("AssertionError\n"), snippet
        mended = run(snippet, EXAMPLES / home)
        assert mended.returncode == 0, mended.stderr
