"""One submission, graded in Gradescope's container."""

import json
import math
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from treeproof.contract import Unloadable
from treeproof.files import write_whole
from treeproof.gradescope import results, settings
from treeproof.gradescope.settings import RUBRIC_FOLDER, Settings
from treeproof.grading.entries import list_folder
from treeproof.grading.unpacking import Refused, unpack, write_files
from treeproof.result import Result
from treeproof.rubric.model import Rubric
from treeproof.rubric.reading import load_rubric
from treeproof.rubric.scoring import score
from treeproof.submission.opening import open_submission
from treeproof.suite.running import request_for, run_suite

SHARE_OF_TIME = 0.8
"""The rest is for judging what has been seen. Past its own limit, Gradescope gives a bare zero."""
OWN_MEGABYTES = 350
"""For the grader, the fork server and its preloaded packages."""
UNFINISHED = "The autograder did not finish, so this is no grade. Please tell your instructor."


def grade(root: Path, user: str | None, python: str | None) -> None:
    """`root` has the platform's layout."""
    started = time.monotonic()
    source = root / "source"
    chosen = Settings.from_text((source / settings.FILE).read_bytes())
    _publish(root, results.without_tests(UNFINISHED))

    own = source / RUBRIC_FOLDER / chosen.rubric
    rubric = load_rubric(own if own.is_file() else chosen.rubric)
    memory_mb = min(rubric.limits.memory_mb, chosen.memory_mb - OWN_MEGABYTES)
    rubric = replace(rubric, name=chosen.rubric, limits=replace(rubric.limits, memory_mb=memory_mb))
    deadline = started + SHARE_OF_TIME * 60 * chosen.minutes
    try:
        seen = _test(root / "submission", rubric, chosen.seed, user, python, deadline)
    except (Refused, Unloadable) as why:
        seen = Result("", chosen.seed, error=why.message, obstacle=why.obstacle)
    report = results.for_result(score(seen, rubric), chosen)
    _publish(root, report | {"execution_time": math.ceil(time.monotonic() - started)})
    print(f"To repeat this run: {results.check_command(chosen, with_seed=True)}")


def _test(
    upload: Path, rubric: Rubric, seed: int, user: str | None, python: str | None, deadline: float
) -> Result:
    files = unpack(list_folder(upload), rubric.limits.submission_mb)
    with tempfile.TemporaryDirectory(prefix="treeproof-") as name:
        copies = Path(name)
        copies.chmod(0o755)
        write_files(files, copies / "submission")
        if adapter := rubric.interface.get("adapter"):
            write_files({adapter: Path(rubric.folder or "", adapter).read_bytes()}, copies / "own")
        with open_submission(
            copies / "submission",
            interface=rubric.interface,
            folder=copies / "own",
            limits=rubric.limits,
            python=python,
            grading=True,
            user=user,
            deadline=deadline,
        ) as backend:
            return run_suite(backend, request_for(rubric, seed))


def _publish(root: Path, report: dict[str, Any]) -> None:
    write_whole(root / "results" / "results.json", json.dumps(report, allow_nan=False).encode())
