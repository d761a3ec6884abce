"""Known failures: clauses that a backend is expected to fail, each with its reason.

An entry excuses a failure, and nothing else: one that passes or matches nothing fails the run.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from treeproof.clauses import CLAUSES
from treeproof.errors import UsageError, unknown
from treeproof.result import ClauseResult, Result

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT = 1
HEADER = f"""\
# Known failures, for treeproof's --known-failures. Each line is CLAUSE = "reason", or
# CLAUSE.VARIANT = "reason". An entry that passes, or matches nothing, fails the run.
format = {FORMAT}
"""


@dataclass(frozen=True)
class Entry:
    backend: str | None
    """None applies to every backend in the run."""
    clause: str
    variant: str | None
    """None applies to every variant that is tested."""
    reason: str

    def covers(self, backend: str, clause: ClauseResult) -> bool:
        return (
            self.backend in (None, backend)
            and self.clause == clause.id
            and self.variant in (None, clause.variant)
        )


def read(path: Path, backends: Collection[str]) -> list[Entry]:
    """`backends` are the names that a `[backend.NAME]` table may have."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return list(_entries(document, backends))
    except OSError as error:
        raise UsageError(f"Cannot read the known failures in {path}: {error.strerror}.") from None
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise UsageError(
            f'{path} must be UTF-8 TOML, with lines like split.best = "reason": {error}'
        ) from None
    except UsageError as error:
        raise UsageError(f"In {path}: {error}") from None


def _entries(document: dict[str, Any], backends: Collection[str]) -> Iterator[Entry]:
    if (format := document.pop("format", FORMAT)) != FORMAT:
        raise UsageError(f"format is {format!r}, and this treeproof reads {FORMAT}.")
    tables = document.pop("backend", {})
    if not isinstance(tables, dict) or not all(isinstance(one, dict) for one in tables.values()):
        raise UsageError("One backend's entries go under a line [backend.NAME].")
    if misplaced := sorted(document.keys() & set(backends)):
        raise UsageError(f"[{misplaced[0]}] must be written [backend.{misplaced[0]}].")
    for backend, table in {None: document, **tables}.items():
        if backend is not None and backend not in backends:
            raise UsageError(unknown("backend", backend, backends))
        for key, reason in _dotted(table):
            yield _entry(backend, key, reason)


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted `split.best` as a table `split` that holds `best`."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _entry(backend: str | None, key: str, reason: Any) -> Entry:
    words = key.split(".")
    clause, variant = ".".join(words[:2]), ".".join(words[2:]) or None
    if clause not in CLAUSES:
        raise UsageError(unknown("clause", clause, CLAUSES))
    if variant and variant not in CLAUSES[clause].variants:
        raise UsageError(unknown(f"variant of {clause}", variant, CLAUSES[clause].variants))
    if not isinstance(reason, str) or not reason.strip():
        raise UsageError(f"{key} needs a reason, in quotes.")
    return Entry(backend, clause, variant, reason)


def mark(
    entries: Sequence[Entry], backend: str, clause: ClauseResult, testable: Collection[str]
) -> ClauseResult:
    """Give a clause the reason of its narrowest entry, if it has one.

    `testable` are the clause's variants that the backend offers. An entry that covers none of them
    marks a skipped clause, which makes it stale.
    """
    listed = [entry for entry in entries if entry.covers(backend, clause)]
    if clause.status == "skip":
        listed = [entry for entry in listed if entry.variant or not testable]
    if not listed:
        return clause
    narrowest = max(listed, key=lambda entry: (bool(entry.backend), bool(entry.variant)))
    return replace(clause, known_failure=narrowest.reason)


def text(results: Sequence[Result]) -> str:
    """A file that excuses what these results fail. Reasons that they were given are kept."""
    if len(results) == 1:
        return f"{HEADER}\n{''.join(_lines(results[0]))}"
    tables = {result.target: "".join(_lines(result)) for result in results}
    return HEADER + "".join(
        f"\n[backend.{_quoted(name)}]\n{lines}" for name, lines in tables.items() if lines
    )


def _lines(result: Result) -> Iterator[str]:
    tested = defaultdict(list)
    for clause in result.clauses:
        if clause.status != "skip":
            tested[clause.id].append(clause)
    for id, clauses in tested.items():
        reasons = {one.variant: _reason(one) for one in clauses if one.status != "pass"}
        if len(reasons) == len(clauses) and len(set(reasons.values())) == 1:
            yield f"{id} = {_quoted(_reason(clauses[0]))}\n"
        else:
            yield from (f"{id}.{variant} = {_quoted(why)}\n" for variant, why in reasons.items())


def _reason(clause: ClauseResult) -> str:
    cause = clause.known_failure or clause.diagnosis or clause.message or ""
    return " ".join(cause.split()) or clause.status


def _quoted(words: str) -> str:
    """JSON's strings are TOML's, but for the one control character that JSON leaves bare."""
    return json.dumps(words, ensure_ascii=False).replace("\x7f", "\\u007f")
