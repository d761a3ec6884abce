"""How each platform lays out its download. Each reader also returns what it does not recognise."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any

import yaml

from treeproof.errors import UsageError
from treeproof.grading.entries import OUTSIDE, Entry
from treeproof.grading.student import Student

Reading = tuple[list[Student], list[Entry]]

_CANVAS = re.compile(
    r"(?:(?!LATE_|anon_)(?P<name>[^\sA-Z]*?)_)?(?P<late>LATE_|late_)?"
    r"(?P<id>[1-9]\d*|anon_[A-Za-z0-9]+)_(?:(?P<attachment>[1-9]\d*)_|(?=(text|link)\.html$))"
    r"(?P<file>.+)"
)
_CANVAS_SUFFIX = re.compile(r"(?<=.)(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+)+(?=\.|$)")
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
_GRADESCOPE_FOLDER = re.compile(r"submission_\d+")
_GRADESCOPE_RECORDS = "submission_metadata.yml"


def plain(entries: list[Entry]) -> Reading:
    students = []
    for top, own in _by_top(entries).items():
        if top in OUTSIDE:
            students += [Student(entry.name, entry.name, entry.name, [entry]) for entry in own]
            continue
        if own[0].parts == (top,) and not own[0].is_folder:
            stem = PurePosixPath(top).stem
        else:
            stem, own = top, _below(own)
        students.append(Student(stem, stem, top, own, {"any": stem}))
    return students, []


def canvas(entries: list[Entry]) -> Reading:
    uploads, rest = _matching(entries, _CANVAS)
    people = defaultdict(list)
    for match, own in uploads:
        people[match["name"] or "", match["id"]].append((match, own))
    attachments = [match["attachment"] for match, _ in uploads if match["attachment"]]
    if _repeated(attachments) or _repeated(id for _, id in people):
        return [], entries  # Such as alice_2026_1_tree.py and bob_2026_1_tree.py.
    return [_canvas_student(*person, own) for person, own in people.items()], rest


def _canvas_student(
    name: str, id: str, uploads: list[tuple[re.Match[str], list[Entry]]]
) -> Student:
    key = f"{name}_{id}" if name else id
    student = Student(key, name or id, uploads[0][0].string, ids={"canvas": id})
    student.late = any(match["late"] for match, _ in uploads)
    originals = [_CANVAS_SUFFIX.sub("", match["file"], count=1) for match, _ in uploads]
    clashes = _repeated(originals)
    for (match, own), original in zip(uploads, originals, strict=True):
        file = match["file"] if original in clashes else original
        student.entries += [entry.moved(file, *entry.parts[1:]) for entry in own]
    student.notes = [
        f"Several files may have been uploaded as {clash}, so they keep Canvas's names."
        for clash in sorted(clashes)
    ]
    return student


def moodle(entries: list[Entry]) -> Reading:
    uploads, rest = _matching(entries, _MOODLE)
    students: dict[str, Student] = {}
    for match, own in uploads:
        key = "_".join(filter(None, (match["name"], match["id"])))
        ids = {"moodle": match["id"] or ""}
        student = students.setdefault(key, Student(key, match["name"], match.string, ids=ids))
        kind = [] if match["kind"] == "file" else [match["kind"]]
        file = [match["file"]] if match["file"] else []
        student.entries += [entry.moved(*kind, *file, *entry.parts[1:]) for entry in own]
    return list(students.values()), rest


def gradescope(entries: list[Entry]) -> Reading:
    folders = _by_top(entries)
    listing = folders.pop(_GRADESCOPE_RECORDS, None)
    if listing is None:
        return [], entries
    records = _gradescope_records(listing[0])
    names = sorted({*records, *filter(_GRADESCOPE_FOLDER.fullmatch, folders)})
    students = []
    for folder in names:
        own = _below(folders.pop(folder, []))
        for person in records.get(folder) or [{}]:
            name, sid, email = (person.get(field, "") for field in (":name", ":sid", ":email"))
            key = "_".join(filter(None, (name, sid or email))) or folder
            students.append(Student(key, name or key, folder, own, {"sid": sid, "email": email}))
    return students, [entry for own in folders.values() for entry in own]


def _gradescope_records(listing: Entry) -> dict[str, list[dict[str, str]]]:
    """Each folder's submitters. The base loader keeps ids as text and passes over Ruby's tags."""
    loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        records = yaml.load(listing.read() if listing.read else b"", loader)
        return {
            folder: [
                {field: text.strip() for field, text in person.items() if isinstance(text, str)}
                for person in record.get(":submitters") or []
            ]
            for folder, record in records.items()
        }
    except (yaml.YAMLError, AttributeError):
        raise UsageError(
            f"{_GRADESCOPE_RECORDS} does not list submissions as Gradescope's export does."
            " Export the submissions again."
        ) from None


LAYOUTS: dict[str, Callable[[list[Entry]], Reading]] = {
    "gradescope": gradescope,
    "moodle": moodle,
    "canvas": canvas,
    "plain": plain,
}


def _by_top(entries: list[Entry]) -> dict[str, list[Entry]]:
    tops = defaultdict(list)
    for entry in entries:
        tops[entry.parts[0]].append(entry)
    return dict(tops)


def _below(entries: list[Entry]) -> list[Entry]:
    return [entry.moved(*entry.parts[1:] or entry.parts) for entry in entries]


def _matching(
    entries: list[Entry], pattern: re.Pattern[str]
) -> tuple[list[tuple[re.Match[str], list[Entry]]], list[Entry]]:
    matched, rest = [], []
    for top, own in _by_top(entries).items():
        if match := pattern.fullmatch(top):
            matched.append((match, own))
        else:
            rest += own
    return matched, rest


def _repeated(words: Iterable[str]) -> set[str]:
    return {word for word, count in Counter(words).items() if count > 1}
