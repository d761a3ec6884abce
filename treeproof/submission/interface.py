"""Checking a rubric's `[interface]` table before any student's code is run with it."""

import ast
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from treeproof.contract import vocabulary
from treeproof.errors import UsageError, unknown
from treeproof.submission.worker.discovery.described import (
    ADAPTER_FUNCTIONS,
    parameters_by_function,
)
from treeproof.submission.worker.running.layout import DATA
from treeproof.submission.worker.running.recipe import VARIABLES
from treeproof.submission.worker.shapes import LISTS, SHAPES, listed

Check = Callable[[str, Any], None]


def validate(table: Mapping[str, Any], folder: Path | str | None) -> None:
    """`folder` holds the rubric, and so the adapter."""
    for key, value in table.items():
        if key not in KEYS:
            raise UsageError(unknown("interface key", key, KEYS))
        KEYS[key](key, listed(value) if key in LISTS and isinstance(value, str) else value)
    if "adapter" in table:
        _adapter(Path(folder or ".", table["adapter"]))
    is_code = {
        key: not table[key].strip().isidentifier() for key in table.keys() & ("fit", "predict")
    }
    if is_code.get("fit") and not is_code.get("predict"):
        raise UsageError("The interface gives code for fit, so it needs code for predict too.")


def _text(key: str, value: Any) -> None:
    if not isinstance(value, str) or not value.strip():
        raise UsageError(f"The interface's {key} must be text, and not {value!r}.")


def _one_of(known: Collection[str], key: str, value: Any) -> None:
    _text(key, value)
    if value not in known:
        raise UsageError(unknown(f"value of {key}", value, known))


def _each(check: Check, key: str, value: Any) -> None:
    for item in value if isinstance(value, list) and value else [value]:
        check(key, item)


def _python(mode: str, template: str, key: str, value: Any) -> None:
    _text(key, value)
    try:
        ast.parse(template.format(value.strip()), mode=mode)
    except (SyntaxError, ValueError) as error:
        raise UsageError(f"The interface's {key} is not valid Python: {error}.") from None


_expression = partial(_python, "eval", "{}")


def _name(key: str, value: Any) -> None:
    _text(key, value)
    if not value.isidentifier():
        raise UsageError(f"The interface's {key} must be a Python name, and not {value!r}.")


def _scalar(key: str, value: Any) -> None:
    if not isinstance(value, str | int):
        raise UsageError(f"The interface's {key} must be text or a whole number, not {value!r}.")


def _labels(key: str, value: Any) -> None:
    if not isinstance(value, list) or len(value) != 2 or value[0] == value[1]:
        raise UsageError(f"The interface's {key} must list two labels, as in [-1, 1].")
    _each(_scalar, key, value)


def _command(key: str, value: Any) -> None:
    _text(key, value)
    for word in ("train", "test", "test_out"):
        if word not in value.split():
            raise UsageError(f"The interface's {key} must have the word {word}.")


def _functions(key: str, value: Any) -> None:
    if not isinstance(value, dict):
        raise UsageError(f"The interface's {key} must be a table, written [interface.{key}].")
    for name, call in value.items():
        if isinstance(call, dict):
            raise UsageError(f'Put each function\'s id in quotes, as in "{name}.…" = "…".')
        if name not in vocabulary.FUNCTIONS:
            raise UsageError(unknown("function", name, vocabulary.FUNCTIONS))
        _text(name, call)
        _expression(name, call.rpartition(".py:")[2])


def _adapter(path: Path) -> None:
    try:
        signatures = parameters_by_function(ast.parse(path.read_bytes(), path.name).body)
    except OSError as error:
        raise UsageError(f"The adapter {path} cannot be read: {error.strerror}.") from None
    except (SyntaxError, ValueError) as error:
        raise UsageError(f"The adapter is not valid Python: {error}.") from None
    if not {"fit", "predict"} <= signatures.keys():
        raise UsageError(f"The adapter {path.name} must define the functions fit and predict.")
    for function in signatures.keys() & ADAPTER_FUNCTIONS.values():
        known = VARIABLES if function == "fit" else (*VARIABLES, "tree", "row")
        for parameter in set(signatures[function]) - set(known):
            raise UsageError(unknown(f"parameter of the adapter's {function}", parameter, known))


KEYS: dict[str, Check] = {
    "shape": partial(_one_of, SHAPES),
    "file": _text,
    "class": partial(_each, _name),
    "arguments": partial(_python, "eval", "call({})"),
    "fit": partial(_python, "exec", "{}"),
    "predict": _expression,
    "probabilities": _expression,
    "leaves": _expression,
    "adapter": _text,
    "command": _command,
    "data": partial(_one_of, DATA),
    "column_names": partial(_one_of, ("numbers", "text")),
    "levels": partial(_one_of, ("codes", "text", "category")),
    "target": _text,
    "labels": _labels,
    "tasks": partial(_each, partial(_one_of, vocabulary.TASKS)),
    "features": partial(_each, partial(_one_of, (*vocabulary.COLUMNS, vocabulary.BINARY))),
    "criteria": partial(_each, partial(_one_of, vocabulary.CRITERIA)),
    **dict.fromkeys(vocabulary.CRITERIA, _scalar),
    "functions": _functions,
}
