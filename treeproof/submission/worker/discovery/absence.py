"""The likeliest reason why a submission shows no tree."""

from __future__ import annotations

from ..loading.obstacles import Obstacle
from ..loading.project import Project
from ..loading.sources import Source
from ..loading.stand_ins import stand_in_for
from .candidates import TREES, Definitions

NO_TREE = (
    "It has no decision tree: no class with fit and predict, and no pair of functions like them; "
    "if there is one, name it with --interface class=NAME, or with fit=NAME and predict=NAME."
)


def absent(sources: list[Source], message: str) -> Obstacle:
    """`message`, unless a file or a cell that does not parse may be what holds the tree."""
    nothing_parses = not sum(len(source.modules) for source in sources)
    broken = [one for source in sources for one in source.broken]
    likely = [one for one in broken if any(map(TREES.search, one.names))]
    likely += [one for one in broken if one.names and TREES.search(one.label)]
    likely += [one for one in broken if one.names or nothing_parses]
    return likely[0].obstacle if likely else Obstacle("no_tree", message)


def unwritten(part: str) -> str:
    return f"{part} is not written yet, so there is no tree to test."


def no_tree(project: Project, files: list[Definitions]) -> Obstacle:
    sources = [file.source for file in files]
    reasons = [
        f"{name} seems to grow a tree, but nothing predicts with it; if something does, name both "
        "with --interface fit=NAME and predict=NAME."
        for file in files
        for name in file.growers()
        if TREES.search(name)
    ]
    reasons += [
        f"Its tree may be in {module}, which is not among its files."
        for source in sources
        for statement in source.statements
        if (module := statement.imported_module)
        and any(map(TREES.search, [module, *statement.binds]))
        and not (project.can_import(source, module) or stand_in_for(module.partition(".")[0]))
    ]
    return absent(sources, [*reasons, NO_TREE][0])
