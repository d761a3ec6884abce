"""The messages of docs/protocol.md: how requests are written, and what a reply must look like."""

import json
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from treeproof.contract.vocabulary import PARAMS, unknown_word
from treeproof.reference.problem import Params, Table

Message = dict[str, Any]

LONGEST_TEXT = 2000
LONGEST_CODE = 100_000
MOST_NOTES = 50
DEEPEST_VALUE = 4
INT64_DIGITS = 18


class Nonsense(ValueError):
    """A reply that breaks the protocol. The message completes "The reply ..."."""


def fit_fields(table: Table, params: Params, supports: Collection[str]) -> Message:
    settings = asdict(params)
    if params.max_depth is None:
        settings["max_depth"] = sum(table.X.shape)
    declared = {name: settings[name] for name in PARAMS if name in supports}
    if params.criterion in supports:
        declared["criterion"] = params.criterion
    return {
        "X": table.X.tolist(),
        "y": table.y.tolist(),
        "task": table.task,
        "categorical": list(table.categorical),
        "params": declared,
    }


def encode(request: Message) -> bytes:
    return json.dumps(request, default=lambda array: array.tolist()).encode() + b"\n"


def decode(line: bytes, request: Message) -> Message:
    """The reply to `request`, with each field that the suite reads in its promised shape."""
    try:
        reply = json.loads(line, parse_int=_integer)
    except (ValueError, RecursionError):
        raise Nonsense("is not JSON") from None
    if not isinstance(reply, dict):
        raise Nonsense("is not a JSON object")
    if reply.get("error") is not None:
        return _texts(reply, "error", "where", "kind", "obstacle")
    return _READERS[request["op"]](reply, request) | _texts(reply, "delegated")


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) <= INT64_DIGITS else float(digits)


def _text(value: Any, field: str, longest: int = LONGEST_TEXT) -> str:
    if not isinstance(value, str):
        raise Nonsense(f'needs text in "{field}"')
    # JSON can spell half of a surrogate pair, which no file or terminal would take.
    return value[:longest].encode(errors="replace").decode()


def _texts(reply: Message, *fields: str) -> Message:
    return {field: _text(reply[field], field) for field in fields if reply.get(field) is not None}


def _list(value: Any, field: str) -> list[Any]:
    if not isinstance(value, list):
        raise Nonsense(f'needs a list in "{field}"')
    return value


def _plain(value: Any, field: str, depth: int) -> Any:
    """A number, text or null, in at most `depth` levels of lists."""
    if isinstance(value, list) and depth:
        return [_plain(item, field, depth - 1) for item in value]
    if isinstance(value, list | dict):
        raise Nonsense(f'needs numbers or text in "{field}"')
    return _text(value, field) if isinstance(value, str) else value


def _hello(reply: Message, request: Message) -> Message:
    supports = [_text(word, "supports") for word in _list(reply.get("supports"), "supports")]
    if mistake := unknown_word(supports):
        raise Nonsense(f"has a mistake. {mistake}")
    notes = _list(reply.get("notes") or [], "notes")[:MOST_NOTES]
    return {
        "name": _text(reply.get("name"), "name"),
        "supports": supports,
        "notes": [_text(note, "notes") for note in notes],
    } | _texts(reply, "version")


def _fit(reply: Message, request: Message) -> Message:
    counts = {field: reply[field] for field in ("leaves", "depth") if reply.get(field) is not None}
    for field, count in counts.items():
        if not isinstance(count, int | float) or count % 1 != 0:
            raise Nonsense(f'needs a whole number in "{field}"')
    return {field: int(count) for field, count in counts.items()} | _changed(reply)


def _changed(reply: Message) -> Message:
    return {"changed_inputs": reply.get("changed_inputs") is True}


def _predict(reply: Message, request: Message) -> Message:
    field = "probabilities" if request.get("probabilities") else "predictions"
    rows = _list(reply.get(field), field)
    if len(rows) != len(request["X"]):
        raise Nonsense(f"has {len(rows)} {field} for {len(request['X'])} rows")
    if field == "predictions":
        return {field: _plain(rows, field, depth=1)} | _changed(reply)
    for row in rows:
        numbers = all(isinstance(share, int | float) for share in _list(row, field))
        if not numbers or len(row) != len(rows[0]):
            raise Nonsense(f'needs equally long lists of numbers in "{field}"')
    return {field: rows} | _changed(reply)


def _call(reply: Message, request: Message) -> Message:
    if "value" not in reply:
        raise Nonsense('needs a "value"')
    return {"value": _plain(reply["value"], "value", DEEPEST_VALUE)}


def _snippet(reply: Message, request: Message) -> Message:
    return {"code": _text(reply.get("code"), "code", LONGEST_CODE)}


_READERS = {"hello": _hello, "fit": _fit, "predict": _predict, "call": _call, "snippet": _snippet}
