"""How each backend's time grows with the rows: `python -m benchmarks.growth [PICTURE]`."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.speed import contenders
from benchmarks.speed.data import friedman
from benchmarks.timing import best_time

WIDTH, DEPTH = 5, 3
DOUBLINGS = {"naive": 5, "sweep": 10, "compiled": 10}
FITTED_POINTS = 3
"""The slope is fitted to the largest sizes, where fixed costs no longer show."""


def seconds(backend: str, rows: int) -> float:
    task = friedman(rows, WIDTH)._replace(depth=DEPTH)
    return best_time(contenders.treeproof(task, backend=backend).fit, budget=0.3)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "picture", nargs="?", default=Path(__file__).parents[1] / "docs/images/growth.png"
    )
    picture = parser.parse_args().picture
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for backend, doublings in DOUBLINGS.items():
        seconds(backend, 50)
        sizes = 500 * 2 ** np.arange(doublings + 1)
        times = [seconds(backend, rows) for rows in sizes]
        slope = np.polyfit(*np.log([sizes, times])[:, -FITTED_POINTS:], deg=1)[0]
        print(f"{backend}: time grows as rows to the power {slope:.2f}")
        axes.loglog(sizes, times, "o-", label=f"{backend}: slope {slope:.2f}")
    axes.set(xlabel="Rows", ylabel="CPU seconds")
    axes.set_title(f"Fitting a regression tree of depth {DEPTH} on {WIDTH} features")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(picture)


if __name__ == "__main__":
    main()
