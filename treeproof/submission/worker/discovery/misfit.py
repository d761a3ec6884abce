"""Telling code that wants a table in a form that we lack from code that crashes on any table."""

from __future__ import annotations

import difflib
import re
import sys
import traceback

from ..loading.crashes import where
from .subject import Subject
from .trials import KINDS, Trial

WIDEST = max(map(len, KINDS.values()))
NEAR_MISS = 0.85
CONTAINERS = {
    "builtins": ("list", "dict"),
    "numpy": ("ndarray",),
    "pandas": ("DataFrame", "Series"),
}
NO_ATTRIBUTE = re.compile(r"(\w+)' object has no attribute '(\w+)'")
NO_COLUMN = re.compile(r"index (\d+) is out of bounds for axis 1")
DEMAND = re.compile(r": (raise|assert)\b.*(isinstance|must|expect|should|requir|only)", re.I)


def wants_another_form(subject: Subject, trial: Trial) -> bool:
    """Where the course has said what the table is, no other form is an excuse."""
    error = trial.error
    if error is None or "data" in subject.interface:
        return False
    if isinstance(error, AttributeError):
        return _asks_for_a_class_of_its_own(str(error))
    if isinstance(error, KeyError):
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        in_pandas = frame.f_globals.get("__name__", "").startswith("pandas")
        return in_pandas and bool(set(re.findall("'(.+?)'", str(error))) & subject.evidence.texts)
    if column := NO_COLUMN.match(str(error)):
        return int(column[1]) > WIDEST
    return bool(DEMAND.search(f"{where(error, subject.program.project)} {error}"))


def _asks_for_a_class_of_its_own(message: str) -> bool:
    """`X.rows` does, but `X.shap` is a slip, and `X.iloc` was tried on a frame."""
    kinds = {
        name: getattr(sys.modules.get(package), name, None)
        for package, names in CONTAINERS.items()
        for name in names
    }
    match = NO_ATTRIBUTE.search(message)
    if not match or match[1] not in kinds:
        return False
    known = [name for kind in kinds.values() for name in dir(kind)]
    return not difflib.get_close_matches(match[2], known, cutoff=NEAR_MISS)
