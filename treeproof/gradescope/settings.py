"""What the instructor chose when building the zip, kept in it."""

import json
from dataclasses import asdict, dataclass

from treeproof.errors import UsageError

FORMAT = 1
FILE = "settings.json"
RUBRIC_FOLDER = "rubric"


@dataclass(frozen=True)
class Settings:
    rubric: str
    """A shipped rubric's name, or the name of a file in RUBRIC_FOLDER."""
    seed: int
    visibility: str
    minutes: int
    memory_mb: int
    """These two describe the container, as the assignment's settings on Gradescope do."""

    def to_text(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n"

    @staticmethod
    def from_text(text: bytes) -> "Settings":
        data = json.loads(text)
        if (found := data.pop("format")) != FORMAT:
            raise UsageError(f"{FILE} has format {found}, and this treeproof reads {FORMAT}.")
        return Settings(**data)
