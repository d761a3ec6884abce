"""Users' text in a CSV file."""


def as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and a terminal a control code."""
    line = "".join(char if char.isprintable() else " " for char in text).strip()
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
