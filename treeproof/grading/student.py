"""One person's, or one group's, row in the class."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from treeproof.grading.entries import Entry


@dataclass
class Student:
    key: str
    """Unique in the class and safe as a file name, once the roster is made."""
    name: str
    origin: str
    """Where the work is in the download."""
    entries: list[Entry] = field(default_factory=list)
    ids: Mapping[str, str] = field(default_factory=dict)
    """What a gradebook may know them by: `canvas`, `moodle`, `sid`, `email` or `any`."""
    late: bool = False
    notes: list[str] = field(default_factory=list)
    """For the instructor alone."""
