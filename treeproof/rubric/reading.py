"""Reading a rubric's TOML file. Every mistake in it is an error that names the key."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from treeproof.clauses import CLAUSES, CONVENTIONS, FUNCTIONS_VARIANT, VARIANTS
from treeproof.errors import UsageError, unknown
from treeproof.limits import Limits
from treeproof.rubric.model import Part, Rubric
from treeproof.submission import interface

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT = 1
SHIPPED = Path(__file__).parent / "shipped"
TABLES = ("interface", "conventions", "limits", "points")
KEYS = ("format", "title", "extends", "variants", *TABLES)


def shipped_rubrics() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}


def load_rubric(name_or_path: str | Path | None) -> Rubric:
    if name_or_path is None:
        return Rubric()
    name = str(name_or_path)
    path = shipped_rubrics().get(name, Path(name))
    if not path.is_file():
        if path.suffix or len(path.parts) > 1:
            raise UsageError(f"There is no rubric file {name}.")
        raise UsageError(unknown("rubric", name, shipped_rubrics()))
    try:
        return _build(name, path.resolve().parent, _read(path))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, OSError) as error:
        raise UsageError(f"The rubric {name} cannot be read as UTF-8 TOML: {error}") from None
    except UsageError as error:
        raise UsageError(f"In the rubric {name}: {error}") from None


def _read(path: Path) -> dict[str, Any]:
    document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if not document:
        raise UsageError("It is empty.")
    _require_known("key", document, KEYS)
    if document.get("format", FORMAT) != FORMAT:
        raise UsageError(f"format is {document['format']!r}, and this treeproof reads {FORMAT}.")
    for key in TABLES:
        if not isinstance(document.setdefault(key, {}), dict):
            raise UsageError(f"{key} must be a table, written [{key}].")
    document["points"] = dict(_by_clause(document["points"]))
    if "extends" not in document:
        return document
    _require_known("rubric to extend", [document["extends"]], shipped_rubrics())
    base = _read(shipped_rubrics()[document["extends"]])
    return {**base, **document, **{key: {**base[key], **document[key]} for key in TABLES}}


def _build(name: str, folder: Path, document: dict[str, Any]) -> Rubric:
    interface.validate(document["interface"], folder)
    _require_known("convention", document["conventions"], CONVENTIONS)
    _require_known("limit", document["limits"], [limit.name for limit in fields(Limits)])
    variants = _words("variants", document.get("variants", VARIANTS), VARIANTS)
    points = dict(_points(document["points"], variants))
    if "variants" in document and not document["points"]:
        raise UsageError("variants says where the points apply, but there is no [points] table.")
    if document["points"] and not points:
        raise UsageError("No clause in [points] has points in any of the listed variants.")
    return Rubric(
        name=name,
        title=str(document.get("title", "")),
        folder=folder,
        interface=document["interface"],
        conventions={
            key: _words(key, values, CONVENTIONS[key])
            for key, values in document["conventions"].items()
        },
        limits=Limits(**{key: _limit(key, value) for key, value in document["limits"].items()}),
        points=points or None,
    )


def _by_clause(points: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted `split.best` as a table `split` that holds `best`."""
    for key, value in points.items():
        if "." not in key and isinstance(value, dict):
            yield from ((f"{key}.{rest}", worth) for rest, worth in value.items())
        else:
            yield key, value


def _points(table: Mapping[str, Any], variants: tuple[str, ...]) -> Iterator[tuple[Part, float]]:
    _require_known("clause", table, CLAUSES)
    for id, worth in table.items():
        offered = CLAUSES[id].variants
        if not isinstance(worth, dict):
            worth = {one: worth for one in offered if one in (*variants, FUNCTIONS_VARIANT)}
        _require_known(f"variant of {id}", worth, offered)
        for variant, value in worth.items():
            if value is not False:
                yield (id, variant), float(_number(f"The points of {id}", value))


def _limit(key: str, value: Any) -> Any:
    if _number(key, value) == 0:
        raise UsageError(f"{key} must be more than 0.")
    return value if isinstance(getattr(Limits, key), float) else math.ceil(value)


def _number(what: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise UsageError(f"{what} must be a number, 0 or more, and not {value!r}.")
    return value


def _words(key: str, value: Any, known: Iterable[str]) -> tuple[str, ...]:
    words = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not words:
        raise UsageError(f"{key} is empty.")
    _require_known(f"value of {key}", words, known)
    return words


def _require_known(kind: str, words: Iterable[Any], known: Iterable[str]) -> None:
    choices = list(known)
    for word in words:
        if word not in choices:
            raise UsageError(unknown(kind, str(word), choices))
