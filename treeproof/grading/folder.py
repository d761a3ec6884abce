"""The grading folder. A file appears in it whole or not at all."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from treeproof.errors import UsageError
from treeproof.grading.entries import LITTER
from treeproof.grading.unpacking import Files, write_files
from treeproof.rubric.model import Part

FORMAT = 1
STATE = "grading.json"
_PRIVATE = ".treeproof"


@dataclass
class State:
    """What a regrade must repeat."""

    treeproof_format: int
    seed: int
    parts: list[Part] = field(default_factory=list)
    """The clauses and variants chosen for the class, for runs without a rubric's points."""
    students: list[str] = field(default_factory=list)


class GradingFolder:
    def __init__(self, path: Path, state: State) -> None:
        self.path = path
        self.state = state
        self.scratch = path / _PRIVATE / "scratch"

    def write(self, name: str, text: str) -> None:
        path, content = self.path / name, text.encode(errors="backslashreplace")
        if path.is_file() and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.scratch / "partial"
        partial.write_bytes(content)
        os.replace(partial, path)

    def write_json(self, name: str, data: Any) -> None:
        self.write(name, json.dumps(data, ensure_ascii=False) + "\n")

    def save_state(self) -> None:
        self.write_json(STATE, asdict(self.state))

    def remove(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def submission(self, key: str) -> Path:
        return self.path / "submissions" / key

    def keep_submission(self, key: str, files: Files) -> None:
        """Give the files a folder of their own, which is all that their code may read."""
        partial, path = self.scratch / "submission", self.submission(key)
        shutil.rmtree(partial, ignore_errors=True)
        write_files(files, partial)
        path.parent.mkdir(exist_ok=True)
        shutil.rmtree(path, ignore_errors=True)
        partial.rename(path)

    def save_run(self, key: str, run: dict[str, Any]) -> None:
        self.write_json(f"{_PRIVATE}/runs/{key}.json", run)

    def load_run(self, key: str) -> dict[str, Any]:
        """The student's last run. One that cannot be read is simply made again."""
        try:
            return dict(json.loads((self.path / _PRIVATE / "runs" / f"{key}.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def forget_runs(self) -> None:
        self.state.parts = []
        shutil.rmtree(self.path / _PRIVATE / "runs", ignore_errors=True)


@contextmanager
def open_folder(path: Path, seed: int | None = None) -> Iterator[GradingFolder]:
    """Create or reopen a grading folder, for this run alone."""
    try:
        _read_state(path)
        (path / _PRIVATE).mkdir(parents=True, exist_ok=True)
        with FileLock(path / _PRIVATE / "lock", timeout=0):
            state = _read_state(path) or State(FORMAT, secrets.randbelow(2**31))
            if seed is not None:
                state.seed = seed
            folder = GradingFolder(path.resolve(), state)
            shutil.rmtree(folder.scratch, ignore_errors=True)
            folder.scratch.mkdir(exist_ok=True)
            folder.save_state()
            yield folder
    except Timeout:
        raise UsageError(f"Another `treeproof grade` is writing to {path}.") from None
    except OSError as error:
        raise UsageError(f"Cannot use {error.filename or path}: {error.strerror}.") from None


def _read_state(path: Path) -> State | None:
    """None for a folder that is ours to start."""
    names = os.listdir(path) if path.exists() else []
    if all(name == _PRIVATE or LITTER.fullmatch(name) for name in names):
        return None
    try:
        data = json.loads((path / STATE).read_bytes())
        if data["treeproof_format"] <= FORMAT:
            return State(**{**data, "parts": list(map(tuple, data["parts"]))})
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise UsageError(
            f"{path} is not empty, and has no {STATE} of ours to mark it as a grading folder."
            " Nothing was written; give --out a new folder."
        ) from None
    raise UsageError(
        f"{path} has format {data['treeproof_format']}, and this treeproof reads up to {FORMAT}."
        " Upgrade treeproof, or give --out a new folder."
    )
