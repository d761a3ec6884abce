"""Values and other people's words, as every report writes them."""

from typing import Any


def value_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_text, value))}]"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def printable(text: object) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in str(text))
