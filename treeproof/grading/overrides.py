"""The instructor's word on single students. We write this file once, and then only read it."""

import math
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from treeproof.errors import UsageError, unknown
from treeproof.submission import interface

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

OVERRIDES = "overrides.toml"
TEMPLATE = """\
# Decisions about single students. They survive every regrade.
# Name each student as in grades.csv, then run `treeproof grade` again.
#
# ["student-01"]
# adjustment = -2        # points to add; or `score = 15` to replace the score
# reason = "Two days late."
#
# ["student-02".interface]    # any keys of a rubric's [interface], for this student alone
# class = "MyTree"
# adapter = "student-02.py"   # relative to this folder
"""


@dataclass(frozen=True)
class Override:
    adjustment: float = 0.0
    score: float | None = None
    reason: str = ""
    interface: Mapping[str, Any] = field(default_factory=dict)


def read_overrides(path: Path, students: Collection[str]) -> dict[str, Override]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{path} cannot be read as UTF-8 TOML: {error}") from None
    overrides = {}
    for key, table in document.items():
        if key not in students:
            hint = unknown("student", key, get_close_matches(key, students, n=3, cutoff=0))
            raise UsageError(f"{path}: {hint}")
        try:
            overrides[key] = _override(table, path.parent)
        except UsageError as error:
            raise UsageError(f"{path}, under {key!r}: {error}") from None
    return overrides


def _override(table: Any, folder: Path) -> Override:
    if not isinstance(table, dict):
        raise UsageError("Put the student's name in brackets, on a line of its own.")
    known = [one.name for one in fields(Override)]
    for key in table:
        if key not in known:
            raise UsageError(unknown("key", key, known))
    for key in table.keys() & {"adjustment", "score"}:
        if type(table[key]) not in (int, float) or not math.isfinite(table[key]):
            raise UsageError(f"`{key}` must be a number, without quotes.")
        if not isinstance(table.get("reason"), str) or not table["reason"].strip():
            raise UsageError(f"`{key}` needs a `reason`, which the student will see.")
    if table.keys() >= {"adjustment", "score"}:
        raise UsageError("Give `adjustment` or `score`, not both.")
    if table.get("score", 0) < 0:
        raise UsageError("`score` replaces the score; to take points off, use `adjustment`.")
    if not isinstance(table.get("interface", {}), dict):
        raise UsageError("`interface` must be a table, as in a rubric.")
    interface.validate(table.get("interface", {}), folder)
    return Override(**table)
