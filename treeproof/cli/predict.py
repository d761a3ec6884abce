"""`treeproof predict`."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
import numpy as np

from treeproof.cli.table_options import FILE, print_notes, reading_options, refuse_overwriting
from treeproof.errors import UsageError
from treeproof.estimators import from_json
from treeproof.estimators.base import TreeEstimator
from treeproof.files import write_whole
from treeproof.reference.problem import Array
from treeproof.reports.cells import as_text
from treeproof.tables.reading import read_rows

HARMLESS = re.compile(r"[-+]?([0-9][0-9.,]*([eE][-+]?[0-9]+)?)?")
"""A number or a bare sign starts like a formula, but is none."""


@click.command()
@click.argument("saved", metavar="MODEL", type=click.File("rb"))
@click.argument("table", type=FILE)
@click.option("--out", type=FILE, help="Default: standard output.")
@click.option("--keep", multiple=True, metavar="COLUMN", help="Copy a column, such as an id.")
@click.option("--proba", is_flag=True, help="Add each class's probability.")
@reading_options
def command(
    saved: io.BufferedReader,
    table: Path,
    out: Path | None,
    keep: tuple[str, ...],
    proba: bool,
    decimal: str | None,
    encoding: str | None,
) -> None:
    """Apply a model that `treeproof fit --json` saved: one line of CSV for each row of TABLE.

    \b
    Example:
      treeproof predict model.json applicants.csv --keep id --out predictions.csv
    """
    refuse_overwriting([Path(saved.name), table], [out])
    model = from_json(saved.read())
    if proba and model.task == "regression":
        raise UsageError("--proba needs a model of classes, and this one predicts amounts.")
    features = dict(zip(model.wording().feature_names, model.encoding_.levels, strict=True))
    rows = read_rows(table, features, decimal=decimal, encoding=encoding)
    kept = [(cells.name, _spread(*cells.coded())) for cells in map(rows.column, keep)]
    print_notes(rows.notes)

    header, columns = zip(*kept, *_predictions(model, model.apply(rows.X), proba), strict=True)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(zip(*(column.tolist() for column in columns), strict=True))
    if out:
        write_whole(out, text.getvalue().encode())
    else:
        click.echo(text.getvalue().encode(), nl=False)


def _predictions(model: TreeEstimator, nodes: Array, proba: bool) -> list[tuple[str, Array]]:
    """Each leaf is put in words once, however many rows reach it."""
    reached, codes = np.unique(nodes, return_inverse=True)
    tree, encoding = model.tree_, model.encoding_
    columns = {"prediction": encoding.targets(tree.prediction[reached])}
    if proba and encoding.labels is not None:
        names = (f"P({label})" for label in encoding.labels)
        columns |= zip(names, tree.probabilities(reached).T, strict=True)
    return [(name, _spread(values.tolist(), codes)) for name, values in columns.items()]


def _spread(values: Iterable[Any], codes: Array) -> Array:
    cells = [text if HARMLESS.fullmatch(text) else as_text(text) for text in map(str, values)]
    return np.array(cells, dtype=object).take(codes)
