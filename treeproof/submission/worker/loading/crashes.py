"""Where in the student's own code an exception arose."""

from __future__ import annotations

import traceback
from collections import Counter

from .project import Project


def their_lines(error: BaseException, project: Project) -> list[str]:
    """Outermost first, each as in `tree.py:41: best = gains[0]`."""
    return [f"{label}:{number}: {line[:200]}" for label, number, line in _frames(error, project)]


def progress(error: BaseException, project: Project) -> list[int]:
    """Of two crashes in one call, the one that got further compares greater."""
    return [number for _, number, _ in _frames(error, project)]


def _frames(error: BaseException, project: Project) -> list[tuple[str, int, str]]:
    frames = ((f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__))
    return [
        (label, number or 0, line)  # An interrupted instruction may have no line.
        for label, number in frames
        if (line := project.line(label, number or 0)) is not None
    ]


def where(error: BaseException, project: Project) -> str | None:
    lines = their_lines(error, project)
    if lines and isinstance(error, RecursionError):
        # The innermost line is only where the stack happened to run out.
        return Counter(lines).most_common(1)[0][0]
    return lines[-1] if lines else None
