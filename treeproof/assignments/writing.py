"""Writing an assignment's files into a folder."""

from pathlib import Path

from treeproof.assignments.handout import handout
from treeproof.errors import UsageError
from treeproof.rubric.model import Rubric
from treeproof.rubric.reading import load_rubric, shipped_rubrics

STARTERS = Path(__file__).parent / "starters"
"""A folder for each shape. The files end in .jinja, so that no tool takes them for our code."""


def write_assignment(folder: Path, rubric_name: str) -> list[Path]:
    """Return the files written. Nothing that is there already is overwritten."""
    rubric = load_rubric(rubric_name)
    starters = _starters(rubric)
    files = {
        **starters,
        "rubric.toml": shipped_rubrics().get(rubric_name, Path(rubric_name)).read_bytes(),
        "handout.md": handout(rubric, list(starters)).encode(),
    }
    if adapter := rubric.interface.get("adapter"):
        if Path(adapter).name != adapter:
            raise UsageError(f"Move the adapter {adapter} next to the rubric first.")
        files[adapter] = Path(rubric.folder or "", adapter).read_bytes()
    paths = {folder / name: content for name, content in files.items()}
    try:
        for path, content in paths.items():
            if path.exists() and path.read_bytes() != content:
                raise UsageError(f"{path} exists already. Move it, or choose another folder.")
        for path, content in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise UsageError(f"Cannot write {error.filename}: {error.strerror}.") from None
    return list(paths)


def _starters(rubric: Rubric) -> dict[str, bytes]:
    """An interface of the instructor's own has none."""
    shape = rubric.interface.get("shape") if rubric.interface else "lectures"
    paths = sorted((STARTERS / shape).rglob("*.jinja")) if shape else []
    return {
        path.relative_to(STARTERS / str(shape)).with_suffix("").as_posix(): path.read_bytes()
        for path in paths
    }
