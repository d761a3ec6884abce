"""What all pictures share: the figure, the colours, and users' text kept as text."""

import io
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from treeproof.errors import UsageError
from treeproof.reference.problem import Array
from treeproof.wording import printable

INK, MUTED = "#1c2330", "#596375"
BLUE, ORANGE, GREEN = "#0072b2", "#d55e00", "#009e73"
PALETTE = to_rgba_array(
    [ORANGE, BLUE, GREEN, "#cc79a7", "#e6b800", "#56b4e9", "#7b52ab", "#8c564b", "#8fb032", "#777"]
)
"""The first six stay apart for colour-blind readers. Past ten classes, labels tell them apart."""
SCALE = matplotlib.colormaps["viridis"]
DPI = 150
LONGEST = 24
"""Characters of a name, a level or a label."""
OTHER_SCRIPTS = (
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "Noto Sans Devanagari"),
    *("Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
)


class Picture(Figure):
    """A figure that shows itself in a notebook, and leaves pyplot's global state alone."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return image(self, "png"), {"width": round(self.get_figwidth() * 96)}


def image(figure: Figure, kind: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=DPI, facecolor="white")
    return content.getvalue()


def image_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise UsageError(f"The name of a picture ends in .png, .svg or .pdf, and {path} does not.")
    return kind


def axes(ax: Axes | None, size: tuple[float, float] = (5.6, 3.8)) -> Axes:
    if ax is None:
        ax = Picture(figsize=size, dpi=DPI, layout="constrained").add_subplot()
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def figure_of(ax: Axes) -> Figure:
    return ax.figure.figure


def legend_above(ax: Axes, **style: Any) -> None:
    ax.legend(
        loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncols=2, frameon=False, **style
    )


@cache
def fonts() -> list[str]:
    """The default font, then any installed ones for the scripts that it lacks."""
    installed = font_manager.get_font_names()
    return ["sans-serif", *(name for name in OTHER_SCRIPTS if name in installed)]


def label(value: Any, longest: int = LONGEST) -> str:
    """One short line that matplotlib will not take for mathematics.

    The middle of a long name goes, because long names often differ only at one end.
    """
    text = printable(value)
    if len(text) > longest:
        text = text[: longest // 2] + "…" + text[len(text) - (longest - 1) // 2 :]
    return text.replace("$", r"\$")


def class_colours(classes: Array) -> Array:
    colours: Array = PALETTE[classes % len(PALETTE)]
    return colours


def tint(colours: Array, strength: float) -> Array:
    """Mixed with white, so that dark text and points stay readable on top."""
    mixed: Array = 1 - (1 - colours) * strength
    return mixed
