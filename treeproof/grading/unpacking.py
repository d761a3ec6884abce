"""One student's files, with their own zips opened, or the reason why they are refused."""

import errno
import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from treeproof.grading.entries import Entry, list_folder, list_zip

Files = Mapping[str, bytes]
"""Contents by relative path."""

MOST_FILES = 5000
DEEPEST_FOLDER = 40
DEEPEST_ZIP = 3
_BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EISDIR, errno.EINVAL)
_DAMAGE = (OSError, EOFError, ValueError, NotImplementedError, zipfile.BadZipFile, zlib.error)


class Refused(Exception):
    def __init__(self, obstacle: str, message: str) -> None:
        super().__init__(message)
        self.obstacle = obstacle
        self.message = message


def unpack(entries: list[Entry], megabytes: int) -> Files:
    files: dict[str, bytes] = {}
    _add(files, entries, megabytes, depth=0)
    if not files:
        raise Refused("empty", "The submission is empty.")
    if not any(map(_is_code, files)):
        shown = ", ".join(sorted(files)[:3]) + (", …" if len(files) > 3 else "")
        raise Refused("no_code", f"The submission has no .py file or notebook, only {shown}.")
    return files


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            raise Refused("unreadable", f"{name} cannot be unpacked: {error.strerror}.") from None


def read_files(folder: Path) -> Files:
    return {entry.name: entry.read() for entry in list_folder(folder) if entry.read}


def _add(files: dict[str, bytes], entries: list[Entry], megabytes: int, depth: int) -> None:
    entries = [entry for entry in entries if not entry.is_folder]
    _check_safe(entries)
    _check_size(files, entries, megabytes)
    for entry in entries:
        if entry.name in files:
            raise Refused("unreadable", f"The submission has two files named {entry.name}.")
        files[entry.name] = _read(entry)
    for entry in entries:
        if entry.name.lower().endswith(".zip") and (inner := _new_code_in(entry, files)):
            if depth == DEEPEST_ZIP:
                raise Refused("too_large", f"Zips are nested more than {DEEPEST_ZIP} deep.")
            del files[entry.name]
            _add(files, inner, megabytes, depth + 1)


def _check_safe(entries: list[Entry]) -> None:
    for entry in entries:
        if entry.escapes:
            raise Refused("unsafe", f"The entry {entry.name} leaves the submission's folder.")
        if entry.problem:
            raise Refused("unreadable", f"{entry.name} {entry.problem}.")
        if len(entry.parts) > DEEPEST_FOLDER:
            raise Refused("too_large", f"Folders are nested more than {DEEPEST_FOLDER} deep.")


def _check_size(files: Files, entries: list[Entry], megabytes: int) -> None:
    if len(files) + len(entries) > MOST_FILES:
        raise Refused("too_large", f"The submission has more than {MOST_FILES:,} files.")
    size = sum(map(len, files.values())) + sum(entry.size for entry in entries)
    if size > megabytes * 2**20:
        raise Refused(
            "too_large",
            f"The submission takes {size / 2**20:,.1f} MB unpacked; the limit is {megabytes} MB.",
        )


def _read(entry: Entry) -> bytes:
    assert entry.read is not None
    try:
        return entry.read()
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or "it is damaged"
        raise Refused("unreadable", f"{entry.name} cannot be read: {reason}.") from None


def _new_code_in(entry: Entry, files: Files) -> list[Entry]:
    """A zip's entries, in a folder of its name. A data set or a spare copy stays zipped."""
    outside = {PurePosixPath(name).name for name in files if _is_code(name)}
    try:
        inner = list_zip(zipfile.ZipFile(io.BytesIO(files[entry.name])))
    except _DAMAGE:
        if outside:
            return []
        raise Refused("unreadable", f"{entry.name} is not a whole zip.") from None
    _check_safe([one for one in inner if one.escapes])
    code = {one.parts[-1] for one in inner if _is_code(one.name)}
    if outside and code <= outside:
        return []
    folder = entry.name[: -len(".zip")].split("/")
    folder[-1] = folder[-1].strip(".") or "zip"
    return [one.moved(*folder, *one.parts) for one in inner]


def _is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))
