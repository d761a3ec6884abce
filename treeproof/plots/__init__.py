"""Pictures of a fitted estimator. Each is a matplotlib figure, which shows itself in a notebook."""

from treeproof.errors import UsageError

try:
    from treeproof.plots.canvas import image, image_format
    from treeproof.plots.models import (
        plot_depths,
        plot_pruning,
        plot_regions,
        plot_steps,
        plot_tree,
    )
except ModuleNotFoundError as error:
    if error.name != "matplotlib":
        raise
    raise UsageError("Pictures need matplotlib, which the extra `plot` installs.") from None

__all__ = [
    "image",
    "image_format",
    "plot_depths",
    "plot_pruning",
    "plot_regions",
    "plot_steps",
    "plot_tree",
]
