"""Where in the student's own code an exception arose."""

from __future__ import annotations

import traceback

from .project import Project


def where(error: BaseException, project: Project) -> str | None:
    """The innermost line of theirs, as in `tree.py:41: best = gains[0]`."""
    frames = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, RecursionError) and frames:
        # The innermost line is wherever the stack happened to run out.
        frames = [frame for frame in frames if frames.count(frame) > 2] or frames
    for label, number in reversed(frames):
        if (line := project.line(label, number)) is not None:
            return f"{label}:{number}: {line[:200]}"
    return None
