"""Users' text in a CSV file."""

from treeproof.wording import printable


def as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and a terminal a control code."""
    line = printable(text).strip()
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
