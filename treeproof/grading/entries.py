"""A folder and a zip, listed in the same way. Nothing is unpacked here, and no link is followed."""

import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

LITTER = re.compile(
    r"__MACOSX|\._.*|\.DS_Store|Icon\r|Thumbs\.db|desktop\.ini|\.git.*|\.idea|\.vscode"
    r"|__pycache__|\.ipynb_checkpoints|\.\w+_cache|\.?venv"
)
OUTSIDE = ("/", "..")
_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] | None = None
    """None for a folder, and for an entry with a problem."""
    problem: str | None = None
    """Completes a sentence that starts with the entry's name."""

    @property
    def name(self) -> str:
        return PurePosixPath(*self.parts).as_posix()

    @property
    def is_folder(self) -> bool:
        return self.read is None and self.problem is None

    @property
    def escapes(self) -> bool:
        return any(part in OUTSIDE or re.match("[A-Za-z]:", part) for part in self.parts)

    def moved(self, *parts: str) -> "Entry":
        return replace(self, parts=parts)


def list_folder(folder: Path, skip: Iterable[Path] = ()) -> list[Entry]:
    return list(_walk(folder.resolve(), (), {path.resolve() for path in skip}))


def _walk(folder: Path, above: tuple[str, ...], skip: set[Path]) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        if LITTER.fullmatch(path.name) or path in skip:
            continue
        parts = (*above, _composed(path.name))
        try:
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                yield Entry(parts)
                yield from _walk(path, parts, skip)
            elif stat.S_ISREG(status.st_mode):
                yield Entry(parts, status.st_size, path.read_bytes)
            else:
                yield Entry(parts, problem="is a link or a special file")
        except OSError as error:
            yield Entry(parts, problem=f"cannot be read ({error.strerror})")


def list_zip(archive: zipfile.ZipFile) -> list[Entry]:
    entries = (_zip_entry(archive, info) for info in archive.infolist())
    return [entry for entry in entries if entry.parts]


def _zip_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Entry:
    name = _composed(_zip_name(info)).replace("\\", "/")
    root = ["/"] if name.startswith("/") else []
    parts = (*root, *(part for part in name.split("/") if part not in ("", ".")))
    for depth, part in enumerate(parts):
        if LITTER.fullmatch(part):
            return Entry(parts[:depth])  # A student who handed in only litter still gets a row.
    if name.endswith("/"):
        return Entry(parts)
    if stat.S_ISLNK(info.external_attr >> 16):
        return Entry(parts, problem="is a link")
    if info.flag_bits & _ENCRYPTED:
        return Entry(parts, problem="is protected by a password")
    # zipfile bounds what it unpacks only for these two methods.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Entry(parts, problem="is compressed by a method other than deflate")
    return Entry(parts, info.file_size, partial(_read_member, archive, info))


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as member:
        return member.read(info.file_size)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Canvas and macOS write UTF-8 names without the flag that says so."""
    if not info.flag_bits & _UTF8_NAMES:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
