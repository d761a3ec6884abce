"""Checking X, and turning it into the matrix of numbers that the backends take."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from treeproof.backends.encoding import Levels, codes
from treeproof.errors import UsageError, unknown
from treeproof.estimators.columns import Categories, Column, Source, float_type, source_of
from treeproof.reference.problem import Array

NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")


def for_fitting(X: Any, categorical: Any) -> tuple[Array, list[str] | None, Levels]:
    """The matrix, the features' names if they have any, and their levels."""
    source = source_of(X)
    for count, unit in ((source.rows, "sample"), (source.width, "feature")):
        if count == 0:
            shape = source.rows, source.width
            raise UsageError(f"X has 0 {unit}(s) (shape={shape}) while a minimum of 1 is required.")
    listed = _listed(source, categorical)
    if source.matrix is not None and not listed:
        return (
            _checked(source, source.matrix, range(source.width)),
            source.names,
            (None,) * source.width,
        )
    matrix, all_levels = np.empty((source.rows, source.width), order="F"), []
    for feature in range(source.width):
        column, levels = _read(source, feature, feature in listed), None
        if isinstance(column, Categories):
            if not column.declared:
                _refuse_numbers_as_text(source, feature, column)
            present = np.bincount(column.codes).nonzero()[0].tolist()
            levels = tuple(sorted({column.levels[code] for code in present}, key=_numbers_first))
            column = _recode(column, levels)
        matrix[:, feature] = column
        all_levels.append(levels)
    return matrix, source.names, tuple(all_levels)


def for_predicting(X: Any, names: Sequence[str] | None, all_levels: Levels, model: str) -> Array:
    """Where both sides have names, columns are found by name, and any others are ignored."""
    source = source_of(X)
    features = _match(source, names, len(all_levels), model)
    if source.matrix is not None and not any(all_levels):
        in_order = features == list(range(source.width))
        return _checked(source, source.matrix if in_order else source.matrix[:, features], features)
    matrix = np.empty((source.rows, len(features)), order="F")
    for target, feature, levels in zip(matrix.T, features, all_levels, strict=True):
        column = _read(source, feature, levels is not None)
        if isinstance(column, Categories):
            _refuse_other_kind(source, feature, column, levels)
            numbers = levels is None
            column = np.array(column.levels)[column.codes] if numbers else _recode(column, levels)
        target[:] = column
    return matrix


def first_not_finite(values: Array) -> tuple[int, ...] | None:
    finite = np.isfinite(values)
    if np.count_nonzero(finite) == finite.size:
        return None
    return tuple(map(int, np.unravel_index(finite.argmin(), finite.shape)))


def is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _listed(source: Source, categorical: Any) -> set[int]:
    """The positions of the columns that the `categorical` parameter names."""
    if categorical is None:
        return set()
    single = isinstance(categorical, str) or not isinstance(categorical, Iterable)
    items = [categorical] if single else list(categorical)
    if len(items) == source.width and all(isinstance(item, bool | np.bool_) for item in items):
        return set(np.flatnonzero(items).tolist())
    return {_position(source, item) for item in items}


def _position(source: Source, item: Any) -> int:
    if isinstance(item, str) and source.names is not None:
        if item not in source.names:
            raise UsageError(unknown("column", item, source.names))
        return source.names.index(item)
    if (
        isinstance(item, bool)
        or not isinstance(item, Integral)
        or not 0 <= int(item) < source.width
    ):
        raise UsageError(f"categorical lists {item!r}, but X has columns 0 to {source.width - 1}.")
    return int(item)


def _match(source: Source, names: Sequence[str] | None, width: int, model: str) -> list[int]:
    if names is None or source.names is None:
        if source.width != width:
            raise UsageError(
                f"X has {source.width} features, but {model} "
                f"is expecting {width} features as input."
            )
        return list(range(width))
    positions = {name: position for position, name in enumerate(source.names)}
    if missing := [repr(name) for name in names if name not in positions]:
        raise UsageError(f"X lacks columns that the tree was fitted on: {', '.join(missing)}.")
    return [positions[name] for name in names]


def _checked(source: Source, matrix: Array, features: Sequence[int]) -> Array:
    matrix = matrix.astype(float_type(matrix.dtype), copy=False)
    if (cell := first_not_finite(matrix)) is not None:
        problem = "a missing value (NaN)" if np.isnan(matrix[cell]) else "an infinite value (inf)"
        raise UsageError(f"X has {problem} in {source.place(features[cell[1]], cell[0])}.")
    return matrix


def _read(source: Source, feature: int, as_categories: bool) -> Column:
    """A column with no missing value, whose levels are plain text or plain numbers."""
    column = source.column(feature)
    if isinstance(column, Categories):
        column = _plain(source, feature, column, column.declared or as_categories)
        if column.declared or any(isinstance(level, str) for level in column.levels):
            return column
        column = np.array(column.levels, dtype=np.float64)[column.codes]
    numbers = _checked(source, column[:, None], [feature])[:, 0]
    if not as_categories:
        return numbers
    # Whole numbers are taken from the column itself, since a float would merge long ids.
    levels, numbered = np.unique(column, return_inverse=True)
    whole = [int(level) if level % 1 == 0 else level for level in levels.tolist()]
    return Categories(numbered, levels.tolist() if levels.dtype == bool else whole)


def _plain(source: Source, feature: int, column: Categories, declared: bool) -> Categories:
    levels = [_plain_level(level) for level in column.levels]
    missing = np.array([*map(is_missing, levels), True])[column.codes]
    if missing.any():
        raise UsageError(
            f"X has a missing value in {source.place(feature, int(missing.argmax()))}."
        )
    if declared:
        levels = [level if isinstance(level, int | float) else str(level) for level in levels]
        return Categories(column.codes, levels)
    for code, level in enumerate(levels):
        if not isinstance(level, str | int | float):
            raise UsageError(
                f"X has {level!r} in {_first(source, feature, column, code)}, "
                "which is neither text nor a number."
            )
    is_text = np.array([isinstance(level, str) for level in levels])
    if is_text.any() and not is_text.all():
        code = int((is_text != (is_text[column.codes].mean() > 0.5)).argmax())
        raise UsageError(
            f"X mixes text and numbers in {_first(source, feature, column, code)}: "
            f"{levels[code]!r}."
        )
    return Categories(column.codes, levels, declared=False)


def _plain_level(level: Any) -> Any:
    if isinstance(level, str):
        return str(level)
    if isinstance(level, bool | np.bool_):
        return bool(level)
    if isinstance(level, Integral) and not isinstance(level, np.timedelta64):
        return int(level)
    is_number = isinstance(level, Real | Decimal) and not isinstance(level, np.timedelta64)
    return float(level) if is_number else level


def _refuse_numbers_as_text(source: Source, feature: int, column: Categories) -> None:
    """Decimals, or many numbers with a stray word, are a misread column. Digits alone are ids."""
    words = [code for code, level in enumerate(column.levels) if not NUMBER.fullmatch(level)]
    if len(words) > len(column.levels) / 10:
        return
    if words:
        stray = f"{column.levels[words[0]]!r} in {_first(source, feature, column, words[0])}"
        problem = f"X has {stray}, among numbers that are stored as text"
    elif any("." in level for level in column.levels):
        problem = f"X has numbers that are stored as text in {source.name(feature)}"
    else:
        return
    raise UsageError(f"{problem}. Convert the column, or list it in `categorical`.")


def _refuse_other_kind(
    source: Source, feature: int, column: Categories, levels: tuple[Any, ...] | None
) -> None:
    """Text where there were numbers, or the reverse, would otherwise pass as unseen levels."""
    known = {isinstance(level, str) for level in levels or (0,)}
    for code, level in enumerate(column.levels):
        if isinstance(level, str) not in known and (column.codes == code).any():
            raise UsageError(
                f"X has {level!r} in {_first(source, feature, column, code)}, "
                f"where the tree was fitted on {'text' if True in known else 'numbers'}."
            )


def _first(source: Source, feature: int, column: Categories, code: int) -> str:
    return source.place(feature, int((column.codes == code).argmax()))


def _recode(column: Categories, levels: Any) -> Array:
    return np.array(codes(column.levels, levels), dtype=np.float64).take(column.codes)


def _numbers_first(level: Any) -> tuple[bool, Any]:
    return isinstance(level, str), level
